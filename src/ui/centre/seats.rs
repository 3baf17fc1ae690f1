//! Taking a framework over, and what a player can do between turns.

use yew::prelude::*;

use crate::engine::Moment;
use crate::model::HandAction;
use crate::ui::widgets::{Dispatch, Dropdown, button, primary_button};
use crate::views::frame::Frame;
use crate::views::hand::{Move, Seat, TurnView};
use crate::views::{Action, PlaybackAction};

/// Draws the way to take a framework over at the playhead, unless one is being played.
pub fn take_over(frame: &Frame, dispatch: &Dispatch) -> Html {
    let take = |seat| act(seat, HandAction::TakeOver, frame, dispatch);
    match &frame.seats[..] {
        seats if seats.is_empty() || seats.iter().any(|seat| seat.is_taken) => Html::default(),
        [seat] => button(&format!("Take over {}", seat.framework), take(seat)),
        seats => html! {
            <Dropdown label="Take over">
                for seat in seats {
                    { button(&format!("Be the scheduler of {}", seat.framework), take(seat)) }
                }
            </Dropdown>
        },
    }
}

/// Draws the bar for a playhead that is not at the open turn, if a player has a part in the run.
pub fn between_turns(frame: &Frame, turn: Option<&TurnView>, dispatch: &Dispatch) -> Html {
    let seat = frame.seats.iter().find(|seat| seat.is_taken);
    let text = match (seat, turn) {
        (_, Some(turn)) => format!("The run waits for your decision at {}.", turn.at.clock(1)),
        (Some(seat), None) => format!("You are the scheduler of {} here.", seat.framework),
        (None, None) => return Html::default(),
    };
    html! {
        <section class="card between-turns" aria-label="Between your turns">
            <p>{ text }</p>
            if turn.is_some() {
                { primary_button("Go to my turn", dispatch.on(PlaybackAction::Seek(Moment::END))) }
            }
            if let Some(seat) = seat {
                { button("Revive now", act(seat, HandAction::Revive, frame, dispatch)) }
                { button("Hand control back now", act(seat, HandAction::HandBack, frame, dispatch)) }
            }
        </section>
    }
}

fn act(
    seat: &Seat,
    action: HandAction,
    frame: &Frame,
    dispatch: &Dispatch,
) -> Callback<MouseEvent> {
    dispatch.on_single_click(Action::Play(
        seat.clone(),
        Move::at_playhead(action, frame.moment),
    ))
}
