//! Evaluation of one expression for a run of elements, an operator at a time. It allocates nothing.

use super::{Domain, Environment, Expr, Fault, Input, Operator, Scalar, Slot, Unary};

/// The most elements in a chunk. A few chunks fit in the first-level cache.
pub const CHUNK: usize = 256;

/// An environment in which `element` has a value.
struct AtElement<'a, E>(&'a E, u64);

impl<E: Environment> Environment for AtElement<'_, E> {
    fn load(&self, slot: Slot) -> u64 {
        self.0.load(slot)
    }

    fn input(&self, input: Input) -> Result<u64, Fault> {
        if input == Input::Element { Ok(self.1) } else { self.0.input(input) }
    }
}

/// Repeats `$body` for each listed variant, with `$name` a constant, so that each copy's loop has no `match` in it.
macro_rules! specialize {
    ($name:ident: $type:ident in [$($variant:ident)*] => $body:expr) => {
        match $name {
            $($type::$variant => {
                let $name = || $type::$variant;
                $body
            })*
            #[allow(unreachable_patterns)]
            other => {
                let $name = || other;
                $body
            }
        }
    };
}

impl Expr {
    pub fn depends_on_element(&self) -> bool {
        self.any(&|part| matches!(part, Self::Input(Input::Element)))
    }

    /// Whether every chunk has the same values, as with a constant or `element & 255`.
    pub fn repeats_each_chunk(&self) -> bool {
        match self {
            Self::Input(Input::Element) => false,
            Self::Binary(operator, Domain::Integer, operands)
                if let [Self::Input(Input::Element), Self::Constant(by)] = **operands =>
            {
                match operator {
                    Operator::BitAnd => by < CHUNK as u64,
                    Operator::Remainder => (CHUNK as u64).is_multiple_of(by),
                    _ => false,
                }
            }
            _ => self.operands().iter().all(Self::repeats_each_chunk),
        }
    }

    /// Gives the encoded values of up to [`CHUNK`] elements from `first` on, or the first element that has none.
    pub fn encode_chunk(
        &self,
        environment: &impl Environment,
        scalar: Scalar,
        first: u64,
        values: &mut [u64],
    ) -> Result<(), (u64, Fault)> {
        let together = self.evaluate_together(environment, first, values);
        if together.and_then(|()| apply_unary(Unary::Encode(scalar), values)).is_some() {
            return Ok(());
        }
        // The fault may be in a branch that its element does not take, or not be the first.
        for (value, element) in values.iter_mut().zip(first..) {
            let word = self.evaluate(&AtElement(environment, element));
            *value = word.and_then(|word| scalar.encode(word)).map_err(|fault| (element, fault))?;
        }
        Ok(())
    }

    /// Evaluates every operand for every element, even those that `if`, `and` and `or` would pass over.
    /// Gives nothing after any fault, or where the elements must be taken one by one.
    fn evaluate_together(
        &self,
        environment: &impl Environment,
        first: u64,
        values: &mut [u64],
    ) -> Option<()> {
        let count = values.len();
        match self {
            _ if !self.depends_on_element() => values.fill(self.evaluate(environment).ok()?),
            Self::Input(_) => {
                values.iter_mut().enumerate().for_each(|(at, value)| *value = first + at as u64)
            }
            _ if self.needs_wide_arithmetic() => return None,
            Self::Unary(operator, operand) => {
                operand.evaluate_together(environment, first, values)?;
                apply_unary(*operator, values)?;
            }
            Self::Binary(operator, domain, operands) => {
                let [left, right] = &**operands;
                let varying = if left.depends_on_element() { left } else { right };
                varying.evaluate_together(environment, first, values)?;
                let mut apply = |other| apply_binary(*operator, *domain, values, other);
                if !left.depends_on_element() {
                    apply(OtherOperand::Left(left.evaluate(environment).ok()?))?;
                } else if !right.depends_on_element() {
                    apply(OtherOperand::Right(right.evaluate(environment).ok()?))?;
                } else {
                    let rights = &mut [0; CHUNK][..count];
                    right.evaluate_together(environment, first, rights)?;
                    apply_binary(*operator, *domain, values, OtherOperand::Rights(rights))?;
                }
            }
            Self::If(operands) => {
                let (then, otherwise) = (&mut [0; CHUNK][..count], &mut [0; CHUNK][..count]);
                for (operand, results) in operands.iter().zip([&mut *values, then, otherwise]) {
                    operand.evaluate_together(environment, first, results)?;
                }
                for (value, (then, otherwise)) in values.iter_mut().zip(then.iter().zip(otherwise)) {
                    *value = if *value != 0 { *then } else { *otherwise };
                }
            }
            Self::Constant(_) | Self::Slot(_) | Self::Element(_) => {
                for (value, element) in values.iter_mut().zip(first..) {
                    *value = self.evaluate(&AtElement(environment, element)).ok()?;
                }
            }
        }
        Some(())
    }
}

/// Stores each result. It goes on past a fault, which lets the compiler work on several at once.
#[inline(always)]
fn store_all<'a>(results: impl Iterator<Item = (Result<u64, Fault>, &'a mut u64)>) -> Option<()> {
    let mut faulted = false;
    for (result, value) in results {
        faulted |= result.is_err();
        *value = result.unwrap_or(*value);
    }
    (!faulted).then_some(())
}

