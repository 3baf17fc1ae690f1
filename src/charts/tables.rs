//! Each plot's figures as a table, for spreadsheets and for those who cannot see the plot.

use super::executor_bars::phase_name;
use crate::analysis::experiment::table::Table;
use crate::analysis::plots::trends::{Line, Panel, Unit, is_sample};
use crate::analysis::plots::{OfferMark, Phase, PlotData};
use crate::analysis::timeline::sequence::Sequence;
use crate::scenario::Plot;
use crate::units::Time;
use crate::units::text::decimal;

/// Returns the figures behind a plot.
///
/// The plots of offers, and of single executors, give a row for each of their own rows. That of
/// jobs gives the distribution of their times. The others give a row for the last of every `step`
/// columns of time.
pub fn plot_table(plot: Plot, data: &PlotData, step: usize) -> Table {
    let series = match plot {
        Plot::Services => service_series(data),
        Plot::Jobs => return job_time_table(data),
        Plot::Offers => return offer_table(data),
        Plot::Observed => return observed_table(data),
        Plot::Executors if data.groups_executors() => executor_count_series(data),
        Plot::Executors => return executor_table(data),
        Plot::Shares => share_series(data),
        Plot::Resources => resource_series(data),
        Plot::Mailboxes | Plot::Outstanding | Plot::Messages | Plot::Measure(_) => {
            trend_series(data.panels(plot))
        }
        // Their figures come with a frame, and are not in the data of a window.
        Plot::Sequence | Plot::Grants => Vec::new(),
    };
    time_table(&series, data, step)
}

/// Returns a row for each arrow of a sequence diagram.
pub fn sequence_table(sequence: &Sequence) -> Table {
    let rows = sequence.arrows.iter().map(|arrow| {
        let waited = match arrow.waited {
            Some(waited) => decimal(waited.secs_f64(), 6),
            None => "lost".into(),
        };
        vec![
            decimal(arrow.moment.time.secs_f64(), 6),
            sequence.lanes[arrow.from].clone(),
            sequence.lanes[arrow.to].clone(),
            arrow.name.clone(),
            arrow.repeats.to_string(),
            waited,
        ]
    });
    let headings = ["Time s", "From", "To", "Message", "Repeats", "Waited s"];
    Table::new(&headings, rows)
}

fn job_time_table(data: &PlotData) -> Table {
    let distribution = data.jobs.distribution.iter();
    let rows = distribution.map(|&(seconds, jobs)| vec![decimal(seconds, 3), decimal(jobs, 0)]);
    Table::new(&["Job time s", "Jobs"], rows)
}

fn offer_table(data: &PlotData) -> Table {
    let headings = [
        "Framework",
        "Offers",
        "Accepted",
        "Declined",
        "Taken back",
        "Unanswered",
        "Work waiting at the end",
    ];
    let rows = data.frameworks.iter().map(|row| {
        let sum = |count: fn(&OfferMark) -> u64| row.offers.iter().map(count).sum::<u64>();
        vec![
            row.label(),
            row.total_offers().to_string(),
            sum(|mark| mark.accepted).to_string(),
            sum(|mark| mark.declined).to_string(),
            sum(|mark| mark.rescinded).to_string(),
            sum(OfferMark::outstanding).to_string(),
            row.waiting.last_value().unwrap_or(0).to_string(),
        ]
    });
    Table::new(&headings, rows)
}

fn observed_table(data: &PlotData) -> Table {
    let rows = data
        .observed
        .iter()
        .map(|row| vec![row.name.clone(), row.total_offers().to_string()]);
    Table::new(&["Framework", "Offers"], rows)
}

fn executor_table(data: &PlotData) -> Table {
    let headings = [
        "Framework",
        "Executor",
        "Agent",
        "Size",
        "From s",
        "Ended s",
        "Last state",
        "Why it ended",
        "Owner",
    ];
    let rows = data.executors.iter().map(|row| {
        let first_column = row.phases.as_slice()[0].column;
        let last_phase = row.phases.last_value().unwrap_or(Phase::Staging);
        let ending = row.ending.as_ref();
        vec![
            row.framework.clone(),
            row.number.to_string(),
            row.agent.clone(),
            row.size.clone(),
            seconds(data.columns().start_of(first_column)),
            ending.map(|end| seconds(end.at)).unwrap_or_default(),
            phase_name(last_phase).into(),
            ending.map(|end| end.why.clone()).unwrap_or_default(),
            row.owner.clone(),
        ]
    });
    Table::new(&headings, rows)
}

