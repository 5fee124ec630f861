//! What each variable and shared object of a program is called in C++, and which of them the code has used.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use super::bounds::Bounds;
use super::literals::string_literal;
use super::names::{Names, Owner};
use super::usage::{Key, Usage, Use};
use crate::api::{Backend, Function};
use crate::explain::Notation;
use crate::expr::Slot;
use crate::program::{Action, Argument, Body, Code, EntryPoint, Program, Variable};

/// A global object or function. Numbers index the program's lists, and the declarations come in this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Thing {
    /// An image's source, as nvcc compiles it.
    KernelNamespace(u32),
    /// An image's source, as text.
    Source(u32),
    Image(u32),
    /// By its position in [`Symbols::data_files`].
    DataFile(u32),
    Latch(u32),
    Counter(u32),
    Histogram(u32),
    Gate(u32),
    Barrier(u32),
    IpcPlace(u32),
    Child(u32),
    GroupSteps(u32),
    Group(u32),
    SpawnedSteps(u32),
}

pub struct Symbols<'a> {
    program: &'a Program,
    /// Whose steps are being written.
    owner: Owner,
    names: Names,
    things: BTreeMap<Thing, String>,
    variables: HashMap<Key, String>,
    /// The gate that each of the gates' slots belongs to.
    gates_by_slot: HashMap<u32, u32>,
    /// Those that the code holds as values, as indexes into the program's.
    texts: BTreeSet<u32>,
    /// The compiled images that a step loads by their paths.
    saved_images: BTreeSet<u32>,
    pub data_files: Vec<PathBuf>,
    earlier: Usage,
    found: Usage,
    /// The indexes of the loops around the step that is being written.
    open_loops: Vec<Key>,
    /// For each closure around it, the globals that it must copy.
    open_closures: Vec<BTreeSet<String>>,
}

impl<'a> Symbols<'a> {
    pub fn new(program: &'a Program, earlier: Usage) -> Self {
        Self {
            program,
            owner: Owner::Main,
            names: Names::new(),
            things: BTreeMap::new(),
            variables: HashMap::new(),
            gates_by_slot: program.gates.iter().map(|gate| gate.mapped_releases.index).zip(0..).collect(),
            texts: BTreeSet::new(),
            saved_images: BTreeSet::new(),
            data_files: Vec::new(),
            earlier,
            found: Usage::default(),
            open_loops: Vec::new(),
            open_closures: Vec::new(),
        }
    }

    pub fn into_usage(self) -> Usage {
        self.found
    }

    pub fn owner(&self) -> Owner {
        self.owner
    }

    pub fn enter(&mut self, owner: Owner) {
        self.owner = owner;
    }

