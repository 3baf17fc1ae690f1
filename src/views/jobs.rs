//! Whole runs that helper workers do in the background, while the run on screen stays responsive.
//!
//! Checks, comparisons and studies each name the [`BackgroundJob`]s whose results
//! they need. On the page, the [`JobPool`] hands those to its helpers and keeps the results. In a
//! helper, a [`JobInProgress`] does the work.

use std::collections::BTreeMap;
use std::mem;
use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::studies::Batch;
use super::{WorkerId, WorkerRequest};
use crate::analysis::experiment::divergence::{Divergence, DivergenceSearch, SearchProgress};
use crate::analysis::experiment::trial::{RunSummary, Trial, Variant};
use crate::scenario::{Document, Scenario};

/// A question about a scenario file that takes whole runs to answer.
///
/// The answer depends only on the job and the file, so a job is also the key of its result.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum BackgroundJob {
    /// Runs one variant of the scenario to its end.
    Trial(Variant),
    /// Makes some trials for the analyst. The pool does not keep their results.
    Batch(Batch),
    /// Finds where two what-ifs first differ. `None` is the file without any what-if.
    Divergence([Option<String>; 2]),
}

/// What came of a [`BackgroundJob`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum JobResult {
    /// The summary of each trial, or why it could not be run.
    Trials(Vec<Result<RunSummary, String>>),
    /// Why the whole job could not be done.
    Failed(String),
    /// The first difference, or `None` if the two runs are the same throughout.
    Divergence(Option<Divergence>),
}

/// A [`BackgroundJob`] inside a helper worker, which is advanced a few events at a time.
pub enum JobInProgress {
    Trials(Box<TrialsInProgress>),
    Divergence(Box<DivergenceSearch>),
    /// The job could not start, for this reason. It is reported as any other result is.
    Failed(String),
}

pub struct TrialsInProgress {
    document: Rc<Document>,
    variants: Vec<Variant>,
    current: Option<Trial>,
    results: Vec<Result<RunSummary, String>>,
}

impl TrialsInProgress {
    fn advance(&mut self, budget: u64) -> Option<JobResult> {
        match &mut self.current {
            Some(trial) => {
                self.results.push(Ok(trial.advance(budget)?));
                self.current = None;
            }
            None => match Trial::new(&self.document, &self.variants[self.results.len()]) {
                Ok(trial) => self.current = Some(trial),
                Err(reason) => self.results.push(Err(reason)),
            },
        }
        let has_ended = self.results.len() == self.variants.len();
        has_ended.then(|| JobResult::Trials(mem::take(&mut self.results)))
    }
}

impl JobInProgress {
    pub fn new(document: Rc<Document>, job: BackgroundJob) -> Result<Self, String> {
        let variants = match job {
            BackgroundJob::Trial(variant) => vec![variant],
            BackgroundJob::Batch(batch) => batch.variants,
            BackgroundJob::Divergence([left, right]) => {
                let left = build_scenario(&document, left.as_deref())?;
                let right = build_scenario(&document, right.as_deref())?;
                return Ok(Self::Divergence(Box::new(DivergenceSearch::new([
                    left, right,
                ]))));
            }
        };
        Ok(Self::Trials(Box::new(TrialsInProgress {
            document,
            variants,
            current: None,
            results: Vec::new(),
        })))
    }

    /// Simulates up to `budget` events. Once it has returned the result, it must not be called
    /// again.
    pub fn advance(&mut self, budget: u64) -> Option<JobResult> {
        match self {
            Self::Trials(trials) => trials.advance(budget),
            Self::Divergence(search) => match search.search(budget) {
                SearchProgress::Searching => None,
                SearchProgress::Identical => Some(JobResult::Divergence(None)),
                SearchProgress::Diverged(divergence) => {
                    Some(JobResult::Divergence(Some(divergence)))
                }
            },
            Self::Failed(why) => Some(JobResult::Failed(mem::take(why))),
        }
    }
}

fn build_scenario(document: &Document, what_if: Option<&str>) -> Result<Rc<Scenario>, String> {
    match document.scenario(what_if, &[]) {
        Ok(scenario) => Ok(Rc::new(scenario)),
        Err(problems) => Err(problems.to_string()),
    }
}

/// The page's record of its helper workers, and of the results that they have sent.
///
/// Nobody submits or cancels a job. After each action the page calls [`schedule`](Self::schedule)
/// with all the jobs that it wants at that moment, and sends the requests that come back. When a
/// helper replies, the page calls [`finish`](Self::finish), and the next `schedule` gives that helper
/// more.
///
/// Every result belongs to the document that was last given. A helper has at most one job, and no
/// job is with two helpers.
pub struct JobPool {
    /// Documents are told apart by identity, not by their text.
    document: Option<Rc<Document>>,
    /// What each helper is working on, by the index in its [`WorkerId::Helper`].
    assignments: Vec<Option<Assignment>>,
    /// The number of the latest assignment.
    last_number: u64,
    results: BTreeMap<BackgroundJob, JobResult>,
}

#[derive(Clone)]
struct Assignment {
    /// The helper's reply repeats this, which tells it from the reply to a cancelled job.
    number: u64,
    job: BackgroundJob,
}

impl JobPool {
    /// Makes a pool of this many helpers, and of at least one.
    pub fn new(helpers: usize) -> Self {
        Self {
            document: None,
            assignments: vec![None; helpers.max(1)],
            last_number: 0,
            results: BTreeMap::new(),
        }
    }

