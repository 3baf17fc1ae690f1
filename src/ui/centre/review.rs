//! The scenario's questions, each with its answer and the fields that change it.

use std::collections::BTreeSet;

use gloo::utils::document;
use web_sys::ScrollLogicalPosition;
use yew::prelude::*;

use crate::analysis::experiment::review::answer::{Answer, AnswerTable, Cell};
use crate::analysis::experiment::runs::Tally;
use crate::analysis::experiment::table::Table;
use crate::scenario::edit::Edit;
use crate::scenario::settings::tables;
use crate::scenario::{Draft, Path};
use crate::ui::browser::scroll_into_view;
use crate::ui::left_panel::items_view;
use crate::ui::widgets::{
    Dispatch, Icon, Shared, button, class_if, error, link_button, muted, primary_button,
    study_progress, use_dispatch, with_code,
};
use crate::units::text::counted;
use crate::views::forms::question_form;
use crate::views::studies::{Study, StudyClient, StudyResult};
use crate::views::{
    Dialog, LayoutAction, Outline, ReviewAction, Reviewing, ScenarioAction, Topic, Typing,
};

const HINT: &str = "Click any figure to open its run at that moment. The questions are part of the \
    scenario, so they travel with its link.";

pub struct ReviewView<'a> {
    pub reviewing: &'a Reviewing,
    pub outline: &'a Outline,
    pub studies: &'a StudyClient,
    pub draft: Shared<Draft>,
    pub typing: Option<&'a Typing>,
    pub open_folds: &'a BTreeSet<String>,
    pub dispatch: &'a Dispatch,
}

impl ReviewView<'_> {
    pub fn view(&self) -> Html {
        let dispatch = self.dispatch;
        let questions = &self.outline.questions;
        let mut tallies = questions
            .iter()
            .map(|question| self.studies.tally(&Study::Question(question.name.clone())));
        let tally = tallies.try_fold(Tally::default(), |sum, own| Some(sum + own?));
        let is_running = self.reviewing.is_running;
        let toggle = dispatch.on(ReviewAction::SetRunning(!is_running));
        let cards = questions.iter().map(|question| {
            let study = Study::Question(question.name.clone());
            html! {
                <QuestionCard
                    key={question.name.clone()}
                    name={question.name.clone()}
                    words={question.in_words()}
                    result={self.studies.result(&study).cloned()}
                    {is_running}
                    is_latest={self.reviewing.latest.as_ref() == Some(&question.name)}
                    draft={self.draft.clone()}
                    typing={self.typing.cloned()}
                    open_folds={self.open_folds.clone()}
                />
            }
        });
        html! {
            <section class="review" aria-label="Review">
                <header class="card">
                    <h2>{ "Review" }</h2>
                    { study_progress(tally, self.studies.has_failed(), is_running, toggle, dispatch) }
                    { primary_button("Make the report", dispatch.on(LayoutAction::ShowDialog(Dialog::Export))) }
                    { Icon::Close.button("Close the review", dispatch.on(ReviewAction::Close)) }
                </header>
                <div class="questions">{ for cards }</div>
                <div class="card ask">
                    <h3>{ if questions.is_empty() { "Ask a question" } else { "Ask another" } }</h3>
                    <div>{ for Topic::ALL.map(|topic| button(topic.in_words(), dispatch.on_single_click(ReviewAction::Ask(topic)))) }</div>
                    { muted(HINT) }
                </div>
            </section>
        }
    }
}

#[derive(Properties, PartialEq)]
struct QuestionCardProps {
    name: String,
    words: String,
    result: Option<StudyResult>,
    is_running: bool,
    is_latest: bool,
    draft: Shared<Draft>,
    typing: Option<Typing>,
    open_folds: BTreeSet<String>,
}

#[component]
fn QuestionCard(props: &QuestionCardProps) -> Html {
    let dispatch = use_dispatch();
    let id = format!("answer {}", props.name);
    use_effect_with((props.is_latest, id.clone()), |(is_latest, id)| {
        if let Some(card) = document().get_element_by_id(id).filter(|_| *is_latest) {
            scroll_into_view(&card, ScrollLogicalPosition::Nearest);
        }
    });
    let fields = question_form(
        &props.draft,
        props.typing.as_ref(),
        &props.name,
        &props.open_folds,
    );
    let remove = ScenarioAction::Edit(Edit::Remove(Path::new(&[
        tables::QUESTION.name,
        &props.name,
    ])));
    let body = match &props.result {
        Some(StudyResult::Answer(answer)) => answer_view(answer, &dispatch),
        Some(StudyResult::Refused(reason)) => error(reason),
        _ if props.is_running => muted("Working it out…"),
        _ => muted("It was cancelled before it had an answer."),
    };
    html! {
        <article {id} class="card question-card" aria-label={props.words.clone()}>
            <header>
                <h3>{ &props.words }</h3>
                { Icon::Remove.button(&format!("Remove the question {}", props.name), dispatch.on_single_click(remove)) }
            </header>
            <div class="answer">{ body }</div>
            <div class="items">{ items_view(fields, &dispatch) }</div>
        </article>
    }
}

fn answer_view(answer: &Answer, dispatch: &Dispatch) -> Html {
    html! {
        <>
            <p class={classes!("verdict", answer.verdict.name())} role="status">{ with_code(&answer.sentence) }</p>
            for caveat in &answer.caveats {
                <p class="note">{ caveat }</p>
            }
            { for answer.tables.iter().map(|table| table_view(table, dispatch)) }
            { muted(&answer.method) }
        </>
    }
}

fn table_view(table: &AnswerTable, dispatch: &Dispatch) -> Html {
    let row_view = |row: &Vec<Cell>| {
        let cells = row.iter().zip(&table.headings);
        html! { <tr>{ for cells.map(|(cell, heading)| cell_view(cell, heading, dispatch)) }</tr> }
    };
    html! {
        <table class="cards">
            <caption>
                { &table.title }
                if table.rows_left_out > 0 {
                    { format!(", without {}", counted(table.rows_left_out as u64, "more row")) }
                }
            </caption>
            <thead><tr>{ for table.headings.iter().map(|heading| html! { <th>{ heading }</th> }) }</tr></thead>
            <tbody>{ for table.rows.iter().map(row_view) }</tbody>
        </table>
    }
}

fn cell_view(cell: &Cell, heading: &str, dispatch: &Dispatch) -> Html {
    let content = match &cell.opens {
        Some(opening) => link_button(
            &cell.text,
            dispatch.on_single_click(ReviewAction::Open(Box::new(opening.clone()))),
        ),
        None if cell.text.is_empty() => Html::default(),
        None => Html::from(&cell.text),
    };
    let class = classes!(
        class_if(cell.is_bad, "bad"),
        class_if(Table::is_prose(&cell.text), "prose")
    );
    html! { <td {class} data-heading={heading.to_owned()}>{ content }</td> }
}
