//! Turns the description of the runtime API into Rust, packs the simulated device's sources, and prepares a Windows binary.

mod constants;
mod effects;
mod functions;
mod mappings;
mod names;
mod structs;
mod syntax;
mod types;

use std::error::Error;
use std::path::{Path, PathBuf};

const DESCRIPTION: &str = "engine/description";
const SIMULATED_DEVICE: &str = "engine/simulated-device";
const SCENARIOS: &str = "scenarios";
const RECORDER: &str = "engine/recorder";

fn main() {
    println!("cargo::rerun-if-changed=engine/build");
    println!("cargo::rerun-if-changed={DESCRIPTION}");
    for folder in [SIMULATED_DEVICE, RECORDER, SCENARIOS] {
        println!("cargo::rerun-if-changed={folder}");
    }
    if let Err(error) = generate() {
        println!("cargo::error={error}");
    }
    if std::env::var_os("CARGO_CFG_WINDOWS").is_some() {
        prepare_for_windows();
    }
}

fn generate() -> Result<(), Box<dyn Error>> {
    let (mut entries, mut families) = (Vec::new(), String::new());
    for path in &files_in(DESCRIPTION, &["api"])? {
        let text = std::fs::read_to_string(path)?;
        entries.extend(syntax::parse(path, &text)?);
        families += &family(path, &text)?;
    }

    let types = types::Types::declared_in(&entries)?;
    let functions = functions::read(&entries, &types)?;
    let folder = PathBuf::from(std::env::var("OUT_DIR")?);
    let write = |name: &str, code: String| std::fs::write(folder.join(name), code);
    write("constants.rs", constants::generate(&entries, &types)?)?;
    write("handles.rs", structs::handles(&entries)?)?;
    write("structs.rs", structs::generate(&entries, &types)?)?;
    write("families.rs", format!("[{families}]"))?;
    write("functions.rs", functions::generate(&functions, &types)?)?;
    write("effects.rs", effects::generate(&functions)?)?;
    for (name, folder) in [("simulated_device.txt", SIMULATED_DEVICE), ("recorder.txt", RECORDER)] {
        write(name, pack(folder, &["cpp", "h", "map"])?)?;
    }
    write("scenarios.txt", pack(SCENARIOS, &["yaml", "hip"])?)?;
    Ok(())
}

/// Those in its subfolders too.
fn files_in(folder: impl AsRef<Path>, extensions: &[&str]) -> std::io::Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for file in std::fs::read_dir(folder)? {
        let path = file?.path();
        if path.is_dir() {
            paths.extend(files_in(path, extensions)?);
        } else if extensions.iter().any(|extension| path.extension() == Some(extension.as_ref())) {
            paths.push(path);
        }
    }
    paths.sort();
    Ok(paths)
}

/// Each file's path in the folder and then its text, with a NUL after both.
fn pack(folder: &str, extensions: &[&str]) -> std::io::Result<String> {
    let packed = |path: PathBuf| {
        let name = path.strip_prefix(folder).unwrap_or(&path).to_string_lossy().replace('\\', "/");
        Ok(format!("{name}\0{}\0", std::fs::read_to_string(&path)?))
    };
    files_in(folder, extensions)?.into_iter().map(packed).collect()
}

/// An `api::Family`. The reference introduces it with the first sentence of its file.
fn family(path: &Path, text: &str) -> Result<String, String> {
    let first_line = text.lines().next().and_then(|line| line.strip_prefix("# "));
    let first_line =
        first_line.ok_or(format!("{}: its first line must say what it holds", path.display()))?;
    let summary = first_line.split_inclusive(". ").next().unwrap_or_default().trim_end();
    Ok(format!("Family {{ name: {:?}, summary: {summary:?} }},\n", path.file_stem().unwrap_or_default()))
}

/// Gives the binary two things that Linux gives every program.
fn prepare_for_windows() {
    // Its code page is UTF-8, in which runtimes are handed paths.
    embed_manifest::embed_manifest(embed_manifest::new_manifest("scenario-runner")).expect("a manifest");
    // The limits on nesting are set for a stack of this size.
    let is_msvc = std::env::var("CARGO_CFG_TARGET_ENV").is_ok_and(|linker| linker == "msvc");
    let option = if is_msvc { "/STACK:" } else { "-Wl,--stack," };
    println!("cargo::rustc-link-arg-bins={option}{}", 8 << 20);
}
