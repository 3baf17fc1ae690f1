//! The page's state, and the one function that changes it.

mod actions;
mod advice;
mod comparison;
mod editing;
mod exporting;
mod importing;
mod links;
mod outline;
mod playback;
mod story;
mod sweeping;

use super::Pane;
use super::WorkerId;
use super::frame::Frame;
use super::jobs::{Done, Job, Pool};
use super::{Editor, Reply, Request, Status, ViewOptions};
use crate::analysis::StepUnit;
use crate::analysis::plots::PlotData;
use crate::engine::Moment;
use crate::scenario::Draft;
use crate::scenario::link::Mode;
use crate::scenario::{Document, Path, Plot, gallery};
use crate::units::{IdMap, Time};
pub use actions::{Action, Dialog, LeftTab, Notice, RightTab};
pub use advice::AdviceRow;
pub use comparison::Comparison;
pub use importing::{Destination, ImportAction};
pub use outline::{Marker, Outline};
pub use playback::SPEEDS;
use std::collections::BTreeSet;
use std::rc::Rc;
pub use story::Check;
pub use sweeping::SweepAction;

const FIRST_PLOTS: [Plot; 2] = [Plot::Offers, Plot::Executors];

pub struct Page {
    pub editor: Editor,
    pub outline: Rc<Outline>,
    pub what_if: Option<String>,
    pub moment: Moment,
    pub selection: Option<Path>,
    pub group_by: Option<String>,
    pub plots: Vec<Plot>,
    pub zoom: Option<(Time, Time)>,
    /// From 0.
    pub story_step: Option<usize>,
    pub is_playing: bool,
    pub speed: f64,
    pub unit: StepUnit,
    pub left: LeftTab,
    pub right: RightTab,
    pub log_filter: Option<String>,
    /// The paths of the Build tab's open folds.
    pub open_folds: BTreeSet<String>,
    /// What the Build tab should scroll to, with a number that rises each time.
    pub revealed: (u64, Path),
    pub notice: Option<Notice>,
    /// Unset until the worker first reports on the current run.
    pub status: Option<Rc<Status>>,
    /// These may be of the previous run, until the current one replaces them.
    pub frame: Option<Rc<Frame>>,
    pub plot_data: Option<Rc<PlotData>>,
    /// Rises when another scenario is opened from inside the page, which earns an entry in the history.
    pub openings: u64,
    /// Whether the text is the user's own work, as opposed to something merely opened.
    pub is_edited: bool,
    pub mode: Mode,
    pub dialog: Option<Dialog>,
    pub importing: importing::Importing,
    pub sweeping: Option<sweeping::Sweeping>,
    pub search: String,
    pub block: Option<(usize, usize)>,
    /// How far the worker has come with a long replay.
    pub replayed: Option<f64>,
    is_shared: bool,
    pub comparison: Option<Comparison>,
    /// The answers given so far, by step.
    pub predictions: IdMap<usize, Option<usize>>,
    story_texts: IdMap<usize, String>,
    advice: Option<advice::Advice>,
    checks_all: bool,
    pool: Pool,
    /// The text before the edits that a new what-if would be made of. A cluster built from nothing has none.
    pristine: Option<Rc<Draft>>,
    overview: Option<Rc<PlotData>>,
    running: Option<(Rc<Document>, Option<String>)>,
    run: u64,
    ticket: u64,
    other_runs: u64,
    look: Option<ViewOptions>,
    senders_digest: Option<String>,
    outbox: Vec<Request>,
}

impl Page {
    /// It asks for no run until its first `Visit`.
    pub fn new(helpers: usize) -> Self {
        Self {
            mode: Mode::Full,
            dialog: None,
            importing: Default::default(),
            sweeping: None,
            search: String::new(),
            block: None,
            replayed: None,
            is_shared: false,
            comparison: None,
            predictions: IdMap::default(),
            story_texts: IdMap::default(),
            advice: None,
            checks_all: false,
            pool: Pool::new(helpers),
            pristine: None,
            editor: Editor::new(
                Document::parse(gallery::first_visit()).expect("the gallery is valid"),
            ),
            outline: Rc::default(),
            what_if: None,
            moment: Moment::default(),
            selection: None,
            group_by: None,
            plots: FIRST_PLOTS.into(),
            zoom: None,
            story_step: None,
            is_playing: false,
            speed: 1.0,
            unit: StepUnit::Allocation,
            left: LeftTab::Story,
            right: RightTab::Inspect,
            log_filter: None,
            open_folds: BTreeSet::new(),
            revealed: Default::default(),
            notice: None,
            status: None,
            frame: None,
            plot_data: None,
            openings: 0,
            is_edited: false,
            overview: None,
            running: None,
            run: 0,
            ticket: 0,
            other_runs: 0,
            look: None,
            senders_digest: None,
            outbox: Vec::new(),
        }
    }

