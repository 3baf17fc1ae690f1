//! Saving one figure as SVG, PNG or CSV.

use std::rc::Rc;

use gloo::utils::document;
use wasm_bindgen::JsCast;
use web_sys::HtmlCanvasElement;

use crate::analysis::experiment::sweep::SweepResults;
use crate::analysis::plots::PlotData;
use crate::charts::{
    self, Figure, Subject, Theme, fold_executors, fold_frameworks, sequence_table,
};
use crate::export::csv;
use crate::scenario::Plot;
use crate::ui::browser::files;
use crate::ui::widgets::{Size, canvas};
use crate::views::frame::Frame;

/// A PNG has this many pixels for each CSS pixel, across and down.
const PNG_PIXEL_RATIO: f64 = 2.0;
/// An exported table has a row for each column of the plot's data.
const COLUMNS_PER_ROW: usize = 1;

#[derive(Clone, Copy)]
pub enum Format {
    Svg,
    Png,
    Csv,
}

impl Format {
    pub const ALL: [Self; 3] = [Self::Svg, Self::Png, Self::Csv];

    pub fn extension(self) -> &'static str {
        match self {
            Self::Svg => "svg",
            Self::Png => "png",
            Self::Csv => "csv",
        }
    }
}

/// A figure on screen that can be saved. It holds the data, and is drawn only when it is saved.
pub enum ExportedFigure {
    Plot {
        plot: Plot,
        run_title: String,
        data: Rc<PlotData>,
        /// The data of the run beside it, whose scales it shares.
        peer: Option<Rc<PlotData>>,
    },
    /// The sequence diagram of this frame.
    Sequence(Rc<Frame>),
    Sweep {
        results: Rc<SweepResults>,
        csv: String,
    },
}

impl ExportedFigure {
    pub fn download(&self, title: &str, format: Format) {
        let extension = format.extension();
        match format {
            Format::Svg => {
                let svg = self.draw_with(|figure| figure.svg());
                files::download_text(title, extension, &svg);
            }
            Format::Png => {
                if let Some(url) = self.draw_with(png_data_url) {
                    files::download_url(title, extension, &url);
                }
            }
            Format::Csv => files::download_text(title, extension, &self.csv()),
        }
    }

    /// Lends a [`Figure`] to `draw`. It cannot be returned, because it borrows data made here.
    fn draw_with<T>(&self, draw: impl FnOnce(Figure) -> T) -> T {
        match self {
            Self::Plot {
                plot,
                run_title,
                data,
                peer,
            } => {
                let mut data = PlotData::clone(data);
                if *plot == Plot::Offers {
                    fold_frameworks(&mut data, None);
                }
                fold_executors(&mut data);
                let subject = Subject::Plot {
                    plot: *plot,
                    data: &data,
                    peer: peer.as_deref(),
                };
                draw(Figure {
                    caption: run_title,
                    ..Figure::new(subject)
                })
            }
            Self::Sequence(frame) => {
                let sequence = frame.sequence.clone().unwrap_or_default();
                draw(Figure::new(Subject::Sequence(&sequence)))
            }
            Self::Sweep { results, .. } => draw(Figure {
                caption: &results.scope,
                ..Figure::new(Subject::Sweep(results))
            }),
        }
    }

    fn csv(&self) -> String {
        match self {
            Self::Plot { plot, data, .. } => csv(&charts::plot_table(*plot, data, COLUMNS_PER_ROW)),
            Self::Sequence(frame) => {
                csv(&sequence_table(&frame.sequence.clone().unwrap_or_default()))
            }
            Self::Sweep { csv, .. } => csv.clone(),
        }
    }
}

fn png_data_url(figure: Figure) -> Option<String> {
    let element: HtmlCanvasElement = document().create_element("canvas").ok()?.unchecked_into();
    let size = Size {
        width: figure.width,
        height: figure.height(),
    };
    let pen = canvas::pen(element.clone(), size, PNG_PIXEL_RATIO, Theme::Light)?;
    figure.draw(&pen).ok()?;
    element.to_data_url().ok()
}
