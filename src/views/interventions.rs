//! What can be done to the selected thing at the playhead. Each adds an event to the scenario.

use serde::{Deserialize, Serialize};

use crate::protocol::Actor;
use crate::scenario::Path;
use crate::scenario::edit::Edit;
use crate::units::Time;
use crate::units::text::decimal;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Intervention {
    pub label: String,
    verb: String,
    target: Path,
    /// Further keys of the event, each after a comma.
    rest: String,
}

impl Intervention {
    pub fn new(label: &str, verb: &str, target: &Path, rest: &str) -> Self {
        Self {
            label: label.into(),
            verb: verb.into(),
            target: target.clone(),
            rest: rest.into(),
        }
    }

    /// For one actor, or for a group of which it is the first.
    pub fn on(actor: Actor, target: &Path) -> Vec<Self> {
        let is_agent = actor.agent().is_some();
        let is_process = actor != Actor::Allocator;
        let all = [
            (true, "Pause for 10 s", "pause", r#", for = "10secs""#),
            (
                true,
                "Slow down for 1 min",
                "slow",
                r#", factor = 100, for = "1mins""#,
            ),
            (is_process, "Restart", "restart", ""),
            (is_process, "Crash", "crash", ""),
            (is_agent, "Power off", "power-off", ""),
            (is_process, "Partition", "partition", ""),
            (true, "Heal", "heal", ""),
            (is_process, "Drop its next message", "drop", ", count = 1"),
            (
                is_process,
                "Delay its messages for 1 min",
                "delay",
                r#", by = "2secs", for = "1mins""#,
            ),
            (
                is_agent || actor.scheduler().is_some(),
                "Fail a task",
                "fail-task",
                "",
            ),
            (is_agent, "Drain", "drain", ""),
        ];
        all.into_iter()
            .filter(|(applies, ..)| *applies)
            .map(|(_, label, verb, rest)| Self::new(label, verb, target, rest))
            .collect()
    }

    pub fn at(&self, time: Time) -> Edit {
        let target = toml_edit::Value::from(self.target.to_string());
        let template = format!(
            r#"{{ at = "{}secs", do = "{}", target = {target}{} }}"#,
            decimal(time.secs_f64(), 9),
            self.verb,
            self.rest
        );
        Edit::Add {
            list: Path::new(&["events"]),
            stem: self.verb.clone(),
            template,
        }
    }
}
