//! Reads fields that hold expressions, text, choices and flags.

use std::path::PathBuf;
use std::time::Duration;

use crate::api::constants::{self, Constant};
use crate::api::{Backend, Release};
use crate::expr::{
    self, Domain, Environment, Expr, FOREVER, Fault, Input, Operator, Piece, Scalar, Slot, Template, Type,
    Typed, Unary,
};
use crate::program::{Argument, Machine};
use crate::scope::{Binding, Scope};
use crate::span::{Checked, Diagnostic, Excerpt, Refusal, Sources, Span};
use crate::spec::{Node, in_braces};

/// For expressions that read nothing.
struct BeforeTheRun;

impl Environment for BeforeTheRun {
    fn load(&self, _: Slot) -> u64 {
        unreachable!("the expression has no slots")
    }

    fn input(&self, _: Input) -> Result<u64, Fault> {
        unreachable!("the expression has no inputs")
    }
}

/// A bare word, or what a `"${…}"` stood for.
pub enum Word<'n> {
    Written(Excerpt<'n>),
    Made(String, Span),
}

impl Word<'_> {
    pub fn excerpt(&self) -> Excerpt<'_> {
        match self {
            Self::Written(excerpt) => *excerpt,
            Self::Made(text, span) => Excerpt::derived(text, *span),
        }
    }
}

pub struct Reader<'a> {
    pub scope: Scope,
    pub machine: &'a Machine,
    /// What `backend` and `runtime_version` read. Under `races` and `shrink`, that may not be the machine's.
    pub named: Release,
    pub sources: &'a Sources,
    /// Whether the case will run under `--debug`.
    pub is_debugged: bool,
}

