//! Top-level assertions that bound a figure which only grows, and so can be judged before the case has ended.

use super::{Action, Program};
use crate::expr::Statistic::{Samples, Slowest};
use crate::expr::{Expr, Input, Operator};

impl Program {
    /// Whether a condition on the metrics is false, and would stay false however long the case had gone on.
    pub fn is_broken_for_good(&self, condition: &Expr, value_of: &dyn Fn(&Expr) -> Option<i64>) -> bool {
        let Expr::Binary(operator, _, operands) = condition else { return false };
        let (figure, limit, operator) = match (&**operands, *operator) {
            (parts, Operator::And) => {
                return parts.iter().any(|part| self.is_broken_for_good(part, value_of));
            }
            (parts, Operator::Or) => return parts.iter().all(|part| self.is_broken_for_good(part, value_of)),
            ([figure, Expr::Constant(limit)], operator) => (figure, limit, operator),
            ([Expr::Constant(limit), figure], Operator::Equal) => (figure, limit, Operator::Equal),
            ([Expr::Constant(limit), figure], Operator::Greater) => (figure, limit, Operator::Less),
            ([Expr::Constant(limit), figure], Operator::GreaterOrEqual) => {
                (figure, limit, Operator::LessOrEqual)
            }
            _ => return false,
        };
        match (value_of(figure).filter(|_| self.only_grows(figure)), operator) {
            (Some(value), Operator::Equal | Operator::LessOrEqual) => value > *limit as i64,
            (Some(value), Operator::Less) => value >= *limit as i64,
            _ => false,
        }
    }

    fn only_grows(&self, figure: &Expr) -> bool {
        match figure {
            Expr::Input(Input::Histogram(_, Samples | Slowest)) => true,
            Expr::Input(Input::Counter(wanted)) => {
                self.bodies().flat_map(|(_, body)| body.every_step()).all(|step| match &step.action {
                    Action::Increment { counter, by } if counter == wanted => {
                        by.as_constant().is_some_and(|by| by as i64 >= 0)
                    }
                    _ => true,
                })
            }
            _ => false,
        }
    }
}
