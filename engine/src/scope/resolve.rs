//! What an expression's names and calls refer to: values, metrics and handles.

use std::collections::BTreeSet;

use super::binding::with_article;
use super::{Binding, Column, Owner, Resource, ResourceKind, Scope, Shared, vendors};
use crate::api::Vendor;
use crate::api::types::Stream;
use crate::expr::{
    self, Domain, Element, Expr, Fault, Form, Input, Names, Operator, Statistic, Syntax, Type, Typed,
};
use crate::program::{Targets, ThreadSource};
use crate::span::{Checked, Diagnostic, Excerpt};

const METRICS: [&str; 5] = ["rate", "samples", "mean", "percentile", "slowest"];

impl Scope {
    /// Follows the dots in `row.size`.
    fn path(&self, path: Excerpt, wanted: &str, fits: impl Fn(&Binding) -> bool) -> Checked<Binding> {
        let Some((owner, field)) = path.text.rsplit_once('.') else { return self.lookup(path, wanted, fits) };
        // A call may have made a buffer of a field.
        if self.find(path.text).is_some() {
            return self.lookup(path, wanted, fits);
        }
        let mut parts = owner.split('.').chain([field]);
        let first = path.part(0..parts.next().unwrap_or_default().len());
        let outermost =
            self.lookup(first, "name", |known| matches!(known, Binding::Row(_) | Binding::Struct(..)))?;
        if let Binding::Resource(Resource { kind: ResourceKind::Kernel(kernel), .. }) = &outermost
            && owner == first.text
        {
            return Ok(Binding::DeviceVariable(kernel.clone(), field.to_owned()));
        }
        if let Binding::Struct(kind, slot) = outermost {
            let field = &path.text[first.text.len() + 1..];
            let Some((binding, lacking)) = vendors::field(kind, slot, field, self.release) else {
                let name = kind.c_name(Vendor::Hip);
                let fault = path.fault(format!("`{name}` has no number, text or pointer `{field}`"));
                return self
                    .suggest(fault, field, || kind.possible_leaves().into_iter().map(|leaf| leaf.path))
                    .into();
            };
            if let Some(reason) = lacking {
                self.note_lacking(reason);
            }
            return Ok(binding);
        }
        parts.try_fold(outermost, |binding, field| {
            let Binding::Row(fields) = &binding else {
                return path.fault(format!("{} has no fields", binding.described())).into();
            };
            match fields.iter().find(|(name, _)| name == field) {
                Some((_, value)) => Ok(value.clone()),
                None => {
                    let fault = path.fault(format!("this `{}` has no field `{field}`", first.text));
                    self.suggest(fault, field, || fields.iter().map(|(name, _)| name)).into()
                }
            }
        })
    }

    /// Whatever the syntax refers to: `name`, `pool(i)`, `buffer + offset`, or else a value.
    pub fn resolve(
        &mut self,
        syntax: &Syntax,
        wanted: &str,
        fits: &dyn Fn(&Binding) -> bool,
    ) -> Checked<Binding> {
        match &syntax.form {
            Form::Name(name) => self.path(*name, wanted, fits),
            Form::Call(name, arguments) if !self.is_function(name.text) => {
                let binding = self.path(*name, wanted, fits)?;
                match (binding, &arguments[..]) {
                    (numbers @ (Binding::Numbers(..) | Binding::Fields(_)), [index]) => {
                        self.number_in(&numbers, index).map(Binding::Value)
                    }
                    (Binding::Array(array), [index]) => {
                        let length = array.length.unwrap_or_default();
                        Ok(Binding::Resource(array.element(self.index(index, length)?)))
                    }
                    (Binding::List(items), [index]) => self.list_item(&items, index),
                    (Binding::Shared(Shared::Group, group), [index]) => {
                        // An empty group fails the case when it runs.
                        let index = Some(self.index(
                            index,
                            self.group_sizes.get(group as usize).map_or(1, |&size| size.max(1)),
                        )?);
                        Ok(Binding::Threads(Targets { source: ThreadSource::Group(group), index }))
                    }
                    (Binding::Threads(Targets { source, index: None }), [index]) => {
                        Ok(Binding::Threads(Targets { source, index: Some(self.integer(index)?) }))
                    }
                    (indexed, _) if takes_index(&indexed) => {
                        syntax.written.fault("expected one index").into()
                    }
                    (other, _) => not_an_array(*name, &other).into(),
                }
            }
            Form::Binary(operator @ (Operator::Add | Operator::Subtract), operands) => {
                match self.resolve(&operands[0], wanted, fits)? {
                    Binding::Resource(mut buffer) if matches!(buffer.kind, ResourceKind::Buffer(_)) => {
                        let bytes = self.integer(&operands[1])?;
                        buffer.offset = match (operator, buffer.offset) {
                            (Operator::Add, Expr::Constant(0)) => bytes,
                            (_, offset) => offset.binary(*operator, Domain::Integer, bytes),
                        };
                        Ok(Binding::Resource(buffer))
                    }
                    _ => expr::check(syntax, self).map(Binding::Value),
                }
            }
            _ => expr::check(syntax, self).map(Binding::Value),
        }
    }

