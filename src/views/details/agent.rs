//! The details of one agent.

use super::{Details, DetailsRow, Inspector};
use crate::cluster::AgentState;
use crate::protocol::Actor;
use crate::scenario::Path;
use crate::scenario::settings::tables;
use crate::units::AgentId;
use crate::views::Intervention;
use crate::views::agents::{BarOptions, agent_trouble, resource_bars};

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

    /// What is wrong with the agent, and what the master makes of it: `Agent, down, unreachable`.
    fn agent_subtitle(&self, id: AgentId) -> String {
        let mut words = vec!["Agent"];
        if let Some(trouble) = agent_trouble(id, self.cursor) {
            words.push(trouble);
        }
        match self.cluster.master.agent_state(id) {
            AgentState::Unknown => words.push("not registered"),
            AgentState::Recovered => words.push("yet to register with the new master"),
            AgentState::Unreachable => words.push("unreachable"),
            _ => {}
        }
        // Both may say `unreachable`.
        words.dedup();
        words.join(", ")
    }

    fn usage_rows(&self, id: AgentId) -> Vec<DetailsRow> {
        let options = BarOptions {
            with_ports: true,
            selected: None,
        };
        let mut rows = Vec::new();
        for bar in resource_bars(id, options, self.cursor) {
            rows.push(DetailsRow::new(&bar.resource, bar.reading));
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
        if let Some(hostname) = agent.spec.hostnames.get(agent.position as usize) {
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
