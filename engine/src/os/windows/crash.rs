//! Noting an exception on its way to ending the process, and reading one back from an exit code.

use std::ffi::c_int;
use std::io::{Cursor, Write};
use std::sync::OnceLock;

use windows_sys::Win32::Foundation::{
    STATUS_ACCESS_VIOLATION, STATUS_BREAKPOINT, STATUS_CONTROL_C_EXIT, STATUS_FLOAT_DIVIDE_BY_ZERO,
    STATUS_ILLEGAL_INSTRUCTION, STATUS_IN_PAGE_ERROR, STATUS_INTEGER_DIVIDE_BY_ZERO, STATUS_INTEGER_OVERFLOW,
    STATUS_PRIVILEGED_INSTRUCTION, STATUS_STACK_BUFFER_OVERRUN, STATUS_STACK_OVERFLOW,
};
use windows_sys::Win32::System::Diagnostics::Debug::{
    AddVectoredExceptionHandler, EXCEPTION_CONTINUE_SEARCH, EXCEPTION_POINTERS, EXCEPTION_RECORD,
    SetUnhandledExceptionFilter,
};

use super::loader::{MAX_PATH_UNITS, module_containing};
use super::this_process::{at_exit, exit_without_handlers, write_to_stdout};
use crate::os::{Fault, Signal, Termination};

/// What Microsoft's compiler raises for `throw`.
const CPP_EXCEPTION: i32 = 0xe06d_7363_u32 as i32;
/// An application's own exit codes, from here on one for each signal that has no exception.
const FIRST_OWN_CODE: u32 = 0xe053_5200;

/// An exception is called by the signal that the same mistake gives on Linux, so that one file serves both.
const SIGNALS: [(i32, &str); 12] = [
    (STATUS_ACCESS_VIOLATION, "SIGSEGV"),
    (STATUS_STACK_OVERFLOW, "SIGSEGV"),
    (STATUS_IN_PAGE_ERROR, "SIGBUS"),
    (STATUS_ILLEGAL_INSTRUCTION, "SIGILL"),
    (STATUS_PRIVILEGED_INSTRUCTION, "SIGILL"),
    (STATUS_INTEGER_DIVIDE_BY_ZERO, "SIGFPE"),
    (STATUS_INTEGER_OVERFLOW, "SIGFPE"),
    (STATUS_FLOAT_DIVIDE_BY_ZERO, "SIGFPE"),
    (STATUS_BREAKPOINT, "SIGTRAP"),
    // Despite its name, this is every `__fastfail`, and so `abort`.
    (STATUS_STACK_BUFFER_OVERRUN, "SIGABRT"),
    (CPP_EXCEPTION, "SIGABRT"),
    (STATUS_CONTROL_C_EXIT, "SIGINT"),
];

type Observer = dyn Fn(Signal, Option<Fault>) + Send + Sync;

static OBSERVER: OnceLock<Box<Observer>> = OnceLock::new();

fn signal_of(exception: i32) -> Option<Signal> {
    Signal::from_name(SIGNALS.iter().find(|(known, _)| *known == exception)?.1)
}

pub(super) fn exit_code_of(signal: Signal) -> u32 {
    let exception = SIGNALS.iter().find(|(_, name)| Signal::from_name(name) == Some(signal));
    exception.map_or(FIRST_OWN_CODE + signal.0 as u32, |(code, _)| *code as u32)
}

pub(super) fn termination_of(code: u32) -> Termination {
    match (signal_of(code as i32), code) {
        (Some(signal), _) => Termination::Signal(signal),
        (None, FIRST_OWN_CODE..) if code - FIRST_OWN_CODE <= Signal::NAMES.len() as u32 => {
            Termination::Signal(Signal((code - FIRST_OWN_CODE) as i32))
        }
        // The errors of NTSTATUS, and exceptions that a program defines. `exit(-1)` is above them.
        (None, 0xc000_0000..0xf000_0000) => Termination::Signal(Signal(code as i32)),
        (None, _) => Termination::Code(code as i32),
    }
}

