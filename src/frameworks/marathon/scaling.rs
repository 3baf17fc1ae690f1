//! Changes of an app's size, and the choice of the instances that go.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::{BTreeMap, VecDeque};

use super::instances::{Instance, Standing};
use super::{AppIndex, Context, Marathon};
use crate::model::{KillSelection, Operator};
use crate::protocol::{KillReason, WorkFact};
use crate::units::{Order, TaskId};

impl Marathon {
    /// Changes the size of an app. Unlike a new release, this leaves its backoff as it is.
    pub(super) fn scale(&mut self, app: AppIndex, instances: u64, cx: Context) {
        self.apps[app].wanted_offers = false;
        self.resize(app, instances, cx);
        self.update_offer_demand(cx);
    }

    /// Sets how many instances the app wants, and kills any that are too many. This stands for
    /// `SchedulerActions.scale`.
    pub(super) fn resize(&mut self, app: AppIndex, wanted: u64, cx: Context) {
        cx.report_work(WorkFact::ServiceScaled {
            workload: cx.workload(app),
            instances: wanted,
        });
        self.change_missing(app, cx, |state| state.wanted = wanted);
        self.kill_surplus(app, cx);
        // A change in the middle of a deployment has to be forced, which plans that afresh.
        if self.apps[app].restart.is_some() {
            self.plan_restart(app, cx);
        }
    }

    /// Kills as many of the app's counted instances as it has too many.
    pub(super) fn kill_surplus(&mut self, app: AppIndex, cx: Context) {
        let state = &self.apps[app];
        let surplus = state.counted().saturating_sub(state.wanted) as usize;
        if surplus == 0 {
            return;
        }
        let mut victims = self.choose_victims(app, surplus);
        victims.order();
        for task in victims {
            self.set_standing(task, Standing::Surplus, cx);
            self.kill(task, KillReason::ScaledDown, cx);
        }
    }

    /// Follows `ScalingProposition.propose`: first those whose going evens out the groups, and then
    /// by state and by age.
    fn choose_victims(&self, app: AppIndex, count: usize) -> Vec<TaskId> {
        let spec = &self.spec.apps[app];
        let mut candidates = self.instances_of(app, Instance::is_counted);
        if spec.kill_selection == KillSelection::YoungestFirst {
            candidates.reverse();
        }
        candidates.order_by_key(|task| rank_by_state(&self.instances[task]));

        let mut spreads = Vec::new();
        for constraint in &spec.constraints {
            if matches!(constraint.operator, Operator::GroupBy(_)) {
                let value_of =
                    |task: &TaskId| self.instances[task].agent_info.field(&constraint.field);
                spreads.push(Spread::new(candidates.iter().map(value_of)));
            }
        }
        let mut is_chosen = vec![false; candidates.len()];
        let evening_out = even_out(&mut spreads, count);
        for &position in &evening_out {
            is_chosen[position] = true;
        }
        let the_rest = (0..candidates.len()).filter(|&position| !is_chosen[position]);
        let positions = evening_out.into_iter().chain(the_rest).take(count);
        positions.map(|position| candidates[position]).collect()
    }
}

/// Unreachable instances go first, and then those that have yet to run.
fn rank_by_state(instance: &Instance) -> u8 {
    match (instance.unreachable_since, instance.running_since) {
        (Some(_), _) => 0,
        (None, None) => 1,
        (None, Some(_)) => 2,
    }
}

/// How the candidates are spread over the values of one GROUP_BY constraint's field.
struct Spread {
    /// The positions of the candidates that are left with each value, in order.
    groups: Vec<VecDeque<usize>>,
    /// Each candidate's place in `groups`.
    group_of: Vec<usize>,
    /// The gap between the fullest group and the emptiest, before any candidate was chosen.
    first_gap: usize,
}

impl Spread {
    fn new<'a>(values: impl Iterator<Item = Option<Cow<'a, str>>>) -> Self {
        let mut known = BTreeMap::new();
        let mut groups: Vec<VecDeque<usize>> = Vec::new();
        let mut group_of = Vec::new();
        for (position, value) in values.enumerate() {
            let group = *known.entry(value).or_insert(groups.len());
            if group == groups.len() {
                groups.push(VecDeque::new());
            }
            groups[group].push_back(position);
            group_of.push(group);
        }
        let mut spread = Self {
            groups,
            group_of,
            first_gap: 0,
        };
        spread.first_gap = spread.gap_without(None);
        spread
    }

    /// The gap between the fullest group and the emptiest, if one more candidate were to go.
    fn gap_without(&self, candidate: Option<usize>) -> usize {
        let smaller = candidate.map(|position| self.group_of[position]);
        let groups = self.groups.iter().enumerate();
        let sizes = groups.map(|(index, group)| group.len() - usize::from(Some(index) == smaller));
        sizes.clone().max().unwrap_or(0) - sizes.min().unwrap_or(0)
    }

    fn is_more_even_without(&self, candidate: usize) -> bool {
        let gap = self.gap_without(Some(candidate));
        gap <= 1 || gap < self.first_gap
    }

    /// The candidates in the fullest groups, in order within each.
    fn in_fullest_groups(&self) -> impl Iterator<Item = usize> {
        let most = self.groups.iter().map(VecDeque::len).max();
        let fullest = self
            .groups
            .iter()
            .filter(move |group| Some(group.len()) == most);
        fullest.flatten().copied()
    }

    fn remove(&mut self, candidate: usize) {
        let group = &mut self.groups[self.group_of[candidate]];
        let index = group.partition_point(|&other| other < candidate);
        group.remove(index);
    }
}

/// Chooses up to `count` candidates, each of whose going leaves every spread more even. Follows
/// `Constraints.selectInstancesToKill`.
fn even_out(spreads: &mut [Spread], count: usize) -> Vec<usize> {
    let mut chosen = Vec::new();
    while chosen.len() < count {
        spreads.order_by_key(|spread| Reverse(spread.gap_without(None)));
        let helps_all = |&candidate: &usize| {
            spreads
                .iter()
                .all(|spread| spread.is_more_even_without(candidate))
        };
        let Some(candidate) = spreads
            .iter()
            .flat_map(Spread::in_fullest_groups)
            .find(helps_all)
        else {
            break;
        };
        for spread in spreads.iter_mut() {
            spread.remove(candidate);
        }
        chosen.push(candidate);
    }
    chosen
}
