//! The settings at the top of the file and of a what-if, and those by which one entry names
//! another.

use crate::model::settings::format::{PARAGRAPHS, PERIOD, WHAT_IF_NAME, integer};
use crate::model::settings::settings;
use crate::scenario::Path;
use crate::units::Duration;

settings! {
    /// What the file says about itself. A what-if cannot change these.
    #[derive(Clone, Debug)]
    pub struct FileSettings {
        /// The file format. Defaults are frozen with it.
        pub format: u64 => FORMAT.format(integer(1, u64::MAX)).or("1").advanced();

        /// The question that the scenario asks.
        pub title: String => TITLE.or("Untitled scenario").wide();

        /// A few sentences shown above the story.
        pub description: String => DESCRIPTION.format(PARAGRAPHS);

        /// What the switcher calls the scenario with no what-if.
        pub baseline: String => BASELINE.or("Baseline").advanced();
    }
}

settings! {
    /// The settings of the run as a whole.
    #[derive(Clone, Debug)]
    pub struct RunSettings {
        /// How much time to simulate.
        pub duration: Duration => DURATION.format(PERIOD).or("10mins");

        /// Decides every random draw.
        pub seed: u64 => SEED.format(integer(0, u64::MAX)).or("1");

        /// The run stops early after handling this many messages.
        pub max_events: u64 => MAX_EVENTS.format(integer(1, u64::MAX)).or("50000000").advanced();
        /// The run stops once its scripts have taken this many operations between them.
        pub max_script_operations: u64 =>
            MAX_SCRIPT_OPERATIONS.format(integer(1, 1_000_000_000)).or("20000000").advanced();
    }
}

settings! {
    /// What a what-if says about itself. All its other keys are changes to the file.
    #[derive(Clone, Debug)]
    #[expect(dead_code, reason = "a what-if is applied to the tree before any table is checked")]
    pub struct WhatIfSettings {
        /// Its name in the switcher.
        title: Option<String> => TITLE.wide();

        /// What it changes, and why.
        description: String => DESCRIPTION.format(PARAGRAPHS);

        /// Another what-if to apply first.
        based_on: Option<String> => BASED_ON.format(WHAT_IF_NAME);

        /// Paths to remove before the overlay is merged.
        remove: Vec<Path> => REMOVE;
    }
}

settings! {
    /// Which tasks are a framework's processes.
    #[derive(Clone, Debug)]
    pub struct HostSettings {
        /// A Marathon app, such as frameworks.marathon.apps.jenkins. Member n lives as long as
        /// instance n runs. Or a custom framework's work, as for a Spark dispatcher: each of its
        /// tasks is the next member, and finishes when that member leaves.
        pub launched_by: Option<Path> => LAUNCHED_BY.advanced().wide();
    }
}

settings! {
    /// Where the tasks of an app, a job or a framework are at time 0.
    #[derive(Clone, Debug)]
    pub struct RunningSettings {
        /// Where its Mesos tasks are already running at time 0: an agent for each, such as
        /// agents.worker-3, or a group for one on every member.
        pub running_on: Vec<Path> => RUNNING_ON.advanced().wide();
    }
}
