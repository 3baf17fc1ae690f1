//! One setting. Every keystroke is an edit of the scenario's text.

use super::widgets::{Dispatch, Icon, Menu, use_dispatch, with_code};
use crate::scenario::edit::Edit;
use crate::views::Action;
use crate::views::form_rows::{Cells, Rows};
use crate::views::forms::{Control, Field};
use std::iter::successors;
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlInputElement};
use yew::prelude::*;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub field: Field,
}

#[component]
pub fn FieldView(Props { field }: &Props) -> Html {
    let dispatch = use_dispatch();
    let (name, id) = (field.path.last(), format!("field {}", field.path));
    let invalid = (!field.errors.is_empty()).then_some("true");
    let control = match &field.control {
        Control::Line { suggestions } => html! {
            <>
                <input
                    id={id.clone()}
                    value={field.value.clone()}
                    placeholder={field.default.clone()}
                    list={(!suggestions.is_empty()).then(|| format!("{id} suggestions"))}
                    title={field.unit.map(|unit| format!("A bare number is {unit}."))}
                    aria-invalid={invalid}
                    autocomplete="off"
                    spellcheck="false"
                    oninput={dispatch.on_value(setter(field))}
                />
                { datalist(format!("{id} suggestions"), suggestions) }
            </>
        },
        Control::Paragraphs => {
            html! { <textarea id={id.clone()} rows="3" value={field.value.clone()} oninput={dispatch.on_value(setter(field))} /> }
        }
        Control::Choice(names) => {
            let unlisted =
                Some(&*field.value).filter(|value| !value.is_empty() && !names.contains(value));
            let choices = names
                .iter()
                .copied()
                .chain(unlisted)
                .map(|name| (name.to_owned(), name.to_owned()));
            let options: Vec<_> = std::iter::once((String::new(), format!("({})", field.default)))
                .chain(choices)
                .collect();
            let class = classes!(field.value.is_empty().then_some("unset"));
            html! { <Menu id={id.clone()} label={name.to_owned()} {class} {options} value={field.value.clone()} onchange={dispatch.on_value(setter(field))} /> }
        }
        Control::Rows(rows) => rows_view(field, *rows, &id, &dispatch),
    };
    let is_wide = name.len() > 22
        || [
            "title",
            "target",
            "launched_by",
            "select",
            "setting",
            "second_setting",
            "values",
            "second_values",
            "set",
            "running_on",
            "hostnames",
        ]
        .contains(&name)
        || matches!(field.control, Control::Paragraphs | Control::Rows(_));
    let class = classes!(
        "field",
        is_wide.then_some("wide"),
        field.is_set_by_what_if.then_some("overlaid")
    );
    let default = (!field.value.is_empty()
        && !["", "required", "unset"].contains(&&*field.default))
    .then(|| {
        format!(
            " {}: {}.",
            if field.is_inherited {
                "In the file"
            } else {
                "Default"
            },
            field.default
        )
    });
    html! {
        <div id={format!("at {}", field.path)} {class} onfocusout={dispatch.on(Action::StopTyping)}>
            <label class="label" for={id}>{ name }</label>
            { control }
            // In an element of their own, so that their coming and going does not rebuild the control.
            <div class="remarks">
                { for field.errors.iter().map(|error| html! { <p class="error">{ with_code(error) }</p> }) }
                <p class="help">{ with_code(field.help) }{ default }{ field.arrival.as_ref().map(|arrival| html! { <em>{ " " }{ arrival }</em> }) }</p>
                { for field.notes.iter().map(|note| html! { <p class="note">{ with_code(note) }</p> }) }
            </div>
        </div>
    }
}

fn setter(field: &Field) -> impl Fn(String) -> Action + use<> {
    let path = field.path.clone();
    move |text| {
        Action::Edit(Edit::Set {
            path: path.clone(),
            text,
        })
    }
}

fn datalist(id: String, suggestions: &[impl ToString]) -> Html {
    html! {
        if !suggestions.is_empty() {
            <datalist {id}>{ for suggestions.iter().map(|value| html! { <option value={value.to_string()} /> }) }</datalist>
        }
    }
}

/// Typing can outrun rendering, so the rows as last rendered may lack the latest keystrokes.
fn rows_on_screen(event: &Event) -> Vec<Cells> {
    let children =
        |parent: Element| successors(parent.first_element_child(), Element::next_element_sibling);
    let list = event
        .target_dyn_into::<Element>()
        .and_then(|input| input.parent_element()?.parent_element());
    let read = |row| {
        let mut texts =
            children(row).filter_map(|cell| Some(cell.dyn_ref::<HtmlInputElement>()?.value()));
        std::array::from_fn(|_| texts.next().unwrap_or_default())
    };
    list.into_iter().flat_map(children).map(read).collect()
}

/// There is always a blank row at the end to type a new one into.
fn rows_view(field: &Field, kind: Rows, id: &str, dispatch: &Dispatch) -> Html {
    let shows_default = field.value.is_empty() && field.default.contains(':');
    let mut rows = kind.split(if shows_default {
        &field.default
    } else {
        &field.value
    });
    rows.push(Cells::default());
    let (name, columns) = (field.path.last(), kind.columns());
    let row_view = |row: usize| {
        let cells = columns.iter().enumerate().map(|(index, column)| {
            let (set, dispatch) = (setter(field), dispatch.clone());
            let oninput =
                move |event: InputEvent| dispatch.send(set(kind.join(&rows_on_screen(&event))));
            html! {
                <input
                    id={(row + index == 0).then(|| id.to_owned())}
                    aria-label={format!("{name} {} {}", row + 1, column.title)}
                    value={rows[row][index].clone()}
                    placeholder={column.title}
                    list={(!column.suggestions.is_empty()).then(|| format!("{id} {index}"))}
                    autocomplete="off"
                    spellcheck="false"
                    {oninput}
                />
            }
        });
        let remove = setter(field)(kind.join(&[&rows[..row], &rows[row + 1..]].concat()));
        html! {
            <div key={row} class="cells">
                { for cells }
                { Icon::Close.button(&format!("Remove {name} {}", row + 1), row + 1 < rows.len(), dispatch.on(remove)) }
            </div>
        }
    };
    html! {
        <div class="rows">
            <div class="rows">{ for (0..rows.len()).map(row_view) }</div>
            { for columns.iter().enumerate().map(|(index, column)| datalist(format!("{id} {index}"), column.suggestions)) }
        </div>
    }
}
