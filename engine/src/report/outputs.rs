//! The reports that are asked for, and what is checked and cleared at their paths before anything is written there.

use std::fs::{self, File};
use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::file::{self, Format, RUNS_SIGNATURE, Unwritable, Wanted};
use super::{github, html, json, junit};

/// What to report, and where.
#[derive(Debug, Default)]
pub struct Options {
    pub json: Option<PathBuf>,
    pub junit: Option<PathBuf>,
    pub html: Option<PathBuf>,
    /// The step summary to add to. With one, annotations are printed too.
    pub github: Option<PathBuf>,
    /// Only a run has one, since it is not made from results.
    pub trace: Option<PathBuf>,
    /// Show PIDs and output as they come, in place of the output at a case's end.
    pub live: bool,
    /// A debugger has the terminal, so there is no progress bar.
    pub is_debugged: bool,
}

struct Output<'a> {
    flag: &'static str,
    path: &'a Path,
    /// What such a file's name usually ends with. None for one that is added to, and never replaced.
    extension: Option<&'static str>,
}

#[derive(PartialEq)]
enum Author {
    Run,
    Merge,
    Unknown,
}

impl Options {
    pub(super) fn files(&self) -> impl Iterator<Item = Wanted> {
        let formats: [(&Option<PathBuf>, Format, bool); _] = [
            (&self.json, json::write, false),
            (&self.junit, junit::write, false),
            (&self.html, html::write, false),
            (&self.github, github::write, true),
        ];
        let wanted = |(path, format, is_appended): (&Option<_>, _, _)| {
            Some(Wanted { path: path.clone()?, format, is_appended })
        };
        formats.into_iter().filter_map(wanted)
    }

    /// Held while a scenario's text is printed.
    pub(super) fn pause_commands(&self) -> Option<github::Pause> {
        self.github.is_some().then(github::Pause::begin)
    }

    fn outputs(&self) -> impl Iterator<Item = Output<'_>> {
        let outputs = [
            ("--json", &self.json, Some("json")),
            ("--junit", &self.junit, Some("xml")),
            ("--html", &self.html, Some("html")),
            ("--trace", &self.trace, Some("json")),
            ("--github-summary", &self.github, None),
        ];
        outputs
            .into_iter()
            .filter_map(|(flag, path, extension)| Some(Output { flag, path: path.as_deref()?, extension }))
    }

    /// Refuses two outputs with one path.
    pub fn check_distinct(&self) -> Result<(), String> {
        let mut taken: Vec<(PathBuf, String)> = Vec::new();
        for Output { flag, path, .. } in self.outputs().filter(|output| output.path != Path::new("/dev/null"))
        {
            let journal = (identity(&path.with_added_extension("journal")), format!("the journal of {flag}"));
            for (file, owner) in [(identity(path), flag.to_owned()), journal] {
                if let Some((_, other)) = taken.iter().find(|(known, _)| *known == file) {
                    return Err(format!("{other} and {owner} would both write {}", path.display()));
                }
                taken.push((file, owner));
            }
        }
        Ok(())
    }

    /// Finds a path that cannot be written while every file is still as it was.
    pub(super) fn check_writable(&self) -> Result<(), Unwritable> {
        let is_added_to = |output: &Output| output.extension.is_none() && output.path.is_file();
        for Output { path, .. } in self.outputs().filter(|output| !is_added_to(output)) {
            file::check_writable(path).map_err(|cause| Unwritable::new(path, cause))?;
        }
        Ok(())
    }

    /// The flag that would write to this file.
    pub fn writer_of(&self, file: &Path) -> Option<&'static str> {
        self.outputs().find(|output| is_same_file(output.path, file)).map(|output| output.flag)
    }

    /// The first output whose path holds a report that `run` wrote, with its flag.
    pub fn over_a_runs_report(&self) -> Option<(&'static str, &Path)> {
        let output = self.outputs().find(|output| author(output.path) == Author::Run)?;
        Some((output.flag, output.path))
    }

    /// So that a run that never starts leaves no earlier run's reports to be taken for its own.
    ///
    /// Only a file with the format's extension, or a report of `run` with none of another format's, can be one.
    /// The report that is still to be read stays.
    pub fn remove_earlier(&self, input: Option<&Path>) {
        for Output { path, extension, .. } in self.outputs().filter(|output| output.path.is_file()) {
            let has = |wanted: &str| path.extension().is_some_and(|found| found.eq_ignore_ascii_case(wanted));
            let is_stale = extension.is_some_and(|extension| match author(path) {
                Author::Merge => false,
                Author::Unknown => has(extension),
                Author::Run => has(extension) || !["json", "xml", "html"].into_iter().any(has),
            });
            if is_stale && !input.is_some_and(|input| is_same_file(input, path)) {
                // A link must still lead to its file, so that is only emptied.
                // One that cannot be changed cannot be replaced either, and that is reported.
                let _ = if path.is_symlink() { fs::write(path, "") } else { fs::remove_file(path) };
            }
        }
    }
}

pub fn is_same_file(left: &Path, right: &Path) -> bool {
    left.canonicalize().is_ok_and(|left| right.canonicalize().is_ok_and(|right| left == right))
}

/// The same for every spelling of a file, even one that does not exist yet.
fn identity(path: &Path) -> PathBuf {
    let whole = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let in_its_folder = || Some(whole.parent()?.canonicalize().ok()?.join(whole.file_name()?));
    whole.canonicalize().ok().or_else(in_its_folder).unwrap_or(whole)
}

fn author(path: &Path) -> Author {
    /// As much of a JSON report or a trace as shows whose it is, in any version.
    #[derive(Deserialize)]
    struct Outline {
        #[serde(default)]
        invocations: Vec<IgnoredAny>,
        #[serde(default)]
        merged: bool,
        #[serde(rename = "traceEvents")]
        trace_events: Option<IgnoredAny>,
    }
    if !path.is_file() {
        return Author::Unknown;
    }
    if ends_with(path, RUNS_SIGNATURE).unwrap_or(false) {
        return Author::Run;
    }
    let bytes = fs::read(path).unwrap_or_default();
    match serde_json::from_str::<Outline>(&encoding_rs::UTF_8.decode(&bytes).0) {
        Ok(outline) if outline.merged || outline.invocations.len() > 1 => Author::Merge,
        Ok(outline) if outline.invocations.len() == 1 || outline.trace_events.is_some() => Author::Run,
        _ => Author::Unknown,
    }
}

fn ends_with(path: &Path, ending: &str) -> std::io::Result<bool> {
    let (mut file, mut found) = (File::open(path)?, Vec::new());
    file.seek(SeekFrom::End(-(ending.len() as i64)))?;
    file.read_to_end(&mut found)?;
    Ok(found == ending.as_bytes())
}
