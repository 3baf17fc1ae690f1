//! The moment that the page looks at, and the moves that take it elsewhere.

use std::collections::VecDeque;

use super::slice::Slice;
use crate::analysis::{Cursor, StepUnit, Timeline};
use crate::engine::Moment;
use crate::units::Time;
use crate::views::PlayheadMove;

/// Stands in for the length of a seek within one instant, so that nothing is divided by zero.
const MIN_SEEK_SECS: f64 = 1e-9;

/// A replayed copy of the run that follows the page's moves.
///
/// Moves are made in order. Each becomes a [`Seek`], which replays from the nearest earlier state
/// and may take many slices. A move that leads past what has been computed waits for the run.
#[derive(Default)]
pub(super) struct Playhead {
    /// This is `None` until the first move begins, and always set during a seek.
    cursor: Option<Cursor>,
    /// A move stays at the front until its seek has arrived.
    moves: VecDeque<TicketedMove>,
    seek: Option<Seek>,
    /// The ticket of the last move that was completed.
    ticket: u64,
    /// The steps forward that led here, so that a step back lands exactly where one began.
    steps_taken: Vec<StepTaken>,
}

#[derive(Clone, Copy)]
struct TicketedMove {
    ticket: u64,
    to: PlayheadMove,
}

/// The replay that carries out the first move in the queue.
#[derive(Clone, Copy)]
struct Seek {
    /// Where the cursor set out from, for reports of progress.
    from: Time,
    target: Moment,
}

#[derive(Clone, Copy)]
struct StepTaken {
    unit: StepUnit,
    from: Moment,
}

impl Playhead {
    pub fn cursor(&self) -> Option<&Cursor> {
        self.cursor.as_ref()
    }

    /// The ticket of the last move that was completed.
    pub fn ticket(&self) -> u64 {
        self.ticket
    }

    pub fn has_pending_moves(&self) -> bool {
        !self.moves.is_empty()
    }

    pub fn is_seeking(&self) -> bool {
        self.seek.is_some()
    }

    /// Queues a move. A jump makes the moves before it pointless, so it drops them.
    pub fn request(&mut self, ticket: u64, to: PlayheadMove) {
        if matches!(to, PlayheadMove::To(_)) {
            self.moves.clear();
            self.seek = None;
        }
        self.moves.push_back(TicketedMove { ticket, to });
    }

    /// Makes the queued moves, and returns whether any was completed.
    ///
    /// It stops when the time is up, or at the first move that leads past what has been computed.
    pub fn make_moves(&mut self, timeline: &Timeline, slice: Slice<'_>) -> bool {
        let mut has_moved = false;
        while let Some(&next) = self.moves.front() {
            if self.seek.is_none() {
                self.seek = self.begin_seek(next.to, timeline);
            }
            let Some(seek) = self.seek else {
                break;
            };
            if !self.replay_towards(seek.target, timeline, slice) {
                break;
            }
            self.seek = None;
            self.ticket = next.ticket;
            self.moves.pop_front();
            has_moved = true;
        }
        has_moved
    }

    /// How far the seek has come, from 0 to 1, if one is under way.
    pub fn fraction_done(&self) -> Option<f64> {
        let seek = self.seek?;
        let covered = self.cursor.as_ref()?.moment.time - seek.from;
        let length = seek.target.time - seek.from;
        Some(covered.secs_f64() / length.secs_f64().max(MIN_SEEK_SECS))
    }

    /// Puts the cursor at the best starting point for a move. It returns `None`, and changes
    /// nothing, if the run has yet to pass the move's target.
    fn begin_seek(&mut self, to: PlayheadMove, timeline: &Timeline) -> Option<Seek> {
        let target = self.target_of(to, timeline);
        if !timeline.has_ended() && target.time >= timeline.reached() {
            return None;
        }
        self.record_step(to, target);

        let target = timeline.clamp_to_reached(target);
        let cursor = timeline.starting_point(target, self.cursor.take());
        let from = cursor.moment.time;
        self.cursor = Some(cursor);
        Some(Seek { from, target })
    }

    fn target_of(&self, to: PlayheadMove, timeline: &Timeline) -> Moment {
        match (to, &self.cursor) {
            (PlayheadMove::To(moment), _) => moment,
            (PlayheadMove::Forward(_) | PlayheadMove::Back(_), None) => Moment::default(),
            (PlayheadMove::Forward(unit), Some(cursor)) => timeline.next_stop(cursor, unit),
            (PlayheadMove::Back(unit), Some(cursor)) => match self.step_undone_by(unit) {
                Some(step) => step.from,
                None => timeline.previous_stop(cursor, unit),
            },
        }
    }

    /// The last step forward, if a step back by `unit` is its opposite.
    fn step_undone_by(&self, unit: StepUnit) -> Option<StepTaken> {
        let last = self.steps_taken.last().copied();
        last.filter(|step| step.unit == unit)
    }

    /// Remembers a step forward, or forgets the step that is undone. Any other move breaks the
    /// chain of steps.
    fn record_step(&mut self, to: PlayheadMove, target: Moment) {
        match (to, &self.cursor) {
            (PlayheadMove::Forward(unit), Some(cursor)) => {
                let from = cursor.moment;
                if from != target {
                    self.steps_taken.push(StepTaken { unit, from });
                }
            }
            (PlayheadMove::Back(unit), _) if self.step_undone_by(unit).is_some() => {
                self.steps_taken.pop();
            }
            _ => self.steps_taken.clear(),
        }
    }

    /// Replays for the rest of the slice, and returns whether the cursor has reached `target`.
    fn replay_towards(&mut self, target: Moment, timeline: &Timeline, slice: Slice<'_>) -> bool {
        let cursor = self.cursor.as_mut().expect("a seek has a cursor");

        // The frame at the target looks back a little, for its narration and explanations. A copy
        // left on the way spares each of them a replay from the last snapshot.
        let lead_in = timeline.lead_in(target);
        if cursor.moment < lead_in {
            if !slice.try_to_finish(|budget| cursor.advance(lead_in, budget)) {
                return false;
            }
            timeline.cache_cursor(cursor);
        }
        slice.try_to_finish(|budget| cursor.advance(target, budget))
    }
}
