//! Which offers become executors. This follows Spark's `MesosCoarseGrainedSchedulerBackend`, and is
//! checked against recordings of it.

use std::rc::Rc;

use crate::frameworks::matcher::{Objection, Restraint};
use crate::model::SparkSpec;
use crate::protocol::{DeclineReason, MAX_TASKS, TaskState};
use crate::units::{
    AgentId, Attributes, Duration, IdMap, ResourceKind, ResourceRequest, Resources, Scalar,
};

/// The ledger of launched executors, and the rules for launching more.
///
/// One executor is one Mesos task, and goes by that task's number. It is counted from its launch
/// until a terminal status update. Nothing else releases it: not a kill, a lost agent or a closed
/// connection. The backend has no clock and makes no calls, but answers in values.
#[derive(Clone, Debug)]
pub struct Backend {
    spec: Rc<SparkSpec>,
    executors: IdMap<u64, Executor>,
    /// The sum of the executors' cores.
    cores_acquired: u64,
    /// The sum of the executors' GPUs.
    gpus_acquired: u64,
    /// How many executors have failed on each agent.
    failures: IdMap<AgentId, u64>,
    next_task_number: u64,
    /// No executor is launched while this many are counted. Lowering it kills nothing.
    pub executor_limit: u64,
}

/// An executor that the backend counts.
#[derive(Clone, Copy, Debug)]
pub struct Executor {
    pub agent: AgentId,
    pub cores: u64,
    gpus: u64,
}

/// What the backend needs to know of an offer.
pub struct BackendOffer<'a> {
    pub agent: AgentId,
    pub attributes: &'a Attributes,
    pub resources: Resources,
    /// This is false while the driver holds out for other hosts.
    pub satisfies_locality: bool,
}

/// How many executors a host may have, for the length of one batch of offers.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Spreading {
    /// Only the version's own rule applies.
    AnyNumberPerHost,
    /// The driver holds out for preferred hosts, and wants an executor on each.
    OnePerHost,
}

/// The backend's answer to one offer.
pub enum OfferResponse {
    Launch(Vec<NewExecutor>),
    Decline {
        /// With `None`, Mesos's default filter applies.
        refuse: Option<Duration>,
        reason: DeclineReason,
    },
}

/// An executor to launch, with the part of the offer that it takes.
pub struct NewExecutor {
    pub task_number: u64,
    pub resources: Resources,
}

/// What the backend made of a status update.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum UpdateOutcome {
    /// It does not take the executor to have ended.
    Ignored,
    /// The executor has finished or been killed.
    Ended,
    /// The executor has ended in a way that counts against its agent.
    Failed,
}

impl Backend {
    /// The value of [`Backend::executor_limit`] that limits nothing.
    pub const NO_LIMIT: u64 = u64::MAX;

    pub fn new(spec: Rc<SparkSpec>) -> Self {
        let awaits_manager = spec.dynamic.is_some() && spec.limit_starts_at_zero;
        Self {
            spec,
            executors: IdMap::default(),
            cores_acquired: 0,
            gpus_acquired: 0,
            failures: IdMap::default(),
            next_task_number: 0,
            executor_limit: if awaits_manager { 0 } else { Self::NO_LIMIT },
        }
    }

    pub fn executor(&self, task_number: u64) -> Option<&Executor> {
        self.executors.get(&task_number)
    }

    pub fn executor_count(&self) -> u64 {
        self.executors.len() as u64
    }

    pub fn cores_acquired(&self) -> u64 {
        self.cores_acquired
    }

    /// How many agents have had too many failures to be used.
    pub fn barred_agents(&self) -> u64 {
        let barred = self
            .failures
            .unordered()
            .filter(|(_, failures)| **failures >= self.spec.max_agent_failures);
        barred.count() as u64
    }

    pub fn failures_on(&self, agent: AgentId) -> u64 {
        self.failures.get(&agent).copied().unwrap_or(0)
    }

    pub fn forget_failures(&mut self, agent: AgentId) {
        self.failures.remove(&agent);
    }

    pub fn is_at_limit(&self) -> bool {
        self.executor_count() >= self.executor_limit.min(MAX_TASKS as u64)
    }

