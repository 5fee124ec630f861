//! Finds the functions that `call` steps name.

use std::path::Path;

use super::installation::Installation;
use super::library::{Libraries, SharedLibrary};
use super::simulation::SONAME;
use crate::api::{Backend, Function, Library, Missing, Table};
use crate::program::{Runtime, Symbol, SymbolSource};

/// Adds each to a table that [`open`](super::open) has made. It makes no runtime call.
pub fn add_symbols(table: &mut Table, runtime: &Runtime, symbols: &[Symbol]) {
    table.symbols = symbols.iter().map(|symbol| find(runtime, symbol)).collect();
}

fn find(runtime: &Runtime, Symbol { name, library }: &Symbol) -> Result<usize, Missing> {
    let vendor =
        || Installation::of(runtime.backend).map(|it| Libraries::open(it, runtime.library.as_deref()));
    let opened = match library {
        SymbolSource::Known(Library::C) => SharedLibrary::open(Path::new(crate::os::c_library::NAME)),
        SymbolSource::Path(path) => SharedLibrary::open(path),
        // The real one lies beside HIP, and the loader has the simulated one under its full name.
        SymbolSource::Named(file) if runtime.simulation.is_some() && SONAME.starts_with(file.as_str()) => {
            SharedLibrary::open(Path::new(SONAME))
        }
        SymbolSource::Named(file) => match vendor() {
            Some(vendor) => vendor.and_then(|vendor| vendor.named(file)),
            None => SharedLibrary::open(Path::new(file)),
        },
        SymbolSource::Known(known) => {
            let Some(vendor) = vendor() else { return model(name) };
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

/// `cpu` has the described functions, under either vendor's name and its own.  Of two forms, it has the older.
fn model(name: &str) -> Result<usize, Missing> {
    let has_own_name = |function: &Function| function.label(Backend::Cpu) == name;
    let named = Function::called(name).next().or_else(|| Function::ALL.iter().copied().find(has_own_name));
    named
        .and_then(crate::cpu::address_of)
        .ok_or_else(|| Missing::Unsupported(format!("the cpu back end has no {name}")))
}
