//! Fills the table for a worker.

use std::collections::HashMap;

use super::installation::Installation;
use super::library::Libraries;
use crate::api::{Function, Library, Release, Table};
use crate::os::{c_library, files};
use crate::program::Runtime;

const NO_MARKERS: &str = "the cpu back end has no marker library";

/// Opens the libraries that these functions need, and no others. It makes no runtime call.
///
/// A function that its library lacks is absent from the table. So are those of a missing companion library,
/// with the reason.
pub fn open(runtime: &Runtime, release: Release, functions: &[Function]) -> Result<Table, String> {
    let mut table = Table::default();
    let needs_vendor = functions.iter().any(|function| function.description().library != Library::C);
    let vendor = match Installation::of(runtime.backend) {
        Some(installation) if needs_vendor => {
            Some(Libraries::open(installation, runtime.library.as_deref())?)
        }
        Some(_) => None,
        None => {
            crate::cpu::fill(&mut table, functions, runtime);
            None
        }
    };

    let mut opened = HashMap::new();
    for &function in functions {
        let description = function.description();
        if description.library == Library::C {
            match c_library::function(&description.symbol(runtime.backend).unwrap_or_default()) {
                // SAFETY: the description states this symbol's signature.
                Ok(address) => unsafe { table.provide(function, address) },
                Err(reason) => table.withhold(function, reason),
            }
            continue;
        }
        let library = opened.entry(description.library).or_insert_with(|| match description.library {
            Library::C => None,
            Library::File if let Some(reason) = files::why_unsupported() => Some(Err(reason.to_owned())),
            Library::Runtime => vendor.as_ref().map(|vendor| Ok(vendor.runtime.clone())),
            Library::Marker => Some(vendor.as_ref().map_or(Err(NO_MARKERS.to_owned()), Libraries::markers)),
            Library::Driver => vendor.as_ref().map(Libraries::driver),
            Library::File => vendor.as_ref().map(Libraries::files),
        });
        match library {
            Some(Ok(library)) => {
                if let Some(address) = description.on(release).and_then(|name| library.address(name.symbol)) {
                    // SAFETY: the description states this symbol's signature, and libraries stay loaded.
                    unsafe { table.provide(function, address) };
                }
            }
            Some(Err(reason)) if description.library == Library::Marker => {
                super::markers::stand_in(&mut table, function, reason)
            }
            Some(Err(reason)) => table.withhold(function, reason.clone()),
            None => {}
        }
    }
    Ok(table)
}
