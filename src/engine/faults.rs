//! The slowdowns, partitions and rules on messages that are in force.

use std::rc::Rc;

use crate::model::SimConfig;
use crate::model::{EventAction, MessageFault};
use crate::protocol::{Actor, Message, MessageKind};
use crate::units::{Duration, Rng, Time};

#[derive(Clone, Debug, Default)]
pub struct Faults(Vec<Fault>);

#[derive(Clone, Debug)]
struct Fault {
    event: usize,
    /// Sorted.
    targets: Rc<[Actor]>,
    until: Time,
    hits: u64,
    rng: Rng,
}

impl Fault {
    fn names(&self, actor: Actor) -> bool {
        self.targets.binary_search(&actor).is_ok()
    }

    fn hits(
        &mut self,
        rule: &MessageFault,
        kind: MessageKind,
        message: &Message,
        [sender, receiver]: [Actor; 2],
    ) -> bool {
        let admits =
            |actors: &[Actor], actor| actors.is_empty() || actors.binary_search(&actor).is_ok();
        let is_hit = self.hits < rule.count
            && (rule.kinds.is_empty() || rule.kinds.contains(&kind))
            && (rule.state.is_none() || rule.state == message.task_state())
            && (admits(&self.targets, sender) || admits(&self.targets, receiver))
            && admits(&rule.senders, sender)
            && admits(&rule.receivers, receiver)
            && self.rng.fraction() < rule.probability;
        self.hits += u64::from(is_hit);
        is_hit
    }
}

impl Faults {
    /// It takes over from the same event's earlier occurrences, so that a repeating one does not pile up.
    pub fn begin(&mut self, event: usize, targets: Rc<[Actor]>, until: Time, rng: Rng, now: Time) {
        self.lift(&targets, now, |fault| fault.event == event);
        self.0.push(Fault {
            event,
            targets,
            until,
            hits: 0,
            rng,
        });
    }

    /// With no targets, everything ends.
    pub fn heal(&mut self, targets: &[Actor], now: Time) {
        self.lift(targets, now, |_| true);
    }

    fn lift(&mut self, targets: &[Actor], now: Time, is_meant: impl Fn(&Fault) -> bool) {
        self.0.retain_mut(|fault| {
            if is_meant(fault) && (targets.is_empty() || !fault.targets.is_empty()) {
                let is_spared =
                    |actor: &Actor| !targets.is_empty() && targets.binary_search(actor).is_err();
                fault.targets = fault.targets.iter().copied().filter(is_spared).collect();
                return !fault.targets.is_empty() && fault.until > now;
            }
            fault.until > now
        });
    }

    /// What the actor's costs are multiplied by, if anything.
    pub fn slowdown(&self, actor: Actor, config: &SimConfig, now: Time) -> Option<f64> {
        let factors = self.on(actor, config, now).filter_map(|action| {
            if let EventAction::Slow(factor) = action {
                Some(*factor)
            } else {
                None
            }
        });
        factors.reduce(|product, factor| product * factor)
    }

    pub fn is_cut_off(&self, actor: Actor, config: &SimConfig, now: Time) -> bool {
        self.on(actor, config, now)
            .any(|action| matches!(action, EventAction::Partition))
    }

    fn on<'a>(
        &self,
        actor: Actor,
        config: &'a SimConfig,
        now: Time,
    ) -> impl Iterator<Item = &'a EventAction> {
        self.0
            .iter()
            .filter(move |fault| fault.until > now && fault.names(actor))
            .map(|fault| &config.events[fault.event].action)
    }

    /// The delay added to a message between two processes, or the event that loses it.
    pub fn carry(
        &mut self,
        sender: Actor,
        message: &Message,
        config: &SimConfig,
        now: Time,
    ) -> Result<Duration, usize> {
        let mut delay = Duration::ZERO;
        for fault in self.0.iter_mut().filter(|fault| fault.until > now) {
            let Some(kind) = message.kind() else { break };
            let ends = [sender.process(), message.receiver().process()];
            match &config.events[fault.event].action {
                EventAction::Partition if fault.names(ends[0]) != fault.names(ends[1]) => {
                    return Err(fault.event);
                }
                EventAction::Interfere(rule) if fault.hits(rule, kind, message, ends) => {
                    delay += rule.delay.ok_or(fault.event)?
                }
                _ => {}
            }
        }
        Ok(delay)
    }
}
