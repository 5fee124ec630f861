//! Collects a program's steps, each with the place in the file that it is reported at.

use std::mem::{replace, take};

use super::counterpart::{self, Counterpart, Obstacle};
use super::names::Names;
use super::reader::Reader;
use crate::api::constants::Constant;
use crate::api::{Backend, Function, Release, StructKind};
use crate::expr::{Expr, Place, Slot, Template};
use crate::program::{Action, Argument, Call, Callee, Expectation, Holds, ProcessAction, Site, Step, Steps};
use crate::scope::Scope;
use crate::span::{Checked, Diagnostic, Excerpt, Span};

/// The thread whose steps are being lowered.
#[derive(Clone, Copy, PartialEq)]
pub enum Thread {
    Main,
    Group(u32),
    /// The one thread of a spawned process.
    Spawned,
}

/// The call that the current step emits itself, as opposed to those that prepare for it or follow it.
#[derive(Default)]
struct Judged {
    /// The step's `expect`.
    expectation: Option<Expectation>,
    /// Where it stands among the steps, once it has been emitted.
    position: Option<usize>,
}

pub struct Emitter<'a> {
    reader: Reader<'a>,
    faults: Vec<Diagnostic>,
    thread: Thread,
    /// The step being lowered. What it emits is reported at this site.
    origin: Site,
    judged: Judged,
    steps: Steps,
    sites: Vec<Site>,
    /// Those that a step which can run calls.
    functions: Vec<Function>,
}

impl<'a> Emitter<'a> {
    pub fn new(reader: Reader<'a>) -> Self {
        let origin = Site {
            span: Span::default(),
            op: 0,
            function: None,
            symbol: None,
            used_at: None,
            is_declaration: false,
            group: None,
            is_racy: false,
        };
        Self {
            reader,
            faults: Vec::new(),
            thread: Thread::Main,
            origin,
            judged: Judged::default(),
            steps: Vec::new(),
            sites: Vec::new(),
            functions: Vec::new(),
        }
    }

    /// Gives the thread that it had.
    pub(super) fn switch_to(&mut self, thread: Thread) -> Thread {
        replace(&mut self.thread, thread)
    }

    pub fn site(&self, step: &Step) -> &Site {
        &self.sites[step.site as usize]
    }

    /// A key such as a group's `count` may name what this runtime lacks too. The case then skips at its start.
    pub fn skips_outside_steps(&mut self) -> Steps {
        self.skip_if_lacking();
        take(&mut self.steps)
    }

    pub fn finish(self) -> (Scope, Vec<Site>, Vec<Function>) {
        (self.reader.scope, self.sites, self.functions)
    }
}

impl<'a> Emit<'a> for Emitter<'a> {
    fn emitter(&self) -> &Self {
        self
    }

    fn emitter_mut(&mut self) -> &mut Self {
        self
    }
}

