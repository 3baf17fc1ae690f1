//! Edits a text of any length, by giving the [`TextEditor`] one part of it at a time.

use std::cell::RefCell;
use std::rc::Rc;

use gloo::events::EventListener;
use gloo::timers::callback::Timeout;
use gloo::utils::window;
use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::text_editor::{Language, TextEditor, go_to_line};
use crate::ui::widgets::{Shared, error, muted};
use crate::units::text::grouped;
use crate::views::excerpt::{Excerpt, line_with};

/// A long text takes a while to check, so that waits for this long a pause in the typing.
const TYPING_PAUSE_MILLIS: u32 = 700;

#[derive(Clone, Properties, PartialEq)]
pub struct LongTextProps {
    pub label: AttrValue,
    pub language: Language,
    pub text: AttrValue,
    /// The lines that have errors, counted from 1.
    pub wrong_lines: Vec<usize>,
    /// The line that the user last asked to see. Asking again gives another `Rc`.
    pub wanted_line: Option<Shared<usize>>,
    /// The part that is shown first.
    pub opens_at: Excerpt,
    /// This is given the new part whenever the user moves to another.
    pub on_excerpt_change: Callback<Excerpt>,
    /// Whether a worker is about to replace the text, which would overtake typing that has waited.
    #[prop_or_default]
    pub is_about_to_change: bool,
    /// This is given the whole text.
    pub on_change: Callback<String>,
}

/// What has been typed into a part, and has not been passed on yet.
struct Unsent {
    /// The whole text that it was typed into.
    base: AttrValue,
    part: String,
    _timer: Timeout,
}

/// What the event handlers share.
#[derive(Clone)]
struct Parts {
    props: LongTextProps,
    excerpt: Excerpt,
    chosen: UseStateSetter<Excerpt>,
    unsent: Rc<RefCell<Option<Unsent>>>,
    /// The line to put the caret on, once its part has been drawn.
    caret_line: Rc<RefCell<Option<usize>>>,
}

#[component]
pub fn LongText(props: &LongTextProps) -> Html {
    let chosen = use_state(|| props.opens_at);
    let on_excerpt_change = props.on_excerpt_change.clone();
    let opens_at = props.opens_at;
    use_effect_with(*chosen, move |&chosen| {
        if chosen != opens_at {
            on_excerpt_change.emit(chosen);
        }
    });
    let parts = Parts {
        props: props.clone(),
        excerpt: chosen.fitted_to(&props.text),
        chosen: chosen.setter(),
        unsent: use_mut_ref(|| None),
        caret_line: use_mut_ref(|| None),
    };
    // An Undo or another scenario overtakes what was being typed.
    parts
        .unsent
        .borrow_mut()
        .take_if(|unsent| unsent.base != props.text);

    let this = parts.clone();
    use_effect_with(props.wanted_line.clone(), move |wanted| {
        if let Some(line) = wanted {
            this.show_line(**line);
        }
    });
    // A reload must not overtake what is being typed.
    let this = parts.clone();
    use_effect(move || {
        let listener = EventListener::new(&window(), "beforeunload", move |_| this.send());
        move || drop(listener)
    });
    let first_line = parts.excerpt.first_line(&props.text);
    let caret_line = parts.caret_line.borrow_mut().take();
    use_effect(move || {
        if let Some(line) = caret_line {
            go_to_line(line, first_line);
        }
    });

    let range = parts.excerpt.range(&props.text);
    let text = match &*parts.unsent.borrow() {
        Some(unsent) => unsent.part.clone(),
        None => props.text[range.clone()].to_owned(),
    };
    let this = parts.clone();
    let on_change = Callback::from(move |part| this.take_typing(part));
    let this = parts.clone();
    html! {
        <>
            if !parts.excerpt.is_whole() {
                <Pager parts={Rc::new(parts.clone())} {first_line} lines={text.lines().count()} />
            }
            <TextEditor
                label={&props.label}
                language={props.language.clone()}
                {text}
                {first_line}
                header={last_header(&props.text[..range.start]).to_owned()}
                wrong_lines={props.wrong_lines.clone()}
                {on_change}
                on_leave={move |()| this.send()}
            />
        </>
    }
}

/// The line that opens the table in which a text ends. Which keys are suggested depends on it.
fn last_header(text: &str) -> &str {
    let mut lines = text.split_inclusive('\n').rev();
    lines.find(|line| line.starts_with('[')).unwrap_or_default()
}

impl Parts {
    fn take_typing(&self, part: String) {
        if self.excerpt.is_whole() {
            self.props.on_change.emit(part);
            return;
        }
        let this = self.clone();
        *self.unsent.borrow_mut() = Some(Unsent {
            base: self.props.text.clone(),
            part,
            _timer: Timeout::new(TYPING_PAUSE_MILLIS, move || this.send()),
        });
        self.chosen.set(self.excerpt);
        if self.props.is_about_to_change {
            self.send();
        }
    }

    fn send(&self) {
        let Some(unsent) = self.unsent.take() else {
            return;
        };
        self.props
            .on_change
            .emit(self.excerpt.splice(&unsent.base, &unsent.part));
    }

    fn show_line(&self, line: usize) {
        let line = line.clamp(1, self.props.text.matches('\n').count() + 1);
        self.caret_line.replace(Some(line));
        self.chosen
            .set(Excerpt::around_line(&self.props.text, line));
    }
}

#[derive(Properties)]
struct PagerProps {
    parts: Rc<Parts>,
    first_line: usize,
    lines: usize,
}

/// Its handlers must always see the latest text, so it is drawn whenever its parent is.
impl PartialEq for PagerProps {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.parts, &other.parts)
    }
}

#[component]
fn Pager(
    PagerProps {
        parts,
        first_line,
        lines,
    }: &PagerProps,
) -> Html {
    let last_found = use_state(|| 0);
    let is_missing = use_state(|| false);
    let text = &parts.props.text;
    let turn = |label: &'static str, to: Option<Excerpt>| {
        let chosen = parts.chosen.clone();
        let onclick = move |_| chosen.set(to.unwrap_or_default());
        html! { <button type="button" disabled={to.is_none()} {onclick}>{ label }</button> }
    };
    let (this, missing) = (parts.clone(), is_missing.setter());
    let onkeydown = move |event: KeyboardEvent| {
        if event.key() != "Enter" {
            return;
        }
        // The caret is about to move into the text, where the key would break a line.
        event.prevent_default();
        let wanted = event.target_unchecked_into::<HtmlInputElement>().value();
        let line = wanted
            .parse()
            .ok()
            .or_else(|| line_with(&this.props.text, &wanted, *last_found));
        missing.set(line.is_none());
        if let Some(line) = line {
            last_found.set(line);
            this.show_line(line);
        }
    };
    let place = format!(
        "Lines {} to {} of {}",
        grouped(*first_line),
        grouped(first_line + lines.saturating_sub(1)),
        grouped(text.lines().count())
    );
    html! {
        <nav class="pager" aria-label="Parts of the text">
            <span>{ place }</span>
            { turn("Earlier", parts.excerpt.previous(text)) }
            { turn("Later", parts.excerpt.next(text)) }
            <input type="search" aria-label="Find a text or a line" placeholder="Find a text or a line number" {onkeydown} />
            { muted("This is one part of a long text, and Select all takes only this part.") }
            if *is_missing {
                { error("No line has that text.") }
            }
        </nav>
    }
}
