//! The log of a framework's process. It mixes the lines of the Mesos library, from `sched.cpp`,
//! with the scheduler's own, which each kind words for itself.

use super::spelling::{MASTER_PID, Spelling};
use super::statements::{self, Statement};
use crate::frameworks::{LogEvent, profile};
use crate::protocol::{Call, Envelope, Fact, Message, Observer, ToDriver};
use crate::units::{SchedulerId, Time};

/// A scheduler's own lines give the time to the millisecond.
const CLOCK_DECIMALS: u32 = 3;

/// Watches a run, and gives `print` each line that one framework's process would log.
pub struct DriverLog<'a, Print> {
    pub id: SchedulerId,
    pub spell: Spelling<'a>,
    /// Whether the process is down. It logs none of the messages that reach it meanwhile.
    pub is_down: bool,
    pub print: Print,
}

impl<Print: FnMut(Time, &str)> DriverLog<'_, Print> {
    fn library_logs(&mut self, now: Time, statement: Statement, text: &str) {
        if let Some(line) = statement.format(self.spell.release, now, text) {
            (self.print)(now, &line);
        }
    }

    fn scheduler_logs(&mut self, now: Time, event: LogEvent) {
        let framework = &self.spell.config.framework(self.id).spec;
        for text in profile(framework).log_lines(event) {
            let line = format!("{} INFO {text}", now.clock(CLOCK_DECIMALS));
            (self.print)(now, &line);
        }
    }

    fn log_message(&mut self, now: Time, message: &ToDriver) {
        match *message {
            ToDriver::Leader(Some(_)) => {
                let text = format!("New master detected at {MASTER_PID}");
                self.library_logs(now, statements::DRIVER_DETECTS_MASTER, &text);
            }
            ToDriver::Leader(None) => {
                self.library_logs(now, statements::DRIVER_LOSES_MASTER, "No master detected")
            }
            ToDriver::Error { error, .. } => {
                let text = format!("Got error '{error}'");
                self.library_logs(now, statements::DRIVER_GOT_ERROR, &text);
            }
            ToDriver::Rescind(_, offer) => {
                let offer = self.spell.offer_id(offer);
                let text = format!("Rescinded offer {offer}");
                self.library_logs(now, statements::OFFER_RESCINDED, &text);
            }
            ToDriver::AgentLost(_, agent) => {
                let agent_id = &self.spell.agent_id(agent);
                self.scheduler_logs(now, LogEvent::AgentLost { agent_id });
            }
            ToDriver::WorkerConnected(task) => {
                self.scheduler_logs(now, LogEvent::WorkerConnected(task))
            }
            ToDriver::WorkerGone(task) => self.scheduler_logs(now, LogEvent::WorkerGone(task)),
            ToDriver::SendCall { ref call, .. } => {
                if let Call::Kill { task, .. } = *call {
                    self.scheduler_logs(now, LogEvent::Killing(task));
                }
            }
            // These are logged from the facts that they lead to, if at all.
            ToDriver::Start { .. }
            | ToDriver::Stop
            | ToDriver::HostEnded(_)
            | ToDriver::Registered { .. }
            | ToDriver::Offers(..)
            | ToDriver::StatusUpdate(_)
            | ToDriver::ServiceDue { .. }
            | ToDriver::ProbeAnswered { .. }
            | ToDriver::Deploy { .. }
            | ToDriver::Scale { .. } => {}
        }
    }
}

impl<Print: FnMut(Time, &str)> Observer for DriverLog<'_, Print> {
    fn handling(&mut self, now: Time, envelope: &Envelope) {
        if let Some(Message::Driver(id, message)) = envelope.payload.as_message()
            && *id == self.id
            && !self.is_down
        {
            self.log_message(now, message);
        }
    }

    fn fact(&mut self, now: Time, fact: &Fact<'_>) {
        match *fact {
            Fact::Demand {
                scheduler, is_down, ..
            } if scheduler == self.id => self.is_down = is_down,
            Fact::Printed { scheduler, text } if scheduler == self.id => {
                (self.print)(now, &format!("{} PRINT {text}", now.clock(CLOCK_DECIMALS)));
            }
            Fact::SubscribeSent(scheduler) if scheduler == self.id => {
                let text = format!("Sending SUBSCRIBE call to {MASTER_PID}");
                self.library_logs(now, statements::SENDING_SUBSCRIBE, &text);
            }
            Fact::DriverRegistered(framework) if framework.scheduler == self.id => {
                let framework = self.spell.framework_id(framework);
                let text = format!("Framework registered with {framework}");
                self.library_logs(now, statements::DRIVER_REGISTERED, &text);
            }
            Fact::TaskRequested { task, agent, .. } if task.framework.scheduler == self.id => {
                let agent_name = &self.spell.config.agent(agent).name;
                self.scheduler_logs(now, LogEvent::Launching { task, agent_name });
            }
            Fact::UpdateDelivered(update) if update.task.framework.scheduler == self.id => {
                self.scheduler_logs(now, LogEvent::StatusUpdate(update));
            }
            _ => {}
        }
    }
}
