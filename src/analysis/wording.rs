//! Messages and reasons, in words.

use crate::model::{Event, EventAction};
use crate::protocol::*;
use crate::scenario::Scenario;
use crate::units::text::{counted, listed};
use crate::units::{Duration, FrameworkId};

pub fn framework_name(framework: FrameworkId, scenario: &Scenario) -> &str {
    &scenario.framework(framework.scheduler).name
}

/// As the subject of a sentence.
pub fn subject(actor: Actor, scenario: &Scenario) -> String {
    let name = scenario.name_of(actor);
    if actor.agent().is_none() && actor.scheduler().is_none() {
        format!("The {name}")
    } else {
        name.into()
    }
}

/// A short name for whatever waits in a mailbox.
pub fn payload_name(payload: &Payload) -> String {
    match payload {
        Payload::Message(message) => message_name(message),
        Payload::Timer(Timer::Master(MasterTimer::Released { message, .. })) => {
            message_name(&Message::Master((**message).clone()))
        }
        Payload::Timer(_) | Payload::Signal(..) | Payload::ScriptedEvent { .. } => "timer".into(),
    }
}

/// A short name for a message that passes between two actors.
pub fn message_name(message: &Message) -> String {
    let name = match message {
        Message::Master(ToMaster::Call(_, call))
        | Message::Driver(_, ToDriver::Send { call, .. }) => call.name(),
        Message::Master(ToMaster::Status { update, .. })
        | Message::Driver(_, ToDriver::Status(update)) => update.state.name(),

        Message::Master(ToMaster::Subscribe(_) | ToMaster::FinishSubscribe(_)) => "SUBSCRIBE",
        Message::Master(ToMaster::FinishAccept { .. }) => "ACCEPT",
        Message::Master(ToMaster::RegisterAgent(..)) => "registration",
        Message::Master(ToMaster::Allocated { grants, .. }) => {
            return counted(grants.len() as u64, "grant");
        }
        Message::Master(ToMaster::ExecutorExited(_)) => "executor exited",
        Message::Master(ToMaster::SocketClosed { .. } | ToMaster::AgentSocketClosed(_)) => {
            "socket closed"
        }
        Message::Allocator(ToAllocator::AddAgent { .. }) => "add agent",
        Message::Allocator(ToAllocator::AddFramework { .. }) => "add framework",
        Message::Allocator(ToAllocator::DeactivateFramework(_)) => "deactivate framework",
        Message::Allocator(ToAllocator::RemoveFramework(_)) => "remove framework",
        Message::Allocator(ToAllocator::Recover { .. }) => "recover resources",
        Message::Allocator(ToAllocator::Suppress(_)) => "suppress",
        Message::Allocator(ToAllocator::Revive(_)) => "revive",
        Message::Allocator(ToAllocator::Run(_)) => "allocation run",
        Message::Agent(_, ToAgent::Registered { .. })
        | Message::Driver(_, ToDriver::Registered { .. }) => "registered",
        Message::Agent(_, ToAgent::RunTask { .. }) => "run task",
        Message::Agent(_, ToAgent::Kill(_)) => "kill task",
        Message::Agent(_, ToAgent::Acknowledged(_)) => "acknowledgement",
        Message::Agent(_, ToAgent::ShutdownFramework(_)) => "shut down framework",
        Message::Driver(_, ToDriver::Offers(_, offers)) => {
            return counted(offers.len() as u64, "offer");
        }
        Message::Driver(_, ToDriver::Rescind(..)) => "rescind",
        Message::Driver(_, ToDriver::WorkerConnected(_)) => "worker connected",
        Message::Driver(_, ToDriver::WorkerGone(_)) => "worker gone",
        Message::Driver(_, ToDriver::Start { .. }) => "start",
        Message::Driver(_, ToDriver::HostEnded(_)) => "process ended",
        Message::Master(ToMaster::Operate(_)) => "HTTP request",
        Message::Agent(_, ToAgent::Leader(Some(_)))
        | Message::Driver(_, ToDriver::Leader(Some(_))) => "new master",
        Message::Agent(_, ToAgent::Leader(None)) | Message::Driver(_, ToDriver::Leader(None)) => {
            "no master"
        }
        Message::Pinger(ToPinger::Pong(_)) => "pong",

        Message::Allocator(_) => "call",
        _ => message.kind().map_or("timer", MessageKind::name),
    };
    name.into()
}

