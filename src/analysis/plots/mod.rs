//! The data behind the plots of one window. Its size depends on columns and rows, not on events.

pub mod plotter;
pub mod trends;

use crate::analysis::plots::trends::Panel;
use crate::model::FrameworkKind;
use crate::scenario::Plot;
use crate::scenario::Scenario;
use crate::units::{SchedulerId, Time};
use serde::{Deserialize, Serialize};

pub const COLUMNS: u32 = 1200;
pub const COLOURS: usize = 10;
pub const MAX_FRAMEWORKS: usize = 250;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct PlotData {
    pub from: Time,
    pub to: Time,
    /// How many columns have been computed.
    pub filled: u32,
    pub frameworks: Vec<FrameworkRow>,

    /// From a real log, where the fate of an offer is not known.
    pub observed: Vec<FrameworkRow>,
    pub executors: Vec<ExecutorRow>,
    pub executors_left_out: u64,
    pub resources: Vec<ResourceSeries>,
    /// Only for the plots that were asked for.
    pub panels: Vec<(Plot, Vec<Panel>)>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct FrameworkRow {
    pub name: String,
    pub colour: usize,
    /// In order of column.
    pub offers: Vec<OfferMark>,
    /// These hold a column and the new value, wherever the value changes.
    pub waiting: Vec<(u32, u64)>,
    pub share: Vec<(u32, f32)>,
    pub executors: Vec<(u32, u64)>,
    /// Likewise, if the frameworks are few.
    pub ideal_share: Vec<(u32, f32)>,
    /// The frameworks that this row stands for, if it stands for several.
    pub folded: Vec<String>,
}

/// The offers made to one framework in one column, and what became of them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct OfferMark {
    pub column: u32,
    pub sent: u64,
    pub accepted: u64,
    pub declined: u64,
    pub rescinded: u64,
    /// The column in which the last of them ended.
    pub held_until: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ExecutorRow {
    pub framework: String,
    pub colour: usize,
    pub registration: u32,
    pub number: u64,
    pub agent: String,
    pub size: String,
    /// Each lasts from its column until the next one's.
    pub phases: Vec<(u32, Phase)>,
    /// When and why it ended.
    pub ending: Option<(Time, String)>,
    /// How many executors this row stands for, if a chart has folded several into it.
    pub folded: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Phase {
    Staging,
    Idle,
    Busy(u64),
    Stopping,
    /// Alive, though its framework no longer counts it.
    Stray,
    /// Ended, though its framework still counts it.
    Ghost,
    Ended,
}

/// Means over each column, so that offers held for a few milliseconds still count for what they are.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ResourceSeries {
    pub name: String,
    pub total: Vec<f32>,
    pub used: Vec<f32>,
    pub offered: Vec<f32>,
}

impl OfferMark {
    pub fn outstanding(&self) -> u64 {
        self.sent - self.accepted - self.declined - self.rescinded
    }
}

impl FrameworkRow {
    /// `a-1 +7`, for a row that stands for eight.
    pub fn label(&self) -> String {
        if self.folded.is_empty() {
            self.name.clone()
        } else {
            format!("{} +{}", self.name, self.folded.len() - 1)
        }
    }
}

impl PlotData {
    /// Whether executors are too many for a bar each, and are drawn as a count for each framework.
    pub fn groups_executors(&self) -> bool {
        self.executors_left_out > 0
    }

    pub fn panels(&self, plot: Plot) -> &[Panel] {
        self.panels
            .iter()
            .find(|(own, _)| *own == plot)
            .map_or(&[], |(_, panels)| panels)
    }

    pub fn column_of(&self, time: Time) -> u32 {
        let width = u128::from((self.to - self.from).nanos()).max(1);
        (u128::from((time - self.from).nanos()) * u128::from(COLUMNS) / width)
            .min(u128::from(COLUMNS - 1)) as u32
    }

    pub fn start_of(&self, column: u32) -> Time {
        let offset = (u128::from((self.to - self.from).nanos()) * u128::from(column))
            .div_ceil(u128::from(COLUMNS));
        Time::from_nanos(self.from.nanos() + offset as u64)
    }
}

/// A place in the palette. When colours have to repeat, Marathon keeps the last to itself, since
/// its tasks lie under everyone else's.
pub fn colour_of(scheduler: SchedulerId, scenario: &Scenario) -> usize {
    match scenario.framework(scheduler).spec.kind {
        _ if scenario.frameworks.len() <= COLOURS => scheduler.index(),
        FrameworkKind::Marathon(_) => COLOURS - 1,
        _ => scheduler.index() % (COLOURS - 1),
    }
}

/// The value that a list of changes has in a column.
pub fn value_at<T: Copy>(changes: &[(u32, T)], column: u32) -> Option<T> {
    changes[..changes.partition_point(|(from, _)| *from <= column)]
        .last()
        .map(|(_, value)| *value)
}
