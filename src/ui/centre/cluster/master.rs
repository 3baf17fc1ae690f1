//! The master and its allocator, with the wire between them.

use yew::prelude::*;

use super::{Diagram, MasterLies};
use crate::ui::widgets::class_if;
use crate::units::text::{counted, grouped};
use crate::views::selection::Selection;

pub fn view(diagram: &Diagram) -> Html {
    let state = &diagram.frame.master;
    let master = ActorBox {
        target: Selection::Master,
        title: format!("Master {}", state.version),
        fault: state.fault_status.as_deref(),
        mailbox: state.mailbox,
        activity: format!("{} out", counted(state.outstanding_offers as u64, "offer")),
    };
    let allocator = ActorBox {
        target: Selection::Allocator,
        title: "Allocator".to_owned(),
        fault: state.allocator_fault_status.as_deref(),
        mailbox: state.allocator_mailbox,
        activity: counted(state.allocations, "run"),
    };
    html! {
        <div class="masters">
            { master.view(diagram) }
            { diagram.wire(&state.allocator_wire, MasterLies::Above) }
            { allocator.view(diagram) }
        </div>
    }
}

struct ActorBox<'a> {
    target: Selection,
    title: String,
    /// A word for what is wrong with the actor, if anything is.
    fault: Option<&'a str>,
    /// The number of messages that it has yet to handle.
    mailbox: usize,
    activity: String,
}

impl ActorBox<'_> {
    fn view(self, diagram: &Diagram) -> Html {
        let class = classes!("actor", class_if(self.fault.is_some(), "ailing"));
        let content = html! {
            <>
                <strong>{ self.title }</strong>
                if let Some(fault) = self.fault {
                    <b>{ fault }</b>
                }
                <span>{ format!("mailbox {}", grouped(self.mailbox)) }</span>
                <span>{ self.activity }</span>
            </>
        };
        diagram.selectable(self.target, class, content)
    }
}
