//! The machine's own name, and how its users write a command.

use windows_sys::Win32::Foundation::LocalFree;
use windows_sys::Win32::UI::Shell::CommandLineToArgvW;

use super::win32::wide;

pub fn host_name() -> String {
    std::env::var("COMPUTERNAME").unwrap_or_default()
}

/// A backslash is part of a path, and only double quotes group words.
pub fn split_command(line: &str) -> Option<Vec<String>> {
    // For no text, the call would give this program's path.
    let line = Some(line.trim()).filter(|line| !line.is_empty())?;
    let mut count = 0;
    // SAFETY: the line ends with a NUL. The call gives that many such strings, in one block to free.
    unsafe {
        let words =
            Some(CommandLineToArgvW(wide(line).as_ptr(), &mut count)).filter(|words| !words.is_null())?;
        let text =
            |&word: &*mut u16| String::from_utf16_lossy(std::slice::from_raw_parts(word, libc::wcslen(word)));
        let split = std::slice::from_raw_parts(words, count as usize).iter().map(text).collect();
        LocalFree(words.cast());
        Some(split)
    }
}
