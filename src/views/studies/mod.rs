//! Questions that take many runs: a review's answers, sweeps, remedies and reports.
//!
//! Each is a [`Study`]. Planning one builds whole scenarios, so that is done by a worker of its own,
//! the [`Analyst`]. The runs themselves are made by the pool of helpers, and the page only carries
//! messages between the two:
//!
//! 1. [`StudyClient`] tells the analyst which studies are on screen.
//! 2. The analyst answers with a few [`Batch`]es of trials, and the page gives them to helpers.
//! 3. The page hands on what the helpers send back. The analyst reports each study's
//!    [`StudyProgress`], and asks for more.
//!
//! The analyst keeps every result that an edit cannot have changed, so adding a what-if or
//! retitling a question runs nothing again.

mod analyst;
mod client;
mod conduct;

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use crate::analysis::experiment::remedies::{Complaint, Effect, Remedy};
use crate::analysis::experiment::review::Answer;
use crate::analysis::experiment::runs::Tally;
use crate::analysis::experiment::sweep::SweepResults;
use crate::analysis::experiment::trial::{RunSummary, Variant};
use crate::export::ReportRequest;

pub use analyst::Analyst;
pub use client::StudyClient;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Study {
    /// The scenario's question with this name.
    Question(String),
    /// The scenario's sweep with this name.
    Sweep(String),
    Remedies {
        what_if: Option<String>,
        complaint: Box<Complaint>,
    },
    Report(ReportRequest),
}

/// A study that the page wants to hear of.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Wish {
    pub study: Study,
    /// Whether its missing runs are to be made, as opposed to cancelled.
    pub is_running: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StudyProgress {
    pub study: Study,
    pub tally: Tally,
    /// What is known so far, if anything is.
    pub result: Option<StudyResult>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum StudyResult {
    Answer(Rc<Answer>),
    Sweep {
        results: Rc<SweepResults>,
        /// What went wrong with the first run that failed or was cut short.
        problem: Option<String>,
        /// A row for each run. This is empty while runs are still being made.
        csv: String,
    },
    /// The best come first, and those that are still running last.
    Remedies(Vec<AdviceRow>),
    Report(Rc<ReportFiles>),
    /// The study cannot be made, for this reason.
    Refused(String),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AdviceRow {
    /// This identifies the remedy, and stays the same as the rows change their order.
    pub index: usize,
    pub remedy: Remedy,
    /// This is `None` while the remedy is being simulated.
    pub effect: Option<Effect>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ReportFiles {
    pub html: String,
    pub markdown: String,
    /// Each table's title, and its CSV.
    pub tables: Vec<(String, String)>,
}

/// Trials that one helper makes in a row. Short ones go together, to save on messages.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Batch {
    /// No two batches of one analyst have the same number.
    pub number: u64,
    pub variants: Vec<Variant>,
}

/// What the page tells the analyst.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum AnalystRequest {
    /// The scenario's text from now on. Replies about it carry this `edition`.
    Read { edition: u64, text: String },
    /// The studies that are wanted, the most urgent first, and how many helpers there are for them.
    Wish { wishes: Vec<Wish>, helpers: usize },
    /// The results of a batch, in its order.
    Deliver {
        batch: u64,
        results: Vec<Result<RunSummary, String>>,
    },
}

/// What the analyst tells the page, after a request that has changed something.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AnalystReply {
    pub edition: u64,
    /// All the batches that it is waiting for.
    pub batches: Vec<Batch>,
    /// The studies that have got further.
    pub progress: Vec<StudyProgress>,
}

/// What a worker needs of an [`Analyst`]. The page's own module can so be built without one.
pub trait Analyse {
    fn receive(&mut self, request: AnalystRequest);
    fn has_work(&self) -> bool;
    fn work(&mut self) -> Option<AnalystReply>;
}
