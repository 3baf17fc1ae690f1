//! The latest messages that matter to someone who is watching the cluster.
//!
//! A run sends far more messages than anyone can follow. So acknowledgements, pings and the like
//! are left out unless they are lost, and like messages that are sent together become one
//! [`Burst`]. The stage draws a card for a burst, and a step by message goes to the end of one.

use std::collections::VecDeque;
use std::rc::Rc;

use crate::analysis::wording::message_name;
use crate::engine::Moment;
use crate::protocol::{
    Actor, Call, Envelope, Fact, LossReason, Message, Observer, TaskInfo, TaskState, ToAgent,
    ToDriver, ToMaster,
};
use crate::units::{AgentId, Duration, Quantities, SchedulerId, Time, WorkloadIndex};

/// Time is cut into periods of this length, and no burst reaches from one into the next.
const PERIOD: Duration = Duration::from_millis(100);

/// Only this many bursts are kept.
const MAX_BURSTS: usize = 32;

/// What a message is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Topic {
    Offer,
    Rescind,
    Accept,
    Decline,
    Launch,
    Kill,
    Update(TaskState),
    Subscribe,
    Revive,
    Suppress,
    Teardown,
    Reconcile,
    AgentLost,
    RegisterAgent,
    /// Any other message. It matters only when it is lost.
    Other,
    /// No message, but the scenario's event at this position.
    Event(usize),
}

/// Which of the master's wires a message travels on, and which way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Leg {
    ToFramework,
    FromFramework,
    ToAgent,
    FromAgent,
}

/// What the messages of one burst have in common. Any two agents count as the same.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Heading {
    pub topic: Topic,
    /// A scenario's event travels on no wire.
    pub leg: Option<Leg>,
    /// The framework that sends or receives them, or whose tasks they are about.
    pub framework: Option<SchedulerId>,
    pub loss: Option<LossReason>,
}

/// Like messages that were sent, or lost, within one period.
#[derive(Clone, Debug)]
pub struct Burst {
    pub heading: Heading,
    /// The moment just after the last of them.
    pub end: Moment,
    /// How many there are. A message of several offers counts once for each.
    pub count: u64,
    /// How many tasks they launch.
    pub tasks: u64,
    /// The agent that the first of them concerns.
    pub agent: Option<AgentId>,
    /// Whether any of them concerns another agent.
    pub spans_agents: bool,
    /// What all of their tasks are for, if that is one workload.
    pub workload: Option<WorkloadIndex>,
    pub first: Contents,
}

/// What the first message of a burst carries.
#[derive(Clone, Debug)]
pub enum Contents {
    Nothing,
    /// What an offer holds, or what a task takes.
    Resources(Quantities),
    /// For how long a DECLINE refuses its offer.
    Filter(Duration),
    /// The name of a message of [`Topic::Other`].
    Name(String),
    /// Whom a scenario's event acts on.
    Targets(Rc<[Actor]>),
}

/// An observer that keeps the latest bursts.
#[derive(Clone, Debug, Default)]
pub struct Traffic {
    /// In order of their last messages.
    bursts: VecDeque<Burst>,
    /// The moment just after the event that is being handled.
    position: Moment,
}

impl Traffic {
    /// Returns an observer with no past, for a simulation that stands at `position`.
    pub fn starting_at(position: Moment) -> Self {
        Self {
            bursts: VecDeque::new(),
            position,
        }
    }

    /// Lists the bursts, with the one that was added to last coming first.
    pub fn newest_first(&self) -> impl Iterator<Item = &Burst> + Clone {
        self.bursts.iter().rev()
    }

    /// Whether one more burst would push the oldest out.
    pub fn is_full(&self) -> bool {
        self.bursts.len() == MAX_BURSTS
    }

    /// Takes the burst that `next` belongs to out of the list, if there is one.
    fn take_alike(&mut self, next: &Burst) -> Option<Burst> {
        let period = end_of_period(next.end.time);
        let recent = self.newest_first();
        let age = recent
            .take_while(|burst| burst.end.time + PERIOD > period)
            .position(|burst| burst.heading == next.heading)?;
        self.bursts.remove(self.bursts.len() - 1 - age)
    }

    fn add(&mut self, next: Burst) {
        let burst = match self.take_alike(&next) {
            Some(earlier) => earlier.followed_by(&next),
            None => next,
        };
        if self.is_full() {
            self.bursts.pop_front();
        }
        self.bursts.push_back(burst);
    }

