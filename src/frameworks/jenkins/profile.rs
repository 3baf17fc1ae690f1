//! What the rest of the program knows about Jenkins.

use std::rc::Rc;

use super::Jenkins;
use crate::frameworks::any_scheduler::{AnyScheduler, boxed};
use crate::frameworks::context::SchedulerSetup;
use crate::frameworks::profile::{Capabilities, Profile};
use crate::frameworks::tactics::{Change, Release, Tactic};
use crate::model::JenkinsSpec;

impl Profile for Rc<JenkinsSpec> {
    fn new_scheduler(&self, _setup: &SchedulerSetup) -> Box<dyn AnyScheduler> {
        boxed(Jenkins::new(self.clone()))
    }

    fn capabilities(&self) -> Capabilities {
        Capabilities {
            worker_noun: Some("build agent"),
            ..Capabilities::default()
        }
    }

    fn settings_for(&self, tactic: Tactic) -> Change {
        let release = Release::new(JenkinsSpec::VERSION, self.version);
        let changed = match tactic {
            Tactic::SuppressWhenIdle => release.set(JenkinsSpec::SUPPRESS_WHEN_IDLE, true),
            Tactic::RefuseLongWhenIdle => release
                .set(JenkinsSpec::IDLE_DECLINE, "1hrs")
                .set(JenkinsSpec::REVIVE_ON_REQUEST, true),
            Tactic::RefuseBriefly if self.idle_decline.is_some() => {
                release.set(JenkinsSpec::IDLE_DECLINE, "5secs")
            }
            Tactic::ReviveForNewWork if !self.revive_on_request => {
                release.set(JenkinsSpec::REVIVE_ON_REQUEST, true)
            }
            Tactic::AnyAttributes => release.set(JenkinsSpec::ATTRIBUTES, "none"),
            _ => release,
        };
        changed.into_change()
    }
}
