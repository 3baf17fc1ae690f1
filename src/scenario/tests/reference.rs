//! docs/settings.md is written from the tables. `UPDATE_DOCS=1 cargo test` rewrites it.

use std::fmt::Write;

use crate::scenario::settings::{FILE, FRAMEWORK_KINDS, Preset, Section, Setting, Type};
use crate::scenario::{Measure, MeasureKind};
use crate::units::Version;
use crate::units::text::join;

const PAGE: &str = "docs/settings.md";

fn default_of(setting: &Setting) -> String {
    let row = |condition: Option<String>, value: &str| {
        format!("`{value}`{}", condition.unwrap_or_default())
    };
    match setting.default {
        Preset::Required => "required".into(),
        Preset::Unset => String::new(),
        Preset::Always(value) => row(None, value),
        Preset::ByVersion(rows) => join(
            rows.iter().map(|(from, value)| {
                row(
                    (*from > Version::default()).then(|| format!(" from {from}")),
                    value,
                )
            }),
            "; ",
        ),
        Preset::ByName(rows) => join(
            rows.iter()
                .map(|(name, value)| row(Some(format!(" for {name}")), value)),
            "; ",
        ),
    }
}

fn describe(setting: &Setting) -> String {
    let choices = match setting.of_type {
        Type::Choice(names) | Type::Choices(names) if names != Measure::NAMES => {
            format!(" Values: `{}`.", names.join("`, `"))
        }
        _ => String::new(),
    };
    let since = setting
        .since
        .map_or_else(String::new, |version| format!(" Arrived in {version}."));
    let cells = [
        format!("`{}`", setting.name),
        default_of(setting),
        format!("{}{choices}{since}", setting.help),
    ];
    format!(
        "| {} |\n",
        join(cells.map(|cell| cell.replace('|', "\\|")), " | ")
    )
}

/// Settings that several sections share are listed where they first appear.
fn section(
    path: &str,
    own: &'static Section,
    seen: &mut Vec<(&'static Setting, String)>,
    page: &mut String,
) {
    let heading = if path.is_empty() {
        "The top of the file".into()
    } else {
        format!("`{path}`")
    };
    let (mut rows, mut shared, mut inner) = (String::new(), Vec::<String>::new(), Vec::new());
    for setting in own.settings() {
        if let Some((_, place)) = seen.iter().find(|(other, _)| std::ptr::eq(*other, setting)) {
            shared.push(format!("`{}` as in {place}", setting.name));
            continue;
        }
        seen.push((setting, heading.replace("The top", "the top")));
        rows += &describe(setting);
        let path = format!("{path}.{}", setting.name)
            .trim_start_matches('.')
            .to_owned();
        match setting.of_type {
            Type::Table(section) | Type::Array(section) => inner.push((path, section)),
            Type::Entries(section) => inner.push((format!("{path}.NAME"), section)),
            Type::Frameworks => inner.extend(
                FRAMEWORK_KINDS
                    .map(|(kind, section)| (format!("{path}.{}", kind.to_uppercase()), section)),
            ),
            _ => {}
        }
    }
    let _ = write!(page, "\n## {heading}\n");
    let split: Vec<_> = shared
        .iter()
        .filter_map(|line| line.split_once(" as in "))
        .collect();
    for group in split.chunk_by(|left, right| left.1 == right.1) {
        let _ = write!(
            page,
            "\nAs in {}: {}.\n",
            group[0].1,
            join(group.iter().map(|(name, _)| name), ", ")
        );
    }
    if !rows.is_empty() {
        let _ = write!(
            page,
            "\n| Setting | Default | Meaning |\n|---|---|---|\n{rows}"
        );
    }
    inner
        .into_iter()
        .for_each(|(path, inner)| section(&path, inner, seen, page));
}

#[test]
fn the_reference_page_is_current() {
    let mut page = String::from(
        "# Settings and measures\n\nEvery key of a [scenario file](scenarios.md). This page is written from the tables in \
         `src/scenario`, by\n`UPDATE_DOCS=1 cargo test`. A default \"from\" a release follows the `version` beside or above it.\n",
    );
    section("", &FILE, &mut Vec::new(), &mut page);
    page += "\n## Measures\n\n| Measure | Nature | Meaning |\n|---|---|---|\n";
    for measure in Measure::ALL {
        let nature = match measure.nature() {
            MeasureKind::Count => "count",
            MeasureKind::Level => "level",
            MeasureKind::Sample => "sample",
        };
        let _ = writeln!(
            page,
            "| `{}` | {nature} | {} |",
            measure.name(),
            measure.help()
        );
    }
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(PAGE, &page).unwrap();
    }
    assert!(
        std::fs::read_to_string(PAGE).unwrap() == page,
        "{PAGE} is out of date: run UPDATE_DOCS=1 cargo test"
    );
}
