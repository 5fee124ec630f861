//! Ops that open files, and register them and buffers with hipFile or cuFile.

mod file;
mod transfers;

use self::file::{FILE, File};
use crate::api::Function;
use crate::api::StructKind;
use crate::api::constants::file_handle_type;
use crate::expr::{self, Expr, Scalar, Type};
use crate::lowering::{Emit, Family, Field, Fields, Kind, Lowering, Op};
use crate::ops::common::BUFFER;
use crate::os::files::{self, OpenFlag};
use crate::program::Argument;
use crate::program::CValue;
use crate::scope::{Column, ResourceKind};
use crate::span::Checked;

const FLAG_NAMES: [&str; 8] =
    ["read", "write", "create", "exclusive", "truncate", "append", "sync", "direct"];
/// For the names after `read` and `write`, which make one access mode between them.
const FLAGS: [OpenFlag; 6] =
    [files::CREATE, files::EXCLUSIVE, files::TRUNCATE, files::APPEND, files::SYNC, files::DIRECT];
const PERMISSIONS: u64 = 0o644;

pub const OPEN: Op = Op {
    name: "open",
    doc: "Opens a file. After a failure, the name holds the descriptor -1.",
    example: "open: {name: log, path: \"log-${thread}.bin\", flags: [write, create, direct]}",
    fields: &[
        Field::required("name", Kind::Name, "The file's name in later steps."),
        Field::required(
            "path",
            Kind::Text,
            "The file's path, relative to the scratch folder that the runner creates for the case.",
        ),
        Field::optional(
            "flags",
            Kind::OneOrMany(&Kind::Either(&[Kind::Choice(&FLAG_NAMES), Kind::Integer])),
            "How to open the file. The default is `read`. `direct` is `O_DIRECT`.",
        ),
    ],
    calls: &[Function::Open],
    lower: open,
    ..Op::PLAIN
};

pub static FAMILY: Family = Family {
    title: "Files",
    ops: &[
        OPEN,
        Op {
            name: "close",
            doc: "Closes a file, without deregistering it. The name keeps the old descriptor, so that you \
                  can test its use afterwards.",
            example: "close: f",
            fields: &[FILE],
            calls: &[Function::Close],
            lower: |lowering, fields| {
                let file = File::read(lowering, fields)?;
                lowering.resources().call_to_destroy(
                    Function::Close,
                    file.descriptor().into(),
                    file.0.as_ref(),
                );
                Ok(())
            },
            ..Op::PLAIN
        },
        Op {
            name: "truncate",
            doc: "Sets a file's length.",
            example: "truncate: {file: f, size: 4097}",
            fields: &[FILE, Field::required("size", Kind::Size, "The size, in bytes.")],
            calls: &[Function::Truncate],
            lower: |lowering, fields| {
                let (file, size) =
                    (File::read(lowering, fields)?, lowering.read().value(&fields["size"], Type::Integer)?);
                lowering.call(Function::Truncate, [file.descriptor().into(), size.into()]);
                Ok(())
            },
            ..Op::PLAIN
        },
        Op {
            name: "open_driver",
            doc: "Opens the driver of hipFile or cuFile. Without this step, the library opens its driver at \
                  the first registration.",
            example: "open_driver",
            calls: &[Function::FileDriverOpen],
            lower: |lowering, _| call_file_library(lowering, Function::FileDriverOpen, []),
            ..Op::PLAIN
        },
        Op {
            name: "close_driver",
            doc: "Closes the driver of hipFile or cuFile.",
            example: "close_driver",
            calls: &[Function::FileDriverClose],
            lower: |lowering, _| call_file_library(lowering, Function::FileDriverClose, []),
            ..Op::PLAIN
        },
        Op {
            name: "register_file",
            doc: "Registers an open file with hipFile or cuFile. Later reads and writes of the file use the \
                  handle that this returns.",
            example: "register_file: f",
            fields: &[FILE, Field::OUT],
            calls: &[Function::FileHandleRegister],
            lower: |lowering, fields| {
                let file = File::read(lowering, fields)?;
                let handle =
                    lowering.names().output(fields, file.0.as_ref().map(|it| it.place(Column::Companion)))?;
                let given = [
                    ("type", lowering.named(&file_handle_type::DESCRIPTOR)),
                    ("handle.fd", file.descriptor().into()),
                ];
                let description =
                    CValue::described_struct(StructKind::FileDescription, lowering.release(), given);
                let description = Argument::Reference(Box::new(description));
                call_file_library(lowering, Function::FileHandleRegister, [handle, description])
            },
            ..Op::PLAIN
        },
        Op {
            name: "deregister_file",
            doc: "Undoes `register_file`. The call returns no status. The name keeps the old handle, so that \
                  you can test its use afterwards.",
            example: "deregister_file: f",
            fields: &[FILE],
            calls: &[Function::FileHandleDeregister],
            lower: |lowering, fields| {
                let handle = File::read(lowering, fields)?.handle();
                call_file_library(lowering, Function::FileHandleDeregister, [handle.into()])
            },
            ..Op::PLAIN
        },
        Op {
            name: "register_buffer",
            doc: "Registers a buffer with hipFile or cuFile.",
            example: "register_buffer: dev",
            fields: &[
                BUFFER,
                transfers::SIZE,
                Field::optional("flags", Kind::Integer, "The call's flags. The default is 0."),
            ],
            calls: &[Function::FileBufRegister],
            lower: |lowering, fields| {
                let buffer = lowering.names().buffer(&fields["buffer"])?;
                let size = lowering.names().size(fields, &[&buffer])?;
                let flags = fields.map("flags", |node| lowering.read().encoded(node, Scalar::I32))?;
                let arguments = [buffer.address(), size, flags.unwrap_or(Expr::Constant(0))];
                call_file_library(lowering, Function::FileBufRegister, arguments.map(Argument::from))
            },
            ..Op::PLAIN
        },
        Op {
            name: "deregister_buffer",
            doc: "Undoes `register_buffer`.",
            example: "deregister_buffer: dev",
            fields: &[BUFFER],
            calls: &[Function::FileBufDeregister],
            lower: |lowering, fields| {
                let address = lowering.names().buffer(&fields["buffer"])?.address();
                call_file_library(lowering, Function::FileBufDeregister, [address.into()])
            },
            ..Op::PLAIN
        },
        transfers::READ,
        transfers::WRITE,
    ],
};

