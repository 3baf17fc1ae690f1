//! The details of one agent.

use super::{Details, DetailsRow, Inspector};
use crate::cluster::AgentState;
use crate::protocol::Actor;
use crate::scenario::Path;
use crate::scenario::settings::tables;
use crate::units::text::{grouped, listed};
use crate::units::{AgentId, Quantities, distinct};
use crate::views::Intervention;
use crate::views::frame::agents::{agent_trouble, masters_belief, true_use};

impl Inspector<'_> {
    pub(super) fn agent(&self, id: AgentId) -> Details {
        let agent = self.scenario.agent(id);
        let group = Path::new(&[tables::AGENTS.name, &agent.group]);
        let mut details = Details::titled(&agent.name, &self.agent_subtitle(id));
        details.interventions = vec![Intervention::add_agent(&group)];
        details.entry = Some(group);

        let executors = self.executor_rows(|_, executor| executor.agent == id);
        let offers = self.offer_rows(|offer| offer.agent == id);
        details.add_section("", self.usage_rows(id));
        details.add_section("Attributes", self.attribute_rows(id));
        details.add_section("Reservations", self.reservation_rows(id));
        details.add_section("Executors", executors);
        details.add_section("Outstanding offers", offers);
        details.add_section("Refused by", self.filter_rows(Actor::Agent(id)));
        details.add_section("Mailbox", self.mailbox_rows(Actor::Agent(id)));
        details
    }

    /// Says what is wrong with the agent, and what the master makes of it.
    fn agent_subtitle(&self, id: AgentId) -> String {
        let standing = match self.cluster.master.agent_state(id) {
            AgentState::Unknown => Some("not registered"),
            AgentState::Recovered => Some("yet to register with the new master"),
            AgentState::Unreachable => Some("unreachable"),
            AgentState::Connected | AgentState::Disconnected => None,
        };
        // Both may say `unreachable`.
        let states = distinct(agent_trouble(id, self.cursor).into_iter().chain(standing));
        let state = match states[..] {
            [] => "This agent is up.".into(),
            _ => format!("This agent is {}.", listed(&states, states.len())),
        };
        match masters_belief(id, self.cursor) {
            Some(belief) => format!("{state} {belief}"),
            None => state,
        }
    }

    /// What is in use is the truth. The master's books are given too where they differ.
    fn usage_rows(&self, id: AgentId) -> Vec<DetailsRow> {
        let total = self.cursor.ledger.agent_total(id);
        let used = true_use(id, self.cursor);
        let mut offered = Quantities::default();
        for offer in self.cluster.master.offered_on(id) {
            offered += &offer.resources.quantities();
        }
        let free = total
            .quantities()
            .saturating_sub(&used)
            .saturating_sub(&offered);
        let mut rows = vec![
            DetailsRow::new("It has", self.in_words(&total.quantities())),
            DetailsRow::new("In use", self.in_words(&used)),
            DetailsRow::new("On offer", self.in_words(&offered)),
            DetailsRow::new("Free", self.in_words(&free)),
        ];
        let booked = &self.cursor.ledger.agents[id.index()].used;
        if *booked != used {
            rows.push(DetailsRow::new(
                "In use by the master's books",
                self.in_words(booked),
            ));
        }
        let ports: u64 = self
            .cluster
            .agent(id)
            .tasks()
            .map(|(task, _)| task.shape.resources.port_count())
            .sum();
        if ports > 0 {
            let reading = format!("{} of {}", grouped(ports), grouped(total.port_count()));
            rows.push(DetailsRow::new("Ports in use", reading));
        }
        let unacknowledged = self.cluster.agent(id).unacknowledged_updates();
        if unacknowledged > 0 {
            rows.push(DetailsRow::new("Updates unacknowledged", unacknowledged));
        }
        rows
    }

    fn attribute_rows(&self, id: AgentId) -> Vec<DetailsRow> {
        let agent = self.scenario.agent(id);
        let mut rows = Vec::new();
        if let Some(hostname) = agent.given_hostname() {
            rows.push(DetailsRow::new("hostname", hostname));
        }
        for (name, value) in &agent.spec.attributes.0 {
            rows.push(DetailsRow::new(name, value));
        }
        rows
    }

    fn reservation_rows(&self, id: AgentId) -> impl Iterator<Item = DetailsRow> {
        let reservations = self.cursor.ledger.agent_total(id).reserved().iter();
        reservations.map(|(role, reserved)| self.role_row(*role, self.in_words(&reserved.scalars)))
    }
}
