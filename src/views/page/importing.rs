//! Files on their way in. The open scenario is untouched until the import is accepted.

use std::mem;

use crate::import::{Answers, Base, File, Imported, Options, Question, StandIn, Topic};
use crate::scenario::Document;
use crate::views::{WorkerReply, WorkerRequest};

/// Where the result of an import goes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Destination {
    /// It is added to the open scenario.
    Scenario,
    /// It is added to the open scenario as a what-if.
    WhatIf,
    /// It becomes a scenario of its own.
    New,
}

#[derive(Clone, Debug, PartialEq)]
pub enum ImportAction {
    /// Opens the Import dialog on these files.
    Read(Vec<File>),
    Anonymize(bool),
    SetDestination(Destination),
    /// Says how to read a job history.
    Answer(Topic, String),
    Accept,
}

/// The state of the Import dialog.
///
/// A worker does the importing, and does it again whenever the files or the options change.
#[derive(Default)]
pub struct Importing {
    files: Vec<File>,
    anonymize: bool,
    chosen_destination: Option<Destination>,
    result: Option<Result<Imported, String>>,
    /// These stay while the files are read again, so that their menus keep the focus.
    questions: Vec<Question>,
    answers: Answers,
    /// The names that anonymizing replaced in the open scenario, so that a later file can find its
    /// apps and hosts. They are kept only in memory.
    stand_ins: Vec<StandIn>,
    /// The worker echoes this, so that the answer to an earlier request can be ignored.
    request_number: u64,
    needs_request: bool,
}

impl Importing {
    pub fn has_files(&self) -> bool {
        !self.files.is_empty()
    }

    pub fn anonymizes(&self) -> bool {
        self.anonymize
    }

    pub fn destination(&self) -> Destination {
        self.chosen_destination.unwrap_or(Destination::Scenario)
    }

    /// Returns what the importer made of the files, once it has answered.
    pub fn result(&self) -> Option<&Result<Imported, String>> {
        self.result.as_ref()
    }

    pub fn questions(&self) -> &[Question] {
        &self.questions
    }

    pub(super) fn answer(&mut self, topic: Topic, answer: String) {
        if let Some(question) = self.questions.iter_mut().find(|own| own.topic == topic) {
            question.chosen = question.choices.iter().position(|choice| *choice == answer);
        }
        // A unit was chosen for the column that is being replaced.
        if let Topic::Column(column) = topic {
            self.answers.retain(|(own, _)| *own != Topic::Unit(column));
        }
        self.answers.push((topic, answer));
        self.restart();
    }

    pub(super) fn read(&mut self, files: Vec<File>) {
        self.questions.clear();
        self.answers.clear();
        self.files = files;
        self.chosen_destination = None;
        self.restart();
    }

    pub(super) fn set_anonymize(&mut self, anonymize: bool) {
        self.anonymize = anonymize;
        self.restart();
    }

    pub(super) fn set_destination(&mut self, destination: Destination) {
        self.chosen_destination = Some(destination);
        self.restart();
    }

    fn restart(&mut self) {
        self.request_number += 1;
        self.result = None;
        self.needs_request = self.has_files();
    }

    /// Drops the files and their result, as when the dialog closes.
    pub(super) fn reset(&mut self) {
        *self = Self {
            anonymize: self.anonymize,
            stand_ins: mem::take(&mut self.stand_ins),
            request_number: self.request_number + 1,
            ..Self::default()
        };
    }

    /// Replaces the stand-ins, when the scenario that they belong to is replaced.
    pub(super) fn set_stand_ins(&mut self, stand_ins: Vec<StandIn>) {
        self.stand_ins = stand_ins;
    }

    /// Takes the result, if the import has succeeded.
    pub(super) fn take_imported(&mut self) -> Option<Imported> {
        self.result.take_if(|result| result.is_ok())?.ok()
    }

    /// Returns the request for the importer, if the files or the options have changed.
    ///
    /// Unless the import starts a new scenario, it is added to `document` under `what_if`.
    pub(super) fn take_request(
        &mut self,
        document: &Document,
        what_if: Option<&str>,
    ) -> Option<WorkerRequest> {
        if !mem::take(&mut self.needs_request) {
            return None;
        }
        let base = match self.destination() {
            Destination::New => None,
            Destination::Scenario | Destination::WhatIf => Some(Base {
                text: document.text().to_owned(),
                what_if: what_if.map(str::to_owned),
                stand_ins: self.stand_ins.clone(),
            }),
        };
        Some(WorkerRequest::Import {
            number: self.request_number,
            files: self.files.clone(),
            options: Options {
                base,
                as_what_if: self.destination() == Destination::WhatIf,
                anonymize: self.anonymize,
                answers: self.answers.clone(),
            },
        })
    }

    /// Takes a reply from the importer's worker.
    pub(super) fn receive(&mut self, reply: WorkerReply) {
        let result = match reply {
            WorkerReply::Imported {
                number,
                result,
                questions,
            } if number == self.request_number => {
                self.questions = questions;
                result
            }
            WorkerReply::Failed(reason) => Err(format!("The importer has stopped: {reason}")),
            _ => return,
        };
        // A log is seldom about whichever scenario happens to be open, so by default it starts a
        // new one.
        let is_log = matches!(&result, Ok(imported) if imported.has_log && !imported.is_cluster);
        if is_log && self.chosen_destination.is_none() {
            self.set_destination(Destination::New);
        } else {
            self.result = Some(result);
        }
    }
}
