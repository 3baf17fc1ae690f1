//! A message sequence diagram. Its rows are in order of time but not to scale, since messages are
//! microseconds apart and batches seconds.

use plotters::prelude::DrawingBackend;
use plotters::style::text_anchor::HPos;

use super::pen::{ACCENT, ALARM, INK, MUTED, Pen, STAGING};
use super::{Drawn, Layout};
use crate::analysis::timeline::sequence::{Arrow, Sequence};
use crate::units::Duration;
use crate::units::text::grouped;

const HEADING: i32 = 20;
const ROW: i32 = 20;

pub struct SequenceChart<'a> {
    pub sequence: &'a Sequence,
    pub layout: Layout,
    pub height: i32,
}

impl SequenceChart<'_> {
    /// The arrows that fit, with the playhead as near their middle as it can be.
    fn shown(&self) -> std::ops::Range<usize> {
        let (room, count) = (
            ((self.height - HEADING) / ROW).max(1) as usize,
            self.sequence.arrows.len(),
        );
        let first = self
            .sequence
            .past
            .saturating_sub(room.div_ceil(2))
            .min(count.saturating_sub(room));
        first..count.min(first + room)
    }

    pub fn arrow_at(&self, y: f64) -> Option<&Arrow> {
        self.sequence.arrows[self.shown()]
            .get(usize::try_from((y as i32 - HEADING).div_euclid(ROW)).ok()?)
    }

    fn x_of(&self, lane: usize) -> i32 {
        let (left, right) = (self.layout.left + 10, self.layout.right - 40);
        left + (right - left) * lane as i32 / (self.sequence.lanes.len() as i32 - 1).max(1)
    }

    pub fn draw<Backend: DrawingBackend>(&self, pen: &Pen<Backend>) -> Drawn<Backend> {
        let shown = self.shown();
        if shown.is_empty() {
            pen.text(
                "No messages near the playhead.",
                (self.layout.left + 8, self.height / 2),
                HPos::Left,
                MUTED,
            )?;
        }
        for (lane, name) in self.sequence.lanes.iter().enumerate() {
            pen.text(name, (self.x_of(lane), 8), HPos::Center, INK)?;
            pen.block(
                (self.x_of(lane), self.x_of(lane) + 1),
                (HEADING - 3, self.height),
                STAGING,
            )?;
        }
        let top_of = |index: usize| HEADING + (index - shown.start) as i32 * ROW;
        for index in shown.clone() {
            self.draw_arrow(
                pen,
                &self.sequence.arrows[index],
                top_of(index) + ROW - 5,
                index < self.sequence.past,
            )?;
        }
        if !shown.is_empty() {
            let y = top_of(self.sequence.past.max(shown.start));
            pen.block((2, self.layout.width - 2), (y - 1, y), ACCENT)?;
        }
        Ok(())
    }

    fn draw_arrow<Backend: DrawingBackend>(
        &self,
        pen: &Pen<Backend>,
        arrow: &Arrow,
        y: i32,
        is_past: bool,
    ) -> Drawn<Backend> {
        let ink = if arrow.waited.is_none() {
            ALARM
        } else if is_past {
            INK
        } else {
            MUTED
        };
        let (from, aim) = (self.x_of(arrow.from), self.x_of(arrow.to));
        let way = (aim - from).signum();
        let to = if arrow.waited.is_some() {
            aim
        } else {
            aim - 14 * way
        };
        pen.block((from.min(to), from.max(to)), (y, y + 1), ink)?;
        if arrow.waited.is_some() {
            pen.area(
                vec![(to, y), (to - 7 * way, y - 4), (to - 7 * way, y + 4)],
                ink,
            )?;
        } else {
            [-4, 4].into_iter().try_for_each(|slant| {
                pen.line(vec![(to - 4, y - slant), (to + 4, y + slant)], ink, 2)
            })?;
        }
        let name = if arrow.repeats > 1 {
            format!("{} ×{}", arrow.name, grouped(arrow.repeats))
        } else {
            arrow.name.clone()
        };
        pen.text(
            &name,
            (from + 6 * way, y - 7),
            if way > 0 { HPos::Left } else { HPos::Right },
            ink,
        )?;
        pen.text(
            &arrow.moment.time.clock(6),
            (self.layout.left - 18, y - 4),
            HPos::Right,
            MUTED,
        )?;
        let waited = match arrow.waited {
            None => "lost".into(),
            Some(Duration::ZERO) => String::new(),
            Some(waited) => waited.in_words(),
        };
        pen.text(&waited, (self.layout.width - 2, y - 4), HPos::Right, ink)
    }
}
