//! Zeroed pages for the `cpu` device's memory, private or open to other processes.

use std::io;
use std::os::windows::io::{AsRawHandle, OwnedHandle};
use std::ptr::null;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, PoisonError};

use windows_sys::Win32::Foundation::INVALID_HANDLE_VALUE;
use windows_sys::Win32::System::Memory::{
    CreateFileMappingA, FILE_MAP_WRITE, MEM_RESERVE, MEMORY_MAPPED_VIEW_ADDRESS, MapViewOfFile,
    OpenFileMappingA, PAGE_NOACCESS, PAGE_READWRITE, UnmapViewOfFile, VirtualAlloc,
};

use super::address_space::set_aside;
use super::win32::{checked, object_name, owned};

pub type PagesName = [u64; 3];

pub struct Pages {
    address: usize,
    length: usize,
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
    pub fn private(length: usize) -> io::Result<Self> {
        Self::create(length, None)
    }

    pub fn shareable(length: usize) -> io::Result<Self> {
        static SECTIONS: AtomicU64 = AtomicU64::new(0);
        Self::create(length, Some([std::process::id().into(), SECTIONS.fetch_add(1, Relaxed), 0]))
    }

    fn create(length: usize, name: Option<PagesName>) -> io::Result<Self> {
        let spelled = name.map(spell);
        let spelled = spelled.as_ref().map_or(null(), |name| name.as_ptr());
        let (high, low) = ((length >> 32) as u32, length as u32);
        // SAFETY: the name is null or a C string, and the handle is new. With no file, the paging file backs it.
        let section = unsafe {
            owned(CreateFileMappingA(INVALID_HANDLE_VALUE, null(), PAGE_READWRITE, high, low, spelled))
        };
        Self::map(section?, length, name)
    }

    pub fn open(name: PagesName, length: usize) -> io::Result<Self> {
        // SAFETY: the name is a C string, and the handle is new.
        Self::map(unsafe { owned(OpenFileMappingA(FILE_MAP_WRITE, 0, spell(name).as_ptr())) }?, length, None)
    }

    fn map(section: OwnedHandle, length: usize, name: Option<PagesName>) -> io::Result<Self> {
        // SAFETY: the handle is open.
        let address = unsafe { MapViewOfFile(section.as_raw_handle(), FILE_MAP_WRITE, 0, 0, length) }.Value;
        checked((!address.is_null()).into())?;
        Ok(Self { address: address as usize, length, name, state: Mutex::new(State::Mapped(section)) })
    }

    pub fn name(&self) -> Option<PagesName> {
        self.name
    }

    pub fn address(&self) -> usize {
        self.address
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
