//! The index of the functions that a step may call: what `functions` prints, and the reference's page for each family.

use std::collections::BTreeSet;

use serde::Serialize;

use super::real_runs::Record;
use crate::api::{Backend, Family, Function, Library, Release, dotted};
use crate::lowering::counterpart;
use crate::ops::CATALOG;

/// The versions that the description tells apart.
const HIP: [u32; 3] = [603, 604, 702];
const CUDA: [u32; 2] = [1209, 1300];

/// One name that a scenario may write. Each back end's field says whether a step with that name runs there.
#[derive(Serialize)]
pub struct Entry {
    name: &'static str,
    hip: bool,
    cuda: bool,
    cpu: bool,
    op: Option<&'static str>,
}

/// Those whose names hold the text, in either case.
pub fn matching(text: &str) -> Vec<Entry> {
    let text = text.to_lowercase();
    let names = CATALOG.direct.keys().filter(|name| name.to_lowercase().contains(&text));
    names.map(|name| Entry::of(name)).collect()
}

fn runs_on(name: &str, release: Release) -> bool {
    Function::called(name).any(|function| {
        // A marker does nothing where there is no library for it, and skips nothing.
        counterpart::called_for(function, release).is_some()
            || function.description().library == Library::Marker
    })
}

fn versions_that_run(name: &str, backend: Backend, versions: &[u32]) -> Vec<u32> {
    versions.iter().copied().filter(|&version| runs_on(name, Release { backend, version })).collect()
}

impl Entry {
    fn of(name: &'static str) -> Self {
        Self {
            name,
            hip: !versions_that_run(name, Backend::Hip, &HIP).is_empty(),
            cuda: !versions_that_run(name, Backend::Cuda, &CUDA).is_empty(),
            cpu: runs_on(name, Release::CPU),
            op: Function::called(name).find_map(|function| CATALOG.short_form_of(function)).map(|op| op.name),
        }
    }

    /// There are two where it changed between versions.
    fn signatures(&self) -> impl Iterator<Item = String> {
        Function::called(self.name).map(|function| function.description().signature_as(self.name))
    }

    /// Such as `hip 7.2, cuda, cpu`. A back end stands alone if every version runs it.
    fn backends(&self) -> String {
        let mut all = Vec::new();
        for (backend, versions) in [(Backend::Hip, &HIP[..]), (Backend::Cuda, &CUDA[..])] {
            match versions_that_run(self.name, backend, versions) {
                some if some == versions => all.push(backend.to_string()),
                some => all.extend(some.into_iter().map(|version| format!("{backend} {}", dotted(version)))),
            }
        }
        all.extend(self.cpu.then(|| Backend::Cpu.to_string()));
        all.join(", ")
    }
}

pub(super) fn entry_of(name: &'static str) -> String {
    listing(&[Entry::of(name)])
}

/// For a terminal.
pub fn listing(entries: &[Entry]) -> String {
    let (mut text, record) = (String::new(), Record::read());
    for entry in entries {
        text.extend(entry.signatures().map(|signature| signature + "\n"));
        text.extend(entry.op.map(|op| format!("    short op:   {op}\n")));
        text += &format!("    runs on:    {}\n", entry.backends());
        text += &format!("    has run on: {}\n", record.of_name(entry.name));
    }
    text
}

/// In the description's order, in which each name stands beside its counterparts.
fn names_in(family: &Family) -> Vec<&'static str> {
    let descriptions = Function::ALL.iter().map(|function| function.description());
    let own = descriptions.filter(|description| description.family == family.name && description.is_direct());
    let mut seen = BTreeSet::new();
    own.flat_map(|description| description.spellings()).filter(|name| seen.insert(*name)).collect()
}

/// The section of the reference that leads to the families' pages.
pub fn overview() -> String {
    let record = Record::read();
    let mut text = "\n## Functions\n\nA step may [call a function by any of its names](direct-calls.md). \
        Each family of functions has a page, and `scenario-runner functions TEXT` searches them all. \
        The counts are of names, so a function's HIP and CUDA names count separately.\n\n\
        | family | what is in it | names | names that run on `cpu` | names not run on a real runtime |\n\
        |---|---|---|---|---|\n"
        .to_owned();
    for family @ Family { name, summary } in Family::ALL {
        let names = names_in(family);
        let on_cpu = names.iter().filter(|name| runs_on(name, Release::CPU)).count();
        let not_run = names.iter().filter(|name| !record.has_called(name)).count();
        let link = format!("[{}](functions/{name}.md)", title(family));
        text += &format!("| {link} | {summary} | {} | {on_cpu} | {not_run} |\n", names.len());
    }
    text
}

fn title(family: &Family) -> String {
    let words = family.name.replace('_', " ");
    if words == "ipc" { words.to_uppercase() } else { words[..1].to_uppercase() + &words[1..] }
}

pub fn page(family: &Family) -> String {
    let mut text = format!(
        "# Functions: {}\n\n<!-- Made by `scenario-runner schema reference --family {}`. -->\n\n{}\n\n\
        A step may [call each of these by its name](../direct-calls.md). \
        \"Short op\" is the runner's own step that makes the same call. \
        \"Runs on\" names the back ends that have the function or a counterpart of it. \
        On any other back end, the case is skipped at that step. \
        \"Has run on\" names each runtime on which a passing case was seen to call the function. \
        If the runner called a counterpart instead, the column names that too. \
        [The reference](../reference.md) lists the devices of those runtimes, \
        and the [other families](../reference.md#functions).\n\n\
        | function | short op | runs on | has run on |\n|---|---|---|---|\n",
        title(family),
        family.name,
        family.summary
    );
    let record = Record::read();
    for entry in names_in(family).into_iter().map(Entry::of) {
        let signatures =
            Vec::from_iter(entry.signatures().map(|signature| format!("<br>`{signature}`"))).concat();
        let op = entry.op.map_or(String::new(), |op| format!("[`{op}`](../reference.md#{op})"));
        let (name, has_run) = (entry.name, record.of_name(entry.name));
        text += &format!("| **{name}**{signatures} | {op} | {} | {has_run} |\n", entry.backends());
    }
    text
}
