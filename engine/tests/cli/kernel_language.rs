//! One kernel source on every compiler. The shipped scenarios run the same things on `cpu` and HIP.

use crate::support::{Finish, Folder, SimulatedHip, only_case, runner};

const SHIPPED: [&str; 2] = ["scenarios/kernels", "scenarios/conformance/kernels"];

/// Ways to start a kernel that uses fixed-width integers.
const BEGINNINGS: [(&str, &str); 4] = [
    (
        "c",
        "#include <stdint.h>\n#include <stdio.h>\nstatic_assert(INT8_MIN == -128 && UINT64_MAX + 1 == 0, \"\");",
    ),
    (
        "both",
        "#include <cstdint>\n#include <stdint.h>\nstatic_assert(sizeof(std::uintptr_t) == sizeof(std::size_t), \"\");",
    ),
    ("own", "typedef unsigned long long uint64_t;\n#include <cstdint>"),
    ("own-header", "#include \"stdint.h\"\nstatic_assert(IS_OWN, \"\");"),
];

fn with_beginnings() -> Folder {
    let folder = Folder::new();
    for (name, beginning) in BEGINNINGS {
        let kernel = "__global__ void k(uint64_t* sum, int8_t a, uint16_t b) { *sum = a + b; }";
        folder.write(&format!("{name}/k.hip"), format!("{beginning}\n{kernel}"));
        folder.write(&format!("{name}/{name}.yaml"), "kernels: {k: {source: k.hip}}\nsteps: [sync_device]");
    }
    folder.write(
        "own-header/stdint.h",
        "#define IS_OWN true\ntypedef unsigned long uint64_t;\ntypedef char int8_t;",
    );
    folder
}

#[test]
fn integers_compile_however_a_kernel_gets_them() {
    let folder = with_beginnings();
    folder.on_cpu("check .").finish().exits(0).says("4 cases");
    for with_hip in SimulatedHip::installed_versions() {
        with_hip(&["check"]).arg(folder.path("")).finish().exits(0).says("4 cases");
    }
}

#[test]
fn an_error_beside_a_kernels_own_integer_is_the_one_that_is_shown() {
    let folder = Folder::new();
    folder.write("case.yaml", "kernels: {k: {source: k.hip}}\nsteps: [sync_device]");
    for own in ["typedef char int8_t;", "#if 0\ntypedef char int8_t;\n#endif"] {
        folder.write("k.hip", format!("{own}\n__global__ void k(int8_t* byte) {{ *byte = int8_t(nope); }}"));
        let said = folder.on_cpu("check case.yaml").finish().exits(2).stderr;
        assert!(said.lines().next().is_some_and(|first| first.contains("nope")), "{said}");
    }
}

#[test]
fn the_shipped_kernels_pass_with_64_lanes() {
    runner(["run", "--backend", "cpu", "--cpu-warp-size", "64"]).args(SHIPPED).finish().exits(0);
}

#[test]
fn the_warp_size_reaches_the_device_its_kernels_and_the_rerun_line() {
    let folder = Folder::new();
    folder.write(
        "case.yaml",
        "buffers: {lanes: {size: 4, memory: pinned}}
kernels: {k: {code: '__global__ void k(int* lanes) { *lanes = __popcll(__ballot(1)); }'}}
steps:
  - hipGetDeviceProperties: [device, 0]
  - launch: {kernel: k, block: 128, args: [lanes]}
  - sync_device
  - check: {buffer: lanes, type: i32, equals: device.warpSize}
  - assert: device.warpSize == 32",
    );
    folder.on_cpu("run case.yaml").finish().exits(0);
    let wide = folder.on_cpu("run case.yaml --cpu-warp-size 64").finish().exits(1);
    wide.says("case.yaml:8").says("--cpu-warp-size 64");
    folder.on_cpu("run case.yaml --cpu-warp-size 16").finish().exits(2).says("32, 64");
}

#[test]
fn a_header_in_a_folder_that_an_option_names_is_part_of_the_key() {
    let folder = Folder::new();
    folder.write(
        "suite/case.yaml",
        "buffers: {result: {size: 4, memory: pinned}}
kernels:
  k:
    options: [-I, ../headers]
    code: |
      #include <value.h>
      __global__ void k(int* result) { *result = VALUE; }
steps: [launch: {kernel: k, args: [result]}, sync_device, check: {buffer: result, type: i32, equals: 7}]",
    );
    for (value, code) in [(7, 0), (8, 1)] {
        folder.write("headers/value.h", format!("#define VALUE {value}"));
        only_case(&mut folder.on_cpu("run suite/case.yaml"), code);
    }
    folder.on_cpu("shrink suite/case.yaml --out elsewhere.yaml").finish().exits(0);
    folder.on_cpu("run elsewhere.yaml").finish().exits(1);
}

