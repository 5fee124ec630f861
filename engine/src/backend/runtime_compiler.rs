//! hipRTC and NVRTC, whose interfaces differ only in their names.

use std::collections::BTreeSet;
use std::ffi::{CStr, CString, c_char, c_void};
use std::path::{Path, PathBuf};

use super::library::SharedLibrary;
use super::{Compiled, Toolchain, Unit, compiler_log, file_identity, installation, language, signature};
use crate::api::Backend;
use crate::program::{BuildError, BuiltEntry, Target, VendorCompiler};

const SUCCESS: i32 = 0;
const INVALID_OPTION: i32 = 5;
const COMPILATION_FAILED: i32 = 6;
/// hipRTC, and the library that compiles for it, add what these hold to their options.
const OPTION_VARIABLES: [&str; 3] =
    ["HIPRTC_COMPILE_OPTIONS_APPEND", "HIPRTC_LINK_OPTIONS_APPEND", "AMD_COMGR_DRIVER_OPTIONS_APPEND"];

pub(super) struct RuntimeCompiler<'a> {
    pub backend: Backend,
    pub settings: &'a VendorCompiler,
    pub target: &'a Target,
}

impl RuntimeCompiler<'_> {
    fn library(&self) -> Result<&Path, BuildError> {
        self.settings.library.as_deref().map_err(|reason| BuildError::Unavailable(reason.clone()))
    }

    fn options(&self) -> Vec<String> {
        let flag = if self.backend == Backend::Hip { "--offload-arch" } else { "--gpu-architecture" };
        let clock = self.target.clock_kilohertz.map(|rate| format!("-DWALL_CLOCK_KHZ={rate}"));
        [format!("{flag}={}", self.target.name)].into_iter().chain(clock).collect()
    }

    /// CUDA 13 keeps its C++ library in a folder of its own.
    fn toolkit_folders(&self) -> impl Iterator<Item = PathBuf> {
        self.settings
            .headers
            .iter()
            .flat_map(|folder| [folder.clone(), folder.join("cccl")])
            .filter(|it| it.is_dir())
    }

    fn headers(&self, unit: &Unit) -> Vec<(&'static str, &'static str)> {
        let toolkit = self.settings.headers.as_deref();
        let folders = || [unit.folder()].into_iter().chain(unit.settings.include_folders());
        language::headers(self.backend, |name| {
            folders()
                .chain(toolkit.filter(|_| language::prefers_the_toolkits(self.backend, name)))
                .any(|folder| folder.join(name).is_file())
        })
    }

    fn build<'a>(
        &self,
        interface: &'a Interface,
        unit: &Unit,
        carriers: &[String],
    ) -> Result<Program<'a>, BuildError> {
        // hipRTC writes the source to a temporary file of this name. NVRTC looks for includes beside it.
        let name = if self.backend == Backend::Hip { "kernel.hip".to_owned() } else { unit.name() };
        let source = language::preamble_text(self.backend) + &unit.source();
        let program = Program::create(interface, &source, &name, &self.headers(unit))?;
        // hipRTC refuses a name that it is given twice.
        for name in BTreeSet::from_iter(unit.entries.iter().chain(carriers)) {
            program.add_name(name)?;
        }
        let mut options = self.options();
        // NVRTC refuses a second standard.
        if !unit.settings.options.iter().any(|option| option.trim_start_matches('-').starts_with("std")) {
            options.push("-std=c++17".to_owned());
        }
        options.push(format!("-I{}", unit.folder().display()));
        options.extend_from_slice(&unit.settings.options);
        options.extend(self.toolkit_folders().map(|folder| format!("-I{}", folder.display())));
        let status = program.compile(options)?;
        if status == SUCCESS {
            return Ok(program);
        }
        let log = program.log()?;
        Err(match status {
            COMPILATION_FAILED if log.contains(language::NEEDS_CUDAS_HEADERS) => BuildError::Unavailable(
                "a kernel uses cooperative groups, which need the headers of this version of CUDA: \
                 install them, or set CUDA_PATH to the folder that holds `include`"
                    .to_owned(),
            ),
            COMPILATION_FAILED => compiler_log::rejection(unit, &log),
            INVALID_OPTION if !unit.settings.options.is_empty() => compiler_log::rejection(unit, &log),
            _ => {
                let reason = format!("{}\n{log}", interface.describe("CompileProgram", status));
                BuildError::Unavailable(reason.trim_end().to_owned())
            }
        })
    }
}

