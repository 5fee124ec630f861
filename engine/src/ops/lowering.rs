//! The state in which one case's steps are turned into a program's.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::PathBuf;
use std::time::Duration;

use super::gates::GateState;
use super::resources::Declared;
use super::routines::Routines;
use crate::api::constants::Constant;
use crate::api::{Backend, Function};
use crate::expr::{Domain, Expr, Operator, Place, Slot, Type};
use crate::program::{
    Action, Argument, Call, Child, Compiler, DataPaths, EntryPoint, Expectation, FaultPlan, Holds, Image,
    IpcName, Machine, Site, Step, Steps, Symbol,
};
use crate::scope::Scope;
use crate::span::{Checked, Diagnostic, Excerpt, Sources, Span};

pub struct Lowering<'a> {
    pub scope: Scope,
    pub machine: &'a Machine,
    pub compiler: &'a dyn Compiler,
    pub sources: &'a Sources,
    pub routines: &'a Routines,
    pub timeout: Option<Duration>,
    pub faults: Vec<Diagnostic>,

    pub sites: Vec<Site>,
    pub images: Vec<Image>,
    /// The images that `load_module` steps have added.
    pub(super) module_images: Vec<u32>,
    pub functions: Vec<Function>,
    pub symbols: Vec<Symbol>,
    pub data_paths: DataPaths,
    /// For each histogram, the first step that measures into it and can run.
    pub measured_at: Vec<Option<Span>>,
    /// The groups that a `start` names.
    pub started: BTreeSet<u32>,
    /// Those of them that a thread other than the main one starts.
    pub started_by_groups: BTreeSet<u32>,
    /// What the process runs before anything else, as a compiler's start-up code would.
    pub registrations: Steps,
    pub children: Vec<Child>,
    /// For each barrier that spans processes: where it is declared, and how many members children add.
    pub children_at_barriers: BTreeMap<u32, (Span, u32)>,
    pub ipc_handles: Vec<IpcName>,
    pub gates: Vec<GateState>,
    pub fault_plan: FaultPlan,
    pub(super) gate_kernel: Option<EntryPoint>,
    /// The `Live` columns that some step may clear.
    pub(super) destroyed: HashSet<Slot>,
    pub thread: ThreadState,
    /// The routines that a step names, whether or not it runs.
    pub used_routines: HashSet<&'a str>,
    /// Whether a `when` that is false for the whole case has left a step out.
    pub has_discarded: bool,

    /// The step being lowered. What it emits is reported at this site.
    pub(super) origin: Site,
    /// Its `expect`, for the calls that it emits itself.
    pub(super) expectation: Option<Expectation>,
    /// The routines being expanded, outermost first.
    pub(super) using: Vec<&'a str>,
    pub(super) steps_lowered: usize,
    pub(super) nesting: usize,
    emitted: Steps,
    blocks: u32,
}

/// What is known about the thread being lowered.
#[derive(Default)]
pub struct ThreadState {
    /// None for a process's main thread.
    pub group: Option<u32>,
    /// The barriers that it names.
    pub barriers: BTreeSet<u32>,
    pub(super) declared: Vec<Declared>,
    /// While a resource is declared: its length and index, if it is an array.
    pub(super) declaring: Option<Option<(u32, Slot)>>,
    /// Whether a CUDA context is certainly bound by now.
    pub(super) has_context: bool,
    /// Where that is kept at run time, when it is not certain.
    pub(super) context_flag: Option<Slot>,
    /// If it may reset a device: the slot that says whether it has, and the step.
    pub(super) reset: Option<(Slot, Span)>,
    pub(super) in_callback: bool,
    /// Whether a group may have started by this step.
    pub has_started_groups: bool,
    /// Whether it is the one thread of a spawned process.
    pub(super) is_spawned: bool,
}

impl<'a> Lowering<'a> {
    pub fn new(
        scope: Scope,
        machine: &'a Machine,
        compiler: &'a dyn Compiler,
        sources: &'a Sources,
        routines: &'a Routines,
    ) -> Self {
        Self {
            scope,
            machine,
            compiler,
            sources,
            routines,
            timeout: None,
            faults: Vec::new(),
            sites: Vec::new(),
            images: Vec::new(),
            module_images: Vec::new(),
            functions: Vec::new(),
            symbols: Vec::new(),
            data_paths: DataPaths::default(),
            measured_at: Vec::new(),
            started: BTreeSet::new(),
            started_by_groups: BTreeSet::new(),
            registrations: Vec::new(),
            children: Vec::new(),
            children_at_barriers: BTreeMap::new(),
            ipc_handles: Vec::new(),
            gates: Vec::new(),
            fault_plan: FaultPlan::default(),
            gate_kernel: None,
            destroyed: HashSet::new(),
            thread: ThreadState::default(),
            used_routines: HashSet::new(),
            has_discarded: false,
            origin: Site {
                span: Span::default(),
                op: 0,
                function: None,
                symbol: None,
                used_at: None,
                is_declaration: false,
                group: None,
                is_racy: false,
            },
            expectation: None,
            using: Vec::new(),
            steps_lowered: 0,
            nesting: 0,
            emitted: Vec::new(),
            blocks: 0,
        }
    }

    pub fn backend(&self) -> Backend {
        self.machine.runtime.backend
    }

    /// Keeps a refusal for the end, so that the rest of the file is checked too.
    pub fn attempt<T>(&mut self, action: impl FnOnce(&mut Self) -> Checked<T>) -> Option<T> {
        action(self).map_err(|refusal| self.faults.extend(refusal.0)).ok()
    }

