//! Finding the master, losing it, and dying.

use super::{AgentContext, Link};
use crate::cluster::MAX_BACKOFF;
use crate::protocol::{
    Actor, AgentReport, AgentTimer, Crash, Grant, Message, Reason, Signal, TaskState, ToMaster,
};
use crate::units::{Duration, ExecutorId, Resources, TaskId, Time};

const MIN_BACKOFF: Duration = Duration::from_millis(100);

impl AgentContext<'_, '_> {
    pub(super) fn look_for(&mut self, leader: Option<u32>) {
        let member = self.config.agent(self.agent.id);
        let (factor, is_first) = (
            member.spec.registration_backoff,
            self.agent.link == Link::NotStarted,
        );
        (self.agent.link, self.agent.round) = (
            leader.map_or(Link::NoMaster, Link::Registering),
            self.agent.round + 1,
        );
        let backoff = factor.max(MIN_BACKOFF) * 2;
        // A run opens on a cluster that is already up, so its agents do not wait.
        if is_first && member.start == Time::ZERO {
            self.register(backoff);
        } else {
            let wait = self.agent.backoff_rng.up_to(factor);
            self.set_timer(
                wait,
                AgentTimer::Register {
                    round: self.agent.round,
                    backoff,
                },
            );
        }
    }

    pub(super) fn register(&mut self, backoff: Duration) {
        let agent = &*self.agent;
        let live = agent
            .tasks
            .iter()
            .filter(|(_, task)| !task.is_orphan)
            .map(|(id, task)| (*id, task.info.grant_of(&task.info.resources), task.state));
        let ended = agent
            .streams
            .iter()
            .filter(|(id, _)| !agent.tasks.contains_key(id))
            .filter_map(|(id, stream)| {
                let role = self
                    .config
                    .framework(id.framework.scheduler)
                    .spec
                    .info
                    .roles[0];
                Some((
                    *id,
                    Grant {
                        framework: id.framework,
                        agent: agent.id,
                        role,
                        resources: Resources::default(),
                    },
                    stream.updates.last()?.state,
                ))
            });
        let executors = agent
            .executors
            .iter()
            .filter_map(|(id, executor)| Some((*id, executor.shared.as_ref()?.0.clone())));
        let member = self.config.agent(agent.id);
        let report = AgentReport {
            info: std::rc::Rc::new(member.info()),
            total: member.spec.resources.clone(),
            tasks: live.chain(ended).collect(),
            executors: executors.collect(),
        };
        self.effects.send(Message::Master(ToMaster::RegisterAgent(
            agent.id,
            Box::new(report),
        )));
        let backoff = backoff.min(MAX_BACKOFF);
        let wait = self.agent.backoff_rng.up_to(backoff);
        self.set_timer(
            wait,
            AgentTimer::Register {
                round: self.agent.round,
                backoff: backoff * 2,
            },
        );
    }

    /// It reports as lost whatever the master believes to be here and is not.
    pub(super) fn registered(&mut self, term: u32, tasks: &[TaskId], executors: &[ExecutorId]) {
        if self.agent.link != Link::Registering(term) {
            return;
        }
        self.agent.link = Link::Registered;
        self.await_ping();
        self.resend_all(|_| true);
        for &task in tasks {
            if !self.agent.tasks.contains_key(&task) && !self.agent.streams.contains_key(&task) {
                self.report_missing(task, TaskState::Lost, Reason::Reconciliation);
            }
        }
        for &executor in executors
            .iter()
            .filter(|executor| !self.agent.executors.contains_key(executor))
        {
            self.effects
                .send(Message::Master(ToMaster::ExecutorExited(executor)));
        }
    }

    pub(super) fn await_ping(&mut self) {
        self.agent.pings_heard += 1;
        if crate::cluster::pinger::is_pinged(self.config, self.agent.id) {
            let rules = &self.config.master;
            // One period more for a master that allows a single timeout, which no ping could otherwise beat.
            self.set_timer(
                rules.ping_timeout * rules.max_ping_timeouts.max(2),
                AgentTimer::PingTimeout(self.agent.pings_heard),
            );
        }
    }

    pub(super) fn crash(&mut self, how: Crash) {
        let (config, id, is_silent) = (self.config, self.agent.id, how == Crash::PowerOff);
        self.agent.link = Link::NoMaster;
        self.lose_executors(|framework| {
            is_silent || !config.framework(framework.scheduler).spec.info.checkpoint
        });
        if !is_silent {
            self.effects
                .send(Message::Master(ToMaster::AgentSocketClosed(id)));
        }
        if !self.agent.executors.is_empty() {
            self.effects.signal_after(
                config.agent(id).spec.recovery_timeout,
                Actor::Agent(id),
                Signal::Expire,
            );
        }
    }
}
