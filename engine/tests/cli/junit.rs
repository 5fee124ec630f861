//! The JUnit report, through an XML reader that is not its writer's.

use std::process::Command;

use crate::support::{Finish, Folder, skip};

const NASTY: &str = r#"]]> <b a=\"1\">&amp; \e[31m \x01 \uFFFF é"#;
const SHOWN: &str = "]]> <b a=\"1\">&amp; ␛[31m ␁ \u{fffd} é";

#[test]
fn each_verdict_and_any_text_reach_a_reader() {
    let folder = Folder::new();
    folder.write("a.yaml", format!("name: \"{NASTY}\"\nparams: {{p: {{text: \"{NASTY}\"}}}}\nsteps: [{{print: '${{p}}'}}, {{fail: '${{p}}'}}]"));
    folder.write("b.yaml", "matrix: {n: [1, 2, 3]}\nrequires: n != 2\nknown_failures: [{when: n == 3, reason: a bug}]\nsteps: [{assert: n == 1}]");
    folder.write("c.yaml", "kernels: {k: {code: '__global__ void k() {}'}}");
    folder
        .runner(["run", ".", "--backend", "cpu", "--junit", "out.xml"])
        .env("CXX", "no-such-compiler")
        .finish()
        .exits(3);

    let xml = std::fs::read_to_string(folder.path("out.xml")).expect("the report");
    let document = roxmltree::Document::parse(&xml).expect("well-formed XML");
    let counts = ["tests", "failures", "errors"].map(|name| document.root_element().attribute(name));
    assert_eq!(counts, [Some("5"), Some("1"), Some("1")]);
    let tests: Vec<_> = document.descendants().filter(|node| node.has_tag_name("testcase")).collect();
    let outcomes = tests.iter().map(|test| {
        let outcome = test.children().find(|child| child.has_attribute("type"))?;
        Some((outcome.tag_name().name(), outcome.attribute("type")?))
    });
    let expected = [
        Some(("failure", "fail")),
        None,
        Some(("skipped", "skip")),
        Some(("skipped", "known_failure")),
        Some(("error", "error")),
    ];
    assert_eq!(outcomes.collect::<Vec<_>>(), expected);

    let child = |name| tests[0].descendants().find(|node| node.has_tag_name(name)).expect("the element");
    assert_eq!(tests[0].attribute("name"), Some(SHOWN));
    assert_eq!(child("failure").attribute("message"), Some(format!("./a.yaml:3: {SHOWN}").as_str()));
    assert_eq!(child("system-out").text(), Some(format!("{SHOWN}\n").as_str()));
    assert_eq!(child("property").attribute("value"), Some(SHOWN));
    assert!(xml.contains(r#"<property name="seed" value="0"/>"#), "{xml}");
}

#[test]
fn a_run_that_never_starts_leaves_no_earlier_report() {
    let folder = Folder::new();
    let run = |scenario: &str, more: &[&str]| {
        folder.write("case.yaml", scenario);
        folder.runner(["run", "case.yaml", "--json", "out.json", "--junit", "out.xml"]).args(more).finish()
    };
    let reports = || ["out.json", "out.xml"].map(|name| folder.path(name).exists());
    for (scenario, more, code) in
        [("steps: [typo]", &["--backend", "cpu"], 2), ("steps: []", &["--library", "missing.so"], 3)]
    {
        run("steps: []", &["--backend", "cpu"]).exits(0);
        assert_eq!(reports(), [true; 2]);
        run(scenario, more).exits(code);
        assert_eq!(reports(), [false; 2]);
    }
}

#[test]
fn a_report_never_replaces_a_scenario() {
    let folder = Folder::new();
    folder.write("a.yaml", "steps: []");
    folder.write("b.yaml", "steps: []");
    folder.runner(["run", "--json", "a.yaml", "b.yaml", "--backend", "cpu"]).finish().exits(2).says("a.yaml");
    assert_eq!(std::fs::read_to_string(folder.path("a.yaml")).expect("the file"), "steps: []");
}

/// junitparser knows nothing of this project. It reads the report, counts its tests afresh, and writes them out.
#[test]
fn junitparser_reads_a_merged_report_with_retries() {
    let junitparser = || {
        let mut command = Command::new("/usr/bin/python3");
        command.args(["-m", "junitparser"]).env("PYTHONUTF8", "1");
        command
    };
    if !junitparser().arg("--version").output().is_ok_and(|output| output.status.success()) {
        return skip("python3-junitparser is not installed");
    }
    let folder = Folder::new();
    let steps = "[{print: '${p}'}, {fail: '${p}', when: n == 2}]";
    let keys = format!("name: \"{NASTY}\"\nparams: {{p: {{text: \"{NASTY}\"}}}}\nmatrix: {{n: [1, 2, 3]}}");
    folder.write("<&>.yaml", format!("{keys}\nrequires: n < 3\nsteps: {steps}"));
    folder.on_cpu("run . --retries 1 --label '<\u{1}\">' --json run.json").finish().exits(1);
    folder.runner(["merge", "run.json", "--junit", "out.xml"]).finish().exits(1);

    let reread = folder.path("reread.xml");
    junitparser().arg("merge").args([&folder.path("out.xml"), &reread]).finish().exits(0);
    let xml = std::fs::read_to_string(reread).expect("junitparser's report");
    let document = roxmltree::Document::parse(&xml).expect("well-formed XML");
    let counts = ["tests", "failures", "skipped"].map(|name| document.root_element().attribute(name));
    assert_eq!(counts, [Some("3"), Some("1"), Some("1")]);
    for tag in ["failure", "rerunFailure"] {
        let outcome = document.descendants().find(|node| node.has_tag_name(tag)).expect(tag);
        assert_eq!(outcome.attribute("message"), Some(format!("./<&>.yaml:5: {SHOWN}").as_str()));
        assert_eq!(
            outcome.parent().and_then(|test| test.attribute("name")),
            Some(format!("{SHOWN}[n=2]").as_str())
        );
    }
}
