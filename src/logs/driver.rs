//! A scheduler's log: the Mesos library's lines, and the scheduler's own about its tasks.

use super::spelling::{MASTER_PID, Spelling, glog};
use crate::model::FrameworkKind;
use crate::protocol::{Call, Envelope, Fact, Message, Observer, Reason, ToDriver};
use crate::units::{SchedulerId, Time};

pub struct DriverLog<'a, Print> {
    pub id: SchedulerId,
    pub spell: Spelling<'a>,
    pub is_down: bool,
    pub print: Print,
}

impl<Print: FnMut(Time, &str)> DriverLog<'_, Print> {
    fn library(&mut self, now: Time, text: &str) {
        (self.print)(now, &glog('I', now, "sched.cpp:0", text));
    }

    /// Spark has its own words. Other schedulers share plain ones.
    fn scheduler(&mut self, now: Time, spark: String, plain: String) {
        let line = match &self.spell.config.framework(self.id).spec.kind {
            FrameworkKind::Spark(_) => format!(
                "{} INFO MesosCoarseGrainedSchedulerBackend: {spark}",
                now.clock(3)
            ),
            _ => format!("{} INFO {plain}", now.clock(3)),
        };
        (self.print)(now, &line);
    }
}

impl<Print: FnMut(Time, &str)> Observer for DriverLog<'_, Print> {
    fn handling(&mut self, now: Time, envelope: &Envelope) {
        let message = match envelope.payload.as_message() {
            Some(Message::Driver(id, message)) if *id == self.id && !self.is_down => message,
            _ => return,
        };
        match message {
            ToDriver::Leader(Some(_)) => {
                self.library(now, &format!("New master detected at {MASTER_PID}"))
            }
            ToDriver::Leader(None) => self.library(now, "No master detected"),
            ToDriver::Error { error, .. } => self.library(now, &format!("Got error '{error}'")),
            ToDriver::Rescind(_, offer) => self.library(
                now,
                &format!("Rescinded offer {}", self.spell.offer(*offer)),
            ),
            &ToDriver::AgentLost(_, agent) => {
                let id = self.spell.agent_id(agent);
                self.scheduler(
                    now,
                    format!("Mesos slave lost: {id}"),
                    format!("Lost agent {id}"),
                );
            }
            ToDriver::WorkerConnected(task) => {
                self.scheduler(
                    now,
                    format!("Registered executor with ID {}", task.number),
                    format!("Worker {} is online", task.number),
                );
            }
            ToDriver::WorkerGone(task) => {
                self.scheduler(
                    now,
                    format!("Disabling executor {}", task.number),
                    format!("Worker {} is offline", task.number),
                );
            }
            ToDriver::Send {
                call: Call::Kill { task, .. },
                ..
            } => {
                self.scheduler(
                    now,
                    format!("Requesting to kill executor(s) {}", task.number),
                    format!("Killing task {}", task.number),
                );
            }
            _ => {}
        }
    }

    fn fact(&mut self, now: Time, fact: &Fact<'_>) {
        match *fact {
            Fact::Demand {
                scheduler, is_down, ..
            } if scheduler == self.id => self.is_down = is_down,
            Fact::SubscribeSent(id) if id == self.id => {
                self.library(now, &format!("Sending SUBSCRIBE call to {MASTER_PID}"))
            }
            Fact::DriverRegistered(framework) if framework.scheduler == self.id => {
                self.library(
                    now,
                    &format!(
                        "Framework registered with {}",
                        self.spell.framework_id(framework)
                    ),
                );
            }
            Fact::TaskRequested { task, agent } if task.framework.scheduler == self.id => {
                let place = format!(
                    "task {} on {}",
                    task.number,
                    self.spell.config.agent(agent).name
                );
                self.scheduler(
                    now,
                    format!("Launching Mesos {place}"),
                    format!("Launching {place}"),
                );
            }
            Fact::UpdateHeard(update) if update.task.framework.scheduler == self.id => {
                let (number, state) = (update.task.number, update.state.name());
                let reason = update
                    .reason
                    .map_or_else(String::new, |reason| format!(" ({})", reason.name()));
                self.scheduler(
                    now,
                    format!("Mesos task {number} is now {state}"),
                    format!("Task {number} is now {state}{reason}"),
                );
                let is_spark = matches!(
                    self.spell.config.framework(self.id).spec.kind,
                    FrameworkKind::Spark(_)
                );
                if is_spark && update.reason == Some(Reason::InvalidOffers) {
                    self.scheduler(
                        now,
                        format!("Asked to remove non-existent executor {number}"),
                        String::new(),
                    );
                }
            }
            _ => {}
        }
    }
}
