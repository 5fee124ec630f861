//! Routines, and the values that are passed to them. A `use` is expanded in place.

use std::collections::BTreeMap;

use super::{Field, Fields, Kind, Lowering, Op};
use crate::expr::{self, Expr, Place, Type, Typed};
use crate::limits;
use crate::program::Holds;
use crate::scope::{Binding, Owner};
use crate::span::{Checked, Refusal, Span};
use crate::spec::Node;

pub const ROUTINE_KEYS: &[Field] = &[
    Field::required(
        "steps",
        Kind::Steps,
        "What the routine does. It sees its caller's names, and keeps its own.",
    ),
    Field::optional(
        "params",
        Kind::Either(&[Kind::OneOrMany(&Kind::Name), Kind::Map(&Kind::Value)]),
        "A list of names, or a map of names and defaults.",
    ),
    Field::optional("description", Kind::Text, "What it is for."),
];

pub struct Routine {
    pub span: Span,
    /// Each name, with its default or nothing.
    pub params: Vec<(Node, Node)>,
    pub steps: Node,
}

pub type Routines = BTreeMap<String, Routine>;

pub const USE: Op = Op {
    name: "use",
    doc: "Runs a routine's steps here.",
    example: "{use: upload, with: {target: dev}}",
    fields: &[Field::required("routine", Kind::Handle("routine"), "The routine.")],
    beside: &[Field::optional(
        "with",
        Kind::Map(&Kind::Value),
        "Its params: values, `{text: …}`, or handles.",
    )],
    lower: |lowering, fields| {
        let (name, routine) = lowering.routine(&fields["routine"])?;
        let arguments = lowering.routine_arguments(name, routine, fields)?;
        lowering.expand(name, routine, arguments, fields)
    },
    ..Op::PLAIN
};

impl<'a> Lowering<'a> {
    pub(super) fn routine(&mut self, node: &Node) -> Checked<(&'a str, &'a Routine)> {
        let word = self.word(node, "a routine's name")?;
        match self.routines.get_key_value(word.excerpt().text) {
            Some((name, routine)) => {
                self.used_routines.insert(name);
                Ok((name, routine))
            }
            None => {
                let known = self.scope.may_suggest().then(|| Vec::from_iter(self.routines.keys()));
                self.unknown_word(word.excerpt(), "routine", &known.unwrap_or_default())
            }
        }
    }

    /// What `with` and the defaults give each param, in their order.
    pub(super) fn routine_arguments(
        &mut self,
        name: &str,
        routine: &Routine,
        fields: &Fields,
    ) -> Checked<Vec<Binding>> {
        let given = fields.map("with", |node| node.map("a map of params and values"))?.unwrap_or_default();
        let names: Vec<_> =
            routine.params.iter().filter_map(|(param, _)| Some(param.as_scalar()?.text)).collect();
        if let Some(extra) = given.iter().map(|entry| entry.name()).find(|key| !names.contains(&key.text)) {
            return extra
                .fault(format!("`{name}` has no param `{}`", extra.text))
                .suggest(extra.text, names)
                .into();
        }
        let argument = |(param, default): &(Node, Node)| {
            let param = param.scalar("a name")?.text;
            let node =
                given.iter().find(|entry| entry.name().text == param).map_or(default, |entry| &entry.value);
            if node.is_empty() {
                let fault = fields.fault(format!("`{name}` needs its param `{param}`"));
                return fault.help(format!("write `with: {{{param}: …}}`")).into();
            }
            let binding = self.passed(node)?;
            self.frozen(binding, param)
        };
        routine.params.iter().map(argument).collect()
    }

    pub(super) fn expand(
        &mut self,
        name: &'a str,
        routine: &Routine,
        arguments: Vec<Binding>,
        fields: &Fields,
    ) -> Checked<()> {
        if self.using.contains(&name) {
            let fault =
                fields.fault(format!("`{name}` uses itself, which would pass the routine depth limit"));
            return fault.help(format!("the chain is {} → {name}", self.using.join(" → "))).into();
        }
        if self.using.len() == limits::ROUTINE_DEPTH {
            return fields
                .fault(format!("this is past the routine depth limit of {}", limits::ROUTINE_DEPTH))
                .into();
        }
        let site = self.new_site(None);
        let outer = self.origin.used_at.replace(site);
        self.using.push(name);
        self.scope.enter(Owner::Inner);
        let mut params = routine.params.iter().zip(arguments);
        let lowered = params
            .try_for_each(|((param, _), binding)| self.scope.declare(param.scalar("a name")?, binding))
            .and_then(|()| self.steps(&routine.steps));
        self.scope.leave();
        self.using.pop();
        self.origin.used_at = outer;
        lowered
    }

