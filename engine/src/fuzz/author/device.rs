//! The `cpu` device in the author's own process, on which each call is made as it is written.
#![allow(unsafe_code)]

use std::ffi::CString;

use crate::api::constants::capture_status;
use crate::api::{Backend, Function, MAX_ARGUMENTS, Pointees, Returned, Status, Table, Words};
use crate::fuzz::draft::KERNELS;
use crate::probe::{self, Kernels};
use crate::program::{Code, Compiler, Image, Runtime};
use crate::{backend, cpu, effects};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Capture {
    None,
    Active,
    Spoiled,
}

pub struct Device {
    table: Table,
    /// The host stub of each of [`KERNELS`].
    stubs: Vec<u64>,
}

pub extern "C" fn do_nothing() {}

impl Device {
    pub fn open(runtime: &Runtime) -> Result<Self, String> {
        let mut device = Self { table: Table::default(), stubs: Vec::new() };
        cpu::fill(&mut device.table, Function::ALL, runtime);
        let machine = probe::machine(runtime)?;
        let compiler = Kernels::new(&machine);
        for name in KERNELS {
            let image = Image { code: Code::Builtin(name.to_owned()), entries: vec![name.to_owned()] };
            let built = compiler
                .build(&image)
                .map_err(|fault| format!("cannot compile `{name}` for cpu: {fault:?}"))?;
            let code = std::fs::read(&built.path).map_err(|error| error.to_string())?.leak();
            let wrapper = std::ptr::from_ref(backend::fat_binary(Backend::Cpu, code)) as u64;
            let binary = device.call_with(Function::RegisterFatBinary, &[wrapper]).value;
            let stub = CString::new(name).expect("it has no NUL").into_raw() as u64;
            device.call_with(Function::RegisterFunction, &[binary, stub, stub, stub]);
            device.stubs.push(stub);
        }
        Ok(device)
    }

    /// The words must come from a `Composed` call whose bytes have been found to lie in live buffers.
    pub fn call(&self, function: Function, words: &Words) -> Returned {
        // SAFETY: each word was made from its parameter's type, and what it points at is alive.
        unsafe { self.table.entry(function).expect("only what `cpu` models is called").call(words) }
    }

    fn call_with(&self, function: Function, given: &[u64]) -> Returned {
        let mut words = [0; MAX_ARGUMENTS];
        words[..given.len()].copy_from_slice(given);
        self.call(function, &words)
    }

    pub fn stub(&self, kernel: usize) -> u64 {
        self.stubs[kernel]
    }

    pub fn kernel_handle(&self, kernel: usize) -> u64 {
        let mut handle = 0_u64;
        self.call_with(Function::GetFuncBySymbol, &[&raw mut handle as u64, self.stubs[kernel]]);
        handle
    }

    /// As the runner does for the driver's functions.
    pub fn bind_a_context(&self) {
        self.call_with(Function::SetDevice, &[0]);
    }

    /// Not for the default stream, where asking may be an error.
    pub fn capture_of(&self, stream: u64) -> Capture {
        let mut status = 0_u32;
        let returned = self.call_with(Function::StreamIsCapturing, &[stream, &raw mut status as u64]);
        match status {
            _ if returned.status != Status::SUCCESS => Capture::None,
            _ if status == capture_status::ACTIVE.value(Backend::Cpu) => Capture::Active,
            _ if status == capture_status::INVALIDATED.value(Backend::Cpu) => Capture::Spoiled,
            _ => Capture::None,
        }
    }
}

/// For words as [`Device::call`] takes them.
pub fn described(function: Function, words: &Words) -> effects::Call<'_> {
    // SAFETY: each struct and list that the words point at is alive.
    effects::Call { function, words, pointees: unsafe { Pointees::of_this_process() } }
}

/// The bytes of an output, or of a live buffer that no queued work touches.
pub fn contents(address: u64, size: usize) -> Vec<u8> {
    // SAFETY: the host can reach all of `cpu`'s memory.
    unsafe { std::slice::from_raw_parts(address as *const u8, size) }.to_vec()
}

/// For such a buffer too.
pub fn store(address: u64, bytes: &[u8]) {
    // SAFETY: as for `contents`.
    unsafe { (address as *mut u8).copy_from(bytes.as_ptr(), bytes.len()) }
}
