//! The words for messages, calls and events that the narration, the inspector and the plots share.
//!
//! A `*_name` function gives a label of a word or two, and a `*_words` function a phrase for use
//! inside a sentence. No match here has a wildcard, so that whatever is added to the protocol must
//! be given its words.

#![deny(clippy::wildcard_enum_match_arm)]

use crate::model::{Event, EventAction};
use crate::protocol::{
    Actor, AllocationTrigger, Call, Crash, MasterTimer, Message, Payload, RoleChange, Term, Timer,
    ToAgent, ToAllocator, ToDriver, ToMaster, ToPinger,
};
use crate::scenario::Scenario;
use crate::units::text::{counted, listed};
use crate::units::{AgentId, Duration, FrameworkId};

/// The words for an event name at most this many of its targets, and count the rest.
const MAX_NAMED_TARGETS: usize = 3;

/// The name that the scenario gives to the scheduler behind a registration.
pub fn framework_name(framework: FrameworkId, scenario: &Scenario) -> &str {
    &scenario.framework(framework.scheduler).name
}

/// An actor as the subject of a sentence: `The master`, or `node-1`.
pub fn subject(actor: Actor, scenario: &Scenario) -> String {
    let name = scenario.name_of(actor);
    match actor {
        Actor::Master | Actor::Allocator | Actor::Pinger | Actor::Script => format!("The {name}"),
        Actor::Agent(_) | Actor::Scheduler(_) => name.into(),
    }
}

/// A short name for whatever waits in a mailbox. All that is not a message is called `timer`.
pub fn payload_name(payload: &Payload) -> String {
    match payload {
        Payload::Message(message) => message_name(message),
        // This timer only carries a message that a rate limiter has held back.
        Payload::Timer(Timer::Master(MasterTimer::Throttled { message, .. })) => {
            master_message_name(message)
        }
        Payload::Timer(_)
        | Payload::Signal(..)
        | Payload::ScriptedEvent { .. }
        | Payload::Roll(_) => "timer".into(),
    }
}

/// A short name for a message, such as `ACCEPT`, `TASK_RUNNING` or `3 offers`.
pub fn message_name(message: &Message) -> String {
    match message {
        Message::Master(message) => master_message_name(message),
        Message::Allocator(message) => allocator_message_name(message).into(),
        Message::Pinger(ToPinger::Watch(_)) => "watch agent".into(),
        Message::Pinger(ToPinger::Forget(_)) => "stop watching agent".into(),
        Message::Pinger(ToPinger::Pong(_)) => "pong".into(),
        Message::Agent(_, message) => agent_message_name(message).into(),
        Message::Driver(_, message) => driver_message_name(message),
    }
}

fn master_message_name(message: &ToMaster) -> String {
    let name = match message {
        ToMaster::RegisterAgent(..) => "registration",
        ToMaster::AgentSocketClosed(_) | ToMaster::DriverSocketClosed { .. } => "socket closed",
        ToMaster::AgentUnresponsive(_) => "agent unresponsive",
        ToMaster::Subscribe(_) | ToMaster::FinishSubscribe(_) => "SUBSCRIBE",
        ToMaster::Call(_, call) => call.name(),
        ToMaster::FinishAccept { .. } => "ACCEPT",
        ToMaster::Allocated { grants, .. } => return counted(grants.len() as u64, "grant"),
        ToMaster::StatusUpdate { update, .. } => update.state.name(),
        ToMaster::ExecutorExited(_) => "executor exited",
        ToMaster::Operator(_) => "HTTP request",
    };
    name.into()
}

fn allocator_message_name(message: &ToAllocator) -> &'static str {
    match message {
        ToAllocator::AddAgent { .. } => "add agent",
        ToAllocator::AddFramework { .. } => "add framework",
        ToAllocator::DeactivateFramework(_) => "deactivate framework",
        ToAllocator::RemoveFramework(_) => "remove framework",
        ToAllocator::Recover { .. } => "recover resources",
        ToAllocator::Suppress(_) => "suppress",
        ToAllocator::Revive(_) => "revive",
        ToAllocator::Run(_) => "allocation run",
        ToAllocator::SetAgentActive(..)
        | ToAllocator::Convert { .. }
        | ToAllocator::ChangeSchedule
        | ToAllocator::RemoveAgent(_)
        | ToAllocator::ActivateFramework(_)
        | ToAllocator::ChangeRole(..) => "call",
    }
}

