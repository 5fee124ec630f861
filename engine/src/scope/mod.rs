//! Names to slots: what each name means at a point in a file, and the frames that hold its value.

mod binding;
mod doubts;
mod frame;
mod process;
mod resolve;
mod vendors;

use std::cell::Cell;
use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::Arc;

pub use binding::{Binding, Column, Kernel, Resource, ResourceKind, Shared, Signature};
pub use doubts::Doubts;
pub use frame::Frame;
pub use vendors::{no_counterpart, read_field};

pub use crate::api::Memory;

use crate::api::constants::{self, Enumeration};
use crate::api::{Release, StructKind};
use crate::expr::{self, Slot, Type, Typed};
use crate::limits;
use crate::program::Holds;
use crate::span::{Checked, Diagnostic, Excerpt, Refusal};

/// Whose names a layer holds. A name in a later layer hides one in an earlier.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Owner {
    Language,
    /// Params, axes, and what threads share.
    File,
    Thread,
    /// A routine, a callback, or one array declaration.
    Inner,
}

struct Definition {
    binding: Binding,
    /// The block of steps that made it.
    block: u32,
    /// Whether only steps that never run have made it.
    is_dead: bool,
    /// Why it has no value on this runtime.
    lacking: Option<String>,
}

/// What a name meant before [`Scope::hide`].
pub struct Hidden(Option<Definition>);

/// The texts that each axis, or each field such as `host.name`, has over the whole matrix.
pub type AxisWords = HashMap<String, HashSet<String>>;

pub struct Scope {
    layers: Vec<(Owner, HashMap<String, Definition>)>,
    pub main_frame: Frame,
    /// The frame of the group being lowered, if one is.
    pub group_frame: Option<Frame>,
    pub texts: Vec<String>,
    text_indices: HashMap<String, u32>,
    /// Each with its index.
    pub histograms: HashMap<String, u32>,
    /// How many threads each group has.
    pub group_sizes: Vec<u32>,
    seed: u64,
    release: Release,
    /// Why the step being lowered cannot run on this runtime, until a skip has been emitted for it.
    lacking: Cell<Option<String>>,
    /// Whether a flag that this runtime lacks is left out, and skips nothing.
    pub drops_lacking_flags: bool,
    /// Identifies the innermost block that may run other than once. Zero is none.
    pub block: u32,
    /// Whether the steps being lowered never run. They are still checked for typos, but not for their values.
    pub is_dead: bool,
    /// Whether `element` has a value.
    pub in_data_op: bool,
    /// Whether this is the top-level `assert`, where metrics have values and nothing else that varies does.
    pub after_exit: bool,
    /// Whether the case depends on there being more than one device.
    pub sees_every_device: bool,
    /// Whether some text comes from the runtime, and so has a number in one process only.
    pub has_found_texts: bool,
    /// While an assertion is checked, the names and metrics that it reads.
    pub operands: Option<Vec<(String, Typed)>>,
    pub axis_words: Arc<AxisWords>,
    pub doubts: Doubts,
    /// Finding one reads every name, so their number is bounded.
    suggestions_left: Cell<usize>,
}

impl Scope {
    pub fn new(seed: u64, release: Release) -> Self {
        let mut scope = Self {
            layers: vec![(Owner::Language, HashMap::new())],
            main_frame: Frame::new(true),
            group_frame: None,
            texts: Vec::new(),
            text_indices: HashMap::new(),
            histograms: HashMap::new(),
            group_sizes: Vec::new(),
            seed,
            release,
            lacking: Cell::default(),
            drops_lacking_flags: false,
            block: 0,
            is_dead: false,
            in_data_op: false,
            after_exit: false,
            sees_every_device: false,
            has_found_texts: false,
            operands: None,
            axis_words: Arc::default(),
            doubts: Doubts::default(),
            suggestions_left: Cell::new(2 * limits::SHOWN_FAULTS),
        };
        scope.text("main");
        scope
    }

    /// The index of a text, which is added if it is new.
    pub fn text(&mut self, text: &str) -> u32 {
        if let Some(&index) = self.text_indices.get(text) {
            return index;
        }
        let index = self.texts.len() as u32;
        self.texts.push(text.to_owned());
        self.text_indices.insert(text.to_owned(), index);
        index
    }

    pub fn enter(&mut self, owner: Owner) {
        self.layers.push((owner, HashMap::new()));
    }

    pub fn leave(&mut self) {
        self.layers.pop();
    }

    pub fn frame(&mut self) -> &mut Frame {
        self.group_frame.as_mut().unwrap_or(&mut self.main_frame)
    }

    fn definition(&self, name: &str) -> Option<(Owner, &Definition)> {
        self.layers.iter().rev().find_map(|(owner, names)| Some((*owner, names.get(name)?)))
    }

    pub fn find(&self, name: &str) -> Option<&Binding> {
        self.definition(name).map(|(_, definition)| &definition.binding)
    }

