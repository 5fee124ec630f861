//! What is known of one thread's hold on its device: whether it has a CUDA context, and whether it may reset.

use crate::api::{Backend, Function};
use crate::expr::{Expr, Place, Slot, Type, Unary};
use crate::lowering::emitter::{Emit, Emitter};
use crate::program::{Action, Argument, Holds, Steps};
use crate::span::{Checked, Span};

#[derive(Clone, Copy, Default)]
pub struct Context {
    /// Whether one is certainly bound by now.
    is_bound: bool,
    /// Where that is kept at run time, when it is not certain.
    flag: Option<Slot>,
    /// Whether `cuInit` has certainly been called.
    is_initialized: bool,
    /// Whether a step has set, pushed or popped one.
    is_own: bool,
    reset: Option<Reset>,
}

/// A step that may reset the device.
#[derive(Clone, Copy)]
pub struct Reset {
    pub span: Span,
    /// Says at run time whether one has.
    pub has_run: Slot,
}

impl Context {
    /// CUDA's driver functions fail on a thread that the runtime has bound no context to. HIP's do not.
    pub fn bind(&mut self, emitter: &mut Emitter) -> Checked<()> {
        if emitter.backend() != Backend::Cuda || self.is_bound || self.is_own {
            return Ok(());
        }
        let device = emitter.temporary("current_device", Holds::Value(Type::Integer))?;
        let mut steps = emitter.collect(|emitter| {
            emitter.call(Function::GetDevice, [Argument::Output(Some(Place::Slot(device)))]);
            emitter.call(Function::SetDevice, [Argument::Slot(device)]);
            Ok(())
        });
        self.is_bound = true;
        if emitter.scope().block == 0 {
            emitter.emit_all(steps);
            return Ok(());
        }
        // In a loop, only the first pass binds.
        let flag = match self.flag {
            Some(flag) => flag,
            None => emitter.temporary("has_context", Holds::Value(Type::Boolean))?,
        };
        self.flag = Some(flag);
        steps.extend(emitter.collect(|emitter| {
            emitter.set(Place::Slot(flag), Expr::Constant(1));
            Ok(())
        }));
        emitter.emit(Action::If { condition: Expr::Slot(flag).unary(Unary::Not), steps });
        Ok(())
    }

    /// For a function of CUDA's driver that needs no context.
    pub fn initialize(&mut self, emitter: &mut Emitter) {
        if emitter.backend() == Backend::Cuda && !self.is_bound && !self.is_initialized {
            emitter.expecting(None, |emitter| _ = emitter.call(Function::Init, [Argument::Constant(0)]));
            self.is_initialized = true;
        }
    }

    /// The scenario says which context the thread has, so none is bound for it from here on.
    pub fn note_own(&mut self) {
        self.is_own = true;
    }

    /// The step's call binds a context, provided that it must succeed.
    pub fn note_binding_call(&mut self, emitter: &Emitter) {
        self.is_bound |= emitter.expectation().is_none();
    }

    /// After steps that may not have run, a context is certain only if it was so `before` them too.
    pub fn merge(&mut self, before: Self) {
        self.is_bound &= before.is_bound;
        self.is_initialized &= before.is_initialized;
    }

    /// Notes that the current step resets the device. It gives the steps that follow that call's success.
    pub fn note_reset(&mut self, emitter: &mut Emitter) -> Checked<Steps> {
        let has_run = match self.reset {
            Some(reset) => reset.has_run,
            None => emitter.temporary("has_reset", Holds::Value(Type::Boolean))?,
        };
        if !emitter.is_dead() {
            (self.reset, self.is_bound) = (Some(Reset { span: emitter.span(), has_run }), false);
        }
        Ok(emitter.collect(|emitter| {
            emitter.set(Place::Slot(has_run), Expr::Constant(1));
            if let Some(flag) = self.flag {
                emitter.set(Place::Slot(flag), Expr::Constant(0));
            }
            Ok(())
        }))
    }

    /// The latest, if the thread has any.
    pub fn reset(&self) -> Option<Reset> {
        self.reset
    }
}
