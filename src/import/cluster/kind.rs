//! Guesses which scheduler a framework is, from its name and its tasks. A master does not say.

use super::{Framework, Task};
use crate::model::{CustomPreset, KindName};
use crate::units::{ResourceKind, Scalar};

/// The name of Spark's dispatcher, which launches drivers and has no executors of its own.
const SPARK_DISPATCHER: &str = "spark cluster";

/// The kind of framework that an imported one is simulated as.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Marathon,
    Jenkins,
    Spark,
    Custom(Option<CustomPreset>),
}

/// The CPUs and the memory of a task.
#[derive(Clone, Copy, PartialEq)]
pub struct TaskSize {
    pub cpus: Scalar,
    pub mem: Scalar,
}

impl Kind {
    /// The simulated Spark and Jenkins give all their tasks one size. So a framework whose tasks
    /// differ stays custom, whatever its name. So does an inactive one, which must take no offers.
    pub fn guess(framework: &Framework) -> Self {
        let name = framework.name.to_lowercase();
        if !framework.is_active {
            Self::Custom(None)
        } else if name.contains("marathon") {
            Self::Marathon
        } else if name.contains("jenkins") && have_one_size(&framework.tasks) {
            Self::Jenkins
        } else if name.contains("chronos") || name.contains("metronome") {
            Self::Custom(Some(CustomPreset::Chronos))
        } else if name.contains("aurora") {
            Self::Custom(Some(CustomPreset::Aurora))
        } else if looks_like_spark(framework, &name) && could_be_executors(&framework.tasks) {
            Self::Spark
        } else {
            Self::Custom(None)
        }
    }

    /// The value of `kind` in a scenario.
    pub fn name(self) -> &'static str {
        let kind = match self {
            Self::Marathon => KindName::Marathon,
            Self::Jenkins => KindName::Jenkins,
            Self::Spark => KindName::Spark,
            Self::Custom(_) => KindName::Custom,
        };
        kind.name()
    }
}

impl TaskSize {
    pub fn new(task: &Task) -> Self {
        Self {
            cpus: task.need.scalars.get(ResourceKind::CPUS),
            mem: task.need.scalars.get(ResourceKind::MEM),
        }
    }
}

/// Whether all the tasks have the same CPUs and memory, and just two kinds of resource.
fn have_one_size(tasks: &[Task]) -> bool {
    tasks.iter().all(|task| {
        TaskSize::new(task) == TaskSize::new(&tasks[0]) && task.need.scalars.iter().count() == 2
    })
}

fn looks_like_spark(framework: &Framework, lower_case_name: &str) -> bool {
    if lower_case_name == SPARK_DISPATCHER {
        return false;
    }
    let tasks = &framework.tasks;
    let has_executors = !tasks.is_empty() && tasks.iter().all(is_named_like_executor);
    framework.has_spark_ui || lower_case_name.contains("spark") || has_executors
}

/// Spark numbers its executors' tasks, and ends each one's name with that number.
fn is_named_like_executor(task: &Task) -> bool {
    task.id.parse::<u32>().is_ok() && task.name.ends_with(&format!(" {}", task.id))
}

/// Whether Spark's settings can describe the tasks: one size, in whole cores and whole megabytes.
fn could_be_executors(tasks: &[Task]) -> bool {
    let Some(size) = tasks.first().map(TaskSize::new) else {
        return true;
    };
    have_one_size(tasks) && is_whole(size.cpus) && is_whole(size.mem) && !size.mem.is_zero()
}

fn is_whole(amount: Scalar) -> bool {
    amount == Scalar::whole(amount.floor())
}
