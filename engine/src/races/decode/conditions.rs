//! What a true condition says of latches and counters. Where that is not known, it says nothing.

use std::collections::HashSet;

use super::unmade::slots_in;
use crate::board::private_parts;
use crate::explain::Notation;
use crate::expr::{Domain, Expr, Input, Operator, Slot, Unary};
use crate::program::{Action, Step};
use crate::races::script::{Condition, Source, Sum};

/// `values` are those of the condition's [`private_parts`].
pub fn implied_by(condition: &Expr, process: u32, values: &[u64]) -> Condition {
    let known = private_parts(condition).into_iter().zip(values.iter().copied()).collect();
    Reader { process, known }.condition(condition, true)
}

/// The first slot of each name that a condition reads, or that a `let` passes on.
pub fn consulted<'a>(steps: impl Iterator<Item = (&'a Step, Notation<'a>)>) -> HashSet<Slot> {
    let mut slots = HashSet::new();
    for (step, notation) in steps {
        let read = match &step.action {
            Action::If { condition: read, .. } | Action::WaitUntil(read) | Action::Set(_, read) => Some(read),
            Action::Repeat(repeat) => repeat.until.as_ref(),
            Action::Assert(assertion) => Some(&assertion.condition),
            _ => None,
        };
        slots.extend(read.into_iter().flat_map(slots_in).map(|slot| notation.variable(slot).first));
    }
    slots
}

struct Reader<'a> {
    process: u32,
    known: Vec<(&'a Expr, u64)>,
}

/// A sum of counters, and a constant.
#[derive(Default)]
struct Linear(Sum, i128);

impl Reader<'_> {
    fn value(&self, expr: &Expr) -> Option<u64> {
        self.known.iter().find(|(part, _)| std::ptr::eq(*part, expr)).map(|&(_, value)| value)
    }

    fn condition(&self, expr: &Expr, is_true: bool) -> Condition {
        if let Some(value) = self.value(expr) {
            // A name may have another value in another run, as a loop's index does.
            let may_vary = expr.any(&|part| matches!(part, Expr::Slot(_) | Expr::Element(_)));
            return if may_vary || (value != 0) == is_true { Condition::TRUE } else { Condition::FALSE };
        }
        match expr {
            &Expr::Input(Input::Latch(latch)) if is_true => {
                Condition::reaches(Source::Latch(self.process, latch), 1)
            }
            Expr::Unary(Unary::Not, operand) => self.condition(operand, !is_true),
            Expr::Binary(operator @ (Operator::And | Operator::Or), _, operands) => {
                let parts = operands.iter().map(|operand| self.condition(operand, is_true)).collect();
                if (*operator == Operator::And) == is_true {
                    Condition::All(parts)
                } else {
                    Condition::Any(parts)
                }
            }
            Expr::Binary(operator, Domain::Integer, operands) => {
                self.comparison(*operator, operands, is_true).unwrap_or(Condition::TRUE)
            }
            Expr::If(operands) => {
                let branch = |taken, at: usize| {
                    Condition::All(vec![
                        self.condition(&operands[0], taken),
                        self.condition(&operands[at], is_true),
                    ])
                };
                Condition::Any(vec![branch(true, 1), branch(false, 2)])
            }
            _ => Condition::TRUE,
        }
    }

    fn comparison(&self, operator: Operator, [left, right]: &[Expr; 2], is_true: bool) -> Option<Condition> {
        let exceeds = |greater, lesser, margin: i128| {
            let mut difference = Linear::default();
            self.add(&mut difference, greater, 1)?;
            self.add(&mut difference, lesser, -1)?;
            Some(Condition::AtLeast(difference.0, margin - difference.1))
        };
        match (operator, is_true) {
            (Operator::GreaterOrEqual, true) | (Operator::Less, false) => exceeds(left, right, 0),
            (Operator::Greater, true) | (Operator::LessOrEqual, false) => exceeds(left, right, 1),
            (Operator::LessOrEqual, true) | (Operator::Greater, false) => exceeds(right, left, 0),
            (Operator::Less, true) | (Operator::GreaterOrEqual, false) => exceeds(right, left, 1),
            (Operator::Equal, true) | (Operator::NotEqual, false) => {
                Some(Condition::All(vec![exceeds(left, right, 0)?, exceeds(right, left, 0)?]))
            }
            (Operator::NotEqual, true) | (Operator::Equal, false) => {
                Some(Condition::Any(vec![exceeds(left, right, 1)?, exceeds(right, left, 1)?]))
            }
            _ => None,
        }
    }

    /// Adds a multiple of an expression, if that is linear in the counters.
    fn add(&self, total: &mut Linear, expr: &Expr, factor: i64) -> Option<()> {
        if let Some(value) = self.value(expr) {
            total.1 = total.1.checked_add(i128::from(factor) * i128::from(value as i64))?;
            return Some(());
        }
        match expr {
            &Expr::Input(Input::Counter(counter)) => {
                total.0.push((Source::Counter(self.process, counter), factor));
                Some(())
            }
            Expr::Unary(Unary::Negate, operand) => self.add(total, operand, factor.checked_neg()?),
            Expr::Binary(operator, Domain::Integer, operands) => match (operator, &**operands) {
                (Operator::Add, [left, right]) => {
                    self.add(total, left, factor).and_then(|()| self.add(total, right, factor))
                }
                (Operator::Subtract, [left, right]) => {
                    self.add(total, left, factor).and_then(|()| self.add(total, right, factor.checked_neg()?))
                }
                (Operator::Multiply, [other, Expr::Constant(by)] | [Expr::Constant(by), other]) => {
                    self.add(total, other, factor.checked_mul(i32::try_from(*by as i64).ok()?.into())?)
                }
                _ => None,
            },
            _ => None,
        }
    }
}
