//! The rows and lists that the details of several kinds of thing share.

use super::{DetailsRow, Inspector, MAX_ROWS};
use crate::analysis::Executor;
use crate::analysis::wording::{framework_name, payload_name};
use crate::protocol::{Actor, Envelope, Offer};
use crate::units::text::grouped;
use crate::units::{ExecutorId, Quantities, RoleId, Time};
use crate::views::selection::Selection;

/// A mailbox lists this many messages, which leaves room for the two rows that sum it up.
const MAX_MAILBOX_MESSAGES: usize = MAX_ROWS - 2;

impl Inspector<'_> {
    pub(super) fn in_words(&self, quantities: &Quantities) -> String {
        self.scenario.catalog.in_words(quantities)
    }

    /// A row that is labelled with an actor's name and selects that actor.
    pub(super) fn actor_row(&self, actor: Actor, value: impl ToString) -> DetailsRow {
        let selection = Selection::from_actor(actor, self.scenario);
        DetailsRow::new(self.scenario.name_of(actor), value).linked_to(selection)
    }

    /// A row that is labelled with a role's name and selects that role.
    pub(super) fn role_row(&self, role: RoleId, value: impl ToString) -> DetailsRow {
        let name = self.scenario.catalog.role_name(role);
        DetailsRow::new(&format!("Role {name}"), value).linked_to(Selection::Role(name.into()))
    }

    /// How long the actor is occupied, how much waits for it, and the first messages that wait.
    pub(super) fn mailbox_rows(&self, actor: Actor) -> Vec<DetailsRow> {
        let mailbox = self.cursor.simulation.mailbox(actor);
        let mut rows = Vec::new();

        let free_at = mailbox.free_at();
        if free_at > self.now && !mailbox.is_down {
            let label = if mailbox.is_paused(self.now) {
                "Paused for"
            } else {
                "Busy for"
            };
            let remaining = match free_at {
                Time::NEVER => "good".into(),
                _ => (free_at - self.now).in_words(),
            };
            rows.push(DetailsRow::new(label, remaining));
        }

        if let Some(oldest) = mailbox.waiting.front() {
            let depth = grouped(mailbox.waiting.len());
            let longest_wait = (self.now - oldest.arrives).in_words();
            let summary = format!("{depth}, up to {longest_wait}");
            rows.push(DetailsRow::new("Waiting", summary));
        }
        for envelope in mailbox.waiting.iter().take(MAX_MAILBOX_MESSAGES) {
            rows.push(self.waiting_row(envelope, actor));
        }
        rows
    }

    fn waiting_row(&self, envelope: &Envelope, receiver: Actor) -> DetailsRow {
        let name = payload_name(&envelope.payload);
        if envelope.is_scheduled {
            return DetailsRow::new(&name, "its own timer");
        }
        let source = if envelope.sender == receiver {
            "its own next step".into()
        } else {
            format!("from {}", self.scenario.name_of(envelope.sender))
        };
        DetailsRow::new(&name, source).linked_to(Selection::Message(envelope.number))
    }

    /// A row for each outstanding offer that passes the test.
    pub(super) fn offer_rows(
        &self,
        is_wanted: impl Fn(&Offer) -> bool,
    ) -> impl Iterator<Item = DetailsRow> {
        let offers = self.cluster.master.offers().values();
        offers
            .filter(move |offer| is_wanted(offer))
            .map(|offer| self.offer_row(offer))
    }

    pub(super) fn offer_row(&self, offer: &Offer) -> DetailsRow {
        let agent = &self.scenario.agent(offer.agent).name;
        let framework = framework_name(offer.framework, self.scenario);
        let resources = self.in_words(&offer.resources.quantities());
        DetailsRow::new(&format!("{agent} to {framework}"), resources)
            .linked_to(Selection::Offer(offer.id))
    }

    /// A row for each live executor that passes the test.
    pub(super) fn executor_rows(
        &self,
        is_wanted: impl Fn(ExecutorId, &Executor) -> bool,
    ) -> impl Iterator<Item = DetailsRow> {
        let executors = self.cursor.ledger.executors.iter();
        executors
            .filter(move |(id, executor)| is_wanted(*id, executor))
            .map(|(id, executor)| self.executor_row(id, executor))
    }

    fn executor_row(&self, id: ExecutorId, executor: &Executor) -> DetailsRow {
        let owner = executor.owner(id, self.scenario);
        let agent = &self.scenario.agent(executor.agent).name;
        let label = format!("{owner} #{} on {agent}", id.number);
        DetailsRow::new(&label, self.in_words(&executor.resources()))
            .linked_to(Selection::Executor(id.into()))
    }

    /// The filters in force on an agent or by a framework. Each row names the other party.
    pub(super) fn filter_rows(&self, actor: Actor) -> Vec<DetailsRow> {
        let mut rows = Vec::new();
        for filter in self.cluster.allocator.core.filters(self.now) {
            let framework = Actor::Scheduler(filter.framework.scheduler);
            let agent = Actor::Agent(filter.agent);
            let other = if actor == framework {
                agent
            } else if actor == agent {
                framework
            } else {
                continue;
            };
            let refused = self.in_words(&filter.refused.quantities());
            let remaining = match filter.until {
                Time::NEVER => "good".into(),
                until => (until - self.now).roughly(),
            };
            rows.push(self.actor_row(other, format!("{refused}, for {remaining}")));
        }
        rows
    }
}
