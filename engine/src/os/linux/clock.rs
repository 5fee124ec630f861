//! The clock that every process on the machine shares.

const NANOSECONDS_PER_SECOND: u64 = 1_000_000_000;

/// Nanoseconds on the system-wide monotonic clock. Never zero.
///
/// rustix would look for the vDSO at its first call, which may be in a timed step or a signal handler, and may open a file.
#[inline]
pub fn now() -> u64 {
    let mut time = timespec(0);
    // SAFETY: the pointer is to a local, and this clock always exists.
    unsafe { libc::clock_gettime(libc::CLOCK_MONOTONIC, &mut time) };
    time.tv_sec as u64 * NANOSECONDS_PER_SECOND + time.tv_nsec as u64
}

pub(super) fn timespec(nanoseconds: u64) -> libc::timespec {
    libc::timespec {
        tv_sec: (nanoseconds / NANOSECONDS_PER_SECOND) as _,
        tv_nsec: (nanoseconds % NANOSECONDS_PER_SECOND) as _,
    }
}
