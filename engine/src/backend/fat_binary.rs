//! The containers in which a compiler embeds images in a program.

use std::borrow::Cow;
use std::io::Read;

use object::elf::{EM_AMDGPU, EM_CUDA, Machine};

use super::code_object::target;
use crate::api::Backend;
use crate::api::types::FatBinaryWrapper;
use crate::program::Target;

const HIP_MAGIC: u32 = 0x4849_5046;
const CUDA_MAGIC: u32 = 0x4662_43b1;

const BUNDLE_MAGIC: &[u8] = b"__CLANG_OFFLOAD_BUNDLE__";
const COMPRESSED_BUNDLE_MAGIC: &[u8] = b"CCOB";
const CONTAINER_MAGIC: u32 = 0xba55_ed50;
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

/// Whether a file that starts so holds AMD's or NVIDIA's code.
pub fn is_for_a_gpu(start: &[u8]) -> bool {
    let machine = start.strip_prefix(b"\x7fELF").and_then(|_| start.get(18..20)?.try_into().ok());
    let is_ptx = start.windows(11).any(|window| window == b".target sm_");
    machine.map_or(is_ptx, |number| [EM_AMDGPU, EM_CUDA].contains(&Machine(u16::from_le_bytes(number))))
        || [BUNDLE_MAGIC, COMPRESSED_BUNDLE_MAGIC, &CONTAINER_MAGIC.to_le_bytes()]
            .iter()
            .any(|it| start.starts_with(it))
}

/// The AMD code objects in a bundle. What is no bundle is taken to be one code object.
pub fn code_objects(image: &[u8]) -> Vec<Cow<'_, [u8]>> {
    if image.starts_with(COMPRESSED_BUNDLE_MAGIC) {
        let bundle = decompress(image).unwrap_or_default();
        return unbundle(&bundle).into_iter().flatten().map(|code| code.to_vec().into()).collect();
    }
    unbundle(image).unwrap_or_else(|| vec![image]).into_iter().map(Cow::Borrowed).collect()
}

fn unbundle(bundle: &[u8]) -> Option<Vec<&[u8]>> {
    let number = |index: &mut &[u8]| Some(usize::from_le_bytes(index.split_off(..8)?.try_into().ok()?));
    let (mut index, mut entries) = (bundle.strip_prefix(BUNDLE_MAGIC)?, Vec::new());
    for _ in 0..number(&mut index)? {
        let (offset, size, name) = (number(&mut index)?, number(&mut index)?, number(&mut index)?);
        index.split_off(..name)?;
        entries.extend(bundle.get(offset..)?.get(..size).filter(|code| !code.is_empty()));
    }
    Some(entries)
}

/// Its header has a version and a method, and the third version has wider sizes.
fn decompress(bundle: &[u8]) -> Option<Vec<u8>> {
    let (version, method) = (*bundle.get(4)?, *bundle.get(6)?);
    let packed = bundle.get(if version < 3 { 24 } else { 32 }..)?;
    if method == 0 {
        return miniz_oxide::inflate::decompress_to_vec_zlib(packed).ok();
    }
    let mut plain = Vec::new();
    ruzstd::decoding::StreamingDecoder::new(packed).ok()?.read_to_end(&mut plain).ok().map(|_| plain)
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
    const MAGIC_VERSION_AND_HEADER_BYTES: u64 = CONTAINER_MAGIC as u64 | 1 << 32 | 16 << 48;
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

    #[test]
    fn a_compressed_bundle_gives_the_same_code_objects() {
        let plain = bundle(&[(b"any", CODE_OBJECT)]);
        let by_zlib = miniz_oxide::deflate::compress_to_vec_zlib(&plain, 1);
        let by_zstd =
            ruzstd::encoding::compress_to_vec(&plain[..], ruzstd::encoding::CompressionLevel::Fastest);
        for (version, sizes_and_hash, method, packed) in [(2, 16, 0, &by_zlib), (3, 24, 1, &by_zstd)] {
            let header =
                [COMPRESSED_BUNDLE_MAGIC, &[version, 0, method, 0], &vec![0; sizes_and_hash]].concat();
            assert_eq!(code_objects(&[&header[..], packed].concat()), [CODE_OBJECT]);
            assert!(code_objects(&[&header[..], &packed[..9]].concat()).is_empty());
        }
    }
}
