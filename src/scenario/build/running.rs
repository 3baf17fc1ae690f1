//! The tasks that `running_on` puts in place at time 0.
//!
//! A task that cannot be in place gets a note rather than an error, and is left for its framework
//! to launch. That way a what-if may take its agent away.
//!
//! Whether a task fits depends on those placed before it, so they are placed one by one. They are
//! counted first. If there are many, a file that is only being checked goes without their notes.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::hosts::HostedFrameworks;
use super::roster::index_of;
use super::{Actors, Purpose};
use crate::allocator::eligibility::Eligibility;
use crate::model::{
    AgentSpec, App, CustomSpec, FrameworkKind, FrameworkSpec, Member, SimConfig, Work, Workload,
};
use crate::protocol::{Actor, MAX_TASKS, TaskInfo, TaskShape, TaskShapes};
use crate::scenario::check::Record;
use crate::scenario::settings::{RunningSettings, tables};
use crate::scenario::typed::ActorPath;
use crate::scenario::{Path, Problems};
use crate::units::text::{counted, grouped, listed, natural_order};
use crate::units::{
    AgentId, Distribution, Duration, FrameworkId, Order, ResourceRequest, Resources, RoleId,
    SchedulerId, TaskId, Time, WorkloadIndex,
};

/// The most names that one note lists.
const MAX_NAMES_LISTED: usize = 3;

/// A check places the tasks only if that takes no more tries than this.
const MAX_TRIES_WHEN_CHECKING: u64 = 2000;
/// The most agents that all `running_on` settings may name, counting again for each framework.
const MAX_TRIES: u64 = 5_000_000;

/// The tasks that one framework has in place. There is at least one.
pub struct RunningTasks {
    framework: String,
    /// In the order of their numbers.
    tasks: Vec<PlacedTask>,
}

struct PlacedTask {
    agent: String,
    template: Rc<TaskTemplate>,
    booking: Booking,
}

/// The resources that a task holds, and the role that they are allocated to.
struct Booking {
    role: RoleId,
    resources: Resources,
}

/// What the tasks of one app, one job, or one framework's workers have in common.
struct TaskTemplate {
    label: Rc<str>,
    need: ResourceRequest,
    duration: Distribution,
    /// This is unset for Spark's executors and Jenkins's build agents, which connect to their
    /// scheduler and are given work by it.
    workload: Option<WorkloadIndex>,
    /// How many of them their framework would have at time 0.
    max_count: u64,
}

/// Places the tasks of every framework, in natural order of the frameworks' names.
pub fn place(
    file: &Record,
    config: &SimConfig,
    actors: &Actors,
    hosted: &[HostedFrameworks],
    purpose: Purpose,
    problems: &mut Problems,
) -> Vec<RunningTasks> {
    let Some(tries) = count_tries(file, actors, problems) else {
        return Vec::new();
    };
    if purpose == Purpose::Checking && tries > MAX_TRIES_WHEN_CHECKING {
        return Vec::new();
    }
    let mut frameworks = Vec::new();
    for entry in file.entries(&tables::FRAMEWORKS) {
        if let Some(range) = actors.frameworks.range_of_entry(entry.name())
            && task_entries(entry, &range.spec.kind)
                .iter()
                .any(has_running_on)
        {
            frameworks.extend(range.members().map(|member| (member, entry)));
        }
    }
    frameworks.order_by(|(left, _), (right, _)| natural_order(&left.name, &right.name));

    let mut placer = Placer {
        config,
        actors,
        hosted,
        free: BTreeMap::new(),
    };
    let mut running = Vec::new();
    for (framework, entry) in frameworks {
        let tasks = placer.place_framework(entry, &framework, problems);
        if !tasks.is_empty() {
            running.push(RunningTasks {
                framework: framework.name,
                tasks,
            });
        }
    }
    running
}

/// Counts the agents on which a task would be tried. Past a limit, it reports that instead.
fn count_tries(file: &Record, actors: &Actors, problems: &mut Problems) -> Option<u64> {
    let mut tries = 0;
    let mut tasks = 0;
    for entry in file.entries(&tables::FRAMEWORKS) {
        let Some(range) = actors.frameworks.range_of_entry(entry.name()) else {
            continue;
        };
        for (index, task_entry) in task_entries(entry, &range.spec.kind).iter().enumerate() {
            if !has_running_on(task_entry) {
                continue;
            }
            let paths = RunningSettings::read(&task_entry.values).running_on;
            let agents: u64 = paths.iter().map(|path| actors.count_at(path)).sum();
            tries += range.member_count() * agents;
            tasks +=
                range.member_count() * agents.min(TaskTemplate::new(&range.spec, index).max_count);
            let excess = if tasks > MAX_TASKS as u64 {
                format!("puts more than {} tasks in place", grouped(MAX_TASKS))
            } else if tries > MAX_TRIES {
                format!("names more than {} agents", grouped(MAX_TRIES))
            } else {
                continue;
            };
            let message = format!("Over all the frameworks, this {excess}, which is the limit.");
            task_entry.error(RunningSettings::RUNNING_ON, &message, problems);
            return None;
        }
    }
    Some(tries)
}

