//! The narration: a plain sentence for each event of a run, with repeats gathered up.
//!
//! A [`Narrator`] observes a replay. An event is one actor handling one message or timer, and its
//! sentence is built from clauses:
//!
//! ```text
//! The master  receives TASK_RUNNING for a task of etl,  and forwards it.  This concerns node-1.
//! subject     opening                                   outcome           agent
//! ```
//!
//! The opening says what the actor handles, and comes from [`openings`]. That module matches every
//! message and timer by name, so a new one does not compile until it has its words. Each outcome
//! tells one fact that the actor reported, and comes from [`outcomes`]. Most facts are bookkeeping,
//! and have no clause.
//!
//! This is Offerlab's own account of a run. The `logs` folder writes the real systems' logs.

mod openings;
mod outcomes;

use serde::{Deserialize, Serialize};

use self::openings::opening;
use self::outcomes::outcome;
use super::selection::Selection;
use crate::analysis::wording::subject;
use crate::protocol::{Actor, Envelope, Fact, Message, Observer, ToAllocator, ToDriver, ToMaster};
use crate::scenario::Scenario;
use crate::units::text::{counted, join};
use crate::units::{AgentId, Duration, Time};

/// A sentence has at most this many different clauses, and counts the rest.
const MAX_CLAUSES: usize = 6;

/// An event is compared with this many entries before it. One would not do, because a batch passes
/// through driver, master and allocator at once, and so its repeats are interleaved.
const REPEAT_LOOK_BACK: usize = 6;

/// An event counts as a repeat only within this time of the first of its kind.
const REPEAT_WINDOW: Duration = Duration::from_millis(50);

/// One sentence of the narration.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NarrationEntry {
    /// When the event happened, or the first of them if it was repeated.
    pub time: Time,
    /// Who handled the event. A click on the sentence selects this.
    pub actor: Selection,
    pub text: String,
    /// How many events the sentence stands for, which is at least 1.
    pub repeats: u64,
}

/// Puts the events that it observes into words. Replay into it, and then read
/// [`entries`](Self::entries).
///
/// It keeps every event that it sees, so it is meant for short replays only.
pub struct Narrator<'a> {
    scenario: &'a Scenario,
    /// The oldest comes first. Facts are added to the last.
    events: Vec<NarratedEvent>,
}

/// One actor's handling of one message or timer.
struct NarratedEvent {
    time: Time,
    actor: Actor,
    clauses: Vec<Clause>,
    clauses_left_out: usize,
    /// The agent that the event concerns. Events that differ only in this count as repeats.
    agent: Option<AgentId>,
}

#[derive(PartialEq)]
struct Clause {
    text: String,
    /// How often it happened within the event.
    times: u64,
}

/// Events that read alike and are told once.
struct Repeated<'a> {
    first: &'a NarratedEvent,
    count: u64,
}

impl<'a> Narrator<'a> {
    pub fn new(scenario: &'a Scenario) -> Self {
        Self {
            scenario,
            events: Vec::new(),
        }
    }

    /// The sentences, newest first. The newest event always has one to itself.
    pub fn entries(&self) -> Vec<NarrationEntry> {
        let gathered = self.gather_repeats();
        let newest_first = gathered.iter().rev();
        newest_first.map(|repeated| self.entry(repeated)).collect()
    }

    fn gather_repeats(&self) -> Vec<Repeated<'_>> {
        let mut gathered: Vec<Repeated<'_>> = Vec::new();
        for (index, event) in self.events.iter().enumerate() {
            let is_newest = index + 1 == self.events.len();
            let mut recent = gathered.iter_mut().rev().take(REPEAT_LOOK_BACK);
            match recent.find(|earlier| event.is_repeat_of(earlier.first)) {
                Some(earlier) if !is_newest => earlier.count += 1,
                _ => gathered.push(Repeated {
                    first: event,
                    count: 1,
                }),
            }
        }
        gathered
    }

    fn entry(&self, repeated: &Repeated<'_>) -> NarrationEntry {
        let event = repeated.first;
        let subject = subject(event.actor, self.scenario);
        let predicate = event.predicate();
        let text = match event.agent {
            // Repeats may each concern another agent, so none is named.
            Some(agent) if repeated.count == 1 => {
                let agent = &self.scenario.agent(agent).name;
                format!("{subject} {predicate}. This concerns {agent}.")
            }
            _ => format!("{subject} {predicate}."),
        };
        NarrationEntry {
            time: event.time,
            actor: Selection::from_actor(event.actor, self.scenario),
            text,
            repeats: repeated.count,
        }
    }
}

impl Observer for Narrator<'_> {
    fn handling(&mut self, now: Time, envelope: &Envelope) {
        let payload = &envelope.payload;
        let mut event = NarratedEvent {
            time: now,
            actor: payload.receiver(),
            clauses: Vec::new(),
            clauses_left_out: 0,
            agent: payload.as_message().and_then(agent_concerned),
        };
        if let Some(text) = opening(payload, self.scenario) {
            event.add_clause(text);
        }
        self.events.push(event);
    }

    fn fact(&mut self, _now: Time, fact: &Fact<'_>) {
        let Some(event) = self.events.last_mut() else {
            return;
        };
        // A call names only its offers, so their agent is known once the master has looked them up.
        if let Fact::CallProcessed {
            agent: Some(agent), ..
        } = *fact
        {
            event.agent = Some(agent);
        }
        if let Some(text) = outcome(fact, self.scenario) {
            event.add_clause(text);
        }
    }
}

impl NarratedEvent {
    fn add_clause(&mut self, text: String) {
        if let Some(clause) = self.clauses.iter_mut().find(|clause| clause.text == text) {
            clause.times += 1;
        } else if self.clauses.len() < MAX_CLAUSES {
            self.clauses.push(Clause { text, times: 1 });
        } else {
            self.clauses_left_out += 1;
        }
    }

    fn is_repeat_of(&self, earlier: &Self) -> bool {
        self.actor == earlier.actor
            && self.clauses == earlier.clauses
            && self.time - earlier.time < REPEAT_WINDOW
    }

    /// The clauses, joined into what follows the subject of the sentence.
    fn predicate(&self) -> String {
        if self.clauses.is_empty() {
            // The master's handling of an allocation has no opening, and may send no offer.
            return "has nobody left to send its grants to".into();
        }
        let mut parts = Vec::new();
        for Clause { text, times } in &self.clauses {
            if *times > 1 {
                parts.push(format!("{text}, {times} times over"));
            } else {
                parts.push(text.clone());
            }
        }
        if self.clauses_left_out > 0 {
            parts.push(format!(
                "does {}",
                counted(self.clauses_left_out as u64, "more thing")
            ));
        }
        match parts.split_last() {
            Some((last, earlier @ [_, ..])) => format!("{}, and {last}", join(earlier, ", ")),
            _ => parts.concat(),
        }
    }
}

/// The agent to name after the sentence, for the messages whose opening leaves it unnamed.
fn agent_concerned(message: &Message) -> Option<AgentId> {
    match message {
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
        Message::Master(ToMaster::FinishAccept { offered, .. }) => Some(offered.agent),
        Message::Allocator(ToAllocator::Recover { returned, .. }) => Some(returned.agent),
        Message::Master(ToMaster::StatusUpdate { update, .. })
        | Message::Driver(_, ToDriver::StatusUpdate(update)) => Some(update.agent),
        _ => None,
    }
}
