//! Samples the symptoms as a run goes on, and turns their episodes into findings.

use std::mem;
use std::rc::Rc;

use super::accounts::{Accounts, MIN_AGE};
use super::context::DetectorContext;
use super::episodes::{Episode, Evidence, History, Sighting};
use super::symptoms::{Detect, Detection, Ending, SYMPTOMS, Symptom};
use super::{Finding, LongWait};
use crate::analysis::diagnose::demand::{LONG_WAIT, Survey, Wait};
use crate::analysis::observe::ledger::{Ledger, LedgerListener};
use crate::protocol::Fact;
use crate::scenario::FindingKind;
use crate::units::text::{counted, listed};
use crate::units::{Duration, IdMap, Order, SchedulerId, Time, WorkloadId, distinct};

/// Testing after every event would cost more than the run itself. Every symptom that is found by
/// sampling must last for several of these.
pub const SAMPLE_INTERVAL: Duration = Duration::from_secs(5);

/// A finding's headline and its evidence tell of at most this many workloads.
const MAX_WORKLOADS_TOLD: usize = 3;

/// Watches a run, and gives its [`findings`](Self::findings) and its waits at any point.
///
/// It listens to the ledger. Its owner also stops the simulation at each multiple of
/// [`SAMPLE_INTERVAL`] to call [`sample`](Self::sample), and calls [`finish`](Self::finish) at the
/// end. So the samples do not depend on where the run stops.
pub struct Detectors {
    last_sample: Time,
    accounts: Accounts,
    /// Only the symptoms that have ever been detected in a subject are here.
    histories: IdMap<HistoryKey, History>,
    /// The keys of the histories whose symptom was detected at the last sample, in order.
    open: Vec<HistoryKey>,
    /// The ideal shares as they were last worked out.
    ideal_shares: Option<Rc<Vec<f64>>>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct HistoryKey {
    /// A position in [`SYMPTOMS`], or `None` for the plain fact that the workload waits.
    symptom: Option<usize>,
    subject: SchedulerId,
    workload: Option<WorkloadId>,
}

impl HistoryKey {
    fn min_duration(self) -> Duration {
        self.symptom
            .map_or(LONG_WAIT, |index| SYMPTOMS[index].min_duration)
    }

    /// When an episode of this history last came to an end, as far as the ledger knows.
    fn last_end(self, ledger: &Ledger) -> Time {
        let Some(workload) = self.workload else {
            return Time::ZERO;
        };
        let totals = ledger.workload(workload);
        match self.symptom.map(|index| &SYMPTOMS[index].detect) {
            Some(Detect::Workload(_, Ending::FirstStart)) => totals.last_stall.to,
            _ => totals.last_wait.to,
        }
    }
}

impl Detectors {
    pub fn new() -> Self {
        Self {
            last_sample: Time::ZERO,
            accounts: Accounts::new(),
            histories: IdMap::default(),
            open: Vec::new(),
            ideal_shares: None,
        }
    }

    /// Renews the accounts that are due, and tests every symptom.
    pub fn sample(&mut self, survey: &Survey) {
        self.accounts.renew(survey);
        self.test_symptoms(survey);
    }

    /// Takes the last sample, with a fresh account of everything that is still waiting.
    pub fn finish(&mut self, survey: &Survey) {
        self.accounts.renew_all(survey);
        self.test_symptoms(survey);
    }

    /// Why each workload was waiting at the last sample.
    pub fn waiting(&self) -> Vec<Wait> {
        self.accounts
            .waits()
            .map(|wait| Wait::clone(wait))
            .collect()
    }

    /// The findings so far, with causes before what they lead to.
    pub fn findings(&self, ledger: &Ledger) -> Vec<Finding> {
        let mut findings: Vec<Finding> = Vec::new();
        for (index, symptom) in SYMPTOMS.iter().enumerate() {
            let mut cases = self.cases(Some(index));
            if symptom.kind == FindingKind::BlockedWork {
                remove_explained(&mut cases, &findings, ledger);
            }
            findings.extend(finding(symptom, &cases, ledger));
        }
        findings
    }

