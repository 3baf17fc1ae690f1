//! The moves of someone who plays a framework by hand.

use crate::model::HandAction;
use crate::units::text::counted;
use crate::views::hand::{Move, Seat, TurnView};
use crate::views::page::{Notice, Page, PlaybackAction};

impl Page {
    /// Returns the turn that waits for the player, if the playhead has come to it.
    pub fn open_turn(&self) -> Option<&TurnView> {
        self.main_run
            .turn()
            .filter(|turn| self.playback.moment().time >= turn.at)
    }

    /// Writes a move into the scenario, and goes on to whatever the run asks next.
    pub(super) fn play(&mut self, seat: &Seat, played: &Move) {
        let editor = self.scenario.editor();
        let Some(scenario) = editor.valid().draft().resolved(self.main_run.what_if()) else {
            return;
        };
        // The turn on screen is of an earlier text until the run has reported.
        let is_stale = self.main_run.status().is_none() && !matches!(played, Move::At(..));
        let seat = if is_stale {
            seat.caught_up(played, &scenario)
        } else {
            Some(seat.clone())
        };
        let Some(seat) = seat else {
            return;
        };
        let dropped = seat
            .decisions(&scenario)
            .len()
            .saturating_sub(seat.decisions_made);
        let is_handing_back = matches!(
            played,
            Move::End(HandAction::HandBack, _) | Move::At(HandAction::HandBack, _)
        );

        self.playback.pause();
        if is_handing_back {
            self.seek(self.playback.moment());
        }
        self.build(seat.edit(played, &scenario), move |page, _| {
            if is_handing_back {
                page.route_playback(PlaybackAction::TogglePlay);
            } else {
                page.playback.want_the_end();
                page.restore_position();
            }
            if dropped > 0 {
                let text = format!(
                    "That took the place of {}.",
                    counted(dropped as u64, "later decision")
                );
                page.layout.show_notice(Notice::with_undo(text));
            }
        });
    }
}
