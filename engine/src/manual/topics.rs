//! What `help` says of an op, a key or a function, on a terminal.

use super::reference::holds;
use super::{functions, shipped};
use crate::api::types::HandleKind;
use crate::api::{Api, Direction, Function, Type, constants};
use crate::lowering::{Field, Kind, Op, STEP_KEYS};
use crate::ops::CATALOG;
use crate::ops::control::routines::{ROUTINE_KEYS, USE};
use crate::ops::declarations::declared_options;
use crate::plan::keys;

/// Each key, with what it is a key of.
fn every_key() -> impl Iterator<Item = (&'static Field, &'static str)> {
    let owners = [
        (STEP_KEYS, "any step"),
        (keys::FILE, "a file"),
        (keys::GROUP, "a group"),
        (ROUTINE_KEYS, "a routine"),
        (USE.beside, "`use`"),
    ];
    owners.into_iter().flat_map(|(keys, owner)| keys.iter().map(move |key| (key, owner)))
}

/// Every name that has an entry.
pub fn names() -> impl Iterator<Item = &'static str> {
    CATALOG.all().map(|op| op.name).chain(every_key().map(|(key, _)| key.name))
}

/// One for each thing that has the name: `assert` is both an op and a file's key.
pub fn entries(name: &str) -> Vec<String> {
    let op = CATALOG.short().find(|op| op.name == name).map(of_op);
    let function = CATALOG.direct.get(name).map(|op| of_function(op.name));
    let mut keys = Vec::from_iter(every_key().filter(|(key, _)| key.name == name));
    // A group declares resources just as a file does.
    keys.dedup_by_key(|(key, _)| key.doc);
    op.into_iter().chain(function).chain(keys.into_iter().map(|(key, owner)| of_key(key, owner))).collect()
}

fn of_op(op: &Op) -> String {
    let mut text = format!("The op `{}`: {}\n\nExample:\n  - {}\n", op.name, unlinked(op.doc), op.example);
    text += &field_list("Fields", op.fields);
    text += &field_list("Keys that go beside it", op.beside);
    let own_calls = op.calls.iter().filter(|function| !op.means.contains(function));
    let called = own_calls.map(|function| {
        let mut names = Vec::from_iter(function.description().spellings());
        names.dedup();
        names.join(", ")
    });
    text + &section("It calls one of", called.filter(|names| !names.is_empty()))
}

fn of_key(key: &Field, owner: &str) -> String {
    let text = format!(
        "The key `{}` of {owner}: {}\nIt holds: {}\n",
        key.name,
        unlinked(key.doc),
        unlinked(&holds(key.kind))
    );
    text + &match key.kind {
        Kind::Resources(fields) => field_list("Options", declared_options(fields)),
        Kind::Fields(fields)
        | Kind::Declarations(fields)
        | Kind::Map(&Kind::Fields(fields))
        | Kind::List(&Kind::Fields(fields)) => field_list("Options", fields),
        _ => String::new(),
    }
}

fn field_list<'a>(title: &str, fields: impl IntoIterator<Item = &'a Field>) -> String {
    let entry = |field: &Field| {
        let need = if field.is_required { "required; " } else { "" };
        unlinked(&format!("{} ({need}{})\n      {}", field.name, holds(field.kind), field.doc))
    };
    section(title, fields.into_iter().map(entry))
}

/// Nothing, if it has no entries.
fn section(title: &str, entries: impl Iterator<Item = String>) -> String {
    let lines: String = entries.map(|entry| format!("  {entry}\n")).collect();
    if lines.is_empty() { lines } else { format!("\n{title}:\n{lines}") }
}

/// `[text](page.md)` becomes `text`.
fn unlinked(markdown: &str) -> String {
    let parts = markdown
        .split_once("](")
        .and_then(|(before, rest)| Some((before.rsplit_once('[')?, rest.split_once(')')?.1)));
    match parts {
        Some(((before, text), after)) => format!("{before}{text}{}", unlinked(after)),
        None => markdown.to_owned(),
    }
}

