//! What the tree's writer writes reads back as the same tree, and serde_yaml sees the same structure in it.

use std::fmt;
use std::path::Path;

use proptest::collection::{btree_map, vec};
use proptest::prelude::*;
use proptest::sample::select;
use serde::de::{Deserialize, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};

use super::properties::{seeded, shipped_files};
use crate::span::Sources;
use crate::spec::{self, Node};
use crate::tree::{self, Body, Map, Op, Owner, Scalar, Scenario, Step, Value, random};

fn tree_of(text: &str) -> tree::Scenario {
    tree::read(&crate::spec::parse(&sources_of(text), 0).unwrap()).unwrap()
}

fn sources_of(text: &str) -> Sources {
    let mut sources = Sources::default();
    sources.add("case.yaml".into(), text.to_owned());
    sources
}

/// Goes through a file, as a user's scenario would. Gives the text.
fn survives(scenario: &Scenario, file: &Path) -> String {
    let written = tree::write(scenario);
    let text = written.text;
    std::fs::write(file, &text).unwrap();
    let sources = sources_of(&spec::read_text(file).unwrap());
    let read = crate::spec::parse(&sources, 0)
        .and_then(|root| tree::read(&root))
        .unwrap_or_else(|refusal| panic!("{refusal:?} in:\n{text}"));
    assert_eq!(&read, scenario, "in:\n{text}");
    assert_eq!(written.owners.len(), text.lines().count());
    SameAs(&spec::parse(&sources, 0).unwrap())
        .deserialize(serde_yaml::Deserializer::from_str(&text))
        .unwrap_or_else(|error| panic!("serde_yaml says {error} of:\n{text}"));
    text
}

/// Has serde_yaml read what this node holds. Scalars are asked for as text, since YAML's own typing would hide it.
struct SameAs<'a>(&'a Node);

impl<'de> DeserializeSeed<'de> for SameAs<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, yaml: D) -> Result<(), D::Error> {
        match &self.0.value {
            spec::Value::Empty => <()>::deserialize(yaml),
            spec::Value::Scalar { text, .. } => {
                String::deserialize(yaml).map(|read| assert_eq!(read, **text))
            }
            spec::Value::List(_) | spec::Value::Map(_) => yaml.deserialize_any(self),
        }
    }
}

impl<'de> Visitor<'de> for SameAs<'_> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a list or a map")
    }

    /// serde_yaml itself refuses items and entries that are left over.
    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        for item in self.0.as_list().expect("both readers see a list") {
            items.next_element_seed(SameAs(item))?.expect("it has as many items");
        }
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<(), A::Error> {
        for entry in self.0.as_map().expect("both readers see a map") {
            entries
                .next_entry_seed(SameAs(&entry.key), SameAs(&entry.value))?
                .expect("it has as many entries");
        }
        Ok(())
    }
}

#[test]
fn random_programs_survive_and_are_valid() {
    let file = tempfile::NamedTempFile::new().unwrap();
    for seed in 0..300 {
        let text = survives(&random::program(seed).scenario, file.path());
        assert!(super::scenario(file.path()), "the planner refuses seed {seed}:\n{text}");
    }
}

#[test]
fn shipped_files_survive() {
    let file = tempfile::NamedTempFile::new().unwrap();
    for text in shipped_files() {
        survives(&tree_of(&text), file.path());
    }
}

/// What means something to YAML, to another of its readers, or to the runner's hints.
#[rustfmt::skip]
const HOSTILE: &[&str] = &[
    " ", "  ", "\n", "\n\n", "\r", "\t", "\0", "\x07", "\x1b", "\x7f", "\u{85}", "\u{a0}", "\u{2028}", "\u{2029}",
    "\u{3000}", "\u{feff}", "\u{fffd}", "\u{ffff}", "\u{10ffff}", "é", "“", "-", "- ", "+", "---", "...", "?", "? ", ":",
    ": ", ",", "#", " #", "[", "]", "{", "}", "(", ")", "&a", "*a", "!", "|", ">", "%", "@", "`", "'", "\"", "\\", "\\n",
    "<<", "=", "~", "null", "true", "no", "0", "010", "0x1", "1e3", ".inf", "99999999999999999999", "${a}", "a", "a\n", "b",
];

