//! The `races` command.

use super::ending::{Ended, halt, print};
use super::options::{SuiteOptions, show_warnings};
use crate::outcome::{Exit, counted};
use crate::probe::Kernels;
use crate::races::{Severity, analyse};
use crate::report::harmless;
use crate::trials::Trials;

pub fn races(options: &SuiteOptions) -> Ended {
    let machine = options.runtime.cpu_machine()?;
    let (settings, compiler) = (options.settings(&machine)?, Kernels::new(&machine));
    let suite = options.suite(&machine, &compiler, &settings)?;
    show_warnings(&suite);
    let (mut errors, mut warnings, mut unfinished) = (0, 0, 0);
    for (index, heading) in suite.headings.iter().enumerate() {
        let trials = Trials { machine: &machine, compiler: &compiler };
        let analysis = analyse(trials, heading, &|| suite.case(index)).map_err(halt)?;
        let findings = analysis.findings.iter().map(ToString::to_string);
        let text: String =
            findings.chain(analysis.notes.iter().map(|note| format!("  note: {note}\n"))).collect();
        if !text.is_empty() {
            let lines = format!("{}\n{text}", heading.id);
            print(format_args!("{}\n", lines.lines().map(|line| harmless(line) + "\n").collect::<String>()))?;
        }
        let count = |wanted| analysis.findings.iter().filter(|finding| finding.severity == wanted).count();
        errors += count(Severity::Error);
        warnings += count(Severity::Warning);
        unfinished += usize::from(analysis.has_failed);
    }
    let cut_short =
        if unfinished > 0 { format!(", {unfinished} cut short by a failure") } else { String::new() };
    let (cases, warnings) = (counted(suite.headings.len(), "case"), counted(warnings, "warning"));
    print(format_args!("{cases}: {}, {warnings}{cut_short}\n", counted(errors, "error")))?;
    Ok(if errors + unfinished > 0 { Exit::Failure } else { Exit::Success })
}