pub fn observe_crashes(observer: impl Fn(Signal, Option<Fault>) + Send + Sync + 'static) {
    OBSERVER.get_or_init(|| Box::new(observer));
    // SAFETY: each handler has the signature that its call implies.
    unsafe {
        SetUnhandledExceptionFilter(Some(on_unhandled));
        libc::signal(libc::SIGABRT, on_abort as extern "C" fn(c_int) as usize);
    }
    // The loader may swallow an exception while it detaches a DLL, which would let a crash at exit pass. Before
    // then, an exception is left to whoever wants to handle it.
    // SAFETY: as above.
    let _ = at_exit(|| _ = unsafe { AddVectoredExceptionHandler(0, Some(on_any_during_detach)) });
}

/// A handler runs on the stack that crashed, and Windows keeps a few pages of that for it.
pub fn make_room_for_crashes() {}

pub fn crash_as_on_a_bad_access() -> ! {
    end_with(STATUS_ACCESS_VIOLATION)
}

fn fault_of(record: &EXCEPTION_RECORD) -> Option<Fault> {
    const WRITE: usize = 1;
    match (record.ExceptionCode, record.ExceptionInformation) {
        (STATUS_STACK_OVERFLOW, _) => Some(Fault::StackOverflow),
        (STATUS_ACCESS_VIOLATION, [_, usize::MAX, ..]) => {
            Some(Fault::Access { address: None, is_write: None })
        }
        (STATUS_ACCESS_VIOLATION | STATUS_IN_PAGE_ERROR, [kind, address, ..]) => {
            Some(Fault::Access { address: Some(address), is_write: Some(kind == WRITE) })
        }
        (CPP_EXCEPTION, _) => None,
        _ => Some(Fault::Instruction),
    }
}

unsafe extern "system" fn on_unhandled(exception: *const EXCEPTION_POINTERS) -> i32 {
    // SAFETY: the system passes a record.
    let record = unsafe { &*(*exception).ExceptionRecord };
    let signal = signal_of(record.ExceptionCode).unwrap_or(Signal(record.ExceptionCode));
    note(signal, fault_of(record));
    // What is left of an overflowed stack is too little to describe it on.
    if record.ExceptionCode != STATUS_STACK_OVERFLOW {
        describe(record.ExceptionCode, record.ExceptionAddress as usize);
    }
    exit_without_handlers(record.ExceptionCode)
}

unsafe extern "system" fn on_any_during_detach(exception: *mut EXCEPTION_POINTERS) -> i32 {
    // SAFETY: the system passes a record.
    unsafe {
        let code = (*(*exception).ExceptionRecord).ExceptionCode;
        let is_fault = signal_of(code).is_some() && code != CPP_EXCEPTION;
        if is_fault { on_unhandled(exception) } else { EXCEPTION_CONTINUE_SEARCH }
    }
}

extern "C" fn on_abort(_: c_int) {
    end_with(STATUS_STACK_BUFFER_OVERRUN)
}

fn end_with(exception: i32) -> ! {
    if let Some(signal) = signal_of(exception) {
        note(signal, None);
    }
    exit_without_handlers(exception)
}

fn note(signal: Signal, fault: Option<Fault>) {
    OBSERVER.get().inspect(|observer| observer(signal, fault));
}

/// Such as `exception 0xC0000005 at amdhip64_7.dll+0x1f2e3`. It allocates nothing, since the heap may be at fault.
#[inline(never)]
fn describe(code: i32, address: usize) {
    let (mut path, mut line) = ([0; MAX_PATH_UNITS], Cursor::new([0; 512]));
    let _ = write!(line, "exception 0x{code:08X} at ");
    let _ = match module_containing(address, &mut path) {
        Some((base, path)) => {
            let name = path.rsplit(|&unit| unit == u16::from(b'\\')).next().unwrap_or_default();
            char::decode_utf16(name.iter().copied())
                .flatten()
                .for_each(|letter| _ = write!(line, "{letter}"));
            writeln!(line, "+{:#x}", address - base)
        }
        None => writeln!(line, "{address:#x}"),
    };
    let _ = write_to_stdout(&line.get_ref()[..line.position() as usize]);
}
