//! The settings of Marathon itself. Those of its apps are in [`app`](super::app).

use super::app::App;
use super::driver::Recovery;
use crate::model::settings::format::{OR_FOREVER, POSITIVE, ROLES, WITH_UNIT, integer, releases};
use crate::model::settings::{FIRST, SettingContext, Values, choices, settings, v};
use crate::units::{Catalog, Duration, ResourceKind, Version};

/// From this release on, Marathon always declares `PARTITION_AWARE`. See
/// `MarathonSchedulerDriver.scala` at v1.4.0.
const PARTITION_AWARE_SINCE: Version = v(1, 4);

/// Launch tokens are refilled no more often than this, however short their interval is set.
const MIN_TOKEN_REFRESH_INTERVAL: Duration = Duration::from_millis(1);

choices! {
    /// Which apps Marathon shows an offer to.
    OfferMatching {
        /// Every app that wants instances, in random order.
        AllApps = "all-apps",
        /// Only the app at the head of its queue.
        HeadOfQueue = "head-of-queue",
    }

    /// Whether an app that needs no GPUs may use an offer that has some.
    GpuScheduling {
        Restricted = "restricted",
        Unrestricted = "unrestricted",
    }

    /// When an app's launch delay stops growing from the last one.
    BackoffMemory {
        /// A minute after the last delay has ended.
        OneMinute = "one-minute",
        /// `max_launch_delay_seconds` after its last change. An instance that starts meanwhile
        /// begins the same delay again.
        MaxLaunchDelay = "max-launch-delay",
    }
}

settings! {
    /// Marathon's flags, the switches that its release presets, and its apps.
    #[derive(Clone, Debug)]
    pub struct MarathonSpec {
        /// The Marathon release, which presets the switches.
        pub version: Version => VERSION.format(releases(v(0, 4), v(1, 11))).or("1.5");

        /// Shows an offer to the head of its queue only, or to every app in random order.
        pub matching: OfferMatching => MATCHING
            .by_version(&[(FIRST, "head-of-queue"), (v(0, 11), "all-apps")])
            .advanced();

        /// The most instances it launches on one offer.
        pub max_instances_per_offer: u64 => MAX_INSTANCES_PER_OFFER
            .format(POSITIVE)
            .by_version(&[(FIRST, "1"), (v(0, 11), "100"), (v(1, 1), "5")])
            .since(Version(0, 8, 2));

        /// The filter on the rest of an offer it uses.
        pub accept_refuse_seconds: Duration => ACCEPT_REFUSE_SECONDS
            .format(OR_FOREVER)
            .by_version(&[(FIRST, "5secs"), (v(0, 11), "0secs")])
            .advanced();

        /// The filter on offers it declines.
        pub decline_offer_duration: Duration => DECLINE_OFFER_DURATION
            .format(WITH_UNIT)
            .by_version(&[(FIRST, "5secs"), (v(0, 11), "120secs")])
            .since(v(0, 9));

        /// Sends REVIVE when it starts wanting offers.
        pub revive_offers_for_new_apps: bool => REVIVE_OFFERS_FOR_NEW_APPS
            .by_version(&[(FIRST, "false"), (v(0, 11), "true")])
            .since(v(0, 10));

        /// How many revives it sends when it starts wanting offers.
        pub revive_offers_repetitions: u64 => REVIVE_OFFERS_REPETITIONS
            .format(integer(1, 1000))
            .by_version(&[(FIRST, "1"), (v(0, 11), "3"), (v(1, 9), "2")])
            .since(v(0, 11))
            .advanced();

        /// The shortest gap between two revives.
        pub min_revive_offers_interval: Duration => MIN_REVIVE_OFFERS_INTERVAL
            .format(WITH_UNIT)
            .by_version(&[(FIRST, "5secs"), (Version(1, 8, 218), "30secs"), (v(1, 9), "5secs")])
            .since(v(0, 10))
            .advanced();

        /// Sends SUPPRESS when it stops wanting offers.
        pub suppress_offers: bool => SUPPRESS_OFFERS
            .by_version(&[
                (FIRST, "false"),
                (v(1, 3), "true"),
                (Version(1, 4, 7), "false"),
                (v(1, 5), "true"),
                (Version(1, 5, 1), "false"),
                (v(1, 8), "true"),
            ])
            .since(v(1, 3));

        /// Drops the revives that it has yet to send when it stops wanting offers.
        pub cancel_revives: bool => CANCEL_REVIVES
            .by_version(&[
                (FIRST, "true"),
                (Version(1, 4, 7), "false"),
                (v(1, 5), "true"),
                (Version(1, 5, 1), "false"),
                (v(1, 8), "true"),
            ])
            .advanced();

        /// Launches allowed per refresh. Each instance that starts running earns one more.
        pub launch_tokens: Option<u64> => LAUNCH_TOKENS
            .format(POSITIVE)
            .by_version(&[(FIRST, "none"), (v(0, 11), "1000"), (v(1, 1), "100")])
            .since(v(0, 11))
            .advanced();

        /// How often the tokens are refilled.
        pub launch_token_refresh_interval: Duration => LAUNCH_TOKEN_REFRESH_INTERVAL
            .format(WITH_UNIT)
            .or("30secs")
            .since(v(0, 11))
            .advanced();

        /// The reservations that apps may use, with `*` for unreserved. Unset means all.
        default_accepted_resource_roles: Option<Vec<String>> => DEFAULT_ACCEPTED_RESOURCE_ROLES
            .format(ROLES)
            .advanced();

        /// Declares the GPU capability. Unset means only if an app needs GPUs.
        gpu_resources: Option<bool> => GPU_RESOURCES.advanced();

        /// With restricted, an app that needs no GPUs refuses every offer that has one.
        pub gpu_scheduling_behavior: GpuScheduling => GPU_SCHEDULING_BEHAVIOR
            .by_version(&[(FIRST, "unrestricted"), (v(1, 8), "restricted")])
            .since(v(1, 6))
            .advanced();

        /// Refuses an agent's offers during its maintenance window.
        pub maintenance_mode: bool => MAINTENANCE_MODE
            .by_version(&[(FIRST, "false"), (v(1, 7), "true")])
            .since(v(1, 6))
            .advanced();

        /// With `maintenance_mode`, it refuses an agent's offers from this long before the window.
        pub draining_seconds: Duration => DRAINING_SECONDS.or("0secs").since(v(1, 6)).advanced();

        /// When a launch delay is forgotten: a minute after it ends, or `max_launch_delay_seconds`
        /// after it last changed. With the second, an instance that starts begins the delay again.
        pub backoff_memory: BackoffMemory => BACKOFF_MEMORY
            .by_version(&[
                (FIRST, "one-minute"),
                (Version(1, 4, 8), "max-launch-delay"),
                (v(1, 5), "one-minute"),
                (Version(1, 5, 1), "max-launch-delay"),
            ])
            .advanced();

        /// Each kill for a failed health check lengthens the app's launch delay.
        pub health_kills_back_off: bool => HEALTH_KILLS_BACK_OFF
            .by_version(&[(FIRST, "true"), (v(0, 11), "false")])
            .advanced();

        /// An instance that is killed by a drain clears its app's launch delay.
        pub drain_clears_backoff: bool => DRAIN_CLEARS_BACKOFF
            .by_version(&[(FIRST, "false"), (v(1, 9), "true")])
            .advanced();

        /// An assumption: it exits when it loses the master, and a standby takes over after this.
        pub takeover_time: Duration => TAKEOVER_TIME.format(OR_FOREVER).or("5secs").advanced();

        /// How long the master keeps its tasks after its process dies.
        pub failover_timeout: Duration => FAILOVER_TIMEOUT.or("1weeks").advanced();
    }
    derived {
        /// These two are its entry's settings of [`Recovery`], which it applies on its own clocks.
        pub launch_timeout: Duration,
        pub repeat_kills: bool,
        /// Whether each app's strategy decides what becomes of its unreachable instances. A written
        /// `unreachable_wait` takes the place of them all.
        pub follows_unreachable_strategies: bool,
        /// Whether the entry gives a `version`.
        pub has_version: bool,
        /// In natural order of name. [`MarathonSpec::add_app`] adds them.
        pub apps: Vec<App>,
    }
}

