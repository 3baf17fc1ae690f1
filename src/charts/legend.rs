//! What the colours in each plot mean. The page shows this as HTML, and a figure draws it.

use super::palette::{
    ALARM, GRID, INK, MUTED, OFFERED, PRIMARY, Paint, STAGING, WAITING, palette_colour,
};
use super::services::MISSING_TINT;
use crate::analysis::plots::{PALETTE_SIZE, Phase, PlotData};
use crate::scenario::Plot;
use crate::units::text::grouped;

/// The strength of the swatch that stands for the paler marks of a plot.
const PALE: f64 = 0.4;

/// The names in a legend take no more room than this many letters.
const MAX_LETTERS_OF_NAMES: usize = 44;

/// The key to one plot.
pub struct Legend {
    pub entries: Vec<LegendEntry>,
    /// What the figures in the plot's right margin are. It is empty if they need no title.
    pub margin_title: &'static str,
}

/// One kind of mark, and what it means.
#[derive(Clone)]
pub struct LegendEntry {
    pub swatch: Swatch,
    pub paint: Paint,
    pub meaning: String,
}

/// The shape in which a legend shows a colour.
#[derive(Clone, Copy, PartialEq)]
pub enum Swatch {
    Block,
    Line,
    Dashed,
}

impl Swatch {
    fn entry(self, paint: Paint, meaning: &str) -> LegendEntry {
        LegendEntry {
            swatch: self,
            paint,
            meaning: meaning.into(),
        }
    }
}

impl Legend {
    /// Returns the legend of a plot of this data.
    ///
    /// Where each framework has a colour of its own, the first of them stands for all.
    pub fn new(plot: Plot, data: &PlotData) -> Self {
        match plot {
            Plot::Services => Self::with(service_entries(data), "at the end"),
            Plot::Jobs => Self::with(job_entries(data), "how many"),
            Plot::Offers => Self::with(offer_entries(data), "total"),
            Plot::Observed => Self::with(Vec::new(), "total"),
            Plot::Executors if data.groups_executors() => {
                let meaning = "alive; zoom in or search for single bars";
                let alive = Swatch::Block.entry(executor_colour(data), meaning);
                Self::with(vec![alive], "peak")
            }
            Plot::Executors => Self::with(phase_entries(data), "agent"),
            Plot::Shares => Self::with(share_entries(data), ""),
            Plot::Resources => Self::with(resource_entries(data), "total"),
            Plot::Messages => Self::with(Vec::new(), "peak"),
            Plot::Sequence => Self::with(Vec::new(), "waited"),
            Plot::Mailboxes | Plot::Outstanding | Plot::Measure(_) => Self::with(Vec::new(), ""),
        }
    }

    fn with(entries: Vec<LegendEntry>, margin_title: &'static str) -> Self {
        Self {
            entries,
            margin_title,
        }
    }
}

fn offer_entries(data: &PlotData) -> Vec<LegendEntry> {
    let first = data.frameworks.first();
    let paint = first.map_or(PRIMARY, |row| palette_colour(row.colour));
    vec![
        Swatch::Block.entry(paint, "accepted"),
        Swatch::Block.entry(paint.tint(PALE), "declined or held"),
        Swatch::Block.entry(ALARM, "taken back"),
        Swatch::Line.entry(WAITING, "work waiting"),
    ]
}

/// The palette's last colour is passed over, because it is a grey that would pass for staging.
fn executor_colour(data: &PlotData) -> Paint {
    let first = data
        .executors
        .iter()
        .find(|row| row.colour != PALETTE_SIZE - 1);
    first.map_or(PRIMARY, |row| palette_colour(row.colour))
}

/// Ghosts and strays are explained only if there are any.
fn phase_entries(data: &PlotData) -> Vec<LegendEntry> {
    let paint = executor_colour(data);
    let mut entries = vec![
        Swatch::Block.entry(STAGING, "staging"),
        Swatch::Block.entry(paint, "busy"),
        Swatch::Block.entry(paint.tint(PALE), "idle"),
        Swatch::Block.entry(INK, "stopping"),
    ];
    if has_phase(data, Phase::Ghost) {
        entries.push(Swatch::Line.entry(ALARM, "still counted"));
    }
    if has_phase(data, Phase::Stray) {
        entries.push(Swatch::Block.entry(WAITING, "not counted"));
    }
    entries
}

fn has_phase(data: &PlotData, wanted: Phase) -> bool {
    let mut phases = data.executors.iter().flat_map(|row| row.phases.values());
    phases.any(|phase| phase == wanted)
}

/// With no ideal shares, there is only one kind of line and nothing to explain.
fn share_entries(data: &PlotData) -> Vec<LegendEntry> {
    let mut rows = data.frameworks.iter();
    if rows.all(|row| row.ideal_share.as_slice().is_empty()) {
        return Vec::new();
    }
    vec![
        Swatch::Line.entry(MUTED, "actual"),
        Swatch::Dashed.entry(MUTED, "ideal, given demand"),
    ]
}

/// Frameworks are named while they are few and their names are short enough for one line.
fn resource_entries(data: &PlotData) -> Vec<LegendEntry> {
    let users = data
        .resources
        .first()
        .map_or(&[][..], |series| &series.users);
    let letters: usize = users
        .iter()
        .map(|user| user.label.chars().count() + 3)
        .sum();
    let mut entries = Vec::new();
    if letters <= MAX_LETTERS_OF_NAMES {
        for user in users {
            entries.push(Swatch::Block.entry(palette_colour(user.colour), &user.label));
        }
    } else {
        let paint = palette_colour(users[0].colour);
        entries.push(Swatch::Block.entry(paint, "used, by framework"));
    }
    entries.push(Swatch::Block.entry(OFFERED, "offered"));
    entries.push(Swatch::Block.entry(GRID, "free"));
    entries
}

fn service_entries(data: &PlotData) -> Vec<LegendEntry> {
    let Some(first) = data.services.rows.first() else {
        return Vec::new();
    };
    let mut wanted = String::from("wanted");
    if data.services.left_out > 0 {
        wanted += &format!("; search for the other {}", grouped(data.services.left_out));
    }
    vec![
        Swatch::Block.entry(palette_colour(first.colour), "running"),
        Swatch::Block.entry(ALARM.tint(MISSING_TINT), "missing"),
        Swatch::Dashed.entry(MUTED, &wanted),
    ]
}

fn job_entries(data: &PlotData) -> Vec<LegendEntry> {
    let Some(first) = data.jobs.entries.first() else {
        return Vec::new();
    };
    vec![
        Swatch::Block.entry(palette_colour(first.colour), "a job finishes"),
        Swatch::Line.entry(MUTED, "median"),
        Swatch::Dashed.entry(MUTED, "95th percentile"),
    ]
}
