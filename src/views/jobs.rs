//! Work done in the background by helper workers, while the run on screen stays responsive.

use std::collections::BTreeMap;
use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::{Request, WorkerId};
use crate::analysis::experiment::divergence::{Divergence, DivergenceSearch};
use crate::analysis::experiment::trial::{Summary, Trial, Variant};
use crate::scenario::Document;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Job {
    Trial(Variant),
    /// Between two what-ifs.
    Divergence([Option<String>; 2]),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Done {
    Trial(Result<Summary, String>),
    Divergence(Option<Divergence>),
}

/// The worker's side.
pub enum JobInProgress {
    Trial(Box<Trial>),
    Divergence(Box<DivergenceSearch>),
    Failed(String),
}

impl JobInProgress {
    pub fn new(text: &str, job: &Job) -> Self {
        let start = || {
            let document = Document::parse(text).map_err(|problems| problems.to_string())?;
            let scenario = |what_if: &Option<String>| {
                document
                    .scenario(what_if.as_deref(), &[])
                    .map(Rc::new)
                    .map_err(|problems| problems.to_string())
            };
            Ok(match job {
                Job::Trial(variant) => Self::Trial(Box::new(Trial::new(&document, variant)?)),
                Job::Divergence([left, right]) => {
                    Self::Divergence(Box::new(DivergenceSearch::new([
                        scenario(left)?,
                        scenario(right)?,
                    ])))
                }
            })
        };
        start().unwrap_or_else(Self::Failed)
    }

    pub fn advance(&mut self, budget: u64) -> Option<Done> {
        match self {
            Self::Trial(trial) => trial
                .advance(budget)
                .map(|summary| Done::Trial(Ok(summary))),
            Self::Divergence(search) => search.advance(budget).map(Done::Divergence),
            Self::Failed(why) => Some(Done::Trial(Err(std::mem::take(why)))),
        }
    }
}

/// The page's side. It is told which jobs are wanted, and keeps its helpers on the first that are not done.
pub struct Pool {
    document: Option<Rc<Document>>,
    /// What each helper is working on, and the number it was given.
    helpers: Vec<Option<(u64, Job)>>,
    issued: u64,
    done: BTreeMap<Job, Done>,
}

impl Pool {
    pub fn new(helpers: usize) -> Self {
        Self {
            document: None,
            helpers: vec![None; helpers.max(1)],
            issued: 0,
            done: BTreeMap::new(),
        }
    }

    pub fn result(&self, job: &Job) -> Option<&Done> {
        self.done.get(job)
    }

    pub fn summary(&self, job: &Job) -> Option<&Result<Summary, String>> {
        if let Done::Trial(summary) = self.result(job)? {
            Some(summary)
        } else {
            None
        }
    }

    pub fn recall(&mut self) {
        self.helpers.fill(None);
    }

    /// The document has changed in a way that leaves every result standing.
    pub fn carry_over(&mut self, document: &Rc<Document>) {
        self.document = Some(document.clone());
    }

    /// `number` is unset if the helper has died.
    pub fn finish(&mut self, helper: usize, number: Option<u64>, done: Done) {
        if let Some((_, job)) =
            self.helpers[helper].take_if(|(own, _)| number.is_none_or(|number| number == *own))
        {
            self.done.insert(job, done);
        }
    }

    pub fn direct(&mut self, document: &Rc<Document>, wanted: &[&Job]) -> Vec<(WorkerId, Request)> {
        let is_new = self
            .document
            .replace(document.clone())
            .is_none_or(|old| !Rc::ptr_eq(&old, document));
        if is_new {
            self.done.clear();
        }
        let mut requests = Vec::new();
        for (helper, work) in self.helpers.iter_mut().enumerate() {
            if work
                .take_if(|(_, job)| is_new || !wanted.contains(&&*job))
                .is_some()
            {
                requests.push((WorkerId::Helper(helper), Request::Cancel));
            }
        }
        for job in wanted.iter().filter(|job| !self.done.contains_key(job)) {
            let Some(helper) = self.helpers.iter().position(Option::is_none) else {
                break;
            };
            if !self
                .helpers
                .iter()
                .flatten()
                .any(|(_, taken)| taken == *job)
            {
                self.issued += 1;
                self.helpers[helper] = Some((self.issued, (*job).clone()));
                requests.push((
                    WorkerId::Helper(helper),
                    Request::Work {
                        number: self.issued,
                        text: document.text().into(),
                        job: (*job).clone(),
                    },
                ));
            }
        }
        requests
    }
}
