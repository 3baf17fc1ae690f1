//! An agent's log.

use super::spelling::{MASTER_PID, Spelling, glog};
use crate::protocol::{
    Actor, AgentTimer, Envelope, ExecutorState, Fact, Message, Observer, Payload, Signal, Timer,
    ToAgent,
};
use crate::units::{AgentId, TaskId, Time};

pub struct AgentLog<'a, Print> {
    pub id: AgentId,
    pub spell: Spelling<'a>,
    /// Whether the event being handled is this agent's, in a live process.
    pub is_own_event: bool,
    pub print: Print,
}

impl<Print: FnMut(Time, &str)> AgentLog<'_, Print> {
    fn line(&mut self, level: char, now: Time, text: &str) {
        (self.print)(now, &glog(level, now, "slave.cpp:0", text));
    }

    fn named(&self, id: TaskId) -> String {
        format!(
            "'{}' of framework {}",
            id.number,
            self.spell.framework_id(id.framework)
        )
    }
}

impl<Print: FnMut(Time, &str)> Observer for AgentLog<'_, Print> {
    fn handling(
        &mut self,
        now: Time,
        Envelope {
            payload: message, ..
        }: &Envelope,
    ) {
        let is_dying = matches!(
            message,
            Payload::Signal(_, Signal::Crash { .. } | Signal::Expire)
        );
        self.is_own_event = message.receiver() == Actor::Agent(self.id) && !is_dying;
        let text = match message {
            _ if !self.is_own_event => return,
            Payload::Signal(..) | Payload::Timer(Timer::Agent(_, AgentTimer::Start)) => {
                "Mesos agent started".into()
            }
            Payload::Timer(Timer::Agent(_, timer)) => match timer {
                AgentTimer::PingTimeout(_) => {
                    "No pings from master received; re-detecting master".into()
                }
                AgentTimer::ExecutorRegistered(executor) => {
                    format!(
                        "Got registration for executor {}",
                        self.named(executor.first_task())
                    )
                }
                AgentTimer::ExecutorFailed {
                    executor,
                    timed_out: true,
                } => {
                    format!(
                        "Terminating executor {} because it did not register in time",
                        self.named(executor.first_task())
                    )
                }
                _ => return,
            },
            Payload::Message(Message::Agent(_, message)) => match message {
                ToAgent::Leader(Some(_)) => format!("New master detected at {MASTER_PID}"),
                ToAgent::Leader(None) => "Lost leading master".into(),
                ToAgent::Registered { .. } => {
                    format!(
                        "Registered with master {MASTER_PID}; given agent ID {}",
                        self.spell.agent_id(self.id)
                    )
                }
                ToAgent::RunTask { task, .. } => {
                    format!("Got assigned task {}", self.named(task.id))
                }
                ToAgent::Kill(task) => format!("Asked to kill task {}", self.named(*task)),
                ToAgent::Acknowledged(update) => {
                    format!(
                        "Received status update acknowledgement for task {}",
                        self.named(update.task)
                    )
                }
                ToAgent::UpdateFramework(framework) => {
                    format!(
                        "Updating info for framework {}",
                        self.spell.framework_id(*framework)
                    )
                }
                ToAgent::ShutdownFramework(framework) => {
                    format!(
                        "Shutting down framework {}",
                        self.spell.framework_id(*framework)
                    )
                }
                ToAgent::Shutdown => format!("Agent asked to shut down by {MASTER_PID}"),
                ToAgent::Drain => "Initiating drain".into(),
                _ => return,
            },
            _ => return,
        };
        self.line('I', now, &text);
    }

    fn fact(&mut self, now: Time, fact: &Fact<'_>) {
        match *fact {
            _ if !self.is_own_event => {}
            Fact::ExecutorStarted { executor, .. } => self.line(
                'I',
                now,
                &format!("Launching executor {}", self.named(executor.first_task())),
            ),
            Fact::ExecutorChanged {
                executor,
                state: ExecutorState::Terminated,
            } => self.line(
                'I',
                now,
                &format!("Executor {} exited", self.named(executor.first_task())),
            ),
            Fact::UpdateSent {
                update,
                again: true,
            } => self.line(
                'W',
                now,
                &format!("Resending status update {}", self.spell.update(update)),
            ),
            Fact::UpdateSent { update, .. } => self.line(
                'I',
                now,
                &format!(
                    "Forwarding the update {} to {MASTER_PID}",
                    self.spell.update(update)
                ),
            ),
            _ => {}
        }
    }
}
