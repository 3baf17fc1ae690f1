//! The words for each message handled, and for each thing that came of it.

use super::Narrator;
use crate::analysis::diagnose::explain::refusal_words;
use crate::analysis::wording::*;
use crate::protocol::*;
use crate::units::text::counted;

impl Narrator<'_> {
    pub(super) fn opening(&self, payload: &Payload) -> Option<String> {
        match payload {
            Payload::Message(Message::Master(message)) => self.master_opening(message),
            Payload::Message(Message::Allocator(message)) => Some(self.allocator_opening(message)),
            Payload::Message(Message::Agent(_, message)) => Some(self.agent_opening(message)),
            Payload::Message(Message::Driver(_, message)) => Some(driver_opening(message)),
            Payload::Message(Message::Pinger(ToPinger::Pong(agent))) => {
                Some(format!("hears from {}", self.scenario.agent(*agent).name))
            }
            Payload::Message(Message::Pinger(ToPinger::Watch(agent)))
            | Payload::Timer(Timer::Pinger(PingerTimer::Timeout { agent, .. })) => {
                Some(format!("checks on {}", self.scenario.agent(*agent).name))
            }
            Payload::Timer(Timer::Master(timer)) => self.master_timer_opening(timer),
            Payload::Timer(Timer::Allocator(AllocatorTimer::Tick)) => {
                Some("reaches the end of its interval".into())
            }
            Payload::Timer(Timer::Agent(_, timer)) => Some(self.agent_timer_opening(timer)),
            Payload::Timer(Timer::Driver(_, timer)) => Some(driver_timer_opening(*timer).into()),
            Payload::Signal(actor, signal) => Some(signal_opening(*actor, *signal).into()),
            Payload::ScriptedEvent { .. } => None,
        }
    }

    fn master_timer_opening(&self, timer: &MasterTimer) -> Option<String> {
        let name = |framework| framework_name(framework, self.scenario);
        Some(match timer {
            MasterTimer::ReregistrationTimeout => {
                "stops waiting for agents to register again".into()
            }
            MasterTimer::Released { message, .. } => {
                format!(
                    "{}, after its wait under a rate limit",
                    self.master_opening(message)?
                )
            }
            MasterTimer::OfferTimeout(_) => "finds that an offer has timed out".into(),
            MasterTimer::FailoverTimeout { framework, .. } => {
                format!("stops waiting for {} to fail over", name(*framework))
            }
        })
    }

    fn agent_timer_opening(&self, timer: &AgentTimer) -> String {
        let name = |framework| framework_name(framework, self.scenario);
        match timer {
            AgentTimer::Register { .. } => "asks the master to register it".into(),
            AgentTimer::Start => "starts".into(),
            AgentTimer::PingTimeout(_) => {
                "has had no ping for too long, and looks for the master again".into()
            }
            AgentTimer::ExecutorFailed {
                executor,
                timed_out: false,
            } => {
                format!(
                    "sees an executor of {} exit at its start",
                    name(executor.framework)
                )
            }
            AgentTimer::ExecutorRegistered(executor) => {
                format!("registers an executor of {}", name(executor.framework))
            }
            AgentTimer::ExecutorFailed { executor, .. } => {
                format!("gives up on an executor of {}", name(executor.framework))
            }
            AgentTimer::ExecutorIdle { executor, .. } => {
                format!("finds an executor of {} idle", name(executor.framework))
            }
            AgentTimer::TaskExited { task, .. } => {
                format!("sees a task of {} exit", name(task.framework))
            }
            AgentTimer::TaskConnects(task) => {
                format!("has a worker of {} ready to call in", name(task.framework))
            }
            AgentTimer::HostedReady(_) => "has booted the scheduler inside a task".into(),
            AgentTimer::ResendUpdate { .. } => "has had no acknowledgement".into(),
        }
    }

    fn master_opening(&self, message: &ToMaster) -> Option<String> {
        let name = |framework| framework_name(framework, self.scenario);
        let scheduler_name = |scheduler| &self.scenario.framework(scheduler).name;
        Some(match message {
            ToMaster::RegisterAgent(..) => "registers an agent".into(),
            ToMaster::AgentSocketClosed(_) => "sees an agent's socket close".into(),
            ToMaster::AgentUnresponsive(_) => {
                "hears that an agent has missed too many pings".into()
            }
            ToMaster::Operate(OperatorCall::Request(takes)) => {
                format!("spends {} on an HTTP request", takes.in_words())
            }
            ToMaster::Operate(OperatorCall::Drain(agent)) => {
                format!("drains {}", self.scenario.agent(*agent).name)
            }
            ToMaster::Operate(OperatorCall::Reactivate(agent)) => {
                format!("offers {} again", self.scenario.agent(*agent).name)
            }
            ToMaster::Operate(OperatorCall::ChangeRole(..)) => {
                "records a new weight or quota".into()
            }
            ToMaster::Subscribe(Subscription { scheduler, .. }) => {
                format!("receives SUBSCRIBE from {}", scheduler_name(*scheduler))
            }
            ToMaster::FinishSubscribe(Subscription { scheduler, .. }) => {
                format!("has authorized {}", scheduler_name(*scheduler))
            }
            ToMaster::Call(framework, call) => {
                format!("receives from {} {}", name(*framework), call_words(call))
            }
            ToMaster::FinishAccept { offered, .. } => {
                format!("completes the ACCEPT of {}", name(offered.framework))
            }
            ToMaster::Allocated { .. } => return None,
            ToMaster::Status { update, .. } => {
                format!(
                    "receives {} for a task of {}",
                    update.state.name(),
                    name(update.task.framework)
                )
            }
            ToMaster::ExecutorExited(executor) => {
                format!(
                    "hears that an executor of {} has exited",
                    name(executor.framework)
                )
            }
            ToMaster::SocketClosed { scheduler, .. } => {
                format!("sees the socket of {} close", scheduler_name(*scheduler))
            }
        })
    }

    fn allocator_opening(&self, message: &ToAllocator) -> String {
        let name = |framework: &_| framework_name(*framework, self.scenario);
        match message {
            ToAllocator::AddAgent { .. } => "adds an agent".into(),
            ToAllocator::SetAgentActive(_, true) => "offers an agent again".into(),
            ToAllocator::SetAgentActive(_, false) => "stops offering an agent".into(),
            ToAllocator::RemoveAgent(_) => "forgets an agent".into(),
            ToAllocator::ActivateFramework(framework) => {
                format!("puts {} back in line", name(framework))
            }
            ToAllocator::ChangeRole(role, _) => {
                format!(
                    "applies the change to role {}",
                    self.scenario.catalog.role_name(*role)
                )
            }
            ToAllocator::AddFramework { framework, .. } => format!("adds {}", name(framework)),
            ToAllocator::DeactivateFramework(framework) => {
                format!("takes {} out of the line", name(framework))
            }
            ToAllocator::RemoveFramework(framework) => format!("forgets {}", name(framework)),
            ToAllocator::Recover { returned, refuse } => {
                format!(
                    "takes resources back from {}, with {}",
                    name(&returned.framework),
                    filter_words(*refuse)
                )
            }
            ToAllocator::Suppress(framework) => format!("stops offering to {}", name(framework)),
            ToAllocator::Revive(framework) => format!("clears the filters of {}", name(framework)),
            ToAllocator::Run(cause) => {
                format!(
                    "starts the run that it queued since {}",
                    cause_words(*cause, self.scenario)
                )
            }
        }
    }

    fn agent_opening(&self, message: &ToAgent) -> String {
        let name = |framework| framework_name(framework, self.scenario);
        match message {
            ToAgent::Registered { .. } => "hears that it is registered".into(),
            ToAgent::Leader(leader) => leader_opening(*leader),
            ToAgent::Ping => "answers a ping".into(),
            ToAgent::UpdateFramework(framework) => {
                format!("hears that {} has subscribed again", name(*framework))
            }
            ToAgent::Shutdown => "is told to shut down, and comes back empty".into(),
            ToAgent::Drain => "is told to kill all its tasks".into(),
            ToAgent::RunTask { task, .. } => {
                format!("receives a task of {}", name(task.id.framework))
            }
            ToAgent::Kill(task) => format!("is told to kill a task of {}", name(task.framework)),
            ToAgent::Acknowledged(update) => {
                format!("hears that {} was acknowledged", update.state.name())
            }
            ToAgent::ShutdownFramework(framework) => {
                format!("is told to shut {} down", name(*framework))
            }
        }
    }

    pub(super) fn clause(&self, fact: &Fact<'_>) -> Option<String> {
        let name = |framework| framework_name(framework, self.scenario);
        Some(match *fact {
            Fact::AllocationRan {
                agents, grants: 0, ..
            } => {
                format!(
                    "can offer nobody anything on {}",
                    counted(agents as u64, "agent")
                )
            }
            Fact::AllocationRan { agents, grants, .. } => {
                format!(
                    "makes {} over {}",
                    counted(grants as u64, "grant"),
                    counted(agents as u64, "agent")
                )
            }
            Fact::Subscribed {
                outcome: SubscribeOutcome::Registered,
                ..
            } => "adds it as a framework".into(),
            Fact::Subscribed {
                outcome: SubscribeOutcome::Duplicate,
                ..
            } => "knows it already, and replies again".into(),
            Fact::Subscribed {
                outcome: SubscribeOutcome::FailedOver,
                ..
            } => "takes it for a failover".into(),
            Fact::Subscribed {
                outcome: SubscribeOutcome::Reregistered,
                ..
            } => "takes it back".into(),
            Fact::ErrorSent { error, .. } => format!("sends the error “{error}”"),
            Fact::Scripted { event, targets } => {
                event_words(&self.scenario.events[event], targets, self.scenario)
            }
            Fact::MessageLost { message, .. } => {
                format!(
                    "its {} to {} is lost",
                    message_name(message),
                    self.scenario.name_of(message.receiver())
                )
            }
            Fact::AgentRemoved {
                is_unreachable: true,
                ..
            } => "marks it unreachable".into(),
            Fact::UpdateSent {
                update,
                again: true,
            } => format!("sends {} again", update.state.name()),
            Fact::FrameworkDisconnected {
                failover_timeout, ..
            } => {
                format!("gives it {} to fail over", failover_timeout.in_words())
            }
            Fact::FrameworkRemoved(_) => "removes it".into(),
            Fact::StaleOffer { .. } => "finds the offer no longer valid".into(),
            Fact::OffersSent { framework, offers } => {
                format!(
                    "sends {} to {}",
                    counted(offers.len() as u64, "offer"),
                    name(framework)
                )
            }
            Fact::OfferEnded {
                offer,
                fate: OfferFate::Rescinded,
            } => {
                format!("rescinds an offer from {}", name(offer.framework))
            }
            Fact::OfferEnded {
                offer,
                fate: OfferFate::Discarded,
            } => {
                format!("discards an offer made to {}", name(offer.framework))
            }
            Fact::TaskLaunched { task, .. } => {
                format!(
                    "launches {} with {}",
                    task.label,
                    self.scenario.catalog.in_words(&task.resources.quantities())
                )
            }
            Fact::ResourcesFreed { resources, .. } => {
                format!(
                    "frees {}",
                    self.scenario.catalog.in_words(&resources.quantities())
                )
            }
            Fact::UpdateForwarded(update) if update.from_agent => "forwards it".into(),
            Fact::UpdateForwarded(update) => format!("answers with {}", update.state.name()),
            Fact::TaskChanged {
                from: Some(_), to, ..
            } => format!("moves a task to {}", to.name()),
            Fact::ExecutorStarted { .. } => "starts an executor".into(),
            Fact::ExecutorChanged {
                state: ExecutorState::Terminated,
                ..
            } => "sees its executor end".into(),
            Fact::WorkArrived { label, count, .. } => {
                format!("queues {} ({label})", counted(count, "task"))
            }
            Fact::WorkStarted { label, .. } => format!("starts work ({label})"),
            Fact::WorkFinished { label, .. } => format!("completes work ({label})"),
            Fact::Refused { why, .. } => {
                format!("passes, since {}", refusal_words(why, self.scenario))
            }
            _ => return None,
        })
    }
}

