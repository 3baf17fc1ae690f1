//! The settings of one of Marathon's apps or pods.

use std::rc::Rc;

use super::checks::Checks;
use crate::model::Constraint;
use crate::model::settings::format::{
    CPUS, FRACTION, Format, OR_FOREVER, ROLE, ROLES, integer, number,
};
use crate::model::settings::{FIRST, Values, choices, settings, v};
use crate::units::{
    Catalog, Distribution, Duration, Order, Ports, Quantities, ResourceKind, ResourceRequest,
    ResourceSpec, RoleId, Scalar, Time, Version,
};

/// The sizes that an app can be given, in its entry or by an event.
pub const INSTANCES: Format<u64> = integer(0, 1_000_000);

choices! {
    /// Which of an app's otherwise equal instances are killed when it is scaled down.
    KillSelection {
        YoungestFirst = "youngest-first",
        OldestFirst = "oldest-first",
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

        /// How many ports each instance needs besides its `host_ports`. Any free ones will do.
        ports: u64 => PORTS.format(integer(0, 65_535)).or("0").advanced();

        /// The particular ports of its host that each instance needs.
        host_ports: Vec<u16> => HOST_PORTS.advanced();

        /// The size of a persistent volume, which ties each instance to the agent that it first ran
        /// on. It needs a role to reserve for.
        pub volume: Option<Scalar> => VOLUME.since(v(1, 0)).advanced();

        /// Makes it a pod, whose instances each have containers of these sizes and an executor.
        pub containers: Vec<ResourceSpec> => CONTAINERS.since(v(1, 4)).advanced();

        /// What a pod's executor needs for itself.
        executor_resources: ResourceSpec => EXECUTOR_RESOURCES.or("cpus:0.1;mem:32;disk:10").advanced();

        /// Other scalars that each instance needs.
        resources: ResourceSpec => RESOURCES.advanced();

        /// Where instances may run. The field is hostname or an attribute.
        pub constraints: Vec<Constraint> => CONSTRAINTS;

        /// The role that it runs in, which Marathon then subscribes with too. Unset means Marathon's.
        pub role: Option<String> => ROLE.format(ROLE).since(v(1, 9)).advanced();

        /// The reservations it may use, with `*` for unreserved.
        pub accepted_resource_roles: Option<Vec<String>> => ACCEPTED_RESOURCE_ROLES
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

        /// The part of its instances that a deployment keeps ready. Unset means 1, or 0.5 with a
        /// volume.
        minimum_health_capacity: Option<f64> => MINIMUM_HEALTH_CAPACITY.format(FRACTION).advanced();

        /// The part of its instances that a deployment may run on top. Unset means 1, or 0 with a
        /// volume.
        maximum_over_capacity: Option<f64> => MAXIMUM_OVER_CAPACITY.format(FRACTION).advanced();

        /// Which instances go when it is scaled down, once GROUP_BY and their states have had their
        /// say.
        pub kill_selection: KillSelection => KILL_SELECTION.or("youngest-first").since(v(1, 4)).advanced();

        /// An unreachable instance is replaced at the first news of it after this long. An app with
        /// a volume waits for ever. If Marathon has no `version`, the default is 0.
        pub inactive_after_seconds: Duration => INACTIVE_AFTER_SECONDS
            .format(OR_FOREVER)
            .by_version(&[
                (FIRST, "300secs"),
                (Version(1, 4, 9), "0secs"),
                (v(1, 5), "300secs"),
                (Version(1, 5, 1), "0secs"),
            ])
            .since(v(1, 4))
            .advanced();

        /// A replaced instance is forgotten once it has been unreachable for this long, and is then
        /// killed if it returns. If Marathon has no `version`, the default is 0.
        pub expunge_after_seconds: Duration => EXPUNGE_AFTER_SECONDS
            .format(OR_FOREVER)
            .by_version(&[
                (FIRST, "600secs"),
                (Version(1, 4, 9), "0secs"),
                (v(1, 5), "600secs"),
                (Version(1, 5, 1), "0secs"),
            ])
            .since(v(1, 4))
            .advanced();
    }
    given {
        pub checks: Checks,
        /// The name of its entry, which labels its tasks.
        pub name: Rc<str>,
        /// How many instances are wanted from each time on, in order of time. The app's deployment
        /// is one of these, so there is at least one.
        pub scalings: Vec<Scaling>,
    }
    derived {
        /// What each instance needs, with its volume among its disk.
        pub need: ResourceRequest,
        /// The roles whose reservations it may use. `None` means all.
        pub accepted_roles: Option<Vec<RoleId>>,
        /// The id of its own `role`.
        pub own_role: Option<RoleId>,
    }
}

impl App {
    /// Reads an app's entry, and adds the resources that it needs to the catalog. `scalings` are
    /// the changes of its size that the entry lists.
    pub fn new(name: &str, values: &Values, scalings: Vec<Scaling>, catalog: &mut Catalog) -> Self {
        let mut app = Self::read(values, Checks::read(values), name.into(), scalings);
        let deployment = Scaling {
            at: app.at,
            instances: app.instances,
        };
        app.scalings.insert(0, deployment);
        app.scalings.order_by_key(|scaling| scaling.at);
        app.need = app.resolve_need(values, catalog);
        app.own_role = app.role.as_ref().map(|name| catalog.intern_role(name));
        if app.is_resident() {
            app.inactive_after_seconds = Duration::FOREVER;
        }
        app
    }

    /// An app of Marathon's default release, with every setting at its default.
    #[cfg(test)]
    pub fn named(name: &str) -> Self {
        use crate::model::{MarathonSpec, settings::SettingContext};

        let context = SettingContext::for_version(MarathonSpec::VERSION.default_value());
        let values = Values::defaults(&[Self::SETTINGS, Checks::SETTINGS].concat(), context);
        Self::new(name, &values, Vec::new(), &mut Catalog::default())
    }

    /// Whether it has a persistent volume.
    pub fn is_resident(&self) -> bool {
        self.volume.is_some()
    }

    pub fn is_pod(&self) -> bool {
        !self.containers.is_empty()
    }

    pub fn minimum_health_capacity(&self) -> f64 {
        let default = if self.is_resident() { 0.5 } else { 1.0 };
        self.minimum_health_capacity.unwrap_or(default)
    }

    pub fn maximum_over_capacity(&self) -> f64 {
        let default = if self.is_resident() { 0.0 } else { 1.0 };
        self.maximum_over_capacity.unwrap_or(default)
    }

    fn resolve_need(&self, values: &Values, catalog: &mut Catalog) -> ResourceRequest {
        let mut scalars = if self.is_pod() {
            self.add_up_pod(catalog)
        } else {
            self.resolve_scalars(values, catalog)
        };
        if let Some(volume) = self.volume {
            scalars.set(ResourceKind::DISK, scalars.get(ResourceKind::DISK) + volume);
        }
        let mut fixed_ports = Ports::default();
        for &port in &self.host_ports {
            fixed_ports += &Ports::range(port.into(), port.into());
        }
        ResourceRequest {
            scalars,
            ports: self.ports + fixed_ports.count(),
            fixed_ports,
        }
    }

    fn add_up_pod(&self, catalog: &mut Catalog) -> Quantities {
        let mut sum = catalog.intern_quantities(&self.executor_resources);
        for container in &self.containers {
            sum += &catalog.intern_quantities(container);
        }
        sum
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

        /// The new number.
        pub instances: u64 => INSTANCES.format(INSTANCES).required();
    }
}
