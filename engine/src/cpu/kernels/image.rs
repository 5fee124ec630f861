//! A loaded shared object, and the table of kernels that `prelude/launch.h` gives it.

use std::collections::BTreeMap;
use std::ffi::{CStr, c_char};
use std::ops::Range;
use std::sync::atomic::AtomicI32;
use std::sync::{Arc, Mutex};

use object::{Object, ObjectSymbol, SymbolKind};

use super::fiber::Fiber;
use super::thread_storage;
use crate::api::Status;
use crate::cpu::limits::MAX_SHARED_BYTES;
use crate::cpu::result::Result;
use crate::os::{self, SharedObject};

/// The table's symbol. Its number changes with any struct that `launch.h` shares with this back end.
pub const KERNEL_TABLE: &CStr = c"scenario_runner_kernels_2";

/// An image that takes the place of a GPU's. It has any kernel, which does nothing, and any variable.
pub const STAND_IN: &CStr = c"scenario-runner: any kernel, which does nothing";
const STAND_IN_VARIABLE_BYTES: usize = 16 << 20;

/// What only a DLL has. `prelude/dll.h` declares both.
pub const VARIABLE_TABLE: &CStr = c"scenario_runner_variables";
const THREAD_STORAGE: &CStr = c"scenario_runner_thread_storage";

/// `Variable` in `dll.h`. The table ends with one that has no name.
#[repr(C)]
struct Variable {
    name: *const c_char,
    address: usize,
    size: usize,
}

/// `Kernel` in `launch.h`. The table ends with one that has no name.
#[repr(C)]
struct Descriptor {
    name: *const c_char,
    run: unsafe extern "C" fn(&Fiber),
    /// The size and alignment of each, ended by a size of zero.
    parameters: *const [u32; 2],
    warp_size: u32,
}

/// One load of an image, with globals of its own.
pub struct Image {
    kernels: Vec<Entry>,
    globals: Mutex<Globals>,
    /// A stand-in has none.
    object: Option<SharedObject>,
}

pub struct Entry {
    pub name: Box<CStr>,
    /// A stand-in has nothing to run.
    pub run: Option<unsafe extern "C" fn(&Fiber)>,
    /// The bytes of each in a block of arguments, where it is aligned as in a struct.
    pub parameters: Vec<Range<usize>>,
    pub warp_size: usize,
    pub max_dynamic_shared: AtomicI32,
    pub carveout: AtomicI32,
    /// Zero until it has been looked up by its host stub.
    pub handle: Mutex<usize>,
}

impl Entry {
    fn empty(name: &CStr) -> Self {
        Self {
            name: name.into(),
            run: None,
            parameters: Vec::new(),
            warp_size: 0,
            max_dynamic_shared: (MAX_SHARED_BYTES as i32).into(),
            carveout: (-1).into(),
            handle: Mutex::default(),
        }
    }

    pub fn is_a_stand_in(&self) -> bool {
        self.run.is_none()
    }

    /// The size of a block of arguments.
    pub fn argument_bytes(&self) -> usize {
        self.parameters.last().map_or(0, |last| last.end)
    }
}

/// The addresses of each variable.
type Globals = BTreeMap<Vec<u8>, Range<usize>>;

/// A kernel, which keeps its image loaded.
#[derive(Clone)]
pub struct Code {
    image: Arc<Image>,
    pub index: usize,
}

impl Code {
    pub fn entry(&self) -> &Entry {
        &self.image.kernels[self.index]
    }
}

