//! Turns what an agent says of itself, in its `/state` or its log, into a cluster of one.

use std::collections::BTreeMap;
use std::mem;

use serde::Deserialize;

use super::StateError;
use super::schema::{Registration, Slave, State};
use crate::import::json::{self, JsonError};
use crate::import::log;
use crate::import::protobuf::Resource;

/// The fields of an agent's `/state` that a master's record of it lacks.
#[derive(Deserialize)]
struct OwnFields {
    #[serde(default)]
    frameworks: Vec<Registration>,
}

pub fn parse_state(text: &str) -> Result<State, JsonError> {
    let slave: Slave = json::parse(text)?;
    let OwnFields { mut frameworks } = json::parse(text)?;
    for framework in &mut frameworks {
        let mut tasks = Vec::new();
        for mut executor in mem::take(&mut framework.executors) {
            let own_tasks = mem::take(&mut executor.tasks);
            // The master knows nothing of the executor that an agent makes for a plain command.
            let is_for_command = own_tasks.iter().any(|task| task.id == executor.id);
            for mut task in own_tasks {
                // An agent counts an executor's tasks in its resources.
                executor.resources.subtract(&task.resources);
                task.slave_id = slave.id.clone();
                tasks.push(task);
            }
            if !is_for_command {
                executor.executor_id = executor.id.clone();
                executor.slave_id = slave.id.clone();
                framework.executors.push(executor);
            }
        }
        framework.tasks = Some(tasks);
    }
    Ok(State {
        slaves: vec![slave],
        frameworks: Some(frameworks),
        is_from_agent: true,
        ..State::default()
    })
}

/// What follows `Agent TOPIC: ` in a line of an agent's log. Older releases say `Slave`.
fn stated<'a>(line: &'a str, topic: &str) -> Option<&'a str> {
    let message = log::message_of(line)?;
    let rest = message
        .strip_prefix("Agent ")
        .or(message.strip_prefix("Slave "))?;
    rest.strip_prefix(topic)?.strip_prefix(": ")
}

pub fn is_agents_log(text: &str) -> bool {
    text.lines().any(|line| stated(line, "resources").is_some()) && !log::has_offers(text)
}

/// An agent describes itself each time that it starts, and the last time holds.
pub fn parse_log(text: &str) -> Result<State, StateError> {
    let last = |topic| text.lines().rev().find_map(|line| stated(line, topic));
    let printed = last("resources").unwrap_or_default();
    let resources: Vec<Resource> =
        log::parse_resources(printed).ok_or(StateError::UnreadableResources)?;
    let mut attributes = BTreeMap::new();
    let list = last("attributes")
        .unwrap_or_default()
        .trim_matches(['[', ']']);
    for (name, value) in list.split(", ").filter_map(|pair| pair.split_once('=')) {
        attributes.insert(name.trim().to_owned(), value.trim().into());
    }
    let mut messages = text.lines().rev().filter_map(log::message_of);
    let slave = Slave {
        hostname: last("hostname")
            .unwrap_or_default()
            .trim_matches('"')
            .into(),
        attributes: Some(attributes),
        version: messages
            .find_map(|message| message.strip_prefix("Version: "))
            .map(str::to_owned),
        ..Slave::with_resources(&resources)
    };
    Ok(State {
        slaves: vec![slave],
        is_from_agent: true,
        ..State::default()
    })
}
