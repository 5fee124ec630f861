//! Wraps images as a compiler does when it embeds them in a program.

use super::code_object::target;
use crate::api::Backend;
use crate::api::types::FatBinaryWrapper;
use crate::program::Target;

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
            (HIP_MAGIC, target(image).map_or(image, |target| leak_aligned(&bundle(&[(target, image)]))))
        }
        Backend::Cuda | Backend::Cpu => (CUDA_MAGIC, image),
    };
    let image = image.as_ptr().cast();
    Box::leak(Box::new(FatBinaryWrapper { magic, version: 1, image, unused: std::ptr::null() }))
}

/// One file from the images of several targets, from which the runtime takes its device's.
pub fn combine(backend: Backend, images: &[(&Target, Vec<u8>)]) -> Vec<u8> {
    if backend != Backend::Hip {
        return cuda_container(images);
    }
    let names: Vec<_> =
        images.iter().map(|(target, _)| format!("amdgcn-amd-amdhsa--{}", target.name)).collect();
    bundle(&Vec::from_iter(names.iter().zip(images).map(|(name, (_, image))| (name.as_bytes(), &image[..]))))
}

/// Clang's offload bundle: an empty entry for the host, and each target's code object.
fn bundle(code_objects: &[(&[u8], &[u8])]) -> Vec<u8> {
    let devices = code_objects.iter().map(|&(target, code)| ([b"hipv4-", target].concat(), code));
    let entries = Vec::from_iter([(HOST_ID.to_vec(), &[][..])].into_iter().chain(devices));
    let (mut index, mut contents) = (BUNDLE_MAGIC.to_vec(), Vec::new());
    index.extend((entries.len() as u64).to_le_bytes());
    for (id, code) in entries {
        contents.resize(contents.len().next_multiple_of(BUNDLE_ALIGNMENT), 0);
        let fields = [BUNDLE_ALIGNMENT + contents.len(), code.len(), id.len()];
        index.extend(fields.iter().flat_map(|field| (*field as u64).to_le_bytes()));
        index.extend(id);
        contents.extend(code);
    }
    index.resize(BUNDLE_ALIGNMENT, 0);
    [index, contents].concat()
}

/// What NVIDIA's `fatbinary` makes of cubins: a header, then each behind a header of its own.
fn cuda_container(cubins: &[(&Target, Vec<u8>)]) -> Vec<u8> {
    const MAGIC_VERSION_AND_HEADER_BYTES: u64 = 0xba55_ed50 | 1 << 32 | 16 << 48;
    const CUBIN_VERSION_AND_HEADER_BYTES: u64 = 2 | 0x101 << 16 | 64 << 32;
    const CODE_VERSION: u64 = 1 << 16 | 8;
    const FOR_A_64_BIT_HOST: u64 = 0x11;
    let mut entries = Vec::new();
    for (target, cubin) in cubins {
        let architecture: u64 = target.name.trim_start_matches("sm_").parse().unwrap_or_default();
        let padded = cubin.len().next_multiple_of(size_of::<u64>());
        let identity = CODE_VERSION | architecture << 32;
        let header = [CUBIN_VERSION_AND_HEADER_BYTES, padded as u64, 0, identity, 0, FOR_A_64_BIT_HOST, 0, 0];
        entries.extend(header.iter().flat_map(|word| word.to_le_bytes()));
        entries.extend(cubin.iter().copied().chain(std::iter::repeat(0)).take(padded));
    }
    [&MAGIC_VERSION_AND_HEADER_BYTES.to_le_bytes()[..], &(entries.len() as u64).to_le_bytes(), &entries]
        .concat()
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
    fn a_bundle_is_not_bundled_again() {
        let bundled: &[u8] = bundle(&[(b"any", CODE_OBJECT)]).leak();
        assert_eq!(fat_binary(Backend::Hip, bundled).image, bundled.as_ptr().cast());
        assert_ne!(fat_binary(Backend::Hip, CODE_OBJECT).image, CODE_OBJECT.as_ptr().cast());
    }
}