    /// Resolves something that must satisfy `fits`, and not be a whole array.
    pub fn resolve_as(
        &mut self,
        syntax: &Syntax,
        wanted: &str,
        fits: &dyn Fn(&Binding) -> bool,
    ) -> Checked<Binding> {
        match self.resolve(syntax, wanted, fits)? {
            binding if fits(&binding) && !matches!(binding, Binding::Array(_)) => Ok(binding),
            // In a list, a word that the scenario has not declared is text.
            Binding::Value(Typed { value_type: Type::Text, expr: Expr::Constant(text) })
                if self.texts[text as usize] == "legacy"
                    && fits(&Binding::StandardStream(Stream::LEGACY)) =>
            {
                Ok(Binding::StandardStream(Stream::LEGACY))
            }
            binding => {
                let fault = mismatch(syntax.written, &binding, &with_article(wanted));
                match binding {
                    Binding::Value(Typed { value_type: Type::Text, .. }) => fault
                        .help(format!(
                            "to use the name that it holds, write \"${{{}}}\"",
                            syntax.written.text
                        ))
                        .into(),
                    _ => fault.into(),
                }
            }
        }
    }

    /// What a side of a comparison is and its address, if it is a handle, a buffer or `null`.
    fn handle(&mut self, syntax: &Syntax) -> Checked<Option<(Binding, Expr)>> {
        let mut leftmost = syntax;
        while let Form::Binary(Operator::Add | Operator::Subtract, operands) = &leftmost.form {
            leftmost = &operands[0];
        }
        let (Form::Name(name) | Form::Call(name, _)) = &leftmost.form else { return Ok(None) };
        let is_handle = |known: &Binding| matches!(known, Binding::Null) || known.resource_kind().is_some();
        let is_named = match self.find(name.text) {
            Some(known) => is_handle(known),
            None if name.text.contains('.') => {
                matches!(self.path(*name, "name", has_value), Ok(Binding::Handle(..)))
            }
            None => {
                vendors::constant(name.text, self.release).is_some_and(|it| it.is_ok_and(|it| is_handle(&it)))
            }
        };
        if !is_named || matches!(leftmost.form, Form::Call(..)) && self.is_function(name.text) {
            return Ok(None);
        }
        let binding = self.resolve_as(syntax, "handle", &is_handle)?;
        let address = match &binding {
            Binding::Resource(resource) => resource.value(),
            Binding::Handle(_, value) => value.clone(),
            Binding::StandardStream(stream) => Expr::Constant(stream.0 as u64),
            _ => Expr::Constant(0),
        };
        let value = self.value_of(syntax.written, Binding::Value(Typed::new(Type::Hex, address)))?;
        Ok(Some((binding, value.expr)))
    }

    fn is_function(&self, name: &str) -> bool {
        let is_array = self.find(name).is_some_and(takes_index);
        !is_array && expr::FUNCTIONS.iter().any(|(function, _)| *function == name)
    }

