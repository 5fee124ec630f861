//! A C++ expression, and the operators on it. They give the scenario's results, and fail where it does.

use super::bounds::Bounds;
use super::literals::{c_type, nanoseconds, status_name};
use crate::api::Status;
use crate::expr::{Domain, FOREVER, Operator, Scalar, Type, Unary};
use crate::program::Holds;

/// How loosely an expression holds together. Where C++'s order is hard to remember, both sides get parentheses.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Binding {
    Atom,
    Sign,
    Product,
    Sum,
    /// Shifts, bitwise operators and `!`.
    Bits,
    Comparison,
    And,
    Loose,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum CType {
    /// A literal of 32 bits, in which no arithmetic may be done.
    Int,
    /// An `int64_t`, a `double` or a `bool`.
    Word,
    Wide,
    /// A pointer or a handle.
    Address(Holds),
}

pub struct Operand {
    pub code: String,
    pub binding: Binding,
    pub c_type: CType,
    pub bounds: Bounds,
    pub can_fail: bool,
}

impl Operand {
    pub fn atom(code: impl Into<String>, bounds: Bounds) -> Self {
        Self { code: code.into(), binding: Binding::Atom, c_type: CType::Word, bounds, can_fail: false }
    }

    /// Of any type but text.
    pub fn constant(word: u64, value_type: Type) -> Self {
        let (integer, float) = (word as i64, f64::from_bits(word));
        let code = match value_type {
            Type::Float if float.is_nan() => "NAN".to_owned(),
            Type::Float => format!("{float:?}").replace("inf", "INFINITY"),
            Type::Boolean => (word != 0).to_string(),
            Type::Duration => nanoseconds(integer),
            Type::Status(backend) if let Ok(number) = integer.try_into() => {
                status_name(Status(number), backend)
            }
            _ if integer.unsigned_abs() >> 48 != 0 => format!("int64_t({word:#x})"),
            _ => integer.to_string(),
        };
        let binding = match (code.contains('*'), code.starts_with('-')) {
            (true, _) => Binding::Product,
            (_, true) => Binding::Sign,
            _ => Binding::Atom,
        };
        let c_type = if code.parse::<i32>().is_ok() { CType::Int } else { CType::Word };
        Self { binding, c_type, ..Self::atom(code, Bounds::between(integer, integer)) }
    }

    /// In parentheses if it holds together more loosely than this.
    pub fn within(&self, loosest: Binding) -> String {
        if self.binding > loosest { format!("({})", self.code) } else { self.code.clone() }
    }

    /// As the argument of a cast or a function that leaves its value as it is.
    fn passed_to(self, function: &str) -> Self {
        Self {
            code: format!("{function}({})", self.code),
            binding: Binding::Atom,
            c_type: CType::Word,
            ..self
        }
    }

    fn checked_by(self, function: &str) -> Self {
        Self { can_fail: true, ..self.passed_to(function) }
    }

    fn unbounded(self) -> Self {
        Self { bounds: Bounds::ANY, ..self }
    }

    /// As the word that the scenario has for it.
    pub fn number(self) -> Self {
        match self.c_type {
            CType::Int | CType::Word => self,
            CType::Wide | CType::Address(_) => self.passed_to("int64_t").unbounded(),
        }
    }

    fn in_64_bits(self) -> Self {
        if self.c_type == CType::Int { self.passed_to("int64_t") } else { self.number() }
    }

    fn wide(self) -> Self {
        match self.c_type {
            CType::Wide => self,
            _ => Self { c_type: CType::Wide, ..self.number().passed_to("Wide") },
        }
    }

    /// `what` names it in the failure.
    pub fn not_negative(self, what: &str) -> Self {
        if self.bounds.low >= 0 {
            return self;
        }
        let bounds = Bounds { low: 0, high: self.bounds.high.max(0) };
        Self { code: format!("{}, \"{what}\"", self.code), bounds, ..self }.checked_by("not_negative")
    }

    fn is_sure_to_fit(&self, scalar: Scalar) -> bool {
        [self.bounds.low, self.bounds.high].iter().all(|&bound| scalar.encode(bound as u64).is_ok())
    }

