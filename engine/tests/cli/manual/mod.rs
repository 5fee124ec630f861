//! The schemas and the documentation describe the product as it is.

#[cfg(unix)]
mod follow;
#[cfg(unix)]
mod page;

use std::path::PathBuf;

use crate::support::{Finish, repository, runner};

fn read(path: &str) -> String {
    std::fs::read_to_string(repository(path)).expect("a file of the repository")
}

fn files_in(folder: &str, extension: &str) -> Vec<PathBuf> {
    let paths =
        walkdir::WalkDir::new(repository(folder)).into_iter().flatten().map(|entry| entry.into_path());
    paths.filter(|path| path.extension().is_some_and(|it| it == extension)).collect()
}

/// As an editor would judge it, through a YAML reader that is not the runner's.
fn schema_faults(yaml: &str) -> Vec<String> {
    static SCHEMA: std::sync::LazyLock<jsonschema::Validator> = std::sync::LazyLock::new(|| {
        let schema = serde_json::from_str(&read("schemas/scenario.schema.json")).expect("JSON");
        jsonschema::validator_for(&schema).expect("a valid schema")
    });
    let mut document: serde_yaml::Value = serde_yaml::from_str(yaml).expect("YAML");
    document.apply_merge().expect("merge keys");
    let document = serde_json::to_value(document).expect("keys are text");
    SCHEMA.iter_errors(&document).map(|fault| format!("{}: {fault}", fault.instance_path())).collect()
}

#[test]
fn generated_files_are_current() {
    for (document, path) in [
        ("scenario", "schemas/scenario.schema.json"),
        ("report", "schemas/report.schema.json"),
        ("fuzz-report", "schemas/fuzz-report.schema.json"),
        ("known-failures", "schemas/known-failures.schema.json"),
    ] {
        is_current(path, &[document]);
    }
    // The reference says what `cpu` has on Linux, and Windows lacks the file library.
    if cfg!(windows) {
        return;
    }
    is_current("docs/reference.md", &["reference"]);
    let families = files_in("engine/description", "api");
    for family in families.iter().filter_map(|path| path.file_stem()?.to_str()) {
        is_current(&format!("docs/functions/{family}.md"), &["reference", "--family", family]);
    }
    assert_eq!(files_in("docs/functions", "md").len(), families.len(), "a page has lost its family");
}

fn is_current(path: &str, arguments: &[&str]) {
    let generated = runner(["schema"]).args(arguments).finish().exits(0).stdout;
    let stored = snapbox::Data::read_from(&repository(path), Some(snapbox::data::DataFormat::Text)).raw();
    snapbox::Assert::new().action_env("SNAPSHOTS").eq(generated, stored);
}

#[test]
fn the_schema_accepts_every_valid_file() {
    let folders = [
        "scenarios",
        "engine/tests/must-pass",
        "engine/tests/must-fail",
        "engine/tests/warned",
        "engine/tests/explained",
    ];
    for path in folders.into_iter().flat_map(|folder| files_in(folder, "yaml")) {
        let faults = schema_faults(&std::fs::read_to_string(&path).expect("a scenario"));
        assert!(faults.is_empty(), "{}: {faults:#?}", path.display());
    }
}

#[test]
fn the_schema_refuses_typos() {
    for yaml in [
        "strems: [s]",
        "steps: [synk]",
        "steps: [{record: {event: e, straem: s}}]",
        "steps: [{sync: s, expect: not_redy}]",
        "buffers: {b: {size: 1, memory: pined}}",
        "threads: {t: {count: 2}}",
        "steps: [hipMalloc: [dev]]",
        "steps: [hipMemPoolCreate: [pool, {location: {idd: 0}}]]",
        "steps: [hipMemSetAccess: [dev, 4, [{flag: 3}], 1]]",
    ] {
        assert!(!schema_faults(yaml).is_empty(), "{yaml}");
    }
}

/// It also shows that `cpu` models every op.
#[cfg(unix)]
#[test]
fn every_example_in_the_reference_passes() {
    use serde_yaml::Value;

    let parse = |text: &str| serde_yaml::from_str::<Value>(text).expect("YAML");
    let [surroundings, preparations] = ["surroundings", "preparations"]
        .map(|name| parse(&read(&format!("engine/tests/cli/manual/example-{name}.yaml"))));
    let (folder, reference) = (crate::support::Folder::new(), read("docs/reference.md"));
    let section = regex::Regex::new(r"(?s)### `(\w+)`\n.*?```yaml\n(.*?)```").expect("a valid pattern");
    for (_, [op, example]) in section.captures_iter(&reference).map(|found| found.extract()) {
        let filled_in = |part: &str| -> Option<Vec<Value>> {
            let step = |step: &Value| if step == "it" { parse(example)[0].clone() } else { step.clone() };
            Some(preparations[part][op].as_sequence()?.iter().map(step).collect())
        };
        let mut scenario = surroundings.clone();
        let own_steps = filled_in("steps").unwrap_or_else(|| vec![parse(example)[0].clone()]);
        scenario["steps"].as_sequence_mut().expect("a list").extend(own_steps);
        scenario["routines"]["child"] = filled_in("child").unwrap_or_default().into();
        // To the runner, `null` is a value and not the lack of one.
        let text = serde_yaml::to_string(&scenario)
            .expect("YAML")
            .replace(&format!("- {op}: null"), &format!("- {op}:"));
        assert_eq!(schema_faults(&text), [""; 0], "{example}");
        folder.write(&format!("{op}.yaml"), text);
    }
    let examples = reference.matches("```yaml").count();
    folder.on_cpu("run . --cpu-devices 2").finish().exits(0).says(&format!(": {examples} passed"));
}

/// The pages that `schema` does not write.
#[cfg(unix)]
fn hand_written_pages() -> Vec<PathBuf> {
    let is_generated =
        |page: &PathBuf| page.ends_with("reference.md") || page.starts_with(repository("docs/functions"));
    files_in("docs", "md")
        .into_iter()
        .filter(|page| !is_generated(page))
        .chain([repository("README.md")])
        .collect()
}

/// GitHub's name for a heading.
fn anchor(heading: &str) -> String {
    let kept = heading.chars().filter(|it| it.is_alphanumeric() || " -_".contains(*it));
    kept.collect::<String>().trim().to_lowercase().replace(' ', "-")
}

#[test]
fn every_link_in_the_manual_leads_to_something_in_the_packaged_crate() {
    let pattern = |text| regex::Regex::new(text).expect("a valid pattern");
    let (manifest, link) = (read("Cargo.toml"), pattern(r"\]\(([^):#]*)(?:#([^)]+))?\)"));
    let included = pattern(r#"(?m)^  "/(.*)",$"#);
    let included: Vec<_> = included.captures_iter(&manifest).map(|found| repository(&found[1])).collect();
    for page in files_in("docs", "md").into_iter().chain([repository("README.md")]) {
        for found in link.captures_iter(&std::fs::read_to_string(&page).expect("a page")) {
            let place = format!("{} in {}", &found[0], page.display());
            let target = if found[1].is_empty() { page.clone() } else { page.with_file_name(&found[1]) };
            let target = target.canonicalize().expect(&place);
            let holds_it = |root: &PathBuf| root.canonicalize().is_ok_and(|root| target.starts_with(root));
            assert!(included.iter().any(holds_it), "{place} is not packaged");
            if let Some(wanted) = found.get(2) {
                let text = std::fs::read_to_string(&target).expect(&place);
                let mut headings = text.lines().filter(|line| line.starts_with('#'));
                assert!(headings.any(|line| anchor(line) == wanted.as_str()), "{place} has no such heading");
            }
        }
    }
}
