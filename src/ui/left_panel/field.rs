//! One setting in the Build tab. Every keystroke in it is an edit of the scenario's text.

use yew::prelude::*;

use super::anchor_id;
use super::rows::Rows;
use crate::scenario::Path;
use crate::scenario::edit::Edit;
use crate::ui::widgets::{
    Dispatch, Menu, MenuOption, class_if, error, link_button, muted, use_dispatch, with_code,
};
use crate::views::ScenarioAction;
use crate::views::excerpt::is_small;
use crate::views::forms::{Choice, Control, Field};

/// A longer key leaves no room for a control beside it.
const MAX_NARROW_KEY_LENGTH: usize = 24;
/// These stand in a field's `default` when it has no value to fall back on.
const NO_DEFAULT: [&str; 3] = ["", "required", "unset"];

/// A list of this length has hundreds of rows, each with inputs of its own.
const MAX_BYTES_IN_ROWS: usize = 5000;

#[derive(Properties, PartialEq)]
pub struct FieldViewProps {
    pub field: Field,
}

#[component]
pub fn FieldView(FieldViewProps { field }: &FieldViewProps) -> Html {
    let dispatch = use_dispatch();
    let control = match &field.control {
        _ if is_too_long(field) => {
            muted("This is too long for a form. It can be edited in the Code tab.")
        }
        Control::Line { suggestions } => line_input(field, suggestions, &dispatch),
        Control::Paragraphs => text_area(field, &dispatch),
        Control::Choice(names) => choice_menu(field, names, &dispatch),
        Control::Rows(kind, names) => {
            html! { <Rows field={field.clone()} kind={*kind} names={names.clone()} /> }
        }
    };
    let class = classes!(
        "field",
        class_if(is_wide(field), "wide"),
        class_if(field.is_set_by_what_if, "overlaid"),
    );
    let onfocusout = dispatch.on(ScenarioAction::StopTyping);
    html! {
        <div id={anchor_id(&field.path)}  {class} data-edits-as-typed="" {onfocusout}>
            <label class="label" for={control_id(field)} title={field.help}>
                <span>{ field.label }</span>{ " " }<code>{ field.path.last() }</code>
            </label>
            { control }
            { remarks(field, &dispatch) }
        </div>
    }
}

/// Whether the control goes under its label, at the panel's full width.
fn is_wide(field: &Field) -> bool {
    field.is_wide
        || field.path.last().len() > MAX_NARROW_KEY_LENGTH
        || matches!(field.control, Control::Paragraphs | Control::Rows(..))
}

pub fn control_id(field: &Field) -> String {
    format!("field {}", field.path)
}

pub fn set_field(path: &Path, text: String) -> ScenarioAction {
    ScenarioAction::Edit(Edit::Set {
        path: path.clone(),
        text,
    })
}

/// Returns a handler that sets the field to its control's value.
fn on_edit<E: AsRef<Event> + 'static>(field: &Field, dispatch: &Dispatch) -> Callback<E> {
    let path = field.path.clone();
    dispatch.on_value(move |text| set_field(&path, text))
}

/// Draws the errors, help and notes. They have an element of their own, so that their coming and
/// going does not rebuild the control.
fn remarks(field: &Field, dispatch: &Dispatch) -> Html {
    let reset = dispatch.on(ScenarioAction::Edit(Edit::Reset(field.path.clone())));
    html! {
        <div class="remarks">
            { for field.errors.iter().map(|text| error(text)) }
            <p class="help">
                { with_code(field.help) }
                { default_note(field) }
                if let Some(arrival) = &field.arrival {
                    <em>{ " " }{ arrival }</em>
                }
            </p>
            if field.is_set_by_what_if {
                { link_button("Take this change out of the what-if", reset) }
            }
            for note in &field.notes {
                <p class="note">{ with_code(note) }</p>
            }
        </div>
    }
}

/// Says what the field would be if it were emptied. An empty field shows that as its placeholder.
fn default_note(field: &Field) -> Option<String> {
    if field.value.is_empty() || NO_DEFAULT.contains(&field.default.as_str()) {
        return None;
    }
    let source = if field.is_inherited {
        "In the file"
    } else {
        "Default"
    };
    Some(format!(" {source}: {}.", field.default))
}

fn line_input(field: &Field, suggestions: &[String], dispatch: &Dispatch) -> Html {
    let suggestions = Suggestions {
        id: format!("{} suggestions", control_id(field)),
        values: suggestions,
    };
    let invalid = if field.errors.is_empty() {
        None
    } else {
        Some("true")
    };
    html! {
        <>
            <input
                id={control_id(field)}
                value={field.value.clone()}
                placeholder={field.default.clone()}
                list={suggestions.list_attribute()}
                title={field.unit.map(|unit| format!("A bare number is {unit}."))}
                aria-invalid={invalid}
                autocomplete="off"
                spellcheck="false"
                oninput={on_edit(field, dispatch)}
            />
            { suggestions.datalist() }
        </>
    }
}

fn text_area(field: &Field, dispatch: &Dispatch) -> Html {
    let oninput = on_edit(field, dispatch);
    html! { <textarea id={control_id(field)} rows="3" value={field.value.clone()} {oninput} /> }
}

fn choice_menu(field: &Field, choices: &[Choice], dispatch: &Dispatch) -> Html {
    let value = field.value.as_str();
    let choice_of = |value: &str| choices.iter().find(|choice| choice.value == value);
    let default = choice_of(&field.default).map_or(&field.default, |choice| &choice.label);
    let mut options = vec![MenuOption::new("", format!("({default})"))];
    options.extend(
        choices
            .iter()
            .map(|choice| MenuOption::new(&choice.value, &choice.label)),
    );
    // The menu must be able to show what the file says, even if that is not one of the choices.
    if !value.is_empty() && choice_of(value).is_none() {
        options.push(MenuOption::new(value, value));
    }
    html! {
        <Menu
            id={control_id(field)}
            label={format!("{} {}", field.label.unwrap_or_default(), field.path.last())}
            class={classes!(class_if(value.is_empty(), "unset"))}
            {options}
            value={value.to_owned()}
            onchange={on_edit(field, dispatch)}
        />
    }
}

/// The values that the browser offers as the user types in an input.
pub struct Suggestions<'a> {
    pub id: String,
    pub values: &'a [String],
}

impl Suggestions<'_> {
    /// Returns the `list` attribute that ties an input to the [`datalist`](Self::datalist).
    pub fn list_attribute(&self) -> Option<String> {
        if self.values.is_empty() {
            return None;
        }
        Some(self.id.clone())
    }

    pub fn datalist(&self) -> Html {
        html! {
            if !self.values.is_empty() {
                <datalist id={self.id.clone()}>
                    for value in self.values {
                        <option value={value.clone()} />
                    }
                </datalist>
            }
        }
    }
}

fn is_too_long(field: &Field) -> bool {
    match field.control {
        Control::Rows(..) => field.value.len() > MAX_BYTES_IN_ROWS,
        _ => !is_small(&field.value),
    }
}
