//! The worker's side: one run, computed in short slices between requests.

use super::frame::Frame;
use super::jobs::JobInProgress;
use super::{Move, Reply, Request, Status, ViewOptions};
use crate::analysis::figure;
use crate::analysis::{Cursor, StepUnit, Timeline, Window};
use crate::engine::Moment;
use crate::scenario::Document;
use crate::scenario::fill_in;
use crate::units::Time;
use std::collections::VecDeque;
use std::rc::Rc;

const SLICE_MILLIS: f64 = 25.0;
/// A run that ends sooner is shown only whole, so that typing does not make the plots flicker.
const REPORT_MILLIS: f64 = 300.0;
const EVENTS_BETWEEN_CLOCK_READS: u64 = 500;

pub type Importer =
    fn(&[crate::import::File], &crate::import::Options) -> Result<crate::import::Imported, String>;

#[derive(Default)]
pub struct Session {
    /// Given from outside, so that a first visit need not download it.
    pub importer: Option<Importer>,
    run: Option<Run>,
    look: ViewOptions,
    /// Replies that need no further work.
    ready: Vec<Reply>,
    job: Option<(u64, JobInProgress)>,
}

struct Run {
    number: u64,
    timeline: Timeline,
    cursor: Option<Cursor>,
    /// Where the cursor set out from and is heading, while a move takes more than one slice.
    journey: Option<(Time, Moment)>,
    moves: VecDeque<(u64, Move)>,
    /// Of the last move made.
    ticket: u64,
    /// The steps forward that led here, so that a step back lands exactly where one began.
    trail: Vec<(StepUnit, Moment)>,
    zoom: Zoom,
    needs_frame: bool,
    /// Other plots have been chosen since they were last sent.
    needs_plots: bool,
    reported_at: Option<f64>,
    story_texts: Vec<(usize, String)>,
}

enum Zoom {
    None,
    Wanted(Time, Time),
    Replaying(Box<Window>),
    Done(Box<Window>),
}

impl Session {
    pub fn receive(&mut self, request: Request) {
        match (request, &mut self.run) {
            (Request::Load { run, text, what_if }, _) => {
                self.run = None;
                match Document::parse(&text)
                    .and_then(|document| document.scenario(what_if.as_deref(), &[]))
                {
                    Ok(scenario) => {
                        self.run = Some(Run::new(run, Timeline::new(Rc::new(scenario))))
                    }
                    Err(problems) => self.ready.push(Reply::Failed(problems.to_string())),
                }
            }
            (Request::Work { number, text, job }, _) => {
                self.job = Some((number, JobInProgress::new(&text, &job)))
            }
            (
                Request::Import {
                    number,
                    files,
                    options,
                },
                _,
            ) => self.ready.push(Reply::Imported {
                number,
                result: self
                    .importer
                    .map_or(Err("The importer is not loaded.".into()), |import| {
                        import(&files, &options)
                    }),
            }),
            (Request::Cancel, _) => (self.run, self.job) = (None, None),
            (Request::SetView(look), run) => {
                if let Some(run) = run {
                    (run.needs_frame, run.needs_plots) =
                        (true, run.needs_plots || look.plots != self.look.plots);
                }
                self.look = look;
            }
            (Request::Move { ticket, to }, Some(run)) => {
                if matches!(to, Move::To(_)) {
                    run.moves.clear();
                    run.journey = None;
                }
                run.moves.push_back((ticket, to));
            }
            (Request::Zoom(window), Some(run)) => {
                run.zoom = window.map_or(Zoom::None, |(from, to)| Zoom::Wanted(from, to))
            }
            (_, None) => {}
        }
    }

    pub fn has_work(&self) -> bool {
        let is_busy = |run: &Run| {
            !run.timeline.has_ended()
                || !run.moves.is_empty()
                || run.needs_frame
                || !matches!(run.zoom, Zoom::None | Zoom::Done(_))
        };
        !self.ready.is_empty() || self.job.is_some() || self.run.as_ref().is_some_and(is_busy)
    }