    fn add_loss(&mut self, sender: Actor, message: &Message, why: LossReason, now: Time) {
        // A message that finds its receiver down is lost between two events.
        let end = match why {
            LossReason::Event(_) => self.position,
            LossReason::ReceiverDown => Moment::after(now),
        };
        let sent = Burst::of_message(message, end);
        if let (LossReason::Event(_), Some(sent)) = (why, &sent) {
            self.take_back(sent);
        }
        if let Some(mut lost) = sent.or_else(|| Burst::of_other(sender, message, end)) {
            lost.heading.loss = Some(why);
            self.add(lost);
        }
    }

    /// A message that the network drops has just been reported as sent, and is not to be shown as
    /// that too.
    fn take_back(&mut self, lost: &Burst) {
        let Some(sent) = self
            .bursts
            .back_mut()
            .filter(|sent| sent.heading == lost.heading)
        else {
            return;
        };
        sent.count -= lost.count;
        sent.tasks -= lost.tasks;
        if sent.count == 0 {
            self.bursts.pop_back();
        }
    }
}

/// The time after which no burst that has a message at `time` can grow.
pub fn end_of_period(time: Time) -> Time {
    time.round_up(Time::ZERO, PERIOD)
}

impl Observer for Traffic {
    fn handling(&mut self, now: Time, _: &Envelope) {
        self.position = self.position.after_next_event(now);
    }

    #[inline]
    fn fact(&mut self, now: Time, fact: &Fact<'_>) {
        match *fact {
            Fact::MessageSent(message) => {
                if let Some(burst) = Burst::of_message(message, self.position) {
                    self.add(burst);
                }
            }
            Fact::MessageLost {
                sender,
                message,
                why,
            } => self.add_loss(sender, message, why, now),
            Fact::Scripted { event, targets } => {
                let mut burst = Burst::new(Topic::Event(event), None, None, self.position);
                burst.first = Contents::Targets(targets.into());
                self.add(burst);
            }
            _ => {}
        }
    }
}

impl Heading {
    /// Returns `None` for a message that does not matter unless it is lost.
    pub fn of_message(message: &Message) -> Option<Self> {
        let (topic, leg, framework) = match message {
            Message::Driver(scheduler, message) => (
                topic_for_driver(message)?,
                Leg::ToFramework,
                Some(*scheduler),
            ),
            Message::Master(ToMaster::Call(framework, call)) => (
                topic_of_call(call)?,
                Leg::FromFramework,
                Some(framework.scheduler),
            ),
            Message::Master(ToMaster::Subscribe(subscription)) => (
                Topic::Subscribe,
                Leg::FromFramework,
                Some(subscription.scheduler),
            ),
            Message::Master(ToMaster::RegisterAgent(..)) => {
                (Topic::RegisterAgent, Leg::FromAgent, None)
            }
            Message::Master(ToMaster::StatusUpdate { update, .. }) => {
                let scheduler = update.task.framework.scheduler;
                (
                    topic_of_update(update.state)?,
                    Leg::FromAgent,
                    Some(scheduler),
                )
            }
            Message::Agent(_, ToAgent::RunTask { task, .. }) => (
                Topic::Launch,
                Leg::ToAgent,
                Some(task.id.framework.scheduler),
            ),
            Message::Agent(_, ToAgent::KillTask(task)) => {
                (Topic::Kill, Leg::ToAgent, Some(task.framework.scheduler))
            }
            _ => return None,
        };
        Some(Self {
            topic,
            leg: Some(leg),
            framework,
            loss: None,
        })
    }
}

fn topic_for_driver(message: &ToDriver) -> Option<Topic> {
    match message {
        ToDriver::Offers(..) => Some(Topic::Offer),
        ToDriver::Rescind(..) => Some(Topic::Rescind),
        ToDriver::StatusUpdate(update) => topic_of_update(update.state),
        ToDriver::AgentLost(..) => Some(Topic::AgentLost),
        _ => None,
    }
}

fn topic_of_call(call: &Call) -> Option<Topic> {
    let topic = match call {
        // The master takes an ACCEPT that does nothing for a DECLINE.
        Call::Accept {
            tasks, operations, ..
        } if tasks.is_empty() && operations.is_empty() => Topic::Decline,
        Call::Accept { .. } => Topic::Accept,
        Call::Decline { .. } => Topic::Decline,
        Call::Kill { .. } => Topic::Kill,
        Call::Reconcile(_) => Topic::Reconcile,
        Call::Revive => Topic::Revive,
        Call::Suppress => Topic::Suppress,
        Call::Teardown => Topic::Teardown,
        Call::Acknowledge(_) => return None,
    };
    Some(topic)
}

