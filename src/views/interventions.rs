//! What the user can do to the selected thing at the playhead.
//!
//! An intervention does not touch the run. It adds an event to the scenario's text, and the run
//! starts again, so it can be undone and shared like any other edit.

use serde::{Deserialize, Serialize};

use crate::engine::Moment;
use crate::model::{EventKind, Key};
use crate::protocol::Actor;
use crate::scenario::edit::Edit;
use crate::scenario::settings::{EventSettings, tables};
use crate::scenario::{Node, Path, Span};
use crate::units::text::{decimal, json_number};
use crate::units::{Duration, Time};

/// An event's time is written to the nanosecond, which is the resolution of [`Time`].
const TIME_DECIMALS: usize = 9;

/// A roll drains about this many batches, one after the other.
const BATCHES_IN_A_ROLL: usize = 10;

/// Writes a time as a scenario does.
pub fn time_text(time: Time) -> String {
    format!("{}secs", decimal(time.secs_f64(), TIME_DECIMALS))
}

/// The time for an event that is to come after all that has happened by `moment`.
///
/// A scenario's event goes before whatever else is due at its time. So where a step has stopped on
/// one of the run's own events, it has to be a little later.
pub fn time_after(moment: Moment) -> Time {
    if moment == Moment::after(moment.time) || moment.events == 0 {
        return moment.time;
    }
    let later = moment.time + Duration::from_nanos(1);
    later.round_up(Time::ZERO, Duration::from_nanos(1000))
}

