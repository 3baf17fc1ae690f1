//! The Build tab: the scenario as folds and lists of fields.

use std::collections::BTreeSet;

use gloo::utils::document;
use web_sys::{HtmlInputElement, ScrollLogicalPosition};
use yew::prelude::*;

use super::anchor_id;
use super::field::FieldView;
use crate::scenario::edit::Edit;
use crate::scenario::{Draft, Path, Problem};
use crate::ui::browser::scroll_into_view;
use crate::ui::widgets::{
    Dispatch, Icon, Shared, button, class_if, error, muted, use_dispatch, with_code,
};
use crate::units::text::grouped;
use crate::views::forms::{AddButton, EntryList, Fold, FormItem, build_form};
use crate::views::{LayoutAction, LeftTab, Reveal, ScenarioAction, Typing};

const MAX_ERRORS_LISTED: usize = 20;
const WHAT_IF_NOTE: &str = "Changes here go into the selected what-if. A blue dot marks what it \
    sets. A new name applies everywhere.";

#[derive(Properties, PartialEq)]
pub struct BuildProps {
    pub draft: Shared<Draft>,
    pub typing: Option<Typing>,
    pub what_if: Option<String>,
    pub open_folds: BTreeSet<String>,
    /// The text in the box that searches the settings.
    pub search: String,
    /// The tab scrolls to this whenever it changes.
    pub reveal: Reveal,
}

#[component]
pub fn Build(props: &BuildProps) -> Html {
    let dispatch = use_dispatch();
    use_effect_with(props.reveal.clone(), |reveal| {
        if let Some(element) = document().get_element_by_id(&anchor_id(&reveal.path)) {
            scroll_into_view(&element, ScrollLogicalPosition::Nearest);
        }
    });

    let draft = &props.draft;
    let what_if = props.what_if.as_deref();
    let Some(items) = build_form(
        draft,
        props.typing.as_ref(),
        what_if,
        &props.open_folds,
        &props.search,
    ) else {
        return syntax_error(draft, &dispatch);
    };
    let errors = draft.problems.errors().take(MAX_ERRORS_LISTED);
    html! {
        <>
            <input
                type="search"
                class="settings-search"
                aria-label="Search the settings"
                placeholder="Search for any setting"
                value={props.search.clone()}
                oninput={dispatch.on_value(LayoutAction::SearchSettings)}
            />
            <div class="scroll build" role="tabpanel">
                if items.is_empty() {
                    { muted("Nothing in this scenario has such a setting.") }
                }
                if what_if.is_some() {
                    <p class="aside">{ WHAT_IF_NOTE }</p>
                }
                { items_view(items, &dispatch) }
            </div>
            if draft.problems.has_errors() {
                <ul class="problems" aria-label="Errors">
                    { for errors.map(|problem| problem_row(problem, &dispatch)) }
                </ul>
            }
        </>
    }
}

/// Stands in for the forms when the text does not parse.
fn syntax_error(draft: &Draft, dispatch: &Dispatch) -> Html {
    let show_text = dispatch.on(LayoutAction::ShowLeft(LeftTab::Code));
    html! {
        <div class="scroll" role="tabpanel">
            <p class="error">{ draft.problems.to_string() }</p>
            { button("Fix it in the text", show_text) }
        </div>
    }
}

/// Draws an error as a button that leads to its field, under the what-if in which it arises.
fn problem_row(problem: &Problem, dispatch: &Dispatch) -> Html {
    let show_place = if problem.path.is_empty() {
        LayoutAction::ShowLeft(LeftTab::Code)
    } else {
        LayoutAction::Reveal(problem.path.clone())
    };
    let what_if = problem.what_if.clone();
    let dispatch = dispatch.clone();
    let onclick = move |_| {
        if what_if.is_some() {
            dispatch.send(ScenarioAction::ChooseWhatIf(what_if.clone()));
        }
        dispatch.send(show_place.clone());
    };
    html! {
        <li>
            <button type="button" class="plain error" {onclick}>
                { with_code(&problem.describe()) }
            </button>
        </li>
    }
}

/// Every item has a key, so that a field keeps the focus while others come and go around it.
pub fn items_view(items: Vec<FormItem>, dispatch: &Dispatch) -> Html {
    let nodes = items.into_iter().map(|item| item_view(item, dispatch));
    nodes.collect()
}

