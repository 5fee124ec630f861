//! Fills the table for a worker.

use std::collections::HashMap;

use super::installation::Installation;
use super::library::Libraries;
use crate::api::{Function, Library, Table};
use crate::os::{c_library, files};
use crate::program::Runtime;

const NO_MARKERS: &str = "the cpu back end has no marker library";

/// Opens the libraries that these functions need, and no others. It makes no runtime call.
///
/// A function that its library lacks is absent from the table. So are those of a missing companion library,
/// with the reason.
pub fn open(runtime: &Runtime, functions: &[Function]) -> Result<Table, String> {
    let mut table = Table::default();
    let needs_vendor = functions.iter().any(|function| function.row().library != Library::C);
    let vendor = match Installation::of(runtime.backend) {
        Some(installation) if needs_vendor => {
            Some(Libraries::open(installation, runtime.library.as_deref())?)
        }
        Some(_) => None,
        None => {
            crate::cpu::fill(&mut table, runtime.cpu_devices);
            None
        }
    };

    let mut opened = HashMap::new();
    for &function in functions {
        let row = function.row();
        if row.library == Library::C {
            match c_library::function(&row.symbol(runtime.backend).unwrap_or_default()) {
                // SAFETY: the row states this symbol's signature.
                Ok(address) => unsafe { table.provide(function, address) },
                Err(reason) => table.withhold(function, reason),
            }
            continue;
        }
        let library = opened.entry(row.library).or_insert_with(|| match row.library {
            Library::C => None,
            Library::File if let Some(reason) = files::why_unsupported() => Some(Err(reason.to_owned())),
            Library::Runtime => vendor.as_ref().map(|vendor| Ok(vendor.runtime.clone())),
            Library::Marker => Some(vendor.as_ref().map_or(Err(NO_MARKERS.to_owned()), Libraries::markers)),
            Library::Driver => vendor.as_ref().map(Libraries::driver),
            Library::File => vendor.as_ref().map(Libraries::files),
        });
        match library {
            Some(Ok(library)) => {
                if let Some(address) = row.symbol(runtime.backend).and_then(|symbol| library.address(&symbol))
                {
                    // SAFETY: the row states this symbol's signature, and libraries stay loaded.
                    unsafe { table.provide(function, address) };
                }
            }
            Some(Err(reason)) if row.library == Library::Marker => {
                super::markers::stand_in(&mut table, reason)
            }
            Some(Err(reason)) => table.withhold(function, reason.clone()),
            None => {}
        }
    }
    Ok(table)
}
