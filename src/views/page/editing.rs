//! Edits, and what they do to the rest of the page.

use super::{LeftTab, Page};
use crate::scenario::edit::Edit;
use crate::scenario::{Path, what_ifs};
use crate::units::text::counted;
use crate::views::Editor;
use crate::views::forms::folds_around;

impl Page {
    pub(super) fn change_text(&mut self, change: impl FnOnce(&mut Editor)) {
        change(&mut self.editor);
        self.is_edited = true;
        self.rerun();
    }

    pub(super) fn edit(&mut self, edit: &Edit) {
        match self.editor.apply(edit, self.what_if.as_deref()) {
            Err(why) => return self.notify(why),
            Ok(None) => {}
            Ok(Some(made)) => {
                if made.0[0] == "what_if" {
                    self.what_if = Some(made.last().into());
                } else if made.0[0] == "sweep" {
                    self.sweep(super::SweepAction::Show(made.last().into()));
                }
                match edit {
                    Edit::Rename { path, .. } => self.follow_rename(path, &made),
                    _ => self.reveal(made),
                }
            }
        }
        self.notice = None;
        self.change_text(|_| {});
    }

    fn follow_rename(&mut self, old: &Path, new: &Path) {
        let moved = |fold: &String| {
            let path = fold
                .parse::<Path>()
                .ok()
                .filter(|path| path.starts_with(old))?;
            Some(new.join(&path.0[old.0.len()..]).to_string())
        };
        self.open_folds = self
            .open_folds
            .iter()
            .map(|fold| moved(fold).unwrap_or_else(|| fold.clone()))
            .collect();
        if let Some(selection) = self
            .selection
            .as_mut()
            .filter(|selection| selection.parent() == old.parent())
            && let Some(member) = selection.last().strip_prefix(old.last())
            && (member.is_empty()
                || member
                    .strip_prefix('-')
                    .is_some_and(|number| number.parse::<u64>().is_ok()))
        {
            *selection = new.parent().child(&format!("{}{member}", new.last()));
        }
    }

    /// It is made of the edits since the scenario was opened, or since the what-if was last changed.
    pub(super) fn add_what_if(&mut self) {
        let (draft, selected) = (self.editor.draft.clone(), self.what_if.clone());
        if let Some((text, name, count)) = self
            .pristine
            .as_ref()
            .and_then(|before| what_ifs::of_edits(before, &draft, selected.as_deref()))
        {
            self.adopt_what_if(&text, name.clone());
            self.notify(format!(
                "The what-if `{name}` now holds your {}, and the scenario is as it was. Undo puts that back.",
                counted(count as u64, "change")
            ));
        } else {
            match what_ifs::add(&draft.text, "idea", None, selected.as_deref()) {
                Ok((text, name)) => self.adopt_what_if(&text, name),
                Err(why) => return self.notify(why),
            }
        }
        self.what_if
            .clone()
            .into_iter()
            .for_each(|name| self.reveal(Path::new(&["what_if", &name])));
    }

    pub(super) fn adopt_what_if(&mut self, text: &str, name: String) {
        (self.what_if, self.notice) = (Some(name), None);
        self.change_text(|editor| editor.replace(text));
        self.pristine = Some(self.editor.draft.clone());
    }

    pub(super) fn choose_what_if(&mut self, what_if: Option<String>) {
        if self.what_if != what_if && self.pristine.is_some() {
            self.pristine = Some(self.editor.draft.clone());
        }
        (self.what_if, self.editor.typing) = (what_if, None);
        self.rerun();
    }

    pub(super) fn toggle_fold(&mut self, path: &Path) {
        if !self.open_folds.remove(&path.to_string()) {
            self.open_folds.insert(path.to_string());
        }
    }

    pub(super) fn reveal(&mut self, path: Path) {
        self.open_folds.extend(folds_around(&path));
        let is_plain_setting = path.0.len() == 1 && !["master", "costs"].contains(&path.last());
        self.open_folds
            .extend(is_plain_setting.then(|| "scenario".into()));
        (self.left, self.revealed) = (LeftTab::Build, (self.revealed.0 + 1, path));
    }
}