    /// Whether it has a meaning here. It has none that only steps which never run have given it.
    pub fn is_usable(&self, name: &str) -> bool {
        self.definition(name).is_some_and(|(_, definition)| !definition.is_dead || self.is_dead)
    }

    /// Only in the innermost layer, where a step's new names go.
    pub fn find_own(&self, name: &str) -> Option<&Binding> {
        Some(&self.layers.last()?.1.get(name)?.binding)
    }

    /// `fits` picks the names worth suggesting if this one is unknown.
    pub fn lookup(&self, name: Excerpt, wanted: &str, fits: impl Fn(&Binding) -> bool) -> Checked<Binding> {
        let Some((_, definition)) = self.definition(name.text) else {
            return match vendors::constant(name.text, self.release) {
                Some(Err(reason)) if let Some((enumeration, _)) = constants::find(name.text) => {
                    self.note_lacking_constant(enumeration, reason);
                    Ok(Binding::constant(Type::Integer, 0))
                }
                Some(found) => Ok(self.unless_lacking(found)),
                None => self.unknown(name, wanted, fits).into(),
            };
        };
        match definition.binding {
            Binding::Refused => Err(Refusal::default()),
            _ if definition.is_dead && !self.is_dead => {
                name.fault(format!("`{}` comes from a step that does not run in this case", name.text)).into()
            }
            _ => {
                if let Some(reason) = &definition.lacking {
                    self.note_lacking(reason.clone());
                }
                Ok(definition.binding.clone())
            }
        }
    }

    /// Makes the current step skip its case, unless it never runs.
    pub fn note_lacking(&self, reason: String) {
        if !self.is_dead {
            self.lacking.set(self.lacking.take().or(Some(reason)));
        }
    }

    /// The number and the name that a release has for a member. If it has none, the current step skips its case.
    pub fn spelled_member(
        &self,
        enumeration: &Enumeration,
        name: &str,
        release: Release,
    ) -> Option<(u64, String)> {
        Some(enumeration.member_called(name)?.spelled_for(release).unwrap_or_else(|| {
            self.note_lacking_constant(enumeration, no_counterpart(release, name));
            (0, "0".to_owned())
        }))
    }

    fn note_lacking_constant(&self, enumeration: &Enumeration, reason: String) {
        if !(enumeration.is_flags && self.drops_lacking_flags) {
            self.note_lacking(reason);
        }
    }

    /// Makes each step that reads the name skip its case.
    pub fn declare_lacking(&mut self, name: Excerpt, binding: Binding, reason: String) -> Checked<()> {
        self.declare(name, binding)?;
        let (_, names) = self.layers.last_mut().expect("the language's layer is never left");
        names.get_mut(name.text).expect("it has just been declared").lacking = Some(reason);
        Ok(())
    }

    pub fn take_lacking(&self) -> Option<String> {
        self.lacking.take()
    }

    /// What this runtime lacks reads as zero in the step that it makes skip.
    fn unless_lacking(&self, found: vendors::Found) -> Binding {
        found.unwrap_or_else(|reason| {
            self.note_lacking(reason);
            Binding::constant(Type::Integer, 0)
        })
    }

    /// Whether a fault is still among those that someone will read, and so worth a search for what was meant.
    pub fn may_suggest(&self) -> bool {
        self.suggestions_left.replace(self.suggestions_left.get().saturating_sub(1)) > 0
    }

    /// As [`Diagnostic::suggest`], while [`Self::may_suggest`]. After that the candidates are not even gathered.
    fn suggest<Names: IntoIterator<Item: AsRef<str>>>(
        &self,
        fault: Diagnostic,
        written: &str,
        candidates: impl FnOnce() -> Names,
    ) -> Diagnostic {
        if self.may_suggest() { fault.suggest(written, candidates()) } else { fault }
    }

    pub fn unknown(&self, name: Excerpt, wanted: &str, fits: impl Fn(&Binding) -> bool) -> Diagnostic {
        let fault = name.fault(format!("unknown {wanted} `{}`", name.text));
        match name.text.to_lowercase().as_str() {
            "yes" | "on" | "true" => return fault.help("write `true`"),
            "no" | "off" | "false" => return fault.help("write `false`"),
            _ => {}
        }
        if constants::looks_like_one(name.text) {
            let fault = self.suggest(fault, name.text, vendors::constant_names);
            return if fits(&Binding::constant(Type::Integer, 0)) { fault.or_an_integer() } else { fault };
        }
        let all = self.layers.iter().flat_map(|(_, names)| names);
        let fitting = all.filter(|(_, known)| fits(&known.binding)).map(|(name, _)| name);
        self.suggest(fault, name.text, || BTreeSet::from_iter(fitting))
    }

