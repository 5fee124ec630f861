//! Report files. Each is whole at every moment, and never left over from an earlier run.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use super::journal::Journal;
use crate::interrupt::Temporary;
use crate::outcome::{CaseHeading, CaseResult, Invocation, Tally, Verdict};

/// The last line of a JUnit report or an HTML page that `run` wrote.
pub const RUNS_SIGNATURE: &str = "<!-- Written by scenario-runner run. -->\n";

/// Writes a whole report.
pub type Format = fn(&Contents, &mut dyn Write) -> io::Result<()>;

/// A report that was asked for.
pub struct Wanted {
    /// As the user named it.
    pub path: PathBuf,
    pub format: Format,
    /// Others write to the file too, so it only gets the final report, at its end.
    pub is_appended: bool,
}

/// What a report is made from.
pub struct Contents<'a> {
    /// A case's `invocation` is a position in these.
    pub invocations: &'a [Invocation],
    pub tally: &'a Tally,
    source: Source<'a>,
}

enum Source<'a> {
    /// A run's cases. Those that are not in the journal are `not_run`.
    Run(&'a [CaseHeading], Option<&'a Journal>),
    /// Cases that were read from JSON reports.
    Read(&'a [CaseResult]),
}

impl<'a> Contents<'a> {
    pub fn merged(invocations: &'a [Invocation], tally: &'a Tally, cases: &'a [CaseResult]) -> Self {
        Self { invocations, tally, source: Source::Read(cases) }
    }

    pub fn is_merged(&self) -> bool {
        matches!(self.source, Source::Read(_))
    }

    /// None in the report of a run, which never has them all in memory.
    pub fn merged_cases(&self) -> &'a [CaseResult] {
        match self.source {
            Source::Run(..) => &[],
            Source::Read(cases) => cases,
        }
    }

    /// Ends a report in XML or HTML, so that `merge` can tell it from one of its own.
    pub fn sign(&self, out: &mut dyn Write) -> io::Result<()> {
        out.write_all(if self.is_merged() { "" } else { RUNS_SIGNATURE }.as_bytes())
    }

    /// Every case in order, read one at a time.
    pub fn cases(&self) -> impl Iterator<Item = io::Result<CaseResult>> {
        let count = match self.source {
            Source::Run(headings, _) => headings.len(),
            Source::Read(cases) => cases.len(),
        };
        (0..count).map(|case| match self.source {
            Source::Run(headings, journal) => journal
                .and_then(|journal| journal.read(case))
                .unwrap_or_else(|| Ok(CaseResult::not_run(&headings[case]))),
            Source::Read(cases) => Ok(cases[case].clone()),
        })
    }
}

#[derive(Debug)]
pub struct Unwritable {
    path: PathBuf,
    cause: io::Error,
    /// The journal that was kept in its place.
    journal: Option<PathBuf>,
}

impl Unwritable {
    pub fn new(path: &Path, cause: io::Error) -> Self {
        Self { path: path.to_owned(), cause, journal: None }
    }
}

impl std::fmt::Display for Unwritable {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "cannot write {}: {}", self.path.display(), self.cause)?;
        match &self.journal {
            Some(journal) => write!(formatter, "; the results that were saved are in {}", journal.display()),
            None => Ok(()),
        }
    }
}

struct ReportFile {
    path: PathBuf,
    format: Format,
    target: Target,
}

pub enum Target {
    /// With links followed, so that replacing the file keeps them.
    Regular(PathBuf),
    /// A pipe or a device, such as `/dev/stdout`. It must not be replaced, and gets only the final report.
    Stream(File),
}

impl Target {
    pub fn open(path: &Path) -> io::Result<Self> {
        match fs::metadata(path) {
            Ok(found) if found.is_file() => fs::canonicalize(path).map(Self::Regular),
            Ok(_) => File::options().write(true).open(path).map(Self::Stream),
            Err(_) => std::path::absolute(path).map(Self::Regular),
        }
    }

    pub fn write(&self, contents: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
        let write_to = |file: &File| {
            let mut out = BufWriter::new(file);
            contents(&mut out)?;
            out.flush()
        };
        let path = match self {
            Self::Regular(path) => path,
            Self::Stream(stream) => return write_to(stream),
        };
        let (file, partial) = Temporary::file_in(path.parent().unwrap_or(path))?;
        write_to(&file)?;
        file.sync_all()?;
        drop(file);
        fs::rename(partial.path(), path)
    }
}

