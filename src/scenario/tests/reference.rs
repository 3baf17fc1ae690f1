//! Writes docs/settings.md from the table of settings, and checks the table itself.
//!
//! `UPDATE_DOCS=1 cargo test` rewrites the page.

use crate::scenario::settings::{
    FILE, FRAMEWORK_KINDS, Section, Setting, SettingDefault, SettingType,
};
use crate::scenario::{Measure, MeasureKind};
use crate::units::Version;
use crate::units::text::join;

const PAGE: &str = "docs/settings.md";

const INTRODUCTION: &str = "\
# Settings and measures

Every key of a [scenario file](scenarios.md). This page is written from the declarations in \
`src/model` and `src/scenario`, by
`UPDATE_DOCS=1 cargo test`. A default \"from\" a release follows the `version` beside or above it.
";

#[test]
fn the_reference_page_is_current() {
    let mut page = Page {
        text: INTRODUCTION.into(),
        listed: Vec::new(),
    };
    for table in tables_from("", &FILE) {
        page.add_table(&table);
    }
    page.add_measures();

    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(PAGE, &page.text).unwrap();
    }
    assert!(
        std::fs::read_to_string(PAGE).unwrap() == page.text,
        "{PAGE} is out of date: run UPDATE_DOCS=1 cargo test"
    );
}

#[test]
fn every_default_is_a_value_of_its_setting() {
    for Table { path, section } in tables_from("", &FILE) {
        for setting in section.settings() {
            for text in default_texts(setting) {
                if !setting.is_unset_by(text) {
                    assert_eq!(setting.validate(text), None, "{path}.{}", setting.name);
                }
            }
        }
    }
}

#[test]
fn defaults_by_version_cover_every_release_in_order() {
    for Table { path, section } in tables_from("", &FILE) {
        for setting in section.settings() {
            let SettingDefault::ByVersion(rows) = setting.default else {
                continue;
            };
            let releases: Vec<Version> = rows.iter().map(|(from, _)| *from).collect();
            let name = setting.name;
            assert_eq!(releases[0], Version::default(), "{path}.{name}");
            assert!(releases.is_sorted_by(|a, b| a < b), "{path}.{name}");
        }
    }
}

#[test]
fn every_setting_has_help_and_a_name_of_its_own_in_its_table() {
    for Table { path, section } in tables_from("", &FILE) {
        for setting in section.settings() {
            let name = setting.name;
            assert!(!setting.help.is_empty(), "{path}.{name} has no doc comment");
            let first = section.find(name).unwrap();
            assert!(first.is(setting), "{path}.{name} is declared twice");
        }
    }
}

/// One kind of table in the file.
struct Table {
    /// Where it stands, such as `agents.NAME`. The top of the file has an empty path.
    path: String,
    section: &'static Section,
}

/// This table and all those within it, depth first. A section that can stand in several places is
/// listed at the first.
fn tables_from(path: &str, section: &'static Section) -> Vec<Table> {
    let mut tables = vec![Table {
        path: path.into(),
        section,
    }];
    for inner in section.settings().flat_map(|row| tables_under(path, row)) {
        for table in tables_from(&inner.path, inner.section) {
            let is_listed = |other: &Table| std::ptr::eq(other.section, table.section);
            if !tables.iter().any(is_listed) {
                tables.push(table);
            }
        }
    }
    tables
}

/// The kinds of table that a row holds directly.
fn tables_under(parent: &str, row: &Setting) -> Vec<Table> {
    let path = if parent.is_empty() {
        row.name.to_owned()
    } else {
        format!("{parent}.{}", row.name)
    };
    let entry = |name: &str, section| Table {
        path: format!("{path}.{}", name.to_uppercase()),
        section,
    };
    match row.value_type {
        SettingType::Table(section) | SettingType::Array(section) => vec![Table { path, section }],
        SettingType::Entries(section) => vec![entry("name", section)],
        SettingType::Frameworks => FRAMEWORK_KINDS
            .map(|(kind, section)| entry(kind, section))
            .into(),
        _ => Vec::new(),
    }
}

