//! The flags of the commands that each ask one question. The doc comments are the text of `--help`.

use clap::{Args, Subcommand};

use super::CommandResult;
use super::arguments::VariantArguments;
use crate::scenario::review::{Ask, MAX_SEEDS, Question};
use crate::scenario::{Path, Scenario};
use crate::units::text::suggest;
use crate::units::{Duration, Scalar, Time, parse_megabytes};

#[derive(Subcommand)]
pub enum QuestionCommand {
    /// Can we lose any one zone, rack or host? Exits with 1 if not
    Survive(SurviveArguments),
    /// Finds the smallest value of a setting at which every check holds
    ///
    /// With no checks, it is the smallest at which every service ends whole. Exits with 1 if there
    /// is none.
    Size(SizeArguments),
    /// Will this deploy fit, and how long will it take? Exits with 1 if it sticks
    Deploy(DeployArguments),
    /// Can we patch every agent, and how many at a time? Exits with 1 if not
    Patch(PatchArguments),
    /// Does anyone starve? Gives the longest waits with their causes, and exits with 1 if so
    Starve(StarveArguments),
}

// Every command that answers questions takes these.
#[derive(Args)]
pub struct Asking {
    #[command(flatten)]
    pub variant: VariantArguments,
    /// How many seeds to try, from the scenario's seed up [default: 3]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=MAX_SEEDS))]
    pub seeds: Option<u64>,
    /// Print the result as JSON
    #[arg(long)]
    pub json: bool,
}

#[derive(Args)]
pub struct Timing {
    /// When it begins [default: a third of the way through the run]
    #[arg(long, value_name = "TIME")]
    at: Option<Duration>,
    /// The longest that a recovery or a deployment may take
    #[arg(long, value_name = "TIME")]
    within: Option<Duration>,
}

#[derive(Args)]
pub struct SurviveArguments {
    #[command(flatten)]
    asking: Asking,
    /// The attribute whose values fail one at a time, or host
    #[arg(long, value_name = "ATTRIBUTE", default_value = "zone")]
    by: String,
    #[command(flatten)]
    timing: Timing,
}

#[derive(Args)]
pub struct SizeArguments {
    #[command(flatten)]
    asking: Asking,
    /// The setting to search. 'agents.*.count' moves all groups together
    #[arg(long, value_name = "PATH")]
    vary: Path,
    /// The lowest value to try, such as 1, 0.5, 4GB or cpus:10
    #[arg(long, value_name = "A")]
    from: String,
    /// The highest, in the same unit. The search is as fine as the two are written
    #[arg(long, value_name = "B")]
    to: String,
    /// Look for the largest value that will do
    #[arg(long)]
    largest: bool,
}

#[derive(Args)]
pub struct DeployArguments {
    #[command(flatten)]
    asking: Asking,
    /// The app's name or path [default: the scenario's own deploy events]
    #[arg(long, value_name = "NAME")]
    app: Option<String>,
    /// Its new number of instances
    #[arg(long, value_name = "N", requires = "app")]
    instances: Option<u64>,
    /// The CPUs for each new instance
    #[arg(long, value_name = "N", requires = "app")]
    cpus: Option<f64>,
    /// The memory for each new instance, such as 4GB
    #[arg(long, value_name = "SIZE", requires = "app", value_parser = parse_megabytes)]
    mem: Option<Scalar>,
    #[command(flatten)]
    timing: Timing,
}

#[derive(Args)]
pub struct PatchArguments {
    #[command(flatten)]
    asking: Asking,
    /// The agents to patch [default: all]
    #[arg(long, value_name = "PATH")]
    target: Option<Path>,
    /// How many are out at a time [default: it looks for the most]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=1_000_000))]
    batch: Option<u64>,
    /// How long each agent is out [default: 2mins]
    #[arg(long = "for", value_name = "TIME")]
    time_out: Option<Duration>,
    /// The part of each service that must keep running [default: 0.5]
    #[arg(long, value_name = "FRACTION")]
    keep: Option<f64>,
    #[command(flatten)]
    timing: Timing,
}

#[derive(Args)]
pub struct StarveArguments {
    #[command(flatten)]
    asking: Asking,
    /// The longest that any work may wait [default: 2mins]
    #[arg(long, value_name = "TIME")]
    within: Option<Duration>,
}

impl QuestionCommand {
    pub fn asking(&self) -> &Asking {
        match self {
            Self::Survive(arguments) => &arguments.asking,
            Self::Size(arguments) => &arguments.asking,
            Self::Deploy(arguments) => &arguments.asking,
            Self::Patch(arguments) => &arguments.asking,
            Self::Starve(arguments) => &arguments.asking,
        }
    }

    /// The question that the command's own flags describe.
    pub(super) fn question(&self, scenario: &Scenario) -> CommandResult<Question> {
        Ok(match self {
            Self::Survive(arguments) => Question {
                by: arguments.by.clone(),
                ..arguments.timing.question(Ask::Survive)
            },
            Self::Size(arguments) => Question {
                vary: Some(arguments.vary.clone()),
                from: arguments.from.clone(),
                to: arguments.to.clone(),
                largest: arguments.largest,
                ..Question::asking(Ask::Size)
            },
            Self::Deploy(arguments) => Question {
                target: arguments
                    .app
                    .as_ref()
                    .map(|app| find_app(app, scenario))
                    .transpose()?,
                instances: arguments.instances,
                cpus: arguments.cpus.map(Scalar::from_f64),
                mem: arguments.mem,
                ..arguments.timing.question(Ask::Deploy)
            },
            Self::Patch(arguments) => {
                if arguments
                    .keep
                    .is_some_and(|keep| !(0.0..=1.0).contains(&keep))
                {
                    return Err("--keep is a fraction from 0 to 1, such as 0.75.".into());
                }
                let usual = arguments.timing.question(Ask::Patch);
                Question {
                    target: arguments.target.clone(),
                    batch: arguments.batch,
                    time_out: arguments.time_out.unwrap_or(usual.time_out),
                    keep: arguments.keep.unwrap_or(usual.keep),
                    ..usual
                }
            }
            Self::Starve(arguments) => Question {
                within: arguments.within,
                ..Question::asking(Ask::Starve)
            },
        })
    }
}

impl Timing {
    fn question(&self, ask: Ask) -> Question {
        Question {
            at: self.at.map(|at| Time::ZERO + at),
            within: self.within,
            ..Question::asking(ask)
        }
    }
}

fn find_app(text: &str, scenario: &Scenario) -> CommandResult<Path> {
    let services = scenario
        .workload_ids()
        .filter(|&id| scenario.workload(id).is_service());
    let paths: Vec<Path> = services.map(|id| scenario.path_of_workload(id)).collect();
    let as_path = Path::parse(text).ok();
    let named = paths
        .iter()
        .filter(|path| path.last() == text || Some(*path) == as_path.as_ref());
    match named.collect::<Vec<_>>()[..] {
        [only] => Ok(only.clone()),
        [first, ..] => Err(format!(
            "More than one framework has `{text}`. Give a path, such as {first}."
        )
        .into()),
        [] => Err(format!(
            "There is no app called `{text}`.{}",
            suggest(text, paths.iter().map(Path::last))
        )
        .into()),
    }
}
