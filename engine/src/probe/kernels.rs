//! Builds each image once: from memory, else from the cache, else in the helper process.

use std::collections::HashMap;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::cache::{Cache, Key};
use super::twins::Twins;
use super::{includes, request};
use crate::api::Backend;
use crate::backend::{self, Compiled, Unit, members};
use crate::cpu;
use crate::program::{BuildError, Built, BuiltEntry, Code, Compiler, Image, Machine, Target, Twin, builtin};

type Outcome = Result<Arc<Built>, BuildError>;
type Pending = Arc<OnceLock<Outcome>>;

/// Which devices an image is built for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Devices {
    /// This one, and those that are like it.
    Like(usize),
    All,
}

/// The compiler for one machine.
pub struct Kernels {
    machine: Machine,
    outcomes: Mutex<HashMap<(Image, Devices), Pending>>,
    /// Only for a simulated machine.
    twins: Option<Twins>,
}

impl Kernels {
    pub fn new(machine: &Machine) -> Self {
        let twins = machine.runtime.simulation.is_some().then(Twins::new);
        Self { machine: machine.clone(), outcomes: Mutex::default(), twins }
    }

    fn targets(&self) -> &[Target] {
        self.machine.compiler.as_ref().map_or(&[], |compiler| &compiler.targets)
    }

    /// The first device of each architecture.
    fn unlike_devices(&self) -> Vec<usize> {
        let targets = self.targets();
        let is_first_of_its_kind =
            |&device: &usize| targets[..device].iter().all(|it| it.name != targets[device].name);
        (0..targets.len()).filter(is_first_of_its_kind).collect()
    }

    fn build_once(&self, image: &Image, devices: Devices) -> Outcome {
        // The map is unlocked while compiling, so only those who want this image wait for it.
        let outcome = {
            let mut outcomes = self.outcomes.lock().unwrap_or_else(PoisonError::into_inner);
            Arc::clone(outcomes.entry((image.clone(), devices)).or_default())
        };
        let build = || match devices {
            Devices::Like(device) => self.build_anew(image, device).map(Arc::new),
            Devices::All => self.combine(image),
        };
        outcome.get_or_init(build).clone()
    }

    fn build_anew(&self, image: &Image, device: usize) -> Result<Built, BuildError> {
        match &image.code {
            Code::Builtin(name) => self.builtin(name, &image.entries, device),
            Code::Source { text, path, settings } => {
                self.compile(&Unit { text, path, settings, entries: &image.entries }, device)
            }
            Code::Binary(path) if self.needs_a_stand_in(path) => {
                let stand_in = Compiled { image: cpu::STAND_IN.to_bytes().to_vec(), entries: Vec::new() };
                binary(&Cache::of_user()?.store(None, stand_in)?.path, &image.entries)
            }
            Code::Binary(path) => binary(path, &image.entries),
        }
    }

    fn needs_a_stand_in(&self, binary: &Path) -> bool {
        let runtime = &self.machine.runtime;
        let mut start = Vec::new();
        runtime.backend == Backend::Cpu
            && runtime.skips_binary_kernels
            && File::open(binary).and_then(|file| file.take(4096).read_to_end(&mut start)).is_ok()
            && backend::is_for_a_gpu(&start)
    }

    /// Builds the image for each architecture, and joins the results in one file.
    fn combine(&self, image: &Image) -> Outcome {
        let first = self.build(image)?;
        let (targets, devices) = (self.targets(), self.unlike_devices());
        if devices.len() < 2 || matches!(image.code, Code::Binary(_)) {
            return Ok(first);
        }
        let mut images = Vec::new();
        for device in devices {
            let built = self.build_once(image, Devices::Like(device)).map_err(|error| match error {
                BuildError::Rejected { message, log, .. } => BuildError::Unavailable(format!(
                    "this case can use device {device}, and a kernel does not compile for its {}: {message}\n{log}",
                    targets[device].name
                )),
                other => other,
            })?;
            images.push((&targets[device], contents(&built)?));
        }
        let image = backend::combine(self.machine.runtime.backend, &images);
        Cache::of_user()?.store(None, Compiled { image, entries: first.entries.clone() }).map(Arc::new)
    }

    fn builtin(&self, name: &str, entries: &[String], device: usize) -> Result<Built, BuildError> {
        let builtin = builtin::find(name).ok_or_else(|| BuildError::NoSuchEntry(name.to_owned()))?;
        if let Some(unknown) = entries.iter().find(|entry| *entry != name) {
            return Err(BuildError::NoSuchEntry(unknown.clone()));
        }
        let path = PathBuf::from(format!("<built-in>/{name}.hip"));
        // Asking a vendor's compiler for the signature would add a second kernel to the image.
        let asked =
            if self.machine.runtime.backend == Backend::Cpu { vec![name.to_owned()] } else { Vec::new() };
        let unit = Unit { text: builtin.source, path: &path, settings: &Default::default(), entries: &asked };
        let built = self.compile(&unit, device)?;
        let entry = BuiltEntry { symbol: name.to_owned(), parameters: Some(builtin.signature()) };
        Ok(Built { entries: vec![entry; entries.len()], ..built })
    }

    fn compile(&self, unit: &Unit, device: usize) -> Result<Built, BuildError> {
        let toolchain = backend::toolchain(&self.machine, device).identity()?;
        let cache = Cache::of_user()?;
        let key = key(&toolchain, unit);
        if let Some(built) = key.and_then(|key| cache.find(key)) {
            return Ok(built);
        }
        let compiled = request::compile(&self.machine, device, unit)?;
        // If a header was edited meanwhile, nobody knows which version the compiler read.
        cache.store(key.filter(|_| key == self::key(&toolchain, unit)), compiled)
    }
}

impl Compiler for Kernels {
    fn build(&self, image: &Image) -> Outcome {
        self.build_once(image, Devices::Like(0))
    }

    fn build_for_every_device(&self, image: &Image) -> Outcome {
        self.build_once(image, Devices::All)
    }

    fn twins(&self, image: &Image, of_every_device: bool) -> Result<Vec<Twin>, BuildError> {
        let Some(twins) = self.twins.as_ref().filter(|_| !matches!(image.code, Code::Binary(_))) else {
            return Ok(Vec::new());
        };
        let twin = |device| {
            let built = self.build_once(image, Devices::Like(device))?;
            twins.of(image, &built.entries, &contents(&built)?)
        };
        if of_every_device { self.unlike_devices() } else { vec![0] }.into_iter().map(twin).collect()
    }
}

fn contents(built: &Built) -> Result<Vec<u8>, BuildError> {
    std::fs::read(&built.path)
        .map_err(|error| BuildError::Unavailable(format!("cannot read {}: {error}", built.path.display())))
}

/// There is none when the headers that the text includes cannot be told.
fn key(toolchain: &str, unit: &Unit) -> Option<Key> {
    let included = includes::read_all(unit)?;
    Key::of(&(
        env!("CARGO_PKG_VERSION"),
        toolchain,
        unit.source(),
        members::TEMPLATE,
        unit.entries,
        &unit.settings,
        included,
    ))
}

fn binary(path: &Path, symbols: &[String]) -> Result<Built, BuildError> {
    let path = std::path::absolute(path)
        .map_err(|error| BuildError::Unavailable(format!("cannot locate {}: {error}", path.display())))?;
    let entries = symbols.iter().map(|symbol| BuiltEntry { symbol: symbol.clone(), parameters: None });
    Ok(Built { path, entries: entries.collect() })
}
