//! What the user does to a large scenario while a worker is busy with it.
//!
//! In a small scenario each action is done before the next can begin. These wait their turn, so
//! that they come to the same thing.

use std::collections::VecDeque;

use super::{Action, ScenarioAction};
use crate::scenario::Path;
use crate::scenario::edit::Edit;
use crate::scenario::settings::tables;
use crate::views::editor::Rename;
use crate::views::gestures::Gesture;

/// The actions that have yet to be applied, oldest first.
#[derive(Default)]
pub(super) struct WaitingActions(VecDeque<Action>);

impl WaitingActions {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn first(&self) -> Option<&Action> {
        self.0.front()
    }

    pub fn take_first(&mut self) -> Option<Action> {
        self.0.pop_front()
    }

    pub fn push(&mut self, action: Action) {
        // A keystroke carries all of its field's text, so it makes the one before it needless.
        let field = field_typed_in(&action);
        if field.is_some() && self.0.back().and_then(field_typed_in) == field {
            self.0.pop_back();
        }
        self.0.push_back(action);
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }

    /// The actions were made on a screen that still showed the old name.
    pub fn follow_rename(&mut self, rename: &Rename) {
        for action in &mut self.0 {
            if let Some(path) = path_in(action) {
                *path = rename.follow(path).unwrap_or_else(|| path.clone());
            } else if let Some(group) = group_in(action)
                && let Some(moved) = rename.follow(&Path::new(&[tables::AGENTS.name, group]))
            {
                *group = moved.last().into();
            }
        }
    }

    /// Drops the actions on what has been removed. Those on an item of an array go too, because
    /// the items may now have other numbers. It returns whether any was dropped.
    pub fn follow_removal(&mut self, removed: &Path) -> bool {
        let is_stale = |path: &Path| {
            let has_number = path.0.iter().any(|key| key.parse::<usize>().is_ok());
            has_number || path.starts_with(removed)
        };
        let before = self.0.len();
        self.0.retain_mut(|action| match group_in(action) {
            Some(group) => Path::new(&[tables::AGENTS.name, group]) != *removed,
            None => path_in(action).is_none_or(|path| !is_stale(path)),
        });
        self.0.len() < before
    }
}

fn field_typed_in(action: &Action) -> Option<&Path> {
    match action {
        Action::Scenario(ScenarioAction::Edit(Edit::Set { path, .. })) => Some(path),
        _ => None,
    }
}

/// The place in the scenario that an action changes, if it names one by its path.
fn path_in(action: &mut Action) -> Option<&mut Path> {
    let edit = match action {
        Action::Scenario(
            ScenarioAction::Edit(edit) | ScenarioAction::Gesture(Gesture::Edit(edit)),
        ) => edit,
        Action::Scenario(ScenarioAction::Gesture(Gesture::SetItem { list, .. })) => {
            return Some(list);
        }
        _ => return None,
    };
    match edit {
        Edit::Set { path, .. }
        | Edit::SetList { path, .. }
        | Edit::Rename { path, .. }
        | Edit::Add { list: path, .. }
        | Edit::Reset(path)
        | Edit::Duplicate(path)
        | Edit::Remove(path) => Some(path),
        Edit::AddWhatIf(_) | Edit::Batch(_) => None,
    }
}

/// The name of the group of agents that a gesture changes, if it is about one.
fn group_in(action: &mut Action) -> Option<&mut String> {
    match action {
        Action::Scenario(ScenarioAction::Gesture(
            Gesture::ChangeCount(group, _)
            | Gesture::SetCount(group, _)
            | Gesture::MoveGroup(group, _),
        )) => Some(group),
        _ => None,
    }
}
