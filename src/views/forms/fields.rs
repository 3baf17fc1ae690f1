//! Builds the field for one setting: its value, its default, its control and its problems.

use super::builder::FormBuilder;
use super::suggestions::{first_column, suggestions, targets, what_ifs};
use super::{Choice, Control, Field};
use crate::scenario::questions::StoryStep;
use crate::scenario::settings::{Setting, SettingContext, SettingDefault, SettingType, tables};
use crate::scenario::{Node, Path};
use crate::views::form_rows::TableKind;

/// A control proposes no more values than this. Any other can be typed in the Code tab.
const MAX_OPTIONS: usize = 2000;

impl FormBuilder<'_> {
    pub fn field(&self, setting: &Setting, path: Path, context: SettingContext) -> Field {
        let mut field = self.bare_field(path);
        field.help = setting.help;
        field.control = self.control(setting);
        match &mut field.control {
            Control::Line { suggestions } | Control::Rows(_, suggestions) => {
                suggestions.truncate(MAX_OPTIONS)
            }
            Control::Choice(choices) => choices.truncate(MAX_OPTIONS),
            Control::Paragraphs => {}
        }
        field.unit = setting.value_type.unit();
        field.is_wide = setting.wide;

        // Under a what-if, an emptied field falls back on the file before it does on the default.
        if self.what_if.is_some()
            && let Some(inherited) = self.file.find(&field.path.0)
        {
            field.is_inherited = true;
            field.default = inherited.to_field_text();
        } else {
            field.default = default_text(setting, context).into();
        }

        // Once the setting has a value, a note says that it is newer than the chosen version.
        if let Some(since) = setting.since
            && since > context.version
            && field.notes.is_empty()
        {
            field.arrival = Some(format!("Arrived in {} {since}.", context.system));
        }
        field
    }

    /// A field with only what the draft says about `path`, which is all that an unknown key gets.
    pub fn bare_field(&self, path: Path) -> Field {
        Field {
            label: None,
            help: "",
            control: Control::Line {
                suggestions: Vec::new(),
            },
            value: self.value_at(&path),
            default: String::new(),
            is_inherited: false,
            unit: None,
            is_set_by_what_if: self.is_set_by_what_if(&path),
            errors: self.errors_at(&path),
            notes: self.notes_at(&path),
            arrival: None,
            is_wide: false,
            path,
        }
    }

    fn value_at(&self, path: &Path) -> String {
        match self.typing {
            Some(typing) if typing.path == *path => typing.text.clone(),
            _ => self.node(path).map(Node::to_field_text).unwrap_or_default(),
        }
    }

    fn is_set_by_what_if(&self, path: &Path) -> bool {
        let Some(name) = self.what_if else {
            return false;
        };
        let overridden_at = Path::new(&[tables::WHAT_IF.name, name]).join(&path.0);
        self.file.find(&overridden_at.0).is_some()
    }

    fn control(&self, setting: &Setting) -> Control {
        if let Some(rows) = TableKind::for_type(setting.value_type) {
            return Control::Rows(rows, first_column(rows, self.resolved));
        }
        // An answer may hold commas, which a single line would take for separators.
        if setting.is(StoryStep::CHOICES.setting()) {
            return Control::Rows(TableKind::Answers, Vec::new());
        }
        match setting.value_type {
            SettingType::Paragraphs | SettingType::Code => Control::Paragraphs,
            SettingType::Flag => {
                Control::Choice(vec![Choice::new(true, "yes"), Choice::new(false, "no")])
            }
            SettingType::Choice(names) => {
                Control::Choice(names.iter().map(|name| Choice::new(name, name)).collect())
            }
            SettingType::WhatIfName => Control::Choice(what_ifs(self.draft)),
            SettingType::Path if !setting.names_a_setting() => {
                Control::Choice(targets(self.resolved))
            }
            _ => Control::Line {
                suggestions: suggestions(setting, self.resolved),
            },
        }
    }
}

/// What an empty field shows in place of a value.
fn default_text(setting: &Setting, context: SettingContext) -> &'static str {
    if matches!(setting.default, SettingDefault::Required) {
        return "required";
    }
    match setting.default_in(context) {
        None | Some("none") => "unset",
        Some(default) => default,
    }
}
