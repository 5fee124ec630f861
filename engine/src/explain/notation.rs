//! A program's expressions and arguments, written out with their names.

use crate::api::{self, Leaf};
use crate::expr::{
    Domain, Expr, Input, Operator, Piece, Place, Scalar, Slot, Statistic, Template, Type, Unary,
};
use crate::program::{Body, EntryPoint, Holds, Program, Variable};

/// Writes what one thread's steps refer to.
#[derive(Clone, Copy)]
pub struct Notation<'a> {
    pub program: &'a Program,
    /// That of its process's main thread.
    pub main: &'a Body,
    pub body: &'a Body,
}

impl<'a> Notation<'a> {
    pub fn variable(self, slot: Slot) -> &'a Variable {
        let body = if slot.in_main_frame { self.main } else { self.body };
        body.variable(slot)
    }

    pub fn variable_of(self, place: &Place) -> &'a Variable {
        match place {
            Place::Slot(slot) => self.variable(*slot),
            Place::Element(element) => self.variable(element.first),
        }
    }

    /// The struct that has this word, and its field at that byte.
    pub fn field(self, word: Slot, byte: u8, scalar: Scalar) -> (&'a Variable, Leaf) {
        let variable = self.variable(word);
        let Holds::Struct(kind) = variable.holds else { unreachable!("only structs have fields") };
        let offset = (word.index - variable.first.index) * size_of::<u64>() as u32 + u32::from(byte);
        let is_it = |kind: api::Type| kind.scalar().unwrap_or(Scalar::U64) == scalar;
        (variable, kind.leaf_at(self.program.release(), offset, is_it).expect("the planner found it there"))
    }

    /// The field that a call stores in this word, if the word is a struct's.
    pub fn field_in(self, word: Slot) -> Option<Leaf> {
        let variable = self.variable(word);
        let Holds::Struct(kind) = variable.holds else { return None };
        kind.leaf_at(
            self.program.release(),
            (word.index - variable.first.index) * size_of::<u64>() as u32,
            |_| true,
        )
    }

    /// The field whose text starts there, if the slots are a struct's.
    pub fn text_field(self, first: Slot, offset: u32) -> Option<Leaf> {
        let Holds::Struct(kind) = self.variable(first).holds else { return None };
        kind.leaves(self.program.release())
            .into_iter()
            .find(|leaf| leaf.offset == offset && leaf.kind.is_text_field())
    }

    pub fn holds(self, place: &Place) -> Holds {
        self.variable_of(place).holds
    }

    pub fn place(self, place: &Place) -> String {
        self.integer(&place.load())
    }

    pub fn integer(self, expr: &Expr) -> String {
        self.value(expr, Type::Integer)
    }

    /// `value_type` says how to spell a constant.
    pub fn value(self, expr: &Expr, value_type: Type) -> String {
        self.operand(expr, value_type, 0)
    }

    /// In parentheses if it binds less tightly than `floor`.
    fn operand(self, expr: &Expr, value_type: Type, floor: u8) -> String {
        match expr {
            Expr::Constant(word) if value_type == Type::Text => {
                format!("{:?}", self.program.texts[*word as usize])
            }
            Expr::Constant(word) => value_type.format(*word, &[]),
            Expr::Slot(slot) => match self.variable(*slot) {
                Variable { name, .. } if let Some(leaf) = self.field_in(*slot) => {
                    format!("{name}.{}", leaf.path)
                }
                Variable { name, length: None, .. } => name.clone(),
                Variable { name, first, .. } => format!("{name}({})", slot.index - first.index),
            },
            Expr::Element(element) => {
                format!("{}({})", self.variable(element.first).name, self.integer(&element.index))
            }
            Expr::Input(input) => self.input(*input),
            Expr::Unary(operator, operand) => match operator {
                Unary::Negate | Unary::NegateFloat => {
                    format!("-{}", self.operand(operand, value_type, u8::MAX))
                }
                Unary::Absolute | Unary::AbsoluteFloat => format!("abs({})", self.value(operand, value_type)),
                Unary::Not => format!("not {}", self.operand(operand, Type::Boolean, u8::MAX)),
                Unary::Round => format!("round({})", self.value(operand, Type::Float)),
                Unary::Encode(scalar) => self.operand(operand, scalar.value_type(), floor),
                Unary::Field(byte, scalar) => {
                    let Expr::Slot(word) = **operand else { unreachable!("a field is in a slot") };
                    let (variable, leaf) = self.field(word, *byte, *scalar);
                    format!("{}.{}", variable.name, leaf.path)
                }
                Unary::Whole => self.operand(operand, Type::Float, floor),
                Unary::Unsigned => self.operand(operand, Type::Unsigned, floor),
                Unary::ToFloat | Unary::Remaining | Unary::Room(_) | Unary::Signed => {
                    self.operand(operand, Type::Integer, floor)
                }
            },
            Expr::Binary(operator, domain, operands) => self.binary(*operator, *domain, operands, floor),
            Expr::If(operands) => {
                let [then, otherwise] = [1, 2].map(|branch| self.value(&operands[branch], value_type));
                format!("if({}, {then}, {otherwise})", self.value(&operands[0], Type::Boolean))
            }
        }
    }

    /// How to spell each operand, if it is a constant.
    pub fn operand_types(self, operator: Operator, domain: Domain, [left, right]: &[Expr; 2]) -> [Type; 2] {
        let left_type = match (domain, operator) {
            (Domain::Float, _) => Type::Float,
            (Domain::Duration, _) => Type::Duration,
            (_, Operator::And | Operator::Or) => Type::Boolean,
            _ => self
                .type_of(left)
                .or(self.type_of(right))
                .filter(|_| operator.is_comparison())
                .unwrap_or(Type::Integer),
        };
        let scales = domain == Domain::Duration && matches!(operator, Operator::Multiply | Operator::Divide);
        [left_type, if scales { Type::Integer } else { left_type }]
    }

    fn binary(self, operator: Operator, domain: Domain, operands: &[Expr; 2], floor: u8) -> String {
        let ([left, right], [left_type, right_type]) =
            (operands, self.operand_types(operator, domain, operands));
        let Some(precedence) = operator.precedence() else {
            return match operator {
                Operator::Noise => format!("noise({})", self.integer(right)),
                _ => format!(
                    "{}({}, {})",
                    operator.spelling(),
                    self.value(left, left_type),
                    self.value(right, right_type)
                ),
            };
        };
        // Few readers know how `&` binds against `+` or `==`, and C and Rust disagree, so it gets parentheses.
        let tight = match operator {
            Operator::BitAnd | Operator::BitXor | Operator::BitOr => u8::MAX - 1,
            _ if operator.is_comparison() => Operator::Add.precedence().unwrap_or_default(),
            _ => precedence,
        };
        let (left, right) =
            (self.operand(left, left_type, tight), self.operand(right, right_type, tight + 1));
        let written = format!("{left} {} {right}", operator.spelling());
        if precedence < floor { format!("({written})") } else { written }
    }

    /// The type of a name, where its words would otherwise read as integers.
    fn type_of(self, expr: &Expr) -> Option<Type> {
        match expr {
            Expr::Input(Input::Process | Input::TextIn { .. } | Input::TextBehind(_)) => Some(Type::Text),
            Expr::Input(Input::Latch(_)) => Some(Type::Boolean),
            Expr::Slot(slot) if let Holds::Value(value_type) = self.variable(*slot).holds => Some(value_type),
            Expr::Element(element) if self.variable(element.first).holds == Holds::Value(Type::Text) => {
                Some(Type::Text)
            }
            Expr::If(operands) => operands[1..]
                .iter()
                .filter_map(|branch| self.type_of(branch))
                .find(|it| matches!(it, Type::Text | Type::Status(_))),
            _ => None,
        }
    }

    fn input(self, input: Input) -> String {
        let program = self.program;
        match input {
            Input::Thread => "thread".to_owned(),
            Input::Pid => "pid".to_owned(),
            Input::HostStub(image, entry) => format!("&{}", self.entry(EntryPoint { image, entry })),
            Input::TextIn { first, offset, .. } => match self.text_field(first, offset) {
                Some(leaf) => format!("{}.{}", self.variable(first).name, leaf.path),
                None => format!("text({})", self.variable(first).name),
            },
            Input::TextBehind(address) => format!("text({})", self.variable(address).name),
            Input::WordBehind { address, index } => {
                format!("{}({})", self.variable(address).name, self.variable(index).name)
            }
            Input::Process => "process".to_owned(),
            Input::Element => "element".to_owned(),
            Input::Latch(latch) => program.latches[latch as usize].clone(),
            Input::Counter(counter) => program.counters[counter as usize].name.clone(),
            Input::GateTicket(gate) => format!("next_release({})", program.gates[gate as usize].name),
            Input::Rate(counter) => format!("rate({})", program.counters[counter as usize].name),
            Input::Histogram(histogram, statistic) => {
                let name = &program.histograms[histogram as usize].name;
                match statistic {
                    Statistic::Samples => format!("samples({name})"),
                    Statistic::Mean => format!("mean({name})"),
                    Statistic::Percentile(rank) => format!("percentile({name}, {rank})"),
                    Statistic::Slowest => format!("slowest({name})"),
                }
            }
        }
    }

    pub fn template(self, template: &Template) -> String {
        let pieces = template.0.iter().map(|piece| match piece {
            Piece::Literal(text) => text.clone(),
            Piece::Value(Type::Hex, value) => format!("${{hex({})}}", self.integer(value)),
            Piece::Value(value_type, value) => format!("${{{}}}", self.value(value, *value_type)),
        });
        format!("{:?}", pieces.collect::<String>())
    }

    pub fn encoded(self, value: &Expr, scalar: Scalar) -> String {
        let decoded = value.as_constant().map(|bits| Expr::Constant(scalar.decode(bits)));
        self.value(decoded.as_ref().unwrap_or(value), scalar.value_type())
    }

    pub fn entry(self, entry: EntryPoint) -> &'a str {
        &self.program.images[entry.image as usize].entries[entry.entry as usize]
    }
}
