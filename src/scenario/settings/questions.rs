//! The settings of expectations, sweeps and observed offers, as they are written.
//!
//! [`crate::scenario::questions`] has what they are built into, and the settings of a story's step.

use crate::model::settings::format::{Format, WHAT_IF_NAME, integer, number};
use crate::model::settings::settings;
use crate::scenario::questions::Statistic;
use crate::scenario::{FindingKind, Measure, Path};
use crate::units::Time;

/// A bound on a measure.
const ANY_NUMBER: Format<f64> = number(-1e18, 1e18);

settings! {
    /// What an expectation claims something about.
    #[derive(Clone, Debug)]
    pub struct ExpectationSettings {
        /// The claim, in words.
        pub title: String => TITLE.wide();

        /// What to measure.
        pub measure: Option<Measure> => MEASURE.required();
    }
}

settings! {
    /// How an expectation or a sweep takes its measure.
    #[derive(Clone, Debug)]
    pub struct MeasurementSettings {
        /// A framework or a group of them; for mailboxes, any actor. Unset means all.
        pub of: Option<Path> => OF;

        /// How to sum up a level or a sample. Unset means a level's last value, or a sample's mean.
        pub statistic: Option<Statistic> => STATISTIC.advanced();

        /// The start of the window.
        pub from: Time => FROM.or("0secs").advanced();

        /// The end of the window. Unset means the end of the run.
        pub to: Option<Time> => TO.advanced();

        /// The what-if to run.
        pub what_if: Option<String> => WHAT_IF.format(WHAT_IF_NAME);
    }
}

settings! {
    /// The values with which an expectation passes.
    #[derive(Clone, Debug)]
    pub struct BoundSettings {
        /// The value expected.
        pub equals: Option<f64> => EQUALS.format(ANY_NUMBER);

        /// How far from `equals` still passes.
        pub tolerance: f64 => TOLERANCE.format(number(0.0, 1e18)).or("0.000001");

        /// The lowest value that passes.
        pub at_least: Option<f64> => AT_LEAST.format(ANY_NUMBER);

        /// The highest value that passes.
        pub at_most: Option<f64> => AT_MOST.format(ANY_NUMBER);
    }
}

settings! {
    /// The other runs that an expectation involves.
    #[derive(Clone, Debug)]
    pub struct ComparisonSettings {
        /// The bounds are multiples of the same measure under this other what-if.
        pub compare_with: Option<String> => COMPARE_WITH.format(WHAT_IF_NAME);
        /// The same, but under the scenario with no what-if.
        pub compare: bool => COMPARE.or("false").advanced();
        /// It must hold with each of this many seeds, from the scenario's seed up.
        pub seeds: u64 => SEEDS.format(integer(1, 100)).or("1");
    }
}

settings! {
    /// What a sweep varies, and what it shows.
    #[derive(Clone, Debug)]
    pub struct SweepSettings {
        /// The question, in words.
        pub title: String => TITLE.wide();

        /// The path of the setting to vary. In agents.*.count, the star moves every group.
        pub setting: Option<Path> => SETTING.required().wide();

        /// Other settings that take the same values, and so move with it.
        pub together_with: Vec<Path> => TOGETHER_WITH.advanced().wide();

        /// Its values, joined by commas.
        pub values: Vec<String> => VALUES.required().wide();

        /// Another setting, which makes a heat map.
        pub second_setting: Option<Path> => SECOND_SETTING.wide();

        /// Its values.
        pub second_values: Vec<String> => SECOND_VALUES.wide();

        /// Runs for each point, from the scenario's seed up.
        pub seeds: u64 => SEEDS.format(integer(1, 10_000)).or("1");

        /// What to show. Unset means the share of seeds with a finding.
        pub measure: Option<Measure> => MEASURE;

        /// Something else to show, in a chart of its own.
        pub second_measure: Option<Measure> => SECOND_MEASURE;

        /// Whom that is taken of. Unset means all.
        pub second_of: Option<Path> => SECOND_OF.advanced();

        /// How that is summed up.
        pub second_statistic: Option<Statistic> => SECOND_STATISTIC.advanced();

        /// The finding that marks the tipping point. Unset means any, or any check that fails.
        pub finding: Option<FindingKind> => FINDING;

        /// Changes to every run, as PATH=VALUE, such as a shorter duration.
        pub set: Vec<String> => SET.advanced().wide();
    }
}

settings! {
    /// The offers that one real framework was sent.
    #[derive(Clone, Debug)]
    pub struct ObservedSettings {
        /// SECONDS:COUNT for each message of offers, joined by commas.
        pub offers: Vec<String> => OFFERS.required();
    }
}
