//! The stretch of wall-clock time for which a worker computes before it looks at its requests.

/// The length of a slice. It bounds how long a request waits before the worker sees it.
const SLICE_MILLIS: f64 = 25.0;

/// The number of events that are simulated between two looks at the clock.
pub(super) const EVENTS_BETWEEN_CLOCK_READS: u64 = 500;

/// A time limit that started at a known reading of the clock.
#[derive(Clone, Copy)]
pub(super) struct Slice<'a> {
    clock: &'a dyn Fn() -> f64,
    started_at: f64,
    length_millis: f64,
}

impl<'a> Slice<'a> {
    /// Starts a slice now. `clock` counts milliseconds.
    pub fn start(clock: &'a dyn Fn() -> f64) -> Self {
        Self {
            clock,
            started_at: clock(),
            length_millis: SLICE_MILLIS,
        }
    }

    /// A slice with the same start and twice the length, for work that must get its turn even
    /// after other work has used this one up.
    pub fn doubled(self) -> Self {
        Self {
            length_millis: 2.0 * self.length_millis,
            ..self
        }
    }

    pub fn started_at(self) -> f64 {
        self.started_at
    }

    pub fn now(self) -> f64 {
        (self.clock)()
    }

    pub fn has_time(self) -> bool {
        self.now() - self.started_at < self.length_millis
    }

    /// Calls `advance` until it is done or the time is up, and returns whether it is done.
    ///
    /// `advance` is given a budget of events, and returns whether it is done. It is called at least
    /// once, so that the work progresses even in a slice that is already over.
    pub fn try_to_finish(self, mut advance: impl FnMut(u64) -> bool) -> bool {
        while !advance(EVENTS_BETWEEN_CLOCK_READS) {
            if !self.has_time() {
                return false;
            }
        }
        true
    }
}
