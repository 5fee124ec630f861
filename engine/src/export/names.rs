//! A scenario's names and text as C++ has them.

use std::collections::{HashMap, HashSet};

use super::support;
use crate::program::Program;

const KEYWORDS: &str = "alignas alignof and and_eq asm auto bitand bitor bool break case catch char class compl concept \
    const const_cast constexpr continue decltype default delete do double dynamic_cast else enum explicit export extern \
    false float for friend goto if inline int long mutable namespace new noexcept not not_eq nullptr operator or or_eq \
    private protected public register reinterpret_cast requires return short signed sizeof static static_assert \
    static_cast struct switch template this thread_local throw true try typedef typeid typename typeof union unsigned \
    using virtual void volatile wchar_t while xor xor_eq";
/// Macros of the C library, and what an export's own code is called.
const TAKEN: &str = "assert errno linux unix stdin stdout stderr offsetof std dim3 size_t thread element process \
    run arguments result started took known text_number texts scenario";

/// Something that has a name. Numbers index the program's lists.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Thing {
    /// Its group, unless it is the main thread's; and its first slot.
    Variable(Option<usize>, u32),
    Latch(u32),
    Counter(u32),
    Histogram(u32),
    Barrier(u32),
    Gate(u32),
    Group(u32),
    GroupBody(u32),
    Child(u32),
    /// A `new_threads` name, as an index into the texts.
    ThreadSet(u32),
    Image(u32),
    Kernels(u32),
}

pub struct Names {
    given: HashMap<Thing, String>,
    /// By the group in whose function they are declared.
    taken: HashSet<(Option<usize>, String)>,
}

impl Names {
    pub fn new() -> Self {
        let reserved = KEYWORDS.split_whitespace().chain(TAKEN.split_whitespace()).chain(support::names());
        Self { given: HashMap::new(), taken: reserved.map(|name| (None, name.to_owned())).collect() }
    }

    pub fn given(&self, thing: Thing) -> Option<&str> {
        self.given.get(&thing).map(String::as_str)
    }

    pub fn of(&mut self, thing: Thing, wanted: &str) -> String {
        if let Some(known) = self.given.get(&thing) {
            return known.clone();
        }
        let scope = if let Thing::Variable(group, _) = thing { group } else { None };
        let mut stem = wanted.replace(|character: char| !character.is_ascii_alphanumeric(), "_");
        let is_vendors = ["hip", "cu", "nv", "roc"].iter().any(|prefix| stem.starts_with(prefix))
            && stem.contains(char::is_uppercase);
        if is_vendors || stem.ends_with("_t") || !stem.starts_with(|first: char| first.is_ascii_lowercase()) {
            stem = format!("the_{stem}_");
        }
        let is_free = |name: &String| match scope {
            Some(_) => [None, scope].iter().all(|&owner| !self.taken.contains(&(owner, name.clone()))),
            None => self.taken.iter().all(|(_, taken)| taken != name),
        };
        let name =
            [stem.clone()].into_iter().chain((2..).map(|count| format!("{stem}_{count}"))).find(is_free);
        let name = name.expect("numbers do not run out");
        self.taken.insert((scope, name.clone()));
        self.given.entry(thing).or_insert(name).clone()
    }

    pub fn shared(&mut self, program: &Program, thing: Thing) -> String {
        let wanted = match thing {
            Thing::Latch(latch) => program.latches[latch as usize].clone(),
            Thing::Counter(counter) => program.counters[counter as usize].name.clone(),
            Thing::Histogram(histogram) => program.histograms[histogram as usize].name.clone(),
            Thing::Barrier(barrier) => program.barriers[barrier as usize].name.clone(),
            Thing::Gate(gate) => program.gates[gate as usize].name.clone(),
            Thing::Group(group) => program.groups[group as usize].name.clone(),
            Thing::GroupBody(group) => format!("{}_steps", program.groups[group as usize].name),
            Thing::Child(child) => program.texts[program.children[child as usize].name as usize].clone(),
            Thing::ThreadSet(name) => program.texts[name as usize].clone(),
            Thing::Image(image) | Thing::Kernels(image) => {
                let first = program.images[image as usize].entries.first().map_or("module", String::as_str);
                format!("{first}_{}", if let Thing::Image(_) = thing { "code" } else { "kernels" })
            }
            Thing::Variable(..) => unreachable!("a variable has its own name"),
        };
        self.of(thing, &wanted)
    }
}

/// Octal escapes, unlike hex ones, cannot run on into the next character.
pub fn string_literal(text: &str) -> String {
    let escaped = text.bytes().map(|byte| match byte {
        b'"' | b'\\' | b'?' => format!("\\{}", byte as char),
        b'\n' => "\\n".to_owned(),
        b' '..=b'~' => (byte as char).to_string(),
        _ => format!("\\{byte:03o}"),
    });
    format!("\"{}\"", escaped.collect::<String>())
}

pub fn raw_literal(text: &str) -> String {
    let delimiters = ["kernel".to_owned()].into_iter().chain((2..).map(|count| format!("kernel{count}")));
    let delimiter = delimiters
        .into_iter()
        .find(|it| !text.contains(&format!("){it}\"")))
        .expect("numbers do not run out");
    format!("R\"{delimiter}(\n{text}){delimiter}\"")
}

/// Text that cannot end a `//` comment, or carry it on to the next line.
pub fn in_comment(text: &str) -> String {
    crate::report::harmless(text).replace('\\', "/")
}
