//! Which of the site's two WebAssembly modules each worker runs.

use super::{Action, ScenarioAction, StoryAction};
use crate::views::{WorkerId, WorkerReply};

/// A run that is still going after this many events is worth the download of the engine.
const LONG_RUN_EVENTS: u64 = 100_000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Module {
    /// The page's own module, which is built for size and is already loaded.
    App,
    /// The module that is built for speed. It alone holds the importer, the analyst and the interpreter.
    Engine,
}

/// Decides when to download the fast module, and which workers run it.
///
/// Workers start on [`Module::App`], so that a first visit stays small. The root component shows
/// each action to [`should_fetch_engine`](Self::should_fetch_engine). Once the download has
/// succeeded, it calls [`use_engine`](Self::use_engine), ends each worker that is not
/// [always on the engine](Self::always_needs_engine), and applies [`Action::WorkersReplaced`].
#[derive(Default)]
pub struct ModulePolicy {
    engine: EngineState,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum EngineState {
    #[default]
    Unwanted,
    /// The download is under way or has failed, or no worker could start on it. It is not tried again.
    Requested,
    Ready,
}

impl ModulePolicy {
    /// Returns true for the first action that promises enough simulating to repay the download.
    pub fn should_fetch_engine(&mut self, action: &Action) -> bool {
        if self.engine != EngineState::Unwanted || !promises_heavy_work(action) {
            return false;
        }
        self.engine = EngineState::Requested;
        true
    }

    /// Puts every worker on the engine from now on, and returns whether that is a change. A
    /// scenario with a script cannot wait for the download, so its workers make it themselves.
    pub fn use_engine(&mut self) -> bool {
        std::mem::replace(&mut self.engine, EngineState::Ready) != EngineState::Ready
    }

    /// Goes back to the page's own module, after `worker` could not start. It returns whether that
    /// worker had been given the engine and can do without it.
    pub fn abandon_engine(&mut self, worker: WorkerId) -> bool {
        let can_fall_back = self.engine == EngineState::Ready && !Self::always_needs_engine(worker);
        if can_fall_back {
            self.engine = EngineState::Requested;
        }
        can_fall_back
    }

    /// Chooses the module for a worker that is about to start.
    pub fn module_for(&self, worker: WorkerId) -> Module {
        if self.engine == EngineState::Ready || Self::always_needs_engine(worker) {
            Module::Engine
        } else {
            Module::App
        }
    }

    /// Whether a worker runs the engine from the start, and so need not be replaced.
    pub fn always_needs_engine(worker: WorkerId) -> bool {
        matches!(worker, WorkerId::Importer | WorkerId::Analyst)
    }
}

fn promises_heavy_work(action: &Action) -> bool {
    match action {
        Action::Scenario(
            ScenarioAction::Edit(_) | ScenarioAction::Gesture(_) | ScenarioAction::TypeText(_),
        )
        | Action::Reply(WorkerId::Analyst | WorkerId::Validator, _)
        | Action::Story(StoryAction::CheckAll) => true,
        Action::Reply(_, reply) => reports_long_run(reply),
        _ => false,
    }
}

fn reports_long_run(reply: &WorkerReply) -> bool {
    let WorkerReply::Progress { status, .. } = reply else {
        return false;
    };
    status.summary.events > LONG_RUN_EVENTS && !status.has_ended
}

#[cfg(test)]
mod tests {
    use super::{LONG_RUN_EVENTS, Module, ModulePolicy};
    use crate::analysis::plots::PlotData;
    use crate::views::{
        Action, PlaybackAction, RunProgress, ScenarioAction, WorkerId, WorkerReply,
    };

    fn keystroke() -> Action {
        ScenarioAction::TypeText("duration = 1".into()).into()
    }

    fn progress(mut status: RunProgress, events: u64) -> Action {
        status.summary.events = events;
        let reply = WorkerReply::Progress {
            run: 1,
            status: Box::new(status),
            plots: PlotData::default(),
        };
        Action::Reply(WorkerId::Main, Box::new(reply))
    }

    #[test]
    fn the_first_edit_fetches_the_engine_and_watching_does_not() {
        let mut policy = ModulePolicy::default();
        assert!(!policy.should_fetch_engine(&PlaybackAction::TogglePlay.into()));
        assert!(policy.should_fetch_engine(&keystroke()));
        assert!(!policy.should_fetch_engine(&keystroke()));
    }

    #[test]
    fn a_long_run_fetches_the_engine_only_if_it_is_still_going() {
        let running = RunProgress::default();
        let ended = RunProgress {
            has_ended: true,
            ..RunProgress::default()
        };
        let mut policy = ModulePolicy::default();
        assert!(!policy.should_fetch_engine(&progress(running.clone(), LONG_RUN_EVENTS)));
        assert!(!policy.should_fetch_engine(&progress(ended, LONG_RUN_EVENTS + 1)));
        assert!(policy.should_fetch_engine(&progress(running, LONG_RUN_EVENTS + 1)));
    }

    #[test]
    fn a_worker_that_cannot_start_on_the_engine_falls_back_once() {
        let mut policy = ModulePolicy::default();
        policy.use_engine();
        assert!(!policy.abandon_engine(WorkerId::Importer));
        assert!(policy.abandon_engine(WorkerId::Main));
        assert_eq!(policy.module_for(WorkerId::Main), Module::App);
        assert!(!policy.abandon_engine(WorkerId::Main));
        assert!(!policy.should_fetch_engine(&keystroke()));
    }

    #[test]
    fn only_the_importer_runs_the_engine_before_it_has_arrived() {
        let mut policy = ModulePolicy::default();
        policy.should_fetch_engine(&keystroke());
        assert_eq!(policy.module_for(WorkerId::Main), Module::App);
        assert_eq!(policy.module_for(WorkerId::Importer), Module::Engine);

        assert!(policy.use_engine());
        assert_eq!(policy.module_for(WorkerId::Main), Module::Engine);
        assert_eq!(policy.module_for(WorkerId::Helper(0)), Module::Engine);
    }
}