    pub fn body(&self) -> &'a Body {
        match self.owner {
            Owner::Main => &self.program.main,
            Owner::Group(group) => &self.program.groups[group as usize].body,
            Owner::Spawned(child) => {
                self.program.children[child as usize].body.as_ref().expect("it is spawned")
            }
        }
    }

    pub fn notation(&self) -> Notation<'a> {
        let main = if let Owner::Group(_) = self.owner { &self.program.main } else { self.body() };
        Notation { program: self.program, main, body: self.body() }
    }

    /// For something that only the code has, such as a callback.
    pub fn local(&mut self, wanted: &str) -> String {
        self.names.fresh(self.owner, wanted)
    }

    /// Its name. It is declared from now on.
    pub fn thing(&mut self, thing: Thing) -> String {
        let wanted = || wanted_name(self.program, thing);
        self.things.entry(thing).or_insert_with(|| self.names.fresh(Owner::Main, &wanted())).clone()
    }

    pub fn things(&self) -> Vec<(Thing, String)> {
        self.things.iter().map(|(thing, name)| (*thing, name.clone())).collect()
    }

    pub fn image(&mut self, image: u32) -> String {
        if !matches!(self.program.images[image as usize].code, Code::Binary(_)) {
            self.thing(Thing::Source(image));
        }
        self.thing(Thing::Image(image))
    }

    pub fn data_file(&mut self, path: &Path) -> String {
        let position = self.data_files.iter().position(|known| known == path).unwrap_or_else(|| {
            self.data_files.push(path.to_owned());
            self.data_files.len() - 1
        });
        self.thing(Thing::DataFile(position as u32))
    }

    fn kernel_namespace(&mut self, image: u32) -> String {
        self.thing(Thing::KernelNamespace(image))
    }

    /// Whether nvcc compiles and registers it, along with the program.
    fn is_left_to_nvcc(&self, image: u32) -> bool {
        self.program.backend == Backend::Cuda
            && !matches!(self.program.images[image as usize].code, Code::Binary(_))
    }

    pub fn kernel_symbol(&mut self, entry: EntryPoint) -> String {
        format!("{}.symbol({})", self.image(entry.image), string_literal(self.notation().entry(entry)))
    }

    /// As the type that is wanted, since any other would choose one of the headers' templates.
    pub fn host_stub(&mut self, entry: EntryPoint, c_type: &str) -> String {
        if self.is_left_to_nvcc(entry.image) {
            return format!(
                "({c_type})({}::{})",
                self.kernel_namespace(entry.image),
                self.notation().entry(entry)
            );
        }
        format!("({c_type}){}", self.kernel_symbol(entry))
    }

    /// The address that stands for it on the host. Any other type would choose the headers' templates, which take the
    /// address of their argument.
    pub fn device_variable(&mut self, image: u32, name: &str) -> String {
        if self.is_left_to_nvcc(image) && self.registered_variables().any(|known| known == (image, name)) {
            return format!("(const void*)&{}::{name}", self.kernel_namespace(image));
        }
        format!("(const void*)host_variable({image}, {})", string_literal(name))
    }

    /// A step that expects an error may name one that does not exist.
    fn registered_variables(&self) -> impl Iterator<Item = (u32, &'a str)> {
        let steps = self.program.bodies().flat_map(|(_, body)| &body.steps);
        steps.filter_map(|step| match &step.action {
            Action::Call(call)
                if call.function() == Some(Function::RegisterVariable)
                    && let Argument::DeviceVariable(image, name) = &call.arguments[1] =>
            {
                Some((*image, name.as_str()))
            }
            _ => None,
        })
    }

    /// As a `const char*`.
    pub fn image_path(&mut self, image: u32) -> String {
        let name = self.image(image);
        if let Code::Binary(_) = self.program.images[image as usize].code {
            return format!("{name}.path()");
        }
        self.saved_images.insert(image);
        string_literal(&format!("{name}.image"))
    }

    pub fn saved_images(&self) -> Vec<u32> {
        self.saved_images.iter().copied().collect()
    }

    /// The number that stands for a text.
    pub fn text(&mut self, text: u32) -> String {
        self.texts.insert(text);
        format!("text_number({})", string_literal(&self.program.texts[text as usize]))
    }

    /// The program's first text comes first, since a variable starts as that.
    pub fn texts(&self) -> impl Iterator<Item = &str> {
        let used = self.texts.iter().filter(|&&text| text != 0);
        [&0].into_iter().chain(used).map(|&text| &*self.program.texts[text as usize])
    }

    pub fn read_process_name(&mut self) -> &'static str {
        self.found.reads_process_name = true;
        "process"
    }

    pub fn is_process_name_read(&self) -> bool {
        self.earlier.reads_process_name
    }

    fn key(&self, slot: Slot) -> Key {
        let is_borrowed = slot.in_main_frame && matches!(self.owner, Owner::Group(_));
        (if is_borrowed { Owner::Main } else { self.owner }, self.notation().variable(slot).first.index)
    }

    /// As the pass before this one found it.
    pub fn usage(&self, slot: Slot) -> Use {
        let known = self.earlier.of(self.key(slot));
        Use { is_read: known.is_read || self.gate_of(slot).is_some(), ..known }
    }

    pub fn note(&mut self, slot: Slot) -> &mut Use {
        self.found.note(self.key(slot))
    }

    fn gate_of(&self, slot: Slot) -> Option<u32> {
        self.gates_by_slot.get(&slot.index).copied().filter(|_| slot.in_main_frame)
    }

    /// The name of a slot's variable, for code that reads it.
    pub fn read(&mut self, slot: Slot) -> String {
        let is_in_its_loop = self.open_loops.contains(&self.key(slot));
        let found = self.note(slot);
        found.is_read = true;
        found.is_used_elsewhere |= !is_in_its_loop;
        self.variable(slot)
    }

    /// The same, for code that gives it a value within these bounds.
    pub fn written(&mut self, slot: Slot, bounds: Bounds) -> String {
        let found = self.note(slot);
        found.bounds = found.bounds.union(bounds);
        found.is_used_elsewhere = true;
        self.variable(slot)
    }

    /// The same, for an array that a call or a helper may read and write.
    pub fn array(&mut self, first: Slot) -> String {
        self.read(first);
        self.written(first, Bounds::ANY)
    }

    fn variable(&mut self, slot: Slot) -> String {
        // A callback has no copy of this one, since the memory may be freed before it runs.
        if let Some(gate) = self.gate_of(slot) {
            return format!("{}.mapped", self.thing(Thing::Gate(gate)));
        }
        let (key, wanted) = (self.key(slot), &self.notation().variable(slot).name);
        let name = self.variables.entry(key).or_insert_with(|| self.names.fresh(key.0, wanted)).clone();
        // A lambda copies locals by itself.
        if key.0 == Owner::Main
            && !self.earlier.of(key).belongs_to_its_loop()
            && let Some(copied) = self.open_closures.last_mut()
        {
            copied.insert(name.clone());
        }
        name
    }

    /// The variables that the current owner has to declare, if its code names them.
    pub fn declarable(&self) -> impl Iterator<Item = (&'a Variable, &str, Use)> {
        self.body().variables.iter().filter_map(|variable| {
            let key = (self.owner, variable.first.index);
            let usage = self.earlier.of(key);
            Some((variable, self.variables.get(&key)?.as_str(), usage))
                .filter(|_| !usage.belongs_to_its_loop())
        })
    }

    /// Gives the name of the loop's index.
    pub fn open_loop(&mut self, index: Slot, bounds: Bounds) -> String {
        let key = self.key(index);
        let is_shared = self.open_loops.contains(&key) || key.0 != self.owner;
        self.open_loops.push(key);
        let found = self.note(index);
        found.bounds = found.bounds.union(bounds);
        found.counts_passes = true;
        found.is_used_elsewhere |= is_shared;
        self.variable(index)
    }

    pub fn close_loop(&mut self) {
        self.open_loops.pop();
    }

    pub fn open_closure(&mut self) {
        self.open_closures.push(BTreeSet::new());
    }

    /// Gives the globals that the closure names.
    pub fn close_closure(&mut self) -> BTreeSet<String> {
        let copied = self.open_closures.pop().unwrap_or_default();
        if let Some(outer) = self.open_closures.last_mut() {
            outer.extend(copied.iter().cloned());
        }
        copied
    }
}

