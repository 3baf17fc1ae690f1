//! General remedies for each kind of finding, judged by simulating them.

mod candidates;

pub use candidates::remedies_for;

use crate::analysis::diagnose::findings::Finding;
use crate::analysis::experiment::trial::{Summary, Variant};
use crate::units::text::{grouped, listed, percent};

/// A change smaller than this is taken for noise.
const NOTICEABLE: f64 = 0.1;

#[derive(Clone, Debug, PartialEq)]
pub struct Remedy {
    pub title: String,
    /// As `--set` takes them.
    pub assignments: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Grade {
    Cures,
    Helps,
    NoEffect,
    Worse,
    Failed,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Effect {
    pub grade: Grade,
    pub words: String,
    pub harms: Vec<String>,
    burden: f64,
}

impl Grade {
    pub fn name(self) -> &'static str {
        match self {
            Self::Cures => "cures",
            Self::Helps => "helps",
            Self::NoEffect => "no effect",
            Self::Worse => "worse",
            Self::Failed => "unknown",
        }
    }
}

impl Remedy {
    pub fn variant(&self, what_if: Option<&str>) -> Variant {
        Variant {
            what_if: what_if.map(Into::into),
            assignments: self.assignments.clone(),
            ..Variant::default()
        }
    }
}

impl Effect {
    pub fn of(finding: &Finding, before: &Summary, after: &Result<Summary, String>) -> Self {
        let after = match after {
            Ok(Summary {
                stop_notice: Some(why),
                ..
            })
            | Err(why) => {
                return Self {
                    grade: Grade::Failed,
                    words: format!("Could not be judged. {why}"),
                    harms: Vec::new(),
                    burden: 0.0,
                };
            }
            Ok(after) => after,
        };
        let left = after
            .findings
            .iter()
            .find(|other| other.kind == finding.kind);
        let burden = left.map_or(0.0, |left| left.burden);
        let change = burden / finding.burden.max(1e-9) - 1.0;
        let (grade, mut words) = match left {
            None => (Grade::Cures, "Clears the finding".into()),
            _ if change < -NOTICEABLE => (
                Grade::Helps,
                format!(
                    "Shortens it by {}",
                    percent((-change * 100.0).floor() / 100.0)
                ),
            ),
            _ if change > NOTICEABLE => (
                Grade::Worse,
                format!(
                    "Lengthens it by {}",
                    percent((change * 100.0).round() / 100.0)
                ),
            ),
            _ => (Grade::NoEffect, "The finding lasts as long".into()),
        };
        let finished = |summary: &Summary| {
            summary
                .scores
                .frameworks
                .iter()
                .map(|score| score.work_finished)
                .sum::<u64>()
        };
        if finished(after) != finished(before) {
            words += &format!(
                "; work finished goes from {} to {}",
                grouped(finished(before)),
                grouped(finished(after))
            );
        }
        Self {
            grade,
            words: words + ".",
            harms: harms(before, after),
            burden,
        }
    }

    /// Best first.
    pub fn rank(&self) -> impl Ord + use<> {
        (self.grade, self.harms.len(), self.burden as u64)
    }
}

fn harms(before: &Summary, after: &Summary) -> Vec<String> {
    let is_new = |finding: &&Finding| !before.findings.iter().any(|old| old.kind == finding.kind);
    let mut harms: Vec<String> = after
        .findings
        .iter()
        .filter(is_new)
        .map(|finding| format!("A new finding. {}.", finding.headline))
        .collect();
    let (mut slower, mut smaller) = (Vec::new(), Vec::new());
    for (old, new) in before
        .scores
        .frameworks
        .iter()
        .zip(&after.scores.frameworks)
        .filter(|(old, new)| old.name == new.name)
    {
        let worst = |waits: Option<[f64; 3]>| waits.map_or(0.0, |[.., worst]| worst);
        if (new.work_finished as f64) < old.work_finished as f64 * (1.0 - NOTICEABLE) {
            smaller.push(&old.name);
        } else if worst(new.launch_wait) > 2.0 * worst(old.launch_wait) + 30.0 {
            slower.push(&old.name);
        }
    }
    harms.extend(
        (!smaller.is_empty()).then(|| format!("Less work is finished by {}.", listed(&smaller, 3))),
    );
    harms.extend((!slower.is_empty()).then(|| {
        format!(
            "The worst wait to launch more than doubles for {}.",
            listed(&slower, 3)
        )
    }));
    harms
}