    /// `{text: …}`, if that is what the node is.
    pub fn text_value(&mut self, node: &Node) -> Checked<Option<Typed>> {
        let Some(entry) = node.as_single_entry().filter(|entry| entry.name().text == "text") else {
            return Ok(None);
        };
        let text = self.constant_text(&entry.value)?;
        Ok(Some(Typed::new(Type::Text, Expr::Constant(self.scope.text(&text).into()))))
    }

    /// An expression or `{text: …}`.
    pub fn assigned_value(&mut self, node: &Node) -> Checked<Typed> {
        match self.text_value(node)? {
            Some(text) => Ok(text),
            None => self
                .typed(node.scalar("an expression or `{text: …}`")?)
                .map_err(|refusal| as_text(node, refusal)),
        }
    }

    /// An expression, `{text: …}`, a list, or the name of anything.
    pub fn passed(&mut self, node: &Node) -> Checked<Binding> {
        if let Some(items) = node.as_list() {
            return items.iter().map(|item| self.item(item)).collect::<Checked<_>>().map(Binding::List);
        }
        let Some(written) = node.as_scalar() else { return self.assigned_value(node).map(Binding::Value) };
        let resolved = expr::parse(written).and_then(|syntax| self.scope.resolve(&syntax, "name", &|_| true));
        match resolved.map_err(|refusal| as_text(node, refusal))? {
            Binding::Value(_) => self.typed(written).map(Binding::Value),
            binding => Ok(binding),
        }
    }

    /// A list's item. A bare word that names nothing is text, so that a list can hold choices.
    pub(super) fn item(&mut self, node: &Node) -> Checked<Binding> {
        match node.as_scalar() {
            Some(word) if expr::is_name(word.text) && self.scope.find(word.text).is_none() => {
                Ok(Binding::constant(Type::Text, self.scope.text(word.text).into()))
            }
            _ => self.passed(node),
        }
    }

    /// Evaluates now whatever in a binding could change while a routine runs.
    fn frozen(&mut self, binding: Binding, label: &str) -> Checked<Binding> {
        let mut freeze = |value_type, value: Expr| -> Checked<Expr> {
            if value.as_constant().is_some() {
                return Ok(value);
            }
            let slot = self.temporary(label, Holds::Value(value_type))?;
            self.set(Place::Slot(slot), value);
            Ok(Expr::Slot(slot))
        };
        let mut value =
            |value_type, value| Ok(Binding::Value(Typed::new(value_type, freeze(value_type, value)?)));
        match binding {
            Binding::Value(typed) => value(typed.value_type, typed.expr),
            Binding::Variable(value_type, slot) => value(value_type, Expr::Slot(slot)),
            Binding::Resource(mut resource) => {
                resource.index = resource.index.map(|index| freeze(Type::Integer, index)).transpose()?;
                resource.offset = freeze(Type::Integer, resource.offset)?;
                Ok(Binding::Resource(resource))
            }
            Binding::Threads(mut targets) => {
                targets.index = targets.index.map(|index| freeze(Type::Integer, index)).transpose()?;
                Ok(Binding::Threads(targets))
            }
            other => Ok(other),
        }
    }
}

/// Adds the likeliest reason that a value is no expression.
fn as_text(node: &Node, mut refusal: Refusal) -> Refusal {
    if let (Some(written), [fault]) = (node.as_scalar(), &mut refusal.0[..])
        && !written.text.contains(' ')
        && fault.help.as_ref().is_none_or(|help| help.starts_with("the choices"))
    {
        fault.help = Some(format!("if this is text, write `{{text: {}}}`", written.text));
    }
    refusal
}
