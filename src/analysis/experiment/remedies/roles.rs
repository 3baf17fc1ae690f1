//! Remedies that share the cluster out differently, by roles, weights and quota.

use super::candidates::{Candidates, Whom, event_entry, in_entry};
use crate::analysis::diagnose::demand::{Occupier, Reason, Search, Wait};
use crate::frameworks::Tactic;
use crate::model::{EventAction, FrameworkSpec, Quota, RoleSettings};
use crate::protocol::RoleChange;
use crate::scenario::Path;
use crate::scenario::settings::tables;
use crate::units::text::{free_name, join};
use crate::units::{Quantities, ResourceKind, RoleId, Scalar, SchedulerId};

/// The weight of the role that a remedy makes for a framework that suffers.
const PROTECTED_WEIGHT: u64 = 3;

/// Jobs are guaranteed at most this fraction of the cluster.
const MAX_GUARANTEED_FRACTION: f64 = 0.5;

/// All that the waiting tasks need between them.
fn total_need(search: &Search) -> Quantities {
    let each = search.need.iter();
    each.map(|(kind, amount)| (kind, amount.times(search.tasks)))
        .collect()
}

/// This fraction of the amount, rounded down to whole units.
fn whole_part(amount: Scalar, fraction: f64) -> Scalar {
    Scalar::from_f64((amount.as_f64() * fraction).floor())
}

