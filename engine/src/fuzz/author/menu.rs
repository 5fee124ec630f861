//! The functions that a program draws from, by their kinds of effect.

use std::collections::{BTreeMap, HashSet};

use fastrand::Rng;

use crate::api::{Function, Release};
use crate::fuzz::guide::Guide;
use crate::fuzz::repertoire::kind_of;

/// Most bugs need work in streams and graphs, and there are far more functions that only ask.
const FAVOURITES: [(&str, u32); 8] = [
    ("Copy", 6),
    ("Fill", 5),
    ("Launch", 4),
    ("Record", 4),
    ("WaitForEvent", 4),
    ("AddNode", 3),
    ("LaunchGraph", 2),
    ("DestroyStream", 2),
];

pub struct Menu<'a> {
    /// Of the runtime under test.
    pub release: Release,
    pub guide: &'a Guide,
    /// Each function with its weight. One that has no effect stands under its family's name.
    kinds: BTreeMap<&'static str, Choices>,
    functions: HashSet<Function>,
}

#[derive(Default)]
struct Choices {
    /// Those of the families that were asked for.
    wanted: Vec<(Function, u32)>,
    /// They only serve the wanted ones.
    others: Vec<(Function, u32)>,
}

impl<'a> Menu<'a> {
    pub fn new(release: Release, functions: &[Function], families: &[String], guide: &'a Guide) -> Self {
        let mut kinds = BTreeMap::<_, Choices>::new();
        for &function in functions {
            let family = function.description().family;
            let choices = kinds.entry(kind_of(function).unwrap_or(family)).or_default();
            let is_wanted = families.is_empty() || families.iter().any(|it| it == family);
            if is_wanted { &mut choices.wanted } else { &mut choices.others }
                .push((function, guide.weight(function)));
        }
        Self { release, guide, kinds, functions: functions.iter().copied().collect() }
    }

    pub fn has(&self, function: Function) -> bool {
        self.functions.contains(&function)
    }

    pub fn wants(&self, kind: &str) -> bool {
        self.kinds.get(kind).is_some_and(|choices| !choices.wanted.is_empty())
    }

    /// One that was asked for, if that kind has any.
    pub fn draw(&self, kind: &str, random: &mut Rng) -> Option<Function> {
        let choices = self.kinds.get(kind)?;
        weighted(&choices.wanted, random).or_else(|| weighted(&choices.others, random))
    }

    /// The kinds that one program draws from. Each leaves many out, so that the rest meet often.
    pub fn mix(&self, random: &mut Rng) -> Vec<(&'static str, u32)> {
        let weight = |kind| FAVOURITES.iter().find(|&&(it, _)| it == kind).map_or(1, |&(_, weight)| weight);
        let all = Vec::from_iter(
            self.kinds.keys().filter(|kind| self.wants(kind)).map(|&kind| (kind, weight(kind))),
        );
        let some = Vec::from_iter(all.iter().copied().filter(|&(_, weight)| random.u32(..weight + 2) > 1));
        if some.is_empty() { all } else { some }
    }
}

pub fn weighted<T: Copy>(choices: &[(T, u32)], random: &mut Rng) -> Option<T> {
    let mut left = random.choice(0..choices.iter().map(|(_, weight)| weight).sum::<u32>())?;
    let is_drawn = |&&(_, weight): &&(T, u32)| left.checked_sub(weight).map(|rest| left = rest).is_none();
    choices.iter().find(is_drawn).map(|&(choice, _)| choice)
}
