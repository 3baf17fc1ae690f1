//! The playhead, and the window of time that the plots show.

use super::{RunClient, TimeWindow};
use crate::analysis::StepUnit;
use crate::engine::Moment;
use crate::units::{Duration, Time};
use crate::views::PlayheadMove;

/// The speeds on offer, in simulated seconds per real second.
pub const SPEEDS: [f64; 7] = [0.001, 0.01, 0.1, 1.0, 10.0, 60.0, 600.0];
const REAL_TIME: f64 = 1.0;

/// While messages are followed, each is on screen for this many real seconds.
pub const SECONDS_PER_MESSAGE: f64 = 0.7;

/// At a fixed speed, a message stays on the stage for this many real seconds.
const TRAIL_SECONDS: f64 = 1.0;

/// How playing moves through the run.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pace {
    /// From each message that matters to the next, skipping the quiet between them.
    FollowMessages,
    /// This many simulated seconds pass in each real second.
    Speed(f64),
}
/// A scenario opens at the fastest speed at which playing all of it still takes this long.
const MIN_PLAYING_SECONDS: f64 = 30.0;

const MIN_WINDOW: Duration = Duration::from_millis(2);

/// A window that has moved along to the playhead has this part of its width before it.
const ROOM_BEHIND_PLAYHEAD: f64 = 0.1;
/// One step of zooming makes the window this many times wider or narrower.
const ZOOM_FACTOR: f64 = 4.0;

#[derive(Clone, Debug, PartialEq)]
pub enum PlaybackAction {
    Seek(Moment),
    /// Pauses, and steps forward or back.
    Step(PlayheadMove),
    TogglePlay,
    /// This many real seconds have passed since the last animation frame.
    Elapse(f64),
    /// The worker says that the latest move has ended here.
    Arrive(Moment),
    /// The latest move has led past a question that waits for its answer.
    TurnBack,
    SetPace(Pace),
    SetStepUnit(StepUnit),
    /// Shows a window of time in the plots, or the whole run.
    Zoom(Option<TimeWindow>),
    ZoomIn,
    ZoomOut,
}

/// Where the user is in the run, and how they are moving through it.
///
/// The playhead is the page's wish. It changes at once, and the frame follows when the worker has
/// replayed that far. Playback only chooses what is shown, and never changes a result.
pub struct Playback {
    moment: Moment,
    /// Where the playhead would be if the run had not stopped before it. A slip in a script must
    /// not send the user back to the start.
    wanted: Moment,
    zoom: Option<TimeWindow>,
    is_playing: bool,
    pace: Pace,
    /// For how many real seconds the message that is being followed has been on screen. This is
    /// `None` while the worker looks for the next one.
    message_shown_for: Option<f64>,
    step_unit: StepUnit,
}

/// The run that playback moves through, and what limits it.
pub(super) struct PlaybackContext<'a> {
    pub run: &'a mut RunClient,
    /// While a story's question waits for its answer, nothing after this time may be shown.
    pub question_time: Option<Time>,
    /// Plots that are narrowed by a search take a replay, even if they show the whole run.
    pub is_searching: bool,
}

impl PlaybackContext<'_> {
    /// Returns the latest time that the playhead may reach.
    fn last_time(&self) -> Time {
        self.question_time.unwrap_or(self.run.last_time())
    }

    fn end(&self) -> Time {
        self.run.outline().end
    }
}

impl Default for Playback {
    fn default() -> Self {
        Self {
            moment: Moment::default(),
            wanted: Moment::default(),
            zoom: None,
            is_playing: false,
            pace: Pace::Speed(REAL_TIME),
            message_shown_for: Some(0.0),
            step_unit: StepUnit::Message,
        }
    }
}

impl Playback {
    /// Returns the position of the playhead.
    pub fn moment(&self) -> Moment {
        self.moment
    }

    /// Returns the window that the plots show, unless that is the whole run.
    pub fn zoom(&self) -> Option<TimeWindow> {
        self.zoom
    }

    pub fn is_playing(&self) -> bool {
        self.is_playing
    }

    pub fn pace(&self) -> Pace {
        self.pace
    }

    /// Returns for how much simulated time a message stays on the stage, if it leaves a trail.
    pub(super) fn trail(&self) -> Option<Duration> {
        match self.pace {
            Pace::Speed(speed) if self.is_playing => {
                Some(Duration::from_secs_f64(speed * TRAIL_SECONDS))
            }
            Pace::Speed(_) | Pace::FollowMessages => None,
        }
    }

    pub fn step_unit(&self) -> StepUnit {
        self.step_unit
    }

    pub(super) fn apply(&mut self, action: PlaybackAction, context: &mut PlaybackContext) {
        match action {
            PlaybackAction::Seek(moment) => self.seek(moment, context),
            PlaybackAction::Step(step) => {
                self.pause();
                context.run.move_playhead(step);
            }
            PlaybackAction::TogglePlay => self.toggle_play(context),
            PlaybackAction::Elapse(seconds) => self.elapse(seconds, context),
            PlaybackAction::Arrive(moment) => self.arrive_at(moment, context),
            PlaybackAction::TurnBack => self.turn_back(context),
            PlaybackAction::SetPace(pace) => self.pace = pace,
            PlaybackAction::SetStepUnit(unit) => self.step_unit = unit,
            PlaybackAction::Zoom(window) => self.set_zoom(window, context),
            PlaybackAction::ZoomIn => self.scale_zoom(1.0 / ZOOM_FACTOR, context),
            PlaybackAction::ZoomOut => self.scale_zoom(ZOOM_FACTOR, context),
        }
    }

