//! One setting in the Build tab. Every keystroke in it is an edit of the scenario's text.

use std::iter::successors;

use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlInputElement};
use yew::prelude::*;

use super::anchor_id;
use crate::scenario::Path;
use crate::scenario::edit::Edit;
use crate::ui::widgets::{
    Dispatch, Icon, Menu, MenuOption, class_if, error, use_dispatch, with_code,
};
use crate::views::ScenarioAction;
use crate::views::form_rows::{Cells, TableKind};
use crate::views::forms::{Control, Field};

/// A longer name leaves no room for a control beside it.
const MAX_NARROW_NAME_LENGTH: usize = 17;
/// These stand in a field's `default` when it has no value to fall back on.
const NO_DEFAULT: [&str; 3] = ["", "required", "unset"];

#[derive(Properties, PartialEq)]
pub struct FieldViewProps {
    pub field: Field,
}

#[component]
pub fn FieldView(FieldViewProps { field }: &FieldViewProps) -> Html {
    let dispatch = use_dispatch();
    let control = match &field.control {
        Control::Line { suggestions } => line_input(field, suggestions, &dispatch),
        Control::Paragraphs => text_area(field, &dispatch),
        Control::Choice(names) => choice_menu(field, names, &dispatch),
        Control::Rows(kind) => RowsInput::new(field, *kind, &dispatch).view(),
    };
    let class = classes!(
        "field",
        class_if(is_wide(field), "wide"),
        class_if(field.is_set_by_what_if, "overlaid"),
    );
    let onfocusout = dispatch.on(ScenarioAction::StopTyping);
    html! {
        <div id={anchor_id(&field.path)} {class} {onfocusout}>
            <label class="label" for={control_id(field)}>{ field.path.last() }</label>
            { control }
            { remarks(field) }
        </div>
    }
}

/// Whether the control goes under its label, at the panel's full width.
fn is_wide(field: &Field) -> bool {
    field.is_wide
        || field.path.last().len() > MAX_NARROW_NAME_LENGTH
        || matches!(field.control, Control::Paragraphs | Control::Rows(_))
}

fn control_id(field: &Field) -> String {
    format!("field {}", field.path)
}

fn set_field(path: &Path, text: String) -> ScenarioAction {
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
fn remarks(field: &Field) -> Html {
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

fn line_input(field: &Field, suggestions: &[impl ToString], dispatch: &Dispatch) -> Html {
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

fn choice_menu(field: &Field, names: &[&str], dispatch: &Dispatch) -> Html {
    let value = field.value.as_str();
    let mut options = vec![MenuOption::new("", format!("({})", field.default))];
    options.extend(names.iter().map(|name| MenuOption::new(*name, *name)));
    // The menu must be able to show what the file says, even if that is not one of the choices.
    if !value.is_empty() && !names.contains(&value) {
        options.push(MenuOption::new(value, value));
    }
    html! {
        <Menu
            id={control_id(field)}
            label={field.path.last().to_owned()}
            class={classes!(class_if(value.is_empty(), "unset"))}
            {options}
            value={value.to_owned()}
            onchange={on_edit(field, dispatch)}
        />
    }
}

/// The values that the browser offers as the user types in an input.
struct Suggestions<'a, T> {
    id: String,
    values: &'a [T],
}

impl<T: ToString> Suggestions<'_, T> {
    /// Returns the `list` attribute that ties an input to the [`datalist`](Self::datalist).
    fn list_attribute(&self) -> Option<String> {
        if self.values.is_empty() {
            return None;
        }
        Some(self.id.clone())
    }

    fn datalist(&self) -> Html {
        html! {
            if !self.values.is_empty() {
                <datalist id={self.id.clone()}>
                    for value in self.values {
                        <option value={value.to_string()} />
                    }
                </datalist>
            }
        }
    }
}

/// A setting that is a list, such as `cpus:4;mem:8GB`, edited as a row of cells for each item.
struct RowsInput<'a> {
    field: &'a Field,
    kind: TableKind,
    /// The last row is always blank, for typing a new item into.
    rows: Vec<Cells>,
    dispatch: &'a Dispatch,
}

impl<'a> RowsInput<'a> {
    fn new(field: &'a Field, kind: TableKind, dispatch: &'a Dispatch) -> Self {
        // A default with no colon is a word such as "unset", and not a list.
        let text = if field.value.is_empty() && field.default.contains(':') {
            &field.default
        } else {
            &field.value
        };
        let mut rows = kind.split(text);
        rows.push(Cells::default());
        Self {
            field,
            kind,
            rows,
            dispatch,
        }
    }

    fn view(&self) -> Html {
        let rows = (0..self.rows.len()).map(|row| self.row(row));
        let columns = 0..self.kind.columns().len();
        html! {
            <div class="rows">
                <div class="rows">{ for rows }</div>
                { for columns.map(|column| self.suggestions(column).datalist()) }
            </div>
        }
    }

    fn row(&self, row: usize) -> Html {
        let cells = (0..self.kind.columns().len()).map(|column| self.cell(row, column));
        let mut other_rows = self.rows.clone();
        other_rows.remove(row);
        let remove = set_field(&self.field.path, self.kind.join(&other_rows));
        let label = format!("Remove {} {}", self.field.path.last(), row + 1);
        let is_item = row + 1 < self.rows.len();
        html! {
            <div key={row} class="cells">
                { for cells }
                { Icon::Close.button_enabled_if(is_item, &label, self.dispatch.on(remove)) }
            </div>
        }
    }

    fn cell(&self, row: usize, column: usize) -> Html {
        let title = self.kind.columns()[column].title;
        // The field's label leads to its first cell.
        let id = if row == 0 && column == 0 {
            Some(control_id(self.field))
        } else {
            None
        };
        let path = self.field.path.clone();
        let kind = self.kind;
        let oninput = self.dispatch.callback(move |event: InputEvent| {
            set_field(&path, kind.join(&rows_on_screen(&event))).into()
        });
        html! {
            <input
                {id}
                aria-label={format!("{} {} {title}", self.field.path.last(), row + 1)}
                value={self.rows[row][column].clone()}
                placeholder={title}
                list={self.suggestions(column).list_attribute()}
                autocomplete="off"
                spellcheck="false"
                {oninput}
            />
        }
    }

    fn suggestions(&self, column: usize) -> Suggestions<'static, &'static str> {
        Suggestions {
            id: format!("{} {column}", control_id(self.field)),
            values: self.kind.columns()[column].suggestions,
        }
    }
}

/// Reads every row of a list from the DOM, given an event in one of its cells.
///
/// Typing can outrun rendering, so the rows as they were last rendered may lack the latest
/// keystrokes.
fn rows_on_screen(event: &Event) -> Vec<Cells> {
    let cell = event.target_dyn_into::<Element>();
    let Some(list) = cell.and_then(|cell| cell.parent_element()?.parent_element()) else {
        return Vec::new();
    };
    children(&list).map(|row| cells_on_screen(&row)).collect()
}

fn cells_on_screen(row: &Element) -> Cells {
    let inputs = children(row).filter_map(|child| child.dyn_into::<HtmlInputElement>().ok());
    let mut cells = Cells::default();
    for (cell, input) in cells.iter_mut().zip(inputs) {
        *cell = input.value();
    }
    cells
}

fn children(parent: &Element) -> impl Iterator<Item = Element> {
    successors(parent.first_element_child(), Element::next_element_sibling)
}
