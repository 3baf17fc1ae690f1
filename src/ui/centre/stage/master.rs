//! The master and its allocator, and the pile of messages that waits for any actor.

use yew::prelude::*;

use super::{Scene, place};
use crate::ui::widgets::class_if;
use crate::units::text::{counted, grouped};
use crate::views::selection::Selection;

/// A mailbox with fewer messages than this is merely busy.
const MIN_PILE: usize = 3;

/// A pile gains a sheet each time that its mailbox grows this many times as deep.
const DEPTH_PER_SHEET: usize = 3;

pub fn view(scene: &Scene) -> Html {
    let master = &scene.frame.master;
    let state = match (&master.fault_status, master.outstanding_offers) {
        (Some(fault), _) => fault.clone(),
        (None, 0) => "no offers".into(),
        (None, offers) => counted(offers as u64, "offer"),
    };
    let circle = html! { <><strong>{ "Master" }</strong><span class="small">{ state }</span></> };
    let allocator = match &master.allocator_fault_status {
        Some(fault) if master.fault_status.is_none() => format!("Allocator {fault}"),
        _ if master.allocator_mailbox >= MIN_PILE => {
            format!("Allocator: {}", grouped(master.allocator_mailbox))
        }
        _ => "Allocator".into(),
    };
    let class = classes!(
        "master",
        class_if(master.fault_status.is_some(), "ailing"),
        class_if(master.allocator_fault_status.is_some(), "allocator-ailing"),
    );
    html! {
        <div {class} style={place(scene.layout.master)}>
            { scene.selectable(Selection::Master, "circle", circle) }
            { scene.selectable(Selection::Allocator, "allocator", html! { <span class="small">{ allocator }</span> }) }
            { pile(master.mailbox) }
        </div>
    }
}

/// Draws a stack that grows with the depth of a mailbox, or nothing if few messages wait.
pub fn pile(depth: usize) -> Html {
    if depth < MIN_PILE {
        return Html::default();
    }
    let title = format!("{} wait in its mailbox.", counted(depth as u64, "message"));
    html! {
        <span class="pile" role="img" aria-label={title.clone()} {title} data-pile={depth.to_string()}>
            for _ in 0..depth.ilog(DEPTH_PER_SHEET) {
                <i />
            }
            <b class="small">{ format!("{} unread", grouped(depth)) }</b>
        </span>
    }
}