    fn integer(&mut self, syntax: &Syntax) -> Checked<Expr> {
        expr::check(syntax, self)?.into_type(Type::Integer, syntax.written)
    }

    pub fn index(&mut self, syntax: &Syntax, length: u32) -> Checked<Expr> {
        match self.integer(syntax)? {
            Expr::Constant(index) if index >= length.into() && !self.is_dead => {
                syntax.written.fault(Fault::Index { index: index as i64, length }.to_string()).into()
            }
            index => Ok(index),
        }
    }

    fn number_in(&mut self, numbers: &Binding, index: &Syntax) -> Checked<Typed> {
        match numbers {
            &Binding::Numbers(value_type, first, length) => {
                Ok(Typed::new(value_type, Element::place(first, length, self.index(index, length)?).load()))
            }
            Binding::Fields(fields) => match self.index(index, fields.len() as u32)?.as_constant() {
                Some(position) => Ok(fields.get(position as usize).unwrap_or(&fields[0]).clone()),
                None => index
                    .written
                    .fault("an index into a struct's array must be known before the run")
                    .help("loop with `over`")
                    .into(),
            },
            _ => unreachable!("it is an array of numbers"),
        }
    }

    fn list_item(&mut self, items: &[Binding], index: &Syntax) -> Checked<Binding> {
        let position = self.index(index, items.len() as u32)?.as_constant();
        match position.and_then(|position| items.get(position as usize).or(items.first())) {
            Some(item) => Ok(item.clone()),
            None => index
                .written
                .fault("a list's index must be known before the run")
                .help("loop with `over`")
                .into(),
        }
    }

    fn value_of(&mut self, written: Excerpt, binding: Binding) -> Checked<Typed> {
        self.sees_every_device |= written.text == "devices";
        let value = match binding {
            Binding::Value(value) => value,
            Binding::Variable(value_type, slot) => Typed::new(value_type, Expr::Slot(slot)),
            Binding::Shared(Shared::Latch, latch) => {
                Typed::new(Type::Boolean, Expr::Input(Input::Latch(latch)))
            }
            Binding::Shared(Shared::Counter, counter) => {
                Typed::new(Type::Integer, Expr::Input(Input::Counter(counter)))
            }
            other => return mismatch(written, &other, "a value").into(),
        };
        if let Typed { value_type: Type::Status(_), expr: Expr::Slot(slot) } = value {
            self.doubts.note_status_read(slot);
        }
        self.has_found_texts |= matches!(value.expr, Expr::Input(Input::TextIn { .. }));
        match value.expr {
            Expr::Input(Input::Element) if !self.in_data_op => {
                written.fault("`element` has a value only in `fill`'s `value` and `check`'s `equals`").into()
            }
            Expr::Constant(_) | Expr::Input(Input::Counter(_)) => Ok(self.noted(written, value)),
            _ if self.after_exit => written
                .fault(format!(
                    "`{}` has no value after exit, when the top-level `assert` is judged",
                    written.text
                ))
                .help("use an `assert` step instead")
                .into(),
            _ => Ok(self.noted(written, value)),
        }
    }

    fn noted(&mut self, written: Excerpt, value: Typed) -> Typed {
        if let Some(operands) = &mut self.operands
            && operands.iter().all(|(known, _)| known != written.text)
        {
            operands.push((written.text.to_owned(), value.clone()));
        }
        value
    }

