//! The reference page, made from the field lists that the checker reads.

use super::real_runs;
use crate::api::constants::Constant;
use crate::api::status;
use crate::api::{Backend, Effect};
use crate::lowering::{Field, Kind, Op, STEP_KEYS};
use crate::ops::control::routines::ROUTINE_KEYS;
use crate::ops::declarations::{self, declared_options};
use crate::ops::processes::{self, signals};
use crate::ops::{CATALOG, ipc};
use crate::plan::keys;

const INTRODUCTION: &str = "\
# Reference

<!-- Made by `scenario-runner schema reference`. -->

Every key, op and status. [The language](language.md) explains how they fit together.
A key in bold is required. An op that is given a plain value takes it as its first field.

\"Has run on\" names each vendor's runtime on which a passing case was seen to call the function:
";

pub fn markdown() -> String {
    let mut page = INTRODUCTION.to_owned() + &real_runs::legend();
    page += &format!("\n## A file\n\n{}", table(keys::FILE));
    for (title, fields) in [
        ("A thread group", keys::GROUP),
        ("A counter", keys::COUNTER),
        ("A barrier", keys::BARRIER),
        ("An IPC handle", ipc::DECLARATION),
        ("A routine", ROUTINE_KEYS),
        ("A known failure", keys::KNOWN_FAILURE),
        ("A signal", signals::HANDLER),
        ("An exit", processes::EXIT),
    ] {
        page += &format!("\n### {title}\n\n{}", table(fields));
    }
    for key in declarations::KEYS {
        if let Kind::Resources(fields) = key.kind {
            page += &format!("\n### Declared {}\n\n{}", key.name, table(declared_options(fields)));
        }
    }
    page += &format!("\n## Any step\n\n{}", table(STEP_KEYS));
    for family in CATALOG.0 {
        page += &format!("\n## {}\n", family.title);
        page.extend(family.ops.iter().map(section));
    }
    page += "\n## Statuses\n\nEither vendor's name means the same on every back end. A raw number is accepted too.\n\n";
    page += "| status | number | HIP | CUDA |\n|---|---|---|---|\n";
    for named in status::all() {
        let [hip, cuda] = [Backend::Hip, Backend::Cuda].map(|backend| code(named.vendor(backend)));
        page += &format!("| `{}` | {} | {hip} | {cuda} |\n", named.portable(), named.status.0);
    }
    page
}

fn code<S: AsRef<str>>(names: impl IntoIterator<Item = S>) -> String {
    names.into_iter().map(|name| format!("`{}`", name.as_ref())).collect::<Vec<_>>().join(", ")
}

fn section(op: &Op) -> String {
    let mut text = format!("\n### `{}`\n\n{}\n\n```yaml\n- {}\n```\n", op.name, op.doc, op.example);
    if !op.fields.is_empty() {
        text += &format!("\n{}", table(op.fields));
    }
    for key in op.beside {
        text += &format!("\nBeside it, {}: {}\n", name(key), key.doc);
    }
    if !op.calls.is_empty() {
        text += "\n| HIP | CUDA | effect | has run on |\n|---|---|---|---|\n";
    }
    for row in op.calls.iter().map(|function| function.row()) {
        let [hip, cuda] = [Backend::Hip, Backend::Cuda].map(|backend| code(row.symbol(backend)));
        text += &format!("| {hip} | {cuda} | {} | {} |\n", effect(row.effect), real_runs::of(row));
    }
    text
}

fn effect(effect: Effect) -> &'static str {
    match effect {
        Effect::None => "",
        Effect::Create => "creates",
        Effect::Destroy => "destroys",
        Effect::Enqueue => "queues work",
        Effect::Transfer => "works on the default stream",
        Effect::PeerTransfer => "works on the default streams of both devices",
        Effect::Migrate => "queues a move that changes no byte",
        Effect::CreateInStream => "creates, in stream order",
        Effect::DestroyInStream => "destroys, in stream order",
        Effect::Alias => "gives another name for the same thing",
        Effect::Pin => "pins",
        Effect::Unpin => "unpins",
        Effect::Reset => "destroys what the device holds",
        Effect::Record => "marks a position",
        Effect::Wait => "orders a stream",
        Effect::HostSync => "success means finished",
    }
}

fn name(field: &Field) -> String {
    if field.is_required { format!("**`{}`**", field.name) } else { format!("`{}`", field.name) }
}

fn table<'a>(fields: impl IntoIterator<Item = &'a Field>) -> String {
    let rows = fields
        .into_iter()
        .map(|field| format!("| {} | {} | {} |\n", name(field), holds(field.kind), field.doc));
    "| key | holds | meaning |\n|---|---|---|\n".to_owned() + &rows.collect::<String>()
}

fn holds(kind: Kind) -> String {
    let portable = |known: &[Constant]| code(known.iter().map(Constant::portable));
    match kind {
        Kind::Integer => "integer".to_owned(),
        Kind::Size => "size".to_owned(),
        Kind::Number => "number".to_owned(),
        Kind::Duration => "duration".to_owned(),
        Kind::Condition => "condition".to_owned(),
        Kind::Value => "value".to_owned(),
        Kind::Literal => "literal".to_owned(),
        Kind::Text => "text".to_owned(),
        Kind::Name => "new name".to_owned(),
        Kind::Handle(noun) => noun.to_owned(),
        Kind::Choice(words) if words == crate::os::Signal::NAMES => "signal, such as `SIGSEGV`".to_owned(),
        Kind::Choice(words) => code(words),
        Kind::Constant(known) => format!("{}, or an integer", portable(known)),
        Kind::Flags(known) => format!("any of {}, or integers", portable(known)),
        Kind::Statuses => "[status](#statuses), a list, `error`, `any`, or a map by back end".to_owned(),
        Kind::Null => "`null`".to_owned(),
        Kind::Steps => "steps".to_owned(),
        Kind::List(item) => format!("list of {}", holds(*item)),
        Kind::OneOrMany(item) => format!("{}, or a list", holds(*item)),
        Kind::Map(value) => format!("name → {}", holds(*value)),
        Kind::Fields(_) => "options".to_owned(),
        Kind::Declarations([]) => "names".to_owned(),
        Kind::Declarations(_) | Kind::Resources(_) => "names, or name → options".to_owned(),
        Kind::ByBackend(kind) => format!("{}, or a map by back end", holds(*kind)),
        Kind::Either(kinds) => kinds.iter().copied().map(holds).collect::<Vec<_>>().join("; or "),
    }
}
