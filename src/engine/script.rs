//! Performs the scenario's events.

use crate::units::Order;
use std::rc::Rc;

use super::Simulation;
use crate::model::{Event, EventAction};
use crate::protocol::{
    Actor, AgentTimer, Fact, Message, Observer, OperatorCall, Payload, Signal, TaskState, Timer,
    ToDriver, ToMaster,
};
use crate::units::{AgentId, Duration, Rng, TaskId, Time};

impl Simulation {
    pub(super) fn schedule_event(&mut self, event: usize, occurrence: u64, now: Time) {
        if let Some(at) = self.config.events[event].schedule.time_of(occurrence) {
            self.post(
                Actor::Script,
                Payload::ScriptedEvent { event, occurrence },
                now,
                at.max(now),
                true,
            );
        }
    }

    pub(super) fn apply_event(
        &mut self,
        index: usize,
        occurrence: u64,
        now: Time,
        observer: &mut dyn Observer,
    ) {
        let config = self.config.clone();
        let event = &config.events[index];
        let mut rng = event.rng.for_item(occurrence);
        let targets = self.targets_of(event, &mut rng);
        observer.fact(
            now,
            &Fact::Scripted {
                event: index,
                targets: &targets,
            },
        );
        let until = now + event.lasts;
        let operate = |operation| Payload::Message(Message::Master(ToMaster::Operate(operation)));
        match &event.action {
            EventAction::Pause => targets
                .iter()
                .for_each(|&actor| self.set_pause(actor, |before| before.max(until), now)),
            EventAction::Slow(_) | EventAction::Partition if targets.is_empty() => {}
            EventAction::Slow(_) | EventAction::Partition | EventAction::Interfere(_) => {
                self.faults.begin(index, targets, until, rng, now)
            }
            EventAction::Heal => {
                self.faults.heal(&targets, now);
                let healed: Vec<Actor> = if targets.is_empty() {
                    config.actors().collect()
                } else {
                    targets.to_vec()
                };
                healed
                    .into_iter()
                    .for_each(|actor| self.set_pause(actor, |_| Time::ZERO, now));
            }
            &EventAction::Crash(how) => {
                targets.iter().for_each(|&actor| {
                    self.tell(
                        Payload::Signal(
                            actor,
                            Signal::Crash {
                                how,
                                down_for: event.lasts,
                            },
                        ),
                        now,
                        now,
                    )
                });
            }
            &EventAction::FailTasks { count, number } => {
                let mut tasks = self.running_tasks(&targets);
                tasks.retain(|(_, task)| number.is_none_or(|number| task.number == number));
                rng.shuffle(&mut tasks);
                for (agent, task) in tasks
                    .into_iter()
                    .take(count.try_into().unwrap_or(usize::MAX))
                {
                    self.tell(
                        Payload::Timer(Timer::Agent(
                            agent,
                            AgentTimer::TaskExited {
                                task,
                                state: TaskState::Failed,
                            },
                        )),
                        now,
                        now,
                    );
                }
            }
            EventAction::Request => {
                self.tell(operate(OperatorCall::Request(event.lasts)), now, now)
            }
            EventAction::AddAgents => {}
            EventAction::Drain => {
                for agent in targets.iter().filter_map(|actor| actor.agent()) {
                    self.tell(operate(OperatorCall::Drain(agent)), now, now);
                    if event.lasts != Duration::FOREVER {
                        self.tell(operate(OperatorCall::Reactivate(agent)), now, until);
                    }
                }
            }
            EventAction::ChangeRole(role, change) => self.tell(
                operate(OperatorCall::ChangeRole(*role, change.clone())),
                now,
                now,
            ),
            &EventAction::Scale { app, instances } => {
                for scheduler in targets.iter().filter_map(|actor| actor.scheduler()) {
                    self.tell(
                        Payload::Message(Message::Driver(
                            scheduler,
                            ToDriver::Scale { app, instances },
                        )),
                        now,
                        now,
                    );
                }
            }
        }
        self.schedule_event(index, occurrence + 1, now);
    }

    fn tell(&mut self, payload: Payload, now: Time, at: Time) {
        self.post(Actor::Script, payload, now, at, true);
    }

    fn set_pause(&mut self, actor: Actor, until: impl Fn(Time) -> Time, now: Time) {
        let mailbox = self.mailbox_mut(actor);
        mailbox.paused_until = until(mailbox.paused_until);
        self.set_alarm(actor, now);
    }

    fn targets_of(&self, event: &Event, rng: &mut Rng) -> Rc<[Actor]> {
        if event.pick.is_none() && event.hosting.is_none() {
            return event.targets.clone();
        }
        let qualifies = |actor: &Actor| match (&event.hosting, actor) {
            (Some(frameworks), Actor::Agent(agent)) => self
                .cluster
                .agent(*agent)
                .running_tasks()
                .any(|task| frameworks.contains(&task.framework.scheduler)),
            _ => true,
        };
        let mut targets: Vec<Actor> = event.targets.iter().copied().filter(qualifies).collect();
        rng.shuffle(&mut targets);
        targets.truncate(event.pick.map_or(usize::MAX, |pick| pick as usize));
        targets.order();
        targets.into()
    }

    /// On any of these agents, or of any of these frameworks.
    fn running_tasks(&self, of: &[Actor]) -> Vec<(AgentId, TaskId)> {
        let all = self.config.agent_ids().flat_map(|agent| {
            self.cluster
                .agent(agent)
                .running_tasks()
                .map(move |task| (agent, task))
        });
        let is_meant = |actor| of.binary_search(&actor).is_ok();
        all.filter(|&(agent, task)| {
            is_meant(Actor::Agent(agent)) || is_meant(Actor::Scheduler(task.framework.scheduler))
        })
        .collect()
    }
}
