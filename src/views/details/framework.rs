//! The details of one framework: its place with the allocator, what it believes, and what is true.

use super::{Details, DetailsRow, Explanation, Inspector};
use crate::analysis::diagnose::explain::{offer_question, why_no_offer};
use crate::analysis::plots::framework_colour;
use crate::protocol::Actor;
use crate::scenario::Path;
use crate::scenario::settings::tables;
use crate::units::SchedulerId;
use crate::units::text::{grouped, percent};
use crate::views::selection::Selection;

impl Inspector<'_> {
    pub(super) fn framework(&self, id: SchedulerId) -> Details {
        let framework = self.scenario.framework(id);
        let mut details = Details::titled(&framework.name, &self.framework_subtitle(id));
        details.colour = Some(framework_colour(id, self.scenario));
        details.entry = Some(Path::new(&[tables::FRAMEWORKS.name, &framework.group]));
        let workloads = self.scenario.workloads_of(id);
        details.interventions = workloads.filter_map(|id| self.scaling(id)).collect();
        details.waits = self.first_waits(id);
        details.explanation = Some(Explanation {
            question: offer_question(id, &self.cursor.ledger).into(),
            answer: why_no_offer(id, self.cursor, self.timeline),
        });

        let mut overview = self.rank_rows(id);
        overview.extend(self.work_rows(id));
        let executors = self.executor_rows(|executor, _| executor.framework.scheduler == id);
        let offers = self.offer_rows(|offer| offer.framework.scheduler == id);
        let workloads = self.scenario.workloads_of(id);
        let workloads =
            workloads.map(|id| self.workload_row(id, self.scenario.workload(id).name()));
        let has_services = !framework.spec.services().is_empty();
        details.add_section("", overview);
        details.add_section(if has_services { "Services" } else { "Jobs" }, workloads);
        details.add_section("Offers", self.offer_count_rows(id));
        details.add_section("What it believes", self.belief_rows(id));
        details.add_section("What is true", self.discrepancy_rows(id));
        details.add_section("Executors", executors);
        details.add_section("Outstanding offers", offers);
        details.add_section("Its filters", self.filter_rows(Actor::Scheduler(id)));
        details.add_section("Mailbox", self.mailbox_rows(Actor::Scheduler(id)));
        details
    }

    /// Its kind, its version if it has one, and the state of its driver.
    fn framework_subtitle(&self, id: SchedulerId) -> String {
        let spec = &self.scenario.framework(id).spec;
        let kind = spec.kind.name();
        let state = self.cluster.driver(id).state().in_words();
        match spec.version {
            Some(version) => format!("This {kind} {version} framework is {state}."),
            None => format!("This {kind} framework is {state}."),
        }
    }

    /// Its place in the allocator's order, in each of its roles.
    fn rank_rows(&self, id: SchedulerId) -> Vec<DetailsRow> {
        let order = self.cluster.allocator.core.sort_order();
        let candidates = order.iter().filter(|entry| entry.is_sorted).count();
        let mut rows = Vec::new();
        for (index, entry) in order.iter().enumerate() {
            if entry.framework.scheduler != id {
                continue;
            }
            let standing = if entry.is_sorted {
                format!("place {} of {candidates}", index + 1)
            } else if entry.suppressed {
                "suppressed".into()
            } else {
                "inactive".into()
            };
            rows.push(self.role_row(entry.role, standing));
        }
        rows
    }

    fn work_rows(&self, id: SchedulerId) -> [DetailsRow; 6] {
        let tally = self.cursor.ledger.framework(id);
        let share = self.cursor.ledger.share_in_use(&tally.work.used);
        let waiting = if tally.work.waiting == 0 {
            "none".into()
        } else {
            let waited = (self.now - tally.waiting_since).roughly();
            format!("{}, for {waited}", grouped(tally.work.waiting))
        };
        [
            DetailsRow::new("Dominant share in use", percent(share)),
            DetailsRow::new("Using", self.in_words(&tally.work.used)),
            DetailsRow::new("Work waiting", waiting),
            DetailsRow::new("Work finished", grouped(tally.work.work_finished)),
            DetailsRow::new("Tasks that Mesos counts", grouped(tally.work.running)),
            DetailsRow::new("Mesos tasks launched", grouped(tally.work.launched)),
        ]
    }

    /// How many offers it has had, and what became of them.
    fn offer_count_rows(&self, id: SchedulerId) -> Vec<DetailsRow> {
        let tally = self.cursor.ledger.framework(id);
        let mut rows = vec![DetailsRow::new("Received", grouped(tally.offers))];
        add_unless_zero(&mut rows, "Accepted", tally.accepted);
        add_unless_zero(&mut rows, "Declined", tally.declined);
        add_unless_zero(&mut rows, "Rescinded", tally.rescinded);
        add_unless_zero(&mut rows, "Taken back without notice", tally.discarded);
        if let Some(at) = tally.last_offer {
            let age = (self.now - at).in_words();
            rows.push(DetailsRow::new("Latest", format!("{age} ago")));
        }
        rows
    }

    /// What the scheduler says of its own state. One that is down says nothing.
    fn belief_rows(&self, id: SchedulerId) -> Vec<DetailsRow> {
        let beliefs = self.cluster.driver(id).inspect_scheduler();
        beliefs
            .iter()
            .map(|belief| DetailsRow::new(&belief.label, &belief.value))
            .collect()
    }

    /// Where its beliefs are wrong, followed by each ended executor that it still counts.
    fn discrepancy_rows(&self, id: SchedulerId) -> Vec<DetailsRow> {
        let ledger = &self.cursor.ledger;
        let tally = ledger.framework(id);
        let mut rows = Vec::new();
        add_unless_zero(&mut rows, "Counted, but ended", tally.work.ghosts);
        add_unless_zero(&mut rows, "Alive, but not counted", tally.work.strays);
        add_unless_zero(&mut rows, "Tasks lost", tally.work.lost);
        for (ghost, executor) in ledger.ghost_executors.iter() {
            if ghost.framework.scheduler == id {
                let agent = &self.scenario.agent(executor.agent).name;
                let label = format!("#{} on {agent}", ghost.number);
                rows.push(
                    DetailsRow::new(&label, "ended").linked_to(Selection::Executor(ghost.into())),
                );
            }
        }
        rows
    }
}

pub(super) fn add_unless_zero(rows: &mut Vec<DetailsRow>, label: &str, count: u64) {
    if count > 0 {
        rows.push(DetailsRow::new(label, grouped(count)));
    }
}
