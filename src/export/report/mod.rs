//! The page that a design review is handed.
//!
//! [`Report::new`] asks for the runs that it needs. `contents` then arranges what they show as one
//! list of [`Block`](blocks::Block)s, which `html` and `markdown` each write out. So the two formats
//! cannot differ in their order.
//!
//! | File | Its job |
//! |---|---|
//! | `contents` | The sections, in the order of the report |
//! | `verdicts` | The first screen |
//! | `evidence` | Which plots bear on the answers, and the events that are marked on them |
//! | `picture` | The cluster, zone by zone |
//! | `assumptions` | What a reader must know before trusting the runs |
//! | `tables` | The tables that can also be saved as CSV |

mod assumptions;
mod blocks;
mod contents;
mod evidence;
mod html;
mod markdown;
mod picture;
mod tables;
mod verdicts;

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use crate::analysis::experiment::review::{self, Answer, Opening};
use crate::analysis::experiment::runs::{Runs, Unanswered, gather};
use crate::analysis::experiment::sweep::{SweepPlan, SweepResults};
use crate::analysis::experiment::trial::{Checking, RunSummary, Variant};
use crate::scenario::{Document, Plot, Scenario};

/// Which plots are drawn is decided after the runs, so each run fills in all that might be.
const POSSIBLE_PLOTS: [Plot; 4] = [
    Plot::Jobs,
    Plot::Mailboxes,
    Plot::Outstanding,
    Plot::Messages,
];

/// What a report is to be about, besides the scenario's own questions.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ReportRequest {
    /// The runs to set side by side, of which there is at least one. `None` is the baseline.
    pub what_ifs: Vec<Option<String>>,
    /// The name of a sweep to include.
    pub sweep: Option<String>,
    /// The address of the page, for the report's links.
    pub base: String,
}

/// Everything that a report shows, once all of its runs have been made.
pub struct Report {
    document: Rc<Document>,
    base: String,
    /// The others are set against the first, and that is based on none of them.
    runs: Vec<ShownRun>,
    /// Each answer, with the runs that show it best.
    answers: Vec<(Answer, Vec<ShownRun>)>,
    /// The what-if that each question is about.
    what_ifs_asked: Vec<Option<String>>,
    sweep: Option<SweepResults>,
}

/// A run whose figures or plots are in the report.
struct ShownRun {
    title: String,
    scenario: Rc<Scenario>,
    summary: Rc<RunSummary>,
    /// The plot that an answer wants shown of it.
    plot: Option<Plot>,
}

impl Report {
    /// Gathers the report's runs. While `runs` wants more, its answers may still lack their cures.
    pub fn new(request: &ReportRequest, runs: &mut Runs) -> Result<Self, Unanswered> {
        let document = runs.document();
        let what_ifs = with_base_first(&request.what_ifs, &document);
        let outline = document
            .outline(what_ifs[0].as_deref())
            .map_err(|problems| problems.to_string())?;

        // Each part asks for its runs before any is waited for.
        let compared = gather(
            what_ifs
                .iter()
                .map(|what_if| ShownRun::of_what_if(what_if, runs)),
        );
        let answers = gather(outline.questions.iter().map(|question| {
            let answer = review::answer(question, runs).ok_or(Unanswered::Pending)?;
            let exhibits = gather(
                answer
                    .exhibits
                    .iter()
                    .map(|exhibit| ShownRun::of_exhibit(exhibit, runs)),
            )?;
            Ok((answer, exhibits))
        }));
        let sweep = outline
            .sweeps
            .iter()
            .find(|sweep| Some(&sweep.name) == request.sweep.as_ref());
        let sweep =
            sweep.map(|sweep| sweep_results(&SweepPlan::new(sweep.clone(), &document)?, runs));

        Ok(Self {
            runs: compared?,
            answers: answers?,
            what_ifs_asked: outline
                .questions
                .iter()
                .map(|question| question.what_if.clone())
                .collect(),
            sweep: sweep.transpose()?,
            base: request.base.clone(),
            document,
        })
    }
}

/// A change is set against what it was made from, whichever of the two was asked for first.
fn with_base_first(what_ifs: &[Option<String>], document: &Document) -> Vec<Option<String>> {
    let mut ordered = what_ifs.to_vec();
    ordered.dedup();
    if let [first, second] = &ordered[..]
        && document.descends_from(first.as_deref(), second.as_deref())
    {
        ordered.reverse();
    }
    ordered
}

fn sweep_results(plan: &SweepPlan, runs: &mut Runs) -> Result<SweepResults, Unanswered> {
    let summaries = gather(plan.runs.iter().enumerate().map(|(run, variant)| {
        let explain = |error| format!("With {}: {error}", plan.title_of(run));
        Ok(runs.result(variant)?.map_err(explain)?)
    }))?;
    Ok(plan.results(|run| Some(&summaries[run])))
}

impl ShownRun {
    fn of_what_if(what_if: &Option<String>, runs: &mut Runs) -> Result<Self, Unanswered> {
        let variant = Variant {
            what_if: what_if.clone(),
            checking: Checking::Besides,
            with_placement: true,
            ..Variant::default()
        };
        Self::new(
            runs.document().title_of(what_if.as_deref()),
            variant,
            None,
            runs,
        )
    }

    fn of_exhibit(exhibit: &Opening, runs: &mut Runs) -> Result<Self, Unanswered> {
        let variant = Variant {
            what_if: exhibit.what_if.clone(),
            assignments: exhibit.assignments.clone(),
            ..Variant::default()
        };
        Self::new(exhibit.title.clone(), variant, Some(exhibit.plot), runs)
    }

    fn new(
        title: String,
        mut variant: Variant,
        plot: Option<Plot>,
        runs: &mut Runs,
    ) -> Result<Self, Unanswered> {
        variant.plots = POSSIBLE_PLOTS.into();
        Ok(Self {
            title,
            summary: runs.result(&variant)??,
            scenario: runs.scenario(&variant)?,
            plot,
        })
    }

    fn what_if(&self) -> Option<&str> {
        self.scenario.what_if.as_deref()
    }
}
