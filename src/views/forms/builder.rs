//! Builds the structure of a form: its folds and lists, and which settings each one shows.

use std::collections::BTreeSet;

use super::{AddButton, EntryList, Field, Fold, FormItem};
use crate::model::{AgentSpec, GroupSettings, KindSettings, RoleSettings};
use crate::scenario::edit::Edit;
use crate::scenario::review::Question;
use crate::scenario::settings::{
    EventSettings, FILE, FRAMEWORK_KINDS, FileSettings, QUESTION, RunSettings, Section, Setting,
    SettingContext, SettingType, SweepSettings, WhatIfSettings, label, tables,
};
use crate::scenario::{Draft, Node, Path, Problem};
use crate::units::Order;
use crate::units::text::{join, matches_search};
use crate::views::Typing;

/// The last key in the path of a [`FormItem::More`]. No setting has this name.
const MORE: &str = "…";

/// The path of the fold that holds the file's top-level values. No table has this name.
pub const SCENARIO_FOLD: &str = "scenario";

/// A search looks at this many entries of each list. The rest have the same settings.
const MAX_ENTRIES_SEARCHED: usize = 12;

/// A list shows this many entries, and any later one that has been opened from elsewhere.
const MAX_ENTRIES_LISTED: usize = 300;

/// The tables of the file, in the order in which the form lists them.
const TOP_LEVEL_TABLES: [&str; 11] = [
    tables::AGENTS.name,
    tables::FRAMEWORKS.name,
    tables::ROLES.name,
    tables::EVENTS.name,
    tables::MASTER.name,
    tables::COSTS.name,
    tables::QUESTION.name,
    tables::SWEEP.name,
    tables::EXPECT.name,
    tables::STORY.name,
    tables::OBSERVED.name,
];

/// A fold's summary quotes the values of these keys, in whichever table they stand.
const SUMMARY_KEYS: [&str; 7] = [
    Question::ASK.name(),
    AgentSpec::RESOURCES.name(),
    EventSettings::DO.name(),
    EventSettings::TARGET.name(),
    SweepSettings::MEASURE.name(),
    FileSettings::TITLE.name(),
    RoleSettings::GUARANTEE.name(),
];

/// What a form is built from. [`fields`](super::fields) has the methods for single settings.
pub(super) struct FormBuilder<'a> {
    pub draft: &'a Draft,
    /// The keystrokes in progress. The file may hold their text trimmed, or not at all.
    pub typing: Option<&'a Typing>,
    /// The file as it is written.
    pub file: &'a Node,
    /// The file with the selected what-if laid over it.
    pub resolved: &'a Node,
    pub what_if: Option<&'a str>,
    /// The path of each fold that is unfolded, as text.
    pub open: &'a BTreeSet<String>,
    pub search: &'a str,
}