impl Toolchain for RuntimeCompiler<'_> {
    fn identity(&self) -> Result<String, BuildError> {
        let files = [self.library()?].into_iter().chain(self.settings.parts.iter().map(PathBuf::as_path));
        let files = files
            .chain(self.settings.headers.as_deref())
            .map(file_identity)
            .collect::<Result<Vec<_>, _>>()?;
        let appended =
            OPTION_VARIABLES.map(|name| std::env::var_os(name).filter(|_| self.backend == Backend::Hip));
        Ok(format!("{files:?} {:?} {appended:?} {}", self.options(), language::identity(self.backend)))
    }

    fn compile(&self, unit: &Unit) -> Result<Compiled, BuildError> {
        let interface = Interface::open(self.backend, self.library()?)?;
        let carriers: Vec<_> = unit.entries.iter().map(|entry| signature::name_expression(entry)).collect();
        let described = self.build(&interface, unit, &carriers)?;
        // The carriers are kernels, and would make every load of the image slower.
        let program = if carriers.is_empty() { described } else { self.build(&interface, unit, &[])? };
        let image = program.output(if self.backend == Backend::Hip { "Code" } else { "CUBIN" })?;
        let entries = unit.entries.iter().map(|entry| {
            // hipRTC compiles the name of a `__device__` function, but does not lower it.
            let symbol = program.lowered(entry).map_err(|_| BuildError::NoSuchEntry(entry.clone()))?;
            let carrier = described.lowered(&signature::name_expression(entry))?;
            let unreadable =
                || BuildError::Unavailable(format!("cannot read parameter types from {carrier}"));
            Ok(BuiltEntry { symbol, parameters: Some(signature::decode(&carrier).ok_or_else(unreadable)?) })
        });
        Ok(Compiled { image, entries: entries.collect::<Result<_, _>>()? })
    }
}

struct Interface {
    library: SharedLibrary,
    prefix: &'static str,
}

/// Calls the function of this name, after its vendor's prefix, and gives its status.
macro_rules! call {
    ($interface:expr, $name:expr, $($argument:expr => $type:ty),*) => {{
        let symbol = format!("{}{}", $interface.prefix, $name);
        let function = $interface.library.function::<unsafe extern "C" fn($($type),*) -> i32>(&symbol);
        function.map_err(BuildError::Unavailable)?($($argument),*)
    }};
}

impl Interface {
    fn open(backend: Backend, path: &Path) -> Result<Self, BuildError> {
        let library = SharedLibrary::open(path).map_err(BuildError::Unavailable)?;
        crate::os::loader::look_for_companions_of(path);
        let interface = Self { library, prefix: if backend == Backend::Hip { "hiprtc" } else { "nvrtc" } };
        if backend == Backend::Cuda {
            let (mut major, mut minor) = (0, 0);
            // SAFETY: the signature is that of nvrtc.h.
            unsafe { call!(interface, "Version", &mut major => *mut i32, &mut minor => *mut i32) };
            // NVRTC asks the loader for this by name, and says so itself if it is not there either.
            let builtins = installation::nvrtc_builtins(major, minor);
            let _ = SharedLibrary::open(&interface.library.real_path().with_file_name(builtins));
        }
        Ok(interface)
    }

    fn check(&self, name: &str, status: i32) -> Result<(), BuildError> {
        if status == SUCCESS { Ok(()) } else { Err(BuildError::Unavailable(self.describe(name, status))) }
    }

    fn describe(&self, name: &str, status: i32) -> String {
        format!("{}{name} in {} gave status {status}", self.prefix, self.library.path.display())
    }
}

type Handle = *mut c_void;
type Text = *const c_char;

/// Never destroyed, as the helper process ends after one request.
#[derive(Clone, Copy)]
struct Program<'a> {
    interface: &'a Interface,
    handle: Handle,
}