impl Reader<'_> {
    pub fn backend(&self) -> Backend {
        self.machine.runtime.backend
    }

    /// A path that is written relative to the file that holds it.
    pub fn beside_file(&self, span: Span, path: &str) -> PathBuf {
        self.sources.file(span.file).path.with_file_name(path)
    }

    /// Refuses an expression that is certain to fault.
    pub fn settled(&self, expr: Expr, written: Excerpt) -> Checked<Expr> {
        if expr.any(&|part| matches!(part, Expr::Slot(_) | Expr::Element(_) | Expr::Input(_))) {
            return Ok(expr);
        }
        match expr.evaluate(&BeforeTheRun) {
            Ok(word) => Ok(Expr::Constant(word)),
            Err(_) if self.scope.is_dead => Ok(Expr::Constant(0)),
            Err(fault) => written.fault(fault.to_string()).into(),
        }
    }

    pub fn typed(&mut self, written: Excerpt) -> Checked<Typed> {
        let Typed { value_type, expr } = expr::check(&expr::parse(written)?, &mut self.scope)?;
        Ok(Typed::new(value_type, self.settled(expr, written)?))
    }

    pub fn value(&mut self, node: &Node, wanted: Type) -> Checked<Expr> {
        let written = node.scalar(wanted.described())?;
        self.typed(written)?.into_type(wanted, written)
    }

    /// An integer that must fit in an `i64`.
    pub fn signed(&mut self, node: &Node) -> Checked<Expr> {
        let written = node.scalar(Type::Integer.described())?;
        self.typed(written)?.signed().into_type(Type::Integer, written)
    }

    /// A value as the bits that C holds for it. One that does not fit is a fault.
    pub fn encoded(&mut self, node: &Node, scalar: Scalar) -> Checked<Expr> {
        let value = self.value(node, scalar.value_type())?;
        self.encode(value, scalar, node.scalar("a number")?)
    }

    pub fn encode(&self, value: Expr, scalar: Scalar, written: Excerpt) -> Checked<Expr> {
        match scalar {
            Scalar::U64 | Scalar::I64 | Scalar::F64 => Ok(value),
            _ => self.settled(value.unary(Unary::Encode(scalar)), written),
        }
    }

    /// A value that params, axes and facts of the machine decide.
    pub fn constant(&mut self, node: &Node, wanted: Type) -> Checked<u64> {
        self.value(node, wanted)?.as_constant().ok_or_else(|| only_at_run_time(node.span))
    }

    /// How many of something there are. `limit` says what it is a limit of.
    pub fn count(&mut self, node: &Node, most: u32, limit: &str) -> Checked<u32> {
        match self.constant(node, Type::Integer)? as i64 {
            count if (0..=most.into()).contains(&count) => Ok(count as u32),
            _ if self.scope.is_dead => Ok(1),
            count @ ..0 => node.fault(format!("a count cannot be {count}")).into(),
            count => node.fault(format!("{count} is over the limit of {most} {limit}")).into(),
        }
    }

    /// `None` is `forever`.
    pub fn constant_duration(&mut self, node: &Node) -> Checked<Option<Duration>> {
        match self.constant(node, Type::Duration)? as i64 {
            FOREVER => Ok(None),
            ..0 if !self.scope.is_dead => node.fault("this duration cannot be negative").into(),
            nanoseconds => Ok(Some(Duration::from_nanos(nanoseconds.unsigned_abs()))),
        }
    }

    pub fn template(&mut self, node: &Node) -> Checked<Template> {
        self.interpolate(node.scalar("text")?)
    }

    fn interpolate(&mut self, written: Excerpt) -> Checked<Template> {
        let (mut pieces, mut literal, mut rest) = (Vec::new(), String::new(), written);
        while let Some(open) = rest.text.find("${") {
            let (before, end) = (&rest.text[..open], rest.text.len());
            if let Some(before) = before.strip_suffix('$') {
                literal += &format!("{before}${{");
                rest = rest.part(open + 2..end);
                continue;
            }
            literal += before;
            let Some(close) = rest.text[open..].find('}').map(|length| open + length) else {
                return rest
                    .part(open..end)
                    .fault("this `${` has no `}`")
                    .help("write `$${` for the text itself")
                    .into();
            };
            match self.typed(rest.part(open + 2..close))? {
                Typed { value_type, expr: Expr::Constant(word) } => {
                    value_type.write(word, &self.scope.texts, &mut literal)
                }
                Typed { value_type, expr } => {
                    pieces.extend([
                        Piece::Literal(std::mem::take(&mut literal)),
                        Piece::Value(value_type, expr),
                    ]);
                }
            }
            rest = rest.part(close + 1..end);
        }
        pieces.push(Piece::Literal(literal + rest.text));
        Ok(Template(pieces))
    }

    /// Text that params, axes and facts of the machine decide.
    pub fn constant_text(&mut self, node: &Node) -> Checked<String> {
        let template = self.template(node)?;
        template.as_literal().map(str::to_owned).ok_or_else(|| only_at_run_time(node.span))
    }

    /// What a scalar that is one `${…}` and nothing else refers to.
    pub fn sole_substitution(&mut self, node: &Node) -> Checked<Option<Binding>> {
        let Some(written) = node.as_scalar() else { return Ok(None) };
        match written.text.strip_prefix("${").and_then(|rest| rest.strip_suffix('}')) {
            Some(inner) if !inner.contains('}') => {
                let syntax = expr::parse(written.part(2..2 + inner.len()))?;
                self.scope.resolve(&syntax, "name", &|_| true).map(Some)
            }
            _ => Ok(None),
        }
    }

    pub fn word<'n>(&mut self, node: &'n Node, wanted: &str) -> Checked<Word<'n>> {
        match node.scalar(wanted)? {
            written if written.text.contains("${") => Ok(Word::Made(self.constant_text(node)?, node.span)),
            written => Ok(Word::Written(written)),
        }
    }

    /// A word, a list of words, or a `"${…}"` that names such a list.
    pub fn words<'n>(&mut self, node: &'n Node, wanted: &str) -> Checked<Vec<Word<'n>>> {
        let Some(Binding::List(items)) = self.sole_substitution(node)? else {
            return node.one_or_many().iter().map(|item| self.word(item, wanted)).collect();
        };
        let word = |item: &Binding| match item {
            Binding::Value(Typed { value_type, expr: Expr::Constant(word) }) => {
                Ok(Word::Made(value_type.format(*word, &self.scope.texts), node.span))
            }
            other => node.fault(format!("expected {wanted}, found {}", other.described())).into(),
        };
        items.iter().map(word).collect()
    }

    pub fn unknown_word(&self, word: Excerpt, noun: &str, choices: &[impl AsRef<str>]) -> Diagnostic {
        let fault = word.fault(format!("unknown {noun} `{}`", word.text));
        match self.scope.find(word.text.split('.').next().unwrap_or_default()) {
            Some(Binding::Value(_) | Binding::List(_) | Binding::Row(_)) => {
                fault.help(format!("to use its value, write \"${{{}}}\"", word.text))
            }
            _ => fault.suggest(word.text, choices),
        }
    }

    /// The position of the chosen word.
    pub fn choice(&mut self, node: &Node, noun: &str, choices: &[&str]) -> Checked<usize> {
        let word = self.word(node, "a word")?;
        let word = word.excerpt();
        choices
            .iter()
            .position(|choice| *choice == word.text)
            .map_or_else(|| self.unknown_word(word, noun, choices).into(), Ok)
    }

    /// Constants by name and raw integers, joined by `|`.
    pub fn flags(&mut self, node: &Node, noun: &str, known: &[Constant]) -> Checked<Argument> {
        let (mut bits, mut spellings) = (Expr::Constant(0), Vec::new());
        for word in self.words(node, "a name or an integer")? {
            let word = word.excerpt();
            let value = if let Some(constant) = known.iter().find(|constant| constant.is_called(word.text)) {
                spellings.push(constant.spelling(self.backend()));
                Expr::Constant(constant.value(self.backend()).into())
            } else if let Some((number, spelling)) = self.without_portable_name(word.text, known) {
                spellings.push(spelling);
                Expr::Constant(number)
            } else if expr::is_name(word.text) && !self.names_an_integer(word.text) {
                let names: Vec<_> = known.iter().map(Constant::portable).collect();
                return self.unknown_word(word, noun, &names).or_an_integer().into();
            } else {
                let value = self.typed(word)?.into_type(Type::Integer, word)?;
                spellings.extend(value.as_constant().map(|raw| format!("{raw:#x}")));
                self.encode(value, Scalar::U32, word)?
            };
            bits = bits.binary(Operator::BitOr, Domain::Integer, value);
        }
        Ok(match bits {
            Expr::Constant(word) if !spellings.is_empty() => Argument::Named(word, spellings.join(" | ")),
            bits => bits.into(),
        })
    }

    /// The number and the spelling of a vendor's constant that is of one enum with these.
    fn without_portable_name(&self, name: &str, known: &[Constant]) -> Option<(u64, String)> {
        let (enumeration, _) = constants::find(&known.first()?.spelling(Backend::Hip))?;
        match self.scope.find(name) {
            Some(_) => None,
            None => self.scope.spelled_member(enumeration, name, self.machine.release()),
        }
    }

    /// One constant by name, or a raw integer.
    pub fn enumerator(&mut self, node: &Node, noun: &str, known: &[Constant]) -> Checked<Argument> {
        node.scalar("a name or an integer")?;
        self.flags(node, noun, known)
    }

    /// `{text: …}`, if that is what the node is.
    fn text_value(&mut self, node: &Node) -> Checked<Option<Typed>> {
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
            status @ Binding::Variable(Type::Status(_), slot) => {
                self.scope.doubts.note_status_read(slot);
                Ok(status)
            }
            binding => Ok(binding),
        }
    }

    /// A list's item. A bare word that names nothing is text, so that a list can hold choices.
    pub fn item(&mut self, node: &Node) -> Checked<Binding> {
        match node.as_scalar() {
            Some(word) if expr::is_name(word.text) && self.scope.find(word.text).is_none() => {
                Ok(Binding::constant(Type::Text, self.scope.text(word.text).into()))
            }
            _ => self.passed(node),
        }
    }

    fn names_an_integer(&self, name: &str) -> bool {
        matches!(
            self.scope.find(name),
            Some(Binding::Value(Typed { value_type, .. }) | Binding::Variable(value_type, _)) if value_type.is_integer()
        )
    }
}

fn only_at_run_time(span: Span) -> Refusal {
    let fault = Diagnostic::new(span, "this must be known before the run");
    fault.help("it may use params, axes and facts of the machine").into()
}

/// Adds the likeliest reason that a value is no expression.
fn as_text(node: &Node, mut refusal: Refusal) -> Refusal {
    if let (Some(written), [fault]) = (node.as_scalar(), &mut refusal.0[..])
        && !written.text.contains([' ', '('])
        && fault.help.as_ref().is_none_or(|help| help.starts_with("the choices"))
    {
        fault.help = Some(format!("if this is text, write `{{text: {}}}`", in_braces(written.text)));
    }
    refusal
}
