//! Expressions and variables in C++. Every integer is an `int64_t`, and every address a `char*`.

use super::names::{Thing, string_literal};
use super::writer::Writer;
use crate::expr::{
    Domain, Expr, FOREVER, Input, Operator, Piece, Place, Scalar, Slot, Statistic, Template, Type, Unary,
};
use crate::program::{Holds, Variable};

pub fn c_type(scalar: Scalar) -> &'static str {
    [
        "uint8_t", "int8_t", "uint16_t", "int16_t", "uint32_t", "int32_t", "uint64_t", "int64_t", "float",
        "double",
    ][scalar as usize]
}

pub fn duration(nanoseconds: i64) -> String {
    let units = [("sec", 1_000_000_000), ("ms", 1_000_000), ("us", 1_000), ("ns", 1)];
    match units.into_iter().find(|(_, size)| nanoseconds % size == 0) {
        _ if nanoseconds == FOREVER => "forever".to_owned(),
        Some((unit, size)) if nanoseconds != 0 => format!("{} * {unit}", nanoseconds / size),
        _ => "0".to_owned(),
    }
}

impl<'a> Writer<'a> {
    /// The name of a slot's variable, which is then declared.
    pub fn variable(&mut self, slot: Slot) -> (String, &'a Variable) {
        let (variable, group) = (self.notation.variable(slot), self.group.filter(|_| !slot.in_main_frame));
        if slot.in_main_frame {
            self.main_variables_used.insert(variable.first.index);
        }
        (self.names.of(Thing::Variable(group, variable.first.index), &variable.name), variable)
    }

    pub fn place(&mut self, place: &Place) -> String {
        match place {
            Place::Slot(slot) => match self.variable(*slot) {
                (name, Variable { length: None, .. }) => name,
                (name, Variable { first, .. }) => format!("{name}[{}]", slot.index - first.index),
            },
            Place::Element(element) => {
                format!("{}.at({})", self.variable(element.first).0, self.integer(&element.index))
            }
        }
    }

    pub fn shared(&mut self, thing: Thing) -> String {
        self.names.shared(self.notation.program, thing)
    }

    pub fn integer(&mut self, expr: &Expr) -> String {
        self.value(expr, Type::Integer)
    }

    /// `value_type` says how to spell a constant.
    pub fn value(&mut self, expr: &Expr, value_type: Type) -> String {
        let code = match expr {
            Expr::Constant(word) => return self.constant(*word, value_type),
            Expr::Slot(slot) => self.place(&Place::Slot(*slot)),
            Expr::Element(element) => self.place(&Place::Element(element.clone())),
            Expr::Input(input) => return self.input(*input),
            Expr::Unary(operator, operand) => return self.unary(*operator, operand, value_type),
            Expr::Binary(operator, Domain::Wide, _) if operator.is_comparison() => return self.wide(expr),
            Expr::Binary(_, Domain::Wide, _) => return format!("int64_t({})", self.wide(expr)),
            Expr::Binary(operator, domain, operands) => return self.binary(*operator, *domain, operands),
            Expr::If(operands) => {
                let [then, otherwise] = [1, 2].map(|branch| self.operand(&operands[branch], value_type));
                return format!("{} ? {then} : {otherwise}", self.operand(&operands[0], Type::Boolean));
            }
        };
        self.read.insert(code.split(['[', '.']).next().unwrap_or_default().to_owned());
        code
    }

    /// In parentheses unless it is one piece.
    pub fn operand(&mut self, expr: &Expr, value_type: Type) -> String {
        let code = self.value(expr, value_type);
        let is_compound = match expr {
            Expr::Binary(operator, ..) => operator.precedence().is_some(),
            Expr::Unary(Unary::Remaining | Unary::Negate | Unary::NegateFloat, _) | Expr::If(_) => true,
            Expr::Constant(_) | Expr::Input(Input::GateTicket(_)) => code.contains([' ', '-']),
            _ => false,
        };
        if is_compound { format!("({code})") } else { code }
    }

    pub fn pointer(&mut self, expr: &Expr) -> String {
        match expr {
            Expr::Constant(0) => "nullptr".to_owned(),
            _ if self.is_pointer(expr) => self.integer(expr),
            _ => format!("(char*){}", self.operand(expr, Type::Integer)),
        }
    }

    pub fn is_pointer(&self, expr: &Expr) -> bool {
        match expr {
            Expr::Slot(slot) => self.notation.variable(*slot).holds == Holds::Pointer,
            Expr::Element(element) => self.notation.variable(element.first).holds == Holds::Pointer,
            Expr::Binary(_, Domain::Address, operands) => self.is_pointer(&operands[0]),
            _ => false,
        }
    }

    /// A value that the program holds as C would.
    pub fn encoded(&mut self, expr: &Expr, scalar: Scalar) -> String {
        let code = match expr {
            Expr::Constant(bits) => self.constant(scalar.decode(*bits), scalar.value_type()),
            Expr::Unary(Unary::Encode(_), operand) => self.value(operand, scalar.value_type()),
            _ => self.value(expr, scalar.value_type()),
        };
        format!("{}({code})", c_type(scalar))
    }

    fn constant(&self, word: u64, value_type: Type) -> String {
        match (value_type, f64::from_bits(word)) {
            (Type::Float, float) if float.is_nan() => "NAN".to_owned(),
            (Type::Float, float) => format!("{float:?}").replace("inf", "INFINITY"),
            (Type::Boolean, _) => (word != 0).to_string(),
            (Type::Duration, _) => duration(word as i64),
            (Type::Text, _) => {
                format!("text_number({})", string_literal(&self.notation.program.texts[word as usize]))
            }
            _ if (word as i64).unsigned_abs() >> 48 != 0 => format!("int64_t({word:#x})"),
            _ => (word as i64).to_string(),
        }
    }

