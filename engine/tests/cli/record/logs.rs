//! Logs as people attach them.

use super::Hip;
use crate::support::{Finish, Folder};

/// As HIP 6 writes them, with labels before handles and no threads.
const HIP_6: &str = "\
:3:hip_stream.cpp :257 : 100d us: \x1b[32m hipStreamCreateWithFlags ( 0x7ffd0fd8, 1 ) \x1b[0m
:3:hip_stream.cpp :263 : 101d us: hipStreamCreateWithFlags: Returned hipSuccess : stream:0x5558b530
:3:hip_memory.cpp :703 : 102d us: \x1b[32m hipMalloc ( 0x7ffd0fd8, 1024 ) \x1b[0m
:3:hip_memory.cpp :705 : 103d us: hipMalloc: Returned hipSuccess : 0x7fce2000: duration: 105d us
:3:hip_memory.cpp :3332: 104d us: \x1b[32m hipMemsetD8 ( 0x7fce2010, A, 16 ) \x1b[0m
:3:rocvirtual.cpp :3058: 105d us: ShaderName : __amd_rocclr_fillBufferAligned
:3:hip_memory.cpp :3334: 106d us: hipMemsetD8: Returned hipSuccess : 
:3:hip_module.cpp :442 : 107d us: \x1b[32m hipModuleLaunchKernel ( 0x0x555866e0, 4, 1, 1, 64, 1, 1, 0, stream:0x5558b530, 0x7ffd11b0, char array:<null> ) \x1b[0m
:3:rocvirtual.cpp :3058: 108d us: ShaderName : _Z4blurPf
:3:hip_module.cpp :462 : 109d us: hipModuleLaunchKernel: Returned hipSuccess : 
:3:hip_device_runtime.cpp :664 : 110d us: \x1b[32m hipSetDevice ( 7 ) \x1b[0m
:3:hip_device_runtime.cpp :672 : 111d us: hipSetDevice: Returned hipErrorInvalidDevice : 
:3:hip_error.cpp :36 : 112d us: \x1b[32m hipGetLastError (  ) \x1b[0m
:3:hip_stream.cpp :371 : 113d us: \x1b[32m hipStreamSynchronize ( stream:0x5558b530 ) \x1b[0m
";

const STEPS: &str = "\
steps:
  - hipStreamCreateWithFlags: [stream1, hipStreamNonBlocking]
  - hipMalloc: [dev1, 1KiB]
  - hipMemsetD8: [dev1 + 16, 65, 16]
  - hipModuleLaunchKernel: [blur, 4, 1, 1, 64, 1, 1, 0, stream1, [], null]
  - {hipSetDevice: [7], expect: invalid_device}  # as recorded
  - hipStreamSynchronize: [stream1]  # never returned
";

fn import(log: impl AsRef<[u8]>) -> String {
    let folder = Folder::new();
    folder.write("app.log", log);
    folder.runner(["import", "app.log", "--out", "app.yaml"]).finish().exits(0);
    folder.on_cpu("run app.yaml").finish().exits(0);
    folder.read("app.yaml")
}

#[test]
fn a_log_reads_the_same_however_it_was_saved() {
    let each_line =
        |change: &dyn Fn(&str) -> String| String::from_iter(HIP_6.lines().map(change)).into_bytes();
    let in_utf_16 = [0xfeff].into_iter().chain(HIP_6.encode_utf16()).flat_map(u16::to_le_bytes).collect();
    for log in [
        HIP_6.into(),
        HIP_6.replace('\x1b', "").into(),
        HIP_6.replace('\x1b', "^[").replace('\n', "\r\n").into(),
        HIP_6.replace("\x1b[32m", "").replace("\x1b[0m", "").into(),
        each_line(&|line| format!("2026-01-05T10:00:00Z [rank 0] (worker): {line}\n")),
        each_line(&|line| format!("epoch 3 took 5 us: (loss 0.1 )\nno newline{line}\n")),
        [b"\xff\x00 not text\n", HIP_6.as_bytes(), b":3:hip_memory.cpp :719 : 114d us:  hipFree ( 0x7f"]
            .concat(),
        in_utf_16,
    ] {
        let scenario = import(&log);
        assert!(scenario.ends_with(STEPS), "{}\n{scenario}", String::from_utf8_lossy(&log));
    }
}

#[test]
fn what_was_made_before_the_log_starts_is_declared() {
    let scenario = import(String::from_iter(HIP_6.split_inclusive('\n').skip(3)));
    assert!(
        scenario.contains("# Warning: no call is seen to make 1 stream")
            && scenario.contains("buffers: {dev1: {size: 16}}"),
        "{scenario}"
    );
}

#[test]
fn only_the_first_process_is_read() {
    let with_ids = |process: u32| HIP_6.replace(" us: ", &format!(" us: [pid:{process} tid: 0x7f60] "));
    let scenario = import(with_ids(7) + &with_ids(8));
    assert!(
        scenario.contains("the calls of 1 other process are left out") && scenario.ends_with(STEPS),
        "{scenario}"
    );
}

#[test]
fn a_file_that_is_no_log_is_refused() {
    let folder = Folder::new();
    folder.write("notes.txt", "It hangs.");
    folder.runner(["import", "notes.txt", "--out", "a.yaml"]).finish().exits(2).says("AMD_LOG_LEVEL=4");
    folder
        .runner(["import", "notes.txt", "--out", "notes.txt"])
        .finish()
        .exits(2)
        .says("would replace the log");
}

#[test]
fn real_hips_log_replays() {
    let Some(hip) = Hip::find() else { return };
    hip.log("app tour", "3");
    hip.folder.runner(["import", "app.log", "--out", "logged.yaml"]).finish().exits(0);
    hip.assert_golden("logged.yaml");
    hip.runner("run logged.yaml").finish().exits(0);
}
