//! The warnings of one case, and what must be gathered from the whole file before some of them can be given.

use std::cell::Cell;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use super::{Binding, Owner, Scope};
use crate::expr::{Expr, Input, Slot, Typed};
use crate::span::{Diagnostic, Excerpt, Span};

#[derive(Default)]
pub struct Doubts {
    warnings: BTreeSet<Diagnostic>,
    /// The texts that `process` is compared with.
    compared_processes: BTreeMap<Span, String>,
    processes: BTreeSet<String>,
    /// Each counter that an assertion reads, with the first such assertion.
    asserted_counters: BTreeMap<u32, Span>,
    incremented_counters: HashSet<u32>,
    /// All that a saved name can hold, where the runtime picks from a few words.
    saved_words: HashMap<Slot, Vec<String>>,
    /// The `save_status` names of the steps that have no `expect`, and so take any status.
    unjudged_statuses: BTreeMap<Span, (String, Slot)>,
    read_statuses: HashSet<Slot>,
    /// The C type that a `call` saved each of these as.
    saved_types: HashMap<Slot, &'static str>,
}

impl Doubts {
    pub fn note_process(&mut self, name: &str) {
        self.processes.insert(name.to_owned());
    }

    pub fn note_incremented(&mut self, counter: u32) {
        self.incremented_counters.insert(counter);
    }

    pub fn note_saved_words(&mut self, slot: Slot, words: impl IntoIterator<Item = String>) {
        self.saved_words.entry(slot).or_default().extend(words);
    }

    pub fn note_saved_type(&mut self, slot: Slot, name: &'static str) {
        self.saved_types.insert(slot, name);
    }

    /// The type of a saved name in the expression, for a hint.
    pub fn saved_type_in(&self, value: &Expr) -> Option<&'static str> {
        let found = Cell::new(None);
        value.any(&|part| {
            if let Expr::Slot(slot) = part {
                found.set(self.saved_types.get(slot).copied());
            }
            found.get().is_some()
        });
        found.get()
    }

    pub fn note_status_read(&mut self, slot: Slot) {
        self.read_statuses.insert(slot);
    }

    /// `counter_name` spells a counter.
    pub fn conclude<'a>(mut self, counter_name: impl Fn(u32) -> &'a str) -> BTreeSet<Diagnostic> {
        self.processes.insert("main".to_owned());
        for (span, name) in self.compared_processes.iter().filter(|(_, name)| !self.processes.contains(*name))
        {
            let warning = Diagnostic::new(*span, format!("no process is named \"{name}\""));
            self.warnings.insert(warning.suggest(name, &self.processes));
        }
        for (counter, span) in self.asserted_counters {
            if !self.incremented_counters.contains(&counter) {
                let message = format!("no step adds to `{}`, so it is always 0 here", counter_name(counter));
                self.warnings.insert(Diagnostic::new(span, message));
            }
        }
        for (span, (name, slot)) in self.unjudged_statuses {
            if !self.read_statuses.contains(&slot) {
                let message = format!("nothing reads `{name}`, so this step passes with any status");
                let help = "`assert` on it, or write `expect: any` if that is meant";
                self.warnings.insert(Diagnostic::new(span, message).help(help));
            }
        }
        self.warnings
    }
}

impl Scope {
    /// Steps that never run in this case give no warning.
    pub fn warn(&mut self, warning: Diagnostic) {
        if !self.is_dead {
            self.doubts.warnings.insert(warning);
        }
    }

    pub fn note_unjudged_status(&mut self, name: Excerpt, slot: Slot) {
        if !self.is_dead {
            self.doubts.unjudged_statuses.insert(name.span, (name.text.to_owned(), slot));
        }
    }

    pub fn note_asserted(&mut self, span: Span, operand: &Expr) {
        if let (Expr::Input(Input::Counter(counter)), false) = (operand, self.is_dead) {
            self.doubts.asserted_counters.entry(*counter).or_insert(span);
        }
    }

    /// A comparison with a misspelt text is false everywhere, and would switch a step off without a word.
    pub(super) fn doubt_text(&mut self, name: Excerpt, text: Excerpt) {
        let never = || text.fault(format!("`{}` is never \"{}\"", name.text, text.text));
        let root = name.text.split('.').next().unwrap_or_default();
        let warning = match self.definition(root).map(|(owner, definition)| (owner, &definition.binding)) {
            _ if self.is_dead => None,
            Some((_, Binding::Value(Typed { expr: Expr::Input(Input::Process), .. }))) => {
                self.doubts.compared_processes.insert(text.span, text.text.to_owned());
                None
            }
            Some((_, Binding::Variable(_, slot))) => {
                let words = self.doubts.saved_words.get(slot);
                let words = words.filter(|words| words.iter().all(|word| word != text.text));
                words.map(|words| never().suggest(text.text, BTreeSet::from_iter(words)))
            }
            // `--set` and an included routine may know more values than the axis has, so only a near miss counts.
            Some((Owner::File, _)) if text.text.len() > 3 && text.span.file == 0 => {
                let words = self.axis_words.get(name.text).filter(|words| !words.contains(text.text));
                let near =
                    words.and_then(|words| crate::span::nearest(text.text, words.iter().map(String::as_str)));
                near.map(|near| never().help(format!("did you mean `{near}`?")))
            }
            _ => None,
        };
        self.doubts.warnings.extend(warning);
    }
}