    fn input(&mut self, input: Input) -> String {
        match input {
            Input::Thread => if self.group.is_some() { "thread" } else { "0" }.to_owned(),
            Input::Pid => "int64_t(::getpid())".to_owned(),
            Input::Process => "process".to_owned(),
            Input::Element => "element".to_owned(),
            Input::Latch(latch) => format!("{}.load()", self.shared(Thing::Latch(latch))),
            Input::Counter(counter) => {
                let field = if self.is_after_exit { "measured" } else { "total" };
                format!("{}.{field}.load()", self.shared(Thing::Counter(counter)))
            }
            Input::GateTicket(gate) => format!("{}.releases + 1", self.shared(Thing::Gate(gate))),
            Input::Rate(counter) => format!("{}.rate()", self.shared(Thing::Counter(counter))),
            Input::Histogram(histogram, statistic) => {
                let method = match statistic {
                    Statistic::Samples => "samples()".to_owned(),
                    Statistic::Mean => "mean()".to_owned(),
                    Statistic::Percentile(rank) => format!("percentile({rank})"),
                    Statistic::Slowest => "percentile(100)".to_owned(),
                };
                format!("{}.{method}", self.shared(Thing::Histogram(histogram)))
            }
        }
    }

    fn unary(&mut self, operator: Unary, operand: &Expr, value_type: Type) -> String {
        match operator {
            Unary::Negate => format!("-{}", self.operand(operand, value_type)),
            Unary::NegateFloat => format!("-{}", self.operand(operand, Type::Float)),
            Unary::Absolute => format!("std::abs({})", self.value(operand, value_type)),
            Unary::AbsoluteFloat => format!("std::abs({})", self.value(operand, Type::Float)),
            Unary::Not => format!("!{}", self.operand(operand, Type::Boolean)),
            Unary::ToFloat if operand.is_wide() => format!("double({})", self.wide(operand)),
            Unary::ToFloat => format!("double({})", self.integer(operand)),
            Unary::Round => format!("int64_t(std::llround({}))", self.value(operand, Type::Float)),
            Unary::Encode(scalar) => {
                format!("{}({})", c_type(scalar), self.value(operand, scalar.value_type()))
            }
            Unary::Whole => format!("whole({})", self.value(operand, Type::Float)),
            Unary::Remaining => self.integer(operand),
            Unary::Unsigned | Unary::Signed => format!("int64_t({})", self.integer(operand)),
        }
    }

    fn binary(&mut self, operator: Operator, domain: Domain, operands: &[Expr; 2]) -> String {
        let types = self.notation.operand_types(operator, domain, operands);
        let function = match (operator, domain) {
            (Operator::Remainder, Domain::Float) => "std::fmod".to_owned(),
            (Operator::Min | Operator::Max, Domain::Float) => format!("std::{}<double>", operator.spelling()),
            (Operator::Min | Operator::Max, _) => format!("std::{}<int64_t>", operator.spelling()),
            (Operator::AlignUp | Operator::Noise, _) => operator.spelling().to_owned(),
            _ => {
                let [left, right] = [0, 1].map(|side| self.operand(&operands[side], types[side]));
                return match (operator, &operands[0]) {
                    (Operator::And, _) => format!("{left} && {right}"),
                    (Operator::Or, _) => format!("{left} || {right}"),
                    (Operator::ShiftLeft, Expr::Constant(_)) => format!("int64_t({left}) << {right}"),
                    _ => format!("{left} {} {right}", operator.spelling()),
                };
            }
        };
        format!("{function}({}, {})", self.value(&operands[0], types[0]), self.value(&operands[1], types[1]))
    }

    /// An integer's exact value, where a `u64` takes part.
    fn wide(&mut self, expr: &Expr) -> String {
        let (operator, operands) = match expr {
            Expr::Unary(Unary::Unsigned, operand) => {
                return format!("Wide(uint64_t({}))", self.integer(operand));
            }
            Expr::Binary(operator, Domain::Wide, operands) => (*operator, operands),
            _ => return format!("Wide({})", self.integer(expr)),
        };
        let [left, right] = [0, 1].map(|side| match &operands[side] {
            inner @ Expr::Binary(_, Domain::Wide, _) => format!("({})", self.wide(inner)),
            plain => self.wide(plain),
        });
        let spelling = operator.spelling();
        match operator {
            Operator::Equal | Operator::NotEqual => format!("uint64_t({left}) {spelling} uint64_t({right})"),
            Operator::Min | Operator::Max => format!("std::{spelling}({left}, {right})"),
            Operator::AlignUp => format!("align_up_wide({left}, {right})"),
            _ => format!("{left} {spelling} {right}"),
        }
    }

    /// A literal, or else a `std::string`.
    pub fn text(&mut self, template: &Template) -> String {
        if let Some(text) = template.as_literal() {
            return string_literal(text);
        }
        let parts = template.0.iter().map(|piece| match piece {
            Piece::Literal(text) => string_literal(text),
            Piece::Value(Type::Hex, value) => format!("hex_text({})", self.integer(value)),
            Piece::Value(Type::Unsigned, value) => format!("uint64_t({})", self.integer(value)),
            Piece::Value(Type::Text, value) => format!("texts[{}]", self.value(value, Type::Text)),
            Piece::Value(Type::Duration, value) => {
                format!("{} / 1e6, \"ms\"", self.operand(value, Type::Duration))
            }
            Piece::Value(value_type, value) => self.value(value, *value_type),
        });
        format!("join_text({})", parts.collect::<Vec<_>>().join(", "))
    }
}
