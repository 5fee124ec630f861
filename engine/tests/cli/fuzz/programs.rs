//! The programs themselves.

use super::{assert_quiet, list, on_faulty_runtime, programs};
use crate::support::{Finish, Folder, full_size};

fn kept(folder: &Folder, name: &str, count: u64) -> Vec<String> {
    (0..count).map(|number| folder.read(&format!("{name}/program-{number}.yaml"))).collect()
}

#[test]
fn they_go_deep_and_have_one_result_on_cpu() {
    let (folder, count) = (Folder::new(), if full_size() { 100_000 } else { 160 });
    let keep = if full_size() { "" } else { "--keep-programs kept" };
    let (finished, report) = folder
        .on_cpu(&format!("fuzz --cpu-devices 2 --programs {count} --out found {keep}"))
        .finish_with_report();
    finished.exits(0).says("0 findings");
    assert_quiet(&report);
    assert_eq!(programs(&report), count);
    assert!(list(&report["campaigns"][0], "functions").len() > 200);
    if full_size() {
        return;
    }

    let all = kept(&folder, "kept", count).concat();
    for feature in [
        "hold:",
        "start: helper",
        "hipSetDevice: [1]",
        "BeginCapture",
        "GraphExec",
        "expect: invalid_value",
        "check:",
    ] {
        assert!(all.contains(feature), "no program has {feature}");
    }
    folder.on_cpu("races kept --cpu-devices 2").finish().exits(0).says("160 cases: 0 errors, 0 warnings");
    folder.on_cpu("run kept --cpu-devices 2 --jobs 2").finish().exits(0).says("160 passed");
}

#[test]
fn a_correct_runtime_gives_no_finding() {
    let (finished, report) =
        on_faulty_runtime(&Folder::new(), "", "fuzz --programs 100 --out found").finish_with_report();
    finished.exits(0);
    assert_quiet(&report);
}

#[test]
fn a_seed_decides_them_however_they_are_run() {
    const COUNT: u64 = 40;
    let folder = Folder::new();
    let write = |name: &str, flags: &str| {
        let line = format!("fuzz --programs {COUNT} --out {name}-found --keep-programs {name} {flags}");
        folder.on_cpu(&line).finish().exits(0);
        // What a free poll is expected to give is learnt from the run.
        let unjudged = |text: &String| {
            regex::Regex::new(r", expect: .*|[{}]").expect("a pattern").replace_all(text, "").into_owned()
        };
        Vec::from_iter(kept(&folder, name, COUNT).iter().map(unjudged))
    };
    let first = write("first", "--seed 5 --jobs 1");
    assert_eq!(first, write("again", "--seed 5 --jobs 3 --programs-per-process 7"));
    assert!(first.iter().zip(write("other", "--seed 6")).all(|(own, other)| *own != other));
}

#[test]
fn only_keeps_to_its_families() {
    let folder = Folder::new();
    let (_, report) = folder.on_cpu("fuzz --programs 32 --only pools --out found").finish_with_report();
    let has = |text: &str| {
        list(&report["campaigns"][0], "functions")
            .iter()
            .any(|it| it.as_str().is_some_and(|it| it.contains(text)))
    };
    assert!(has("MemPoolTrimTo") && !has("Graph") && !has("Capture"), "{report:#}");
    folder
        .on_cpu("fuzz --only files --out other")
        .finish()
        .exits(2)
        .says("programs can call no function of that family");
}
