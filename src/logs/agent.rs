//! An agent's log. Its wording is the same for every release, but its source lines are not.

use super::spelling::{MASTER_PID, Spelling};
use super::statements::{self, Statement};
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

    fn write(&mut self, statement: Statement, now: Time, text: &str) {
        if let Some(line) = statement.format(self.spell.release, now, text) {
            (self.print)(now, &line);
        }
    }

    /// A task as the agent mentions it: `'3' of framework ID`.
    fn task(&self, task: TaskId) -> String {
        let framework = self.spell.framework_id(task.framework);
        format!("'{}' of framework {framework}", task.number)
    }

    fn executor(&self, executor: ExecutorId) -> String {
        self.task(executor.first_task())
    }

    fn message_text(&self, message: &ToAgent) -> Option<(Statement, String)> {
        let line = match message {
            ToAgent::Leader(Some(_)) => {
                let text = format!("New master detected at {MASTER_PID}");
                (statements::AGENT_DETECTS_MASTER, text)
            }
            ToAgent::Leader(None) => (statements::AGENT_LOSES_MASTER, "Lost leading master".into()),
            ToAgent::Registered { .. } => {
                let id = self.spell.agent_id(self.id);
                let text = format!("Registered with master {MASTER_PID}; given agent ID {id}");
                (statements::REGISTERED_WITH_MASTER, text)
            }
            ToAgent::RunTask { task, .. } => {
                let text = format!("Got assigned task {}", self.task(task.id));
                (statements::ASSIGNED_TASK, text)
            }
            ToAgent::KillTask(task) => {
                let text = format!("Asked to kill task {}", self.task(*task));
                (statements::ASKED_TO_KILL, text)
            }
            ToAgent::Acknowledged(update) => {
                let task = self.task(update.task);
                let text = format!("Received status update acknowledgement for task {task}");
                (statements::UPDATE_ACKNOWLEDGED, text)
            }
            ToAgent::UpdateFramework(framework) => {
                let id = self.spell.framework_id(*framework);
                (
                    statements::UPDATING_FRAMEWORK,
                    format!("Updating info for framework {id}"),
                )
            }
            ToAgent::ShutdownFramework(framework) => {
                let id = self.spell.framework_id(*framework);
                (
                    statements::SHUTTING_DOWN_FRAMEWORK,
                    format!("Shutting down framework {id}"),
                )
            }
            ToAgent::Shutdown => {
                let text = format!("Agent asked to shut down by {MASTER_PID}");
                (statements::ASKED_TO_SHUT_DOWN, text)
            }
            ToAgent::Drain => (statements::INITIATING_DRAIN, "Initiating drain".into()),
            ToAgent::Ping
            | ToAgent::CheckpointResources { .. }
            | ToAgent::Probe(..)
            | ToAgent::HostedSchedulerExited(_) => return None,
        };
        Some(line)
    }

    fn timer_text(&self, timer: &AgentTimer) -> Option<(Statement, String)> {
        let text = match timer {
            AgentTimer::Start => (statements::AGENT_STARTED, STARTED.into()),
            AgentTimer::PingTimeout(_) => {
                let text = "No pings from master received; re-detecting master";
                (statements::NO_PINGS, text.into())
            }
            AgentTimer::ExecutorRegistered(executor) => {
                let text = format!("Got registration for executor {}", self.executor(*executor));
                (statements::EXECUTOR_REGISTERED, text)
            }
            AgentTimer::ExecutorFailed {
                executor,
                timed_out: true,
            } => {
                let executor = self.executor(*executor);
                let text =
                    format!("Terminating executor {executor} because it did not register in time");
                (statements::TERMINATING_EXECUTOR, text)
            }
            AgentTimer::ExecutorFailed {
                timed_out: false, ..
            }
            | AgentTimer::Register { .. }
            | AgentTimer::ExecutorIdle { .. }
            | AgentTimer::TaskExited { .. }
            | AgentTimer::WorkerConnects(_)
            | AgentTimer::HealthCheck { .. }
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
            Payload::Signal(_, Signal::Boot) => Some((statements::AGENT_STARTED, STARTED.into())),
            // None of these reaches a live agent.
            Payload::Signal(_, Signal::Crash { .. } | Signal::Expire)
            | Payload::Message(_)
            | Payload::Timer(_)
            | Payload::Roll(_)
            | Payload::ScriptedEvent { .. } => None,
        };
        if let Some((statement, text)) = text {
            self.write(statement, now, &text);
        }
    }

    fn fact(&mut self, now: Time, fact: &Fact<'_>) {
        if !self.is_own_event {
            return;
        }
        match *fact {
            Fact::ExecutorStarted { executor, .. } => {
                let text = format!("Launching executor {}", self.executor(executor));
                self.write(statements::LAUNCHING_EXECUTOR, now, &text);
            }
            Fact::ExecutorChanged {
                executor,
                state: ExecutorState::Terminated,
            } => {
                let text = format!("Executor {} exited", self.executor(executor));
                self.write(statements::EXECUTOR_EXITED, now, &text);
            }
            Fact::UpdateSent { update, is_retry } => {
                let update = self.spell.update(update);
                if is_retry {
                    let text = format!("Resending status update {update}");
                    self.write(statements::RESENDING_UPDATE, now, &text);
                } else {
                    let text = format!("Forwarding the update {update} to {MASTER_PID}");
                    self.write(statements::AGENT_FORWARDS_UPDATE, now, &text);
                }
            }
            _ => {}
        }
    }
}
