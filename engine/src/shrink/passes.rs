//! Which edits are tried, and in what order: those that would take the most away come first.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use super::dependencies::Reach;
use super::edit::Edit;
use super::outline::{declared_names, is_declaration, members, op_name, outline, words_of_step};
use super::path::{Holder, Part, Path, Root, Turn, parts};
use super::search::Search;
use crate::api::{self, Function};
use crate::expr::{self, Form, Type, format_duration};
use crate::span::Excerpt;
use crate::tree::{Map, Op, Owner, Value};
use crate::trials::Halt;

/// They say where the file may run.
const KEPT: [&str; 2] = ["version", "requires"];
/// They say what counts as a hang.
const LIMITS: [&str; 2] = ["timeout", "stall"];
const PASSES: [&str; 3] = ["repeat", "times", "for"];
/// Counts of threads and elements, and sizes.
const EXTENTS: [&str; 6] = ["count", "size", "grid", "block", "width", "height"];

/// Of so few items, too many are needed for it to pay to try them in chunks.
const FEW: usize = 12;

pub fn shrink_fully(search: &mut Search) -> Result<(), Halt> {
    remove_unrelated(search)?;
    loop {
        let before = search.successes();
        search.renew_protection();
        remove_groups(search)?;
        remove_common_ops(search)?;
        remove_resources(search)?;
        remove_bystanders(search)?;
        remove_steps(search)?;
        remove_handles_from_lists(search)?;
        unwrap_steps(search)?;
        remove_values(search)?;
        remove_routine_params(search)?;
        lower_amounts(search)?;
        write_axes_in(search)?;
        tidy(search)?;
        if search.successes() == before {
            return Ok(());
        }
    }
}

/// One candidate often settles most of a large file.
fn remove_unrelated(search: &mut Search) -> Result<(), Halt> {
    let all_but_needed = |reach| {
        let (needed, scenario) = (search.dependencies(reach), search.best());
        let is_needless =
            |name: &&str| !needed.names.contains(*name) && !search.protection().covers_name(name);
        let steps = outline(scenario).into_iter().map(|entry| entry.step.origin);
        let steps = steps.filter(|step| !needed.steps.contains(step) && !search.protection().covers(*step));
        let groups = scenario.threads.iter().map(|group| group.name.as_str()).filter(is_needless);
        let names = declared_names(scenario).into_iter().filter(is_needless);
        Edit::All(vec![
            Edit::Remove(
                steps.map(Owner::Step).chain(groups.map(|it| Owner::Group(it.to_owned()))).collect(),
            ),
            Edit::Undeclare(names.map(str::to_owned).collect()),
        ])
    };
    let guesses = [Reach::Names, Reach::Everything].map(all_but_needed);
    let unreached = search.dependencies(Reach::Names).unreached.into_iter().map(Owner::Step).collect();
    search.attempt(guesses.into_iter().chain([Edit::Remove(unreached)])).map(drop)
}

/// All of them, then halves, and so on down to each alone. Later ones go first, as they use earlier ones.
fn remove_in_chunks<T: Clone>(
    search: &mut Search,
    items: impl Fn(&Search) -> Vec<T>,
    removal: impl Fn(Vec<T>) -> Edit,
) -> Result<(), Halt> {
    let mut size = items(search).len();
    while size > 0 {
        search.attempt(items(search).rchunks(size).map(|chunk| removal(chunk.to_vec())))?;
        size = match items(search).len() {
            _ if size == 1 => 0,
            ..=FEW => 1,
            left => size.min(left).div_ceil(2),
        };
    }
    Ok(())
}

fn remove_groups(search: &mut Search) -> Result<(), Halt> {
    let groups =
        |search: &Search| search.best().threads.iter().map(|it| Owner::Group(it.name.clone())).collect();
    remove_in_chunks(search, groups, Edit::Remove)
}

/// What a large file does again and again, such as asking for the device, is seldom what its failure needs.
fn remove_common_ops(search: &mut Search) -> Result<(), Halt> {
    const OFTEN: usize = 5;
    let kinds = |search: &Search| {
        let mut by_op: BTreeMap<&str, Vec<Owner>> = BTreeMap::new();
        for step in outline(search.best()).iter().map(|entry| entry.step) {
            if let (Op::Named { name, .. } | Op::Call { function: name, .. }, None) = (&step.op, &step.steps)
                && !search.protection().covers(step.origin)
            {
                by_op.entry(name).or_default().push(Owner::Step(step.origin));
            }
        }
        by_op.into_values().filter(|steps| steps.len() >= OFTEN).collect()
    };
    remove_in_chunks(search, kinds, |kinds: Vec<Vec<Owner>>| Edit::Remove(kinds.concat()))
}

