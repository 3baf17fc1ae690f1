//! Agents joining, leaving and coming back.

use crate::units::Order;

use super::frameworks::FrameworkState;
use super::{Master, MasterContext};
use crate::model::ReturningAgents;
use crate::protocol::{
    AgentInfo, AgentReport, Fact, Grant, Message, OfferFate, Reason, StatusUpdate, TaskState,
    ToAgent, ToAllocator, ToDriver, ToPinger,
};
use crate::units::{AgentId, ExecutorId, FrameworkId, OfferId, TaskId, distinct};

#[derive(Clone, Debug, Default)]
pub struct AgentRecord {
    pub standing: AgentState,
    pub is_inactive: bool,
    /// What the agent said of itself when this master admitted it.
    pub info: Option<std::rc::Rc<AgentInfo>>,
    /// Which of this master's removals it last was, counted from 1.
    pub removal: u64,
    pub offers: Vec<OfferId>,
    pub tasks: Vec<TaskId>,
    pub executors: Vec<ExecutorId>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum AgentState {
    #[default]
    Unknown,
    /// In the registry, and yet to register with this master.
    Recovered,
    Connected,
    /// Its socket has closed, but its pings have not yet run out.
    Disconnected,
    Unreachable,
}

impl AgentState {
    /// Whether its resources count as the cluster's.
    pub fn is_held(self) -> bool {
        matches!(self, Self::Connected | Self::Disconnected)
    }
}

impl AgentRecord {
    pub fn as_in_registry(&self) -> Self {
        Self {
            standing: if self.standing.is_held() {
                AgentState::Recovered
            } else {
                self.standing
            },
            is_inactive: self.is_inactive,
            ..Self::default()
        }
    }
}

impl Master {
    pub fn standing_of(&self, agent: AgentId) -> AgentState {
        self.agents[agent.index()].standing
    }

    pub fn is_drained(&self, agent: AgentId) -> bool {
        self.registry.drained.contains_key(&agent)
    }

    /// Whether the agent has been removed since something was decided about its resources.
    pub fn is_void(&self, agent: AgentId, removals_seen: u64) -> bool {
        self.agents[agent.index()].removal > removals_seen
    }

    pub(super) fn is_active(&self, agent: AgentId) -> bool {
        self.standing_of(agent) == AgentState::Connected
            && !self.is_drained(agent)
            && !self.agents[agent.index()].is_inactive
    }
}

impl MasterContext<'_, '_> {
    pub(super) fn register_agent(&mut self, agent: AgentId, report: AgentReport) {
        let was = self.master.standing_of(agent);
        let runs_something = !(report.tasks.is_empty() && report.executors.is_empty());
        if was == AgentState::Unreachable
            && self.config.master.returning_agents == ReturningAgents::ShutDown
            && runs_something
        {
            return self.effects.send(Message::Agent(agent, ToAgent::Shutdown));
        }
        self.spend_on_items(report.tasks.len());
        self.master.agents[agent.index()].standing = AgentState::Connected;
        if !was.is_held() {
            self.admit(agent, report, was == AgentState::Unreachable);
        } else if was == AgentState::Disconnected {
            self.review_activity(agent);
        }
        let record = &self.master.agents[agent.index()];
        // Ended tasks are listed too, since the agent may have lost the update that is still to be acknowledged.
        let tasks = record.tasks.clone();
        for (&id, task) in tasks.iter().map(|id| (id, &self.master.tasks[id])) {
            if task.is_being_killed && !task.state.is_terminal() {
                self.effects.send(Message::Agent(agent, ToAgent::Kill(id)));
            }
        }
        let reply = ToAgent::Registered {
            term: self.master.registry.term,
            tasks,
            executors: record.executors.clone(),
        };
        self.effects.send(Message::Agent(agent, reply));
        if self.master.is_drained(agent) {
            self.effects.send(Message::Agent(agent, ToAgent::Drain));
        }
        if crate::cluster::pinger::is_pinged(self.config, agent) {
            self.effects.send(Message::Pinger(ToPinger::Watch(agent)));
        }
    }

