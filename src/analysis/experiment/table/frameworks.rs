//! The table of how each framework fared.

use super::{NumberFormat, Table, TitledRun};
use crate::analysis::observe::scores::Score;
use crate::units::Order;
use crate::units::text::natural_order;

impl Table {
    /// Returns a row for each framework in each run, with one framework's rows together.
    pub fn from_scores(runs: &[TitledRun], format: NumberFormat) -> Self {
        let mut rows = Vec::new();
        for (title, run) in runs {
            for score in &run.scores.frameworks {
                rows.push(score_row(title, score, format));
            }
        }
        rows.order_by(|left, right| natural_order(&left[0], &right[0]));

        let mut headings = vec!["Framework", "Run"];
        headings.extend(wait_headings(format));
        headings.extend(["Work finished", "Still waiting", "Mean share"]);
        Self::new(&headings, rows)
    }
}

fn wait_headings(format: NumberFormat) -> [&'static str; 6] {
    match format {
        NumberFormat::InWords => [
            "Wait for an offer, median",
            "95th percentile",
            "worst",
            "Wait to launch, median",
            "95th percentile",
            "worst",
        ],
        NumberFormat::Bare => [
            "Offer wait median s",
            "Offer wait p95 s",
            "Offer wait worst s",
            "Launch wait median s",
            "Launch wait p95 s",
            "Launch wait worst s",
        ],
    }
}

fn score_row(run_title: &str, score: &Score, format: NumberFormat) -> Vec<String> {
    let mut row = vec![score.name.clone(), run_title.into()];
    row.extend(format.spread(score.wait_for_offer));
    row.extend(format.spread(score.wait_to_start));
    row.push(format.count(score.work_finished));
    row.push(format.count(score.waiting));
    row.push(format.fraction(score.mean_share));
    row
}
