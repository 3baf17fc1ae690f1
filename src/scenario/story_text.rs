//! A story's text, in which `{tasks_running of frameworks.a}` stands for a figure from the run.

use super::{Measure, MeasureKind, Path};

/// Replaces each figure. Braces around anything but a count or a level are left as they are.
pub fn fill_in(text: &str, mut figure: impl FnMut(Measure, Option<&Path>) -> String) -> String {
    let mut pieces = text.split('{');
    let mut filled = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        match piece
            .split_once('}')
            .and_then(|(inside, rest)| Some((placeholder(inside)?, rest)))
        {
            Some(((measure, of), rest)) => filled += &(figure(measure, of.as_ref()) + rest),
            None => filled += &format!("{{{piece}"),
        }
    }
    filled
}

/// The text with its figures' paths changed, if `moved` changes any.
pub fn with_paths_moved(text: &str, moved: impl Fn(&Path) -> Option<Path>) -> Option<String> {
    let mut has_changed = false;
    let rewritten = fill_in(text, |measure, of| {
        let new = of.and_then(&moved);
        has_changed |= new.is_some();
        let subject = new
            .as_ref()
            .or(of)
            .map_or_else(String::new, |path| format!(" of {path}"));
        format!("{{{}{subject}}}", measure.name())
    });
    has_changed.then_some(rewritten)
}

fn placeholder(inside: &str) -> Option<(Measure, Option<Path>)> {
    let (name, of) = inside
        .split_once(" of ")
        .map_or((inside, None), |(name, of)| (name, Some(of)));
    let measure =
        Measure::named(name.trim()).filter(|measure| measure.nature() != MeasureKind::Sample)?;
    Some((measure, of.map(|of| of.trim().parse()).transpose().ok()?))
}
