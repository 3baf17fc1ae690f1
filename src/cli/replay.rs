//! `offerlab replay`, which feeds a recording to the allocator or the Spark backend.

use super::output::print_to_stderr;
use super::{CommandResult, Output, Status, input};
use crate::replay;

pub fn replay(argument: &str, output: &mut Output) -> CommandResult {
    let file = input::read_clean(argument)?;
    let name = &file.name;
    let mut status = Status::Success;
    let result = replay::replay(&file.text, |replayed| {
        output.line(&replayed.line.to_string());
        for key in replayed.differences {
            let number = replayed.number;
            print_to_stderr(&format!(
                "{name}: line {number}: The computed `{key}` differs from the recorded one."
            ));
            status = Status::Failed;
        }
    });
    result.map_err(|error| format!("{name}: {error}"))?;
    Ok(status)
}
