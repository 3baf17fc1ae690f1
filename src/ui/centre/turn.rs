//! The panel in which someone plays a framework by hand: the waiting tasks, the offers, and the
//! ways to end the turn.
//!
//! A task is dragged onto an offer, or is chosen and then sent to one by a click or by the offer's
//! number. The panel holds only which task is chosen and where it is being dragged.

use gloo::utils::document;
use web_sys::Element;
use yew::prelude::*;

use crate::model::HandAction;
use crate::ui::browser::focus;
use crate::ui::widgets::{
    Dispatch, Dropdown, button, class_if, colour_style, muted, primary_button, use_dispatch,
    with_code,
};
use crate::units::Duration;
use crate::units::text::{counted, grouped};
use crate::views::Action;
use crate::views::hand::{Move, OfferCard, TaskCard, TaskName, TurnView};

/// The filters that a player can choose, in seconds.
const FILTERS: [u64; 5] = [0, 1, 30, 120, 3600];
/// A press that moves less far than this, in pixels, is a click.
const MIN_DRAG_DISTANCE: i32 = 6;
/// Only so many offers have a digit.
const OFFERS_WITH_KEYS: usize = 9;

#[derive(Properties, PartialEq)]
pub struct TurnProps {
    pub turn: TurnView,
}

/// A task on its way to an offer. The places are in the window's pixels.
#[derive(Clone, PartialEq)]
struct Drag {
    task: TaskName,
    start: (i32, i32),
    position: (i32, i32),
}

impl Drag {
    fn offset(&self) -> Option<(i32, i32)> {
        let (x, y) = (
            self.position.0 - self.start.0,
            self.position.1 - self.start.1,
        );
        (x.abs().max(y.abs()) >= MIN_DRAG_DISTANCE).then_some((x, y))
    }
}

/// What the panel's parts and handlers share.
#[derive(Clone)]
struct Handlers {
    turn: std::rc::Rc<TurnView>,
    chosen: UseStateHandle<Option<TaskName>>,
    drag: UseStateHandle<Option<Drag>>,
    dispatch: Dispatch,
}

#[component]
pub fn TurnPanel(TurnProps { turn }: &TurnProps) -> Html {
    let handlers = Handlers {
        turn: turn.clone().into(),
        chosen: use_state_eq(|| None),
        drag: use_state_eq(|| None),
        dispatch: use_dispatch(),
    };
    let panel = use_node_ref();
    // The digits reach the panel only while the focus is in it, and a task takes the focus with it
    // when it is placed.
    use_effect_with(turn.clone(), {
        let panel = panel.clone();
        move |_| focus::offer_to(&panel)
    });
    use_effect_with((), {
        let panel = panel.clone();
        move |_| focus::bring_into_view(&panel)
    });
    html! {
        <section ref={panel} tabindex="-1" class="card turn" aria-label="Your turn" onkeydown={handlers.on_key()} data-refocus=".task:enabled, .primary">
            <h2>{ heading(turn) }</h2>
            <div role="status">{ advice(turn) }</div>
            <div class="scroll" tabindex="-1">
                <div class="tasks" role="group" aria-label="Waiting tasks">
                    { for turn.tasks.iter().map(|task| handlers.waiting_task(task)) }
                    <span key="more" class="muted">{ (turn.tasks_left_out > 0).then(|| format!("{} more are waiting.", grouped(turn.tasks_left_out))) }</span>
                </div>
                <div class="offers">
                    { for turn.offers.iter().enumerate().map(|(position, offer)| handlers.offer(position, offer)) }
                </div>
                if turn.offers_left_out > 0 {
                    { muted(&format!("You have {} too, which are treated as those with no task are.", counted(turn.offers_left_out as u64, "more offer"))) }
                }
            </div>
            { handlers.endings() }
        </section>
    }
}

fn heading(turn: &TurnView) -> String {
    let offers = (turn.offers.len() + turn.offers_left_out) as u64;
    let news = if offers == 0 {
        "work is waiting".into()
    } else {
        format!("you have {}", counted(offers, "offer"))
    };
    format!("You schedule for {}, and {news}", turn.seat.framework)
}

