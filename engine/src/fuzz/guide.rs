//! What the programs so far have reached, and what has gone wrong there. The next ones lean toward the rest.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::repertoire::kind_of;
use crate::api::Function;

/// A call that has been judged this often has little more to show.
const FAMILIAR: u64 = 20;

/// What may be said of a call: its function, its kind of effect or one of its states, or a state with either.
///
/// Such as `StreamWaitEvent: legacy stream`, or `any Copy: several rows`.
pub type Mark = String;

/// Starts a mark that is only a state.
pub const ANY_CALL: &str = "any call: ";

pub fn marks<'a>(function: Function, states: impl IntoIterator<Item = &'a String> + Copy) -> Vec<Mark> {
    let mut marks = Vec::new();
    for subject in
        [Some(subject(function)), kind_of(function).map(|kind| format!("any {kind}"))].into_iter().flatten()
    {
        marks.extend(states.into_iter().map(|state| format!("{subject}: {state}")));
        marks.push(subject);
    }
    marks.extend(states.into_iter().map(|state| format!("{ANY_CALL}{state}")));
    marks
}

pub fn is_of_one_function(mark: &str) -> bool {
    !mark.starts_with("any ")
}

/// The function under the name that it has in the description, which its variants share.
pub fn subject(function: Function) -> Mark {
    format!("{:?}", function.original())
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Guide {
    /// How many calls with each mark have been judged.
    pub judged: BTreeMap<Mark, u64>,
    /// The marks of calls that are likely to end a program, or to keep the rest of it from being judged.
    pub avoided: BTreeSet<Mark>,
}

pub enum Standing {
    New,
    Familiar,
    Avoided,
}

impl Guide {
    pub fn count(&self, mark: &str) -> u64 {
        self.judged.get(mark).copied().unwrap_or(0)
    }

    /// Among the functions with the same kind of effect.
    pub fn weight(&self, function: Function) -> u32 {
        let weight = if self.count(&subject(function)) < FAMILIAR { 12 } else { 4 };
        if function.original() == function { weight } else { weight / 4 }
    }

    pub fn standing(&self, function: Function, states: &BTreeSet<String>) -> Standing {
        let marks = marks(function, states);
        if marks.iter().any(|mark| self.avoided.contains(mark)) {
            Standing::Avoided
        } else if marks.iter().any(|mark| self.count(mark) < FAMILIAR) {
            Standing::New
        } else {
            Standing::Familiar
        }
    }

    /// The pairs of a function and a state that have been judged.
    pub fn pairs(&self) -> impl Iterator<Item = &Mark> {
        self.judged.keys().filter(|mark| mark.contains(": ") && is_of_one_function(mark))
    }
}
