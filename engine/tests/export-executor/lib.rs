//! Preloaded into an exported program after the simulated device, it gives that device the runner's executor.
//!
//! It watches the program's calls of hipRTC, and builds each source for the host too. `EXPORT_TWINS` names a folder
//! for the results. The last code object is left beside that folder, under its name with `.co`.
#![cfg(unix)]
#![allow(unsafe_code)]

use std::ffi::{CStr, CString, c_char, c_void};
use std::path::PathBuf;
use std::sync::Mutex;

use scenario_runner::preloaded;

type Program = *mut c_void;
type Text = *const c_char;

/// An export compiles one program at a time.
static SOURCE: Mutex<String> = Mutex::new(String::new());
static ENTRIES: Mutex<Vec<CString>> = Mutex::new(Vec::new());
static OPTIONS: Mutex<Vec<String>> = Mutex::new(Vec::new());

#[used]
#[unsafe(link_section = ".init_array")]
static ON_LOAD: extern "C" fn() = on_load;

extern "C" fn on_load() {
    // The library compiles in a helper process, which it starts from the running program's file.
    if std::env::args_os().nth(1).is_some_and(|first| first == "__helper") {
        // SAFETY: no other thread has started.
        unsafe { std::env::remove_var("LD_PRELOAD") };
        scenario_runner::main();
        std::process::exit(1);
    }
    preloaded::attach(&twins()).expect("the device is preloaded");
}

fn twins() -> PathBuf {
    std::env::var_os("EXPORT_TWINS").expect("EXPORT_TWINS is set").into()
}

/// Calls hipRTC's own function of this name.
macro_rules! hiprtc {
    ($name:ident($($argument:expr => $type:ty),*)) => {{
        let next = libc::dlsym(libc::RTLD_NEXT, concat!(stringify!($name), "\0").as_ptr().cast());
        let next: Option<unsafe extern "C" fn($($type),*) -> i32> = std::mem::transmute(next);
        next.expect("the program is linked with hipRTC")($($argument),*)
    }};
}

#[unsafe(no_mangle)]
unsafe extern "C" fn hiprtcCreateProgram(
    program: *mut Program,
    source: Text,
    name: Text,
    header_count: i32,
    headers: *const Text,
    header_names: *const Text,
) -> i32 {
    ENTRIES.lock().unwrap().clear();
    // SAFETY: the signature is that of hiprtc.h, and the source is a C string.
    unsafe {
        *SOURCE.lock().unwrap() = CStr::from_ptr(source).to_string_lossy().into_owned();
        hiprtc!(hiprtcCreateProgram(program => *mut Program, source => Text, name => Text, header_count => i32,
            headers => *const Text, header_names => *const Text))
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn hiprtcAddNameExpression(program: Program, entry: Text) -> i32 {
    // SAFETY: the signature is that of hiprtc.h, and the entry is a C string.
    unsafe {
        ENTRIES.lock().unwrap().push(CStr::from_ptr(entry).to_owned());
        hiprtc!(hiprtcAddNameExpression(program => Program, entry => Text))
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn hiprtcCompileProgram(program: Program, count: i32, options: *const Text) -> i32 {
    // SAFETY: the signature is that of hiprtc.h, and an export gives that many C strings.
    unsafe {
        let texts =
            std::slice::from_raw_parts(options, count as usize).iter().map(|&text| CStr::from_ptr(text));
        *OPTIONS.lock().unwrap() = texts.map(|text| text.to_string_lossy().into_owned()).collect();
        hiprtc!(hiprtcCompileProgram(program => Program, count => i32, options => *const Text))
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn hiprtcGetCode(program: Program, code: *mut u8) -> i32 {
    let with_symbol = |entry: &CString| {
        let mut symbol = std::ptr::null();
        // SAFETY: the signature is that of hiprtc.h. On success, the program owns a C string.
        let symbol = unsafe {
            let status = hiprtc!(hiprtcGetLoweredName(program => Program, entry.as_ptr() => Text, &mut symbol => *mut Text));
            (status == 0).then(|| CStr::from_ptr(symbol))?
        };
        Some((entry.to_string_lossy().into_owned(), symbol.to_string_lossy().into_owned()))
    };
    let entries = Vec::from_iter(ENTRIES.lock().unwrap().iter().filter_map(with_symbol));
    let mut size = 0;
    // SAFETY: the signatures are those of hiprtc.h, and the caller's buffer has the code's size.
    let code_object = unsafe {
        assert_eq!(hiprtc!(hiprtcGetCodeSize(program => Program, &mut size => *mut usize)), 0);
        assert_eq!(hiprtc!(hiprtcGetCode(program => Program, code => *mut u8)), 0);
        std::slice::from_raw_parts(code, size)
    };
    std::fs::write(twins().with_extension("co"), code_object).expect("a file");
    let options = OPTIONS.lock().unwrap().clone();
    preloaded::add_twin(&twins(), &SOURCE.lock().unwrap(), options, &entries, code_object).expect("a twin");
    0
}
