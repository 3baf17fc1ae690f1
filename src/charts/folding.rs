//! Folds neighbouring rows that say the same thing into one, so that the rest have room to be read.

use crate::analysis::plots::{ExecutorRow, FrameworkRow, Phase, PlotData, Steps};
use crate::units::distinct;

/// With no more rows than this, nothing is folded.
const FEW_ROWS: usize = 12;
/// It takes at least this many like rows in succession to be worth folding.
const MIN_FOLDED_ROWS: usize = 3;

/// Folds frameworks that were sent no offers, except for the one named `keep`.
///
/// Those that had work waiting are not folded together with those that had none.
pub fn fold_frameworks(data: &mut PlotData, keep: Option<&str>) {
    // The plot of executors then has a row for each framework too, which must not be lost.
    if data.groups_executors() {
        return;
    }
    let can_fold = |row: &FrameworkRow| {
        row.offers.is_empty() && row.folded.is_empty() && keep != Some(row.name.as_str())
    };
    let are_alike = |left: &FrameworkRow, right: &FrameworkRow| {
        can_fold(left) && can_fold(right) && had_work_waiting(left) == had_work_waiting(right)
    };
    fold(&mut data.frameworks, are_alike, merge_frameworks);
}

/// Folds executors of one framework that only start and then stay in the same phase.
pub fn fold_executors(data: &mut PlotData) {
    let are_alike = |left: &ExecutorRow, right: &ExecutorRow| {
        let phase = steady_phase(left);
        let is_same_work = left.framework == right.framework && left.owner == right.owner;
        phase.is_some() && phase == steady_phase(right) && is_same_work
    };
    let merge = |rows: &[ExecutorRow]| ExecutorRow {
        folded: rows.len(),
        ..rows[0].clone()
    };
    fold(&mut data.executors, are_alike, merge);
}

fn had_work_waiting(row: &FrameworkRow) -> bool {
    row.waiting.values().any(|waiting| waiting > 0)
}

/// The merged row is that of the first framework, but with the waiting work of them all.
fn merge_frameworks(rows: &[FrameworkRow]) -> FrameworkRow {
    let steps = rows.iter().flat_map(|row| row.waiting.as_slice());
    let mut waiting = Steps::default();
    for column in distinct(steps.map(|step| step.column)) {
        let total = rows.iter().filter_map(|row| row.waiting.at(column)).sum();
        waiting.push(column, total);
    }
    FrameworkRow {
        waiting,
        folded: rows.iter().map(|row| row.name.clone()).collect(),
        ..rows[0].clone()
    }
}

/// Returns the phase of an executor that has had only one, not counting its staging.
fn steady_phase(row: &ExecutorRow) -> Option<Phase> {
    let phase = match row.phases.as_slice() {
        [only] => only.value,
        [first, second] if first.value == Phase::Staging => second.value,
        _ => return None,
    };
    if phase == Phase::Ended {
        return None;
    }
    Some(phase)
}

fn fold<Row: Clone>(
    rows: &mut Vec<Row>,
    are_alike: impl Fn(&Row, &Row) -> bool,
    merge: impl Fn(&[Row]) -> Row,
) {
    if rows.len() <= FEW_ROWS {
        return;
    }
    let mut folded = Vec::new();
    for group in rows.chunk_by(are_alike) {
        if group.len() >= MIN_FOLDED_ROWS {
            folded.push(merge(group));
        } else {
            folded.extend_from_slice(group);
        }
    }
    *rows = folded;
}