/// Changes nothing. A pipe is not opened, since its reader would take that for the whole report.
pub fn check_writable(path: &Path) -> io::Result<()> {
    match fs::metadata(path) {
        Ok(found) if found.is_dir() => Err(io::ErrorKind::IsADirectory.into()),
        Ok(found) if !found.is_file() => Ok(()),
        _ => match Target::open(path)? {
            Target::Regular(path) => Temporary::file_in(path.parent().unwrap_or(&path)).map(drop),
            Target::Stream(_) => Ok(()),
        },
    }
}

impl ReportFile {
    fn open(Wanted { path, format, is_appended }: Wanted) -> Result<Self, Unwritable> {
        let target = match is_appended {
            true => File::options().append(true).create(true).open(&path).map(Target::Stream),
            false => Target::open(&path),
        };
        Ok(Self { target: target.map_err(|cause| Unwritable::new(&path, cause))?, path, format })
    }

    fn write(&self, contents: &Contents) -> Result<(), Unwritable> {
        self.target
            .write(|out| (self.format)(contents, out))
            .map_err(|cause| Unwritable::new(&self.path, cause))
    }
}

/// Writes a report that is already complete.
pub fn write_once(wanted: Wanted, contents: &Contents) -> Result<(), Unwritable> {
    ReportFile::open(wanted)?.write(contents)
}

/// A run's report files, and the one journal that they are all made from.
pub struct Files<'a> {
    invocation: &'a Invocation,
    headings: &'a [CaseHeading],
    reports: Vec<ReportFile>,
    /// Absent when there are no reports.
    journal: Option<Journal>,
    journal_fault: Option<Unwritable>,
}

impl<'a> Files<'a> {
    /// Writes each report with every case `not_run`.
    pub fn create(
        wanted: impl Iterator<Item = Wanted>,
        invocation: &'a Invocation,
        headings: &'a [CaseHeading],
    ) -> Result<Self, Unwritable> {
        let tally = headings.first().map(|_| (Verdict::NotRun, headings.len())).into_iter().collect();
        let invocations = std::slice::from_ref(invocation);
        let contents = Contents { invocations, tally: &tally, source: Source::Run(headings, None) };
        let mut reports = Vec::new();
        let mut journal_path = None;
        for file in wanted {
            let report = ReportFile::open(file)?;
            if let Target::Regular(path) = &report.target {
                // An earlier run's report must not pass for this one's.
                report.write(&contents).inspect_err(|_| drop(fs::remove_file(path)))?;
                journal_path.get_or_insert_with(|| report.path.with_added_extension("journal"));
            }
            reports.push(report);
        }
        let journal = reports.first().map(|first| {
            Journal::create(journal_path.as_deref())
                .map_err(|cause| Unwritable::new(journal_path.as_ref().unwrap_or(&first.path), cause))
        });
        Ok(Self { invocation, headings, journal: journal.transpose()?, reports, journal_fault: None })
    }

    pub fn record(&mut self, case: usize, result: &CaseResult) {
        if let Some(journal) = &mut self.journal
            && let Err(cause) = journal.append(case, result)
        {
            let path = journal.path().unwrap_or(&self.reports[0].path);
            self.journal_fault.get_or_insert_with(|| Unwritable::new(path, cause));
        }
    }

    /// Puts the final reports in place. The journal stays only if one of them could not be.
    pub fn finish(self, tally: &Tally) -> Vec<Unwritable> {
        let Some(journal) = self.journal else { return Vec::new() };
        let source = Source::Run(self.headings, Some(&journal));
        let contents = Contents { invocations: std::slice::from_ref(self.invocation), tally, source };
        let mut faults: Vec<_> = self.reports.iter().filter_map(|file| file.write(&contents).err()).collect();
        match faults.last_mut() {
            Some(fault) => fault.journal = journal.path().map(Path::to_owned),
            None => journal.remove(),
        }
        self.journal_fault.into_iter().chain(faults).collect()
    }
}
