//! Counters that tell one master, process or driver from the next.
//!
//! A message or a timer can be overtaken by events: its receiver may have restarted, or found
//! another master. So it carries the generation that it was meant for, and the receiver ignores it
//! unless that generation is still the current one.

/// A counter that rises whenever what it stands for is replaced, and is otherwise only compared.
pub trait Generation: Copy + Default + Eq {
    /// The generation that follows this one.
    #[must_use]
    fn next(self) -> Self;
}

impl Generation for u32 {
    fn next(self) -> Self {
        self + 1
    }
}

/// Tells one leading master from the next. ZooKeeper names the leader by its term.
pub type Term = u32;

/// Tells one run of a process from the next.
pub type Incarnation = u32;

/// Tells one driver of a scheduler from the next, as its libprocess PID does in Mesos.
pub type DriverPid = u32;

/// Tells one search for a master, by an agent or a driver, from the next.
pub type RegistrationRound = u32;

/// Tells one health check of an agent from the next. Each registration starts a new one.
pub type WatchRound = u32;