    /// With exactly that C type. An integer that does not fit fails.
    pub fn typed_as(self, scalar: Scalar) -> Self {
        // The least `int` is written as the negation of a `long`.
        let is_an_int = self.c_type == CType::Int && !self.bounds.includes(i32::MIN.into());
        match scalar {
            Scalar::I32 if is_an_int => self,
            _ if self.is_sure_to_fit(scalar) => self.passed_to(c_type(scalar)),
            _ => self.checked_by(&format!("fit<{}>", c_type(scalar))),
        }
    }

    pub fn unary(self, operator: Unary) -> Self {
        let prefixed = |sign: &str, binding, operand: Self| Self {
            code: format!("{sign}{}", operand.within(Binding::Atom)),
            binding,
            ..operand.unbounded()
        };
        match operator {
            Unary::Negate => match Bounds::default().after(Operator::Subtract, self.bounds) {
                Some(bounds) => Self { bounds, ..prefixed("-", Binding::Sign, self.in_64_bits()) },
                None => Self::constant(0, Type::Integer).binary(Operator::Subtract, Domain::Integer, self),
            },
            Unary::NegateFloat => prefixed("-", Binding::Sign, self),
            Unary::Not => prefixed("!", Binding::Bits, self),
            Unary::Absolute if self.bounds.includes(i64::MIN) => {
                self.number().checked_by("checked_abs").unbounded()
            }
            Unary::Absolute => self.in_64_bits().passed_to("std::abs").unbounded(),
            Unary::AbsoluteFloat => self.passed_to("std::fabs"),
            Unary::ToFloat if self.c_type == CType::Wide => self.passed_to("double"),
            Unary::ToFloat => self.number().passed_to("double"),
            Unary::Round => self.checked_by("rounded").unbounded(),
            Unary::Whole => self.checked_by("whole").unbounded(),
            Unary::Unsigned => self.number().passed_to("uint64_t").wide().unbounded(),
            Unary::Signed if self.c_type == CType::Wide => self.checked_by("to_signed").unbounded(),
            Unary::Signed => self,
            // A parameter of that type converts it.
            Unary::Encode(scalar) if scalar.value_type() == Type::Integer && self.is_sure_to_fit(scalar) => {
                self.number()
            }
            Unary::Encode(scalar) => self.number().typed_as(scalar),
            Unary::Field(..) => unreachable!("a field is written by its name"),
            Unary::Room(length) => {
                let count = self.number();
                Self { code: format!("{}, {length}", count.code), ..count }.checked_by("with_room")
            }
            Unary::Remaining => self.number().not_negative("what is left after the offset"),
        }
    }

    pub fn binary(self, operator: Operator, domain: Domain, right: Self) -> Self {
        let are_alike = matches!(self.c_type, CType::Address(_)) && self.c_type == right.c_type;
        match (domain, operator) {
            (Domain::Wide, _) => self.wide().on_wides(operator, right.wide()),
            (Domain::Float, Operator::Remainder) => self.call("std::fmod", right),
            (Domain::Float, Operator::Min | Operator::Max) => {
                self.call(&format!("{}_or_nan", operator.spelling()), right)
            }
            (Domain::Float, _) => self.infix(operator, right),
            (_, Operator::Equal | Operator::NotEqual) if are_alike => self.infix(operator, right),
            (Domain::Address, Operator::Equal | Operator::NotEqual)
                if matches!(self.c_type, CType::Address(_)) && right.code == "0" =>
            {
                self.infix(operator, Self::atom("nullptr", Bounds::ANY))
            }
            (Domain::Address, Operator::Add) if self.c_type == CType::Address(Holds::Pointer) => {
                Self { c_type: self.c_type, ..self.infix(operator, right.number()) }
            }
            (Domain::Address, Operator::Add) => {
                self.number().passed_to("uint64_t").infix(operator, right.number()).passed_to("int64_t")
            }
            (Domain::Duration, _) => self.number().on_durations(operator, right.number()),
            _ => self.number().on_integers(operator, right.number()),
        }
    }

    pub fn choose(self, then: Self, otherwise: Self) -> Self {
        let are_alike = then.c_type == otherwise.c_type && then.c_type != CType::Wide;
        let (then, otherwise) =
            if are_alike { (then, otherwise) } else { (then.number(), otherwise.number()) };
        let parts = [&self, &then, &otherwise];
        let [condition, first, second] = parts.map(|part| part.within(Binding::Comparison));
        Self {
            code: format!("{condition} ? {first} : {second}"),
            binding: Binding::Loose,
            c_type: if are_alike { then.c_type } else { CType::Word },
            bounds: then.bounds.union(otherwise.bounds),
            can_fail: parts.iter().any(|part| part.can_fail),
        }
    }

