//! Tasks that are in place at time 0. One that cannot be is noted, and left for its framework to launch,
//! so that a what-if may take its agent away.

use crate::units::Order;
use std::rc::Rc;

use crate::model::{FrameworkKind, Host};
use crate::protocol::TaskInfo;
use crate::scenario::check::Record;
use crate::scenario::{Path, Problems, Scenario};
use crate::units::text::{counted, listed};
use crate::units::{
    AgentId, Distribution, Duration, FrameworkId, IdMap, ResourceRequest, Resources, RoleId,
    SchedulerId, TaskId, Time,
};

/// The tasks of one app, one job, or one framework's workers.
struct Batch<'a> {
    entry: &'a Record,
    label: Rc<str>,
    need: ResourceRequest,
    duration: Distribution,
    /// How many its framework would have at time 0.
    most: u64,
    is_worker: bool,
}

struct Placer<'a> {
    scenario: &'a Scenario,
    /// By the name of each member and of each group.
    agents: IdMap<&'a str, Vec<AgentId>>,
    free: IdMap<AgentId, Resources>,
    tasks: Vec<TaskInfo>,
}

pub fn tasks(file: &Record, scenario: &Scenario, problems: &mut Problems) -> Vec<TaskInfo> {
    let mut placer = Placer {
        scenario,
        agents: IdMap::default(),
        free: IdMap::default(),
        tasks: Vec::new(),
    };
    let entries: IdMap<&str, &Record> = file
        .records("frameworks")
        .iter()
        .map(|entry| (entry.name(), entry))
        .collect();
    let mut number = 0;
    for (scheduler, member) in scenario.scheduler_ids().zip(&scenario.frameworks) {
        let Some(entry) = entries
            .get(&&*member.name)
            .or_else(|| entries.get(&&*member.group))
        else {
            continue;
        };
        let first = placer.tasks.len();
        for batch in batches(entry, scheduler, scenario)
            .iter()
            .filter(|batch| batch.entry.is_written("running_on"))
        {
            if member.start + member.spec.boot > Time::ZERO || member.spec.launched_by.is_some() {
                batch.entry.note(
                    "running_on",
                    "The framework is not up at time 0, so none of its tasks is in place.".into(),
                    problems,
                );
            } else {
                placer.place(batch, FrameworkId { number, scheduler }, first, problems);
            }
        }
        number += u32::from(placer.tasks.len() > first);
    }
    placer.tasks.order_by_key(|task| task.agent);
    placer.tasks
}

fn batches<'a>(entry: &'a Record, scheduler: SchedulerId, scenario: &Scenario) -> Vec<Batch<'a>> {
    let spec = &scenario.framework(scheduler).spec;
    let workers = |label: &str, need, most| {
        vec![Batch {
            entry,
            label: label.into(),
            need,
            duration: Distribution::Fixed(Duration::FOREVER),
            most,
            is_worker: true,
        }]
    };
    match &spec.kind {
        FrameworkKind::Spark(spark) => workers(
            "executor",
            spark.smallest_executor(),
            spark.cores_max / spark.executor_cores.unwrap_or(1),
        ),
        FrameworkKind::Jenkins(jenkins) => workers(
            "build-agent",
            jenkins.build_agent(jenkins.max_executors),
            u64::MAX,
        ),
        FrameworkKind::Marathon(marathon) => {
            let hosts: Vec<&Host> = scenario
                .frameworks
                .iter()
                .filter_map(|other| other.spec.launched_by.as_ref())
                .filter(|host| host.marathon == scheduler)
                .collect();
            let batches = entry
                .records("apps")
                .iter()
                .zip(&marathon.apps)
                .map(|(entry, app)| {
                    let size = app
                        .sizes
                        .iter()
                        .rfind(|(at, _)| *at == Time::ZERO)
                        .filter(|_| hosts.iter().all(|host| host.app != *app.name));
                    Batch {
                        entry,
                        label: app.name.clone(),
                        need: app.need.clone(),
                        duration: app.duration,
                        most: size.map_or(0, |(_, size)| *size),
                        is_worker: false,
                    }
                });
            batches.collect()
        }
        FrameworkKind::Custom(custom) => {
            let batches =
                entry
                    .records("work")
                    .iter()
                    .zip(&spec.work)
                    .filter_map(|(entry, work)| {
                        let stage = work.stages.first()?;
                        let is_there = work.at + work.stagger == Time::ZERO
                            && work.rate.is_none()
                            && custom.shared_executor.is_none();
                        Some(Batch {
                            entry,
                            label: work.name.clone(),
                            need: stage.need.clone(),
                            duration: stage.duration,
                            most: if is_there { stage.tasks } else { 0 },
                            is_worker: false,
                        })
                    });
            batches.collect()
        }
    }
}

