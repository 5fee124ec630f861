//! For GitHub Actions: a step summary, and an annotation on each line that failed.

mod commands;
mod summary;

use std::collections::BTreeSet;
use std::io::{self, Write};

use super::file::Contents;
use super::platform::Platforms;
use commands::Annotations;
pub use commands::Pause;
use summary::StepSummary;

/// Writes the summary, and prints the annotations.
pub(super) fn write(contents: &Contents, out: &mut dyn Write) -> io::Result<()> {
    let platforms = Platforms::of(contents.invocations);
    let (mut summary, mut annotations) = (StepSummary::new(&platforms), Annotations::default());
    let mut warnings: BTreeSet<_> =
        contents.invocations.iter().flat_map(|run| run.warnings.clone()).collect();
    for result in contents.cases() {
        let result = result?;
        warnings.extend(result.warnings.iter().cloned());
        summary.add(&result);
        annotations.add(&result, &platforms.all[platforms.of_invocation[result.invocation]].name);
    }
    warnings.iter().for_each(|warning| annotations.add_warning(warning));
    annotations.print();
    out.write_all(summary.finish(contents.tally, &warnings).as_bytes())
}
