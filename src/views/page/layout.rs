//! Which tabs, folds, dialog and notice are on screen.

use std::collections::BTreeSet;
use std::mem;

use crate::scenario::Path;
use crate::scenario::link::Mode;
use crate::scenario::settings::tables;
use crate::views::Pane;
use crate::views::editor::Rename;
use crate::views::forms::folds_around;

/// The Build tab's fold for the settings that stand at the top level of the file.
const TOP_LEVEL_FOLD: &str = "scenario";
/// These top-level tables have folds of their own.
const TABLES_WITH_FOLDS: [&str; 2] = [tables::MASTER.name, tables::COSTS.name];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LeftTab {
    Story,
    Build,
    Toml,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum RightTab {
    Inspect,
    Log,
    Metrics,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Dialog {
    Course,
    Import,
    Export,
    Saved,
    Help,
}

/// A request that the Build tab scroll to an entry or a field.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Reveal {
    pub path: Path,
    /// This rises with each request, so that asking twice for one path scrolls twice.
    serial: u64,
}

#[derive(Clone, Debug, PartialEq)]
pub enum LayoutAction {
    ShowLeft(LeftTab),
    ShowRight(RightTab),
    /// Fills the Log tab with an account in words of what has just happened.
    ShowNarration,
    /// Fills the Log tab with those lines of the selected process's log that hold this text.
    ShowProcessLog(String),
    ToggleFold(Path),
    /// Opens the Build tab at an entry or a field.
    Reveal(Path),
    SetMode(Mode),
    ShowDialog(Dialog),
    CloseDialog,
    Notify(String),
    DismissNotice,
}

/// The arrangement of the page around the run. None of it changes what is simulated.
pub struct PageLayout {
    mode: Mode,
    left_tab: LeftTab,
    right_tab: RightTab,
    log_filter: Option<String>,
    open_folds: BTreeSet<String>,
    last_reveal: Reveal,
    dialog: Option<Dialog>,
    notice: Option<String>,
}

impl Default for PageLayout {
    fn default() -> Self {
        Self {
            mode: Mode::Full,
            left_tab: LeftTab::Story,
            right_tab: RightTab::Inspect,
            log_filter: None,
            open_folds: BTreeSet::new(),
            last_reveal: Reveal::default(),
            dialog: None,
            notice: None,
        }
    }
}

impl PageLayout {
    pub fn mode(&self) -> Mode {
        self.mode
    }

    pub fn left_tab(&self) -> LeftTab {
        self.left_tab
    }

    pub fn right_tab(&self) -> RightTab {
        self.right_tab
    }

    /// Returns the filter of the process log, or `None` if the Log tab is set to narration.
    pub fn log_filter(&self) -> Option<&str> {
        self.log_filter.as_deref()
    }

    /// Returns the paths of the Build tab's open folds.
    pub fn open_folds(&self) -> &BTreeSet<String> {
        &self.open_folds
    }

    pub fn last_reveal(&self) -> &Reveal {
        &self.last_reveal
    }

    pub fn dialog(&self) -> Option<Dialog> {
        self.dialog
    }

    /// Returns the message at the top of the page. Code in it stands between backticks.
    pub fn notice(&self) -> Option<&str> {
        self.notice.as_deref()
    }

    /// Says what the right-hand panel needs from the worker.
    pub(super) fn pane(&self) -> Pane {
        match (self.right_tab, &self.log_filter) {
            (RightTab::Inspect, _) => Pane::Details,
            (RightTab::Log, None) => Pane::Narration,
            (RightTab::Log, Some(filter)) => Pane::ProcessLog(filter.clone()),
            (RightTab::Metrics, _) => Pane::Metrics,
        }
    }

    pub(super) fn apply(&mut self, action: LayoutAction) {
        match action {
            LayoutAction::ShowLeft(tab) => self.left_tab = tab,
            LayoutAction::ShowRight(tab) => self.right_tab = tab,
            LayoutAction::ShowNarration => self.log_filter = None,
            LayoutAction::ShowProcessLog(filter) => self.log_filter = Some(filter),
            LayoutAction::ToggleFold(path) => self.toggle_fold(&path),
            LayoutAction::Reveal(path) => self.reveal(path),
            LayoutAction::SetMode(mode) => {
                self.mode = mode;
                self.left_tab = LeftTab::Story;
            }
            LayoutAction::ShowDialog(dialog) => self.dialog = Some(dialog),
            LayoutAction::CloseDialog => self.dialog = None,
            LayoutAction::Notify(text) => self.notice = Some(text),
            LayoutAction::DismissNotice => self.notice = None,
        }
    }

    /// Prepares for a newly opened scenario. The right-hand panel stays as the user had it.
    pub(super) fn reset(&mut self, mode: Mode, left_tab: LeftTab) {
        *self = Self {
            mode,
            left_tab,
            right_tab: self.right_tab,
            log_filter: self.log_filter.take(),
            last_reveal: mem::take(&mut self.last_reveal),
            ..Self::default()
        };
    }

    /// Leaves the presentation for the full page, on the same tabs.
    pub(super) fn stop_presenting(&mut self) {
        self.mode = Mode::Full;
    }

    /// Makes sure that the right-hand panel shows a new selection.
    ///
    /// A process's log and its metrics follow the selection by themselves. The narration does not,
    /// so it gives way to the inspector.
    pub(super) fn show_selection(&mut self) {
        if self.right_tab == RightTab::Log && self.log_filter.is_none() {
            self.right_tab = RightTab::Inspect;
        }
    }

    /// Keeps the folds inside an entry open when it is renamed.
    pub(super) fn follow_rename(&mut self, rename: &Rename) {
        for fold in mem::take(&mut self.open_folds) {
            let moved = fold.parse().ok().and_then(|path| rename.follow(&path));
            self.open_folds
                .insert(moved.map_or(fold, |path| path.to_string()));
        }
    }

    fn toggle_fold(&mut self, path: &Path) {
        let fold = path.to_string();
        if !self.open_folds.remove(&fold) {
            self.open_folds.insert(fold);
        }
    }

    fn reveal(&mut self, path: Path) {
        self.open_folds.extend(folds_around(&path));
        if path.len() == 1 && !TABLES_WITH_FOLDS.contains(&path.last()) {
            self.open_folds.insert(TOP_LEVEL_FOLD.to_owned());
        }
        self.left_tab = LeftTab::Build;
        self.last_reveal = Reveal {
            path,
            serial: self.last_reveal.serial + 1,
        };
    }
}
