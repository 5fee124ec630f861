//! What a whole run came to, and the exit code that says so.

use std::collections::BTreeMap;

use super::Verdict;

/// How many cases have each verdict. One that no case has is absent.
pub type Tally = BTreeMap<Verdict, usize>;

/// The runner's exit codes, which are an interface.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    Success = 0,
    /// A case failed, crashed, hung or passed unexpectedly.
    Failure = 1,
    /// Bad usage, an invalid file, or no case selected.
    Usage = 2,
    /// The machine or the engine, not a scenario.
    Error = 3,
    Interrupted = 130,
}

impl From<Exit> for std::process::ExitCode {
    fn from(exit: Exit) -> Self {
        Self::from(exit as u8)
    }
}

#[derive(Debug, Default)]
pub struct Summary {
    pub tally: Tally,
    pub interrupted: bool,
    /// A report could not be written.
    pub report_failed: bool,
    pub has_warnings: bool,
}

impl Summary {
    pub fn exit(&self, fail_on_skip: bool) -> Exit {
        let has = |verdict| self.tally.contains_key(&verdict);
        if self.interrupted {
            Exit::Interrupted
        } else if self.report_failed || has(Verdict::Error) {
            Exit::Error
        } else if self.tally.keys().any(|verdict| verdict.spoils_a_run(fail_on_skip)) {
            Exit::Failure
        } else if has(Verdict::NotRun) {
            // Neither a signal nor `--fail-fast` explains it.
            Exit::Error
        } else {
            Exit::Success
        }
    }
}

/// `1 file`, `2 files`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_exit_code_that_applies_wins() {
        let mut summary = Summary::default();
        summary
            .tally
            .extend([Verdict::Pass, Verdict::Skip, Verdict::KnownFailure].map(|verdict| (verdict, 1)));
        assert_eq!(summary.exit(false), Exit::Success);
        assert_eq!(summary.exit(true), Exit::Failure);
        summary.tally.insert(Verdict::UnexpectedPass, 1);
        assert_eq!(summary.exit(false), Exit::Failure);
        summary.tally.insert(Verdict::Error, 1);
        assert_eq!(summary.exit(false), Exit::Error);
        summary.interrupted = true;
        assert_eq!(summary.exit(false), Exit::Interrupted);
    }
}
