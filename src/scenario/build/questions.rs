//! Story steps, expectations, sweeps and observed offers.

use super::Actors;
use crate::model::Key;
use crate::scenario::check::Record;
use crate::scenario::questions::{
    Expectation, Measurement, Observed, ObservedOffers, Reference, StoryStep, Sweep,
};
use crate::scenario::review::{Ask, Question, ValueRange};
use crate::scenario::settings::{
    BoundSettings, ComparisonSettings, ExpectationSettings, MeasurementSettings, ObservedSettings,
    SweepSettings, tables,
};
use crate::scenario::{Measure, MeasureKind, Path, Problems};
use crate::units::{Order, Time};

pub fn story(file: &Record, problems: &mut Problems) -> Vec<StoryStep> {
    let entries = file.entries(&tables::STORY).iter();
    entries.map(|entry| story_step(entry, problems)).collect()
}

pub fn expectations(file: &Record, problems: &mut Problems) -> Vec<Expectation> {
    let entries = file.entries(&tables::EXPECT).iter();
    entries
        .filter_map(|entry| expectation(entry, problems))
        .collect()
}

pub fn sweeps(file: &Record, problems: &mut Problems) -> Vec<Sweep> {
    let entries = file.entries(&tables::SWEEP).iter();
    entries.map(|entry| sweep(entry, problems)).collect()
}

/// The questions, in the order in which they are written.
pub fn review(file: &Record, problems: &mut Problems) -> Vec<Question> {
    let mut entries: Vec<&Record> = file.entries(&tables::QUESTION).iter().collect();
    entries.order_by_key(|entry| entry.span);
    entries
        .into_iter()
        .map(|entry| question(entry, problems))
        .collect()
}

pub fn observed(file: &Record, problems: &mut Problems) -> Vec<Observed> {
    let entries = file.entries(&tables::OBSERVED).iter();
    entries
        .map(|entry| observed_framework(entry, problems))
        .collect()
}

/// Notes each `select` or `of` that names nobody, among the steps and expectations that are about
/// this what-if.
///
/// These are not errors, because a dangling path must not stop someone from editing the cluster.
pub fn note_dangling_paths(
    file: &Record,
    what_if: Option<&str>,
    actors: &Actors,
    problems: &mut Problems,
) {
    let mut note = |entry: &Record, key: Key<Option<Path>>| {
        if let Some(path) = entry.get(key)
            && path.first() != tables::ROLES.name
            && let Err(message) = actors.check_path(&path)
        {
            entry.note(key, &message, problems);
        }
    };
    for step in file.entries(&tables::STORY) {
        if step.get(StoryStep::WHAT_IF).as_deref() == what_if {
            note(step, StoryStep::SELECT);
        }
    }
    for expectation in file.entries(&tables::EXPECT) {
        if expectation.get(MeasurementSettings::WHAT_IF).as_deref() == what_if {
            note(expectation, MeasurementSettings::OF);
        }
    }
}

fn story_step(entry: &Record, problems: &mut Problems) -> StoryStep {
    let mut step = StoryStep::read(&entry.values);
    let choices = step.choices.len();
    if step.answer.is_some_and(|answer| answer > choices as u64) {
        let message = match choices {
            0 => "There are no choices.".to_owned(),
            1 => "There is only 1 choice.".to_owned(),
            _ => format!("There are only {choices} choices."),
        };
        entry.error(StoryStep::ANSWER, &message, problems);
    }
    if entry.is_written(StoryStep::COMPARE_WITH) {
        step.compares = true;
    }
    step
}

/// Gives `None` if the `measure` is missing or invalid, which has been reported.
fn expectation(entry: &Record, problems: &mut Problems) -> Option<Expectation> {
    let bound_keys = [
        BoundSettings::EQUALS,
        BoundSettings::AT_LEAST,
        BoundSettings::AT_MOST,
    ];
    if !bound_keys.iter().any(|key| entry.is_written(*key)) {
        let message = "An expectation needs a bound: `equals`, `at_least` or `at_most`.";
        entry.error(BoundSettings::EQUALS, message, problems);
    }
    let claim = ExpectationSettings::read(&entry.values);
    let bounds = BoundSettings::read(&entry.values);
    let window = MeasurementSettings::read(&entry.values);
    let comparison = ComparisonSettings::read(&entry.values);
    let compares = comparison.compare || comparison.compare_with.is_some();
    if compares && comparison.compare_with == window.what_if {
        entry.error(
            ComparisonSettings::COMPARE_WITH,
            "This would compare a run with itself.",
            problems,
        );
    }
    Some(Expectation {
        reference: compares.then_some(Reference {
            what_if: comparison.compare_with,
        }),
        seeds: comparison.seeds,
        span: entry.span,
        name: entry.name().into(),
        title: claim.title,
        measurement: measurement(entry, claim.measure?, &window, problems),
        what_if: window.what_if,
        equals: bounds.equals,
        tolerance: bounds.tolerance,
        at_least: bounds.at_least,
        at_most: bounds.at_most,
    })
}