    /// Works for one slice by `clock`, which counts milliseconds.
    pub fn work(&mut self, clock: &dyn Fn() -> f64) -> Vec<Reply> {
        let mut replies = std::mem::take(&mut self.ready);
        let start = clock();
        let has_time = || clock() - start < SLICE_MILLIS;
        while let Some((number, job)) = self.job.as_mut().filter(|_| has_time()) {
            if let Some(done) = job.advance(EVENTS_BETWEEN_CLOCK_READS) {
                replies.push(Reply::Done {
                    number: *number,
                    done,
                });
                self.job = None;
            }
        }
        let Some(run) = &mut self.run else {
            return replies;
        };
        let needs_plots = std::mem::take(&mut run.needs_plots);
        if let (true, Zoom::Done(window)) = (
            run.replay_window(&self.look.search, &has_time) || needs_plots,
            &run.zoom,
        ) {
            replies.push(Reply::Window {
                run: run.number,
                plots: window.data(&self.look.plots),
            });
        }
        let was_running = !run.timeline.has_ended();
        while !run.timeline.has_ended() && run.journey.is_none() {
            run.timeline.advance(EVENTS_BETWEEN_CLOCK_READS);
            if !has_time() {
                break;
            }
        }
        let is_due = clock() - *run.reported_at.get_or_insert(start) >= REPORT_MILLIS;
        let reports = was_running && (run.timeline.has_ended() || is_due);
        run.make_moves(&|| clock() - start < 2.0 * SLICE_MILLIS);
        replies.extend(run.replayed_part().map(|part| Reply::Replaying {
            run: run.number,
            part,
        }));
        if run.moves.is_empty() && std::mem::take(&mut run.needs_frame) {
            replies.push(run.frame(Some(run.ticket), &self.look));
        } else if reports && run.cursor.is_none() && !run.timeline.is_large() {
            replies.push(run.frame(None, &self.look));
        }
        if reports || (needs_plots && !was_running) {
            run.fill_in_story();
            run.reported_at = Some(clock());
            replies.push(Reply::Progress {
                run: run.number,
                status: run.status(),
                plots: run.timeline.overview(&self.look.plots),
            });
        }
        replies
    }
}

/// `advance` is given a number of events at a time, and says when it is done.
fn finishes_in_time(has_time: &dyn Fn() -> bool, mut advance: impl FnMut(u64) -> bool) -> bool {
    while !advance(EVENTS_BETWEEN_CLOCK_READS) {
        if !has_time() {
            return false;
        }
    }
    true
}

impl Run {
    fn new(number: u64, timeline: Timeline) -> Self {
        let (moves, trail) = (VecDeque::new(), Vec::new());
        Self {
            number,
            timeline,
            cursor: None,
            journey: None,
            moves,
            ticket: 0,
            trail,
            zoom: Zoom::None,
            needs_frame: false,
            needs_plots: false,
            reported_at: None,
            story_texts: Vec::new(),
        }
    }

    /// Whether a window has just been completed.
    fn replay_window(&mut self, search: &str, has_time: &dyn Fn() -> bool) -> bool {
        if let Zoom::Wanted(from, to) = self.zoom
            && (self.timeline.has_ended() || self.timeline.reached() > to)
        {
            self.zoom = Zoom::Replaying(Box::new(self.timeline.window(from, to, search)));
        }
        match std::mem::replace(&mut self.zoom, Zoom::None) {
            Zoom::Replaying(mut window) => {
                let is_done = finishes_in_time(has_time, |events| window.advance(events));
                self.zoom = if is_done {
                    Zoom::Done(window)
                } else {
                    Zoom::Replaying(window)
                };
                is_done
            }
            other => {
                self.zoom = other;
                false
            }
        }
    }