    /// Reports what `action` emits as `op`, at `span`.
    pub fn at<T>(&mut self, span: Span, op: &str, action: impl FnOnce(&mut Self) -> T) -> T {
        let origin = Site { span, op: self.scope.text(op), function: None, ..self.origin };
        let outer = std::mem::replace(&mut self.origin, origin);
        let result = action(self);
        self.origin = outer;
        result
    }

    /// The same, for the creation of a declared resource.
    pub fn at_declaration<T>(&mut self, span: Span, op: &str, action: impl FnOnce(&mut Self) -> T) -> T {
        self.at(span, op, |lowering| {
            lowering.origin.is_declaration = true;
            action(lowering)
        })
    }

    /// Inside a declaration, for the steps that undo it.
    pub(super) fn at_destruction(&mut self, action: impl FnOnce(&mut Self)) {
        let was_declaration = std::mem::replace(&mut self.origin.is_declaration, false);
        action(self);
        self.origin.is_declaration = was_declaration;
    }

    /// Collects what `action` emits, to put inside another step. The current `expect` does not reach it.
    pub fn collect(&mut self, action: impl FnOnce(&mut Self) -> Checked<()>) -> Steps {
        let outer = (std::mem::take(&mut self.emitted), self.expectation.take());
        self.attempt(action);
        self.expectation = outer.1;
        std::mem::replace(&mut self.emitted, outer.0)
    }

    /// The same, for steps that may run other than once.
    pub fn collect_block(&mut self, action: impl FnOnce(&mut Self) -> Checked<()>) -> Steps {
        self.blocks += 1;
        let outer = (std::mem::replace(&mut self.scope.block, self.blocks), self.thread.has_context);
        let steps = self.collect(action);
        self.scope.block = outer.0;
        self.thread.has_context &= outer.1;
        steps
    }

    /// Checks steps that never run, and drops them.
    pub fn discard(&mut self, action: impl FnOnce(&mut Self) -> Checked<()>) {
        let was_dead = std::mem::replace(&mut self.scope.is_dead, true);
        self.collect_block(action);
        self.scope.is_dead = was_dead;
        self.has_discarded = true;
    }

    pub(super) fn new_site(&mut self, function: Option<Function>) -> u32 {
        self.sites.push(Site { function, group: self.thread.group, ..self.origin });
        self.sites.len() as u32 - 1
    }

    pub fn emit(&mut self, action: Action) {
        let function = if let Action::Call(call) = &action { Some(call.function) } else { None };
        if let Some(function) = function
            && !self.scope.is_dead
            && !self.functions.contains(&function)
        {
            self.functions.push(function);
        }
        let site = self.new_site(function);
        if let Action::Native(call) = &action {
            self.sites[site as usize].symbol = Some(call.symbol);
        }
        self.emitted.push(Step { site, action });
    }

    pub fn emit_all(&mut self, steps: Steps) {
        self.emitted.extend(steps);
    }

    pub(super) fn set(&mut self, place: Place, value: Expr) {
        self.emit(Action::Set(place, value));
    }

    /// Emits a call that the step's `expect` judges.
    pub(super) fn call(&mut self, function: Function, arguments: impl Into<Vec<Argument>>) -> &mut Call {
        let arguments = arguments.into();
        assert_eq!(arguments.len(), function.row().parameters.len(), "the arguments of {function:?}");
        let expect = self.expectation.clone().unwrap_or(Expectation::Success);
        self.emit(Action::Call(Call {
            function,
            arguments,
            expect,
            succeeded: None,
            returned: None,
            then: Vec::new(),
        }));
        match self.emitted.last_mut() {
            Some(Step { action: Action::Call(call), .. }) => call,
            _ => unreachable!("it has just been emitted"),
        }
    }

    pub(super) fn named(&self, constant: &Constant) -> Argument {
        Argument::Named(constant.value(self.backend()).into(), constant.spelling(self.backend()))
    }

    /// A slot that no name refers to. `label` is for `explain`.
    pub(super) fn temporary(&mut self, label: &str, holds: Holds) -> Checked<Slot> {
        let name = Excerpt::derived(label, self.origin.span);
        self.scope.frame().allocate(name, "", None, holds)
    }

    /// The text that stands for a number which the runtime gives, to be saved at `saved`.
    pub(super) fn name_of_number(
        &mut self,
        saved: Option<&Place>,
        number: &Expr,
        names: impl DoubleEndedIterator<Item = (u64, String)> + Clone,
        otherwise: &str,
    ) -> Expr {
        if let Some(Place::Slot(slot)) = saved {
            let words = names.clone().map(|(_, name)| name).chain([otherwise.to_owned()]);
            self.scope.doubts.note_saved_words(*slot, words);
        }
        let mut text = |text: &str| Expr::Constant(self.scope.text(text).into());
        names.rev().fold(text(otherwise), |rest, (value, name)| {
            number
                .clone()
                .binary(Operator::Equal, Domain::Integer, Expr::Constant(value))
                .choose(text(&name), rest)
        })
    }

    /// Room for a struct of so many words, which [`Argument::Array`] passes.
    pub(super) fn temporary_struct(&mut self, label: &str, words: usize) -> Checked<Slot> {
        let name = Excerpt::derived(label, self.origin.span);
        self.scope.frame().allocate(name, "", Some(words as u32), Holds::Value(Type::Integer))
    }

    /// A path that is written relative to the file that holds it.
    pub fn beside_file(&self, span: Span, path: &str) -> PathBuf {
        self.sources.file(span.file).path.with_file_name(path)
    }
}
