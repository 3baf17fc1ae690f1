//! The keyboard shortcuts.

use gloo::utils::document;
use web_sys::KeyboardEvent;

use super::happened_in;
use crate::analysis::StepUnit;
use crate::engine::Moment;
use crate::views::{
    Action, Dialog, Direction, LayoutAction, PlaybackAction, PlayheadMove, ScenarioAction,
};

/// The keys and their meanings, for the Help dialog. Keep this in step with [`action_for`].
pub const SHORTCUTS: [(&str, &str); 13] = [
    ("Space", "Play or pause"),
    (
        "← →",
        "Step by the chosen unit; when presenting, through the story",
    ),
    ("M, Shift M", "One message forward, back"),
    ("E, Shift E", "One event forward, back"),
    ("A, Shift A", "One allocation forward, back"),
    ("S, Shift S", "One second forward, back"),
    ("Home, End", "To the start, the end"),
    ("+ − 0", "Zoom in, out, to the whole run"),
    ("Ctrl Z", "Undo"),
    ("Ctrl Shift Z", "Redo"),
    ("Esc", "Clear the selection, or stop presenting"),
    ("Tab, Enter", "Reach any control, and press it"),
    ("?", "This help"),
];

/// Returns the action that a key stands for, unless the key is meant for the focused control.
pub fn action_for(event: &KeyboardEvent) -> Option<Action> {
    let key = event.key().to_lowercase();
    if event.ctrl_key() || event.meta_key() {
        return history_action(&key, event);
    }
    if event.alt_key() || is_for_focused_control(&key, event) {
        return None;
    }
    let action = match key.as_str() {
        "arrowright" => Action::Arrow(Direction::Forward),
        "arrowleft" => Action::Arrow(Direction::Back),
        // A presenter's remote control sends these two.
        "pagedown" if is_presenting() => Action::Arrow(Direction::Forward),
        "pageup" if is_presenting() => Action::Arrow(Direction::Back),
        "escape" => Action::Escape,
        "?" => LayoutAction::ShowDialog(Dialog::Help).into(),
        _ => playback_action(&key, event)?.into(),
    };
    Some(action)
}

/// Undo and Redo work inside the fields in which each keystroke is an edit. The scenario's history
/// stands in for such a field's own, which is lost whenever the field is rewritten. Every other
/// field keeps its own.
fn history_action(key: &str, event: &KeyboardEvent) -> Option<Action> {
    let is_in_text = happened_in(event, "textarea, input:not([type=range])");
    if happened_in(event, "dialog") || (is_in_text && !happened_in(event, "[data-edits-as-typed]"))
    {
        return None;
    }
    match key {
        "z" if !event.shift_key() => Some(ScenarioAction::Undo.into()),
        "z" | "y" => Some(ScenarioAction::Redo.into()),
        _ => None,
    }
}

fn playback_action(key: &str, event: &KeyboardEvent) -> Option<PlaybackAction> {
    let step = if event.shift_key() {
        PlayheadMove::Back
    } else {
        PlayheadMove::Forward
    };
    let action = match key {
        " " => PlaybackAction::TogglePlay,
        "m" => PlaybackAction::Step(step(StepUnit::Message)),
        "e" => PlaybackAction::Step(step(StepUnit::Event)),
        "a" => PlaybackAction::Step(step(StepUnit::Allocation)),
        "s" => PlaybackAction::Step(step(StepUnit::Second)),
        "home" => PlaybackAction::Seek(Moment::default()),
        "end" => PlaybackAction::Seek(Moment::END),
        "+" | "=" => PlaybackAction::ZoomIn,
        "-" => PlaybackAction::ZoomOut,
        "0" => PlaybackAction::Zoom(None),
        _ => return None,
    };
    Some(action)
}

/// Fields and dialogs take every key. Buttons take Space, and a box that scrolls takes the keys
/// that scroll it.
fn is_for_focused_control(key: &str, event: &KeyboardEvent) -> bool {
    if happened_in(
        event,
        "dialog, .popover, textarea, select, input:not([type=range])",
    ) {
        return true;
    }
    match key {
        " " => happened_in(event, "button, summary, .scrolling"),
        "arrowright" | "arrowleft" | "home" | "end" => happened_in(event, ".scrolling, .splitter"),
        _ => false,
    }
}

fn is_presenting() -> bool {
    let presentation = document().query_selector("[data-mode=present]");
    matches!(presentation, Ok(Some(_)))
}
