//! What a script may use. A link can carry a stranger's script, so everything has a limit.
//!
//! `docs/scripts.md` states these figures, and a test holds it to them.

use std::cell::Cell;

use rhai::{Array, Dynamic, Engine, EvalContext, FnPtr, Map};
use web_time::Instant;

use super::with_call;
use crate::units::text::grouped;

pub const MAX_OPERATIONS_IN_A_CALLBACK: u64 = 2_000_000;
pub const MAX_CALL_DEPTH: usize = 32;
/// The most items in the arrays of one value, and the most entries in its maps.
pub const MAX_ITEMS: usize = 10_000;
/// The most bytes in the strings of one value.
pub const MAX_TEXT_BYTES: usize = 100_000;
pub const MAX_BYTES_PRINTED: usize = 1_000_000;
/// A script is shown this many of the waiting tasks, oldest job first.
pub const MAX_TASKS_SHOWN: usize = 2000;
const MAX_VARIABLES: usize = 200;
const MAX_EXPRESSION_DEPTH: usize = 100;

/// What entering a callback counts as.
const OPERATIONS_TO_ENTER: u64 = 20;

/// Rhai drops the place of an error with which it ends a script. So a script that has passed a limit
/// gets this many more operations to touch a variable, where an ordinary error has a line.
const OPERATIONS_OF_GRACE: u64 = 200;

/// Copying a value recurses into it, so a deep one would overflow a browser's stack.
const VARIABLES_BETWEEN_DEPTH_CHECKS: u64 = 64;

/// Rhai counts the copying of a large value as one operation, so counting alone would let a script
/// run for minutes. Real time is therefore watched too, but only to catch a script whose operations
/// are some twenty times slower than usual for a whole second. No other result depends on it.
const OPERATIONS_BETWEEN_CLOCK_READS: u64 = 64;
const MICROSECONDS_ALLOWED_FOR_AN_OPERATION: u64 = 2;
const MAX_MICROSECONDS_BEHIND: u64 = 1_000_000;
/// A longer gap between two reads of the clock is taken for a pause of the whole computer.
const MAX_MICROSECONDS_COUNTED: u64 = 200_000;

thread_local! {
    /// How far scripts have fallen behind their allowance. It outlasts a callback, so that slow
    /// work cannot hide in many short ones.
    static MICROSECONDS_BEHIND: Cell<u64> = const { Cell::new(0) };
}

pub fn impose(engine: &mut Engine) {
    // The spare level lets `check_at_variable` speak first.
    engine.set_max_call_levels(MAX_CALL_DEPTH + 1);
    engine.set_max_expr_depths(MAX_EXPRESSION_DEPTH, MAX_EXPRESSION_DEPTH);
    engine.set_max_variables(MAX_VARIABLES);
    engine.set_max_array_size(MAX_ITEMS);
    engine.set_max_map_size(MAX_ITEMS);
    engine.set_max_string_size(MAX_TEXT_BYTES);
    engine.on_progress(|_| with_call(|call| call.meter.tick()).map(Into::into));
}

/// Says which limit the script has passed, if it has. It is called as a variable is read.
pub fn check_at_variable(context: &EvalContext, meter: &mut Meter) -> Result<(), String> {
    meter.variables_read += 1;
    if context.call_level() > MAX_CALL_DEPTH {
        meter.stop(calls_too_deep());
    } else if meter
        .variables_read
        .is_multiple_of(VARIABLES_BETWEEN_DEPTH_CHECKS)
    {
        let variables = context.scope().iter_raw().map(|(_, _, value)| value);
        let mut values = variables.chain(context.this_ptr());
        if values.any(|value| is_deeper_than(value, MAX_CALL_DEPTH)) {
            meter.stop(format!(
                "A value is nested more than {MAX_CALL_DEPTH} deep, which is the limit."
            ));
        }
    }
    match &meter.stopped {
        Some(stop) => Err(stop.reason.clone()),
        None => Ok(()),
    }
}

pub fn calls_too_deep() -> String {
    format!("Its functions call each other more than {MAX_CALL_DEPTH} deep, which is the limit.")
}

