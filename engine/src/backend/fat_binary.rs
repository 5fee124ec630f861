//! Wraps an image as a compiler does when it embeds one in a program.

use crate::api::Backend;
use crate::api::types::FatBinaryWrapper;

const HIP_MAGIC: u32 = 0x4849_5046;
const CUDA_MAGIC: u32 = 0x4662_43b1;

const BUNDLE_MAGIC: &[u8] = b"__CLANG_OFFLOAD_BUNDLE__";
const BUNDLE_ALIGNMENT: usize = 4096;
const HOST_ID: &[u8] = b"host-x86_64-unknown-linux";

/// What to register for an image. A runtime keeps its address until exit, so it is never freed:
/// make one for each image.
pub fn fat_binary(backend: Backend, image: &'static [u8]) -> &'static FatBinaryWrapper {
    let (magic, image) = match backend {
        // Anything but a bare code object is already a bundle, or is the runtime's to refuse.
        Backend::Hip => {
            (HIP_MAGIC, target(image).map_or(image, |target| leak_aligned(&bundle(target, image))))
        }
        Backend::Cuda | Backend::Cpu => (CUDA_MAGIC, image),
    };
    let image = image.as_ptr().cast();
    Box::leak(Box::new(FatBinaryWrapper { magic, version: 1, image, unused: std::ptr::null() }))
}

/// The target that an AMD code object's metadata names, such as `amdgcn-amd-amdhsa--gfx942:xnack-`.
fn target(image: &[u8]) -> Option<&[u8]> {
    // The metadata is MessagePack, in which a string follows its length.
    const KEY: &[u8] = b"\xadamdhsa.target";
    let elf = image.strip_prefix(b"\x7fELF")?;
    let key = elf.windows(KEY.len()).position(|window| window == KEY)?;
    match &elf[key + KEY.len()..] {
        [tag @ 0xa0..=0xbf, text @ ..] => text.get(..usize::from(tag - 0xa0)),
        [0xd9, length, text @ ..] => text.get(..usize::from(*length)),
        _ => None,
    }
}

/// Clang's offload bundle: an empty entry for the host, and the code object.
fn bundle(target: &[u8], code_object: &[u8]) -> Vec<u8> {
    let device_id = [b"hipv4-", target].concat();
    let entries = [(HOST_ID, 0), (&device_id, code_object.len())];
    let mut bytes = BUNDLE_MAGIC.to_vec();
    bytes.extend((entries.len() as u64).to_le_bytes());
    for (id, size) in entries {
        bytes.extend(
            [BUNDLE_ALIGNMENT, size, id.len()].iter().flat_map(|field| (*field as u64).to_le_bytes()),
        );
        bytes.extend(id);
    }
    bytes.resize(BUNDLE_ALIGNMENT, 0);
    bytes.extend(code_object);
    bytes
}

fn leak_aligned(bytes: &[u8]) -> &'static [u8] {
    let room = vec![0; bytes.len() + BUNDLE_ALIGNMENT].leak();
    let start = room.as_ptr().align_offset(BUNDLE_ALIGNMENT);
    let aligned = &mut room[start..][..bytes.len()];
    aligned.copy_from_slice(bytes);
    aligned
}

#[cfg(test)]
mod tests {
    use super::*;

    const CODE_OBJECT: &[u8] = b"\x7fELF..\xadamdhsa.target\xb9amdgcn-amd-amdhsa--gfx90a\xaeamdhsa.version";

    #[test]
    fn a_target_is_read_in_both_string_forms() {
        assert_eq!(target(CODE_OBJECT), Some(&b"amdgcn-amd-amdhsa--gfx90a"[..]));
        assert_eq!(target(b"\x7fELF\xadamdhsa.target\xd9\x03abcdef"), Some(&b"abc"[..]));
        assert_eq!(target(b"\x7fELF\xadamdhsa.target\xd9\x30abc"), None);
    }

    #[test]
    fn a_bundle_is_not_bundled_again() {
        let bundled: &[u8] = bundle(b"any", CODE_OBJECT).leak();
        assert_eq!(fat_binary(Backend::Hip, bundled).image, bundled.as_ptr().cast());
        assert_ne!(fat_binary(Backend::Hip, CODE_OBJECT).image, CODE_OBJECT.as_ptr().cast());
    }
}
