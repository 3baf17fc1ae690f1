//! Performs the scenario's events.
//!
//! An event either changes the engine itself, as a pause or a partition does, or becomes an
//! envelope from [`Actor::Script`] to the cluster. Those envelopes do not cross the network, so no
//! fault can lose them. Only the next occurrence of each event is in the queue at any time.

use std::rc::Rc;

use super::Simulation;
use super::faults::contains;
use crate::model::{Event, EventAction};
use crate::protocol::{
    Actor, AgentTimer, Crash, Fact, Message, Observer, OperatorCall, Payload, Signal, TaskState,
    Timer, ToAgent, ToDriver, ToMaster, Unavailability,
};
use crate::units::{AgentId, Duration, Order, Rng, TaskId, Time};

impl Simulation {
    /// Puts an occurrence of an event in the queue, if the event has so many. Jitter can make one
    /// due before the one ahead of it, and then it follows at once.
    pub(super) fn schedule_event(&mut self, event: usize, occurrence: u64, now: Time) {
        if let Some(due) = self.config.events[event].schedule.time_of(occurrence) {
            let payload = Payload::ScriptedEvent { event, occurrence };
            self.schedule(Actor::Script, payload, now, due.max(now));
        }
    }

    /// Performs one occurrence of the event at `index`, and schedules the next.
    pub(super) fn apply_event(
        &mut self,
        index: usize,
        occurrence: u64,
        now: Time,
        observer: &mut dyn Observer,
    ) {
        let config = Rc::clone(&self.config);
        let event = &config.events[index];
        let mut rng = event.rng.for_item(occurrence);
        let targets = self.choose_targets(event, &mut rng);
        let fact = Fact::Scripted {
            event: index,
            targets: &targets,
        };
        observer.fact(now, &fact);

        let until = now + event.duration;
        let has_chosen_nobody = targets.is_empty() && !event.targets.is_empty();
        match &event.action {
            EventAction::Pause => self.pause(&targets, until, now),
            // To a fault, and to its healing, no targets would mean all of them.
            EventAction::Slow(_)
            | EventAction::Partition
            | EventAction::Interfere(_)
            | EventAction::Heal
                if has_chosen_nobody => {}
            EventAction::Slow(_) | EventAction::Partition | EventAction::Interfere(_) => {
                self.faults.begin(index, targets, until, rng, now);
            }
            EventAction::Heal => self.heal(&targets, now),
            &EventAction::Crash(how) => {
                let down_for = event.duration;
                for &actor in targets.iter() {
                    self.inject(Payload::Signal(actor, Signal::Crash { how, down_for }), now);
                }
            }
            &EventAction::FailTasks { count, number } => {
                let mut tasks = self.running_tasks(&targets);
                if let Some(number) = number {
                    tasks.retain(|(_, task)| task.number == number);
                }
                rng.shuffle(&mut tasks);
                tasks.truncate(count.try_into().unwrap_or(usize::MAX));
                self.fail_tasks(&tasks, now);
            }
            EventAction::Request => {
                self.inject(operator_call(OperatorCall::Request(event.duration)), now);
            }
            // The new agents are among the scenario's already, each with its own time to start.
            EventAction::AddAgents => {}
            EventAction::Drain => self.drain(&targets, event.duration, now),
            EventAction::Roll { .. } => self.start_roll(index, targets, now, observer),
            &EventAction::Maintenance { notice, down_after } => {
                let start = now + notice;
                let end = start + event.duration;
                self.maintain(&targets, Unavailability { start, end }, down_after, now);
            }
            &EventAction::Deploy { app, update } => {
                for scheduler in targets.iter().filter_map(|actor| actor.scheduler()) {
                    let update = Box::new(update);
                    let message = Message::Driver(scheduler, ToDriver::Deploy { app, update });
                    self.inject(Payload::Message(message), now);
                }
            }
            EventAction::ChangeRole(role, change) => {
                let call = OperatorCall::ChangeRole(*role, change.clone());
                self.inject(operator_call(call), now);
            }
            &EventAction::Scale { app, instances } => {
                for scheduler in targets.iter().filter_map(|actor| actor.scheduler()) {
                    let message = Message::Driver(scheduler, ToDriver::Scale { app, instances });
                    self.inject(Payload::Message(message), now);
                }
            }
        }
        self.schedule_event(index, occurrence + 1, now);
    }

