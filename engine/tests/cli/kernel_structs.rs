//! Structs as kernel arguments, where a scenario file alone cannot show what happens.

use crate::support::{Finish, Folder, SimulatedHip};

const CODE: &str = "struct Job { char tag; int* out; float4 terms; };
extern \"C\" __global__ void k(char first, Job job) { *job.out = first + job.tag * job.terms.w; }";

fn scenario(kernel: &str, launch: &str) -> String {
    format!(
        "kernels: {{k: {kernel}}}
buffers: {{out: {{size: 4, memory: mapped}}}}
steps:
  - {launch}
  - sync_device
  - check: {{buffer: out, type: i32, equals: 7}}"
    )
}

#[test]
fn a_binary_takes_a_struct_that_states_its_layout() {
    let folder = Folder::new();
    let run = |kernel: &str, launch: &str| {
        folder.write("case.yaml", scenario(kernel, launch));
        folder.on_cpu("run case.yaml").env("SCENARIO_RUNNER_CACHE", folder.path("cache")).finish()
    };
    folder.write("k.hip", CODE);
    run("{source: k.hip}", "launch: {kernel: k, args: [1, [2, out, [0, 0, 0, 3]]]}").exits(0);
    let mut cached = walkdir::WalkDir::new(folder.path("cache")).into_iter().flatten();
    let image = cached.find(|file| file.path().extension().is_some_and(|it| it == "image"));
    std::fs::copy(image.expect("a compiled kernel").path(), folder.path("k.bin")).expect("a copy");

    for job in [
        "[{i8: 2}, out, {struct: [{padding: 12}, {f32: 3}], align: 16}]",
        "{raw: [{hex: 02ffffff ffffffff}, out, {padding: 12}, {hex: '00004040'}], align: 16}",
    ] {
        let arguments = format!("[{{i8: 1}}, {job}]");
        run("{binary: k.bin, via: registered}", &format!("launch: {{kernel: k, args: {arguments}}}"))
            .exits(0);
        let packed = format!(
            "hipModuleLaunchKernel: [k, 1, 1, 1, 1, 1, 1, 0, default, null, {{packed: {arguments}}}]"
        );
        run("{binary: k.bin}", &packed).exits(0);
    }
}

#[test]
fn the_simulated_device_refuses_a_struct_that_the_host_lays_out_otherwise() {
    let Some(hip) = SimulatedHip::find() else { return };
    let folder = Folder::new();
    // It has 64 bytes either way, and `terms` is at 32 only on HIP.
    folder.write(
        "k.hip",
        "struct alignas(32) Job { int* out; double4 terms; };\n__global__ void k(Job job) { *job.out = job.terms.x; }",
    );
    let launch = "launch: {kernel: k, args: [[out, [7, 0, 0, 0]]]}";
    let case = folder.write("case.yaml", scenario("{source: k.hip}", launch));
    hip.runner(1, ["run"]).arg(case).finish().exits(3).says("lays out a parameter of `k` otherwise");
}

#[test]
fn shrink_leaves_a_struct_whole() {
    let folder = Folder::new();
    folder.write("k.hip", "struct Job { int terms[3]; };\n__global__ void k(Job) {}");
    let launch = "{launch: {kernel: k, args: [[[1, 2, 3]]]}, expect: error}";
    folder.write("case.yaml", scenario("{source: k.hip}", launch));
    folder.on_cpu("shrink case.yaml --out small.yaml --runs 1").finish().exits(0);
    let small = folder.read("small.yaml");
    assert!(small.contains("args: [[[1, 2, 3]]]") && !small.contains("sync_device"), "{small}");
}

#[test]
#[cfg(unix)]
fn only_a_kernel_with_a_struct_is_compiled_twice() {
    let compilations = |parameters: &str| {
        let folder = Folder::new();
        folder.write("counting.sh", "echo \"$@\" >> \"$0.log\"\nexec c++ \"$@\"");
        folder
            .write("case.yaml", format!("kernels: {{k: {{code: '__global__ void k({parameters}) {{}}'}}}}"));
        let mut check = folder.on_cpu("check case.yaml");
        check.env("CXX", format!("sh {}", folder.path("counting.sh").display()));
        check.env("SCENARIO_RUNNER_CACHE", folder.path("cache")).finish().exits(0);
        folder.read("counting.sh.log").matches(" -c ").count()
    };
    assert_eq!((compilations("float4*, int"), compilations("float4, int2")), (1, 2));
}