/// TASK_STARTING says nothing that the TASK_RUNNING after it does not.
fn topic_of_update(state: TaskState) -> Option<Topic> {
    (state != TaskState::Starting).then_some(Topic::Update(state))
}

impl Burst {
    fn new(topic: Topic, leg: Option<Leg>, framework: Option<SchedulerId>, end: Moment) -> Self {
        Self {
            heading: Heading {
                topic,
                leg,
                framework,
                loss: None,
            },
            end,
            count: 1,
            tasks: 0,
            agent: None,
            spans_agents: false,
            workload: None,
            first: Contents::Nothing,
        }
    }

    fn of_message(message: &Message, end: Moment) -> Option<Self> {
        let Heading {
            topic,
            leg,
            framework,
            ..
        } = Heading::of_message(message)?;
        let mut burst = Self::new(topic, leg, framework, end);
        burst.agent = agent_concerned(message);
        match message {
            Message::Driver(_, ToDriver::Offers(_, offers)) => {
                burst.count = offers.len() as u64;
                burst.spans_agents = offers.iter().any(|offer| Some(offer.agent) != burst.agent);
                burst.first = Contents::Resources(offers.first()?.resources.quantities());
            }
            Message::Master(ToMaster::Call(_, Call::Accept { tasks, .. })) if !tasks.is_empty() => {
                burst.launch(tasks);
            }
            Message::Master(ToMaster::Call(
                _,
                Call::Accept { refuse, .. } | Call::Decline { refuse, .. },
            )) => {
                burst.first = Contents::Filter(refuse.unwrap_or(Call::DEFAULT_REFUSAL));
            }
            Message::Agent(_, ToAgent::RunTask { task, .. }) => {
                burst.launch(std::slice::from_ref(task))
            }
            _ => {}
        }
        Some(burst)
    }

    /// Returns `None` unless the message is between the master's process and another.
    fn of_other(sender: Actor, message: &Message, end: Moment) -> Option<Self> {
        let (leg, far_end) = match (sender.process(), message.receiver().process()) {
            (Actor::Master, far_end @ Actor::Scheduler(_)) => (Leg::ToFramework, far_end),
            (far_end @ Actor::Scheduler(_), Actor::Master) => (Leg::FromFramework, far_end),
            (Actor::Master, far_end @ Actor::Agent(_)) => (Leg::ToAgent, far_end),
            (far_end @ Actor::Agent(_), Actor::Master) => (Leg::FromAgent, far_end),
            _ => return None,
        };
        let mut burst = Self::new(Topic::Other, Some(leg), far_end.scheduler(), end);
        burst.agent = far_end.agent();
        burst.first = Contents::Name(message_name(message));
        Some(burst)
    }

    /// There must be at least one task.
    fn launch(&mut self, tasks: &[TaskInfo]) {
        let first = &tasks[0];
        self.tasks = tasks.len() as u64;
        self.agent = Some(first.agent);
        self.first = Contents::Resources(first.shape.resources.quantities());
        if tasks
            .iter()
            .all(|task| task.shape.workload == first.shape.workload)
        {
            self.workload = first.shape.workload;
        }
    }

    fn followed_by(mut self, next: &Self) -> Self {
        self.end = next.end;
        self.count += next.count;
        self.tasks += next.tasks;
        self.spans_agents |= next.spans_agents || next.agent != self.agent;
        if next.workload != self.workload {
            self.workload = None;
        }
        if next.first.differs_from(&self.first) {
            self.first = Contents::Nothing;
        }
        self
    }
}

impl Contents {
    /// Whether telling only the first of two filters or names would misreport the second.
    fn differs_from(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Filter(own), Self::Filter(other)) => own != other,
            (Self::Name(own), Self::Name(other)) => own != other,
            _ => false,
        }
    }
}

fn agent_concerned(message: &Message) -> Option<AgentId> {
    match message {
        Message::Agent(agent, _)
        | Message::Master(
            ToMaster::RegisterAgent(agent, _) | ToMaster::Call(_, Call::Kill { agent, .. }),
        )
        | Message::Driver(_, ToDriver::AgentLost(_, agent)) => Some(*agent),
        Message::Master(ToMaster::StatusUpdate { update, .. })
        | Message::Driver(_, ToDriver::StatusUpdate(update)) => Some(update.agent),
        Message::Driver(_, ToDriver::Offers(_, offers)) => Some(offers.first()?.agent),
        _ => None,
    }
}