fn advice(turn: &TurnView) -> Html {
    if let Some(obstacle) = &turn.obstacle {
        let number = turn.seat.decisions_made + 1;
        let text =
            format!("Decision {number} cannot be carried out. {obstacle} Decide again from here.");
        return html! { <p class="stale">{ with_code(&text) }</p> };
    }
    muted(if turn.offers.is_empty() {
        "You have turned offers away, so none may come unless you revive them."
    } else if turn.tasks.is_empty() && turn.tasks_placed() == 0 {
        "You have nothing to run. These offers will keep coming back, unless you suppress them."
    } else if turn.tasks.iter().all(|task| task.fits.is_empty()) && turn.tasks_placed() == 0 {
        "No waiting task fits. Hold the offers to add to them, or give them back."
    } else {
        "Drag tasks onto an offer, or choose one and press the offer's number. The clock waits for you."
    })
}

impl Handlers {
    fn action(&self, played: Move) -> Action {
        Action::Play(self.turn.seat.clone(), played)
    }

    /// The task that a click on an offer would place: the one in hand, or else the first that fits.
    fn task_in_hand(&self) -> Option<&TaskCard> {
        let wanted = self
            .drag
            .as_ref()
            .map(|drag| &drag.task)
            .or(self.chosen.as_ref());
        let mut fitting = self.turn.tasks.iter().filter(|task| !task.fits.is_empty());
        fitting
            .clone()
            .find(|task| Some(&task.id) == wanted)
            .or(fitting.next())
    }

    fn place_on(&self, position: usize) {
        if let Some(task) = self
            .task_in_hand()
            .filter(|task| task.fits.contains(&position))
        {
            let agent = self.turn.offers[position].agent.clone();
            self.dispatch.send(self.action(Move::Place {
                task: task.id.clone(),
                agent,
            }));
        }
    }