/// Gives the placed tasks their ids and durations, once the config has its agents and frameworks.
/// They come in order of id.
pub fn resolve(running: Vec<RunningTasks>, config: &SimConfig) -> Vec<Rc<TaskInfo>> {
    let mut infos = Vec::new();
    for (RunningTasks { framework, tasks }, number) in running.into_iter().zip(0..) {
        let scheduler = SchedulerId::at(index_of(&config.frameworks, &framework));
        let framework = FrameworkId { number, scheduler };
        let rng = config.rng(Actor::Scheduler(scheduler), "running tasks");
        let mut shapes = TaskShapes::default();
        for (task, number) in tasks.into_iter().zip(0..) {
            let connects_after = if task.template.workload.is_none() {
                Some(Duration::ZERO)
            } else {
                None
            };
            let shape = TaskShape {
                role: task.booking.role,
                label: task.template.label.clone(),
                workload: task.template.workload,
                resources: task.booking.resources,
                connects_after,
                health_check: None,
            };
            infos.push(TaskInfo {
                id: TaskId { framework, number },
                agent: AgentId::at(index_of(&config.agents, &task.agent)),
                shape: shapes.share(shape),
                run_for: task.template.duration.draw(&mut rng.for_item(number)),
                fails: false,
                executor: None,
                hosts: None,
                startup_time: Duration::ZERO,
            });
        }
    }
    infos.into_iter().map(Rc::new).collect()
}

/// The entries on which a kind of framework takes `running_on`: its jobs, its apps, or its own.
fn task_entries<'a>(framework: &'a Record, kind: &FrameworkKind) -> &'a [Record] {
    match kind {
        FrameworkKind::Custom(_) => framework.entries(&tables::CUSTOM_WORK),
        FrameworkKind::Marathon(_) => framework.entries(&tables::APPS),
        FrameworkKind::Jenkins(_) | FrameworkKind::Spark(_) => std::slice::from_ref(framework),
    }
}

fn has_running_on(entry: &Record) -> bool {
    entry.is_written(RunningSettings::RUNNING_ON)
}

impl TaskTemplate {
    /// The template of the tasks of one of the framework's [`task_entries`].
    fn new(framework: &FrameworkSpec, index: usize) -> Self {
        let workload = WorkloadIndex::at(index);
        match &framework.kind {
            FrameworkKind::Custom(custom) => {
                Self::for_job(&framework.work[index], workload, custom)
            }
            FrameworkKind::Jenkins(jenkins) => {
                let need = jenkins.build_agent_request(jenkins.max_executors);
                Self::for_workers("build-agent", need, u64::MAX)
            }
            FrameworkKind::Marathon(marathon) => Self::for_app(&marathon.apps[index], workload),
            FrameworkKind::Spark(spark) => {
                let max_count = spark.cores_max / spark.executor_cores.unwrap_or(1);
                Self::for_workers("executor", spark.smallest_executor(), max_count)
            }
        }
    }

    fn for_workers(label: &str, need: ResourceRequest, max_count: u64) -> Self {
        Self {
            label: label.into(),
            need,
            duration: Distribution::Fixed(Duration::FOREVER),
            workload: None,
            max_count,
        }
    }

    /// The tasks of a job's first stage. None can be in place unless the job is there at time 0 and
    /// each task has an executor of its own.
    fn for_job(work: &Work, index: WorkloadIndex, custom: &CustomSpec) -> Self {
        let stage = &work.stages[0];
        let is_there_at_start =
            work.at + work.stagger == Time::ZERO && work.rate.is_none() && work.listed.is_none();
        let can_be_in_place = is_there_at_start && custom.shared_executor.is_none();
        Self {
            label: work.name.clone(),
            need: stage.need.clone(),
            duration: stage.duration,
            workload: Some(index),
            max_count: if can_be_in_place { stage.tasks } else { 0 },
        }
    }

    fn for_app(app: &App, index: WorkloadIndex) -> Self {
        let at_start = app.scalings.iter().rfind(|own| own.at == Time::ZERO);
        Self {
            label: app.name.clone(),
            need: app.need.clone(),
            duration: app.duration,
            workload: Some(index),
            max_count: at_start.map_or(0, |scaling| scaling.instances),
        }
    }
}

/// Books tasks on agents, and keeps track of what is left.
struct Placer<'a> {
    config: &'a SimConfig,
    actors: &'a Actors,
    hosted: &'a [HostedFrameworks],
    /// What is left on each agent that has been named so far, by the agent's name.
    free: BTreeMap<String, Resources>,
}

