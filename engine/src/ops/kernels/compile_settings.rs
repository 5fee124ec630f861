//! A kernel's `defines` and `options`.

use crate::api::Backend;
use crate::expr::{self, Expr, Type, Typed};
use crate::lowering::{Field, Fields, Kind, Reader, by_backend};
use crate::program::CompileSettings;
use crate::scope::Binding;
use crate::span::Checked;
use crate::spec::Node;

pub const DEFINES: Field = Field::optional(
    "defines",
    Kind::Either(&[Kind::Map(&Kind::Either(&[Kind::Value, Kind::Null])), Kind::Text]),
    "Macros to define when the source is compiled. Each value is an expression that can be evaluated before \
     the run, or else C++ text.",
);
pub const OPTIONS: Field = Field::optional(
    "options",
    Kind::ByBackend(&Kind::OneOrMany(&Kind::Text)),
    "Options for the compiler that compiles the source.",
);

pub fn read(read: &mut Reader, fields: &Fields) -> Checked<CompileSettings> {
    let defines = fields.map("defines", |node| defines(read, node))?.unwrap_or_default();
    let options = fields.map("options", |node| by_backend::pick(read, "options", node, &[], options))?;
    let options = options.flatten().unwrap_or_default();
    let are_a_vendors = !options.is_empty() && read.backend() != Backend::Cpu;
    Ok(CompileSettings { headers: Vec::new(), defines, options, are_a_vendors })
}

/// For code that is not compiled from the scenario's source.
pub fn refuse(fields: &Fields, origin: &str) -> Checked<()> {
    match ["defines", "options"].into_iter().find_map(|key| Some((key, fields.get(key)?))) {
        Some((key, node)) => {
            node.fault(format!("`{key}` is for `source` or `code`, and not for a `{origin}`")).into()
        }
        None => Ok(()),
    }
}

fn defines(read: &mut Reader, node: &Node) -> Checked<Vec<(String, String)>> {
    let checked = |name: &str, text: String, at: &Node| {
        let is_identifier = name.chars().all(|it| it.is_ascii_alphanumeric() || it == '_')
            && name.starts_with(|first: char| !first.is_ascii_digit());
        if !is_identifier {
            return at.fault(format!("`{name}` cannot be the name of a macro")).into();
        }
        // Any of these would take in the lines after it.
        if text.contains(['\n', '\r']) || text.trim_end().ends_with('\\') || text.contains("/*") {
            return at
                .fault(format!("the text of `{name}` must be one line, with no `/*` and no `\\` at its end"))
                .into();
        }
        Ok((name.to_owned(), text))
    };
    if let Some(Binding::Row(row)) = read.sole_substitution(node)? {
        // That field is the row's label.
        let macros = row.iter().filter(|(name, _)| name != "name");
        return macros
            .map(|(name, value)| match value {
                Binding::Value(value) if let Some(text) = in_cpp(read, value) => checked(name, text, node),
                other => {
                    node.fault(format!("`{name}` is {}, which cannot be a macro", other.described())).into()
                }
            })
            .collect();
    }
    let entries = node.map("a map of macros, such as `{TILE: 16}`")?;
    entries
        .iter()
        .map(|entry| checked(entry.name().text, macro_text(read, &entry.value)?, &entry.key))
        .collect()
}

fn macro_text(read: &mut Reader, node: &Node) -> Checked<String> {
    // As with a compiler's `-DNAME`.
    if node.is_empty() {
        return Ok("1".to_owned());
    }
    let written = node.scalar("a number or C++ text")?;
    // In decimal it would have another type.
    if let Some(digits) = written.text.strip_prefix("0x")
        && digits.chars().all(|digit| digit.is_ascii_hexdigit() || digit == '_')
    {
        return Ok(written.text.replace('_', ""));
    }
    let is_word_of_cpp = expr::is_name(written.text) && read.scope.find(written.text).is_none();
    match (!node.is_quoted() && !is_word_of_cpp).then(|| read.typed(written)) {
        Some(Ok(value)) => match in_cpp(read, &value) {
            Some(text) => Ok(text),
            None => {
                let fault = node.fault("a macro's value must be known before the run");
                fault.help("it may use params, axes and facts of the machine; quotes make it C++ text").into()
            }
        },
        _ => read.constant_text(node),
    }
}

/// A duration becomes its nanoseconds.
fn in_cpp(read: &Reader, value: &Typed) -> Option<String> {
    let Expr::Constant(word) = value.expr else { return None };
    let value_type = if value.value_type == Type::Duration { Type::Integer } else { value.value_type };
    Some(value_type.format(word, &read.scope.texts))
}

/// An empty word, as an axis may have, is no option. A folder of headers is relative to the scenario.
fn options(read: &mut Reader, node: &Node) -> Checked<Vec<String>> {
    let words = read.words(node, "a compiler's option")?;
    let mut words = words.iter().map(|word| word.excerpt()).filter(|word| !word.text.is_empty());
    let mut options = Vec::new();
    while let Some(word) = words.next() {
        let mut option = word.text.to_owned();
        if matches!(word.text, "-I" | "-D" | "-U") {
            option +=
                words.next().ok_or_else(|| word.fault(format!("`{option}` needs a value after it")))?.text;
        } else if word.text.contains(" -") {
            return word.fault("this is several options in one").help("write a list: `[-O1, -g]`").into();
        }
        options.push(match option.strip_prefix("-I") {
            Some(folder) => format!("-I{}", read.beside_file(node.span, folder).display()),
            None => option,
        });
    }
    Ok(options)
}
