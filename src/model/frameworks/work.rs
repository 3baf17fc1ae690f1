//! The jobs that a framework is given.

use std::rc::Rc;

use crate::model::settings::format::{
    CODE, FRACTION, OR_FOREVER, PERIOD, POSITIVE, integer, number,
};
use crate::model::settings::{Setting, Values, settings};
use crate::model::{Constraint, ListedJob};
use crate::units::{
    Catalog, Distribution, Duration, ResourceKind, ResourceRequest, ResourceSpec, Time,
};

settings! {
    /// A source of jobs. Each arrival is one job, whose stages run one after another.
    ///
    /// A custom framework's work takes all of these settings. Jenkins's and Spark's take those in
    /// [`Work::COMMON_SETTINGS`], and the rest are unset, except that Spark's `prefer` comes from
    /// [`SparkWorkSettings`].
    #[derive(Clone, Debug)]
    pub struct Work {
        /// What each task needs.
        resources: Option<ResourceSpec> => RESOURCES.or("cpus:1;mem:128");

        /// How many pieces each job has.
        tasks: u64 => TASKS.or("1");

        /// How long each runs: 60secs, forever, exponential(30secs), uniform(10secs, 50secs) or
        /// lognormal(30secs, 0.5).
        duration: Distribution => DURATION.or("60secs");

        /// When the first job arrives, or when the framework starts if that is later.
        pub at: Time => AT.or("0secs");

        /// A job arrives again at this period.
        pub every: Option<Duration> => EVERY.format(PERIOD);

        /// Jobs a second, arriving at random, in place of `every`.
        pub rate: Option<f64> => RATE.format(number(1e-9, 1e6)).advanced();

        /// Stop after this many jobs.
        pub times: u64 => TIMES.format(POSITIVE).advanced().when_unset(|| u64::MAX);

        /// No job arrives after this time.
        pub until: Time => UNTIL.advanced().when_unset(|| Time::NEVER);

        /// In a group, each member's work arrives this much after the last one's.
        pub stagger: Duration => STAGGER.or("0secs").advanced();

        /// Jobs listed one to a line, in place of a pattern: the seconds after `at` when it is
        /// submitted, its tasks' duration, their number, their CPUs, their MB, and perhaps the
        /// seconds that it really waited.
        job_list: Option<String> => JOBS.named("jobs").format(CODE).advanced();

        /// How many ports each task needs.
        ports: u64 => PORTS.format(integer(0, 65_535)).or("0").advanced();

        /// Where its tasks may run, in Marathon's terms.
        pub constraints: Vec<Constraint> => CONSTRAINTS.advanced();

        /// Where they would rather run, in the same terms.
        pub prefer: Vec<Constraint> => PREFER.advanced();

        /// Each task's data is on this many agents, drawn at random from those that it prefers.
        /// The task would rather run on one of them.
        pub replicas: u64 => REPLICAS.format(integer(0, 16)).or("0").advanced();

        /// How many times as long a task takes when it runs away from its data, or off the agents
        /// that it prefers.
        pub remote_slowdown: f64 => REMOTE_SLOWDOWN.format(number(1.0, 1000.0)).or("1").advanced();

        /// How long a job waits for a preferred agent before taking any.
        pub locality_wait: Duration => LOCALITY_WAIT.format(OR_FOREVER).or("3secs").advanced();

        /// Launches all of a stage's tasks at once, or none.
        pub gang: bool => GANG.or("false").advanced();

        /// The chance that a task ends as failed.
        pub failure_rate: f64 => FAILURE_RATE.format(FRACTION).or("0").advanced();
    }
    given {
        /// The name of its entry, which labels its tasks.
        pub name: Rc<str>,
    }
    derived {
        /// There is at least one.
        pub stages: Vec<Stage>,
        /// The jobs, in order of arrival, if they are listed. `stages` is then only their template.
        pub listed: Option<Rc<[ListedJob]>>,
    }
}

impl Work {
    /// Whether any agent with room suits its tasks as well as any other.
    pub fn takes_any_agent(&self) -> bool {
        self.constraints.is_empty() && self.prefer.is_empty() && self.replicas == 0
    }

