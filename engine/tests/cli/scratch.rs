//! The scratch folder, and where data paths may lead.

use std::os::unix::fs::symlink;
use std::path::PathBuf;
use std::process::Command;

use crate::support::{Finish, Folder};

const CREATE: &str = "open: {name: f, path: made.bin, flags: [write, create, exclusive]}";

/// Runs on `cpu`, with scratch folders in `disk`.
fn run(folder: &Folder, scenario: &str) -> Command {
    folder.write("case.yaml", scenario);
    std::fs::create_dir_all(folder.path("disk")).unwrap();
    folder.runner(["run", "case.yaml", "--backend", "cpu", "--scratch", "disk"])
}

fn entries(folder: &Folder, name: &str) -> Vec<PathBuf> {
    folder.path(name).canonicalize().unwrap().read_dir().unwrap().map(|entry| entry.unwrap().path()).collect()
}

#[test]
fn each_run_gets_a_fresh_folder_that_only_a_failure_keeps() {
    let folder = Folder::new();
    let known = "known_failures: [{reason: old}]";
    for (keys, last) in [("", "sync_device"), ("", "skip: enough"), (known, "assert: false")] {
        run(&folder, &format!("{keys}\nruns: 3\nsteps: [{CREATE}, {last}]")).finish().exits(0);
        assert_eq!(entries(&folder, "disk"), [""; 0].map(PathBuf::from), "{last}");
    }

    let (finished, report) =
        run(&folder, &format!("runs: 3\nsteps: [{CREATE}, assert: false]")).finish_with_report();
    let kept = report["cases"][0]["scratch"].as_str().unwrap();
    finished.exits(1).says("failed in 3 of 3").says(&format!("its files are kept in {kept}"));
    assert_eq!(entries(&folder, "disk"), [PathBuf::from(kept)]);
    assert!(PathBuf::from(kept).join("made.bin").exists());
}

#[test]
fn child_processes_share_the_folder() {
    let folder = Folder::new();
    let scenario = format!(
        "routines: {{make: [{CREATE}]}}\n\
         steps: [spawn: {{name: child, routine: make}}, join: child, open: {{name: f, path: made.bin}}]"
    );
    run(&folder, &scenario).finish().exits(0).says("1 passed");
    assert!(entries(&folder, "disk").is_empty());
}

#[test]
fn a_case_without_files_has_no_folder() {
    let folder = Folder::new();
    let (finished, report) = run(&folder, "steps: [assert: false]").finish_with_report();
    finished.exits(1);
    assert!(report["cases"][0].get("scratch").is_none() && entries(&folder, "disk").is_empty());
}

#[test]
fn a_path_that_leaves_is_refused_as_soon_as_it_is_known() {
    let folder = Folder::new();
    folder.write("allowed/kept.bin", "data");
    folder.write("outside/kept.bin", "data");
    symlink("../outside", folder.path("allowed/link")).unwrap();
    symlink("../outside/new.bin", folder.path("allowed/dangling")).unwrap();
    symlink("loop", folder.path("allowed/loop")).unwrap();
    let absolute = |name| folder.path(name).display().to_string();
    let open = |path: &str| {
        run(
            &folder,
            &format!("steps: [open: {{name: f, path: \"{path}\", flags: [write, create, truncate]}}]"),
        )
    };
    let outside = "outside the scratch folder and any folder given with --allow-path";

    open("../../outside/kept.bin").finish().exits(2).says(outside);
    open(&absolute("allowed/kept.bin")).finish().exits(2).says(outside);
    open("../${thread}").finish().exits(1).says(outside);
    for (path, code, said) in [
        (absolute("outside/kept.bin"), 2, outside),
        (absolute("allowed/../outside/kept.bin"), 2, outside),
        (absolute("allowed-too"), 2, outside),
        (absolute("allowed/link/kept.bin"), 2, outside),
        (absolute("allowed/dangling"), 2, outside),
        (absolute("allowed/loop"), 2, "more than 40 links"),
        (absolute("allowed/link/${thread}"), 1, outside),
        ("../../allowed/dangling".to_owned(), 1, outside),
        (absolute("allowed/new.bin"), 0, "1 passed"),
        ("../../allowed/${thread}".to_owned(), 0, "1 passed"),
    ] {
        let mut finished = open(&path).args(["--allow-path", "allowed"]).finish().exits(code);
        // A refusal is wrapped to the terminal's width.
        finished.stderr = finished.stderr.replace('│', "").split_whitespace().collect::<Vec<_>>().join(" ");
        finished.says(said);
    }
    let hash = "steps: [{hash: {path: \"../../outside/${thread}\"}, save: digest}]";
    run(&folder, hash).finish().exits(1).says(outside);

    assert!(folder.path("allowed/new.bin").exists() && folder.path("allowed/0").exists());
    assert_eq!(entries(&folder, "outside").len(), 1);
    assert_eq!(std::fs::read(folder.path("outside/kept.bin")).unwrap(), b"data");
}

#[test]
fn failures_say_what_went_wrong_with_the_file() {
    let folder = Folder::new();
    // No file system takes O_DIRECT for a named pipe.
    Command::new("mkfifo").arg(folder.path("pipe")).finish().exits(0);
    for (steps, said) in [
        ("open: {name: g, path: ../../pipe, flags: [read, write, direct]}", "seems to refuse O_DIRECT"),
        ("open: {name: g, path: absent.bin}", "the path is \"absent.bin\""),
        ("register_file: f, file_read: {file: f, buffer: host}", "the read moved 0 of 8 bytes"),
        ("file_read: {file: f, buffer: host, via: posix}", "the read moved 0 of 8 bytes"),
        ("file_read: {file: f, buffer: host}", "cpuFileRead returned file_handle_not_registered"),
        ("{hash: {path: empty.bin}, save: digest}", "the hash covers no byte"),
        ("{hash: {path: empty.bin, size: 1}, save: digest}", "has 0 bytes, not 1"),
    ] {
        let declared =
            "buffers: {host: {size: 8, memory: pinned}}\nfiles: {f: {path: empty.bin, flags: create}}";
        run(&folder, &format!("{declared}\nsteps: [{steps}]"))
            .args(["--allow-path", "."])
            .finish()
            .exits(1)
            .says(said);
    }
}