    /// The workloads in which a task has waited, or that have been short, for [`LONG_WAIT`].
    pub fn long_waits(&self, ledger: &Ledger) -> Vec<LongWait> {
        let mut long_waits = Vec::new();
        for Case { episode, .. } in self.cases(None) {
            let wait = episode
                .typical_sighting()
                .wait
                .as_deref()
                .expect("it is of a workload");
            let so_far = ledger.workload(wait.workload).longest_wait(ledger.now);
            // A busy queue may never empty although each task is soon through it.
            if so_far.max(wait.at - wait.since) >= LONG_WAIT {
                long_waits.push(LongWait {
                    wait: wait.clone(),
                    from: episode.from,
                    to: end_of(&episode),
                });
            }
        }
        long_waits
    }

    /// The histories of one symptom that have an episode long enough to count.
    fn cases(&self, symptom: Option<usize>) -> Vec<Case> {
        let mut cases = Vec::new();
        for (&key, history) in self.histories.matching(|key, _| key.symptom == symptom) {
            if let Some(episode) = history.merged(key.min_duration()) {
                let subject = key.subject;
                cases.push(Case { subject, episode });
            }
        }
        cases
    }

    fn test_symptoms(&mut self, survey: &Survey) {
        let last_sample = mem::replace(&mut self.last_sample, survey.now);
        let waits: Vec<Rc<Wait>> = self.accounts.waits().cloned().collect();
        // The ideal shares can cost as much as many accounts, and so are renewed only on credit.
        let known_shares = if self.accounts.has_credit() {
            None
        } else {
            self.ideal_shares.clone()
        };
        let context = DetectorContext::new(survey, last_sample, &waits, known_shares);
        let steps_before = survey.steps();

        let was_open = mem::take(&mut self.open);
        for wait in &waits {
            let since = survey.waiting_since(wait.workload).unwrap_or(wait.since);
            let detection = Detection::throughout(since, Evidence::BeforeAccount(String::new()));
            self.record(None, wait.workload.scheduler, Some(wait), detection, survey);
        }
        for (index, symptom) in SYMPTOMS.iter().enumerate() {
            self.test_symptom(index, symptom, &context);
        }
        self.open.order();
        for key in was_open {
            if self.open.binary_search(&key).is_err() {
                let history = self.histories.get_mut(&key).expect("it was recorded");
                history.close(key.last_end(survey.ledger), key.min_duration());
            }
        }

        self.accounts.charge(survey.steps() - steps_before);
        if let Some(shares) = context.into_ideal_shares() {
            self.ideal_shares = Some(shares);
        }
    }

    fn test_symptom(&mut self, index: usize, symptom: &Symptom, context: &DetectorContext) {
        let survey = context.survey;
        match symptom.detect {
            Detect::Framework(detect) => {
                for scheduler in survey.scenario().scheduler_ids() {
                    if let Some(detection) = detect(scheduler, context) {
                        self.record(Some(index), scheduler, None, detection, survey);
                    }
                }
            }
            Detect::Workload(detect, _) => {
                for wait in context.waits {
                    if let Some(detection) = detect(wait, context) {
                        let subject = detection.culprit.unwrap_or(wait.workload.scheduler);
                        self.record(Some(index), subject, Some(wait), detection, survey);
                    }
                }
            }
        }
    }

