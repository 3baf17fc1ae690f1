//! What went wrong in a run, and why.
//!
//! There are two parts, which answer different questions:
//!
//! - [`findings`] watches a whole run for known kinds of trouble, such as starvation or hoarding.
//!   It reads only the ledger, and samples it, so it is cheap enough for every run.
//! - [`explain`] answers a question about one moment, such as why a framework has no offer. It
//!   replays the last allocation and puts the allocator's own decisions into words.
//!
//! Neither holds a copy of the allocator's rules. What a role may be offered is asked of
//! [`Eligibility`](crate::allocator::eligibility::Eligibility), and what differs between kinds of
//! framework is asked of their [`profile`](crate::frameworks::profile()). What agents have, and
//! each role's weight and quota, come from the ledger and never from the scenario's script.

pub mod explain;
pub mod findings;