impl FormBuilder<'_> {
    /// The selected what-if, the file's top-level values, and then each of its tables.
    pub fn top_level(&self) -> Vec<FormItem> {
        let context = SettingContext::for_file(self.resolved);
        let mut items = Vec::new();
        if let Some(name) = self.what_if {
            items.push(FormItem::Fold(self.what_if_fold(name, context)));
        }
        items.push(FormItem::Fold(self.scenario_fold(context)));
        for name in TOP_LEVEL_TABLES {
            let setting = FILE.find(name).expect("a table of the file");
            items.push(self.item(FILE.noun, setting, &Path::default(), context));
        }
        if self.is_searching() {
            items.retain_mut(keep_matches);
        }
        items
    }

    /// The fields of one question of the review, without the one that says what it asks.
    pub fn question(&self, name: &str) -> Vec<FormItem> {
        let path = Path::new(&[tables::QUESTION.name, name]);
        let context = SettingContext::for_file(self.resolved).within(&QUESTION, self.node(&path));
        let settings = QUESTION
            .settings()
            .filter(|setting| !setting.is(Question::ASK.setting()));
        self.items(QUESTION.noun, &settings.collect::<Vec<_>>(), &path, context)
    }

    fn is_searching(&self) -> bool {
        !self.search.is_empty()
    }

    /// Every word of the search must be in the label, the key or the help.
    fn is_found(&self, noun: &str, setting: &Setting) -> bool {
        let texts = [
            label(noun, setting.name).unwrap_or_default(),
            setting.name,
            setting.help,
        ];
        let mut words = self.search.split_whitespace();
        words.all(|word| texts.iter().any(|text| matches_search(text, word)))
    }

    /// The value at `path` as the selected what-if shows it.
    pub fn node(&self, path: &Path) -> Option<&Node> {
        if let Some(node) = self.resolved.find(&path.0) {
            return Some(node);
        }
        // The what-ifs themselves are only in the file as it is written.
        if path.first() == tables::WHAT_IF.name {
            return self.file.find(&path.0);
        }
        None
    }

    pub fn errors_at(&self, path: &Path) -> Vec<String> {
        self.errors()
            .filter(|error| error.path == *path)
            .map(|error| error.message.clone())
            .collect()
    }

    /// The notes about `path` that arise in the file itself or under the selected what-if.
    pub fn notes_at(&self, path: &Path) -> Vec<String> {
        let mut notes = Vec::new();
        for problem in &self.draft.problems.0 {
            let applies = problem.what_if.is_none() || problem.what_if.as_deref() == self.what_if;
            if !problem.is_error && applies && problem.path == *path {
                notes.push(problem.message.clone());
            }
        }
        notes
    }

    /// The file's own errors and, while any what-if is selected, those of every what-if.
    fn errors(&self) -> impl Iterator<Item = &Problem> {
        self.draft.problems.0.iter().filter(|problem| {
            problem.is_error && (problem.what_if.is_none() || self.what_if.is_some())
        })
    }

    fn has_errors_within(&self, path: &Path) -> bool {
        self.errors().any(|error| error.path.starts_with(path))
    }

    fn is_open(&self, path: &Path) -> bool {
        self.is_searching() || self.open.contains(&path.to_string())
    }

    /// A fold with nothing in it yet.
    fn empty_fold(&self, path: &Path, title: &str) -> Fold {
        Fold {
            path: path.clone(),
            title: title.into(),
            summary: String::new(),
            help: "",
            is_entry: false,
            is_named: false,
            has_errors: self.has_errors_within(path),
            errors: self.errors_at(path),
            items: None,
        }
    }

    fn what_if_fold(&self, name: &str, context: SettingContext) -> Fold {
        let path = Path::new(&[tables::WHAT_IF.name, name]);
        let mut fold = self.empty_fold(&path, name);
        fold.summary = "this what-if".into();
        fold.is_entry = true;
        fold.is_named = true;
        if self.is_open(&path) {
            // Its other keys are overrides, which the rest of the form shows in their places.
            fold.items = Some(self.items(FILE.noun, WhatIfSettings::SETTINGS, &path, context));
        }
        fold
    }

    fn scenario_fold(&self, context: SettingContext) -> Fold {
        let path = Path::new(&[SCENARIO_FOLD]);
        let duration = self.resolved.scalar_at(RunSettings::DURATION.name());
        let mut fold = self.empty_fold(&path, "Scenario");
        fold.summary = duration.unwrap_or_default().into();
        // Its fields stand at the top of the file, and not under its own path.
        fold.has_errors = self.errors().any(|error| error.path.len() == 1);
        if self.is_open(&path) {
            fold.items =
                Some(self.items(FILE.noun, &plain_settings(&FILE), &Path::default(), context));
        }
        fold
    }

    /// The items for the settings of the table at `parent`: the everyday ones, and then the
    /// advanced ones that are in use or asked for.
    fn items(
        &self,
        noun: &str,
        settings: &[&Setting],
        parent: &Path,
        context: SettingContext,
    ) -> Vec<FormItem> {
        let more = parent.child(MORE);
        let shows_all = self.is_open(&more);
        let mut items = Vec::new();
        let mut advanced = Vec::new();
        let mut hidden = 0;
        for setting in settings {
            let path = parent.child(setting.name);
            // A framework's kind is chosen by the button that adds it.
            let is_kind = setting.name == KindSettings::KIND.name();
            // A value that does not apply is shown all the same, so that it can be emptied.
            let is_relevant = setting.applies_in(context) || self.node(&path).is_some();
            let may_match = holds_settings(setting) || self.is_found(noun, setting);
            if is_kind || !is_relevant || !may_match {
                continue;
            }
            if !setting.advanced {
                items.push(self.item(noun, setting, parent, context));
            } else if shows_all || self.is_in_use(&path) {
                advanced.push(self.item(noun, setting, parent, context));
            } else {
                hidden += 1;
            }
        }
        // What a framework runs is what most users have come to change.
        items.order_by_key(|item| !matches!(item, FormItem::List(_)));
        items.append(&mut advanced);
        if hidden > 0 || shows_all {
            items.push(FormItem::More {
                path: more,
                hidden,
                is_open: shows_all,
            });
        }
        items
    }

    /// Whether a setting has a value or an error, or is being typed into and so must not vanish.
    fn is_in_use(&self, path: &Path) -> bool {
        let is_being_typed = self.typing.is_some_and(|typing| typing.path == *path);
        is_being_typed || self.node(path).is_some() || self.has_errors_within(path)
    }

    /// `noun` names the kind of table that the setting stands in.
    fn item(
        &self,
        noun: &str,
        setting: &Setting,
        parent: &Path,
        context: SettingContext,
    ) -> FormItem {
        let label = label(noun, setting.name);
        let title = label.unwrap_or(setting.name);
        let path = parent.child(setting.name);
        match setting.value_type {
            SettingType::Table(section) => {
                let mut fold = self.table_fold(section, &path, title, context);
                fold.help = setting.help;
                FormItem::Fold(fold)
            }
            SettingType::Entries(_) | SettingType::Array(_) | SettingType::Frameworks => {
                FormItem::List(self.list(setting, title, path, context))
            }
            _ => FormItem::Field(Field {
                label,
                ..self.field(setting, path, context)
            }),
        }
    }

    /// `outer` is the context of the table that this one stands in.
    fn table_fold(
        &self,
        section: &'static Section,
        path: &Path,
        title: &str,
        outer: SettingContext,
    ) -> Fold {
        let node = self.node(path);
        let context = outer.within(section, node);
        let mut fold = self.empty_fold(path, title);
        fold.summary = summary(section, node, context);
        if !self.is_open(path) {
            return fold;
        }

        // Keys that the table does not know come first, so that they can be corrected or emptied.
        let mut items = Vec::new();
        for (key, _) in node.map(Node::entries).unwrap_or_default() {
            if section.find(key).is_none() && matches_search(key, self.search) {
                items.push(FormItem::Field(self.bare_field(path.child(key))));
            }
        }
        let settings: Vec<_> = section.settings().collect();
        items.extend(self.items(section.noun, &settings, path, context));
        fold.items = Some(items);
        fold
    }

    fn list(
        &self,
        setting: &Setting,
        title: &str,
        path: Path,
        context: SettingContext,
    ) -> EntryList {
        let mut written = self.node(&path).map(keyed_entries).unwrap_or_default();
        if self.is_searching() {
            written.truncate(MAX_ENTRIES_SEARCHED);
        }
        let mut unlisted = written.split_off(MAX_ENTRIES_LISTED.min(written.len()));
        written.extend(unlisted.extract_if(.., |(key, _)| self.is_open(&path.child(key))));
        let mut entries = Vec::new();
        for (key, entry) in written {
            if let Some(SettingType::Table(section)) = setting.value_type.child(&key, Some(entry)) {
                let mut fold = self.table_fold(section, &path.child(&key), &key, context);
                fold.is_entry = true;
                fold.is_named = !matches!(setting.value_type, SettingType::Array(_));
                entries.push(fold);
            }
        }
        EntryList {
            title: title.into(),
            help: setting.help,
            entries,
            unlisted: unlisted.len(),
            add_buttons: add_buttons(setting.value_type, &path),
            path,
        }
    }
}