    /// The result of `job`, if it has finished.
    pub fn result(&self, job: &BackgroundJob) -> Option<&JobResult> {
        self.results.get(job)
    }

    /// The result of a [`BackgroundJob::Trial`], if it has finished.
    pub fn summary(&self, job: &BackgroundJob) -> Option<Result<&RunSummary, &String>> {
        match self.result(job)? {
            JobResult::Trials(results) => Some(results[0].as_ref()),
            JobResult::Failed(reason) => Some(Err(reason)),
            JobResult::Divergence(_) => None,
        }
    }

    pub fn helpers(&self) -> usize {
        self.assignments.len()
    }

    /// Takes every helper to be idle, as it is after the workers have been started afresh.
    pub fn forget_assignments(&mut self) {
        self.assignments.fill(None);
    }

    /// Records a helper's result, unless it answers an assignment that has been cancelled.
    ///
    /// `number` is `None` if the helper has died, and `done` is then the result of whatever it had.
    /// The result of a batch is returned, for the analyst.
    pub fn finish(
        &mut self,
        helper: usize,
        number: Option<u64>,
        done: JobResult,
    ) -> Option<(Batch, JobResult)> {
        let is_answered = |own: &mut Assignment| number.is_none_or(|number| number == own.number);
        match self.assignments[helper].take_if(is_answered)?.job {
            BackgroundJob::Batch(batch) => Some((batch, done)),
            job => {
                self.results.insert(job, done);
                None
            }
        }
    }

    /// Returns the requests that put the helpers on the first of `wanted` that have no result.
    ///
    /// A job that is no longer wanted is cancelled. A new document voids every job and result.
    pub fn schedule(
        &mut self,
        document: &Rc<Document>,
        wanted: &[&BackgroundJob],
    ) -> Vec<(WorkerId, WorkerRequest)> {
        let previous = self.document.replace(document.clone());
        let is_same_document = previous.is_some_and(|previous| Rc::ptr_eq(&previous, document));
        let mut requests = if is_same_document {
            self.cancel_all_but(wanted)
        } else {
            self.results.clear();
            self.cancel_all_but(&[])
        };

        for &job in wanted {
            let Some(helper) = self.assignments.iter().position(Option::is_none) else {
                break;
            };
            if !self.results.contains_key(job) && !self.is_assigned(job) {
                let request = self.assign(helper, job, document);
                requests.push((WorkerId::Helper(helper), request));
            }
        }
        requests
    }

    fn cancel_all_but(&mut self, kept: &[&BackgroundJob]) -> Vec<(WorkerId, WorkerRequest)> {
        let mut requests = Vec::new();
        for (helper, slot) in self.assignments.iter_mut().enumerate() {
            if let Some(assignment) = slot
                && !kept.contains(&&assignment.job)
            {
                *slot = None;
                requests.push((WorkerId::Helper(helper), WorkerRequest::Cancel));
            }
        }
        requests
    }

    fn is_assigned(&self, job: &BackgroundJob) -> bool {
        let mut assignments = self.assignments.iter().flatten();
        assignments.any(|assignment| assignment.job == *job)
    }

    fn assign(&mut self, helper: usize, job: &BackgroundJob, document: &Document) -> WorkerRequest {
        self.last_number += 1;
        self.assignments[helper] = Some(Assignment {
            number: self.last_number,
            job: job.clone(),
        });
        WorkerRequest::StartJob {
            number: self.last_number,
            text: document.text().into(),
            job: job.clone(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const NO_DIFFERENCE: JobResult = JobResult::Divergence(None);

    fn document() -> Rc<Document> {
        Rc::new(Document::parse("format = 1").unwrap())
    }

    fn job(what_if: &str) -> BackgroundJob {
        BackgroundJob::Divergence([None, Some(what_if.into())])
    }

    fn start(helper: usize, number: u64, job: &BackgroundJob) -> (WorkerId, WorkerRequest) {
        let text = "format = 1".into();
        let job = job.clone();
        (
            WorkerId::Helper(helper),
            WorkerRequest::StartJob { number, text, job },
        )
    }

    #[test]
    fn helpers_take_the_first_jobs_that_have_no_result() {
        let document = document();
        let [a, b, c] = ["a", "b", "c"].map(job);
        let wanted = [&a, &a, &b, &c];
        let mut pool = JobPool::new(2);

        let requests = pool.schedule(&document, &wanted);
        assert_eq!(requests, [start(0, 1, &a), start(1, 2, &b)]);
        assert_eq!(pool.schedule(&document, &wanted), []);

        pool.finish(1, Some(2), NO_DIFFERENCE);
        assert_eq!(pool.result(&b), Some(&NO_DIFFERENCE));
        assert_eq!(pool.schedule(&document, &wanted), [start(1, 3, &c)]);
    }

    #[test]
    fn a_new_document_cancels_the_job_and_its_late_reply_is_ignored() {
        let a = job("a");
        let mut pool = JobPool::new(1);
        pool.schedule(&document(), &[&a]);

        let cancel = (WorkerId::Helper(0), WorkerRequest::Cancel);
        assert_eq!(pool.schedule(&document(), &[&a]), [cancel, start(0, 2, &a)]);

        pool.finish(0, Some(1), NO_DIFFERENCE);
        assert_eq!(pool.result(&a), None);
    }
}
