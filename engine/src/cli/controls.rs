//! The runtimes that `shrink` and `fuzz` compare the one under test with.

use std::num::NonZeroUsize;
use std::path::Path;
use std::time::Instant;

use super::ending::complain;
use crate::api::Backend;
use crate::outcome::Exit;
use crate::plan::{Pose, Settings};
use crate::probe::{self, Kernels};
use crate::program::{Machine, Runtime};
use crate::shrink::{Lab, Others};
use crate::supervisor::default_jobs;
use crate::trials::Trials;

pub struct Controls {
    cpu: Machine,
    /// That of `--against LIBRARY`.
    library: Option<Machine>,
    /// For the runtime under test, and for the others, which read its facts.
    settings: [Settings; 2],
}

/// The same, each with its compiler.
pub struct Labs<'a> {
    controls: &'a Controls,
    tested: (&'a Machine, &'a Kernels),
    cpu_compiler: Kernels,
    library_compiler: Option<Kernels>,
}

impl Controls {
    /// Of the settings, only those count that a file which stands alone can have.
    pub fn open(against: &Path, tested: &Machine, asked: &Settings) -> Result<Self, Exit> {
        let settings = |pose| Settings {
            seed: asked.seed,
            timeout_multiplier: asked.timeout_multiplier,
            allowed_paths: asked.allowed_paths.clone(),
            pose,
            ..Settings::default()
        };
        Ok(Self {
            cpu: probe::machine(&cpu_like(tested)).map_err(|cause| complain(Exit::Error, cause))?,
            library: (against.as_os_str() != "cpu").then(|| open_control(against, tested)).transpose()?,
            settings: [Pose::Never, Pose::Like(tested.clone().into())].map(settings),
        })
    }

    /// The one that was asked for.
    pub fn machine(&self) -> &Machine {
        self.library.as_ref().unwrap_or(&self.cpu)
    }

    pub fn beside<'a>(&'a self, tested: &'a Machine, compiler: &'a Kernels) -> Labs<'a> {
        let (cpu_compiler, library_compiler) =
            (Kernels::new(&self.cpu), self.library.as_ref().map(Kernels::new));
        Labs { controls: self, tested: (tested, compiler), cpu_compiler, library_compiler }
    }
}

impl Labs<'_> {
    /// That of the runtime under test, and the others. `path` is where a result will be kept.
    pub fn all<'a>(
        &'a self,
        path: &'a Path,
        pauses: Option<u64>,
        jobs: Option<NonZeroUsize>,
        deadline: Option<Instant>,
    ) -> (Lab<'a>, Others<'a>) {
        let Controls { cpu, library, settings } = self.controls;
        let ([own, posed], (tested, compiler)) = (settings.each_ref(), self.tested);
        let lab = |machine: &'a Machine, compiler: &'a Kernels, settings: &'a Settings| Lab {
            trials: Trials { machine, compiler, deadline },
            settings,
            path,
            pauses,
            jobs: jobs.unwrap_or_else(|| usual_jobs(machine)),
        };
        let library = library.as_ref().zip(self.library_compiler.as_ref());
        let others = Others {
            cpu: lab(cpu, &self.cpu_compiler, posed),
            library: library.map(|(it, compiler)| lab(it, compiler, posed)),
        };
        (lab(tested, compiler, own), others)
    }
}

/// With as many devices as the machine, and warps of its size.
fn cpu_like(machine: &Machine) -> Runtime {
    let has_wide_warps = machine.devices.first().is_some_and(|device| device.arch.starts_with("gfx9"));
    let warp_size = if has_wide_warps { 64 } else { machine.runtime.cpu_warp_size };
    Runtime { skips_binary_kernels: true, ..Runtime::cpu(machine.devices.len() as u32, warp_size) }
}

/// A build of the same runtime is likeliest. It shares the simulated device, if there is one.
fn open_control(library: &Path, tested: &Machine) -> Result<Machine, Exit> {
    let mut backends = vec![Backend::Hip, Backend::Cuda];
    backends.retain(|&backend| backend == Backend::Hip || tested.runtime.simulation.is_none());
    backends.sort_by_key(|&backend| backend != tested.runtime.backend);
    let mut causes = Vec::new();
    for backend in backends {
        match probe::machine(&Runtime {
            backend,
            library: Some(library.to_owned()),
            ..tested.runtime.clone()
        }) {
            Ok(machine) => return Ok(machine),
            Err(cause) => causes.push(cause),
        }
    }
    Err(complain(
        Exit::Error,
        format_args!("--against {} is no runtime here: {}", library.display(), causes[0]),
    ))
}

fn usual_jobs(machine: &Machine) -> NonZeroUsize {
    let jobs = match machine.runtime.has_real_gpus() {
        true => NonZeroUsize::new(default_jobs(machine)),
        false => std::thread::available_parallelism().ok(),
    };
    jobs.unwrap_or(NonZeroUsize::MIN)
}