impl Candidates<'_> {
    pub fn for_lack_of_room(&mut self, wait: &Wait, holder: Option<Occupier>) {
        self.add_missing_agents();
        if let Some(holder) = holder {
            self.add_caps(wait, holder);
            self.add_own_guaranteed_role(wait);
            self.add_own_weighted_role(wait);
            let title = "Have each framework launch one task an offer, and set no filter";
            self.add_tactic(title, Whom::Everyone, Tactic::OneTaskPerOffer);
            let title = "Hold small offers and merge them";
            self.add_tactic(title, Whom::Subjects, Tactic::HoldAndMergeOffers);
        }
        if matches!(wait.reason, Reason::Fragmented { .. }) {
            self.add_tactic("Pack tasks tightly", Whom::Everyone, Tactic::PackTightly);
        }
        self.add_twice_the_agents();
    }

    /// Caps the framework that holds the scarce resource, so as to leave what the work needs. If
    /// that is more than half of what it has, the cap is a half.
    fn add_caps(&mut self, wait: &Wait, holder: Occupier) {
        let Some(search) = &wait.search else {
            return;
        };
        let needed = total_need(search).get(holder.kind);
        let half = whole_part(holder.amount, 0.5);
        let cap = if wait.is_service && needed < holder.amount {
            (holder.amount - needed).min(half)
        } else {
            half
        };
        if cap.is_zero() {
            return;
        }
        let catalog = &self.scenario.catalog;
        let member = self.framework(holder.scheduler);
        let amount = catalog.amount_in_words(holder.kind, cap);
        let title = format!("Limit {} to {amount}", member.group);
        if self.mesos_has(RoleSettings::LIMIT) {
            let limit =
                RoleSettings::LIMIT.assign(format!("{}:{cap}", catalog.kind_name(holder.kind)));
            let assignments = self.in_role_of_its_own(holder.scheduler, Some(&limit));
            self.add(&title, assignments);
        } else if self.mesos_has(RoleSettings::GUARANTEE) {
            self.add_capping_guarantee(holder, cap);
        }
        if holder.kind == ResourceKind::CPUS && *member.group == member.name {
            let title = format!("Have {} take at most {amount}", member.group);
            self.add_tactic(
                &title,
                Whom::Only(holder.scheduler),
                Tactic::CapCores(cap.floor()),
            );
        }
    }

    /// Before limits came, a role was offered nothing beyond its guarantee. So it has to be
    /// guaranteed the same part of each resource that it uses.
    fn add_capping_guarantee(&mut self, holder: Occupier, cap: Scalar) {
        let cluster = self.cluster_total();
        let fraction = cap.as_f64() / cluster.get(holder.kind).as_f64();
        let mut guarantee: Vec<_> = [ResourceKind::CPUS, ResourceKind::MEM]
            .into_iter()
            .filter(|&kind| kind != holder.kind)
            .map(|kind| (kind, whole_part(cluster.get(kind), fraction)))
            .collect();
        guarantee.push((holder.kind, cap));
        let guarantee: Quantities = guarantee.into_iter().collect();

        let catalog = &self.scenario.catalog;
        let group = &self.framework(holder.scheduler).group;
        let title = format!(
            "Cap {group} with a quota of {}",
            catalog.in_words(&guarantee)
        );
        let setting = RoleSettings::GUARANTEE.assign(catalog.format_quantities(&guarantee));
        self.add(
            &title,
            self.in_role_of_its_own(holder.scheduler, Some(&setting)),
        );
    }

    fn cluster_total(&self) -> Quantities {
        let mut cluster = Quantities::default();
        for agent in &self.scenario.agents {
            cluster += &agent.spec.resources.quantities();
        }
        cluster
    }

    pub fn add_joining(&mut self, wait: &Wait, role: RoleId) {
        let name = self.scenario.catalog.role_name(role);
        let title = format!("Have {} join role {name}", wait.framework);
        self.add(&title, self.move_to_role(wait.workload.scheduler, name));
    }

    pub fn add_own_role(&mut self, wait: &Wait) {
        let title = format!("Give {} a role of its own", self.group_of(wait));
        self.add(
            &title,
            self.in_role_of_its_own(wait.workload.scheduler, None),
        );
    }

    pub fn add_own_weighted_role(&mut self, wait: &Wait) {
        let weight = RoleSettings::WEIGHT.assign(PROTECTED_WEIGHT);
        let group = self.group_of(wait);
        let title = format!("Give {group} a role with a weight of {PROTECTED_WEIGHT}");
        self.add(
            &title,
            self.in_role_of_its_own(wait.workload.scheduler, Some(&weight)),
        );
    }

    /// A service is guaranteed all that its framework wants, and a job at most an equal part.
    fn add_own_guaranteed_role(&mut self, wait: &Wait) {
        let Some(search) = &wait.search else {
            return;
        };
        if !self.mesos_has(RoleSettings::GUARANTEE) {
            return;
        }
        let mut guarantee = search.framework_used.clone();
        for other in &self.complaint.waits {
            if other.workload.scheduler == wait.workload.scheduler
                && let Some(search) = &other.search
            {
                guarantee += &total_need(search);
            }
        }
        let frameworks = self.scenario.frameworks.len() as f64;
        let fraction = if wait.is_service {
            1.0
        } else {
            (self.complaint.waits.len() as f64 / frameworks).min(MAX_GUARANTEED_FRACTION)
        };
        let cluster = self.cluster_total();
        let ceiling = cluster
            .iter()
            .map(|(kind, all)| (kind, whole_part(all, fraction)));
        guarantee.chop(&ceiling.collect());
        if guarantee.is_empty() {
            return;
        }

        let catalog = &self.scenario.catalog;
        let title = format!(
            "Guarantee {} {}",
            self.group_of(wait),
            catalog.in_words(&guarantee)
        );
        let setting = RoleSettings::GUARANTEE.assign(catalog.format_quantities(&guarantee));
        self.add(
            &title,
            self.in_role_of_its_own(wait.workload.scheduler, Some(&setting)),
        );
    }

    fn group_of(&self, wait: &Wait) -> &str {
        &self.framework(wait.workload.scheduler).group
    }

    /// Gives the framework's role this setting. Unless its group has a top-level role to itself
    /// already, it is first moved to a new one.
    fn in_role_of_its_own(&self, id: SchedulerId, role_setting: Option<&str>) -> Vec<String> {
        let catalog = &self.scenario.catalog;
        let member = self.framework(id);
        let is_its_alone = |role: RoleId| {
            let mut all = self.scenario.frameworks.iter();
            role != RoleId::ANY
                && catalog.lineage(role).count() == 1
                && all.all(|other| {
                    other.group == member.group || !other.spec.info.roles.contains(&role)
                })
        };
        let (role, mut assignments) = match member.spec.info.roles[..] {
            [role] if is_its_alone(role) => (catalog.role_name(role).to_owned(), Vec::new()),
            _ => {
                let stem = format!("own-{}", id.index() + 1);
                let role = free_name(&stem, |name| catalog.find_role(name).is_some());
                let assignments = self.move_to_role(id, &role);
                (role, assignments)
            }
        };
        if let Some(setting) = role_setting {
            let entry = Path::new(&[tables::ROLES.name, &role]);
            assignments.push(format!("{entry}.{setting}"));
        }
        assignments
    }

    fn move_to_role(&self, id: SchedulerId, role: &str) -> Vec<String> {
        let member = self.framework(id);
        let mut settings = vec![FrameworkSpec::ROLE.assign(role)];
        if member.spec.has_list_of_roles() {
            settings.push(FrameworkSpec::ROLES.assign("none"));
        }
        in_entry(member, &settings)
    }

    pub fn for_own_quota(&mut self, wait: &Wait, role: RoleId) {
        let name = self.scenario.catalog.role_name(role);
        if let Some(search) = &wait.search {
            let more = total_need(search);
            // Before limits came, a guarantee was the limit.
            let raises_guarantee = !self.mesos_has(RoleSettings::LIMIT);
            let raised = self.change_quota(role, |quota| {
                for (kind, limit) in &mut quota.limits {
                    *limit = *limit + more.get(*kind);
                }
                if raises_guarantee && !quota.guarantees.is_empty() {
                    quota.guarantees += &more;
                }
            });
            self.add(&format!("Raise the quota of {name} by what waits"), raised);
        }
        let removed = self.change_quota(role, |quota| *quota = Quota::default());
        self.add(&format!("Remove the quota of {name}"), removed);
    }

    pub fn for_headroom(&mut self, wait: &Wait) {
        self.add_scaled_guarantees("Remove the other roles' guarantees", wait, 0.0);
        self.add_scaled_guarantees("Halve the other roles' guarantees", wait, 0.5);
        self.add_own_weighted_role(wait);
        self.add_missing_agents();
        self.add_twice_the_agents();
    }

    fn add_scaled_guarantees(&mut self, title: &str, wait: &Wait, factor: f64) {
        let own_roles = &self.framework(wait.workload.scheduler).spec.info.roles;
        let mut assignments = Vec::new();
        for role in self.scenario.catalog.roles() {
            if !own_roles.contains(&role) {
                assignments.extend(self.change_quota(role, |quota| {
                    let scaled = quota.guarantees.iter();
                    let scaled = scaled.map(|(kind, amount)| (kind, whole_part(amount, factor)));
                    quota.guarantees = scaled.collect();
                }));
            }
        }
        self.add(title, assignments);
    }

    /// Changes a role's quota wherever it is set: in the role's entry, and in events.
    fn change_quota(&self, role: RoleId, change: impl Fn(&mut Quota)) -> Vec<String> {
        let catalog = &self.scenario.catalog;
        let mut places = Vec::new();
        if let Some(spec) = self.scenario.roles.iter().find(|spec| spec.role == role) {
            places.push((
                Path::new(&[tables::ROLES.name, catalog.role_name(role)]),
                &spec.quota,
            ));
        }
        for event in &self.scenario.events {
            if let EventAction::ChangeRole(changed, RoleChange::Quota(quota)) = &event.action
                && *changed == role
            {
                places.push((event_entry(event), quota));
            }
        }

        let or_none = |text: String| if text.is_empty() { "none".into() } else { text };
        let mut assignments = Vec::new();
        for (entry, old) in places {
            let mut new = old.clone();
            change(&mut new);
            if new.guarantees != old.guarantees {
                let guarantee = or_none(catalog.format_quantities(&new.guarantees));
                assignments.push(RoleSettings::GUARANTEE.assign_in(&entry, guarantee));
            }
            if new.limits != old.limits {
                let limits = new.limits.iter();
                let limits =
                    limits.map(|(kind, limit)| format!("{}:{limit}", catalog.kind_name(*kind)));
                assignments.push(RoleSettings::LIMIT.assign_in(&entry, or_none(join(limits, ";"))));
            }
        }
        assignments
    }
}