fn agent_message_name(message: &ToAgent) -> &'static str {
    match message {
        ToAgent::Leader(leader) => leader_change_name(*leader),
        ToAgent::Registered { .. } => "registered",
        ToAgent::CheckpointResources { .. } => "checkpoint resources",
        ToAgent::Probe(..) => "check",
        ToAgent::HostedSchedulerExited(_) => "scheduler exited",
        ToAgent::Ping => "ping",
        ToAgent::RunTask { .. } => "run task",
        ToAgent::KillTask(_) => "kill task",
        ToAgent::Acknowledged(_) => "acknowledgement",
        ToAgent::UpdateFramework(_) => "update-framework",
        ToAgent::ShutdownFramework(_) => "shut down framework",
        ToAgent::Shutdown => "shutdown",
        // A scenario's `drop` and `delay` know this message as a kill too.
        ToAgent::Drain => "kill",
    }
}

fn driver_message_name(message: &ToDriver) -> String {
    let name = match message {
        ToDriver::Start { .. } => "start",
        ToDriver::Stop => "stop",
        ToDriver::HostEnded(_) => "process ended",
        ToDriver::Leader(leader) => leader_change_name(*leader),
        ToDriver::Registered { .. } => "registered",
        ToDriver::Error { .. } => "error",
        ToDriver::Offers(_, offers) => return counted(offers.len() as u64, "offer"),
        ToDriver::Rescind(..) => "rescind",
        ToDriver::StatusUpdate(update) => update.state.name(),
        ToDriver::AgentLost(..) => "agent-lost",
        ToDriver::SendCall { call, .. } => call.name(),
        ToDriver::WorkerConnected(_) => "worker connected",
        ToDriver::ProbeAnswered {
            has_passed: true, ..
        } => "check passed",
        ToDriver::ProbeAnswered { .. } => "check failed",
        ToDriver::Deploy { .. } => "deploy",
        ToDriver::WorkerGone(_) => "worker gone",
        ToDriver::ServiceDue { .. } | ToDriver::Scale { .. } => "scale",
    };
    name.into()
}

fn leader_change_name(leader: Option<Term>) -> &'static str {
    match leader {
        Some(_) => "new master",
        None => "no master",
    }
}

/// The filter that refusing resources for this long installs: `a filter of 5 s`, or `no filter`.
pub fn filter_words(refuse: Duration) -> String {
    match refuse {
        Duration::ZERO => "no filter".into(),
        Duration::FOREVER => "a filter that never ends".into(),
        _ => format!("a filter of {}", refuse.in_words()),
    }
}

/// A scheduler's call, with what it carries: `DECLINE with no filter`.
pub fn call_words(call: &Call) -> String {
    let filter = |refuse: &Option<Duration>| filter_words(refuse.unwrap_or(Call::DEFAULT_REFUSAL));
    match call {
        Call::Accept {
            operations,
            tasks,
            refuse,
            ..
        } => {
            let mut parts: Vec<String> = Vec::new();
            for operation in operations {
                if parts.iter().all(|known| known != operation.name()) {
                    parts.push(operation.name().into());
                }
            }
            if parts.is_empty() || !tasks.is_empty() {
                parts.push(counted(tasks.len() as u64, "task"));
            }
            format!(
                "ACCEPT with {} and {} on the rest",
                parts.join(", "),
                filter(refuse)
            )
        }
        Call::Decline { refuse, .. } => format!("DECLINE with {}", filter(refuse)),
        Call::Acknowledge(update) => format!("ACKNOWLEDGE of {}", update.state.name()),
        Call::Reconcile(tasks) if tasks.is_empty() => "RECONCILE for all its tasks".into(),
        Call::Reconcile(tasks) => format!("RECONCILE for {}", counted(tasks.len() as u64, "task")),
        Call::Kill { .. } | Call::Revive | Call::Suppress | Call::Teardown => call.name().into(),
    }
}

