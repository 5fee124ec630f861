//! Runs a kernel so that a stray access is a crash which names the launch and the buffer.
//!
//! A guard page stops the kernel at once, and the crash's handler asks here what was running. A canary shows only
//! afterwards, so a launch looks at those of the buffers that it can be seen to reach, and at no others.

use std::cell::Cell;
use std::ptr::null;
use std::sync::Arc;

use crate::cpu::kernels::Launch;
use crate::cpu::memory::{ALLOCATIONS, Allocation, Lease, Storage, note_launch};
use crate::cpu::observer;
use crate::cpu::result::Result;
use crate::os::{self, Fault};
use crate::outcome::{NotedStray, Occasion, Rivals, StrayAccess, StrayKind};

const WORD: usize = size_of::<usize>();
/// How many words behind each pointer are searched for more pointers, and how many buffers that may add.
const MOST_FOLLOWED: usize = 64;

thread_local! {
    static RUNNING: Cell<*const Running<'static>> = const { Cell::new(null()) };
    static GRAPH_LAUNCH: Cell<Option<Occasion>> = const { Cell::new(None) };
}

/// What is known of a launch when it is queued, or made into a node.
#[derive(Clone)]
pub struct Watch {
    step: Option<Occasion>,
    given: Vec<Pointer>,
}

#[derive(Clone)]
struct Pointer {
    address: usize,
    into: Arc<Allocation>,
}

struct Running<'a> {
    launch: &'a Launch,
    watch: &'a Watch,
    graph_launch: Option<Occasion>,
}

/// Whatever the calling thread runs meanwhile counts as part of that launch of a graph.
pub fn in_graph<T>(launch: Option<Occasion>, run: impl FnOnce() -> T) -> T {
    GRAPH_LAUNCH.set(launch);
    let result = run();
    GRAPH_LAUNCH.set(None);
    result
}

/// For the handler of a crash. It notes nothing unless the calling thread is running a kernel.
pub fn explain_fault(fault: Fault) {
    // SAFETY: `Watch::run` clears it before the launch ends, and the launch's other threads have ended by then.
    let Some(running) = (unsafe { RUNNING.get().as_ref() }) else { return };
    let stray = match fault {
        Fault::Access { address, is_write } => {
            let given = running.watch.given.iter().map(|pointer| &*pointer.into);
            let stray = address.map_or(NotedStray::new(StrayKind::Wild), |it| ALLOCATIONS.explain(it, given));
            let access = is_write.map(|it| if it { StrayAccess::Write } else { StrayAccess::Read });
            NotedStray { access, ..stray }
        }
        Fault::StackOverflow => NotedStray::new(StrayKind::StackOverflow),
        Fault::Instruction => NotedStray::new(StrayKind::Instruction),
    };
    observer::note(&running.blamed_for(stray));
}

impl Pointer {
    #[inline]
    fn of(word: usize) -> Option<Self> {
        ALLOCATIONS.around(word).map(|into| Self { address: word, into })
    }

    fn has_a_buffer_of(&self, others: &[Self]) -> bool {
        others.iter().any(|other| Arc::ptr_eq(&other.into, &self.into))
    }
}

impl Watch {
    /// Arguments are only bytes, so any aligned word of them may be a pointer.
    pub fn of(launch: &Launch) -> Self {
        let mut given = Vec::new();
        for &word in launch.arguments.as_chunks().0 {
            if observer::is_present()
                && let Some(pointer) = Pointer::of(usize::from_ne_bytes(word))
                && !pointer.has_a_buffer_of(&given)
            {
                given.push(pointer);
            }
        }
        Self { step: observer::occasion(), given }
    }

    pub fn run(&self, launch: &Launch) -> Result {
        let running = Running { launch, watch: self, graph_launch: GRAPH_LAUNCH.get() };
        note_launch();
        let followed = self.follow_pointers();
        let reachable = || self.given.iter().chain(&followed);
        let unwatched = Vec::from_iter(reachable().filter(|it| !running.begin_watching(&it.into)).cloned());

        let unmark = Unmark;
        let outcome = launch.run(|| {
            os::make_room_for_crashes();
            RUNNING.set(std::ptr::from_ref(&running).cast());
        });
        drop(unmark);

        for pointer in reachable().filter(|it| !it.has_a_buffer_of(&unwatched)) {
            running.end_watching(&pointer.into);
        }
        outcome
    }

    /// It reads memory as the launch starts, since earlier work in the stream may have put the pointers there.
    fn follow_pointers(&self) -> Vec<Pointer> {
        let (mut followed, mut searched) = (Vec::new(), 0);
        for pointer in &self.given {
            self.search_behind(pointer, &mut followed);
        }
        while let Some(pointer) = followed.get(searched).cloned() {
            self.search_behind(&pointer, &mut followed);
            searched += 1;
        }
        followed
    }

    fn search_behind(&self, Pointer { address, into }: &Pointer, followed: &mut Vec<Pointer>) {
        let Some(_lease) = leased(into) else { return };
        let first = into.address.max(*address).next_multiple_of(WORD);
        let count = (into.range().end.saturating_sub(first) / WORD).min(MOST_FOLLOWED);
        for index in 0..count {
            if followed.len() == MOST_FOLLOWED {
                return;
            }
            // SAFETY: it is an aligned word of the buffer, which the lease keeps open.
            if let Some(pointer) = Pointer::of(unsafe { (first as *const usize).add(index).read_volatile() })
                && !pointer.has_a_buffer_of(&self.given)
                && !pointer.has_a_buffer_of(followed)
            {
                followed.push(pointer);
            }
        }
    }
}

/// Also when the executor panics.
struct Unmark;

impl Drop for Unmark {
    fn drop(&mut self) {
        RUNNING.set(null());
    }
}

/// No lease lasts while the kernel runs, so that a buffer which is freed under it closes.
fn leased(allocation: &Allocation) -> Option<(&Storage, Lease<'_>)> {
    let storage = allocation.storage()?;
    Some((storage, storage.lease()?))
}

impl Running<'_> {
    fn site(&self) -> u32 {
        self.watch.step.map_or(0, |step| step.site)
    }

    /// Says whether the canary is whole, so that any later damage may be this launch's.
    fn begin_watching(&self, allocation: &Allocation) -> bool {
        let Some((Storage { canary, .. }, _lease)) = leased(allocation) else { return false };
        canary.enter(self.site());
        let Some(address) = canary.prepare() else { return true };
        if canary.rivals_of(self.site()) == Rivals::None {
            observer::crash(&NotedStray { step: self.watch.step, ..allocation.damaged_at(address) });
        }
        // A launch that is still running will find it.
        canary.leave(self.site());
        false
    }

    fn end_watching(&self, allocation: &Allocation) {
        let Some(storage @ Storage { canary, .. }) = allocation.storage() else { return };
        if let Some(_lease) = storage.lease()
            && let Some(address) = canary.damage_nearby()
        {
            let stray =
                NotedStray { rivals: canary.rivals_of(self.site()), ..allocation.damaged_at(address) };
            observer::crash(&self.blamed_for(stray));
        }
        canary.leave(self.site());
    }

    fn blamed_for<'a>(&'a self, stray: NotedStray<&'a str>) -> NotedStray<&'a str> {
        let kernel = Some(self.launch.code.entry().name.to_str().unwrap_or_default());
        NotedStray { kernel, step: self.watch.step, graph_launch: self.graph_launch, ..stray }
    }
}
