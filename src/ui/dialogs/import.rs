//! The Import dialog, which shows what an import has made of its files before anything is changed.

use yew::prelude::*;

use crate::import::{Account, Imported, Question, Topic};
use crate::ui::browser::{files, storage};
use crate::ui::widgets::{Dispatch, Menu, MenuOption, button, error, muted, with_code};
use crate::units::Order;
use crate::views::{Destination, ImportAction, Importing};

const INTRODUCTION: &str = "Drop, pick or paste a master's `/state`, `/roles` or log, jobs from \
    Marathon, Chronos, Metronome or Spark, or a job history as CSV. Files of one cluster can come \
    together. Nothing is uploaded.";
const ANONYMIZE_LABEL: &str = "Replace the names of hosts, frameworks, apps, roles and attributes, \
    so that none in these files reaches a link or a report";

pub fn import(importing: &Importing, dispatch: &Dispatch) -> Html {
    let imported = importing.result().and_then(|result| result.as_ref().ok());
    let anonymizes = importing.anonymizes();
    let toggle_anonymize =
        dispatch
            .on(ImportAction::Anonymize(!anonymizes))
            .reform(move |event: Event| {
                storage::set_replaces_names(!anonymizes);
                event
            });
    html! {
        <>
            <p class="muted">{ with_code(INTRODUCTION) }</p>
            <div class="row">
                { button("Pick files…", files::pick()) }
                <textarea
                    aria-label="Text to import"
                    placeholder="…or paste here"
                    rows="2"
                    spellcheck="false"
                    oninput={dispatch.on_value(read_pasted)}
                />
            </div>
            <div class="accounts" tabindex="0">
                <div role="status">{ outcome(importing) }</div>
                { questions(importing.questions(), dispatch) }
            </div>
            <label>
                <input type="checkbox" checked={anonymizes} onchange={toggle_anonymize} />
                { ANONYMIZE_LABEL }
            </label>
            <div class="row">
                { destinations(importing, imported, dispatch) }
                <button
                    type="button"
                    class="primary"
                    disabled={imported.is_none()}
                    onclick={dispatch.on(ImportAction::Accept)}
                >
                    { "Import it" }
                </button>
            </div>
        </>
    }
}

fn read_pasted(text: String) -> ImportAction {
    if text.trim().is_empty() {
        ImportAction::Read(Vec::new())
    } else {
        ImportAction::Read(vec![files::pasted(text)])
    }
}

fn outcome(importing: &Importing) -> Html {
    match importing.result() {
        None if importing.has_files() => muted("Reading…"),
        None => Html::default(),
        Some(Ok(imported)) => imported.accounts.iter().map(account).collect(),
        Some(Err(reason)) => html! {
            <>
                { for reason.lines().map(error) }
                { muted("The open scenario is untouched.") }
            </>
        },
    }
}

/// Draws the menus that say how a job history is read.
fn questions(questions: &[Question], dispatch: &Dispatch) -> Html {
    let mut ordered: Vec<&Question> = questions.iter().collect();
    // What concerns the whole file comes first, and each unit follows its column.
    ordered.order_by_key(|question| match question.topic {
        Topic::Column(column) | Topic::Unit(column) => Some(column),
        Topic::DateOrder | Topic::DecimalMark | Topic::Sizes => None,
    });
    html! {
        <fieldset class="questions" hidden={questions.is_empty()}>
            <legend>{ "Columns and units" }</legend>
            { for ordered.into_iter().map(|question| menu_for(question, dispatch)) }
        </fieldset>
    }
}

fn menu_for(question: &Question, dispatch: &Dispatch) -> Html {
    let topic = question.topic;
    let choices = question.choices.iter().filter(|choice| !choice.is_empty());
    let mut options: Vec<_> = choices
        .map(|choice| MenuOption::new(choice, choice))
        .collect();
    if question.chosen.is_none() {
        options.insert(0, MenuOption::new("", "Choose…"));
    }
    let value = question
        .chosen
        .map(|position| question.choices[position].clone());
    let onchange = dispatch.on_value(move |answer| ImportAction::Answer(topic, answer));
    html! {
        <label key={question.label.clone()} class={classes!(value.is_none().then_some("unanswered"))}>
            { &question.label }
            <Menu label={question.label.clone()} {options} value={value.unwrap_or_default()} {onchange} />
        </label>
    }
}

/// Draws the importer's account of one file.
fn account(account: &Account) -> Html {
    let parts = account
        .parts()
        .into_iter()
        .filter(|(_, lines)| !lines.is_empty())
        .map(|(heading, lines)| account_part(heading, lines));
    html! {
        <section>
            <h3>{ &account.file }</h3>
            <dl>{ for parts }</dl>
        </section>
    }
}

fn account_part(heading: &'static str, lines: &[String]) -> Html {
    html! {
        <div class={heading}>
            <dt>{ heading }</dt>
            <dd>
                for line in lines {
                    <p>{ with_code(line) }</p>
                }
            </dd>
        </div>
    }
}

/// Draws the choice of where the import goes. A whole cluster always starts a new scenario, and a
/// log cannot become a what-if.
fn destinations(importing: &Importing, imported: Option<&Imported>, dispatch: &Dispatch) -> Html {
    let is_cluster = imported.is_some_and(|imported| imported.is_cluster);
    let has_log = imported.is_some_and(|imported| imported.has_log);
    let hidden = !importing.has_files() || is_cluster;
    let choice = |destination, label| {
        let checked = importing.destination() == destination;
        let onchange = dispatch.on(ImportAction::SetDestination(destination));
        html! {
            <label><input type="radio" name="destination" {checked} {onchange} />{ label }</label>
        }
    };
    html! {
        <div class="destinations" role="radiogroup" aria-label="Where it goes" {hidden}>
            { choice(Destination::Scenario, "Add to the open scenario") }
            if !has_log {
                { choice(Destination::WhatIf, "Add as a what-if") }
            }
            { choice(Destination::New, "Start a new scenario") }
        </div>
    }
}
