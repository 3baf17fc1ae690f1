//! What the colours in each plot mean. The page shows this as HTML, and a figure draws it.

use super::offers::HELD_TINT;
use super::palette::{ALARM, GRID, INK, MUTED, OFFERED, Paint, STAGING, WAITING, palette_colour};
use super::services::MISSING_TINT;
use crate::analysis::plots::{Phase, PlotData};
use crate::scenario::Plot;
use crate::units::distinct;
use crate::units::text::grouped;

/// A swatch has stripes for this many of the colours that it stands for.
const MAX_STRIPES: usize = 3;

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
    /// A mark that has the colour of its row has a stripe for each of the first few rows.
    pub paints: Vec<Paint>,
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
            paints: vec![paint],
            meaning: meaning.into(),
        }
    }
}

/// An entry for marks in their rows' own `colours`, at this strength.
fn in_row_colours(
    colours: impl Iterator<Item = usize>,
    strength: f64,
    meaning: &str,
) -> LegendEntry {
    let mut entry = Swatch::Block.entry(MUTED.tint(strength), meaning);
    let colours = distinct(colours);
    if !colours.is_empty() {
        let stripes = colours.into_iter().take(MAX_STRIPES);
        entry.paints = stripes
            .map(|colour| palette_colour(colour).tint(strength))
            .collect();
    }
    entry
}

impl Legend {
    /// Returns the legend of a plot of this data.
    pub fn new(plot: Plot, data: &PlotData) -> Self {
        match plot {
            Plot::Services => Self::with(service_entries(data), "at the end"),
            Plot::Jobs => Self::with(job_entries(data), "how many"),
            Plot::Offers => Self::with(offer_entries(data), "total"),
            Plot::Observed => Self::with(Vec::new(), "total"),
            Plot::Executors if data.groups_executors() => {
                let meaning = "alive; zoom in or search for single bars";
                let alive = in_row_colours(executor_colours(data), 1.0, meaning);
                Self::with(vec![alive], "peak")
            }
            Plot::Executors => Self::with(phase_entries(data), "agent"),
            Plot::Shares => Self::with(share_entries(data), ""),
            Plot::Resources => Self::with(resource_entries(data), "total"),
            Plot::Messages => Self::with(Vec::new(), "peak"),
            Plot::Grants => Self::with(Vec::new(), ""),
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
    let colours = || data.frameworks.iter().map(|row| row.colour);
    vec![
        in_row_colours(colours(), 1.0, "accepted"),
        in_row_colours(colours(), HELD_TINT, "held or declined"),
        Swatch::Block.entry(ALARM, "taken back"),
        Swatch::Line.entry(WAITING, "work waiting"),
    ]
}

fn executor_colours(data: &PlotData) -> impl Iterator<Item = usize> {
    data.executors.iter().map(|row| row.colour)
}

/// Ghosts and strays are explained only if there are any.
fn phase_entries(data: &PlotData) -> Vec<LegendEntry> {
    let mut entries = vec![
        Swatch::Block.entry(STAGING, "staging"),
        in_row_colours(executor_colours(data), 1.0, "busy"),
        in_row_colours(executor_colours(data), PALE, "idle"),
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
        entries.push(in_row_colours(
            users.iter().map(|user| user.colour),
            1.0,
            "used, by framework",
        ));
    }
    entries.push(Swatch::Block.entry(OFFERED, "offered"));
    entries.push(Swatch::Block.entry(GRID, "free"));
    entries
}

fn service_entries(data: &PlotData) -> Vec<LegendEntry> {
    if data.services.rows.is_empty() {
        return Vec::new();
    }
    let mut wanted = String::from("wanted");
    if data.services.left_out > 0 {
        wanted += &format!("; search for the other {}", grouped(data.services.left_out));
    }
    vec![
        in_row_colours(
            data.services.rows.iter().map(|row| row.colour),
            1.0,
            "running",
        ),
        Swatch::Block.entry(ALARM.tint(MISSING_TINT), "missing"),
        Swatch::Dashed.entry(MUTED, &wanted),
    ]
}

fn job_entries(data: &PlotData) -> Vec<LegendEntry> {
    if data.jobs.entries.is_empty() {
        return Vec::new();
    }
    vec![
        in_row_colours(
            data.jobs.entries.iter().map(|entry| entry.colour),
            1.0,
            "a job finishes",
        ),
        Swatch::Line.entry(MUTED, "median"),
        Swatch::Dashed.entry(MUTED, "95th percentile"),
    ]
}