    /// Gives what to send to the worker.
    pub fn apply(&mut self, action: Action) -> Vec<(WorkerId, Request)> {
        let was_comparing = self.comparison.is_some();
        self.perform(action);
        self.review_sweep();
        self.review_look();
        let mut requests: Vec<_> = self
            .outbox
            .drain(..)
            .map(|request| (WorkerId::Main, request))
            .collect();
        requests.extend(
            self.direct_comparison(was_comparing)
                .into_iter()
                .map(|request| (WorkerId::Other, request)),
        );
        requests.extend(
            self.import_request()
                .map(|request| (WorkerId::Importer, request)),
        );
        let (checks, divergence) = (self.check_jobs(), self.divergence_job());
        let reported = Vec::from_iter(self.report_variants().into_iter().map(Job::Trial));
        let asked = self
            .advice
            .iter()
            .flat_map(|advice| &advice.jobs)
            .chain(self.sweeping.iter().flat_map(|sweeping| sweeping.wanted()));
        let wanted: Vec<&Job> = reported
            .iter()
            .chain(&divergence)
            .chain(asked)
            .chain(&checks)
            .collect();
        requests.extend(self.pool.direct(&self.editor.valid, &wanted));
        requests
    }

    fn perform(&mut self, action: Action) {
        match action {
            Action::Visit { address, draft } => self.visit(&address, draft.as_deref()),
            Action::OpenText(text) => self.open_text(&text),
            Action::OpenFiles(files) => self.open_files(files),
            Action::Import(action) => self.import(action),
            Action::Sweep(action) => self.sweep(action),
            Action::ShowDialog(dialog) => {
                self.dialog = dialog;
                self.importing.clear();
            }
            Action::SetShared(is_shared) => self.is_shared = is_shared,
            Action::WorkersReplaced => self.brief_new_workers(),
            Action::RunAgain => {
                self.notice = None;
                self.rerun();
            }
            Action::Search(text) => {
                (self.search, self.block) = (text, None);
                self.review_look();
                self.set_zoom(self.zoom);
            }
            Action::DrillInto(block) => self.block = block,
            Action::Reply(WorkerId::Importer, reply) => match *reply {
                Reply::Imported { number, result } => self.importing.receive(Some(number), result),
                Reply::Failed(why) => self
                    .importing
                    .receive(None, Err(format!("The importer has stopped: {why}"))),
                _ => {}
            },
            Action::Edit(edit) => self.edit(&edit),
            Action::TypeText(text) => self.change_text(|editor| editor.type_text(&text)),
            Action::StopTyping => self.editor.typing = None,
            Action::Undo => self.go_through_history(Editor::undo),
            Action::Redo => self.go_through_history(Editor::redo),
            Action::ChooseWhatIf(what_if) => self.choose_what_if(what_if),
            Action::AddWhatIf => self.add_what_if(),
            Action::ToggleFold(path) => self.toggle_fold(&path),
            Action::Reveal(path) => self.reveal(path),
            Action::Seek(moment) => self.seek(moment),
            Action::Step(step) => self.step(step),
            Action::TogglePlay => self.toggle_play(),
            Action::Elapse(seconds) => self.elapse(seconds),
            Action::SetSpeed(speed) => self.speed = speed,
            Action::SetUnit(unit) => self.unit = unit,
            Action::StoryStep(index) => self.go_to_story_step(index),
            Action::Select(selection) => {
                // A process's own log and its metrics follow the selection.
                if self.right == RightTab::Log && self.log_filter.is_none() {
                    self.right = RightTab::Inspect;
                }
                self.selection = selection;
            }
            Action::GroupBy(attribute) => (self.group_by, self.block) = (Some(attribute), None),
            Action::TogglePlot(plot) => self.plots = plot.toggled_in(&self.plots),
            Action::Zoom(window) => self.set_zoom(window),
            Action::ZoomBy(factor) => self.zoom_by(factor),
            Action::ShowLeft(tab) => (self.left, self.editor.typing) = (tab, None),
            Action::ShowRight(tab) => self.right = tab,
            Action::ReadLog(filter) => self.log_filter = filter,
            Action::Intervene(intervention) => self.edit(&intervention.at(self.moment.time)),
            Action::Notify(notice) => self.notice = notice,
            Action::Predict(choice) => self.predict(choice),
            Action::AddStoryStep => self.add_story_step(),
            Action::CheckAll => self.checks_all = true,
            Action::SetMode(mode) => (self.mode, self.left) = (mode, LeftTab::Story),
            Action::Arrow { is_forward } => self.follow_arrow(is_forward),
            Action::Escape if self.mode == Mode::Present => self.mode = Mode::Full,
            Action::Escape => self.selection = None,
            Action::ShowFinding(kind) => self.show_finding(kind),
            Action::Advise(kind) => self.advise(kind),
            Action::KeepRemedy(index) => self.keep_remedy(index),
            Action::Compare(other) => self.compare(other),
            Action::Reply(WorkerId::Main, reply) => self.receive(*reply),
            Action::Reply(WorkerId::Other, reply) => self.receive_other(*reply),
            Action::Reply(WorkerId::Helper(helper), reply) => match *reply {
                Reply::Done { number, done } => self.pool.finish(helper, Some(number), done),
                Reply::Failed(why) => self.pool.finish(helper, None, Done::Trial(Err(why))),
                _ => {}
            },
        }
    }

