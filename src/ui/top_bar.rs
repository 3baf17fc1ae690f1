//! The gallery, the what-if switcher, undo and files.

use super::files;
use super::gallery::Gallery;
use super::widgets::{Icon, Menu, Shared, use_dispatch, use_size, value_of};
use crate::scenario::Draft;
use crate::views::{Action, Dialog, Outline, SweepAction};
use yew::prelude::*;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub draft: Shared<Draft>,
    pub outline: Shared<Outline>,
    pub what_if: Option<String>,
    pub can_undo: bool,
    pub can_redo: bool,
    pub hides_what_ifs: bool,
    pub is_comparing: bool,
    pub is_sweeping: bool,
    pub children: Html,
}

#[component]
pub fn TopBar(props: &Props) -> Html {
    let dispatch = use_dispatch();
    let (draft, outline) = (props.draft.clone(), props.outline.clone());
    let first = props
        .outline
        .what_ifs
        .first()
        .map(|what_if| what_if.name.clone());
    let other = (!props.is_comparing).then(|| first.clone().filter(|_| props.what_if.is_none()));
    html! {
        <header class="top-bar">
            <span class="logo">{ "Offerlab" }</span>
            <Gallery draft={props.draft.clone()} outline={props.outline.clone()} />
            if props.hides_what_ifs {
                <div class="what-ifs muted">{ "What-ifs are hidden until you have made your prediction." }</div>
            } else {
                <WhatIfs outline={props.outline.clone()} what_if={props.what_if.clone()} />
                <button type="button" class="compare" aria-pressed={props.is_comparing.to_string()} disabled={first.is_none()} onclick={dispatch.on(Action::Compare(other))}>{ "Compare" }</button>
                <button
                    type="button"
                    class="authoring"
                    aria-pressed={props.is_sweeping.to_string()}
                    onclick={dispatch.on(Action::Sweep(if props.is_sweeping { SweepAction::Close } else { SweepAction::Open }))}
                >{ "Sweep" }</button>
            }
            <div class="tools">
                { Icon::Undo.button("Undo", props.can_undo, dispatch.on(Action::Undo)) }
                { Icon::Redo.button("Redo", props.can_redo, dispatch.on(Action::Redo)) }
                { files::picker(&dispatch) }
                { Icon::Open.button("Open", true, Callback::from(files::pick)) }
                { Icon::Save.button("Save", true, Callback::from(move |_| files::save_scenario(&outline.title, &draft.text))) }
                { Icon::Saved.button("Saved scenarios", true, dispatch.on(Action::ShowDialog(Some(Dialog::Saved)))) }
                <button type="button" onclick={dispatch.on(Action::ShowDialog(Some(Dialog::Import)))}>{ "Import" }</button>
                <button type="button" disabled={props.hides_what_ifs} onclick={dispatch.on(Action::ShowDialog(Some(Dialog::Export)))}>{ "Export" }</button>
                { props.children.clone() }
            </div>
        </header>
    }
}

#[derive(Properties, PartialEq)]
struct WhatIfProps {
    outline: Shared<Outline>,
    what_if: Option<String>,
}

/// As many as fit are buttons, and the rest are in a menu.
#[component]
fn WhatIfs(WhatIfProps { outline, what_if }: &WhatIfProps) -> Html {
    let dispatch = use_dispatch();
    let node = use_node_ref();
    let (width, _) = use_size(&node);
    let baseline = (None, outline.baseline.clone(), String::new());
    let others = outline.what_ifs.iter().map(|other| {
        (
            Some(other.name.clone()),
            other.title.clone(),
            other.description.clone(),
        )
    });
    let all: Vec<_> = std::iter::once(baseline).chain(others).collect();
    let widths = all.iter().scan(100, |sum, (_, title, _)| {
        *sum += 24 + 7 * title.chars().count().min(26) as i32;
        Some(*sum)
    });
    let widths: Vec<i32> = widths.collect();
    let room = if widths.last() <= Some(&width) {
        width
    } else {
        width - 150
    };
    let (shown, rest) = all.split_at(widths.partition_point(|sum| *sum <= room));
    let chosen = rest.iter().position(|(name, ..)| name == what_if);
    let numbered = rest
        .iter()
        .enumerate()
        .map(|(index, (_, title, _))| (index.to_string(), title.clone()));
    let options: Vec<_> = std::iter::once((String::new(), format!("{} more", rest.len())))
        .chain(numbered)
        .collect();
    let (names, chooser): (Vec<_>, _) = (
        rest.iter().map(|(name, ..)| name.clone()).collect(),
        dispatch.clone(),
    );
    let onchange = move |event: Event| {
        if let Ok(index) = value_of(&event).parse::<usize>() {
            chooser.send(Action::ChooseWhatIf(names[index].clone()));
        }
    };
    html! {
        <div class="what-ifs" ref={node}>
            <div class="segments" role="group" aria-label="What-if">
                for (name, title, description) in shown {
                    <button
                        type="button"
                        title={description.clone()}
                        aria-pressed={(name == what_if).to_string()}
                        onclick={dispatch.on(Action::ChooseWhatIf(name.clone()))}
                    >{ title }</button>
                }
                if !rest.is_empty() {
                    <Menu
                        label="More what-ifs"
                        class={classes!(chosen.map(|_| "chosen"))}
                        {options}
                        value={chosen.map_or_else(String::new, |index| index.to_string())}
                        {onchange}
                    />
                }
                <button type="button" class="authoring" onclick={dispatch.on(Action::AddWhatIf)}>{ "+ What if…" }</button>
            </div>
        </div>
    }
}
