//! The settings of a custom framework: a scheduler that is described by its policies.

use std::rc::Rc;

use super::hand::HandDecision;
use super::presets::{AURORA, CHRONOS, PLAIN, TEXTBOOK, WELL_BEHAVED};
use super::script::Script;
use super::work::Work;
use crate::model::Key;
use crate::model::settings::format::{OR_FOREVER, POSITIVE};
use crate::model::settings::{Setting, SettingContext, Values, choices, settings, v};
use crate::units::{Catalog, Duration, ResourceRequest, ResourceSpec};

choices! {
    /// A set of defaults for the policies.
    CustomPreset {
        Plain = "plain",
        /// It treats offers as Aurora does.
        Aurora = "aurora",
        /// It treats offers as Chronos does.
        Chronos = "chronos",
        /// It does as Mesos advises.
        WellBehaved = "well-behaved",
        /// It takes one task at each turn, as in the DRF paper.
        Textbook = "textbook",
    }

    /// Which offer a task goes to.
    Placement {
        /// The first that it fits.
        FirstFit = "first-fit",
        /// The one that it fills best.
        BestFit = "best-fit",
        /// The one that has been given the fewest tasks so far.
        Spread = "spread",
    }

    /// When the scheduler sends REVIVE.
    RevivePolicy {
        /// Only to end its own suppression.
        AfterSuppress = "after-suppress",
        /// Whenever work is queued.
        OnNewWork = "on-new-work",
        Never = "never",
    }
}

settings! {
    /// The policies of a custom framework.
    #[derive(Clone, Debug)]
    pub struct CustomSpec {
        /// Sets the defaults of the policies: like Aurora, like Chronos, as Mesos advises, or one
        /// task at a turn as in a textbook.
        #[allow(dead_code, reason = "it only selects the defaults of the others")]
        pub preset: CustomPreset => PRESET.or("plain");

        /// Which offer a task goes to: the first that fits, the one it fills best, or the one given
        /// the fewest so far.
        pub placement: Placement => PLACEMENT.or("first-fit");

        /// The most tasks it launches on one offer. Unset means as many as fit.
        pub tasks_per_offer: u64 => TASKS_PER_OFFER
            .format(POSITIVE)
            .by_preset(&[(PLAIN, "none"), (AURORA, "1"), (TEXTBOOK, "1")])
            .when_unset(|| u64::MAX);

        /// The filter on offers it declines, and on the rest of offers it uses.
        refuse_seconds: Duration => REFUSE_SECONDS.format(OR_FOREVER).or("5secs");

        /// A different filter for the rest of an offer it uses.
        accept_refuse_seconds: Option<Duration> => ACCEPT_REFUSE_SECONDS
            .format(OR_FOREVER)
            .by_preset(&[(PLAIN, "none"), (WELL_BEHAVED, "0secs"), (TEXTBOOK, "0secs")])
            .advanced();

        /// A different filter for offers it declines.
        decline_refuse_seconds: Option<Duration> => DECLINE_REFUSE_SECONDS
            .format(OR_FOREVER)
            .by_preset(&[(PLAIN, "none"), (WELL_BEHAVED, "1hrs")])
            .advanced();

        /// A different filter for offers it declines while no work waits.
        idle_refuse_seconds: Option<Duration> => IDLE_REFUSE_SECONDS.format(OR_FOREVER).advanced();

        /// Keeps offers it cannot use for this long. With forever it never answers them.
        pub hold: Duration => HOLD
            .format(OR_FOREVER)
            .by_preset(&[(PLAIN, "0secs"), (AURORA, "5mins")]);

        /// Adds a random part of this to each hold.
        pub hold_jitter: Duration => HOLD_JITTER
            .by_preset(&[(PLAIN, "0secs"), (AURORA, "1mins")])
            .advanced();

        /// Adds up the offers it has from one agent, and accepts them together.
        pub merge_offers: bool => MERGE_OFFERS
            .by_preset(&[(PLAIN, "false"), (AURORA, "true")])
            .advanced();

        /// Sends SUPPRESS whenever no work waits.
        pub suppress_when_idle: bool => SUPPRESS_WHEN_IDLE
            .by_preset(&[(PLAIN, "false"), (WELL_BEHAVED, "true")]);

        /// When it sends REVIVE: to end its own suppression, whenever work is queued, or never.
        pub revive: RevivePolicy => REVIVE
            .by_preset(&[
                (PLAIN, "after-suppress"),
                (CHRONOS, "never"),
                (WELL_BEHAVED, "on-new-work"),
            ])
            .advanced();

        /// The shortest gap between two revives.
        pub min_revive_interval: Duration => MIN_REVIVE_INTERVAL
            .by_preset(&[(PLAIN, "0secs"), (CHRONOS, "5secs"), (WELL_BEHAVED, "5secs")])
            .advanced();

        /// How many times a failed or lost task is queued again. Unset means no limit.
        pub retries: u64 => RETRIES.advanced().when_unset(|| u64::MAX);

        /// Tasks on an agent share one executor, which needs this much itself. Unset gives each
        /// task its own.
        executor_resources: Option<ResourceSpec> => EXECUTOR_RESOURCES.advanced();

        /// A shared executor exits after this long without a task.
        pub executor_idle_timeout: Duration => EXECUTOR_IDLE_TIMEOUT
            .format(OR_FOREVER)
            .or("60secs")
            .advanced();

        /// Declares the GPU capability. Unset means only if its work needs GPUs.
        gpu_resources: Option<bool> => GPU_RESOURCES.since(v(1, 1)).advanced();

        /// Tears itself down once all its work has ended and no more is coming.
        pub leave_when_done: bool => LEAVE_WHEN_DONE.or("false").advanced();

        /// How long the master keeps its tasks after its process dies. Above 0, its stored state
        /// includes its id.
        pub failover_timeout: Option<Duration> => FAILOVER_TIMEOUT.advanced();

        /// Its queue and its record of tasks survive a restart of its process.
        pub stores_state: bool => STORES_STATE.or("true").advanced();
    }
    derived {
        /// The filter on the rest of an offer that it uses.
        pub accept_refuse: Duration,
        /// The filter on an offer that it declines while work waits.
        pub decline_refuse: Duration,
        /// The filter on an offer that it declines while no work waits.
        pub idle_refuse: Duration,
        /// What an executor needs for itself, if the tasks on an agent share one.
        pub shared_executor: Option<ResourceRequest>,
        /// What decides in place of the policies, if the framework is scripted.
        pub script: Option<Script>,
        /// What a player decides in place of either.
        pub decisions: Vec<HandDecision>,
    }
}