impl Placer<'_> {
    fn place_framework(
        &mut self,
        entry: &Record,
        framework: &Member<FrameworkSpec>,
        problems: &mut Problems,
    ) -> Vec<PlacedTask> {
        let spec = &framework.spec;
        let is_hosted = self.hosted.iter().any(|own| Rc::ptr_eq(&own.spec, spec));
        let is_up_at_start = !is_hosted && framework.start + spec.boot == Time::ZERO;

        let mut tasks = Vec::new();
        for (index, task_entry) in task_entries(entry, &spec.kind).iter().enumerate() {
            if !has_running_on(task_entry) {
                continue;
            }
            if spec.services().get(index).is_some_and(App::is_resident) {
                let message = "An app with a volume has to reserve it first, so none of its \
                               instances is in place at time 0.";
                task_entry.note(RunningSettings::RUNNING_ON, message, problems);
                continue;
            }
            if !is_up_at_start {
                let message =
                    "The framework is not up at time 0, so none of its tasks is in place.";
                task_entry.note(RunningSettings::RUNNING_ON, message, problems);
                continue;
            }
            let mut template = TaskTemplate::new(spec, index);
            // Tasks that are other frameworks' processes have to be launched.
            let mut hosts = self.hosted.iter().map(|hosted| &hosted.host);
            if hosts.any(|host| host.framework == framework.name && host.index == index) {
                template.max_count = 0;
            }
            let roles = match spec.services().get(index) {
                Some(app) => spec.roles_of(Workload::Service(app)),
                None => &spec.default_roles,
            };
            tasks.extend(self.place_entry(task_entry, &Rc::new(template), roles, problems));
        }
        tasks
    }

    /// Places a task on each agent that the entry's `running_on` names, as far as it can.
    fn place_entry(
        &mut self,
        entry: &Record,
        template: &Rc<TaskTemplate>,
        roles: &[RoleId],
        problems: &mut Problems,
    ) -> Vec<PlacedTask> {
        let mut tasks = Vec::new();
        let mut misses = Misses::default();
        for path in RunningSettings::read(&entry.values).running_on {
            let agents = self.agents_up_at_start(&path);
            if agents.is_empty() {
                misses.absent_paths.push(format!("`{path}`"));
            }
            for agent in agents {
                if tasks.len() as u64 >= template.max_count {
                    misses.surplus += 1;
                } else if let Some(booking) = self.book(&agent, roles, &template.need) {
                    tasks.push(PlacedTask {
                        agent: agent.name,
                        template: template.clone(),
                        booking,
                    });
                } else {
                    misses.full_agents.push(agent.name);
                }
            }
        }
        misses.report(entry, problems);
        tasks
    }

    fn agents_up_at_start(&self, path: &Path) -> Vec<Member<AgentSpec>> {
        let Some(ActorPath::Agents(Some(name))) = ActorPath::parse(path) else {
            return Vec::new();
        };
        let mut agents = self.actors.agents.members_named(name);
        agents.retain(|agent| agent.start == Time::ZERO);
        agents
    }

    /// Takes what a task needs from an agent, under the first role that would use a reservation
    /// there, or else under the first role for which it fits.
    fn book(
        &mut self,
        agent: &Member<AgentSpec>,
        roles: &[RoleId],
        need: &ResourceRequest,
    ) -> Option<Booking> {
        let eligibility = Eligibility::new(&self.config.allocator, &self.config.catalog);
        let free = self.free.entry(agent.name.clone());
        let free = free.or_insert_with(|| agent.spec.resources.clone());
        let mut candidates = Vec::new();
        for &role in roles {
            let mut usable = free.filter_by_role(|owner| eligibility.may_use(role, owner));
            if let Ok(resources) = usable.take(need) {
                candidates.push(Booking { role, resources });
            }
        }
        let is_unreserved = |booking: &Booking| booking.resources.reserved().is_empty();
        let booking = candidates.into_iter().min_by_key(is_unreserved)?;
        *free -= &booking.resources;
        Some(booking)
    }
}

/// What one `running_on` asked for and did not get.
#[derive(Default)]
struct Misses {
    /// The paths that name no agent that is up at time 0, each in backticks.
    absent_paths: Vec<String>,
    /// The name of an agent for each task that had no room on it.
    full_agents: Vec<String>,
    /// How many more tasks it names than the framework would have.
    surplus: u64,
}

impl Misses {
    fn report(&self, entry: &Record, problems: &mut Problems) {
        let mut note =
            |message: String| entry.note(RunningSettings::RUNNING_ON, &message, problems);
        if !self.absent_paths.is_empty() {
            let paths = listed(&self.absent_paths, MAX_NAMES_LISTED);
            note(format!(
                "No agent that is up at time 0 is named {paths}, so no task is in place there."
            ));
        }
        if !self.full_agents.is_empty() {
            let agents = listed(&self.full_agents, MAX_NAMES_LISTED);
            let tasks = counted(self.full_agents.len() as u64, "task");
            note(format!(
                "There is no room on {agents} that the framework's roles may use, \
                 so {tasks} will have to be launched."
            ));
        }
        if self.surplus > 0 {
            let tasks = counted(self.surplus, "task");
            note(format!(
                "This names {tasks} more than can be in place at time 0."
            ));
        }
    }
}
