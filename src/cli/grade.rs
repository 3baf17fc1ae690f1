//! `offerlab grade`, which marks a class's scripts against the lecturer's own copy of an assignment.

use std::path::Path;

use super::arguments::GradeArguments;
use super::input::{Input, Source, read_file};
use super::output::Output;
use super::progress::map_with_progress;
use super::{CommandResult, Status};
use crate::analysis::experiment::table::Table;
use crate::analysis::verify_expectations;
use crate::export;
use crate::scenario::scripts::scripts_in;
use crate::scenario::{Document, Node};
use crate::units::text::{join, listed};

/// No mail program wraps its lines at more characters than this.
const MAX_WRAPPED_LINE: usize = 100;

/// How one submission has done.
#[derive(Default)]
struct Mark {
    /// The names of the checks that it passes.
    passed: Vec<String>,
    error: Option<String>,
}

pub fn grade(arguments: &GradeArguments, output: &mut Output) -> CommandResult {
    let assignment = Input::open(&arguments.assignment)?;
    let expectations = assignment.scenario(None, &[])?.expectations;
    let checks: Vec<&str> = expectations
        .iter()
        .map(|check| check.name.as_str())
        .collect();
    if checks.is_empty() {
        return Err(format!(
            "{}: This has no `expect` entries to mark against.",
            assignment.name
        )
        .into());
    }
    let framework = framework_to_fill_in(&assignment, arguments.framework.as_deref())?;
    // A check that cannot be made is the lecturer's to mend, and must not fail the whole class.
    verify_expectations(&assignment.document, &[])
        .map_err(|problems| assignment.errors(&problems))?;

    let document = &*assignment.document;
    let marks = map_with_progress(&arguments.submissions, "submissions", |submission| {
        mark(submission, document, framework).unwrap_or_else(|error| Mark {
            passed: Vec::new(),
            error: Some(error),
        })
    });
    let headings = [&["submission", "passed", "failed", "error"], &checks[..]].concat();
    let rows = arguments.submissions.iter().zip(marks);
    let table = Table::new(
        &headings,
        rows.map(|(submission, mark)| row(submission, mark, &checks)),
    );
    output.line(export::csv(&table).trim_end());
    Ok(Status::Success)
}

fn framework_to_fill_in<'a>(
    assignment: &'a Input,
    chosen: Option<&str>,
) -> Result<&'a str, String> {
    let file = assignment.document.draft().tree().into_iter();
    let names: Vec<&str> = file.flat_map(scripts_in).map(|(name, _)| name).collect();
    let why = match (&names[..], chosen) {
        ([], _) => "This has no framework whose `kind` is \"script\".".into(),
        ([only], None) => return Ok(only),
        (_, None) => format!(
            "Say with --framework which script to replace: {}.",
            listed(&names, names.len())
        ),
        (_, Some(chosen)) => match names.iter().find(|name| **name == chosen) {
            Some(name) => return Ok(name),
            None => format!("This has no scripted framework `{chosen}`."),
        },
    };
    Err(format!("{}: {why}", assignment.name))
}

fn mark(submission: &str, assignment: &Document, framework: &str) -> Result<Mark, String> {
    let document = assignment.with_script(framework, script_of(submission, framework)?);
    let verdicts = verify_expectations(&document, &[]).map_err(|problems| problems.to_string())?;
    let passed = verdicts.iter().filter(|verdict| verdict.passed());
    Ok(Mark {
        passed: passed
            .map(|verdict| verdict.expectation.name.clone())
            .collect(),
        error: verdicts.iter().find_map(|verdict| verdict.error()),
    })
}

/// Takes the script and nothing else, so the rest of a submitted scenario need not even be valid.
fn script_of(submission: &str, framework: &str) -> Result<Node, String> {
    let extension = Path::new(submission).extension();
    if extension.is_some_and(|extension| extension.eq_ignore_ascii_case("rhai")) {
        let file = read_file(submission)?;
        // A code fence gives way to empty lines, so that errors keep their line numbers.
        let lines = file
            .text()
            .lines()
            .map(|line| if line.starts_with("```") { "" } else { line });
        let mut script = Node::text(&join(lines, "\n"));
        script.first_line = Some(1);
        return Ok(script);
    }
    let text = Source::find(submission)?.text;
    let file = match (Node::parse(&text), link_within(&text)) {
        (Ok(file), _) => file,
        (Err(_), Some(link)) => {
            Node::parse(&Source::find(&link)?.text).map_err(|problems| problems.to_string())?
        }
        (Err(problems), None) => {
            return Err(format!(
                "{problems} It holds no link either. A file that holds only a script must end in .rhai."
            ));
        }
    };
    let scripts: Vec<(&str, &Node)> = scripts_in(&file).collect();
    match (
        scripts.iter().find(|(name, _)| *name == framework),
        &scripts[..],
    ) {
        (Some((_, script)), _) | (None, [(_, script)]) => Ok((*script).clone()),
        (None, _) => Err(format!("It has no script for the framework `{framework}`.")),
    }
}

/// The share link in a mail or a shortcut, joined again if it has been wrapped.
fn link_within(text: &str) -> Option<String> {
    let mut lines = text
        .lines()
        .map(str::trim)
        .skip_while(|line| !line.contains("#v"));
    let first = lines.next()?;
    let (_, fragment) = first.split_once('#')?;
    if let Some((fragment, _)) = fragment.split_once([' ', '>', '"']) {
        return Some(format!("#{fragment}"));
    }
    let is_part_of_link =
        |letter: char| letter.is_ascii_alphanumeric() || "-_&=.%".contains(letter);
    let mut link = format!("#{fragment}");
    let mut is_line_full = first.len() <= MAX_WRAPPED_LINE && !first.starts_with("URL=");
    for line in lines {
        if !is_line_full || line.is_empty() || !line.chars().all(is_part_of_link) {
            break;
        }
        link += line;
        is_line_full = line.len() >= first.len();
    }
    Some(link)
}

fn row(submission: &str, mark: Mark, checks: &[&str]) -> Vec<String> {
    let error = mark.error.unwrap_or_default();
    let mut row = vec![
        submission.replace(char::is_control, " "),
        mark.passed.len().to_string(),
        (checks.len() - mark.passed.len()).to_string(),
        error.replace(char::is_control, " "),
    ];
    for check in checks {
        let has_passed = mark.passed.iter().any(|name| name == check);
        row.push(if has_passed { "pass" } else { "fail" }.into());
    }
    row
}

#[cfg(test)]
mod tests {
    use super::link_within;

    #[test]
    fn a_link_is_found_in_a_mail_and_in_a_shortcut() {
        for text in [
            "Hello,\nhere is http://lab/#v1.abcdefghijklmnopqrstuvwxyz0123456789 as promised.",
            "[InternetShortcut]\nURL=http://lab/#v1.abcdefghijklmnopqrstuvwxyz0123456789\nIconIndex=0\n",
            "http://lab/#v1.abcde\nfghijklmnopqrstuvwxy\nz0123456789\nThanks\n",
        ] {
            assert_eq!(
                link_within(text).unwrap(),
                "#v1.abcdefghijklmnopqrstuvwxyz0123456789"
            );
        }
    }
}
