//! A hint works when it is followed.

use crate::support::{Finish, Folder, for_each};

/// `@` marks where a value stands. The first hint in backquotes takes its place.
#[test]
fn the_value_that_a_hint_spells_out_is_accepted() {
    let call = |value| {
        (
            "params: {word: {text: a}}\nsteps:\n\
         - {call: {function: malloc, library: c, args: [{u64: 8}], returns: pointer}, save: node}\n\
         - call:\n    function: labs\n    library: c\n    returns: void\n    args:\n    - @",
            value,
        )
    };
    let cases = [
        (call("node"), "{pointer: node}"),
        (call("node + 4"), "{pointer: node + 4}"),
        (call("7"), "{i32: 7}"),
        (call("8GiB"), "{i64: 8GiB}"),
        (call("1.5"), "{f64: 1.5}"),
        (call("5s"), "{i64: 5s}"),
        (call("min(1, 2)"), "{i32: 'min(1, 2)'}"),
        (call("pid > 0"), "{i32: 'if(pid > 0, 1, 0)'}"),
        (call("word"), "{text: '${word}'}"),
        (("steps: [call: {function: labs, library: c, returns: void, args: {@: 1}}]", "size_t"), "u64"),
        (("steps:\n  - @", "hipMalloc(&p, 4)"), "hipMalloc: [p, 4]"),
        (("routines: {settle: [sync_device]}\nsteps:\n  - @", "settle"), "use: settle"),
        (("routines: {settle: [sync_device]}\nsteps:\n  - @", "call: settle"), "use: settle"),
        (call("[1, 2]"), "{struct: [{i32: 1}, {i32: 2}]}"),
        (("params:\n  shape: @\nsteps: [print: '${shape}']", "2d"), "{text: 2d}"),
        (("params:\n  shape: @\nsteps: [print: '${shape}']", "x,y"), "{text: 'x,y'}"),
        (("matrix: {size: [@]}\nsteps: [print: '${size + 1}']", "4K"), "4KiB"),
    ];
    for_each(&cases, |((scenario, written), hint)| {
        if cfg!(windows) && scenario.contains("library: c") {
            return;
        }
        let run = |value| Folder::with_case(&scenario.replace('@', value)).on_cpu("run case.yaml").finish();
        run(written).exits(2).says(&format!("`{hint}`"));
        run(hint).exits(0);
    });
}

#[test]
fn an_axis_takes_a_word_that_starts_with_a_digit_as_text() {
    let folder = Folder::with_case(
        "matrix: {shape: [1d, 3D, 16x16, 1.2.3, 2-way, 8bit]}\nsteps: [assert: shape != '']",
    );
    let listed = folder.on_cpu("list case.yaml").finish().exits(0).stdout.replace("case[shape=", "");
    assert_eq!(listed, "1d]\n3D]\n16x16]\n1.2.3]\n2-way]\n8bit]\n");
    folder.on_cpu("run case.yaml --set shape=4d").finish().exits(0).says("case[shape=4d]");
    for near_miss in ["4kib", "5m", "5secs", "64KB", "010", "0xfg", "4-1", "2 * 2"] {
        let folder = Folder::with_case(&format!("matrix: {{size: [{near_miss}]}}"));
        folder.on_cpu("list case.yaml").finish().exits(2).says("in quotes");
    }
}

#[test]
fn habits_from_c_are_named() {
    for (steps, message) in [
        ("\n  - sync_device\n  - hipMalloc: [&p, 4]", "case.yaml:4: YAML reads `&`"),
        ("[let: {first: host(0)}]", "a step reads a host buffer's element"),
    ] {
        let folder =
            Folder::with_case(&format!("buffers: {{host: {{size: 4, memory: pinned}}}}\nsteps: {steps}"));
        folder.on_cpu("check case.yaml").finish().exits(2).says(message);
    }
}
