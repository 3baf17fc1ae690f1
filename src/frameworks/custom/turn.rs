//! One chance for a script or a player to decide what a custom scheduler does.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use super::data::DataMap;
use super::executors::SharedExecutors;
use super::pool::{OfferPool, TaskPlacement, with_executor};
use crate::frameworks::common::constraint_counts::ConstraintCounts;
use crate::frameworks::common::jobs::JobQueue;
use crate::frameworks::common::queued_task::{QueuedTask, TaskKey};
use crate::model::CustomSpec;
use crate::protocol::DeclineReason;
use crate::units::text::counted;
use crate::units::{AgentId, Catalog, Duration, IdMap, OfferId, ResourceRequest, Time};

/// The offers in hand and the waiting tasks, with what has been decided about them so far.
///
/// A turn checks each decision as it is made, and only records it. Nothing reaches the master until
/// the scheduler carries the whole turn out, so a turn that fails has done nothing.
///
/// Offers are in pools, which are named by their position. A turn owns all that it reads, because
/// an interpreter cannot borrow.
pub struct Turn {
    pub now: Time,
    pub catalog: Rc<Catalog>,
    pub(super) spec: Rc<CustomSpec>,
    pub(super) data: DataMap,
    /// This and the next two are the scheduler's own, and go back to it afterwards.
    pub(super) queue: JobQueue,
    pub(super) placed: BTreeMap<Rc<str>, ConstraintCounts>,
    pub(super) executors: SharedExecutors,
    pub(super) pools: Vec<OfferPool>,
    pub(super) pool_by_offer: IdMap<OfferId, usize>,
    pub(super) decided: Decided,
}

