//! The matrix: its axes, their values, and each combination's id.

use std::collections::HashSet;
use std::sync::Arc;

use super::problem::overridden;
use crate::expr::{self, Form, Syntax, Type};
use crate::limits;
use crate::scope::{AxisWords, Binding, Scope};
use crate::span::{Checked, Diagnostic, Excerpt};
use crate::spec::{Node, Value};

#[derive(Default)]
pub struct Matrix {
    axes: Vec<Axis>,
    pub exclude: Vec<Node>,
    pub words: Arc<AxisWords>,
    /// Whether `--set` has left an axis one value.
    pub is_pinned: bool,
}

struct Axis {
    key: Node,
    values: Vec<Literal>,
}

pub struct Literal {
    /// How an id spells it.
    pub label: String,
    meaning: Meaning,
}

enum Meaning {
    Word(Type, u64),
    /// Its label.
    Text,
    List(Vec<Literal>),
    Row(Vec<(String, Literal)>),
}

impl Matrix {
    pub fn read(node: Option<&Node>, overrides: &[(String, String)]) -> Checked<Self> {
        let Some(node) = node else { return Ok(Self::default()) };
        let (mut matrix, mut words) = (Self::default(), AxisWords::new());
        for entry in node.map("a map of axes")? {
            if entry.name().text == "exclude" {
                matrix.exclude = entry.value.one_or_many().to_vec();
                continue;
            }
            let mut axis = Axis::read(&entry.key, &entry.value)?;
            axis.note_words(&mut words);
            if let Some((_, pinned)) = overrides.iter().rfind(|(name, _)| name == entry.name().text) {
                axis.pin(pinned).map_err(|refusal| overridden(entry.name(), pinned, refusal))?;
                axis.note_words(&mut words);
                matrix.is_pinned = true;
            }
            matrix.axes.push(axis);
            if matrix.combinations() > limits::CASES {
                return entry
                    .key
                    .fault(format!("with this axis, the matrix is over the limit of {} cases", limits::CASES))
                    .into();
            }
        }
        Ok(Self { words: Arc::new(words), ..matrix })
    }

    pub fn combinations(&self) -> u64 {
        self.axes.iter().map(|axis| axis.values.len() as u64).product()
    }

    pub fn axis_names(&self) -> impl Iterator<Item = &str> {
        self.axes.iter().map(|axis| axis.name().text)
    }

    /// Each axis with its value. The last axis changes fastest.
    pub fn combination(&self, index: u64) -> impl Iterator<Item = (Excerpt<'_>, &Literal)> {
        let mut stride = self.combinations();
        self.axes.iter().map(move |axis| {
            let length = axis.values.len() as u64;
            stride /= length;
            (axis.name(), &axis.values[(index / stride % length) as usize])
        })
    }

    pub fn id(&self, name: &str, index: u64) -> String {
        let values: Vec<_> =
            self.combination(index).map(|(axis, value)| format!("{}={}", axis.text, value.label)).collect();
        if values.is_empty() { name.to_owned() } else { format!("{name}[{}]", values.join(",")) }
    }
}

impl Axis {
    fn read(key: &Node, node: &Node) -> Checked<Self> {
        let (mut values, mut labels) = (Vec::new(), HashSet::new());
        for item in node.list("a list of values")? {
            let value = Literal::read(item)?;
            if !labels.insert(value.label.clone()) {
                return item
                    .fault(format!("`{}` is on this axis twice, so two cases would share an id", value.label))
                    .into();
            }
            values.push(value);
        }
        if values.is_empty() {
            return node.fault("an axis with no values would leave no cases").into();
        }
        Ok(Self { key: key.clone(), values })
    }

    fn name(&self) -> Excerpt<'_> {
        self.key.as_scalar().expect("keys are scalars")
    }

    fn note_words(&self, words: &mut AxisWords) {
        self.values.iter().for_each(|value| value.note_words(self.name().text, words));
    }

    /// Keeps one value: one of its own by its label, or a new one of a type that it has.
    fn pin(&mut self, written: &str) -> Checked<()> {
        let pinned = match self.values.iter().position(|value| value.label == written) {
            Some(own) => self.values.swap_remove(own),
            None => {
                let mut new = Literal::scalar(Excerpt::derived(written, self.key.span))?;
                let has = |wanted| self.values.iter().any(|value| value.value_type() == wanted);
                if !has(new.value_type()) {
                    new = match new.meaning {
                        Meaning::Word(Type::Integer, word) if has(Some(Type::Float)) => {
                            Literal::word(Type::Float, (word as i64 as f64).to_bits())
                        }
                        _ if has(Some(Type::Text)) => Literal::text(written),
                        _ => {
                            let labels = self.values.iter().map(|value| &value.label);
                            return self
                                .key
                                .fault("the axis has no value of that type")
                                .suggest(written, labels)
                                .into();
                        }
                    };
                }
                new
            }
        };
        self.values = vec![pinned];
        Ok(())
    }
}