    /// How many more of its smallest executors it may launch.
    pub fn room(&self) -> u64 {
        let by_cores = self.cores_left() / self.min_executor_cores();
        let by_limit = self.executor_limit.saturating_sub(self.executor_count());
        by_cores.min(by_limit)
    }

    /// Counts an executor that is already running as one of the smallest size.
    pub fn adopt(&mut self, agent: AgentId) {
        let cores = self.min_executor_cores();
        self.add_executor(Executor {
            agent,
            cores,
            gpus: 0,
        });
    }

    /// Answers each offer of one batch, in order. Follows `resourceOffers` and
    /// `handleMatchedOffers`.
    pub fn resource_offers(
        &mut self,
        batch: Vec<BackendOffer>,
        spreading: Spreading,
    ) -> Vec<OfferResponse> {
        if self.spec.declines_batch_at_limit && self.is_at_limit() {
            let decline = |_| OfferResponse::Decline {
                refuse: None,
                reason: self.at_limit().into(),
            };
            return batch.iter().map(decline).collect();
        }
        let mut responses = self.build_tasks(batch, spreading);
        if self.cores_acquired >= self.spec.cores_max {
            // Offers that miss the constraints have a filter already, and keep it.
            for response in &mut responses {
                if let OfferResponse::Decline { refuse: None, .. } = response {
                    *response = OfferResponse::Decline {
                        refuse: self.spec.refuse_at_cores_max,
                        reason: self.at_cores_max().into(),
                    };
                }
            }
        }
        responses
    }

    /// Sweeps the offers that meet the constraints, placing at most one executor on each in a
    /// sweep, until a sweep places none. Follows `buildMesosTasks`.
    fn build_tasks(
        &mut self,
        mut batch: Vec<BackendOffer>,
        spreading: Spreading,
    ) -> Vec<OfferResponse> {
        let mut responses = Vec::with_capacity(batch.len());
        // Nothing is released during a batch, so an offer that fails one sweep would fail the rest.
        let mut still_open = Vec::new();
        for (index, offer) in batch.iter_mut().enumerate() {
            let response = self.first_sweep(offer, spreading);
            if matches!(response, OfferResponse::Launch(_)) {
                still_open.push(index);
            }
            responses.push(response);
        }
        while !still_open.is_empty() {
            still_open.retain(|&index| {
                let Ok(executor) = self.place_executor(&mut batch[index], spreading) else {
                    return false;
                };
                if let OfferResponse::Launch(executors) = &mut responses[index] {
                    executors.push(executor);
                }
                true
            });
        }
        responses
    }

    /// The first sweep decides whether an offer is used at all.
    fn first_sweep(&mut self, offer: &mut BackendOffer, spreading: Spreading) -> OfferResponse {
        if !self.spec.constraints.admits(offer.attributes) {
            return OfferResponse::Decline {
                refuse: Some(self.spec.refuse_unmet_constraints),
                reason: DeclineReason::Constraints,
            };
        }
        match self.place_executor(offer, spreading) {
            Ok(executor) => OfferResponse::Launch(vec![executor]),
            Err(reason) => OfferResponse::Decline {
                refuse: None,
                reason,
            },
        }
    }

    /// Takes one executor's resources out of the offer and counts it, or says why it cannot.
    fn place_executor(
        &mut self,
        offer: &mut BackendOffer,
        spreading: Spreading,
    ) -> Result<NewExecutor, DeclineReason> {
        // With no size set, an executor takes all the whole cores that it can.
        let offered_cores = offer.resources.amount(ResourceKind::CPUS).floor();
        let available_cores = offered_cores.min(self.cores_left());
        let cores = self.spec.executor_cores.unwrap_or(available_cores).max(1);
        self.check_launch(offer, cores, spreading)?;

        let offered_gpus = offer.resources.amount(ResourceKind::GPUS).floor();
        let gpus = offered_gpus.min(self.spec.gpus_max - self.gpus_acquired);
        let mut need = ResourceRequest::cpus_and_mem(Scalar::whole(cores), self.spec.executor_mem);
        need.scalars.set(ResourceKind::GPUS, Scalar::whole(gpus));
        let resources = offer
            .resources
            .take(&need)
            .map_err(DeclineReason::TooSmall)?;

        let task_number = self.add_executor(Executor {
            agent: offer.agent,
            cores,
            gpus,
        });
        Ok(NewExecutor {
            task_number,
            resources,
        })
    }

