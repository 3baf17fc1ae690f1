//! Results as rows of text, for the page and for every export.

use crate::analysis::Finding;
use crate::analysis::observe::scores::{Score, Scores};
use crate::scenario::{Document, differences};
use crate::units::Duration;
use crate::units::Order;
use crate::units::text::{decimal, grouped, listed, natural_order, percent};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Table {
    pub head: Vec<String>,
    pub rows: Vec<Vec<String>>,
}

/// Figures are rounded and given units for people, and left bare for a spreadsheet.
#[derive(Clone, Copy, PartialEq)]
pub enum Figures {
    InWords,
    Bare,
}

impl Table {
    pub fn new(head: &[&str], rows: impl IntoIterator<Item = Vec<String>>) -> Self {
        Self {
            head: head.iter().map(|heading| (*heading).into()).collect(),
            rows: rows.into_iter().collect(),
        }
    }

    /// A row for each framework in each named run, with one framework's rows together.
    pub fn of_scores(runs: &[(&str, &Scores)], figures: Figures) -> Self {
        let is_bare = figures == Figures::Bare;
        let wait = |seconds: Option<f64>| match seconds {
            None => if is_bare { "" } else { "–" }.into(),
            Some(seconds) if is_bare => decimal(seconds, 6),
            Some(seconds) => Duration::from_secs_f64(seconds).in_words(),
        };
        let row = |run: &str, score: &Score| {
            let waits = [score.offer_wait, score.launch_wait]
                .into_iter()
                .flat_map(|waits| [0, 1, 2].map(|index| wait(waits.map(|waits| waits[index]))));
            let totals = if is_bare {
                [
                    score.work_finished.to_string(),
                    score.waiting.to_string(),
                    decimal(score.mean_share, 4),
                ]
            } else {
                [
                    grouped(score.work_finished),
                    grouped(score.waiting),
                    percent(score.mean_share),
                ]
            };
            [score.name.clone(), run.into()]
                .into_iter()
                .chain(waits)
                .chain(totals)
                .collect::<Vec<_>>()
        };
        let mut rows: Vec<_> = runs
            .iter()
            .flat_map(|(run, scores)| scores.frameworks.iter().map(|score| row(run, score)))
            .collect();
        rows.order_by(|left, right| natural_order(&left[0], &right[0]));
        let waits = if is_bare {
            [
                "Offer wait median s",
                "Offer wait p95 s",
                "Offer wait worst s",
                "Launch wait median s",
                "Launch wait p95 s",
                "Launch wait worst s",
            ]
        } else {
            [
                "Wait for an offer, median",
                "95th percentile",
                "worst",
                "Wait to launch, median",
                "95th percentile",
                "worst",
            ]
        };
        Self::new(
            &[
                &["Framework", "Run"][..],
                &waits,
                &["Work finished", "Still waiting", "Mean share"],
            ]
            .concat(),
            rows,
        )
    }

    pub fn of_findings(runs: &[(&str, &[Finding])]) -> Self {
        let row = |run: &str, finding: &Finding| {
            vec![
                run.into(),
                finding.kind.name().into(),
                listed(&finding.subjects, 4),
                finding.from.clock(0),
                finding.to.map_or("the end".into(), |to| to.clock(0)),
                finding.evidence.clone(),
            ]
        };
        Self::new(
            &["Run", "Finding", "Frameworks", "From", "To", "Evidence"],
            runs.iter()
                .flat_map(|(run, findings)| findings.iter().map(|finding| row(run, finding))),
        )
    }

    /// The settings that differ between two what-ifs, each given with its title.
    pub fn of_differences(document: &Document, sides: [(&str, Option<&str>); 2]) -> Self {
        let [left, right] = sides.map(|(_, what_if)| {
            document
                .draft()
                .resolved(what_if)
                .expect("a document has parsed")
        });
        let rows = differences(&left, &right)
            .into_iter()
            .map(|row| vec![row.path.to_string(), row.in_words(0), row.in_words(1)]);
        Self::new(&["Setting", sides[0].0, sides[1].0], rows)
    }
}
