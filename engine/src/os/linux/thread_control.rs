//! Listing, suspending and killing this process's threads.
//!
//! Linux has no call for the last two. A thread is sent SIGFPE, the one signal that HIP's workers leave open, and its
//! handler waits for orders.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, Cursor, Read, Write};
use std::sync::OnceLock;
use std::sync::atomic::Ordering::SeqCst;
use std::time::Duration;

use super::c_library;
use super::clock::now;
use super::futex::Futex;
use super::signals;
use super::thread::thread_id;
use crate::os::{NotStopped, Signal};

/// Why a thread may not answer a request to stop.
pub const WHY_THREADS_DO_NOT_STOP: &str = "it blocks SIGFPE, or a library has taken that signal over";

/// The kernel's `PID_MAX_LIMIT`.
const THREAD_IDS: usize = 1 << 22;
const PAUSE: Duration = Duration::from_millis(1);

// What a thread's word holds.
const FREE: u32 = 0;
const ASKED: u32 = 1;
/// Its signal may still arrive, and is then no crash.
const WITHDRAWN: u32 = 2;
const PARKED: u32 = 3;
const DOOMED: u32 = 4;

/// A word for each thread id, so that a signal handler finds its own without a lock. Untouched pages cost nothing.
static WORDS: OnceLock<Box<[Futex]>> = OnceLock::new();

/// One thread of this process, and never a later one that is given the same id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ThreadHandle {
    id: u32,
    /// In clock ticks since boot.
    started: u64,
}

/// The threads that are not exiting, oldest first. A thread is still listed for a moment after it has been joined.
pub fn live_threads() -> io::Result<Vec<ThreadHandle>> {
    let (mut seen, mut threads) = (HashSet::new(), Vec::new());
    // A thread that exits during a listing can make the kernel skip another.
    for entry in fs::read_dir("/proc/self/task")?.chain(fs::read_dir("/proc/self/task")?) {
        if let Some(id) = entry?.file_name().to_str().and_then(|name| name.parse().ok())
            && seen.insert(id)
        {
            threads.extend(ThreadHandle::open(id)?);
        }
    }
    Ok(threads)
}

impl ThreadHandle {
    pub fn current() -> io::Result<Self> {
        Self::open(thread_id())?.ok_or_else(|| io::Error::other("/proc/self/task does not list this thread"))
    }

    /// None if it has ended or is exiting. It allocates nothing, since a stopped thread may be inside `malloc`.
    fn open(id: u32) -> io::Result<Option<Self>> {
        /// The threads of this name do what a GPU's hardware would, so they are not the process's own.
        const SIMULATED_GPU: &[u8] = b"(simulated-gpu)";
        const FLAGS_AFTER_NAME: usize = 6;
        const START_TIME_AFTER_NAME: usize = 19;
        let (mut path, mut stat) = (Cursor::new([0; 40]), [0; 1024]);
        write!(path, "/proc/self/task/{id}/stat")?;
        let path = str::from_utf8(&path.get_ref()[..path.position() as usize]).map_err(io::Error::other)?;
        let length = match File::open(path).and_then(|mut file| file.read(&mut stat)) {
            Err(error) if matches!(error.raw_os_error(), Some(libc::ENOENT | libc::ESRCH)) => {
                return Ok(None);
            }
            read => read?,
        };
        if stat[..length].windows(SIMULATED_GPU.len()).any(|name| name == SIMULATED_GPU) {
            return Ok(None);
        }
        let after_name = stat[..length].rsplit(|&byte| byte == b')').next().unwrap_or_default();
        let field = |position| {
            let text = str::from_utf8(after_name).ok().and_then(|text| text.split_whitespace().nth(position));
            text.and_then(|text| text.parse::<u64>().ok()).ok_or(io::ErrorKind::InvalidData)
        };
        let is_live = field(FLAGS_AFTER_NAME)? & libc::PF_EXITING as u64 == 0;
        Ok(is_live.then_some(Self { id, started: field(START_TIME_AFTER_NAME)? }))
    }

    /// As debuggers show it.
    pub fn id(&self) -> u32 {
        self.id
    }

