//! The `races` command.

use clap::Args;

use super::ending::{Ended, complain, halt, print, refuse_warnings};
use super::options::{SuiteOptions, show_warnings};
use crate::outcome::{Exit, counted};
use crate::plan::{Pose, Settings};
use crate::probe::Kernels;
use crate::races::{Analysis, Coverage, Severity, analyse};
use crate::report::harmless;
use crate::trials::Trials;

#[derive(Args)]
pub struct RacesOptions {
    /// Exit with 1 if a case was not analysed in full, or if there is a warning
    #[arg(long)]
    strict: bool,
    #[command(flatten)]
    suite: SuiteOptions,
}

pub fn races(options: &RacesOptions) -> Ended {
    let machine = options.suite.runtime.cpu_machine()?;
    let settings = Settings { pose: Pose::AsRequired, ..options.suite.settings(&machine)? };
    let compiler = Kernels::new(&machine);
    let suite = options.suite.suite(&machine, &compiler, &settings)?;
    show_warnings(&suite);
    let (mut severities, mut coverages) = (Vec::new(), Vec::new());
    for (index, heading) in suite.headings.iter().enumerate() {
        let trials = Trials { machine: &machine, compiler: &compiler, deadline: None };
        let analysis = analyse(trials, heading, &|| suite.case(index)).map_err(halt)?;
        show(&heading.id, &analysis)?;
        severities.extend(analysis.findings.iter().map(|finding| finding.severity));
        coverages.push(analysis.coverage);
    }

    let [errors, warnings] = [Severity::Error, Severity::Warning].map(|wanted| count(&severities, wanted));
    let [failed, skipped, partial] =
        [Coverage::Failed, Coverage::Skipped, Coverage::Part].map(|wanted| count(&coverages, wanted));
    let mut summary = vec![counted(errors, "error"), counted(warnings, "warning")];
    let gaps = [(failed, "cut short by a failure"), (skipped, "not analysed"), (partial, "analysed in part")];
    summary.extend(gaps.iter().filter(|(cases, _)| *cases > 0).map(|(cases, gap)| format!("{cases} {gap}")));
    print(format_args!("{}: {}\n", counted(coverages.len(), "case"), summary.join(", ")))?;

    Ok(if errors + failed > 0 {
        Exit::Failure
    } else if skipped > 0 && skipped == coverages.len() {
        complain(Exit::Failure, "no case could be analysed")
    } else if options.strict && skipped + partial > 0 {
        complain(Exit::Failure, "--strict wants every case analysed in full")
    } else if options.strict && (warnings > 0 || !suite.warnings.is_empty()) {
        refuse_warnings()
    } else {
        Exit::Success
    })
}

fn count<T: PartialEq>(items: &[T], wanted: T) -> usize {
    items.iter().filter(|&item| *item == wanted).count()
}

fn show(id: &str, analysis: &Analysis) -> Ended {
    let findings = analysis.findings.iter().map(ToString::to_string);
    let text: String =
        findings.chain(analysis.notes.iter().map(|note| format!("  note: {note}\n"))).collect();
    if text.is_empty() {
        return Ok(Exit::Success);
    }
    let lines = format!("{id}\n{text}");
    print(format_args!("{}\n", lines.lines().map(|line| harmless(line) + "\n").collect::<String>()))
}
