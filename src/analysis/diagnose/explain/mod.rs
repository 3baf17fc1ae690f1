//! Explanations: why a framework has no offer, why it declined one, and why an executor ended.
//!
//! Nothing here guesses. Each explanation puts into words a reason that an actor gave when it made
//! its decision. The allocator's reasons are too many to keep, so [`Allocation`] replays the one
//! run that is asked about and listens to its decisions.
//!
//! | File | Its job |
//! |---|---|
//! | `offers` | [`why_no_offer`]: a framework's offers, its place in line, and its last response |
//! | `outcomes` | What became of each agent in one run, as far as one framework is concerned |
//! | `allocation` | Replays a run, and collects its decisions by agent |
//! | `reasons` | The words for a scheduler's refusal, and for an executor's end |
//! | `sentence` | [`Sentence`]: text in which names are links |

mod allocation;
mod offers;
mod outcomes;
mod reasons;
mod sentence;

use crate::units::Duration;
pub use allocation::{AgentDecision, Allocation};
pub use offers::{offer_question, why_ahead, why_no_offer};
pub use reasons::{refusal_words, why_ended};
pub use sentence::Sentence;

/// An actor that is further behind its mailbox than this is worth a mention.
const NOTABLE_LAG: Duration = Duration::from_secs(1);
