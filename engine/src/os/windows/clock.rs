//! The performance counter, which every process on the machine shares.

use std::sync::LazyLock;

use windows_sys::Win32::System::Performance::{QueryPerformanceCounter, QueryPerformanceFrequency};

const NANOSECONDS_PER_SECOND: u64 = 1_000_000_000;

static TICKS_PER_SECOND: LazyLock<u64> = LazyLock::new(|| read(QueryPerformanceFrequency));

#[inline]
pub fn now() -> u64 {
    let (ticks, rate) = (read(QueryPerformanceCounter), *TICKS_PER_SECOND);
    ticks / rate * NANOSECONDS_PER_SECOND + ticks % rate * NANOSECONDS_PER_SECOND / rate + 1
}

#[inline]
fn read(query: unsafe extern "system" fn(*mut i64) -> i32) -> u64 {
    let mut value = 0;
    // SAFETY: the pointer is to a local, and neither query can fail.
    unsafe { query(&mut value) };
    value as u64
}
