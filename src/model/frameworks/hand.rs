//! The decisions of someone who plays a framework's scheduler by hand.

use crate::model::settings::format::{OR_FOREVER, POSITIVE};
use crate::model::settings::{choices, settings};
use crate::units::{Duration, Time};

choices! {
    /// What a player can do.
    HandAction {
        /// The player decides from now on.
        TakeOver = "take-over",
        /// Puts one task on an offer. The turn goes on.
        Launch = "launch",
        /// Ends the turn, and gives back what is left of the offers.
        Decline = "decline",
        /// Ends the turn, and keeps the offers that have no task.
        Hold = "hold",
        Suppress = "suppress",
        Revive = "revive",
        /// The framework's own policies, or its script, decide from now on.
        HandBack = "hand-back",
    }
}

settings! {
    /// One decision. They are carried out in order: each at its time if it has one, and otherwise
    /// at the player's next turn.
    #[derive(Clone, Debug)]
    pub struct HandDecision {
        /// What the player does. Anything but a launch ends a turn.
        pub action: HandAction => DO.named("do").required();
        /// When it is done. Unset means at the player's next turn.
        pub at: Option<Time> => AT;
        /// For a launch, the entry of `work` whose task it is.
        pub work: String => WORK;
        /// For a launch, which of that work's jobs, from 1. Unset means the oldest that waits.
        pub job: Option<u64> => JOB.format(POSITIVE);
        /// For a launch, which of that job's tasks, from 1. Unset means the first that waits.
        pub task: Option<u64> => TASK.format(POSITIVE);
        /// For a launch, the name of the agent.
        pub on: String => ON;
        /// The filter on what is given back. Unset means the framework's own.
        pub refuse: Option<Duration> => REFUSE.format(OR_FOREVER);
    }
}
