//! The `offerlab` command. Results go to standard output and notes to standard error.

mod advice;
mod arguments;
mod input;
mod output;
mod review;

use crate::analysis::{Outcome, verify};
use crate::engine::{MetricsReply, Moment, Simulation};
use crate::export;
use crate::logs::log_of;
use crate::protocol::Actor;
use crate::scenario::link::{Link, View};
use crate::scenario::{Path, Scenario, gallery};
use crate::units::text::counted;
use crate::units::{Duration, Time};
use arguments::{Cli, Command, Variant};
use clap::Parser;
use input::Input;
use output::Output;
use std::process::ExitCode;
use std::rc::Rc;

/// Worst last. The numbers are the exit statuses.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Status {
    Fine = 0,
    Failed = 1,
    BadInput = 2,
}

pub fn main() -> ExitCode {
    let command = Cli::parse().command;
    let mut output = Output::new(matches!(
        command,
        Command::Check { .. } | Command::Replay { .. }
    ));
    let result = match command {
        Command::Run {
            variant,
            json,
            log,
            log_of,
        } => run(
            &variant,
            json,
            log_of.as_deref().or(log.then_some("master")),
            &mut output,
        ),
        Command::Metrics {
            variant,
            at,
            of,
            timeout,
        } => metrics(&variant, at, &of, timeout, &mut output),
        Command::Check {
            scenarios,
            assignments,
        } => {
            let statuses = scenarios
                .iter()
                .map(|scenario| reported(check(scenario, &assignments, &mut output)));
            Ok(statuses.fold(Status::Fine, Status::max))
        }
        Command::Explain {
            variant,
            framework,
            at,
        } => advice::explain(&variant, &framework, at, &mut output),
        Command::Advise { variant } => advice::advise(&variant, &mut output),
        Command::Link { variant, base } => link(&variant, &base, &mut output),
        Command::Sweep(arguments) => review::sweep(&arguments, &mut output),
        Command::Report(arguments) => review::report(&arguments, &mut output),
        Command::Import {
            files,
            anonymize,
            as_what_if,
        } => review::import(
            &files,
            &crate::import::Options {
                base: None,
                as_what_if,
                anonymize,
            },
            &mut output,
        ),
        Command::Replay { trace } => replay(&trace, &mut output),
        Command::Gallery { name } => list_gallery(name.as_deref(), &mut output),
    };
    output.flush();
    ExitCode::from(reported(result) as u8)
}

fn reported(result: Result<Status, String>) -> Status {
    result.unwrap_or_else(|errors| {
        errors.lines().for_each(|error| eprintln!("error: {error}"));
        Status::BadInput
    })
}

impl Variant {
    fn open(&self) -> Result<(Input, Rc<Scenario>), String> {
        let input = Input::open(&self.scenario)?;
        let scenario = input.scenario(
            self.what_if.as_deref().or(input.view.what_if.as_deref()),
            &self.assignments,
        )?;
        Ok((input, Rc::new(scenario)))
    }
}

/// The one actor that a path, or a bare name, stands for.
fn one_actor(text: &str, scenario: &Scenario) -> Result<Actor, String> {
    let path: Path = text.parse()?;
    let paths = [
        path.clone(),
        Path::new(&["frameworks", text]),
        Path::new(&["agents", text]),
    ];
    match paths
        .iter()
        .map(|path| scenario.actors_at(path))
        .find(|actors| !actors.is_empty())
        .as_deref()
    {
        Some([actor]) => Ok(*actor),
        Some([first, ..]) => Err(format!(
            "`{text}` is a group. Name one member, such as {}.",
            scenario.name_of(*first)
        )),
        _ => Err(scenario.nobody_at(if path.0.len() == 1 { &paths[1] } else { &path })),
    }
}

/// A time within the run, which is its end if none is given.
fn time_in(scenario: &Scenario, at: Option<Duration>) -> Result<Time, String> {
    let time = at.map_or(scenario.end, |at| Time::ZERO + at);
    if time > scenario.end {
        Err(format!(
            "--at is past the end of the run, which is at {}.",
            scenario.end - Time::ZERO
        ))
    } else {
        Ok(time)
    }
}

