//! Why the selected work is waiting at the playhead.

use yew::prelude::*;

use crate::analysis::diagnose::demand::{Search, Wait};
use crate::ui::widgets::prose::Prose;
use crate::ui::widgets::{Dispatch, link_button};
use crate::units::text::grouped;
use crate::views::selection::Selection;

/// Draws the whole account of one workload's wait, with what became of every agent.
pub fn in_full(wait: &Wait, dispatch: &Dispatch) -> Html {
    let mut prose = Prose::default();
    let sentences = wait.sentences.iter();
    let answer: Html = sentences
        .map(|sentence| prose.sentence(sentence, dispatch))
        .collect();
    html! {
        <section class="why" aria-label="Why work waits">
            <h3>{ question(wait.count) }</h3>
            { answer }
            if let Some(search) = &wait.search {
                { funnel(search) }
            }
        </section>
    }
}

/// Draws the first sentence of each of a framework's waits, with a link to the rest.
pub fn in_brief(waits: &[Wait], dispatch: &Dispatch) -> Html {
    let mut prose = Prose::default();
    let answers = waits.iter().map(|wait| {
        let select = dispatch.select(Selection::Workload(wait.path()));
        let label = format!("{} waiting: see why, agent by agent", grouped(wait.count));
        html! {
            <>
                { prose.sentence(&wait.sentences[0], dispatch) }
                { link_button(&label, select) }
            </>
        }
    });
    let answers: Html = answers.collect();
    html! {
        <section class="why" aria-label="Why work waits">
            <h3>{ "Why is its work waiting?" }</h3>
            { answers }
        </section>
    }
}

fn question(count: u64) -> String {
    match count {
        1 => "Why is 1 waiting?".into(),
        _ => format!("Why are {} waiting?", grouped(count)),
    }
}

fn funnel(search: &Search) -> Html {
    let bar = |class: &'static str, label: &str, sign: &str, agents: u64| {
        let percentage = agents * 100 / search.agents.max(1);
        html! {
            <li {class}>
                <span>{ label }</span>
                <b>{ format!("{sign}{}", grouped(agents)) }</b>
                <i style={format!("width: {percentage}%")} />
            </li>
        }
    };
    html! {
        <ol class="funnel" aria-label="What stops each agent">
            { bar("all", "Agents", "", search.agents) }
            for step in &search.steps {
                { bar("stopped", &step.label, "−", step.agents) }
            }
            { bar("takers", "Could take one", "", search.takers) }
        </ol>
    }
}
