//! The page's end of the conversation with the analyst.

use std::mem;
use std::rc::Rc;

use super::{AnalystReply, AnalystRequest, Batch, Study, StudyProgress, StudyResult, Wish};
use crate::analysis::experiment::runs::Tally;
use crate::scenario::Document;
use crate::views::jobs::{BackgroundJob, JobResult};

/// What the analyst has been told, and what it has said.
///
/// After each action the page calls [`wish`](Self::wish) with all the studies that it wants, and
/// gives [`jobs`](Self::jobs) to the pool. No analyst is started until there is a study.
#[derive(Default)]
pub struct StudyClient {
    /// The document that the analyst has. Documents are told apart by identity.
    document: Option<Rc<Document>>,
    edition: u64,
    wishes: Vec<Wish>,
    /// The latest word on each study of the present text.
    progress: Vec<StudyProgress>,
    batches: Vec<Batch>,
    /// A reply that is on its way may still list these batches.
    delivered: Vec<u64>,
    /// Why the analyst has stopped. It is started again when something else is wished for.
    failure: Option<StudyResult>,
    outbox: Vec<AnalystRequest>,
}

impl StudyClient {
    /// What is known of a study of the present text.
    pub fn result(&self, study: &Study) -> Option<&StudyResult> {
        self.failure
            .as_ref()
            .or_else(|| self.current(study)?.result.as_ref())
    }

    /// This is `None` until the analyst has planned the study.
    pub fn tally(&self, study: &Study) -> Option<Tally> {
        match self.failure {
            Some(_) => Some(Tally::default()),
            None => Some(self.current(study)?.tally),
        }
    }

    fn current(&self, study: &Study) -> Option<&StudyProgress> {
        self.progress.iter().find(|own| own.study == *study)
    }

    pub fn wish(&mut self, wishes: Vec<Wish>, document: &Rc<Document>, helpers: usize) {
        let is_known = self
            .document
            .as_ref()
            .is_some_and(|own| Rc::ptr_eq(own, document));
        if wishes == self.wishes && (is_known || wishes.is_empty()) {
            return;
        }
        if self.failure.take().is_some() {
            self.document = None;
        }
        if wishes.is_empty() {
            self.batches.clear();
        } else if !is_known || self.document.is_none() {
            self.document = Some(document.clone());
            self.edition += 1;
            self.progress.clear();
            self.batches.clear();
            self.outbox.push(AnalystRequest::Read {
                edition: self.edition,
                text: document.text().into(),
            });
        }
        self.progress
            .retain(|own| wishes.iter().any(|wish| wish.study == own.study));
        self.wishes = wishes.clone();
        if self.document.is_some() {
            self.outbox.push(AnalystRequest::Wish { wishes, helpers });
        }
    }

    /// Makes the next [`wish`](Self::wish) start a new analyst, if the last one has stopped.
    pub fn try_again(&mut self) {
        if self.failure.is_some() {
            self.wishes.clear();
        }
    }

    pub fn has_failed(&self) -> bool {
        self.failure.is_some()
    }

    pub fn jobs(&self) -> Vec<BackgroundJob> {
        let waiting = self
            .batches
            .iter()
            .filter(|batch| !self.delivered.contains(&batch.number));
        waiting.cloned().map(BackgroundJob::Batch).collect()
    }

    /// Hands on what has come of a batch.
    pub fn deliver(&mut self, batch: &Batch, done: JobResult) {
        let results = match done {
            JobResult::Trials(results) => results,
            JobResult::Failed(reason) => vec![Err(reason); batch.variants.len()],
            JobResult::Divergence(_) => unreachable!("a batch is of trials"),
        };
        self.delivered.push(batch.number);
        self.outbox.push(AnalystRequest::Deliver {
            batch: batch.number,
            results,
        });
    }

    pub fn receive(&mut self, reply: AnalystReply) {
        if reply.edition != self.edition || self.wishes.is_empty() {
            return;
        }
        self.delivered
            .retain(|number| reply.batches.iter().any(|batch| batch.number == *number));
        self.batches = reply.batches;
        for news in reply.progress {
            self.progress.retain(|own| own.study != news.study);
            self.progress.push(news);
        }
    }

    pub fn fail(&mut self, reason: &str) {
        self.failure = Some(StudyResult::Refused(format!(
            "The analysis has stopped: {reason}"
        )));
        self.batches.clear();
        self.delivered.clear();
        self.outbox.clear();
    }

    pub fn take_requests(&mut self) -> Vec<AnalystRequest> {
        mem::take(&mut self.outbox)
    }
}