    fn admit(&mut self, agent: AgentId, report: AgentReport, was_unreachable: bool) {
        self.master.agents_held += 1;
        self.master.agents[agent.index()].info = Some(report.info);
        self.effects.report(Fact::AgentAdded {
            agent,
            total: &report.total,
        });
        let rule = self.config.master.returning_agents;
        // A master that has failed over since does not know which tasks were declared lost.
        let is_strict = was_unreachable
            && rule == ReturningAgents::KeepAware
            && self.master.agents[agent.index()].removal > 0;
        let owners = report.tasks.iter().map(|(task, ..)| task.framework).chain(
            report
                .executors
                .iter()
                .map(|(executor, _)| executor.framework),
        );
        let mut kept_frameworks = distinct(owners);
        kept_frameworks.retain(|&framework| {
            let stays = self.recover_framework(framework) != FrameworkState::Removed
                && (!is_strict || self.info(framework).partition_aware);
            if !stays {
                self.effects
                    .send(Message::Agent(agent, ToAgent::ShutdownFramework(framework)));
            }
            stays
        });

        // A launch that arrived after it was written off can leave an agent running more than it has.
        let (mut left, mut used) = (report.total.clone(), Vec::new());
        let mut fits = |booking: &Grant| {
            let fits = left.contains(&booking.resources);
            if fits {
                left -= &booking.resources;
                used.push(booking.clone());
            }
            fits
        };
        for (executor, booking) in report.executors {
            if kept_frameworks.contains(&executor.framework)
                && !self.master.executors.contains_key(&executor)
                && fits(&booking)
            {
                self.add_executor(executor, booking);
            }
        }
        for (task, booking, state) in report
            .tasks
            .into_iter()
            .filter(|(task, ..)| kept_frameworks.contains(&task.framework))
        {
            if !state.is_terminal() && !fits(&booking) {
                self.effects
                    .send(Message::Agent(agent, ToAgent::Kill(task)));
                continue;
            }
            self.add_task(task, booking, state);
            if was_unreachable && rule == ReturningAgents::KeepAll {
                self.forward(StatusUpdate::synthetic(
                    task,
                    agent,
                    state,
                    Reason::AgentReregistered,
                ));
            }
        }
        let active = self.master.is_active(agent);
        self.effects.report(Fact::AgentActive(agent, active));
        self.tell_allocator(ToAllocator::AddAgent {
            agent,
            total: Box::new(report.total),
            used,
            active,
        });
    }

    /// Starts or stops offering an agent, after a change to its connection or its draining.
    pub(super) fn review_activity(&mut self, agent: AgentId) {
        let active = self.master.is_active(agent);
        if self.master.standing_of(agent).is_held() {
            self.effects.report(Fact::AgentActive(agent, active));
            self.tell_allocator(ToAllocator::SetAgentActive(agent, active));
        }
        if !active {
            self.master.agents[agent.index()]
                .offers
                .clone()
                .into_iter()
                .for_each(|offer| self.rescind_offer(offer, OfferFate::Rescinded));
        }
    }

    pub(super) fn disconnect_agent(&mut self, agent: AgentId) {
        if self.master.standing_of(agent) == AgentState::Connected {
            self.master.agents[agent.index()].standing = AgentState::Disconnected;
            self.review_activity(agent);
            self.write_off_all(agent, Reason::AgentDisconnected);
        }
    }

    pub(super) fn mark_unreachable(&mut self, agent: AgentId) {
        let was = std::mem::replace(
            &mut self.master.agents[agent.index()].standing,
            AgentState::Unreachable,
        );
        if was.is_held() {
            self.review_activity(agent);
            self.write_off_all(agent, Reason::AgentRemoved);
            (self.master.agents_held, self.master.agents_removed) =
                (self.master.agents_held - 1, self.master.agents_removed + 1);
            self.master.agents[agent.index()].removal = self.master.agents_removed;
            self.tell_allocator(ToAllocator::RemoveAgent(agent));
        }
        self.effects.report(Fact::AgentRemoved {
            agent,
            is_unreachable: true,
        });
        for (&framework, _) in self
            .master
            .frameworks
            .matching(|_, record| record.standing == FrameworkState::Connected)
        {
            self.effects.send(Message::Driver(
                framework.scheduler,
                ToDriver::AgentLost(framework, agent),
            ));
        }
    }

    /// This master never knew their tasks, so no update is sent for them.
    pub(super) fn give_up_on_absent_agents(&mut self) {
        for agent in self.config.agent_ids() {
            if self.master.standing_of(agent) == AgentState::Recovered {
                self.mark_unreachable(agent);
            }
        }
    }

    /// A closed socket spares the frameworks that checkpoint. Removal spares nobody.
    fn write_off_all(&mut self, agent: AgentId, reason: Reason) {
        let (config, is_removal) = (self.config, reason == Reason::AgentRemoved);
        let is_doomed = |framework: FrameworkId| {
            is_removal || !config.framework(framework.scheduler).spec.info.checkpoint
        };
        let AgentRecord {
            mut tasks,
            executors,
            ..
        } = self.master.agents[agent.index()].clone();
        tasks.order();
        for task in tasks.into_iter().filter(|task| is_doomed(task.framework)) {
            let state = match self.master.tasks[&task].state {
                ended if ended.is_terminal() => ended,
                _ if is_removal => self.state_for_framework(task.framework, TaskState::Unreachable),
                _ => TaskState::Lost,
            };
            self.mark_lost(StatusUpdate::synthetic(task, agent, state, reason));
        }
        executors
            .into_iter()
            .filter(|executor| is_doomed(executor.framework))
            .for_each(|executor| self.drop_executor(executor));
    }
}
