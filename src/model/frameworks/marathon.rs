//! The settings of Marathon and of its apps.

use std::rc::Rc;

use crate::model::Constraint;
use crate::model::settings::format::{
    CPUS, FRACTION, Format, OR_FOREVER, POSITIVE, ROLES, WITH_UNIT, integer, number, releases,
};
use crate::model::settings::{FIRST, SettingContext, Values, choices, settings, v};
use crate::units::{
    Catalog, Distribution, Duration, Order, Quantities, ResourceKind, ResourceRequest,
    ResourceSpec, RoleId, Scalar, Time, Version,
};

/// The sizes that an app can be given, in its entry or by an event.
pub const INSTANCES: Format<u64> = integer(0, 1_000_000);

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
            .since(v(0, 11));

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

        /// How many revives it then sends.
        pub revive_offers_repetitions: u64 => REVIVE_OFFERS_REPETITIONS
            .format(integer(1, 1000))
            .by_version(&[(FIRST, "1"), (v(0, 11), "3"), (v(1, 9), "2")])
            .since(v(0, 11))
            .advanced();

        /// The shortest gap between two revives.
        pub min_revive_offers_interval: Duration => MIN_REVIVE_OFFERS_INTERVAL
            .format(WITH_UNIT)
            .by_version(&[(FIRST, "5secs"), (v(1, 8), "30secs"), (v(1, 9), "5secs")])
            .since(v(0, 10))
            .advanced();

        /// Sends SUPPRESS when it stops wanting offers.
        pub suppress_offers: bool => SUPPRESS_OFFERS
            .by_version(&[
                (FIRST, "false"),
                (v(1, 3), "true"),
                (Version(1, 5, 1), "false"),
                (v(1, 8), "true"),
            ])
            .since(v(1, 3));

        /// Launches allowed per refresh. Each instance that starts running earns one more.
        pub launch_tokens: Option<u64> => LAUNCH_TOKENS
            .format(POSITIVE)
            .by_version(&[(FIRST, "none"), (v(0, 13), "1000"), (v(1, 1), "100")])
            .since(v(0, 13))
            .advanced();

        /// How often the tokens are refilled.
        pub launch_token_refresh_interval: Duration => LAUNCH_TOKEN_REFRESH_INTERVAL
            .format(WITH_UNIT)
            .or("30secs")
            .since(v(0, 13))
            .advanced();

        /// The reservations that apps may use, with `*` for unreserved. Unset means all.
        default_accepted_resource_roles: Option<Vec<String>> => DEFAULT_ACCEPTED_RESOURCE_ROLES
            .format(ROLES)
            .advanced();

        /// Declares the GPU capability. Unset means only if an app needs GPUs.
        gpu_resources: Option<bool> => GPU_RESOURCES.advanced();

        /// How long the master keeps its tasks after its process dies.
        pub failover_timeout: Duration => FAILOVER_TIMEOUT.or("1weeks").advanced();
    }
    derived {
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
        spec
    }

    /// The settings of this release of Marathon, with no flag given and no app.
    pub fn for_version(version: Version) -> Self {
        let values = Values::defaults(Self::SETTINGS, SettingContext::for_version(version));
        let mut spec = Self::new(&values);
        spec.version = version;
        spec
    }

    /// Adds an app, and adds the roles whose reservations it accepts to the catalog. An app that
    /// names none takes Marathon's default.
    pub fn add_app(&mut self, mut app: App, catalog: &mut Catalog) {
        let own = app.accepted_resource_roles.as_ref();
        if let Some(names) = own.or(self.default_accepted_resource_roles.as_ref()) {
            app.accepted_roles = Some(names.iter().map(|name| catalog.intern_role(name)).collect());
        }
        self.apps.push(app);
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

settings! {
    /// A service that Marathon keeps running.
    #[derive(Clone, Debug)]
    pub struct App {
        /// How many to keep running.
        instances: u64 => INSTANCES.format(INSTANCES).or("1");

        /// CPUs for each instance.
        cpus: Scalar => CPUS.format(CPUS).or("1");

        /// Memory for each instance.
        mem: Scalar => MEM.or("128");

        /// Disk for each instance.
        disk: Scalar => DISK.or("0").advanced();

        /// GPUs for each instance. Any gives Marathon the GPU capability.
        gpus: u64 => GPUS.format(integer(0, 1_000_000)).or("0").advanced();

        /// How many ports each instance needs.
        ports: u64 => PORTS.format(integer(0, 65_535)).or("0").advanced();

        /// Other scalars that each instance needs.
        resources: ResourceSpec => RESOURCES.advanced();

        /// Where instances may run. The field is hostname or an attribute.
        pub constraints: Vec<Constraint> => CONSTRAINTS;

        /// The reservations it may use, with `*` for unreserved.
        accepted_resource_roles: Option<Vec<String>> => ACCEPTED_RESOURCE_ROLES
            .format(ROLES)
            .advanced();

        /// When it is deployed.
        at: Time => AT.or("0secs").advanced();

        /// How long an instance runs before it exits and is replaced.
        pub duration: Distribution => DURATION.or("forever").advanced();

        /// The chance that an instance which exits has failed.
        pub failure_rate: f64 => FAILURE_RATE.format(FRACTION).or("0").advanced();

        /// The first launch delay after an instance exits.
        pub backoff_seconds: Duration => BACKOFF_SECONDS.or("1secs").advanced();

        /// Each further delay is the last times this.
        pub backoff_factor: f64 => BACKOFF_FACTOR.format(number(1.0, 1000.0)).or("1.15").advanced();

        /// The longest launch delay.
        pub max_launch_delay_seconds: Duration => MAX_LAUNCH_DELAY_SECONDS
            .by_version(&[(FIRST, "3600secs"), (v(1, 8), "300secs")])
            .advanced();
    }
    given {
        /// The name of its entry, which labels its tasks.
        pub name: Rc<str>,
        /// How many instances are wanted from each time on, in order of time. The app's deployment
        /// is one of these, so there is at least one.
        pub scalings: Vec<Scaling>,
    }
    derived {
        /// What each instance needs.
        pub need: ResourceRequest,
        /// The roles whose reservations it may use. `None` means all.
        pub accepted_roles: Option<Vec<RoleId>>,
    }
}

impl App {
    /// Reads an app's entry, and adds the resources that it needs to the catalog. `scalings` are
    /// the changes of its size that the entry lists.
    pub fn new(name: &str, values: &Values, scalings: Vec<Scaling>, catalog: &mut Catalog) -> Self {
        let mut app = Self::read(values, name.into(), scalings);
        let deployment = Scaling {
            at: app.at,
            instances: app.instances,
        };
        app.scalings.insert(0, deployment);
        app.scalings.order_by_key(|scaling| scaling.at);
        app.need = ResourceRequest {
            scalars: app.resolve_scalars(values, catalog),
            ports: app.ports,
        };
        app
    }

    /// An app of Marathon's default release, with every setting at its default.
    #[cfg(test)]
    pub fn named(name: &str) -> Self {
        let context = SettingContext::for_version(MarathonSpec::VERSION.default_value());
        let values = Values::defaults(Self::SETTINGS, context);
        Self::new(name, &values, Vec::new(), &mut Catalog::default())
    }

    /// A built-in resource can be given by its own setting or within `resources`. Its own setting
    /// wins if it is written, and its default applies only if `resources` has none of it.
    fn resolve_scalars(&self, values: &Values, catalog: &mut Catalog) -> Quantities {
        let mut scalars = catalog.intern_quantities(&self.resources);
        let mut merge = |kind: ResourceKind, amount: Scalar, is_written: bool| {
            if is_written || scalars.get(kind).is_zero() {
                scalars.set(kind, amount);
            }
        };
        let gpus = Scalar::whole(self.gpus);
        merge(ResourceKind::CPUS, self.cpus, values.is_written(Self::CPUS));
        merge(ResourceKind::MEM, self.mem, values.is_written(Self::MEM));
        merge(ResourceKind::DISK, self.disk, values.is_written(Self::DISK));
        merge(ResourceKind::GPUS, gpus, values.is_written(Self::GPUS));
        scalars
    }
}

settings! {
    /// A change in the number of an app's instances.
    #[derive(Clone, Copy, Debug)]
    pub struct Scaling {
        /// When.
        pub at: Time => AT.required();

        /// The new number. The highest-numbered instances are killed first.
        pub instances: u64 => INSTANCES.format(INSTANCES).required();
    }
}