    /// The settings that the work of every kind of framework takes.
    pub const COMMON_SETTINGS: &[&Setting] = &[
        Self::TASKS.setting(),
        Self::DURATION.setting(),
        Self::AT.setting(),
        Self::EVERY.setting(),
        Self::RATE.setting(),
        Self::TIMES.setting(),
        Self::UNTIL.setting(),
        Self::STAGGER.setting(),
    ];

    /// Reads an entry of `work`, and adds the resources that its stages need to the catalog. With
    /// no `stages`, the job is a single stage.
    pub fn new(
        name: &str,
        values: &Values,
        stages: &[StageSettings],
        catalog: &mut Catalog,
    ) -> Self {
        let mut work = Self::read(values, name.into());
        work.stages = if stages.is_empty() {
            vec![work.stage(&StageSettings::default(), catalog)]
        } else {
            let stages = stages.iter().map(|stage| work.stage(stage, catalog));
            stages.collect()
        };
        work
    }

    /// Reads the text of `jobs`, if there is one.
    pub fn read_job_list(&mut self) -> Result<(), String> {
        if let Some(text) = self.job_list.take() {
            self.listed = Some(ListedJob::parse_list(&text)?.into());
        }
        Ok(())
    }

    /// The listed job with this number, counted from 1.
    pub fn listed_job(&self, number: u64) -> Option<&ListedJob> {
        self.listed.as_ref()?.get(number.checked_sub(1)? as usize)
    }

    /// The work as the job with this number has it. A listed job has a size of its own.
    pub fn of_job(self: &Rc<Self>, number: u64) -> Rc<Self> {
        let Some(job) = self.listed_job(number) else {
            return self.clone();
        };
        let mut work = Self::clone(self);
        let stage = &mut work.stages[0];
        stage.tasks = job.tasks;
        stage.duration = Distribution::Fixed(job.duration);
        stage.need.scalars.set(ResourceKind::CPUS, job.cpus);
        stage.need.scalars.set(ResourceKind::MEM, job.mem);
        Rc::new(work)
    }

    /// A custom framework's work, with every setting at its default.
    #[cfg(test)]
    pub fn named(name: &str) -> Self {
        let values = Values::defaults(Self::SETTINGS, Default::default());
        Self::new(name, &values, &[], &mut Catalog::default())
    }

    /// Makes a stage, which takes from the job whatever it does not set itself.
    fn stage(&self, settings: &StageSettings, catalog: &mut Catalog) -> Stage {
        let mut need = ResourceRequest {
            ports: self.ports,
            ..ResourceRequest::default()
        };
        if let Some(resources) = settings.resources.as_ref().or(self.resources.as_ref()) {
            need.scalars = catalog.intern_quantities(resources);
        }
        Stage {
            tasks: settings.tasks.unwrap_or(self.tasks),
            duration: settings.duration.unwrap_or(self.duration),
            need,
        }
    }

    pub(super) fn needs_gpus(&self) -> bool {
        let mut needs = self.stages.iter().map(|stage| &stage.need);
        needs.any(|need| !need.scalars.get(ResourceKind::GPUS).is_zero())
    }
}

settings! {
    /// What Spark's work takes besides the common settings. It has a `prefer` of its own because
    /// the key means something else to Spark, and so needs other help.
    #[derive(Clone, Debug)]
    pub struct SparkWorkSettings {
        /// The agents that hold its data, in Marathon's terms. It affects where dynamic allocation
        /// starts executors.
        pub prefer: Vec<Constraint> => PREFER.advanced();
    }
}

/// One stage of a job: a number of like tasks.
#[derive(Clone, Debug)]
pub struct Stage {
    pub tasks: u64,
    /// How long each task runs.
    pub duration: Distribution,
    /// What each task needs. It is empty for Jenkins and Spark, whose work runs in executors.
    pub need: ResourceRequest,
}

settings! {
    /// What one of a job's `stages` sets for itself.
    #[derive(Clone, Debug, Default)]
    pub struct StageSettings {
        /// How many tasks the stage has. Unset means the job's.
        tasks: Option<u64> => TASKS;

        /// How long each runs. Unset means the job's.
        duration: Option<Distribution> => DURATION;

        /// What each task needs. Unset means the job's.
        resources: Option<ResourceSpec> => RESOURCES;
    }
}

impl StageSettings {
    /// The settings that a stage of a Spark job takes.
    pub const SPARK_SETTINGS: &[&Setting] = &[Self::TASKS.setting(), Self::DURATION.setting()];
}