fn of_function(name: &'static str) -> String {
    let description = Function::called(name).last().expect("it is a direct call's name").description();
    let api = description.api(description.vendor_of(name).expect("it is one of its names"));
    let width = description.parameters.iter().map(|it| it.name.len()).max().unwrap_or_default();
    let arguments =
        description.parameters.iter().map(|it| format!("{:width$}  {}", it.name, written_as(it.kind, api)));
    let example = match shipped::call_of(&Vec::from_iter(description.spellings())) {
        _ if description.parameters.is_empty() => format!("Example:\n  - {name}"),
        Some((arguments, place)) => {
            format!("Example, after the shipped {place}:\n  - {name}: {}", with_constants_of(api, &arguments))
        }
        None => {
            let names = Vec::from_iter(description.parameters.iter().map(|it| it.name));
            format!("Example, with a value to put in place of each name:\n  - {name}: [{}]", names.join(", "))
        }
    };
    format!("{}\n{example}\n{}", functions::entry_of(name), section("Write each argument as", arguments))
}

/// Either vendor's constants would do, but a mixture reads badly.
fn with_constants_of(api: Api, arguments: &str) -> String {
    let is_a_break = |letter: char| !letter.is_alphanumeric() && letter != '_';
    let respelled = |piece: &str| {
        let word = piece.trim_end_matches(is_a_break);
        let own = constants::find(word).and_then(|(_, member)| member.name_in(api));
        piece.replacen(word, own.unwrap_or(word), 1)
    };
    arguments.split_inclusive(is_a_break).map(respelled).collect()
}

fn written_as(kind: Type, api: Api) -> String {
    let text = match kind {
        Type::Number(_) | Type::Device | Type::Reserved => "a number, or an expression",
        Type::Descriptor => "a file, or a descriptor's number",
        Type::Status => "a status's name, or its number",
        Type::Enum(enumeration) => {
            let names = enumeration.members.iter().filter_map(|member| member.name_in(api));
            let joined = if enumeration.is_flags { ", joined by `|`" } else { "" };
            return format!("a number, or by name{joined}: {}", first_few(names));
        }
        Type::Handle(HandleKind::Stream) => "a stream's name, `default`, `per_thread` or `legacy`",
        Type::Handle(kind) => return format!("the name of one {}, or `null`", kind.noun()),
        Type::Struct(kind) => {
            let named = kind.fields().iter().filter(|field| !field.is_padding() && !field.is_anonymous());
            return format!(
                "a map of fields, where one that is left out is zero: {}",
                first_few(named.map(|it| it.c_name(api)))
            );
        }
        Type::Address | Type::Bytes(..) => "a buffer's name, perhaps with `+ OFFSET`, or `null`",
        Type::Pointer { direction: Direction::Inout, to, .. } if to.as_struct().is_none() => {
            "a name that `let` has set, which the call changes"
        }
        Type::Pointer { direction: Direction::Out, .. }
        | Type::List { direction: Direction::Out, .. }
        | Type::Buffer(..)
        | Type::Lent { .. }
        | Type::Chars(_)
        | Type::Pitched(_) => "a new name for what the call gives, or `null`",
        Type::Pointer { to, .. } => return written_as(*to, api),
        Type::List { of, .. } | Type::Array(of, _) => {
            return format!("a list, with each item as {}", written_as(*of, api));
        }
        Type::HeldBy(_) => "a value of the attribute's type",
        Type::Text | Type::KernelName | Type::DataPath => "text",
        Type::ImagePath | Type::Image => {
            "a map such as `{builtin: empty}`, `{source: FILE}` or `{binary: FILE}`"
        }
        Type::HostStub => "a kernel that is declared with `via: registered`",
        Type::AnyKernel => "a kernel's name",
        Type::Symbol => "`KERNEL.VARIABLE`, for a kernel that is declared with `via: registered`",
        Type::KernelArguments(_) => "a list of the kernel's arguments, or `null`",
        Type::LaunchExtra(_) => "`{packed: [ARGUMENTS]}`, or `null`",
        Type::HostFunction | Type::StreamCallback => "`{steps: […]}`",
        Type::CallbackData(_) => "`null`",
    };
    text.to_owned()
}

fn first_few<'a>(names: impl Iterator<Item = &'a str>) -> String {
    const SHOWN: usize = 8;
    let names = Vec::from_iter(names.filter(|name| !name.is_empty()));
    let rest = if names.len() > SHOWN { format!(" and {} more", names.len() - SHOWN) } else { String::new() };
    names[..names.len().min(SHOWN)].join(", ") + &rest
}