    fn record(
        &mut self,
        symptom: Option<usize>,
        subject: SchedulerId,
        wait: Option<&Rc<Wait>>,
        detection: Detection,
        survey: &Survey,
    ) {
        let key = HistoryKey {
            symptom,
            subject,
            workload: wait.map(|wait| wait.workload),
        };
        let history = self.histories.get_or_default(key);
        // What the first account of a wait finds is taken to have held since the wait began.
        let is_first_account = |since: &Time| survey.now - *since <= SAMPLE_INTERVAL + MIN_AGE;
        let new_wait_began = wait.map(|wait| wait.since).filter(is_first_account);
        let began = detection.began.or(new_wait_began).unwrap_or(survey.now);
        let mut from = began.max(detection.not_before);
        if history
            .open_since()
            .is_some_and(|since| since < detection.not_before)
        {
            history.close(key.last_end(survey.ledger), key.min_duration());
            from = detection.not_before;
        }
        let seen_at = detection.ended.unwrap_or(survey.now);
        history.record(
            from,
            Sighting::new(seen_at, detection.evidence, wait.cloned()),
        );
        self.open.push(key);
    }
}

impl LedgerListener for Detectors {
    #[inline]
    fn on_fact(&mut self, fact: &Fact<'_>, ledger: &Ledger) {
        self.accounts.on_fact(fact, ledger.now);
    }
}

/// One subject's episodes of a symptom.
struct Case {
    subject: SchedulerId,
    episode: Episode,
}

impl Case {
    fn wait(&self) -> Option<&Wait> {
        self.episode.typical_sighting().wait.as_deref()
    }
}

fn end_of(episode: &Episode) -> Option<Time> {
    if episode.is_open {
        None
    } else {
        Some(episode.last_seen)
    }
}

/// Drops the workloads whose wait an earlier, more specific finding has already explained.
fn remove_explained(cases: &mut Vec<Case>, earlier: &[Finding], ledger: &Ledger) {
    let waits = earlier.iter().flat_map(|finding| &finding.waits);
    let workloads = distinct(waits.map(|wait| wait.workload));
    let of_schedulers = earlier
        .iter()
        .filter(|finding| finding.waits.is_empty() && finding.kind.can_keep_work_waiting());
    let troubled = distinct(of_schedulers.flat_map(|finding| &finding.subjects));
    cases.retain(|case| {
        let name = &ledger.scenario.framework(case.subject).name;
        let is_listed = |wait: &Wait| workloads.binary_search(&wait.workload).is_ok();
        troubled.binary_search(&name).is_err() && !case.wait().is_some_and(is_listed)
    });
}

fn finding(symptom: &Symptom, cases: &[Case], ledger: &Ledger) -> Option<Finding> {
    let first = cases.first()?;
    let subjects = distinct(cases.iter().map(|case| case.subject));
    let subjects: Vec<String> = subjects
        .into_iter()
        .map(|id| ledger.scenario.framework(id).name.clone())
        .collect();
    let mut waits: Vec<Wait> = cases.iter().filter_map(Case::wait).cloned().collect();
    waits.order_by_key(|wait| wait.workload);
    waits.dedup_by_key(|wait| wait.workload);

    let mut told = vec![first];
    let who = if symptom.names_workloads {
        told = cases_to_tell(cases);
        workloads_in_words(&waits)
    } else if let [only] = subjects.as_slice() {
        only.clone()
    } else {
        counted(subjects.len() as u64, "framework")
    };
    let evidence = told
        .iter()
        .map(|case| case.episode.typical_sighting().in_words());

    let episodes = || cases.iter().map(|case| &case.episode);
    let last = episodes().max_by_key(|episode| (episode.is_open, episode.last_seen))?;
    Some(Finding {
        kind: symptom.kind,
        headline: format!("{}: {who}", symptom.headline),
        evidence: evidence.collect(),
        subjects,
        waits,
        from: episodes().map(|episode| episode.from).min()?,
        to: end_of(last),
        shown_at: first.episode.typical_sighting().at.min(ledger.now),
        total_seconds: episodes().map(|episode| episode.seconds).sum(),
    })
}

/// The first few cases, of which no two are of the same entry in different members of a group.
fn cases_to_tell(cases: &[Case]) -> Vec<&Case> {
    let name = |case: &Case| case.wait().map(|wait| wait.name.clone());
    let mut told: Vec<&Case> = Vec::new();
    for case in cases {
        if told.len() < MAX_WORKLOADS_TOLD && told.iter().all(|known| name(known) != name(case)) {
            told.push(case);
        }
    }
    told
}

/// Such as `cache and web`, or `build in 17 frameworks`.
fn workloads_in_words(waits: &[Wait]) -> String {
    let names = distinct(waits.iter().map(|wait| &wait.name));
    let words = listed(&names, MAX_WORKLOADS_TOLD);
    let frameworks = distinct(waits.iter().map(|wait| &wait.framework));
    match frameworks[..] {
        [only] if *only == words => words,
        [only] => format!("{words} in {only}"),
        _ => format!(
            "{words} in {}",
            counted(frameworks.len() as u64, "framework")
        ),
    }
}
