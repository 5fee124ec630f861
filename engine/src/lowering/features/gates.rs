//! The gates as one process has them, with the memory and the kernel that holding a stream takes.

use std::time::Duration;

use super::context::Context;
use crate::api::Function;
use crate::api::constants::host_flag;
use crate::expr::{Expr, Place, Scalar, Slot};
use crate::lowering::emitter::{Emit, Emitter};
use crate::program::{Action, Argument, Contents, EntryPoint, Gate, Holds, Region};
use crate::scope::{Binding, Scope, Shared};
use crate::span::{Checked, Diagnostic, Excerpt, Span};

#[derive(Default)]
pub struct Gates {
    declared: Vec<DeclaredGate>,
    kernel: Option<EntryPoint>,
    case_timeout: Option<Duration>,
}

struct DeclaredGate {
    gate: Gate,
    span: Span,
    /// The word that its kernels watch, once one does.
    word: Option<Word>,
}

/// The slots that hold a word's two addresses.
#[derive(Clone, Copy)]
struct Word {
    on_host: Slot,
    on_device: Slot,
}

impl Gates {
    pub fn declare(&mut self, scope: &mut Scope, name: Excerpt) -> Checked<()> {
        scope.declare(name, Binding::Shared(Shared::Gate, self.declared.len() as u32))?;
        let mapped_releases = scope.main_frame.allocate(name, "_releases", None, Holds::Pointer)?;
        let gate = Gate { name: name.text.to_owned(), mapped_releases };
        self.declared.push(DeclaredGate { gate, span: name.span, word: None });
        Ok(())
    }

    pub fn set_case_timeout(&mut self, timeout: Option<Duration>) {
        self.case_timeout = timeout;
    }

    /// Nanoseconds after which a gate's kernel gives up. The case has been judged a hang by then.
    pub fn spin_cap(&self) -> u64 {
        const GRACE: Duration = Duration::from_secs(30);
        const WITHOUT_TIMEOUT: Duration = Duration::from_secs(24 * 3600);
        (self.case_timeout.unwrap_or(WITHOUT_TIMEOUT) + GRACE).as_nanos().min(i64::MAX as u128) as u64
    }

    /// The kernel that waits at every gate. `register` is called the first time.
    pub fn kernel(&mut self, register: impl FnOnce() -> Checked<EntryPoint>) -> Checked<EntryPoint> {
        let kernel = self.kernel.map_or_else(register, Ok)?;
        Ok(*self.kernel.insert(kernel))
    }

    /// The slot that holds the device's address of the word that a gate's kernels watch.
    pub fn watched_word(&mut self, scope: &mut Scope, gate: u32) -> Checked<Slot> {
        let declared = &mut self.declared[gate as usize];
        let name = Excerpt::derived(&declared.gate.name, declared.span);
        let mut allocate = |suffix| scope.main_frame.allocate(name, suffix, None, Holds::Pointer);
        let word = match declared.word {
            Some(word) => word,
            None => Word { on_host: allocate("_memory")?, on_device: allocate("_on_device")? },
        };
        Ok(declared.word.insert(word).on_device)
    }

    /// Each gate that a kernel waits at.
    fn watched(&self) -> impl DoubleEndedIterator<Item = (&Gate, Span, Word)> {
        self.declared.iter().filter_map(|declared| Some((&declared.gate, declared.span, declared.word?)))
    }

    /// Emits the allocation of the gates' words. It comes once every `hold` has been lowered.
    pub fn create(&self, emitter: &mut Emitter, context: &Context) {
        for (gate, span, word) in self.watched() {
            if let Some(reset) = context.reset() {
                let message = format!("this would free the memory of gate `{}`", gate.name);
                emitter.refuse(Diagnostic::new(reset.span, message).help("hold it `via: callback`"));
            }
            emitter.at_declaration(span, "gate", |emitter| allocate(emitter, gate, word));
        }
    }

    pub fn destroy(&self, emitter: &mut Emitter) {
        for (gate, span, word) in self.watched().rev() {
            emitter.at(span, "destroy", |emitter| {
                emitter.set(Place::Slot(gate.mapped_releases), Expr::Constant(0));
                emitter.call(Function::HostFree, [Argument::Slot(word.on_host)]);
            });
        }
    }

    /// How many of the main frame's first slots the gates need in every process.
    pub fn common_slots(&self) -> u32 {
        self.declared.last().map_or(0, |declared| declared.gate.mapped_releases.index + 1)
    }

    /// The same gates, with no memory and no kernel yet.
    pub fn for_fresh_process(&self) -> Self {
        let fresh = |old: &DeclaredGate| DeclaredGate { gate: old.gate.clone(), span: old.span, word: None };
        Self { declared: self.declared.iter().map(fresh).collect(), kernel: None, ..*self }
    }

    pub fn finish(self) -> Vec<Gate> {
        self.declared.into_iter().map(|declared| declared.gate).collect()
    }
}

fn allocate(emitter: &mut Emitter, gate: &Gate, Word { on_host, on_device }: Word) {
    let backend = emitter.backend();
    let flags = [host_flag::PORTABLE, host_flag::MAPPED];
    let flags = Argument::Named(
        flags.iter().map(|flag| u64::from(flag.value(backend))).sum(),
        flags.map(|flag| flag.spelling(backend)).join(" | "),
    );
    let size = Expr::Constant(Scalar::U32.bytes() as u64);
    let output = |slot| Argument::Output(Some(Place::Slot(slot)));
    emitter.call(Function::HostAlloc, [output(on_host), size.clone().into(), flags]);
    emitter.call(
        Function::HostGetDevicePointer,
        [output(on_device), Argument::Slot(on_host), Argument::Constant(0)],
    );
    let (live, address, offset) = (Expr::Constant(1), Expr::Slot(on_host), Expr::Constant(0));
    let region =
        Region { name: gate.name.clone(), live, address, size, offset, scalar: Scalar::U32, count: None };
    emitter.emit(Action::Fill { region: Box::new(region), value: Contents::Each(Expr::Constant(0)) });
    emitter.set(Place::Slot(gate.mapped_releases), Expr::Slot(on_host));
}
