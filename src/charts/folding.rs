//! Folds runs of rows that say the same thing into one, so that the rest have room to be read.

use crate::analysis::plots::{ExecutorRow, FrameworkRow, Phase, PlotData, value_at};
use crate::units::distinct;

/// With no more rows than this, nothing is folded.
const FEW_ROWS: usize = 12;
const SHORTEST_RUN: usize = 3;

/// Frameworks that got no offers, except the one named `keep`.
pub fn fold_frameworks(data: &mut PlotData, keep: Option<&str>) {
    let keeps_all = data.groups_executors();
    let kind = |row: &FrameworkRow| {
        (row.offers.is_empty() && row.folded.is_empty() && !keeps_all && Some(&*row.name) != keep)
            .then(|| row.waiting.iter().any(|(_, waiting)| *waiting > 0))
    };
    fold(&mut data.frameworks, kind, |run| {
        let columns = distinct(
            run.iter()
                .flat_map(|row| &row.waiting)
                .map(|(column, _)| *column),
        );
        let waiting = |column| {
            (
                column,
                run.iter()
                    .filter_map(|row| value_at(&row.waiting, column))
                    .sum(),
            )
        };
        let names = run.iter().map(|row| row.name.clone());
        FrameworkRow {
            waiting: columns.into_iter().map(waiting).collect(),
            folded: names.collect(),
            ..run[0].clone()
        }
    });
}

/// One framework's executors that only start and then stay as they are.
pub fn fold_executors(data: &mut PlotData) {
    let kind = |row: &ExecutorRow| match row.phases[..] {
        [(_, phase)] | [(_, Phase::Staging), (_, phase)] if phase != Phase::Ended => {
            Some((row.framework.clone(), phase))
        }
        _ => None,
    };
    fold(&mut data.executors, kind, |run| ExecutorRow {
        folded: run.len(),
        ..run[0].clone()
    });
}

fn fold<Row: Clone, ResourceKind: PartialEq>(
    rows: &mut Vec<Row>,
    kind: impl Fn(&Row) -> Option<ResourceKind>,
    merge: impl Fn(&[Row]) -> Row,
) {
    if rows.len() > FEW_ROWS {
        let runs = rows.chunk_by(|left, right| kind(left).is_some() && kind(left) == kind(right));
        *rows = runs
            .flat_map(|run| {
                if run.len() >= SHORTEST_RUN {
                    vec![merge(run)]
                } else {
                    run.to_vec()
                }
            })
            .collect();
    }
}
