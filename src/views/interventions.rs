//! What the user can do to the selected thing at the playhead.
//!
//! An intervention does not touch the run. It adds an event to the scenario's text, and the run
//! starts again, so it can be undone and shared like any other edit.

use serde::{Deserialize, Serialize};

use crate::model::EventKind;
use crate::protocol::Actor;
use crate::scenario::edit::Edit;
use crate::scenario::{Node, Path, Span};
use crate::units::Time;
use crate::units::text::{decimal, json_number};

/// An event's time is written to the nanosecond, which is the resolution of [`Time`].
const TIME_DECIMALS: usize = 9;

/// A button in the inspector: a scenario event that lacks only its time.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Intervention {
    /// The text on the button.
    pub label: String,
    kind: String,
    target: Path,
    arguments: Vec<Argument>,
}

/// One of an event's settings besides its time, kind and target.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Argument {
    key: String,
    value: ArgumentValue,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
enum ArgumentValue {
    Text(String),
    Number(f64),
}

impl Intervention {
    /// The faults that can befall `target`, which names `actor` or a group of actors like it.
    pub fn faults_on(actor: Actor, target: &Path) -> Vec<Self> {
        let new = |label, kind| Self::new(label, kind, target);
        let is_agent = actor.agent().is_some();
        let is_framework = actor.scheduler().is_some();
        // The allocator lives inside the master, so it can neither die nor be cut off by itself.
        let is_process = actor != Actor::Allocator;

        let mut faults = vec![
            new("Pause for 10 s", EventKind::Pause).with_text("for", "10secs"),
            new("Slow down for 1 min", EventKind::Slow)
                .with_number("factor", 100.0)
                .with_text("for", "1mins"),
        ];
        if is_process {
            faults.push(new("Restart", EventKind::Restart));
            faults.push(new("Crash", EventKind::Crash));
            if is_agent {
                faults.push(new("Power off", EventKind::PowerOff));
            }
            faults.push(new("Partition", EventKind::Partition));
        }
        faults.push(new("Heal", EventKind::Heal));
        if is_process {
            let drop = new("Drop its next message", EventKind::Drop).with_number("count", 1.0);
            let delay = new("Delay its messages for 1 min", EventKind::Delay)
                .with_text("by", "2secs")
                .with_text("for", "1mins");
            faults.extend([drop, delay]);
        }
        if is_agent || is_framework {
            faults.push(new("Fail a task", EventKind::FailTask));
        }
        if is_agent {
            faults.push(new("Drain", EventKind::Drain));
        }
        faults
    }

    /// Adds one agent to a group.
    pub fn add_agent(group: &Path) -> Self {
        Self::new("Add another like it", EventKind::AddAgents, group)
    }

    /// Fails the task that has this number within a framework.
    pub fn fail_task(framework: &Path, task: u64) -> Self {
        Self::new("Fail its task", EventKind::FailTask, framework).with_number("task", task as f64)
    }

    /// Changes the number of instances that an app wants.
    pub fn scale(app: &Path, instances: u64) -> Self {
        let label = format!("Scale {} to {instances}", app.last());
        Self::new(&label, EventKind::Scale, app).with_number("instances", instances as f64)
    }

    /// Changes the weight of a role.
    pub fn set_weight(role: &Path, weight: f64) -> Self {
        let label = format!("Set its weight to {weight}");
        Self::new(&label, EventKind::SetWeight, role).with_number("weight", weight)
    }

    /// Guarantees a role one CPU, as a start for the user to edit.
    pub fn set_quota(role: &Path) -> Self {
        Self::new("Change its quota", EventKind::SetQuota, role).with_text("guarantee", "cpus:1")
    }

    /// The edit that adds this event to the scenario, at `time`.
    // RENAME: edit_at
    pub fn at(&self, time: Time) -> Edit {
        let at = format!("{}secs", decimal(time.secs_f64(), TIME_DECIMALS));
        let target = self.target.to_string();
        let mut event = Node::table(Span::Nowhere);
        event.put("at", Node::text(&at));
        event.put("do", Node::text(self.kind.as_str()));
        event.put("target", Node::text(&target));
        for argument in &self.arguments {
            let value = match &argument.value {
                ArgumentValue::Text(text) => Node::text(text),
                ArgumentValue::Number(number) => Node::of_json(&json_number(*number)),
            };
            event.put(&argument.key, value);
        }
        Edit::Add {
            list: Path::new(&["events"]),
            stem: self.kind.as_str().into(),
            template: event.to_toml().to_string(),
        }
    }

    fn new(label: &str, kind: EventKind, target: &Path) -> Self {
        Self {
            label: label.into(),
            kind: kind.name().into(),
            target: target.clone(),
            arguments: Vec::new(),
        }
    }

    fn with_text(self, key: &str, text: &str) -> Self {
        self.with(key, ArgumentValue::Text(text.into()))
    }

    fn with_number(self, key: &str, number: f64) -> Self {
        self.with(key, ArgumentValue::Number(number))
    }

    fn with(mut self, key: &str, value: ArgumentValue) -> Self {
        let key = key.into();
        self.arguments.push(Argument { key, value });
        self
    }
}