    /// The conditions of `canLaunchTask`, apart from the size of the offer.
    fn check_launch(
        &self,
        offer: &BackendOffer,
        cores: u64,
        spreading: Spreading,
    ) -> Result<(), DeclineReason> {
        if let Some(restraint) = self.restraint(cores) {
            return Err(restraint.into());
        }
        match self.objection(offer.agent, offer.satisfies_locality, spreading) {
            Some(objection) => Err(objection.into()),
            None => Ok(()),
        }
    }

    /// Why no executor of this many cores may be launched anywhere.
    pub fn restraint(&self, cores: u64) -> Option<Restraint> {
        if cores > self.cores_left() {
            Some(self.at_cores_max())
        } else if self.is_at_limit() {
            Some(self.at_limit())
        } else {
            None
        }
    }

    /// Why no executor may be launched on this agent, given that it meets the constraints.
    pub fn objection(
        &self,
        agent: AgentId,
        satisfies_locality: bool,
        spreading: Spreading,
    ) -> Option<Objection> {
        let is_one_per_host =
            self.spec.one_executor_per_agent || spreading == Spreading::OnePerHost;
        if self.failures_on(agent) >= self.spec.max_agent_failures {
            Some(Objection::Barred)
        } else if !satisfies_locality {
            Some(Objection::NotPreferred)
        } else if is_one_per_host && self.has_executor_on(agent) {
            Some(Objection::HasExecutor)
        } else {
            None
        }
    }

    /// Releases the executor if the state is one that ends it. An update that is repeated, or is of
    /// an unknown task, has the same outcome and counts as a failure again. Follows `statusUpdate`.
    pub fn status_update(
        &mut self,
        task_number: u64,
        agent: AgentId,
        state: TaskState,
    ) -> UpdateOutcome {
        let outcome = self.outcome_of(state);
        if outcome == UpdateOutcome::Ignored {
            return outcome;
        }
        if outcome == UpdateOutcome::Failed {
            *self.failures.get_or_default(agent) += 1;
        }
        if let Some(executor) = self.executors.remove(&task_number) {
            self.cores_acquired -= executor.cores;
            self.gpus_acquired -= executor.gpus;
        }
        outcome
    }

    fn outcome_of(&self, state: TaskState) -> UpdateOutcome {
        match state {
            TaskState::Staging | TaskState::Starting | TaskState::Running | TaskState::Killing => {
                UpdateOutcome::Ignored
            }
            TaskState::Finished | TaskState::Killed => UpdateOutcome::Ended,
            TaskState::Failed | TaskState::Lost | TaskState::Error => UpdateOutcome::Failed,
            TaskState::Dropped
            | TaskState::Gone
            | TaskState::GoneByOperator
            | TaskState::Unreachable
            | TaskState::Unknown => {
                if self.spec.knows_partition_states {
                    UpdateOutcome::Failed
                } else {
                    UpdateOutcome::Ignored
                }
            }
        }
    }

    /// Counts a new executor, and gives its task's number.
    fn add_executor(&mut self, executor: Executor) -> u64 {
        let task_number = self.next_task_number;
        self.next_task_number += 1;
        self.cores_acquired += executor.cores;
        self.gpus_acquired += executor.gpus;
        self.executors.insert(task_number, executor);
        task_number
    }

    fn has_executor_on(&self, agent: AgentId) -> bool {
        self.executors
            .unordered()
            .any(|(_, executor)| executor.agent == agent)
    }

    /// How many more cores `spark.cores.max` allows.
    fn cores_left(&self) -> u64 {
        self.spec.cores_max - self.cores_acquired
    }

    pub fn min_executor_cores(&self) -> u64 {
        self.spec.executor_cores.unwrap_or(1)
    }

    fn at_limit(&self) -> Restraint {
        Restraint::ExecutorLimit {
            counted: self.executor_count(),
            limit: self.executor_limit,
        }
    }

    fn at_cores_max(&self) -> Restraint {
        Restraint::CoresMax {
            counted: self.cores_acquired,
            max: self.spec.cores_max,
        }
    }
}
