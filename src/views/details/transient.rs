//! The details of what exists only for a while: an offer, an executor or a message.

use super::{Details, DetailsRow, Explanation, Inspector};
use crate::analysis::Executor;
use crate::analysis::diagnose::explain::why_ended;
use crate::analysis::plots::executor_colour;
use crate::analysis::wording::{call_words, payload_name};
use crate::protocol::{Actor, ExecutorState, Message, ToDriver, ToMaster};
use crate::units::{ExecutorId, OfferId};
use crate::views::Intervention;
use crate::views::selection::ExecutorKey;

/// The decimals of a second with which the start of an executor is shown.
const START_DECIMALS: u32 = 1;

/// The decimals of a second with which the end of an executor is shown.
const END_DECIMALS: u32 = 3;

/// A message is on its way for so short a time that it is timed in microseconds.
const MESSAGE_DECIMALS: u32 = 6;

impl Inspector<'_> {
    /// Returns `None` unless the offer is outstanding.
    pub(super) fn offer(&self, id: OfferId) -> Option<Details> {
        let offer = self.cluster.master.offers().get(&id)?;
        let rows = [
            self.actor_row(Actor::Scheduler(offer.framework.scheduler), "holds it"),
            self.actor_row(Actor::Agent(offer.agent), "has the resources"),
            self.role_row(offer.role, ""),
            DetailsRow::new(
                "Resources",
                self.scenario.catalog.format_resources(&offer.resources),
            ),
            DetailsRow::new("Age", (self.now - offer.made_at).in_words()),
        ];
        let mut details = Details::titled(&format!("Offer {}", id.0), "Outstanding");
        details.add_section("", rows);
        Some(details)
    }

    /// Returns `None` unless the executor is alive, is still counted by its framework, or is among
    /// the ended ones that the ledger remembers.
    pub(super) fn executor(&self, key: ExecutorKey) -> Option<Details> {
        let ledger = &self.cursor.ledger;
        let is_selected = |id: ExecutorId| ExecutorKey::from(id) == key;
        let ended = ledger
            .recently_ended
            .iter()
            .rfind(|ended| is_selected(ended.id));
        let mut counted = ledger
            .executors
            .unordered()
            .chain(ledger.ghost_executors.unordered());

        let mut details = match counted.find(|(id, _)| is_selected(*id)) {
            Some((id, executor)) => self.counted_executor(id, executor),
            None => {
                let ended = ended?;
                self.describe_executor(ended.id, &ended.executor, "This executor has ended.")
            }
        };
        if let Some(ended) = ended {
            let when = format!(" That was at {}.", ended.at.clock(END_DECIMALS));
            details.explanation = Some(Explanation {
                question: "Why did it end?".into(),
                answer: vec![why_ended(ended, self.scenario).text(when)],
            });
        }
        Some(details)
    }

    /// An executor that is alive, or that its framework believes to be.
    fn counted_executor(&self, id: ExecutorId, executor: &Executor) -> Details {
        let subtitle = match executor.state {
            ExecutorState::Registering => "This executor is starting.",
            ExecutorState::Running => "This executor is running.",
            ExecutorState::Terminating => "This executor is stopping.",
            ExecutorState::Terminated => {
                "This executor has ended, but its framework still counts it."
            }
        };
        let mut details = self.describe_executor(id, executor, subtitle);

        // Only a command executor has one task that can be named, and that task has its number.
        if executor.state == ExecutorState::Running && !executor.is_shared {
            let framework = Actor::Scheduler(id.framework.scheduler);
            let target = self.scenario.path_of(framework);
            details.interventions = vec![Intervention::fail_task(&target, id.number)];
        }
        details
    }

    fn describe_executor(&self, id: ExecutorId, executor: &Executor, subtitle: &str) -> Details {
        let scheduler = id.framework.scheduler;
        let owner = executor.owner(id, self.scenario);
        let mut details = Details::titled(&format!("{owner} #{}", id.number), subtitle);
        details.colour = Some(executor_colour(id, executor, self.scenario));
        let purpose = match executor.workload(id, self.scenario) {
            Some(workload) => self.workload_row(workload, executor.label()),
            None => DetailsRow::new("For", executor.label()),
        };
        let is_alive = self.cursor.ledger.executors.contains_key(&id);
        let rows = [
            self.actor_row(Actor::Scheduler(scheduler), "launched it"),
            self.actor_row(
                Actor::Agent(executor.agent),
                if is_alive { "runs it" } else { "ran it" },
            ),
            purpose,
            DetailsRow::new("Size", self.in_words(&executor.resources())),
            DetailsRow::new("Started", executor.started.clock(START_DECIMALS)),
            DetailsRow::new("Pieces of work on it", executor.load),
        ];
        details.add_section("", rows);
        details
    }

    /// Returns `None` unless the message with this number has been sent and not yet handled.
    pub(super) fn message(&self, number: u64) -> Option<Details> {
        let mut undelivered = self.cursor.simulation.undelivered();
        let envelope = undelivered.find(|envelope| envelope.number == number)?;
        let subtitle = if envelope.arrives > self.now {
            "Message on its way"
        } else {
            "Message in a mailbox"
        };
        let mut details = Details::titled(&payload_name(&envelope.payload), subtitle);

        let sent = envelope.sent.clock(MESSAGE_DECIMALS);
        let arrives = envelope.arrives.clock(MESSAGE_DECIMALS);
        let receiver = envelope.receiver;
        let mut rows = vec![
            self.actor_row(envelope.sender, format!("sends it at {sent}")),
            self.actor_row(receiver, format!("has it from {arrives}")),
        ];
        let message = envelope.payload.as_message();
        if let Some(
            Message::Master(ToMaster::Call(_, call))
            | Message::Driver(_, ToDriver::SendCall { call, .. }),
        ) = message
        {
            rows.push(DetailsRow::new("Call", call_words(call)));
        }
        details.add_section("", rows);

        if let Some(Message::Driver(_, ToDriver::Offers(_, offers))) = message {
            details.add_section("Offers", offers.iter().map(|offer| self.offer_row(offer)));
        }
        Some(details)
    }
}
