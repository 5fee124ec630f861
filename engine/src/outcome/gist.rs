//! What a failure expected and what came, apart from where it happened and how often.

use std::fmt::Display;
use std::hash::{DefaultHasher, Hash, Hasher};

use serde::{Deserialize, Serialize};

/// A hash of each part, so that the board has room for it however long the parts are.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Gist(Vec<u64>);

impl Gist {
    pub const MOST_PARTS: usize = 32;

    pub fn of(parts: impl IntoIterator<Item = impl Display>) -> Self {
        let hash = |part: &dyn Display| {
            let mut hasher = DefaultHasher::new();
            part.to_string().hash(&mut hasher);
            hasher.finish()
        };
        Self(parts.into_iter().take(Self::MOST_PARTS).map(|part| hash(&part)).collect())
    }

    pub fn parts(&self) -> &[u64] {
        &self.0
    }
}
