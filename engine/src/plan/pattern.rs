//! Patterns for ids. Only `*` is special, since ids are full of brackets.

/// Whether the whole text is the pattern, with any run of characters in place of each `*`.
pub fn matches(pattern: &str, text: &str) -> bool {
    let Some((start, rest)) = pattern.split_once('*') else { return pattern == text };
    let (middle, end) = rest.rsplit_once('*').unwrap_or(("", rest));
    let between = text.strip_prefix(start).and_then(|text| text.strip_suffix(end));
    between.is_some_and(|between| is_within(middle, between))
}

/// Whether some part of the text matches.
pub fn is_within(pattern: &str, text: &str) -> bool {
    pattern.split('*').try_fold(text, |rest, piece| Some(rest.split_once(piece)?.1)).is_some()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), ..Config::default() })]

        #[test]
        fn patterns_agree_with_regular_expressions(pattern in r"[aé\[*]{0,5}", text in r"[aé\[]{0,5}") {
            let expression = pattern.split('*').map(regex::escape).collect::<Vec<_>>().join(".*");
            let finds = |expression: &str| regex::Regex::new(expression).unwrap().is_match(&text);
            prop_assert_eq!(super::matches(&pattern, &text), finds(&format!("^{expression}$")));
            prop_assert_eq!(super::is_within(&pattern, &text), finds(&expression));
        }
    }
}
