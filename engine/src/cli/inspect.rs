//! The commands that plan cases and run none: `check`, `list` and `explain`.

use std::sync::{Arc, OnceLock};

use super::options::SuiteOptions;
use super::{Ended, complain, counted, print};
use crate::outcome::Exit;
use crate::plan::Suite;
use crate::probe::Kernels;
use crate::program::{BuildError, Built, Compiler, Image, NoCompiler};
use crate::tools;

/// Remembers that it could not compile, which planning alone lets pass.
struct Witness<C> {
    compiler: C,
    unavailable: OnceLock<String>,
}

impl<C: Compiler> Compiler for Witness<C> {
    fn build(&self, image: &Image) -> Result<Arc<Built>, BuildError> {
        self.compiler.build(image).inspect_err(|error| {
            if let BuildError::Unavailable(cause) = error {
                self.unavailable.get_or_init(|| cause.clone());
            }
        })
    }
}

/// Calls `show` once every case has been checked in full, its own kernels included.
fn with_checked(options: &SuiteOptions, show: impl FnOnce(&Suite) -> Ended) -> Ended {
    let (settings, machine) = (options.settings(), options.runtime.machine()?);
    let compiler = Witness { compiler: Kernels::new(&machine), unavailable: OnceLock::new() };
    let suite = options.suite(&machine, &compiler, &settings)?;
    match compiler.unavailable.get() {
        Some(cause) => Err(complain(Exit::Error, cause)),
        None => show(&suite),
    }
}

pub fn check(options: &SuiteOptions) -> Ended {
    with_checked(options, |suite| {
        let (cases, files) = (counted(suite.headings.len(), "case"), counted(suite.file_count(), "file"));
        print(format_args!("{cases} in {files}: valid for {}\n", suite.headings[0].backend))
    })
}

pub fn explain(options: &SuiteOptions) -> Ended {
    with_checked(options, |suite| {
        for index in 0..suite.headings.len() {
            let case = suite.case(index).map_err(|cause| complain(Exit::Usage, cause))?;
            print(format_args!("{}{}", if index == 0 { "" } else { "\n" }, tools::explain::explain(&case)))?;
        }
        Ok(Exit::Success)
    })
}

pub fn list(options: &SuiteOptions) -> Ended {
    let (settings, machine) = (options.settings(), options.runtime.machine()?);
    let suite = options.suite(&machine, &NoCompiler, &settings)?;
    print(suite.headings.iter().map(|heading| format!("{}\n", heading.id)).collect::<String>())
}