impl MarathonSpec {
    /// Reads a Marathon's entry, but not its apps.
    pub fn new(values: &Values) -> Self {
        let mut spec = Self::read(values);
        spec.launch_token_refresh_interval = spec
            .launch_token_refresh_interval
            .max(MIN_TOKEN_REFRESH_INTERVAL);
        spec.launch_timeout = values.get(Recovery::LAUNCH_TIMEOUT);
        spec.repeat_kills = values.get(Recovery::REPEAT_KILLS);
        spec.follows_unreachable_strategies = !values.is_written(Recovery::UNREACHABLE_WAIT);
        spec.has_version = values.is_written(Self::VERSION);
        spec
    }

    /// The settings of this release of Marathon, with no flag given and no app.
    pub fn for_version(version: Version) -> Self {
        let context = SettingContext {
            preset: super::presets::MARATHON,
            ..SettingContext::for_version(version)
        };
        let values = Values::defaults(&[Self::SETTINGS, Recovery::SETTINGS].concat(), context);
        let mut spec = Self::new(&values);
        spec.version = version;
        spec
    }

    /// Adds an app, and adds the roles whose reservations it accepts to the catalog. An app that
    /// names none takes Marathon's default. `values` are those of the app's entry.
    pub fn add_app(&mut self, mut app: App, values: &Values, catalog: &mut Catalog) {
        // The default release, 1.5.0, is the one 1.5 that waits for an unreachable instance. A
        // scenario that names no release gets what all the later ones do.
        if !self.has_version && !app.is_resident() {
            if !values.is_written(App::INACTIVE_AFTER_SECONDS) {
                app.inactive_after_seconds = Duration::ZERO;
            }
            if !values.is_written(App::EXPUNGE_AFTER_SECONDS) {
                app.expunge_after_seconds = Duration::ZERO;
            }
        }
        let own = app.accepted_resource_roles.as_ref();
        if let Some(names) = own.or(self.default_accepted_resource_roles.as_ref()) {
            app.accepted_roles = Some(names.iter().map(|name| catalog.intern_role(name)).collect());
        }
        self.apps.push(app);
    }

    pub(super) fn is_partition_aware_by_default(&self) -> bool {
        self.version >= PARTITION_AWARE_SINCE
    }

    pub(super) fn declares_gpus(&self) -> bool {
        let needs_gpus = |app: &App| !app.need.scalars.get(ResourceKind::GPUS).is_zero();
        self.gpu_resources
            .unwrap_or(self.apps.iter().any(needs_gpus))
    }
}

impl Default for MarathonSpec {
    fn default() -> Self {
        Self::for_version(Self::VERSION.default_value())
    }
}
