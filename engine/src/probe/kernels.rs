//! Builds each image once: from memory, else from the cache, else in the helper process.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::cache::{Cache, Key};
use super::{includes, request};
use crate::api::Backend;
use crate::backend::{self, Unit};
use crate::program::{BuildError, Built, BuiltEntry, Code, Compiler, Image, Machine, builtin};

type Outcome = Result<Arc<Built>, BuildError>;

/// The compiler for one machine.
pub struct Kernels {
    machine: Machine,
    outcomes: Mutex<HashMap<Image, Arc<OnceLock<Outcome>>>>,
}

impl Kernels {
    pub fn new(machine: &Machine) -> Self {
        Self { machine: machine.clone(), outcomes: Mutex::default() }
    }

    fn build_anew(&self, image: &Image) -> Result<Built, BuildError> {
        match &image.code {
            Code::Builtin(name) => self.builtin(name, &image.entries),
            Code::Source { text, path } => self.compile(&Unit { text, path, entries: &image.entries }),
            Code::Binary(path) => binary(path, &image.entries),
        }
    }

    fn builtin(&self, name: &str, entries: &[String]) -> Result<Built, BuildError> {
        let builtin = builtin::find(name).ok_or_else(|| BuildError::NoSuchEntry(name.to_owned()))?;
        if let Some(unknown) = entries.iter().find(|entry| *entry != name) {
            return Err(BuildError::NoSuchEntry(unknown.clone()));
        }
        let path = PathBuf::from(format!("<built-in>/{name}.hip"));
        // Asking a vendor's compiler for the signature would add a second kernel to the image.
        let asked =
            if self.machine.runtime.backend == Backend::Cpu { vec![name.to_owned()] } else { Vec::new() };
        let built = self.compile(&Unit { text: builtin.source, path: &path, entries: &asked })?;
        let entry = BuiltEntry { symbol: name.to_owned(), parameters: Some(builtin.parameters.to_vec()) };
        Ok(Built { entries: vec![entry; entries.len()], ..built })
    }

    fn compile(&self, unit: &Unit) -> Result<Built, BuildError> {
        let toolchain = backend::toolchain(&self.machine).identity()?;
        let cache = Cache::of_user()?;
        let key = key(&toolchain, unit);
        if let Some(built) = key.and_then(|key| cache.find(key)) {
            return Ok(built);
        }
        let compiled = request::compile(&self.machine, unit)?;
        // If a header was edited meanwhile, nobody knows which version the compiler read.
        cache.store(key.filter(|_| key == self::key(&toolchain, unit)), compiled)
    }
}

impl Compiler for Kernels {
    fn build(&self, image: &Image) -> Outcome {
        // The map is unlocked while compiling, so only those who want this image wait for it.
        let outcome = {
            let mut outcomes = self.outcomes.lock().unwrap_or_else(PoisonError::into_inner);
            Arc::clone(outcomes.entry(image.clone()).or_default())
        };
        outcome.get_or_init(|| self.build_anew(image).map(Arc::new)).clone()
    }
}

/// There is none when the headers that the text includes cannot be told.
fn key(toolchain: &str, unit: &Unit) -> Option<Key> {
    let supplied: Vec<_> = backend::headers().collect();
    let included = includes::read_all(unit)?;
    Key::of(&(env!("CARGO_PKG_VERSION"), toolchain, unit.source(), unit.entries, supplied, included))
}

fn binary(path: &Path, symbols: &[String]) -> Result<Built, BuildError> {
    let path = std::path::absolute(path)
        .map_err(|error| BuildError::Unavailable(format!("cannot locate {}: {error}", path.display())))?;
    let entries = symbols.iter().map(|symbol| BuiltEntry { symbol: symbol.clone(), parameters: None });
    Ok(Built { path, entries: entries.collect() })
}
