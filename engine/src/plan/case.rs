//! One combination to its case: what decides whether it runs, and how it is judged.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;
use std::time::Duration;

use super::loader::file_keys;
use super::names::Guise;
use super::optional::{duration, holds, optional};
use super::scenario::Scenario;
use super::{Context, Pose, assemble, inheritance, keys, names};
use crate::lowering::{Emit, Fields, Lowering, Reader};
use crate::ops::processes::spawn::check_variable;
use crate::ops::{self, control, processes};
use crate::os::Termination;
use crate::outcome::{CaseHeading, Phase, Verdict};
use crate::program::judging::Judging;
use crate::program::{Case, KnownFailure, Outlook};
use crate::span::{Checked, Diagnostic, Refusal, Span, with_slashes};
use crate::spec::Node;

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(60);

/// `None` if the matrix excludes the combination.
pub fn plan(scenario: &Scenario, combination: u64, context: Context) -> Checked<Option<Case>> {
    let read_as = match &context.settings.pose {
        Pose::Like(machine) => machine,
        Pose::Never | Pose::AsRequired => context.machine,
    };
    let first = Guise::of(read_as);
    let case = plan_as(first, scenario, combination, context)?;
    if matches!(context.settings.pose, Pose::AsRequired)
        && case.as_ref().is_some_and(|case| case.unmet.is_some())
    {
        // What only the vendor could plan, such as a kernel in its own dialect, leaves the case skipped.
        let mut posed = Guise::VENDORS.into_iter().filter_map(|release| {
            plan_as(Guise { release, ..first }, scenario, combination, context).ok()?
        });
        return Ok(posed.find(|case| case.unmet.is_none()).or(case));
    }
    Ok(case)
}

/// A group that the file takes over and never starts must not count at a barrier, or leave a histogram empty. Only
/// planning shows which groups those are, so the case is planned again without them.
fn plan_as(guise: Guise, scenario: &Scenario, combination: u64, context: Context) -> Checked<Option<Case>> {
    let mut root = scenario.root.clone();
    loop {
        let mut unused_groups = HashSet::new();
        let case = plan_file(&root, guise, scenario, combination, context, &mut unused_groups)?;
        if unused_groups.is_empty() {
            return Ok(case);
        }
        root = inheritance::without_groups(&root, &unused_groups);
    }
}

fn plan_file(
    root: &Node,
    guise: Guise,
    scenario: &Scenario,
    combination: u64,
    context: Context,
    unused_groups: &mut HashSet<String>,
) -> Checked<Option<Case>> {
    let fields = file_keys(root);
    let mut scope = names::built_in(context, guise);
    scope.axis_words = Arc::clone(&scenario.matrix.words);
    let reader = Reader {
        scope,
        machine: context.machine,
        named: guise.release,
        sources: &scenario.sources,
        is_debugged: context.settings.is_debugged,
    };
    let allowed_paths = context.settings.allowed_paths.clone();
    let mut state = Lowering::new(reader, ops::CATALOG, context.compiler, &scenario.routines, allowed_paths);
    let lowering = &mut state;

    let mut params = BTreeMap::new();
    for (axis, value) in scenario.matrix.combination(combination) {
        let binding = value.binding(lowering.scope());
        lowering.attempt(|lowering| lowering.scope().declare(axis, binding));
        params.insert(axis.text.to_owned(), value.label.clone());
    }
    let entries = lowering.attempt(|_| fields.map("params", |node| node.map("a map of params"))).flatten();
    names::bind_params(lowering, entries.unwrap_or_default(), context.settings, &mut params);

    // A param may have no value in just the combinations that are excluded, such as by dividing by zero.
    let param_faults = lowering.take_faults();
    if first_that_is(true, lowering, &scenario.matrix.exclude).is_some() && lowering.fault_count() == 0 {
        return Ok(None);
    }
    param_faults.into_iter().for_each(|fault| lowering.refuse(fault));

    let unmet = first_that_is(false, lowering, listed(&fields, "requires"));
    lowering.scope().is_dead = unmet.is_some();
    let timeout = optional(lowering, &fields, "timeout", duration).unwrap_or(Some(DEFAULT_TIMEOUT));
    let timeout = context.settings.stretched(context.settings.timeout.or(timeout));
    lowering.gates.set_case_timeout(timeout);
    let runs = optional(lowering, &fields, "runs", runs).unwrap_or(1);
    let env = optional(lowering, &fields, "env", environment).unwrap_or_default();
    let expect_exit = optional(lowering, &fields, "expect_exit", |lowering, node| {
        processes::expected_exit(lowering.read(), "expect_exit", node)
    })
    .unwrap_or(Termination::Code(0));
    let known_failures = listed(&fields, "known_failures").iter();
    let known_failures = known_failures
        .filter_map(|node| lowering.attempt(|lowering| known_failure(lowering, scenario, node))?)
        .collect();

    let bodies = assemble::bodies(lowering, &fields, unused_groups);
    lowering.scope().after_exit = true;
    let conditions =
        fields.get("assert").map(|node| control::conditions(lowering.read(), node)).unwrap_or_default();
    let assertion = |node: &Node| {
        Some((node.span, lowering.attempt(|lowering| control::assertion(lowering.read(), node))?))
    };
    let assertions = conditions.iter().filter_map(assertion).collect();
    if lowering.fault_count() > 0 {
        return Err(Refusal(lowering.take_faults()));
    }

    let heading = CaseHeading {
        id: scenario.matrix.id(&scenario.name, combination),
        file: with_slashes(&scenario.sources.file(0).path),
        backend: lowering.backend(),
        tags: scenario.tags.clone(),
        params,
        position: 0,
    };
    doubt_routines(lowering);
    let doubts = std::mem::take(&mut lowering.scope().doubts);
    let (sees_every_device, has_discarded_steps) =
        (lowering.scope().sees_every_device, lowering.has_discarded());
    let (sources, mut program) = (Arc::clone(&scenario.sources), bodies.into_program(state));
    for body in program.groups.iter_mut().map(|group| &mut group.body).chain([&mut program.main]) {
        body.stall = context.settings.stretched(body.stall);
    }
    let warnings = doubts.conclude(|counter| &program.counters[counter as usize].name);
    let mut case = Case {
        heading,
        sources,
        written: root.clone(),
        program,
        unmet,
        known_failures,
        runs,
        sees_every_device,
        env,
        timeout,
        timeout_at: fields.get("timeout").map(|node| node.span),
        assertions,
        expect_exit,
        expect_exit_at: fields.get("expect_exit").map(|node| node.span),
        steps_at: fields.get("steps").map_or(fields.span, |node| node.span),
        has_discarded_steps,
        warnings,
    };
    match case.unmet {
        Some(_) => case.warnings.clear(),
        None => case.warnings.extend(Judging::of(&case).before_the_run()),
    }
    Ok(Some(case))
}

