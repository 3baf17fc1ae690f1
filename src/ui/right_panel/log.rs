//! The Log tab: the latest events in words, or the selected process's own log.

use yew::prelude::*;

use crate::engine::Moment;
use crate::ui::widgets::{Dispatch, Shared, muted, segment, use_dispatch};
use crate::views::frame::Frame;
use crate::views::operator::{LogLine, ProcessLog};
use crate::views::{LayoutAction, NarrationEntry, PlaybackAction};

const MAX_NARRATED_ENTRIES: usize = 80;

#[derive(Properties, PartialEq)]
pub struct LogProps {
    pub frame: Option<Shared<Frame>>,
    /// The filter of the process log, or `None` to show the events in words.
    pub filter: Option<String>,
}

#[component]
pub fn Log(LogProps { frame, filter }: &LogProps) -> Html {
    let dispatch = use_dispatch();
    let show_narration = dispatch.on(LayoutAction::ShowNarration);
    let show_process_log = dispatch.on(LayoutAction::ShowProcessLog(String::new()));
    let log = frame.as_ref().and_then(|frame| frame.process_log.as_ref());
    html! {
        <div class="scroll log" role="tabpanel" tabindex="0">
            <div class="segments" role="group" aria-label="Kind of log">
                { segment("In words", filter.is_none(), show_narration) }
                { segment("Process log", filter.is_some(), show_process_log) }
            </div>
            if let Some(filter) = filter {
                <input
                    type="search"
                    aria-label="Filter the log"
                    placeholder="Only lines with…"
                    value={filter.clone()}
                    oninput={dispatch.on_value(LayoutAction::ShowProcessLog)}
                />
                <div>{ log.map(|log| process_log(log, &dispatch)) }</div>
            } else if let Some(frame) = frame {
                { narration(&frame.narration, &dispatch) }
            }
        </div>
    }
}

fn narration(entries: &[NarrationEntry], dispatch: &Dispatch) -> Html {
    let caption = if entries.is_empty() {
        "Nothing has happened yet. Step forward."
    } else {
        "Up to the playhead, newest first."
    };
    let shown = entries.iter().take(MAX_NARRATED_ENTRIES);
    html! {
        <>
            { muted(caption) }
            <ol>{ for shown.map(|entry| narrated_entry(entry, dispatch)) }</ol>
        </>
    }
}

/// Clicking an entry selects the actor that it is about.
fn narrated_entry(entry: &NarrationEntry, dispatch: &Dispatch) -> Html {
    html! {
        <li>
            <button type="button" class="plain" onclick={dispatch.select(entry.actor.clone())}>
                <time>{ entry.time.clock(6) }</time>
                if entry.repeats > 1 {
                    <span class="repeats">{ format!("×{}", entry.repeats) }</span>
                }
                <span class="text">{ &entry.text }</span>
            </button>
        </li>
    }
}

fn process_log(log: &ProcessLog, dispatch: &Dispatch) -> Html {
    html! {
        <>
            <p class="muted">
                { "The log of " }
                <strong>{ &log.process }</strong>
                { ", newest first. Select another process to read its log." }
            </p>
            <ol class="own">{ for log.entries.iter().map(|line| log_line(line, dispatch)) }</ol>
            if log.is_partial {
                { muted("Move the playhead back for earlier lines.") }
            } else if log.entries.is_empty() {
                { muted("No such line, from the start of the run to the playhead.") }
            }
        </>
    }
}

/// Clicking a line moves the playhead to it.
fn log_line(line: &LogLine, dispatch: &Dispatch) -> Html {
    let onclick = dispatch.on(PlaybackAction::Seek(Moment::after(line.time)));
    html! { <li><button type="button" class="plain" {onclick}>{ &line.text }</button></li> }
}
