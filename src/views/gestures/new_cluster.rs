//! The scenario that "New cluster" starts from, and the templates that build on it.

use std::iter::successors;

use super::Gesture;
use super::agents::{ZONE, next_value};
use super::work::TEAM_NAMES;
use crate::scenario::Node;
use crate::units::Time;
use crate::units::text::{decimal, grouped, parse_number};

const MAX_ZONES: u32 = 26;
const MAX_AGENTS_IN_A_ZONE: u32 = 2000;
const MAX_CPUS: u32 = 1024;
const MAX_GIGABYTES: u32 = 65_536;

/// What the user has asked for in the dialog.
#[derive(Clone, Debug, PartialEq)]
pub struct NewCluster {
    pub zones: u32,
    pub agents_per_zone: u32,
    pub cpus: f64,
    pub gigabytes: f64,
    /// What is then built on it.
    gestures: Vec<Gesture>,
}

/// A cluster that comes with work.
pub struct Template {
    pub title: &'static str,
    pub description: &'static str,
    pub plan: fn() -> NewCluster,
}

pub static TEMPLATES: [Template; 3] = [
    Template {
        title: "Services and batch",
        description: "Three services and a batch team share three zones of 20 agents.",
        plan: || NewCluster {
            gestures: vec![
                Gesture::AddService,
                Gesture::AddService,
                Gesture::AddService,
                Gesture::AddTeam,
                Gesture::AddBatchJob(Some(TEAM_NAMES[0].into())),
            ],
            ..NewCluster::default()
        },
    },
    Template {
        title: "Two teams",
        description: "A batch team and a Spark team compete for eight agents.",
        plan: || NewCluster {
            zones: 1,
            agents_per_zone: 8,
            gestures: vec![
                Gesture::AddTeam,
                Gesture::AddTeam,
                Gesture::AddBatchJob(Some(TEAM_NAMES[0].into())),
                Gesture::AddSpark(Some(TEAM_NAMES[1].into())),
            ],
            ..NewCluster::default()
        },
    },
    Template {
        title: "Two machines",
        description: "One service and one batch job, few enough to follow every message.",
        plan: || NewCluster {
            zones: 1,
            agents_per_zone: 2,
            cpus: 8.0,
            gigabytes: 16.0,
            gestures: vec![Gesture::AddService, Gesture::AddBatchJob(None)],
        },
    },
];

impl Default for NewCluster {
    fn default() -> Self {
        Self {
            zones: 3,
            agents_per_zone: 20,
            cpus: 16.0,
            gigabytes: 64.0,
            gestures: Vec::new(),
        }
    }
}

impl NewCluster {
    /// The labels of the dialog's fields, in the order of [`fields`](Self::fields).
    pub const LABELS: [&str; 4] = [
        "Zones",
        "Agents in each zone",
        "CPUs in each agent",
        "GB of memory in each agent",
    ];

    /// Where the playhead starts. Work has settled by then, and most of the run is still to come.
    pub fn opening_time() -> Time {
        Time::from_secs_f64(240.0)
    }

    pub fn fields(&self) -> [String; 4] {
        [
            self.zones.to_string(),
            self.agents_per_zone.to_string(),
            decimal(self.cpus, 3),
            decimal(self.gigabytes, 3),
        ]
    }

    /// Reads the dialog's fields, or says which is wrong.
    pub fn parse(fields: &[String; 4]) -> Result<Self, String> {
        let read = |index: usize, max: u32, is_count: bool| {
            let least = if is_count { 1.0 } else { 0.1 };
            let number = parse_number(fields[index].trim());
            let number = number.filter(|number| (least..=f64::from(max)).contains(number));
            number
                .filter(|number| !is_count || number.fract() == 0.0)
                .ok_or_else(|| {
                    let kind = if is_count {
                        "a whole number"
                    } else {
                        "a number"
                    };
                    format!(
                        "“{}” must be {kind} from {least} to {}.",
                        Self::LABELS[index],
                        grouped(max)
                    )
                })
        };
        Ok(Self {
            zones: read(0, MAX_ZONES, true)? as u32,
            agents_per_zone: read(1, MAX_AGENTS_IN_A_ZONE, true)? as u32,
            cpus: read(2, MAX_CPUS, false)?,
            gigabytes: read(3, MAX_GIGABYTES, false)?,
            gestures: Vec::new(),
        })
    }

    /// Writes the scenario.
    pub fn text(&self) -> String {
        let mut text = "format = 1\ntitle = \"My cluster\"\nduration = \"20mins\"\n".to_owned();
        let [_, count, cpus, gigabytes] = self.fields();
        let zones = successors(Some("a".to_owned()), |zone| Some(next_value(zone, &[])));
        for zone in zones.take(self.zones as usize) {
            text += &format!(
                "\n[agents.{zone}]\ncount = {count}\nresources = \"cpus:{cpus};mem:{gigabytes}GB\"\n\
                 attributes = \"{ZONE}:{zone}\"\n"
            );
        }
        for gesture in &self.gestures {
            let scenario = Node::parse(&text).expect("a new cluster is TOML");
            text = gesture
                .edit(&scenario, false)
                .apply(&text, None)
                .expect("a template's gestures apply")
                .text;
        }
        text
    }
}