/// A resource takes the steps that use it along.
fn remove_resources(search: &mut Search) -> Result<(), Halt> {
    let names = |search: &Search| -> Vec<String> {
        let declared = BTreeSet::from_iter(declared_names(search.best()));
        declared
            .into_iter()
            .filter(|name| !search.protection().covers_name(name))
            .map(str::to_owned)
            .collect()
    };
    let used: HashSet<_> =
        outline(search.best()).iter().flat_map(|entry| words_of_step(entry.step)).collect();
    let unused = names(search).into_iter().filter(|name| !used.contains(name.as_str())).collect();
    search.attempt([Edit::Undeclare(unused)])?;
    remove_in_chunks(search, names, Edit::Undeclare)
}

/// These only watch or wait, so one candidate is often enough for all of them.
fn remove_bystanders(search: &mut Search) -> Result<(), Halt> {
    const BYSTANDERS: [&str; 7] = ["check", "assert", "print", "skip", "sleep", "last_error", "sync"];
    let steps = outline(search.best()).into_iter().map(|entry| entry.step);
    let steps = steps.filter(|step| op_name(step).is_some_and(|op| BYSTANDERS.contains(&op)));
    let steps =
        steps.filter(|step| !search.protection().covers(step.origin)).map(|step| Owner::Step(step.origin));
    search.attempt([Edit::Remove(steps.collect())]).map(drop)
}

/// The outer steps of every thread first, and then the steps inside those.
fn remove_steps(search: &mut Search) -> Result<(), Halt> {
    for depth in 0..=outline(search.best()).iter().map(|entry| entry.depth).max().unwrap_or_default() {
        let steps = |search: &Search| {
            let origins =
                outline(search.best()).into_iter().filter(|it| it.depth == depth).map(|it| it.step.origin);
            origins.filter(|&step| !search.protection().covers(step)).map(Owner::Step).collect()
        };
        remove_in_chunks(search, steps, Edit::Remove)?;
    }
    let routines =
        Vec::from_iter(search.best().routines.iter().map(|it| Edit::RemoveRoutine(it.name.clone())));
    search.attempt(routines).map(drop)
}

/// A node that another only depends on can go once that edge has.
fn remove_handles_from_lists(search: &mut Search) -> Result<(), Halt> {
    // Without its edge from a slow kernel, a lost order shows only by chance.
    if parts(search.best())
        .iter()
        .any(|part| part.key == Some("builtin") && part.value.text() == Some("delay"))
    {
        return Ok(());
    }
    let mut edits = Vec::new();
    for step in outline(search.best()).iter().map(|entry| entry.step) {
        let Op::Call { function, arguments } = &step.op else { continue };
        let mut forms = Function::called(function).map(|it| it.description().parameters);
        let parameters = forms.find(|it| it.len() == arguments.len()).unwrap_or_default();
        let lists = parameters.iter().zip(arguments).enumerate().filter_map(|(list, pair)| {
            match (pair.0.kind, pair.1) {
                (api::Type::List { of: api::Type::Handle(_), count, .. }, Value::List(handles)) => {
                    Some((list, count, handles))
                }
                _ => None,
            }
        });
        // Two lists are the ends of edges, and a count that is not the list's length is part of the test.
        if let [(list, count, handles)] = Vec::from_iter(lists)[..]
            && arguments[count].text() == Some(&handles.len().to_string())
        {
            edits.extend(handles.iter().map(|it| Edit::RemoveHandle {
                step: step.origin,
                list,
                count,
                handle: it.clone(),
            }));
        }
    }
    search.attempt(edits).map(drop)
}

fn unwrap_steps(search: &mut Search) -> Result<(), Halt> {
    let entries = outline(search.best());
    let holders = BTreeSet::from_iter(entries.iter().filter_map(|entry| entry.parent));
    let mut edits = Vec::new();
    for step in holders.into_iter().rev().map(|holder| entries[holder].step) {
        edits.push(Edit::Unwrap(step.origin));
        edits.extend(
            (op_name(step).is_some() && !step.keys.0.is_empty()).then_some(Edit::Ungroup(step.origin)),
        );
    }
    search.attempt(edits).map(drop)
}

fn editable_parts<'s>(search: &'s Search) -> impl Iterator<Item = Part<'s>> {
    let is_hang = search.failure().is_a_hang();
    let is_kept = move |key: &str| KEPT.contains(&key) || is_hang && LIMITS.contains(&key);
    parts(search.best()).into_iter().filter(move |part| !part.path.section().is_some_and(is_kept))
}

fn remove_values(search: &mut Search) -> Result<(), Halt> {
    let edits = Vec::from_iter(editable_parts(search).map(|part| Edit::RemoveValue(part.path)));
    search.attempt(edits).map(drop)
}

/// A param and the values that are passed for it are each invalid without the other.
fn remove_routine_params(search: &mut Search) -> Result<(), Halt> {
    let is_under =
        |part: &Part, key: &str| matches!(&part.path.turns[..], [.., Turn::Key(it), _] if it == key);
    let is_param =
        |part: &Part| matches!(part.path.root, Root::Keys(Holder::Routine(_))) && is_under(part, "params");
    let mut edits = Vec::new();
    for param in editable_parts(search).filter(is_param) {
        let name = param.key.or(param.value.text());
        let passed = editable_parts(search).filter(|part| is_under(part, "with") && part.key == name);
        edits.push(Edit::All(passed.map(|it| it.path).chain([param.path]).map(Edit::RemoveValue).collect()));
    }
    search.attempt(edits).map(drop)
}

