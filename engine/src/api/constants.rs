//! Enums and flags, under each vendor's names. Those that ops take have a portable name too.

use std::collections::HashMap;
use std::sync::LazyLock;

use super::backend::{Api, Backend, Release, TypeNames, Vendor, Versions};
use super::constants;
use super::kinds::Type;
use super::on_first_use::kept;
use super::scalar::{Number, Scalar};
use super::types::HandleKind;

include!(concat!(env!("OUT_DIR"), "/constants.rs"));

/// One vendor's name for a number.
#[derive(Clone, Copy, Debug)]
pub struct Enumerator {
    pub name: &'static str,
    pub value: i64,
    versions: Versions,
}

/// A member that both vendors have, with a portable name.
#[derive(Debug)]
pub struct Constant {
    identifier: &'static str,
    hip: Enumerator,
    cuda: Enumerator,
}

impl Constant {
    /// The name that an op takes.
    pub fn portable(&self) -> String {
        self.identifier.to_ascii_lowercase()
    }

    pub fn spelling(&self, backend: Backend) -> String {
        backend.spell(self.hip.name, self.cuda.name)
    }

    pub const fn value(&self, backend: Backend) -> u32 {
        backend.vendor().pick(self.hip.value, self.cuda.value) as u32
    }

    /// The same, as an argument's word.
    pub fn word(&self, backend: Backend) -> u64 {
        backend.vendor().pick(self.hip.value, self.cuda.value) as u64
    }

    /// Whether `name` is its portable name or either vendor's.
    pub fn is_called(&self, name: &str) -> bool {
        name == self.portable() || name == self.hip.name || name == self.cuda.name
    }
}

/// What one vendor or both have a name for.
#[derive(Debug)]
pub struct Member {
    /// In each [`Api`].
    names: [Option<Enumerator>; 3],
    /// For an attribute, the type of its value.
    holds: Option<&'static Type>,
    /// For an attribute, whether its value may differ between two runs on one runtime.
    pub is_unsteady: bool,
}

impl Member {
    pub fn names(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.names.into_iter().flatten().map(|enumerator| enumerator.name)
    }

    /// In any version.
    pub fn name_in(&self, api: Api) -> Option<&'static str> {
        self.names[api as usize].map(|enumerator| enumerator.name)
    }

    pub fn in_api(&self, api: Api, release: Release) -> Option<Enumerator> {
        self.names[api as usize].filter(|it| release.is_within(it.versions))
    }

    /// CUDA's runtime and its driver have the same numbers.
    pub fn on(&self, release: Release) -> Option<Enumerator> {
        match release.vendor() {
            Vendor::Hip => self.in_api(Api::Hip, release),
            Vendor::Cuda => self.in_api(Api::Cuda, release).or(self.in_api(Api::Driver, release)),
        }
    }

    /// Its number and its name there. `cpu` has its own prefix.
    pub fn spelled_for(&self, release: Release) -> Option<(u64, String)> {
        let own = self.on(release)?;
        let name = release.backend.spell(self.names[Api::Hip as usize].unwrap_or(own).name, own.name);
        Some((own.value as u64, name))
    }
}

#[derive(Debug)]
enum EnumType {
    /// Its members are macros, or are passed as plain numbers.
    Number(Number),
    Named(TypeNames),
}

#[derive(Debug)]
pub struct Enumeration {
    pub name: &'static str,
    c_type: EnumType,
    /// Whether its members may be joined by `|`.
    pub is_flags: bool,
    pub members: LazyLock<&'static [Member]>,
}

impl Enumeration {
    pub fn c_name(&self, api: Api) -> &'static str {
        match self.c_type {
            EnumType::Number(number) => number.c_name,
            EnumType::Named(names) => names.of(api).expect("some vendor has it"),
        }
    }

    /// Whether C++ needs a cast to take an integer for it.
    pub fn is_c_enum(&self) -> bool {
        matches!(self.c_type, EnumType::Named(_))
    }

    pub fn scalar(&self) -> Scalar {
        match self.c_type {
            EnumType::Number(number) => number.scalar,
            EnumType::Named(_) => Scalar::I32,
        }
    }

    pub fn member_called(&self, name: &str) -> Option<&'static Member> {
        self.members.iter().find(|member| member.names().any(|known| known == name))
    }

    /// The type of an attribute's value. A zeroed word serves for any, where the attribute is not known.
    pub fn held_by(&self, attribute: Option<u64>, release: Release) -> Type {
        let known = attribute.and_then(|value| self.member_with(value, release)?.holds);
        known.copied().unwrap_or(Type::Number(Number { c_name: "uint64_t", scalar: Scalar::U64 }))
    }

    pub fn member_with(&self, value: u64, release: Release) -> Option<&'static Member> {
        self.members.iter().find(|member| member.on(release).is_some_and(|it| it.value as u64 == value))
    }
}

/// The member that has this name in either vendor's headers, and its enum.
pub fn find(name: &str) -> Option<(&'static Enumeration, &'static Member)> {
    find_all(name).next()
}

/// The same, on a release. A few of HIP's names stand in two enums, and CUDA may have a counterpart in only one.
pub fn number_of(name: &str, release: Release) -> Option<i64> {
    find_all(name).find_map(|(_, member)| Some(member.on(release)?.value))
}

fn find_all(name: &str) -> impl Iterator<Item = (&'static Enumeration, &'static Member)> {
    static BY_NAME: LazyLock<HashMap<&str, Vec<(&Enumeration, &Member)>>> = LazyLock::new(|| {
        let mut by_name = HashMap::<_, Vec<_>>::new();
        for &enumeration in ENUMERATIONS {
            for member in *enumeration.members {
                member.names().for_each(|name| by_name.entry(name).or_default().push((enumeration, member)));
            }
        }
        by_name
    });
    // Each has a capital, so a scenario's own names need no table.
    let is_possible = name.contains(|letter: char| letter.is_ascii_uppercase());
    is_possible.then(|| BY_NAME.get(name)).flatten().into_iter().flatten().copied()
}

/// Whether a name is spelled as the vendors' are, like `hipEventDefault` and `CU_STREAM_DEFAULT`.
pub fn looks_like_one(name: &str) -> bool {
    let after_prefix = ["hip", "cuda", "cu", "HIP_", "CU_", "CUDA_", "HIPFILE_", "CUFILE_"]
        .iter()
        .find_map(|prefix| name.strip_prefix(prefix));
    after_prefix.is_some_and(|rest| rest.starts_with(char::is_uppercase))
}
