//! The first clause of each sentence, which says what message, timer or signal an actor handles.
//!
//! A clause continues a sentence whose subject is that actor. No match here has a wildcard, so that
//! whatever is added to the protocol must be given its words.

#![deny(clippy::wildcard_enum_match_arm)]

use crate::analysis::wording::{call_words, cause_words, filter_words, framework_name};
use crate::protocol::{
    Actor, AgentTimer, AllocatorTimer, Crash, DriverTimer, MasterTimer, Message, OperatorCall,
    Payload, PingerTimer, ProcessTimer, Signal, Term, Timer, ToAgent, ToAllocator, ToDriver,
    ToMaster, ToPinger,
};
use crate::scenario::Scenario;
use crate::units::text::counted;
use crate::units::{AgentId, FrameworkId, SchedulerId};

/// Returns `None` for an event that is told better by its outcomes alone.
pub(super) fn opening(payload: &Payload, scenario: &Scenario) -> Option<String> {
    match payload {
        Payload::Message(message) => message_opening(message, scenario),
        Payload::Timer(timer) => timer_opening(timer, scenario),
        Payload::Signal(actor, signal) => Some(signal_opening(*actor, *signal).into()),
        // `Fact::Scripted` follows, and knows which targets were drawn.
        Payload::ScriptedEvent { .. } => None,
        Payload::Roll(_) => Some("looks at how its roll through the agents is going".into()),
    }
}

fn message_opening(message: &Message, scenario: &Scenario) -> Option<String> {
    match message {
        Message::Master(message) => master_message(message, scenario),
        Message::Allocator(message) => Some(allocator_message(message, scenario)),
        Message::Pinger(ToPinger::Watch(agent)) => Some(ping(*agent, scenario)),
        Message::Pinger(ToPinger::Forget(agent)) => {
            Some(format!("stops pinging {}", scenario.agent(*agent).name))
        }
        Message::Pinger(ToPinger::Pong(agent)) => {
            Some(format!("hears from {}", scenario.agent(*agent).name))
        }
        Message::Agent(_, message) => Some(agent_message(message, scenario)),
        Message::Driver(_, message) => Some(driver_message(message)),
    }
}

fn timer_opening(timer: &Timer, scenario: &Scenario) -> Option<String> {
    match timer {
        Timer::Master(timer) => master_timer(timer, scenario),
        Timer::Allocator(AllocatorTimer::RecoveryTimeout) => {
            Some("stops waiting for agents to come back".into())
        }
        Timer::Allocator(AllocatorTimer::Tick) => {
            Some("finds that the next allocation is due".into())
        }
        Timer::Pinger(PingerTimer::Timeout { agent, .. }) => Some(ping(*agent, scenario)),
        Timer::Agent(_, timer) => Some(agent_timer(timer, scenario)),
        Timer::Driver(_, timer) => Some(driver_timer(*timer).into()),
    }
}

fn signal_opening(actor: Actor, signal: Signal) -> &'static str {
    match signal {
        Signal::Crash { how, .. } => match how {
            Crash::Process => "crashes",
            Crash::PowerOff => "loses power",
            Crash::OutOfMemory => "runs out of memory, and dies",
        },
        Signal::Expire if actor == Actor::Master => {
            "has been gone long enough for ZooKeeper to notice"
        }
        Signal::Expire => "has been down so long that its executors give up",
        Signal::Boot => "starts again",
    }
}

fn master_message(message: &ToMaster, scenario: &Scenario) -> Option<String> {
    let name = |framework: FrameworkId| framework_name(framework, scenario);
    let scheduler_name = |scheduler: SchedulerId| &scenario.framework(scheduler).name;
    let words = match message {
        ToMaster::RegisterAgent(..) => "registers an agent".into(),
        ToMaster::AgentSocketClosed(_) => "sees an agent's socket close".into(),
        ToMaster::AgentUnresponsive(_) => "hears that an agent has missed too many pings".into(),
        ToMaster::Operator(call) => operator_call(call, scenario),
        ToMaster::Subscribe(subscription) => {
            let scheduler = scheduler_name(subscription.scheduler);
            format!("receives SUBSCRIBE from {scheduler}")
        }
        ToMaster::FinishSubscribe(subscription) => {
            format!("has authorized {}", scheduler_name(subscription.scheduler))
        }
        ToMaster::Call(framework, call) => {
            format!("receives {} from {}", call_words(call), name(*framework))
        }
        ToMaster::FinishAccept { offered, .. } => {
            format!("completes the ACCEPT of {}", name(offered.framework))
        }
        // The offers that it sends tell the whole story.
        ToMaster::Allocated { .. } => return None,
        ToMaster::StatusUpdate { update, .. } => {
            let framework = name(update.task.framework);
            format!("receives {} for a task of {framework}", update.state.name())
        }
        ToMaster::ExecutorExited(executor) => {
            let framework = name(executor.framework);
            format!("hears that an executor of {framework} has exited")
        }
        ToMaster::DriverSocketClosed { scheduler, .. } => {
            format!("sees the socket of {} close", scheduler_name(*scheduler))
        }
    };
    Some(words)
}

