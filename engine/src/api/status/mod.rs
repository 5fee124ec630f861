//! Statuses. They are numbers and never a Rust enum, because a runtime may return any.

mod files;
mod runtime;

use serde::{Deserialize, Serialize};

use super::backend::{Backend, Vendor};

/// What a back end returned, in its own numbers. The constants of this type have CUDA's.
#[repr(transparent)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Status(pub i32);

/// What stands before the number of a status that has no name.
pub const UNNAMED: &str = "status ";

/// A status that has a portable name.
pub struct Named {
    constant: &'static str,
    cuda: Status,
    hip: Status,
    /// Its names in the vendors' headers. Each vendor's usual one comes before its others.
    pub vendors_names: &'static [&'static str],
}

impl Named {
    /// A value of `errno` keeps its capitals.
    pub fn portable(&self) -> String {
        if self.cuda.0 < 0 { self.constant.to_owned() } else { self.constant.to_ascii_lowercase() }
    }

    pub fn on(&self, vendor: Vendor) -> Status {
        vendor.pick(self.hip, self.cuda)
    }

    pub fn names_of(&self, vendor: Vendor) -> impl Iterator<Item = &'static str> + use<> {
        let names = self.vendors_names.iter().copied();
        names.filter(move |name| name.starts_with("hip") == (vendor == Vendor::Hip))
    }

    /// Every name that `expect` takes for it, the portable one first.
    pub fn spellings(&self) -> impl Iterator<Item = String> {
        std::iter::once(self.portable()).chain(self.vendors_names.iter().map(|&name| name.to_owned()))
    }
}

/// The runtime's, the file library's, and the operating system's.
pub fn all() -> impl Iterator<Item = &'static Named> {
    [runtime::RUNTIME, files::FILE_LIBRARY, files::system::ERRNO].into_iter().flatten()
}

/// The status that has this name in a vendor's headers.
pub fn of_a_vendor(name: &str) -> Option<&'static Named> {
    all().find(|named| named.vendors_names.contains(&name))
}

impl Status {
    /// Takes the portable name, or any vendor's.
    pub fn from_name(name: &str, backend: Backend) -> Option<Self> {
        let is_portable =
            |named: &&Named| named.constant.eq_ignore_ascii_case(name) && named.portable() == name;
        Some(all().find(is_portable).or_else(|| of_a_vendor(name))?.on(backend.vendor()))
    }

    /// Reads what [`Self::name`] gave in a release that had no name for the status.
    pub fn from_unnamed(text: &str) -> Option<Self> {
        text.strip_prefix(UNNAMED)?.parse().ok().map(Self)
    }

    pub fn named(self, backend: Backend) -> Option<&'static Named> {
        all().find(|named| named.on(backend.vendor()) == self)
    }

    /// The portable name, or `status N`.
    pub fn name(self, backend: Backend) -> String {
        self.named(backend).map_or_else(|| format!("{UNNAMED}{}", self.0), Named::portable)
    }

    /// What the back end's headers call it. `cpu` has no headers.
    pub fn vendors_name(self, backend: Backend) -> Option<&'static str> {
        self.named(backend).filter(|_| backend != Backend::Cpu)?.names_of(backend.vendor()).next()
    }

    /// The portable name, with what the vendor calls it: `not_ready (hipErrorNotReady, 600)`.
    pub fn describe(self, backend: Backend) -> String {
        match self.vendors_name(backend) {
            Some(vendors) if self != Self::SUCCESS => {
                format!("{} ({vendors}, {})", self.name(backend), self.0)
            }
            _ => self.name(backend),
        }
    }
}

/// Each row has the portable name in capitals, the number, HIP's number if that is another, and the vendors' names.
macro_rules! statuses {
    ($list:ident: $($constant:ident = $number:literal $((hip $hip:expr))? $(: $($name:ident)+)?;)*) => {
        impl Status {
            $(pub const $constant: Self = Self($number);)*
        }

        pub static $list: &[Named] = &[$(Named {
            constant: stringify!($constant),
            cuda: Status::$constant,
            hip: Status([$($hip,)? $number][0]),
            vendors_names: &[$($(stringify!($name)),+)?],
        },)*];
    };
}

use statuses;

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_name_or_number_stands_for_two_statuses() {
        for backend in Backend::ALL {
            for named in all() {
                let status = named.on(backend.vendor());
                assert_eq!(status.name(backend), named.portable());
                for name in named.spellings() {
                    assert_eq!(Status::from_name(&name, backend), Some(status), "{name} on {backend}");
                }
            }
        }
    }
}