fn driver_opening(message: &ToDriver) -> String {
    match message {
        ToDriver::Start { .. } => "starts".into(),
        ToDriver::Stop => "stops".into(),
        ToDriver::HostEnded(_) => "dies with the task that it ran in".into(),
        ToDriver::Registered { .. } => "hears that it is subscribed".into(),
        ToDriver::Offers(_, offers) => {
            format!("looks at {}", counted(offers.len() as u64, "offer"))
        }
        ToDriver::Rescind(..) => "hears that an offer is rescinded".into(),
        ToDriver::Status(update) => format!("hears {}", update.state.name()),
        ToDriver::Send { call, .. } => format!("sends {}", call_words(call)),
        ToDriver::WorkerConnected(_) => "is joined by a worker".into(),
        ToDriver::WorkerGone(_) => "loses a worker".into(),
        ToDriver::Leader(leader) => leader_opening(*leader),
        ToDriver::Error { error, .. } => {
            format!("gets the error “{error}”, which aborts its driver")
        }
        ToDriver::AgentLost(..) => "hears that an agent is lost".into(),
        ToDriver::Scale { instances, .. } => {
            format!("is asked for {}", counted(*instances, "instance"))
        }
    }
}

fn leader_opening(leader: Option<u32>) -> String {
    if leader.is_some() {
        "learns of a new master"
    } else {
        "learns that there is no master"
    }
    .into()
}

fn signal_opening(actor: Actor, signal: Signal) -> &'static str {
    match signal {
        Signal::Crash {
            how: Crash::Process,
            ..
        } => "crashes",
        Signal::Crash {
            how: Crash::PowerOff,
            ..
        } => "loses power",
        Signal::Crash {
            how: Crash::OutOfMemory,
            ..
        } => "runs out of memory, and dies",
        Signal::Expire if actor == Actor::Master => {
            "has been gone long enough for ZooKeeper to notice"
        }
        Signal::Expire => "has been down so long that its executors give up",
        Signal::Boot => "starts again",
    }
}

fn driver_timer_opening(timer: DriverTimer) -> &'static str {
    match timer {
        DriverTimer::RetrySubscribe { .. } => "sends SUBSCRIBE again",
        DriverTimer::Process { timer, .. } => match timer {
            ProcessTimer::Work => "is given work",
            ProcessTimer::Reconcile(_) => "checks on its tasks",
            ProcessTimer::GiveUpOn(_) => "stops waiting for an unreachable task",
            ProcessTimer::OffersConsidered => {
                "has been through a batch of offers, on its other thread"
            }
            ProcessTimer::Scheduler(_) => "reaches one of its own timers",
        },
    }
}