fn measurement(
    entry: &Record,
    measure: Measure,
    settings: &MeasurementSettings,
    problems: &mut Problems,
) -> Measurement {
    let measurement = Measurement {
        measure,
        of: settings.of.clone(),
        statistic: settings.statistic,
        from: settings.from,
        to: settings.to,
    };
    if settings.to.is_some_and(|to| to < settings.from) {
        let message = "The window ends before it starts.";
        entry.error(MeasurementSettings::TO, message, problems);
    }
    if settings.statistic.is_some() && measure.kind() == MeasureKind::Count {
        let message = format!("`{measure}` is a count over the window, so it takes no statistic.");
        entry.error(MeasurementSettings::STATISTIC, &message, problems);
    }
    if let Err(message) = measurement.check_subject() {
        entry.error(MeasurementSettings::OF, &message, problems);
    }
    measurement
}

fn sweep(entry: &Record, problems: &mut Problems) -> Sweep {
    let settings = SweepSettings::read(&entry.values);
    let window = MeasurementSettings::read(&entry.values);

    let mut axes = Vec::new();
    if let Some(path) = settings.setting {
        axes.push(Sweep::axis(path, &settings.values));
    }
    if let Some(path) = settings.second_setting {
        axes.push(Sweep::axis(path, &settings.second_values));
    }
    check_axis(
        entry,
        SweepSettings::SETTING,
        SweepSettings::VALUES,
        problems,
    );
    check_axis(
        entry,
        SweepSettings::SECOND_SETTING,
        SweepSettings::SECOND_VALUES,
        problems,
    );

    let second_measurement = settings.second_measure.map(|measure| Measurement {
        measure,
        of: settings.second_of,
        statistic: settings.second_statistic,
        from: window.from,
        to: window.to,
    });
    if let Some(Err(message)) = second_measurement.as_ref().map(Measurement::check_subject) {
        entry.error(SweepSettings::SECOND_OF, &message, problems);
    }
    let measure = settings.measure;
    Sweep {
        name: entry.name().into(),
        title: settings.title,
        axes,
        seeds: settings.seeds,
        measurement: measure.map(|measure| measurement(entry, measure, &window, problems)),
        second_measurement,
        together_with: settings.together_with,
        finding: settings.finding,
        what_if: window.what_if,
        assignments: settings.set,
    }
}

fn question(entry: &Record, problems: &mut Problems) -> Question {
    let question = Question::read(&entry.values, entry.name().into());
    if question.ask == Ask::Size {
        if question.vary.is_none() {
            let message = "Say which setting to search, such as agents.*.count.";
            entry.error(Question::VARY, message, problems);
        }
        if question.from.is_empty() || question.to.is_empty() {
            entry.error(
                Question::TO,
                "A search needs both `from` and `to`.",
                problems,
            );
        } else if let Err(message) = ValueRange::parse(&question.from, &question.to) {
            entry.error(Question::TO, &message, problems);
        }
    }
    question
}

/// Checks that a setting which a sweep varies has values to take.
fn check_axis(
    entry: &Record,
    setting: Key<Option<Path>>,
    values: Key<Vec<String>>,
    problems: &mut Problems,
) {
    if entry.get(setting).is_some() && entry.get(values).is_empty() {
        let message = format!("Give the values that `{}` is to take.", setting.name());
        entry.error(values, &message, problems);
    }
}

fn observed_framework(entry: &Record, problems: &mut Problems) -> Observed {
    let mut messages = Vec::new();
    for item in ObservedSettings::read(&entry.values).offers {
        if let Some(offers) = parse_observed_offers(&item) {
            messages.push(offers);
        } else {
            let message = format!("`{item}` is not SECONDS:COUNT, such as 6.1:24.");
            entry.error(ObservedSettings::OFFERS, &message, problems);
        }
    }
    messages.order();
    Observed {
        name: entry.name().into(),
        messages,
    }
}

/// Reads `SECONDS:COUNT`.
fn parse_observed_offers(text: &str) -> Option<ObservedOffers> {
    let (seconds, count) = text.split_once(':')?;
    let count: u32 = count.trim().parse().ok()?;
    Some(ObservedOffers {
        at: Time::ZERO + seconds.parse().ok()?,
        count: count.into(),
    })
}
