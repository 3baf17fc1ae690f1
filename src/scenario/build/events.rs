//! Scripted events, each with the checks that its kind needs.
//!
//! A new kind of event needs its name in [`EventKind`], an arm in each of [`target_rule`] and
//! [`EventReader::action`], and a mention by those of [`EventSettings`] that it reads.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::Actors;
use super::hosts::{WorkloadRef, find_app};
use super::roles::{QuotaKeys, check_quota};
use crate::model::{
    Event, EventAction, EventKind, Key, MasterConfig, MessageFault, Schedule, SimConfig,
    resolve_quota,
};
use crate::protocol::{Actor, AppUpdate, Crash, RoleChange};
use crate::scenario::check::Record;
use crate::scenario::settings::{EventSettings, RunSettings, tables};
use crate::scenario::typed::{ActorPath, actors_at};
use crate::scenario::{EventOutline, Path, Problems};
use crate::units::{Attributes, Catalog, Duration, Rng, Scalar, check_role_name};

/// How long the restart of an agent or a framework takes, unless the event says.
const RESTART_TIME: Duration = Duration::from_secs(1);

/// How long a roll keeps each batch out, unless the event says.
const BATCH_TIME: Duration = Duration::from_secs(60);

/// A checked event whose actors are still paths. Each of them names at least one actor.
pub struct PlannedEvent {
    /// Complete but for its lists of actors, which are empty.
    event: Event,
    target: Option<Selector>,
    hosting: Option<Path>,
    sender: Option<Selector>,
    receiver: Option<Selector>,
}

/// The actors at a path, less any agent that lacks the attributes.
pub struct Selector {
    pub path: Path,
    attributes: Attributes,
}

/// The actors that each [`Selector`] has found, so that events with the same one share a list.
#[derive(Default)]
pub struct ActorLists(BTreeMap<String, Rc<[Actor]>>);

impl Selector {
    fn all_at(path: Path) -> Self {
        Self {
            path,
            attributes: Attributes::default(),
        }
    }

    /// A text that two selectors share only if they find the same actors.
    pub fn key(&self) -> String {
        format!("{}\n{}", self.path, self.attributes)
    }

    fn find(&self, config: &SimConfig) -> Rc<[Actor]> {
        let mut actors = actors_at(config, &self.path);
        actors.retain(|actor| match actor.agent() {
            Some(agent) => config
                .agent(agent)
                .spec
                .attributes
                .has_all(&self.attributes),
            None => true,
        });
        actors.into()
    }
}

impl ActorLists {
    fn of(&mut self, selector: Option<&Selector>, config: &SimConfig) -> Rc<[Actor]> {
        let Some(selector) = selector else {
            return Rc::default();
        };
        let list = self.0.entry(selector.key());
        list.or_insert_with(|| selector.find(config)).clone()
    }
}

impl PlannedEvent {
    pub fn name(&self) -> &str {
        &self.event.name
    }

    pub fn selectors(&self) -> impl Iterator<Item = &Selector> {
        [&self.target, &self.sender, &self.receiver]
            .into_iter()
            .flatten()
    }

    /// Fills in the actors, once the config has its agents and frameworks.
    pub fn resolve(self, config: &SimConfig, lists: &mut ActorLists) -> Event {
        let mut event = self.event;
        event.targets = lists.of(self.target.as_ref(), config);
        if let Some(path) = self.hosting {
            event.hosting = Some(lists.of(Some(&Selector::all_at(path)), config));
        }
        if let EventAction::Interfere(fault) = &mut event.action {
            fault.senders = lists.of(self.sender.as_ref(), config);
            fault.receivers = lists.of(self.receiver.as_ref(), config);
        }
        event
    }

    pub fn outline(self) -> EventOutline {
        EventOutline {
            name: self.event.name,
            kind: self.event.kind,
            schedule: self.event.schedule,
        }
    }
}

/// Checks every event. One that cannot be built has been reported, and is left out.
pub fn plan(
    file: &Record,
    run: &RunSettings,
    master: &MasterConfig,
    actors: &Actors,
    catalog: &mut Catalog,
    problems: &mut Problems,
) -> Vec<PlannedEvent> {
    let mut events = Vec::new();
    for entry in file.entries(&tables::EVENTS) {
        let reader = EventReader {
            entry,
            settings: &EventSettings::read(&entry.values),
            actors,
            catalog,
            problems,
        };
        if let Some(event) = reader.read(run.seed, master) {
            events.push(event);
        }
    }
    events
}

