//! `offerlab sweep`, which runs every combination of some settings' values.

use super::arguments::SweepArguments;
use super::input::Input;
use super::output::note;
use super::{CommandResult, Output, Status, progress};
use crate::analysis::experiment::sweep::SweepPlan;
use crate::analysis::experiment::trial::{RunSummary, Trial};
use crate::export::csv;
use crate::model::settings::split_list;
use crate::scenario::questions::{Measurement, Sweep};
use crate::scenario::{Assignment, Document, Measure, Path, Scenario};
use crate::units::text::{join, suggest};

/// Prints a row of CSV for each run, and the tipping points as notes.
pub fn sweep(arguments: &SweepArguments, output: &mut Output) -> CommandResult {
    let (input, scenario) = arguments.variant.open()?;
    let sweep = chosen_sweep(arguments, &input, &scenario)?;
    let plan = SweepPlan::new(sweep, &input.document)?;

    let summaries = run_all(&plan, &input.document)?;

    let table = plan.table(|run| summaries.get(run));
    output.line(csv(&table).trim_end());
    output.flush();
    if !plan.sweep.axes.is_empty() {
        let results = plan.results(|run| summaries.get(run));
        note!("{}", results.scope);
        for conclusion in results.conclusions() {
            note!("{conclusion}");
        }
    }
    Ok(Status::Success)
}

/// The summaries of the plan's runs, in their order.
fn run_all(plan: &SweepPlan, document: &Document) -> CommandResult<Vec<RunSummary>> {
    // A bad value in the last point should not be found only after all the others have run.
    for variant in plan.runs.iter().step_by(plan.sweep.seeds as usize) {
        if let Err(error) = Trial::new(document, variant) {
            return Err(match &variant.assignments[..] {
                [] => error.into(),
                changes => format!("With {}: {error}", join(changes, ", ")).into(),
            });
        }
    }
    let results =
        progress::map_with_progress(&plan.runs, "runs", |variant| Trial::run(document, variant));
    let summaries: Result<Vec<RunSummary>, String> = results.into_iter().collect();
    Ok(summaries?)
}

/// The sweep that the flags describe, or one of the scenario's own with the flags applied to it.
fn chosen_sweep(
    arguments: &SweepArguments,
    input: &Input,
    scenario: &Scenario,
) -> CommandResult<Sweep> {
    let is_described_by_flags = !arguments.vary.is_empty() || arguments.seeds.is_some();
    let mut sweep = if is_described_by_flags && arguments.name.is_none() {
        let axes = arguments.vary.iter().map(|text| parse_axis(text));
        Sweep {
            axes: axes.collect::<CommandResult<_>>()?,
            seeds: 1,
            what_if: scenario.what_if.clone(),
            ..Sweep::default()
        }
    } else {
        match arguments.name.as_ref().or(input.view.sweep.as_ref()) {
            Some(name) => named_sweep(name, scenario)?,
            None => first_sweep(scenario)?,
        }
    };

    if let Some(seeds) = arguments.seeds {
        sweep.seeds = seeds;
    }
    if let Some(what_if) = &arguments.variant.what_if {
        sweep.what_if = Some(what_if.clone());
    }
    sweep
        .assignments
        .extend_from_slice(&arguments.variant.assignments);
    if let Some(measure) = &arguments.measure {
        sweep.measurement = Some(parse_measurement(measure, arguments.of.as_deref())?);
    }
    if let Some(measure) = &arguments.second_measure {
        sweep.second_measurement =
            Some(parse_measurement(measure, arguments.second_of.as_deref())?);
    }
    for setting in &arguments.together_with {
        sweep.together_with.push(setting.parse()?);
    }
    Ok(sweep)
}

pub fn named_sweep(name: &str, scenario: &Scenario) -> CommandResult<Sweep> {
    if let Some(sweep) = scenario.sweeps.iter().find(|sweep| sweep.name == name) {
        return Ok(sweep.clone());
    }
    let suggestion = suggest(
        name,
        scenario.sweeps.iter().map(|sweep| sweep.name.as_str()),
    );
    Err(format!("There is no sweep named `{name}`.{suggestion}").into())
}

fn first_sweep(scenario: &Scenario) -> CommandResult<Sweep> {
    const NO_SWEEP: &str =
        "The scenario has no sweep of its own. Give one with --vary PATH=A,B,C or --seeds N.";
    Ok(scenario.sweeps.first().ok_or(NO_SWEEP)?.clone())
}

/// Reads the `PATH=A,B,C` of one `--vary`.
fn parse_axis(text: &str) -> CommandResult<(Path, Vec<String>)> {
    let Assignment { path, value } =
        Assignment::parse(text).map_err(|error| format!("--vary: {error}"))?;
    let values: Vec<&str> = split_list(value, &[',']).collect();
    if values.is_empty() {
        return Err(format!("--vary {path} has no values. Write {path}=A,B,C.").into());
    }
    Ok(Sweep::axis(path, &values))
}

fn parse_measurement(name: &str, of: Option<&str>) -> CommandResult<Measurement> {
    let Some(measure) = Measure::named(name) else {
        let suggestion = suggest(name, Measure::NAMES.iter().copied());
        return Err(format!("`{name}` is not a measure.{suggestion}").into());
    };
    let of = of.map(str::parse::<Path>).transpose()?;
    Ok(Measurement {
        measure,
        of,
        ..Measurement::default()
    })
}
