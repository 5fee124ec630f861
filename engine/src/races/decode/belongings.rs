//! What ends with a context, or with a reset of its device.

use std::collections::HashMap;

use crate::api::types::Context;
use crate::races::script::{Home, Object};

/// An object stays here after an end of its own, since another run may have the two ends in the other order.
#[derive(Default)]
pub struct Belongings {
    of_devices: HashMap<Home, Vec<Object>>,
    /// By process and handle.
    of_contexts: HashMap<(u32, usize), Vec<Object>>,
}

impl Belongings {
    pub fn add(&mut self, object: Object, home: Home, context: Option<Context>) {
        self.of_devices.entry(home).or_default().push(object);
        if let Some(context) = context {
            self.of_contexts.entry((home.0, context.0)).or_default().push(object);
        }
    }

    pub fn take_from_device(&mut self, home: Home) -> Vec<Object> {
        self.of_devices.remove(&home).unwrap_or_default()
    }

    pub fn take_from_context(&mut self, process: u32, context: Context) -> Vec<Object> {
        self.of_contexts.remove(&(process, context.0)).unwrap_or_default()
    }
}
