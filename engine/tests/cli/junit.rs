//! The JUnit report, through an XML reader that is not its writer's.

use crate::support::{Finish, Folder};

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
