//! Events, each with the checks that its verb needs.

use crate::scenario::Scenario;
use crate::units::Order;
use std::rc::Rc;

use super::{MAX_AGENTS, time};
use crate::model::*;
use crate::protocol::{Actor, Crash, MessageKind, RoleChange};
use crate::scenario::check::Record;
use crate::scenario::{Path, Problems};
use crate::units::text::{grouped, natural_order};
use crate::units::{Catalog, Duration, Rng, Time, check_role_name, distinct};

const RESTART_TIME: Duration = Duration::from_secs(1);

fn schedule(entry: &Record, seed: u64) -> Schedule {
    Schedule {
        at: time(entry, "at").unwrap_or_default(),
        every: entry.get("every"),
        times: entry.get::<Option<_>>("times").unwrap_or(u64::MAX),
        until: time(entry, "until").unwrap_or(Time::NEVER),
        jitter: entry.get("jitter"),
        rng: Rng::new(seed, entry.name(), "event times"),
    }
}

/// Agents that an event adds are further members of their group, which start when it happens.
pub fn add_agents(
    file: &Record,
    agents: &mut Vec<Member<AgentSpec>>,
    catalog: &mut Catalog,
    problems: &mut Problems,
) {
    for entry in file
        .records("events")
        .iter()
        .filter(|entry| entry.get::<EventKind>("do") == EventKind::AddAgents)
    {
        let target = entry.get::<Path>("target");
        let Some(group) = file
            .records("agents")
            .iter()
            .find(|group| target.keys() == ["agents", group.name()])
        else {
            entry.error(
                "target",
                "Name the group that the new agents are like: agents.NAME.".into(),
                problems,
            );
            continue;
        };
        let (name, spec): (Rc<str>, _) =
            (group.name().into(), Rc::new(super::agent(group, catalog)));
        let taken = distinct(agents.iter().map(|agent| agent.name.clone()));
        let positions = group.get::<Option<u64>>("count").unwrap_or(1)..;
        let free = positions
            .map(|position| (position, format!("{name}-{}", position + 1)))
            .filter(|(_, name)| taken.binary_search(name).is_err());
        let (schedule, count) = (
            schedule(entry, file.get("seed")),
            entry.get::<Option<u64>>("count").unwrap_or(1),
        );
        let starts = schedule
            .times_until(time(file, "duration").unwrap_or_default())
            .flat_map(|start| (0..count).map(move |_| start));
        for (start, (position, member)) in starts.zip(free) {
            if agents.len() as u64 >= MAX_AGENTS {
                entry.error(
                    "count",
                    format!(
                        "This makes more than {} agents, which is the limit.",
                        grouped(MAX_AGENTS)
                    ),
                    problems,
                );
                break;
            }
            agents.push(Member {
                name: member,
                group: name.clone(),
                position,
                start,
                spec: spec.clone(),
            });
        }
        agents.order_by(|a, b| natural_order(&a.name, &b.name));
    }
}

struct Reading<'a> {
    entry: &'a Record,
    scenario: &'a Scenario,
    problems: &'a mut Problems,
}

pub fn event(
    entry: &Record,
    scenario: &Scenario,
    catalog: &mut Catalog,
    problems: &mut Problems,
) -> Event {
    let (verb, schedule) = (entry.get("do"), schedule(entry, scenario.seed));
    if schedule.every.is_some_and(|every| schedule.jitter > every) {
        entry.error(
            "jitter",
            "The jitter cannot be longer than `every`.".into(),
            problems,
        );
    }
    let mut reading = Reading {
        entry,
        scenario,
        problems,
    };
    let (action, targets) = reading.action(verb, catalog);
    let hosting = reading.actors("hosting").into_iter().map(Actor::scheduler);
    let hosting: Option<Vec<_>> = hosting.collect();
    if hosting.is_none() {
        entry.error(
            "hosting",
            "This needs a framework: frameworks.NAME.".into(),
            problems,
        );
    }
    let lasts = entry.get::<Option<Duration>>("for").unwrap_or(match verb {
        EventKind::Restart if targets == [Actor::Master] => scenario.master.failover_time,
        EventKind::Restart => RESTART_TIME,
        EventKind::Request => Duration::ZERO,
        _ => Duration::FOREVER,
    });
    Event {
        name: entry.name().into(),
        verb,
        action,
        schedule,
        targets: targets.into(),
        pick: entry.get("pick"),
        hosting: hosting.filter(|frameworks| !frameworks.is_empty()),
        lasts,
        rng: Rng::new(scenario.seed, entry.name(), "event draws"),
    }
}

