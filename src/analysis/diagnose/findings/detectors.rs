//! Samples the symptoms as a run goes on, and turns their episodes into findings.

use std::mem;

use super::Finding;
use super::context::DetectorContext;
use super::symptoms::{Detection, SYMPTOMS, Symptom};
use super::unschedulable::UnschedulableWork;
use crate::analysis::observe::ledger::{Ledger, LedgerListener};
use crate::units::text::counted;
use crate::units::{Duration, IdMap, SchedulerId, Time};

/// Testing after every event would cost more than the run itself. Every symptom that is found by
/// sampling must last for several of these.
const SAMPLE_INTERVAL: Duration = Duration::from_secs(5);

/// An episode that has not ended has had no chance to prove brief, so this part of its symptom's
/// minimum duration is enough.
const OPEN_EPISODE_FRACTION: f64 = 0.5;

/// Listens to a run's ledger, and gives the run's [`findings`](Self::findings) at any point.
#[derive(Default)]
pub struct Detectors {
    last_sample: Time,
    /// Only the pairs that have ever been detected are here.
    histories: IdMap<HistoryKey, History>,
    unschedulable: UnschedulableWork,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct HistoryKey {
    /// A position in [`SYMPTOMS`].
    symptom: usize,
    scheduler: SchedulerId,
}

/// One framework's history of one symptom.
#[derive(Clone, Debug, Default)]
struct History {
    /// The episode that was still going on at the last sample.
    current: Option<Episode>,
    /// The earlier episodes that lasted long enough, merged into one.
    past: Option<Episode>,
}

/// A time during which a symptom held, or several such times merged.
#[derive(Clone, Debug)]
struct Episode {
    from: Time,
    last_seen: Time,
    /// How long the symptom held. In a merged episode this leaves out the gaps.
    seconds: f64,
    /// What was seen at `last_seen`.
    evidence: String,
}

impl History {
    /// The past episodes, merged with the current one if that has lasted for `min_duration`.
    fn merged(&self, min_duration: Duration) -> Option<Episode> {
        let mut merged = match &self.current {
            Some(current) if current.last_seen - current.from >= min_duration => current.clone(),
            _ => return self.past.clone(),
        };
        if let Some(past) = &self.past {
            merged.from = past.from;
            merged.seconds += past.seconds;
        }
        Some(merged)
    }

    /// Ends the current episode, which is forgotten unless it has lasted for `min_duration`.
    fn close_episode(&mut self, min_duration: Duration) {
        if self.current.is_some() {
            self.past = self.merged(min_duration);
            self.current = None;
        }
    }

    /// Starts an episode, or extends the current one.
    fn record(&mut self, detection: Detection, symptom: &Symptom, context: &DetectorContext) {
        let mut from = match &self.current {
            Some(current) => current.from,
            // The ledger has not changed since its own `now`, so the symptom has held since then.
            None => detection.began.unwrap_or(context.ledger.now),
        };
        if detection.not_before > from {
            self.close_episode(symptom.min_duration);
            from = detection.not_before;
        }
        let last_seen = detection.ended.unwrap_or(context.now);
        self.current = Some(Episode {
            from,
            last_seen,
            seconds: (last_seen - from).secs_f64(),
            evidence: detection.evidence,
        });
    }
}

impl Detectors {
    /// The findings so far, with causes before what they lead to.
    pub fn findings(&self, ledger: &Ledger) -> Vec<Finding> {
        (0..SYMPTOMS.len())
            .filter_map(|symptom| self.finding(symptom, ledger))
            .collect()
    }

    fn finding(&self, index: usize, ledger: &Ledger) -> Option<Finding> {
        let symptom = &SYMPTOMS[index];
        let min_duration = symptom.min_duration.scaled(OPEN_EPISODE_FRACTION);
        let mut subjects = Vec::new();
        let mut episodes = Vec::new();
        for (key, history) in self.histories.matching(|key, _| key.symptom == index) {
            if let Some(episode) = history.merged(min_duration) {
                subjects.push(ledger.scenario.framework(key.scheduler).name.clone());
                episodes.push(episode);
            }
        }

        let shown = episodes.first()?;
        let who = match subjects.as_slice() {
            [only] => only.clone(),
            several => counted(several.len() as u64, "framework"),
        };
        let last_seen = episodes.iter().map(|episode| episode.last_seen).max()?;
        let has_ended = last_seen < self.last_sample.min(ledger.now);
        Some(Finding {
            kind: symptom.kind,
            headline: format!("{}: {who}", symptom.headline),
            evidence: format!("{} {}", subjects[0], shown.evidence),
            subjects,
            from: episodes.iter().map(|episode| episode.from).min()?,
            to: if has_ended { Some(last_seen) } else { None },
            shown_at: shown.last_seen.min(ledger.now),
            total_seconds: episodes.iter().map(|episode| episode.seconds).sum(),
        })
    }

    /// Tests every symptom on every framework.
    fn sample(&mut self, now: Time, ledger: &Ledger) {
        let last_sample = mem::replace(&mut self.last_sample, now);
        self.unschedulable.update(ledger);
        let context = DetectorContext::new(ledger, now, last_sample, &self.unschedulable);
        for (index, symptom) in SYMPTOMS.iter().enumerate() {
            for scheduler in ledger.scenario.scheduler_ids() {
                let key = HistoryKey {
                    symptom: index,
                    scheduler,
                };
                if let Some(detection) = (symptom.detect)(scheduler, &context) {
                    let history = self.histories.get_or_default(key);
                    history.record(detection, symptom, &context);
                } else if let Some(history) = self.histories.get_mut(&key) {
                    history.close_episode(symptom.min_duration);
                }
            }
        }
    }
}

impl LedgerListener for Detectors {
    #[inline]
    fn on_time_passed(&mut self, until: Time, ledger: &Ledger) {
        let end = ledger.scenario.end;
        if until >= self.last_sample + SAMPLE_INTERVAL || until > end {
            self.sample(until.min(end), ledger);
        }
    }
}
