//! Seeded properties of the front end.

use std::cell::Cell;

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed, TestRunner};

use super::*;

pub fn seeded(cases: u32) -> TestRunner {
    TestRunner::new(Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    })
}

/// An expression's text, how tightly its outermost operator binds, and its value by 128-bit arithmetic.
#[derive(Clone, Debug)]
struct Reference {
    text: String,
    binding: u8,
    value: Option<i128>,
}

const ATOM: u8 = 10;
const VARIABLES: [i64; 3] = [3, -7, i64::MAX - 1];

impl Reference {
    fn new(text: String, binding: u8, value: Option<i128>) -> Self {
        Self { text, binding, value: value.filter(|value| i64::try_from(*value).is_ok()) }
    }

    /// With parentheses only where Rust would need them.
    fn within(&self, binding: u8) -> String {
        if self.binding < binding { format!("({})", self.text) } else { self.text.clone() }
    }

    fn infix(&self, (symbol, binding, apply): Infix, right: &Self) -> Self {
        let text = format!("{} {symbol} {}", self.within(binding), right.within(binding + 1));
        Self::new(text, binding, self.value.zip(right.value).and_then(|(left, right)| apply(left, right)))
    }
}

type Infix = (&'static str, u8, fn(i128, i128) -> Option<i128>);

const ARITHMETIC: [Infix; 10] = [
    ("*", 9, |a, b| Some(a * b)),
    ("/", 9, i128::checked_div),
    ("%", 9, |a, b| a.checked_rem(b).filter(|_| (a, b) != (i64::MIN.into(), -1))),
    ("+", 8, |a, b| Some(a + b)),
    ("-", 8, |a, b| Some(a - b)),
    ("<<", 7, |a, b| (0..64).contains(&b).then(|| a << b)),
    (">>", 7, |a, b| (0..64).contains(&b).then(|| a >> b)),
    ("&", 6, |a, b| Some(a & b)),
    ("^", 5, |a, b| Some(a ^ b)),
    ("|", 4, |a, b| Some(a | b)),
];

const COMPARISONS: [Infix; 6] = [
    ("==", 3, |a, b| Some((a == b).into())),
    ("!=", 3, |a, b| Some((a != b).into())),
    ("<", 3, |a, b| Some((a < b).into())),
    ("<=", 3, |a, b| Some((a <= b).into())),
    (">", 3, |a, b| Some((a > b).into())),
    (">=", 3, |a, b| Some((a >= b).into())),
];

fn condition(integer: BoxedStrategy<Reference>) -> impl Strategy<Value = Reference> + Clone {
    let compared = (integer.clone(), select(&COMPARISONS[..]), integer)
        .prop_map(|(left, how, right)| left.infix(how, &right));
    (compared.clone(), compared, 0..4).prop_map(|(left, right, shape)| match shape {
        0 => left,
        1 => Reference::new(format!("not {}", left.text), 2, left.value.map(|value| 1 - value)),
        2 => Reference::new(
            format!("{} and {}", left.text, right.text),
            2,
            left.value.and_then(|value| if value == 0 { Some(0) } else { right.value }),
        ),
        _ => Reference::new(
            format!("{} or {}", left.text, right.text),
            1,
            left.value.and_then(|value| if value == 1 { Some(1) } else { right.value }),
        ),
    })
}

fn integer() -> impl Strategy<Value = Reference> {
    let leaf = prop_oneof![
        6 => (0..9i64).prop_map(|value| (value.to_string(), value)),
        1 => any::<i64>().prop_map(|value| (format!("{value:#x}"), value)),
        1 => (0..99i64).prop_map(|value| (format!("{value}KiB"), value * 1024)),
        4 => (0..3usize).prop_map(|index| (["a", "b", "c"][index].to_owned(), VARIABLES[index])),
    ];
    leaf.prop_map(|(text, value)| Reference::new(text, ATOM, Some(value.into()))).prop_recursive(4, 24, 3, |inner| {
        let functions: &[Infix] = &[
            ("min", ATOM, |a, b| Some(a.min(b))),
            ("max", ATOM, |a, b| Some(a.max(b))),
            ("align_up", ATOM, |a, b| (b > 0).then(|| (a + b - 1).div_euclid(b) * b)),
        ];
        prop_oneof![
            8 => (inner.clone(), select(&ARITHMETIC[..]), inner.clone()).prop_map(|(left, how, right)| left.infix(how, &right)),
            1 => inner.clone().prop_map(|operand| Reference::new(format!("-{}", operand.within(ATOM)), ATOM, operand.value.map(|value| -value))),
            1 => inner.clone().prop_map(|operand| Reference::new(format!("abs({})", operand.text), ATOM, operand.value.map(i128::abs))),
            2 => (inner.clone(), select(functions), inner.clone()).prop_map(|(left, how, right)| {
                Reference::new(format!("{}({}, {})", how.0, left.text, right.text), ATOM, left.infix(how, &right).value)
            }),
            3 => (condition(inner.clone()), inner.clone(), inner).prop_map(|(test, then, otherwise)| {
                let value = test.value.and_then(|holds| if holds == 1 { then.value } else { otherwise.value });
                Reference::new(format!("if({}, {}, {})", test.text, then.text, otherwise.text), ATOM, value)
            }),
        ]
    })
}

#[test]
fn expressions_agree_with_wide_arithmetic() {
    let with_values = Cell::new(0);
    let agrees = |reference: Reference| {
        let (_, value) = evaluate(Excerpt::derived(&reference.text, Default::default()), VARIABLES)
            .expect("it is well typed");
        prop_assert_eq!(value.ok().map(|word| i128::from(word as i64)), reference.value);
        with_values.set(with_values.get() + u32::from(value.is_ok()));
        Ok(())
    };
    seeded(2000).run(&integer(), agrees).unwrap();
    assert!((500..1900).contains(&with_values.get()), "{} had values", with_values.get());
}

#[test]
fn any_text_is_an_expression_or_a_diagnostic() {
    let texts =
        "([-+*/%<>=!&|^(),.'\" ]|[0-9]{1,20}|e|0x|_|KiB|ms|µ|“|a|if|len|hex|not|and|forever|\n){0,12}";
    seeded(2000)
        .run(&texts, |text| {
            expression(&text);
            Ok(())
        })
        .unwrap();
}

/// The text of each.
pub fn shipped_files() -> Vec<String> {
    let shipped =
        walkdir::WalkDir::new(Path::new(env!("CARGO_MANIFEST_DIR")).join("scenarios")).sort_by_file_name();
    let files =
        shipped.into_iter().flatten().filter(|entry| entry.path().extension().is_some_and(|it| it == "yaml"));
    files.map(|entry| std::fs::read_to_string(entry.path()).unwrap()).collect()
}

/// What a mutation may put in, besides the file's own words.
const SPLINTERS: [&str; 24] = [
    "", "\n", "\t", " ", ":", ",", "-", "[", "]", "{", "}", "(", "\"", "${", "&a ", "*a", "<<", "é", "0",
    "-1", "null", "forever", "1 << 62", "[]",
];

#[test]
fn any_mutation_of_a_shipped_file_gives_a_diagnostic_or_a_program() {
    let (file, valid) = (tempfile::NamedTempFile::new().unwrap(), Cell::new(0));
    let edits = prop::collection::vec((any::<Index>(), any::<Index>(), 0..4), 1..3);
    let plans_or_refuses = |(text, edits): (String, Vec<(Index, Index, i32)>)| {
        let mut words: Vec<&str> = text.split_inclusive([' ', '\n', ',', '{', '[']).collect();
        for (at, other, kind) in edits {
            let (at, word) = (at.index(words.len()), *other.get(&words));
            match kind {
                0 => words[at] = *other.get(&SPLINTERS),
                1 => words.insert(at, *other.get(&SPLINTERS)),
                _ => words[at] = word,
            }
        }
        std::fs::write(file.path(), words.concat()).unwrap();
        valid.set(valid.get() + u32::from(scenario(file.path())));
        Ok(())
    };
    seeded(1500).run(&(select(shipped_files()), edits), plans_or_refuses).unwrap();
    assert!((50..1450).contains(&valid.get()), "{} were valid", valid.get());
}
