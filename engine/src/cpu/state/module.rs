//! A loaded module, and a kernel that has been looked up.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use crate::cpu::kernels::{Code, Image};

pub struct ModuleState {
    pub image: Arc<Image>,
    pub device: usize,
    /// The handle of each kernel that has been looked up, by its index in the image.
    pub kernels: Mutex<BTreeMap<usize, usize>>,
}

pub struct KernelState {
    pub code: Code,
    pub device: usize,
}
