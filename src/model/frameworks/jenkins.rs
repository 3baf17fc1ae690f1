//! The settings of the Jenkins Mesos plugin. Its default release is that of March 2014.

use crate::model::settings::format::{CPUS, OR_FOREVER, integer, releases};
use crate::model::settings::{FIRST, SettingContext, Values, settings, v};
use crate::units::{Attributes, Duration, ResourceRequest, Scalar, Version};

settings! {
    /// The plugin's settings. Each of its Mesos tasks is a build agent, which has slots for builds.
    /// Jenkins calls those slots executors.
    #[derive(Clone, Debug)]
    pub struct JenkinsSpec {
        /// The plugin's release, which presets the switches.
        pub version: Version => VERSION.format(releases(v(0, 2), v(1, 0))).or("0.2");

        /// Subscribes only while it has builds or build agents.
        pub on_demand_registration: bool => ON_DEMAND_REGISTRATION
            .by_version(&[(FIRST, "false"), (v(0, 12), "true")])
            .since(v(0, 3));

        /// Once subscribed on demand, it stays at least this long.
        pub minimum_life: Duration => MINIMUM_LIFE
            .by_version(&[(FIRST, "0secs"), (v(0, 10), "1mins")])
            .advanced();

        /// The filter on offers it declines while no request waits. Unset means Mesos's 5 s.
        pub idle_decline: Option<Duration> => IDLE_DECLINE
            .format(OR_FOREVER)
            .by_version(&[(FIRST, "none"), (v(0, 10), "600000secs"), (v(1, 0), "600secs")])
            .since(v(0, 10));

        /// Uses that filter only if no build waits either.
        pub idle_needs_empty_build_queue: bool => IDLE_NEEDS_EMPTY_BUILD_QUEUE
            .by_version(&[(FIRST, "false"), (v(0, 14), "true"), (v(1, 0), "false")])
            .advanced();

        /// Sends REVIVE for each new request for a build agent.
        pub revive_on_request: bool => REVIVE_ON_REQUEST
            .by_version(&[(FIRST, "false"), (v(0, 10), "true")])
            .since(v(0, 10));

        /// Sends SUPPRESS while no request waits, and revives after every batch of offers while
        /// one does.
        pub suppress_when_idle: bool => SUPPRESS_WHEN_IDLE
            .by_version(&[(FIRST, "false"), (v(1, 0), "true")])
            .since(v(1, 0));

        /// Build slots on one build agent.
        pub max_executors: u64 => MAX_EXECUTORS.format(integer(1, 10_000)).or("2");

        /// CPUs for a build agent itself.
        pub agent_cpus: Scalar => AGENT_CPUS.format(CPUS).or("0.1").advanced();

        /// Memory for a build agent itself. The plugin adds a tenth to the total.
        pub agent_mem: Scalar => AGENT_MEM.or("512").advanced();

        /// CPUs for each build slot.
        pub executor_cpus: Scalar => EXECUTOR_CPUS.format(CPUS).or("0.1").advanced();

        /// Memory for each build slot.
        pub executor_mem: Scalar => EXECUTOR_MEM.or("128").advanced();

        /// Attributes that an agent must have.
        pub attributes: Attributes => ATTRIBUTES.advanced();

        /// A check once a minute kills build agents idle for longer than this.
        pub idle_termination: Duration => IDLE_TERMINATION.format(OR_FOREVER).or("3mins");

        /// An assumption: from builds queueing to Jenkins asking for build agents.
        pub provision_delay: Duration => PROVISION_DELAY.or("1secs").advanced();

        /// An assumption: from a build agent's task running to its connecting.
        pub agent_boot: Duration => AGENT_BOOT.or("5secs").advanced();
    }
}

impl JenkinsSpec {
    /// What the plugin multiplies a build agent's memory by.
    pub const JVM_OVERHEAD: f64 = 1.1;

    /// The settings of this release of the plugin, with none given.
    pub fn for_version(version: Version) -> Self {
        let values = Values::defaults(Self::SETTINGS, SettingContext::for_version(version));
        let mut spec = Self::read(&values);
        spec.version = version;
        spec
    }

    /// Whether a Mesos agent has every attribute that the plugin asks for.
    pub fn admits(&self, agent: &Attributes) -> bool {
        let mut required = self.attributes.0.iter();
        required.all(|(name, value)| agent.get(name) == Some(value))
    }

    /// What a build agent with this many slots needs.
    pub fn build_agent_request(&self, slots: u64) -> ResourceRequest {
        let cpus = self.agent_cpus + self.executor_cpus.times(slots);
        let heap = self.agent_mem + self.executor_mem.times(slots);
        let mem = Scalar::from_f64(Self::JVM_OVERHEAD * heap.as_f64());
        ResourceRequest::cpus_and_mem(cpus, mem)
    }
}

impl Default for JenkinsSpec {
    fn default() -> Self {
        Self::for_version(Self::VERSION.default_value())
    }
}