impl Reading<'_> {
    fn actors(&mut self, key: &str) -> Vec<Actor> {
        let Some(path) = self.entry.get::<Option<Path>>(key) else {
            return Vec::new();
        };
        let actors = self.scenario.actors_at(&path);
        if actors.is_empty() {
            self.entry
                .error(key, self.scenario.nobody_at(&path), self.problems);
        }
        actors
    }

    /// The target, which must be under one of `lists`.
    fn target(&mut self, lists: &[&str], example: &str) -> Option<Path> {
        let target = self
            .entry
            .get::<Option<Path>>("target")
            .filter(|path| lists.contains(&&*path.0[0]));
        // An unreadable `do` has been reported already.
        if let Some(verb) = self
            .entry
            .get::<Option<EventKind>>("do")
            .filter(|_| target.is_none())
        {
            self.entry.error(
                "target",
                format!("`{}` needs a target like {example}.", verb.name()),
                self.problems,
            );
        }
        target
    }

    fn targets(&mut self, lists: &[&str], example: &str) -> Vec<Actor> {
        self.target(lists, example)
            .map_or_else(Vec::new, |_| self.actors("target"))
    }

    fn action(&mut self, verb: EventKind, catalog: &mut Catalog) -> (EventAction, Vec<Actor>) {
        const PROCESSES: &str = "master, agents.NAME or frameworks.NAME";
        let (entry, processes, any) = (
            self.entry,
            ["master", "agents", "frameworks"],
            ["master", "allocator", "agents", "frameworks"],
        );
        match verb {
            EventKind::Pause => (EventAction::Pause, self.targets(&any, PROCESSES)),
            EventKind::Slow => (
                EventAction::Slow(entry.get("factor")),
                self.targets(&any, PROCESSES),
            ),
            EventKind::Crash | EventKind::Restart => (
                EventAction::Crash(Crash::Process),
                self.targets(&processes, PROCESSES),
            ),
            EventKind::PowerOff => (
                EventAction::Crash(Crash::PowerOff),
                self.targets(&["agents"], "agents.NAME"),
            ),
            EventKind::Partition => (EventAction::Partition, self.targets(&processes, PROCESSES)),
            EventKind::Heal => (EventAction::Heal, self.actors("target")),
            EventKind::Drop | EventKind::Delay => (
                EventAction::Interfere(self.interference(verb)),
                self.actors("target"),
            ),
            EventKind::FailTask => {
                let action = EventAction::FailTasks {
                    count: entry.get::<Option<_>>("count").unwrap_or(1),
                    number: entry.get("task"),
                };
                (
                    action,
                    self.targets(&["agents", "frameworks"], "agents.NAME or frameworks.NAME"),
                )
            }
            EventKind::Request => (EventAction::Request, self.targets(&["master"], "master")),
            EventKind::AddAgents => (EventAction::AddAgents, Vec::new()),
            EventKind::Drain => (EventAction::Drain, self.targets(&["agents"], "agents.NAME")),
            EventKind::SetWeight | EventKind::SetQuota => (
                self.role_change(verb, catalog).unwrap_or(EventAction::Heal),
                Vec::new(),
            ),
            EventKind::Scale => self.scaling().unwrap_or((EventAction::Heal, Vec::new())),
        }
    }

    fn interference(&mut self, verb: EventKind) -> MessageFault {
        let (entry, names) = (self.entry, self.entry.get::<Vec<String>>("message"));
        MessageFault {
            kinds: MessageKind::ALL
                .iter()
                .copied()
                .filter(|kind| names.iter().any(|name| name == kind.name()))
                .collect(),
            state: entry.get::<String>("state").parse().ok(),
            senders: self.actors("sender"),
            receivers: self.actors("receiver"),
            count: entry.get::<Option<_>>("count").unwrap_or(u64::MAX),
            probability: entry.get("probability"),
            delay: (verb == EventKind::Delay).then(|| entry.get("by")),
        }
    }

    fn role_change(&mut self, verb: EventKind, catalog: &mut Catalog) -> Option<EventAction> {
        let path = self.target(&["roles"], "roles.NAME")?;
        let name = path.0[1..].join(".");
        check_role_name(&name)
            .map_err(|why| self.entry.error("target", why, self.problems))
            .ok()?;
        if catalog.find_role(&name).is_none() {
            self.entry.note(
                "target",
                format!("Nothing else in this scenario uses the role `{name}`."),
                self.problems,
            );
        }
        let change = match verb {
            EventKind::SetWeight => RoleChange::Weight(self.entry.get("weight")),
            _ => RoleChange::Quota(Box::new(super::quota(
                self.entry,
                &name,
                catalog,
                self.problems,
            ))),
        };
        Some(EventAction::ChangeRole(catalog.role(&name), change))
    }

    fn scaling(&mut self) -> Option<(EventAction, Vec<Actor>)> {
        let path = self.target(&["frameworks"], "frameworks.marathon.apps.NAME")?;
        let host = super::frameworks::host(&path, &self.scenario.frameworks)
            .map_err(|why| self.entry.error("target", why, self.problems))
            .ok()?;
        let FrameworkKind::Marathon(marathon) = &self.scenario.framework(host.marathon).spec.kind
        else {
            return None;
        };
        let app = marathon.apps.iter().position(|app| *app.name == host.app)?;
        Some((
            EventAction::Scale {
                app,
                instances: self.entry.get("instances"),
            },
            vec![Actor::Scheduler(host.marathon)],
        ))
    }
}