    fn handler<E: 'static>(&self, handle: impl Fn(&Self, E) + 'static) -> Callback<E> {
        let this = self.clone();
        Callback::from(move |event| handle(&this, event))
    }

    fn on_key(&self) -> Callback<KeyboardEvent> {
        self.handler(|this, event: KeyboardEvent| {
            let number = event
                .key()
                .parse::<usize>()
                .ok()
                .filter(|_| !event.ctrl_key() && !event.meta_key());
            if let Some(position) = number.and_then(|number| number.checked_sub(1)) {
                this.place_on(position);
            }
        })
    }

    fn waiting_task(&self, task: &TaskCard) -> Html {
        let is_in_hand = self.task_in_hand().is_some_and(|own| own.id == task.id);
        let offset = self
            .drag
            .as_ref()
            .filter(|drag| drag.task == task.id)
            .and_then(Drag::offset);
        let shift = offset
            .map(|(x, y)| format!(";translate:{x}px {y}px"))
            .unwrap_or_default();
        let id = task.id.clone();
        let choose = self.handler(move |this, _: FocusEvent| this.chosen.set(Some(id.clone())));
        html! {
            <button
                key={task.label.clone()}
                type="button"
                class={classes!("task", class_if(offset.is_some(), "dragged"))}
                style={colour_style(task.colour) + shift.as_str()}
                disabled={task.fits.is_empty()}
                aria-pressed={is_in_hand.to_string()}
                onfocus={choose}
                onpointerdown={self.on_press(task)}
                onpointermove={self.on_move()}
                onpointerup={self.on_release()}
                onpointercancel={self.handler(|this, _| this.drag.set(None))}
            >
                <strong>{ &task.label }</strong>
                <span>{ &task.size }{ (task.fits.is_empty() && !self.turn.offers.is_empty()).then_some(": fits nowhere") }</span>
            </button>
        }
    }

    fn on_press(&self, task: &TaskCard) -> Callback<PointerEvent> {
        let (task, can_go) = (task.id.clone(), !task.fits.is_empty());
        self.handler(move |this, event: PointerEvent| {
            if event.button() != 0 || !can_go {
                return;
            }
            // The release then comes to the task from anywhere.
            event
                .target_unchecked_into::<Element>()
                .set_pointer_capture(event.pointer_id())
                .ok();
            let start = (event.client_x(), event.client_y());
            this.chosen.set(Some(task.clone()));
            this.drag.set(Some(Drag {
                task: task.clone(),
                start,
                position: start,
            }));
        })
    }

    fn on_move(&self) -> Callback<PointerEvent> {
        self.handler(|this, event: PointerEvent| {
            if let Some(drag) = this.drag.as_ref().filter(|_| event.buttons() != 0) {
                this.drag.set(Some(Drag {
                    position: (event.client_x(), event.client_y()),
                    ..drag.clone()
                }));
            }
        })
    }

    fn on_release(&self) -> Callback<PointerEvent> {
        self.handler(|this, event: PointerEvent| {
            if let Some(position) = offer_at(event.client_x(), event.client_y()) {
                this.place_on(position);
            }
            this.drag.set(None);
        })
    }

    fn offer(&self, position: usize, offer: &OfferCard) -> Html {
        let in_hand = self.task_in_hand();
        let can_take = in_hand.filter(|task| task.fits.contains(&position));
        let has_data = in_hand.is_some_and(|task| task.local_offers.contains(&position));
        let amounts = if offer.placed.is_empty() {
            offer.offered.clone()
        } else {
            format!("{} left of {}", offer.left, offer.offered)
        };
        html! {
            <div class={classes!("offer", class_if(can_take.is_some(), "open"))} role="group" aria-label={format!("Offer of {}", offer.agent)} data-offer={position.to_string()}>
                <p>
                    if position < OFFERS_WITH_KEYS {
                        <kbd>{ position + 1 }</kbd>
                    }
                    <strong>{ format!("Offer of {}", offer.agent) }</strong>
                    <span class="muted">{ amounts }</span>
                </p>
                <div class="tray">
                    for task in &offer.placed {
                        <button type="button" class="task placed" style={colour_style(task.colour)} aria-label={format!("Take {} back", task.label)} title="Take it back" onclick={self.dispatch.on_single_click(self.action(Move::Lift { task: task.id.clone() }))}>
                            <strong>{ &task.label }</strong><span aria-hidden="true">{ "✕" }</span>
                        </button>
                    }
                    if let Some(task) = can_take {
                        <button type="button" class="link" onclick={self.handler(move |this, _| this.place_on(position))}>
                            { format!("Put {} here{}", task.label, if has_data { ", beside its data" } else { "" }) }
                        </button>
                    } else if let Some(task) = in_hand {
                        <span class="muted">{ format!("{} does not fit here.", task.label) }</span>
                    } else if offer.placed.is_empty() {
                        <span class="muted">{ "Nothing is placed here." }</span>
                    }
                </div>
            </div>
        }
    }

    fn endings(&self) -> Html {
        let turn = &self.turn;
        let end = |action, refuse| {
            self.dispatch
                .on_single_click(self.action(Move::End(action, refuse)))
        };
        let launch = match turn.tasks_placed() {
            0 => String::new(),
            count => format!("Launch {}, ", counted(count, "task")),
        };
        let has_offers = !turn.offers.is_empty();
        let hand_back = if turn.is_scripted {
            "Let the script take over"
        } else {
            "Hand control back"
        };
        html! {
            <div class="endings" role="group" aria-label="End the turn">
                if has_offers {
                    { primary_button(&if launch.is_empty() { "Decline".to_owned() } else { format!("{launch}decline the rest") }, end(HandAction::Decline, None)) }
                    <Dropdown label="Refuse the rest for">
                        for length in FILTERS.map(Duration::from_secs) {
                            { button(&length.in_words(), end(HandAction::Decline, Some(length))) }
                        }
                    </Dropdown>
                    { button("Hold the unused offers", end(HandAction::Hold, None)) }
                    { button("Suppress", end(HandAction::Suppress, None)) }
                    if turn.has_turned_offers_away {
                        { button("Revive", end(HandAction::Revive, None)) }
                    }
                } else {
                    { primary_button("Revive", end(HandAction::Revive, None)) }
                    { button("Go on without offers", end(HandAction::Decline, None)) }
                }
                { button(hand_back, end(HandAction::HandBack, None)) }
            </div>
        }
    }
}

/// The position of the offer that is drawn at this point of the window, under whatever is dragged.
fn offer_at(x: i32, y: i32) -> Option<usize> {
    let elements = document().elements_from_point(x as f32, y as f32);
    let mut elements = elements.iter().map(Element::from);
    elements
        .find_map(|element| element.get_attribute("data-offer"))?
        .parse()
        .ok()
}
