//! The part of a link that says what is on screen, written as `&key=value` pairs.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

use crate::model::choices;
use crate::scenario::{Path, Plot};
use crate::units::text::{decimal, join};
use crate::units::{Duration, Time};

/// The characters that are escaped in a value.
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');

/// This stands for `%` in escapes, so that encoding or decoding a whole link cannot change a value.
const ESCAPE_MARK: &str = "~";

/// The value of `compare` that means the baseline.
const BASELINE: &str = "@baseline";

/// Times are written in seconds, to the nanosecond.
const TIME_DECIMALS: usize = 9;

/// What the sender of a link had on screen. Whatever is unset is left for the page to choose.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct View {
    pub what_if: Option<String>,
    pub time: Option<Time>,
    /// How many of the events at exactly `time` have happened, if not all of them.
    pub events_at_time: Option<u64>,
    pub selection: Option<Path>,
    pub plots: Option<Vec<Plot>>,
    /// The start and the end of the time that the plots show.
    pub zoom: Option<(Time, Time)>,
    /// The number of the story's step, counting from 1.
    pub story_step: Option<usize>,
    /// The attribute by which the agents are grouped.
    pub group_by: Option<String>,
    /// The variant that is shown beside `what_if`.
    pub compare: Option<Side>,
    pub mode: Mode,
    /// The name of the sweep that is open.
    pub sweep: Option<String>,
    /// Whether the answers to the scenario's questions are open.
    pub review: bool,
    /// The digest of the sender's run, against which the reader's is checked.
    pub digest: Option<String>,
}

/// The variant of a scenario that is on one side of a comparison.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Side {
    Baseline,
    WhatIf(String),
}

impl Side {
    /// The name of the what-if, unless this is the baseline.
    pub fn what_if(&self) -> Option<&str> {
        match self {
            Self::Baseline => None,
            Self::WhatIf(name) => Some(name),
        }
    }
}

impl From<Option<String>> for Side {
    fn from(what_if: Option<String>) -> Self {
        what_if.map_or(Self::Baseline, Self::WhatIf)
    }
}

choices! {
    /// How much of the page is shown.
    Mode { Full = "full", Present = "present", Embed = "embed", }
}

impl View {
    /// Writes `&key=value` for everything that is set.
    pub(super) fn to_pairs(&self) -> String {
        let mut pairs = String::new();
        let mut write = |key: &str, value: &str| pairs += &format!("&{key}={}", escape(value));
        if let Some(name) = &self.what_if {
            write("what-if", name);
        }
        if let Some(time) = self.time {
            write("t", &format_time(time));
        }
        if let Some(count) = self.events_at_time {
            write("n", &count.to_string());
        }
        if let Some(path) = &self.selection {
            write("select", &path.to_string());
        }
        if let Some(plots) = &self.plots {
            write("plots", &join(plots.iter().map(|plot| plot.name()), "."));
        }
        if let Some((from, to)) = self.zoom {
            write(
                "zoom",
                &format!("{}-{}", format_time(from), format_time(to)),
            );
        }
        if let Some(step) = self.story_step {
            write("step", &step.to_string());
        }
        if let Some(attribute) = &self.group_by {
            write("group", attribute);
        }
        if let Some(side) = &self.compare {
            write("compare", side.what_if().unwrap_or(BASELINE));
        }
        if self.mode != Mode::Full {
            write("mode", self.mode.name());
        }
        if let Some(name) = &self.sweep {
            write("sweep", name);
        }
        if self.review {
            write("review", "open");
        }
        if let Some(digest) = &self.digest {
            write("digest", digest);
        }
        pairs
    }

    /// Takes in one `key=value`. Returns `None` if the value cannot be read.
    ///
    /// A key, a plot or a mode that is not known is skipped, since a later release may write it.
    pub(super) fn read_pair(&mut self, pair: &str) -> Option<()> {
        let Some((key, escaped)) = pair.split_once('=') else {
            return Some(());
        };
        let value = unescape(escaped)?;
        match key {
            "what-if" => self.what_if = Some(value),
            "t" => self.time = Some(parse_time(&value)?),
            "n" => self.events_at_time = Some(value.parse().ok()?),
            "select" => self.selection = Some(value.parse().ok()?),
            "plots" => self.plots = Some(parse_plots(&value)),
            "zoom" => self.zoom = Some(parse_zoom(&value)?),
            "step" => self.story_step = Some(value.parse().ok()?),
            "group" => self.group_by = Some(value),
            "compare" if value == BASELINE => self.compare = Some(Side::Baseline),
            "compare" => self.compare = Some(Side::WhatIf(value)),
            "mode" => self.mode = Mode::named(&value).unwrap_or_default(),
            "sweep" => self.sweep = Some(value),
            "review" => self.review = true,
            "digest" => self.digest = Some(value),
            _ => {}
        }
        Some(())
    }
}

fn escape(value: &str) -> String {
    let encoded = utf8_percent_encode(value, ESCAPED).to_string();
    encoded.replace('%', ESCAPE_MARK)
}

fn unescape(escaped: &str) -> Option<String> {
    let encoded = escaped.replace(ESCAPE_MARK, "%");
    let value = percent_decode_str(&encoded).decode_utf8().ok()?;
    Some(value.into_owned())
}

fn format_time(time: Time) -> String {
    decimal(time.secs_f64(), TIME_DECIMALS)
}

fn parse_time(text: &str) -> Option<Time> {
    let since_start: Duration = text.parse().ok()?;
    Some(Time::ZERO + since_start)
}

fn parse_plots(names: &str) -> Vec<Plot> {
    let plots = names.split('.').filter_map(|name| Plot::parse(name).ok());
    plots.collect()
}

fn parse_zoom(text: &str) -> Option<(Time, Time)> {
    let (from, to) = text.split_once('-')?;
    let from = parse_time(from)?;
    let to = parse_time(to)?;
    if from < to { Some((from, to)) } else { None }
}
