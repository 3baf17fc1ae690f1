//! `offerlab gallery`, which lists the built-in scenarios or prints one.

use super::{CommandResult, Output, Status};
use crate::scenario::gallery;

pub fn gallery(name: Option<&str>, output: &mut Output) -> CommandResult {
    if let Some(name) = name {
        output.line(gallery::find(name)?.trim_end());
    } else {
        for listing in gallery::listings() {
            output.line(&format!("{:<20} {}", listing.name, listing.title));
        }
    }
    Ok(Status::Success)
}
