//! Deployments, rolls and maintenance: the changes that operators make on purpose.

use serde::{Deserialize, Serialize};

use super::Ledger;
use crate::protocol::Fact;
use crate::units::text::{counted, grouped};
use crate::units::{AgentId, Duration, Time};

/// A deployment of a service, whether it has finished or not.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Deployment {
    pub started: Time,
    /// The most instances of the new release that have been ready at once.
    pub ready: u64,
    /// When that last rose, or else when it started. Starting again is no progress, so this may be
    /// the time of an unfinished deployment that it replaced.
    pub last_progress: Time,
    pub finished: Option<Time>,
}

/// How far a `roll` event has got, in its latest occurrence.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Roll {
    /// Its position among the scenario's events.
    pub event: usize,
    pub started: Time,
    pub agents: u64,
    pub agents_done: u64,
    /// When its last batch was done, or else when it started.
    pub last_progress: Time,
}

/// Tasks that a framework launched on a machine whose maintenance had been announced, and that went
/// down with it.
#[derive(Clone, Copy, Debug)]
pub struct DoomedLaunches {
    pub count: u64,
    pub first_launched: Time,
    /// The last machine to take some down, and when it did.
    pub agent: AgentId,
    pub lost_at: Time,
}

impl Deployment {
    pub(super) fn new(now: Time, replaced: Option<Self>) -> Self {
        Self {
            started: now,
            ready: 0,
            last_progress: replaced.map_or(now, |earlier| earlier.last_progress),
            finished: None,
        }
    }

    /// How long it took, if it has finished.
    pub fn length(self) -> Option<Duration> {
        Some(self.finished? - self.started)
    }

    /// How it has gone, as words that follow its name. It is to have `wanted` instances.
    pub fn in_words(self, wanted: u64) -> String {
        let began = self.started.clock(0);
        match self.length() {
            Some(length) => format!("began at {began} and took {}", length.in_words()),
            None => format!(
                "began at {began} and has not finished, with {} of {} ready",
                grouped(self.ready),
                counted(wanted, "new instance")
            ),
        }
    }
}

impl Roll {
    /// How long it took, if it has finished.
    pub fn length(self) -> Option<Duration> {
        (self.agents_done == self.agents).then(|| self.last_progress - self.started)
    }

    /// How it has gone, as words that follow its name.
    pub fn in_words(self) -> String {
        let began = self.started.clock(0);
        let agents = counted(self.agents, "agent");
        match self.length() {
            Some(length) => format!(
                "began at {began} and took {} for {agents}",
                length.in_words()
            ),
            None => format!(
                "began at {began} and has not finished, with {} of {agents} done",
                grouped(self.agents_done)
            ),
        }
    }
}

impl Ledger {
    /// Applies a fact about a roll or about maintenance, and returns whether it was one.
    #[inline]
    pub(super) fn apply_rollout_fact(&mut self, fact: &Fact<'_>) -> bool {
        match *fact {
            Fact::RollProgressed {
                event,
                agents_done,
                agents,
            } => {
                self.roll_progressed(event, agents_done as u64, agents as u64);
            }
            Fact::MaintenanceScheduled { agents, .. } => {
                for &agent in agents {
                    self.maintenance_announced.insert(agent, self.now);
                }
            }
            Fact::MachineDown(agent) => self.count_doomed_launches(agent),
            _ => return false,
        }
        true
    }

    fn roll_progressed(&mut self, event: usize, agents_done: u64, agents: u64) {
        let earlier = self.rolls.get(&event).filter(|_| agents_done > 0);
        let roll = Roll {
            event,
            started: earlier.map_or(self.now, |earlier| earlier.started),
            agents,
            agents_done,
            last_progress: self.now,
        };
        self.rolls.insert(event, roll);
    }

    fn count_doomed_launches(&mut self, agent: AgentId) {
        let Some(announced) = self.maintenance_announced.remove(&agent) else {
            return;
        };
        for (id, task) in self.tasks.unordered() {
            if task.agent != agent || !task.is_believed || task.launched_at <= announced {
                continue;
            }
            let doomed = &mut self.frameworks[id.framework.scheduler.index()].doomed_launches;
            *doomed = Some(DoomedLaunches {
                count: doomed.map_or(0, |earlier| earlier.count) + 1,
                first_launched: doomed.map_or(task.launched_at, |earlier| {
                    earlier.first_launched.min(task.launched_at)
                }),
                agent,
                lost_at: self.now,
            });
        }
    }
}