    /// The actors that this occurrence acts on, sorted: the event's targets, narrowed by its
    /// `hosting` and then by its `pick`.
    fn choose_targets(&self, event: &Event, rng: &mut Rng) -> Rc<[Actor]> {
        if event.pick.is_none() && event.hosting.is_none() {
            return Rc::clone(&event.targets);
        }
        let mut targets = event.targets.to_vec();
        if let Some(schedulers) = &event.hosting {
            targets.retain(|actor| match actor.agent() {
                Some(agent) => self.runs_task_of(agent, schedulers),
                None => true,
            });
        }
        rng.shuffle(&mut targets);
        if let Some(pick) = event.pick {
            targets.truncate(pick as usize);
        }
        targets.order();
        targets.into()
    }

    fn runs_task_of(&self, agent: AgentId, schedulers: &[Actor]) -> bool {
        let mut tasks = self.cluster.agent(agent).running_tasks();
        tasks.any(|task| contains(schedulers, Actor::Scheduler(task.framework.scheduler)))
    }

    /// The running tasks whose agent or scheduler is among `targets`, each with its agent.
    fn running_tasks(&self, targets: &[Actor]) -> Vec<(AgentId, TaskId)> {
        let mut tasks = Vec::new();
        for agent in self.config.agent_ids() {
            for task in self.cluster.agent(agent).running_tasks() {
                let scheduler = Actor::Scheduler(task.framework.scheduler);
                if contains(targets, Actor::Agent(agent)) || contains(targets, scheduler) {
                    tasks.push((agent, task));
                }
            }
        }
        tasks
    }

    /// Pauses the targets. A pause that is already in force is never shortened.
    fn pause(&mut self, targets: &[Actor], until: Time, now: Time) {
        for &actor in targets {
            let mailbox = self.mailbox_mut(actor);
            mailbox.paused_until = mailbox.paused_until.max(until);
            self.set_alarm(actor, now);
        }
    }

    /// Ends the faults and pauses of the targets, or of every actor if there are none.
    fn heal(&mut self, targets: &[Actor], now: Time) {
        self.faults.heal(targets, now);
        let healed = if targets.is_empty() {
            self.config.actors().collect()
        } else {
            targets.to_vec()
        };
        for actor in healed {
            self.mailbox_mut(actor).paused_until = Time::ZERO;
            self.set_alarm(actor, now);
        }
    }

    /// Has the process of each task exit with a failure.
    fn fail_tasks(&mut self, tasks: &[(AgentId, TaskId)], now: Time) {
        for &(agent, task) in tasks {
            let state = TaskState::Failed;
            let exit = Timer::Agent(agent, AgentTimer::TaskExited { task, state });
            self.inject(Payload::Timer(exit), now);
        }
    }

    /// Drains the agents among the targets, and reactivates them after `lasts`.
    fn drain(&mut self, targets: &[Actor], lasts: Duration, now: Time) {
        for agent in targets.iter().filter_map(|actor| actor.agent()) {
            self.inject(operator_call(OperatorCall::Drain(agent)), now);
            if lasts != Duration::FOREVER {
                let reactivation = operator_call(OperatorCall::Reactivate(agent));
                self.schedule(Actor::Script, reactivation, now, now + lasts);
            }
        }
    }

    /// Schedules a window for the agents among the targets. Their machines go down `down_after` its
    /// start, and come up at its end.
    fn maintain(
        &mut self,
        targets: &[Actor],
        window: Unavailability,
        down_after: Duration,
        now: Time,
    ) {
        let agents: Vec<AgentId> = targets.iter().filter_map(|actor| actor.agent()).collect();
        let announcement = OperatorCall::ScheduleMaintenance(agents.clone(), window);
        self.inject(operator_call(announcement), now);
        let down_at = window.start + down_after;
        if down_at >= window.end {
            return;
        }
        for agent in agents {
            let down = operator_call(OperatorCall::MachineDown(agent));
            self.schedule(Actor::Script, down, now, down_at);
            // The master's own order to shut down would come too late for a machine that is off.
            let shutdown = Payload::Message(Message::Agent(agent, ToAgent::Shutdown));
            self.schedule(Actor::Script, shutdown, now, down_at);
            let mut down_for = Duration::FOREVER;
            if window.end != Time::NEVER {
                down_for = window.end - down_at;
                let up = operator_call(OperatorCall::MachineUp(agent));
                self.schedule(Actor::Script, up, now, window.end);
            }
            let how = Crash::PowerOff;
            let power_off = Payload::Signal(Actor::Agent(agent), Signal::Crash { how, down_for });
            self.schedule(Actor::Script, power_off, now, down_at);
        }
    }

    /// Has something arrive at once.
    pub(super) fn inject(&mut self, payload: Payload, now: Time) {
        self.schedule(Actor::Script, payload, now, now);
    }
}

pub(super) fn operator_call(call: OperatorCall) -> Payload {
    Payload::Message(Message::Master(ToMaster::Operator(call)))
}
