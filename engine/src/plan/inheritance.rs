//! What `extends` takes over: a file's declarations, joined with those of the files that it extends.

use std::collections::{HashMap, HashSet};

use super::keys;
use super::loader::File;
use crate::lowering::declarations;
use crate::span::{Checked, Diagnostic};
use crate::spec::{Entry, Node, Value};

/// The first file, as if it had declared what it takes over.
pub fn whole_file(files: &[File]) -> Checked<Node> {
    let own = &files[0].root;
    if files[0].bases.is_empty() {
        return Ok(own.clone());
    }
    let lineage = lineage(files);
    for (base, path) in lineage.iter().flat_map(|&file| &files[file as usize].bases) {
        refuse_unused_keys(&files[*base as usize].root, path)?;
    }
    let declared = lineage.iter().map(|&file| declared_in(&files[file as usize].root, file == 0));
    let declared = declared.collect::<Checked<Vec<_>>>()?.concat();
    // An axis takes the place of a param too.
    let axes = own.entry("matrix").and_then(|matrix| matrix.value.as_map()).unwrap_or_default();
    let mut sections = latest_of_each(&declared, &axes.iter().map(|axis| axis.name().text).collect());

    let mut entries = Vec::from_iter(entries_of(own).iter().filter(|it| !is_inherited(it)).cloned());
    for key in keys::INHERITED {
        let Some(last) = lineage.iter().rev().find_map(|&file| files[file as usize].root.entry(key)) else {
            continue;
        };
        let value = match sections.remove(key).unwrap_or_default() {
            _ if key == "device" => last.value.value.clone(),
            kept => Value::Map(in_order_of_need(&kept).into()),
        };
        entries.push(Entry { key: last.key.clone(), value: Node { span: last.value.span, value } });
    }
    Ok(Node { span: own.span, value: Value::Map(entries.into()) })
}

pub fn without_groups(root: &Node, names: &HashSet<String>) -> Node {
    let mut entries = entries_of(root).to_vec();
    for threads in entries.iter_mut().filter(|entry| entry.name().text == "threads") {
        let kept = entries_of(&threads.value).iter().filter(|group| !names.contains(group.name().text));
        threads.value.value = Value::Map(kept.cloned().collect());
    }
    Node { span: root.span, value: Value::Map(entries.into()) }
}

/// The first file and all that it extends, each after those that it extends itself.
pub fn lineage(files: &[File]) -> Vec<u32> {
    fn visit(file: u32, files: &[File], seen: &mut HashSet<u32>, order: &mut Vec<u32>) {
        if seen.insert(file) {
            files[file as usize].bases.iter().for_each(|&(base, _)| visit(base, files, seen, order));
            order.push(file);
        }
    }
    let mut order = Vec::new();
    visit(0, files, &mut HashSet::new(), &mut order);
    order
}

/// Whether it has nothing that `extends` would leave behind.
pub fn only_declares(root: &Node) -> bool {
    left_behind(root).is_none() && !has_steps(root)
}

/// The names that a file would pass on.
pub fn names_in(root: &Node) -> impl Iterator<Item = String> {
    declared_in(root, false).into_iter().flatten().map(|it| it.entry.name().text.to_owned())
}

#[derive(Clone)]
struct Declaration {
    /// Such as `streams`.
    section: &'static str,
    entry: Entry,
}

/// A declaration that holds, and whether it has taken the place of another file's.
struct Kept<'a> {
    entry: &'a Entry,
    is_replacement: bool,
}

fn entries_of(root: &Node) -> &[Entry] {
    root.as_map().unwrap_or_default()
}

fn is_inherited(entry: &Entry) -> bool {
    keys::INHERITED.contains(&entry.name().text)
}

/// Such a group does nothing until a step starts it, so it is a declaration and not a part of its file's test.
fn is_manual(group: &Entry) -> bool {
    group.value.entry("start").and_then(|start| start.value.as_scalar()).is_some_and(|it| it.text == "manual")
}

fn has_steps(root: &Node) -> bool {
    let groups = root.entry("threads").map_or(&[][..], |threads| entries_of(&threads.value));
    root.entry("steps").is_some() || !groups.iter().all(is_manual)
}

