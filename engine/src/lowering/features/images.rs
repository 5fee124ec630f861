//! The code of a case's kernels, and the registration of those that are launched as a compiler's would be.

use std::collections::HashSet;

use object::{Object, ObjectSymbol, SymbolKind};

use crate::api::types::HandleKind;
use crate::api::{Backend, Function};
use crate::expr::{Expr, Place, Slot};
use crate::lowering::emitter::{Emit, Emitter};
use crate::program::{Action, Argument, Code, Compiler, EntryPoint, Holds, Image, Steps};
use crate::span::{Checked, Excerpt, Span};

pub struct Images<'a> {
    compiler: &'a dyn Compiler,
    images: Vec<Image>,
    /// Those that `load_module` steps have added.
    modules: Vec<u32>,
}

impl<'a> Images<'a> {
    pub fn new(compiler: &'a dyn Compiler) -> Self {
        Self { compiler, images: Vec::new(), modules: Vec::new() }
    }

    pub fn compiler(&self) -> &'a dyn Compiler {
        self.compiler
    }

    pub fn code(&self, image: u32) -> &Code {
        &self.images[image as usize].code
    }

    /// The name and the size of each variable in an image. Nothing unless it is compiled, and an ELF file.
    pub fn variables(&self, image: u32) -> Option<Vec<(String, u64)>> {
        let bytes = std::fs::read(&self.compiler.build(&self.images[image as usize]).ok()?.path).ok()?;
        let file =
            object::File::parse(&*bytes).ok().filter(|file| file.format() == object::BinaryFormat::Elf)?;
        let variables =
            file.symbols().chain(file.dynamic_symbols()).filter(|symbol| symbol.kind() == SymbolKind::Data);
        Some(variables.filter_map(|symbol| Some((symbol.name().ok()?.to_owned(), symbol.size()))).collect())
    }

    fn add(&mut self, image: Image) -> u32 {
        self.images.push(image);
        self.images.len() as u32 - 1
    }

    /// Adds an image for this one kernel.
    pub fn add_kernel(&mut self, code: Code, name: &str) -> EntryPoint {
        EntryPoint { image: self.add(Image { code, entries: vec![name.to_owned()] }), entry: 0 }
    }

    pub fn find_module(&self, code: &Code) -> Option<u32> {
        self.modules.iter().copied().find(|&image| self.code(image) == code)
    }

    pub fn add_module(&mut self, image: Image) -> u32 {
        let image = self.add(image);
        self.modules.push(image);
        image
    }

    /// A kernel that the current step looks up in a module.
    pub fn add_entry(&mut self, emitter: &Emitter, image: u32, name: String) -> EntryPoint {
        let entries = &mut self.images[image as usize].entries;
        let known = entries.iter().position(|entry| *entry == name);
        // What a step that never runs looks up need not be in the code.
        if known.is_none() && !emitter.is_dead() {
            entries.push(name);
        }
        EntryPoint { image, entry: known.unwrap_or(entries.len().saturating_sub(1)) as u32 }
    }

    pub fn finish(self) -> Vec<Image> {
        self.images
    }
}

/// What a process runs before anything else, as a compiler's start-up code would.
#[derive(Default)]
pub struct Registrations(Vec<Registration>);

struct Registration {
    image: u32,
    binary: Slot,
    declared_at: Span,
    variables: HashSet<String>,
    /// Those that register the image, its kernel and its variables.
    start: Steps,
    end: Steps,
}

impl Registrations {
    /// Registers a kernel at the start of the process, and installs the exit handler that undoes it.
    pub fn add(&mut self, emitter: &mut Emitter, entry: EntryPoint, name: &str) -> Checked<()> {
        let (label, holds) = (Excerpt::derived(name, emitter.span()), Holds::Handle(HandleKind::FatBinary));
        let binary = emitter.scope().main_frame.allocate(label, "_binary", None, holds)?;
        let start = emitter.collect(|emitter| {
            emitter.call(Function::RegisterFatBinary, [Argument::FatBinary(entry.image)]).returned =
                Some(Place::Slot(binary));
            let symbols = std::iter::repeat_with(|| Argument::Symbol(entry)).take(3);
            let unused = std::iter::repeat_with(|| Argument::Constant(0)).take(5);
            let no_thread_limit = Expr::integer(-1).into();
            let arguments =
                [Argument::Slot(binary)].into_iter().chain(symbols).chain([no_thread_limit]).chain(unused);
            emitter.call(Function::RegisterFunction, arguments.collect::<Vec<_>>());
            Ok(())
        });
        let end = emitter.collect(|emitter| {
            if emitter.backend() == Backend::Cuda {
                emitter.call(Function::RegisterFatBinaryEnd, [Argument::Slot(binary)]);
            }
            let undo = emitter.collect(|emitter| {
                emitter.at_destruction(|emitter| {
                    emitter.call(Function::UnregisterFatBinary, [Argument::Slot(binary)]);
                });
                Ok(())
            });
            emitter.emit(Action::AtExit(undo));
            Ok(())
        });
        let (image, declared_at) = (entry.image, emitter.span());
        self.0.push(Registration { image, binary, declared_at, variables: HashSet::new(), start, end });
        Ok(())
    }

    /// Registers a `__device__` variable along with its image, unless that has been done.
    pub fn add_variable(&mut self, emitter: &mut Emitter, image: u32, name: &str, size: u64) {
        let registration = self.0.iter_mut().find(|it| it.image == image).expect("its kernel is registered");
        if emitter.is_dead() || !registration.variables.insert(name.to_owned()) {
            return;
        }
        let variable = || Argument::DeviceVariable(image, name.to_owned());
        let numbers = [0, size, 0, 0].map(Argument::Constant);
        let arguments = [Argument::Slot(registration.binary), variable(), variable(), variable()]
            .into_iter()
            .chain(numbers);
        registration.start.extend(emitter.collect(|emitter| {
            emitter.at_declaration(registration.declared_at, "kernel", |emitter| {
                emitter.call(Function::RegisterVariable, arguments.collect::<Vec<_>>());
            });
            Ok(())
        }));
    }

    /// It comes once all of the process's steps have been lowered.
    pub fn emit(&mut self, emitter: &mut Emitter) {
        for Registration { start, end, .. } in std::mem::take(&mut self.0) {
            emitter.emit_all(start);
            emitter.emit_all(end);
        }
    }
}
