//! The details of what has members: a group of agents or frameworks, or a role.

use super::{Details, DetailsRow, Inspector};
use crate::protocol::{Actor, Quota};
use crate::scenario::Path;
use crate::scenario::settings::tables;
use crate::units::RoleId;
use crate::units::text::{counted, percent};
use crate::views::Intervention;
use crate::views::frame::agents::true_use;

/// The button that doubles a role's weight never proposes more than this.
const MAX_PROPOSED_WEIGHT: f64 = 1e6;

impl Inspector<'_> {
    /// `entry` is the path of the group, or of a whole list such as `agents`.
    pub(super) fn group(&self, entry: Path, members: &[Actor]) -> Details {
        let mut details = Details::titled(entry.last(), &counted(members.len() as u64, "member"));
        details.entry = Some(entry);
        details.add_section("", members.iter().map(|member| self.member_row(*member)));
        details
    }

    fn member_row(&self, member: Actor) -> DetailsRow {
        let ledger = &self.cursor.ledger;
        let summary = match member {
            Actor::Agent(agent) => {
                format!("{} in use", self.in_words(&true_use(agent, self.cursor)))
            }
            Actor::Scheduler(scheduler) => counted(ledger.framework(scheduler).offers, "offer"),
            Actor::Master | Actor::Allocator | Actor::Pinger | Actor::Script => String::new(),
        };
        self.actor_row(member, summary)
    }

    /// The weight and quota are those that the allocator has at the playhead.
    pub(super) fn role(&self, role: RoleId) -> Details {
        let name = self.scenario.catalog.role_name(role);
        let path = Path::new(&[tables::ROLES.name, name]);
        let spec = self
            .cursor
            .ledger
            .roles
            .iter()
            .find(|spec| spec.role == role);
        let weight = self.cursor.ledger.weight(role);

        let mut details = Details::titled(name, "Role");
        details.interventions = role_interventions(&path, weight);
        if self.scenario.roles.iter().any(|listed| listed.role == role) {
            details.entry = Some(path);
        }

        let mut members = self.cluster.allocator.core.sort_order();
        members.retain(|entry| entry.role == role);

        let mut facts = vec![DetailsRow::new("Weight", weight)];
        if let Some(entry) = members.first() {
            let share = percent(entry.role_share);
            facts.push(DetailsRow::new("Share, offers included", share));
        }
        if let Some(spec) = spec {
            facts.extend(self.quota_rows(&spec.quota));
        }
        details.add_section("", facts);

        let rows = members.iter().map(|entry| {
            let framework = Actor::Scheduler(entry.framework.scheduler);
            self.actor_row(framework, percent(entry.share))
        });
        details.add_section("Frameworks, in order", rows);
        details
    }

    fn quota_rows(&self, quota: &Quota) -> Vec<DetailsRow> {
        let mut rows = Vec::new();
        if !quota.guarantees.is_empty() {
            rows.push(DetailsRow::new(
                "Guarantee",
                self.in_words(&quota.guarantees),
            ));
        }
        for &(kind, limit) in &quota.limits {
            let limit = self.scenario.catalog.amount_in_words(kind, limit);
            rows.push(DetailsRow::new("Limit", limit));
        }
        rows
    }
}

fn role_interventions(role: &Path, weight: f64) -> Vec<Intervention> {
    let doubled = (weight * 2.0).min(MAX_PROPOSED_WEIGHT);
    let mut interventions = vec![Intervention::set_weight(role, doubled)];
    let name = role.last();
    let can_have_quota = name != "*" && !name.contains('/');
    if can_have_quota {
        interventions.push(Intervention::set_quota(role));
    }
    interventions
}
