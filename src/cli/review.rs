//! `import`, `sweep` and `report`.

use std::io::IsTerminal;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::Status;
use super::arguments::{ReportArguments, SweepArguments};
use super::input::{Input, read_bytes};
use super::output::Output;
use crate::analysis::experiment::parallel;
use crate::analysis::experiment::sweep::Plan;
use crate::analysis::experiment::trial::{Summary, Trial, Variant};
use crate::export::{Report, csv};
use crate::import::Options;
use crate::scenario::link::{Link, View};
use crate::scenario::questions::{Measurement, Sweep};
use crate::scenario::{Document, Measure, Path, Scenario, parse_assignment, split_list};
use crate::units::text::{join, listed, suggest};

pub fn import(
    arguments: &[String],
    options: &Options,
    output: &mut Output,
) -> Result<Status, String> {
    let imported = crate::import::import(
        &arguments
            .iter()
            .map(|argument| read_bytes(argument))
            .collect::<Result<Vec<_>, _>>()?,
        options,
    )?;
    for account in &imported.accounts {
        eprintln!("{}", account.file);
        account
            .parts()
            .into_iter()
            .for_each(|(part, lines)| lines.iter().for_each(|line| eprintln!("  {part}: {line}")));
    }
    output.line(imported.text.trim_end());
    Ok(Status::Fine)
}

/// Every variant is checked before any is run.
fn run_all(document: &Document, variants: &[Variant]) -> Result<Vec<Summary>, String> {
    let within = |variant: &Variant, why: String| {
        if variant.assignments.is_empty() {
            why
        } else {
            format!("With {}: {why}", join(&variant.assignments, ", "))
        }
    };
    variants.iter().try_for_each(|variant| {
        Trial::new(document, variant)
            .map(drop)
            .map_err(|why| within(variant, why))
    })?;
    let (done, shows_progress) = (AtomicUsize::new(0), std::io::stderr().is_terminal());
    let summaries = parallel::map(variants.iter().collect(), |variant| {
        let summary = Trial::run(document, variant);
        if shows_progress {
            eprint!(
                "\r{} of {} runs",
                done.fetch_add(1, Ordering::Relaxed) + 1,
                variants.len()
            );
        }
        summary
    });
    if shows_progress {
        eprintln!();
    }
    summaries.into_iter().collect()
}

fn named_sweep(name: Option<&str>, scenario: &Scenario) -> Result<Sweep, String> {
    scenario.sweeps.iter().find(|sweep| name.is_none_or(|name| name == sweep.name)).cloned().ok_or_else(|| match name {
        Some(name) => format!(
            "There is no sweep named `{name}`.{}",
            suggest(name, scenario.sweeps.iter().map(|sweep| &*sweep.name))
        ),
        None => "The scenario has no sweep of its own. Give one with --vary PATH=A,B,C or --seeds N.".into(),
    })
}

fn axis(text: &str) -> Result<(Path, Vec<String>), String> {
    let (path, values) = parse_assignment(text).map_err(|why| format!("--vary: {why}"))?;
    let values = Vec::from_iter(split_list(values, &[',']).map(|value| value.trim().to_owned()));
    if values.is_empty() {
        Err(format!("--vary {path} has no values. Write {path}=A,B,C."))
    } else {
        Ok((path, values))
    }
}

pub fn sweep(arguments: &SweepArguments, output: &mut Output) -> Result<Status, String> {
    let SweepArguments {
        variant,
        vary,
        name,
        seeds,
        measure,
        of,
        threads,
    } = arguments;
    let (input, scenario) = variant.open()?;
    let mut sweep = if name.is_none() && (!vary.is_empty() || seeds.is_some()) {
        Sweep {
            axes: vary
                .iter()
                .map(|text| axis(text))
                .collect::<Result<_, _>>()?,
            seeds: 1,
            what_if: scenario.what_if.clone(),
            ..Sweep::default()
        }
    } else {
        named_sweep(name.as_deref().or(input.view.sweep.as_deref()), &scenario)?
    };
    (sweep.seeds, sweep.what_if) = (
        seeds.unwrap_or(sweep.seeds),
        variant.what_if.clone().or(sweep.what_if),
    );
    sweep
        .assignments
        .extend(variant.assignments.iter().cloned());
    if let Some(name) = measure {
        let measure = Measure::named(name).ok_or_else(|| {
            format!(
                "`{name}` is not a measure.{}",
                suggest(name, Measure::NAMES.iter().copied())
            )
        })?;
        sweep.measured = Some(Measurement {
            measure,
            of: of.as_deref().map(str::parse).transpose()?,
            ..Measurement::default()
        });
    }
    let plan = Plan::new(sweep, &input.document)?;
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(threads.map_or(0, usize::from))
        .build()
        .map_err(|error| format!("The threads cannot be started: {error}."))?;
    let summaries = pool.install(|| run_all(&input.document, &plan.runs))?;
    output.line(csv(&plan.table(|run| summaries.get(run))).trim_end());
    output.flush();
    plan.results(|run| summaries.get(run))
        .conclusions()
        .iter()
        .filter(|_| !plan.sweep.axes.is_empty())
        .for_each(|conclusion| eprintln!("note: {conclusion}"));
    Ok(Status::Fine)
}

