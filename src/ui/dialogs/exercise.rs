//! The dialog that turns a textbook exercise in DRF into a scenario.

use yew::prelude::*;

use crate::scenario::Exercise;
use crate::ui::widgets::{error, muted, use_dispatch, value_of};
use crate::views::Action;

/// The capacity and the demands of the DRF paper's own example.
const EXAMPLE: [&str; 2] = ["9, 18", "1, 4\n3, 1"];

#[component]
pub fn ExerciseForm() -> Html {
    let dispatch = use_dispatch();
    // Typing can outrun rendering, so the handlers share the fields instead of each having a copy.
    let fields = use_mut_ref(|| EXAMPLE.map(String::from));
    let redraw = use_force_update();
    let on_input = |index: usize| {
        let (fields, redraw) = (fields.clone(), redraw.clone());
        move |event: InputEvent| {
            fields.borrow_mut()[index] = value_of(&event);
            redraw.force_update();
        }
    };
    let onsubmit = {
        let fields = fields.clone();
        move |event: SubmitEvent| {
            event.prevent_default();
            let exercise = parse(&fields.borrow());
            if let Ok(exercise) = exercise {
                dispatch.send(Action::OpenText(exercise.text()));
            }
        }
    };
    let fault = parse(&fields.borrow()).err();
    let [capacity, demands] = fields.borrow().clone();
    html! {
        <form {onsubmit}>
            { muted("A vector is CPUs and GB of memory, and then GB of disk if the exercise has a third resource.") }
            <label>{ "The cluster's capacity" }<input value={capacity} oninput={on_input(0)} /></label>
            <label>{ "What one task needs, with a line for each user" }<textarea rows="4" value={demands} oninput={on_input(1)} /></label>
            <div role="status">{ fault.as_deref().map(error) }</div>
            <button type="submit" class="primary" disabled={fault.is_some()}>{ "Work it out" }</button>
        </form>
    }
}

fn parse([capacity, demands]: &[String; 2]) -> Result<Exercise, String> {
    let lines = demands.lines().filter(|line| !line.trim().is_empty());
    Exercise::parse(capacity, &lines.map(String::from).collect::<Vec<_>>())
}
