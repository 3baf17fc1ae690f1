//! The size of a task, as Marathon, Chronos and Metronome all write it.

use serde::Deserialize;

use super::json::Number;
use crate::units::{Quantities, ResourceKind, Scalar};

/// The amounts that a file gives. Memory and disk are in MB.
#[derive(Clone, Copy, Default, Deserialize)]
pub struct Size {
    pub cpus: Option<Number>,
    pub mem: Option<Number>,
    pub disk: Option<Number>,
    pub gpus: Option<Number>,
}

/// What a scheduler gives a task whose [`Size`] leaves an amount out. GPUs default to 0.
#[derive(Clone, Copy)]
pub struct DefaultSize {
    pub cpus: f64,
    pub mem: f64,
    pub disk: f64,
}

impl DefaultSize {
    pub const ZERO: Self = Self {
        cpus: 0.0,
        mem: 0.0,
        disk: 0.0,
    };
}

impl Size {
    /// Its amounts, with the default for each that it leaves out.
    pub fn or(self, default: DefaultSize) -> Quantities {
        let mut scalars = Quantities::default();
        for (kind, amount) in [
            (ResourceKind::CPUS, Number::or(self.cpus, default.cpus)),
            (ResourceKind::MEM, Number::or(self.mem, default.mem)),
            (ResourceKind::DISK, Number::or(self.disk, default.disk)),
            (ResourceKind::GPUS, Number::or(self.gpus, 0.0)),
        ] {
            scalars.set(kind, Scalar::from_f64(amount));
        }
        scalars
    }
}
