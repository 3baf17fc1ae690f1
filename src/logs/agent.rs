//! An agent's log. Its wording is the same for every release, and it gives no source lines.

use super::glog::{Severity, glog_line};
use super::spelling::{MASTER_PID, Spelling};
use crate::protocol::{
    Actor, AgentTimer, Envelope, ExecutorState, Fact, Message, Observer, Payload, Signal, Timer,
    ToAgent,
};
use crate::units::{AgentId, ExecutorId, TaskId, Time};

/// The first line of each life of the agent's process.
const STARTED: &str = "Mesos agent started";

/// Writes a line for what one agent receives, and for what it does with executors and updates.
pub struct AgentLog<'a, Print> {
    id: AgentId,
    spell: Spelling<'a>,
    /// Whether this agent's live process handles the current event. Not all facts name their
    /// agent, so this is what says whose they are.
    is_own_event: bool,
    print: Print,
}

impl<'a, Print: FnMut(Time, &str)> AgentLog<'a, Print> {
    pub fn new(id: AgentId, spell: Spelling<'a>, print: Print) -> Self {
        Self {
            id,
            spell,
            is_own_event: false,
            print,
        }
    }

    fn write(&mut self, severity: Severity, now: Time, text: &str) {
        (self.print)(now, &glog_line(severity, now, "slave.cpp:0", text));
    }

    /// A task as the agent mentions it: `'3' of framework ID`.
    fn task(&self, task: TaskId) -> String {
        let framework = self.spell.framework_id(task.framework);
        format!("'{}' of framework {framework}", task.number)
    }

    fn executor(&self, executor: ExecutorId) -> String {
        self.task(executor.first_task())
    }

    fn message_text(&self, message: &ToAgent) -> Option<String> {
        let text = match message {
            ToAgent::Leader(Some(_)) => format!("New master detected at {MASTER_PID}"),
            ToAgent::Leader(None) => "Lost leading master".into(),
            ToAgent::Registered { .. } => {
                let id = self.spell.agent_id(self.id);
                format!("Registered with master {MASTER_PID}; given agent ID {id}")
            }
            ToAgent::RunTask { task, .. } => format!("Got assigned task {}", self.task(task.id)),
            ToAgent::KillTask(task) => format!("Asked to kill task {}", self.task(*task)),
            ToAgent::Acknowledged(update) => {
                let task = self.task(update.task);
                format!("Received status update acknowledgement for task {task}")
            }
            ToAgent::UpdateFramework(framework) => {
                let id = self.spell.framework_id(*framework);
                format!("Updating info for framework {id}")
            }
            ToAgent::ShutdownFramework(framework) => {
                let id = self.spell.framework_id(*framework);
                format!("Shutting down framework {id}")
            }
            ToAgent::Shutdown => format!("Agent asked to shut down by {MASTER_PID}"),
            ToAgent::Drain => "Initiating drain".into(),
            ToAgent::Ping => return None,
        };
        Some(text)
    }

    fn timer_text(&self, timer: &AgentTimer) -> Option<String> {
        let text = match timer {
            AgentTimer::Start => STARTED.into(),
            AgentTimer::PingTimeout(_) => {
                "No pings from master received; re-detecting master".into()
            }
            AgentTimer::ExecutorRegistered(executor) => {
                format!("Got registration for executor {}", self.executor(*executor))
            }
            AgentTimer::ExecutorFailed {
                executor,
                timed_out: true,
            } => {
                let executor = self.executor(*executor);
                format!("Terminating executor {executor} because it did not register in time")
            }
            AgentTimer::ExecutorFailed {
                timed_out: false, ..
            }
            | AgentTimer::Register { .. }
            | AgentTimer::ExecutorIdle { .. }
            | AgentTimer::TaskExited { .. }
            | AgentTimer::WorkerConnects(_)
            | AgentTimer::HostedSchedulerBooted(_)
            | AgentTimer::ResendUpdate { .. } => return None,
        };
        Some(text)
    }
}

impl<Print: FnMut(Time, &str)> Observer for AgentLog<'_, Print> {
    fn handling(&mut self, now: Time, envelope: &Envelope) {
        let payload = &envelope.payload;
        // A dead process logs nothing, though the ends of its executors are reported as facts.
        let is_dead = matches!(
            payload,
            Payload::Signal(_, Signal::Crash { .. } | Signal::Expire)
        );
        self.is_own_event = payload.receiver() == Actor::Agent(self.id) && !is_dead;
        if !self.is_own_event {
            return;
        }
        let text = match payload {
            Payload::Message(Message::Agent(_, message)) => self.message_text(message),
            Payload::Timer(Timer::Agent(_, timer)) => self.timer_text(timer),
            Payload::Signal(_, Signal::Boot) => Some(STARTED.into()),
            // None of these reaches a live agent.
            Payload::Signal(_, Signal::Crash { .. } | Signal::Expire)
            | Payload::Message(_)
            | Payload::Timer(_)
            | Payload::ScriptedEvent { .. } => None,
        };
        if let Some(text) = text {
            self.write(Severity::Info, now, &text);
        }
    }

    fn fact(&mut self, now: Time, fact: &Fact<'_>) {
        if !self.is_own_event {
            return;
        }
        match *fact {
            Fact::ExecutorStarted { executor, .. } => {
                let text = format!("Launching executor {}", self.executor(executor));
                self.write(Severity::Info, now, &text);
            }
            Fact::ExecutorChanged {
                executor,
                state: ExecutorState::Terminated,
            } => {
                let text = format!("Executor {} exited", self.executor(executor));
                self.write(Severity::Info, now, &text);
            }
            Fact::UpdateSent { update, is_retry } => {
                let update = self.spell.update(update);
                if is_retry {
                    let text = format!("Resending status update {update}");
                    self.write(Severity::Warning, now, &text);
                } else {
                    let text = format!("Forwarding the update {update} to {MASTER_PID}");
                    self.write(Severity::Info, now, &text);
                }
            }
            _ => {}
        }
    }
}
