//! Which cases a command is about.
//!
//! All of this comes before `exclude` and `requires`, so that every machine picks the same cases.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use rayon::prelude::*;
use sha2::{Digest, Sha256};

use super::scenario::Scenario;
use super::{Problem, pattern};
use crate::expr::format_hex;
use crate::outcome::Shard;
use crate::span::nearest;

/// A case is selected if it fits each kind of flag that is given, and one flag of a kind is enough.
#[derive(Debug, Default)]
pub struct Selection {
    pub tags: Vec<String>,
    pub excluded_tags: Vec<String>,
    pub filters: Vec<String>,
    pub ids: BTreeSet<String>,
    /// `--rerun`: each id, with the file that had it.
    pub earlier_failures: Option<BTreeMap<String, String>>,
    pub shard: Option<Shard>,
}

/// A combination of a file's matrix, which `exclude` may yet drop.
pub struct Candidate {
    pub id: String,
    pub scenario: usize,
    pub combination: u64,
}

pub fn candidates(scenarios: &[Scenario]) -> Vec<Candidate> {
    let of_file = |(scenario, file): (usize, &Scenario)| {
        let id = |combination| file.matrix.id(&file.name, combination);
        let candidate = |combination| Candidate { id: id(combination), scenario, combination };
        (0..file.matrix.combinations()).map(candidate).collect::<Vec<_>>()
    };
    scenarios.par_iter().enumerate().flat_map_iter(of_file).collect()
}

pub fn repeated_ids(candidates: &[Candidate], scenarios: &[Scenario]) -> Vec<Problem> {
    let (mut first_files, mut reported) = (HashMap::new(), BTreeSet::new());
    let repeated = candidates.iter().filter_map(|Candidate { id, scenario, .. }| {
        let first = first_files.insert(id, *scenario).filter(|&first| reported.insert((first, *scenario)))?;
        let [first, file] = [first, *scenario].map(|file| scenarios[file].sources.file(0).path.display());
        Some(Problem::General(format!(
            "{first} and {file} both have a case `{id}`; give one of them another `name`"
        )))
    });
    repeated.collect()
}

impl Selection {
    /// Whether nothing but a shard narrows it.
    pub fn is_everything(&self) -> bool {
        [&self.tags, &self.excluded_tags, &self.filters].iter().all(|flags| flags.is_empty())
            && self.ids.is_empty()
            && self.earlier_failures.is_none()
    }

    pub fn takes(&self, id: &str, tags: &[String]) -> bool {
        let has_one_of = |wanted: &[String]| wanted.iter().any(|tag| tags.contains(tag));
        (self.tags.is_empty() || has_one_of(&self.tags))
            && !has_one_of(&self.excluded_tags)
            && (self.filters.is_empty() || self.filters.iter().any(|filter| pattern::is_within(filter, id)))
            && (self.ids.is_empty() || self.ids.contains(id))
            && self.earlier_failures.as_ref().is_none_or(|failures| failures.contains_key(id))
    }

    /// A misspelled tag or id beside a right one would quietly leave cases out.
    pub fn typos(&self, scenarios: &[Scenario], ids: &HashSet<&str>) -> Vec<Problem> {
        let tags = scenarios.iter().flat_map(|scenario| &scenario.tags).map(String::as_str).collect();
        let unknown = |flag: &str, written: &String, known: &HashSet<&str>| {
            (!known.contains(written.as_str())).then(|| {
                let near = nearest(written, known.iter().copied());
                let hint = near.map(|near| format!("; did you mean `{near}`?")).unwrap_or_default();
                Problem::General(format!("--{flag} {written}: no case has this {flag}{hint}"))
            })
        };
        let unknown_tags = self.tags.iter().filter_map(|tag| unknown("tag", tag, &tags));
        unknown_tags.chain(self.ids.iter().filter_map(|id| unknown("id", id, ids))).collect()
    }

    /// The positions in `selected` that belong to the shard, ascending.
    ///
    /// Cases are dealt like cards, so shards differ by one at most. They are shuffled first, by a hash of the
    /// id: then the order of the paths does not matter, and no shard gets all of an axis's slowest value.
    pub fn share(&self, selected: &[&Candidate]) -> Vec<usize> {
        let mut positions: Vec<usize> = (0..selected.len()).collect();
        let Some(Shard { index, count }) = self.shard else { return positions };
        positions
            .par_sort_by_cached_key(|&position| <[u8; 32]>::from(Sha256::digest(&selected[position].id)));
        let mut share: Vec<_> =
            positions.into_iter().skip(index as usize - 1).step_by(count as usize).collect();
        share.sort_unstable();
        share
    }
}

/// Equal for the shards of one run, wherever their files lie.
pub fn fingerprint(
    selected: &[&Candidate],
    scenarios: &[Scenario],
    seed: u64,
    overrides: &BTreeMap<String, String>,
) -> String {
    let ids: BTreeSet<&str> = selected.iter().map(|candidate| candidate.id.as_str()).collect();
    let files: BTreeSet<usize> = selected.iter().map(|candidate| candidate.scenario).collect();
    let texts: BTreeSet<&str> = files.into_iter().flat_map(|file| scenarios[file].sources.texts()).collect();
    let overrides = overrides.iter().flat_map(|(name, value)| [name.as_str(), value.as_str()]);
    let mut hash = Sha256::new_with_prefix(seed.to_le_bytes());
    for text in ids.into_iter().chain(texts).chain(overrides) {
        hash.update((text.len() as u64).to_le_bytes());
        hash.update(text);
    }
    format_hex(&hash.finalize()[..8])
}
