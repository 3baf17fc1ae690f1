//! The runs behind a report. They are simulated in the background while the Export menu is open.

use super::{Dialog, Page};
use crate::analysis::experiment::sweep::Results;
use crate::analysis::experiment::trial::Variant;
use crate::export::Report;
use crate::views::jobs::Job;

impl Page {
    /// The two being compared; or the baseline against the selected what-if, or failing that the first.
    pub fn reported_what_ifs(&self) -> Vec<Option<String>> {
        let own = self
            .running
            .as_ref()
            .and_then(|(_, what_if)| what_if.clone());
        let mut what_ifs = match &self.comparison {
            Some(other) if other.what_if.is_some() => vec![own, other.what_if.clone()],
            _ => vec![
                None,
                own.or_else(|| {
                    self.outline
                        .what_ifs
                        .first()
                        .map(|first| first.name.clone())
                }),
            ],
        };
        what_ifs.dedup();
        what_ifs
    }

    pub fn report_variants(&self) -> Vec<Variant> {
        let what_ifs = if self.dialog == Some(Dialog::Export) {
            self.reported_what_ifs()
        } else {
            Vec::new()
        };
        what_ifs
            .into_iter()
            .map(|what_if| Report::variant(what_if, &self.plots))
            .collect()
    }

    /// Unset until its runs have ended. `base` is the page's address.
    pub fn report<'a>(
        &'a self,
        variants: &'a [Variant],
        sweep: Option<&'a Results>,
        base: &str,
    ) -> Option<Result<Report<'a>, &'a String>> {
        let results: Vec<_> = variants
            .iter()
            .map(|variant| self.pool.summary(&Job::Trial(variant.clone())))
            .collect::<Option<_>>()
            .filter(|all: &Vec<_>| !all.is_empty())?;
        let runs = variants
            .iter()
            .zip(results)
            .map(|(variant, result)| Ok((variant, result.as_ref()?)));
        let sweep =
            sweep.filter(|results| results.points.iter().any(|point| !point.runs.is_empty()));
        Some(
            runs.collect::<Result<_, _>>().map(|runs| {
                Report::new(&self.editor.valid, runs, sweep, self.link().address(base))
            }),
        )
    }
}
