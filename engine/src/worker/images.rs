//! Kernel code in the forms that calls take it.
//!
//! Each form is made when it is first asked for and never freed, since a runtime may keep its address until exit.

use std::cell::OnceCell;

use crate::api::Backend;
use crate::backend;
use crate::board::FailureKind;
use crate::program::{Built, Code, Image};

/// Why an image's file cannot be read.
#[derive(Clone)]
pub struct Unreadable {
    pub kind: FailureKind,
    pub message: String,
}

/// Its methods give addresses, and the same one each time.
pub struct ImageForms<'a> {
    image: &'a Image,
    built: &'a Built,
    path: OnceCell<u64>,
    symbols: Vec<OnceCell<u64>>,
    contents: OnceCell<Result<&'static [u8], Unreadable>>,
    fat_binary: OnceCell<u64>,
}

impl<'a> ImageForms<'a> {
    pub fn new(image: &'a Image, built: &'a Built) -> Self {
        let symbols = vec![OnceCell::new(); built.entries.len()];
        Self {
            image,
            built,
            path: OnceCell::new(),
            symbols,
            contents: OnceCell::new(),
            fat_binary: OnceCell::new(),
        }
    }

    pub fn path(&self) -> u64 {
        *self.path.get_or_init(|| before_nul(self.built.path.as_os_str().as_encoded_bytes()).as_ptr() as u64)
    }

    pub fn symbol(&self, entry: u32) -> u64 {
        let symbol = &self.built.entries[entry as usize].symbol;
        *self.symbols[entry as usize].get_or_init(|| before_nul(symbol.as_bytes()).as_ptr() as u64)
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
