//! The details of the master and of its allocator.

use super::{Details, DetailsRow, Inspector};
use crate::protocol::{Actor, SorterEntry};
use crate::scenario::Path;
use crate::scenario::settings::tables;
use crate::units::AgentId;
use crate::units::text::{counted, grouped, percent};
use crate::views::allocation::AllocationView;
use crate::views::frame::share_name;

impl Inspector<'_> {
    pub(super) fn master(&self) -> Details {
        let mut subtitle = format!("Mesos {}", self.scenario.master.version);
        if let Some(fault) = self.cursor.simulation.fault_status(Actor::Master, self.now) {
            subtitle += &format!(", {fault}");
        }
        let mut details = Details::titled("Master", &subtitle);
        details.entry = Some(Path::new(&[tables::MASTER.name]));

        let ledger = &self.cursor.ledger;
        let registered = ledger.agents.iter().filter(|agent| agent.is_registered);
        let totals = [
            DetailsRow::new("Agents", grouped(registered.count())),
            DetailsRow::new("Total", self.in_words(&ledger.total)),
            DetailsRow::new("Used", self.in_words(&ledger.used)),
            DetailsRow::new("Offered", self.in_words(&ledger.offered)),
        ];
        details.add_section("", totals);
        details.add_section("Mailbox", self.mailbox_rows(Actor::Master));
        details.add_section("Outstanding offers", self.offer_rows(|_| true));
        details
    }

    /// The last allocation is listed too, with its decisions about the `opened` agent unfolded.
    pub(super) fn allocator(&self, opened: Option<AgentId>) -> Details {
        let mut details = Details::titled("Allocator", "Its shares count offers as well as tasks.");
        // The allocator's settings are flags of the master, in the file as in Mesos.
        details.entry = Some(Path::new(&[tables::MASTER.name]));
        details.allocation = AllocationView::new(self.cursor, self.timeline, opened);

        let allocator = &self.cluster.allocator;
        let config = &self.scenario.allocator;
        let filters = allocator.core.filters(self.now).count();
        let facts = [
            DetailsRow::new("Runs so far", grouped(allocator.runs)),
            DetailsRow::new("Interval", config.allocation_interval.in_words()),
            DetailsRow::new("Equal shares go by", config.tie_break.name()),
            DetailsRow::new("Filters in force", grouped(filters)),
        ];
        details.add_section("", facts);

        let order = allocator.core.sort_order();
        let candidates = order.iter().filter(|entry| entry.is_sorted);
        let rows = candidates.map(|entry| self.sorter_row(entry));
        details.add_section("The order in which it serves frameworks", rows);
        details.add_section("Mailbox", self.mailbox_rows(Actor::Allocator));
        details
    }

    fn sorter_row(&self, entry: &SorterEntry) -> DetailsRow {
        let share = percent(entry.share);
        let measure = share_name(self.scenario.allocator.framework_sorter).to_lowercase();
        let count = counted(entry.allocation_count, "allocation");
        let framework = Actor::Scheduler(entry.framework.scheduler);
        self.actor_row(framework, format!("{measure} {share}, after {count}"))
    }
}
