//! The flags of `run --debug`.

use std::collections::BTreeSet;
use std::path::Path;

use clap::Args;

use super::ending::complain;
use super::options::{Words, refuse_several_cases, words};
use crate::api::Backend;
use crate::os;
use crate::outcome::Exit;
use crate::plan::Suite;
use crate::program::{Case, Runtime};
use crate::report::is_same_file;
use crate::span::{Location, with_slashes};
use crate::supervisor::Debugger;

#[derive(Args)]
#[command(next_help_heading = "Debugging")]
pub struct DebugOptions {
    /// Open one case in a debugger, with no timeout; it stops at a crash, or at the step that fails
    #[arg(long, conflicts_with_all = ["wrap", "timeout", "retries"])]
    pub debug: bool,
    /// Also stop before each step on this line; may be repeated
    #[arg(long = "break", value_name = "[FILE:]LINE", requires = "debug", value_parser = breakpoint)]
    breaks: Vec<Breakpoint>,
    /// gdb or one of its forks, with any arguments [default: rocgdb or cuda-gdb for a GPU if installed, else gdb]
    #[arg(long, value_name = "COMMAND", requires = "debug", value_parser = words)]
    debugger: Option<Words>,
}

#[derive(Clone)]
struct Breakpoint {
    /// The case's own, if there is none.
    file: Option<String>,
    line: usize,
}

fn breakpoint(text: &str) -> Result<Breakpoint, &'static str> {
    let (file, line) =
        text.rsplit_once(':').map_or((None, text), |(file, line)| (Some(file.to_owned()), line));
    Ok(Breakpoint {
        file,
        line: line.parse().map_err(|_| "write a line's number, such as 12 or common.yaml:12")?,
    })
}

impl DebugOptions {
    pub fn debugger(&self, suite: &Suite, runtime: &Runtime) -> Result<Option<Debugger>, Exit> {
        if !self.debug || suite.headings.is_empty() {
            return Ok(None);
        }
        if let Some(reason) = os::WHY_NO_DEBUGGER {
            return Err(complain(Exit::Usage, format_args!("--debug cannot work here: {reason}")));
        }
        if let [first, _, ..] = &suite.headings[..] {
            return Err(refuse_several_cases("--debug", suite, Some(first.id.clone())));
        }
        let case = suite.case(0).map_err(|cause| complain(Exit::Usage, cause))?;
        let breaks = self.breaks.iter().map(|breakpoint| breakpoint.place_in(&case));
        let breaks = breaks.collect::<Result<_, _>>().map_err(|fault| complain(Exit::Usage, fault))?;
        let command = match &self.debugger {
            Some(given) => given.split.clone(),
            None => vec![installed_debugger(runtime)?.to_owned()],
        };
        Ok(Some(Debugger { command, breaks }))
    }
}

/// A vendor's own can also stop in a kernel.
fn installed_debugger(runtime: &Runtime) -> Result<&'static str, Exit> {
    let candidates = match runtime.backend {
        Backend::Hip if runtime.has_real_gpus() => ["rocgdb", "gdb"],
        Backend::Hip => ["gdb", "rocgdb"],
        Backend::Cuda => ["cuda-gdb", "gdb"],
        Backend::Cpu => ["gdb", "rocgdb"],
    };
    candidates.into_iter().find(|name| os::find_program(Path::new(name)).is_some()).ok_or_else(|| {
        let names = candidates.join(" or ");
        complain(
            Exit::Error,
            format_args!("--debug needs {names} on the PATH; install one, or name it with --debugger"),
        )
    })
}

impl Breakpoint {
    fn place_in(&self, case: &Case) -> Result<Location, String> {
        let path = match &self.file {
            None => case.sources.file(0).path.as_path(),
            Some(name) => case
                .sources
                .paths()
                .find(|path| path.ends_with(name) || is_same_file(path, Path::new(name)))
                .ok_or_else(|| format!("--break: the case has no file {name}"))?,
        };
        let wanted = Location { file: with_slashes(path), line: self.line };
        let places = case.program.sites.iter().map(|site| case.sources.location(site.span));
        let lines: BTreeSet<_> = places.filter(|it| it.file == wanted.file).map(|it| it.line).collect();
        if lines.contains(&self.line) || case.unmet.is_some() {
            return Ok(wanted);
        }
        let nearest = lines.iter().min_by_key(|line| line.abs_diff(self.line));
        let hint = nearest.map(|line| format!("; the nearest is on line {line}")).unwrap_or_default();
        Err(format!("--break: this case has no step that starts at {wanted}{hint}"))
    }
}
