//! The least and the greatest value that an integer can have. Arithmetic that cannot go wrong needs no check.

use crate::expr::Operator;

/// They are wider than an `i64`, so that an overflow shows.
#[derive(Clone, Copy, Debug, Default)]
pub struct Bounds {
    pub low: i128,
    pub high: i128,
}

impl Bounds {
    pub const ANY: Self = Self::between(i64::MIN, i64::MAX);

    pub const fn between(low: i64, high: i64) -> Self {
        Self { low: low as i128, high: high as i128 }
    }

    pub fn is_within(self, outer: Self) -> bool {
        outer.low <= self.low && self.high <= outer.high
    }

    pub fn includes(self, value: i64) -> bool {
        (self.low..=self.high).contains(&value.into())
    }

    pub fn union(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    /// Those of an operator's result. Nothing if it may have none.
    pub fn after(self, operator: Operator, right: Self) -> Option<Self> {
        let corners = |apply: fn(i128, i128) -> i128| {
            let results = [self.low, self.high].map(|left| [apply(left, right.low), apply(left, right.high)]);
            results
                .as_flattened()
                .iter()
                .map(|&result| Self { low: result, high: result })
                .reduce(Self::union)
        };
        let result = match operator {
            Operator::Add => corners(|left, right| left + right)?,
            Operator::Subtract => corners(|left, right| left - right)?,
            Operator::Multiply => corners(|left, right| left * right)?,
            Operator::Divide | Operator::Remainder if right.includes(0) => return None,
            Operator::Divide => corners(|left, right| left / right)?,
            Operator::Remainder => {
                self.after(Operator::Divide, right)?;
                let most = right.high.max(-right.low) - 1;
                Self { low: self.low.clamp(-most, 0), high: self.high.clamp(0, most) }
            }
            Operator::ShiftLeft | Operator::ShiftRight if !right.is_within(Self::between(0, 63)) => {
                return None;
            }
            // C++17 leaves it undefined.
            Operator::ShiftLeft if self.low < 0 => return None,
            Operator::ShiftLeft => corners(|left, right| left << right)?,
            Operator::ShiftRight => corners(|left, right| left >> right)?,
            Operator::BitAnd if right.low >= 0 => Self { low: 0, high: right.high },
            Operator::BitAnd if self.low >= 0 => Self { low: 0, high: self.high },
            Operator::Min => corners(i128::min)?,
            Operator::Max => corners(i128::max)?,
            Operator::Noise => Self::between(0, i32::MAX.into()),
            Operator::AlignUp => return None,
            _ => Self::ANY,
        };
        result.is_within(Self::ANY).then_some(result)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::sample::select;
    use proptest::test_runner::RngSeed;

    use super::Operator::*;
    use super::*;
    use crate::expr::Domain;

    /// Some bounds, and a value within them.
    fn bounded() -> impl Strategy<Value = (Bounds, i64)> {
        let edges = select(&[i64::MIN, i64::MIN + 1, i64::MAX, 1 << 31, 1 << 62, -(1 << 32)][..]);
        prop::array::uniform3(prop_oneof![3 => -3..70i64, 1 => edges]).prop_map(|mut three| {
            three.sort_unstable();
            (Bounds::between(three[0], three[2]), three[1])
        })
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 20_000,
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn what_needs_no_check_has_a_value_within_its_bounds(
            operator in select(&[
                Add, Subtract, Multiply, Divide, Remainder, ShiftLeft, ShiftRight, BitAnd, BitXor, BitOr, Min, Max,
                AlignUp, Noise,
            ][..]),
            (left_bounds, left) in bounded(),
            (right_bounds, right) in bounded(),
        ) {
            if let Some(bounds) = left_bounds.after(operator, right_bounds) {
                let result = operator.apply(Domain::Integer, left as u64, right as u64);
                prop_assert!(result.is_ok_and(|word| bounds.includes(word as i64)), "{result:?}");
            }
        }
    }
}
