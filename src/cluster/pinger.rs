//! The master's health check of its agents.

use crate::model::SimConfig;
use crate::protocol::{Effects, Message, PingerTimer, Timer, ToAgent, ToMaster, ToPinger};
use crate::units::{AgentId, IdMap, Time};

#[derive(Clone, Debug, Default)]
pub struct Pinger {
    watches: IdMap<AgentId, Watch>,
    rounds: u64,
    /// The earliest time that the removal rate limit has not given away.
    next_removal: Time,
}

#[derive(Clone, Debug)]
struct Watch {
    round: u64,
    /// Pings sent since the last pong.
    unanswered: u64,
    /// Its turn under the removal rate limit.
    removal: Option<Time>,
}

impl Pinger {
    pub fn is_cancelled(&self, timer: &PingerTimer) -> bool {
        matches!(timer, PingerTimer::Timeout { agent, round } if self.watches.get(agent).is_none_or(|watch| watch.round != *round))
    }

    pub fn handle(&mut self, message: ToPinger, config: &SimConfig, effects: &mut Effects) {
        match message {
            ToPinger::Watch(agent) => {
                self.rounds += 1;
                self.watches.insert(
                    agent,
                    Watch {
                        round: self.rounds,
                        unanswered: 0,
                        removal: None,
                    },
                );
                self.ping(agent, config, effects);
            }

            ToPinger::Pong(agent) => {
                if let Some(watch) = self.watches.get_mut(&agent) {
                    (watch.unanswered, watch.removal) = (0, None);
                }
            }
        }
    }

    pub fn handle_timer(&mut self, timer: PingerTimer, config: &SimConfig, effects: &mut Effects) {
        if self.is_cancelled(&timer) {
            return;
        }
        match timer {
            PingerTimer::Timeout { agent, .. } => self.ping(agent, config, effects),
        }
    }

    fn ping(&mut self, agent: AgentId, config: &SimConfig, effects: &mut Effects) {
        let (rules, now) = (&config.master, effects.now);
        let watch = self
            .watches
            .get_mut(&agent)
            .expect("only a watched agent has a timer");
        if watch.unanswered >= rules.max_ping_timeouts && watch.removal.is_none() {
            let turn = *watch.removal.insert(self.next_removal.max(now));
            self.next_removal = turn + rules.agent_removal_rate_limit;
        }
        let removal = watch.removal.unwrap_or(Time::NEVER);
        if removal <= now {
            self.watches.remove(&agent);
            return effects.send(Message::Master(ToMaster::AgentUnresponsive(agent)));
        }
        watch.unanswered += 1;
        effects.send(Message::Agent(agent, ToAgent::Ping));
        effects.set_timer(
            rules.ping_timeout.min(removal - now),
            Timer::Pinger(PingerTimer::Timeout {
                agent,
                round: watch.round,
            }),
        );
    }
}

/// Whether the pings of this agent have to be simulated.
pub fn is_pinged(config: &SimConfig, agent: AgentId) -> bool {
    let agent = crate::protocol::Actor::Agent(agent);
    config
        .events
        .iter()
        .any(|event| can_disturb_pings(event, agent))
}

fn can_disturb_pings(event: &crate::model::Event, agent: crate::protocol::Actor) -> bool {
    use crate::model::EventAction;
    let names = |actor| event.targets.binary_search(&actor).is_ok();
    match &event.action {
        EventAction::Pause | EventAction::Slow(_) | EventAction::Crash(_) => names(agent),
        EventAction::Partition => names(agent) || names(crate::protocol::Actor::Master),
        EventAction::Interfere(rule) => {
            rule.state.is_none()
                && (rule.kinds.is_empty()
                    || rule.kinds.contains(&crate::protocol::MessageKind::Ping))
        }
        _ => false,
    }
}
