//! Whether an expectation holds, given what was measured for it, and the words for that.

use crate::scenario::questions::Expectation;
use crate::units::text::decimal;

/// An expectation, with what was measured for it.
pub struct Verdict {
    pub expectation: Expectation,
    /// There is at least one.
    pub by_seed: Vec<Readings>,
}

/// What was measured with one seed.
pub struct Readings {
    pub seed: u64,
    pub own: Reading,
    /// The same measure in the run that the expectation compares with, if it does.
    pub reference: Option<Reading>,
}

pub type Reading = Result<f64, NoValue>;

/// Why an expectation's measure has no value. The expectation then fails.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum NoValue {
    #[error("the run stopped early, at a limit")]
    StoppedEarly,
    #[error("the run is waiting for its player")]
    AwaitsPlayer,
    /// This holds the rest of a sentence that begins "The run stopped because".
    #[error("the run stopped at an error")]
    Error(String),
    #[error("nothing of the kind happened in the window")]
    NoSample,
}

impl Verdict {
    /// Returns whether, with every seed, there is a value that is within all of the bounds.
    pub fn passed(&self) -> bool {
        self.by_seed.iter().all(|readings| self.holds(readings))
    }

    /// Says why a run that it needs has failed, if one has.
    pub fn error(&self) -> Option<String> {
        self.by_seed.iter().find_map(|readings| {
            let mut all = readings.reference.iter().chain([&readings.own]);
            let why = all.find_map(|reading| match reading {
                Err(NoValue::Error(why)) => Some(why),
                _ => None,
            })?;
            Some(match self.by_seed.len() {
                1 => format!("The run stopped, because {why}"),
                _ => format!("The run with seed {} stopped, because {why}", readings.seed),
            })
        })
    }

    /// Returns words such as `offers of frameworks.a is 3, expected at least 5`.
    pub fn evidence(&self) -> String {
        let failures = self.by_seed.iter().filter(|readings| !self.holds(readings));
        let shown = failures.clone().next().unwrap_or(&self.by_seed[0]);
        let words = format!(
            "{} {}, expected {}",
            self.expectation.measurement,
            self.found(shown),
            self.bounds()
        );
        let seeds = self.by_seed.len();
        let seed = shown.seed;
        match failures.count() {
            _ if seeds == 1 => words,
            0 => format!("it holds with all {seeds} seeds; with seed {seed}, {words}"),
            failed => format!("it fails with {failed} of {seeds} seeds; with seed {seed}, {words}"),
        }
    }

    /// The bounds are multiplied, and the value is not divided, so that a reference of 0 works.
    fn holds(&self, readings: &Readings) -> bool {
        let (&Ok(value), &Ok(unit)) = (
            &readings.own,
            readings.reference.as_ref().unwrap_or(&Ok(1.0)),
        ) else {
            return false;
        };
        let expected = &self.expectation;
        let is_close_to = |wanted: f64| (value - wanted * unit).abs() <= expected.tolerance * unit;
        expected.equals.is_none_or(is_close_to)
            && expected.at_least.is_none_or(|min| value >= min * unit)
            && expected.at_most.is_none_or(|max| value <= max * unit)
    }

    fn found(&self, readings: &Readings) -> String {
        let value = match &readings.own {
            Ok(value) => *value,
            Err(why) => return format!("has no value ({why})"),
        };
        let reference = self.expectation.reference.as_ref();
        let other = reference
            .and_then(|reference| reference.what_if.as_deref())
            .unwrap_or("the baseline");
        match &readings.reference {
            None => format!("is {}", decimal(value, 4)),
            Some(Err(why)) => format!(
                "is {}, and has no value under {other} ({why})",
                decimal(value, 4)
            ),
            Some(Ok(0.0)) => format!("is {}, against 0 under {other}", decimal(value, 4)),
            Some(Ok(unit)) => format!(
                "is {}, which is {} times the {} under {other}",
                decimal(value, 4),
                decimal(value / unit, 4),
                decimal(*unit, 4)
            ),
        }
    }

    fn bounds(&self) -> String {
        let expected = &self.expectation;
        let mut bounds = Vec::new();
        bounds.extend(expected.equals.map(|wanted| wanted.to_string()));
        bounds.extend(expected.at_least.map(|min| format!("at least {min}")));
        bounds.extend(expected.at_most.map(|max| format!("at most {max}")));
        let unit = if expected.reference.is_some() {
            " times"
        } else {
            ""
        };
        bounds.join(" and ") + unit
    }
}
