//! The data behind the plots of one window of time.
//!
//! A window is cut into [`COLUMNS`] equal columns, whatever its length and however wide the screen
//! is. The [`Plotter`](plotter::Plotter) listens to a run, closes each column as time passes it,
//! and hands out [`PlotData`], which is what a worker sends to the page and what `charts` draws.
//! Read [`PlotData`] first, and then the plotter, which has a private module for each kind of row.
//!
//! The size of the data depends on the number of columns and rows, never on the number of events,
//! and every kind of row has a limit. Zooming in does not enlarge old data: it replays the narrower
//! window through a new plotter.
//!
//! Nothing here knows of pixels. A colour is an index into the palette, which `charts` owns.

pub mod choice;
mod executor_rows;
mod framework_rows;
mod job_times;
mod measure_tracks;
pub mod plotter;
mod queue_tracks;
mod resource_means;
mod service_rows;
mod steps;
pub mod trends;

use serde::{Deserialize, Serialize};

use crate::analysis::Executor;
use crate::analysis::plots::trends::Panel;
use crate::frameworks::profile;
use crate::scenario::{Plot, Scenario};
use crate::units::{ExecutorId, SchedulerId, Time, WorkloadId};

pub use job_times::{JobDot, JobTimes};
pub use service_rows::{ServiceRow, ServiceRows};
pub use steps::{Steps, Stretch};

/// How many columns a window is cut into.
pub const COLUMNS: u32 = 1200;
/// How many colours there are for frameworks.
pub const PALETTE_SIZE: usize = 10;
/// Only this many frameworks have their queues followed, or get a row from a real log.
const MAX_FRAMEWORKS: usize = 250;

/// Everything that the plots of one window show.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct PlotData {
    /// The start of the window.
    pub from: Time,
    /// The end of the window, which the run may not have reached yet.
    pub to: Time,
    /// How many columns have been computed, counting from the left.
    pub filled: u32,
    pub services: ServiceRows,
    /// This is empty unless the plot of jobs was asked for.
    pub jobs: JobTimes,
    /// A row for each framework, or for each band of them if they are many.
    pub frameworks: Vec<FrameworkRow>,
    /// The offers in a real master's log. Their fates are not known, so all count as declined.
    pub observed: Vec<FrameworkRow>,
    /// A row for each executor, in the order in which they started, up to a limit.
    pub executors: Vec<ExecutorRow>,
    /// How many executors were over that limit.
    pub executors_left_out: u64,
    /// A series for each resource that the cluster has.
    pub resources: Vec<ResourceSeries>,
    /// The panels of lines, for only those plots that were asked for.
    pub panels: Vec<(Plot, Vec<Panel>)>,
}

impl PlotData {
    /// Returns whether executors are too many for a bar each, and are drawn as counts instead.
    pub fn groups_executors(&self) -> bool {
        self.executors_left_out > 0
    }

    /// Returns the panels of `plot`, of which there are none unless it was asked for.
    pub fn panels(&self, plot: Plot) -> &[Panel] {
        match self.panels.iter().find(|(other, _)| *other == plot) {
            Some((_, panels)) => panels,
            None => &[],
        }
    }

    /// Returns how times and columns correspond in this window.
    pub fn columns(&self) -> Columns {
        Columns {
            from: self.from,
            to: self.to,
        }
    }
}

/// The division of a window of time into [`COLUMNS`] columns.
#[derive(Clone, Copy, Debug)]
pub struct Columns {
    from: Time,
    to: Time,
}

impl Columns {
    /// Returns the column that `time` falls in, or the nearest one if it is outside the window.
    pub fn at(self, time: Time) -> u32 {
        let offset = u128::from((time - self.from).nanos());
        let column = offset * u128::from(COLUMNS) / self.window_nanos().max(1);
        column.min(u128::from(COLUMNS - 1)) as u32
    }

    /// Returns the first instant of a column.
    pub fn start_of(self, column: u32) -> Time {
        let offset = (self.window_nanos() * u128::from(column)).div_ceil(u128::from(COLUMNS));
        Time::from_nanos(self.from.nanos() + offset as u64)
    }

    /// The result is wide enough to be multiplied by a number of columns.
    fn window_nanos(self) -> u128 {
        u128::from((self.to - self.from).nanos())
    }
}

/// What the plots show of one framework, or of several that share a row.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct FrameworkRow {
    /// The name of the framework, or of the first of several.
    pub name: String,
    /// An index into the palette.
    pub colour: usize,
    /// A mark for each column in which it was sent offers, in order.
    pub offers: Vec<OfferMark>,
    /// How many pieces of work are in its queue.
    pub waiting: Steps<u64>,
    /// Its dominant share of what is in use. A band of frameworks has the mean of their shares.
    pub share: Steps<f32>,
    /// How many executors it has alive.
    pub executors: Steps<u64>,
    /// The share that it would ideally have. This is empty unless the frameworks are few.
    pub ideal_share: Steps<f32>,
    /// The names of all the frameworks in the row, if there are several, and otherwise nothing.
    pub folded: Vec<String>,
}

