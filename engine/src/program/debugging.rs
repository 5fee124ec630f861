//! What a worker needs in order to stop for a debugger, and to say where its threads are.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::Case;
use crate::span::Location;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Debugging {
    /// By site.
    places: Vec<Location>,
    /// The lines of each file.
    files: BTreeMap<String, Vec<String>>,
    /// The lines to stop before.
    pub breaks: Vec<Location>,
}

impl Debugging {
    pub fn of(case: &Case, breaks: Vec<Location>) -> Self {
        let places = case.program.sites.iter().map(|site| case.sources.location(site.span)).collect();
        Self { places, files: case.sources.lines().collect(), breaks }
    }

    pub fn place(&self, site: u32) -> Option<&Location> {
        self.places.get(site as usize)
    }

    pub fn text_at(&self, place: &Location) -> &str {
        let line = self.files.get(&place.file).and_then(|lines| lines.get(place.line - 1));
        line.map_or("", |line| line.trim().trim_start_matches("- "))
    }
}