#[test]
fn a_vendors_options_are_kept_from_the_hosts_compiler() {
    let folder = Folder::new();
    folder.write(
        "case.yaml",
        "kernels: {k: {code: '__global__ void k(TYPE) {}', options: [--use_fast_math, -DTYPE=int]}}
steps: [launch: {kernel: k, args: [1]}]",
    );
    folder.on_cpu("check case.yaml").finish().exits(2).says("--use_fast_math");
    folder.on_cpu("export case.yaml --to cuda --out case.cu").finish().exits(0);
    assert!(folder.read("case.cu").contains(r#"{"--use_fast_math", "-DTYPE=int"}"#));
}

#[test]
fn a_registered_kernels_options_stay_text_in_its_export() {
    let folder = Folder::new();
    folder.write(
        "case.yaml",
        r#"kernels: {k: {via: registered, code: "__global__ void k() {}", options: ["-DNOTE=\"$(text)\"", "--it's"]}}
steps: [launch: {kernel: k}]"#,
    );
    folder.on_cpu("export case.yaml --to cuda --out case.cu").finish().exits(0);
    let program = folder.read("case.cu");
    let words = program.lines().next().and_then(shlex::split).expect("a shell line");
    assert!(words.iter().any(|word| word == "--it's") && !words.concat().contains("NOTE"), "{words:?}");
    assert!(program.contains("#define NOTE \"$(text)\"\n"));
}

#[cfg(unix)]
mod toolkits {
    use std::process::Command;

    use super::*;
    use crate::support::{headers, repository, skip};

    /// Makes commands that compile with real NVRTC, for a device that runs nothing.
    fn nvrtc() -> Option<impl Fn(&str) -> Command> {
        let nvrtc = repository("target/nvrtc");
        if !nvrtc.exists() {
            skip("NVRTC is not installed; run .ci/install-nvrtc");
            return None;
        }
        let folder = Folder::new();
        let mut build = Command::new("cc");
        build.args(["-shared", "-fPIC", "-o"]).arg(folder.path("idle.so"));
        build.arg(repository("engine/tests/cli/idle_cuda.c")).finish().exits(0);
        Some(move |command: &str| {
            let mut command = runner([command, "--backend", "cuda", "--library"]);
            command.arg(folder.path("idle.so")).env("LD_LIBRARY_PATH", &nvrtc);
            command.env_remove("CUDA_PATH").env_remove("CUDA_HOME");
            command
        })
    }

    #[test]
    fn nvrtc_compiles_the_shipped_kernels_with_cudas_headers() {
        let (Some(nvrtc), Some(headers)) = (nvrtc(), headers("cuda-13")) else { return };
        let folder = with_beginnings();
        let library =
            "#include <cuda/std/cstdint>\n#include <cuda/std/type_traits>\n__global__ void k(uint64_t) {}";
        folder.write("library.yaml", format!("kernels: {{k: {{code: {library:?}}}}}\nsteps: [sync_device]"));
        let check = || {
            let mut check = nvrtc("check");
            check.env("CUDA_PATH", headers.parent().unwrap());
            check
        };
        check().args(SHIPPED).arg(folder.path("")).finish().exits(0);
        let refused =
            folder.write("refused.yaml", "kernels: {k: {code: '', options: -bogus}}\nsteps: [sync_device]");
        check().arg(refused).finish().exits(2).says("refused.yaml:1").says("-bogus");
    }

    #[test]
    fn only_cooperative_groups_need_cudas_headers() {
        let (Some(nvrtc), Some(other_version)) = (nvrtc(), headers("cuda-12")) else { return };
        if std::path::Path::new("/usr/local/cuda/include").exists() {
            return skip("this machine has CUDA's headers");
        }
        nvrtc("check").arg("scenarios/conformance/kernels/narrow-floats.yaml").finish().exits(0);
        let mut run = nvrtc("run");
        run.env("CUDA_PATH", other_version.parent().unwrap())
            .arg("scenarios/kernels/cooperative-reduction.yaml");
        run.finish().exits(3).says("need the headers of this version of CUDA");
    }

    #[test]
    fn hips_own_headers_are_found_when_they_are_installed() {
        let (Some(hip), Some(headers)) = (SimulatedHip::find(), headers("hip-6.4")) else { return };
        let folder = Folder::new();
        let code = "#include <cuda_bf16.h>\n#include <hip/hip_fp8.h>\n__global__ void k(__hip_fp8_e4m3_fnuz, nv_bfloat16) {}";
        let case =
            folder.write("case.yaml", format!("kernels: {{k: {{code: {code:?}}}}}\nsteps: [sync_device]"));
        let mut check = hip.runner(1, ["check", "scenarios/conformance/kernels/narrow-floats.yaml"]);
        check.arg(case).env("ROCM_PATH", headers.parent().unwrap()).finish().exits(0);
    }
}
