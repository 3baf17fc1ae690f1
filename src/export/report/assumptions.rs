//! What a reader of a report must know before trusting a run.

use super::{Report, ShownRun};
use crate::model::FrameworkKind;
use crate::scenario::{Problem, Scenario};
use crate::units::text::{counted, listed};
use crate::units::{Duration, Order, Quantities, Time, Version};

/// The release of Mesos whose allocator has been recorded.
const RECORDED_VERSION: Version = Version(1, 11, 0);
const MAX_NAMES: usize = 6;
const MAX_NOTES: usize = 10;

const UNIFORM_WORK: &str =
    "Work takes the same time on any agent, and nothing fails unless the scenario says so.";
const NOT_MODELLED: &str = "Not modelled: revocable resources, the network's bandwidth, and \
    Spark's fine-grained mode, shuffles and caching.";

/// A paragraph of assumptions, with the runs that it holds for.
struct Assumption {
    /// Its position among the paragraphs of the first run that has it.
    position: usize,
    paragraph: String,
    run_titles: Vec<String>,
}

impl Report {
    /// The assumptions of every run that is shown. One that holds for only some runs names those.
    pub(super) fn assumptions(&self) -> Vec<String> {
        let exhibits = self.answers.iter().flat_map(|(_, exhibits)| exhibits);
        let shown: Vec<&ShownRun> = self.runs.iter().chain(exhibits).collect();
        let mut all: Vec<Assumption> = Vec::new();
        for run in &shown {
            for (position, paragraph) in assumptions(&run.scenario).into_iter().enumerate() {
                let title = format!("“{}”", run.title);
                match all.iter_mut().find(|known| known.paragraph == paragraph) {
                    Some(known) => known.run_titles.push(title),
                    None => all.push(Assumption {
                        position,
                        paragraph,
                        run_titles: vec![title],
                    }),
                }
            }
        }
        all.order_by_key(|assumption| assumption.position);
        let in_words = |assumption: Assumption| {
            if assumption.run_titles.len() >= shown.len() {
                return assumption.paragraph;
            }
            let titles = listed(&assumption.run_titles, MAX_NAMES);
            format!("{titles}: {}", assumption.paragraph)
        };
        all.into_iter().map(in_words).collect()
    }
}

/// The assumptions of one run as short paragraphs, which end with the scenario's own notes.
fn assumptions(scenario: &Scenario) -> Vec<String> {
    let mut paragraphs = vec![
        what_was_simulated(scenario),
        fidelity(scenario),
        costs(scenario),
    ];
    paragraphs.push(UNIFORM_WORK.into());
    paragraphs.push(NOT_MODELLED.into());
    if !scenario.frameworks.is_empty() {
        paragraphs.push(times_per_offer(scenario));
    }
    paragraphs.extend(spark_work(scenario));
    paragraphs.extend(scenario.notes.iter().take(MAX_NOTES).map(Problem::describe));
    paragraphs
}

/// Spark's settings, and so an import of them, say nothing of what an application computes.
fn spark_work(scenario: &Scenario) -> Option<String> {
    let mut jobs = Vec::new();
    let sparks = scenario
        .frameworks
        .iter()
        .filter(|own| matches!(own.spec.kind, FrameworkKind::Spark(_)));
    for framework in sparks {
        for stage in framework
            .spec
            .work
            .iter()
            .flat_map(|work| work.stages.first())
        {
            let tasks = counted(stage.tasks, "task");
            let length = match stage.duration.mean() {
                Duration::FOREVER => "that never end".into(),
                mean => format!("of about {}", mean.in_words()),
            };
            jobs.push(format!("{tasks} {length} in {}", framework.group));
        }
    }
    jobs.dedup();
    (!jobs.is_empty()).then(|| {
        format!(
            "A Spark job's work is made up, unless the scenario's author has measured it. Here it begins with {}.",
            listed(&jobs, MAX_NAMES)
        )
    })
}

fn what_was_simulated(scenario: &Scenario) -> String {
    let mut total = Quantities::default();
    for agent in &scenario.agents {
        total += &agent.spec.resources.quantities();
    }
    let duration = (scenario.end - Time::ZERO).in_words();
    let agents = counted(scenario.agents.len() as u64, "agent");
    let resources = scenario.catalog.in_words(&total);
    let seed = scenario.seed;
    format!("It simulates {duration} on {agents} with {resources}, from seed {seed}.")
}

fn fidelity(scenario: &Scenario) -> String {
    let version = scenario.master.version;
    let evidence = if version.without_patch() == RECORDED_VERSION {
        "is checked against recordings of the real one"
    } else {
        "rests on reading its source; only that of 1.11 is checked against recordings"
    };
    format!(
        "The allocator of Mesos {version} {evidence}. \
         Spark's backend is checked against recordings of 2.2, 2.3 and 3.5, and the master against \
         runs of a real 1.11. Marathon and Jenkins rest on reading source."
    )
}

fn costs(scenario: &Scenario) -> String {
    let network = scenario.costs.network_delay.in_words();
    let message = scenario.costs.master_message.in_words();
    let run = scenario.costs.allocation_run.in_words();
    let per_agent = scenario.costs.allocation_per_agent.in_words();
    format!(
        "Costs are assumed: {network} across the network, {message} for the master to handle \
         a message, and {run} plus {per_agent} an agent for an allocation."
    )
}

fn times_per_offer(scenario: &Scenario) -> String {
    let mut times = Vec::new();
    for framework in &scenario.frameworks {
        let time = framework.spec.time_per_offer.in_words();
        times.push(format!("{} {time}", framework.group));
    }
    // The members of a group follow each other, and are named once.
    times.dedup();
    let times = listed(&times, MAX_NAMES);
    format!("Each scheduler's time for one offer is assumed: {times}.")
}