/// The baseline or a link's other side, and then what is set against it.
fn runs_to_report(document: &Document, chosen: Option<String>, view: &View) -> Vec<Option<String>> {
    let end = |what_if: Option<&str>| {
        document
            .scenario(what_if, &[])
            .map(|scenario| scenario.end)
            .ok()
    };
    let mut runs = match (chosen, view.compare.clone()) {
        (chosen, Some(other)) if chosen == view.what_if => vec![chosen, other],
        (Some(chosen), _) => vec![None, Some(chosen)],
        (None, _) => {
            let (alike, others): (Vec<_>, Vec<_>) = document
                .draft()
                .what_ifs()
                .into_iter()
                .map(|what_if| what_if.name)
                .partition(|name| end(Some(name)) == end(None));
            if !others.is_empty() {
                eprintln!(
                    "note: Left out, for a different duration: {}. Name one with --what-if.",
                    listed(&others, 5)
                );
            }
            std::iter::once(None)
                .chain(alike.into_iter().map(Some))
                .collect()
        }
    };
    runs.dedup();
    runs
}

pub fn report(arguments: &ReportArguments, output: &mut Output) -> Result<Status, String> {
    let (input, scenario) = arguments.variant.open()?;
    let Input { view, .. } = &input;
    let sweep = arguments.sweep.clone().or(view.sweep.clone());
    let mut assignments = arguments.variant.assignments.clone();
    // Written into the text, so that the report's link gives the same sweep.
    if let (Some(name), Some(what_if)) = (&sweep, &arguments.variant.what_if) {
        named_sweep(Some(name), &scenario)?;
        assignments.push(format!(
            "{}={}",
            Path::new(&["sweep", name, "what_if"]),
            toml_edit::Value::from(what_if)
        ));
    }
    let document = input.with_assignments(scenario.what_if.as_deref(), &assignments)?;
    let usual = (!scenario.observed.is_empty())
        .then_some(crate::scenario::Plot::Observed)
        .into_iter()
        .chain(Report::USUAL_PLOTS);
    let plots = view.plots.clone().unwrap_or_else(|| usual.collect());
    let variants = Vec::from_iter(
        runs_to_report(&document, scenario.what_if.clone(), view)
            .into_iter()
            .map(|what_if| Report::variant(what_if, &plots)),
    );
    let plan_of = |name| {
        let written = document
            .scenario(scenario.what_if.as_deref(), &[])
            .map_err(|problems| input.errors(&problems))?;
        Plan::new(named_sweep(Some(name), &written)?, &document)
    };
    let plan = sweep.as_deref().map(plan_of).transpose()?;
    let summaries = run_all(&document, &variants)?;
    let swept = plan
        .as_ref()
        .map(|plan| {
            run_all(&document, &plan.runs).map(|summaries| plan.results(|run| summaries.get(run)))
        })
        .transpose()?;
    let view = View {
        what_if: variants[0].what_if.clone(),
        compare: variants.get(1).map(|other| other.what_if.clone()),
        digest: Some(summaries[0].digest.clone()),
        sweep,
        ..view.clone()
    };
    let link = Link {
        text: document.text().into(),
        view,
    }
    .address(&arguments.base);
    let report = Report::new(
        &document,
        variants.iter().zip(&summaries).collect(),
        swept.as_ref(),
        link,
    );
    let text = if arguments.markdown {
        report.markdown()
    } else {
        report.html()
    };
    match &*arguments.output {
        "-" => output.line(text.trim_end()),
        path => std::fs::write(path, text)
            .map_err(|error| format!("{path} cannot be written: {error}."))?,
    }
    Ok(Status::Fine)
}