impl<'a> Program<'a> {
    fn create(
        interface: &'a Interface,
        source: &str,
        name: &str,
        headers: &[(&str, &str)],
    ) -> Result<Self, BuildError> {
        let (source, name) = (c_string(source)?, c_string(name)?);
        let header_names = TextArray::new(headers.iter().map(|(name, _)| *name))?;
        let header_texts = TextArray::new(headers.iter().map(|(_, text)| *text))?;
        let mut handle = std::ptr::null_mut();
        // SAFETY: the signature is that of both vendors' headers, and the call copies the texts.
        let status = unsafe {
            call!(interface, "CreateProgram", &mut handle => *mut Handle, source.as_ptr() => Text,
                name.as_ptr() => Text, header_names.count() => i32, header_texts.as_ptr() => *const Text,
                header_names.as_ptr() => *const Text)
        };
        interface.check("CreateProgram", status).map(|()| Self { interface, handle })
    }

    fn add_name(&self, expression: &str) -> Result<(), BuildError> {
        let expression = c_string(expression)?;
        // SAFETY: the signature is that of both vendors' headers, and the call copies the text.
        let status = unsafe {
            call!(self.interface, "AddNameExpression", self.handle => Handle, expression.as_ptr() => Text)
        };
        self.interface.check("AddNameExpression", status)
    }

    fn compile(&self, options: Vec<String>) -> Result<i32, BuildError> {
        let options = TextArray::new(options.iter().map(String::as_str))?;
        // SAFETY: the signature is that of both vendors' headers.
        Ok(unsafe {
            call!(self.interface, "CompileProgram", self.handle => Handle, options.count() => i32,
                options.as_ptr() => *const Text)
        })
    }

    fn lowered(&self, expression: &str) -> Result<String, BuildError> {
        let expression = c_string(expression)?;
        let mut name = std::ptr::null();
        // SAFETY: the signature is that of both vendors' headers. On success, the program owns a C string.
        unsafe {
            let status = call!(self.interface, "GetLoweredName", self.handle => Handle,
                expression.as_ptr() => Text, &mut name => *mut Text);
            self.interface.check("GetLoweredName", status)?;
            Ok(CStr::from_ptr(name).to_string_lossy().into_owned())
        }
    }

    fn log(&self) -> Result<String, BuildError> {
        Ok(String::from_utf8_lossy(&self.output("ProgramLog")?).trim_end_matches('\0').to_owned())
    }

    /// Reads what a pair of functions such as `GetCodeSize` and `GetCode` give.
    fn output(&self, what: &str) -> Result<Vec<u8>, BuildError> {
        let (get_size, get) = (format!("Get{what}Size"), format!("Get{what}"));
        let mut size = 0;
        // SAFETY: the signature is that of both vendors' headers.
        let status =
            unsafe { call!(self.interface, get_size, self.handle => Handle, &mut size => *mut usize) };
        self.interface.check(&get_size, status)?;
        let mut bytes = vec![0; size];
        // SAFETY: likewise, and the buffer has the size that was asked for.
        let status =
            unsafe { call!(self.interface, get, self.handle => Handle, bytes.as_mut_ptr() => *mut u8) };
        self.interface.check(&get, status).map(|()| bytes)
    }
}

/// A C array of C strings.
struct TextArray {
    pointers: Vec<Text>,
    _owners: Vec<CString>,
}

impl TextArray {
    fn new<'a>(texts: impl Iterator<Item = &'a str>) -> Result<Self, BuildError> {
        let owners = texts.map(c_string).collect::<Result<Vec<_>, _>>()?;
        Ok(Self { pointers: owners.iter().map(|text| text.as_ptr()).collect(), _owners: owners })
    }

    fn count(&self) -> i32 {
        self.pointers.len() as i32
    }

    fn as_ptr(&self) -> *const Text {
        self.pointers.as_ptr()
    }
}

fn c_string(text: &str) -> Result<CString, BuildError> {
    CString::new(text).map_err(|_| BuildError::Rejected {
        message: "the kernel holds a NUL character".to_owned(),
        position: None,
        log: String::new(),
    })
}