fn operator_call(call: &OperatorCall, scenario: &Scenario) -> String {
    match call {
        OperatorCall::Request(takes) => format!("spends {} on an HTTP request", takes.in_words()),
        OperatorCall::Drain(agent) => format!("drains {}", scenario.agent(*agent).name),
        OperatorCall::Reactivate(agent) => format!("offers {} again", scenario.agent(*agent).name),
        OperatorCall::ScheduleMaintenance(..) => "records a window of maintenance".into(),
        OperatorCall::MachineDown(agent) => {
            format!("takes {} down for maintenance", scenario.agent(*agent).name)
        }
        OperatorCall::MachineUp(agent) => {
            format!("ends the maintenance of {}", scenario.agent(*agent).name)
        }
        OperatorCall::ChangeRole(..) => "records a new weight or quota".into(),
    }
}

fn master_timer(timer: &MasterTimer, scenario: &Scenario) -> Option<String> {
    let words = match timer {
        MasterTimer::ReregistrationTimeout => "stops waiting for agents to register again".into(),
        MasterTimer::Throttled { message, .. } => {
            let handles = master_message(message, scenario)?;
            format!("{handles}, after its wait under a rate limit")
        }
        MasterTimer::OfferTimeout(_) => "finds that an offer has timed out".into(),
        MasterTimer::FailoverTimeout { framework, .. } => {
            let framework = framework_name(*framework, scenario);
            format!("stops waiting for {framework} to fail over")
        }
    };
    Some(words)
}

fn allocator_message(message: &ToAllocator, scenario: &Scenario) -> String {
    let name = |framework: &FrameworkId| framework_name(*framework, scenario);
    match message {
        ToAllocator::AddAgent { .. } => "adds an agent".into(),
        ToAllocator::SetAgentActive(_, true) => "offers an agent again".into(),
        ToAllocator::SetAgentActive(_, false) => "stops offering an agent".into(),
        ToAllocator::Convert { from, .. } => format!(
            "records a change to the reservations of {}",
            name(&from.framework)
        ),
        ToAllocator::ChangeSchedule => "hears of the new maintenance schedule".into(),
        ToAllocator::RemoveAgent(_) => "forgets an agent".into(),
        ToAllocator::AddFramework { framework, .. } => format!("adds {}", name(framework)),
        ToAllocator::ActivateFramework(framework) => {
            format!("puts {} back in line", name(framework))
        }
        ToAllocator::DeactivateFramework(framework) => {
            format!("takes {} out of the line", name(framework))
        }
        ToAllocator::RemoveFramework(framework) => format!("forgets {}", name(framework)),
        ToAllocator::Recover { returned, refuse } => {
            let framework = name(&returned.framework);
            let filter = filter_words(*refuse);
            format!("takes resources back from {framework} and sets {filter}")
        }
        ToAllocator::Suppress(framework) => format!("stops offering to {}", name(framework)),
        ToAllocator::Revive(framework) => format!("clears the filters of {}", name(framework)),
        ToAllocator::ChangeRole(role, _) => {
            let role = scenario.catalog.role_name(*role);
            format!("applies the change to role {role}")
        }
        ToAllocator::Run(trigger) => {
            let cause = cause_words(*trigger, scenario);
            format!("starts an allocation because {cause}")
        }
    }
}

fn ping(agent: AgentId, scenario: &Scenario) -> String {
    format!("checks on {}", scenario.agent(agent).name)
}

fn agent_message(message: &ToAgent, scenario: &Scenario) -> String {
    let name = |framework: FrameworkId| framework_name(framework, scenario);
    match message {
        ToAgent::Leader(leader) => leader_change(*leader).into(),
        ToAgent::Registered { .. } => "hears that it is registered".into(),
        ToAgent::Ping => "answers a ping".into(),
        ToAgent::RunTask { task, .. } => {
            format!(
                "receives a task of {}, for {}",
                name(task.id.framework),
                task.shape.label
            )
        }
        ToAgent::KillTask(task) => format!("is told to kill a task of {}", name(task.framework)),
        ToAgent::Acknowledged(update) => {
            format!(
                "hears that its {} update has been acknowledged",
                update.state.name()
            )
        }
        ToAgent::UpdateFramework(framework) => {
            format!("hears that {} has subscribed again", name(*framework))
        }
        ToAgent::ShutdownFramework(framework) => {
            format!("is told to shut {} down", name(*framework))
        }
        ToAgent::Shutdown => "is told to shut down, and comes back empty".into(),
        ToAgent::CheckpointResources { .. } => "records its reservations and volumes".into(),
        ToAgent::Probe(task, _) => {
            format!("has one of its tasks checked by {}", name(task.framework))
        }
        ToAgent::HostedSchedulerExited(_) => "sees the scheduler inside a task exit".into(),
        ToAgent::Drain => "is told to kill all its tasks".into(),
    }
}