    fn metric(&mut self, whole: Excerpt, function: &str, arguments: &[Syntax]) -> Checked<Typed> {
        if !self.after_exit {
            let fault = whole.fault(format!("`{function}` has a value only after exit"));
            return fault.help("use it in the top-level `assert`").into();
        }
        let (value_type, statistic, histogram) = match (function, arguments) {
            ("rate", [counter]) => {
                let is_counter = |known: &Binding| matches!(known, Binding::Shared(Shared::Counter, _));
                let Binding::Shared(_, counter) = self.resolve_as(counter, "counter", &is_counter)? else {
                    unreachable!("it fits")
                };
                return Ok(Typed::new(Type::Float, Expr::Input(Input::Rate(counter))));
            }
            ("samples", [histogram]) => (Type::Integer, Statistic::Samples, histogram),
            ("mean", [histogram]) => (Type::Duration, Statistic::Mean, histogram),
            ("slowest", [histogram]) => (Type::Duration, Statistic::Slowest, histogram),
            ("percentile", [histogram, rank]) => {
                let percent = expr::check(rank, self)?.into_type(Type::Float, rank.written)?.as_constant();
                let percent = percent.map(f64::from_bits).filter(|percent| (0.0..=100.0).contains(percent));
                let percent =
                    percent.ok_or_else(|| rank.written.fault("a percentile is a constant from 0 to 100"))?;
                (Type::Duration, Statistic::Percentile(percent), histogram)
            }
            ("percentile", _) => return whole.fault("expected `percentile(histogram, 99.9)`").into(),
            _ => return whole.fault(format!("`{function}` takes one name")).into(),
        };
        let name = histogram.written;
        match self.histograms.get(name.text) {
            Some(&index) => Ok(Typed::new(value_type, Expr::Input(Input::Histogram(index, statistic)))),
            None => {
                let fault = name.fault(format!("no step has `measure: {}`", name.text));
                self.suggest(fault, name.text, || BTreeSet::from_iter(self.histograms.keys())).into()
            }
        }
    }
}

fn mismatch(written: Excerpt, found: &Binding, wanted: &str) -> Diagnostic {
    let fault = written.fault(format!("expected {wanted}, but `{}` is {}", written.text, found.described()));
    match found {
        Binding::Array(_) | Binding::List(_) | Binding::Numbers(..) | Binding::Fields(_) => {
            fault.help(format!("pick an element: `{}(0)`", written.text))
        }
        Binding::Struct(..) if wanted == "a value" => {
            fault.help(format!("read a field of it: `{}.FIELD`", written.text))
        }
        _ => fault,
    }
}

fn is_a_buffer(binding: &Binding) -> bool {
    matches!(binding, Binding::Resource(resource) if matches!(resource.kind, ResourceKind::Buffer(_)))
}

fn not_an_array(name: Excerpt, binding: &Binding) -> Diagnostic {
    let fault = name.fault(format!("`{}` is {}, not an array", name.text, binding.described()));
    let step = format!("{{read: {{buffer: {}, type: i32}}, save: NAME}}", name.text);
    if is_a_buffer(binding) {
        fault.help(format!("a step reads a host buffer's element: `{step}`"))
    } else {
        fault
    }
}

fn takes_index(binding: &Binding) -> bool {
    matches!(
        binding,
        Binding::Array(_)
            | Binding::List(_)
            | Binding::Numbers(..)
            | Binding::Fields(_)
            | Binding::Shared(Shared::Group, _)
            | Binding::Threads(Targets { index: None, .. })
    )
}

fn has_value(binding: &Binding) -> bool {
    matches!(
        binding,
        Binding::Value(_) | Binding::Variable(..) | Binding::Shared(Shared::Latch | Shared::Counter, _)
    )
}

impl Names for Scope {
    fn value(&mut self, name: Excerpt) -> Checked<Typed> {
        let binding = self.path(name, "name", has_value)?;
        self.value_of(name, binding)
    }

    fn is_defined(&self, name: &str) -> bool {
        self.find(name.split('.').next().unwrap_or_default()).is_some()
    }

    fn type_of(&self, name: &str) -> Option<Type> {
        match self.find(name)? {
            Binding::Value(Typed { value_type, .. }) | Binding::Variable(value_type, _) => Some(*value_type),
            _ => None,
        }
    }

