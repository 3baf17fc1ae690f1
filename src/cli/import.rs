//! `offerlab import`, which makes a scenario of real files.

use super::arguments::ImportArguments;
use super::{CommandResult, Output, Status, input};
use crate::import::{self, Options};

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
    };
    let imported = import::import(&files, &options)?;

    for account in &imported.accounts {
        eprintln!("{}", account.file);
        for (part, lines) in account.parts() {
            for line in lines {
                eprintln!("  {part}: {line}");
            }
        }
    }
    output.line(imported.text.trim_end());
    Ok(Status::Success)
}
