//! The flags for report files, which `run` and `merge` share.

use std::path::{Path, PathBuf};

use clap::Args;

use super::ending::complain;
use crate::outcome::Exit;
use crate::{plan, report};

#[derive(Args)]
#[command(next_help_heading = "Reports")]
pub struct ReportOptions {
    /// Write a JSON report
    #[arg(long, value_name = "FILE", value_parser = report_path)]
    json: Option<PathBuf>,
    /// Write a JUnit report
    #[arg(long, value_name = "FILE", value_parser = report_path)]
    junit: Option<PathBuf>,
    /// Write a self-contained HTML page
    #[arg(long, value_name = "FILE", value_parser = report_path)]
    html: Option<PathBuf>,
    /// Add to GitHub's step summary, and annotate the lines that failed
    #[arg(long, requires = "github_summary")]
    github: bool,
    /// The step summary that --github adds to; GitHub Actions sets the variable
    #[arg(long, value_name = "FILE", env = "GITHUB_STEP_SUMMARY", hide_env_values = true, value_parser = report_path)]
    github_summary: Option<PathBuf>,
}

impl ReportOptions {
    pub fn wanted(&self) -> report::Options {
        report::Options {
            json: self.json.clone(),
            junit: self.junit.clone(),
            html: self.html.clone(),
            github: self.github_summary.clone().filter(|_| self.github),
            ..Default::default()
        }
    }
}

/// `role` says what the files are, as in `is to be merged`.
pub fn refuse_replacing<'a>(
    reports: &report::Options,
    inputs: impl IntoIterator<Item = &'a Path>,
    role: &str,
) -> Result<(), Exit> {
    match inputs.into_iter().find_map(|input| Some((input, reports.writer_of(input)?))) {
        Some((input, flag)) => Err(complain(
            Exit::Usage,
            format_args!("{} {role}, so {flag} cannot replace it", input.display()),
        )),
        None => Ok(()),
    }
}

/// `--json *.yaml` would otherwise replace the first scenario.
pub fn report_path(path: &str) -> Result<PathBuf, &'static str> {
    if plan::is_yaml(path.as_ref()) {
        Err("this looks like a scenario, which the report would replace")
    } else {
        Ok(path.into())
    }
}
