//! The master's health check of its agents, which follows Mesos's `SlaveObserver`.

use std::collections::BTreeSet;

use crate::model::{Event, EventAction, SimConfig};
use crate::protocol::{
    Actor, Effects, Generation, Message, MessageKind, PingerTimer, Timer, ToAgent, ToMaster,
    ToPinger, WatchRound,
};
use crate::units::{AgentId, IdMap, Time};

/// Pings each registered agent at a fixed period, and tells the master when one stops answering.
///
/// Mesos has one observer for each agent. Here they are one actor, because they share the removal
/// rate limit and cost nothing. Only the [`pinged_agents`] are watched.
#[derive(Clone, Debug, Default)]
pub struct Pinger {
    watches: IdMap<AgentId, Watch>,
    /// The round of the watch that began last.
    last_round: WatchRound,
    /// The earliest time that `--agent_removal_rate_limit` has not yet given to an agent.
    next_removal: Time,
}

/// The health check of one agent.
#[derive(Clone, Debug)]
struct Watch {
    round: WatchRound,
    /// How many pings have been sent since the last pong.
    unanswered: u64,
    /// When the agent is to be marked unreachable, once it has missed too many pings. A pong before
    /// then spares it, but does not give its turn back to the rate limit.
    removal: Option<Time>,
}

impl Pinger {
    /// Whether the timer has gone stale.
    pub fn is_cancelled(&self, timer: &PingerTimer) -> bool {
        let PingerTimer::Timeout { agent, round } = timer;
        let watch = self.watches.get(agent);
        watch.is_none_or(|watch| watch.round != *round)
    }

    pub fn handle(&mut self, message: ToPinger, config: &SimConfig, effects: &mut Effects) {
        match message {
            ToPinger::Watch(agent) => self.watch(agent, config, effects),
            ToPinger::Forget(agent) => {
                self.watches.remove(&agent);
            }
            ToPinger::Pong(agent) => self.pong(agent),
        }
    }

    pub fn handle_timer(&mut self, timer: PingerTimer, config: &SimConfig, effects: &mut Effects) {
        if self.is_cancelled(&timer) {
            return;
        }
        match timer {
            PingerTimer::Timeout { agent, .. } => self.ping_or_give_up(agent, config, effects),
        }
    }

    /// Starts the agent's health check afresh. Follows `SlaveObserver::initialize`.
    fn watch(&mut self, agent: AgentId, config: &SimConfig, effects: &mut Effects) {
        self.last_round = self.last_round.next();
        let watch = Watch {
            round: self.last_round,
            unanswered: 0,
            removal: None,
        };
        self.watches.insert(agent, watch);
        self.ping_or_give_up(agent, config, effects);
    }

    /// Follows `SlaveObserver::pong`.
    fn pong(&mut self, agent: AgentId) {
        if let Some(watch) = self.watches.get_mut(&agent) {
            watch.unanswered = 0;
            watch.removal = None;
        }
    }

    /// Sends the next ping, unless the agent has missed too many and its turn for removal has come.
    ///
    /// Follows `SlaveObserver::timeout`, `SlaveObserver::markUnreachable` and
    /// `SlaveObserver::ping`.
    fn ping_or_give_up(&mut self, agent: AgentId, config: &SimConfig, effects: &mut Effects) {
        let now = effects.now;
        let watch = self.watches.get_mut(&agent).expect("the agent is watched");
        if watch.unanswered >= config.master.max_agent_ping_timeouts && watch.removal.is_none() {
            let turn = self.next_removal.max(now);
            watch.removal = Some(turn);
            self.next_removal = turn + config.master.agent_removal_rate_limit;
        }

        let removal = watch.removal.unwrap_or(Time::NEVER);
        if removal <= now {
            self.watches.remove(&agent);
            effects.send(Message::Master(ToMaster::AgentUnresponsive(agent)));
            return;
        }

        watch.unanswered += 1;
        effects.send(Message::Agent(agent, ToAgent::Ping));
        let wait = config.master.agent_ping_timeout.min(removal - now);
        let timer = PingerTimer::Timeout {
            agent,
            round: watch.round,
        };
        effects.set_timer(wait, Timer::Pinger(timer));
    }
}

/// For each agent, whether its pings have to be simulated.
///
/// Pings that none of the scenario's events could disturb would all be answered in time. They cost
/// nothing, so leaving them out saves events and changes no result.
pub fn pinged_agents(config: &SimConfig) -> Vec<bool> {
    let mut pinged = vec![false; config.agents.len()];
    // Many events may share one long list of targets.
    let mut lists_seen = BTreeSet::new();
    for event in &config.events {
        match disturbed_by(event) {
            Disturbed::Everyone => return vec![true; config.agents.len()],
            Disturbed::Targets if lists_seen.insert(event.targets.as_ptr()) => {
                for agent in event.targets.iter().filter_map(|actor| actor.agent()) {
                    pinged[agent.index()] = true;
                }
            }
            Disturbed::Targets | Disturbed::Nobody => {}
        }
    }
    pinged
}

/// The agents whose pings or pongs an event could keep from arriving in time.
enum Disturbed {
    Nobody,
    Targets,
    Everyone,
}

fn disturbed_by(event: &Event) -> Disturbed {
    match &event.action {
        EventAction::Partition if event.targets.contains(&Actor::Master) => Disturbed::Everyone,
        EventAction::Partition
        | EventAction::Pause
        | EventAction::Slow(_)
        | EventAction::Crash(_)
        | EventAction::Maintenance { .. } => Disturbed::Targets,
        EventAction::Interfere(rule) => {
            let covers_pings = rule.kinds.is_empty() || rule.kinds.contains(&MessageKind::Ping);
            if covers_pings && rule.state.is_none() {
                Disturbed::Everyone
            } else {
                Disturbed::Nobody
            }
        }
        EventAction::Heal
        | EventAction::FailTasks { .. }
        | EventAction::Request
        | EventAction::AddAgents
        | EventAction::Drain
        | EventAction::Roll { .. }
        | EventAction::Deploy { .. }
        | EventAction::ChangeRole(..)
        | EventAction::Scale { .. } => Disturbed::Nobody,
    }
}
