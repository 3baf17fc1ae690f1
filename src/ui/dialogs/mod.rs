//! The page's modal dialogs.
//!
//! [`Modal`] is the frame that they share. It is a native `dialog` element, so the browser keeps
//! the focus inside it and closes it on Escape. At most one is open, and the
//! page's layout says which.
//!
//! - [`course()`] shows the gallery in chapters, with pictures.
//! - [`NewClusterForm`] asks what cluster to start from.
//! - [`ExerciseForm`] asks for the vectors of a textbook exercise.
//! - [`script_reference`] lists what a script can use.
//! - [`import()`] shows what the importer has made of some files, before anything is changed.
//! - [`export()`] offers the report, and each plot and table on its own.
//! - [`Saved`] lists the scenarios kept in this browser.
//! - [`help`] lists the keyboard shortcuts.

mod course;
mod exercise;
mod export;
mod exported_figure;
mod import;
mod new_cluster;
mod saved;

pub use course::course;
pub use exercise::ExerciseForm;
pub use export::{ExportSources, export};
pub use import::import;
pub use new_cluster::NewClusterForm;
pub use saved::Saved;

use web_sys::HtmlDialogElement;
use yew::prelude::*;

use super::browser::focus::DialogOpener;
use super::browser::keys::SHORTCUTS;
use super::widgets::{Icon, muted, use_dispatch, with_code};
use crate::views::scripting::REFERENCE;
use crate::views::{Dialog, LayoutAction};

#[derive(Properties, PartialEq)]
pub struct ModalProps {
    pub dialog: Dialog,
    pub children: Html,
}

/// Opens itself when it is first drawn, and gives the focus back when it is removed.
#[component]
pub fn Modal(ModalProps { dialog, children }: &ModalProps) -> Html {
    let dispatch = use_dispatch();
    let node = use_node_ref();
    use_effect_with(node.clone(), |node| {
        let opener = DialogOpener::record();
        if let Some(element) = node.cast::<HtmlDialogElement>() {
            element.show_modal().ok();
        }
        move || opener.restore()
    });

    let (class, title) = match dialog {
        Dialog::Course => ("course", "From one offer to five real incidents"),
        Dialog::NewCluster => ("new-cluster", "New cluster"),
        Dialog::Exercise => ("exercise", "A textbook exercise in DRF"),
        Dialog::ScriptReference => ("script-reference", "Script reference"),
        Dialog::Import => ("import", "Import"),
        Dialog::Export => ("export", "Export"),
        Dialog::Saved => ("saved", "Saved and recent"),
        Dialog::Help => ("keyboard", "Help"),
    };
    let oncancel = dispatch.on(LayoutAction::CloseDialog);
    html! {
        <dialog ref={node} {class} aria-label={title} {oncancel}>
            <div class="row">
                <h2>{ title }</h2>
                { Icon::Close.button("Close", dispatch.on(LayoutAction::CloseDialog)) }
            </div>
            { children.clone() }
        </dialog>
    }
}

pub fn script_reference() -> Html {
    html! {
        <>
            { muted("Scripts are written in Rhai, which reads much like JavaScript. Only on_offers is required.") }
            for (topic, entries) in &REFERENCE {
                <h3>{ *topic }</h3>
                <dl>
                    for entry in *entries {
                        <div><dt><code>{ entry.usage }</code></dt><dd>{ with_code(entry.help) }</dd></div>
                    }
                </dl>
            }
        </>
    }
}

pub fn help() -> Html {
    let pointer_help = "On the stage, click anything to inspect it. Drag an agent to another zone, or a \
        framework into a team. On a plot, drag to zoom, click to seek, and click a row's label to \
        inspect it. Each plot can be shown as a table. Drop a scenario or a real cluster's files \
        anywhere on the page.";
    html! {
        <>
            <dl>
                for (keys, meaning) in SHORTCUTS {
                    <div><dt><kbd>{ keys }</kbd></dt><dd>{ meaning }</dd></div>
                }
            </dl>
            { muted(pointer_help) }
        </>
    }
}
