//! What goes wrong on a bad day, and the verdict, exit code and report that each fault must get.
//!
//! Every run here is [`Watched`], so each test also shows that no process is left.

mod machine;
mod runtime;
mod stopping;

use std::process::Command;

use crate::support::Folder;
use crate::test_libraries::FaultyRuntime;
use crate::watched::Watched;

/// A scenario, as `case.yaml` in a folder of its own.
struct Case(Folder);

impl Case {
    fn new(scenario: &str) -> Self {
        let folder = Folder::new();
        folder.write("case.yaml", scenario);
        Self(folder)
    }

    fn on_cpu(&self) -> Command {
        self.0.runner(["run", "case.yaml", "--backend", "cpu"])
    }

    fn with_faults(&self, faults: &str) -> Command {
        let mut command = FaultyRuntime::runner(faults, ["run", "case.yaml"]);
        command.current_dir(self.0.path(""));
        command
    }
}

/// A run that has ended with this exit code, and has said this.
#[track_caller]
fn ended(command: &Command, code: i32, text: &str) -> Watched {
    let mut run = Watched::start(command);
    run.finish().exits(code).says(text);
    run
}
