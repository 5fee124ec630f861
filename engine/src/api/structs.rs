//! The described structs and unions, and how each vendor lays them out.

use std::sync::OnceLock;

use serde::{Deserialize, Serialize};

use super::abi::Argument;
use super::backend::{Api, Release, TypeNames, Vendor, Versions};
use super::constants;
use super::kinds::{BufferSize, Direction, Type};
use super::memory::Memory;
use super::on_first_use::kept;
use super::scalar::{Number, Scalar};
use super::types::*;

/// What the description calls a union that has no name. Its members count as the struct's own.
const ANONYMOUS: &str = "anonymous";

struct Struct {
    /// One that lies inside another may have none.
    c_names: TypeNames,
    is_union: bool,
    /// HIP's header has sorted the fields of some.
    is_alphabetical_in_hip: bool,
    fields: &'static [Field],
}

pub struct Field {
    pub name: &'static str,
    pub kind: Type,
    /// In each [`Api`].
    c_names: [&'static str; 3],
    /// HIP's that have it, and CUDA's.
    versions: [Option<Versions>; 2],
    /// Whether C has another type of the same size for it.
    pub is_untyped: bool,
    /// Whether it may differ between two runs on one runtime.
    pub is_unsteady: bool,
}

impl Field {
    pub fn is_anonymous(&self) -> bool {
        self.name == ANONYMOUS
    }

    /// Whether it only keeps room, as `reserved1` does.
    pub fn is_padding(&self) -> bool {
        matches!(self.name.trim_end_matches(|letter: char| letter.is_ascii_digit()), "reserved" | "pad")
    }

    /// Whether any vendor calls it so.
    pub fn is_called(&self, name: &str) -> bool {
        self.c_names.contains(&name) && !self.is_anonymous()
    }

    pub fn c_name(&self, api: Api) -> &'static str {
        self.c_names[api as usize]
    }

    /// The path to it under that name, from the path to its struct.
    pub fn path(&self, outer: &str, name: &str) -> String {
        match outer {
            _ if self.is_anonymous() => outer.to_owned(),
            "" => name.to_owned(),
            _ => format!("{outer}.{name}"),
        }
    }
}

/// A struct as one release has it.
pub struct Layout {
    pub size: u32,
    pub(super) alignment: u32,
    /// Each with its offset.
    pub fields: Vec<(&'static Field, u32)>,
}

/// A field that is no struct, however deep it lies.
#[derive(Clone)]
pub struct Leaf {
    /// Such as `location.id`.
    pub path: String,
    /// The same, as each [`Api`] spells it.
    c_paths: [String; 3],
    pub offset: u32,
    pub kind: Type,
    pub field: &'static Field,
}

impl Leaf {
    /// In any vendor's spelling.
    pub fn is_at(&self, path: &str) -> bool {
        self.c_paths.iter().any(|own| own == path)
    }

    /// That element, if it is an array which has it.
    pub fn element(&self, index: u32, release: Release) -> Option<Self> {
        let Type::Array(&kind, length) = self.kind else { return None };
        let indexed = |path: &String| format!("{path}[{index}]");
        (index < length).then(|| Self {
            path: indexed(&self.path),
            c_paths: self.c_paths.each_ref().map(indexed),
            offset: self.offset + index * kind.size(release),
            kind,
            field: self.field,
        })
    }

    pub fn c_path(&self, api: Api) -> &str {
        &self.c_paths[api as usize]
    }
}

/// The generated code also has a Rust struct for each, with the layout that `cpu` has.
macro_rules! structs {
    ($($name:ident = $description:expr,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
        pub enum StructKind {
            $($name,)*
        }

        impl StructKind {
            pub const ALL: &[Self] = &[$(Self::$name,)*];

            fn describer(self) -> fn() -> Struct {
                match self {
                    $(Self::$name => || $description,)*
                }
            }
        }

        $(impl Argument for $name {
            unsafe fn load(word: u64) -> Self {
                // SAFETY: the caller promises that the word is the address of one.
                unsafe { (word as *const Self).read_unaligned() }
            }

            fn word(&self) -> u64 {
                std::ptr::from_ref(self) as u64
            }
        })*
    };
}

include!(concat!(env!("OUT_DIR"), "/structs.rs"));

impl StructKind {
    fn described(self) -> &'static Struct {
        static ALL: [OnceLock<Struct>; StructKind::ALL.len()] = [const { OnceLock::new() }; _];
        ALL[self as usize].get_or_init(|| self.describer()())
    }

    pub fn is_union(self) -> bool {
        self.described().is_union
    }

    /// Whether it lets another process open a buffer or an event.
    pub fn is_ipc_handle(self) -> bool {
        matches!(self, Self::IpcMemHandle | Self::IpcEventHandle | Self::ExportedPointer)
    }

    pub fn c_name(self, api: impl Into<Api>) -> &'static str {
        self.described().c_names.of(api.into()).unwrap_or(if self.is_union() { "union" } else { "struct" })
    }

