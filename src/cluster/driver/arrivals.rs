//! When the scenario's jobs arrive at one framework, however busy its scheduler is.

use crate::frameworks::Job;
use crate::model::SimConfig;
use crate::model::Work;
use crate::protocol::Actor;
use crate::units::{Duration, Rng, SchedulerId, Time};
use std::rc::Rc;

#[derive(Clone, Debug)]
pub struct Arrivals(Vec<Source>);

#[derive(Clone, Debug)]
struct Source {
    work: Rc<Work>,
    next: Option<Time>,
    arrived: u64,
    gaps: Rng,
    jobs: Rng,
}

impl Source {
    fn plan(&mut self, at: Option<Time>) {
        self.next = at.filter(|at| *at <= self.work.until && self.arrived < self.work.times);
    }

    fn random_gap(&mut self) -> Option<Duration> {
        self.work
            .rate
            .map(|rate| Duration::from_secs_f64(self.gaps.exponential() / rate))
    }
}

impl Arrivals {
    pub fn new(config: &SimConfig, scheduler: SchedulerId) -> Self {
        let member = config.framework(scheduler);
        let sources = member.spec.work.iter().map(|work| {
            let rng = |purpose| {
                config.rng(
                    Actor::Scheduler(scheduler),
                    &format!("{purpose} of {}", work.name),
                )
            };
            let mut source = Source {
                work: work.clone(),
                next: None,
                arrived: 0,
                gaps: rng("arrivals"),
                jobs: rng("jobs"),
            };
            let first = (work.at + work.stagger * member.position).max(member.start)
                + source.random_gap().unwrap_or_default();
            source.plan(Some(first));
            source
        });
        Self(sources.collect())
    }

    pub fn next(&self) -> Option<Time> {
        self.0.iter().filter_map(|source| source.next).min()
    }

    /// The earliest job that has arrived by `now`.
    pub fn take_due(&mut self, now: Time) -> Option<Job> {
        let due = self.next().filter(|due| *due <= now)?;
        let source = self.0.iter_mut().find(|source| source.next == Some(due))?;
        source.arrived += 1;
        let gap = source.random_gap().or(source.work.every);
        source.plan(gap.map(|gap| due + gap));
        Some(Job {
            work: source.work.clone(),
            rng: source.jobs.for_item(source.arrived),
        })
    }
}
