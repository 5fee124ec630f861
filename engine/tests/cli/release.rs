//! What the first release promised: its commands, its language and its reports.
//!
//! `engine/tests/stored/release-1` holds files that were run with that release, and reports that it wrote.
//! They are never rewritten. A later release gets a folder of its own.

use std::collections::BTreeSet;
use std::path::PathBuf;

use serde_json::Value;
use sha2::{Digest, Sha256};

use crate::support::{Finish, Folder, SimulatedHip, of_each, repository};

const STORE: &str = "engine/tests/stored/release-1";

fn stored_files() -> BTreeSet<PathBuf> {
    let entries = std::fs::read_dir(repository(STORE)).expect("the stored folder");
    entries.map(|entry| entry.expect("an entry").path()).collect()
}

fn stored(name: &str) -> String {
    std::fs::read_to_string(repository(STORE).join(name)).expect("a stored file")
}

fn copy_of_the_store() -> Folder {
    let folder = Folder::new();
    for path in stored_files() {
        let name = path.file_name().and_then(|name| name.to_str()).expect("a name");
        folder.write(name, stored(name));
    }
    folder
}

#[test]
fn its_files_have_not_been_rewritten() {
    let mut hash = Sha256::new();
    for path in stored_files() {
        hash.update(std::fs::read(path).expect("a stored file"));
    }
    let digits: String = hash.finalize()[..8].iter().map(|byte| format!("{byte:02x}")).collect();
    assert_eq!(digits, "bd5cf558601a9ee2", "restore {STORE}, and mend the runner instead");
}

#[test]
fn its_commands_and_flags_keep_their_exit_codes() {
    let folder = copy_of_the_store();
    for line in stored("commands.txt").lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
        let words = shlex::split(line).expect("its quotes are closed");
        let finished = folder.runner(&words[1..]).env_remove("SLURM_ARRAY_TASK_ID").finish();
        assert_eq!(finished.code, words[0].parse().ok(), "{line}\n{}{}", finished.stdout, finished.stderr);
    }
}

#[test]
fn its_scenarios_pass_and_print_what_they_printed() {
    let folder = copy_of_the_store();
    let (finished, report) = folder
        .on_cpu("run every-op.yaml every-word.yaml own-words.yaml --cpu-devices 2")
        .finish_with_report();
    let said = finished.exits(0).stdout;
    assert_eq!(of_each(&report, "id"), ["everything[host=locked]", "every-word", "own-words"]);
    assert_eq!(of_each(&report, "verdict"), ["pass"; 3], "{said}");
    assert_eq!(
        of_each(&report, "output"),
        ["2048 two 0xad002ab9f9463bec 1 2 3 8 926699317 1.5\nat exit", "", "0xffffffffffffffff 8"]
    );
}

/// `cpu` has the host's own `uint64_t`, and has never accepted this kernel.
#[test]
fn a_kernel_may_declare_its_own_uint64_t() {
    let Some(hip) = SimulatedHip::find() else { return };
    hip.runner(1, ["check", &format!("{STORE}/own-typedef.yaml")]).finish().exits(0);
}

/// Every field, as `cases.metrics.nap.count: number`.
fn json_fields(path: &str, value: &Value, fields: &mut BTreeSet<String>) {
    match value {
        Value::Object(members) => {
            // These depend on the machine's tools and on its load.
            for (name, member) in
                members.iter().filter(|(name, _)| !["stacks", "series"].contains(&name.as_str()))
            {
                json_fields(&format!("{path}.{name}"), member, fields);
            }
        }
        Value::Array(items) => items.iter().for_each(|item| json_fields(path, item, fields)),
        Value::String(_) => _ = fields.insert(format!("{path}: text")),
        Value::Number(_) => _ = fields.insert(format!("{path}: number")),
        Value::Bool(_) | Value::Null => _ = fields.insert(format!("{path}: {value}")),
    }
}

/// Every element's attributes, with the values of those that name something.
fn junit_fields(text: &str) -> BTreeSet<String> {
    let document = roxmltree::Document::parse(text).expect("XML");
    let mut fields = BTreeSet::new();
    for element in document.descendants().filter(roxmltree::Node::is_element) {
        let tag = element.tag_name().name();
        fields.insert(tag.to_owned());
        fields.extend(element.attributes().map(|attribute| match attribute.name() {
            name @ ("name" | "classname" | "type") => format!("{tag}.{name}={}", attribute.value()),
            name => format!("{tag}.{name}"),
        }));
    }
    fields
}

#[test]
fn a_report_has_every_field_that_it_had() {
    const RUN: &str = "run outcomes.yaml --retries 1 --label sample --shard 1/1 --set naps=4 --timeout-multiplier 2 \
                       --known-failures known.yaml --scratch . --junit today.xml";
    let folder = copy_of_the_store();
    let (finished, today) = folder.on_cpu(RUN).finish_with_report();
    finished.exits(1);
    let released: Value = serde_json::from_str(&stored("outcomes.json")).expect("JSON");
    let schema = serde_json::from_str(&stored("report.schema.json")).expect("JSON");
    jsonschema::validate(&schema, &today).expect("today's report follows the released schema");
    for field in ["id", "file", "verdict", "phase", "status", "signal", "original_verdict", "output"] {
        assert_eq!(of_each(&today, field), of_each(&released, field), "{field}");
    }

    let (mut had, mut has) = (junit_fields(&stored("outcomes.xml")), BTreeSet::new());
    has.extend(junit_fields(&std::fs::read_to_string(folder.path("today.xml")).expect("a report")));
    json_fields("", &released, &mut had);
    json_fields("", &today, &mut has);
    assert_eq!(Vec::from_iter(had.difference(&has)), [""; 0]);

    folder.runner(["merge", "outcomes.json"]).finish().exits(1).says("7 cases from 1 run");
    let listed = folder.on_cpu("list --rerun outcomes.json").finish().exits(0).stdout;
    assert_eq!(listed.lines().count(), 4, "{listed}");
}
