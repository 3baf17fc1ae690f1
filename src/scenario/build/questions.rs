//! Story steps, expectations, sweeps and observed offers.

use super::time;
use crate::scenario::check::Record;
use crate::scenario::questions::{Expectation, Measurement, Observed, StoryStep, Sweep};
use crate::scenario::{Measure, MeasureKind, Path, Plot, Problems};
use crate::units::Order;
use crate::units::Time;

pub fn story_step(entry: &Record, problems: &mut Problems) -> StoryStep {
    let (choices, answer): (Vec<String>, Option<u64>) = (entry.get("choices"), entry.get("answer"));
    if answer.is_some_and(|answer| answer > choices.len() as u64) {
        entry.error(
            "answer",
            format!("There are only {} choices.", choices.len()),
            problems,
        );
    }
    StoryStep {
        ask: entry.get("ask"),
        choices,
        answer,
        then: time(entry, "then"),
        title: entry.get("title"),
        text: entry.get("text"),
        at: time(entry, "at"),
        stop_on: entry.get("stop_on"),
        what_if: entry.get("what_if"),
        compare: (entry.get("compare") || entry.is_written("compare_with"))
            .then(|| entry.get("compare_with")),
        select: entry.get("select"),
        plots: entry
            .get::<Vec<String>>("plots")
            .iter()
            .filter_map(|name| Plot::parse(name).ok())
            .collect(),
        from: time(entry, "from"),
        to: time(entry, "to"),
    }
}

fn measured(entry: &Record, problems: &mut Problems) -> Option<Measurement> {
    let measure = entry.get::<Option<Measure>>("measure")?;
    let measured = Measurement {
        measure,
        of: entry.get("of"),
        statistic: entry.get("statistic"),
        from: time(entry, "from").unwrap_or_default(),
        to: time(entry, "to"),
    };
    if measured.to.is_some_and(|to| to < measured.from) {
        entry.error("to", "The window ends before it starts.".into(), problems);
    }
    if measured.statistic.is_some() && measure.nature() == MeasureKind::Count {
        entry.error(
            "statistic",
            format!(
                "`{}` is a count over the window, so it takes no statistic.",
                measure.name()
            ),
            problems,
        );
    }
    if let Err(why) = measured.check_subject() {
        entry.error("of", why, problems);
    }
    Some(measured)
}

pub fn expectation(entry: &Record, problems: &mut Problems) -> Expectation {
    if !["equals", "at_least", "at_most"]
        .iter()
        .any(|bound| entry.is_written(bound))
    {
        entry.error(
            "equals",
            "An expectation needs a bound: `equals`, `at_least` or `at_most`.".into(),
            problems,
        );
    }
    Expectation {
        place: entry.place,
        name: entry.name().into(),
        title: entry.get("title"),
        measured: measured(entry, problems).unwrap_or_default(),
        what_if: entry.get("what_if"),
        equals: entry.get("equals"),
        tolerance: entry.get("tolerance"),
        at_least: entry.get("at_least"),
        at_most: entry.get("at_most"),
    }
}

pub fn sweep(entry: &Record, problems: &mut Problems) -> Sweep {
    let mut axes = Vec::new();
    for (setting, key) in [("setting", "values"), ("second_setting", "second_values")] {
        match (
            entry.get::<Option<Path>>(setting),
            entry.get::<Vec<String>>(key),
        ) {
            (Some(_), values) if values.is_empty() => entry.error(
                key,
                format!("Give the values that `{setting}` is to take."),
                problems,
            ),
            (Some(path), values) => axes.push((path, values)),
            (None, _) => {}
        }
    }
    Sweep {
        name: entry.name().into(),
        title: entry.get("title"),
        axes,
        seeds: entry.get("seeds"),
        measured: measured(entry, problems),
        finding: entry.get("finding"),
        what_if: entry.get("what_if"),
        assignments: entry.get("set"),
    }
}

pub fn observed(entry: &Record, problems: &mut Problems) -> Observed {
    let mut offers = Vec::new();
    for item in entry.get::<Vec<String>>("offers") {
        let message = item.split_once(':').and_then(|(at, count)| {
            Some((
                Time::ZERO + at.parse().ok()?,
                count.trim().parse::<u32>().ok()?.into(),
            ))
        });
        match message {
            Some(message) => offers.push(message),
            None => entry.error(
                "offers",
                format!("`{item}` is not SECONDS:COUNT, such as 6.1:24."),
                problems,
            ),
        }
    }
    offers.order();
    Observed {
        name: entry.name().into(),
        offers,
    }
}
