//! Steps that name, suspend, resume and kill threads.

use serde::{Deserialize, Serialize};

use super::Steps;
use crate::expr::{Expr, Slot};

/// What a program's steps do to threads, as far as is known before the run.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct FaultPlan {
    /// Whether any step names or acts on threads. If none does, the worker keeps no track of them.
    pub tracks_threads: bool,
    /// The site of each `suspend` and `kill`.
    pub sites: Vec<u32>,
}

/// Where a `new_threads` name is kept. Both slots are zero until its step has run.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct ThreadSet {
    /// An index into the texts.
    pub name: u32,
    /// Holds the number by which the worker knows the set.
    pub key: Slot,
    pub count: Slot,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct NewThreads {
    pub into: ThreadSet,
    pub steps: Steps,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum ThreadSource {
    Group(u32),
    Set(ThreadSet),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Targets {
    pub source: ThreadSource,
    /// Without one, all of them.
    pub index: Option<Expr>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Intervention {
    Suspend,
    Resume,
    Kill,
}

impl Intervention {
    pub fn name(self) -> &'static str {
        match self {
            Self::Suspend => "suspend",
            Self::Resume => "resume",
            Self::Kill => "kill",
        }
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub struct ThreadFault {
    pub intervention: Intervention,
    pub targets: Targets,
    /// Its place in [`FaultPlan::sites`]. A `resume` has none.
    pub planned: Option<u32>,
}
