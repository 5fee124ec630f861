//! Where each function has really run, from the record that `engine/tests/note-real-runs.sh` keeps.

use std::collections::BTreeSet;

use crate::api::{Backend, Description};

/// A passing case called the function there.
struct Run {
    /// Such as `HIP 6.3`.
    runtime: &'static str,
    device: &'static str,
    device_count: u32,
    function: &'static str,
}

impl Run {
    fn is_simulated(&self) -> bool {
        self.device.starts_with("Simulated")
    }

    fn label(&self) -> String {
        format!("{}{}", self.runtime, if self.is_simulated() { " (simulated)" } else { "" })
    }
}

fn runs() -> impl Iterator<Item = Run> {
    include_str!("real_runs.tsv").lines().map(|line| match line.split('\t').collect::<Vec<_>>()[..] {
        [runtime, device, count, function] => {
            Run { runtime, device, device_count: count.parse().expect("a number of devices"), function }
        }
        _ => panic!("`{line}` is not RUNTIME DEVICE COUNT FUNCTION"),
    })
}

/// A table of the machines behind the labels.
pub fn legend() -> String {
    let rows: BTreeSet<_> =
        runs().map(|run| format!("| {} | {} | {} |\n", run.label(), run.device, run.device_count)).collect();
    let mut text = "\n| runtime | device | how many |\n|---|---|---|\n".to_owned() + &String::from_iter(rows);
    if !runs().any(|run| run.device_count > 1 && !run.is_simulated()) {
        text += "\nWhatever needs two real GPUs has not run.\n";
    }
    text
}

pub fn of(description: &Description) -> String {
    let symbols: Vec<_> =
        [Backend::Hip, Backend::Cuda].into_iter().filter_map(|it| description.symbol(it)).collect();
    let seen: Vec<_> = runs().filter(|run| symbols.iter().any(|symbol| symbol == run.function)).collect();
    if seen.is_empty() {
        return "not run".to_owned();
    }
    let labels: BTreeSet<_> = seen.iter().map(Run::label).collect();
    let mut text = Vec::from_iter(labels).join(", ");
    // With one GPU, a call between peers shows little more than its errors.
    if symbols.iter().any(|symbol| symbol.contains("Peer"))
        && seen.iter().all(|run| run.device_count == 1 || run.is_simulated())
    {
        text += "; not run on two real GPUs";
    }
    text
}