    fn length(&mut self, name: &Syntax) -> Checked<Expr> {
        match self.resolve(name, "name", &|known| !has_value(known))? {
            Binding::Array(array) => Ok(Expr::Constant(array.length.unwrap_or_default().into())),
            Binding::List(items) => Ok(Expr::Constant(items.len() as u64)),
            Binding::Numbers(.., length) => Ok(Expr::Constant(length.into())),
            Binding::Fields(fields) => Ok(Expr::Constant(fields.len() as u64)),
            Binding::Resource(buffer)
                if matches!(buffer.kind, ResourceKind::Buffer(_)) && !self.after_exit =>
            {
                Ok(buffer.load(Column::Size).binary(Operator::Subtract, Domain::Integer, buffer.offset))
            }
            Binding::Shared(Shared::Group, group)
                if let Some(&size) = self.group_sizes.get(group as usize) =>
            {
                Ok(Expr::Constant(size.into()))
            }
            Binding::Threads(Targets { source: ThreadSource::Set(set), index: None }) if !self.after_exit => {
                let spelling = format!("len({})", name.written.text);
                let count = Typed::new(Type::Integer, Expr::Slot(set.count));
                Ok(self.noted(Excerpt::derived(&spelling, name.written.span), count).expr)
            }
            other => mismatch(name.written, &other, "an array, a list, a buffer or threads").into(),
        }
    }

    fn handles(&mut self, sides: &[Syntax; 2]) -> Checked<Option<[Expr; 2]>> {
        let noun = |binding: &Binding| binding.resource_kind().map(ResourceKind::noun);
        // A struct's pointer is an integer, and so may be compared with a buffer, a kernel or `null`.
        let integer_beside = |scope: &mut Self, handle: &Binding, other: &Syntax| match noun(handle) {
            None | Some("buffer" | "kernel") => scope.integer(other),
            Some(noun) => other.written.fault(format!("expected {} or `null`", with_article(noun))).into(),
        };
        Ok(Some(match (self.handle(&sides[0])?, self.handle(&sides[1])?) {
            (None, None) => return Ok(None),
            (Some((handle, left)), None) => [left, integer_beside(self, &handle, &sides[1])?],
            (None, Some((handle, right))) => [integer_beside(self, &handle, &sides[0])?, right],
            (Some((first, left)), Some((second, right))) => match (noun(&first), noun(&second)) {
                (Some(wanted), Some(found)) if wanted != found => {
                    return mismatch(sides[1].written, &second, &with_article(wanted)).into();
                }
                _ => [left, right],
            },
        }))
    }

    fn call(&mut self, whole: Excerpt, name: Excerpt, arguments: &[Syntax]) -> Checked<Typed> {
        let is_named = name.text.contains('.') || matches!(self.find(name.text), Some(Binding::Numbers(..)));
        let binding = if is_named {
            Some(self.path(name, "name", takes_index)?)
        } else {
            self.find(name.text).cloned()
        };
        match (binding, arguments) {
            (Some(numbers @ (Binding::Numbers(..) | Binding::Fields(_))), [index]) => {
                let number = self.number_in(&numbers, index)?;
                self.value_of(whole, Binding::Value(number))
            }
            (Some(Binding::List(items)), [index]) => {
                let item = self.list_item(&items, index)?;
                self.value_of(whole, item)
            }
            _ if METRICS.contains(&name.text) => {
                let value = self.metric(whole, name.text, arguments)?;
                Ok(self.noted(whole, value))
            }
            (Some(buffer), _) if is_a_buffer(&buffer) => not_an_array(name, &buffer).into(),
            _ => {
                let functions = expr::FUNCTIONS.iter().map(|(function, _)| *function).chain(METRICS);
                name.fault(format!("unknown function `{}`", name.text)).suggest(name.text, functions).into()
            }
        }
    }

    fn choices(&self, name: &str) -> Option<&'static [&'static str]> {
        let choices: &[&str] = match name {
            "backend" => &["hip", "cuda", "cpu"],
            "os" => &["linux", "windows"],
            _ => return None,
        };
        self.definition(name).is_some_and(|(owner, _)| owner == Owner::Language).then_some(choices)
    }

    fn compared_with_text(&mut self, name: Excerpt, text: Excerpt) {
        self.doubt_text(name, text);
    }

    fn warn(&mut self, warning: Diagnostic) {
        Scope::warn(self, warning);
    }

    fn intern(&mut self, text: &str) -> u32 {
        self.text(text)
    }

    fn interned(&self, text: u32) -> &str {
        &self.texts[text as usize]
    }

    fn seed(&self) -> u64 {
        self.seed
    }
}