    fn review_look(&mut self) {
        let look = ViewOptions {
            selection: self.selection.clone(),
            group_by: self.group_by.clone(),
            search: self.search.clone(),
            block: self.block,
            plots: self
                .plots
                .iter()
                .copied()
                .filter(|plot| *plot != Plot::Sequence || self.question_time().is_none())
                .collect(),
            pane: match self.right {
                RightTab::Inspect => Pane::Details,
                RightTab::Log => self
                    .log_filter
                    .clone()
                    .map_or(Pane::Narration, Pane::OwnLog),
                RightTab::Metrics => Pane::Metrics,
            },
        };
        if self.look.as_ref() != Some(&look) {
            self.outbox
                .push(Request::SetView(self.look.insert(look).clone()));
        }
    }

    pub fn has_stopped(&self) -> bool {
        self.running.is_none()
    }

    pub fn digest(&self) -> Option<&str> {
        self.status
            .as_ref()
            .filter(|status| status.has_ended)
            .map(|status| &*status.summary.digest)
    }

    /// Starts the run again if its text or its what-if has changed, keeping the view where it can.
    fn rerun(&mut self) {
        let document = self.editor.valid.clone();
        let what_ifs = document.draft().what_ifs();
        let known = |name: &String| what_ifs.iter().any(|what_if| what_if.name == *name);
        if !self.editor.draft.problems.has_errors() {
            self.what_if.take_if(|name| !known(name));
        }
        let what_if = self.what_if.clone().filter(known);
        if self
            .running
            .as_ref()
            .is_some_and(|(running, under)| Rc::ptr_eq(running, &document) && *under == what_if)
        {
            return;
        }
        if self
            .running
            .as_ref()
            .is_none_or(|(running, _)| !Rc::ptr_eq(running, &document))
        {
            self.story_texts.clear();
        }
        (self.advice, self.replayed) = (None, None);
        let scenario = document
            .scenario(what_if.as_deref(), &[])
            .expect("a document is valid under each of its what-ifs");
        self.outline = Rc::new(Outline {
            markers: scenario
                .events
                .iter()
                .flat_map(|event| Marker::all_of(event, scenario.end))
                .collect(),
            title: scenario.title,
            description: scenario.description,
            baseline: scenario.baseline,
            what_ifs,
            story: scenario.story,
            expectations: scenario.expectations,
            sweeps: scenario.sweeps,
            end: scenario.config.end,
        });
        self.story_step
            .take_if(|step| *step >= self.outline.story.len());
        (self.run, self.status, self.overview, self.senders_digest) =
            (self.run + 1, None, None, None);
        self.outbox = vec![Request::Load {
            run: self.run,
            text: document.text().into(),
            what_if: what_if.clone(),
        }];
        self.running = Some((document, what_if));
        self.seek(self.moment);
        self.set_zoom(self.zoom);
    }

    fn brief_new_workers(&mut self) {
        self.pool.recall();
        self.compare(self.comparison.as_ref().map(|other| other.what_if.clone()));
        let Some((document, what_if)) = self.running.clone() else {
            return;
        };
        (self.look, self.outbox) = (
            None,
            vec![Request::Load {
                run: self.run,
                text: document.text().into(),
                what_if,
            }],
        );
        self.seek(self.moment);
        self.set_zoom(self.zoom);
    }

    fn receive(&mut self, reply: Reply) {
        match reply {
            Reply::Progress { run, status, plots } if run == self.run => {
                self.story_texts.extend(status.story_texts.iter().cloned());
                (self.status, self.overview) = (Some(Rc::new(status)), Some(Rc::new(plots)));
                self.compare_digests();
                if self.question_time().is_none()
                    && (self.window().is_none() || self.plot_data.is_none())
                {
                    self.plot_data = self.overview.clone();
                }
            }
            Reply::Frame { frame, .. }
                if self
                    .question_time()
                    .is_some_and(|limit| frame.moment.time > limit) =>
            {
                self.seek(self.moment)
            }
            Reply::Frame { run, ticket, frame } if run == self.run => {
                if ticket == Some(self.ticket) {
                    self.moment = frame.moment;
                }
                (self.frame, self.replayed) = (Some(Rc::new(*frame)), None);
            }
            Reply::Replaying { run, part } if run == self.run => self.replayed = Some(part),
            Reply::Window { run, plots }
                if run == self.run && self.window() == Some((plots.from, plots.to)) =>
            {
                (self.plot_data, self.replayed) = (Some(Rc::new(plots)), None);
            }
            Reply::Failed(why) => {
                (self.running, self.look, self.is_playing) = (None, None, false);
                self.notify(format!(
                    "The simulator has stopped: {why} Your scenario is safe."
                ));
            }
            _ => {}
        }
    }

    fn notify(&mut self, text: String) {
        self.notice = Some(Notice(text));
    }
}
