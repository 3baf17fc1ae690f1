//! Findings: known kinds of trouble, detected in any run.
//!
//! A *symptom* is a condition of one framework or of one waiting workload, such as having work that
//! would fit but no offer. Every few simulated seconds, [`Detectors`] brings the accounts of the
//! waiting workloads up to date and tests each symptom. Consecutive detections make an *episode*,
//! and the episodes that last long enough make a [`Finding`].
//!
//! | File | Its job |
//! |---|---|
//! | `symptoms` | The table of symptoms, with the test and the thresholds of each |
//! | `accounts` | The latest account of each waiting workload, renewed within a budget |
//! | `context` | What the tests may ask about the cluster at one moment |
//! | `episodes` | The history of one symptom |
//! | `detectors` | Sampling, and the findings that are made of the episodes |
//!
//! Work that has waited for [`LONG_WAIT`](super::demand::LONG_WAIT) always has a finding, or at
//! least a [`LongWait`] that states its cause. The detectors know nothing of the gallery, or of any
//! scenario's name.

mod accounts;
mod context;
mod detectors;
mod episodes;
mod symptoms;

use serde::{Deserialize, Serialize};

use super::demand::Wait;
use crate::scenario::FindingKind;
use crate::units::Time;
pub use detectors::{Detectors, SAMPLE_INTERVAL};

/// One kind of trouble in a run, with all the frameworks that had it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Finding {
    pub kind: FindingKind,
    pub headline: String,
    /// What was seen, in a paragraph for each of the first few that had it.
    pub evidence: Vec<String>,
    /// The names of the frameworks that had it.
    pub subjects: Vec<String>,
    /// The workloads that it kept waiting, each with the cause that it had for longest. This is
    /// empty for trouble that lies in a scheduler itself.
    pub waits: Vec<Wait>,
    /// When it first began.
    pub from: Time,
    /// When it last ended. This is unset if it lasts to the end of the run.
    pub to: Option<Time>,
    /// A moment at which it is plain to see.
    pub shown_at: Time,
    /// How long it lasted, added up over those that had it.
    pub total_seconds: f64,
}

/// A workload that has had a long wait, whether or not that amounts to a finding.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LongWait {
    /// The account of the cause that it had for longest.
    pub wait: Wait,
    /// When it first began to wait without a break for so long.
    pub from: Time,
    /// When it last stopped. This is unset if it is still waiting at the end of the run.
    pub to: Option<Time>,
}

impl LongWait {
    /// What waits. A queue that has since emptied had no one length, and so is given none.
    pub fn title(&self) -> String {
        match self.to {
            Some(_) => self.wait.title(),
            None => format!("{} of {}", self.wait.count_in_words(), self.wait.title()),
        }
    }
}