fn metrics(
    variant: &Variant,
    at: Option<Duration>,
    of: &str,
    timeout: Duration,
    output: &mut Output,
) -> Result<Status, String> {
    let (_, scenario) = variant.open()?;
    let (actor, time) = (one_actor(of, &scenario)?, time_in(&scenario, at)?);
    if actor.agent().is_some() {
        return Err("An agent's metrics are not modelled. Ask the master or a framework.".into());
    }
    let mut simulation = Simulation::new(scenario.config.clone());
    simulation.run_to(Moment::after(time), u64::MAX, &mut ());
    if let Some(limit) = simulation.stopped_by() {
        return Err(format!(
            "The run stopped before {}, because {}.",
            time.clock(0),
            limit.explain(&scenario)
        ));
    }
    let answer = simulation.probe(actor, time, timeout);
    eprintln!("note: {}", MetricsReply::verdict(answer.as_ref(), timeout));
    let metrics = answer
        .into_iter()
        .flat_map(|answer| answer.metrics)
        .map(|(key, value)| (key, crate::units::text::json_number(value)));
    output.line(&format!(
        "{:#}",
        serde_json::Value::Object(metrics.collect())
    ));
    Ok(Status::Fine)
}

fn run(
    variant: &Variant,
    json: bool,
    log: Option<&str>,
    output: &mut Output,
) -> Result<Status, String> {
    let (input, scenario) = variant.open()?;
    let outcome = match log {
        Some(path) => Outcome::of(
            scenario.clone(),
            &mut *log_of(one_actor(path, &scenario)?, &scenario, |_, line| {
                output.line(line)
            }),
        ),
        None => Outcome::of(scenario.clone(), &mut ()),
    };
    if json {
        output.line(&format!("{:#}", export::json(&outcome)));
    } else if log.is_none() {
        output.line(export::summary(&outcome).trim_end());
    }
    output.flush();
    outcome
        .run
        .stop_notice()
        .into_iter()
        .for_each(|notice| eprintln!("note: {notice}"));
    let is_senders_run = scenario.what_if == input.view.what_if && variant.assignments.is_empty();
    if let Some(theirs) = input
        .view
        .digest
        .filter(|theirs| is_senders_run && *theirs != outcome.run.digest())
    {
        eprintln!(
            "note: The link's digest is {theirs}. This release computes a different result from the sender's."
        );
    }
    Ok(Status::Fine)
}

fn check(argument: &str, assignments: &[String], output: &mut Output) -> Result<Status, String> {
    let input = Input::open(argument)?;
    input.scenario(None, assignments)?;
    let verdicts =
        verify(&input.document, assignments).map_err(|problems| input.errors(&problems))?;
    for verdict in &verdicts {
        let expectation = &verdict.expectation;
        let what_if = expectation
            .what_if
            .as_ref()
            .map_or_else(String::new, |name| format!(" [{name}]"));
        let mark = if verdict.passed() { "ok  " } else { "FAIL" };
        output.line(&format!(
            "{mark} {}{what_if}: {}",
            expectation.name,
            verdict.evidence()
        ));
    }
    let failed = verdicts.iter().filter(|verdict| !verdict.passed()).count();
    output.line(&match verdicts.len() {
        0 => format!("{}: valid, with no expectations to check", input.name),
        count => format!(
            "{}: {}, {failed} failed",
            input.name,
            counted(count as u64, "expectation")
        ),
    });
    output.flush();
    Ok(if failed == 0 {
        Status::Fine
    } else {
        Status::Failed
    })
}

fn link(variant: &Variant, base: &str, output: &mut Output) -> Result<Status, String> {
    let input = Input::open(&variant.scenario)?;
    let what_if = variant.what_if.clone().or(input.view.what_if.clone());
    let scenario = input.scenario(what_if.as_deref(), &variant.assignments)?;
    let text = input
        .with_assignments(what_if.as_deref(), &variant.assignments)?
        .text()
        .into();
    let digest = Some(Outcome::of(Rc::new(scenario), &mut ()).run.digest());
    output.line(
        &Link {
            text,
            view: View {
                what_if,
                digest,
                ..input.view
            },
        }
        .address(base),
    );
    Ok(Status::Fine)
}

fn replay(argument: &str, output: &mut Output) -> Result<Status, String> {
    let (name, text) = input::read(argument)?;
    let mut status = Status::Fine;
    let result = crate::replay::replay(&text, |replayed| {
        output.line(&replayed.line.to_string());
        for key in replayed.differences {
            eprintln!(
                "{name}: line {}: The computed `{key}` differs from the recorded one.",
                replayed.number
            );
            status = Status::Failed;
        }
    });
    result
        .map(|()| status)
        .map_err(|why| format!("{name}: {why}"))
}

fn list_gallery(name: Option<&str>, output: &mut Output) -> Result<Status, String> {
    match name {
        Some(name) => output.line(gallery::find(name)?.trim_end()),
        None => gallery::titles()
            .for_each(|(name, title, _)| output.line(&format!("{name:<20} {title}"))),
    }
    Ok(Status::Fine)
}
