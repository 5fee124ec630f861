//! Holds the rows, statuses and constants to `hip-runtime-sys`, whose bindings were made from HIP's headers.
//!
//! The macros that declare them also call the ones here, so a new row is checked without another line.
//! Each name is first defined as a stand-in, which an inner glob import hides if the bindings have it.

use std::any::type_name;

use super::types::Kind;
use super::{Function, Library, Status, constants, rows, status};

#[derive(Debug, PartialEq)]
pub(super) struct CType {
    name: &'static str,
    bytes: usize,
}

/// What a stand-in function returns.
#[repr(C)]
pub(super) struct Unbound(u8);

/// A stand-in constant's value.
pub(super) const UNBOUND: i64 = i64::MIN;

pub(super) struct BoundRow {
    pub function: Function,
    pub stated_result: CType,
    pub bound: (Vec<CType>, CType),
}

pub(super) struct BoundNumber {
    pub name: &'static str,
    pub stated: i64,
    pub bound: i64,
}

/// A row with the wrong number of parameters does not compile.
macro_rules! bind_rows {
    ($($name:ident $hip:ident($($parameter:ident),*) -> $result:ty;)*) => {
        #[allow(dead_code, unused_imports, non_snake_case, non_camel_case_types, clippy::too_many_arguments)]
        pub(super) fn bound() -> Vec<super::hip_check::BoundRow> {
            use super::hip_check::{BoundRow, CType, Unbound};
            vec![$({
                unsafe extern "C" fn $hip($($parameter: u8),*) -> Unbound {
                    unreachable!("{:?}", [$($parameter,)* 0])
                }
                // The closure is never called, so the installed library need not have the symbol.
                fn types<$($parameter,)* Result>(
                    _: impl Fn() -> unsafe extern "C" fn($($parameter),*) -> Result,
                ) -> (Vec<CType>, CType) {
                    (vec![$(CType::of::<$parameter>()),*], CType::of::<Result>())
                }
                let bound = {
                    use hip_runtime_sys::*;
                    types(|| $hip)
                };
                BoundRow { function: Function::$name, stated_result: CType::of::<$result>(), bound }
            }),*]
        }
    };
}

macro_rules! bind_numbers {
    ($($hip:ident = $stated:literal;)*) => {
        #[allow(dead_code, unused_imports, non_upper_case_globals, clippy::unnecessary_cast)]
        pub(super) fn bound() -> Vec<crate::api::hip_check::BoundNumber> {
            vec![$({
                const $hip: i64 = crate::api::hip_check::UNBOUND;
                let bound = {
                    use hip_runtime_sys::{hipFuncAttribute::*, hipFunction_attribute::*, hipLimit_t::*};
                    use hip_runtime_sys::{hipStreamCaptureMode::*, hipStreamCaptureStatus::*};
                    use hip_runtime_sys::{hipDeviceAttribute_t::*, hipError_t::*, hipMemcpyKind::*, *};
                    use hip_runtime_sys::{hipMemPoolAttr::*, hipMemoryAdvise::*};
                    $hip as i64
                };
                crate::api::hip_check::BoundNumber { name: stringify!($hip), stated: $stated, bound }
            }),*]
        }
    };
}

pub(super) use {bind_numbers, bind_rows};

impl CType {
    pub fn of<T>() -> Self {
        Self { name: type_name::<T>(), bytes: size_of::<T>() }
    }

    fn is(&self, kind: Kind) -> bool {
        let bytes = match kind {
            Kind::Byte => 1,
            Kind::Short => 2,
            Kind::Int | Kind::Unsigned | Kind::Float => 4,
            Kind::Struct(bytes) => bytes,
            _ => size_of::<usize>(),
        };
        self.bytes == bytes && names(self.name, kind)
    }
}

/// Whether a type of this name is of this kind.
fn names(name: &str, kind: Kind) -> bool {
    let is_enum_or_struct = name.starts_with("hip_runtime_sys::");
    match kind {
        Kind::Int => name == "i32" || is_enum_or_struct,
        Kind::Unsigned => name == "u32",
        Kind::Byte => name == "u8",
        Kind::Short => name == "u16",
        Kind::Size => name == "usize" || name == "u64",
        Kind::Float => name == "f32",
        Kind::Struct(_) => is_enum_or_struct,
        Kind::Text => name == type_name::<*const std::ffi::c_char>(),
        Kind::Handle(_) => name.starts_with("*mut hip_runtime_sys::"),
        Kind::Source => name.starts_with("*const ") || name.starts_with("*mut *mut "),
        Kind::Address => name.starts_with("*mut ") || name.contains(" fn("),
        Kind::Output(kind) => name.strip_prefix("*mut ").is_some_and(|pointee| names(pointee, *kind)),
    }
}

/// Fails if the bindings lack so much that the check says little.
fn report_coverage(what: &str, checked: usize, lacking: &[String]) {
    println!("checked {checked} {what}; the bindings lack {lacking:?}");
    assert!(checked >= 3 * lacking.len().max(1), "too few {what} were checked");
}

#[test]
fn rows_have_the_signatures_of_hip() {
    let is_hips = |row: &BoundRow| matches!(row.function.row().library, Library::Runtime | Library::Driver);
    let (lacking, checked): (Vec<_>, Vec<_>) =
        rows::bound().into_iter().filter(is_hips).partition(|row| row.bound.1 == CType::of::<Unbound>());
    for BoundRow { function, stated_result, bound: (parameters, result) } in &checked {
        for ((name, kind), bound) in function.row().parameters.iter().zip(parameters) {
            // HIP gives a pool's attributes no type.
            let is_untyped =
                matches!(function, Function::MemPoolGetAttribute | Function::MemPoolSetAttribute)
                    && *bound == CType::of::<*mut std::ffi::c_void>();
            assert!(
                is_untyped || bound.is(*kind),
                "{function:?} takes {name} as {kind:?}, but HIP takes {bound:?}"
            );
        }
        if *stated_result == CType::of::<Status>() {
            assert_eq!(*result, CType::of::<hip_runtime_sys::hipError_t>(), "what {function:?} returns");
        }
        assert_eq!(stated_result.bytes, result.bytes, "the size of what {function:?} returns");
    }
    let lacking: Vec<_> =
        lacking.iter().filter_map(|row| row.function.row().symbol(super::Backend::Hip)).collect();
    report_coverage("functions", checked.len(), &lacking);
}

#[test]
fn statuses_have_the_numbers_of_hip() {
    check_numbers("statuses", status::bound());
}

#[test]
fn constants_have_the_values_of_hip() {
    check_numbers("constants", constants::bound());
}

/// The bindings are to HIP 5, where this is 0.
const CHANGED_SINCE_HIP_5: &str = "hipIpcMemLazyEnablePeerAccess";

fn check_numbers(what: &str, numbers: Vec<BoundNumber>) {
    let (lacking, checked): (Vec<_>, Vec<_>) = numbers
        .into_iter()
        .filter(|number| number.name != "none" && number.name != CHANGED_SINCE_HIP_5)
        .partition(|number| number.bound == UNBOUND);
    for number in &checked {
        assert_eq!(number.stated, number.bound, "{}", number.name);
    }
    report_coverage(
        what,
        checked.len(),
        &lacking.iter().map(|number| number.name.to_owned()).collect::<Vec<_>>(),
    );
}
