//! The commands that give a new user files to start from: `init` and `examples`.

use std::fs::{self, File};
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use clap::Args;

use super::ending::{Ended, cannot_write, print};
use super::shell;
use crate::manual::{schema, shipped};
use crate::outcome::{Exit, counted};

#[derive(Args)]
pub struct InitOptions {
    /// The folder to write to, which is made if it is missing [default: the current one]
    #[arg(value_name = "DIR")]
    folder: Option<PathBuf>,
}

pub fn init(options: &InitOptions) -> Ended {
    let folder = options.folder.clone().unwrap_or_default();
    let (first, schema_path) = (folder.join("first.yaml"), folder.join("scenario.schema.json"));
    for (path, text) in [(&first, shipped::FIRST), (&schema_path, &schema::scenario())] {
        match write_new(path, text)? {
            Written::Now => print(format_args!("Wrote {}\n", path.display())),
            Written::Before | Written::Otherwise => {
                print(format_args!("Kept {}, which was there already\n", path.display()))
            }
        }?;
    }
    print(format_args!("Next: scenario-runner run {}\n", shell::quoted(first.as_os_str())))
}

#[derive(Args)]
pub struct ExamplesOptions {
    /// Write the files to this folder, in place of listing them; a file that is there already is kept
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Write the scripts for GitHub Actions, Slurm and git bisect, in place of the scenarios
    #[arg(long, requires = "out")]
    recipes: bool,
}

pub fn examples(options: &ExamplesOptions) -> Ended {
    let Some(folder) = &options.out else { return print(shipped::listing()) };
    let mut written = 0;
    for (name, text) in if options.recipes { shipped::recipes() } else { shipped::files() } {
        let path = folder.join(name);
        match write_new(&path, &text)? {
            Written::Now => written += 1,
            Written::Before => {}
            Written::Otherwise => {
                _ = print(format_args!("Kept {}, which differs from the shipped file\n", path.display()))?
            }
        }
    }
    print(format_args!("Wrote {} to {}\n", counted(written, "file"), folder.display()))?;
    if options.recipes {
        return Ok(Exit::Success);
    }
    print(format_args!("Next: scenario-runner run {}\n", shell::quoted(folder.join("quick").as_os_str())))
}

enum Written {
    Now,
    /// The file was there, with this text.
    Before,
    /// Something else was there, and still is.
    Otherwise,
}

fn write_new(path: &Path, text: &str) -> Result<Written, Exit> {
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(folder).map_err(|error| cannot_write(folder, &error))?;
    match File::create_new(path) {
        Ok(mut file) => file.write_all(text.as_bytes()).map(|()| Written::Now).map_err(|error| {
            // Half a file would be kept by the next try.
            let _ = fs::remove_file(path);
            cannot_write(path, &error)
        }),
        Err(error) if error.kind() != ErrorKind::AlreadyExists => Err(cannot_write(path, &error)),
        Err(_) if path.is_file() && fs::read(path).is_ok_and(|there| there == text.as_bytes()) => {
            Ok(Written::Before)
        }
        Err(_) => Ok(Written::Otherwise),
    }
}