/// Something to do at the playhead: a scenario event that lacks only its time.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Intervention {
    /// The text on the button.
    pub label: String,
    kind: EventKind,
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
            new("Pause for 10 s", EventKind::Pause).with_text(EventSettings::FOR, "10secs"),
            new("Slow down for 1 min", EventKind::Slow)
                .with_number(EventSettings::FACTOR, 100.0)
                .with_text(EventSettings::FOR, "1mins"),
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
            let drop = new("Drop its next message", EventKind::Drop)
                .with_number(EventSettings::COUNT, 1.0);
            let delay = new("Delay its messages for 1 min", EventKind::Delay)
                .with_text(EventSettings::BY, "2secs")
                .with_text(EventSettings::FOR, "1mins");
            faults.extend([drop, delay]);
        }
        if is_agent || is_framework {
            faults.push(new("Fail a task", EventKind::FailTask));
        }
        if is_agent {
            faults.push(new("Drain", EventKind::Drain));
            let maintenance = new("Schedule maintenance in 5 min", EventKind::Maintenance)
                .with_text(EventSettings::FOR, "5mins");
            faults.push(maintenance);
        }
        faults
    }

    /// The few faults that the stage offers for one agent, in plain words.
    pub fn on_one_agent(agent: &Path) -> Vec<Self> {
        vec![
            Self::new("Fail this agent now", EventKind::PowerOff, agent),
            Self::new("Cut it off now", EventKind::Partition, agent),
            Self::new("Drain it now", EventKind::Drain, agent),
        ]
    }

    /// The same for the `agents` of a `target` that have these `attributes`, such as `zone:a`.
    pub fn on_zone(noun: &str, target: &Path, attributes: &str, agents: usize) -> Vec<Self> {
        let batch = agents.div_ceil(BATCHES_IN_A_ROLL).max(1);
        let faults = [
            Self::new(&format!("Fail {noun} now"), EventKind::PowerOff, target),
            Self::new("Cut it off now", EventKind::Partition, target),
            Self::new("Drain, a few at a time", EventKind::Roll, target)
                .with_number(EventSettings::BATCH, batch as f64),
        ];
        faults
            .into_iter()
            .map(|fault| fault.narrowed_to(attributes))
            .collect()
    }

    /// Ends a partition of the agents of a `target` that have these `attributes`.
    pub fn reconnect(target: &Path, attributes: &str) -> Self {
        Self::new("Reconnect it now", EventKind::Heal, target).narrowed_to(attributes)
    }

    /// Boots the agents of a `target` that have these `attributes`.
    pub fn bring_back(target: &Path, attributes: &str) -> Self {
        Self::new("Start it again now", EventKind::Restart, target).narrowed_to(attributes)
    }

    fn narrowed_to(self, attributes: &str) -> Self {
        match attributes {
            "" => self,
            _ => self.with_text(EventSettings::ATTRIBUTES, attributes),
        }
    }

    /// Adds one agent to a group.
    pub fn add_agent(group: &Path) -> Self {
        Self::new("Add another like it", EventKind::AddAgents, group)
    }

    /// Fails the task that has this number within a framework.
    pub fn fail_task(framework: &Path, task: u64) -> Self {
        Self::new("Fail its task", EventKind::FailTask, framework)
            .with_number(EventSettings::TASK, task as f64)
    }

    /// Changes the number of instances that an app wants.
    pub fn scale(app: &Path, instances: u64) -> Self {
        let label = format!("Scale {} to {instances}", app.last());
        Self::new(&label, EventKind::Scale, app)
            .with_number(EventSettings::INSTANCES, instances as f64)
    }

    /// Replaces every instance of an app by one of a new release.
    pub fn deploy(app: &Path) -> Self {
        Self::new("Deploy a new release", EventKind::Deploy, app)
    }

    /// Changes the weight of a role.
    pub fn set_weight(role: &Path, weight: f64) -> Self {
        let label = format!("Set its weight to {weight}");
        Self::new(&label, EventKind::SetWeight, role).with_number(EventSettings::WEIGHT, weight)
    }

    /// Guarantees a role one CPU, as a start for the user to edit.
    pub fn set_quota(role: &Path) -> Self {
        Self::new("Change its quota", EventKind::SetQuota, role)
            .with_text(EventSettings::GUARANTEE, "cpus:1")
    }

    /// The edit that adds this event to the scenario, at `time`.
    pub fn edit_at(&self, time: Time) -> Edit {
        let at = time_text(time);
        let target = self.target.to_string();
        let mut event = Node::table(Span::Nowhere);
        event.put(EventSettings::AT.name(), Node::text(&at));
        event.put(EventSettings::DO.name(), Node::text(self.kind.name()));
        event.put(EventSettings::TARGET.name(), Node::text(&target));
        for argument in &self.arguments {
            let value = match &argument.value {
                ArgumentValue::Text(text) => Node::text(text),
                ArgumentValue::Number(number) => Node::from_json(&json_number(*number)),
            };
            event.put(&argument.key, value);
        }
        Edit::Add {
            list: Path::new(&[tables::EVENTS.name]),
            stem: self.kind.name().into(),
            template: event.to_toml().to_string(),
        }
    }

    fn new(label: &str, kind: EventKind, target: &Path) -> Self {
        Self {
            label: label.into(),
            kind,
            target: target.clone(),
            arguments: Vec::new(),
        }
    }

    fn with_text<T>(self, key: Key<T>, text: &str) -> Self {
        self.with(key.name(), ArgumentValue::Text(text.into()))
    }

    fn with_number<T>(self, key: Key<T>, number: f64) -> Self {
        self.with(key.name(), ArgumentValue::Number(number))
    }

    fn with(mut self, key: &str, value: ArgumentValue) -> Self {
        let key = key.into();
        self.arguments.push(Argument { key, value });
        self
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scenario::Document;
    use crate::units::{AgentId, Duration, SchedulerId};

    const CLUSTER: &str = "\
        agents.node.resources = 'cpus:4;mem:4096'\n\
        roles.eng.weight = 1\n\
        frameworks.marathon = { kind = 'marathon', apps.web.instances = 1 }\n";

    fn path(text: &str) -> Path {
        text.parse().unwrap()
    }

    fn text_after(intervention: &Intervention) -> String {
        let edit = intervention.edit_at(Time::ZERO + Duration::from_millis(1500));
        edit.apply(CLUSTER, None).unwrap().text
    }

    #[test]
    fn every_intervention_leaves_the_scenario_valid() {
        let mut interventions = vec![
            Intervention::add_agent(&path("agents.node")),
            Intervention::fail_task(&path("frameworks.marathon"), 3),
            Intervention::scale(&path("frameworks.marathon.apps.web"), 2),
            Intervention::set_weight(&path("roles.eng"), 0.5),
            Intervention::set_quota(&path("roles.eng")),
        ];
        let targets = [
            (Actor::Master, "master"),
            (Actor::Allocator, "allocator"),
            (Actor::Agent(AgentId(0)), "agents.node"),
            (Actor::Scheduler(SchedulerId(0)), "frameworks.marathon"),
        ];
        for (actor, target) in targets {
            interventions.extend(Intervention::faults_on(actor, &path(target)));
        }
        for intervention in interventions {
            let text = text_after(&intervention);
            let scenario = Document::parse(&text).and_then(|file| file.scenario(None, &[]));
            assert!(scenario.is_ok(), "{text}");
        }
    }

    #[test]
    fn a_number_is_written_bare_and_a_time_with_its_unit() {
        let text = text_after(&Intervention::set_weight(&path("roles.eng"), 2.0));
        assert!(text.contains("at = \"1.5secs\""), "{text}");
        assert!(text.contains("weight = 2"), "{text}");
        assert!(!text.contains("weight = 2.0"), "{text}");
    }
}
