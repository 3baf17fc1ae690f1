//! The page's state, and the one function that changes it.
//!
//! [`Page`] is a reducer with no I/O. The root component passes every [`Action`] to
//! [`Page::apply`], sends the requests that it returns to the workers, and draws the new state.
//! The workers' replies come back as actions too.
//!
//! The state is divided into parts. Each has private fields, its own actions and its own reset,
//! and none holds a reference to another.
//!
//! | Part | What it owns |
//! |---|---|
//! | [`OpenScenario`] | The text, its undo history and the selected what-if |
//! | [`Validation`] | The conversation with the worker that checks and edits a large text |
//! | [`WaitingActions`] | What the user has done while that worker is busy |
//! | [`RunClient`] | The conversation with the worker of one run, and its latest results |
//! | [`Comparison`] | A second [`RunClient`], which follows the first |
//! | [`Playback`] | The playhead, the pace and the zoom |
//! | [`ViewState`] | The selection, the search and the chosen plots |
//! | [`PageLayout`] | Panels, tabs, folds, the dialog and the notice |
//! | [`Story`] | The step of the guided tour, the reader's predictions and the checks |
//! | [`Reviewing`], [`Sweeping`], [`Advice`] | Which studies are on screen |
//! | [`StudyClient`], [`JobPool`] | The conversations with the analyst, and with the helper workers |
//! | [`Importing`] | Files that have been read but not yet accepted |
//!
//! What involves several parts, such as opening a link, is in [`routing`].
//!
//! To add an action that concerns one part, add a variant to that part's action enum and handle it
//! in the part's `apply`. To add state, give the part a field with a default. Its `reset` names
//! only what survives the opening of another scenario, so a new field is cleared by itself.

mod actions;
mod advice;
mod checks;
mod comparison;
mod importing;
mod layout;
mod modules;
mod notice;
mod open_scenario;
mod outline;
mod playback;
mod reviewing;
mod routing;
mod run_client;
mod story;
mod sweeping;
mod validation;
mod view_state;
mod waiting;

use self::checks::CheckPlan;
use self::validation::Validation;
use self::waiting::WaitingActions;
use super::jobs::{BackgroundJob, JobPool};
use super::studies::{Study, StudyClient, Wish};
use super::{ViewOptions, WorkerId, WorkerRequest};
use crate::export::ReportRequest;
use crate::scenario::Plot;
use crate::scenario::gallery::{self, Listing};
use crate::scenario::link::{Mode, View};
use crate::scenario::scripts::has_scripts;
use crate::units::Time;
pub use actions::{Action, Direction};
pub use advice::{Advice, AdviceAction, AdviceTable};
pub use checks::{Check, Checks};
pub use comparison::{Comparison, FirstDifference};
pub use importing::{Destination, ImportAction, Importing};
pub use layout::{CodeView, Dialog, LayoutAction, LeftTab, PageLayout, Panel, Reveal, RightTab};
pub use modules::{Module, ModulePolicy};
pub use notice::{Notice, NoticeOffer};
pub use open_scenario::{AddressFragment, OpenScenario, ScenarioAction};
pub use outline::{Marker, Outline};
pub use playback::{Pace, Playback, PlaybackAction, SECONDS_PER_MESSAGE, SPEEDS};
pub use reviewing::{ReviewAction, Reviewing, Topic};
pub use run_client::RunClient;
pub use story::{Prediction, Story, StoryAction};
pub use sweeping::{OpenSweep, SweepAction, Sweeping};
pub use view_state::{ViewAction, ViewState};

/// The start and end of a stretch of simulated time, as links and the workers' messages hold it.
type TimeWindow = (Time, Time);

/// Everything that the page knows.
///
/// Create it with [`new`](Self::new) and give it an [`Action::Visit`], which starts the first run.
/// From then on, [`apply`](Self::apply) is the only way to change it. The other methods lend its
/// parts to the components, or answer a question that takes several parts.
///
/// After every action, the main run is of the last valid text under the selected what-if, unless
/// its worker has failed. While a newer text's what-ifs are being checked, the run stays as it was,
/// even if another what-if is selected.
pub struct Page {
    scenario: OpenScenario,
    validation: Validation,
    waiting: WaitingActions,
    /// What to show of a scenario that has been opened, once its what-ifs have been checked.
    awaited_view: Option<View>,
    main_run: RunClient,
    comparison: Comparison,
    playback: Playback,
    view: ViewState,
    layout: PageLayout,
    story: Story,
    sweeping: Sweeping,
    advice: Advice,
    reviewing: Reviewing,
    studies: StudyClient,
    /// The address of the page, without its fragment.
    base: String,
    importing: Importing,
    jobs: JobPool,
}

