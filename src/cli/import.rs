//! `offerlab import`, which makes a scenario of real files.

use strum::VariantArray;

use super::arguments::ImportArguments;
use super::output::print_to_stderr;
use super::{CommandResult, Output, Status, input, progress};
use crate::import::{self, Answers, Column, Options, Topic};
use crate::units::text::join;

/// Prints the scenario, and on standard error what was made of each file.
pub fn import(arguments: &ImportArguments, output: &mut Output) -> CommandResult {
    let mut files = Vec::new();
    for argument in &arguments.files {
        files.push(input::read_file(argument)?);
    }
    let options = Options {
        base: None,
        as_what_if: arguments.as_what_if,
        anonymize: arguments.anonymize,
        answers: answers(arguments),
    };
    let imported = progress::busy("Importing", || import::import(&files, &options))?;

    for account in &imported.accounts {
        print_to_stderr(&account.file);
        for (part, lines) in account.parts() {
            for line in lines {
                print_to_stderr(&format!("  {part}: {line}"));
            }
        }
    }
    output.line(imported.text.trim_end());
    Ok(Status::Success)
}

/// Reads the value of `--column` or `--unit`.
pub fn field_and_value(text: &str) -> Result<(Column, String), String> {
    let (field, value) = text
        .split_once('=')
        .ok_or("It needs a `=` after the field.")?;
    let unknown = |_| {
        format!(
            "`{field}` is not a field. They are {}.",
            join(Column::VARIANTS, ", ")
        )
    };
    Ok((field.trim().parse().map_err(unknown)?, value.into()))
}

fn answers(arguments: &ImportArguments) -> Answers {
    let mut answers = Answers::new();
    for (column, header) in &arguments.column {
        answers.push((Topic::Column(*column), header.clone()));
    }
    for (column, unit) in &arguments.unit {
        answers.push((Topic::Unit(*column), unit.clone()));
    }
    for (topic, answer) in [
        (Topic::DateOrder, &arguments.dates),
        (Topic::DecimalMark, &arguments.decimal),
        (Topic::Sizes, &arguments.sizes),
    ] {
        answers.extend(answer.clone().map(|answer| (topic, answer)));
    }
    answers
}
