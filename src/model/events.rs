//! Things done to the cluster at a given time.

use std::rc::Rc;

use super::choices;
use crate::protocol::{Actor, Crash, MessageKind, RoleChange, TaskState};
use crate::units::{Duration, Rng, RoleId, SchedulerId, Time};

choices! {
    EventKind {
        Pause = "pause",
        Slow = "slow",
        Crash = "crash",
        Restart = "restart",
        PowerOff = "power-off",
        Partition = "partition",
        Heal = "heal",
        Drop = "drop",
        Delay = "delay",
        FailTask = "fail-task",
        Request = "request",
        AddAgents = "add-agents",
        Drain = "drain",
        SetWeight = "set-weight",
        SetQuota = "set-quota",
        Scale = "scale",
    }
}

#[derive(Clone, Debug)]
pub struct Event {
    pub name: String,
    pub verb: EventKind,
    pub action: EventAction,
    pub schedule: Schedule,
    /// Sorted.
    pub targets: Rc<[Actor]>,
    /// How many of the targets are drawn each time, if not all.
    pub pick: Option<u64>,
    /// Only agents that run a task of one of these count as targets.
    pub hosting: Option<Vec<SchedulerId>>,
    pub lasts: Duration,
    pub rng: Rng,
}

#[derive(Clone, Debug)]
pub enum EventAction {
    Pause,
    Slow(f64),
    Crash(Crash),
    Partition,
    Heal,
    Interfere(MessageFault),
    FailTasks {
        count: u64,
        number: Option<u64>,
    },
    Request,
    /// They are in the scenario's list already, each with its start.
    AddAgents,
    Drain,
    ChangeRole(RoleId, RoleChange),
    Scale {
        app: usize,
        instances: u64,
    },
}

/// Which messages are dropped or delayed. An empty list admits any.
#[derive(Clone, Debug)]
pub struct MessageFault {
    pub kinds: Vec<MessageKind>,
    pub state: Option<TaskState>,
    /// Both are sorted.
    pub senders: Vec<Actor>,
    pub receivers: Vec<Actor>,
    pub count: u64,
    pub probability: f64,
    /// Unset drops them.
    pub delay: Option<Duration>,
}

#[derive(Clone, Debug)]
pub struct Schedule {
    pub at: Time,
    pub every: Option<Duration>,
    pub times: u64,
    pub until: Time,
    pub jitter: Duration,
    pub rng: Rng,
}

impl Schedule {
    /// The time of each occurrence, numbered from 0.
    pub fn time_of(&self, occurrence: u64) -> Option<Time> {
        let offset = if occurrence == 0 {
            Duration::ZERO
        } else {
            self.every? * occurrence
        };
        let time = self.at + offset + self.rng.for_item(occurrence).up_to(self.jitter);
        (occurrence < self.times && time <= self.until).then_some(time)
    }

    pub fn times_until(&self, end: Time) -> impl Iterator<Item = Time> {
        (0..).map_while(move |occurrence| self.time_of(occurrence).filter(|time| *time <= end))
    }
}

impl Event {
    /// Whether it could keep a ping or a pong of the agent from arriving in time.
    pub fn can_disturb_pings_of(&self, agent: Actor) -> bool {
        let names = |actor| self.targets.binary_search(&actor).is_ok();
        match &self.action {
            EventAction::Pause | EventAction::Slow(_) | EventAction::Crash(_) => names(agent),
            EventAction::Partition => names(agent) || names(Actor::Master),
            EventAction::Interfere(rule) => {
                rule.state.is_none()
                    && (rule.kinds.is_empty() || rule.kinds.contains(&MessageKind::Ping))
            }
            _ => false,
        }
    }
}
