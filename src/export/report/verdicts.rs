//! The first screen of a report: each question with its answer, and then the checks.

use super::blocks::VerdictLine;
use super::{Report, ShownRun};
use crate::analysis::experiment::expectations::own_expectations;
use crate::analysis::experiment::review::Verdict;
use crate::analysis::experiment::trial::RunSummary;
use crate::scenario::FindingKind;
use crate::units::Order;
use crate::units::text::{counted, grouped, listed};

const MAX_NAMES: usize = 3;
const MAX_CONCLUSIONS: usize = 3;

impl Report {
    /// The answers, then the sweep's, then what happens in each of the runs.
    pub(super) fn verdicts(&self) -> Vec<VerdictLine> {
        let mut lines = Vec::new();
        for (answer, _) in &self.answers {
            lines.push(VerdictLine {
                verdict: answer.verdict,
                badge: None,
                title: answer.heading(),
                sentence: answer.sentence.clone(),
                caveats: answer.caveats.clone(),
            });
        }
        if let Some(results) = &self.sweep {
            let mut conclusions = results.conclusions();
            conclusions.truncate(MAX_CONCLUSIONS);
            lines.push(VerdictLine {
                verdict: Verdict::Unknown,
                badge: None,
                title: results.question(),
                sentence: conclusions.join(" "),
                caveats: vec![results.scope.clone()],
            });
        }
        // Beside real questions, a lone run in which all is well needs no word.
        let is_implied = |line: &VerdictLine| {
            self.runs.len() == 1 && !self.answers.is_empty() && line.verdict == Verdict::Good
        };
        lines.extend(
            self.runs
                .iter()
                .map(run_verdict)
                .filter(|line| !is_implied(line)),
        );
        lines
    }

    /// The checks of every run, with the failures first.
    pub(super) fn check_verdicts(&self) -> Vec<VerdictLine> {
        let mut lines = Vec::new();
        for run in &self.runs {
            let has_checks = own_expectations(&run.scenario).next().is_some();
            if has_checks && run.summary.checks.is_empty() {
                lines.push(VerdictLine {
                    verdict: Verdict::Bad,
                    badge: Some("Not run"),
                    title: format!("The checks of “{}”", run.title),
                    sentence: "One of them names something that this run lacks. `offerlab check` says which.".into(),
                    caveats: Vec::new(),
                });
            }
            lines.extend(run.summary.checks.iter().map(|check| VerdictLine {
                verdict: Verdict::good_if(check.passed),
                badge: Some(if check.passed { "Passes" } else { "Fails" }),
                title: check.title.clone(),
                sentence: format!("Under “{}”, {}.", run.title, check.evidence),
                caveats: Vec::new(),
            }));
        }
        lines.order_by_key(|line| line.verdict == Verdict::Good);
        lines
    }
}

fn run_verdict(run: &ShownRun) -> VerdictLine {
    let summary = &*run.summary;
    let mut sentences: Vec<String> = summary.stop_notice.iter().cloned().collect();
    let failed = summary.failed_checks().count() as u64;
    if failed > 0 {
        sentences.push(format!("It fails {}.", counted(failed, "check")));
    }
    let shortage = shortage_in_words(summary);
    let tells_of_services = shortage.is_some();
    sentences.extend(shortage);
    let findings = summary.findings.iter().take(MAX_NAMES);
    let untold = findings
        .filter(|finding| !(tells_of_services && finding.kind == FindingKind::ServiceShort));
    sentences.extend(untold.map(|finding| format!("{}.", finding.headline)));

    let verdict = if !sentences.is_empty() {
        Verdict::Bad
    } else if summary.is_healthy() {
        sentences.push("All is well: no work waits long, and nothing is left undone.".into());
        Verdict::Good
    } else {
        sentences.extend(summary.undone_work());
        let largest = summary.other_waits().into_iter().next();
        sentences.extend(largest.map(|long| long.wait.sentences[0].to_string()));
        Verdict::Unknown
    };
    VerdictLine {
        verdict,
        badge: None,
        title: format!("What happens in “{}”?", run.title),
        sentence: sentences.join(" "),
        caveats: Vec::new(),
    }
}

fn shortage_in_words(run: &RunSummary) -> Option<String> {
    let each = run.scores.short_services().map(|(score, service)| {
        format!(
            "{} ({} of {})",
            score.title(),
            grouped(service.watch.healthy),
            grouped(service.watch.wanted)
        )
    });
    let each: Vec<String> = each.collect();
    (!each.is_empty()).then(|| {
        format!(
            "It ends short of instances of {}.",
            listed(&each, MAX_NAMES)
        )
    })
}
