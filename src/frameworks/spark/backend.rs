//! `MesosCoarseGrainedSchedulerBackend`: which offers become executors. One executor is one Mesos task.

use crate::model::SparkSpec;
use crate::protocol::{DeclineReason, TaskState};
use crate::units::{
    AgentId, Attributes, Duration, IdMap, ResourceKind, ResourceRequest, Resources, Scalar,
};
use std::rc::Rc;

#[derive(Clone, Debug)]
pub struct Backend {
    spec: Rc<SparkSpec>,
    /// By task number, from launch until a terminal update. Nothing else releases one.
    held: IdMap<u64, Held>,
    held_cores: u64,
    held_gpus: u64,
    failures: IdMap<AgentId, u64>,
    next_task: u64,
    pub limit: u64,
}

#[derive(Clone, Copy, Debug)]
pub struct Held {
    pub agent: AgentId,
    pub cores: u64,
    gpus: u64,
}

pub struct Candidate<'a> {
    pub agent: AgentId,
    pub attributes: &'a Attributes,
    pub resources: Resources,
    /// False while the backend holds out for other hosts.
    pub is_local_enough: bool,
}

pub enum Answer {
    /// Task numbers with their resources.
    Launch(Vec<(u64, Resources)>),
    Decline(Option<Duration>, DeclineReason),
}

impl Backend {
    pub fn new(spec: Rc<SparkSpec>) -> Self {
        let limit = if spec.dynamic.is_some() && spec.limit_starts_at_zero {
            0
        } else {
            u64::MAX
        };
        Self {
            spec,
            held: IdMap::default(),
            held_cores: 0,
            held_gpus: 0,
            failures: IdMap::default(),
            next_task: 0,
            limit,
        }
    }

    pub fn held(&self) -> &IdMap<u64, Held> {
        &self.held
    }

    pub fn held_cores(&self) -> u64 {
        self.held_cores
    }

    pub fn barred_agents(&self) -> usize {
        self.failures
            .unordered()
            .filter(|(_, failures)| **failures >= self.spec.max_agent_failures)
            .count()
    }

    pub fn forget_failures(&mut self, agent: AgentId) {
        self.failures.remove(&agent);
    }

    pub fn failures_on(&self, agent: AgentId) -> u64 {
        self.failures.get(&agent).copied().unwrap_or(0)
    }

    pub fn is_at_limit(&self) -> bool {
        self.held.len() as u64 >= self.limit.min(crate::protocol::MAX_TASKS as u64)
    }

    pub fn has_executor_on(&self, agent: AgentId) -> bool {
        self.held.unordered().any(|(_, held)| held.agent == agent)
    }

    /// How many more of its smallest executors it may launch.
    pub fn room(&self) -> u64 {
        let by_cores =
            (self.spec.cores_max - self.held_cores) / self.spec.executor_cores.unwrap_or(1);
        by_cores.min(self.limit.saturating_sub(self.held.len() as u64))
    }

    /// Answers each offer of one batch. `may_share_host` is false while one executor a host is the aim.
    pub fn answer(&mut self, mut batch: Vec<Candidate>, may_share_host: bool) -> Vec<Answer> {
        if self.spec.declines_batch_at_limit && self.is_at_limit() {
            return batch
                .iter()
                .map(|_| Answer::Decline(None, self.at_limit()))
                .collect();
        }
        let mut answers: Vec<Answer> = batch
            .iter()
            .map(|_| {
                Answer::Decline(
                    Some(self.spec.refuse_unmet_constraints),
                    DeclineReason::Constraints,
                )
            })
            .collect();
        let mut sweep: Vec<usize> = (0..batch.len())
            .filter(|&index| self.spec.constraints.admit(batch[index].attributes))
            .collect();
        // Nothing is released during a batch, so an offer that fails one sweep would fail the rest.
        while !sweep.is_empty() {
            sweep.retain(|&index| {
                match (
                    self.place(&mut batch[index], may_share_host),
                    &mut answers[index],
                ) {
                    (Ok(executor), Answer::Launch(executors)) => {
                        executors.push(executor);
                        true
                    }
                    (Ok(executor), answer) => {
                        *answer = Answer::Launch(vec![executor]);
                        true
                    }
                    (Err(_), Answer::Launch(_)) => false,
                    (Err(why), answer) => {
                        *answer = Answer::Decline(None, why);
                        false
                    }
                }
            });
        }
        for answer in answers
            .iter_mut()
            .filter(|_| self.held_cores >= self.spec.cores_max)
        {
            if let Answer::Decline(refuse @ None, why) = answer {
                (*refuse, *why) = (self.spec.refuse_at_cores_max, self.at_cores_max());
            }
        }
        answers
    }

    fn at_limit(&self) -> DeclineReason {
        DeclineReason::ExecutorsAtLimit {
            counted: self.held.len() as u64,
            limit: self.limit,
        }
    }

    fn at_cores_max(&self) -> DeclineReason {
        DeclineReason::CoresAtMax {
            counted: self.held_cores,
            most: self.spec.cores_max,
        }
    }

    fn place(
        &mut self,
        offer: &mut Candidate,
        may_share_host: bool,
    ) -> Result<(u64, Resources), DeclineReason> {
        let spec = &self.spec;
        let room = spec.cores_max - self.held_cores;
        let cores = spec
            .executor_cores
            .unwrap_or_else(|| offer.resources.amount(ResourceKind::CPUS).floor().min(room))
            .max(1);
        if cores > room {
            return Err(self.at_cores_max());
        } else if self.is_at_limit() {
            return Err(self.at_limit());
        } else if self.failures_on(offer.agent) >= spec.max_agent_failures {
            return Err(DeclineReason::AgentBarred);
        } else if !offer.is_local_enough {
            return Err(DeclineReason::AwaitingPreferredAgent);
        } else if (spec.one_executor_per_agent || !may_share_host)
            && self.has_executor_on(offer.agent)
        {
            return Err(DeclineReason::AgentHasExecutor);
        }
        let gpus = offer
            .resources
            .amount(ResourceKind::GPUS)
            .floor()
            .min(spec.gpus_max - self.held_gpus);
        let mut need = ResourceRequest::cpus_and_mem(Scalar::whole(cores), spec.executor_mem);
        need.scalars.set(ResourceKind::GPUS, Scalar::whole(gpus));
        let resources = offer
            .resources
            .take(&need)
            .map_err(DeclineReason::TooSmall)?;
        Ok((self.hold(offer.agent, cores, gpus), resources))
    }

    /// Counts a new executor, and gives its task's number.
    pub fn hold(&mut self, agent: AgentId, cores: u64, gpus: u64) -> u64 {
        self.held
            .insert(self.next_task, Held { agent, cores, gpus });
        (self.held_cores, self.held_gpus) = (self.held_cores + cores, self.held_gpus + gpus);
        self.next_task += 1;
        self.next_task - 1
    }

    /// Whether it takes the task to have ended, in which case it revives.
    pub fn update(&mut self, task: u64, agent: AgentId, state: TaskState) -> bool {
        let is_failure = match state {
            TaskState::Staging | TaskState::Starting | TaskState::Running | TaskState::Killing => {
                return false;
            }
            TaskState::Finished | TaskState::Killed => false,
            TaskState::Failed | TaskState::Lost | TaskState::Error => true,
            _ if self.spec.knows_partition_states => true,
            _ => return false,
        };
        if is_failure {
            *self.failures.get_or_default(agent) += 1;
        }
        if let Some(held) = self.held.remove(&task) {
            (self.held_cores, self.held_gpus) =
                (self.held_cores - held.cores, self.held_gpus - held.gpus);
        }
        true
    }
}