    /// Gives a name its meaning in the innermost layer, and returns the meaning that it had there.
    pub fn bind(&mut self, name: &str, binding: Binding) -> Option<Binding> {
        let definition = Definition { binding, block: self.block, is_dead: self.is_dead, lacking: None };
        let (_, names) = self.layers.last_mut().expect("the language's layer is never left");
        names.insert(name.to_owned(), definition).map(|old| old.binding)
    }

    /// Binds a name that must be new in its layer.
    pub fn declare(&mut self, name: Excerpt, binding: Binding) -> Checked<()> {
        self.check_name(name)?;
        match self.bind(name.text, binding) {
            Some(old) => name.fault(format!("`{}` is already {}", name.text, old.described())).into(),
            None => Ok(()),
        }
    }

    fn check_name(&self, name: Excerpt) -> Checked<()> {
        if !expr::is_name(name.text) {
            let fault = name.fault(format!("`{}` cannot be a name", name.text));
            return fault.help("a name is letters, digits and `_`, and does not start with a digit").into();
        }
        match (self.layers.last(), self.definition(name.text)) {
            (Some((Owner::Thread, _)), Some((Owner::File, old)))
                if !matches!(old.binding, Binding::Refused) =>
            {
                name.fault(format!("`{}` is already {}", name.text, old.binding.described())).into()
            }
            _ => Ok(()),
        }
    }

    /// Binds a name that a step creates or saves. It keeps its slots if `reusable`, and else `make` gives new ones.
    pub fn define(
        &mut self,
        name: Excerpt,
        reusable: impl Fn(&Binding) -> bool,
        make: impl FnOnce(&mut Frame) -> Checked<Binding>,
    ) -> Checked<Binding> {
        self.check_name(name)?;
        let (block, is_dead) = (self.block, self.is_dead);
        match self.layers.last_mut().and_then(|(_, names)| names.get_mut(name.text)) {
            Some(old) if reusable(&old.binding) => {
                old.is_dead &= is_dead;
                return Ok(old.binding.clone());
            }
            Some(old) if old.is_dead || matches!(old.binding, Binding::Refused) => {}
            Some(_) if is_dead && block != 0 => return make(self.frame()),
            // Which meaning the name has afterwards would depend on the run.
            Some(old) if block != 0 && old.block != block => {
                let fault = name.fault(format!("`{}` is already {}", name.text, old.binding.described()));
                return fault.help("a name keeps its type inside a loop or under `when`").into();
            }
            _ => {}
        }
        let binding = make(self.frame())?;
        self.bind(name.text, binding.clone());
        Ok(binding)
    }

    /// The slot that `let`, `save` or a loop's `index` writes. Integers share one, signed as the latest is.
    pub fn variable(&mut self, name: Excerpt, value_type: Type) -> Checked<Slot> {
        let is_alike = |old: Type| old == value_type || old.is_integer() && value_type.is_integer();
        let binding = self.define(
            name,
            |old| matches!(old, Binding::Variable(old_type, _) if is_alike(*old_type)),
            |frame| {
                Ok(Binding::Variable(value_type, frame.allocate(name, "", None, Holds::Value(value_type))?))
            },
        )?;
        let Binding::Variable(old_type, slot) = binding else {
            unreachable!("both closures deal in variables")
        };
        if old_type != value_type
            && !self.is_dead
            && let Some(definition) = self.layers.last_mut().and_then(|(_, names)| names.get_mut(name.text))
        {
            definition.binding = Binding::Variable(value_type, slot);
        }
        Ok(slot)
    }

    /// The slots of a name that a call fills in with a struct.
    pub fn struct_variable(&mut self, name: Excerpt, kind: StructKind) -> Checked<Slot> {
        let release = self.release;
        let binding = self.define(
            name,
            |old| matches!(old, Binding::Struct(old_kind, _) if *old_kind == kind),
            |frame| Ok(Binding::Struct(kind, frame.allocate_struct(name, kind, release)?)),
        )?;
        let Binding::Struct(_, first) = binding else { unreachable!("both closures deal in structs") };
        Ok(first)
    }

    /// Gives a name another meaning, until [`Self::reveal`] is handed the result.
    pub fn hide(&mut self, name: Excerpt, binding: Binding) -> Checked<Hidden> {
        self.check_name(name)?;
        let hidden = self.layers.last_mut().and_then(|(_, names)| names.remove(name.text));
        self.bind(name.text, binding);
        Ok(Hidden(hidden))
    }

    pub fn reveal(&mut self, name: &str, hidden: Hidden) {
        let (_, names) = self.layers.last_mut().expect("the language's layer is never left");
        match hidden.0 {
            Some(definition) => names.insert(name.to_owned(), definition),
            None => names.remove(name),
        };
    }

    /// Keeps a name whose definition was refused from causing more errors.
    pub fn excuse(&mut self, name: &str) {
        if self.find(name).is_none() && vendors::constant(name, self.release).is_none() {
            self.bind(name, Binding::Refused);
        }
    }
}
