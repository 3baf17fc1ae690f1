//! A setting that is a list, such as `cpus:4;mem:8GB`, edited as a row of cells for each item.

use std::cell::RefCell;
use std::rc::Rc;

use yew::prelude::*;

use super::field::{Suggestions, control_id, set_field};
use crate::ui::widgets::{Dispatch, Icon, Menu, MenuOption, use_dispatch, value_of};
use crate::views::form_rows::{Cells, TableKind};
use crate::views::forms::Field;

#[derive(Properties, PartialEq)]
pub struct RowsProps {
    pub field: Field,
    pub kind: TableKind,
    /// What the first column proposes.
    pub names: Vec<String>,
}

/// The file has no blank rows, but one that is being retyped must not give its place to the next.
/// So the rows are kept as they were typed, for as long as they spell the field's value.
#[component]
pub fn Rows(RowsProps { field, kind, names }: &RowsProps) -> Html {
    let table = Table {
        field,
        kind: *kind,
        rows: use_mut_ref(Vec::new),
        redraw: use_force_update(),
        names: Suggestions {
            id: format!("{} names", control_id(field)),
            values: names,
        },
        dispatch: use_dispatch(),
    };
    let last_value = use_mut_ref(|| None);
    if last_value.replace(Some(field.value.clone())).as_ref() != Some(&field.value) {
        table.follow_field();
    }
    // The last row is always blank, for typing a new item into.
    if table.rows.borrow().last() != Some(&Cells::default()) {
        table.rows.borrow_mut().push(Cells::default());
    }
    let count = table.rows.borrow().len();
    html! {
        <div class="rows">
            <div class="rows">{ for (0..count).map(|row| table.row(row, row + 1 < count)) }</div>
            { table.names.datalist() }
        </div>
    }
}

struct Table<'a> {
    field: &'a Field,
    kind: TableKind,
    rows: Rc<RefCell<Vec<Cells>>>,
    redraw: UseForceUpdateHandle,
    names: Suggestions<'a>,
    dispatch: Dispatch,
}

impl Table<'_> {
    /// Takes the rows from the field, unless they are what has given it its value.
    fn follow_field(&self) {
        let Field {
            value,
            default,
            is_set_by_what_if,
            ..
        } = self.field;
        let mut rows = self.rows.borrow_mut();
        if !rows.is_empty() && self.kind.join(&rows) == *value {
            return;
        }
        // A default with no colon is a word such as "unset", and not a list.
        let shows_default = value.is_empty() && default.contains(':') && !is_set_by_what_if;
        *rows = self.kind.split(if shows_default { default } else { value });
    }

    fn row(&self, row: usize, is_item: bool) -> Html {
        let cells = (0..self.kind.columns().len()).map(|column| self.cell(row, column));
        let label = format!("Remove {} {}", self.field.path.last(), row + 1);
        let remove = self.editor(move |rows, event: MouseEvent| {
            // The next row slides under the pointer, and must not go with the second click.
            if event.detail() <= 1 {
                rows.remove(row);
            }
        });
        html! { <div key={row} class="cells">{ for cells }{ Icon::Close.button_enabled_if(is_item, &label, remove) }</div> }
    }

    fn cell(&self, row: usize, column: usize) -> Html {
        let heading = &self.kind.columns()[column];
        let label = format!("{} {} {}", self.field.path.last(), row + 1, heading.title);
        let value = self.rows.borrow()[row][column].clone();
        let onchange = self.editor(move |rows, event: Event| rows[row][column] = value_of(&event));
        if !heading.choices.is_empty() {
            let mut options = vec![MenuOption::new("", heading.title)];
            options.extend(
                heading
                    .choices
                    .iter()
                    .map(|(value, label)| MenuOption::new(*value, *label)),
            );
            if !value.is_empty() && heading.choices.iter().all(|(known, _)| *known != value) {
                options.push(MenuOption::new(&value, &value));
            }
            return html! { <Menu {label} {options} {value} {onchange} /> };
        }
        html! {
            <input
                // The field's label leads to its first cell.
                id={(row == 0 && column == 0).then(|| control_id(self.field))}
                aria-label={label}
                {value}
                placeholder={heading.title}
                list={self.names.list_attribute().filter(|_| column == 0)}
                autocomplete="off"
                spellcheck="false"
                oninput={onchange.reform(|event: InputEvent| event.into())}
            />
        }
    }

    /// Returns a handler that changes the rows, and writes them into the scenario.
    fn editor<E>(&self, change: impl Fn(&mut Vec<Cells>, E) + 'static) -> Callback<E> {
        let (rows, redraw, dispatch) = (
            self.rows.clone(),
            self.redraw.clone(),
            self.dispatch.clone(),
        );
        let (path, kind) = (self.field.path.clone(), self.kind);
        Callback::from(move |event| {
            change(&mut rows.borrow_mut(), event);
            let text = kind.join(&rows.borrow());
            dispatch.send(set_field(&path, text));
            redraw.force_update();
        })
    }
}
