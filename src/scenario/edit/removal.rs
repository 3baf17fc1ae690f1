//! Removes an entry, and mends whatever would be left referring to it.
//!
//! Only the variants that lose the entry are touched: the one in which it is removed, and the
//! what-ifs that are based on that one. Everything else that goes or changes is put into words,
//! so that the user can be told.

use std::rc::Rc;

use super::editor::Editor;
use super::references::{Entry, Leaf, entries_written, layer_of, leaves, list_items};
use super::{EditError, Edited, put_all};
use crate::scenario::overlay::{self, Assignment};
use crate::scenario::questions::StoryStep;
use crate::scenario::settings::{EventSettings, SettingType, WhatIfSettings, tables};
use crate::scenario::{Node, Path, Problems, differences, story_text};

/// Each entry of these lists is about one variant, which its `what_if` names.
static QUESTION_LISTS: [&str; 4] = [
    tables::STORY.name,
    tables::EXPECT.name,
    tables::SWEEP.name,
    tables::QUESTION.name,
];

/// An event means nothing once the reference under one of these keys is gone.
const ESSENTIAL_KEYS: [&str; 4] = [
    EventSettings::TARGET.name(),
    EventSettings::SENDER.name(),
    EventSettings::RECEIVER.name(),
    EventSettings::HOSTING.name(),
];

pub fn remove(text: &str, what_if: Option<&str>, path: &Path) -> Result<Edited, EditError> {
    let mut removal = Removal {
        text: text.into(),
        file: Rc::new(Node::parse(text)?),
        losses: Vec::new(),
    };
    if let ["what_if", name] = path.keys()[..] {
        removal.remove_what_if(name)?;
    } else {
        removal.remove_entries(what_if, std::slice::from_ref(path))?;
    }
    Ok(Edited {
        text: with_header_of(text, removal.text),
        entry: None,
        losses: removal.losses,
    })
}

/// The parser attaches the comment that opens a file to its first table, which may have gone.
fn with_header_of(original: &str, text: String) -> String {
    let comments = original
        .split_inclusive('\n')
        .take_while(|line| line.starts_with('#'));
    let header: String = comments.collect();
    if text.contains(header.trim_end()) {
        text
    } else {
        header + text.as_str()
    }
}

/// A removal in progress. Each step reads the text as the steps before have left it.
struct Removal {
    text: String,
    /// The tree of `text`. A step can hold on to the one that it began with.
    file: Rc<Node>,
    losses: Vec<String>,
}

/// What one variant needs, now that something that it referred to is gone.
#[derive(Default)]
struct Repairs {
    /// The entries and settings that go too.
    removals: Vec<Path>,
    /// The lists and texts that stay, without the reference.
    rewrites: Vec<(Path, Node)>,
}

impl Removal {
    fn remove_entries(&mut self, what_if: Option<&str>, paths: &[Path]) -> Result<(), EditError> {
        let file = self.file.clone();
        let removed: Vec<Entry> = paths.iter().map(|path| Entry::new(&file, path)).collect();
        let family = overlay::family(&file, what_if);

        let mut with_overrides = paths.to_vec();
        let variant = resolve(&file, what_if);
        for entry in &removed {
            let members = entries_written(&variant, None, &entry.path.parent()).into_iter();
            let is_override =
                |path: &Path| entry.suffix_in(path).is_some_and(|end| !end.is_empty());
            with_overrides.extend(members.filter(is_override));
        }
        self.take_out(what_if, &with_overrides)?;

        let descendants: Vec<&str> = family.iter().skip(1).flatten().copied().collect();
        self.drop_overlays(&descendants, &removed)?;
        for descendant in descendants {
            self.trim_remove_list(descendant)?;
        }
        for variant in family {
            self.repair(variant, &removed)?;
        }
        Ok(())
    }

    /// Drops what some what-ifs say about the removed entries, which they no longer inherit.
    fn drop_overlays(&mut self, what_ifs: &[&str], removed: &[Entry]) -> Result<(), EditError> {
        let mut overlays = Vec::new();
        for &what_if in what_ifs {
            let layer = layer_of(Some(what_if));
            for entry in removed {
                for written in entries_written(&self.file, Some(what_if), &entry.path.parent()) {
                    if entry.suffix_in(&written).is_some() {
                        self.lose(format!(
                            "the change to `{written}` in the what-if `{what_if}`"
                        ));
                        overlays.push(layer.join(&written.0));
                    }
                }
            }
        }
        self.take_out(None, &overlays)
    }

