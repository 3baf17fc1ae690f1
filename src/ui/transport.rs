//! The bar at the foot of the page: play, step, the time slider and the state of the run.

use yew::prelude::*;

use super::widgets::{Dispatch, Icon, Menu, MenuOption, class_if};
use crate::analysis::StepUnit;
use crate::engine::Moment;
use crate::units::Time;
use crate::units::text::{counted, decimal, percent};
use crate::views::{
    Dialog, LayoutAction, Marker, Pace, Playback, PlaybackAction, PlayheadMove, RunClient, SPEEDS,
};

const STEP_UNITS: [StepUnit; 4] = [
    StepUnit::Message,
    StepUnit::Event,
    StepUnit::Allocation,
    StepUnit::Second,
];

/// Draws the bar. Events after `question_time` get no marker, since they may give an answer away.
pub fn view(
    playback: &Playback,
    run: &RunClient,
    question_time: Option<Time>,
    dispatch: &Dispatch,
) -> Html {
    let unit = playback.step_unit();
    let time = playback.moment().time;
    let go_to_start = dispatch.on(PlaybackAction::Seek(Moment::default()));
    let step_back = dispatch.on(PlaybackAction::Step(PlayheadMove::Back(unit)));
    let step_forward = dispatch.on(PlaybackAction::Step(PlayheadMove::Forward(unit)));
    let show_help = dispatch.on(LayoutAction::ShowDialog(Dialog::Help));
    html! {
        <footer class="transport">
            { Icon::Start.button("Go to the start", go_to_start) }
            { Icon::Back.button("Step back", step_back) }
            { play_button(playback, dispatch) }
            { Icon::Forward.button("Step forward", step_forward) }
            { pace_menu(playback.pace(), dispatch) }
            { step_unit_menu(unit, dispatch) }
            <span class="clock">
                <strong>{ time.clock(3) }</strong>
                { format!(" / {}", run.outline().end.clock(0)) }
            </span>
            { scrubber(time, run, question_time, dispatch) }
            { status(run) }
            <button type="button" class="link keys" onclick={show_help}>{ "Help" }</button>
        </footer>
    }
}

fn play_button(playback: &Playback, dispatch: &Dispatch) -> Html {
    let (icon, label) = if playback.is_playing() {
        (Icon::Pause, "Pause")
    } else {
        (Icon::Play, "Play")
    };
    let onclick = dispatch.on(PlaybackAction::TogglePlay);
    html! {
        <button type="button" class="primary play" {onclick}>{ icon.view() }{ label }</button>
    }
}

fn unit_name(unit: StepUnit) -> &'static str {
    match unit {
        StepUnit::Message => "message",
        StepUnit::Event => "event",
        StepUnit::Allocation => "allocation",
        StepUnit::Second => "second",
    }
}

fn step_unit_menu(current: StepUnit, dispatch: &Dispatch) -> Html {
    let options: Vec<_> = STEP_UNITS
        .into_iter()
        .map(unit_name)
        .map(|name| MenuOption::new(name, format!("Step by {name}")))
        .collect();
    let onchange = dispatch.on_value(|name| {
        let chosen = STEP_UNITS.into_iter().find(|unit| unit_name(*unit) == name);
        PlaybackAction::SetStepUnit(chosen.unwrap_or(StepUnit::Event))
    });
    html! { <Menu label="Step unit" {options} value={unit_name(current)} {onchange} /> }
}

/// The menu's values are speeds, and one word that is none.
fn pace_menu(current: Pace, dispatch: &Dispatch) -> Html {
    const FOLLOW: &str = "follow";
    let mut options = vec![MenuOption::new(FOLLOW, "Follow messages")];
    options.extend(
        SPEEDS.map(|speed| MenuOption::new(speed.to_string(), format!("{speed}× real time"))),
    );
    let value = match current {
        Pace::FollowMessages => FOLLOW.to_owned(),
        Pace::Speed(speed) => speed.to_string(),
    };
    let onchange = dispatch.on_value(|text| {
        PlaybackAction::SetPace(text.parse().map_or(Pace::FollowMessages, Pace::Speed))
    });
    html! { <Menu label="Speed" {options} {value} {onchange} /> }
}

/// Draws the time slider. Its track shows how much has been played and how much computed.
fn scrubber(time: Time, run: &RunClient, question_time: Option<Time>, dispatch: &Dispatch) -> Html {
    let end = run.outline().end;
    let reached = run.status().map_or(Time::ZERO, |status| status.reached);
    let style = format!(
        "--played:{};--computed:{}",
        fraction_of(time, end),
        fraction_of(reached, end),
    );
    let markers = run
        .outline()
        .markers
        .iter()
        .filter(|marker| question_time.is_none_or(|limit| marker.at <= limit));
    html! {
        <div class="scrubber" {style}>
            <input
                type="range"
                aria-label="Time"
                aria-valuetext={time.clock(3)}
                min="0"
                max={end.secs_f64().to_string()}
                step="any"
                value={decimal(time.secs_f64(), 9)}
                oninput={dispatch.on_value(|seconds| seek_to_slider(&seconds))}
            />
            for marker in markers {
                { marker_button(marker, end, dispatch) }
            }
        </div>
    }
}

/// The slider's left end is the moment before any event, even those at time 0.
fn seek_to_slider(seconds: &str) -> PlaybackAction {
    match Time::from_secs_f64(seconds.parse().unwrap_or(0.0)) {
        Time::ZERO => PlaybackAction::Seek(Moment::default()),
        time => PlaybackAction::Seek(Moment::after(time)),
    }
}

fn marker_button(marker: &Marker, end: Time, dispatch: &Dispatch) -> Html {
    html! {
        <button
            type="button"
            class="marker"
            style={format!("--at:{}", fraction_of(marker.at, end))}
            title={marker.label.clone()}
            aria-label={format!("Go to event {}", marker.label)}
            onclick={dispatch.on(PlaybackAction::Seek(Moment::after(marker.at)))}
        />
    }
}

/// Writes how far along the slider `time` is, as a CSS number from 0 to 1.
fn fraction_of(time: Time, end: Time) -> String {
    format!("{:.4}", (time.secs_f64() / end.secs_f64()).min(1.0))
}

fn status(run: &RunClient) -> Html {
    let class = classes!("status", class_if(run.stop_notice().is_some(), "error"));
    let digest = run.digest().map(str::to_owned);
    let title = run.digest().map(|digest| format!("Digest {digest}"));
    html! { <span {class} {title} data-digest={digest}>{ status_text(run) }</span> }
}

fn status_text(run: &RunClient) -> String {
    if let Some(progress) = run.replay_progress() {
        return format!("Replaying, {}", whole_percent(100.0 * progress));
    }
    let Some(status) = run.status() else {
        let text = if run.has_stopped() {
            "Stopped"
        } else {
            "Running…"
        };
        return text.to_owned();
    };
    if run.turn().is_some() {
        format!("Your turn at {}", status.reached.clock(1))
    } else if run.stop_notice().is_some() {
        format!("Stopped at {}", status.reached.clock(1))
    } else if status.has_ended {
        counted(status.summary.events, "event")
    } else {
        let percentage = 100.0 * status.reached.secs_f64() / run.outline().end.secs_f64();
        format!("Running, {}", whole_percent(percentage))
    }
}

/// Rounds down, so that unfinished work never reads as 100 %.
fn whole_percent(percentage: f64) -> String {
    percent(percentage.floor() / 100.0)
}
