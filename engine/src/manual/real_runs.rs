//! Where each function has really run, from the record that `engine/tests/note-real-runs.sh` keeps.

use std::collections::{BTreeMap, BTreeSet};

use crate::api::{Backend, Function, Release};
use crate::lowering::counterpart;

const NOT_RUN: &str = "not run on a real runtime";

/// A machine on which passing cases made calls.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Machine {
    /// Such as `HIP 6.3`.
    runtime: &'static str,
    device: &'static str,
    device_count: u32,
}

impl Machine {
    fn is_simulated(&self) -> bool {
        self.device.starts_with("Simulated")
    }

    fn has_two_real_gpus(&self) -> bool {
        self.device_count > 1 && !self.is_simulated()
    }

    fn label(&self) -> String {
        format!("{}{}", self.runtime, if self.is_simulated() { " (simulated)" } else { "" })
    }

    fn release(&self) -> Release {
        let (vendor, version) = self.runtime.split_once(' ').expect("a runtime is VENDOR VERSION");
        let (major, minor) = version.split_once('.').expect("a version is MAJOR.MINOR");
        let [major, minor] = [major, minor].map(|part| part.parse::<u32>().expect("a number"));
        Release {
            backend: if vendor == "HIP" { Backend::Hip } else { Backend::Cuda },
            version: major * 100 + minor,
        }
    }
}

/// The functions that were called on each machine, under the names that a timeline gives them.
pub struct Record(BTreeMap<Machine, BTreeSet<&'static str>>);

/// On this machine, a step called this function.
struct Sighting<'a> {
    machine: &'a Machine,
    called: Function,
}

impl Record {
    pub fn read() -> Self {
        Self::parse(include_str!("real_runs.tsv"))
    }

    fn parse(text: &'static str) -> Self {
        let mut machines = BTreeMap::<_, BTreeSet<_>>::new();
        for line in text.lines() {
            let [runtime, device, count, function] = line.split('\t').collect::<Vec<_>>()[..] else {
                panic!("`{line}` is not RUNTIME DEVICE COUNT FUNCTION")
            };
            let device_count = count.parse().expect("a number of devices");
            machines.entry(Machine { runtime, device, device_count }).or_default().insert(function);
        }
        Self(machines)
    }

    /// A table of the machines behind the labels.
    pub fn legend(&self) -> String {
        let row = |it: &Machine| format!("| {} | {} | {} |\n", it.label(), it.device, it.device_count);
        let mut text = "\n| runtime | device | number of devices |\n|---|---|---|\n".to_owned();
        text.extend(self.0.keys().map(row));
        if !self.0.keys().any(Machine::has_two_real_gpus) {
            text += "\nNo machine had two real GPUs, so nothing that needs two has run on real ones.\n";
        }
        text
    }

    /// Where the call that a step makes for this function was seen. That may be a counterpart's.
    fn sightings(&self, function: Function) -> impl Iterator<Item = Sighting<'_>> {
        self.0.iter().filter_map(move |(machine, seen)| {
            let release = machine.release();
            let called = counterpart::called_for(function, release)?;
            seen.contains(&*called.label(release.backend)).then_some(Sighting { machine, called })
        })
    }

    /// Where an op's function has run, under either vendor's name.
    pub fn of_function(&self, function: Function) -> String {
        let own: Vec<_> = self.sightings(function).filter(|it| it.called == function).collect();
        if own.is_empty() { NOT_RUN.to_owned() } else { machines(&own) + caveat(&own) }
    }

    /// Those of the function with this very name, and those of its counterparts by their names.
    fn sightings_of(&self, name: &str) -> (Vec<Sighting<'_>>, BTreeMap<&'static str, Vec<Sighting<'_>>>) {
        let (mut own, mut others) = (Vec::new(), BTreeMap::<_, Vec<_>>::new());
        for sighting in Function::called(name).flat_map(|function| self.sightings(function)) {
            let called = sighting.called.description().on(sighting.machine.release()).expect("it was called");
            if [called.name, called.symbol].contains(&name) {
                own.push(sighting);
            } else {
                others.entry(called.name).or_default().push(sighting);
            }
        }
        (own, others)
    }

    pub fn has_called(&self, name: &str) -> bool {
        !self.sightings_of(name).0.is_empty()
    }

    /// Such as ``HIP 7.2 (simulated); `cudaMalloc` in its place on CUDA 13.0``.
    pub fn of_name(&self, name: &str) -> String {
        let (own, others) = self.sightings_of(name);
        let mut text = if own.is_empty() { NOT_RUN.to_owned() } else { machines(&own) };
        text.extend(
            others.iter().map(|(other, seen)| format!("; `{other}` in its place on {}", machines(seen))),
        );
        text + caveat(&own)
    }
}

fn machines(sightings: &[Sighting]) -> String {
    let labels: BTreeSet<_> = sightings.iter().map(|it| it.machine.label()).collect();
    Vec::from_iter(labels).join(", ")
}

/// With one GPU, a call between peers shows little more than its errors.
fn caveat(sightings: &[Sighting]) -> &'static str {
    let is_between_peers = |it: &Sighting| it.called.description().names().any(|name| name.contains("Peer"));
    if sightings.iter().any(is_between_peers) && !sightings.iter().any(|it| it.machine.has_two_real_gpus()) {
        "; not run on two real GPUs"
    } else {
        ""
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_counts_by_what_was_called() {
        let record =
            Record::parse("CUDA 13.0\tGPU\t1\tcuStreamWaitValue32_v2\nHIP 7.2\tSimulated\t1\thipMalloc");
        for (name, expected) in [
            ("hipMalloc", "HIP 7.2 (simulated)"),
            ("cudaMalloc", "not run on a real runtime; `hipMalloc` in its place on HIP 7.2 (simulated)"),
            ("cuStreamWaitValue32", "CUDA 13.0"),
            ("cuStreamWaitValue32_v2", "CUDA 13.0"),
            (
                "hipStreamWaitValue32",
                "not run on a real runtime; `cuStreamWaitValue32` in its place on CUDA 13.0",
            ),
            ("hipFree", "not run on a real runtime"),
        ] {
            assert_eq!(record.of_name(name), expected, "{name}");
        }
    }
}
