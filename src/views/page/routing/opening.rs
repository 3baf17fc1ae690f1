//! Opening links, files and imports, and the link to what is on screen.
//!
//! What was open before stays one Undo away. Only an address starts a new history, since the
//! browser's own Back leads to what came before it.

use crate::engine::Moment;
use crate::import::{File, is_importable};
use crate::scenario::link::{Link, LinkError, View};
use crate::scenario::paste::{self, Cleaned};
use crate::scenario::{Plot, gallery};
use crate::units::text::join;
use crate::views::gestures::NewCluster;
use crate::views::page::{
    Destination, Dialog, ImportAction, LayoutAction, LeftTab, Page, PlaybackAction, Prediction,
    RightTab, ViewAction,
};
use crate::views::{CodeView, ReviewAction};

/// A larger file goes straight to the importer, which recognises it off the page's thread.
const MAX_BYTES_RECOGNISED_HERE: usize = 2 << 20;

impl Page {
    /// Returns a link to what is on screen, which is the last valid text.
    pub fn link(&self) -> Link {
        Link {
            text: self.scenario.editor().valid().text().to_owned(),
            view: self.link_view(),
        }
    }

    /// Returns the part of the link that follows the scenario's text.
    pub fn link_view(&self) -> View {
        let moment = self.playback.moment();
        let events_in = if moment == Moment::after(moment.time) {
            None
        } else {
            Some(moment.events)
        };
        View {
            what_if: self.main_run.what_if().map(str::to_owned),
            time: Some(moment.time),
            events_at_time: events_in,
            selection: self.view.selected_path(),
            plots: Some(self.view.plots().to_vec()),
            zoom: self.playback.zoom(),
            story_step: self.story.current().map(|index| index + 1),
            group_by: self.view.group_by().map(str::to_owned),
            compare: self.comparison.side().cloned(),
            mode: self.layout.mode(),
            sweep: self.sweeping.shown().map(|sweep| sweep.name.clone()),
            review: self.reviewing.is_shown,
            digest: self.main_run.digest().map(str::to_owned),
        }
    }

    /// Opens what an address links to, and then puts any unfinished `draft` in the editor.
    pub(super) fn visit(&mut self, address: &str, draft: Option<&str>) {
        self.base = address.split('#').next().unwrap_or_default().into();
        let earlier_text = self.scenario.editor().valid().text().to_owned();
        match link_at(address) {
            Ok(link) => self.open(link),
            Err(error) => self.open_damaged_link(error),
        }
        if self.scenario.editor().draft().text != earlier_text {
            self.scenario.forget_history();
        }
        let Some(draft) = draft else {
            return;
        };
        // Only this page stores a draft, and it does so beside a link that it has found valid.
        if self.scenario.editor().is_checking() {
            let problems = self.scenario.editor().draft().problems.clone();
            self.scenario.finish_check(problems);
            self.restart_run_if_changed();
        }
        self.scenario.replace_text(draft);
        self.restart_run_if_changed();
        // The forms can show text that has errors, but not text that does not parse.
        let tab = match self.scenario.editor().draft().tree() {
            Some(_) => LeftTab::Build,
            None => LeftTab::Code,
        };
        self.layout.apply(LayoutAction::ShowLeft(tab));
    }

    /// Opens as much of a link as can be read, and says what is wrong with it.
    fn open_damaged_link(&mut self, error: LinkError) {
        let reason = error.to_string();
        if let LinkError::ViewDamaged(link) = error {
            self.open(*link);
        } else if self.main_run.has_stopped() {
            self.open(link_to_text(gallery::WELCOME));
        }
        self.notify(reason);
    }

    pub(super) fn open_text(&mut self, text: &str) {
        self.scenario.record_opening();
        self.open(link_to_text(text));
    }

    /// Opens a cluster to build on, with the playhead where there is both a past and a future.
    pub(super) fn open_new_cluster(&mut self, plan: &NewCluster) {
        self.open_text(&plan.text());
        self.seek(Moment::after(NewCluster::opening_time()));
        self.view.show_plots(vec![Plot::Services]);
    }

    pub(super) fn open_files(&mut self, files: Vec<File>) {
        if let [file] = &files[..]
            && file.text().len() <= MAX_BYTES_RECOGNISED_HERE
        {
            match paste::clean(file.text()) {
                Err(error) => {
                    self.notify(format!("{} cannot be opened: {error}", file.name));
                    return;
                }
                Ok(cleaned) if !is_importable(&cleaned.text) => {
                    self.open_cleaned(&cleaned);
                    return;
                }
                // The importer cleans its files itself, and lists what it has changed.
                Ok(_) => {}
            }
        }
        self.route_import(ImportAction::Read(files));
    }

    /// Opens a scenario file, and says what was changed in it on the way in.
    fn open_cleaned(&mut self, cleaned: &Cleaned) {
        self.open_text(&cleaned.text);
        if !cleaned.notes.is_empty() {
            self.add_to_notice(&join(&cleaned.notes, " "));
        }
    }

    fn open(&mut self, Link { text, view }: Link) {
        self.scenario.open(&text, view.what_if.clone());
        self.show_opened_scenario(view);
    }

    /// Shows the scenario that Undo or Redo has put in place of another.
    pub(super) fn show_reopened_scenario(&mut self) {
        let what_if = self.scenario.what_if().map(str::to_owned);
        self.show_opened_scenario(View {
            what_if,
            ..View::default()
        });
    }

    fn show_opened_scenario(&mut self, view: View) {
        self.validation.cancel_edit();
        self.waiting.clear();
        self.importing.set_stand_ins(Vec::new());
        self.playback.pause();
        self.awaited_view = Some(view);
        self.restart_run_if_changed();
    }