/// When the event with this name and these settings occurs.
pub fn schedule(name: &str, settings: &EventSettings, seed: u64) -> Schedule {
    Schedule {
        at: settings.at,
        every: settings.every,
        times: settings.times,
        until: settings.until,
        jitter: settings.jitter,
        rng: Rng::new(seed, name, "event times"),
    }
}

/// What the `target` of one kind of event must be.
struct TargetRule {
    /// The keys with which its path may start.
    roots: &'static [&'static str],
    /// What the error for any other path offers instead.
    example: &'static str,
}

impl TargetRule {
    fn admits(&self, target: Option<&Path>) -> bool {
        target.is_some_and(|path| self.roots.contains(&path.first()))
    }
}

const ANY_PROCESS: TargetRule = TargetRule {
    roots: &["master", "agents", "frameworks"],
    example: "master, agents.NAME or frameworks.NAME",
};

/// The allocator is an actor of its own, but lives in the master's process.
const ANY_ACTOR: TargetRule = TargetRule {
    roots: &["master", "allocator", "agents", "frameworks"],
    ..ANY_PROCESS
};

/// The rule for a kind of event, unless it can do without a target or checks its own.
fn target_rule(kind: EventKind) -> Option<TargetRule> {
    let rule = |roots, example| Some(TargetRule { roots, example });
    match kind {
        EventKind::Pause | EventKind::Slow => Some(ANY_ACTOR),
        EventKind::Crash | EventKind::Restart | EventKind::Partition => Some(ANY_PROCESS),
        EventKind::PowerOff | EventKind::Drain | EventKind::Roll | EventKind::Maintenance => {
            rule(&["agents"], "agents.NAME")
        }
        EventKind::FailTask => rule(&["agents", "frameworks"], "agents.NAME or frameworks.NAME"),
        EventKind::Request => rule(&["master"], "master"),
        EventKind::SetWeight | EventKind::SetQuota => rule(&["roles"], "roles.NAME"),
        EventKind::Scale | EventKind::Deploy => {
            rule(&["frameworks"], "frameworks.marathon.apps.NAME")
        }
        EventKind::Heal | EventKind::Drop | EventKind::Delay | EventKind::AddAgents => None,
    }
}

/// What an event does, and to whom.
struct TargetedAction {
    action: EventAction,
    /// The path of the actors that the engine applies the action to, if there are any.
    target: Option<Path>,
}

/// Builds and checks the event of one entry.
struct EventReader<'a> {
    entry: &'a Record,
    settings: &'a EventSettings,
    actors: &'a Actors,
    catalog: &'a mut Catalog,
    problems: &'a mut Problems,
}

