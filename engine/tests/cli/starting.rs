//! What the binary teaches by itself: `init`, `examples` and `help`.

use walkdir::WalkDir;

use crate::support::{Finish, Folder, for_each, repository, runner};

#[test]
fn init_writes_a_scenario_that_passes_and_never_overwrites() {
    let folder = Folder::new();
    folder.runner(["init", "new folder"]).finish().exits(0).says("first.yaml'");
    // It needs no compiler.
    folder.on_cpu("run 'new folder' --strict").env("PATH", "").finish().exits(0).says("1 passed");
    assert_eq!(folder.read("new folder/scenario.schema.json"), runner(["schema"]).finish().stdout);

    folder.write("first.yaml", "mine");
    folder.runner(["init"]).finish().exits(0).says("Kept first.yaml").says("Wrote scenario.schema.json");
    assert_eq!(folder.read("first.yaml"), "mine");
    folder.runner(["init", "first.yaml"]).finish().exits(3).says("cannot write first.yaml");
}

#[test]
fn examples_are_the_shipped_files() {
    let folder = Folder::new();
    folder.write("out/quick/files/shared.yaml", "mine");
    folder.runner(["examples", "--out", "out"]).finish().exits(0).says("shared.yaml, which differs");
    let listing = runner(["examples"]).finish().exits(0).stdout;
    for entry in WalkDir::new(repository("scenarios")).into_iter().flatten().filter(|it| it.path().is_file())
    {
        let name = entry.path().strip_prefix(repository("scenarios")).expect("it is inside");
        let name = name.to_string_lossy().replace('\\', "/");
        let shipped = std::fs::read_to_string(entry.path()).expect("text");
        let expected = if name == "quick/files/shared.yaml" { "mine" } else { &shipped };
        assert_eq!(folder.read(&format!("out/{name}")), expected, "{name}");
        let is_listed = listing.lines().any(|line| line.starts_with(&format!("{name}  ")));
        assert_eq!(is_listed, name.ends_with(".yaml") && !name.ends_with("shared.yaml"), "{name}");
    }
    folder.runner(["examples", "--out", "out"]).finish().exits(0).says("Wrote 0 files");
}

#[test]
fn help_explains_commands_ops_keys_and_functions() {
    let help = |name: &str| runner(["help", name]).finish();
    help("launch").exits(0).says("- launch: {kernel:").says("kernel (required").says("\n  grid (");
    help("hipMemcpyAsync")
        .exits(0)
        .says("hipError_t hipMemcpyAsync(void* dst,")
        .says("- hipMemcpyAsync: [host, dev, 1KiB, hipMemcpyDefault, s]")
        .says("hipMemcpyHostToDevice");
    help("record").exits(0).says("--size-limit").says("- record: {event:");
    help("assert").exits(0).says("The op `assert`").says("The key `assert` of a file");
    help("buffers").exits(0).says("size (required");
    help("returns").exits(0).says("The key `returns` of a routine");
    help("lanch").exits(2).says("did you mean `launch`?");
    assert_eq!(help("run").exits(0).stdout, runner(["run", "--help"]).finish().stdout);
    assert_eq!(runner(["help"]).finish().exits(0).stdout, runner(["--help"]).finish().stdout);
}

#[test]
fn every_op_has_help_without_markdown_links() {
    let reference = std::fs::read_to_string(repository("docs/reference.md")).expect("the page");
    let ops =
        Vec::from_iter(reference.lines().filter_map(|line| line.strip_prefix("### `")?.strip_suffix('`')));
    for_each(&ops, |op| {
        let help = runner(["help", op]).finish().exits(0).says("Example:\n  - ").stdout;
        assert!(!help.contains("]("), "{help}");
    });
}