/// A key such as `steps` that is indented too far becomes a routine, which nothing uses.
fn doubt_routines(lowering: &mut Lowering) {
    for key in keys::OF_STEPS {
        if let Some(routine) = lowering.routines.unused(key).filter(|routine| routine.span().file == 0) {
            let warning =
                Diagnostic::new(routine.span(), format!("this `{key}` is a routine, and no step uses it"));
            lowering.scope().warn(warning.help(keys::INDENTED));
        }
    }
}

fn listed<'n>(fields: &Fields<'n>, key: &str) -> &'n [Node] {
    fields.get(key).map_or(&[], Node::one_or_many)
}

/// The first condition that has this value. Those after it are checked, but their values do not matter.
fn first_that_is(value: bool, lowering: &mut Lowering, conditions: &[Node]) -> Option<(Span, String)> {
    let mut first = None;
    for condition in conditions {
        lowering.scope().is_dead = first.is_some();
        if lowering.attempt(|lowering| holds(lowering, condition)) == Some(value) {
            first =
                first.or(condition.as_scalar().map(|written| (written.span, written.text.trim().to_owned())));
        }
    }
    lowering.scope().is_dead = false;
    first
}

fn runs(lowering: &mut Lowering, node: &Node) -> Checked<u32> {
    match lowering.read().count(node, u32::MAX, "runs")? {
        0 if !lowering.is_dead() => node.fault("a case that never runs proves nothing").into(),
        runs => Ok(runs),
    }
}

fn environment(lowering: &mut Lowering, node: &Node) -> Checked<Vec<(String, String)>> {
    let variables = node.map("a map of variables")?.iter().map(|entry| {
        let (name, value) = (entry.name().text, lowering.read().constant_text(&entry.value)?);
        check_variable(entry.name(), &value)?;
        Ok((name.to_owned(), value))
    });
    variables.collect()
}

/// `None` if it does not apply to this case.
fn known_failure(lowering: &mut Lowering, scenario: &Scenario, node: &Node) -> Checked<Option<KnownFailure>> {
    let fields = Fields::read_map("known_failures", node.span, node, keys::KNOWN_FAILURE);
    let known = KnownFailure {
        sources: Arc::clone(&scenario.sources),
        span: node.span,
        outlook: Outlook::Fails,
        reason: lowering.read().constant_text(&fields.verify()?["reason"])?,
        verdict: fields.map("verdict", |node| {
            Ok(Verdict::OF_A_BAD_RUN[lowering.read().choice(node, "verdict", &keys::FAILURES)?])
        })?,
        phase: fields
            .map("phase", |node| Ok(Phase::ALL[lowering.read().choice(node, "phase", &keys::PHASES)?]))?,
    };
    Ok(fields.map("when", |node| holds(lowering, node))?.unwrap_or(true).then_some(known))
}
