//! The messages between master, allocator, agents and schedulers, and the facts they report.

mod decisions;
mod effects;
mod envelope;
mod facts;
mod generations;
mod kinds;
mod messages;
mod records;
mod timers;

pub use decisions::*;
pub use effects::{Effects, MAX_TASKS, Outgoing, TooMany};
pub use envelope::{Envelope, Payload};
pub use facts::{
    AllocationTrigger, DeclineReason, ExecutorEndReason, ExecutorState, Fact, KillReason,
    LossReason, Observer, OfferFate, SubscribeOutcome,
};
pub use generations::{DriverPid, Generation, Incarnation, RegistrationRound, Term};
pub use kinds::MessageKind;
pub use messages::*;
pub use records::*;
pub use timers::*;
