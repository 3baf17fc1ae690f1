//! What comes and goes: offers, executors and messages.

use super::{Details, Inspector, executor_path, row};
use crate::analysis::Executor;
use crate::analysis::diagnose::explain::why_ended;
use crate::analysis::plots::colour_of;
use crate::analysis::wording::{call_words, framework_name, payload_name};
use crate::protocol::Envelope;
use crate::protocol::{Actor, ExecutorState, Message, ToDriver, ToMaster};
use crate::scenario::Path;
use crate::units::{ExecutorId, OfferId};
use crate::views::Intervention;

impl Inspector<'_> {
    pub(super) fn offer(&self, id: OfferId) -> Option<Details> {
        let offer = self.cursor.simulation.cluster().master.offers().get(&id)?;
        let rows = [
            self.actor_row(Actor::Scheduler(offer.framework.scheduler), "holds it"),
            self.actor_row(Actor::Agent(offer.agent), "has the resources"),
            self.role_row(offer.role, ""),
            row("Resources", self.scenario.catalog.spell(&offer.resources)),
            row("Age", (self.now - offer.made).in_words()),
        ];
        Some(Details::new(&format!("Offer {}", id.0), "Outstanding").with("", rows))
    }

    pub(super) fn executor_at(&self, path: &Path) -> Option<Details> {
        let ledger = &self.cursor.ledger;
        let ended = ledger
            .ended
            .iter()
            .rfind(|ended| executor_path(ended.id) == *path);
        let counted = ledger
            .executors
            .unordered()
            .chain(ledger.ghosts.unordered())
            .find(|(id, _)| executor_path(**id) == *path);
        let details = match counted {
            Some((id, executor)) => self.executor(*id, executor),
            None => Details {
                subtitle: "Executor, ended".into(),
                interventions: Vec::new(),
                ..self.executor(ended?.id, &ended?.executor)
            },
        };
        let why = ended.map(|ended| {
            (
                "Why did it end?".into(),
                vec![
                    why_ended(ended, self.scenario)
                        .text(format!(" That was at {}.", ended.at.clock(3))),
                ],
            )
        });
        Some(Details { why, ..details })
    }

    fn executor(&self, id: ExecutorId, executor: &Executor) -> Details {
        let state = match executor.state {
            ExecutorState::Registering => "Executor, staging",
            ExecutorState::Running => "Executor, running",
            ExecutorState::Terminating => "Executor, stopping",
            ExecutorState::Terminated => "Executor, ended. Its framework still counts it.",
        };
        let rows = [
            self.actor_row(Actor::Scheduler(id.framework.scheduler), "launched it"),
            self.actor_row(Actor::Agent(executor.agent), "runs it"),
            row("For", &executor.label),
            row("Size", self.words(&executor.resources)),
            row("Started", executor.started.clock(1)),
            row("Pieces of work on it", executor.load),
        ];
        let title = format!(
            "{} #{}",
            framework_name(id.framework, self.scenario),
            id.number
        );
        let owner = self
            .scenario
            .path_of(Actor::Scheduler(id.framework.scheduler));
        let fail = Intervention::new(
            "Fail its task",
            "fail-task",
            &owner,
            &format!(", task = {}", id.number),
        );
        let interventions = Vec::from_iter(
            (executor.state == ExecutorState::Running && !executor.is_shared).then_some(fail),
        );
        Details {
            colour: Some(colour_of(id.framework.scheduler, self.scenario)),
            interventions,
            ..Details::new(&title, state)
        }
        .with("", rows)
    }

    pub(super) fn message(&self, envelope: &Envelope) -> Details {
        let (call, offers) = match envelope.payload.as_message() {
            Some(
                Message::Master(ToMaster::Call(_, call))
                | Message::Driver(_, ToDriver::Send { call, .. }),
            ) => (Some(call), &[][..]),
            Some(Message::Driver(_, ToDriver::Offers(_, offers))) => (None, &offers[..]),
            _ => (None, &[][..]),
        };
        let rows = [
            self.actor_row(
                envelope.sender,
                format!("sends it at {}", envelope.sent.clock(6)),
            ),
            self.actor_row(
                envelope.payload.receiver(),
                format!("has it from {}", envelope.arrives.clock(6)),
            ),
        ];
        let subtitle = if envelope.arrives > self.now {
            "Message on its way"
        } else {
            "Message in a mailbox"
        };
        Details::new(&payload_name(&envelope.payload), subtitle)
            .with(
                "",
                rows.into_iter()
                    .chain(call.map(|call| row("Call", call_words(call)))),
            )
            .with("Offers", offers.iter().map(|offer| self.offer_row(offer)))
    }
}
