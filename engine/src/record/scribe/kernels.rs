//! The kernels that a scenario declares: those that a compiler has registered, and those of libraries.
//!
//! A module's calls stay in the scenario. A library's go, since CUDA's runtime makes most of them for its own kernels.

use std::collections::HashMap;

use super::files::Files;
use super::gaps::Obstacle;
use super::objects::{Id, Kind, Maker, Objects};
use crate::api::types::HandleKind;
use crate::api::{Function, Type};
use crate::backend::code_object;
use crate::effects::{self, Effect};
use crate::record::call::{Background, Blob, Purpose, RecordedCall, Symbol};
use crate::record::code;
use crate::tree::Value;
use crate::tree::build::fields;

const KERNEL: Kind = Kind::Handle(HandleKind::Kernel);

pub struct Kernels<'a> {
    background: &'a Background,
    libraries: HashMap<u64, Blob>,
    /// What calls have said of a handle, which counts for more than the recorder's notes.
    symbols: HashMap<u64, Symbol>,
    by_handle: HashMap<u64, Id>,
    by_symbol: HashMap<Symbol, Id>,
    /// The latest that defines each name. They are read when the first is wanted.
    cubins: Option<HashMap<String, &'a Blob>>,
    pub declarations: HashMap<Id, Value>,
}

/// The last part of its C++ name.
pub fn short_name(symbol: &str) -> Option<&str> {
    let plain = symbol.trim_start_matches("void ").split(['<', '(']).next()?.rsplit("::").next();
    code_object::parts_of(symbol).and_then(|(parts, _)| parts.last().copied()).or(plain)
}

/// HIP has one function for both kinds of kernel, where a scenario needs the form for a module's.
pub fn form_for_its_kernel(call: &RecordedCall, function: Function, objects: &Objects) -> Function {
    let is_a_stub = |function: Function| {
        matches!(function.description().parameters.first().map(|it| it.kind), Some(Type::HostStub))
    };
    if !is_a_stub(function) || objects.handle(HandleKind::Kernel, call.words[0]).is_none() {
        return function;
    }
    let stands_for_it =
        |other: &Function| other.description().instead.as_ref().is_some_and(|it| it.function == function);
    Function::ALL.iter().copied().find(|other| stands_for_it(other) && !is_a_stub(*other)).unwrap_or(function)
}

impl<'a> Kernels<'a> {
    pub fn new(background: &'a Background) -> Self {
        let (libraries, symbols, by_handle, by_symbol, declarations) = Default::default();
        Self { background, libraries, symbols, by_handle, by_symbol, cubins: None, declarations }
    }

    /// Whether the call only leads to a declared kernel, and so needs no step.
    pub fn absorb(&mut self, call: &RecordedCall, function: Function, objects: &mut Objects) -> bool {
        let parameters = function.description().parameters;
        let position = |is_wanted: fn(Type) -> bool| parameters.iter().position(|it| is_wanted(it.kind));
        let library =
            position(|kind| matches!(kind.output().unwrap_or(kind), Type::Handle(HandleKind::KernelLibrary)));
        let name = position(|kind| matches!(kind, Type::KernelName));
        let finds_a_kernel = matches!(effects::kind_of(function), Effect::FindKernel { .. });
        if call.ending.is_none() || !(library.is_some() || finds_a_kernel && name.is_none()) {
            return false;
        }
        let Some(given) = position(|kind| kind.output().is_some()).and_then(|at| call.output(at)) else {
            return true;
        };
        if let Some(image) = call.all(Purpose::Image).next() {
            self.libraries.insert(given, image.bytes.clone());
        } else if finds_a_kernel {
            let symbol = match library.zip(name) {
                Some((library, name)) => call.text(call.words[name]).map(|name| Symbol {
                    name: name.into_owned(),
                    code: self.libraries.get(&call.words[library]).cloned(),
                    size: 0,
                }),
                None => self.symbol(call.words[parameters.len() - 1]).cloned(),
            };
            self.by_handle.remove(&given);
            objects.handle(HandleKind::Kernel, given).into_iter().for_each(|stale| objects.unbind(stale));
            self.symbols.extend(symbol.map(|symbol| (given, symbol)));
        }
        true
    }

    fn symbol(&self, handle: u64) -> Option<&Symbol> {
        self.symbols.get(&handle).or_else(|| self.background.symbols.get(&handle))
    }

    /// With its code, unless it is a log's.
    fn whole_symbol(&mut self, handle: u64) -> Result<Symbol, Obstacle> {
        let mut symbol = self.symbol(handle).cloned().ok_or(Obstacle::NoCode)?;
        if symbol.code.is_none() && !self.background.is_log {
            let Background { cubins, store, .. } = self.background;
            let names = |cubin: &'a Blob| {
                let symbols = store.read(cubin).map(|bytes| code::symbols_in(&bytes)).unwrap_or_default();
                symbols.into_iter().map(move |(name, _)| (name, cubin))
            };
            let cubins = self.cubins.get_or_insert_with(|| cubins.iter().flat_map(names).collect());
            symbol.code = Some((*cubins.get(&symbol.name).ok_or(Obstacle::NoCode)?).clone());
        }
        Ok(symbol)
    }

    pub fn kernel(&mut self, handle: u64, objects: &mut Objects, files: &mut Files) -> Result<Id, Obstacle> {
        if let Some(id) =
            objects.handle(HandleKind::Kernel, handle).or_else(|| self.by_handle.get(&handle).copied())
        {
            return Ok(id);
        }
        let symbol = self.whole_symbol(handle)?;
        let id = self.declare(symbol, objects, files);
        self.by_handle.insert(handle, id);
        Ok(id)
    }

    /// A scenario names a variable by a kernel in the same code.
    pub fn variable(
        &mut self,
        handle: u64,
        objects: &mut Objects,
        files: &mut Files,
    ) -> Result<(Id, Symbol), Obstacle> {
        let variable = self.whole_symbol(handle)?;
        if let Some(&id) = self.by_handle.get(&handle) {
            return Ok((id, variable));
        }
        let code = variable.code.as_ref().ok_or(Obstacle::NoCode)?;
        let name = self.background.store.read(code).ok().and_then(|bytes| code::first_kernel(&bytes));
        let kernel = Symbol { name: name.ok_or(Obstacle::NoCode)?, code: Some(code.clone()), size: 0 };
        let id = self.declare(kernel, objects, files);
        self.by_handle.insert(handle, id);
        Ok((id, variable))
    }

    fn declare(&mut self, symbol: Symbol, objects: &mut Objects, files: &mut Files) -> Id {
        *self.by_symbol.entry(symbol).or_insert_with_key(|Symbol { name, code, .. }| {
            let id = objects.add(KERNEL, Maker::Declaration, short_name(name));
            let declaration = match code {
                Some(code) => fields([
                    ("binary", files.code(code)),
                    ("entry", super::text(name)),
                    ("via", "registered".into()),
                ]),
                None => fields([("builtin", "empty"), ("via", "registered")]),
            };
            self.declarations.insert(id, declaration);
            id
        })
    }
}
