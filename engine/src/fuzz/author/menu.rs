//! The functions that a program draws from, by their kinds of effect.

use std::collections::BTreeMap;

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
    kinds: BTreeMap<&'static str, Vec<(Function, u32)>>,
    /// The functions of the families that were asked for. The others only serve them.
    wanted: Vec<Function>,
}

impl<'a> Menu<'a> {
    pub fn new(release: Release, functions: &[Function], families: &[String], guide: &'a Guide) -> Self {
        let mut kinds = BTreeMap::<_, Vec<_>>::new();
        for &function in functions {
            let kind = kind_of(function).unwrap_or(function.description().family);
            kinds.entry(kind).or_default().push((function, guide.weight(function)));
        }
        let is_wanted = |function: &Function| {
            families.is_empty() || families.iter().any(|it| it == function.description().family)
        };
        Self { release, guide, kinds, wanted: functions.iter().copied().filter(is_wanted).collect() }
    }

    pub fn has(&self, function: Function) -> bool {
        let kind = kind_of(function).unwrap_or(function.description().family);
        self.kinds.get(kind).is_some_and(|functions| functions.iter().any(|&(it, _)| it == function))
    }

    pub fn wants(&self, kind: &str) -> bool {
        self.kinds.get(kind).is_some_and(|functions| functions.iter().any(|(it, _)| self.wanted.contains(it)))
    }

    /// One that was asked for, if that kind has any.
    pub fn draw(&self, kind: &str, random: &mut Rng) -> Option<Function> {
        let mut functions = self.kinds.get(kind)?.clone();
        if self.wants(kind) {
            functions.retain(|(it, _)| self.wanted.contains(it));
        }
        weighted(&functions, random)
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
