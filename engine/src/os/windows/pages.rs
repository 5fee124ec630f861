//! Zeroed pages for the `cpu` device's memory, private or open to other processes.

use std::io;
use std::ops::Range;
use std::os::windows::io::{AsRawHandle, OwnedHandle};
use std::ptr::null;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, PoisonError};

use windows_sys::Win32::Foundation::INVALID_HANDLE_VALUE;
use windows_sys::Win32::System::Memory::{
    CreateFileMappingA, FILE_MAP_WRITE, MEM_RESERVE, MEMORY_MAPPED_VIEW_ADDRESS, MapViewOfFile,
    OpenFileMappingA, PAGE_NOACCESS, PAGE_READWRITE, UnmapViewOfFile, VirtualAlloc, VirtualProtect,
};

use super::address_space::set_aside;
use super::win32::{checked, object_name, owned};
use crate::os::Margin;

const PAGE: usize = 4096;

pub type PagesName = [u64; 3];

/// One more page follows them, as their guard or their spare. A guard has no part before them.
pub struct Pages {
    address: usize,
    /// With that page.
    length: usize,
    margin: Margin,
    name: Option<PagesName>,
    state: Mutex<State>,
}

enum State {
    /// A section's name lasts only while it has a handle.
    Mapped(#[expect(dead_code, reason = "it is only kept open")] OwnedHandle),
    Reserved,
    Gone,
}

impl Pages {
    pub fn private(length: usize, margin: Margin) -> io::Result<Self> {
        Self::create(length + PAGE, margin, None)
    }

    pub fn shareable(length: usize, margin: Margin) -> io::Result<Self> {
        static SECTIONS: AtomicU64 = AtomicU64::new(0);
        Self::create(
            length + PAGE,
            margin,
            Some([std::process::id().into(), SECTIONS.fetch_add(1, Relaxed), 0]),
        )
    }

    fn create(length: usize, margin: Margin, name: Option<PagesName>) -> io::Result<Self> {
        let spelled = name.map(spell);
        let spelled = spelled.as_ref().map_or(null(), |name| name.as_ptr());
        let (high, low) = ((length >> 32) as u32, length as u32);
        // SAFETY: the name is null or a C string, and the handle is new. With no file, the paging file backs it.
        let section = unsafe {
            owned(CreateFileMappingA(INVALID_HANDLE_VALUE, null(), PAGE_READWRITE, high, low, spelled))
        };
        Self::map(section?, length, margin, name)
    }

    pub fn open(name: PagesName, length: usize, margin: Margin) -> io::Result<Self> {
        // SAFETY: the name is a C string, and the handle is new.
        let section = unsafe { owned(OpenFileMappingA(FILE_MAP_WRITE, 0, spell(name).as_ptr())) };
        Self::map(section?, length + PAGE, margin, None)
    }

    fn map(section: OwnedHandle, length: usize, margin: Margin, name: Option<PagesName>) -> io::Result<Self> {
        // SAFETY: the handle is open.
        let address = unsafe { MapViewOfFile(section.as_raw_handle(), FILE_MAP_WRITE, 0, 0, length) }.Value;
        checked((!address.is_null()).into())?;
        let state = Mutex::new(State::Mapped(section));
        let pages = Self { address: address as usize, length, margin, name, state };
        if margin == Margin::Guard {
            pages.protect(pages.usable().end..pages.reach().end, PAGE_NOACCESS)?;
        }
        Ok(pages)
    }

    pub fn name(&self) -> Option<PagesName> {
        self.name
    }

    pub fn usable(&self) -> Range<usize> {
        self.address..self.reach().end - if self.margin == Margin::Guard { PAGE } else { 0 }
    }

    pub fn reach(&self) -> Range<usize> {
        self.address..self.address + self.length
    }

    pub fn allow_access(&self, is_allowed: bool) -> io::Result<()> {
        self.protect(self.usable(), if is_allowed { PAGE_READWRITE } else { PAGE_NOACCESS })
    }

    fn protect(&self, part: Range<usize>, protection: u32) -> io::Result<()> {
        let state = self.state.lock().unwrap_or_else(PoisonError::into_inner);
        if !matches!(*state, State::Mapped(_)) {
            return Err(io::ErrorKind::NotFound.into());
        }
        // SAFETY: the part lies in the view, to which no reference has been lent.
        checked(unsafe { VirtualProtect(part.start as _, part.len(), protection, &mut 0) })
    }

    pub fn seal(&self) {
        self.discard();
    }

    /// A section stays committed while it is mapped. So its addresses are reserved anew, and a use of them faults.
    pub fn discard(&self) {
        let mut state = self.state.lock().unwrap_or_else(PoisonError::into_inner);
        if !matches!(*state, State::Mapped(_)) {
            return;
        }
        // SAFETY: no reference to the view has been lent. Reserving fails if another thread has taken the addresses.
        let reserved = unsafe {
            UnmapViewOfFile(MEMORY_MAPPED_VIEW_ADDRESS { Value: self.address as _ });
            VirtualAlloc(self.address as _, self.length, MEM_RESERVE, PAGE_NOACCESS)
        };
        *state = if reserved.is_null() { State::Gone } else { State::Reserved };
    }
}

impl Drop for Pages {
    fn drop(&mut self) {
        self.discard();
        if let State::Reserved = self.state.get_mut().unwrap_or_else(PoisonError::into_inner) {
            // SAFETY: `discard` reserved exactly these, and nothing else holds them.
            unsafe { set_aside(self.address..self.address + self.length) };
        }
    }
}

fn spell([process, serial, _]: PagesName) -> [u8; 80] {
    object_name("pages", [process, serial])
}
