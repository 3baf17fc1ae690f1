//! The log: a sentence for each event, with repeats gathered up.

mod clauses;

use serde::{Deserialize, Serialize};

use crate::analysis::wording::subject;
use crate::protocol::{
    Actor, Envelope, Fact, LossReason, Message, Observer, ToAllocator, ToDriver, ToMaster,
};
use crate::scenario::{Path, Scenario};
use crate::units::text::join;
use crate::units::{Duration, Time};

const MAX_CLAUSES: usize = 6;
/// A batch passes through driver, master and allocator at once, so its repeats are interleaved.
const REPEATS_LOOK_BACK: usize = 6;
const REPEATS_WITHIN: Duration = Duration::from_millis(50);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LogEntry {
    pub time: Time,
    pub actor: Path,
    pub text: String,
    pub repeats: u64,
}

struct Event {
    time: Time,
    actor: Actor,
    /// Each with how often it happened.
    clauses: Vec<(String, u64)>,
    clauses_left_out: usize,
    /// The agent concerned. It is left out when repeats are gathered.
    place: Option<String>,
}

pub struct Narrator<'a> {
    scenario: &'a Scenario,
    events: Vec<Event>,
}

impl<'a> Narrator<'a> {
    pub fn new(scenario: &'a Scenario) -> Self {
        Self {
            scenario,
            events: Vec::new(),
        }
    }

    /// Newest first. The newest event always has an entry to itself.
    pub fn entries(&self) -> Vec<LogEntry> {
        let mut gathered: Vec<(&Event, u64)> = Vec::new();
        for (index, event) in self.events.iter().enumerate() {
            let is_repeat = |(earlier, _): &&mut (&Event, u64)| {
                (earlier.actor, &earlier.clauses) == (event.actor, &event.clauses)
                    && event.time - earlier.time < REPEATS_WITHIN
            };
            match gathered
                .iter_mut()
                .rev()
                .take(REPEATS_LOOK_BACK)
                .find(is_repeat)
            {
                Some((_, repeats)) if index + 1 < self.events.len() => *repeats += 1,
                _ => gathered.push((event, 1)),
            }
        }
        let entry = |(event, repeats): (&Event, u64)| {
            let mut clauses: Vec<String> = event
                .clauses
                .iter()
                .map(|(clause, times)| {
                    if *times > 1 {
                        format!("{clause} (×{times})")
                    } else {
                        clause.clone()
                    }
                })
                .collect();
            clauses.extend(
                (event.clauses_left_out > 0)
                    .then(|| format!("and {} more", event.clauses_left_out)),
            );
            if clauses.is_empty() {
                clauses.push("has nobody left to send its grants to".into());
            }
            let place = event
                .place
                .as_ref()
                .filter(|_| repeats == 1)
                .map_or_else(String::new, |agent| format!(" ({agent})"));
            let text = format!(
                "{} {}{place}.",
                subject(event.actor, self.scenario),
                join(clauses, "; ")
            );
            LogEntry {
                time: event.time,
                actor: self.scenario.path_of(event.actor),
                text,
                repeats,
            }
        };
        gathered.into_iter().rev().map(entry).collect()
    }
}

impl Observer for Narrator<'_> {
    fn handling(&mut self, time: Time, Envelope { payload, .. }: &Envelope) {
        let agent = payload.as_message().and_then(|message| match message {
            Message::Master(
                ToMaster::RegisterAgent(agent, _)
                | ToMaster::AgentSocketClosed(agent)
                | ToMaster::AgentUnresponsive(agent),
            )
            | Message::Allocator(
                ToAllocator::AddAgent { agent, .. }
                | ToAllocator::RemoveAgent(agent)
                | ToAllocator::SetAgentActive(agent, _),
            ) => Some(*agent),
            Message::Master(ToMaster::FinishAccept { offered: grant, .. })
            | Message::Allocator(ToAllocator::Recover {
                returned: grant, ..
            }) => Some(grant.agent),
            Message::Master(ToMaster::Status { update, .. })
            | Message::Driver(_, ToDriver::Status(update)) => Some(update.agent),
            _ => None,
        });
        self.events.push(Event {
            time,
            actor: payload.receiver(),
            clauses: Vec::from_iter(self.opening(payload).map(|opening| (opening, 1))),
            clauses_left_out: 0,
            place: agent.map(|agent| self.scenario.agent(agent).name.clone()),
        });
    }

    fn fact(&mut self, _: Time, fact: &Fact<'_>) {
        // That loss is noticed on arrival, and is no part of the event before it.
        let clause = self.clause(fact).filter(|_| {
            !matches!(
                fact,
                Fact::MessageLost {
                    why: LossReason::ReceiverDown,
                    ..
                }
            )
        });
        let Some(event) = self.events.last_mut() else {
            return;
        };
        if let Fact::CallProcessed {
            agent: Some(agent), ..
        } = fact
        {
            event.place = Some(self.scenario.agent(*agent).name.clone());
        }
        let Some(clause) = clause else { return };
        match event.clauses.iter().position(|(own, _)| *own == clause) {
            Some(index) => event.clauses[index].1 += 1,
            None if event.clauses.len() < MAX_CLAUSES => event.clauses.push((clause, 1)),
            None => event.clauses_left_out += 1,
        }
    }
}
