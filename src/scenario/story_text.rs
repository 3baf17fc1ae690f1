//! Fills in the placeholders of a story's text.
//!
//! A placeholder such as `{tasks_running}` or `{tasks_running of frameworks.a}` stands for a figure
//! from the run. Only a count or a level can be one, and any other braces are left as they are.

use super::{Measure, MeasureKind, Path};

/// Replaces each placeholder by what `figure` gives for its measure and its subject.
pub fn fill_in(text: &str, mut figure: impl FnMut(Measure, Option<&Path>) -> String) -> String {
    let mut pieces = text.split('{');
    let mut filled = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        if let Some((inside, rest)) = piece.split_once('}')
            && let Some(placeholder) = Placeholder::parse(inside)
        {
            filled.push_str(&figure(placeholder.measure, placeholder.subject.as_ref()));
            filled.push_str(rest);
        } else {
            filled.push('{');
            filled.push_str(piece);
        }
    }
    filled
}

/// What stands in a text in place of a figure of something that has been removed.
const REMOVED_FIGURE: &str = "[removed]";

/// Rewrites the paths in the placeholders. Returns nothing if `moved` gives no new path for any.
pub fn with_paths_moved(text: &str, moved: impl Fn(&Path) -> Option<Path>) -> Option<String> {
    rewrite(text, |measure, subject| {
        Some(placeholder_text(measure, Some(&moved(subject)?)))
    })
}

/// Takes out the placeholders whose subject `is_gone`. Returns nothing if there is none.
pub fn without_figures_of(text: &str, is_gone: impl Fn(&Path) -> bool) -> Option<String> {
    rewrite(text, |_, subject| {
        is_gone(subject).then(|| REMOVED_FIGURE.into())
    })
}

/// Replaces the placeholders for which `replace` gives a text, if there are any.
fn rewrite(text: &str, replace: impl Fn(Measure, &Path) -> Option<String>) -> Option<String> {
    let mut has_changed = false;
    let rewritten = fill_in(text, |measure, subject| {
        let replacement = subject.and_then(|subject| replace(measure, subject));
        has_changed |= replacement.is_some();
        replacement.unwrap_or_else(|| placeholder_text(measure, subject))
    });
    has_changed.then_some(rewritten)
}

fn placeholder_text(measure: Measure, subject: Option<&Path>) -> String {
    match subject {
        Some(subject) => format!("{{{} of {subject}}}", measure.name()),
        None => format!("{{{}}}", measure.name()),
    }
}

struct Placeholder {
    measure: Measure,
    /// The path after `of`. Without one, the measure is of the whole cluster.
    subject: Option<Path>,
}

impl Placeholder {
    /// Parses what stands between the braces.
    fn parse(inside: &str) -> Option<Self> {
        let (name, subject) = match inside.split_once(" of ") {
            Some((name, path)) => (name, Some(path.trim().parse().ok()?)),
            None => (inside, None),
        };
        let measure = Measure::named(name.trim())?;
        if measure.kind() == MeasureKind::Sample {
            return None;
        }
        Some(Self { measure, subject })
    }
}