/// What an [`Emitter`] does. It is a trait so that a context which holds one gets itself back in each `action`.
pub trait Emit<'a>: Sized {
    fn emitter(&self) -> &Emitter<'a>;
    fn emitter_mut(&mut self) -> &mut Emitter<'a>;

    fn read(&mut self) -> &mut Reader<'a> {
        &mut self.emitter_mut().reader
    }

    fn names(&mut self) -> Names<'_, 'a> {
        let has_groups = self.thread() != Thread::Spawned;
        Names::new(self.read(), has_groups)
    }

    fn scope<'s>(&'s mut self) -> &'s mut Scope
    where
        'a: 's,
    {
        &mut self.read().scope
    }

    fn backend(&self) -> Backend {
        self.emitter().reader.backend()
    }

    fn release(&self) -> Release {
        self.emitter().reader.machine.release()
    }

    fn thread(&self) -> Thread {
        self.emitter().thread
    }

    /// Whether the steps being lowered never run.
    fn is_dead(&self) -> bool {
        self.emitter().reader.scope.is_dead
    }

    /// Keeps a refusal for the end, so that the rest of the file is checked too.
    fn attempt<T>(&mut self, action: impl FnOnce(&mut Self) -> Checked<T>) -> Option<T> {
        action(self).map_err(|refusal| self.emitter_mut().faults.extend(refusal.0)).ok()
    }

    fn refuse(&mut self, fault: Diagnostic) {
        self.emitter_mut().faults.push(fault);
    }

    fn fault_count(&self) -> usize {
        self.emitter().faults.len()
    }

    fn faults_since<'s>(&'s mut self, count: usize) -> &'s mut [Diagnostic]
    where
        'a: 's,
    {
        &mut self.emitter_mut().faults[count..]
    }

    fn take_faults(&mut self) -> Vec<Diagnostic> {
        take(&mut self.emitter_mut().faults)
    }

    /// Where the step being lowered stands.
    fn span(&self) -> Span {
        self.emitter().origin.span
    }

    /// Reports what `action` emits as `op`, at `span`.
    fn at<T>(&mut self, span: Span, op: &str, action: impl FnOnce(&mut Self) -> T) -> T {
        let op = self.scope().text(op);
        with_origin(self, |origin| Site { span, op, ..origin }, action)
    }

    /// The same, for the creation of a declared resource.
    fn at_declaration<T>(&mut self, span: Span, op: &str, action: impl FnOnce(&mut Self) -> T) -> T {
        let op = self.scope().text(op);
        with_origin(self, |origin| Site { span, op, is_declaration: true, ..origin }, action)
    }

    /// Inside a declaration, for the steps that undo it.
    fn at_destruction(&mut self, action: impl FnOnce(&mut Self)) {
        with_origin(self, |origin| Site { is_declaration: false, ..origin }, action);
    }

    /// Reports what `action` emits as part of a routine that the current step uses.
    fn in_routine<T>(&mut self, action: impl FnOnce(&mut Self) -> T) -> T {
        let used_at = Some(self.new_site());
        with_origin(self, |origin| Site { used_at, ..origin }, action)
    }

    /// Marks the current step, and those inside it, as a misuse on purpose.
    fn note_racy(&mut self) {
        self.emitter_mut().origin.is_racy = true;
    }

    /// The current step's `expect`.
    fn expectation(&self) -> Option<Expectation> {
        self.emitter().judged.expectation.clone()
    }

    /// Gives the calls that `action` emits this `expect`.
    fn expecting<T>(&mut self, expectation: Option<Expectation>, action: impl FnOnce(&mut Self) -> T) -> T {
        let outer = replace(&mut self.emitter_mut().judged, Judged { expectation, position: None });
        let result = action(self);
        self.emitter_mut().judged = outer;
        result
    }

    /// What the current step expects, unless it has an `expect`.
    fn expect_by_default(&mut self, expectation: Expectation) {
        self.emitter_mut().judged.expectation.get_or_insert(expectation);
    }

    /// Collects what `action` emits, to put inside another step. The current `expect` does not reach it.
    fn collect(&mut self, action: impl FnOnce(&mut Self) -> Checked<()>) -> Steps {
        self.skip_if_lacking();
        let outer = take(&mut self.emitter_mut().steps);
        self.expecting(None, |context| context.attempt(action));
        replace(&mut self.emitter_mut().steps, outer)
    }

    /// A site at the current step.
    fn new_site(&mut self) -> u32 {
        let emitter = self.emitter_mut();
        let group = if let Thread::Group(group) = emitter.thread { Some(group) } else { None };
        emitter.sites.push(Site { group, ..emitter.origin });
        emitter.sites.len() as u32 - 1
    }

    /// Skips the case here, if what has been read since the last step names something that this runtime lacks.
    fn skip_if_lacking(&mut self) {
        if let Some(reason) = self.scope().take_lacking() {
            self.emit(Action::Skip(Template::literal(&reason)));
        }
    }

    fn emit(&mut self, action: Action) {
        self.skip_if_lacking();
        let site = self.new_site();
        let emitter = self.emitter_mut();
        match &action {
            Action::Call(Call { callee: Callee::Described(function), .. }) => {
                emitter.sites[site as usize].function = Some(*function);
                if !emitter.is_dead() && !emitter.functions.contains(function) {
                    emitter.functions.push(*function);
                }
            }
            Action::Call(Call { callee: Callee::Stated(stated), .. }) => {
                emitter.sites[site as usize].symbol = Some(stated.symbol);
            }
            _ => {}
        }
        emitter.steps.push(Step { site, action });
    }

    fn emit_all(&mut self, steps: Steps) {
        self.emitter_mut().steps.extend(steps);
    }

    fn emit_for_process(&mut self, action: ProcessAction) {
        self.emit(Action::Process(Box::new(action)));
    }

    fn set(&mut self, place: Place, value: Expr) {
        self.emit(Action::Set(place, value));
    }

    /// Emits a call that the step's `expect` judges: of this function, or of its counterpart on this runtime.
    fn call<'s>(&'s mut self, function: Function, arguments: impl Into<Vec<Argument>>) -> &'s mut Call
    where
        'a: 's,
    {
        let (arguments, release) = (arguments.into(), self.release());
        assert_eq!(arguments.len(), function.description().parameters.len(), "the arguments of {function:?}");
        let Counterpart { function, arguments, obstacles } = counterpart::of(function, arguments, release);
        for Obstacle { condition, reason } in obstacles {
            match condition.as_constant() {
                Some(0) => {}
                Some(_) => self.scope().note_lacking(reason),
                None => {
                    let steps = self.collect(|context| {
                        context.emit(Action::Skip(Template::literal(&reason)));
                        Ok(())
                    });
                    self.emit(Action::If { condition, steps });
                }
            }
        }

        self.emit_call(Callee::Described(function), arguments)
    }

    fn emit_call<'s>(&'s mut self, callee: Callee, arguments: Vec<Argument>) -> &'s mut Call
    where
        'a: 's,
    {
        let expect = self.expectation().unwrap_or(Expectation::Success);
        self.emit(Action::Call(Call {
            callee,
            arguments,
            expect,
            status: None,
            succeeded: None,
            returned: None,
            saves_after_failure: false,
            then: Vec::new(),
        }));
        let emitter = self.emitter_mut();
        emitter.judged.position = Some(emitter.steps.len() - 1);
        self.judged_call().expect("it has just been emitted")
    }

    /// The call that the current step's `expect` judges, if the step has emitted it.
    fn judged_call<'s>(&'s mut self) -> Option<&'s mut Call>
    where
        'a: 's,
    {
        let emitter = self.emitter_mut();
        match &mut emitter.steps.get_mut(emitter.judged.position?)?.action {
            Action::Call(call) => Some(call),
            _ => None,
        }
    }

    fn named(&self, constant: &Constant) -> Argument {
        counterpart::named(constant, self.release())
    }

    /// A slot that no name refers to. `label` is for `explain`.
    fn temporary(&mut self, label: &str, holds: Holds) -> Checked<Slot> {
        let name = Excerpt::derived(label, self.span());
        self.scope().frame().allocate(name, "", None, holds)
    }

    /// The same, for a struct that [`Argument::Held`] passes.
    fn temporary_struct(&mut self, label: &str, kind: StructKind) -> Checked<Slot> {
        let (name, release) = (Excerpt::derived(label, self.span()), self.release());
        self.scope().frame().allocate_struct(name, kind, release)
    }
}

fn with_origin<'a, Context: Emit<'a>, T>(
    context: &mut Context,
    change: impl FnOnce(Site) -> Site,
    action: impl FnOnce(&mut Context) -> T,
) -> T {
    let outer = context.emitter().origin.clone();
    context.emitter_mut().origin = change(outer.clone());
    let result = action(context);
    context.emitter_mut().origin = outer;
    result
}
