//! Which panels, tabs, folds, dialog and notice are on screen.

use std::collections::BTreeSet;
use std::mem;

use super::Notice;
use crate::scenario::Path;
use crate::scenario::link::Mode;
use crate::scenario::settings::tables;
use crate::views::Pane;
use crate::views::editor::Rename;
use crate::views::excerpt::Excerpt;
use crate::views::forms::{SCENARIO_FOLD, folds_around};

/// These top-level tables have folds of their own.
const TABLES_WITH_FOLDS: [&str; 2] = [tables::MASTER.name, tables::COSTS.name];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LeftTab {
    Story,
    Build,
    Code,
}

/// What the Code tab shows.
#[derive(Clone, Debug, PartialEq)]
pub enum CodeView {
    /// The script of this framework, or else the last script, or else the whole scenario.
    Script(Option<String>),
    Scenario,
}

/// One of the three panels around the stage. Each can be folded away, and resized.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Panel {
    Left,
    Right,
    Plots,
}

#[derive(Clone, Copy, Default)]
struct PanelState {
    is_open: bool,
    /// Its width, or the height of the plots, in pixels, if the user has chosen one.
    size: Option<i32>,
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
    NewCluster,
    Exercise,
    ScriptReference,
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
    ShowCode(CodeView),
    /// Records which part of a long text is in the Code tab, so that the tab opens there again.
    RememberExcerpt(Excerpt),
    ShowRight(RightTab),
    /// Unfolds a panel, or folds it away.
    SetOpen(Panel, bool),
    /// Gives a panel a size in pixels, or its usual size.
    Resize(Panel, Option<i32>),
    /// Lists only the settings of the Build tab that match this text.
    SearchSettings(String),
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
    /// Indexed by [`Panel`].
    panels: [PanelState; 3],
    left_tab: LeftTab,
    code_view: CodeView,
    excerpt: Excerpt,
    right_tab: RightTab,
    settings_search: String,
    log_filter: Option<String>,
    open_folds: BTreeSet<String>,
    last_reveal: Reveal,
    dialog: Option<Dialog>,
    notice: Option<Notice>,
}