fn text() -> impl Strategy<Value = String> + Clone {
    prop_oneof![
        40 => vec(select(HOSTILE), 0..5).prop_map(|pieces| pieces.concat()),
        // Whole lines, as a kernel's code is.
        10 => vec(select(HOSTILE), 0..5).prop_map(|pieces| format!("a{}\n", pieces.concat())),
        5 => vec(any::<char>(), 0..4).prop_map(String::from_iter),
        1 => (select(HOSTILE), 100..1100usize).prop_map(|(piece, times)| piece.repeat(times)),
    ]
}

fn map(value: impl Strategy<Value = Value>) -> impl Strategy<Value = Map> {
    btree_map(text(), value, 0..3).prop_map(|entries| Map(entries.into_iter().collect()))
}

fn nested(leaf: impl Strategy<Value = Value> + 'static) -> BoxedStrategy<Value> {
    let nest = |inner: BoxedStrategy<Value>| {
        prop_oneof![vec(inner.clone(), 0..3).prop_map(Value::List), map(inner).prop_map(Value::Map)]
    };
    leaf.prop_recursive(3, 6, 2, nest).boxed()
}

fn value() -> BoxedStrategy<Value> {
    nested(prop_oneof![
        1 => Just(Value::Empty),
        6 => text().prop_map(Value::plain),
        2 => text().prop_map(|text| Value::Scalar(Scalar::quoted(text))),
    ])
}

fn steps() -> BoxedStrategy<Vec<Step>> {
    let around = |inner: BoxedStrategy<Vec<Step>>| {
        let argument = nested(prop_oneof![3 => value(), 1 => inner.clone().prop_map(Value::HostFunction)]);
        let op = prop_oneof![
            Just(Op::Group),
            value().prop_map(|fields| Op::Named { name: "print".to_owned(), fields }),
            vec(argument, 0..3).prop_map(|arguments| Op::Call { function: "hipInit".to_owned(), arguments }),
        ];
        let beside =
            prop::option::of((select(&["when", "expect", "save", "save_status", "with"][..]), value()));
        let step = (op, beside, prop::option::of(inner)).prop_map(|(op, beside, steps)| {
            let keys = Map(beside.into_iter().map(|(key, value)| (key.to_owned(), value)).collect());
            Step { keys, steps, ..Step::new(op) }
        });
        vec(step, 0..3).boxed()
    };
    around(around(Just(Vec::new()).boxed()))
}

#[test]
fn any_text_survives_anywhere() {
    let body = || {
        let body = (text(), map(value()), steps()).prop_map(|(name, keys, steps)| Body { name, keys, steps });
        vec(body, 0..2)
    };
    let scenarios = (map(value()), body(), body(), steps()).prop_map(|(keys, routines, threads, steps)| {
        Scenario { keys, routines, threads, steps, ..Scenario::default() }
    });
    let file = tempfile::NamedTempFile::new().unwrap();
    let survives = |scenario| {
        survives(&scenario, file.path());
        Ok(())
    };
    seeded(1000).run(&scenarios, survives).unwrap();
}

#[test]
fn what_a_person_wrote_is_written_again() {
    let text = r#"name: "a: b"
params: {steps: [1, 2]}
matrix:
  size: [4KiB, "8", -1]
  memory: [pinned]
kernels:
  k:
    code: |
      __global__ void k() {

      }
routines:
  idle:
    - sync_device
threads:
  lane:
    count: 2
    steps:
      - {repeat: 2, steps: []}
steps:
  - hipDeviceSynchronize
  - hipGraphAddKernelNode: [write, g, [], 0, {func: set, gridDim: 1, blockDim: 256, kernelParams: [dev, 7, 256]}]
  - {hipGraphAddEmptyNode: [null, g, [], 0], expect: invalid_value}
  - hipLaunchHostFunc:
      - s
      - steps:
          - increment: jobs
      - null
  - {device_count: , save: count}
  - repeat: 3
    when: backend == "hip"
    steps:
      - print: 'it is "${min(a, b)}"'
assert: jobs == 1
"#;
    let written = tree::write(&tree_of(text));
    assert_eq!(written.text, text);
    assert_eq!(written.steps, 10);

    let owner = |part| &written.owners[text.lines().position(|line| line.contains(part)).unwrap()];
    assert_eq!(owner("hipLaunchHostFunc"), owner("- null"));
    assert_ne!(owner("hipLaunchHostFunc"), owner("increment"));
    assert_eq!(owner("__global__"), &Owner::Key("kernels".to_owned()));
}