    /// It is an error for a what-if to remove what it does not inherit.
    fn trim_remove_list(&mut self, what_if: &str) -> Result<(), EditError> {
        let file = self.file.clone();
        let list = layer_of(Some(what_if)).child(WhatIfSettings::REMOVE.name());
        let Some(items) = file.find(&list.0).map(list_items) else {
            return Ok(());
        };
        let inherited = resolve(&file, overlay::base_of(&file, what_if));
        let is_gone = |item: &str| {
            let path = item.parse::<Path>();
            path.is_ok_and(|path| inherited.find(&path.0).is_none())
        };
        let mut repairs = Repairs::default();
        repairs.trim_list(&list, &items, is_gone);
        self.rewrite(None, &repairs.rewrites)?;
        self.take_out(None, &repairs.removals)
    }

    fn repair(&mut self, what_if: Option<&str>, removed: &[Entry]) -> Result<(), EditError> {
        let variant = resolve(&self.file, what_if);
        let is_gone = |text: &str| removed.iter().any(|entry| entry.is_named_by(text));
        let mut repairs = Repairs::default();
        for leaf in leaves(&variant) {
            if applies_to(&leaf.path, what_if, &variant) {
                repairs.mend(&leaf, is_gone);
            }
        }
        for (path, _) in &repairs.rewrites {
            self.lose(format!("a part of {}", describe(path, &variant)));
        }
        self.rewrite(what_if, &repairs.rewrites)?;
        self.remove_dependents(what_if, repairs.removals, &variant)
    }

    fn remove_dependents(
        &mut self,
        what_if: Option<&str>,
        mut paths: Vec<Path>,
        variant: &Node,
    ) -> Result<(), EditError> {
        paths.dedup();
        if paths.is_empty() {
            return Ok(());
        }
        for path in &paths {
            self.lose(describe(path, variant));
        }
        // Going backwards keeps the numbers of an array's earlier items valid.
        paths.reverse();
        self.remove_entries(what_if, &paths)
    }

    /// The what-ifs that were based on it take over its changes, and so keep their results.
    fn remove_what_if(&mut self, name: &str) -> Result<(), EditError> {
        let file = self.file.clone();
        for (child, _) in file.entries_at(tables::WHAT_IF.name) {
            if overlay::base_of(&file, child) == Some(name) {
                self.rebase(child, overlay::base_of(&file, name))?;
            }
        }
        let mut dependents = Vec::new();
        for leaf in leaves(&file) {
            let names_it = matches!(leaf.value_type, SettingType::WhatIfName)
                && leaf.node.scalar().map(str::trim) == Some(name);
            if !names_it || !QUESTION_LISTS.contains(&leaf.path.first()) {
                continue;
            }
            if leaf.path.last() == StoryStep::COMPARE_WITH.name() {
                dependents.push(leaf.path);
            } else {
                dependents.push(leaf.path.parent());
            }
        }
        self.remove_dependents(None, dependents, &file)?;
        self.take_out(None, &[layer_of(Some(name))])
    }

    /// Bases a what-if on another variant, and writes into it whatever keeps it as it was.
    fn rebase(&mut self, what_if: &str, base: Option<&str>) -> Result<(), EditError> {
        let wanted = resolve(&self.file, Some(what_if));
        let based_on = layer_of(Some(what_if)).child(WhatIfSettings::BASED_ON.name());
        let edited = Editor::new(&self.text, None)?.set(&based_on, base.unwrap_or_default())?;
        self.set_text(edited.text)?;
        self.trim_remove_list(what_if)?;

        let rebased = resolve(&self.file, Some(what_if));
        let mut repairs = Repairs::default();
        for difference in differences(&rebased, &wanted) {
            // An entry is merged into an inherited one, so that has to be taken out first.
            if difference.left().is_some() && difference.right().is_none_or(Node::is_table) {
                repairs.removals.push(difference.path.clone());
            }
            if let Some(node) = difference.right() {
                repairs.rewrites.push((difference.path, node.clone()));
            }
        }
        self.take_out(Some(what_if), &repairs.removals)?;
        self.rewrite(Some(what_if), &repairs.rewrites)
    }

