//! Which GPUs a case runs on, and which are still fit to run one.

use std::ops::Range;
use std::sync::{Condvar, Mutex};

use crate::api::Backend;
use crate::program::{Case, Machine, VendorCompiler};

pub struct Gpus<'a> {
    machine: &'a Machine,
    /// How many cases may share one.
    seats: usize,
    states: Mutex<Vec<State>>,
    freed: Condvar,
    /// Held while a case waits, so that one that needs every GPU is not overtaken for ever.
    turn: Mutex<()>,
}

#[derive(Clone, Default)]
struct State {
    cases: usize,
    /// Why nothing more can run on it.
    loss: Option<String>,
}

/// A case's place on some GPUs. Dropping it frees them.
pub struct Placement<'a> {
    gpus: &'a Gpus<'a>,
    pub devices: Range<usize>,
}

/// The variables that hide devices from a runtime, in the order that it reads them.
fn visibility_variables(backend: Backend) -> &'static [&'static str] {
    match backend {
        Backend::Hip => &["HIP_VISIBLE_DEVICES", "CUDA_VISIBLE_DEVICES"],
        Backend::Cuda => &["CUDA_VISIBLE_DEVICES"],
        Backend::Cpu => &[],
    }
}

/// `arch` and a case's kernels are the first device's, so cases spread only over the devices that are like it.
pub fn interchangeable(machine: &Machine) -> Vec<usize> {
    let Some(VendorCompiler { targets, .. }) = &machine.compiler else { return vec![0] };
    (0..targets.len()).filter(|&device| targets[device] == targets[0]).collect()
}

impl<'a> Gpus<'a> {
    pub fn new(machine: &'a Machine, jobs: usize) -> Self {
        Self {
            machine,
            seats: jobs.div_ceil(interchangeable(machine).len()),
            states: Mutex::new(vec![State::default(); machine.devices.len()]),
            freed: Condvar::new(),
            turn: Mutex::new(()),
        }
    }

    /// Waits for room. The error says why no GPU is left for the case.
    pub fn place(&'a self, case: &Case) -> Result<Placement<'a>, String> {
        let choices = if case.takes_every_device() || self.machine.runtime.backend == Backend::Cpu {
            std::iter::once(0..self.machine.devices.len()).collect()
        } else {
            interchangeable(self.machine).into_iter().map(|device| device..device + 1).collect::<Vec<_>>()
        };
        let _turn = self.turn.lock().expect("no holder panics");
        let mut states = self.states.lock().expect("no holder panics");
        loop {
            let loss =
                |choice: &Range<usize>| states[choice.clone()].iter().find_map(|state| state.loss.as_ref());
            let load = |choice: &Range<usize>| states[choice.clone()].iter().map(|state| state.cases).max();
            let Some(devices) =
                choices.iter().filter(|choice| loss(choice).is_none()).min_by_key(|choice| load(choice))
            else {
                return Err(choices.iter().find_map(loss).cloned().unwrap_or_default());
            };
            if load(devices) < Some(self.seats) {
                states[devices.clone()].iter_mut().for_each(|state| state.cases += 1);
                return Ok(Placement { gpus: self, devices: devices.clone() });
            }
            states = self.freed.wait(states).expect("no holder panics");
        }
    }
}

impl Placement<'_> {
    /// What makes a worker see only its own GPU. It picks from any list that the runner inherited.
    pub fn variable(&self) -> Option<(String, String)> {
        if self.devices.len() == self.gpus.machine.devices.len() {
            return None;
        }
        let (device, names) = (self.devices.start, visibility_variables(self.gpus.machine.runtime.backend));
        let inherited =
            names.iter().find_map(|name| std::env::var(name).ok().filter(|list| !list.is_empty()));
        let entry = inherited.and_then(|list| Some(list.split(',').nth(device)?.trim().to_owned()));
        Some((names[0].to_owned(), entry.unwrap_or_else(|| device.to_string())))
    }

    /// Why one of its GPUs can run nothing more, if that is so.
    pub fn loss(&self) -> Option<String> {
        let states = self.gpus.states.lock().expect("no holder panics");
        states[self.devices.clone()].iter().find_map(|state| state.loss.clone())
    }

    pub fn lose(&self, device: usize, reason: String) {
        self.gpus.states.lock().expect("no holder panics")[device].loss.get_or_insert(reason);
    }
}

impl Drop for Placement<'_> {
    fn drop(&mut self) {
        if let Ok(mut states) = self.gpus.states.lock() {
            states[self.devices.clone()].iter_mut().for_each(|state| state.cases -= 1);
        }
        self.gpus.freed.notify_all();
    }
}
