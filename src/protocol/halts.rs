//! The reasons for which a handler stops the whole run.

use std::rc::Rc;

use super::TooMany;
use crate::units::{AgentId, JobId, Quantities, SchedulerId};

/// Why a handler has stopped the run.
#[derive(Clone, Debug)]
pub enum Halt {
    /// It has found as many of something as its [limit](TooMany::limit) allows.
    TooMany(TooMany),
    ScriptFailed(Rc<ScriptFailure>),
    /// A framework that is played by hand needs a decision that the scenario does not hold.
    OpenTurn(Rc<OpenTurn>),
}

/// A framework's script has an error, or has passed a limit.
#[derive(Clone, Debug)]
pub struct ScriptFailure {
    pub scheduler: SchedulerId,
    /// The line of the script, from 1, unless no one line is at fault.
    pub line: Option<usize>,
    /// One or more whole sentences.
    pub message: String,
}

/// What is on the table when a player has to decide.
#[derive(Clone, Debug)]
pub struct OpenTurn {
    pub scheduler: SchedulerId,
    /// How many of the scenario's decisions have been carried out. The next one is wanted.
    pub decisions_made: usize,
    /// Why the scenario's next decision cannot be carried out, if it has one.
    pub obstacle: Option<String>,
    pub offers: Vec<OfferOnTable>,
    /// The first few waiting tasks of each job.
    pub tasks: Vec<TaskOnTable>,
    /// How many tasks wait and have not been placed, whether or not they are listed.
    pub tasks_waiting: u64,
    /// Whether the player has suppressed offers, or has refused some for a long time.
    pub has_turned_offers_away: bool,
}

/// All that one agent has on offer to the player.
#[derive(Clone, Debug)]
pub struct OfferOnTable {
    pub agent: AgentId,
    pub offered: Quantities,
    pub left: Quantities,
}

#[derive(Clone, Debug)]
pub struct TaskOnTable {
    pub job: JobId,
    pub stage: usize,
    /// Its number within its stage, from 1.
    pub number: u64,
    pub place: TaskPlace,
    /// The positions of the offers whose agents have its data.
    pub local_offers: Vec<usize>,
}

/// Offers are named by their positions in [`OpenTurn::offers`].
#[derive(Clone, Debug)]
pub enum TaskPlace {
    /// It waits, and could go on any of these offers.
    Waiting { fits: Vec<usize> },
    /// The player has put it on an offer, which has yet to be accepted.
    Placed { offer: usize },
}