impl FrameworkRow {
    /// Returns the framework's name, or a label like `a-1 +7` for a row that stands for eight.
    pub fn label(&self) -> String {
        if self.folded.is_empty() {
            self.name.clone()
        } else {
            format!("{} +{}", self.name, self.folded.len() - 1)
        }
    }

    /// Returns how many offers it was sent within the window.
    pub fn total_offers(&self) -> u64 {
        self.offers.iter().map(|mark| mark.sent).sum()
    }
}

/// The offers made to one framework in one column, and what became of them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct OfferMark {
    pub column: u32,
    pub sent: u64,
    /// How many more were made before the window, and were still outstanding when it began.
    pub carried_over: u64,
    pub accepted: u64,
    pub declined: u64,
    /// How many the master took back, whether or not it told the framework.
    pub rescinded: u64,
    /// The column in which the last of them ended.
    pub held_until: u32,
    /// The first and the last column in which one was accepted.
    pub accepted_in: Option<(u32, u32)>,
    /// The same for those that were taken back.
    pub rescinded_in: Option<(u32, u32)>,
}

impl OfferMark {
    /// Returns how many of the offers have not been answered or taken back.
    pub fn outstanding(&self) -> u64 {
        self.sent + self.carried_over - self.accepted - self.declined - self.rescinded
    }
}

/// The life of one executor.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ExecutorRow {
    /// The name of its framework.
    pub framework: String,
    /// See [`Executor::owner`].
    pub owner: String,
    /// An index into the palette.
    pub colour: usize,
    /// The number in its framework's id. With `number`, this identifies the executor.
    pub registration: u32,
    /// Its number within that framework.
    pub number: u64,
    /// The name of its agent.
    pub agent: String,
    /// Its resources, in words.
    pub size: String,
    /// There is always at least one phase.
    pub phases: Steps<Phase>,
    /// This is set if it ended within the window.
    pub ending: Option<Ending>,
    /// How many executors the row stands for if a chart has folded several into it, or else zero.
    pub folded: usize,
}

/// When and why an executor ended.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ending {
    pub at: Time,
    /// The reason, in sentences.
    pub why: String,
}

/// The state of an executor, together with what its framework believes about it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Phase {
    /// It has been launched, and has not yet registered with its agent.
    Staging,
    /// It is running, and has no work.
    Idle,
    /// It is running this many pieces of work.
    Busy(u64),
    /// It is terminating.
    Stopping,
    /// It is alive, though its framework no longer counts it.
    Stray,
    /// It has ended, though its framework still counts it.
    Ghost,
    /// It has ended, and its framework does not count it.
    Ended,
}

/// How much of one resource the cluster has, uses and has on offer, by column.
///
/// The values are means over each column, so that offers that are held for only a few milliseconds
/// still count for what they are.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ResourceSeries {
    pub name: String,
    pub total: Vec<f32>,
    pub used: Vec<f32>,
    pub offered: Vec<f32>,
    /// The parts of `used`, for those who have used any. Ports are not told apart in this way.
    pub users: Vec<UserSeries>,
}

/// How much of a resource one framework uses, or several do that have the same colour.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct UserSeries {
    /// The framework's name, or a label like `a-1 +7` for eight of them.
    pub label: String,
    /// An index into the palette.
    pub colour: usize,
    pub used: Vec<f32>,
}

/// Returns a framework's index into the palette.
///
/// When colours have to repeat, the last one is kept for frameworks that run services, such as
/// Marathon, since their tasks lie under everyone else's.
pub fn framework_colour(scheduler: SchedulerId, scenario: &Scenario) -> usize {
    if scenario.frameworks.len() <= PALETTE_SIZE {
        return scheduler.index();
    }
    let last = PALETTE_SIZE - 1;
    let spec = &scenario.framework(scheduler).spec;
    if profile(spec).capabilities().runs_services {
        last
    } else {
        scheduler.index() % last
    }
}

/// Returns a service's or a job's index into the palette.
///
/// A framework's first workload has the framework's colour. The others take the colours that come
/// after those of all the frameworks.
pub fn workload_colour(id: WorkloadId, scenario: &Scenario) -> usize {
    let own = framework_colour(id.scheduler, scenario);
    let position = id.index.index();
    if position == 0 || scenario.frameworks.len() >= PALETTE_SIZE {
        return (own + position) % PALETTE_SIZE;
    }
    let earlier = scenario.frameworks[..id.scheduler.index()].iter();
    let taken: usize = earlier
        .map(|other| other.spec.workload_count().saturating_sub(1))
        .sum();
    (scenario.frameworks.len() + taken + position - 1) % PALETTE_SIZE
}

/// Returns an executor's index into the palette, which is its workload's if it has one.
pub fn executor_colour(id: ExecutorId, executor: &Executor, scenario: &Scenario) -> usize {
    match executor.workload(id, scenario) {
        Some(workload) => workload_colour(workload, scenario),
        None => framework_colour(id.framework.scheduler, scenario),
    }
}