impl Page {
    /// Creates a page that may keep up to `helpers` workers busy in the background.
    pub fn new(helpers: usize) -> Self {
        Self {
            scenario: OpenScenario::default(),
            validation: Validation::default(),
            waiting: WaitingActions::default(),
            awaited_view: None,
            main_run: RunClient::default(),
            comparison: Comparison::default(),
            playback: Playback::default(),
            view: ViewState::default(),
            layout: PageLayout::default(),
            story: Story::default(),
            sweeping: Sweeping::default(),
            advice: Advice::default(),
            reviewing: Reviewing::default(),
            studies: StudyClient::default(),
            base: String::new(),
            importing: Importing::default(),
            jobs: JobPool::new(helpers),
        }
    }

    /// Applies an action, and returns the requests to send to the workers, in order.
    pub fn apply(&mut self, action: Action) -> Vec<(WorkerId, WorkerRequest)> {
        // It is meant for the scenario on screen, which is not the one that has been opened.
        if self.is_opening() && action.needs_checked_text() {
            return Vec::new();
        }
        // If the check has failed, an Undo or an edit may be the only way on.
        let is_behind_others = !self.waiting.is_empty()
            && action.follows_earlier_edits()
            && self.check_failure().is_none();
        if is_behind_others || self.is_too_early_for(&action) {
            self.waiting.push(action);
            return Vec::new();
        }
        let mut next = Some(action);
        while let Some(action) = next {
            self.route(action);
            self.synchronize();
            next = self.take_due_action();
        }
        self.take_requests()
    }

    /// Whether an action has to wait for the worker that checks and edits the text.
    fn is_too_early_for(&self, action: &Action) -> bool {
        match action {
            // It gives up a pending edit.
            Action::Scenario(ScenarioAction::Undo) => false,
            _ if self.has_pending_edit() => action.follows_earlier_edits(),
            _ => self.is_checking() && action.needs_checked_text(),
        }
    }

    fn take_due_action(&mut self) -> Option<Action> {
        if self.is_too_early_for(self.waiting.first()?) {
            return None;
        }
        self.waiting.take_first()
    }

    /// Brings the parts that follow others up to date, whatever the action was.
    fn synchronize(&mut self) {
        self.sweeping.follow(self.main_run.outline());
        self.studies.wish(
            self.wishes(),
            self.scenario.editor().valid(),
            self.jobs.helpers(),
        );
        self.main_run.set_view(self.view_options());
        self.comparison
            .follow(&self.main_run, &self.playback, &self.view);
    }

    fn take_requests(&mut self) -> Vec<(WorkerId, WorkerRequest)> {
        let mut requests = Vec::new();
        for request in self.main_run.take_requests() {
            requests.push((WorkerId::Main, request));
        }
        for request in self.comparison.take_requests() {
            requests.push((WorkerId::Comparison, request));
        }
        if let Some(request) = self.validation.take_request(self.scenario.editor()) {
            requests.push((WorkerId::Validator, request));
        }
        let document = self.scenario.editor().valid();
        let what_if = self.main_run.what_if();
        // An import may be added to the valid text, which is about to be replaced during a check.
        if !self.is_checking()
            && let Some(request) = self.importing.take_request(document, what_if)
        {
            requests.push((WorkerId::Importer, request));
        }
        for request in self.studies.take_requests() {
            requests.push((WorkerId::Analyst, WorkerRequest::Analyse(request)));
        }
        requests.extend(self.schedule_jobs());
        requests
    }

    /// Lists the studies that are on screen, the most urgent first.
    fn wishes(&self) -> Vec<Wish> {
        let wish = |study, is_running| Wish { study, is_running };
        let report = self.report_request();
        let sweep = if report.is_some() {
            self.sweeping.latest()
        } else {
            self.sweeping.shown()
        };
        let mut wishes = Vec::new();
        wishes.extend(report.map(|request| wish(Study::Report(request), true)));
        wishes.extend(self.advice.study().map(|study| wish(study.clone(), true)));
        wishes.extend(sweep.map(|sweep| wish(sweep.study(), sweep.is_running)));
        if self.reviewing.is_shown {
            let names = self
                .main_run
                .outline()
                .questions
                .iter()
                .map(|question| question.name.clone());
            wishes.extend(names.map(|name| wish(Study::Question(name), self.reviewing.is_running)));
        }
        wishes
    }

    /// Tells the pool which background jobs are wanted, the most urgent first.
    fn schedule_jobs(&mut self) -> Vec<(WorkerId, WorkerRequest)> {
        let study_jobs = self.studies.jobs();
        let divergence_job = self.comparison.divergence_job();
        let check_jobs = match self.layout.open_left_tab() {
            Some(LeftTab::Story) => self.check_plan().jobs(),
            Some(LeftTab::Code) if self.has_scripts() => self.check_plan().jobs(),
            Some(LeftTab::Build | LeftTab::Code) | None => Vec::new(),
        };

        let mut wanted: Vec<&BackgroundJob> = Vec::new();
        wanted.extend(&divergence_job);
        wanted.extend(&study_jobs);
        wanted.extend(&check_jobs);
        self.jobs.schedule(self.scenario.editor().valid(), &wanted)
    }

