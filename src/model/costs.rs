//! How long the master, the allocator, agents and the network take.

use super::settings::{SettingContext, Values, settings};
use crate::units::{Distribution, Duration};

settings! {
    /// The time that each step takes. Mesos states none of these, so they are assumptions.
    #[derive(Clone, Debug)]
    pub struct Costs in "costs" {
        /// One way, between any two machines.
        pub network_delay: Duration => NETWORK_DELAY.or("250us");

        /// The master handles one message.
        pub master_message: Duration => MASTER_MESSAGE.or("50us");

        /// Added for each offer it makes, task it launches or agent it writes to.
        pub master_per_item: Duration => MASTER_PER_ITEM.or("20us");

        /// Added for the second step of a SUBSCRIBE.
        pub master_subscribe: Duration => MASTER_SUBSCRIBE.or("150us");

        /// The allocator handles one call, such as a decline.
        pub allocator_call: Duration => ALLOCATOR_CALL.or("25us");

        /// Added for one allocation. It lengthens the period between allocations.
        pub allocation_run: Duration => ALLOCATION_RUN.or("100us");

        /// Added for each agent that an allocation covers.
        pub allocation_per_agent: Duration => ALLOCATION_PER_AGENT.or("40us");

        /// An agent handles one message.
        pub agent_message: Duration => AGENT_MESSAGE.or("50us");

        /// From a launch reaching the agent to its executor registering.
        pub executor_start: Distribution => EXECUTOR_START.or("500ms");

        /// From a kill reaching the agent to the task's exit. Mesos forces it after 3 s.
        pub task_kill: Duration => TASK_KILL.or("200ms");
    }
}

impl Default for Costs {
    fn default() -> Self {
        Self::read(&Values::defaults(Self::SETTINGS, SettingContext::default()))
    }
}