fn wanted_name(program: &Program, thing: Thing) -> String {
    let child_name = |child: u32| &program.texts[program.children[child as usize].name as usize];
    let first_entry =
        |image: u32| program.images[image as usize].entries.first().map_or("module", String::as_str);
    match thing {
        Thing::KernelNamespace(image) => format!("{}_kernels", first_entry(image)),
        Thing::Source(image) => format!("{}_source", first_entry(image)),
        Thing::Image(image) => format!("{}_code", first_entry(image)),
        Thing::DataFile(_) => "data".to_owned(),
        Thing::Latch(latch) => program.latches[latch as usize].clone(),
        Thing::Counter(counter) => program.counters[counter as usize].name.clone(),
        Thing::Histogram(histogram) => program.histograms[histogram as usize].name.clone(),
        Thing::Gate(gate) => program.gates[gate as usize].name.clone(),
        Thing::Barrier(barrier) => program.barriers[barrier as usize].name.clone(),
        Thing::IpcPlace(place) => program.ipc_handles[place as usize].name.clone(),
        Thing::Child(child) => child_name(child).clone(),
        Thing::SpawnedSteps(child) => format!("{}_steps", child_name(child)),
        Thing::Group(group) => program.groups[group as usize].name.clone(),
        Thing::GroupSteps(group) => format!("{}_steps", program.groups[group as usize].name),
    }
}