pub fn filter_words(refuse: Duration) -> String {
    match refuse {
        Duration::ZERO => "no filter".into(),
        Duration::FOREVER => "a filter that never ends".into(),
        _ => format!("a filter of {}", refuse.in_words()),
    }
}

pub fn call_words(call: &Call) -> String {
    let filter = |refuse: &Option<Duration>| filter_words(refuse.unwrap_or(Call::DEFAULT_REFUSAL));
    match call {
        Call::Accept { tasks, refuse, .. } => {
            format!(
                "ACCEPT with {} and {} on the rest",
                counted(tasks.len() as u64, "task"),
                filter(refuse)
            )
        }
        Call::Decline { refuse, .. } => format!("DECLINE with {}", filter(refuse)),
        Call::Acknowledge(update) => format!("ACKNOWLEDGE of {}", update.state.name()),
        Call::Reconcile(tasks) if tasks.is_empty() => "RECONCILE for all its tasks".into(),
        Call::Reconcile(tasks) => format!("RECONCILE for {}", counted(tasks.len() as u64, "task")),
        _ => call.name().into(),
    }
}

pub fn cause_words(cause: AllocationTrigger, scenario: &Scenario) -> String {
    match cause {
        AllocationTrigger::Interval => "the interval has passed".into(),
        AllocationTrigger::RoleChanged => "a weight or a quota has changed".into(),
        AllocationTrigger::AgentAdded(_) => "an agent has joined".into(),
        AllocationTrigger::FrameworkAdded(framework) => {
            format!("{} has subscribed", framework_name(framework, scenario))
        }
        AllocationTrigger::Revived(framework) => {
            format!("{} has revived", framework_name(framework, scenario))
        }
    }
}

/// What the scenario does, as the rest of a sentence.
pub fn event_words(event: &Event, targets: &[Actor], scenario: &Scenario) -> String {
    let names: Vec<&str> = targets
        .iter()
        .map(|actor| scenario.name_of(*actor))
        .collect();
    let whom = if names.is_empty() {
        "nobody".into()
    } else {
        listed(&names, 3)
    };
    let lasts = if event.lasts == Duration::FOREVER {
        String::new()
    } else {
        format!(" for {}", event.lasts.in_words())
    };
    match &event.action {
        EventAction::Pause => format!("pauses {whom}{lasts}"),
        EventAction::Slow(factor) => format!("slows {whom} down {factor} times{lasts}"),
        EventAction::Crash(Crash::PowerOff) => format!("powers {whom} off{lasts}"),
        EventAction::Crash(_) => format!("takes {whom} down{lasts}"),
        EventAction::Partition => format!("cuts {whom} off{lasts}"),
        EventAction::Heal => format!(
            "heals {}",
            if names.is_empty() {
                "everything"
            } else {
                &whom
            }
        ),
        EventAction::Interfere(rule) => {
            format!(
                "starts {} messages{lasts}",
                if rule.delay.is_some() {
                    "delaying"
                } else {
                    "dropping"
                }
            )
        }
        EventAction::FailTasks { count, .. } => {
            format!("fails {} of {whom}", counted(*count, "task"))
        }
        EventAction::Request => format!(
            "sends the master a request that takes {}",
            event.lasts.in_words()
        ),
        EventAction::AddAgents => "adds agents".into(),
        EventAction::Drain => format!("drains {whom}{lasts}"),
        EventAction::ChangeRole(role, RoleChange::Weight(weight)) => {
            format!(
                "sets the weight of {} to {weight}",
                scenario.catalog.role_name(*role)
            )
        }
        EventAction::ChangeRole(role, RoleChange::Quota(_)) => {
            format!("changes the quota of {}", scenario.catalog.role_name(*role))
        }
        EventAction::Scale { instances, .. } => format!("scales an app of {whom} to {instances}"),
    }
}
