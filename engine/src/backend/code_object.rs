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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_target_is_read_in_both_string_forms() {
        assert_eq!(target(b"\x7fELF..\xadamdhsa.target\xa3abc\xaeamdhsa.version"), Some(&b"abc"[..]));
        assert_eq!(target(b"\x7fELF\xadamdhsa.target\xd9\x03abcdef"), Some(&b"abc"[..]));
        assert_eq!(target(b"\x7fELF\xadamdhsa.target\xd9\x30abc"), None);
    }
}
