//! Opening links and files, and the link to what is on screen. Whatever was open stays one Undo away.

use super::{FIRST_PLOTS, LeftTab, Page};
use crate::engine::Moment;
use crate::scenario::link::{Link, LinkError, View};
use crate::scenario::{decode_text, gallery};

use super::{ImportAction, SweepAction};
use crate::import::{File, is_importable};

/// A larger file is left for the importer to recognise, off the page's thread.
const LARGEST_TOLD_HERE: usize = 2 << 20;

impl Page {
    /// To the last valid text, since that is what is on screen.
    pub fn link(&self) -> Link {
        Link {
            text: self.editor.valid.text().into(),
            view: self.view(),
        }
    }

    /// The fragment for the address bar.
    pub fn address(&self) -> String {
        self.link().short_fragment()
    }

    pub fn view(&self) -> View {
        View {
            what_if: self
                .running
                .as_ref()
                .and_then(|(_, what_if)| what_if.clone()),
            time: Some(self.moment.time),
            events_in: Some(self.moment.events).filter(|events| *events != u64::MAX),
            selection: self.selection.clone(),
            plots: Some(self.plots.clone()),
            zoom: self.zoom,
            story_step: self.story_step.map(|index| index + 1),
            group_by: self.group_by.clone(),
            compare: self.comparison.as_ref().map(|other| other.what_if.clone()),
            mode: self.mode,
            sweep: self
                .sweeping
                .as_ref()
                .filter(|own| own.is_shown)
                .map(|own| own.name.clone()),
            digest: self.digest().map(Into::into),
        }
    }

    pub(super) fn visit(&mut self, address: &str, draft: Option<&str>) {
        let has_fragment = address
            .split_once('#')
            .is_some_and(|(_, fragment)| !fragment.is_empty());
        let first_entry = || Link {
            text: gallery::first_visit().into(),
            view: View::default(),
        };
        match if has_fragment {
            Link::parse(address)
        } else {
            Ok(first_entry())
        } {
            Ok(link) => self.open(link),
            Err(error) => {
                let why = error.to_string();
                match error {
                    LinkError::ViewDamaged(link) => self.open(*link),
                    _ if self.running.is_none() => self.open(first_entry()),
                    _ => {}
                }
                self.notify(why);
            }
        }
        if let Some(draft) = draft {
            self.change_text(|editor| editor.replace(draft));
            self.left = if self.editor.draft.tree().is_some() {
                LeftTab::Build
            } else {
                LeftTab::Toml
            };
        }
    }

    pub(super) fn open_text(&mut self, text: &str) {
        (self.openings, self.is_shared) = (self.openings + 1, false);
        self.open(Link {
            text: text.into(),
            view: View::default(),
        });
    }

    pub(super) fn open_files(&mut self, files: Vec<File>) {
        let [file] = &files[..] else {
            return self.import(ImportAction::Read(files));
        };
        match Some(file)
            .filter(|file| file.bytes.len() <= LARGEST_TOLD_HERE)
            .map(|file| decode_text(&file.bytes))
        {
            Some(Err(why)) => self.notify(format!("{} cannot be opened: {why}", file.name)),
            Some(Ok(text)) if !is_importable(&text) => self.open_text(&text),
            _ => self.import(ImportAction::Read(files)),
        }
    }

    fn open(&mut self, Link { text, view }: Link) {
        self.editor.replace(&text);
        self.importing.stand_ins.clear();
        (self.notice, self.dialog, self.is_playing, self.is_edited) = (None, None, false, false);
        if self.editor.draft.problems.has_errors() {
            self.rerun();
            self.left = LeftTab::Toml;
            return self.notify(
                "This scenario has errors, which are marked in its text. The run on screen is not yet its own.".into(),
            );
        }
        (self.what_if, self.selection, self.story_step, self.zoom) =
            (view.what_if.clone(), None, None, None);
        self.plots = FIRST_PLOTS.into();
        self.open_folds.clear();
        (self.sweeping, self.comparison, self.block, self.search) =
            (None, None, None, String::new());
        self.predictions.clear();
        (self.checks_all, self.pristine) = (
            false,
            (text != gallery::STARTER).then(|| self.editor.draft.clone()),
        );
        self.rerun();
        if let Some(name) = view.what_if.as_ref().filter(|_| self.what_if.is_none()) {
            self.notify(format!(
                "This link names a what-if, `{name}`, that its scenario does not have."
            ));
        }
        self.speed = self.fitting_speed();
        self.left = if self.outline.story.is_empty() {
            LeftTab::Build
        } else {
            LeftTab::Story
        };
        self.restore(view);
    }

    /// A link with no time starts the story, or failing that shows the end of the run.
    fn restore(&mut self, view: View) {
        let story = &self.outline.story;
        let named_step = view
            .story_step
            .and_then(|number| number.checked_sub(1))
            .filter(|index| *index < story.len());
        let opening_step =
            named_step.or_else(|| story.iter().position(|step| step.what_if == self.what_if));
        self.set_zoom(None);
        self.seek(view.time.map_or(Moment::END, |time| Moment {
            time,
            events: view.events_in.unwrap_or(u64::MAX),
        }));
        match opening_step {
            Some(index) if view.time.is_none() => self.go_to_story_step(index),
            _ => self.story_step = named_step,
        }
        self.selection = view.selection.or(self.selection.take());
        (self.group_by, self.mode) = (view.group_by, view.mode);
        // A sender who was past a question's moment had answered it.
        if self
            .question_time()
            .is_some_and(|limit| self.moment.time > limit)
        {
            self.predictions
                .extend(self.story_step.map(|index| (index, None)));
        }
        if view.compare.is_some() || view.time.is_some() {
            self.compare(view.compare);
        }
        view.sweep
            .into_iter()
            .for_each(|name| self.sweep(SweepAction::Show(name)));
        self.plots = view.plots.unwrap_or_else(|| self.plots.clone());
        self.set_zoom(view.zoom.or(self.zoom));
        self.senders_digest = view.digest;
        self.compare_digests();
    }

    pub(super) fn compare_digests(&mut self) {
        if self.digest().is_some()
            && self
                .senders_digest
                .take()
                .is_some_and(|theirs| self.digest() != Some(&theirs))
        {
            self.notify(
                "This release computes a different result from the one that the link's sender saw."
                    .into(),
            );
        }
    }
}
