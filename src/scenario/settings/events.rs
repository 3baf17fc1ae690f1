//! The settings of a scripted event. Each kind of event reads only some of them.

use crate::model::settings::format::{CPUS, FRACTION, OR_FOREVER, PERIOD, POSITIVE, number};
use crate::model::settings::{settings, v};
use crate::model::{EventKind, INSTANCES, WEIGHT};
use crate::protocol::{MessageKind, TaskState};
use crate::scenario::Path;
use crate::units::{Attributes, Duration, ResourceSpec, Scalar, Time};

/// The kinds that act on some of their target's members.
const ON_ACTORS: &[&str] = &[
    EventKind::Pause.name(),
    EventKind::Slow.name(),
    EventKind::Crash.name(),
    EventKind::Restart.name(),
    EventKind::PowerOff.name(),
    EventKind::Partition.name(),
    EventKind::Drain.name(),
    EventKind::Roll.name(),
    EventKind::Maintenance.name(),
    EventKind::FailTask.name(),
    EventKind::Heal.name(),
    EventKind::Drop.name(),
    EventKind::Delay.name(),
];

/// The kinds that act on messages.
const ON_MESSAGES: &[&str] = &[EventKind::Drop.name(), EventKind::Delay.name()];

settings! {
    /// An event's entry, before its paths are resolved to actors.
    #[derive(Clone, Debug)]
    pub struct EventSettings {
        /// When it first happens.
        pub at: Time => AT.required();

        /// What happens.
        pub kind: Option<EventKind> => DO.named("do").required();

        /// `master`, `allocator`, agents or frameworks (all, a group or one member, such as
        /// agents.worker-3), a role, or a Marathon app. Messages are hit if it sends or receives
        /// them.
        pub target: Option<Path> => TARGET.wide();

        /// Narrows a target of agents to those that have all of these, such as zone:a.
        pub attributes: Attributes => ATTRIBUTES;

        /// How long it lasts. Unset means for good, except that a restart takes 1 s, or the
        /// master's `failover_time`, and a roll keeps each batch out for a minute.
        pub duration: Option<Duration> => FOR
            .named("for")
            .format(OR_FOREVER)
            .only_for(&[
                EventKind::Pause.name(),
                EventKind::Slow.name(),
                EventKind::Crash.name(),
                EventKind::Restart.name(),
                EventKind::PowerOff.name(),
                EventKind::Partition.name(),
                EventKind::Drain.name(),
                EventKind::Roll.name(),
                EventKind::Maintenance.name(),
                EventKind::Drop.name(),
                EventKind::Delay.name(),
                EventKind::Request.name(),
            ]);

        /// Acts on only this many of the target's members, drawn anew each time.
        pub pick: Option<u64> => PICK.format(POSITIVE).only_for(ON_ACTORS).advanced();

        /// Acts only on agents that are running a task of this framework.
        pub hosting: Option<Path> => HOSTING.only_for(ON_ACTORS).advanced();

        /// The kinds of message, joined by commas. Unset means all.
        pub message: Vec<MessageKind> => MESSAGE.only_for(ON_MESSAGES);

        /// Only status updates with this state.
        pub state: Option<TaskState> => STATE.only_for(ON_MESSAGES);

        /// Only messages from these.
        pub sender: Option<Path> => SENDER.only_for(ON_MESSAGES);

        /// Only messages to these.
        pub receiver: Option<Path> => RECEIVER.only_for(ON_MESSAGES);

        /// The chance that a matching message is hit.
        pub probability: f64 => PROBABILITY.format(FRACTION).or("1").only_for(ON_MESSAGES);

        /// How much later they arrive. Others may overtake them.
        pub by: Duration => BY.or("1secs").only_for(&[EventKind::Delay.name()]);

        /// How many messages, tasks or agents, each time. Unset means every message, or one task or
        /// agent.
        pub count: Option<u64> => COUNT
            .format(POSITIVE)
            .only_for(&[
                EventKind::Drop.name(),
                EventKind::Delay.name(),
                EventKind::FailTask.name(),
                EventKind::AddAgents.name(),
            ]);

        /// The number of the task to fail. Unset draws from those running.
        pub task: Option<u64> => TASK.only_for(&[EventKind::FailTask.name()]).advanced();

        /// Every message takes this many times as long to handle.
        pub factor: f64 => FACTOR.format(number(0.001, 1e9)).or("10").only_for(&[EventKind::Slow.name()]);

        /// The role's new weight.
        pub weight: f64 => WEIGHT
            .format(WEIGHT)
            .or("1")
            .only_for(&[EventKind::SetWeight.name()]);

        /// The role's new guarantee. Unset removes it.
        pub guarantee: ResourceSpec => GUARANTEE
            .only_since(v(0, 27))
            .only_for(&[EventKind::SetQuota.name()]);

        /// The role's new limit. Unset removes it.
        pub limit: ResourceSpec => LIMIT.only_since(v(1, 9)).only_for(&[EventKind::SetQuota.name()]);

        /// The app's new size. Unset means 1 for a scale, and no change for a deploy.
        pub instances: Option<u64> => INSTANCES
            .format(INSTANCES)
            .only_for(&[EventKind::Scale.name(), EventKind::Deploy.name()]);

        /// The CPUs for each instance of the new release. Unset means no change.
        pub cpus: Option<Scalar> => CPUS.format(CPUS).only_for(&[EventKind::Deploy.name()]);

        /// The memory for each instance of the new release. Unset means no change.
        pub mem: Option<Scalar> => MEM.only_for(&[EventKind::Deploy.name()]);

        /// Whether the new release ever passes its health and readiness checks.
        pub healthy: bool => HEALTHY.or("true").only_for(&[EventKind::Deploy.name()]);

        /// How many agents are drained at a time.
        pub batch: u64 => BATCH.format(POSITIVE).or("1").only_for(&[EventKind::Roll.name()]);

        /// From the event, which posts the schedule, to the start of the window.
        pub notice: Duration => NOTICE.or("5mins").only_for(&[EventKind::Maintenance.name()]);

        /// From the start of the window until the machines go down. With forever they stay up.
        pub down_after: Duration => DOWN_AFTER
            .format(OR_FOREVER)
            .or("0secs")
            .only_for(&[EventKind::Maintenance.name()]);

        /// It happens again at this period.
        pub every: Option<Duration> => EVERY.format(PERIOD);

        /// Stop after this many times.
        pub times: u64 => TIMES.format(POSITIVE).advanced().when_unset(|| u64::MAX);

        /// It does not happen after this time.
        pub until: Time => UNTIL.advanced().when_unset(|| Time::NEVER);

        /// Each time is later by a random part of this.
        pub jitter: Duration => JITTER.or("0secs").advanced();
    }
}
