//! Takes each kind of study as far as the runs so far allow.

use std::rc::Rc;

use super::{AdviceRow, ReportFiles, Study, StudyResult, Wish};
use crate::analysis::experiment::remedies::{Complaint, Effect, Remedy, remedies_for};
use crate::analysis::experiment::review;
use crate::analysis::experiment::runs::{Runs, TrialResult, Unanswered};
use crate::analysis::experiment::sweep::SweepPlan;
use crate::analysis::experiment::trial::Variant;
use crate::export::{Report, ReportRequest, csv};
use crate::scenario::ScenarioOutline;
use crate::units::Order;

/// What one study has worked out once, and need not work out again.
#[derive(Default)]
pub struct Conduct {
    outline: Option<ScenarioOutline>,
    plan: Option<SweepPlan>,
    remedies: Option<Vec<Remedy>>,
}

impl Conduct {
    /// Returns what is known so far. `runs` is left wanting whatever is missing.
    pub fn advance(&mut self, wish: &Wish, runs: &mut Runs) -> Option<StudyResult> {
        let result = match &wish.study {
            Study::Question(name) => self.answer(name, runs),
            Study::Sweep(name) => self.sweep(name, wish.is_running, runs),
            Study::Remedies { what_if, complaint } => self.remedies(what_if, complaint, runs),
            Study::Report(request) => report(request, runs),
        };
        match result {
            Ok(result) => Some(result),
            Err(Unanswered::Pending) => None,
            Err(Unanswered::Refused(reason)) => Some(StudyResult::Refused(reason)),
        }
    }

    fn outline(&mut self, runs: &Runs) -> &ScenarioOutline {
        self.outline
            .get_or_insert_with(|| runs.document().outline(None).expect("a document is valid"))
    }

    fn answer(&mut self, name: &str, runs: &mut Runs) -> Result<StudyResult, Unanswered> {
        let mut questions = self.outline(runs).questions.iter();
        let question = questions
            .find(|own| own.name == name)
            .ok_or(Unanswered::Pending)?;
        let answer = review::answer(question, runs).ok_or(Unanswered::Pending)?;
        Ok(StudyResult::Answer(Rc::new(answer)))
    }

    fn sweep(
        &mut self,
        name: &str,
        is_running: bool,
        runs: &mut Runs,
    ) -> Result<StudyResult, Unanswered> {
        let plan = match self.plan.take() {
            Some(plan) => plan,
            None => {
                let sweep = self
                    .outline(runs)
                    .sweeps
                    .iter()
                    .find(|own| own.name == name);
                SweepPlan::new(sweep.ok_or(Unanswered::Pending)?.clone(), &runs.document())?
            }
        };
        let plan = self.plan.insert(plan);
        let results: Vec<Option<TrialResult>> = plan
            .runs
            .iter()
            .map(|variant| runs.result(variant).ok())
            .collect();
        let summary_of = |run: usize| results[run].as_ref()?.as_deref().ok();
        let problem = results.iter().enumerate().find_map(|(run, result)| {
            let problem = match result.as_ref()? {
                Ok(summary) => summary.stop_notice.as_ref()?,
                Err(reason) => reason,
            };
            Some(format!("With {}: {problem}", plan.title_of(run)))
        });
        let is_at_rest = !is_running || results.iter().all(Option::is_some);
        Ok(StudyResult::Sweep {
            results: Rc::new(plan.results(summary_of)),
            problem,
            csv: if is_at_rest {
                csv(&plan.table(summary_of))
            } else {
                String::new()
            },
        })
    }

    fn remedies(
        &mut self,
        what_if: &Option<String>,
        complaint: &Complaint,
        runs: &mut Runs,
    ) -> Result<StudyResult, Unanswered> {
        let unchanged = Variant {
            what_if: what_if.clone(),
            ..Variant::default()
        };
        let scenario = runs.scenario(&unchanged)?;
        let remedies = self
            .remedies
            .get_or_insert_with(|| remedies_for(complaint, &scenario));
        let before = runs.result(&unchanged).ok().transpose()?;
        let mut rows = Vec::new();
        for (index, remedy) in remedies.iter().enumerate() {
            let after = runs.result(&remedy.variant(what_if.as_deref())).ok();
            let both = before.as_ref().zip(after);
            rows.push(AdviceRow {
                index,
                remedy: remedy.clone(),
                effect: both
                    .map(|(before, after)| Effect::new(complaint, before, after.as_deref())),
            });
        }
        rows.order_by_key(|row| (row.effect.is_none(), row.effect.as_ref().map(Effect::rank)));
        Ok(StudyResult::Remedies(rows))
    }
}

fn report(request: &ReportRequest, runs: &mut Runs) -> Result<StudyResult, Unanswered> {
    let report = Report::new(request, runs)?;
    if runs.wants_more() {
        return Err(Unanswered::Pending);
    }
    let tables = report.tables().into_iter();
    Ok(StudyResult::Report(Rc::new(ReportFiles {
        html: report.html(),
        markdown: report.markdown(),
        tables: tables.map(|(title, table)| (title, csv(&table))).collect(),
    })))
}