fn is_deeper_than(value: &Dynamic, depth: usize) -> bool {
    let is_too_deep = |item: &Dynamic| depth == 0 || is_deeper_than(item, depth - 1);
    if value.is_array() {
        value
            .read_lock::<Array>()
            .is_some_and(|array| array.iter().any(is_too_deep))
    } else if value.is_map() {
        value
            .read_lock::<Map>()
            .is_some_and(|map| map.values().any(is_too_deep))
    } else if value.is_fnptr() {
        value
            .read_lock::<FnPtr>()
            .is_some_and(|closure| closure.iter_curry().any(is_too_deep))
    } else {
        false
    }
}

/// The passing of a limit.
struct Stop {
    reason: String,
    /// How many operations had been counted by then.
    operations: u64,
}

/// Counts what one callback uses.
pub struct Meter {
    operations: u64,
    /// How many operations the run had left when the callback began.
    operations_left: u64,
    /// This counts all of the script's callbacks.
    bytes_printed: usize,
    last_read: Instant,
    operations_at_last_read: u64,
    variables_read: u64,
    stopped: Option<Stop>,
}

impl Meter {
    pub fn start(operations_left: u64, bytes_printed: usize) -> Self {
        Self {
            operations: OPERATIONS_TO_ENTER,
            operations_left,
            bytes_printed,
            last_read: Instant::now(),
            operations_at_last_read: 0,
            variables_read: 0,
            stopped: None,
        }
    }

    pub fn operations(&self) -> u64 {
        self.operations
    }

    pub fn bytes_printed(&self) -> usize {
        self.bytes_printed
    }

    /// Counts work that is done for the script, outside the interpreter.
    pub fn charge(&mut self, operations: usize) {
        self.operations += operations as u64;
    }

    /// Counts a line of output, and returns whether it is within the limit.
    pub fn charge_for_printing(&mut self, line: &str) -> bool {
        self.bytes_printed += line.len() + 1;
        self.charge(line.len());
        self.bytes_printed <= MAX_BYTES_PRINTED
    }

    /// Counts one operation, and gives the reason if the script must be ended at once.
    fn tick(&mut self) -> Option<String> {
        self.operations += 1;
        if let Some(stop) = &self.stopped {
            let is_grace_over = self.operations > stop.operations + OPERATIONS_OF_GRACE;
            return is_grace_over.then(|| stop.reason.clone());
        }
        let is_read_due =
            self.operations - self.operations_at_last_read >= OPERATIONS_BETWEEN_CLOCK_READS;
        let excess = self
            .excess()
            .or_else(|| is_read_due.then(|| self.slowness())?);
        if let Some(reason) = excess {
            self.stop(reason);
        }
        None
    }

    fn stop(&mut self, reason: String) {
        let operations = self.operations;
        self.stopped.get_or_insert(Stop { reason, operations });
    }

    /// Says which limit the whole callback has passed, if it has.
    pub fn finish(&mut self) -> Option<String> {
        let reason = self.stopped.take().map(|stop| stop.reason);
        reason.or_else(|| self.excess()).or_else(|| self.slowness())
    }

    fn excess(&self) -> Option<String> {
        if self.operations > MAX_OPERATIONS_IN_A_CALLBACK {
            Some(format!(
                "It took more than {} operations in one callback, which is the limit. Does a loop never end?",
                grouped(MAX_OPERATIONS_IN_A_CALLBACK)
            ))
        } else if self.operations > self.operations_left {
            Some("The run's scripts have taken all the operations that `max_script_operations` allows.".into())
        } else if self.bytes_printed > MAX_BYTES_PRINTED {
            Some(format!(
                "It printed more than {} bytes, which is the limit.",
                grouped(MAX_BYTES_PRINTED)
            ))
        } else {
            None
        }
    }

    fn slowness(&mut self) -> Option<String> {
        let now = Instant::now();
        let taken = ((now - self.last_read).as_micros() as u64).min(MAX_MICROSECONDS_COUNTED);
        let allowed = (self.operations - self.operations_at_last_read)
            * MICROSECONDS_ALLOWED_FOR_AN_OPERATION;
        self.last_read = now;
        self.operations_at_last_read = self.operations;
        let behind = (MICROSECONDS_BEHIND.take() + taken).saturating_sub(allowed);
        if behind > MAX_MICROSECONDS_BEHIND {
            return Some("It spent more than a second on copying or searching large values, which is the limit.".into());
        }
        MICROSECONDS_BEHIND.set(behind);
        None
    }
}
