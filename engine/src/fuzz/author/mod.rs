//! The *author* writes programs. It is a process of its own, because it makes each call on `cpu` as it writes it.
//!
//! So it knows which handles live, which streams are captured and what each buffer holds, and it needs no rule for what
//! a call should give. Arguments come from the description's types, and the call's effect then says whether they are safe.

mod answers;
mod arguments;
mod choosing;
mod data;
mod device;
mod episodes;
mod ledger;
mod menu;
mod objects;
mod rules;
mod sketch;
mod stage;
mod states;
mod touches;
mod writer;

use fastrand::Rng;

use super::draft::Draft;
use super::guide::Guide;
use crate::api::{Function, Release};
use crate::program::Runtime;
use device::Device;
use episodes::Author;
use menu::Menu;
use stage::{HostMemory, Stage};
use writer::Writer;

/// All that decides a program, besides its number.
#[derive(Clone, serde::Serialize, serde::Deserialize)]
pub struct Brief {
    pub seed: u64,
    /// Of the runtime under test.
    pub release: Release,
    /// A `cpu` with as many devices as that.
    pub cpu: Runtime,
    pub functions: Vec<Function>,
    /// With none, all are wanted.
    pub families: Vec<String>,
    pub guide: Guide,
}

pub fn write(brief: &Brief, numbers: &[u64]) -> Result<Vec<Draft>, String> {
    let (device, mut host) = (Device::open(&brief.cpu)?, HostMemory::new());
    let menu = Menu::new(brief.release, &brief.functions, &brief.families, &brief.guide);
    device.bind_a_context();
    let draft = |&number: &u64| {
        let mut random = Rng::with_seed(Rng::with_seed(brief.seed).u64(..) ^ Rng::with_seed(!number).u64(..));
        let devices = if random.u32(..5) == 0 { brief.cpu.cpu_devices.min(2) } else { 1 };
        let stage = Stage::new(&device, &mut host, devices as i32);
        Draft { number, lines: Author::write(Writer::new(stage, &menu, random)) }
    };
    Ok(numbers.iter().map(draft).collect())
}
