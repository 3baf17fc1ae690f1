//! The parts that more than one kind of scheduler is built from.
//!
//! Each is a plain value that a scheduler keeps as a field and calls from its own handlers. None
//! knows which kind owns it. One that needs a timer is given the owner's timer value, and says
//! which of its methods to call when that timer fires.
//!
//! | Part | What it keeps | Used by |
//! |---|---|---|
//! | [`jobs::JobQueue`] | Jobs of stages, and which tasks wait | custom, and every `SlotPool` |
//! | [`runnable::RunnableJobs`] | The jobs that wait, by age and by what they ask for | `JobQueue` |
//! | [`slots::SlotPool`] | Work that runs inside worker processes | Jenkins, Spark |
//! | [`constraint_counts::ConstraintCounts`] | Where tasks are placed | custom, Marathon |
//! | [`revive_throttle::ReviveThrottle`] | SUPPRESS and REVIVE | custom, Jenkins, Marathon |

pub mod constraint_counts;
pub mod jobs;
pub mod queued_task;
pub mod revive_throttle;
pub mod runnable;
pub mod slots;
