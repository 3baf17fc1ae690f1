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

/// Rewrites the paths in the placeholders. Returns nothing if `moved` gives no new path for any.
pub fn with_paths_moved(text: &str, moved: impl Fn(&Path) -> Option<Path>) -> Option<String> {
    let mut has_changed = false;
    let rewritten = fill_in(text, |measure, subject| {
        let name = measure.name();
        let Some(subject) = subject else {
            return format!("{{{name}}}");
        };
        let new_subject = moved(subject);
        has_changed |= new_subject.is_some();
        format!("{{{name} of {}}}", new_subject.as_ref().unwrap_or(subject))
    });
    if has_changed { Some(rewritten) } else { None }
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
