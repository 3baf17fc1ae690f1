//! Play, step and scrub.

use super::widgets::{Dispatch, Icon, Menu};
use crate::analysis::StepUnit;
use crate::engine::Moment;
use crate::units::Time;
use crate::units::text::{counted, decimal, percent};
use crate::views::{Action, Marker, Move, Page, SPEEDS};
use yew::prelude::*;

const UNITS: [(StepUnit, &str); 3] = [
    (StepUnit::Event, "event"),
    (StepUnit::Allocation, "allocation"),
    (StepUnit::Second, "second"),
];

pub fn view(page: &Page, dispatch: &Dispatch) -> Html {
    let units = Vec::from(UNITS.map(|(_, name)| (name.to_owned(), format!("By {name}"))));
    let unit = UNITS
        .iter()
        .find(|(unit, _)| *unit == page.unit)
        .map_or("", |(_, name)| name);
    let on_unit = dispatch.on_value(|chosen| {
        Action::SetUnit(
            UNITS
                .iter()
                .find(|(_, name)| *name == chosen)
                .map_or(StepUnit::Event, |(unit, _)| *unit),
        )
    });
    let speeds = Vec::from(SPEEDS.map(|speed| (speed.to_string(), format!("{speed}×"))));
    let (play, icon) = if page.is_playing {
        ("Pause", Icon::Pause)
    } else {
        ("Play", Icon::Play)
    };
    html! {
        <footer class="transport">
            { Icon::Start.button("Go to the start", true, dispatch.on(Action::Seek(Moment::default()))) }
            { Icon::Back.button("Step back", true, dispatch.on(Action::Step(Move::Back(page.unit)))) }
            <button type="button" class="primary play" onclick={dispatch.on(Action::TogglePlay)}>{ icon.view() }{ play }</button>
            { Icon::Forward.button("Step forward", true, dispatch.on(Action::Step(Move::Forward(page.unit)))) }
            <Menu label="Step unit" options={units} value={unit.to_owned()} onchange={on_unit} />
            <Menu label="Speed" options={speeds} value={page.speed.to_string()} onchange={dispatch.on_value(|speed| Action::SetSpeed(speed.parse().unwrap_or(1.0)))} />
            <span class="clock"><strong>{ page.moment.time.clock(3) }</strong>{ format!(" / {}", page.outline.end.clock(0)) }</span>
            { scrubber(page, dispatch) }
            { status(page) }
            <button type="button" class="link keys" onclick={dispatch.on(Action::ShowDialog(Some(crate::views::Dialog::Help)))}>{ "Help" }</button>
        </footer>
    }
}

fn scrubber(page: &Page, dispatch: &Dispatch) -> Html {
    let (time, end) = (page.moment.time, page.outline.end);
    let part = |time: Time| format!("{:.4}", (time.secs_f64() / end.secs_f64()).min(1.0));
    let reached = page
        .status
        .as_ref()
        .map_or(Time::ZERO, |status| status.reached);
    let oninput =
        dispatch.on_value(
            |seconds| match Time::from_secs_f64(seconds.parse().unwrap_or(0.0)) {
                Time::ZERO => Action::Seek(Moment::default()),
                time => Action::Seek(Moment::after(time)),
            },
        );
    html! {
        <div class="scrubber" style={format!("--played:{};--computed:{}", part(time), part(reached))}>
            <input type="range" aria-label="Time" aria-valuetext={time.clock(3)} min="0" max={end.secs_f64().to_string()} step="any" value={decimal(time.secs_f64(), 9)} {oninput} />
            for Marker { at, label } in page.outline.markers.iter().filter(|marker| page.question_time().is_none_or(|limit| marker.at <= limit)) {
                <button
                    type="button"
                    class="marker"
                    style={format!("--at:{}", part(*at))}
                    title={label.clone()}
                    aria-label={format!("Go to event {label}")}
                    onclick={dispatch.on(Action::Seek(Moment::after(*at)))}
                />
            }
        </div>
    }
}

fn status(page: &Page) -> Html {
    let text = match page.status.as_deref() {
        _ if page.replayed.is_some() => {
            format!(
                "Replaying, {}",
                percent((page.replayed.unwrap_or_default() * 100.0).floor() / 100.0)
            )
        }
        None if page.has_stopped() => "Stopped".into(),
        None => "Running…".into(),
        Some(status) if status.summary.stop_notice.is_some() => {
            format!("Stopped at {}", status.reached.clock(1))
        }
        Some(status) if !status.has_ended => format!(
            "Running, {}",
            percent(
                (100.0 * status.reached.secs_f64() / page.outline.end.secs_f64()).floor() / 100.0
            )
        ),
        Some(status) => counted(status.summary.events, "event"),
    };
    let class = classes!(
        "status",
        page.status
            .as_ref()
            .is_some_and(|status| status.summary.stop_notice.is_some())
            .then_some("error")
    );
    let digest = page.digest().map(str::to_owned);
    html! { <span {class} title={digest.as_ref().map(|digest| format!("Digest {digest}"))} data-digest={digest.clone()}>{ text }</span> }
}
