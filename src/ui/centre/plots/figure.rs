//! One plot with its caption, legend and switches.

use yew::prelude::*;

use super::plot::PlotView;
use super::sequence::SequenceView;
use super::{PlotsProps, is_main_plot};
use crate::analysis::experiment::table::Table;
use crate::analysis::plots::PlotData;
use crate::charts::{self, HeightRange, Layout, Legend, LegendEntry, Swatch, sequence_table};
use crate::scenario::Plot;
use crate::ui::widgets::{Dispatch, Icon, Shared, class_if, link_button, muted, scrolling_table};
use crate::units::text::join;
use crate::views::ViewAction;

/// A narrower card leaves out the title of the figures in the plot's right margin.
const MIN_WIDTH_FOR_MARGIN_TITLE: i32 = 720;
const MIN_TABLE_HEIGHT: i32 = 160;
/// A table has one row for every so many columns of the plot's data.
const COLUMNS_PER_TABLE_ROW: usize = 40;

/// One plot's share of a setting that the card keeps as a list of plots.
pub struct Switch {
    is_on: bool,
    toggle: Callback<MouseEvent>,
}

impl Switch {
    pub fn new(plot: Plot, switched_on: &UseStateHandle<Vec<Plot>>) -> Self {
        let list = switched_on.clone();
        Self {
            is_on: switched_on.contains(&plot),
            toggle: Callback::from(move |_| list.set(plot.toggled_in(&list))),
        }
    }
}

/// What one figure is drawn from.
pub struct PlotFigure<'a> {
    pub plot: Plot,
    pub card: &'a PlotsProps,
    /// The data as the worker sent it.
    pub all_rows: &'a Shared<PlotData>,
    /// The same data with rows merged, except in the plots that are expanded.
    pub folded_rows: &'a Shared<PlotData>,
    pub layout: Layout,
    /// The plot's share of the card's height.
    pub fitted_height: i32,
    /// An expanded plot shows every row at a readable height, even if the card must then scroll.
    pub expanded: Switch,
    pub as_table: Switch,
    pub dispatch: &'a Dispatch,
}

impl PlotFigure<'_> {
    pub fn view(&self) -> Html {
        let title = charts::plot_title(self.plot);
        let content = if let (Plot::Grants, Some(Err(why))) = (self.plot, &self.card.grants) {
            muted(why)
        } else if self.as_table.is_on || self.plot == Plot::Grants {
            self.table_view(&title)
        } else if self.plot == Plot::Sequence {
            self.sequence_view()
        } else {
            self.plot_view()
        };
        html! {
            <figure key={self.plot.name()} aria-label={title.clone()}>
                { self.caption(&title) }
                { content }
            </figure>
        }
    }

    fn caption(&self, title: &str) -> Html {
        let legend = Legend::new(self.plot, self.folded_rows);
        let hide = self.dispatch.on(ViewAction::TogglePlot(self.plot));
        html! {
            <figcaption>
                <h3>{ title }</h3>
                if !is_main_plot(self.plot) {
                    { Icon::Close.button(&format!("Hide {title}"), hide) }
                }
                if let Plot::Measure(measure) = self.plot {
                    <span class="muted meaning" title={measure.help()}>{ measure.help() }</span>
                }
                { self.expand_button() }
                if self.plot != Plot::Grants {
                    { self.table_button(title) }
                }
                <span class="legend">{ for legend.entries.into_iter().map(legend_entry) }</span>
                if self.layout.width >= MIN_WIDTH_FOR_MARGIN_TITLE {
                    <span class="right-title">{ legend.margin_title }</span>
                }
            </figcaption>
        }
    }

    /// Returns the height at which every row of the plot can be read.
    fn readable_height(&self) -> i32 {
        HeightRange::new(self.plot, self.all_rows).readable
    }

    fn expand_button(&self) -> Html {
        let toggle = self.expanded.toggle.clone();
        if !matches!(self.plot, Plot::Offers | Plot::Executors) {
            Html::default()
        } else if self.expanded.is_on {
            link_button("Fit rows", toggle)
        } else if self.fitted_height < self.readable_height() {
            link_button("Show every row", toggle)
        } else {
            Html::default()
        }
    }

    fn table_button(&self, title: &str) -> Html {
        let label = if self.as_table.is_on { "Plot" } else { "Table" };
        html! {
            <button
                type="button"
                class="link"
                aria-label={format!("{title} as a table")}
                aria-pressed={self.as_table.is_on.to_string()}
                onclick={self.as_table.toggle.clone()}
            >
                { label }
            </button>
        }
    }

    fn table(&self) -> Table {
        match (self.plot, &self.card.sequence) {
            (Plot::Sequence, Some(sequence)) => sequence_table(sequence),
            (Plot::Grants, _) => self
                .card
                .grants
                .clone()
                .and_then(Result::ok)
                .unwrap_or_default(),
            _ => charts::plot_table(self.plot, self.all_rows, COLUMNS_PER_TABLE_ROW),
        }
    }

    fn table_view(&self, title: &str) -> Html {
        let style = format!("height:{}px", self.fitted_height.max(MIN_TABLE_HEIGHT));
        html! { <div class="plot-table" {style}>{ scrolling_table(title, &self.table()) }</div> }
    }

    fn sequence_view(&self) -> Html {
        let sequence = self.card.sequence.clone().unwrap_or_default();
        html! { <SequenceView {sequence} layout={self.layout} height={self.fitted_height} /> }
    }

    fn plot_view(&self) -> Html {
        // Each framework has its own line in the plot of shares, however the offers are folded.
        let data = if self.plot == Plot::Shares {
            self.all_rows
        } else {
            self.folded_rows
        };
        let height = if self.expanded.is_on {
            self.readable_height().max(self.fitted_height)
        } else {
            self.fitted_height
        };
        html! {
            <PlotView
                plot={self.plot}
                data={data.clone()}
                layout={self.layout}
                {height}
                time={self.card.time}
                highlight={self.card.highlight.clone()}
                peer={self.card.peer.clone()}
            />
        }
    }
}

fn legend_entry(entry: LegendEntry) -> Html {
    let class = classes!(
        "swatch",
        class_if(entry.swatch != Swatch::Block, "line"),
        class_if(entry.swatch == Swatch::Dashed, "dashed"),
    );
    let stripes =
        entry.paints.iter().zip(1..).map(|(paint, number)| {
            format!("{} 0 {}%", paint.css(), 100 * number / entry.paints.len())
        });
    let style = format!(
        "--colour:{};--stripes:linear-gradient(to right,{})",
        entry.paints[0].css(),
        join(stripes, ",")
    );
    html! { <span><i {class} {style} />{ entry.meaning }</span> }
}
