//! Asks a vendor's runtime what it is and which devices it has, without creating a context.

use std::ffi::{CStr, c_char};

use super::installation::Installation;
use super::library::{Libraries, SharedLibrary};
use super::simulation;
use crate::api::constants::{Constant, attribute};
use crate::api::{Backend, Function, Status, dotted};
use crate::program::{Device, Machine, Runtime, Target, VendorCompiler};

/// `hipDeviceAttributeWallClockRate`, in kilohertz.
const HIP_WALL_CLOCK_RATE: i32 = 10_017;

/// `hipDeviceProp_tR0600`, of which only `gcnArchName` is read.
#[repr(C, align(8))]
struct HipProperties {
    before: [u8; 1160],
    target: [u8; 256],
    after: [u8; 56],
}

/// Loads the runtime into this process. The error says why the back end cannot be used.
pub fn survey(runtime: &Runtime) -> Result<Machine, String> {
    let installation = Installation::of(runtime.backend).ok_or("cpu has no library to survey")?;
    let libraries = Libraries::open(installation, runtime.library.as_deref())?;
    let survey =
        Survey { backend: runtime.backend, driver: libraries.driver()?, runtime: &libraries.runtime };

    let version = survey.runtime_version()?;
    if !installation.majors.contains(&(version / 100)) {
        let supported: Vec<String> = installation.majors.iter().rev().map(u32::to_string).collect();
        let (path, supported) = (libraries.runtime.path.display(), supported.join(" and "));
        return Err(format!("{path} is version {}, and only {supported} are supported", dotted(version)));
    }
    let devices: Result<Vec<_>, _> = survey
        .device_count(version)
        .and_then(|count| (0..count).map(|ordinal| survey.device(ordinal)).collect());
    let devices = match &runtime.simulation {
        Some(asked) => simulation::confirm(asked, &libraries.runtime.path, devices),
        None => devices,
    }?;
    let ordinals = 0..devices.len() as i32;
    // A build of HIP takes the device's headers from the installation that the environment names.
    let is_build_tree = runtime.simulation.is_some() && runtime.library.is_some();

    let compiler = libraries.companion(&installation.compiler, &[version / 100]);
    let mut files = vec![libraries.runtime.real_path(), survey.driver.real_path()];
    files.extend(compiler.iter().map(SharedLibrary::real_path));
    files.dedup();
    Ok(Machine {
        runtime: Runtime { library: Some(libraries.runtime.path.clone()), ..runtime.clone() },
        runtime_version: version,
        libraries: files,
        devices,
        compiler: Some(VendorCompiler {
            parts: compiler
                .iter()
                .flat_map(|library| installation.parts_of_compiler(&library.real_path()))
                .collect(),
            library: compiler.map(|library| library.path),
            headers: installation.headers(&libraries.runtime.real_path(), version / 100),
            targets: ordinals.map(|ordinal| survey.target(ordinal)).collect::<Result<_, _>>()?,
        }),
        warnings: Vec::from_iter(
            installation.doubt(&libraries.runtime.real_path()).filter(|_| !is_build_tree),
        ),
    })
}

struct Survey<'a> {
    backend: Backend,
    runtime: &'a SharedLibrary,
    driver: SharedLibrary,
}

