//! The keyboard.

use crate::analysis::StepUnit;
use crate::engine::Moment;
use crate::views::{Action, Move};
use wasm_bindgen::JsCast;
use web_sys::{Element, KeyboardEvent};

pub const SHORTCUTS: [(&str, &str); 12] = [
    ("Space", "Play or pause"),
    (
        "← →",
        "Step by the chosen unit; when presenting, through the story",
    ),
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

pub fn action_for(event: &KeyboardEvent) -> Option<Action> {
    let target = event
        .target()
        .and_then(|target| target.dyn_into::<Element>().ok());
    let is_in = |selector| {
        target
            .as_ref()
            .is_some_and(|target| target.closest(selector).ok().flatten().is_some())
    };
    let (key, has_shift) = (event.key().to_lowercase(), event.shift_key());
    let step = |unit| {
        Action::Step(if has_shift {
            Move::Back(unit)
        } else {
            Move::Forward(unit)
        })
    };
    if event.ctrl_key() || event.meta_key() {
        // The scenario's history stands in for a field's own, which rewriting the field would clear.
        return match &*key {
            "z" if !has_shift => Some(Action::Undo),
            "z" | "y" => Some(Action::Redo),
            _ => None,
        };
    }
    if event.alt_key() || is_in("dialog, textarea, select, input:not([type=range])") {
        return None;
    }
    Some(match &*key {
        " " if is_in("button, summary") => return None,
        " " | "arrowright" | "arrowleft" | "home" | "end" if is_in(".scrolling") => return None,
        // What a presenter's remote control sends.
        "pagedown" | "pageup" if is_presenting() => Action::Arrow {
            is_forward: key == "pagedown",
        },
        " " => Action::TogglePlay,
        "arrowright" => Action::Arrow { is_forward: true },
        "arrowleft" => Action::Arrow { is_forward: false },
        "e" => step(StepUnit::Event),
        "a" => step(StepUnit::Allocation),
        "s" => step(StepUnit::Second),
        "home" => Action::Seek(Moment::default()),
        "end" => Action::Seek(Moment::END),
        "+" | "=" => Action::ZoomBy(0.25),
        "-" => Action::ZoomBy(4.0),
        "0" => Action::Zoom(None),
        "escape" => Action::Escape,
        "?" => Action::ShowDialog(Some(crate::views::Dialog::Help)),
        _ => return None,
    })
}

fn is_presenting() -> bool {
    gloo::utils::document()
        .query_selector("[data-mode=present]")
        .is_ok_and(|found| found.is_some())
}