fn lower_amounts(search: &mut Search) -> Result<(), Halt> {
    let amounts = |search: &Search| -> Vec<(Path, String)> {
        // A direct call keeps its arguments, and nothing checks those against a pageable buffer or in a call that `cpu` refuses.
        let has_direct_calls =
            outline(search.best()).iter().any(|entry| matches!(entry.step.op, Op::Call { .. }));
        let may_lower_extents = !search.has_unwatched_kernels() && !has_direct_calls;
        let is_amount = |part: &Part| match part.key {
            Some(_) if part.path.section() == Some("params") => {
                may_lower_extents
                    && part.path.turns.len() == 2
                    && matches!(amount(part.value.text()), Some((1, _)))
            }
            Some(key) => PASSES.contains(&key) || may_lower_extents && EXTENTS.contains(&key),
            None => false,
        };
        let found = editable_parts(search).filter(is_amount);
        found
            .filter_map(|part| Some((part.path, part.value.text().filter(|&it| it != "1")?.to_owned())))
            .collect()
    };
    // Sizes that are written alike, such as those of a copy's two ends, often go down only together.
    let mut alike: BTreeMap<String, Vec<Path>> = BTreeMap::new();
    amounts(search).into_iter().for_each(|(path, text)| alike.entry(text).or_default().push(path));
    for (text, paths) in alike.into_iter().filter(|(_, paths)| paths.len() > 1) {
        lower(search, &paths, &text)?;
    }
    amounts(search).into_iter().try_for_each(|(path, text)| lower(search, &[path], &text))
}

/// A literal, as its unit and how many of those it is.
fn amount(text: Option<&str>) -> Option<(u64, u64)> {
    const MILLISECOND: u64 = 1_000_000;
    match expr::parse(Excerpt::derived(text?, Default::default())).ok()?.form {
        Form::Literal(Type::Integer, value) => Some((1, (value as i64).max(0) as u64)),
        Form::Literal(Type::Duration, value) => Some((MILLISECOND, value / MILLISECOND)),
        _ => None,
    }
}

/// Looks for the least value that will do, to within an eighth. One that is computed becomes 1, or stays.
fn lower(search: &mut Search, paths: &[Path], text: &str) -> Result<(), Halt> {
    let mut will_do = |text: String| {
        search
            .attempt([Edit::All(paths.iter().map(|it| Edit::Set(it.clone(), Value::plain(&text))).collect())])
    };
    let Some((unit, mut enough)) = amount(Some(text)) else { return will_do("1".to_owned()).map(drop) };
    let (mut too_little, mut guess) = (0, 1);
    while too_little < guess && guess < enough && enough - too_little > enough / 8 {
        let written = if unit == 1 { guess.to_string() } else { format_duration((guess * unit) as i64) };
        if will_do(written)? {
            enough = guess;
        } else {
            too_little = guess;
        }
        guess = too_little.max(1).saturating_mul(enough).isqrt().max(too_little + 1);
    }
    Ok(())
}

/// An axis has one value left, which reads better in the places that use it.
fn write_axes_in(search: &mut Search) -> Result<(), Halt> {
    let mut edits = Vec::new();
    for axis in
        editable_parts(search).filter(|it| it.path.section() == Some("matrix") && it.path.turns.len() == 2)
    {
        let (Some(name), Value::List(values)) = (axis.key, axis.value) else { continue };
        let [value @ Value::Scalar(_)] = &values[..] else { continue };
        let is_use =
            |part: &Part| part.value.text().is_some_and(|it| it == name || it == format!("${{{name}}}"));
        let uses = editable_parts(search).filter(is_use).map(|part| Edit::Set(part.path, value.clone()));
        edits.push(Edit::All(uses.chain([Edit::RemoveValue(axis.path)]).collect()));
    }
    search.attempt(edits).map(drop)
}

/// Writes what the other edits have emptied as a person would.
fn tidy(search: &mut Search) -> Result<(), Halt> {
    let is_empty = |value: &Value| matches!(value, Value::Empty) || *value == Value::Map(Map::default());
    let mut edits = Vec::new();
    for Part { path, value, .. } in editable_parts(search) {
        let Value::Map(Map(fields)) = value else { continue };
        if matches!(path.root, Root::Fields(_)) && path.turns.is_empty() && fields.is_empty() {
            edits.push(Edit::Set(path, Value::Empty));
        } else if path.turns.len() == 1
            && path.section().is_some_and(is_declaration)
            && fields.iter().all(|(_, options)| is_empty(options))
        {
            edits.push(Edit::Set(path, Value::List(members(value).into_iter().map(Value::plain).collect())));
        }
    }
    search.attempt(edits).map(drop)
}