fn item_view(item: FormItem, dispatch: &Dispatch) -> Html {
    match item {
        FormItem::Field(field) => {
            let key = field.path.last().to_owned();
            html! { <FieldView {key} {field} /> }
        }
        FormItem::Fold(fold) => {
            // An entry's key must not be its name, which can change while it has the focus.
            let key = if fold.is_entry {
                "@entry"
            } else {
                fold.path.last()
            };
            fold_view(key.to_owned(), fold, dispatch)
        }
        FormItem::List(list) => list_view(list, dispatch),
        FormItem::More {
            path,
            hidden,
            is_open,
        } => {
            let label = if is_open {
                "Fewer settings".to_owned()
            } else {
                format!("More settings ({hidden})")
            };
            html! {
                <button
                    key="more"
                    type="button"
                    class="link more"
                    aria-expanded={is_open.to_string()}
                    onclick={dispatch.on(LayoutAction::ToggleFold(path))}
                >
                    { label }
                </button>
            }
        }
    }
}

fn list_view(list: EntryList, dispatch: &Dispatch) -> Html {
    let is_empty = list.entries.is_empty();
    // An entry is keyed by its position, so that renaming it does not rebuild it.
    let entries = list
        .entries
        .into_iter()
        .enumerate()
        .map(|(position, entry)| fold_view(position.to_string(), entry, dispatch));
    let add_buttons = list.add_buttons.into_iter();
    html! {
        <section key={list.path.last()} id={anchor_id(&list.path)} class="list">
            <h2 title={list.help}>{ list.title }</h2>
            if is_empty {
                <p class="help">{ with_code(list.help) }</p>
            }
            <div>{ for entries }</div>
            if list.unlisted > 0 {
                <p class="help">{ format!("{} more are not listed. Choose one on the stage, or find it in the Code tab.", grouped(list.unlisted)) }</p>
            }
            <div class="adders">{ for add_buttons.map(|add| add_button(add, dispatch)) }</div>
        </section>
    }
}

fn add_button(add: AddButton, dispatch: &Dispatch) -> Html {
    let onclick = dispatch.on(ScenarioAction::Edit(add.edit));
    html! {
        <button type="button" class="link" {onclick}>{ Icon::Plus.view() }{ add.label }</button>
    }
}

fn fold_view(key: String, mut fold: Fold, dispatch: &Dispatch) -> Html {
    let head = fold_head(&fold, dispatch);
    let items = fold.items.take();
    html! {
        <div
            {key}
            id={anchor_id(&fold.path)}
            class={classes!("fold", class_if(fold.has_errors, "has-errors"))}
            role="group"
            aria-label={fold.path.to_string()}
        >
            { head }
            if let Some(items) = items {
                { fold_body(&fold, items, dispatch) }
            }
        </div>
    }
}

fn fold_head(fold: &Fold, dispatch: &Dispatch) -> Html {
    let title = &fold.title;
    let is_open = fold.items.is_some();
    let onclick = dispatch.on(LayoutAction::ToggleFold(fold.path.clone()));
    let duplicate = ScenarioAction::Edit(Edit::Duplicate(fold.path.clone()));
    let remove = ScenarioAction::Edit(Edit::Remove(fold.path.clone()));
    html! {
        <div class="fold-head">
            <button type="button" class="plain" aria-expanded={is_open.to_string()} {onclick}>
                { Icon::Chevron.view() }
                <strong>{ title }</strong>
                <span class="muted">{ &fold.summary }</span>
            </button>
            if fold.is_entry {
                { Icon::Copy.button(&format!("Duplicate {title}"), dispatch.on(duplicate)) }
                { Icon::Remove.button(&format!("Remove {title}"), dispatch.on_single_click(remove)) }
            }
        </div>
    }
}

fn fold_body(fold: &Fold, items: Vec<FormItem>, dispatch: &Dispatch) -> Html {
    html! {
        <div class="fold-body">
            <div class="remarks">{ for fold.errors.iter().map(|text| error(text)) }</div>
            if !fold.help.is_empty() {
                <p class="help">{ fold.help }</p>
            }
            if fold.is_named {
                <NameField path={fold.path.clone()} />
            }
            <div class="items">{ items_view(items, dispatch) }</div>
        </div>
    }
}

#[derive(Properties, PartialEq)]
struct NameFieldProps {
    path: Path,
}

/// The field for an entry's name.
///
/// Unlike other fields, it makes its edit only when it is left. Otherwise every name on the way to
/// the new one would be a rename of its own.
#[component]
fn NameField(NameFieldProps { path }: &NameFieldProps) -> Html {
    let dispatch = use_dispatch();
    let entry = path.clone();
    let onchange = move |event: Event| {
        let input: HtmlInputElement = event.target_unchecked_into();
        let new_name = input.value();
        // If the new name is refused, the field must go on showing the old one.
        input.set_value(entry.last());
        dispatch.send(ScenarioAction::Edit(Edit::Rename {
            path: entry.clone(),
            to: new_name,
        }));
    };
    html! {
        <label class="field">
            <span class="label">{ "Name" }</span>
            <input value={path.last().to_owned()} spellcheck="false" {onchange} />
        </label>
    }
}
