//! Finds the functions that `call` steps name.

use std::path::Path;

use super::installation::Installation;
use super::library::{Libraries, SharedLibrary};
use crate::api::{Backend, Function, Library, Missing, Table};
use crate::program::{Runtime, Symbol, SymbolSource};

/// Adds each to a table that [`open`](super::open) has made. It makes no runtime call.
pub fn add_symbols(table: &mut Table, runtime: &Runtime, symbols: &[Symbol]) {
    table.symbols = symbols.iter().map(|symbol| find(table, runtime, symbol)).collect();
}

fn find(table: &Table, runtime: &Runtime, Symbol { name, library }: &Symbol) -> Result<usize, Missing> {
    let vendor =
        || Installation::of(runtime.backend).map(|it| Libraries::open(it, runtime.library.as_deref()));
    let opened = match library {
        SymbolSource::Known(Library::C) => SharedLibrary::open(Path::new(crate::os::c_library::NAME)),
        SymbolSource::Path(path) => SharedLibrary::open(path),
        SymbolSource::Named(file) => match vendor() {
            Some(vendor) => vendor.and_then(|vendor| vendor.named(file)),
            None => SharedLibrary::open(Path::new(file)),
        },
        SymbolSource::Known(known) => {
            let Some(vendor) = vendor() else { return model(table, name) };
            let vendor = vendor.map_err(Missing::Library)?;
            match known {
                Library::Driver => vendor.driver(),
                Library::File => Ok(vendor.files().map_err(Missing::Unsupported)?),
                Library::Marker => Ok(vendor.markers().map_err(Missing::Unsupported)?),
                Library::Runtime | Library::C => Ok(vendor.runtime),
            }
        }
    };
    let library =
        opened.map_err(|cause| Missing::Library(format!("cannot open the library of {name}: {cause}")))?;
    library.address(name).ok_or_else(|| Missing::Symbol(format!("{} has no {name}", library.path.display())))
}

/// `cpu` has the functions that have rows, under either vendor's name.
fn model(table: &Table, name: &str) -> Result<usize, Missing> {
    let is_named = |function: &&Function| {
        Backend::ALL
            .iter()
            .any(|&backend| function.row().symbol(backend).is_some_and(|symbol| symbol == name))
    };
    let entry = Function::ALL.iter().find(is_named).and_then(|&function| table.entry(function));
    entry
        .map(|entry| entry.address())
        .ok_or_else(|| Missing::Unsupported(format!("the cpu back end has no {name}")))
}