    /// Shows a scenario that has been opened, now that it is known whether it has errors.
    pub(super) fn show_checked_scenario(&mut self, view: View) {
        if self.scenario.editor().has_errors() {
            self.show_invalid_scenario();
            return;
        }

        self.view.reset();
        self.story.reset();
        self.sweeping.reset();
        self.reviewing = Default::default();
        self.comparison.stop();
        self.load_run_if_changed();

        let outline = self.main_run.outline();
        let is_welcome = self.scenario.is_welcome();
        let is_lesson = !outline.story.is_empty() || is_welcome;
        self.playback.reset(outline.end, is_lesson);
        self.layout.reset(view.mode, is_lesson);
        if let Some(name) = &view.what_if
            && self.scenario.what_if().is_none()
        {
            self.notify(format!(
                "This link names a what-if, `{name}`, that its scenario does not have."
            ));
        }
        let starts_moving = is_welcome && view.time.is_none();
        self.restore_view(view);
        if starts_moving {
            self.view.show_plots(vec![Plot::Resources]);
            self.seek(Moment::after(gallery::welcome_time()));
            self.route_playback(PlaybackAction::TogglePlay);
        }
    }

    /// Shows the text of a scenario that cannot run. The previous run and its view stay on screen.
    fn show_invalid_scenario(&mut self) {
        self.restart_run_if_changed();
        self.layout.apply(LayoutAction::CloseDialog);
        self.layout
            .apply(LayoutAction::ShowCode(CodeView::Scenario));
        self.notify(
            "This scenario has errors, which are marked in its text. \
             The run on screen is not yet its own."
                .to_owned(),
        );
    }

    /// Shows what a link's sender saw. What the link states overrides what its story step shows.
    fn restore_view(&mut self, view: View) {
        self.restore_moment(&view);
        if let Some(path) = view.selection {
            self.select(Some(path.into()));
        }
        if let Some(attribute) = view.group_by {
            self.view.apply(ViewAction::GroupBy(attribute));
        }
        if view.compare.is_some() || view.time.is_some() {
            self.compare(view.compare);
        }
        if let Some(name) = view.sweep {
            self.show_sweep(name);
        }
        if view.review {
            self.route_review(ReviewAction::Show);
        }
        if let Some(plots) = view.plots {
            self.view.show_plots(plots);
        }
        self.zoom(view.zoom.or(self.playback.zoom()));
        self.main_run.expect_digest(view.digest);
        self.warn_if_digest_differs();
    }

    /// Goes to a link's time and story step. A link with no time starts the story, or failing that
    /// shows the end of the run.
    fn restore_moment(&mut self, view: &View) {
        let named_step = view
            .story_step
            .and_then(|number| number.checked_sub(1))
            .filter(|index| *index < self.story.steps().len());
        self.zoom(None);

        if let Some(time) = view.time {
            self.seek(match view.events_at_time {
                Some(events) => Moment { time, events },
                None => Moment::after(time),
            });
            if let Some(index) = named_step {
                self.story.go_to(index);
            }
        } else {
            self.seek(Moment::END);
            let mut steps = self.story.steps().iter();
            let first = steps.position(|step| step.what_if.as_deref() == self.scenario.what_if());
            if let Some(index) = named_step.or(first) {
                self.show_story_step(index);
            }
        }

        // A sender who was past a question's time had answered it.
        if let Some(limit) = self.story.question_time()
            && self.playback.moment().time > limit
        {
            self.story.predict(Prediction::Unstated);
        }
    }

    pub(super) fn warn_if_digest_differs(&mut self) {
        if self.main_run.take_digest_mismatch() {
            self.notify(
                "This release computes a different result from the one that the link's sender saw."
                    .to_owned(),
            );
        }
    }

    pub(super) fn route_import(&mut self, action: ImportAction) {
        match action {
            ImportAction::Read(files) => {
                self.importing.read(files);
                self.layout.apply(LayoutAction::ShowDialog(Dialog::Import));
            }
            ImportAction::Anonymize(anonymize) => self.importing.set_anonymize(anonymize),
            ImportAction::SetDestination(choice) => self.importing.set_destination(choice),
            ImportAction::Answer(topic, answer) => self.importing.answer(topic, answer),
            ImportAction::Accept => self.accept_import(),
        }
    }

    fn accept_import(&mut self) {
        let Some(imported) = self.importing.take_imported() else {
            return;
        };
        let destination = self.importing.destination();
        if imported.is_cluster || destination == Destination::New {
            self.open_text(&imported.text);
        } else {
            self.scenario
                .adopt_what_if(&imported.text, imported.what_if);
            self.finish_edit();
        }
        if imported.has_log {
            self.view.show_plots(vec![Plot::Observed, Plot::Offers]);
        }
        // What has been found in a real cluster is the first thing that its operator wants.
        self.layout
            .apply(LayoutAction::ShowRight(RightTab::Inspect));
        self.scenario.record_import();
        self.importing.set_stand_ins(imported.stand_ins);
        self.route_layout(LayoutAction::CloseDialog);
    }
}

/// Reads the link in an address. An address with no fragment stands for a first visit.
fn link_at(address: &str) -> Result<Link, LinkError> {
    match address.split_once('#') {
        Some((_, fragment)) if !fragment.is_empty() => Link::parse(address),
        _ => Ok(link_to_text(gallery::WELCOME)),
    }
}

fn link_to_text(text: &str) -> Link {
    Link {
        text: text.to_owned(),
        view: View::default(),
    }
}
