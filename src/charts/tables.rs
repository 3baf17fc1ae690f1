//! Each plot's figures as a table, for spreadsheets and for those who cannot see the plot.

use super::executors::state_words;
use super::offers;
use crate::analysis::experiment::table::Table;
use crate::analysis::plots::trends::Unit;
use crate::analysis::plots::{OfferMark, Phase, PlotData, value_at};
use crate::analysis::timeline::sequence::Sequence;
use crate::scenario::Plot;
use crate::units::text::decimal;

/// A plot over time gets a row for every `step` columns.
pub fn table(plot: Plot, data: &PlotData, step: usize) -> Table {
    let seconds = |column| decimal(data.start_of(column).secs_f64(), 3);
    type Series<'a> = (String, Box<dyn Fn(u32) -> Option<f32> + 'a>);
    fn listed(name: String, values: &[f32]) -> Series<'_> {
        (
            name,
            Box::new(move |column| {
                values
                    .get(column as usize)
                    .copied()
                    .filter(|value| *value >= 0.0)
            }),
        )
    }
    let series: Vec<Series> = match plot {
        Plot::Observed => {
            return Table::new(
                &["Framework", "Offers"],
                data.observed
                    .iter()
                    .map(|row| vec![row.name.clone(), offers::total(row).to_string()]),
            );
        }
        Plot::Offers => {
            let counts: [fn(&OfferMark) -> u64; 5] = [
                |mark| mark.sent,
                |mark| mark.accepted,
                |mark| mark.declined,
                |mark| mark.rescinded,
                OfferMark::outstanding,
            ];
            let rows = data.frameworks.iter().map(|row| {
                let figures = counts
                    .iter()
                    .map(|count| row.offers.iter().map(count).sum())
                    .chain([row.waiting.last().map_or(0, |(_, waiting)| *waiting)]);
                std::iter::once(row.label())
                    .chain(figures.map(|figure: u64| figure.to_string()))
                    .collect()
            });
            return Table::new(
                &[
                    "Framework",
                    "Offers",
                    "Accepted",
                    "Declined",
                    "Taken back",
                    "Unanswered",
                    "Work waiting at the end",
                ],
                rows,
            );
        }
        Plot::Executors if data.groups_executors() => data
            .frameworks
            .iter()
            .map(|row| {
                (
                    row.label(),
                    Box::new(|column| value_at(&row.executors, column).map(|alive| alive as f32))
                        as _,
                )
            })
            .collect(),
        Plot::Executors => {
            let rows = data.executors.iter().map(|row| {
                let (ended, why) = row
                    .ending
                    .clone()
                    .map(|(at, why)| (decimal(at.secs_f64(), 3), why))
                    .unwrap_or_default();
                let last = row
                    .phases
                    .last()
                    .map_or(Phase::Staging, |(_, phase)| *phase);
                vec![
                    row.framework.clone(),
                    row.number.to_string(),
                    row.agent.clone(),
                    row.size.clone(),
                    seconds(row.phases[0].0),
                    ended,
                    state_words(last).into(),
                    why,
                ]
            });
            return Table::new(
                &[
                    "Framework",
                    "Executor",
                    "Agent",
                    "Size",
                    "From s",
                    "Ended s",
                    "Last state",
                    "Why it ended",
                ],
                rows,
            );
        }
        Plot::Shares => data
            .frameworks
            .iter()
            .map(|row| {
                (
                    row.label() + " %",
                    Box::new(|column| Some(value_at(&row.share, column)? * 100.0)) as _,
                )
            })
            .collect(),
        Plot::Resources => data
            .resources
            .iter()
            .flat_map(|series| {
                [
                    ("used", &series.used),
                    ("offered", &series.offered),
                    ("total", &series.total),
                ]
                .map(|(part, values)| listed(format!("{} {part}", series.name), values))
            })
            .collect(),
        _ => data
            .panels(plot)
            .iter()
            .flat_map(|panel| {
                panel.lines.iter().map(move |line| {
                    let unit = match panel.unit {
                        Unit::Plain => "",
                        Unit::Seconds => " s",
                        Unit::PerSecond => " per s",
                    };
                    let title = if panel.title == line.name {
                        ""
                    } else {
                        &panel.title
                    };
                    listed(
                        format!("{} {title}", line.name).trim().to_owned() + unit,
                        &line.values,
                    )
                })
            })
            .collect(),
    };
    let row = |column: u32| {
        std::iter::once(seconds(column))
            .chain(series.iter().map(|(_, value)| {
                value(column).map_or_else(String::new, |value| decimal(value.into(), 4))
            }))
            .collect()
    };
    Table {
        head: std::iter::once("Time s".into())
            .chain(series.iter().map(|(name, _)| name.clone()))
            .collect(),
        rows: (0..data.filled)
            .skip(step - 1)
            .step_by(step)
            .map(row)
            .collect(),
    }
}

pub fn sequence_table(sequence: &Sequence) -> Table {
    let rows = sequence.arrows.iter().map(|arrow| {
        let waited = arrow
            .waited
            .map_or("lost".into(), |waited| decimal(waited.secs_f64(), 6));
        vec![
            decimal(arrow.moment.time.secs_f64(), 6),
            sequence.lanes[arrow.from].clone(),
            sequence.lanes[arrow.to].clone(),
            arrow.name.clone(),
            arrow.repeats.to_string(),
            waited,
        ]
    });
    Table::new(
        &["Time s", "From", "To", "Message", "Repeats", "Waited s"],
        rows,
    )
}
