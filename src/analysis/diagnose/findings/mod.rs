//! Findings: known kinds of trouble, detected in any run.
//!
//! A *symptom* is a condition of one framework, such as having work that would fit but no offer.
//! Every few simulated seconds, [`Detectors`] tests each symptom on each framework. Consecutive
//! detections make an *episode*, and the episodes that last long enough make a [`Finding`].
//!
//! | File | Its job |
//! |---|---|
//! | `symptoms` | The table of symptoms, with the test and the thresholds of each |
//! | `context` | What the tests may ask about the cluster at one moment |
//! | `unschedulable` | Work that no agent could take even if it were empty |
//! | `detectors` | Sampling, episodes, and the findings that are made of them |
//!
//! The detectors know nothing of the gallery, or of any scenario's name.
//!
//! To add a finding, give it a [`FindingKind`], write its test in `symptoms`, and add a row to
//! `symptoms::SYMPTOMS` and to the table in `docs/findings.md`.

mod context;
mod detectors;
mod symptoms;
mod unschedulable;

use serde::{Deserialize, Serialize};

use crate::scenario::FindingKind;
use crate::units::Time;
pub use detectors::Detectors;

/// One kind of trouble in a run, with all the frameworks that had it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Finding {
    pub kind: FindingKind,
    pub headline: String,
    /// A sentence that says what was seen of the first of the subjects.
    pub evidence: String,
    /// The names of the frameworks that had it.
    pub subjects: Vec<String>,
    /// When it first began.
    pub from: Time,
    /// When it last ended. This is unset if it lasts to the end of the run.
    pub to: Option<Time>,
    /// A moment at which it is plain to see.
    pub shown_at: Time,
    /// How long it lasted, added up over its subjects. Remedies are graded by this.
    pub total_seconds: f64,
}
