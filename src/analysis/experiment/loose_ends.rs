//! What a run leaves waiting or undone, besides its findings.
//!
//! A cluster that is simply full is no finding, but it must not pass for a run in which all went
//! well. So whatever shows a run's findings shows these too.

use std::cmp::Reverse;

use super::trial::RunSummary;
use crate::analysis::Finding;
use crate::analysis::diagnose::findings::LongWait;
use crate::units::text::{counted, grouped, join};
use crate::units::{Order, WorkloadId, distinct};

impl RunSummary {
    /// The long waits, and the waits at the end, that no finding speaks for. The largest is first.
    pub fn other_waits(&self) -> Vec<LongWait> {
        let ever_found = workloads_of(self.findings.iter());
        let open_findings = self.findings.iter().filter(|finding| finding.to.is_none());
        let still_found = workloads_of(open_findings);

        let mut others = Vec::new();
        for long in &self.long_waits {
            if ever_found.binary_search(&long.wait.workload).is_err() {
                others.push(long.clone());
            }
        }
        let open_waits = others.iter().filter(|long| long.to.is_none());
        let open_workloads = open_waits.map(|long| long.wait.workload);
        let spoken_for = distinct(open_workloads.chain(still_found));
        for wait in &self.waiting {
            if spoken_for.binary_search(&wait.workload).is_err() {
                others.push(LongWait {
                    wait: wait.clone(),
                    from: wait.since,
                    to: None,
                });
            }
        }
        // A workload that has waited twice is listed for the wait that is still going on.
        others.order_by_key(|long| (long.wait.workload, long.to));
        others.dedup_by_key(|long| long.wait.workload);
        others.order_by_key(|long| Reverse(long.wait.count));
        others
    }

    /// A sentence about the work that ends missing, unhealthy, waiting or given up, if any does.
    pub fn undone_work(&self) -> Option<String> {
        let mut parts = Vec::new();
        let mut missing: u64 = 0;
        let mut unhealthy = 0;
        let mut wanted = 0;
        for (_, service) in self.scores.services() {
            let running = service.running.min(service.watch.wanted);
            missing += service.watch.wanted - running;
            unhealthy += running.saturating_sub(service.watch.healthy);
            wanted += service.watch.wanted;
        }
        let wanted = counted(wanted, "service instance");
        if missing > 0 {
            parts.push(format!("{} of {wanted} missing", grouped(missing)));
        }
        if unhealthy > 0 {
            let unhealthy = grouped(unhealthy);
            parts.push(format!("{unhealthy} of {wanted} running but not healthy"));
        }
        let queued: u64 = self
            .scores
            .job_entries()
            .map(|(score, _)| score.waiting)
            .sum();
        if queued > 0 {
            parts.push(format!("{} still waiting", counted(queued, "task")));
        }
        let jobs = self.scores.all_jobs();
        if jobs.failed > 0 {
            parts.push(format!("{} failed", counted(jobs.failed, "job")));
        }
        if jobs.lost > 0 {
            parts.push(format!("{} lost", counted(jobs.lost, "job")));
        }
        let deployments = self
            .scores
            .services()
            .filter_map(|(_, service)| service.deployment);
        let unfinished = deployments.filter(|own| own.finished.is_none()).count() as u64;
        if unfinished > 0 {
            parts.push(format!("{} unfinished", counted(unfinished, "deployment")));
        }
        for (name, roll) in &self.scores.rolls {
            let left = roll.agents - roll.agents_done;
            if left > 0 {
                parts.push(format!(
                    "{} yet to be done by the roll {name}",
                    counted(left, "agent")
                ));
            }
        }
        if parts.is_empty() {
            return None;
        }
        Some(format!("It ends with {}.", join(parts, ", and ")))
    }

    /// Whether nothing was found, nothing has waited long, and nothing is left undone.
    pub fn is_healthy(&self) -> bool {
        let has_waits = !self.long_waits.is_empty() || !self.waiting.is_empty();
        self.findings.is_empty() && !has_waits && self.undone_work().is_none()
    }

    /// The kinds of finding, or else a few words that say whether all went well.
    pub fn findings_in_brief(&self) -> String {
        if !self.findings.is_empty() {
            let kinds = self.findings.iter().map(|finding| finding.kind.name());
            join(kinds, ", ")
        } else if self.is_healthy() {
            "none".into()
        } else if self.waiting.is_empty() && self.long_waits.is_empty() {
            "work is left undone".into()
        } else {
            "work waits".into()
        }
    }
}

fn workloads_of<'a>(findings: impl Iterator<Item = &'a Finding>) -> Vec<WorkloadId> {
    let waits = findings.flat_map(|finding| &finding.waits);
    distinct(waits.map(|wait| wait.workload))
}
