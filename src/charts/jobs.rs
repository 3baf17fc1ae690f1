//! The plot of jobs.
//!
//! Each finished job is a dot, at the time that it finished and as high as it took long. The right
//! margin has the distribution of those times. A strip underneath counts the unfinished jobs, so
//! that those which never finish are seen too.

use plotters::prelude::DrawingBackend;

use super::chart::{Band, LABEL_HEIGHT, draw_placeholder};
use super::graph::{Graph, Scale};
use super::palette::{INK, MUTED, WAITING, palette_colour};
use super::pen::{DrawResult, Pen};
use super::services::outline;
use super::{Chart, Tooltip};
use crate::analysis::plots::{COLUMNS, JobDot};
use crate::units::Duration;
use crate::units::text::{counted, grouped};

/// The strip of unfinished jobs has this part of the plot's height.
const STRIP_FRACTION: f64 = 0.22;
const DOT_RADIUS: i32 = 2;
/// The pointer finds a dot that is within this many pixels of it.
const REACH: f64 = 12.0;
/// The height of one bar of the distribution, with the gap under it.
const BAR_PITCH: i32 = 6;

/// The scale of times ends on the first of these numbers of seconds that covers the longest job.
/// Each has a round half.
const ROUND_SECONDS: [f64; 21] = [
    1.0, 2.0, 4.0, 10.0, 20.0, 30.0, 60.0, 120.0, 180.0, 240.0, 360.0, 480.0, 600.0, 960.0, 1200.0,
    1800.0, 2400.0, 3600.0, 7200.0, 10_800.0, 14_400.0,
];

/// Where the two parts of the plot are, and how far the scale of times goes.
struct Geometry {
    dots: Band,
    strip: Band,
    max_seconds: f64,
}

impl Geometry {
    fn new(chart: &Chart) -> Self {
        let strip_height = (f64::from(chart.height) * STRIP_FRACTION) as i32;
        let strip_top = chart.height - strip_height;
        let all_times = chart.data_on_scale().filter_map(|data| data.jobs.times);
        let longest = all_times.map(|times| times.worst).fold(0.0, f64::max);
        let round = ROUND_SECONDS.into_iter().find(|&round| round >= longest);
        let two_hours = 7200.0;
        Self {
            dots: Band {
                top: LABEL_HEIGHT / 2,
                bottom: strip_top - LABEL_HEIGHT * 2 / 3,
            },
            strip: Band {
                top: strip_top,
                bottom: chart.height - 1,
            },
            max_seconds: round.unwrap_or((longest / two_hours).ceil() * two_hours),
        }
    }

    fn y_of(&self, seconds: f64) -> f64 {
        f64::from(self.dots.bottom) - seconds / self.max_seconds * f64::from(self.dots.height())
    }
}

fn in_words(seconds: f64) -> String {
    Duration::from_secs_f64(seconds).in_words()
}

pub fn draw<Backend: DrawingBackend>(pen: &Pen<Backend>, chart: &Chart) -> DrawResult<Backend> {
    let jobs = &chart.data.jobs;
    let geometry = Geometry::new(chart);
    let has_unfinished = jobs.unfinished.values().any(|count| count > 0);
    if jobs.times.is_some() {
        draw_dots(pen, chart, &geometry)?;
        draw_distribution(pen, chart, &geometry)?;
    } else if has_unfinished {
        let sentence = "No job finishes in this stretch of time.";
        draw_placeholder(pen, chart.layout, geometry.dots.bottom, sentence)?;
    } else {
        return draw_placeholder(
            pen,
            chart.layout,
            chart.height,
            "There are no jobs to show.",
        );
    }
    draw_unfinished(pen, chart, geometry.strip)
}

fn draw_dots<Backend: DrawingBackend>(
    pen: &Pen<Backend>,
    chart: &Chart,
    geometry: &Geometry,
) -> DrawResult<Backend> {
    let jobs = &chart.data.jobs;
    let mut scale = Scale::linear(0.0..geometry.max_seconds);
    scale.add_even_ticks(geometry.max_seconds, 2, in_words);
    let mut graph = Graph::over_time(pen, chart.layout, geometry.dots, scale)?;
    if let Some(times) = jobs.times {
        let across = |seconds| [(0.0, seconds), (f64::from(COLUMNS), seconds)];
        graph.line(across(times.median).to_vec(), MUTED, 1)?;
        graph.dashed_line(across(times.p95), MUTED)?;
    }
    let corners = [(-DOT_RADIUS, -DOT_RADIUS), (DOT_RADIUS, DOT_RADIUS)];
    for dot in &jobs.dots {
        let paint = palette_colour(jobs.entries[dot.entry].colour);
        graph.mark((dot.column.into(), dot.seconds), corners, paint)?;
    }
    Ok(())
}