impl Survey<'_> {
    fn runtime_version(&self) -> Result<u32, String> {
        self.version(self.pick("hipRuntimeGetVersion", "cudaRuntimeGetVersion"))
    }

    /// Major × 100 + minor.
    fn version(&self, symbol: &str) -> Result<u32, String> {
        let mut number = 0;
        // SAFETY: each function that gives a version takes the address of an `int`.
        let status = unsafe { self.runtime.function::<Query>(symbol)?(&mut number) };
        self.check(symbol, status)?;
        let number = number as u32;
        Ok(self.pick(number / 100_000, number / 1000 * 100 + number % 1000 / 10))
    }

    fn device_count(&self, version: u32) -> Result<i32, String> {
        let symbol = self.symbol(Function::GetDeviceCount);
        let mut count = 0;
        // SAFETY: it takes the address of an `int`.
        let status = unsafe { self.runtime.function::<Query>(&symbol)?(&mut count) };
        let answer = match status {
            Status::SUCCESS if count > 0 => return Ok(count),
            Status::SUCCESS => format!("a count of {count}"),
            _ => status.describe(self.backend),
        };
        let cause = match status {
            Status::SUCCESS | Status::NO_DEVICE => "no device".to_owned(),
            Status::INSUFFICIENT_DRIVER => {
                let driver = self.version(self.pick("hipDriverGetVersion", "cudaDriverGetVersion"))?;
                format!("the driver is for version {}, too old for {}", dotted(driver), dotted(version))
            }
            _ => "the runtime did not start".to_owned(),
        };
        Err(format!("{cause}: {symbol} in {} gave {answer}", self.runtime.path.display()))
    }

    fn device(&self, ordinal: i32) -> Result<Device, String> {
        let mut device = 0;
        let symbol = self.pick("hipDeviceGet", "cuDeviceGet");
        // SAFETY: both take the address of an `int` handle, and an ordinal.
        self.check(symbol, unsafe {
            self.driver.function::<DeviceQuery<i32>>(symbol)?(&mut device, ordinal)
        })?;

        let mut memory = 0;
        let symbol = self.pick("hipDeviceTotalMem", "cuDeviceTotalMem_v2");
        // SAFETY: both take the address of a `size_t`, and a device.
        self.check(symbol, unsafe {
            self.driver.function::<DeviceQuery<usize>>(symbol)?(&mut memory, device)
        })?;

        Ok(Device {
            name: self.text(self.pick("hipDeviceGetName", "cuDeviceGetName"), device)?,
            arch: self.target_name(ordinal)?.split(':').next().unwrap_or_default().to_owned(),
            identity: self
                .text(self.pick("hipDeviceGetPCIBusId", "cuDeviceGetPCIBusId"), device)?
                .to_lowercase(),
            memory: memory as u64,
        })
    }

    /// What a compiler calls the device: `gfx942:sramecc+:xnack-` or `sm_90`.
    fn target_name(&self, ordinal: i32) -> Result<String, String> {
        if self.backend == Backend::Cuda {
            let part = |constant: Constant| self.attribute(constant.value(self.backend) as i32, ordinal);
            let (major, minor) = (attribute::COMPUTE_CAPABILITY_MAJOR, attribute::COMPUTE_CAPABILITY_MINOR);
            return Ok(format!("sm_{}{}", part(major)?, part(minor)?));
        }
        let mut properties = HipProperties { before: [0; _], target: [0; _], after: [0; _] };
        let symbol = "hipGetDevicePropertiesR0600";
        // SAFETY: the suffix of the symbol fixes the struct's layout.
        let status = unsafe { self.runtime.function::<DeviceQuery<_>>(symbol)?(&mut properties, ordinal) };
        self.check(symbol, status)?;
        Ok(until_nul(&properties.target))
    }

    fn target(&self, ordinal: i32) -> Result<Target, String> {
        // A runtime that does not know the rate gives zero, and `device_clock.h` has the usual one.
        let rate =
            if self.backend == Backend::Hip { self.attribute(HIP_WALL_CLOCK_RATE, ordinal)? } else { 0 };
        Ok(Target { name: self.target_name(ordinal)?, clock_kilohertz: (rate > 0).then_some(rate as u32) })
    }

    fn attribute(&self, attribute: i32, ordinal: i32) -> Result<i32, String> {
        let symbol = self.symbol(Function::DeviceGetAttribute);
        let mut value = 0;
        // SAFETY: it takes the address of an `int`, an attribute and an ordinal.
        let status =
            unsafe { self.runtime.function::<AttributeQuery>(&symbol)?(&mut value, attribute, ordinal) };
        self.check(&symbol, status).map(|()| value)
    }

    fn text(&self, symbol: &str, device: i32) -> Result<String, String> {
        let mut buffer = [0_u8; 256];
        let (address, length) = (buffer.as_mut_ptr().cast(), buffer.len() as i32);
        // SAFETY: each function that gives a device's text takes a buffer, its length and the device.
        self.check(symbol, unsafe { self.driver.function::<TextQuery>(symbol)?(address, length, device) })?;
        Ok(until_nul(&buffer))
    }

    fn check(&self, symbol: &str, status: Status) -> Result<(), String> {
        match status {
            Status::SUCCESS => Ok(()),
            _ => Err(format!("{symbol} gave {}", status.describe(self.backend))),
        }
    }

    fn symbol(&self, function: Function) -> String {
        function.label(self.backend)
    }

    fn pick<T>(&self, hip: T, cuda: T) -> T {
        if self.backend == Backend::Hip { hip } else { cuda }
    }
}

type Query = unsafe extern "C" fn(*mut i32) -> Status;
type AttributeQuery = unsafe extern "C" fn(*mut i32, i32, i32) -> Status;
type DeviceQuery<T> = unsafe extern "C" fn(*mut T, i32) -> Status;
type TextQuery = unsafe extern "C" fn(*mut c_char, i32, i32) -> Status;

fn until_nul(bytes: &[u8]) -> String {
    String::from_utf8_lossy(CStr::from_bytes_until_nul(bytes).map_or(bytes, CStr::to_bytes)).into_owned()
}
