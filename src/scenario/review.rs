//! The questions of a design review, as the file asks them.
//!
//! `analysis::experiment::review` answers them.

use super::Path;
use crate::model::settings::format::{CPUS, PERIOD, POSITIVE, WHAT_IF_NAME, integer, number};
use crate::model::settings::settings;
use crate::model::{INSTANCES, choices};
use crate::units::text::decimal;
use crate::units::{Duration, Scalar, Time};

choices! {
    /// What a question asks.
    Ask {
        /// Can we lose any one zone, rack or host?
        Survive = "survive",
        /// What is the smallest or the largest value of a setting that will do?
        Size = "size",
        /// Will a deployment fit, and how long will it take?
        Deploy = "deploy",
        /// Can we take every agent out in turn, and how many at a time?
        Patch = "patch",
        /// Does any work wait too long?
        Starve = "starve",
    }
}

const SURVIVE: &str = Ask::Survive.name();
const SIZE: &str = Ask::Size.name();
const DEPLOY: &str = Ask::Deploy.name();
const PATCH: &str = Ask::Patch.name();
const STARVE: &str = Ask::Starve.name();

/// A question may have this many seeds.
pub const MAX_SEEDS: u64 = 20;

settings! {
    /// One question of a design review. Each kind reads only some of the settings.
    #[derive(Clone, Debug, PartialEq)]
    pub struct Question {
        /// What it asks.
        pub ask: Ask => ASK.required();

        /// The question in your own words. Unset means the usual ones.
        pub title: String => TITLE.wide().advanced();

        /// The what-if that it is about. Unset means the baseline.
        pub what_if: Option<String> => WHAT_IF.format(WHAT_IF_NAME);

        /// The attribute whose values fail one at a time, or `host`.
        pub by: String => BY.or("zone").only_for(&[SURVIVE]);

        /// The path of the setting to search. In agents.*.count, the star moves every group.
        pub vary: Option<Path> => VARY.wide().only_for(&[SIZE]);

        /// The lowest value to try, such as 1, 0.5 or 4GB.
        pub from: String => FROM.only_for(&[SIZE]);

        /// The highest value to try, in the same unit. The search is as fine as the two are written.
        pub to: String => TO.only_for(&[SIZE]);

        /// Look for the largest value that will do, and not the smallest.
        pub largest: bool => LARGEST.or("false").only_for(&[SIZE]);

        /// The app to deploy, or the agents to patch. Unset means the scenario's own deploy
        /// events, or every agent.
        pub target: Option<Path> => TARGET.wide().only_for(&[DEPLOY, PATCH]);

        /// The app's new size. Unset means no change.
        pub instances: Option<u64> => INSTANCES.format(INSTANCES).only_for(&[DEPLOY]);

        /// The CPUs for each new instance. Unset means no change.
        pub cpus: Option<Scalar> => CPUS.format(CPUS).only_for(&[DEPLOY]);

        /// The memory for each new instance. Unset means no change.
        pub mem: Option<Scalar> => MEM.only_for(&[DEPLOY]);

        /// How long each agent is out for its patch.
        pub time_out: Duration => FOR.named("for").format(PERIOD).or("2mins").only_for(&[PATCH]);

        /// The part of each service that must keep running. A single instance is excused.
        pub keep: f64 => KEEP.format(number(0.0, 1.0)).or("0.5").only_for(&[PATCH]);

        /// How many agents are out at a time. Unset looks for the most.
        pub batch: Option<u64> => BATCH.format(POSITIVE).only_for(&[PATCH]);

        /// The longest that a recovery, a deployment or a wait may take. Unset means any time,
        /// but 2mins for a wait, and less than `for` while patching.
        pub within: Option<Duration> =>
            WITHIN.format(PERIOD).only_for(&[SURVIVE, DEPLOY, PATCH, STARVE]);

        /// When the failure, the deployment or the patching begins. Unset means a third of the
        /// way through the run, and no sooner than 1mins.
        pub at: Option<Time> => AT.advanced().only_for(&[SURVIVE, DEPLOY, PATCH]);

        /// How many seeds to try, from the scenario's seed up.
        pub seeds: u64 => SEEDS.format(integer(1, MAX_SEEDS)).or("3").advanced();

        /// Changes to every run, as PATH=VALUE.
        pub assignments: Vec<String> => SET.named("set").advanced().wide();

        /// Whether an unwelcome answer fails `offerlab check` and `offerlab review`.
        pub is_gate: bool => GATE.named("gate").or("true").advanced();
    }
    given {
        /// The name of its entry.
        pub name: String,
    }
}

impl Question {
    /// A question with every setting at its default.
    #[cfg(not(target_arch = "wasm32"))]
    pub fn asking(ask: Ask) -> Self {
        let defaults = crate::model::settings::Values::defaults(Self::SETTINGS, Default::default());
        Self {
            ask,
            ..Self::read(&defaults, ask.name().into())
        }
    }

    /// Whether it fails one agent at a time, whatever their attributes.
    pub fn is_by_host(&self) -> bool {
        matches!(self.by.trim(), "host" | "hostname" | "agent")
    }

    /// What fails, such as `zone`.
    pub fn domain_noun(&self) -> &str {
        if self.is_by_host() {
            "host"
        } else {
            self.by.trim()
        }
    }

