//! The engine's own part in file steps: checking a path, hashing a file, and explaining a file call's failure.

use std::fs::File;
use std::io::{self, ErrorKind, Read};

use super::data::Fnv;
use super::thread::{Outcome, Thread};
use crate::api::{Backend, Function, Returned, Status};
use crate::expr::{Expr, Template};
use crate::os::files;
use crate::program::{Argument, Call};

/// Fails the step if the path leads where the case may not go.
pub fn check_path(thread: &Thread, path: &str) -> Outcome {
    let scratch = thread.case().scratch.expect("a program with data paths is given a scratch folder");
    thread.program().data_paths.check(path, scratch).map_err(|refusal| thread.fail(refusal))
}

/// Of the whole file, or else of its first `size` bytes.
#[inline(never)]
pub fn hash_file(thread: &Thread, path: &Template, size: Option<&Expr>) -> Outcome<u64> {
    const BLOCK_BYTES: usize = 64 << 10;
    let mut name = String::new();
    thread.render(path, &mut name)?;
    check_path(thread, &name)?;
    let size = size.map(|size| thread.evaluate_signed(size)).transpose()?;
    let unreadable = |error: io::Error| thread.fail(format!("cannot read {name:?}: {error}"));
    let mut file = File::open(&name).map_err(unreadable)?.take(size.unwrap_or(i64::MAX).max(0) as u64);
    let (mut hash, mut total, mut block) = (Fnv::EMPTY, 0, vec![0; BLOCK_BYTES]);
    loop {
        thread.unless_aborted()?;
        match file.read(&mut block) {
            Ok(0) => break,
            Ok(count) => (hash, total) = (hash.add(&block[..count]), total + count as i64),
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            Err(error) => return Err(unreadable(error)),
        }
    }
    match size {
        Some(size) if total < size => Err(thread.fail(format!("{name:?} has {total} bytes, not {size}"))),
        _ if total == 0 => Err(thread.fail(format!("the hash covers no byte of {name:?}"))),
        _ => Ok(hash.0),
    }
}

/// What to add to the message about a status that was not expected. Nothing for most calls.
///
/// `path` is the text of the first argument.
pub fn hint(backend: Backend, call: &Call, Returned { status, value }: Returned, path: &str) -> String {
    match (call.function(), status, &call.arguments[..]) {
        (Some(Function::Open), Status::EINVAL, [_, Argument::Named(flags, _), _])
            if flags & files::DIRECT.0 as u64 != 0 =>
        {
            format!(
                "\nhint: the file system seems to refuse O_DIRECT for {path:?}; pick another disk with --scratch DIR"
            )
        }
        (Some(Function::Open), ..) => format!("\nthe path is {path:?}"),
        (Some(Function::FileHandleRegister), Status::FILE_HANDLE_NOT_REGISTERED, _)
            if backend == Backend::Cuda
                && let Some(database) = files::missing_device_database() =>
        {
            format!(
                "\nhint: cuFile looks up the file's disk in {database}, which is missing or empty here; \
                     in a container, mount the host's /run/udev"
            )
        }
        (_, Status::FILE_RUNTIME_ERROR, _) if value != 0 => {
            format!("\nthe runtime's status is {}", Status(value as i32).describe(backend))
        }
        _ => String::new(),
    }
}
