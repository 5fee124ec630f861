//! What a failure expected and what came, apart from where it happened and how often.

use std::fmt::Display;
use std::hash::{DefaultHasher, Hash, Hasher};

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Gist {
    /// A hash of each, so that the board has room for them however long they are.
    pub parts: Vec<u64>,
    /// Whether a value that came is zero, as most of new memory is.
    pub has_zero: bool,
}

impl Gist {
    pub const MOST_PARTS: usize = 32;

    pub fn of(parts: impl IntoIterator<Item = impl Display>) -> Self {
        let hash = |part: &dyn Display| {
            let mut hasher = DefaultHasher::new();
            part.to_string().hash(&mut hasher);
            hasher.finish()
        };
        Self {
            parts: parts.into_iter().take(Self::MOST_PARTS).map(|part| hash(&part)).collect(),
            has_zero: false,
        }
    }
}
