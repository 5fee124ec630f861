//! The ids in known-failure lists that no case has.

use std::collections::{BTreeMap, BTreeSet};

use console::style;

use super::case::INDENT;
use super::text::{counted, harmless};
use crate::outcome::KnownFailureList;

/// Running one folder against the whole suite's list leaves most of it unmatched.
const SHOWN: usize = 10;

/// Where several runs read one list, an id counts only if none of them had a case for it.
pub fn unmatched_entries<'a>(lists: impl IntoIterator<Item = &'a KnownFailureList>) -> String {
    let mut files = BTreeMap::<_, (_, BTreeSet<_>)>::new();
    for list in lists {
        let unmatched: BTreeSet<_> = list.unmatched.iter().collect();
        // Machines keep their checkouts in different places.
        let name = list.file.rsplit(['/', '\\']).next();
        let (_, common) = files.entry(name).or_insert_with(|| (&list.file, unmatched.clone()));
        common.retain(|id| unmatched.contains(id));
    }
    let mut text = String::new();
    for (file, unmatched) in files.into_values().filter(|(_, unmatched)| !unmatched.is_empty()) {
        let heading = format!("warning: no case matches {} in {file}", counted(unmatched.len(), "id"));
        text += &format!("{}\n", style(harmless(&heading)).yellow());
        for entry in unmatched.iter().take(SHOWN) {
            text += &format!("{INDENT}{}\n", harmless(&format!("{file}:{}: {}", entry.line, entry.id)));
        }
        if unmatched.len() > SHOWN {
            text += &format!("{INDENT}and {} more, which a JSON report lists\n", unmatched.len() - SHOWN);
        }
        text.push('\n');
    }
    text
}