    /// Describes what the main run's frames should hold.
    fn view_options(&self) -> ViewOptions {
        let mut options = self.view.options(self.layout.pane());
        options.trail = self.playback.trail();
        if self.story.is_asking() {
            options.plots.retain(|plot| *plot != Plot::Sequence);
        }
        options
    }

    pub fn scenario(&self) -> &OpenScenario {
        &self.scenario
    }

    /// Whether a scenario has been opened and has yet to run, so that a link would not be to it.
    pub fn is_opening(&self) -> bool {
        self.awaited_view.is_some()
    }

    /// Whether a worker has yet to check the text or to make an edit, so that the run on screen
    /// is about to be replaced.
    pub fn is_checking(&self) -> bool {
        self.scenario.editor().is_checking() || self.has_pending_edit()
    }

    /// Whether a worker is making an edit, which is not yet in the text.
    pub fn has_pending_edit(&self) -> bool {
        self.validation.has_pending_edit()
    }

    /// Why the worker that was checking the text has stopped, if it has.
    pub fn check_failure(&self) -> Option<&str> {
        self.validation.failure.as_deref()
    }

    /// Returns the run on screen.
    pub fn main_run(&self) -> &RunClient {
        &self.main_run
    }

    pub fn comparison(&self) -> &Comparison {
        &self.comparison
    }

    pub fn playback(&self) -> &Playback {
        &self.playback
    }

    pub fn view(&self) -> &ViewState {
        &self.view
    }

    pub fn layout(&self) -> &PageLayout {
        &self.layout
    }

    pub fn story(&self) -> &Story {
        &self.story
    }

    pub fn sweeping(&self) -> &Sweeping {
        &self.sweeping
    }

    pub fn reviewing(&self) -> &Reviewing {
        &self.reviewing
    }

    pub fn studies(&self) -> &StudyClient {
        &self.studies
    }

    pub fn importing(&self) -> &Importing {
        &self.importing
    }

    /// Returns the pool, which holds the results of background jobs.
    pub fn jobs(&self) -> &JobPool {
        &self.jobs
    }

    /// Returns the remedies being tried for a finding, with their effects so far.
    pub fn advice(&self) -> Option<AdviceTable> {
        self.advice.table(&self.studies)
    }

    /// Returns the scenario's checks, with their verdicts so far.
    pub fn checks(&self) -> Checks {
        self.check_plan().results(&self.jobs)
    }

    fn check_plan(&self) -> CheckPlan<'_> {
        CheckPlan {
            run: &self.main_run,
            selected_what_if: self.scenario.what_if(),
            covers_all_what_ifs: self.story.checks_all_what_ifs(),
        }
    }

    /// Says what a report would be about, while the Export dialog is open.
    ///
    /// It is of the two runs that are being compared, or else of the selected what-if and the one
    /// that it is based on. A baseline that has no questions is set against the first what-if.
    pub fn report_request(&self) -> Option<ReportRequest> {
        if self.layout.dialog() != Some(Dialog::Export) {
            return None;
        }
        let outline = self.main_run.outline();
        let first = outline
            .what_ifs
            .first()
            .filter(|_| outline.questions.is_empty());
        let mut what_ifs = match (self.main_run.what_if(), self.comparison.side()) {
            (main, Some(side)) => vec![main, side.what_if()],
            (Some(name), None) => vec![self.scenario.editor().valid().base_of(name), Some(name)],
            (None, None) => vec![None, first.map(|what_if| what_if.name.as_str())],
        };
        what_ifs.dedup();
        let sweep = self.sweeping.latest().filter(|sweep| sweep.is_running);
        Some(ReportRequest {
            what_ifs: what_ifs
                .into_iter()
                .map(|name| name.map(Into::into))
                .collect(),
            sweep: sweep.map(|sweep| sweep.name.clone()),
            base: self.base.clone(),
        })
    }

    /// Whether the scenario has a script under any what-if, and so needs the interpreter.
    pub fn has_scripts(&self) -> bool {
        let file = self.scenario.editor().valid().draft().tree();
        file.is_some_and(has_scripts)
    }

    /// Returns the lesson of the course that is open, if one is.
    pub fn lesson(&self) -> Option<&'static Listing> {
        gallery::lesson_titled(&self.main_run.outline().title)
    }

    /// Whether the cluster can be changed on the stage. While a story is being read, the stage is
    /// left clear for it.
    pub fn can_build(&self) -> bool {
        self.layout.mode() == Mode::Full && self.layout.open_left_tab() != Some(LeftTab::Story)
    }

    /// Whether findings and checks must be hidden, because they would answer a story's question.
    ///
    /// That is so while a question is being asked, and also one step before a question about the
    /// run on screen.
    pub fn hides_spoilers(&self) -> bool {
        let is_reading_story = self.layout.open_left_tab() == Some(LeftTab::Story);
        self.story.is_asking()
            || (is_reading_story && self.story.next_step_asks_about(self.scenario.what_if()))
    }
}
