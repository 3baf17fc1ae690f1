//! What the user has chosen to look at: the selection, the agents in view and the plots.

use crate::scenario::{Path, Plot};
use crate::views::editor::Rename;
use crate::views::frame::agents::AgentRange;
use crate::views::selection::Selection;
use crate::views::{Pane, ViewOptions};

const DEFAULT_PLOTS: [Plot; 2] = [Plot::Offers, Plot::Executors];

#[derive(Clone, Debug, PartialEq)]
pub enum ViewAction {
    /// Lists only the agents, frameworks and executors whose names match this text.
    Search(String),
    /// Groups the agents by this attribute.
    GroupBy(String),
    /// Opens one block of the heat map, given by its range of agents.
    DrillInto(AgentRange),
    TogglePlot(Plot),
}

/// The user's choices of what to see, from which the workers' [`ViewOptions`] are made.
pub struct ViewState {
    selection: Option<Selection>,
    group_by: Option<String>,
    search: String,
    /// The range counts among the agents as they are searched and grouped, so a change to either
    /// clears it.
    block: Option<AgentRange>,
    plots: Vec<Plot>,
}

impl Default for ViewState {
    fn default() -> Self {
        Self {
            selection: None,
            group_by: None,
            search: String::new(),
            block: None,
            plots: DEFAULT_PLOTS.to_vec(),
        }
    }
}

impl ViewState {
    pub fn selection(&self) -> Option<&Selection> {
        self.selection.as_ref()
    }

    /// Returns the attribute that the agents are grouped by, if the user has chosen one.
    pub fn group_by(&self) -> Option<&str> {
        self.group_by.as_deref()
    }

    pub fn search(&self) -> &str {
        &self.search
    }

    pub fn plots(&self) -> &[Plot] {
        &self.plots
    }

    /// Returns the selection as links and story steps write it.
    pub(super) fn selected_path(&self) -> Option<Path> {
        self.selection().map(Selection::to_path)
    }

    pub(super) fn options(&self, pane: Pane) -> ViewOptions {
        ViewOptions {
            selection: self.selection.clone(),
            group_by: self.group_by.clone(),
            search: self.search.clone(),
            block: self.block,
            plots: self.plots.clone(),
            pane,
            trail: None,
        }
    }

    pub(super) fn apply(&mut self, action: ViewAction) {
        match action {
            ViewAction::Search(text) => {
                self.search = text;
                self.block = None;
            }
            ViewAction::GroupBy(attribute) => {
                self.group_by = Some(attribute);
                self.block = None;
            }
            ViewAction::DrillInto(block) => self.block = Some(block),
            ViewAction::TogglePlot(plot) => self.plots = plot.toggled_in(&self.plots),
        }
    }

    /// Prepares for a newly opened scenario.
    pub(super) fn reset(&mut self) {
        *self = Self::default();
    }

    pub(super) fn select(&mut self, selection: Option<Selection>) {
        self.selection = selection;
    }

    pub(super) fn show_plots(&mut self, plots: Vec<Plot>) {
        self.plots = plots;
    }

    /// Keeps the same thing selected when its entry is renamed.
    pub(super) fn follow_rename(&mut self, rename: &Rename) {
        if let Some(selected) = self.selected_path()
            && let Some(renamed) = renamed_member(&selected, rename)
        {
            self.selection = Some(renamed.into());
        }
    }
}

/// Returns the new path of `member`, if it is the renamed entry or a numbered member of it. When
/// `agents.node` becomes `agents.big`, `agents.node-2` becomes `agents.big-2`.
fn renamed_member(member: &Path, rename: &Rename) -> Option<Path> {
    if member.parent() != rename.old.parent() {
        return None;
    }
    let suffix = member.last().strip_prefix(rename.old.last())?;
    let is_numbered = suffix
        .strip_prefix('-')
        .is_some_and(|number| number.parse::<u64>().is_ok());
    if !suffix.is_empty() && !is_numbered {
        return None;
    }
    let name = format!("{}{suffix}", rename.new.last());
    Some(rename.new.parent().child(&name))
}