impl CustomSpec {
    /// The settings that a scripted framework takes too. Its script does the work of the rest.
    pub const SCRIPT_SETTINGS: &[&Setting] = &[
        Self::REFUSE_SECONDS.setting(),
        Self::RETRIES.setting(),
        Self::EXECUTOR_RESOURCES.setting(),
        Self::EXECUTOR_IDLE_TIMEOUT.setting(),
        Self::GPU_RESOURCES.setting(),
        Self::LEAVE_WHEN_DONE.setting(),
        Self::FAILOVER_TIMEOUT.setting(),
        Self::STORES_STATE.setting(),
    ];

    /// Reads a custom framework's entry, and adds its executor's resources to the catalog.
    pub fn new(values: &Values, catalog: &mut Catalog) -> Self {
        let mut spec = Self::read(values);

        // A `refuse_seconds` in the file outranks the more particular filters of a preset.
        let unless_outranked = |key: Key<Option<Duration>>, filter: Option<Duration>| {
            let is_outranked = values.is_written(Self::REFUSE_SECONDS) && !values.is_written(key);
            if is_outranked { None } else { filter }
        };
        let accept = unless_outranked(Self::ACCEPT_REFUSE_SECONDS, spec.accept_refuse_seconds);
        let decline = unless_outranked(Self::DECLINE_REFUSE_SECONDS, spec.decline_refuse_seconds);
        spec.accept_refuse = accept.unwrap_or(spec.refuse_seconds);
        spec.decline_refuse = decline.unwrap_or(spec.refuse_seconds);
        spec.idle_refuse = spec.idle_refuse_seconds.unwrap_or(spec.decline_refuse);

        if let Some(resources) = &spec.executor_resources {
            spec.shared_executor = Some(catalog.intern_quantities(resources).into());
        }
        spec
    }

    /// The policies of a preset, with no setting given.
    pub fn for_preset(preset: CustomPreset) -> Self {
        let values = Values::defaults(Self::SETTINGS, SettingContext::for_preset(preset.name()));
        let mut spec = Self::new(&values, &mut Catalog::default());
        spec.preset = preset;
        spec
    }

    pub(super) fn declares_gpus(&self, work: &[Rc<Work>]) -> bool {
        let needs_gpus = work.iter().any(|work| work.needs_gpus());
        self.gpu_resources.unwrap_or(needs_gpus)
    }
}

impl Default for CustomSpec {
    fn default() -> Self {
        Self::for_preset(Self::PRESET.default_value())
    }
}
