//! The scenario's text as it is edited, with its history and its last valid state.

use crate::scenario::edit::{self, Edit};
use crate::scenario::{Document, Draft, Path};
use std::rc::Rc;

const MAX_UNDO_STEPS: usize = 200;

#[derive(Clone)]
pub struct Editor {
    /// What the user has, valid or not.
    pub draft: Rc<Draft>,
    /// What runs.
    pub valid: Rc<Document>,
    pub typing: Option<Typing>,
    /// A rename that only typing in fields has followed. A keystroke can outrun the redraw and still carry the old name.
    renamed: Option<(Path, Path)>,
    undone: Vec<String>,
    done: Vec<String>,
}

/// Keystrokes in one place, which undo as one.
#[derive(Clone, Debug, PartialEq)]
pub struct Typing {
    /// The field, or the empty path for the TOML tab.
    pub path: Path,
    /// As typed. The file may hold it trimmed, or not at all.
    pub text: String,
}

impl Editor {
    pub fn new(document: Document) -> Self {
        let draft = Rc::new(document.draft().clone());
        Self {
            draft,
            valid: Rc::new(document),
            typing: None,
            renamed: None,
            undone: Vec::new(),
            done: Vec::new(),
        }
    }

    pub fn can_undo(&self) -> bool {
        !self.done.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.undone.is_empty()
    }

    pub fn replace(&mut self, text: &str) {
        self.typing = None;
        if text != self.draft.text {
            self.remember();
            self.adopt(text);
        }
    }

    pub fn type_text(&mut self, text: &str) {
        self.type_at(
            Typing {
                path: Path::default(),
                text: String::new(),
            },
            text,
        );
    }

    /// Gives the path of the entry that the edit made or renamed.
    pub fn apply(&mut self, change: &Edit, what_if: Option<&str>) -> Result<Option<Path>, String> {
        let Edit::Set { path, text } = change else {
            let (text, made) = edit::apply(&self.draft.text, what_if, change)?;
            self.replace(&text);
            if let Edit::Rename { path, .. } = change {
                self.renamed = made.clone().map(|new| (path.clone(), new));
            }
            return Ok(made);
        };
        let renamed = self.renamed.clone();
        let path = &match &renamed {
            Some((old, new)) if path.starts_with(old) => new.join(&path.0[old.0.len()..]),
            _ => path.clone(),
        };
        // Starting from the text before the first keystroke keeps the line's comment when a field is emptied and refilled.
        let before = self
            .done
            .last()
            .filter(|_| self.is_typing_at(path))
            .unwrap_or(&self.draft.text);
        let (file, _) = edit::apply(
            before,
            what_if,
            &Edit::Set {
                path: path.clone(),
                text: text.clone(),
            },
        )?;
        self.type_at(
            Typing {
                path: path.clone(),
                text: text.clone(),
            },
            &file,
        );
        self.renamed = renamed;
        Ok(None)
    }

    pub fn undo(&mut self) {
        if let Some(text) = self.done.pop() {
            self.undone.push(self.draft.text.clone());
            self.typing = None;
            self.adopt(&text);
        }
    }

    pub fn redo(&mut self) {
        if let Some(text) = self.undone.pop() {
            self.done.push(self.draft.text.clone());
            self.typing = None;
            self.adopt(&text);
        }
    }

    fn is_typing_at(&self, path: &Path) -> bool {
        self.typing
            .as_ref()
            .is_some_and(|typing| typing.path == *path)
    }

    fn type_at(&mut self, typing: Typing, file: &str) {
        if !self.is_typing_at(&typing.path) {
            self.remember();
        }
        self.typing = Some(typing);
        self.adopt(file);
    }

    fn remember(&mut self) {
        self.undone.clear();
        self.done.push(self.draft.text.clone());
        if self.done.len() > MAX_UNDO_STEPS {
            self.done.remove(0);
        }
    }

    fn adopt(&mut self, text: &str) {
        self.renamed = None;
        self.draft = Rc::new(Draft::new(text));
        if text != self.valid.text()
            && let Ok(document) = (*self.draft).clone().into_document()
        {
            self.valid = Rc::new(document);
        }
    }
}