impl EventReader<'_> {
    fn read(mut self, seed: u64, master: &MasterConfig) -> Option<PlannedEvent> {
        let settings = self.settings;
        if settings.every.is_some_and(|every| settings.jitter > every) {
            let message = "The jitter cannot be longer than `every`.";
            self.entry
                .error(EventSettings::JITTER, message, self.problems);
        }
        self.check_hosting();
        let Some(kind) = settings.kind else {
            // The `do` has been reported, but a target among the actors can still be checked.
            if ANY_ACTOR.admits(settings.target.as_ref()) {
                self.check_actors(EventSettings::TARGET);
            }
            return None;
        };
        if let Some(rule) = target_rule(kind)
            && !rule.admits(settings.target.as_ref())
        {
            self.reject_target(&format!("`{kind}` needs a target like {}.", rule.example));
            return None;
        }
        let TargetedAction { action, target } = self.action(kind)?;
        self.check_attributes(target.as_ref());
        if settings.target.is_none() {
            self.note_nothing_to_narrow();
        }

        let name = self.entry.name();
        let default_duration = default_duration(kind, target.as_ref(), master);
        let event = Event {
            name: name.into(),
            kind,
            action,
            schedule: schedule(name, settings, seed),
            targets: Rc::default(),
            pick: settings.pick,
            hosting: None,
            duration: settings.duration.unwrap_or(default_duration),
            rng: Rng::new(seed, name, "event draws"),
        };
        Some(PlannedEvent {
            event,
            target: target.map(|path| Selector {
                path,
                attributes: settings.attributes.clone(),
            }),
            hosting: settings.hosting.clone(),
            sender: settings.sender.clone().map(Selector::all_at),
            receiver: settings.receiver.clone().map(Selector::all_at),
        })
    }

    /// What this kind of event does. Its target has passed [`target_rule`].
    fn action(&mut self, kind: EventKind) -> Option<TargetedAction> {
        let settings = self.settings;
        let action = match kind {
            EventKind::Pause => EventAction::Pause,
            EventKind::Slow => EventAction::Slow(settings.factor),
            EventKind::Crash | EventKind::Restart => EventAction::Crash(Crash::Process),
            EventKind::PowerOff => EventAction::Crash(Crash::PowerOff),
            EventKind::Partition => EventAction::Partition,
            EventKind::Heal => EventAction::Heal,
            EventKind::Drop => self.interference(None),
            EventKind::Delay => self.interference(Some(settings.by)),
            EventKind::FailTask => EventAction::FailTasks {
                count: settings.count.unwrap_or(1),
                number: settings.task,
            },
            EventKind::Request => EventAction::Request,
            EventKind::Drain => EventAction::Drain,
            EventKind::Roll => EventAction::Roll {
                batch: settings.batch,
            },
            EventKind::Maintenance => EventAction::Maintenance {
                notice: settings.notice,
                down_after: settings.down_after,
            },
            // The targets of the remaining kinds are not actors.
            EventKind::AddAgents => {
                return Some(TargetedAction {
                    action: EventAction::AddAgents,
                    target: None,
                });
            }
            EventKind::SetWeight | EventKind::SetQuota => return self.role_change(kind),
            EventKind::Scale | EventKind::Deploy => return self.app_change(kind),
        };
        self.check_actors(EventSettings::TARGET);
        Some(TargetedAction {
            action,
            target: settings.target.clone(),
        })
    }

    fn interference(&mut self, delay: Option<Duration>) -> EventAction {
        self.check_actors(EventSettings::SENDER);
        self.check_actors(EventSettings::RECEIVER);
        EventAction::Interfere(MessageFault {
            kinds: self.settings.message.clone(),
            state: self.settings.state,
            senders: Rc::default(),
            receivers: Rc::default(),
            count: self.settings.count.unwrap_or(u64::MAX),
            probability: self.settings.probability,
            delay,
        })
    }

    fn role_change(&mut self, kind: EventKind) -> Option<TargetedAction> {
        let settings = self.settings;
        // A role's name may hold dots, which the path has taken for separators.
        let name = settings.target.as_ref()?.keys()[1..].join(".");
        if let Err(error) = check_role_name(&name) {
            self.reject_target(&error.to_string());
            return None;
        }
        if self.catalog.find_role(&name).is_none() {
            let message = format!("Nothing else in this scenario uses the role `{name}`.");
            self.entry
                .note(EventSettings::TARGET, &message, self.problems);
        }
        let change = if kind == EventKind::SetWeight {
            RoleChange::Weight(settings.weight)
        } else {
            let quota = resolve_quota(&settings.guarantee, &settings.limit, self.catalog);
            let keys = QuotaKeys {
                guarantee: EventSettings::GUARANTEE,
                limit: EventSettings::LIMIT,
            };
            check_quota(self.entry, keys, &name, &quota, self.catalog, self.problems);
            RoleChange::Quota(Box::new(quota))
        };
        Some(TargetedAction {
            action: EventAction::ChangeRole(self.catalog.intern_role(&name), change),
            target: None,
        })
    }

    fn app_change(&mut self, kind: EventKind) -> Option<TargetedAction> {
        let settings = self.settings;
        let found = find_app(settings.target.as_ref()?, &self.actors.frameworks);
        let app = found
            .inspect_err(|message| self.reject_target(message))
            .ok()?;
        let action = if kind == EventKind::Scale {
            EventAction::Scale {
                app: app.index,
                instances: settings.instances.unwrap_or(1),
            }
        } else {
            self.check_release(&app);
            let update = AppUpdate {
                instances: settings.instances,
                cpus: settings.cpus,
                mem: settings.mem,
                is_healthy: settings.healthy,
            };
            EventAction::Deploy {
                app: app.index,
                update,
            }
        };
        Some(TargetedAction {
            action,
            target: Some(app.framework_path()),
        })
    }

    fn check_release(&mut self, target: &WorkloadRef) {
        let app = &target.spec.services()[target.index];
        for key in [EventSettings::CPUS, EventSettings::MEM] {
            let message = match self.entry.get(key) {
                None => continue,
                Some(_) if app.is_resident() => {
                    "Marathon does not let an app with a volume change its size."
                }
                Some(_) if app.is_pod() => "A pod's size is that of its `containers`.",
                Some(Scalar::ZERO) => "A new release must ask for more than 0.",
                Some(_) => continue,
            };
            self.entry.error(key, message, self.problems);
        }
        if self.settings.at < app.scalings[0].at {
            let message = format!(
                "`{}` has no instances yet, so this only changes its first release.",
                app.name
            );
            self.entry.note(EventSettings::AT, &message, self.problems);
        }
        if !self.settings.healthy && !app.checks.has_any() {
            let message = format!(
                "`{}` has no `health_check` or `readiness_check`, so Marathon takes any instance \
                 that runs to be healthy.",
                app.name
            );
            self.entry
                .note(EventSettings::HEALTHY, &message, self.problems);
        }
    }

    /// Reports `attributes` that have no agents to narrow, or that leave none.
    fn check_attributes(&mut self, target: Option<&Path>) {
        let wanted = &self.settings.attributes;
        if wanted.0.is_empty() {
            return;
        }
        let message = match target.and_then(ActorPath::parse) {
            Some(ActorPath::Agents(name)) => {
                let mut ranges = self.actors.agents.ranges().iter();
                let has_match = ranges.any(|range| {
                    let is_named = name
                        .is_none_or(|name| *range.group == *name || range.member(name).is_some());
                    is_named && range.spec.attributes.has_all(wanted)
                });
                if has_match {
                    return;
                }
                "No agent of the target has these attributes."
            }
            _ => "This needs a target like agents or agents.NAME.",
        };
        self.entry
            .error(EventSettings::ATTRIBUTES, message, self.problems);
    }

    fn note_nothing_to_narrow(&mut self) {
        let message = "This has no effect without a `target`.";
        if self.settings.pick.is_some() {
            self.entry.note(EventSettings::PICK, message, self.problems);
        }
        if self.settings.hosting.is_some() {
            self.entry
                .note(EventSettings::HOSTING, message, self.problems);
        }
    }

    fn reject_target(&mut self, message: &str) {
        self.entry
            .error(EventSettings::TARGET, message, self.problems);
    }

    fn check_hosting(&mut self) {
        let Some(path) = &self.settings.hosting else {
            return;
        };
        if let Err(message) = self.actors.check_path(path) {
            self.entry
                .error(EventSettings::HOSTING, &message, self.problems);
        } else if !matches!(ActorPath::parse(path), Some(ActorPath::Frameworks(_))) {
            let message = "This needs a framework: frameworks.NAME.";
            self.entry
                .error(EventSettings::HOSTING, message, self.problems);
        }
    }

    /// Reports a path that is given, and names no actor.
    fn check_actors(&mut self, key: Key<Option<Path>>) {
        if let Some(path) = self.entry.get(key)
            && let Err(message) = self.actors.check_path(&path)
        {
            self.entry.error(key, &message, self.problems);
        }
    }
}

/// How long an event lasts if it has no `for`.
fn default_duration(kind: EventKind, target: Option<&Path>, master: &MasterConfig) -> Duration {
    let is_of_master = target.and_then(ActorPath::parse) == Some(ActorPath::Master);
    match kind {
        EventKind::Restart if is_of_master => master.failover_time,
        EventKind::Restart => RESTART_TIME,
        EventKind::Roll => BATCH_TIME,
        EventKind::Request => Duration::ZERO,
        _ => Duration::FOREVER,
    }
}
