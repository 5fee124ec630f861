//! What a compiler's object file says about a kernel's source, and the C++ that it must be linked with.

use std::fmt::Write;

use object::coff::{CoffFile, Symbol as _};
use object::{
    LittleEndian, Object, ObjectSection, ObjectSymbol, RelocationKind, RelocationTarget, SectionKind,
    SymbolKind,
};

use crate::cpu::VARIABLE_TABLE;

/// What an AMD GPU gives a block, and so the simulated device. `cpu` allows less.
const MAX_SHARED_BYTES: usize = 64 << 10;

/// How a compiler for Windows names the record of a thread-local variable that it looks up by a call.
const EMULATED: &str = "__emutls_v.";

pub struct Linkage {
    pub defined: Vec<String>,
    /// Empty if the object needs nothing.
    pub companion: String,
}

impl Linkage {
    pub fn read(bytes: &[u8]) -> object::Result<Self> {
        let file = object::File::parse(bytes)?;
        let names = |wanted: &dyn Fn(&object::Symbol) -> bool| -> Vec<&str> {
            file.symbols().filter(wanted).filter_map(|symbol| symbol.name().ok()).collect()
        };
        // In COFF a weak reference is not undefined: it has a default.
        let is_wanted = |symbol: &object::Symbol| symbol.is_undefined() || symbol.section_index().is_none();
        let mut companion = match &file {
            object::File::Coff(file) => for_dll(file),
            _ => dynamic_shared(&names(&|symbol| symbol.is_undefined() && symbol.kind() == SymbolKind::Tls)),
        };
        // The initializers of `extern __shared__` arrays. In a template GCC calls one without checking that it exists.
        for symbol in names(&is_wanted).into_iter().filter(|name| name.starts_with("_ZTH")) {
            _ = writeln!(companion, r#"extern "C" void {symbol}() {{}}"#);
        }
        let defined = names(&|symbol| !symbol.is_undefined()).into_iter().map(str::to_owned).collect();
        Ok(Self { defined, companion })
    }
}

/// Makes the `extern __shared__` arrays all names for the launch's one buffer. Only an image with some pays for it.
fn dynamic_shared(arrays: &[&str]) -> String {
    if arrays.is_empty() {
        return String::new();
    }
    let mut text = format!("alignas(16) thread_local char scenario_runner_shared[{MAX_SHARED_BYTES}];\n");
    let alias = r#"__attribute__((alias("scenario_runner_shared")))"#;
    for (index, symbol) in arrays.iter().enumerate() {
        _ = writeln!(text, r#"extern thread_local char array{index}[1] asm("{symbol}") {alias};"#);
    }
    text
}

fn for_dll(file: &CoffFile) -> String {
    let undefined = || file.symbols().filter(ObjectSymbol::is_undefined);
    // COFF does not mark a symbol as thread-local. Code reaches a native one by its offset in a section.
    let relocations = file.sections().flat_map(|section| section.relocations());
    let by_offset = relocations.filter(|(_, it)| it.kind() == RelocationKind::SectionOffset);
    let targets: Vec<_> = by_offset.map(|(_, relocation)| relocation.target()).collect();
    let native = undefined().filter(|symbol| targets.contains(&RelocationTarget::Symbol(symbol.index())));
    let native: Vec<_> = native.filter_map(|symbol| symbol.name().ok()).collect();

    let mut text = format!("#include <scenario_runner/dll.h>\n{}", dynamic_shared(&native));
    let emulated =
        undefined().filter_map(|symbol| symbol.name().ok()).filter(|name| name.starts_with(EMULATED));
    for (index, symbol) in emulated.enumerate() {
        _ = writeln!(
            text,
            r#"ThreadLocal record{index} asm("{symbol}"){{{MAX_SHARED_BYTES}, 16, kDynamicShared}};"#
        );
    }
    text + &variable_table(file)
}

/// A DLL keeps no sizes of symbols. In the object each variable has a section to itself, which has one.
fn variable_table(file: &CoffFile) -> String {
    let symbols = file.coff_symbol_table();
    let sections = symbols.iter().filter(|(_, symbol)| symbol.has_aux_section());
    let sizes: std::collections::HashMap<_, _> = sections
        .filter_map(|(index, symbol)| {
            Some((symbol.section()?, symbols.aux_section(index).ok()?.length.get(LittleEndian)))
        })
        .collect();
    let variables = file.symbols().filter(ObjectSymbol::is_global).filter_map(|symbol| {
        let (name, section) = (symbol.name().ok()?, file.section_by_index(symbol.section_index()?).ok()?);
        let is_data = section.kind() != SectionKind::Text && !section.name().ok()?.starts_with(".tls");
        // A name with a dot is the compiler's own.
        (is_data && !name.contains('.')).then_some((name, *sizes.get(&section.index())?))
    });
    let (mut declarations, mut rows) = (String::new(), String::new());
    for (index, (name, size)) in variables.enumerate() {
        _ = writeln!(declarations, r#"extern char variable{index}[] asm("{name}");"#);
        _ = writeln!(rows, r#"{{"{name}", variable{index}, {size}}},"#);
    }
    format!(
        "{declarations}EXPORTED const Variable {}[] = {{\n{rows}{{}}}};\n",
        VARIABLE_TABLE.to_string_lossy()
    )
}
