//! Files on their way in. The open scenario is untouched until the import is accepted.

use super::{Dialog, LeftTab, Page};
use crate::import::{Base, File, Imported, MARK, Options, StandIn};
use crate::scenario::Plot;
use crate::views::Request;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Destination {
    Scenario,
    WhatIf,
    New,
}

#[derive(Clone, Debug, PartialEq)]
pub enum ImportAction {
    Read(Vec<File>),
    Anonymize(bool),
    SetDestination(Destination),
    Accept,
}

#[derive(Default)]
pub struct Importing {
    pub files: Vec<File>,
    pub anonymize: bool,
    /// Unset until the user has chosen.
    chosen: Option<Destination>,
    /// Unset while the files are being read.
    pub result: Option<Result<Imported, String>>,
    /// Of the open scenario, so that a later file finds its apps and hosts. They are kept only in memory.
    pub(super) stand_ins: Vec<StandIn>,
    number: u64,
    is_unsent: bool,
}

impl Importing {
    pub fn destination(&self) -> Destination {
        self.chosen.unwrap_or(Destination::Scenario)
    }

    pub(super) fn clear(&mut self) {
        let stand_ins = std::mem::take(&mut self.stand_ins);
        *self = Self {
            anonymize: self.anonymize,
            stand_ins,
            number: self.number + 1,
            ..Self::default()
        };
    }

    fn start_again(&mut self) {
        (self.number, self.result, self.is_unsent) =
            (self.number + 1, None, !self.files.is_empty());
    }

    /// `number` is unset if the importer has died.
    pub(super) fn receive(&mut self, number: Option<u64>, result: Result<Imported, String>) {
        if number.is_some_and(|number| number != self.number) {
            return;
        }
        // A log is seldom of whatever happens to be open.
        if self.chosen.is_none()
            && result
                .as_ref()
                .is_ok_and(|imported| imported.has_log && !imported.is_cluster)
        {
            self.chosen = Some(Destination::New);
            return self.start_again();
        }
        self.result = Some(result);
    }
}

impl Page {
    pub(super) fn import(&mut self, action: ImportAction) {
        let importing = &mut self.importing;
        match action {
            ImportAction::Read(files) => {
                (importing.files, importing.chosen, self.dialog) =
                    (files, None, Some(Dialog::Import))
            }
            ImportAction::Anonymize(is_on) => importing.anonymize = is_on,
            ImportAction::SetDestination(destination) => importing.chosen = Some(destination),
            ImportAction::Accept => return self.accept_import(),
        }
        importing.start_again();
    }

    pub(super) fn import_request(&mut self) -> Option<Request> {
        let importing = &mut self.importing;
        std::mem::take(&mut importing.is_unsent).then(|| {
            let base = Base {
                text: self.editor.valid.text().into(),
                what_if: self
                    .running
                    .as_ref()
                    .and_then(|(_, what_if)| what_if.clone()),
                stand_ins: importing.stand_ins.clone(),
            };
            let destination = importing.destination();
            let options = Options {
                base: (destination != Destination::New).then_some(base),
                as_what_if: destination == Destination::WhatIf,
                anonymize: importing.anonymize,
            };
            Request::Import {
                number: importing.number,
                files: importing.files.clone(),
                options,
            }
        })
    }

    fn accept_import(&mut self) {
        let Some(Ok(imported)) = self.importing.result.take_if(|result| result.is_ok()) else {
            return;
        };
        if imported.is_cluster || self.importing.destination() == Destination::New {
            self.open_text(&imported.text);
        } else {
            (self.what_if, self.left, self.notice) = (imported.what_if, LeftTab::Build, None);
            self.change_text(|editor| editor.replace(&imported.text));
            if self.importing.destination() == Destination::WhatIf {
                self.pristine = Some(self.editor.draft.clone());
            }
        }
        if imported.has_log {
            self.plots = vec![Plot::Observed, Plot::Offers];
        }
        (self.is_shared, self.is_edited, self.dialog) = (false, true, None);
        self.importing.stand_ins = imported.stand_ins;
        self.importing.clear();
    }

    /// Undo and Redo may bring back an import that was never shared.
    pub(super) fn go_through_history(&mut self, step: fn(&mut crate::views::editor::Editor)) {
        self.is_shared = false;
        self.change_text(step);
    }

    /// Whether it must stay out of the address bar.
    pub fn is_private(&self) -> bool {
        !self.is_shared && self.editor.valid.text().contains(MARK)
    }
}