    pub fn has_ended(&self) -> io::Result<bool> {
        Ok(Self::open(self.id)? != Some(*self))
    }

    /// Returns once the thread stands still. It must be neither the caller nor suspended already.
    pub fn suspend(&self, patience: Duration) -> Result<SuspendedThread, NotStopped> {
        if self.has_ended()? {
            return Err(NotStopped::Ended);
        }
        // SAFETY: zero is a valid `Futex`.
        let words = WORDS.get_or_init(|| unsafe { Box::new_zeroed_slice(THREAD_IDS).assume_init() });
        let futex = &words[self.id as usize];
        futex.word.store(ASKED, SeqCst);
        // It fails only if the thread has ended.
        _ = signals::send_to_thread(Signal(libc::SIGFPE), std::process::id(), self.id);
        for _ in 0..pauses_in(patience) {
            futex.wait(ASKED, Some(now() + PAUSE.as_nanos() as u64));
            if futex.word.load(SeqCst) != ASKED || !matches!(self.has_ended(), Ok(false)) {
                break;
            }
        }
        let is_parked = futex.word.compare_exchange(ASKED, WITHDRAWN, SeqCst, SeqCst).is_err();
        let suspended = is_parked.then(|| SuspendedThread { handle: *self, futex });
        // A parked thread keeps its id, so this look is final. One that had only inherited the id is let go.
        if self.has_ended()? {
            return Err(NotStopped::Ended);
        }
        suspended.ok_or(NotStopped::Unacknowledged)
    }
}

/// Waits are counted in pauses, so that time which the whole process spends stopped is left out.
fn pauses_in(patience: Duration) -> u128 {
    patience.as_nanos() / PAUSE.as_nanos()
}

/// Dropping it resumes the thread.
pub struct SuspendedThread {
    handle: ThreadHandle,
    futex: &'static Futex,
}

impl SuspendedThread {
    /// Returns once the thread is gone. It runs no destructor and releases no lock, and can still be joined.
    pub fn kill(self, patience: Duration) -> Result<(), NotStopped> {
        self.futex.word.store(DOOMED, SeqCst);
        self.futex.wake();
        for _ in 0..pauses_in(patience) {
            if self.handle.has_ended()? {
                return Ok(());
            }
            std::thread::sleep(PAUSE);
        }
        Err(NotStopped::Unacknowledged)
    }
}

impl Drop for SuspendedThread {
    fn drop(&mut self) {
        if self.futex.word.compare_exchange(PARKED, FREE, SeqCst, SeqCst).is_ok() {
            self.futex.wake();
        }
    }
}

/// For SIGFPE's handler: does what was asked of the calling thread. False if nothing was, so that it is a crash.
pub(super) fn obey() -> bool {
    let Some(futex) = WORDS.get().and_then(|words| words.get(thread_id() as usize)) else { return false };
    if futex.word.compare_exchange(ASKED, PARKED, SeqCst, SeqCst).is_err() {
        return futex.word.compare_exchange(WITHDRAWN, FREE, SeqCst, SeqCst).is_ok();
    }
    // The interrupted code may be about to read it.
    let errno = c_library::errno();
    futex.wake();
    while futex.word.load(SeqCst) == PARKED {
        futex.wait(PARKED, None);
    }
    if futex.word.load(SeqCst) == DOOMED {
        // SAFETY: it ends this thread alone, with no unwinding. What that leaves undone is the scenario's test.
        unsafe { libc::syscall(libc::SYS_exit, 0) };
    }
    c_library::set_errno(errno);
    true
}

#[cfg(test)]
mod tests {
    use super::*;

    /// No scenario can make the kernel reuse an id. A signal here would end the test process, which has no handler.
    #[test]
    fn a_later_thread_with_the_same_id_is_left_alone() {
        let current = ThreadHandle::current().unwrap();
        assert!(live_threads().unwrap().contains(&current));
        let earlier = ThreadHandle { started: current.started.wrapping_sub(1), ..current };
        assert!(matches!(earlier.suspend(Duration::from_secs(1)), Err(NotStopped::Ended)));
    }
}