/// What a turn has decided.
#[derive(Default)]
pub(super) struct Decided {
    pub launches: Vec<(QueuedTask, TaskPlacement)>,
    launched: BTreeSet<TaskKey>,
    new_executors: BTreeSet<AgentId>,
    /// What becomes of each pool's unused resources, by its position.
    pub answers: IdMap<usize, Answer>,
    pub kills: BTreeSet<TaskKey>,
    /// The last word on whether offers are wanted.
    pub interest: Option<Interest>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Answer {
    Hold,
    /// Without a length, the filter is the framework's own.
    Decline(Option<Duration>),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Interest {
    Suppress,
    Revive,
}

/// Why a task cannot be launched on an offer.
#[derive(Clone, Copy)]
enum Misfit {
    NotWaiting,
    Declined,
    TooSmall,
    Constraint(usize),
}

impl Turn {
    pub fn pools(&self) -> &[OfferPool] {
        &self.pools
    }

    /// The position of the pool that an offer is in, if it is still in hand.
    pub fn position_of(&self, offer: OfferId) -> Option<usize> {
        self.pool_by_offer.get(&offer).copied()
    }

    /// The tasks that wait and that this turn has not launched, oldest job first.
    pub fn waiting_tasks(&self) -> impl Iterator<Item = QueuedTask> {
        let tasks = self
            .queue
            .runnable()
            .flat_map(|(_, job)| job.waiting_tasks());
        tasks.filter(|task| !self.has_launched(task))
    }

    pub fn has_launched(&self, task: &QueuedTask) -> bool {
        self.decided.launched.contains(&task.key)
    }

    /// Whether [`launch`](Self::launch) would succeed.
    pub fn fits(&self, task: &QueuedTask, pool: usize) -> bool {
        self.misfit(task, pool).is_none()
    }

    /// Whether the agent has the task's data, unless the task has no preference among agents.
    pub fn is_local(&self, task: &QueuedTask, pool: usize) -> Option<bool> {
        let pool = &self.pools[pool];
        self.data.is_local(task, pool.agent, &pool.agent_info)
    }

    /// Puts a task on an offer, or says in a sentence why it cannot go there.
    pub fn launch(&mut self, task: &QueuedTask, position: usize) -> Result<(), String> {
        if let Some(misfit) = self.misfit(task, position) {
            return Err(self.explain(misfit, task, position));
        }
        let executor = self.executor_needed(position).cloned();
        let pool = &mut self.pools[position];
        let mut placement = pool.take(position, task.need(), executor.as_ref());
        placement.task = Some(task.key.number);
        let placed = self.placed.entry(task.work.name.clone()).or_default();
        placed.add(&task.work.constraints, &pool.agent_info);
        self.decided.new_executors.insert(pool.agent);
        self.decided.launched.insert(task.key);
        self.decided.launches.push((task.clone(), placement));
        Ok(())
    }

    /// Gives back what is left of an offer. Declining it again changes nothing.
    pub fn decline(&mut self, pool: usize, refuse: Option<Duration>) {
        if !self.is_declined(pool) {
            self.decided.answers.insert(pool, Answer::Decline(refuse));
        }
    }

    /// Keeps an offer for a later turn, unless it has been declined or a task is launched on it.
    pub fn hold(&mut self, pool: usize) {
        self.decided
            .answers
            .get_or_insert_with(pool, || Answer::Hold);
    }

    pub(super) fn decline_the_unanswered(&mut self) {
        for pool in 0..self.pools.len() {
            let answers = &mut self.decided.answers;
            answers.get_or_insert_with(pool, || Answer::Decline(None));
        }
    }

    pub fn is_declined(&self, pool: usize) -> bool {
        matches!(self.decided.answers.get(&pool), Some(Answer::Decline(_)))
    }

    /// Kills a task, if it is running.
    pub fn kill(&mut self, task: &QueuedTask) {
        self.decided.kills.insert(task.key);
    }

    pub fn declare(&mut self, interest: Interest) {
        self.decided.interest = Some(interest);
    }

    /// Says which gang has been launched only in part, if one has.
    pub(super) fn broken_gang(&self) -> Option<String> {
        let mut launched_by_job = BTreeMap::new();
        for (task, _) in self
            .decided
            .launches
            .iter()
            .filter(|(task, _)| task.work.gang)
        {
            *launched_by_job.entry(task.key.job).or_insert(0) += 1;
        }
        launched_by_job.into_iter().find_map(|(job, launched)| {
            let job = self.queue.job(job);
            (launched < job.waiting()).then(|| {
                format!(
                    "`{}` is a gang, so its {} must be launched together, and not {launched} of them.",
                    job.work().name,
                    counted(job.waiting(), "task")
                )
            })
        })
    }

    /// Why a task that waits is not on this offer.
    pub(super) fn why_unused(&self, task: &QueuedTask, position: usize) -> DeclineReason {
        let need = with_executor(task.need(), self.executor_needed(position));
        if let Err(shortfall) = self.pools[position].remaining.fits(&need) {
            DeclineReason::TooSmall(shortfall)
        } else if self.failed_constraint(task, position).is_some() {
            DeclineReason::Constraints
        } else {
            DeclineReason::PassedOver
        }
    }

    fn misfit(&self, task: &QueuedTask, position: usize) -> Option<Misfit> {
        let need = with_executor(task.need(), self.executor_needed(position));
        if self.pools[position].remaining.fits(&need).is_err() {
            Some(Misfit::TooSmall)
        } else if self.has_launched(task) || !self.queue.is_waiting(task.key) {
            Some(Misfit::NotWaiting)
        } else if self.is_declined(position) {
            Some(Misfit::Declined)
        } else {
            self.failed_constraint(task, position)
                .map(Misfit::Constraint)
        }
    }

    fn failed_constraint(&self, task: &QueuedTask, position: usize) -> Option<usize> {
        let nothing_placed = ConstraintCounts::default();
        let placed = self.placed.get(&task.work.name).unwrap_or(&nothing_placed);
        placed.first_failed(&task.work.constraints, &self.pools[position].agent_info)
    }

    /// What the shared executor needs, if a task on this offer would have to start one.
    fn executor_needed(&self, position: usize) -> Option<&ResourceRequest> {
        let executor = self.spec.shared_executor.as_ref()?;
        let agent = self.pools[position].agent;
        let has_one =
            self.executors.has_one_on(agent) || self.decided.new_executors.contains(&agent);
        (!has_one).then_some(executor)
    }

    fn explain(&self, misfit: Misfit, task: &QueuedTask, position: usize) -> String {
        let pool = &self.pools[position];
        let why = match misfit {
            Misfit::NotWaiting => "it is no longer waiting".into(),
            Misfit::Declined => "that offer has been declined".into(),
            Misfit::Constraint(index) => {
                format!(
                    "that would break its constraint {}",
                    task.work.constraints[index]
                )
            }
            Misfit::TooSmall => {
                let need = with_executor(task.need(), self.executor_needed(position));
                let shortfall = pool.remaining.fits(&need).expect_err("it is too small");
                let in_words = |amount| self.catalog.exact_amount(shortfall.kind, amount);
                format!(
                    "it needs {} and the offer has {} left",
                    in_words(shortfall.needs),
                    in_words(shortfall.offered)
                )
            }
        };
        format!(
            "It cannot launch {} on `{}`, because {why}.",
            task.in_words(),
            pool.agent_info.name
        )
    }
}