/// Whether a setting is a table or a list of tables, and so has settings inside it.
fn holds_settings(setting: &Setting) -> bool {
    setting.value_type.merges() || matches!(setting.value_type, SettingType::Array(_))
}

/// The settings of a section that are neither tables nor lists of tables.
fn plain_settings(section: &Section) -> Vec<&'static Setting> {
    section
        .settings()
        .filter(|setting| !holds_settings(setting))
        .collect()
}

/// The entries of a list, each with its key in a path: its name, or in an array its number from 1.
fn keyed_entries(list: &Node) -> Vec<(String, &Node)> {
    let mut entries = Vec::new();
    for (name, entry) in list.entries() {
        entries.push((name.clone(), entry));
    }
    for (index, item) in list.items().iter().enumerate() {
        entries.push(((index + 1).to_string(), item));
    }
    entries
}

/// A table's most telling values, such as `3 × cpus:4;mem:4096` or `Mesos 1.4`.
fn summary(section: &Section, table: Option<&Node>, context: SettingContext) -> String {
    let written = |key: &str| Some(table?.get(key)?.to_field_text());
    let mut parts = Vec::new();
    if let Some(count) = written(GroupSettings::COUNT.name()) {
        parts.push(format!("{count} ×"));
    }
    if let Some(system) = section.system {
        let system = system.trim_start_matches("the ");
        parts.push(format!("{system} {}", context.version));
    } else if let Some(kind) = written(KindSettings::KIND.name()) {
        parts.push(kind);
    }
    parts.extend(SUMMARY_KEYS.into_iter().filter_map(written));
    join(parts, " ")
}

fn add_buttons(list_type: SettingType, list: &Path) -> Vec<AddButton> {
    let button = |section: &Section, stem: &str| AddButton {
        label: format!("Add {}", section.noun),
        edit: Edit::Add {
            list: list.clone(),
            stem: stem.into(),
            template: section.template.into(),
        },
    };
    if let SettingType::Entries(section) | SettingType::Array(section) = list_type {
        // A new `agent group` is named `agent`.
        let first_word = section.noun.split(' ').next().unwrap_or_default();
        return vec![button(section, first_word)];
    }
    FRAMEWORK_KINDS
        .iter()
        .map(|(kind, section)| button(section, kind))
        .collect()
}

/// Strips an item of all but the fields that a search has found, and returns whether any is left.
fn keep_matches(item: &mut FormItem) -> bool {
    let keep_fold = |fold: &mut Fold| {
        fold.is_named = false;
        fold.help = "";
        let items = fold.items.get_or_insert_default();
        items.retain_mut(keep_matches);
        !items.is_empty()
    };
    match item {
        FormItem::Field(_) => true,
        FormItem::Fold(fold) => keep_fold(fold),
        FormItem::List(list) => {
            list.add_buttons.clear();
            list.entries.retain_mut(keep_fold);
            !list.entries.is_empty()
        }
        FormItem::More { .. } => false,
    }
}