impl Image {
    pub fn load(bytes: &[u8]) -> Result<Arc<Self>> {
        if bytes == STAND_IN.to_bytes() {
            return Ok(Arc::new(Self {
                kernels: vec![Entry::empty(c"skipped")],
                globals: Mutex::default(),
                object: None,
            }));
        }
        let object = SharedObject::load(bytes).map_err(|error| match error.kind() {
            std::io::ErrorKind::InvalidData => Status::INVALID_IMAGE,
            _ => Status::OPERATING_SYSTEM,
        })?;
        let table = object.symbol(KERNEL_TABLE).ok_or(Status::INVALID_IMAGE)?;
        let globals = match object.symbol(VARIABLE_TABLE) {
            // SAFETY: only the toolchain defines that symbol.
            Some(variables) => unsafe { read_variables(variables.cast()) },
            None => read_globals(bytes, table as usize).unwrap_or_default(),
        };
        if let Some(hook) = object.symbol(THREAD_STORAGE) {
            // SAFETY: it is a variable of that type, and no kernel has run yet.
            unsafe { hook.cast_mut().cast::<thread_storage::Locate>().write(thread_storage::locate) };
        }
        // SAFETY: only `launch.h` defines that symbol.
        let kernels = unsafe { read_table(table.cast()) };
        Ok(Arc::new(Self { kernels, globals: globals.into(), object: Some(object) }))
    }

    pub fn global(&self, name: &CStr) -> Option<Range<usize>> {
        let mut globals = self.globals.lock().ok()?;
        if self.object.is_none() {
            globals.entry(name.to_bytes().to_vec()).or_insert_with(|| {
                let bytes = vec![0u8; STAND_IN_VARIABLE_BYTES].leak().as_mut_ptr_range();
                bytes.start as usize..bytes.end as usize
            });
        }
        globals.get(name.to_bytes()).cloned()
    }

    /// # Safety
    /// `start` must point at a whole shared object, or at other bytes that end with a NUL.
    pub unsafe fn load_unsized(start: usize) -> Result<Arc<Self>> {
        // SAFETY: the caller's promise is the same.
        Self::load(unsafe {
            os::shared_object_at(start as *const _)
                .unwrap_or_else(|| CStr::from_ptr(start as *const _).to_bytes())
        })
    }

    pub fn find(self: &Arc<Self>, name: &CStr) -> Option<Code> {
        let index = self.kernels.iter().position(|kernel| kernel.is_a_stand_in() || *kernel.name == *name)?;
        Some(Code { image: Arc::clone(self), index })
    }
}

/// # Safety
/// `table` must be laid out and ended as [`Descriptor`] says.
unsafe fn read_table(table: *const Descriptor) -> Vec<Entry> {
    // SAFETY: each walk stops at its list's end, and of the last descriptor only the name is read.
    unsafe {
        let descriptors = (0..).map(|index| table.add(index)).take_while(|&kernel| !(*kernel).name.is_null());
        let entry = |kernel: *const Descriptor| {
            let layouts = (0..).map(|index| (*(*kernel).parameters.add(index)).map(|bytes| bytes as usize));
            let parameters =
                layouts.take_while(|&[size, _]| size != 0).scan(0usize, |end, [size, alignment]| {
                    let start = end.next_multiple_of(alignment);
                    *end = start + size;
                    Some(start..*end)
                });
            Entry {
                run: Some((*kernel).run),
                parameters: parameters.collect(),
                warp_size: (*kernel).warp_size as usize,
                ..Entry::empty(CStr::from_ptr((*kernel).name))
            }
        };
        descriptors.map(entry).collect()
    }
}

/// # Safety
/// `table` must be laid out and ended as [`Variable`] says.
unsafe fn read_variables(table: *const Variable) -> Globals {
    // SAFETY: the walk stops at the table's end.
    unsafe {
        let variables = (0..).map(|index| &*table.add(index)).take_while(|it| !it.name.is_null());
        variables
            .map(|it| (CStr::from_ptr(it.name).to_bytes().to_vec(), it.address..it.address + it.size))
            .collect()
    }
}

/// In an ELF file they are hidden from the loader, so each is placed by its distance from the table of kernels.
fn read_globals(bytes: &[u8], table: usize) -> Option<Globals> {
    let file = object::File::parse(bytes).ok()?;
    let base = table - file.symbol_by_name_bytes(KERNEL_TABLE.to_bytes())?.address() as usize;
    let variables = file.symbols().filter(|symbol| symbol.kind() == SymbolKind::Data && symbol.size() > 0);
    let place = |symbol: object::Symbol| {
        let start = base + symbol.address() as usize;
        Some((symbol.name_bytes().ok()?.to_vec(), start..start + symbol.size() as usize))
    };
    variables.map(place).collect()
}