fn default_texts(setting: &Setting) -> Vec<&'static str> {
    match setting.default {
        SettingDefault::Required | SettingDefault::Unset => Vec::new(),
        SettingDefault::Always(text) => vec![text],
        SettingDefault::ByVersion(rows) => rows.iter().map(|(_, text)| *text).collect(),
        SettingDefault::ByPreset(rows) => rows.iter().map(|(_, text)| *text).collect(),
    }
}

/// The reference page, as far as it is written.
struct Page {
    text: String,
    listed: Vec<Listed>,
}

/// A setting that has its row on the page.
#[derive(Clone)]
struct Listed {
    setting: &'static Setting,
    /// The heading that the row is under, as a sentence would refer to it.
    heading: String,
}

impl Page {
    /// A setting that several tables share has its row under the first, and the others refer to it.
    fn add_table(&mut self, table: &Table) {
        let heading = if table.path.is_empty() {
            "The top of the file".into()
        } else {
            format!("`{}`", table.path)
        };
        let mut rows = String::new();
        let mut shared = Vec::new();
        for setting in table.section.settings() {
            if let Some(earlier) = self.listed.iter().find(|own| own.setting.is(setting)) {
                shared.push(earlier.clone());
                continue;
            }
            rows += &setting_row(setting);
            self.listed.push(Listed {
                setting,
                heading: heading.replace("The top", "the top"),
            });
        }

        self.text += &format!("\n## {heading}\n");
        for run in shared.chunk_by(|left, right| left.heading == right.heading) {
            let names = run.iter().map(|own| format!("`{}`", own.setting.name));
            self.text += &format!("\nAs in {}: {}.\n", run[0].heading, join(names, ", "));
        }
        if !rows.is_empty() {
            self.text += "\n| Setting | Default | Meaning |\n|---|---|---|\n";
            self.text += &rows;
        }
    }

    fn add_measures(&mut self) {
        self.text += "\n## Measures\n\n| Measure | Nature | Meaning |\n|---|---|---|\n";
        for measure in Measure::ALL {
            let kind = match measure.kind() {
                MeasureKind::Count => "count",
                MeasureKind::Level => "level",
                MeasureKind::Sample => "sample",
            };
            self.text += &format!("| `{measure}` | {kind} | {} |\n", measure.help());
        }
    }
}

fn setting_row(setting: &Setting) -> String {
    let mut meaning = setting.help.to_owned();
    // The measures have a table of their own.
    if let SettingType::Choice(names) | SettingType::Choices(names) = setting.value_type
        && names != Measure::NAMES
    {
        meaning += &format!(" Values: `{}`.", names.join("`, `"));
    }
    if let Some(version) = setting.since {
        meaning += &format!(" Arrived in {version}.");
    }
    let cells = [
        format!("`{}`", setting.name),
        default_cell(setting),
        meaning,
    ];
    let escaped = cells.map(|cell| cell.replace('|', "\\|"));
    format!("| {} |\n", escaped.join(" | "))
}

fn default_cell(setting: &Setting) -> String {
    let mut cases = Vec::new();
    match setting.default {
        SettingDefault::Required => cases.push("required".into()),
        SettingDefault::Unset => {}
        SettingDefault::Always(text) => cases.push(format!("`{text}`")),
        SettingDefault::ByVersion(rows) => {
            for (from, text) in rows {
                if *from == Version::default() {
                    cases.push(format!("`{text}`"));
                } else {
                    cases.push(format!("`{text}` from {from}"));
                }
            }
        }
        SettingDefault::ByPreset(rows) => {
            for (name, text) in rows {
                cases.push(format!("`{text}` for {name}"));
            }
        }
    }
    cases.join("; ")
}
