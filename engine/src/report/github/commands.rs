//! Workflow commands, which GitHub's runner reads from standard output.

use std::hash::{BuildHasher, RandomState};
use std::io::Write;
use std::path::Path;
use std::sync::LazyLock;

use crate::outcome::{CaseResult, Verdict, Warning};
use crate::report::terminal::{abridged, counted, harmless};

/// GitHub shows this many errors for a step, and as many warnings.
const MOST_OF_A_LEVEL: usize = 10;
const MESSAGE_LINES: usize = 5;

/// The command that ends a pause. No scenario can know it.
static RESUME: LazyLock<String> = LazyLock::new(|| format!("resume-{:016x}", RandomState::new().hash_one(0)));

/// While it lives, GitHub takes no line of a scenario's messages or output for a command.
pub struct Pause(());

impl Pause {
    pub fn begin() -> Self {
        print(&pause());
        Self(())
    }
}

impl Drop for Pause {
    fn drop(&mut self) {
        print(&resume());
    }
}

fn pause() -> String {
    format!("::stop-commands::{}\n", *RESUME)
}

fn resume() -> String {
    format!("::{}::\n", *RESUME)
}

fn print(text: &str) {
    // A reader that has left must not change the exit code.
    let _ = std::io::stdout().write_all(text.as_bytes());
}

/// Cases that went wrong on one line share an annotation, so that one matrix cannot use them all up.
#[derive(Default)]
pub struct Annotations(Vec<Annotation>);

struct Annotation {
    level: &'static str,
    file: Option<String>,
    line: Option<usize>,
    /// Of the first case.
    title: String,
    message: String,
    other_cases: usize,
}

impl Annotations {
    pub fn add(&mut self, result: &CaseResult, platform: &str) {
        let level = match result.verdict {
            Verdict::Flaky => "warning",
            verdict if verdict.went_wrong() => "error",
            _ => return,
        };
        let (file, line) = match &result.location {
            Some(location) => (&location.file, Some(location.line)),
            None => (&result.heading.file, None),
        };
        let place = (level, Some(file), line);
        if let Some(same) =
            self.0.iter_mut().find(|other| (other.level, other.file.as_ref(), other.line) == place)
        {
            same.other_cases += 1;
        } else if self.has_room_for(level) {
            let title = harmless(&format!("{}: {} on {platform}", result.verdict.name(), result.heading.id));
            let mut lines = abridged(&result.message, MESSAGE_LINES);
            lines.extend(result.rerun.iter().map(|line| format!("rerun: {}", harmless(line))));
            let (file, message) = (Some(file.clone()), lines.join("\n"));
            self.0.push(Annotation { level, file, line, title, message, other_cases: 0 });
        }
    }

    pub fn add_warning(&mut self, warning: &Warning) {
        if self.has_room_for("warning") {
            let (file, line) = warning.location.as_ref().map(|at| (at.file.clone(), at.line)).unzip();
            let (title, message) = ("tests less than it seems to".to_owned(), harmless(&warning.to_string()));
            self.0.push(Annotation { level: "warning", file, line, title, message, other_cases: 0 });
        }
    }

    fn has_room_for(&self, level: &str) -> bool {
        self.0.iter().filter(|other| other.level == level).count() < MOST_OF_A_LEVEL
    }

    /// For use during a [`Pause`].
    pub fn print(&self) {
        if !self.0.is_empty() {
            let commands: String = self.0.iter().map(Annotation::command).collect();
            print(&format!("{}{commands}{}", resume(), pause()));
        }
    }
}

impl Annotation {
    fn command(&self) -> String {
        let file = self
            .file
            .as_ref()
            .map(|file| format!("file={},", property(&in_workspace(file))))
            .unwrap_or_default();
        let line = self.line.map(|line| format!("line={line},")).unwrap_or_default();
        let others = match self.other_cases {
            0 => String::new(),
            count => format!(", and {}", counted(count, "more case")),
        };
        let title = property(&(self.title.clone() + &others));
        format!("::{} {file}{line}title={title}::{}\n", self.level, data(&self.message))
    }
}

/// GitHub finds a file by its path in the repository, whichever folder the step ran in.
fn in_workspace(file: &str) -> String {
    let relative = || {
        let workspace = std::fs::canonicalize(std::env::var_os("GITHUB_WORKSPACE")?).ok()?;
        Path::new(file).canonicalize().ok()?.strip_prefix(workspace).ok().map(crate::span::with_slashes)
    };
    relative().unwrap_or_else(|| file.to_owned())
}

fn data(text: &str) -> String {
    text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}
