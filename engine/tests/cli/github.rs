//! `--github`: the step summary, and the commands that GitHub's runner would act on.

use crate::support::{Finish, Finished, Folder};

const RUN: [&str; 4] = ["run", "--backend=cpu", "--label=lab", "--github"];

/// Also gives the summary's file.
fn in_a_step(folder: &Folder, arguments: &[&str], working_folder: &str) -> (Finished, String) {
    let mut command = folder.runner(arguments);
    command.env("GITHUB_STEP_SUMMARY", folder.path("summary.md")).env("GITHUB_WORKSPACE", folder.path(""));
    let finished = command.current_dir(folder.path(working_folder)).finish();
    (finished, std::fs::read_to_string(folder.path("summary.md")).expect("a summary"))
}

/// The lines that GitHub takes for commands: those that start with `::`, outside of `stop-commands`.
fn commands(stdout: &str) -> Vec<&str> {
    let (mut commands, mut awaited) = (Vec::new(), None);
    for line in stdout.lines().map(str::trim_start).filter(|line| line.starts_with("::")) {
        match (&awaited, line.strip_prefix("::stop-commands::")) {
            (Some(resume), _) if resume == line => awaited = None,
            (Some(_), _) => {}
            (None, Some(token)) => awaited = Some(format!("::{token}::")),
            (None, None) => commands.push(line),
        }
    }
    assert_eq!(awaited, None, "commands are left stopped");
    commands
}

#[test]
fn a_failing_line_gets_one_annotation_by_its_path_in_the_repository() {
    let folder = Folder::new();
    folder.write("gpu/a,b.yaml", "name: odd\nmatrix: {n: [1, 2, 3], m: [0]}\nsteps:\n  - assert: n % 2 == 0");
    folder.write("summary.md", "Earlier text");
    let (finished, summary) =
        in_a_step(&folder, &[&RUN[..], &["a,b.yaml", "--seed=7", "-j1"]].concat(), "gpu");
    let stdout = finished.exits(1).stdout;
    let [annotation] = commands(&stdout)[..] else { panic!("{stdout}") };
    let (properties, message) = annotation[2..].split_once("::").expect("a message");
    assert_eq!(
        properties,
        "error file=gpu/a%2Cb.yaml,line=4,title=fail%3A odd[n=1%2Cm=0] on lab%2C and 1 more case"
    );
    assert!(message.contains("n %25 2 == 0") && message.contains("%0Arerun: "), "{message}");
    assert!(summary.starts_with("Earlier text\n### 3 cases: 1 passed, 2 failed\n"), "{summary}");
    for part in ["seed: <code>7</code>", "<b>fail</b> <code>odd[n=3,m=0]</code>", "params: m=0, n=3"] {
        assert!(summary.contains(part), "no `{part}` in:\n{summary}");
    }
}

#[test]
fn a_scenarios_text_is_neither_a_command_nor_markup() {
    let folder = Folder::new();
    folder.write("case.yaml", r#"steps: [fail: "one\n::notice::two\r\n\n</details><img>\n```"]"#);
    let run = ["run", "--backend=cpu", "case.yaml", "--label=<i>&", "--json=report.json"];
    folder.runner(run).finish().exits(1);
    let (finished, summary) = in_a_step(&folder, &["merge", "report.json", "--github"], "");
    let stdout = finished.exits(1).says(" ::notice::two").stdout;
    let [annotation] = commands(&stdout)[..] else { panic!("{stdout}") };
    assert!(annotation.contains("one%0A::notice::two%0A%0A</details>"), "{annotation}");
    assert!(summary.contains("<code>&lt;i&gt;&amp;</code>") && !summary.contains("<code><i>"), "{summary}");
    let hostile: Vec<_> =
        summary.lines().filter(|line| line.contains("<img>") || line.contains("```")).collect();
    assert!(hostile.len() >= 2 && hostile.iter().all(|line| line.starts_with("    ")), "{summary}");
}

#[test]
fn thousands_of_failures_stay_within_githubs_limits() {
    let folder = Folder::new();
    folder.write("case.yaml", "steps: [fail: broken]");
    let (_, mut report) = folder.runner(["run", "--backend=cpu", "case.yaml"]).finish_with_report();
    let copies = (1..=3000).map(|line| {
        let mut case = report["cases"][0].clone();
        (case["id"], case["location"]["line"]) = (format!("case-{line}").into(), line.into());
        case
    });
    report["cases"] = copies.collect();
    folder.write("report.json", report.to_string());
    let (finished, summary) = in_a_step(&folder, &["merge", "report.json", "--github"], "");
    assert_eq!(commands(&finished.exits(1).stdout).len(), 10);
    let left_out = 3000 - summary.matches("<b>fail</b>").count();
    assert!(summary.len() < 300 << 10, "{} bytes", summary.len());
    assert!(summary.contains(&format!("no room here for 2,{:03} more cases", left_out - 2000)));
}

#[test]
fn outside_a_workflow_the_summary_needs_a_file() {
    let folder = Folder::new();
    folder.write("case.yaml", "steps: [sync_device]");
    let run = |flags: &[&str]| {
        folder.runner(RUN).arg("case.yaml").args(flags).env_remove("GITHUB_STEP_SUMMARY").finish()
    };
    run(&[]).exits(2).says("--github-summary");
    run(&["--github-summary=absent/summary.md"]).exits(3).says("cannot write absent/summary.md");
    assert_eq!(commands(&run(&["--github-summary=summary.md"]).exits(0).stdout), [""; 0]);
}
