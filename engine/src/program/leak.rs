//! Tells a leak from the samples that `leak_check` takes.

use serde::{Deserialize, Serialize};

use crate::expr::{Expr, Slot};

/// The passes after the warm-up are cut into this many stretches, with a sample before and after each.
pub const STRETCHES: u32 = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Leakable {
    HostMemory,
    /// Its samples are of the memory that is free.
    DeviceMemory,
    Descriptors,
    Threads,
}

impl Leakable {
    pub fn described(self) -> &'static str {
        match self {
            Self::HostMemory => "resident bytes",
            Self::DeviceMemory => "used device bytes",
            Self::Descriptors => "open descriptors",
            Self::Threads => "threads",
        }
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Growth {
    pub of: Leakable,
    /// The first of [`STRETCHES`] + 1.
    pub samples: Slot,
    /// In each stretch. At least one.
    pub passes: u64,
    /// A float: the most growth that a pass may bring.
    pub allowed: Expr,
}

impl Growth {
    /// Nothing if the growth is allowed; otherwise what to tell the user.
    ///
    /// The stretch that grew most is left out, since a pool or a heap that grows once is no leak.
    pub fn violation(&self, sample: impl Fn(Slot) -> u64, allowed: f64) -> Option<String> {
        let sign = if self.of == Leakable::DeviceMemory { -1 } else { 1 };
        let at = |index| sample(self.samples.after(index)) as i64;
        let steps: Vec<i64> = (0..STRETCHES).map(|index| sign * (at(index + 1) - at(index))).collect();
        let steady = steps.iter().sum::<i64>() - steps.iter().max()?;
        let rate = steady as f64 / (self.passes as f64 * f64::from(STRETCHES - 1));
        if rate <= allowed {
            return None;
        }
        let steps: Vec<_> = steps.iter().map(|step| format!("{step:+}")).collect();
        Some(format!(
            "a leak: {} grew by {} a pass, expected at most {allowed} (in stretches of {}: {})",
            self.of.described(),
            rate as f32,
            self.passes,
            steps.join(", "),
        ))
    }
}
