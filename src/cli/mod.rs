//! The `offerlab` command, which runs the same simulator as the page.
//!
//! [`arguments`] declares the commands and their flags, and [`main`] hands each command to the
//! file that is named for it. [`input`] finds the scenario that an argument names: a file, a
//! gallery entry, a share link or standard input.
//!
//! Other programs rely on what is printed here, so these things must always hold:
//!
//! - Results go to standard output, through [`Output`]. Notes and errors go to standard error.
//! - The exit status is one of [`Status`].
//! - Commands, flags, JSON keys and CSV columns are added, but never renamed or removed.

mod advise;
mod arguments;
mod check;
mod explain;
mod gallery;
mod grade;
mod import;
mod input;
mod link;
mod metrics;
mod output;
mod progress;
mod questions;
mod replay;
mod report;
mod review;
mod run;
mod sweep;
mod variant;

use std::error::Error;
use std::process::ExitCode;

use clap::Parser;

use crate::scenario::Exercise;
use arguments::{Cli, Command};
use output::{ClosedPipe, Output, print_to_stderr};

/// How a command ended. The numbers are the exit statuses, and a larger one is worse.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Status {
    Success = 0,
    /// An expectation failed, an answer is unwelcome, or a replay differs from its recording.
    Failed = 1,
    BadInput = 2,
}

/// Any reason to refuse a command. It is only ever printed, so its type does not matter.
type CommandError = Box<dyn Error + Send + Sync>;
type CommandResult<T = Status> = Result<T, CommandError>;

/// A script can nest values so deeply that freeing them would overflow an ordinary stack, and one
/// such submission would end the grading of a whole class. Only what is used of this is mapped.
const STACK_BYTES: usize = 256 << 20;

/// Runs the command that the process's arguments name.
pub fn main() -> ExitCode {
    let command = Cli::parse().command;
    let threads = match &command {
        Command::Sweep(arguments) => arguments.threads,
        _ => None,
    };
    // With 0, there is a thread for each core.
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.unwrap_or(0).into());
    match pool.stack_size(STACK_BYTES).build() {
        Ok(pool) => pool.install(|| run_command(command)),
        Err(error) => ExitCode::from(status_of(Err(error.into())) as u8),
    }
}

fn run_command(command: Command) -> ExitCode {
    let closed_pipe = match command {
        Command::Check(_) | Command::Review(_) | Command::Ask(_) | Command::Replay { .. } => {
            ClosedPipe::Continue
        }
        _ => ClosedPipe::Exit,
    };
    let mut output = Output::new(closed_pipe);
    let result = execute(command, &mut output);
    output.flush();
    ExitCode::from(status_of(result) as u8)
}

fn execute(command: Command, output: &mut Output) -> CommandResult {
    match command {
        Command::Run(arguments) => run::run(&arguments, output),
        Command::Metrics(arguments) => metrics::metrics(&arguments, output),
        Command::Check(arguments) => Ok(check::check(&arguments, output)),
        Command::Review(asking) => review::review(&asking, output),
        Command::Ask(command) => review::ask(&command, output),
        Command::Grade(arguments) => grade::grade(&arguments, output),
        Command::Explain(arguments) => explain::explain(&arguments, output),
        Command::Advise { variant, json } => advise::advise(&variant, json, output),
        Command::Link { variant, base } => link::link(&variant, &base, output),
        Command::Sweep(arguments) => sweep::sweep(&arguments, output),
        Command::Report(arguments) => report::report(&arguments, output),
        Command::Import(arguments) => import::import(&arguments, output),
        Command::Exercise { capacity, demands } => {
            output.line(Exercise::parse(&capacity, &demands)?.text().trim_end());
            Ok(Status::Success)
        }
        Command::Replay { trace } => replay::replay(&trace, output),
        Command::Gallery { name } => gallery::gallery(name.as_deref(), output),
    }
}

/// The status of a command, after printing its error if it has one.
fn status_of(result: CommandResult) -> Status {
    match result {
        Ok(status) => status,
        Err(error) => {
            for line in error.to_string().lines() {
                print_to_stderr(&format!("error: {line}"));
            }
            Status::BadInput
        }
    }
}
