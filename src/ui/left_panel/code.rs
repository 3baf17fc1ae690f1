//! The Code tab, which edits either the scenario's whole text or one of its scripts.

use yew::prelude::*;

use super::long_text::LongText;
use super::script::ScriptPane;
use super::text_editor::Language;
use crate::scenario::scripts::{has_scripts, scripts_in};
use crate::scenario::{Document, Draft, Problem, Span};
use crate::ui::widgets::{Dispatch, Shared, segment, use_dispatch, with_code};
use crate::views::excerpt::Excerpt;
use crate::views::scripting::{PrintedRow, ScriptError};
use crate::views::{Checks, CodeView, LayoutAction, ScenarioAction};

const MAX_PROBLEMS_LISTED: usize = 50;
/// Any other script is reached from its framework's menu on the stage.
const MAX_SCRIPTS_LISTED: usize = 4;

#[derive(Properties, PartialEq)]
pub struct CodeTabProps {
    pub draft: Shared<Draft>,
    pub valid: Shared<Document>,
    pub what_if: Option<String>,
    pub view: CodeView,
    pub excerpt: Excerpt,
    pub has_pending_edit: bool,
    pub script_error: Option<ScriptError>,
    pub printed: Vec<PrintedRow>,
    pub checks: Checks,
}

#[component]
pub fn CodeTab(props: &CodeTabProps) -> Html {
    let dispatch = use_dispatch();
    let wanted_line = use_state(|| None);
    let scripts = use_memo(
        (props.draft.clone(), props.what_if.clone()),
        |(draft, what_if)| scripts_of(draft, what_if.as_deref()),
    );
    let shown = match &props.view {
        CodeView::Script(wanted) => scripts
            .iter()
            .find(|(name, _)| Some(name) == wanted.as_ref())
            .or(scripts.last()),
        CodeView::Scenario => None,
    };
    let content = match shown {
        Some((framework, source)) => ScriptPane {
            framework,
            source,
            tab: props,
            dispatch: &dispatch,
        }
        .view(),
        None => whole_scenario(props, &wanted_line, &dispatch),
    };
    let show = |view| dispatch.on(LayoutAction::ShowCode(view));
    html! {
        <div class="code" role="tabpanel">
            <div class="segments" role="group" aria-label="What to edit" hidden={scripts.is_empty()}>
                for (name, _) in scripts.iter().take(MAX_SCRIPTS_LISTED) {
                    { segment(&format!("Script of {name}"), shown.is_some_and(|(own, _)| own == name), show(CodeView::Script(Some(name.clone())))) }
                }
                if !scripts.is_empty() {
                    { segment("Whole scenario", shown.is_none(), show(CodeView::Scenario)) }
                }
            </div>
            { content }
        </div>
    }
}

/// Each scripted framework's name and script, as the selected what-if has them.
fn scripts_of(draft: &Draft, what_if: Option<&str>) -> Vec<(String, String)> {
    let has_any = draft.tree().is_some_and(has_scripts);
    let variant = has_any.then(|| draft.resolved(what_if)).flatten();
    let scripts = variant.iter().flat_map(scripts_in);
    scripts
        .filter_map(|(name, script)| Some((name.into(), script.scalar()?.into())))
        .collect()
}

fn whole_scenario(
    props: &CodeTabProps,
    wanted_line: &UseStateHandle<Option<Shared<usize>>>,
    dispatch: &Dispatch,
) -> Html {
    let setter = wanted_line.setter();
    let go_to_line = Callback::from(move |line: usize| setter.set(Some(line.into())));
    let problems = &props.draft.problems;
    // While the text has errors of its own, the run's lines are those of an earlier text.
    let script_error = props
        .script_error
        .as_ref()
        .filter(|_| !problems.has_errors());
    let mut wrong_lines: Vec<usize> = problems.errors().filter_map(line_of).collect();
    wrong_lines.extend(script_error.and_then(|error| error.line_in_file));
    let notes = problems.0.iter().filter(|problem| !problem.is_error);
    let listed = problems.errors().chain(notes).take(MAX_PROBLEMS_LISTED);
    html! {
        <>
            <div class="scroll toml">
                <LongText
                    label="Scenario text"
                    language={Language::Scenario(props.valid.clone())}
                    text={props.draft.text.clone()}
                    {wrong_lines}
                    opens_at={props.excerpt}
                    is_about_to_change={props.has_pending_edit}
                    on_excerpt_change={dispatch.callback(|excerpt| LayoutAction::RememberExcerpt(excerpt).into())}
                    wanted_line={(**wanted_line).clone()}
                    on_change={dispatch.callback(|text| ScenarioAction::TypeText(text).into())}
                />
            </div>
            if !problems.0.is_empty() || script_error.is_some() {
                <ul class="problems" aria-label="Errors and notes">
                    { script_error.map(|error| script_error_row(error, error.line_in_file, &go_to_line)) }
                    for problem in listed {
                        { problem_row(&problem.to_string(), line_of(problem), problem.is_error, &go_to_line) }
                    }
                </ul>
            }
        </>
    }
}

pub(super) fn script_error_row(
    error: &ScriptError,
    line: Option<usize>,
    go_to_line: &Callback<usize>,
) -> Html {
    let place = line
        .map(|line| format!("Line {line}: "))
        .unwrap_or_default();
    problem_row(&format!("{place}{}", error.message), line, true, go_to_line)
}

/// Clicking a problem goes to its line.
fn problem_row(
    text: &str,
    line: Option<usize>,
    is_error: bool,
    go_to_line: &Callback<usize>,
) -> Html {
    let onclick = go_to_line.reform(move |_| line.unwrap_or(1));
    let class = classes!("plain", if is_error { "error" } else { "note" });
    html! { <li><button type="button" {class} {onclick}>{ with_code(text) }</button></li> }
}

fn line_of(problem: &Problem) -> Option<usize> {
    match problem.span {
        Span::Text { line, .. } => Some(line),
        _ => None,
    }
}