/// Why an allocation ran, as a clause that can follow "since".
pub fn cause_words(trigger: AllocationTrigger, scenario: &Scenario) -> String {
    match trigger {
        AllocationTrigger::Interval => "the interval has passed".into(),
        AllocationTrigger::RoleChanged => "a weight or a quota has changed".into(),
        AllocationTrigger::ScheduleChanged => "the maintenance schedule has changed".into(),
        AllocationTrigger::AgentAdded(_) => "an agent has joined".into(),
        AllocationTrigger::FrameworkAdded(framework) => {
            format!("{} has subscribed", framework_name(framework, scenario))
        }
        AllocationTrigger::Revived(framework) => {
            format!("{} has revived", framework_name(framework, scenario))
        }
    }
}

/// What an event does to the `targets` drawn for it, as words that follow "The scenario".
pub fn event_words(event: &Event, targets: &[Actor], scenario: &Scenario) -> String {
    let whom = target_words(targets, scenario);
    let how_long = if event.duration == Duration::FOREVER {
        String::new()
    } else {
        format!(" for {}", event.duration.in_words())
    };
    match &event.action {
        EventAction::Pause => format!("pauses {whom}{how_long}"),
        EventAction::Slow(factor) => format!("slows {whom} down {factor} times{how_long}"),
        EventAction::Crash(Crash::PowerOff) => format!("cuts the power to {whom}{how_long}"),
        EventAction::Crash(Crash::Process | Crash::OutOfMemory) => {
            format!("takes {whom} down{how_long}")
        }
        EventAction::Partition => format!("cuts {whom} off from the network{how_long}"),
        EventAction::Heal if targets.is_empty() => "heals everything".into(),
        EventAction::Heal => format!("heals {whom}"),
        EventAction::Interfere(fault) => match fault.delay {
            Some(_) => format!("starts delaying messages{how_long}"),
            None => format!("starts dropping messages{how_long}"),
        },
        EventAction::FailTasks { count, .. } => {
            format!("fails {} of {whom}", counted(*count, "task"))
        }
        EventAction::Request => {
            let takes = event.duration.in_words();
            format!("sends the master a request that takes {takes}")
        }
        EventAction::AddAgents => "adds agents".into(),
        EventAction::Drain => format!("drains {whom}{how_long}"),
        EventAction::ChangeRole(role, change) => {
            let role = scenario.catalog.role_name(*role);
            match change {
                RoleChange::Weight(weight) => format!("sets the weight of {role} to {weight}"),
                RoleChange::Quota(_) => format!("changes the quota of {role}"),
            }
        }
        EventAction::Deploy { .. } => format!("gives an app of {whom} a new release"),
        EventAction::Roll { batch } => format!("begins to drain {whom}, {batch} at a time"),
        EventAction::Maintenance { notice, .. } => {
            format!(
                "schedules maintenance of {whom} in {}{how_long}",
                notice.in_words()
            )
        }
        EventAction::Scale { instances, .. } => format!("scales an app of {whom} to {instances}"),
    }
}

fn target_words(targets: &[Actor], scenario: &Scenario) -> String {
    if targets.is_empty() {
        return "nobody".into();
    }
    if targets.len() > MAX_NAMED_TARGETS
        && let Some(place) = place_filled_by(targets, scenario)
    {
        return format!("the {} of {place}", counted(targets.len() as u64, "agent"));
    }
    let names: Vec<&str> = targets
        .iter()
        .map(|actor| scenario.name_of(*actor))
        .collect();
    listed(&names, MAX_NAMED_TARGETS)
}

/// Such as `zone a`, if the targets are all of the agents that have one value of an attribute.
fn place_filled_by(targets: &[Actor], scenario: &Scenario) -> Option<String> {
    let first = scenario.agent(targets.first()?.agent()?);
    first.spec.attributes.0.iter().find_map(|(name, value)| {
        let is_there = |id: &AgentId| scenario.agent(*id).spec.attributes.get(name) == Some(value);
        let are_all_there = targets
            .iter()
            .all(|target| target.agent().is_some_and(|id| is_there(&id)));
        let is_filled =
            are_all_there && scenario.agent_ids().filter(is_there).count() == targets.len();
        is_filled.then(|| format!("{name} {value}"))
    })
}
