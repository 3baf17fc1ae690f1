//! Works out the mean of each resource over each column: in total, in use and on offer.

use super::{PALETTE_SIZE, ResourceSeries, UserSeries, framework_colour};
use crate::analysis::observe::ledger::Ledger;
use crate::protocol::Fact;
use crate::scenario::Scenario;
use crate::units::{Duration, Quantities, ResourceKind, SchedulerId, Time};

/// The [`ResourceSeries`] of a window, while they are being filled in.
///
/// The ledger's amounts are integrated over time, just before each fact that changes them and at
/// the end of each column.
pub(super) struct ResourceMeans {
    /// This is indexed by [`ResourceKind`].
    scalars: Vec<ResourceTrack>,
    ports: ResourceTrack,
    integrated_until: Time,
    by_colour: UseByColour,
}

/// What the frameworks of each colour have in use between them.
struct UseByColour {
    used: [Quantities; PALETTE_SIZE],
    /// What each framework has added to the sum of its colour.
    counted: Vec<Quantities>,
    /// The frameworks whose use may have changed since it was counted.
    changed: Vec<SchedulerId>,
}

impl UseByColour {
    fn new(scenario: &Scenario) -> Self {
        Self {
            used: Default::default(),
            counted: vec![Quantities::default(); scenario.frameworks.len()],
            changed: scenario.scheduler_ids().collect(),
        }
    }

    fn bring_up_to_date(&mut self, ledger: &Ledger) {
        for id in self.changed.drain(..) {
            let sum = &mut self.used[framework_colour(id, &ledger.scenario)];
            let counted = &mut self.counted[id.index()];
            *sum -= &*counted;
            counted.clone_from(&ledger.framework(id).work.used);
            *sum += &*counted;
        }
    }
}

/// An empty series for each colour that a framework has, in the order of the palette.
fn user_series(scenario: &Scenario) -> Vec<UserSeries> {
    let mut series = Vec::new();
    for colour in 0..PALETTE_SIZE {
        let ids = scenario.scheduler_ids();
        let mut users = ids.filter(|&id| framework_colour(id, scenario) == colour);
        let Some(first) = users.next() else {
            continue;
        };
        let name = &scenario.framework(first).name;
        let label = match users.count() {
            0 => name.clone(),
            others => format!("{name} +{others}"),
        };
        series.push(UserSeries {
            label,
            colour,
            used: Vec::new(),
        });
    }
    series
}

/// One resource's closed columns, and its integrals over the open one, as amount × nanoseconds.
#[derive(Default)]
struct ResourceTrack {
    series: ResourceSeries,
    total: f64,
    used: f64,
    offered: f64,
    used_by_colour: [f64; PALETTE_SIZE],
}

impl ResourceMeans {
    pub fn new(scenario: &Scenario, window_start: Time) -> Self {
        let catalog = &scenario.catalog;
        let users = user_series(scenario);
        Self {
            scalars: catalog
                .kinds()
                .map(|kind| ResourceTrack::new(catalog.kind_name(kind), &users))
                .collect(),
            ports: ResourceTrack::new("ports", &[]),
            by_colour: UseByColour::new(scenario),
            integrated_until: window_start,
        }
    }

    /// Returns a copy of each series that has something to show.
    pub fn series(&self) -> Vec<ResourceSeries> {
        let has_any = |values: &[f32]| values.iter().any(|value| *value > 0.0);
        let mut shown = Vec::new();
        for track in &self.scalars {
            if has_any(&track.series.total) {
                let mut series = track.series.clone();
                series.users.retain(|user| has_any(&user.used));
                shown.push(series);
            }
        }
        // Every agent has ports, so they earn a row only when tasks use some.
        if has_any(&self.ports.series.used) {
            shown.push(self.ports.series.clone());
        }
        shown
    }

    /// Brings the integrals up to date if the ledger is about to change its amounts for `fact`.
    #[inline]
    pub fn record(&mut self, fact: &Fact<'_>, ledger: &Ledger) {
        let changes_amounts = matches!(
            fact,
            Fact::OffersSent { .. }
                | Fact::OfferEnded { .. }
                | Fact::ResourcesUsed { .. }
                | Fact::ResourcesFreed { .. }
                | Fact::AgentAdded { .. }
                | Fact::AgentRemoved { .. }
        );
        if changes_amounts && ledger.now > self.integrated_until {
            self.integrate(ledger.now, ledger);
        }
        if let Fact::ResourcesUsed { framework, .. } | Fact::ResourcesFreed { framework, .. } = fact
        {
            self.by_colour.changed.push(framework.scheduler);
        }
    }

    pub fn close_column(&mut self, end: Time, width: Duration, ledger: &Ledger) {
        self.integrate(end, ledger);
        let nanos = width.nanos().max(1) as f64;
        for track in &mut self.scalars {
            track.close_column(nanos);
        }
        self.ports.close_column(nanos);
    }

    /// Adds the ledger's amounts, which have not changed since they were last added.
    fn integrate(&mut self, until: Time, ledger: &Ledger) {
        let nanos = (until - self.integrated_until).nanos() as f64;
        self.integrated_until = until;
        self.by_colour.bring_up_to_date(ledger);
        for (index, track) in self.scalars.iter_mut().enumerate() {
            let kind = ResourceKind(index);
            track.total += ledger.total.get(kind).as_f64() * nanos;
            track.used += ledger.used.get(kind).as_f64() * nanos;
            track.offered += ledger.offered.get(kind).as_f64() * nanos;
            for user in &track.series.users {
                let used = self.by_colour.used[user.colour].get(kind);
                track.used_by_colour[user.colour] += used.as_f64() * nanos;
            }
        }
        self.ports.total += ledger.ports.total as f64 * nanos;
        self.ports.used += ledger.ports.used as f64 * nanos;
        self.ports.offered += ledger.ports.offered as f64 * nanos;
    }
}

impl ResourceTrack {
    fn new(name: &str, users: &[UserSeries]) -> Self {
        let mut track = Self::default();
        track.series.users = users.to_vec();
        track.series.name = name.into();
        track
    }

    fn close_column(&mut self, nanos: f64) {
        let take_mean = |integral: &mut f64| (std::mem::take(integral) / nanos) as f32;
        self.series.total.push(take_mean(&mut self.total));
        self.series.used.push(take_mean(&mut self.used));
        self.series.offered.push(take_mean(&mut self.offered));
        for user in &mut self.series.users {
            user.used
                .push(take_mean(&mut self.used_by_colour[user.colour]));
        }
    }
}
