//! What a row says about a function, and the macro that turns rows into code.

use super::types::{FatBinary, Kind, RangeDepth};
use super::{Backend, MAX_ARGUMENTS, Status};

/// The library that exports a function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub enum Library {
    Runtime,
    /// libcuda, whose functions need a context bound to the calling thread. HIP keeps them in its runtime.
    Driver,
    /// ROCTX or NVTX.
    Marker,
    /// hipFile or cuFile.
    File,
    /// The C library, which is the same on every back end.
    C,
}

/// What a call does to the order of work.
///
/// At each source and address it touches `size` bytes; or `count` elements of its `value`'s type; or `height` rows
/// of `width` bytes, which lie that end's `pitch` apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    None,
    /// Makes the handle or memory that it outputs.
    Create,
    /// Ends the life of its first argument.
    Destroy,
    /// Queues work on its stream, which reads its sources and writes its addresses.
    Enqueue,
    /// The same, on the default stream and in the synchronous form.
    Transfer,
    /// The same, ordered against the default streams of the two devices that it names as well.
    PeerTransfer,
    /// Takes a place in its stream, and changes no byte. Its source is only named.
    Migrate,
    /// Makes the memory that it outputs, which exists from its stream's position on.
    CreateInStream,
    /// Ends the life of its first argument when its stream gets there.
    DestroyInStream,
    /// Outputs another name for what its other arguments name: an address, a handle for other processes, or a pool.
    Alias,
    /// Makes its pageable memory count as pinned.
    Pin,
    /// Makes the memory that was pinned at its address pageable again.
    Unpin,
    /// Ends the life of all that this process has on the current device, but for memory from pools.
    Reset,
    /// Marks its stream's position with its event.
    Record,
    /// Makes its stream wait for its event, or for a word of memory.
    Wait,
    /// Success means that its stream or event, or with neither the device, has finished.
    HostSync,
}

#[derive(Debug)]
pub struct Row {
    pub(super) hip: &'static str,
    pub(super) cuda: &'static str,
    pub library: Library,
    pub parameters: &'static [(&'static str, Kind)],
    pub effect: Effect,
    /// The name of the type that it returns.
    pub result: &'static str,
    pub(super) thunk: Thunk,
}

impl Row {
    /// The function's name on a back end, if it has one.
    pub fn symbol(&self, backend: Backend) -> Option<String> {
        Some(backend.spell(self.hip, self.cuda)).filter(|symbol| symbol != "none")
    }
}

/// Calls the function at an address with a row's signature.
pub(super) type Thunk = unsafe fn(usize, &[u64; MAX_ARGUMENTS]) -> Returned;

/// Every way that a function reports back, in one shape.
#[derive(Clone, Copy, Debug)]
pub struct Returned {
    pub status: Status,
    /// A returned handle or count; otherwise zero.
    pub value: u64,
}

impl From<Status> for Returned {
    fn from(status: Status) -> Self {
        Self { status, value: 0 }
    }
}

impl From<()> for Returned {
    fn from((): ()) -> Self {
        Status::SUCCESS.into()
    }
}

impl From<RangeDepth> for Returned {
    fn from(_: RangeDepth) -> Self {
        Status::SUCCESS.into()
    }
}

impl From<FatBinary> for Returned {
    fn from(handle: FatBinary) -> Self {
        Self { status: Status::SUCCESS, value: handle.0 as u64 }
    }
}

/// Expands each row into a [`Function`](super::Function), its [`Row`], its pointer type and its thunk.
macro_rules! rows {
    ($(
        $name:ident = $library:ident($hip:ident, $cuda:ident) $effect:ident
            ($($parameter:ident: $type:ty),*) -> $result:ty;
    )*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
        #[allow(clippy::enum_variant_names, reason = "they follow the vendors' names")]
        pub enum Function {
            $($name,)*
        }

        /// Each function's pointer type, which holds `cpu` to the row.
        pub mod signature {
            use super::*;

            $(pub type $name = unsafe extern "C" fn($($type),*) -> $result;)*
        }

        impl Function {
            pub const ALL: &[Self] = &[$(Self::$name,)*];

            pub fn row(self) -> &'static Row {
                &ROWS[self as usize]
            }
        }

        static ROWS: &[Row] = &[$(Row {
            hip: stringify!($hip),
            cuda: stringify!($cuda),
            library: Library::$library,
            parameters: &[$((stringify!($parameter), <$type as Parameter>::KIND)),*],
            effect: Effect::$effect,
            result: stringify!($result),
            thunk: |address, &[$($parameter,)* ..]| {
                // SAFETY: `Entry::call` passes on its caller's promise of this signature and these arguments.
                unsafe {
                    let function = std::mem::transmute::<usize, signature::$name>(address);
                    function($(<$type as Parameter>::from_word($parameter)),*).into()
                }
            },
        },)*];

        #[cfg(all(test, feature = "check-hip-rows"))]
        super::hip_check::bind_rows! { $($name $hip($($parameter),*) -> $result;)* }
    };
}

pub(super) use rows;
