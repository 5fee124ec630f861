//! Kernel code in the forms that calls take it.
//!
//! Each form is made when it is first asked for and never freed, since a runtime may keep its address until exit.

use std::cell::OnceCell;
use std::collections::HashMap;

use crate::api::Backend;
use crate::backend;
use crate::board::FailureKind;
use crate::program::{Built, BuiltEntry, Code, Image};

/// Why an image's file cannot be read.
#[derive(Clone)]
pub struct Unreadable {
    pub kind: FailureKind,
    pub message: String,
}

/// The address of each kernel's symbol, which also stands in for its host stub.
pub struct KernelSymbols(Vec<Vec<u64>>);

impl KernelSymbols {
    pub fn new(images: &[Built]) -> Self {
        let address = |entry: &BuiltEntry| before_nul(entry.symbol.as_bytes()).as_ptr() as u64;
        Self(images.iter().map(|built| built.entries.iter().map(address).collect()).collect())
    }

    pub fn of_kernel(&self, image: u32, entry: u32) -> u64 {
        self.0[image as usize][entry as usize]
    }
}

/// Its methods give addresses, and the same one each time.
pub struct ImageForms<'a> {
    image: &'a Image,
    built: &'a Built,
    path: OnceCell<u64>,
    variables: HashMap<String, u64>,
    contents: OnceCell<Result<&'static [u8], Unreadable>>,
    fat_binary: OnceCell<u64>,
}

impl<'a> ImageForms<'a> {
    pub fn new(image: &'a Image, built: &'a Built) -> Self {
        Self {
            image,
            built,
            path: OnceCell::new(),
            variables: HashMap::new(),
            contents: OnceCell::new(),
            fat_binary: OnceCell::new(),
        }
    }

    pub fn path(&self) -> u64 {
        *self.path.get_or_init(|| before_nul(self.built.path.as_os_str().as_encoded_bytes()).as_ptr() as u64)
    }

    /// That of its name, which also stands in for the variable on the host.
    pub fn variable(&mut self, name: &str) -> u64 {
        *self.variables.entry(name.to_owned()).or_insert_with(|| before_nul(name.as_bytes()).as_ptr() as u64)
    }

    pub fn bytes(&self) -> Result<u64, Unreadable> {
        Ok(self.contents()?.as_ptr() as u64)
    }

    pub fn fat_binary(&self, backend: Backend) -> Result<u64, Unreadable> {
        let contents = self.contents()?;
        Ok(*self.fat_binary.get_or_init(|| std::ptr::from_ref(backend::fat_binary(backend, contents)) as u64))
    }

    fn contents(&self) -> Result<&'static [u8], Unreadable> {
        let path = &self.built.path;
        let unreadable = |error| Unreadable {
            // A file that the scenario named is its own fault, and one that the runner built is the machine's.
            kind: match self.image.code {
                Code::Binary(_) => FailureKind::Fail,
                Code::Builtin(_) | Code::Source { .. } => FailureKind::Error,
            },
            message: format!("cannot read {}: {error}", path.display()),
        };
        self.contents
            .get_or_init(|| std::fs::read(path).map(|file| before_nul(&file)).map_err(unreadable))
            .clone()
    }
}

/// A lasting copy, which a NUL follows in memory.
fn before_nul(bytes: &[u8]) -> &'static [u8] {
    &[bytes, b"\0"].concat().leak()[..bytes.len()]
}
