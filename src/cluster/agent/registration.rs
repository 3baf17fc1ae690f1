//! An agent finding the master, losing it, and crashing.

use std::rc::Rc;

use super::AgentContext;
use crate::cluster::MAX_BACKOFF;
use crate::protocol::{
    Actor, AgentReport, AgentTimer, Crash, ExecutorEndReason, Generation, Message, Reason,
    ReportedExecutor, ReportedTask, Signal, Term, ToMaster, ToPinger,
};
use crate::units::{Duration, ExecutorId, FrameworkId, TaskId, Time};

/// A backoff grows by doubling, so it starts from at least this even if the scenario's is zero.
const MIN_BACKOFF: Duration = Duration::from_millis(100);

/// An agent waits for at least this many ping periods. If it waited only one, as a master that
/// allows a single timeout would have it, no ping could ever come in time.
const MIN_PING_PERIODS: u64 = 2;

/// How an agent stands with the master, as far as it knows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum MasterLink {
    /// Its process has not yet started for the first time.
    NotStarted,
    /// It is down, or ZooKeeper names no leader.
    NoMaster,
    /// It keeps sending registrations, and will take an answer only from the master of this term.
    Registering(Term),
    /// Its registration has been answered, so it sends status updates.
    Registered,
}

impl AgentContext<'_, '_> {
    /// Starts registering with `leader`, after a random wait. Follows `Slave::detected`.
    pub(super) fn look_for_master(&mut self, leader: Option<Term>) {
        let member = self.config.agent(self.agent.id);
        // A run opens on a cluster that is already up, so its agents do not wait.
        let opens_run = self.agent.link == MasterLink::NotStarted && member.start == Time::ZERO;
        self.agent.link = leader.map_or(MasterLink::NoMaster, MasterLink::Registering);
        self.agent.round = self.agent.round.next();

        let backoff_factor = member.spec.registration_backoff_factor;
        let backoff = backoff_factor.max(MIN_BACKOFF) * 2;
        if opens_run {
            self.register(backoff);
        } else {
            self.register_within(backoff_factor, backoff);
        }
    }

    /// Sends a registration, and plans another within `backoff` in case it gets no answer. Follows
    /// `Slave::doReliableRegistration`.
    pub(super) fn register(&mut self, backoff: Duration) {
        let mut tasks = self.live_tasks_to_report();
        tasks.extend(self.ended_tasks_to_report());
        let report = AgentReport {
            info: Rc::clone(&self.agent.info),
            total: Rc::clone(&self.agent.total),
            has_new_id: self.agent.has_lost_id,
            tasks,
            executors: self.executors_to_report(),
        };
        self.send_to_master(ToMaster::RegisterAgent(self.agent.id, Box::new(report)));
        let backoff = backoff.min(MAX_BACKOFF);
        self.register_within(backoff, backoff * 2);
    }

    /// Plans a registration after a random wait of up to `max_wait`.
    fn register_within(&mut self, max_wait: Duration, next_backoff: Duration) {
        let wait = self.agent.backoff_rng.up_to(max_wait);
        let timer = AgentTimer::Register {
            round: self.agent.round,
            backoff: next_backoff,
        };
        self.set_timer(wait, timer);
    }

    fn live_tasks_to_report(&self) -> Vec<ReportedTask> {
        let mut reported = Vec::new();
        for (&id, task) in self.agent.tasks.iter() {
            if !task.is_orphan {
                reported.push(ReportedTask {
                    id,
                    shape: Rc::clone(&task.info.shape),
                    state: task.state,
                });
            }
        }
        reported
    }

    /// The tasks that have ended, and whose terminal update has not been acknowledged.
    fn ended_tasks_to_report(&self) -> Vec<ReportedTask> {
        let mut reported = Vec::new();
        for (&id, stream) in self.agent.update_streams.iter() {
            if self.agent.tasks.contains_key(&id) {
                continue;
            }
            let Some(last_update) = stream.updates.last() else {
                continue;
            };
            reported.push(ReportedTask {
                id,
                // An ended task uses nothing, so it does not matter whose it was.
                shape: Rc::default(),
                state: last_update.state,
            });
        }
        reported
    }

    fn executors_to_report(&self) -> Vec<ReportedExecutor> {
        let mut reported = Vec::new();
        for (&id, executor) in self.agent.executors.iter() {
            if let Some(shared) = &executor.shared {
                let booking = shared.booking.clone();
                reported.push(ReportedExecutor { id, booking });
            }
        }
        reported
    }

    /// The master has answered. The agent sends its updates afresh, and reports as ended whatever
    /// the master believes to be here and is not. Follows `Slave::registered` and
    /// `Slave::reregistered`.
    pub(super) fn registered(&mut self, term: Term, tasks: &[TaskId], executors: &[ExecutorId]) {
        if self.agent.link != MasterLink::Registering(term) {
            return;
        }
        self.agent.link = MasterLink::Registered;
        self.agent.has_lost_id = false;
        self.restart_ping_timer();
        self.resend_updates(|_| true);
        for &task in tasks {
            if !self.agent.tasks.contains_key(&task) {
                self.report_missing_task(task, Reason::Reconciliation);
            }
        }
        for &executor in executors {
            if !self.agent.executors.contains_key(&executor) {
                self.send_to_master(ToMaster::ExecutorExited(executor));
            }
        }
    }

    /// Follows `Slave::ping`.
    pub(super) fn ping(&mut self) {
        let pong = ToPinger::Pong(self.agent.id);
        self.effects.send(Message::Pinger(pong));
        self.restart_ping_timer();
    }

    fn restart_ping_timer(&mut self) {
        self.agent.pings_heard += 1;
        if self.agent.is_pinged {
            let master = &self.config.master;
            let wait =
                master.agent_ping_timeout * master.max_agent_ping_timeouts.max(MIN_PING_PERIODS);
            self.set_timer(wait, AgentTimer::PingTimeout(self.agent.pings_heard));
        }
    }

    /// Follows `Slave::shutdown`. It comes back as a new agent, with no tasks and no reservations
    /// but its static ones.
    pub(super) fn shut_down(&mut self) {
        self.destroy_all_executors(ExecutorEndReason::AgentShutDown);
        let member = self.config.agent(self.agent.id);
        self.agent.info = Rc::new(member.info());
        self.agent.total = Rc::new(member.spec.resources_as_new());
    }

    /// The agent's process dies.
    ///
    /// If the machine stays up, the master sees the socket close, and the executors of frameworks
    /// that checkpoint wait for the agent until its `--recovery_timeout`. If the machine loses
    /// power, nothing survives, and the master finds out only from its pings.
    pub(super) fn crash(&mut self, how: Crash) {
        self.agent.link = MasterLink::NoMaster;
        let config = self.config;
        let id = self.agent.id;
        match how {
            Crash::PowerOff => {
                self.destroy_all_executors(ExecutorEndReason::AgentCrashed);
                self.agent.has_lost_id = !config.master.agents_keep_id_after_reboot;
            }
            Crash::Process | Crash::OutOfMemory => {
                let does_not_checkpoint = |framework: FrameworkId| {
                    !config.framework(framework.scheduler).spec.info.checkpoint
                };
                self.destroy_executors(does_not_checkpoint, ExecutorEndReason::AgentCrashed);
                self.send_to_master(ToMaster::AgentSocketClosed(id));
            }
        }
        if !self.agent.executors.is_empty() {
            let timeout = config.agent(id).spec.recovery_timeout;
            self.effects
                .signal_after(timeout, Actor::Agent(id), Signal::Expire);
        }
    }
}