impl Placer<'_> {
    fn agents_at(&mut self, path: &Path) -> Vec<AgentId> {
        if self.agents.is_empty() {
            for (id, agent) in self
                .scenario
                .agent_ids()
                .zip(&self.scenario.agents)
                .filter(|(_, agent)| agent.start == Time::ZERO)
            {
                for name in std::iter::once(&*agent.name)
                    .chain(Some(&*agent.group).filter(|group| **group != *agent.name))
                {
                    self.agents.get_or_default(name).push(id);
                }
            }
        }
        match path.keys()[..] {
            ["agents", name] => self.agents.get(&name).cloned().unwrap_or_default(),
            _ => Vec::new(),
        }
    }

    /// `first` is where the framework's tasks begin in the list.
    fn place(
        &mut self,
        batch: &Batch,
        framework: FrameworkId,
        first: usize,
        problems: &mut Problems,
    ) {
        let (scenario, before) = (self.scenario, self.tasks.len());
        let rng = scenario.rng(
            crate::protocol::Actor::Scheduler(framework.scheduler),
            "running tasks",
        );
        let (mut absent, mut full, mut surplus) = (Vec::new(), Vec::new(), 0);
        for path in batch.entry.get::<Vec<Path>>("running_on") {
            let agents = self.agents_at(&path);
            absent.extend(agents.is_empty().then(|| format!("`{path}`")));
            for agent in agents {
                if (self.tasks.len() - before) as u64 >= batch.most {
                    surplus += 1;
                    continue;
                }
                let Some((role, resources)) = self.take(agent, framework.scheduler, &batch.need)
                else {
                    full.push(&scenario.agent(agent).name);
                    continue;
                };
                let number = (self.tasks.len() - first) as u64;
                self.tasks.push(TaskInfo {
                    id: TaskId { framework, number },
                    agent,
                    role,
                    label: batch.label.clone(),
                    resources,
                    run_for: batch.duration.draw(&mut rng.for_item(number)),
                    fails: false,
                    executor: None,
                    connects_after: batch.is_worker.then_some(Duration::ZERO),
                    hosts: None,
                });
            }
        }
        let reasons = [
            (!absent.is_empty()).then(|| {
                format!("No agent that is up at time 0 is named {}, so no task is in place there.", listed(&absent, 3))
            }),
            (!full.is_empty()).then(|| {
                format!(
                    "There is no room on {} that the framework's roles may use, so {} will have to be launched.",
                    listed(&full, 3),
                    counted(full.len() as u64, "task")
                )
            }),
            (surplus > 0)
                .then(|| format!("This names {} more than can be in place at time 0.", counted(surplus, "task"))),
        ];
        reasons
            .into_iter()
            .flatten()
            .for_each(|reason| batch.entry.note("running_on", reason, problems));
    }

    /// Under a role that has a reservation on the agent, if one will do.
    fn take(
        &mut self,
        agent: AgentId,
        scheduler: SchedulerId,
        need: &ResourceRequest,
    ) -> Option<(RoleId, Resources)> {
        let scenario = self.scenario;
        let free = self
            .free
            .get_or_insert_with(agent, || scenario.agent(agent).spec.resources.clone());
        let choices = scenario
            .framework(scheduler)
            .spec
            .info
            .roles
            .iter()
            .filter_map(|&role| {
                let mut usable = free.only(|owner| scenario.catalog.may_use(role, owner));
                Some((role, usable.take(need).ok()?))
            });
        let (role, taken) = choices.min_by_key(|(_, taken)| taken.reserved().is_empty())?;
        *free -= &taken;
        Some((role, taken))
    }
}
