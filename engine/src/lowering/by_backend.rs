//! A value that may be a map from back ends to values.

use super::reader::Reader;
use crate::api::{Release, dotted};
use crate::span::Checked;
use crate::spec::Node;

pub const KEYS: [&str; 8] = ["hip", "hip6", "hip7", "cuda", "cuda12", "cuda13", "cpu", "otherwise"];

/// The keys that a minor version may follow, as in `hip6.4`.
pub fn major_versions() -> impl Iterator<Item = &'static str> {
    KEYS.into_iter().filter(|key| key.ends_with(|last: char| last.is_ascii_digit()))
}

fn is_key(written: &str) -> bool {
    let Some((major, minor)) = written.split_once('.') else { return KEYS.contains(&written) };
    // `hip6.04` would never be looked up.
    major_versions().any(|key| key == major) && (0..100).any(|number| minor == number.to_string())
}

/// Reads the value, or the map's most specific entry for this machine, or else the first of `last_resorts` that it has.
pub fn pick<T>(
    read: &mut Reader,
    key: &str,
    node: &Node,
    last_resorts: &[String],
    entry_value: impl Fn(&mut Reader, &Node) -> Checked<T>,
) -> Checked<Option<T>> {
    let Some(entries) = node.as_map() else { return entry_value(read, node).map(Some) };
    // Every entry is checked, so that a typo does not wait for that machine.
    for entry in entries {
        let name = entry.name();
        if !is_key(name.text) {
            let fault = name.fault(format!("`{key}` has no key `{}`", name.text));
            return match name.text {
                text if text.contains(':') => fault.help("YAML needs a space after `:`"),
                text if text.contains('.') => fault.help(
                    "a minor version is written like `hip6.4` or `cuda12.9`, for HIP 6 or 7, or CUDA 12 or 13",
                ),
                text => fault.suggest(text, KEYS),
            }
            .into();
        }
        entry_value(read, &entry.value)?;
    }
    let own = keys_of(read.machine.release()).into_iter().chain(["otherwise".to_owned()]);
    let mut keys = own.chain(last_resorts.iter().cloned());
    let chosen = keys.find_map(|key| entries.iter().find(|entry| entry.name().text == key));
    chosen.map(|entry| entry_value(read, &entry.value)).transpose()
}

/// The most specific comes first.
pub fn keys_of(Release { backend, version }: Release) -> [String; 3] {
    let name = backend.name();
    [format!("{name}{}", dotted(version)), format!("{name}{}", version / 100), name.to_owned()]
}