/// Draws a histogram on its side, on the same scale of times as the dots.
fn draw_distribution<Backend: DrawingBackend>(
    pen: &Pen<Backend>,
    chart: &Chart,
    geometry: &Geometry,
) -> DrawResult<Backend> {
    let bin_count = (geometry.dots.height() / BAR_PITCH).max(1) as usize;
    let bin_seconds = geometry.max_seconds / bin_count as f64;
    let mut bins = vec![0.0; bin_count];
    for &(seconds, jobs) in &chart.data.jobs.distribution {
        let bin = (seconds / bin_seconds) as usize;
        bins[bin.min(bin_count - 1)] += jobs;
    }

    let fullest = bins.iter().copied().fold(0.0, f64::max);
    let left = chart.layout.key_start();
    let room = f64::from(chart.layout.total_end() - left);
    for (bin, jobs) in bins.into_iter().enumerate() {
        let width = (jobs / fullest * room).ceil() as i32;
        let top = geometry.y_of((bin + 1) as f64 * bin_seconds) as i32;
        let bottom = geometry.y_of(bin as f64 * bin_seconds) as i32;
        if width > 0 {
            pen.rect(left..left + width, top + 1..bottom, MUTED.tint(0.6))?;
        }
    }
    Ok(())
}

fn draw_unfinished<Backend: DrawingBackend>(
    pen: &Pen<Backend>,
    chart: &Chart,
    strip: Band,
) -> DrawResult<Backend> {
    let unfinished = &chart.data.jobs.unfinished;
    let counts = chart
        .data_on_scale()
        .flat_map(|data| data.jobs.unfinished.values());
    let most = counts.max().unwrap_or(0).max(1);
    let scale = Scale::linear(0.0..most as f64);
    let mut graph = Graph::over_time(pen, chart.layout, strip, scale)?;
    graph.area(outline(unfinished, chart.data.filled), WAITING)?;

    let latest = grouped(unfinished.last_value().unwrap_or(0));
    pen.label(
        "unfinished",
        (chart.layout.label_end(), strip.middle()),
        MUTED,
    )?;
    pen.label(
        &format!("{latest} left"),
        (chart.layout.total_end(), strip.middle()),
        INK,
    )
}

/// Describes the dot that is nearest to the pointer, or else all the jobs.
pub fn tooltip(chart: &Chart, column: u32, y: f64) -> Option<Tooltip> {
    let jobs = &chart.data.jobs;
    let geometry = Geometry::new(chart);
    let x = chart.layout.x_of_column(column);
    let distance = |dot: &JobDot| {
        let across = f64::from(chart.layout.x_of_column(dot.column) - x);
        across.abs().max((geometry.y_of(dot.seconds) - y).abs())
    };
    let within_reach = jobs.dots.iter().filter(|dot| distance(dot) <= REACH);
    if let Some(dot) = within_reach.min_by(|left, right| distance(left).total_cmp(&distance(right)))
    {
        let entry = &jobs.entries[dot.entry];
        let mut tooltip = Tooltip::new(&entry.title);
        let submitted = dot.submitted.clock(0);
        let text = format!(
            "Submitted at {submitted}, and took {}",
            in_words(dot.seconds)
        );
        tooltip.push_coloured(Some(entry.colour), text);
        tooltip.selects = Some(entry.path.clone());
        return Some(tooltip);
    }

    let mut tooltip = Tooltip::new("Jobs");
    tooltip.push(format!(
        "{} unfinished",
        counted(jobs.unfinished.at(column)?, "job")
    ));
    if let Some(times) = jobs.times {
        tooltip.push(format!("Median time: {}", in_words(times.median)));
        tooltip.push(format!("95th percentile: {}", in_words(times.p95)));
        tooltip.push(format!("Longest: {}", in_words(times.worst)));
    }
    Some(tooltip)
}
