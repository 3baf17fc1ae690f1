//! The worker that plans studies, and works out what their runs mean.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::conduct::Conduct;
use super::{Analyse, AnalystReply, AnalystRequest, Batch, StudyProgress, Wish};
use crate::analysis::experiment::runs::{Runs, Tally};
use crate::analysis::experiment::trial::{RunSummary, Variant};
use crate::scenario::Document;

/// A batch has about this many events, which is a few frames of the page.
const EVENTS_PER_BATCH: u64 = 60_000;

/// Building a scenario and summing up its run take about as long as this many events.
const EVENTS_OF_OVERHEAD: u64 = 600;

/// Each helper has a batch waiting, so that it need not wait for the analyst between two.
const BATCHES_PER_HELPER: usize = 2;

#[derive(Default)]
pub struct Analyst {
    edition: u64,
    runs: Option<Runs>,
    studies: Vec<OpenStudy>,
    helpers: usize,
    /// The batches whose results have yet to come.
    batches: Vec<Batch>,
    last_batch: u64,
    /// The most events of a run in the last batch, if there has been one for these studies.
    events_per_run: Option<u64>,
    has_news: bool,
}

struct OpenStudy {
    wish: Wish,
    conduct: Conduct,
    /// The tally that the page was last sent.
    reported: Option<Tally>,
}

impl Analyse for Analyst {
    fn receive(&mut self, request: AnalystRequest) {
        self.has_news = true;
        match request {
            AnalystRequest::Read { edition, text } => self.read(edition, &text),
            AnalystRequest::Wish { wishes, helpers } => {
                self.helpers = helpers;
                self.take_wishes(wishes);
            }
            AnalystRequest::Deliver { batch, results } => self.take_results(batch, results),
        }
    }

    fn has_work(&self) -> bool {
        self.has_news
    }

    fn work(&mut self) -> Option<AnalystReply> {
        if !std::mem::take(&mut self.has_news) {
            return None;
        }
        let runs = self.runs.as_mut()?;
        let mut progress = Vec::new();
        let mut wanted = Vec::new();
        for open in self
            .studies
            .iter_mut()
            .filter(|open| open.reported.is_none_or(|tally| tally.wanted > 0))
        {
            let result = open.conduct.advance(&open.wish, runs);
            let (missing, tally) = runs.take_wanted();
            if open.wish.is_running {
                wanted.extend(missing);
            }
            if open.reported.replace(tally) != Some(tally) {
                let study = open.wish.study.clone();
                progress.push(StudyProgress {
                    study,
                    tally,
                    result,
                });
            }
        }
        self.plan_batches(wanted);
        Some(AnalystReply {
            edition: self.edition,
            batches: self.batches.clone(),
            progress,
        })
    }
}

impl Analyst {
    fn read(&mut self, edition: u64, text: &str) {
        let document =
            Rc::new(Document::parse_unchecked(text).expect("the page sends only valid text"));
        match &mut self.runs {
            Some(runs) => runs.follow_edit(document),
            None => self.runs = Some(Runs::new(document)),
        }
        self.edition = edition;
        self.studies.clear();
        self.batches.clear();
        self.events_per_run = None;
    }

    fn take_wishes(&mut self, wishes: Vec<Wish>) {
        let mut earlier = std::mem::take(&mut self.studies);
        for wish in wishes {
            let open = match earlier.iter().position(|open| open.wish == wish) {
                Some(position) => earlier.swap_remove(position),
                None => {
                    self.events_per_run = None;
                    OpenStudy {
                        wish,
                        conduct: Conduct::default(),
                        reported: None,
                    }
                }
            };
            self.studies.push(open);
        }
    }

    /// The results of a batch that is no longer wanted are dropped.
    fn take_results(&mut self, number: u64, results: Vec<Result<RunSummary, String>>) {
        let position = self.batches.iter().position(|batch| batch.number == number);
        let (Some(position), Some(runs)) = (position, &mut self.runs) else {
            return;
        };
        self.events_per_run = results.iter().flatten().map(|run| run.events).max();
        for (variant, result) in self
            .batches
            .remove(position)
            .variants
            .into_iter()
            .zip(results)
        {
            runs.record(variant, result);
        }
    }

    fn plan_batches(&mut self, wanted: Vec<Variant>) {
        self.batches.retain(|batch| {
            batch
                .variants
                .iter()
                .any(|variant| wanted.contains(variant))
        });
        let mut planned: BTreeSet<Variant> = self
            .batches
            .iter()
            .flat_map(|batch| batch.variants.clone())
            .collect();
        let most = self.helpers * BATCHES_PER_HELPER;
        let by_events = self
            .events_per_run
            .map_or(1, |events| EVENTS_PER_BATCH / (events + EVENTS_OF_OVERHEAD));
        let size = (by_events as usize).min(wanted.len() / most.max(1)).max(1);

        let mut unplanned = wanted
            .into_iter()
            .filter(|variant| planned.insert(variant.clone()));
        while self.batches.len() < most {
            let variants: Vec<Variant> = unplanned.by_ref().take(size).collect();
            if variants.is_empty() {
                break;
            }
            self.last_batch += 1;
            self.batches.push(Batch {
                number: self.last_batch,
                variants,
            });
        }
    }
}