    /// Prepares for a newly opened scenario, whose run ends at `end`.
    pub(super) fn reset(&mut self, end: Time, is_lesson: bool) {
        let pace = if is_lesson {
            Pace::FollowMessages
        } else {
            Pace::Speed(opening_speed(end))
        };
        *self = Self {
            pace,
            step_unit: self.step_unit,
            ..Self::default()
        };
    }

    /// Takes the playhead as far as the next run goes, without showing it on its way.
    pub(super) fn want_the_end(&mut self) {
        self.wanted = Moment::END;
    }

    /// Asks a run that has just been loaded for the moment that the user wants.
    pub(super) fn restore(&mut self, context: &mut PlaybackContext) {
        let (shown, wanted) = (self.moment, self.wanted);
        self.seek(wanted, context);
        self.moment = self.moment.min(shown);
    }

    pub(super) fn pause(&mut self) {
        self.is_playing = false;
    }

    fn arrive_at(&mut self, moment: Moment, context: &mut PlaybackContext) {
        let has_fallen_short =
            matches!(context.run.last_move(), Some(PlayheadMove::To(target)) if moment < target);
        if !has_fallen_short {
            self.wanted = moment;
        }
        // The worker repeats the latest arrival whenever it sends the same moment again.
        if moment != self.moment || moment.time >= context.last_time() {
            self.message_shown_for.get_or_insert(0.0);
            self.moment = moment;
            self.keep_playhead_in_view(context);
        }
    }

    fn turn_back(&mut self, context: &mut PlaybackContext) {
        if self.is_playing {
            self.pause();
            self.seek(Moment::END, context);
        } else {
            self.seek(self.moment, context);
        }
    }

    /// Moves a zoomed window along when playing or stepping takes the playhead out of it.
    fn keep_playhead_in_view(&mut self, context: &mut PlaybackContext) {
        let time = self.moment.time;
        if let Some((from, to)) = self.zoom
            && !(from..=to).contains(&time)
        {
            let width = to - from;
            let start = (time - width.scaled(ROOM_BEHIND_PLAYHEAD)).min(context.end() - width);
            self.set_zoom(Some((start, start + width)), context);
        }
    }

    fn seek(&mut self, moment: Moment, context: &mut PlaybackContext) {
        self.moment = moment.min(Moment::after(context.last_time()));
        self.wanted = self.moment;
        self.message_shown_for = Some(0.0);
        context.run.move_playhead(PlayheadMove::To(self.moment));
    }

    fn toggle_play(&mut self, context: &mut PlaybackContext) {
        self.is_playing = !self.is_playing;
        if self.is_playing && self.moment.time >= context.last_time() {
            self.seek(Moment::default(), context);
        }
        // What is on screen has been seen already.
        self.message_shown_for = Some(SECONDS_PER_MESSAGE);
    }

    fn elapse(&mut self, seconds: f64, context: &mut PlaybackContext) {
        if !self.is_playing {
            return;
        }
        match self.pace {
            Pace::FollowMessages => self.follow_messages(seconds, context),
            Pace::Speed(speed) => {
                let time = self.moment.time + Duration::from_secs_f64(seconds * speed);
                self.seek(Moment::after(time), context);
                self.keep_playhead_in_view(context);
            }
        }
        self.is_playing = self.moment.time < context.last_time();
    }

    fn follow_messages(&mut self, seconds: f64, context: &mut PlaybackContext) {
        let Some(shown_for) = &mut self.message_shown_for else {
            return;
        };
        *shown_for += seconds;
        if *shown_for >= SECONDS_PER_MESSAGE {
            self.message_shown_for = None;
            context
                .run
                .move_playhead(PlayheadMove::Forward(StepUnit::Message));
        }
    }

    fn set_zoom(&mut self, mut window: Option<TimeWindow>, context: &mut PlaybackContext) {
        if let Some(limit) = context.question_time
            && window.is_none_or(|(_, to)| to > limit)
        {
            window = Some((Time::ZERO, limit));
        }
        self.zoom = window.and_then(|window| fit_to_run(window, context.end()));

        let mut replayed = self.zoom;
        if replayed.is_none() && context.is_searching {
            replayed = Some((Time::ZERO, context.end()));
        }
        context.run.set_window(replayed);
    }

    /// Multiplies the window's width by `factor`, around the playhead if that is in view.
    fn scale_zoom(&mut self, factor: f64, context: &mut PlaybackContext) {
        let end = context.end();
        let (from, to) = self.zoom.unwrap_or((Time::ZERO, end));
        let centre = if (from..=to).contains(&self.moment.time) {
            self.moment.time
        } else {
            from + (to - from).scaled(0.5)
        };
        let width = (to - from).scaled(factor).max(MIN_WINDOW);
        let start = (centre - width.scaled(0.5)).min(end - width);
        self.set_zoom(Some((start, start + width)), context);
    }
}

/// Fits a window into a run that ends at `end`. Returns `None` if that leaves nothing, or leaves
/// the whole run.
fn fit_to_run((from, to): TimeWindow, end: Time) -> Option<TimeWindow> {
    let to = to.max(from + MIN_WINDOW).min(end);
    let is_whole_run = from == Time::ZERO && to == end;
    if from >= to || is_whole_run {
        return None;
    }
    Some((from, to))
}

/// Chooses the speed for a run that ends at `end`. It is never slower than real time.
fn opening_speed(end: Time) -> f64 {
    let fastest = SPEEDS
        .into_iter()
        .rfind(|speed| end.secs_f64() / speed >= MIN_PLAYING_SECONDS);
    fastest.map_or(REAL_TIME, |speed| speed.max(REAL_TIME))
}
