//! What a scenario asks of its runs: a story, expectations, sweeps, and real offers to compare
//! with.
//!
//! None of these changes a run.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::settings::tables;
use super::{FindingKind, Measure, Path, Plot, Scope, Span, WorkloadPath};
use crate::model::settings::format::{PARAGRAPHS, WHAT_IF_NAME, integer};
use crate::model::settings::{choices, settings};
use crate::units::Time;

choices! {
    /// Where a step of the story leaves the playhead.
    StoryStop {
        /// Exactly at the step's time.
        Time = "time",
        /// On the next allocation, while its offers are out.
        Allocation = "allocation",
    }

    /// How the values of a level or a sample are summed up over a window.
    Statistic {
        Last = "last",
        Min = "min",
        Max = "max",
        Mean = "mean",
        Median = "median",
        P95 = "p95",
    }
}

settings! {
    /// One step of the guided tour: some text, and the view that goes with it.
    #[derive(Clone, Debug, PartialEq)]
    pub struct StoryStep {
        /// The step's heading.
        pub title: String => TITLE.required().wide();

        /// Plain text. A blank line starts a paragraph, and {tasks_running of frameworks.NAME} is a
        /// figure from the run.
        pub text: String => TEXT.format(PARAGRAPHS);

        /// A question. Until it is answered, the text, the rest of the run, findings and what-ifs
        /// are hidden.
        pub ask: Option<String> => ASK.format(PARAGRAPHS).advanced();

        /// Answers to choose from.
        pub choices: Vec<String> => CHOICES.advanced();

        /// The number of the right one.
        // The choices are numbered from 1.
        pub answer: Option<u64> => ANSWER.format(integer(1, 100)).advanced();

        /// Where the playhead goes once the question is answered, and when the text's figures are
        /// taken.
        pub then: Option<Time> => THEN.advanced();

        /// Where to put the playhead.
        pub at: Option<Time> => AT;

        /// Stop exactly at `at`, or on the next allocation, while its offers are out.
        pub stop_on: StoryStop => STOP_ON.or("time");

        /// The what-if to show.
        pub what_if: Option<String> => WHAT_IF.format(WHAT_IF_NAME);

        /// Show a second run beside it.
        // Writing `compare_with` turns this on too.
        pub compares: bool => COMPARE.named("compare").or("false").advanced();

        /// That second run's what-if. Unset means the baseline.
        pub compare_with: Option<String> => COMPARE_WITH.format(WHAT_IF_NAME).advanced();

        /// What to inspect: `master`, or one agent, framework, service, job or role.
        pub select: Option<Path> => SELECT.wide();

        /// The plots to show: services, jobs, offers, observed, executors, shares, resources,
        /// mailboxes, outstanding, messages, sequence, grants, or measure-NAME.
        pub plots: Vec<Plot> => PLOTS;

        /// Zoom the plots from this time.
        pub from: Option<Time> => FROM;

        /// Zoom the plots to this time.
        pub to: Option<Time> => TO;
    }
}

/// How to take one number from a run.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Measurement {
    pub measure: Measure,
    /// Whom it is taken of. `None` means everyone.
    pub of: Option<Path>,
    /// `None` means a level's last value, or a sample's mean. A count takes none.
    pub statistic: Option<Statistic>,
    /// The start of the window.
    pub from: Time,
    /// The end of the window. `None` means the end of the run.
    pub to: Option<Time>,
}

impl Measurement {
    /// Checks that `of` is the sort of actor that the measure can be taken of.
    pub fn check_subject(&self) -> Result<(), String> {
        let Some(path) = &self.of else {
            return Ok(());
        };
        if path.first() != tables::FRAMEWORKS.name && !self.measure.is_of_any_actor() {
            return Err("This measure is of frameworks: write frameworks.NAME.".into());
        }
        if WorkloadPath::parse(path).is_some() && self.measure.scope() == Scope::Frameworks {
            return Err(format!(
                "`{}` is of a whole framework, and not of one service or job: write {}.",
                self.measure,
                path.prefix(2)
            ));
        }
        Ok(())
    }
}

/// Prints like `max tasks_running of frameworks.etl`.
impl fmt::Display for Measurement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(statistic) = self.statistic {
            write!(f, "{statistic} ")?;
        }
        write!(f, "{}", self.measure)?;
        if let Some(path) = &self.of {
            write!(f, " of {path}")?;
        }
        Ok(())
    }
}

/// A claim about a run, which `offerlab check` verifies. It has at least one bound.
#[derive(Clone, Debug)]
pub struct Expectation {
    /// Where its entry is written.
    pub span: Span,
    pub name: String,
    /// The claim in words. It may be empty.
    pub title: String,
    pub measurement: Measurement,
    /// The what-if to run. `None` means the baseline.
    pub what_if: Option<String>,
    pub equals: Option<f64>,
    /// How far from `equals` still passes.
    pub tolerance: f64,
    pub at_least: Option<f64>,
    pub at_most: Option<f64>,
    /// If this is set, the bounds are multiples of the same measure in another run.
    pub reference: Option<Reference>,
    /// With how many seeds it must hold, from the scenario's seed up.
    pub seeds: u64,
}

impl Expectation {
    /// Its title, or else its name as words.
    pub fn in_words(&self) -> String {
        if self.title.is_empty() {
            self.name.replace('-', " ")
        } else {
            self.title.clone()
        }
    }
}

/// The run that an expectation compares its own with.
#[derive(Clone, Debug)]
pub struct Reference {
    /// `None` means the baseline.
    pub what_if: Option<String>,
}

/// A question about some settings, which is answered by a run for each combination of their values.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Sweep {
    pub name: String,
    /// The question in words. It may be empty.
    pub title: String,
    /// The path of each setting that varies, with the values that it takes.
    pub axes: Vec<(Path, Vec<String>)>,
    /// Other settings, which take the values of the first axis.
    pub together_with: Vec<Path>,
    /// How many runs each point has, from the scenario's seed up.
    pub seeds: u64,
    /// What to show. `None` means the share of seeds that have a finding.
    pub measurement: Option<Measurement>,
    pub second_measurement: Option<Measurement>,
    /// The finding that marks the tipping point. `None` means any, or any check that fails.
    pub finding: Option<FindingKind>,
    /// The what-if to run. `None` means the baseline.
    pub what_if: Option<String>,
    /// Changes to every run, as `--set` takes them.
    pub assignments: Vec<String>,
}

impl Sweep {
    /// Makes an axis. A number loses the commas between its thousands, which no setting takes.
    pub fn axis(setting: Path, values: &[impl AsRef<str>]) -> (Path, Vec<String>) {
        let tidy = |value: &str| match value.trim() {
            number if number.starts_with(char::is_numeric) => number.replace(',', ""),
            other => other.to_owned(),
        };
        (
            setting,
            values.iter().map(|value| tidy(value.as_ref())).collect(),
        )
    }
}

/// The offers that one real framework was sent, according to a master's log.
#[derive(Clone, Debug)]
pub struct Observed {
    pub name: String,
    /// In order of time.
    pub messages: Vec<ObservedOffers>,
}

/// One message of offers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ObservedOffers {
    pub at: Time,
    /// How many offers it held.
    pub count: u64,
}
