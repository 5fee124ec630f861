//! Finds the names that a kernel declares for itself, and that a compiler or a preamble may declare too.
//!
//! Code that was written for a run-time compiler often has its own `uint64_t` or `__shfl_sync`.

use std::collections::BTreeSet;

/// What a macro puts before such a name, so that the two do not clash.
pub const OWN_PREFIX: &str = "kernels_own_";

pub(super) fn is_integer_type(word: &str) -> bool {
    let width =
        word.strip_prefix('u').unwrap_or(word).strip_prefix("int").and_then(|rest| rest.strip_suffix("_t"));
    matches!(width, Some("8" | "16" | "32" | "64" | "ptr"))
}

/// Fixed-width integer types, and device functions whose names start with two underscores. Conditions are ignored.
pub fn declared_names(text: &str) -> BTreeSet<&str> {
    let (words, mut names, mut is_in_function_head) = (Vec::from_iter(words(text)), BTreeSet::new(), false);
    for &[before, word, after] in words.array_windows() {
        is_in_function_head = before == "__device__" || is_in_function_head && !matches!(before, "{" | ";");
        let is_type = is_integer_type(word) && (before == "using" || before != "=" && after == ";");
        let is_function =
            is_in_function_head && word.starts_with("__") && !word.ends_with("__") && after == "(";
        if is_type || is_function {
            names.insert(word);
        }
    }
    names
}

/// Each name, and each other character apart from spaces and comments.
pub fn words(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        loop {
            text = text.trim_start();
            let comment_end = match text.as_bytes() {
                [b'/', b'/', ..] => "\n",
                [b'/', b'*', ..] => "*/",
                _ => break,
            };
            text = text[2..].split_once(comment_end).map_or("", |(_, rest)| rest);
        }
        let name_length =
            text.find(|next: char| !next.is_alphanumeric() && next != '_').unwrap_or(text.len());
        let word;
        (word, text) = text.split_at(name_length.max(text.chars().next()?.len_utf8()));
        Some(word)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_declaration_is_told_from_a_use() {
        let text = "typedef unsigned long long uint64_t; using int8_t = char; // typedef int int32_t;
            using index = uint32_t; typedef uint16_t narrow; /* __device__ int __any(int); */
            template <class T> __device__ __forceinline__ T __shfl_sync(unsigned, T v, int i) { return __shfl(v, i); }
            __global__ void __launch_bounds__(64) k(uint8_t* p) { int16_t x; __syncthreads(); }";
        assert_eq!(Vec::from_iter(declared_names(text)), ["__shfl_sync", "int8_t", "uint64_t"]);
    }
}
