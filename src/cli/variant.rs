//! Opens the variant of a scenario that a command names, and finds actors and times in it.

use std::rc::Rc;

use super::CommandResult;
use super::arguments::VariantArguments;
use super::input::Input;
use crate::protocol::Actor;
use crate::scenario::{Path, Scenario};
use crate::units::{Duration, Time};

impl VariantArguments {
    /// Reads the scenario, and applies the what-if and each `--set`.
    ///
    /// A link may name a what-if too, which holds unless `--what-if` is given.
    pub(super) fn open(&self) -> CommandResult<(Input, Rc<Scenario>)> {
        let input = Input::open(&self.scenario)?;
        let what_if = self.what_if.as_deref().or(input.view.what_if.as_deref());
        let scenario = input.scenario(what_if, &self.assignments)?;
        Ok((input, Rc::new(scenario)))
    }
}

/// The one actor that a path, or the bare name of a framework or an agent, stands for.
pub fn find_actor(text: &str, scenario: &Scenario) -> CommandResult<Actor> {
    let as_path: Path = text.parse()?;
    let as_framework = Path::new(&["frameworks", text]);
    let as_agent = Path::new(&["agents", text]);
    for path in [&as_path, &as_framework, &as_agent] {
        match scenario.actors_at(path).as_slice() {
            [] => {}
            [actor] => return Ok(*actor),
            [first, ..] => {
                let example = scenario.name_of(*first);
                return Err(
                    format!("`{text}` is a group. Name one member, such as {example}.").into(),
                );
            }
        }
    }
    let is_bare_name = as_path.keys().len() == 1;
    let meant = if is_bare_name {
        &as_framework
    } else {
        &as_path
    };
    Err(scenario.unknown_actor_message(meant).into())
}

/// The time that `--at` gives, or the end of the run if it gives none.
pub fn time_in_run(at: Option<Duration>, scenario: &Scenario) -> CommandResult<Time> {
    let Some(at) = at else {
        return Ok(scenario.end);
    };
    let duration = scenario.end - Time::ZERO;
    if at > duration {
        return Err(format!("--at is past the end of the run, which is at {duration}.").into());
    }
    Ok(Time::ZERO + at)
}