fn left_behind(root: &Node) -> Option<&Entry> {
    entries_of(root).iter().find(|it| !is_inherited(it) && !keys::LIBRARY.contains(&it.name().text))
}

/// A file with no steps is there only to be extended, so a key that is not taken over would have no effect at all.
fn refuse_unused_keys(base: &Node, path: &Node) -> Checked<()> {
    match left_behind(base) {
        Some(unused) if !has_steps(base) => {
            let (key, path) = (unused.name().text, path.scalar("a path")?.text);
            let fault = Diagnostic::new(unused.key.span, format!("`extends` does not take over `{key}`"));
            fault.help(format!("move it to each file that extends {path}")).into()
        }
        _ => Ok(()),
    }
}

fn declared_in(root: &Node, with_every_group: bool) -> Checked<Vec<Declaration>> {
    let mut found = Vec::new();
    for section in keys::INHERITED.into_iter().filter(|&key| key != "device") {
        let Some(Entry { value, .. }) = root.entry(section) else { continue };
        if matches!(section, "params" | "handles" | "threads") {
            value.map("a map of names")?;
        }
        for (name, options) in declarations(value) {
            name.scalar("a name")?;
            let entry = Entry { key: name.clone(), value: options.clone() };
            if section != "threads" || with_every_group || is_manual(&entry) {
                found.push(Declaration { section, entry });
            }
        }
    }
    Ok(found)
}

/// By section. A name's last file wins, and keeps the place that the name first had in that section.
fn latest_of_each<'a>(
    declared: &'a [Declaration],
    axes: &HashSet<&str>,
) -> HashMap<&'static str, Vec<Kept<'a>>> {
    let mut by_name: HashMap<&str, Vec<(usize, &Declaration)>> = HashMap::new();
    for (position, declaration) in declared.iter().enumerate() {
        by_name.entry(declaration.entry.name().text).or_default().push((position, declaration));
    }
    let mut kept = Vec::new();
    for (name, all) in by_name {
        let file_of = |(_, declaration): &(usize, &Declaration)| declaration.entry.key.span.file;
        let winner = if axes.contains(name) { 0 } else { all.last().map_or(0, file_of) };
        // A file that declares a name twice keeps both, for the planner to refuse.
        for &(position, declaration) in all.iter().filter(|it| file_of(it) == winner) {
            let (first_position, first) = all[0];
            let is_replacement = file_of(&all[0]) != winner && first.section == declaration.section;
            let place = if is_replacement { first_position } else { position };
            kept.push((place, declaration.section, Kept { entry: &declaration.entry, is_replacement }));
        }
    }
    kept.sort_by_key(|(place, ..)| *place);
    let mut sections: HashMap<_, Vec<_>> = HashMap::new();
    kept.into_iter().for_each(|(_, section, kept)| sections.entry(section).or_default().push(kept));
    sections
}

/// A declaration may use only those above it. One that has moved up to replace another brings those that it uses along.
fn in_order_of_need(section: &[Kept]) -> Vec<Entry> {
    let position_of: HashMap<&str, usize> = section
        .iter()
        .enumerate()
        .map(|(position, declaration)| (declaration.entry.name().text, position))
        .collect();
    let (mut ordered, mut is_taken) = (Vec::new(), vec![false; section.len()]);
    for (position, declaration) in section.iter().enumerate() {
        // Each with whether what it uses is still to be looked for.
        let mut pending = vec![(position, true)];
        while let Some((next, is_new)) = pending.pop() {
            if !is_new {
                ordered.push(section[next].entry.clone());
            } else if !std::mem::replace(&mut is_taken[next], true) {
                pending.push((next, false));
                if declaration.is_replacement {
                    let used = words_in(&section[next].entry.value).into_iter();
                    pending.extend(used.filter_map(|word| Some((*position_of.get(word)?, true))));
                }
            }
        }
    }
    ordered
}

fn words_in(node: &Node) -> Vec<&str> {
    match &node.value {
        Value::Empty => Vec::new(),
        Value::Scalar { text, .. } => text.split(|it: char| !it.is_alphanumeric() && it != '_').collect(),
        Value::List(items) => items.iter().flat_map(words_in).collect(),
        Value::Map(entries) => entries.iter().flat_map(|entry| words_in(&entry.value)).collect(),
    }
}
