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

/// Declares each counter as a type of its own, so that one kind cannot be compared with another.
macro_rules! generations {
    ($($(#[$doc:meta])* $name:ident;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(u32);

        impl Generation for $name {
            fn next(self) -> Self {
                Self(self.0 + 1)
            }
        }
    )*};
}

generations! {
    /// Tells one leading master from the next. ZooKeeper names the leader by its term.
    Term;
    /// Tells one run of a process from the next.
    Incarnation;
    /// Tells one driver of a scheduler from the next, as its libprocess PID does in Mesos. No
    /// driver has the default.
    DriverPid;
    /// Tells one search for a master, by an agent or a driver, from the next.
    RegistrationRound;
    /// Tells one health check of an agent from the next. Each registration starts a new one.
    WatchRound;
}

/// The driver's number, from 1, as a log prints it in `scheduler(1)@...`.
impl From<DriverPid> for u32 {
    fn from(pid: DriverPid) -> Self {
        pid.0
    }
}
