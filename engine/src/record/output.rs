//! The scenario's text, within a scenario's limits, and the folder beside it.

use std::collections::HashSet;
use std::io;
use std::path::Path;

use super::call::{Background, Blob, RecordedCall, Store};
use super::scribe::{Files, Manner, Mark, Scribe};
use crate::limits;
use crate::report::{harmless, replace_file};
use crate::tree::{self, Owner, Written};
use crate::trials::Halt;

/// Gives each call to the function, until that returns false.
type Replay<'a> = &'a dyn Fn(&mut dyn FnMut(&RecordedCall) -> bool) -> io::Result<()>;

pub struct Source<'a> {
    pub introduction: String,
    pub warnings: Vec<String>,
    pub background: &'a Background,
    pub replay: Replay<'a>,
}

pub struct Summary {
    pub calls: u64,
    pub steps: usize,
    pub threads: usize,
    pub warnings: Vec<String>,
}

pub struct Document<'a> {
    path: &'a Path,
    text: String,
    files: Vec<(String, Blob)>,
    summary: Summary,
}

impl<'a> Document<'a> {
    /// Nothing if there is no call. How many calls fit shows only once their loops are folded, so it may take several tries.
    pub fn compose(source: Source, manner: Manner, path: &'a Path) -> Result<Option<Self>, Halt> {
        let mut most_calls = u64::MAX;
        loop {
            let mut scribe = Scribe::new(source.background, manner, Files::beside(path));
            let (mut calls, mut is_cut) = (0, false);
            let mut take = |call: &RecordedCall| {
                is_cut = calls == most_calls || !scribe.take(call);
                calls += u64::from(!is_cut);
                !is_cut
            };
            (source.replay)(&mut take)
                .map_err(|error| Halt::error(format_args!("cannot read the recording: {error}")))?;
            if calls == 0 {
                return Ok(None);
            }
            let draft = match scribe.finish() {
                Ok(draft) => draft,
                Err(steps) => {
                    most_calls = within(calls, steps as f64 / limits::STEPS as f64);
                    continue;
                }
            };
            let cut = is_cut
                .then(|| format!("only the first {calls} calls fit in a scenario, and the rest are missing"));
            let warnings = Vec::from_iter(source.warnings.iter().cloned().chain(cut).chain(draft.warnings));
            let written = tree::write(&draft.scenario);
            let text = header(&source.introduction, &warnings) + &with_marks(&written);
            let fullness = fullness(&text);
            if fullness > 1.0 {
                most_calls = within(calls, fullness);
                continue;
            }
            let named: HashSet<&str> =
                text.split(['/', ',', '}', '"', '\'', '\n']).filter(|it| Files::is_own(it)).collect();
            let files = draft.files.into_iter().filter(|(name, _)| named.contains(name.as_str())).collect();
            let threads = draft.scenario.threads.len() + usize::from(!draft.scenario.steps.is_empty());
            return Ok(Some(Self {
                path,
                files,
                summary: Summary { calls, steps: written.steps, threads, warnings },
                text,
            }));
        }
    }

    /// An earlier recording's files go, since they may hold data that this one is meant to leave out.
    pub fn save(self, store: &Store) -> Result<Summary, Halt> {
        let folder = Files::folder_beside(self.path);
        let save_files = || {
            for entry in std::fs::read_dir(&folder).into_iter().flatten() {
                let entry = entry?;
                if Files::is_own(&entry.file_name().to_string_lossy()) {
                    std::fs::remove_file(entry.path())?;
                }
            }
            _ = std::fs::remove_dir(&folder);
            self.files.iter().try_for_each(|(name, blob)| {
                std::fs::create_dir_all(&folder)
                    .and_then(|()| std::fs::write(folder.join(name), store.read(blob)?))
            })
        };
        let cannot_write = |path: &Path, error: io::Error| {
            Halt::error(format_args!("cannot write {}: {error}", path.display()))
        };
        replace_file(self.path, &self.text).map_err(|error| cannot_write(self.path, error))?;
        save_files().map_err(|error| cannot_write(&folder, error))?;
        Ok(self.summary)
    }
}

/// With some room to spare.
fn within(calls: u64, fullness: f64) -> u64 {
    (0.95 * calls as f64 / fullness) as u64
}

/// As a share of the nearest limit on a file. No node of YAML comes without one of these characters.
fn fullness(text: &str) -> f64 {
    let nodes =
        text.bytes().map(|byte| u64::from(b",[{\n".contains(&byte)) + u64::from(byte == b':')).sum::<u64>();
    (text.len() as f64 / limits::FILE_BYTES as f64).max(1.25 * nodes as f64 / limits::YAML_NODES as f64)
}

fn header(introduction: &str, warnings: &[String]) -> String {
    let lines =
        [introduction.to_owned()].into_iter().chain(warnings.iter().map(|it| format!("Warning: {it}.")));
    lines.map(|line| format!("# {}\n", harmless(&line))).collect()
}

fn with_marks(written: &Written) -> String {
    let mut text = String::with_capacity(written.text.len());
    // The lines inside a step that takes several are indented further.
    let mut marked_indent = None;
    for (line, owner) in written.text.lines().zip(&written.owners) {
        text += line;
        let mark = if let Owner::Step(origin) = owner { Mark::of(*origin) } else { None };
        let indent = line.len() - line.trim_start().len();
        match mark {
            Some(mark) if line[indent..].starts_with("- ") && marked_indent.is_none_or(|it| indent <= it) => {
                text.extend(["  # ", mark.comment()]);
                marked_indent = Some(indent);
            }
            Some(_) => {}
            None => marked_indent = None,
        }
        text.push('\n');
    }
    text
}