    /// Most what-ifs need no change, and each change costs a reading of the whole text.
    fn take_out(&mut self, what_if: Option<&str>, paths: &[Path]) -> Result<(), EditError> {
        if paths.is_empty() {
            return Ok(());
        }
        let edited = Editor::new(&self.text, what_if)?.remove_all(paths)?;
        self.set_text(edited.text)
    }

    fn rewrite(
        &mut self,
        what_if: Option<&str>,
        changes: &[(Path, Node)],
    ) -> Result<(), EditError> {
        if changes.is_empty() {
            return Ok(());
        }
        self.set_text(put_all(&self.text, what_if, changes)?)
    }

    fn set_text(&mut self, text: String) -> Result<(), EditError> {
        self.file = Rc::new(Node::parse(&text)?);
        self.text = text;
        Ok(())
    }

    fn lose(&mut self, what: String) {
        if !self.losses.contains(&what) {
            self.losses.push(what);
        }
    }
}

impl Repairs {
    /// Adds what `leaf` needs, if it holds a path that `is_gone`.
    fn mend(&mut self, leaf: &Leaf, is_gone: impl Fn(&str) -> bool) {
        let text = leaf.node.scalar().unwrap_or_default();
        match (leaf.value_type, leaf.path.keys().as_slice()) {
            (SettingType::Path, keys) if is_gone(text) => {
                let is_essential = matches!(keys, ["expect" | "sweep" | "question", ..])
                    || ESSENTIAL_KEYS.contains(&leaf.path.last());
                let holder = leaf.path.parent();
                self.removals.push(if is_essential {
                    holder
                } else {
                    leaf.path.clone()
                });
            }
            (SettingType::Paths, _) => self.trim_list(&leaf.path, &list_items(leaf.node), is_gone),
            (_, ["sweep" | "question", _, "set"]) => {
                let sets_what_is_gone = |item: &str| {
                    Assignment::parse(item).is_ok_and(|set| is_gone(&set.path.to_string()))
                };
                self.trim_list(&leaf.path, &list_items(leaf.node), sets_what_is_gone);
            }
            (_, ["story", _, "text"]) => {
                let is_gone = |path: &Path| is_gone(&path.to_string());
                if let Some(rewritten) = story_text::without_figures_of(text, is_gone) {
                    self.rewrites
                        .push((leaf.path.clone(), Node::text(&rewritten)));
                }
            }
            _ => {}
        }
    }

    fn trim_list(&mut self, list: &Path, items: &[String], is_gone: impl Fn(&str) -> bool) {
        let kept: Vec<&String> = items.iter().filter(|item| !is_gone(item)).collect();
        if kept.len() == items.len() {
            return;
        }
        if kept.is_empty() {
            self.removals.push(list.clone());
        } else {
            self.rewrites
                .push((list.clone(), Node::from_json(&serde_json::json!(kept))));
        }
    }
}

fn resolve(file: &Node, what_if: Option<&str>) -> Node {
    overlay::resolve(file, what_if, &mut Problems::default())
}

/// Whether a setting matters under this what-if. A step, a check or a sweep is about only one.
fn applies_to(setting: &Path, what_if: Option<&str>, variant: &Node) -> bool {
    if !QUESTION_LISTS.contains(&setting.first()) {
        return true;
    }
    let question = variant.find(&setting.parent().0);
    question.and_then(|question| question.scalar_at(StoryStep::WHAT_IF.name())) == what_if
}

/// Names an entry or a setting, as a part of a sentence.
fn describe(path: &Path, file: &Node) -> String {
    let entry = match path.keys()[..] {
        ["story", number, ..] => {
            let step = file.find(&path.prefix(2).0);
            match step.and_then(|step| step.scalar_at(StoryStep::TITLE.name())) {
                Some(title) => format!("the step “{title}”"),
                None => format!("step {number} of the story"),
            }
        }
        ["expect", name, ..] => format!("the check `{name}`"),
        ["sweep", name, ..] => format!("the sweep `{name}`"),
        ["question", name, ..] => format!("the question `{name}`"),
        ["events", name, ..] => format!("the event `{name}`"),
        _ => return format!("`{path}`"),
    };
    match path.len() {
        2 => entry,
        _ => format!("the `{}` of {entry}", path.last()),
    }
}
