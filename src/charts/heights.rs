//! How tall each plot wants to be, and how a stack of plots shares the room that there is.

use super::chart::row_count;
use crate::analysis::plots::PlotData;
use crate::scenario::Plot;
use crate::units::Order;

/// A plot whose rows may go without labels can be squeezed to this height, or to a pixel a row.
const SQUEEZED_HEIGHT: i32 = 70;

/// With room to spare, a plot is stretched to at most this many times its greatest useful height.
const MAX_STRETCH: i32 = 4;

/// The heights at which a plot is worth drawing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct HeightRange {
    /// The least height to which it is squeezed when room is short.
    min: i32,
    /// The least height at which everything in it is labelled.
    pub readable: i32,
    /// The greatest height that is of any use.
    pub max: i32,
}

impl HeightRange {
    /// Returns the range for a plot of this data.
    pub fn new(plot: Plot, data: &PlotData) -> Self {
        let rows = row_count(plot, data).max(1) as i32;
        match plot {
            Plot::Offers | Plot::Observed | Plot::Executors => {
                let mut range = Self::between(rows * 15, rows * 26);
                range.min = range.readable.min(SQUEEZED_HEIGHT).max(rows);
                range
            }
            Plot::Services => {
                let mut range = Self::between(rows * 18, rows * 56);
                range.min = range.readable.min(SQUEEZED_HEIGHT).max(rows * 3);
                range
            }
            Plot::Jobs => Self::between(90, 320),
            Plot::Shares | Plot::Measure(_) => Self::between(64, 320),
            Plot::Resources => Self::between(rows * 22, rows * 90),
            Plot::Mailboxes | Plot::Outstanding => Self::between(rows * 42, rows * 150),
            Plot::Messages => Self::between(rows * 12, rows * 40),
            Plot::Sequence | Plot::Grants => Self::between(140, 500),
        }
    }

    fn between(readable: i32, max: i32) -> Self {
        Self {
            min: readable,
            readable,
            max,
        }
    }
}

/// Returns a height for each plot. They share `room` evenly, and what one cannot use goes to the
/// others. If even their least heights do not fit, the result adds up to more than `room`.
pub fn share_heights(plots: &[Plot], data: &PlotData, room: i32) -> Vec<i32> {
    let range_of = |index: usize| HeightRange::new(plots[index], data);
    let mut shortest_first: Vec<usize> = (0..plots.len()).collect();
    shortest_first.order_by_key(|&index| range_of(index).max);

    let mut heights = vec![0; plots.len()];
    let mut room_left = room;
    for (placed, index) in shortest_first.into_iter().enumerate() {
        let range = range_of(index);
        let even_share = room_left / (plots.len() - placed) as i32;
        heights[index] = even_share.clamp(range.min, range.max);
        room_left -= heights[index];
    }
    // Taller rows say no more, but they are easier to read than an empty half of the card.
    let taken: i32 = heights.iter().sum();
    if room_left > 0 {
        for height in &mut heights {
            *height = (*height * room / taken).min(*height * MAX_STRETCH);
        }
    }
    heights
}