fn agent_timer(timer: &AgentTimer, scenario: &Scenario) -> String {
    let name = |framework: FrameworkId| framework_name(framework, scenario);
    match timer {
        AgentTimer::Start => "starts".into(),
        AgentTimer::Register { .. } => "asks the master to register it".into(),
        AgentTimer::PingTimeout(_) => {
            "has had no ping for too long, and looks for the master again".into()
        }
        AgentTimer::ExecutorRegistered(executor) => {
            format!("registers an executor of {}", name(executor.framework))
        }
        AgentTimer::ExecutorFailed {
            executor,
            timed_out,
        } => {
            let framework = name(executor.framework);
            if *timed_out {
                format!("gives up on an executor of {framework}")
            } else {
                format!("sees an executor of {framework} exit at its start")
            }
        }
        AgentTimer::ExecutorIdle { executor, .. } => {
            format!("finds an executor of {} idle", name(executor.framework))
        }
        AgentTimer::TaskExited { task, .. } => {
            format!("sees a task of {} exit", name(task.framework))
        }
        AgentTimer::WorkerConnects(task) => {
            format!("has a worker of {} ready to call in", name(task.framework))
        }
        AgentTimer::HealthCheck { task, .. } => {
            format!("checks the health of a task of {}", name(task.framework))
        }
        AgentTimer::HostedSchedulerBooted(_) => "has booted the scheduler inside a task".into(),
        AgentTimer::ResendUpdate { .. } => "has had no acknowledgement of a status update".into(),
    }
}

fn driver_message(message: &ToDriver) -> String {
    match message {
        ToDriver::Start { .. } => "starts".into(),
        ToDriver::Stop => "stops".into(),
        ToDriver::HostEnded(_) => "dies with the task that it ran in".into(),
        ToDriver::Leader(leader) => leader_change(*leader).into(),
        ToDriver::Registered { .. } => "hears that it is subscribed".into(),
        ToDriver::Error { error, .. } => {
            format!("gets the error “{error}”, which aborts its driver")
        }
        ToDriver::Offers(_, offers) => {
            format!("looks at {}", counted(offers.len() as u64, "offer"))
        }
        ToDriver::Rescind(..) => "hears that an offer is rescinded".into(),
        ToDriver::StatusUpdate(update) => {
            format!("receives {} for one of its tasks", update.state.name())
        }
        ToDriver::AgentLost(..) => "hears that an agent is lost".into(),
        ToDriver::SendCall { call, .. } => format!("sends {}", call_words(call)),
        ToDriver::WorkerConnected(_) => "is joined by a worker".into(),
        ToDriver::ProbeAnswered {
            has_passed: true, ..
        } => "sees an instance pass a check".into(),
        ToDriver::ProbeAnswered { .. } => "sees an instance fail a check".into(),
        ToDriver::Deploy { .. } => "is given a new release of an app".into(),
        ToDriver::WorkerGone(_) => "loses a worker".into(),
        ToDriver::ServiceDue { instances, .. } | ToDriver::Scale { instances, .. } => {
            format!("is asked for {}", counted(*instances, "instance"))
        }
    }
}

fn driver_timer(timer: DriverTimer) -> &'static str {
    match timer {
        DriverTimer::RetrySubscribe { .. } => "sends SUBSCRIBE again",
        DriverTimer::Process { timer, .. } => match timer {
            ProcessTimer::WorkDue => "is given work",
            ProcessTimer::Scheduler(_) => "wakes up on a timer of its own",
            ProcessTimer::Reconcile(_) => "checks on its tasks",
            ProcessTimer::GiveUpOn(_) => "stops waiting for an unreachable task",
            ProcessTimer::OffersConsidered => {
                "finishes considering a batch of offers on its other thread"
            }
        },
    }
}

fn leader_change(leader: Option<Term>) -> &'static str {
    match leader {
        Some(_) => "learns of a new master",
        None => "learns that there is no master",
    }
}