    /// How many of a frame's words hold one.
    pub fn words(self, release: Release) -> u32 {
        self.layout(release).size.div_ceil(size_of::<u64>() as u32)
    }

    /// The fields that any release has.
    pub fn fields(self) -> &'static [Field] {
        self.described().fields
    }

    /// By C's rules.
    pub fn layout(self, release: Release) -> Layout {
        let is_there = |field: &&Field| {
            field.versions[release.vendor().pick(0, 1)].is_some_and(|it| release.is_within(it))
        };
        let mut fields: Vec<_> = self.fields().iter().filter(is_there).collect();
        if self.described().is_alphabetical_in_hip && release.vendor() == Vendor::Hip {
            fields.sort_by_key(|field| field.name);
        }
        let mut layout = Layout { size: 0, alignment: 1, fields: Vec::new() };
        for field in fields {
            let alignment = field.kind.alignment(release);
            let offset = if self.is_union() { 0 } else { layout.size.next_multiple_of(alignment) };
            layout.fields.push((field, offset));
            layout.size = layout.size.max(offset + field.kind.size(release));
            layout.alignment = layout.alignment.max(alignment);
        }
        Layout { size: layout.size.next_multiple_of(layout.alignment), ..layout }
    }

    pub fn leaves(self, release: Release) -> Vec<Leaf> {
        let mut leaves = Vec::new();
        self.add_leaves(&|kind| kind.layout(release).fields, ["", "", "", ""], 0, &mut leaves);
        leaves
    }

    /// Those that any release has. Their offsets mean nothing.
    pub fn possible_leaves(self) -> Vec<Leaf> {
        let mut leaves = Vec::new();
        self.add_leaves(
            &|kind| kind.fields().iter().map(|field| (field, 0)).collect(),
            ["", "", "", ""],
            0,
            &mut leaves,
        );
        leaves
    }

    /// `outer` is the path to this struct, and the same in each [`Api`].
    fn add_leaves(
        self,
        fields: &dyn Fn(Self) -> Vec<(&'static Field, u32)>,
        outer: [&str; 4],
        start: u32,
        leaves: &mut Vec<Leaf>,
    ) {
        for (field, offset) in fields(self) {
            let (path, offset) = (field.path(outer[0], field.name), start + offset);
            let c_paths: [String; 3] =
                std::array::from_fn(|api| field.path(outer[api + 1], field.c_names[api]));
            match field.kind {
                Type::Struct(inner) => {
                    inner.add_leaves(fields, [&path, &c_paths[0], &c_paths[1], &c_paths[2]], offset, leaves)
                }
                kind => leaves.push(Leaf { path, c_paths, offset, kind, field }),
            }
        }
    }

    /// The number, the pointer or the array's element that starts at an offset.
    pub fn leaf_at(self, release: Release, offset: u32, fits: impl Fn(Type) -> bool) -> Option<Leaf> {
        let (arrays, others): (Vec<_>, _) =
            self.leaves(release).into_iter().partition(|leaf| matches!(leaf.kind, Type::Array(..)));
        let elements = arrays.into_iter().filter_map(|array| {
            array.element(offset.checked_sub(array.offset)? / array.kind.inner()?.size(release), release)
        });
        others.into_iter().chain(elements).find(|leaf| leaf.offset == offset && fits(leaf.kind))
    }

    pub fn leaf(self, release: Release, path: &str) -> Option<Leaf> {
        // A device's properties have over a hundred fields, so only those on the way are spelled out.
        let is_on_the_way = |(field, _): &(&Field, u32)| {
            field.is_anonymous() || path.split('.').any(|name| field.is_called(name))
        };
        let fields = |kind: Self| kind.layout(release).fields.into_iter().filter(is_on_the_way).collect();
        let mut leaves = Vec::new();
        self.add_leaves(&fields, ["", "", "", ""], 0, &mut leaves);
        leaves.into_iter().find(|leaf| leaf.is_at(path))
    }
}
