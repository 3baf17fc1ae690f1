//! What a scenario asks of its runs: the story, expectations, sweeps, and real offers to compare with.

use serde::{Deserialize, Serialize};

use crate::model::choices;
use crate::scenario::{FindingKind, Measure, Path, Plot, Span};
use crate::units::Time;

choices! {
    StoryStop { Time = "time", Allocation = "allocation", }
    Statistic { Last = "last", Min = "min", Max = "max", Mean = "mean", }
}

#[derive(Clone, Debug, PartialEq)]
pub struct StoryStep {
    pub title: String,
    pub text: String,
    pub at: Option<Time>,
    pub stop_on: StoryStop,
    pub ask: Option<String>,
    pub choices: Vec<String>,
    /// From 1.
    pub answer: Option<u64>,
    pub then: Option<Time>,
    pub what_if: Option<String>,
    /// The other side's what-if, if it shows two runs.
    pub compare: Option<Option<String>>,
    pub select: Option<Path>,
    pub plots: Vec<Plot>,
    pub from: Option<Time>,
    pub to: Option<Time>,
}

/// One number taken of a run.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Measurement {
    pub measure: Measure,
    pub of: Option<Path>,
    pub statistic: Option<Statistic>,
    pub from: Time,
    pub to: Option<Time>,
}

impl std::fmt::Display for Measurement {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.statistic
            .iter()
            .try_for_each(|statistic| write!(f, "{} ", statistic.name()))?;
        f.write_str(self.measure.name())?;
        self.of.iter().try_for_each(|path| write!(f, " of {path}"))
    }
}

#[derive(Clone, Debug)]
pub struct Expectation {
    pub place: Span,
    pub name: String,
    pub title: String,
    pub measured: Measurement,
    pub what_if: Option<String>,
    pub equals: Option<f64>,
    pub tolerance: f64,
    pub at_least: Option<f64>,
    pub at_most: Option<f64>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Sweep {
    pub name: String,
    pub title: String,
    /// Each setting, with its values.
    pub axes: Vec<(Path, Vec<String>)>,
    pub seeds: u64,
    pub measured: Option<Measurement>,
    pub finding: Option<FindingKind>,
    pub what_if: Option<String>,
    /// As `--set` takes them.
    pub assignments: Vec<String>,
}

/// The messages of offers that one real framework was sent, in order of time.
#[derive(Clone, Debug)]
pub struct Observed {
    pub name: String,
    pub offers: Vec<(Time, u64)>,
}

impl Measurement {
    pub fn check_subject(&self) -> Result<(), String> {
        let is_fitting = self.measure.is_of_any_actor()
            || self
                .of
                .as_ref()
                .is_none_or(|path| path.0[0] == "frameworks");
        if is_fitting {
            Ok(())
        } else {
            Err("This measure is of frameworks: write frameworks.NAME.".into())
        }
    }
}
