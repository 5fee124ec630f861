//! What a recording holds, and what becomes of the application.

use super::Hip;
use crate::support::{Finish, Finished, Folder};

/// `hipGetProcAddress` opens HIP under the name that only its development package has.
fn record_the_tour(hip: &Hip, flags: &str) -> Finished {
    _ = std::os::unix::fs::symlink(hip.libraries.join("libamdhip64.so.7"), hip.folder.path("libamdhip64.so"));
    let input = std::fs::File::open(hip.folder.write("input", "a line\n")).expect("the input");
    let line =
        format!("record --out tour.yaml --skip-binary-kernels {flags} -- env LD_LIBRARY_PATH=. ./app tour");
    hip.runner(&line).stdin(input).finish().exits(7)
}

#[test]
fn an_application_becomes_a_scenario_that_replays() {
    let Some(hip) = Hip::find() else { return };
    let finished =
        record_the_tour(&hip, "").says("warning: hipDestroyExternalSemaphore is left out (1 call)");
    assert_eq!(finished.stdout, "a line\n");
    hip.assert_golden("tour.yaml");
    assert_eq!(hip.files("tour.files"), ["code1.bin", "code2.bin", "data1.bin"]);

    hip.runner("run tour.yaml --skip-binary-kernels").finish().exits(0);
    hip.folder.runner(["races", "tour.yaml", "--strict"]).finish().exits(0);
    hip.folder.runner(["export", "tour.yaml", "--to", "hip", "--out", "tour.cpp"]).finish().exits(0);
    hip.build(&hip.folder.path("tour.cpp"), &hip.folder.path("tour"));
    hip.alone("tour").finish().exits(0);

    // This is how a user states that the recorded data was wrong.
    hip.folder.write(
        "tour.yaml",
        hip.folder.read("tour.yaml").replace("count: 16, equals: 7", "count: 16, equals: 8"),
    );
    hip.runner("run tour.yaml --skip-binary-kernels").finish().exits(1).says("is 7, expected 8");
}

#[test]
fn without_data_none_is_left_and_questions_stay_on_request() {
    let Some(hip) = Hip::find() else { return };
    hip.folder.write("tour.files/data9.bin", "an earlier recording's");
    hip.folder.write("tour.files/notes.txt", "the user's");
    record_the_tour(&hip, "--data none --all-calls");
    let text = hip.folder.read("tour.yaml");
    assert!(
        !text.contains("fill") && !text.contains("check") && text.contains("hipGetDeviceCount"),
        "{text}"
    );
    assert_eq!(hip.files("tour.files"), ["code1.bin", "code2.bin", "notes.txt"]);
    hip.runner("run tour.yaml --skip-binary-kernels").finish().exits(0);
}

#[test]
fn threads_keep_only_the_order_that_they_need() {
    let Some(hip) = Hip::find() else { return };
    hip.runner("record --out hand-over.yaml -- ./app hand-over").finish().exits(0);
    hip.assert_golden("hand-over.yaml");
    hip.runner("run hand-over.yaml").finish().exits(0);
    hip.folder.runner(["races", "hand-over.yaml", "--strict"]).finish().exits(0);

    hip.folder.write(
        "hand-over.yaml",
        hip.folder.read("hand-over.yaml").replace("- hipStreamSynchronize: [stream1]", "- sleep: 1ms"),
    );
    hip.folder.runner(["races", "hand-over.yaml"]).finish().exits(1).says("a race on bytes 0..64 of `dev1`");
}

#[test]
fn a_signal_gives_a_scenario_that_ends_with_what_never_returned() {
    let Some(hip) = Hip::find() else { return };
    let mut runner = hip.interrupted("record --out block.yaml -- ./app block");
    assert_eq!(runner.wait().expect("it ends").code(), Some(128 + 15));
    hip.assert_golden("block.yaml");
    assert_eq!(hip.files(""), ["app", "block.yaml"]);
}

#[test]
fn at_the_size_limit_the_application_goes_on() {
    let Some(hip) = Hip::find() else { return };
    let finished =
        hip.runner("record --out some.yaml --size-limit 1MiB -- ./app upload 100").finish().exits(0);
    assert_eq!(finished.says("the recording reached its --size-limit").stdout, "done\n");
    assert_eq!(hip.files("some.files").len(), 12);
    assert!(!hip.folder.read("some.yaml").contains("never returned"));
    hip.runner("run some.yaml").finish().exits(0);
}

#[test]
fn a_disk_that_takes_no_more_does_not_harm_the_application() {
    let Some(hip) = Hip::find() else { return };
    // With its signal ignored, the limit on a file's size makes a write fail as a full disk would.
    let line = r#"record --out some.yaml -- bash -c "trap '' XFSZ; ulimit -f 65536; exec ./app upload 1100""#;
    assert_eq!(hip.runner(line).finish().exits(0).says("the disk took no more").stdout, "done\n");
    assert_eq!(hip.files("some.files").len(), 1024);
}

#[test]
fn a_second_process_is_a_warning() {
    let Some(hip) = Hip::find() else { return };
    hip.runner("record --out parent.yaml -- ./app child")
        .finish()
        .exits(0)
        .says("the calls of 1 other process are missing");
    assert!(!hip.folder.read("parent.yaml").contains("hipMemcpy"));
}

#[test]
fn what_cannot_be_recorded_is_refused() {
    let on_cpu =
        Folder::new().runner(["record", "--backend", "cpu", "--out", "a.yaml", "--", "true"]).finish();
    on_cpu.exits(3).says("`record` needs HIP or CUDA");
    let Some(hip) = Hip::find() else { return };
    hip.runner("record --out a.yaml -- ./absent").finish().exits(2).says("cannot start ./absent");
    hip.runner("record --out a.yaml -- true")
        .finish()
        .exits(3)
        .says("`true` made no call of simulated hip 7.2");
    hip.runner("record --out a.yaml -- false").finish().exits(1);
    assert_eq!(hip.files(""), ["app"]);
}
