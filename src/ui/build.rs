//! The Build tab: folds and lists of fields.

use super::field::FieldView;
use super::widgets::{Dispatch, Icon, Shared, use_dispatch, value_of, with_code};
use crate::scenario::edit::Edit;
use crate::scenario::{Draft, Path, Problem};
use crate::views::forms::{Fold, Item, List, form};
use crate::views::{Action, LeftTab, Typing};
use std::collections::BTreeSet;
use wasm_bindgen::JsCast;
use web_sys::{HtmlInputElement, ScrollIntoViewOptions, ScrollLogicalPosition};
use yew::prelude::*;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub draft: Shared<Draft>,
    pub typing: Option<Typing>,
    pub what_if: Option<String>,
    pub open_folds: BTreeSet<String>,
    pub revealed: (u64, Path),
}

#[component]
pub fn Build(props: &Props) -> Html {
    let dispatch = use_dispatch();
    use_effect_with(props.revealed.clone(), |(_, path)| {
        let options = ScrollIntoViewOptions::new();
        options.set_block(ScrollLogicalPosition::Nearest);
        if let Some(element) = gloo::utils::document().get_element_by_id(&format!("at {path}")) {
            element.scroll_into_view_with_scroll_into_view_options(&options);
        }
    });
    let Some(items) = form(
        &props.draft,
        props.typing.as_ref(),
        props.what_if.as_deref(),
        &props.open_folds,
    ) else {
        return html! {
            <div class="scroll" role="tabpanel">
                <p class="error">{ props.draft.problems.to_string() }</p>
                <button type="button" onclick={dispatch.on(Action::ShowLeft(LeftTab::Toml))}>{ "Fix it in the text" }</button>
            </div>
        };
    };
    let problem = |problem: &Problem| {
        let show = problem
            .what_if
            .clone()
            .map(|name| Action::ChooseWhatIf(Some(name)));
        let reveal = if problem.path.0.is_empty() {
            Action::ShowLeft(LeftTab::Toml)
        } else {
            Action::Reveal(problem.path.clone())
        };
        let dispatch = dispatch.clone();
        let onclick = move |_| {
            show.iter()
                .chain([&reveal])
                .for_each(|action| dispatch.send(action.clone()))
        };
        html! { <li><button type="button" class="plain error" {onclick}>{ with_code(&problem.describe()) }</button></li> }
    };
    html! {
        <>
            <div class="scroll build" role="tabpanel">
                if props.what_if.is_some() {
                    <p class="aside">{ "Changes here go into the selected what-if. A blue dot marks what it sets. A new name applies everywhere." }</p>
                }
                { items_view(items, &dispatch) }
            </div>
            if props.draft.problems.has_errors() {
                <ul class="problems" aria-label="Errors">{ for props.draft.problems.errors().take(20).map(problem) }</ul>
            }
        </>
    }
}

fn items_view(items: Vec<Item>, dispatch: &Dispatch) -> Html {
    let view = |item| match item {
        Item::Field(field) => html! { <FieldView key={field.path.last()} field={field.clone()} /> },
        Item::Fold(fold) => fold_view(fold, None, dispatch),
        Item::List(list) => list_view(list, dispatch),
        Item::More {
            path,
            hidden,
            is_open,
        } => html! {
            <button key="more" type="button" class="link more" aria-expanded={is_open.to_string()} onclick={dispatch.on(Action::ToggleFold(path))}>
                { if is_open { "Fewer settings".into() } else { format!("More settings ({hidden})") } }
            </button>
        },
    };
    items.into_iter().map(view).collect()
}

fn list_view(
    List {
        path,
        title,
        help,
        entries,
        adders,
    }: List,
    dispatch: &Dispatch,
) -> Html {
    html! {
        <section key={path.last()} id={format!("at {path}")} class="list">
            <h2 title={help}>{ title }</h2>
            if entries.is_empty() {
                <p class="help">{ with_code(help) }</p>
            }
            <div>{ for entries.into_iter().enumerate().map(|(index, entry)| fold_view(entry, Some(index), dispatch)) }</div>
            <div class="adders">
                for (label, edit) in adders {
                    <button type="button" class="link" onclick={dispatch.on(Action::Edit(edit))}>{ Icon::Plus.view() }{ label }</button>
                }
            </div>
        </section>
    }
}

/// An entry is keyed by its position, so that renaming it does not rebuild it and lose the focus.
fn fold_view(mut fold: Fold, position: Option<usize>, dispatch: &Dispatch) -> Html {
    let items = fold.items.take();
    let Fold { path, title, .. } = &fold;
    let edit = |edit| dispatch.on(Action::Edit(edit));
    let key = position.map_or_else(
        || if fold.is_entry { "@entry" } else { path.last() }.to_owned(),
        |index| index.to_string(),
    );
    html! {
        <div {key} id={format!("at {path}")} class={classes!("fold", fold.has_errors.then_some("has-errors"))} role="group" aria-label={path.to_string()}>
            <div class="fold-head">
                <button type="button" class="plain" aria-expanded={items.is_some().to_string()} onclick={dispatch.on(Action::ToggleFold(path.clone()))}>
                    { Icon::Chevron.view() }
                    <strong>{ title }</strong>
                    <span class="muted">{ &fold.summary }</span>
                </button>
                if fold.is_entry {
                    { Icon::Copy.button(&format!("Duplicate {title}"), true, edit(Edit::Duplicate(path.clone()))) }
                    { Icon::Remove.button(&format!("Remove {title}"), true, edit(Edit::Remove(path.clone()))) }
                }
            </div>
            if let Some(items) = items {
                <div class="fold-body">
                    <div class="remarks">{ for fold.errors.iter().map(|error| html! { <p class="error">{ with_code(error) }</p> }) }</div>
                    if !fold.help.is_empty() {
                        <p class="help">{ fold.help }</p>
                    }
                    if fold.is_named {
                        <Name path={path.clone()} />
                    }
                    <div class="items">{ items_view(items, dispatch) }</div>
                </div>
            }
        </div>
    }
}

#[derive(Properties, PartialEq)]
struct NameProps {
    path: Path,
}

/// A name changes when the field is left, since every name on the way there would be a rename of its own.
#[component]
fn Name(NameProps { path }: &NameProps) -> Html {
    let (dispatch, old) = (use_dispatch(), path.clone());
    let onchange = move |event: Event| {
        let to = value_of(&event);
        // If the name is refused, the field goes back to the one that stands.
        event.target().into_iter().for_each(|input| {
            input
                .unchecked_into::<HtmlInputElement>()
                .set_value(old.last())
        });
        dispatch.send(Action::Edit(Edit::Rename {
            path: old.clone(),
            to,
        }));
    };
    html! {
        <label class="field">
            <span class="label">{ "name" }</span>
            <input value={path.last().to_owned()} spellcheck="false" {onchange} />
        </label>
    }
}
