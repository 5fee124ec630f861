//! Gives a Windows binary two things that Linux gives every program.

fn main() {
    println!("cargo::rerun-if-changed=engine/build.rs");
    let Ok(linker) = std::env::var("CARGO_CFG_TARGET_ENV") else { return };
    if std::env::var_os("CARGO_CFG_WINDOWS").is_some() {
        // Its code page is UTF-8, in which runtimes are handed paths.
        embed_manifest::embed_manifest(embed_manifest::new_manifest("scenario-runner")).expect("a manifest");
        // The limits on nesting are set for a stack of this size.
        let option = if linker == "msvc" { "/STACK:" } else { "-Wl,--stack," };
        println!("cargo::rustc-link-arg-bins={option}{}", 8 << 20);
    }
}
