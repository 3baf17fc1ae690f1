//! Does anyone starve?

use std::cmp::Reverse;

use serde_json::{Value, json};

use super::answer::{Answer, Cell, Opening, Verdict, times_in_words};
use super::premise::Premise;
use crate::analysis::diagnose::demand::{LONG_WAIT, Wait};
use crate::analysis::experiment::runs::{Runs, Unanswered, gather};
use crate::analysis::experiment::trial::RunSummary;
use crate::analysis::observe::scores::WorkloadScore;
use crate::units::text::{counted, json_number};
use crate::units::{Duration, Order, Time, WorkloadId};

/// Two waits that differ by less than this are taken for the same one.
const ROUNDING: Duration = Duration::from_millis(10);

/// One workload's longest wait.
struct LongestWait<'a> {
    score: &'a WorkloadScore,
    /// How long it is with each seed.
    by_seed: Vec<Duration>,
    /// The first of the seeds with which it is longest.
    worst_seed: usize,
    /// Why it waited with that seed, if it waited long enough for that to be worked out.
    account: Option<&'a Wait>,
}

pub fn answer(premise: &Premise, runs: &mut Runs) -> Result<Answer, Unanswered> {
    let summaries = gather(
        premise
            .seeds()
            .map(|seed| runs.summary(&premise.variant(&[], seed))),
    )?;
    let allowed = premise.question.within.unwrap_or(LONG_WAIT);
    let mut waits = Vec::new();
    for score in &summaries[0].scores.workloads {
        let length_in = |run: &RunSummary| longest_wait(score.id, run, premise.scenario.end);
        let by_seed: Vec<Duration> = summaries.iter().map(|run| length_in(run)).collect();
        let worst_seed = premise
            .seeds()
            .rev()
            .max_by_key(|&seed| by_seed[seed])
            .expect("there is a seed");
        waits.push(LongestWait {
            score,
            by_seed,
            worst_seed,
            account: account_of(score.id, &summaries[worst_seed]),
        });
    }
    waits.order_by_key(|wait| Reverse(wait.length()));
    let longest = waits
        .first()
        .ok_or_else(|| "The scenario has no service and no job.".to_owned())?;

    let starving = waits.iter().filter(|wait| wait.length() > allowed).count() as u64;
    // The longest wait may or may not go on, if the run ends in the middle of it.
    let mut unfinished = summaries[longest.worst_seed].waiting.iter();
    let is_cut_short = unfinished.any(|wait| {
        let is_longest = wait.at - wait.since + ROUNDING >= longest.length();
        wait.has_obstacle() && (is_longest || wait.never_fits())
    });
    let worst = format!(
        "The longest wait is {}, for {}.",
        longest.length().roughly(),
        longest.score.title()
    );
    let limit = allowed.in_words();
    let mut answer = match (starving, longest.account) {
        (0, _) if is_cut_short => {
            let sentence = format!(
                "Not known. Work is still waiting when the run ends, though not yet for {limit}. {worst}"
            );
            premise.answer(Verdict::Unknown, sentence)
        }
        (0, _) => premise.answer(
            Verdict::Good,
            format!("No. Nothing waits longer than {limit}. {worst}"),
        ),
        (_, account) => {
            let verb = if starving == 1 { "waits" } else { "wait" };
            let why = account
                .map(|wait| format!(" {}", wait.sentences[0]))
                .unwrap_or_default();
            let count = counted(starving, "workload");
            premise.answer(
                Verdict::Bad,
                format!("Yes. {count} {verb} longer than {limit}. {worst}{why}"),
            )
        }
    };
    let has_starvation = |seed: &usize| waits.iter().any(|wait| wait.by_seed[*seed] > allowed);
    answer.note_disagreement(
        "work starves",
        premise.seeds().filter(has_starvation).count(),
        premise.seed_count(),
    );
    answer.method = format!(
        "The scenario is run as it is, with {}. A job's wait is that of one task in the queue, \
         and a service's is a time in which too few are healthy. One that has not ended counts for what it is so far.",
        premise.seeds_in_words()
    );
    let rows = waits
        .iter()
        .map(|wait| wait.row(premise, allowed))
        .collect();
    answer.add_table(
        "The longest waits",
        &["Workload", "Longest wait", "Why"],
        rows,
    );
    if starving > 0 {
        answer.exhibits.push(longest.opening(premise));
    }
    let figures = waits.iter().map(|wait| wait.figures(allowed));
    answer.figures = json!({ "starves": starving > 0, "workloads": figures.collect::<Value>() });
    Ok(answer)
}

/// A service also waits while its instances run but are not healthy.
fn longest_wait(workload: WorkloadId, run: &RunSummary, end: Time) -> Duration {
    let queued = Duration::from_secs_f64(run.scores.workload(workload).longest_wait);
    let service = run
        .scores
        .services()
        .find(|(score, _)| score.id == workload);
    let dip = service.map(|(_, service)| service.watch.longest_dip(end).1);
    queued.max(dip.unwrap_or_default())
}

fn account_of(workload: WorkloadId, run: &RunSummary) -> Option<&Wait> {
    let long = run.long_waits.iter().map(|long| &long.wait);
    let of_findings = run.findings.iter().flat_map(|finding| &finding.waits);
    long.chain(of_findings)
        .chain(&run.waiting)
        .find(|wait| wait.workload == workload)
}

impl LongestWait<'_> {
    fn length(&self) -> Duration {
        self.by_seed[self.worst_seed]
    }

    fn opening(&self, premise: &Premise) -> Opening {
        let title = premise.title("The run as it is", self.worst_seed);
        let at = self.account.map_or(Time::NEVER, |wait| wait.at);
        Opening::new(&title, &premise.variant(&[], self.worst_seed), at)
            .selecting(self.score.path())
    }

    fn row(&self, premise: &Premise, allowed: Duration) -> Vec<Cell> {
        let opening = self.opening(premise);
        let why = match self.account {
            Some(wait) => wait.sentences[0].to_string(),
            None => "No cause is worked out for so short a wait.".into(),
        };
        vec![
            opening.cell(self.score.title()),
            opening
                .cell(times_in_words(self.by_seed.iter().copied()))
                .bad_if(self.length() > allowed),
            opening.cell(why),
        ]
    }

    fn figures(&self, allowed: Duration) -> Value {
        json!({
            "framework": self.score.framework,
            "name": self.score.name,
            "longest_wait": json_number(self.length().secs_f64()),
            "starves": self.length() > allowed,
            "cause": self.account.map(|wait| wait.cause().name()),
            "detail": self.account.map(Wait::detail),
        })
    }
}
