//! What a recording needs to know of device code.

use std::collections::HashMap;

use object::{Object, ObjectSection, ObjectSymbol, SymbolKind};
use serde::Deserialize;

use crate::backend::code_objects;

/// An AMD code object's, which is MessagePack in a note.
#[derive(Deserialize)]
struct Metadata {
    #[serde(rename = "amdhsa.kernels")]
    kernels: Vec<Kernel>,
}

#[derive(Deserialize)]
struct Kernel {
    #[serde(rename = ".name")]
    name: String,
    #[serde(rename = ".args", default)]
    parameters: Vec<Parameter>,
}

#[derive(Deserialize)]
struct Parameter {
    #[serde(rename = ".size")]
    size: u64,
    #[serde(rename = ".value_kind")]
    kind: String,
}

/// Of each kernel in AMD's code, by its symbol. The runtime supplies the hidden parameters itself.
pub fn parameter_sizes(image: &[u8]) -> HashMap<String, Vec<u64>> {
    let sizes = |Kernel { name, parameters }| {
        (name, parameters.iter().filter(|it| !it.kind.starts_with("hidden_")).map(|it| it.size).collect())
    };
    code_objects(image).iter().filter_map(|code| kernels_in(code)).flatten().map(sizes).collect()
}

/// Each note has the sizes of its name and its contents, and its type, before those two.
fn kernels_in(code: &[u8]) -> Option<Vec<Kernel>> {
    let (mut notes, mut kernels) =
        (object::File::parse(code).ok()?.section_by_name(".note")?.data().ok()?, Vec::new());
    while let Some(header) = notes.split_off(..12) {
        let [name, contents] = [0, 4].map(|at| super::call::word_in(&header[at..at + 4]) as usize);
        notes.split_off(..name.next_multiple_of(4))?;
        let metadata = rmp_serde::from_slice::<Metadata>(notes.split_off(..contents.next_multiple_of(4))?);
        kernels.extend(metadata.into_iter().flat_map(|it| it.kernels));
    }
    Some(kernels)
}

/// What a cubin defines, each with whether it is a kernel.
pub fn symbols_in(cubin: &[u8]) -> Vec<(String, bool)> {
    const IS_AN_ENTRY: u8 = 0x10;
    let Ok(file) = object::read::elf::ElfFile64::<object::Endianness>::parse(cubin) else {
        return Vec::new();
    };
    let defined =
        file.symbols().filter(|symbol| !symbol.is_undefined() && symbol.kind() != SymbolKind::Section);
    defined
        .filter_map(|it| Some((it.name().ok()?.to_owned(), it.elf_symbol().st_other.0 & IS_AN_ENTRY != 0)))
        .collect()
}

/// Any one, of either vendor's code.
pub fn first_kernel(image: &[u8]) -> Option<String> {
    let in_a_cubin = || symbols_in(image).into_iter().find_map(|(name, is_kernel)| is_kernel.then_some(name));
    parameter_sizes(image).into_keys().min().or_else(in_a_cubin)
}

/// The functions that a HIP library exports, apart from hipRTC's and those around each launch.
pub fn hip_functions(library: &[u8]) -> Vec<String> {
    let Ok(file) = object::File::parse(library) else { return Vec::new() };
    let functions = file.dynamic_symbols().filter(|it| it.is_definition() && it.kind() == SymbolKind::Text);
    let is_of_interest = |name: &&str| {
        let plain = name.trim_start_matches("_Z").trim_start_matches(|digit: char| digit.is_ascii_digit());
        plain.starts_with("hip") && !plain.starts_with("hiprtc")
    };
    functions.filter_map(|symbol| symbol.name().ok()).filter(is_of_interest).map(str::to_owned).collect()
}