/// What fills one column of a table over time.
struct Series<'a> {
    heading: String,
    /// Gives the value in a column of the window, if there is one.
    value_at: Box<dyn Fn(u32) -> Option<f32> + 'a>,
}

impl<'a> Series<'a> {
    fn new(heading: String, value_at: impl Fn(u32) -> Option<f32> + 'a) -> Self {
        Self {
            heading,
            value_at: Box::new(value_at),
        }
    }

    fn from_values(heading: String, values: &'a [f32]) -> Self {
        Self::new(heading, |column| {
            let value = values.get(column as usize).copied();
            value.filter(|value| is_sample(*value))
        })
    }
}

fn time_table(all_series: &[Series], data: &PlotData, step: usize) -> Table {
    let mut headings = vec!["Time s"];
    headings.extend(all_series.iter().map(|series| series.heading.as_str()));

    let mut rows = Vec::new();
    for column in (0..data.filled).skip(step - 1).step_by(step) {
        let mut row = vec![seconds(data.columns().start_of(column))];
        for series in all_series {
            row.push(match (series.value_at)(column) {
                Some(value) => decimal(value.into(), 4),
                None => String::new(),
            });
        }
        rows.push(row);
    }
    Table::new(&headings, rows)
}

fn executor_count_series(data: &PlotData) -> Vec<Series<'_>> {
    let mut series = Vec::new();
    for row in &data.frameworks {
        let alive_at = |column| Some(row.executors.at(column)? as f32);
        series.push(Series::new(row.label(), alive_at));
    }
    series
}

fn service_series(data: &PlotData) -> Vec<Series<'_>> {
    let mut series = Vec::new();
    for row in &data.services.rows {
        for (name, counts) in [("running", &row.running), ("wanted", &row.wanted)] {
            let count_at = |column| Some(counts.at(column)? as f32);
            series.push(Series::new(format!("{} {name}", row.label), count_at));
        }
    }
    series
}

fn share_series(data: &PlotData) -> Vec<Series<'_>> {
    let mut series = Vec::new();
    for row in &data.frameworks {
        let percentage_at = |column| Some(row.share.at(column)? * 100.0);
        series.push(Series::new(format!("{} %", row.label()), percentage_at));
    }
    for row in data
        .frameworks
        .iter()
        .filter(|row| !row.ideal_share.as_slice().is_empty())
    {
        let percentage_at = |column| Some(row.ideal_share.at(column)? * 100.0);
        series.push(Series::new(
            format!("{} ideal %", row.label()),
            percentage_at,
        ));
    }
    series
}

fn resource_series(data: &PlotData) -> Vec<Series<'_>> {
    let mut series = Vec::new();
    for resource in &data.resources {
        let name = &resource.name;
        series.extend([
            Series::from_values(format!("{name} used"), &resource.used),
            Series::from_values(format!("{name} offered"), &resource.offered),
            Series::from_values(format!("{name} total"), &resource.total),
        ]);
    }
    for resource in &data.resources {
        for user in &resource.users {
            let heading = format!("{} used by {}", resource.name, user.label);
            series.push(Series::from_values(heading, &user.used));
        }
    }
    series
}

fn trend_series(panels: &[Panel]) -> Vec<Series<'_>> {
    let mut series = Vec::new();
    for panel in panels {
        for line in &panel.lines {
            series.push(Series::from_values(line_heading(line, panel), &line.values));
        }
    }
    series
}

/// Returns a heading such as `master wait s`.
fn line_heading(line: &Line, panel: &Panel) -> String {
    let subject = if panel.title == line.name {
        line.name.clone()
    } else {
        format!("{} {}", line.name, panel.title)
    };
    let unit = match panel.unit {
        Unit::Plain => "",
        Unit::Seconds => " s",
        Unit::PerSecond => " per s",
    };
    format!("{}{unit}", subject.trim())
}

fn seconds(time: Time) -> String {
    decimal(time.secs_f64(), 3)
}