impl Literal {
    fn word(value_type: Type, word: u64) -> Self {
        Self { label: value_type.format(word, &[]), meaning: Meaning::Word(value_type, word) }
    }

    fn text(text: &str) -> Self {
        Self { label: text.to_owned(), meaning: Meaning::Text }
    }

    fn note_words(&self, path: &str, words: &mut AxisWords) {
        match &self.meaning {
            Meaning::Text => _ = words.entry(path.to_owned()).or_default().insert(self.label.clone()),
            Meaning::Row(fields) => {
                fields.iter().for_each(|(name, value)| value.note_words(&format!("{path}.{name}"), words));
            }
            Meaning::Word(..) | Meaning::List(_) => {}
        }
    }

    fn value_type(&self) -> Option<Type> {
        match self.meaning {
            Meaning::Word(value_type, _) => Some(value_type),
            Meaning::Text => Some(Type::Text),
            Meaning::List(_) | Meaning::Row(_) => None,
        }
    }

    fn read(node: &Node) -> Checked<Self> {
        match &node.value {
            Value::Empty => node.mismatch("a value").into(),
            Value::Scalar { text, .. } if text.contains(['\n', '\r']) => {
                node.fault("this must be one line of text").into()
            }
            Value::Scalar { text, quoted: true, .. } => Ok(Self::text(text)),
            Value::Scalar { .. } => Self::scalar(node.scalar("a value")?),
            Value::List(items) => {
                let items = items.iter().map(Self::read).collect::<Checked<Vec<_>>>()?;
                let label = items.iter().map(|item| item.label.as_str()).collect::<Vec<_>>().join("+");
                Ok(Self {
                    label: if items.is_empty() { "none".to_owned() } else { label },
                    meaning: Meaning::List(items),
                })
            }
            Value::Map(entries) => {
                let fields =
                    entries.iter().map(|entry| Ok((entry.name().text.to_owned(), Self::read(&entry.value)?)));
                let fields = fields.collect::<Checked<Vec<_>>>()?;
                let label = match fields.iter().find(|(name, _)| name == "name") {
                    Some((_, name)) => name.label.clone(),
                    None => {
                        fields.iter().map(|(_, value)| value.label.as_str()).collect::<Vec<_>>().join("/")
                    }
                };
                Ok(Self { label, meaning: Meaning::Row(fields) })
            }
        }
    }

    /// A number, size, duration or boolean if it reads as one; otherwise text.
    fn scalar(written: Excerpt) -> Checked<Self> {
        let starts_as_number =
            written.text.trim_start_matches(['-', '+']).starts_with(|first: char| first.is_ascii_digit())
                && !expr::is_digits_then_text(written.text);
        let as_text = |mut fault: Diagnostic| {
            fault.add_help(match fault.help {
                Some(_) => "if it is text, put it in quotes",
                None => "an axis holds literals: compute in `params`, or put text in quotes",
            });
            fault
        };
        let (value_type, word) = match expr::parse(written).map(|syntax| syntax.form) {
            Ok(Form::Literal(value_type, word)) => (value_type, word),
            Ok(Form::Negate(operand))
                if let Syntax { form: Form::Literal(value_type, word), .. } = *operand =>
            {
                match value_type {
                    Type::Float => (value_type, (-f64::from_bits(word)).to_bits()),
                    _ => (value_type, word.wrapping_neg()),
                }
            }
            Ok(_) if starts_as_number => return as_text(written.fault("this is not a literal")).into(),
            Err(mut refusal) if starts_as_number => return as_text(refusal.0.remove(0)).into(),
            _ => return Ok(Self::text(written.text)),
        };
        let mut literal = Self::word(value_type, word);
        // A size keeps a unit in its id, and the same one however it was written.
        if written.text.ends_with("iB") && word != 0 {
            let units = [(50, "PiB"), (40, "TiB"), (30, "GiB"), (20, "MiB"), (10, "KiB")];
            if let Some((bits, unit)) = units.into_iter().find(|(bits, _)| word.trailing_zeros() >= *bits) {
                literal.label = format!("{}{unit}", word as i64 >> bits);
            }
        }
        Ok(literal)
    }

    pub fn binding(&self, scope: &mut Scope) -> Binding {
        match &self.meaning {
            Meaning::Word(value_type, word) => Binding::constant(*value_type, *word),
            Meaning::Text => Binding::constant(Type::Text, scope.text(&self.label).into()),
            Meaning::List(items) => Binding::List(items.iter().map(|item| item.binding(scope)).collect()),
            Meaning::Row(fields) => Binding::Row(
                fields.iter().map(|(name, value)| (name.clone(), value.binding(scope))).collect(),
            ),
        }
    }
}
