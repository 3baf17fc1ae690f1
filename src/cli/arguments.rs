//! The commands and their flags. The doc comments here are the text of `--help`.

use clap::{Args, Parser, Subcommand};

use super::questions::{Asking, QuestionCommand};
use crate::analysis::experiment::sweep::MAX_RUNS;
use crate::import::Column;
use crate::units::Duration;

/// Where `scripts/serve` serves the page.
const LOCAL_PAGE: &str = "http://127.0.0.1:8080/";

/// Simulates the Mesos allocator and its frameworks.
///
/// SCENARIO is a TOML or JSON file, a gallery name, a share link, or - for standard input.
/// The exit status is 0, 1 for a failed expectation or an unwelcome answer, or 2 for bad input.
#[derive(Parser)]
#[command(name = "offerlab", version)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Runs a scenario and prints a summary
    Run(RunArguments),
    /// Asks for /metrics/snapshot at one moment. The request waits in the mailbox, and may time out
    Metrics(MetricsArguments),
    /// Verifies the `expect` entries of scenarios, and their questions
    Check(CheckArguments),
    /// Answers the scenario's own questions, and exits with 1 if an answer is unwelcome
    Review(Asking),
    #[command(flatten)]
    Ask(QuestionCommand),
    /// Marks a class's scripts against an assignment, and prints a row of CSV for each
    ///
    /// Only the script is taken from a submission. The work and the checks are the assignment's.
    Grade(GradeArguments),
    /// Says why a service or a job is waiting, and what became of its framework's offers
    Explain(ExplainArguments),
    /// Prints the findings and the other waits, each with the remedies that were simulated for it
    Advise {
        #[command(flatten)]
        variant: VariantArguments,
        /// Print the result as JSON
        #[arg(long)]
        json: bool,
    },
    /// Prints a share link
    Link {
        #[command(flatten)]
        variant: VariantArguments,
        /// The address of the page
        #[arg(long, value_name = "URL", default_value = LOCAL_PAGE)]
        base: String,
    },
    /// Runs every combination of some settings' values, and prints a row of CSV for each run
    Sweep(SweepArguments),
    /// Writes one self-contained HTML page for a design review
    ///
    /// It opens with the answers to the scenario's questions. It sets --what-if against the baseline, or else every what-if that lasts as long.
    Report(ReportArguments),
    /// Prints a scenario made of a master's state or log, Marathon apps, or Spark settings
    Import(ImportArguments),
    /// Prints a scenario for a textbook exercise in DRF. `run --grants` gives its answer
    Exercise {
        /// CPUs, GB of memory and, if need be, GB of disk, such as 9,18
        #[arg(long, value_name = "VECTOR")]
        capacity: String,
        /// What one task of a user needs, such as 1,4. Give it once for each user
        #[arg(long = "demand", value_name = "VECTOR", required = true)]
        demands: Vec<String>,
    },
    /// Feeds a recording to the allocator or the Spark backend, and prints each line with the
    /// outputs computed
    Replay {
        /// A .jsonl recording, or - for standard input
        trace: String,
    },
    /// Lists the gallery, or prints one entry's file
    Gallery { name: Option<String> },
}

// These choose one variant of a scenario, for every command that runs one.
#[derive(Args)]
pub struct VariantArguments {
    /// A file, a gallery name or a share link, or - for standard input
    pub scenario: String,
    /// Apply one of the scenario's what-ifs
    #[arg(long, value_name = "NAME")]
    pub what_if: Option<String>,
    /// Change one setting, such as master.allocation_interval=500ms
    #[arg(long = "set", value_name = "PATH=VALUE")]
    pub assignments: Vec<String>,
}

#[derive(Args)]
pub struct RunArguments {
    #[command(flatten)]
    pub variant: VariantArguments,
    /// Print the result as JSON
    #[arg(long, conflicts_with = "log")]
    pub json: bool,
    /// Print the master's log, as that Mesos version words it
    #[arg(long)]
    pub log: bool,
    /// Print the log of one agent or framework, such as frameworks.etl
    #[arg(long, value_name = "PATH", conflicts_with_all = ["json", "log"])]
    pub log_of: Option<String>,
    /// Print a row of CSV for each job
    #[arg(long, conflicts_with_all = ["json", "log", "log_of"])]
    pub jobs: bool,
    /// Print the DRF paper's table as CSV, with a row for each task that is granted
    #[arg(long, conflicts_with_all = ["json", "log", "log_of", "jobs"])]
    pub grants: bool,
}

#[derive(Args)]
pub struct MetricsArguments {
    #[command(flatten)]
    pub variant: VariantArguments,
    /// When to ask, such as 5mins [default: the end]
    #[arg(long, value_name = "TIME")]
    pub at: Option<Duration>,
    /// Whom to ask: master, or one framework's driver
    #[arg(long, value_name = "PATH", default_value = "master")]
    pub of: String,
    /// Gauges that take longer than this are left out
    #[arg(long, value_name = "TIME", default_value = "10secs")]
    pub timeout: Duration,
}

