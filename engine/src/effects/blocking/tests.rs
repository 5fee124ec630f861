//! Holds the effects to the conformance scenarios' tables, which pass on the real runtimes.

use serde_yaml::Value;

use super::{Blocking, Blocks, copy, fill};
use crate::api::{Function, Memory};
use crate::effects::{Form, wait};

fn scenario(text: &str) -> Value {
    serde_yaml::from_str(text).expect("it is YAML")
}

fn answer(word: &Value) -> Blocks {
    match word.as_str() {
        Some("returns") => Blocks::Never,
        Some("varies") => Blocks::May,
        Some("blocks") => Blocks::Must,
        _ => panic!("{word:?} is no answer"),
    }
}

fn memory(word: &Value) -> Memory {
    Memory::ALL.into_iter().find(|memory| word == memory.name()).expect("a kind of memory")
}

#[test]
fn copies_and_fills_block_as_measured() {
    let file = scenario(include_str!("../../../../scenarios/conformance/memory/transfer-blocking.yaml"));
    let steps = file["steps"].as_sequence().expect("steps").iter();
    let rows =
        steps.flat_map(|step| step["steps"].as_sequence().map_or(std::slice::from_ref(step), Vec::as_slice));
    let mut pairs = Vec::new();
    for (routine, row) in rows.map(|step| (&step["use"], &step["with"])) {
        for (key, form) in [("sync", Form::Synchronous), ("async", Form::Asynchronous)] {
            let stated = match routine == "copy" {
                true => copy(memory(&row["from"]), memory(&row["to"]), form),
                false => fill(memory(&row["to"]), form),
            };
            assert_eq!(
                stated,
                Blocking { hip: answer(&row[key][0]), cuda: answer(&row[key][1]) },
                "{key} {row:?}"
            );
        }
        pairs.extend((routine == "copy").then(|| (row["from"].clone(), row["to"].clone())));
    }
    assert_eq!(pairs.len(), 16, "four kinds of memory make 16 pairs");
}

#[test]
fn each_waits_line_is_as_measured() {
    let file = scenario(include_str!("../../../../scenarios/conformance/devices/wait-blocking.yaml"));
    let rows = file["matrix"]["call"].as_sequence().expect("rows");
    for &function in Function::ALL {
        let row =
            rows.iter().find(|row| function.original().description().names().any(|name| row["name"] == name));
        let measured = row.map(|row| Blocking { hip: answer(&row["hip"]), cuda: answer(&row["cuda"]) });
        assert_eq!(wait(function).map(|(_, blocking)| blocking), measured, "{function:?}");
    }
}