    /// Stops at the first move that leads past what has been computed, or when time is up.
    fn make_moves(&mut self, has_time: &dyn Fn() -> bool) {
        while let Some(&(ticket, next)) = self.moves.front() {
            let Some((_, target)) = self.journey.or_else(|| self.begin_seek(next)) else {
                return;
            };
            let cursor = self.cursor.as_mut().expect("a journey has a cursor");
            let lead_in = self.timeline.lead_in(target);
            if cursor.moment < lead_in {
                if !finishes_in_time(has_time, |events| cursor.advance(lead_in, events)) {
                    return;
                }
                self.timeline.cache_recent(&cursor.simulation);
            }
            if !finishes_in_time(has_time, |events| cursor.advance(target, events)) {
                return;
            }
            (self.ticket, self.needs_frame, self.journey) = (ticket, true, None);
            self.moves.pop_front();
        }
    }

    fn begin_seek(&mut self, next: Move) -> Option<(Time, Moment)> {
        let target = match (next, &self.cursor, self.trail.last()) {
            (Move::To(moment), ..) => moment,
            (_, None, _) => Moment::default(),
            (Move::Forward(unit), Some(from), _) => self.timeline.next_stop(from, unit),
            (Move::Back(unit), _, Some(&(last_unit, origin))) if unit == last_unit => origin,
            (Move::Back(unit), Some(from), _) => self.timeline.previous_stop(from, unit),
        };
        if !self.timeline.has_ended() && target.time >= self.timeline.reached() {
            return None;
        }
        match (next, &self.cursor) {
            (Move::Forward(unit), Some(cursor)) => self
                .trail
                .extend((cursor.moment != target).then_some((unit, cursor.moment))),
            (Move::Back(unit), _)
                if self
                    .trail
                    .pop()
                    .is_some_and(|(last_unit, _)| last_unit == unit) => {}
            _ => self.trail.clear(),
        }
        let target = self.timeline.within_reach(target);
        let cursor = self.timeline.starting_point(target, self.cursor.take());
        let cursor = self.cursor.insert(cursor);
        self.journey = Some((cursor.moment.time, target));
        self.journey
    }

    fn replayed_part(&self) -> Option<f64> {
        match (self.journey, &self.cursor, &self.zoom) {
            (Some((from, target)), Some(cursor), _) => Some(
                (cursor.moment.time - from).secs_f64() / (target.time - from).secs_f64().max(1e-9),
            ),
            (.., Zoom::Replaying(window)) => Some(window.part_done()),
            _ => None,
        }
    }

    fn frame(&self, ticket: Option<u64>, look: &ViewOptions) -> Reply {
        let frame = match &self.cursor {
            Some(cursor) => Frame::of(&self.timeline, cursor, look),
            None => Frame::of(&self.timeline, &self.timeline.latest_snapshot(), look),
        };
        Reply::Frame {
            run: self.number,
            ticket,
            frame: Box::new(frame),
        }
    }

    fn status(&self) -> Status {
        let run = &self.timeline.run;
        Status {
            reached: self.timeline.reached(),
            has_ended: self.timeline.has_ended(),
            summary: run.summary(),
            story_texts: self.story_texts.clone(),
        }
    }

    /// Each as soon as the run has passed its moment.
    fn fill_in_story(&mut self) {
        let (timeline, scenario) = (&self.timeline, &self.timeline.run.ledger.scenario);
        for (index, step) in scenario
            .story
            .iter()
            .enumerate()
            .filter(|(_, step)| step.what_if == scenario.what_if && step.text.contains('{'))
        {
            let at = step.then.or(step.at).unwrap_or(scenario.end);
            if (timeline.has_ended() || timeline.reached() > at)
                && self.story_texts.iter().all(|(done, _)| *done != index)
            {
                let replayed =
                    (at < timeline.reached()).then(|| timeline.seek(Moment::after(at)).ledger);
                self.story_texts.push((
                    index,
                    fill_in(&step.text, |measure, of| {
                        figure(
                            measure,
                            of,
                            replayed.as_ref().unwrap_or(&timeline.run.ledger),
                        )
                    }),
                ));
            }
        }
    }
}
