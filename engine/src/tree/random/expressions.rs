//! Random expressions that lean on the edges of each type.

use super::Generator;

const HALF: i64 = 1 << 31;
#[rustfmt::skip]
pub const EDGES: &[i64] = &[
    0, 1, -1, 2, 3, -7, 31, 32, 63, 64, 255, HALF - 1, HALF, -HALF, 2 * HALF - 1, 2 * HALF, (1 << 53) + 1, 1 << 62,
    i64::MAX, i64::MIN, i64::MIN + 1,
];
pub const FLOAT_EDGES: &[f64] = &[0.0, -0.0, 0.1, -2.5, 1e19, 1e308, 5e-324, f64::INFINITY, f64::NAN];

/// How it is written, with `A` and `B` for its operands, and its value in exact arithmetic.
type Operation<T> = (&'static str, fn(i128, i128) -> T);

const ARITHMETIC: &[Operation<Option<i128>>] = &[
    ("(A + B)", |a, b| Some(a + b)),
    ("(A - B)", |a, b| Some(a - b)),
    ("(A * B)", |a, b| Some(a * b)),
    ("(A / B)", i128::checked_div),
    ("(A % B)", |a, b| a.checked_rem(b).filter(|_| (a, b) != (i64::MIN.into(), -1))),
    ("(A << B)", |a, b| (0..64).contains(&b).then(|| a << b)),
    ("(A >> B)", |a, b| (0..64).contains(&b).then(|| a >> b)),
    ("(A & B)", |a, b| Some(a & b)),
    ("(A ^ B)", |a, b| Some(a ^ b)),
    ("(A | B)", |a, b| Some(a | b)),
    ("min(A, B)", |a, b| Some(a.min(b))),
    ("max(A, B)", |a, b| Some(a.max(b))),
    ("align_up(A, B)", |a, b| (b > 0).then(|| (a + b - 1).div_euclid(b) * b)),
    ("(-A)", |a, _| Some(-a)),
    ("abs(A)", |a, _| Some(a.abs())),
];

const COMPARISONS: &[Operation<bool>] = &[
    ("A == B", |a, b| a == b),
    ("A != B", |a, b| a != b),
    ("A < B", |a, b| a < b),
    ("A <= B", |a, b| a <= b),
    ("A > B", |a, b| a > b),
    ("not A >= B", |a, b| a < b),
];

/// An expression, and its value unless working that out fails the step.
pub struct Expression<T> {
    pub text: String,
    pub value: Option<T>,
}

fn apply(form: &str, a: &str, b: &str) -> String {
    let part = |letter| match letter {
        'A' => a.to_owned(),
        'B' => b.to_owned(),
        _ => letter.to_string(),
    };
    form.chars().map(part).collect()
}

fn calculate(
    (form, exact): Operation<Option<i128>>,
    a: &Expression<i64>,
    b: &Expression<i64>,
) -> Expression<i64> {
    let value = a.value.zip(b.value).and_then(|(a, b)| exact(a.into(), b.into())?.try_into().ok());
    Expression { text: apply(form, &a.text, &b.text), value }
}

pub fn literal(value: i64) -> String {
    match value {
        i64::MIN => format!("{value:#x}"),
        _ if value < 0 => format!("({value})"),
        _ => value.to_string(),
    }
}

impl Generator {
    /// One that has a value, or one that has none.
    pub(super) fn integer(&mut self, has_value: bool) -> Expression<i64> {
        loop {
            let expression = self.any_integer(3);
            if expression.value.is_some() == has_value {
                return expression;
            }
        }
    }

    /// Each operator on two variables, where that has a value. Chance alone would leave some out of a dozen programs.
    pub(super) fn each_operator(&mut self) -> Vec<(String, i64)> {
        let mut applied = Vec::new();
        for &(form, exact) in ARITHMETIC {
            let (a, b) = (self.any_integer(0), self.any_integer(0));
            let Expression { text, value } = calculate((form, exact), &a, &b);
            applied.extend(value.map(|value| (text, value)));
        }
        applied
    }

    /// It always has a variable in it, since the planner refuses a constant that overflows.
    fn any_integer(&mut self, depth: u32) -> Expression<i64> {
        if depth == 0 || self.rng.u32(..5) == 0 {
            let (name, value) = self.rng.choice(&self.context.known).expect("setup has read some");
            return Expression { text: name.clone(), value: Some(*value) };
        }
        if self.rng.u32(..5) == 0 {
            let (test, a, b) =
                (self.any_condition(depth - 1), self.operand(depth - 1), self.operand(depth - 1));
            let value = test.value.and_then(|holds| if holds { a.value } else { b.value });
            return Expression { text: format!("if({}, {}, {})", test.text, a.text, b.text), value };
        }
        let (form, exact) = self.pick(ARITHMETIC);
        let a = self.any_integer(depth - 1);
        let b = if form.contains('B') { self.operand(depth - 1) } else { self.any_integer(0) };
        calculate((form, exact), &a, &b)
    }

    fn operand(&mut self, depth: u32) -> Expression<i64> {
        if self.rng.bool() {
            return self.any_integer(depth);
        }
        let value = self.pick(EDGES);
        Expression { text: literal(value), value: Some(value) }
    }

    /// Its text, and whether it holds.
    pub(super) fn condition(&mut self) -> (String, bool) {
        loop {
            if let Expression { text, value: Some(holds) } = self.any_condition(2) {
                return (text, holds);
            }
        }
    }

    fn any_condition(&mut self, depth: u32) -> Expression<bool> {
        if depth > 0 && self.rng.u32(..3) == 0 {
            let (a, b) = (self.any_condition(depth - 1), self.any_condition(depth - 1));
            let (form, decisive) = self.pick(&[("(A) and (B)", false), ("(A) or (B)", true)]);
            let value = a.value.and_then(|holds| if holds == decisive { Some(holds) } else { b.value });
            return Expression { text: apply(form, &a.text, &b.text), value };
        }
        let ((form, exact), a, b) = (self.pick(COMPARISONS), self.any_integer(depth), self.operand(depth));
        let value = a.value.zip(b.value).map(|(a, b)| exact(a.into(), b.into()));
        Expression { text: apply(form, &a.text, &b.text), value }
    }

    /// One with a `u64` or a float in it. The generator does not know its value, nor whether it has one.
    pub(super) fn mixed_number(&mut self) -> String {
        const OF_ANY_NUMBER: &[&str] =
            &["(A + B)", "(A - B)", "(A * B)", "(A / B)", "min(A, B)", "max(A, B)", "abs(A)"];
        const OF_UNSIGNED: &[&str] = &["(A % B)", "(A & B)", "(A | B)", "(A ^ B)", "(A >> 3)", "(A << 1)"];
        let is_float = self.rng.bool();
        let mut text = if is_float { "real" } else { "wide" }.to_owned();
        for _ in 0..self.rng.u32(1..3) {
            let forms = if is_float { OF_ANY_NUMBER } else { self.pick(&[OF_ANY_NUMBER, OF_UNSIGNED]) };
            let (form, integer) = (self.pick(forms), self.any_integer(0).text);
            let other = self.pick(&[integer.as_str(), "wide", if is_float { "0.5" } else { "3" }]);
            let is_swapped = form.contains('B') && self.rng.bool();
            text = if is_swapped { apply(form, other, &text) } else { apply(form, &text, other) };
        }
        text
    }

    pub(super) fn mixed_condition(&mut self) -> String {
        let ((form, _), a, b) = (self.pick(COMPARISONS), self.mixed_number(), self.any_integer(0).text);
        apply(form, &a, &b)
    }
}
