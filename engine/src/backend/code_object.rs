//! Reads what the runner needs to know of an AMD code object, which is an ELF file.

use object::{Object, ObjectSymbol};

/// What follows a key of its metadata. That is MessagePack, in which a short string follows a byte with its length.
fn after_key<'a>(image: &'a [u8], key: &str) -> Option<&'a [u8]> {
    let key = [&[0xa0 + key.len() as u8], key.as_bytes()].concat();
    let elf = image.strip_prefix(b"\x7fELF")?;
    Some(&elf[elf.windows(key.len()).position(|window| window == key)? + key.len()..])
}

/// Such as `amdgcn-amd-amdhsa--gfx942:xnack-`.
pub fn target(image: &[u8]) -> Option<&[u8]> {
    match after_key(image, "amdhsa.target")? {
        [tag @ 0xa0..=0xbf, text @ ..] => text.get(..usize::from(tag - 0xa0)),
        [0xd9, length, text @ ..] => text.get(..usize::from(*length)),
        _ => None,
    }
}

/// That of its first kernel, if it has one.
pub fn warp_size(image: &[u8]) -> Option<u32> {
    after_key(image, ".wavefront_size")?.first().map(|&size| size.into())
}

/// The symbols that end with a suffix, without it: `.kd` marks a kernel, and `.managed` a `__managed__` variable.
pub fn symbols_marked(image: &[u8], suffix: &str) -> Vec<String> {
    let Ok(file) = object::File::parse(image) else { return Vec::new() };
    let names = file.dynamic_symbols().filter_map(|symbol| symbol.name().ok()?.strip_suffix(suffix));
    names.map(str::to_owned).collect()
}

/// The C++ name behind a function's symbol, unless it is a template's.
pub fn name_of(symbol: &str) -> Option<String> {
    if !symbol.starts_with("_Z") {
        // The compiler adds kernels of its own, with a dot in their names.
        return (!symbol.contains('.')).then(|| symbol.to_owned());
    }
    let (parts, is_whole) = parts_of(symbol)?;
    is_whole.then(|| parts.join("::"))
}

/// The names in a mangled symbol, and whether they are all. They end at a template's arguments.
pub fn parts_of(symbol: &str) -> Option<(Vec<&str>, bool)> {
    let mangled = symbol.strip_prefix("_Z")?;
    let (is_nested, mut rest) = mangled.strip_prefix('N').map_or((false, mangled), |rest| (true, rest));
    let mut parts = Vec::new();
    loop {
        // An `L` marks what is `static`.
        rest = rest.strip_prefix('L').unwrap_or(rest);
        let (length, after) = rest.split_at(rest.find(|character: char| !character.is_ascii_digit())?);
        let (part, after) = after.split_at_checked(length.parse().ok()?)?;
        parts.extend((!part.starts_with("_GLOBAL__N")).then_some(part));
        rest = after;
        if rest.starts_with('I') || !is_nested || rest.starts_with('E') {
            return Some((parts, !rest.starts_with('I')));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_target_is_read_in_both_string_forms() {
        assert_eq!(target(b"\x7fELF..\xadamdhsa.target\xa3abc\xaeamdhsa.version"), Some(&b"abc"[..]));
        assert_eq!(target(b"\x7fELF\xadamdhsa.target\xd9\x03abcdef"), Some(&b"abc"[..]));
        assert_eq!(target(b"\x7fELF\xadamdhsa.target\xd9\x30abc"), None);
    }

    #[test]
    fn a_symbol_gives_its_name_unless_it_is_a_templates() {
        for (symbol, name) in [
            ("plain", Some("plain")),
            ("_Z5scalePfi", Some("scale")),
            ("_Z4take4Pair", Some("take")),
            ("_ZL6hiddenv", Some("hidden")),
            ("_ZN7filters2v24blurEPf", Some("filters::v2::blur")),
            ("_ZN12_GLOBAL__N_15innerEv", Some("inner")),
            ("_Z3sumIfLi256EEvPT_", None),
            ("_ZN2ns3sumIfEEvPT_", None),
            ("amdgcn.device.init", None),
            ("_Z99short", None),
        ] {
            assert_eq!(name_of(symbol).as_deref(), name, "{symbol}");
        }
    }
}
