//! Detectors that read any run. They know nothing of the gallery.

mod fitting;
mod survey;
mod symptoms;

use serde::{Deserialize, Serialize};
use survey::DetectorContext;
use symptoms::{SYMPTOMS, Symptom};

use crate::analysis::observe::ledger::{Ledger, LedgerListener};
use crate::scenario::FindingKind;
use crate::units::text::counted;
use crate::units::{Duration, IdMap, SchedulerId, Time};

const LOOK_EVERY: Duration = Duration::from_secs(5);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Finding {
    pub kind: FindingKind,
    pub headline: String,
    /// About the first of the subjects.
    pub evidence: String,
    /// Frameworks.
    pub subjects: Vec<String>,
    pub from: Time,
    /// Unset if it lasts to the end.
    pub to: Option<Time>,
    /// A moment at which it is plain to see.
    pub shown_at: Time,
    /// The seconds that it lasted, added up over its subjects.
    pub burden: f64,
}

/// One framework's history with one symptom.
#[derive(Clone, Debug, Default)]
struct History {
    current: Option<Episode>,
    /// The spells that lasted long enough, merged.
    past: Option<Episode>,
}

#[derive(Clone, Debug)]
struct Episode {
    from: Time,
    seen: Time,
    seconds: f64,
    evidence: String,
}

impl History {
    fn with_current(&self, least: Duration) -> Option<Episode> {
        let current = self
            .current
            .clone()
            .filter(|spell| spell.seen - spell.from >= least);
        match (&self.past, current) {
            (Some(past), Some(current)) => Some(Episode {
                from: past.from,
                seconds: past.seconds + current.seconds,
                ..current
            }),
            (past, current) => current.or_else(|| past.clone()),
        }
    }
}

#[derive(Default)]
pub struct Detectors {
    last_look: Time,
    /// By symptom and framework.
    histories: IdMap<(usize, SchedulerId), History>,
    misfits: fitting::UnschedulableWork,
}

impl Detectors {
    pub fn findings(&self, ledger: &Ledger) -> Vec<Finding> {
        let finding = |(index, symptom): (usize, &Symptom)| {
            // A spell that has not ended has had no chance to prove brief, so half the time is enough.
            let least = symptom.lasting.scaled(0.5);
            let own = self.histories.matching(|(of, _), _| *of == index);
            let spells: Vec<_> = own
                .filter_map(|((_, scheduler), history)| {
                    Some((*scheduler, history.with_current(least)?))
                })
                .collect();
            let (first, shown) = spells.first()?;
            let name = |scheduler: SchedulerId| ledger.scenario.framework(scheduler).name.clone();
            let who = if spells.len() == 1 {
                name(*first)
            } else {
                counted(spells.len() as u64, "framework")
            };
            Some(Finding {
                kind: symptom.kind,
                headline: format!("{}: {who}", symptom.headline),
                evidence: format!("{} {}", name(*first), shown.evidence),
                subjects: spells
                    .iter()
                    .map(|(scheduler, _)| name(*scheduler))
                    .collect(),
                from: spells.iter().map(|(_, spell)| spell.from).min()?,
                to: spells
                    .iter()
                    .map(|(_, spell)| spell.seen)
                    .max()
                    .filter(|seen| *seen < self.last_look.min(ledger.now)),
                shown_at: shown.seen.min(ledger.now),
                burden: spells.iter().map(|(_, spell)| spell.seconds).sum(),
            })
        };
        SYMPTOMS.iter().enumerate().filter_map(finding).collect()
    }
}

impl LedgerListener for Detectors {
    #[inline]
    fn elapse(&mut self, until: Time, ledger: &Ledger) {
        if until >= self.last_look + LOOK_EVERY || until > ledger.scenario.end {
            self.look(until.min(ledger.scenario.end), ledger);
        }
    }
}

impl Detectors {
    fn look(&mut self, now: Time, ledger: &Ledger) {
        let survey = DetectorContext::new(
            ledger,
            now,
            std::mem::replace(&mut self.last_look, now),
            &mut self.misfits,
        );
        for (index, symptom) in SYMPTOMS.iter().enumerate() {
            for scheduler in ledger.scenario.scheduler_ids() {
                let Some(sign) = (symptom.sign)(scheduler, &survey) else {
                    if let Some(history) = self
                        .histories
                        .get_mut(&(index, scheduler))
                        .filter(|history| history.current.is_some())
                    {
                        *history = History {
                            past: history.with_current(symptom.lasting),
                            current: None,
                        };
                    }
                    continue;
                };
                let history = self.histories.get_or_default((index, scheduler));
                let from = match (sign.began, &history.current) {
                    (Some(began), None) => began,
                    (_, current) => current.as_ref().map_or(ledger.now, |spell| spell.from),
                };
                if sign.not_before > from {
                    *history = History {
                        past: history.with_current(symptom.lasting),
                        current: None,
                    };
                }
                let (from, seen) = (from.max(sign.not_before), sign.ended.unwrap_or(now));
                history.current = Some(Episode {
                    from,
                    seen,
                    seconds: (seen - from).secs_f64(),
                    evidence: sign.evidence,
                });
            }
        }
    }
}
