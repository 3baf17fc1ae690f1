//! One script in the Code tab, with its error, the scenario's checks, and what it has printed.

use yew::prelude::*;

use super::checks;
use super::code::{CodeTabProps, script_error_row};
use super::text_editor::{Language, TextEditor};
use crate::scenario::edit::Edit;
use crate::scenario::scripts::{EXAMPLE_SCRIPTS, script_path};
use crate::ui::widgets::{Dispatch, Dropdown, button, muted};
use crate::views::gestures::Gesture;
use crate::views::{Dialog, LayoutAction, ScenarioAction};

pub struct ScriptPane<'a> {
    pub framework: &'a str,
    pub source: &'a str,
    pub tab: &'a CodeTabProps,
    pub dispatch: &'a Dispatch,
}

impl ScriptPane<'_> {
    pub fn view(&self) -> Html {
        let error = self.tab.script_error.as_ref();
        let error = error.filter(|error| error.entries.iter().any(|entry| entry == self.framework));
        let go_to_line = Callback::from(|line| super::text_editor::go_to_line(line, 1));
        let path = script_path(self.framework);
        let on_change = self.dispatch.callback(move |text| {
            ScenarioAction::Edit(Edit::Set {
                path: path.clone(),
                text,
            })
            .into()
        });
        html! {
            <div class="scroll script">
                <div class="script-tools">
                    { self.examples() }
                    { button("Script reference", self.dispatch.on(LayoutAction::ShowDialog(Dialog::ScriptReference))) }
                </div>
                <TextEditor
                    label={format!("Script of {}", self.framework)}
                    language={Language::Script}
                    text={self.source.to_owned()}
                    wrong_lines={Vec::from_iter(error.and_then(|error| error.own_line))}
                    {on_change}
                />
                <ul class="script-error" aria-label="Errors" aria-live="polite">
                    { error.map(|error| script_error_row(error, error.own_line, &go_to_line)) }
                </ul>
                if self.tab.checks.total > 0 {
                    { checks::view(&self.tab.checks, true, self.dispatch) }
                }
                { self.printed() }
            </div>
        }
    }

    /// An example replaces the script, which stays one Undo away.
    fn examples(&self) -> Html {
        let replace = |source: &str| {
            let edit = Edit::Set {
                path: script_path(self.framework),
                text: source.into(),
            };
            self.dispatch.on(Gesture::Edit(edit))
        };
        html! {
            <Dropdown label="Start from an example">
                for example in &EXAMPLE_SCRIPTS {
                    { button(example.title, replace(example.source)) }
                }
            </Dropdown>
        }
    }

    fn printed(&self) -> Html {
        let rows = &self.tab.printed;
        let are_several_printing = rows.iter().any(|row| row.framework != self.framework);
        html! {
            <section class="printed" aria-label="Printed lines">
                <h3>{ "Printed up to the playhead, latest first" }</h3>
                if rows.is_empty() {
                    { muted("Nothing has been printed yet. Whatever the script gives to print appears here.") }
                }
                <ol>
                    for row in rows.iter().rev() {
                        <li>
                            <span class="muted">{ &row.time }{ are_several_printing.then(|| format!(" {}", row.framework)) }</span>
                            <span>{ &row.text }</span>
                        </li>
                    }
                </ol>
            </section>
        }
    }
}
