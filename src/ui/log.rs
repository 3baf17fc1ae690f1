//! What the last steps did, in words; or the selected process's own log.

use yew::prelude::*;

use super::widgets::{Dispatch, Shared, segment, use_dispatch};
use crate::engine::Moment;
use crate::views::Action;
use crate::views::frame::Frame;
use crate::views::operator::OwnLog;

const MAX_ENTRIES: usize = 80;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub frame: Option<Shared<Frame>>,
    /// Set while a process's own log is shown.
    pub filter: Option<String>,
}

#[component]
pub fn Log(Props { frame, filter }: &Props) -> Html {
    let dispatch = use_dispatch();
    html! {
        <div class="scroll log" role="tabpanel" tabindex="0">
            <div class="segments" role="group" aria-label="Kind of log">
                { segment("In words", filter.is_none(), dispatch.on(Action::ReadLog(None))) }
                { segment("Process log", filter.is_some(), dispatch.on(Action::ReadLog(Some(String::new())))) }
            </div>
            if let Some(filter) = filter {
                <input type="search" aria-label="Filter the log" placeholder="Only lines with…" value={filter.clone()} oninput={dispatch.on_value(|text| Action::ReadLog(Some(text)))} />
                <div>{ frame.as_ref().and_then(|frame| frame.own_log.as_ref()).map(|log| own_log(log, &dispatch)) }</div>
            } else {
                { frame.as_ref().map(|frame| in_words(frame, &dispatch)).unwrap_or_default() }
            }
        </div>
    }
}

fn in_words(frame: &Frame, dispatch: &Dispatch) -> Html {
    html! {
        <>
            <p class="muted">{ if frame.log.is_empty() { "Nothing has happened yet. Step forward." } else { "Up to the playhead, newest first." } }</p>
            <ol>
                for entry in frame.log.iter().take(MAX_ENTRIES) {
                    <li>
                        <button type="button" class="plain" onclick={dispatch.on(Action::Select(Some(entry.actor.clone())))}>
                            <time>{ entry.time.clock(6) }</time>
                            if entry.repeats > 1 { <span class="repeats">{ format!("×{}", entry.repeats) }</span> }
                            <span class="text">{ &entry.text }</span>
                        </button>
                    </li>
                }
            </ol>
        </>
    }
}

fn own_log(log: &OwnLog, dispatch: &Dispatch) -> Html {
    html! {
        <>
            <p class="muted">{ "The log of " }<strong>{ &log.of }</strong>{ ", newest first. Select another process to read its log." }</p>
            <ol class="own">
                for (time, line) in &log.lines {
                    <li><button type="button" class="plain" onclick={dispatch.on(Action::Seek(Moment::after(*time)))}>{ line }</button></li>
                }
            </ol>
            if log.is_partial {
                <p class="muted">{ "Move the playhead back for earlier lines." }</p>
            } else if log.lines.is_empty() {
                <p class="muted">{ "No such line, from the start of the run to the playhead." }</p>
            }
        </>
    }
}