/// cuFile writes its log into the working folder, so even a call that names no file needs one.
fn call_file_library(
    lowering: &mut Lowering,
    function: Function,
    arguments: impl Into<Vec<Argument>>,
) -> Checked<()> {
    lowering.paths.use_scratch_folder(lowering.emitter.scope());
    lowering.call(function, arguments);
    Ok(())
}

fn open(lowering: &mut Lowering, fields: &Fields) -> Checked<()> {
    let path = Argument::Path(lowering.paths.read(lowering.emitter.read(), &fields["path"])?);
    let flags = open_flags(lowering, fields)?;
    let file = lowering.resources().create(fields, ResourceKind::File)?;
    let then = lowering.collect(|lowering| {
        lowering.set(file.place(Column::Live), Expr::Constant(1));
        Ok(())
    });
    let call = lowering
        .call(Function::Open, [path, flags, Argument::Named(PERMISSIONS, format!("0{PERMISSIONS:o}"))]);
    (call.returned, call.then) = (Some(file.place(Column::Handle)), then);
    Ok(())
}

fn open_flags(lowering: &mut Lowering, fields: &Fields) -> Checked<Argument> {
    let (mut is_named, mut raw) = ([false; FLAG_NAMES.len()], 0);
    for word in
        fields.map("flags", |node| lowering.read().words(node, "a name or an integer"))?.unwrap_or_default()
    {
        let word = word.excerpt();
        if let Some(position) = FLAG_NAMES.iter().position(|name| *name == word.text) {
            is_named[position] = true;
        } else if expr::is_name(word.text) {
            return lowering.read().unknown_word(word, "flag", &FLAG_NAMES).or_an_integer().into();
        } else {
            let value = lowering.read().typed(word)?.into_type(Type::Integer, word)?;
            let bits = lowering.read().encode(value, Scalar::U32, word)?.as_constant();
            raw |= bits.ok_or_else(|| word.fault("a file's flags must be known before the run"))?;
        }
    }
    let [reads, writes, others @ ..] = is_named;
    let others = FLAGS.into_iter().zip(others).filter_map(|(flag, is_named)| is_named.then_some(flag));
    let named: Vec<_> = [access_mode(reads, writes)].into_iter().chain(others).collect();
    let spellings = named.iter().map(|(_, spelling)| (*spelling).to_owned());
    let spellings: Vec<_> = spellings.chain((raw != 0).then(|| format!("{raw:#x}"))).collect();
    Ok(Argument::Named(named.iter().fold(raw, |bits, (flag, _)| bits | *flag as u64), spellings.join(" | ")))
}

/// Every C library numbers these alike.
fn access_mode(reads: bool, writes: bool) -> OpenFlag {
    match (reads, writes) {
        (true, true) => (2, "O_RDWR"),
        (false, true) => (1, "O_WRONLY"),
        (_, false) => (0, "O_RDONLY"),
    }
}
