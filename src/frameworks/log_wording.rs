//! What a scheduler writes in its own log, and the words of a kind that has none of its own.

use crate::protocol::StatusUpdate;
use crate::units::TaskId;

/// Something that a scheduler logs. [`Profile::log_lines`](super::Profile::log_lines) words it.
#[derive(Clone, Copy, Debug)]
pub enum LogEvent<'a> {
    /// `agent_id` is spelled as the master spells it.
    AgentLost {
        agent_id: &'a str,
    },
    WorkerConnected(TaskId),
    WorkerGone(TaskId),
    Launching {
        task: TaskId,
        agent_name: &'a str,
    },
    Killing(TaskId),
    StatusUpdate(StatusUpdate),
}

/// The event in plain words, which follow no real system's.
pub(super) fn plain_line(event: LogEvent) -> String {
    match event {
        LogEvent::AgentLost { agent_id } => format!("Lost agent {agent_id}"),
        LogEvent::WorkerConnected(task) => format!("Worker {} is online", task.number),
        LogEvent::WorkerGone(task) => format!("Worker {} is offline", task.number),
        LogEvent::Launching { task, agent_name } => {
            format!("Launching task {} on {agent_name}", task.number)
        }
        LogEvent::Killing(task) => format!("Killing task {}", task.number),
        LogEvent::StatusUpdate(update) => {
            let line = format!("Task {} is now {}", update.task.number, update.state.name());
            match update.reason {
                Some(reason) => format!("{line} ({})", reason.name()),
                None => line,
            }
        }
    }
}
