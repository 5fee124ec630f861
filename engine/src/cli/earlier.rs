//! `--rerun`: what went wrong in an earlier report, and what it takes to plan those cases again.

use std::collections::BTreeSet;
use std::path::Path;

use crate::outcome::{Invocation, Verdict};
use crate::plan::Settings;
use crate::program::Runtime;
use crate::report::json;

/// Narrows the settings to the report's failures. The seed and `--set` are the report's unless they were given.
pub fn adopt(path: &Path, runtime: &Runtime, has_seed: bool, settings: &mut Settings) -> Result<(), String> {
    let (report, name) = (json::read(path)?, path.display());
    let (backend, is_simulated) = (runtime.backend, runtime.simulation.is_some());
    let first = report.invocations.iter().min_by_key(|invocation| invocation.backend);
    if let Some(other) = first.filter(|_| report.invocations.iter().all(|it| it.backend != backend)) {
        let flag =
            if other.simulated { "--simulate".to_owned() } else { format!("--backend {}", other.backend) };
        return Err(format!("{name} has no run on {backend}; add {flag}"));
    }
    // A GPU's failures can be tried on the simulated device, and the reverse, unless the report has both kinds of run.
    let is_alike = |run: &Invocation| run.backend == backend && run.simulated == is_simulated;
    let has_alike = report.invocations.iter().any(is_alike);
    let on_this_backend = report.cases.iter().filter(|case| match has_alike {
        true => is_alike(&report.invocations[case.invocation]),
        false => case.heading.backend == backend,
    });
    let failures: Vec<_> =
        on_this_backend.filter(|case| case.verdict.went_wrong() || case.verdict == Verdict::NotRun).collect();

    let seeds: BTreeSet<_> = failures.iter().map(|case| report.invocations[case.invocation].seed).collect();
    match seeds.first().filter(|_| !has_seed) {
        Some(_) if seeds.len() > 1 => {
            return Err(format!("the failures in {name} differ in seed; add --seed"));
        }
        Some(&seed) => settings.seed = seed,
        None => {}
    }

    let given = settings.final_overrides();
    let overrides = failures.iter().flat_map(|case| {
        let set = &report.invocations[case.invocation].request.set;
        let inherited = case.heading.params.keys().filter(|&param| !given.contains_key(param));
        inherited.map(|param| (param, set.get(param)))
    });
    let overrides = Vec::from_iter(overrides.collect::<BTreeSet<_>>());
    if let Some([(param, _), _]) = overrides.array_windows().find(|[left, right]| left.0 == right.0) {
        return Err(format!("the failures in {name} differ in --set {param}; add it"));
    }
    settings
        .overrides
        .extend(overrides.into_iter().filter_map(|(param, set)| Some((param.clone(), set?.clone()))));

    let ids = failures.iter().map(|case| (case.heading.id.clone(), case.heading.file.clone()));
    settings.selection.earlier_failures = Some(ids.collect());
    Ok(())
}