impl Default for PageLayout {
    fn default() -> Self {
        Self {
            mode: Mode::Full,
            panels: Default::default(),
            left_tab: LeftTab::Story,
            code_view: CodeView::Script(None),
            excerpt: Excerpt::default(),
            right_tab: RightTab::Inspect,
            settings_search: String::new(),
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

    pub fn is_open(&self, panel: Panel) -> bool {
        self.panels[panel as usize].is_open
    }

    /// Returns the size in pixels that the user has given a panel, if any.
    pub fn size(&self, panel: Panel) -> Option<i32> {
        self.panels[panel as usize].size
    }

    /// Returns the tab of the left-hand panel, unless that is folded away.
    pub fn open_left_tab(&self) -> Option<LeftTab> {
        self.is_open(Panel::Left).then_some(self.left_tab)
    }

    pub fn excerpt(&self) -> Excerpt {
        self.excerpt
    }

    pub fn code_view(&self) -> &CodeView {
        &self.code_view
    }

    pub(super) fn keep_to_the_whole_scenario(&mut self) {
        self.code_view = CodeView::Scenario;
    }

    pub fn settings_search(&self) -> &str {
        &self.settings_search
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

    pub fn notice(&self) -> Option<&Notice> {
        self.notice.as_ref()
    }

    /// Says what the right-hand panel needs from the worker.
    pub(super) fn pane(&self) -> Pane {
        if !self.is_open(Panel::Right) {
            return Pane::Folded;
        }
        match (self.right_tab, &self.log_filter) {
            (RightTab::Inspect, _) => Pane::Details,
            (RightTab::Log, None) => Pane::Narration,
            (RightTab::Log, Some(filter)) => Pane::ProcessLog(filter.clone()),
            (RightTab::Metrics, _) => Pane::Metrics,
        }
    }

    pub(super) fn apply(&mut self, action: LayoutAction) {
        match action {
            LayoutAction::ShowLeft(tab) => self.show_left(tab),
            LayoutAction::RememberExcerpt(excerpt) => self.excerpt = excerpt,
            LayoutAction::ShowCode(view) => {
                self.code_view = view;
                self.show_left(LeftTab::Code);
            }
            LayoutAction::ShowRight(tab) => {
                self.right_tab = tab;
                self.set_open(Panel::Right, true);
            }
            LayoutAction::SetOpen(panel, is_open) => self.set_open(panel, is_open),
            LayoutAction::Resize(panel, size) => self.panels[panel as usize].size = size,
            LayoutAction::SearchSettings(text) => self.settings_search = text,
            LayoutAction::ShowNarration => self.log_filter = None,
            LayoutAction::ShowProcessLog(filter) => self.log_filter = Some(filter),
            LayoutAction::ToggleFold(path) => self.toggle_fold(&path),
            LayoutAction::Reveal(path) => self.reveal(path),
            LayoutAction::SetMode(mode) => self.set_mode(mode),
            LayoutAction::ShowDialog(dialog) => self.dialog = Some(dialog),
            LayoutAction::CloseDialog => self.dialog = None,
            LayoutAction::Notify(text) => self.show_notice(Notice::plain(text)),
            LayoutAction::DismissNotice => self.notice = None,
        }
    }

    /// Prepares for a newly opened scenario. A lesson opens with its story, and any other scenario
    /// gives its room to the stage. The panels keep their sizes.
    pub(super) fn reset(&mut self, mode: Mode, is_lesson: bool) {
        *self = Self {
            panels: self.panels,
            right_tab: self.right_tab,
            log_filter: self.log_filter.take(),
            last_reveal: mem::take(&mut self.last_reveal),
            ..Self::default()
        };
        self.set_mode(mode);
        self.set_open(Panel::Left, is_lesson);
        if !is_lesson && mode == Mode::Full {
            self.left_tab = LeftTab::Build;
        }
    }

    pub(super) fn show_notice(&mut self, notice: Notice) {
        self.notice = Some(notice);
    }

    /// Makes sure that the right-hand panel shows a new selection.
    ///
    /// A process's log and its metrics follow the selection by themselves. The narration does not,
    /// so it gives way to the inspector.
    pub(super) fn show_selection(&mut self) {
        if self.right_tab == RightTab::Log && self.log_filter.is_none() {
            self.right_tab = RightTab::Inspect;
        }
        self.set_open(Panel::Right, true);
    }

    /// Shows what a step of the story has selected. A presenter opens the inspector when they
    /// want it, since it takes its room from the stage.
    pub(super) fn show_selection_of_story(&mut self) {
        self.right_tab = RightTab::Inspect;
        self.set_open(Panel::Right, self.mode != Mode::Present);
    }

    pub(super) fn hide_inspector(&mut self) {
        if self.right_tab == RightTab::Inspect {
            self.set_open(Panel::Right, false);
        }
    }

    /// A presentation starts with the whole screen for the story and the stage.
    fn set_mode(&mut self, mode: Mode) {
        self.mode = mode;
        self.left_tab = LeftTab::Story;
        self.set_open(Panel::Right, false);
        self.set_open(Panel::Plots, mode != Mode::Present);
    }

    fn set_open(&mut self, panel: Panel, is_open: bool) {
        self.panels[panel as usize].is_open = is_open;
    }

    fn show_left(&mut self, tab: LeftTab) {
        self.left_tab = tab;
        self.set_open(Panel::Left, true);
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
            self.open_folds.insert(SCENARIO_FOLD.to_owned());
        }
        self.settings_search.clear();
        self.show_left(LeftTab::Build);
        self.last_reveal = Reveal {
            path,
            serial: self.last_reveal.serial + 1,
        };
    }
}
