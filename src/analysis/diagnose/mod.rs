//! What went wrong in a run, and why.
//!
//! There are three parts, which answer different questions:
//!
//! - [`demand`] says why one service or job is waiting at one moment, agent by agent.
//! - [`findings`] watches a whole run for known kinds of trouble, such as starvation or hoarding.
//!   What it says of waiting work follows from those accounts.
//! - [`explain`] answers a question about one moment, such as why a framework has no offer. It
//!   replays the last allocation and puts the allocator's own decisions into words.
//!
//! None holds a copy of the allocator's rules. What a role may be offered is asked of
//! [`Eligibility`](crate::allocator::eligibility::Eligibility), and what differs between kinds of
//! framework is asked of their [`profile`](crate::frameworks::profile()). What agents have, and
//! each role's weight and quota, come from the ledger and never from the scenario's script.

pub mod demand;
pub mod explain;
pub mod findings;
