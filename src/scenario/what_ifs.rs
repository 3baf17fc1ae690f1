//! New what-ifs, made of a remedy or of edits already made.

use super::edit::{self, Edit};
use super::{Draft, Path, differences};

/// Each gives the new text, and the what-if's name.
pub fn add(
    text: &str,
    stem: &str,
    title: Option<&str>,
    based_on: Option<&str>,
) -> Result<(String, String), String> {
    let keys = [("title", title), ("based_on", based_on)]
        .into_iter()
        .filter_map(|(key, value)| Some((key, value?)));
    let template = toml_edit::Value::from_iter(keys).to_string();
    let (text, made) = edit::apply(
        text,
        None,
        &Edit::Add {
            list: Path::new(&["what_if"]),
            stem: stem.into(),
            template,
        },
    )?;
    Ok((text, made.expect("an entry was added").last().into()))
}

pub fn of_assignments(
    text: &str,
    stem: &str,
    title: &str,
    based_on: Option<&str>,
    assignments: &[String],
) -> Result<(String, String), String> {
    let (text, name) = add(text, stem, Some(title), based_on)?;
    Ok((
        assignments.iter().try_fold(text, |text, assignment| {
            edit::assign(&text, Some(&name), assignment)
        })?,
        name,
    ))
}

/// Takes what has changed since `before` back out of the selected variant, and puts it into a what-if based on that.
/// Nothing, if nothing has changed or the changes cannot be moved.
pub fn of_edits(
    before: &Draft,
    now: &Draft,
    selected: Option<&str>,
) -> Option<(String, String, usize)> {
    let (old, new) = (before.resolved(selected)?, now.resolved(selected)?);
    let changes = Some(differences(&old, &new)).filter(|changes| !changes.is_empty())?;
    let write_all = |text: String, what_if, side: usize| {
        changes.iter().try_fold(text, |text, change| {
            edit::put_node(&text, what_if, &change.path, change.sides[side]).ok()
        })
    };
    let (text, name) = add(
        &write_all(now.text.clone(), selected, 0)?,
        "idea",
        None,
        selected,
    )
    .ok()?;
    let moved = Draft::new(&write_all(text, Some(&name), 1)?);
    let is_faithful =
        !moved.problems.has_errors() && differences(&moved.resolved(Some(&name))?, &new).is_empty();
    is_faithful.then_some((moved.text, name, changes.len()))
}