    fn on_durations(self, operator: Operator, right: Self) -> Self {
        let function = match operator {
            _ if !self.bounds.includes(FOREVER) && !right.bounds.includes(FOREVER) => None,
            Operator::Add => Some("add_durations"),
            Operator::Subtract => Some("subtract_durations"),
            Operator::Multiply => Some("multiply_duration"),
            Operator::Divide => Some("divide_duration"),
            _ => None,
        };
        match function {
            Some(function) => self.checked_call(function, right),
            None => self.on_integers(operator, right),
        }
    }

    fn on_integers(self, operator: Operator, right: Self) -> Self {
        let Some(bounds) = self.bounds.after(operator, right.bounds) else {
            let function = match operator {
                Operator::Add => "checked_add",
                Operator::Subtract => "checked_subtract",
                Operator::Multiply => "checked_multiply",
                Operator::Divide => "checked_divide",
                Operator::Remainder => "checked_remainder",
                Operator::ShiftLeft => "checked_shift_left",
                Operator::ShiftRight => {
                    return self.in_64_bits().infix(operator, right.checked_by("shift_count"));
                }
                _ => operator.spelling(),
            };
            return self.checked_call(function, right);
        };
        let result = match operator {
            Operator::Min | Operator::Max => {
                self.call(&format!("std::{}<int64_t>", operator.spelling()), right)
            }
            Operator::Noise => self.call("noise", right),
            Operator::And | Operator::Or => self.infix(operator, right),
            Operator::ShiftLeft | Operator::ShiftRight => self.in_64_bits().infix(operator, right),
            _ if right.c_type == CType::Int && !operator.is_comparison() => {
                self.in_64_bits().infix(operator, right)
            }
            _ => self.infix(operator, right),
        };
        Self { bounds, ..result }
    }

    fn on_wides(self, operator: Operator, right: Self) -> Self {
        let result = match operator {
            // By bits, since `0xffffffffffffffff` is also the integer -1.
            Operator::Equal | Operator::NotEqual => {
                return self.passed_to("uint64_t").infix(operator, right.passed_to("uint64_t"));
            }
            _ if operator.is_comparison() => return self.infix(operator, right),
            Operator::Min | Operator::Max => self.call(&format!("std::{}", operator.spelling()), right),
            Operator::Multiply => self.checked_call("exact_product", right),
            Operator::AlignUp => self.checked_call("exact_align_up", right),
            Operator::Divide | Operator::Remainder => {
                self.infix(operator, right.checked_by("divisor")).checked_by("exact")
            }
            Operator::ShiftLeft | Operator::ShiftRight => {
                self.infix(operator, right.checked_by("shift_count")).checked_by("exact")
            }
            _ => self.infix(operator, right).checked_by("exact"),
        };
        Self { c_type: CType::Wide, ..result }
    }

    fn call(self, function: &str, right: Self) -> Self {
        let code = format!("{function}({}, {})", self.code, right.code);
        Self { can_fail: self.can_fail || right.can_fail, ..Self::atom(code, Bounds::ANY) }
    }

    fn checked_call(self, function: &str, right: Self) -> Self {
        Self { can_fail: true, ..self.call(function, right) }
    }

    fn infix(self, operator: Operator, right: Self) -> Self {
        use Binding::{And, Bits, Comparison, Loose, Product, Sign, Sum};
        let (spelling, binding, loosest_left, loosest_right) = match operator {
            Operator::Multiply | Operator::Divide | Operator::Remainder => {
                (operator.spelling(), Product, Product, Sign)
            }
            Operator::Add | Operator::Subtract => (operator.spelling(), Sum, Sum, Product),
            Operator::And => ("&&", And, And, And),
            Operator::Or => ("||", Loose, Comparison, Comparison),
            _ if operator.is_comparison() => (operator.spelling(), Comparison, Sum, Sum),
            _ => (operator.spelling(), Bits, Sign, Sign),
        };
        let code = format!("{} {spelling} {}", self.within(loosest_left), right.within(loosest_right));
        Self { binding, can_fail: self.can_fail || right.can_fail, ..Self::atom(code, Bounds::ANY) }
    }
}
