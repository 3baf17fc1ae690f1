//! Findings, and the remedies being tried for one of them.

use super::{Page, RightTab};
use crate::analysis::Finding;
use crate::analysis::experiment::remedies::{Effect, Remedy, remedies_for};
use crate::engine::Moment;
use crate::scenario::{FindingKind, Path, Plot, what_ifs};
use crate::units::Order;
use crate::views::jobs::Job;

pub struct Advice {
    finding: Finding,
    remedies: Vec<Remedy>,
    pub jobs: Vec<Job>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct AdviceRow {
    pub index: usize,
    pub remedy: Remedy,
    /// Unset while it is being simulated.
    pub effect: Option<Effect>,
}

impl Page {
    fn finding(&self, kind: FindingKind) -> Option<Finding> {
        self.status
            .as_ref()?
            .summary
            .findings
            .iter()
            .find(|finding| finding.kind == kind)
            .cloned()
    }

    pub(super) fn show_finding(&mut self, kind: FindingKind) {
        let Some(finding) = self.finding(kind) else {
            return;
        };
        self.plots = match kind {
            FindingKind::SubscribeStorm => vec![Plot::Mailboxes, Plot::Messages],
            FindingKind::OfferBacklog => vec![Plot::Mailboxes, Plot::Outstanding],
            FindingKind::Hoarding | FindingKind::Deadlock => vec![Plot::Offers, Plot::Outstanding],
            FindingKind::GhostExecutors
            | FindingKind::BarredAgents
            | FindingKind::UnevenExecutors => {
                vec![Plot::Offers, Plot::Executors]
            }
            FindingKind::BelowFairShare => vec![Plot::Offers, Plot::Shares],
            _ => vec![Plot::Offers, Plot::Resources],
        };
        (self.selection, self.right, self.is_playing) = (
            Some(Path::new(&["frameworks", &finding.subjects[0]])),
            RightTab::Inspect,
            false,
        );
        self.set_zoom(None);
        self.seek(Moment::after(finding.shown_at));
    }

    pub(super) fn advise(&mut self, kind: Option<FindingKind>) {
        let what_if = self
            .running
            .as_ref()
            .and_then(|(_, what_if)| what_if.as_deref());
        let scenario = self.editor.valid.scenario(what_if, &[]).ok();
        self.advice =
            kind.and_then(|kind| self.finding(kind))
                .zip(scenario)
                .map(|(finding, scenario)| {
                    let remedies = remedies_for(&finding, &scenario);
                    Advice {
                        jobs: remedies
                            .iter()
                            .map(|remedy| Job::Trial(remedy.variant(what_if)))
                            .collect(),
                        finding,
                        remedies,
                    }
                });
    }

    /// Best first, and those still running last.
    pub fn advice(&self) -> Option<(FindingKind, Vec<AdviceRow>)> {
        let (advice, before) = (self.advice.as_ref()?, &self.status.as_ref()?.summary);
        let rows =
            advice
                .remedies
                .iter()
                .zip(&advice.jobs)
                .enumerate()
                .map(|(index, (remedy, job))| AdviceRow {
                    index,
                    remedy: remedy.clone(),
                    effect: self
                        .pool
                        .summary(job)
                        .map(|after| Effect::of(&advice.finding, before, after)),
                });
        let mut rows: Vec<_> = rows.collect();
        rows.order_by_key(|row| (row.effect.is_none(), row.effect.as_ref().map(Effect::rank)));
        Some((advice.finding.kind, rows))
    }

    pub(super) fn keep_remedy(&mut self, index: usize) {
        let Some(remedy) = self
            .advice
            .as_ref()
            .and_then(|advice| advice.remedies.get(index))
        else {
            return;
        };
        match what_ifs::of_assignments(
            &self.editor.draft.text,
            "remedy",
            &remedy.title,
            self.what_if.as_deref(),
            &remedy.assignments,
        ) {
            Ok((text, name)) => self.adopt_what_if(&text, name),
            Err(why) => self.notify(why),
        }
    }
}