    /// The question in the user's words, or else in ours.
    pub fn in_words(&self) -> String {
        if !self.title.trim().is_empty() {
            return self.title.clone();
        }
        match self.ask {
            Ask::Survive => format!("Can we lose any one {}?", self.domain_noun()),
            Ask::Size => self.search_in_words(),
            Ask::Deploy => match &self.target {
                Some(app) => format!(
                    "Will a deploy of {} fit, and how long will it take?",
                    app.last()
                ),
                None => "Will this deploy fit, and how long will it take?".into(),
            },
            Ask::Patch => match self.batch {
                Some(batch) => format!("Can we patch every agent, {batch} at a time?"),
                None => "Can we patch every agent, and how many at a time?".into(),
            },
            Ask::Starve => "Does anyone starve?".into(),
        }
    }

    fn search_in_words(&self) -> String {
        let path = self.vary.clone().unwrap_or_default();
        match (&path.keys()[..], self.largest) {
            (["agents", _, "count"], false) => "How few agents will do?".into(),
            (["roles", team, "guarantee" | "limit", ..], true) => {
                format!("How large a quota can {team} have?")
            }
            (_, false) => format!("How small can {} be?", path.as_typed()),
            (_, true) => format!("How large can {} be?", path.as_typed()),
        }
    }
}

/// Evenly spaced values of a setting, such as `cpus:10` to `cpus:200`, or `0.5` to `4.0`.
#[derive(Clone, Debug, PartialEq)]
pub struct ValueRange {
    lowest: WrittenNumber,
    /// How many values there are.
    pub count: u64,
}

/// A number as it was typed, with whatever stands around it.
#[derive(Clone, Debug, PartialEq)]
struct WrittenNumber {
    before: String,
    number: f64,
    decimals: usize,
    after: String,
}

impl ValueRange {
    /// No search is finer than this.
    const MAX_DECIMALS: usize = 3;
    const MAX_NUMBER: f64 = 1e12;

    /// Reads the two ends of a range. The error is a message for the user.
    pub fn parse(from: &str, to: &str) -> Result<Self, String> {
        let mut lowest = WrittenNumber::parse(from)?;
        let highest = WrittenNumber::parse(to)?;
        if lowest.before != highest.before || !lowest.after.eq_ignore_ascii_case(&highest.after) {
            return Err(format!("Write `{from}` and `{to}` in the same unit."));
        }
        if lowest.number > highest.number {
            return Err(format!(
                "The range runs backwards, from `{from}` down to `{to}`."
            ));
        }
        lowest.decimals = lowest.decimals.max(highest.decimals);
        let steps = (highest.number - lowest.number) * lowest.steps_in_one();
        Ok(Self {
            lowest,
            count: steps.round() as u64 + 1,
        })
    }

    /// The number in the value at this position, counting from 0.
    pub fn number_at(&self, position: u64) -> f64 {
        let steps_in_one = self.lowest.steps_in_one();
        ((self.lowest.number * steps_in_one).round() + position as f64) / steps_in_one
    }

    /// The value at this position, as `--set` takes it.
    pub fn text_at(&self, position: u64) -> String {
        let number = decimal(self.number_at(position), self.lowest.decimals);
        format!("{}{number}{}", self.lowest.before, self.lowest.after)
    }
}

impl WrittenNumber {
    fn parse(text: &str) -> Result<Self, String> {
        let text = text.trim();
        let unreadable =
            || format!("`{text}` is not one number, such as 20, 0.5, 4GB or cpus:100.");
        let start = text.rfind(':').map_or(0, |colon| colon + 1);
        let (before, rest) = text.split_at(start);
        let digits = rest.trim_end_matches(char::is_alphabetic);
        let after = &rest[digits.len()..];
        let digits = digits.trim();
        let is_plain = digits
            .chars()
            .all(|letter| letter.is_ascii_digit() || letter == '.');
        let number: f64 = digits.parse().map_err(|_| unreadable())?;
        let decimals = digits
            .split_once('.')
            .map_or(0, |(_, fraction)| fraction.len());
        if !is_plain {
            return Err(unreadable());
        }
        if number > ValueRange::MAX_NUMBER || decimals > ValueRange::MAX_DECIMALS {
            return Err(format!(
                "`{text}` has more than 12 digits, or more than 3 decimals."
            ));
        }
        Ok(Self {
            before: before.into(),
            number,
            decimals,
            after: after.into(),
        })
    }

    fn steps_in_one(&self) -> f64 {
        10u64.pow(self.decimals as u32) as f64
    }
}

#[cfg(test)]
mod tests {
    use super::ValueRange;

    #[test]
    fn a_range_is_as_fine_as_its_ends_are_written() {
        let halves = ValueRange::parse("0.5", "2").unwrap();
        assert_eq!((halves.count, halves.text_at(2)), (16, "0.7".into()));
        let quota = ValueRange::parse("cpus:10", "cpus:200").unwrap();
        assert_eq!((quota.count, quota.text_at(190)), (191, "cpus:200".into()));
        assert_eq!(ValueRange::parse("4GB", "8 gb").unwrap().text_at(1), "5GB");
    }

    #[test]
    fn a_range_that_would_be_misread_is_refused() {
        for (from, to) in [
            ("512MB", "8GB"),
            ("9", "1"),
            ("1", "1,000"),
            ("-1", "1"),
            ("", "1"),
        ] {
            assert!(ValueRange::parse(from, to).is_err(), "{from} to {to}");
        }
    }
}
