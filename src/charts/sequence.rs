//! A message sequence diagram.
//!
//! Its rows are in order of time but not to scale, since messages are microseconds apart and
//! batches of them are seconds apart.

use std::ops::Range;

use plotters::prelude::DrawingBackend;
use plotters::style::text_anchor::HPos;

use super::Layout;
use super::chart::draw_placeholder;
use super::palette::{ACCENT, ALARM, INK, MUTED, Paint, STAGING};
use super::pen::{DrawResult, Pen};
use crate::analysis::timeline::sequence::{Arrow, Sequence};
use crate::units::Duration;
use crate::units::text::grouped;

/// The height of the line that holds the names of the lanes.
const HEADING_HEIGHT: i32 = 20;
const LANE_NAME_Y: i32 = 8;
/// The first and the last lane stand this far in from the margins, for the sake of their names.
const FIRST_LANE_INSET: i32 = 10;
const LAST_LANE_INSET: i32 = 40;

const ROW_HEIGHT: i32 = 20;
// These three are measured from the top of a row.
const ARROW_NAME_Y: i32 = 8;
const MARGIN_TEXT_Y: i32 = 11;
const SHAFT_Y: i32 = 15;
/// An arrow's name starts this far from the sender's lane.
const ARROW_NAME_INSET: i32 = 6;
/// The times end this far to the left of the window, clear of the first lane's name.
const TIME_INSET: i32 = 18;

/// A narrower margin, as on a phone, has room for times only to the millisecond.
const MARGIN_FOR_MICROSECONDS: i32 = 100;
const HEAD_LENGTH: i32 = 7;
/// This is half the width of an arrow's head, and of the cross that ends a lost message.
const HEAD_RADIUS: i32 = 4;
/// A lost message ends this far short of its receiver.
const LOST_GAP: i32 = 14;

/// A [`Sequence`] at one size. It shows as many arrows around the playhead as fit.
pub struct SequenceChart<'a> {
    pub sequence: &'a Sequence,
    pub layout: Layout,
    pub height: i32,
}

impl SequenceChart<'_> {
    /// Draws the lanes, the arrows and a line for the playhead.
    pub fn draw<Backend: DrawingBackend>(&self, pen: &Pen<Backend>) -> DrawResult<Backend> {
        let shown = self.shown_arrows();
        if shown.is_empty() {
            let sentence = "No messages near the playhead.";
            return draw_placeholder(pen, self.layout, self.height, sentence);
        }
        for (lane, name) in self.sequence.lanes.iter().enumerate() {
            let x = self.x_of_lane(lane);
            pen.text(name, (x, LANE_NAME_Y), HPos::Center, INK)?;
            pen.vertical(x, HEADING_HEIGHT - 3..self.height, STAGING)?;
        }

        let top_of = |index: usize| HEADING_HEIGHT + (index - shown.start) as i32 * ROW_HEIGHT;
        for index in shown.clone() {
            let arrow = &self.sequence.arrows[index];
            let paint = self.paint_of(index);
            self.draw_arrow(pen, arrow, top_of(index), paint)?;
            self.draw_margins(pen, arrow, top_of(index), paint)?;
        }
        let playhead_y = top_of(self.sequence.past.max(shown.start)) - 1;
        pen.horizontal(2..self.layout.total_end(), playhead_y, ACCENT)
    }

    /// Returns the arrow in the row at this height, if there is one.
    pub fn arrow_at(&self, y: f64) -> Option<&Arrow> {
        let below_heading = y as i32 - HEADING_HEIGHT;
        if below_heading < 0 {
            return None;
        }
        let shown = &self.sequence.arrows[self.shown_arrows()];
        shown.get((below_heading / ROW_HEIGHT) as usize)
    }

    /// Returns the arrows that fit, with the playhead as near their middle as it can be.
    fn shown_arrows(&self) -> Range<usize> {
        let room = ((self.height - HEADING_HEIGHT) / ROW_HEIGHT).max(1) as usize;
        let count = self.sequence.arrows.len();
        let centred = self.sequence.past.saturating_sub(room.div_ceil(2));
        let first = centred.min(count.saturating_sub(room));
        first..count.min(first + room)
    }

    fn x_of_lane(&self, lane: usize) -> i32 {
        let left = self.layout.left + FIRST_LANE_INSET;
        let right = self.layout.right - LAST_LANE_INSET;
        let gaps = (self.sequence.lanes.len() as i32 - 1).max(1);
        left + (right - left) * lane as i32 / gaps
    }

    fn paint_of(&self, index: usize) -> Paint {
        let is_lost = self.sequence.arrows[index].waited.is_none();
        if is_lost {
            ALARM
        } else if index < self.sequence.past {
            INK
        } else {
            MUTED
        }
    }

    /// Draws an arrow and its name. A lost message stops short, and has a cross for a head.
    fn draw_arrow<Backend: DrawingBackend>(
        &self,
        pen: &Pen<Backend>,
        arrow: &Arrow,
        top: i32,
        paint: Paint,
    ) -> DrawResult<Backend> {
        let is_lost = arrow.waited.is_none();
        let tail = self.x_of_lane(arrow.from);
        let mut tip = self.x_of_lane(arrow.to);
        let direction = (tip - tail).signum();
        if is_lost {
            tip -= LOST_GAP * direction;
        }
        let y = top + SHAFT_Y;
        pen.horizontal(tail.min(tip)..tail.max(tip), y, paint)?;

        let above = y - HEAD_RADIUS;
        let below = y + HEAD_RADIUS;
        if is_lost {
            let left = tip - HEAD_RADIUS;
            let right = tip + HEAD_RADIUS;
            pen.line(vec![(left, below), (right, above)], paint, 2)?;
            pen.line(vec![(left, above), (right, below)], paint, 2)?;
        } else {
            let base = tip - HEAD_LENGTH * direction;
            pen.polygon(vec![(tip, y), (base, above), (base, below)], paint)?;
        }

        let at = (tail + ARROW_NAME_INSET * direction, top + ARROW_NAME_Y);
        let anchor = if direction > 0 {
            HPos::Left
        } else {
            HPos::Right
        };
        pen.text(&arrow_name(arrow), at, anchor, paint)
    }

    /// Writes an arrow's time on the left, and how long it waited on the right.
    fn draw_margins<Backend: DrawingBackend>(
        &self,
        pen: &Pen<Backend>,
        arrow: &Arrow,
        top: i32,
        paint: Paint,
    ) -> DrawResult<Backend> {
        let y = top + MARGIN_TEXT_Y;
        let decimals = if self.layout.left < MARGIN_FOR_MICROSECONDS {
            3
        } else {
            6
        };
        let time = arrow.moment.time.clock(decimals);
        pen.text(
            &time,
            (self.layout.left - TIME_INSET, y),
            HPos::Right,
            MUTED,
        )?;

        let waited = match arrow.waited {
            None => "lost".into(),
            Some(Duration::ZERO) => String::new(),
            Some(waited) => waited.in_words(),
        };
        pen.text(&waited, (self.layout.total_end(), y), HPos::Right, paint)
    }
}

fn arrow_name(arrow: &Arrow) -> String {
    if arrow.repeats > 1 {
        format!("{} ×{}", arrow.name, grouped(arrow.repeats))
    } else {
        arrow.name.clone()
    }
}