fn apply_unary(operator: Unary, values: &mut [u64]) -> Option<()> {
    fn each(values: &mut [u64], apply: impl Fn(u64) -> Result<u64, Fault>) -> Option<()> {
        store_all(values.iter_mut().map(|value| (apply(*value), value)))
    }

    if let Unary::Encode(scalar) = operator {
        return specialize!(scalar: Scalar in [U8 I8 U16 I16 U32 I32 U64 I64 F16 Bf16 F32 F64] => {
            each(values, |word| scalar().encode(word))
        });
    }
    specialize!(operator: Unary in [ToFloat] => each(values, |word| operator().apply(word)))
}

/// What a binary operator combines a chunk with.
#[derive(Clone, Copy)]
enum OtherOperand<'a> {
    Left(u64),
    Right(u64),
    Rights(&'a [u64]),
}

fn apply_binary(operator: Operator, domain: Domain, values: &mut [u64], other: OtherOperand) -> Option<()> {
    fn each(
        values: &mut [u64],
        other: OtherOperand,
        apply: impl Fn(u64, u64) -> Result<u64, Fault>,
    ) -> Option<()> {
        let values = values.iter_mut();
        match other {
            OtherOperand::Left(left) => store_all(values.map(|value| (apply(left, *value), value))),
            OtherOperand::Right(right) => store_all(values.map(|value| (apply(*value, right), value))),
            OtherOperand::Rights(rights) => {
                store_all(values.zip(rights).map(|(value, right)| (apply(*value, *right), value)))
            }
        }
    }

    match domain {
        Domain::Integer => specialize!(operator: Operator in [
            Add Subtract Multiply Divide Remainder ShiftLeft ShiftRight BitAnd BitXor BitOr Equal Less Noise
        ] => each(values, other, |left, right| operator().apply(Domain::Integer, left, right))),
        Domain::Float => specialize!(operator: Operator in [Add Subtract Multiply Divide] => {
            each(values, other, |left, right| operator().apply(Domain::Float, left, right))
        }),
        Domain::Duration | Domain::Address | Domain::Wide => {
            each(values, other, |left, right| operator.apply(domain, left, right))
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::sample::select;
    use proptest::test_runner::RngSeed;

    use super::Operator::*;
    use super::*;
    use crate::expr::{Element, Type};

    /// Each slot holds three times its index.
    struct Frame;

    impl Environment for Frame {
        fn load(&self, slot: Slot) -> u64 {
            u64::from(slot.index) * 3
        }

        fn input(&self, input: Input) -> Result<u64, Fault> {
            assert_eq!(input, Input::Thread);
            Ok(5)
        }
    }

    fn binary(operator: Operator, domain: Domain, left: Expr, right: Expr) -> Expr {
        Expr::Binary(operator, domain, Box::new([left, right]))
    }

    fn integers() -> impl Strategy<Value = Expr> {
        const FIRST: Slot = Slot { in_main_frame: false, index: 1 };
        let leaf = prop_oneof![
            4 => Just(Expr::Input(Input::Element)),
            3 => (-3..70i64).prop_map(Expr::integer),
            1 => select(vec![Expr::integer(i64::MAX - 300), Expr::Input(Input::Thread), Expr::Slot(FIRST)]),
        ];
        leaf.prop_recursive(4, 16, 3, |inner| {
            let arithmetic = select(&[
                Add, Subtract, Multiply, Divide, Remainder, ShiftLeft, ShiftRight, BitAnd, BitXor, BitOr, Min, Max,
                AlignUp, Noise,
            ][..]);
            let pair = (inner.clone(), inner.clone());
            let comparison = (select(&[Equal, NotEqual, Less, GreaterOrEqual][..]), pair.clone())
                .prop_map(|(operator, (left, right))| binary(operator, Domain::Integer, left, right));
            let condition = (select(&[And, Or][..]), comparison.clone(), comparison)
                .prop_map(|(operator, left, right)| binary(operator, Domain::Integer, left, right));
            prop_oneof![
                4 => (arithmetic, pair.clone())
                    .prop_map(|(operator, (left, right))| binary(operator, Domain::Integer, left, right)),
                2 => (condition, pair.clone()).prop_map(|(test, (then, otherwise))| test.choose(then, otherwise)),
                1 => (select(&[Add, Subtract, Multiply, Divide, Max][..]), pair).prop_map(|(operator, (left, right))| {
                    let [left, right] = [left, right].map(|operand| operand.unary(Unary::ToFloat));
                    binary(operator, Domain::Float, left, right).unary(Unary::Round)
                }),
                1 => inner.clone().prop_map(|operand| operand.unary(Unary::Negate)),
                1 => inner.prop_map(|index| Expr::Element(Box::new(Element { first: FIRST, length: 400, index }))),
            ]
        })
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 2000,
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn a_chunk_is_its_elements_one_by_one(
            value in integers(),
            scalar in select(&Scalar::ALL[..]),
            first in prop_oneof![Just(0), 0..300u64],
            count in 1..=CHUNK,
        ) {
            let value = if scalar.value_type() == Type::Float { value.unary(Unary::ToFloat) } else { value };
            let encoded = value.clone().unary(Unary::Encode(scalar));
            let expected: Result<Vec<u64>, _> = (first..first + count as u64)
                .map(|element| encoded.evaluate(&AtElement(&Frame, element)).map_err(|fault| (element, fault)))
                .collect();
            let mut values = vec![0; count];
            let outcome = value.encode_chunk(&Frame, scalar, first, &mut values);
            let mut later = values.clone();
            if outcome.is_ok() && value.repeats_each_chunk() {
                prop_assert_eq!(value.encode_chunk(&Frame, scalar, first + CHUNK as u64, &mut later), Ok(()));
            }
            prop_assert_eq!(&later, &values);
            prop_assert_eq!(outcome.map(|()| values), expected);
        }
    }
}