#[derive(Args)]
pub struct CheckArguments {
    /// Files, gallery names or share links, or - for standard input
    #[arg(required = true, value_name = "SCENARIO")]
    pub scenarios: Vec<String>,
    /// Change one setting under every what-if
    #[arg(long = "set", value_name = "PATH=VALUE")]
    pub assignments: Vec<String>,
}

#[derive(Args)]
pub struct GradeArguments {
    /// The lecturer's own copy: a file, a gallery name or a share link
    pub assignment: String,
    /// Each is a .rhai file, a scenario, a share link, or a file that holds a link
    #[arg(required = true, value_name = "SUBMISSION")]
    pub submissions: Vec<String>,
    /// Whose script to replace [default: the only scripted framework's]
    #[arg(long, value_name = "NAME")]
    pub framework: Option<String>,
}

#[derive(Args)]
pub struct ExplainArguments {
    #[command(flatten)]
    pub variant: VariantArguments,
    /// Explain all of this framework's waiting work, and its offers
    #[arg(long, value_name = "NAME")]
    pub framework: Option<String>,
    /// Explain one service or job, given its name or its path [default: all that are waiting]
    #[arg(long, value_name = "NAME")]
    pub workload: Option<String>,
    /// The moment, such as 5mins [default: the end]
    #[arg(long, value_name = "TIME")]
    pub at: Option<Duration>,
}

#[derive(Args)]
pub struct ImportArguments {
    /// Each file's kind is told from its content. If one is a scenario, the others are added
    /// to it
    #[arg(required = true, value_name = "FILE")]
    pub files: Vec<String>,
    /// Replace every name in the files: hosts, frameworks, apps, roles and attributes
    #[arg(long, alias = "anonymise")]
    pub anonymize: bool,
    /// Put apps and jobs into a new what-if, to set against the cluster as it is
    #[arg(long)]
    pub as_what_if: bool,
    /// The header of a job history's column, or `none`. The fields are submitted, duration,
    /// started, finished, wait, tasks, cpus, mem, gpus, framework and role
    #[arg(long, value_name = "FIELD=HEADER", value_parser = super::import::field_and_value)]
    pub column: Vec<(Column, String)>,
    /// The unit of a column's bare numbers, such as mem=GB or duration=minutes
    #[arg(long, value_name = "FIELD=UNIT", value_parser = super::import::field_and_value)]
    pub unit: Vec<(Column, String)>,
    /// How to read a date such as 03/04/2024
    #[arg(long, value_parser = ["day-first", "month-first"])]
    pub dates: Option<String>,
    /// The decimal mark of a job history
    #[arg(long, value_parser = ["point", "comma"])]
    pub decimal: Option<String>,
    /// What a job history's CPUs and memory are counted over
    #[arg(long, value_parser = ["per-task", "per-job"])]
    pub sizes: Option<String>,
}

#[derive(Args)]
pub struct SweepArguments {
    #[command(flatten)]
    pub variant: VariantArguments,
    /// A setting and its values, such as master.offer_timeout=5secs,30secs,none
    #[arg(long, value_name = "PATH=A,B,C", conflicts_with = "name")]
    pub vary: Vec<String>,
    /// Another setting that takes the values of the first, and so moves with it
    #[arg(long = "with", value_name = "PATH")]
    pub together_with: Vec<String>,
    /// One of the scenario's own sweeps [default, without --vary or --seeds: the first]
    #[arg(long)]
    pub name: Option<String>,
    /// Runs for each combination, from the scenario's seed up
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=MAX_RUNS))]
    pub seeds: Option<u64>,
    /// Add a column for this measure
    #[arg(long)]
    pub measure: Option<String>,
    /// The frameworks, the service or the jobs to take it of
    #[arg(long, value_name = "PATH", requires = "measure")]
    pub of: Option<String>,
    /// Add a last column for another measure
    #[arg(long, value_name = "MEASURE")]
    pub second_measure: Option<String>,
    /// Whom to take that of
    #[arg(long, value_name = "PATH", requires = "second_measure")]
    pub second_of: Option<String>,
    /// [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub threads: Option<u16>,
}

#[derive(Args)]
pub struct ReportArguments {
    #[command(flatten)]
    pub variant: VariantArguments,
    /// Where to write it, or - for standard output
    #[arg(short, long, value_name = "FILE", default_value = "-")]
    pub output: String,
    /// Write a Markdown summary instead
    #[arg(long)]
    pub markdown: bool,
    /// Run one of the scenario's sweeps too
    #[arg(long, value_name = "NAME")]
    pub sweep: Option<String>,
    /// The address of the page, for the link
    #[arg(long, value_name = "URL", default_value = LOCAL_PAGE)]
    pub base: String,
}
