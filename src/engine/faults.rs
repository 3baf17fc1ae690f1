//! The slowdowns, partitions and rules on messages that are in force.
//!
//! A pause is kept in its actor's mailbox instead, and a crash is a signal.

use std::rc::Rc;

use crate::model::{EventAction, MessageFault, SimConfig};
use crate::protocol::{Actor, Message, MessageKind};
use crate::units::{Duration, Rng, Time};

/// The faults that the scenario's events have begun, oldest first.
///
/// Nothing happens when a fault's time is up. It is ignored from then on, and is removed when
/// another begins or is healed.
#[derive(Clone, Debug, Default)]
pub struct Faults(Vec<Fault>);

/// One occurrence of an event that lasts. What it does is in the event's [`EventAction`].
#[derive(Clone, Debug)]
struct Fault {
    /// The event's position in the scenario.
    event: usize,
    /// The actors that it acts on, sorted. A rule on messages with none applies to all.
    targets: Rc<[Actor]>,
    until: Time,
    /// How many messages it has dropped or delayed.
    hits: u64,
    rng: Rng,
}

/// What the network does with a message.
pub enum Transit {
    /// It arrives, this much later than it would without faults.
    Arrives { extra_delay: Duration },
    /// The event at this position in the scenario loses it.
    Lost { event: usize },
}

/// A message between two processes, as a fault sees it.
struct Crossing<'a> {
    sender: Actor,
    receiver: Actor,
    kind: MessageKind,
    message: &'a Message,
}

impl Faults {
    /// Puts an occurrence of an event in force. For these targets it takes over from the event's
    /// earlier occurrences, so that a repeating event does not pile up.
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

    /// Frees `targets` from every fault. With no targets, every fault ends.
    pub fn heal(&mut self, targets: &[Actor], now: Time) {
        self.lift(targets, now, |_| true);
    }

    /// Takes `freed` out of the chosen faults, and ends those that are left with no target. If
    /// `freed` is empty, all of the chosen faults end.
    fn lift(&mut self, freed: &[Actor], now: Time, is_chosen: impl Fn(&Fault) -> bool) {
        self.0.retain_mut(|fault| {
            if fault.until <= now {
                return false;
            }
            if !is_chosen(fault) {
                return true;
            }
            if freed.is_empty() {
                return false;
            }
            // A rule on all messages has no targets to take out.
            if fault.targets.is_empty() {
                return true;
            }
            let targets = fault.targets.iter().copied();
            fault.targets = targets.filter(|actor| !contains(freed, *actor)).collect();
            !fault.targets.is_empty()
        });
    }

    /// What the actor's costs are multiplied by, if it is slowed. Slowdowns that overlap multiply.
    pub fn slowdown(&self, actor: Actor, config: &SimConfig, now: Time) -> Option<f64> {
        let mut product = None;
        for action in self.actions_on(actor, config, now) {
            if let EventAction::Slow(factor) = action {
                product = Some(product.unwrap_or(1.0) * factor);
            }
        }
        product
    }

    /// Whether the actor is a target of a partition.
    pub fn is_cut_off(&self, actor: Actor, config: &SimConfig, now: Time) -> bool {
        let mut actions = self.actions_on(actor, config, now);
        actions.any(|action| matches!(action, EventAction::Partition))
    }

    /// What the faults in force do to this target.
    fn actions_on<'a>(
        &self,
        actor: Actor,
        config: &'a SimConfig,
        now: Time,
    ) -> impl Iterator<Item = &'a EventAction> {
        self.0
            .iter()
            .filter(move |fault| fault.until > now && contains(&fault.targets, actor))
            .map(|fault| &config.events[fault.event].action)
    }

    /// Takes a message between two processes past each fault in force. Delays add up, and the first
    /// fault that loses it ends its journey. Only a message with a [kind](Message::kind) is
    /// touched.
    pub fn transit(
        &mut self,
        sender: Actor,
        message: &Message,
        config: &SimConfig,
        now: Time,
    ) -> Transit {
        let mut extra_delay = Duration::ZERO;
        for fault in self.0.iter_mut().filter(|fault| fault.until > now) {
            let Some(crossing) = Crossing::new(sender, message) else {
                break;
            };
            let action = &config.events[fault.event].action;
            if matches!(action, EventAction::Partition) && fault.separates(&crossing) {
                return Transit::Lost { event: fault.event };
            }
            if let EventAction::Interfere(rule) = action
                && fault.try_hit(rule, &crossing)
            {
                match rule.delay {
                    Some(delay) => extra_delay += delay,
                    None => return Transit::Lost { event: fault.event },
                }
            }
        }
        Transit::Arrives { extra_delay }
    }
}

impl Fault {
    /// Whether one end of the message is a target and the other is not. The targets of a partition
    /// can still reach each other.
    fn separates(&self, crossing: &Crossing) -> bool {
        contains(&self.targets, crossing.sender) != contains(&self.targets, crossing.receiver)
    }

    /// Decides whether the rule drops or delays this message, and counts it if so. A random number
    /// is drawn only for a message that meets every other condition.
    fn try_hit(&mut self, rule: &MessageFault, crossing: &Crossing) -> bool {
        let has_content = (rule.kinds.is_empty() || rule.kinds.contains(&crossing.kind))
            && (rule.state.is_none() || rule.state == crossing.message.task_state());
        let touches_target =
            admits(&self.targets, crossing.sender) || admits(&self.targets, crossing.receiver);
        let has_direction =
            admits(&rule.senders, crossing.sender) && admits(&rule.receivers, crossing.receiver);
        let qualifies = self.hits < rule.count && has_content && touches_target && has_direction;
        let is_hit = qualifies && self.rng.fraction() < rule.probability;
        if is_hit {
            self.hits += 1;
        }
        is_hit
    }
}

impl<'a> Crossing<'a> {
    /// It is `None` for a message that no fault can touch.
    fn new(sender: Actor, message: &'a Message) -> Option<Self> {
        Some(Self {
            kind: message.kind()?,
            sender: sender.process(),
            receiver: message.receiver().process(),
            message,
        })
    }
}

/// Whether a sorted list has the actor.
pub fn contains(sorted: &[Actor], actor: Actor) -> bool {
    sorted.binary_search(&actor).is_ok()
}

/// Whether a sorted list has the actor, or is empty and so stands for all.
fn admits(sorted: &[Actor], actor: Actor) -> bool {
    sorted.is_empty() || contains(sorted, actor)
}
