//! A random program ends on real HIP as its generator meant it to, and its export ends the same way.

use super::building::{Exported, Hip, reported_verdict, verdict};
use crate::support::{Finish, Folder, for_each, full_size};

/// The library exports none of this, so it is compiled a second time here.
#[path = "../../../src/tree"]
#[allow(dead_code, reason = "the rest is for `shrink`")]
mod tree {
    mod build;
    mod layout;
    mod model;
    pub mod random;
    mod scalar;
    pub mod write;
}

#[test]
fn random_programs_give_the_same_verdict_and_output() {
    let Some(hip) = Hip::find() else { return };
    for_each(&Vec::from_iter(0..if full_size() { 200 } else { 12 }), |&seed| {
        let (program, folder) = (tree::random::program(seed), Folder::new());
        let text = tree::write::write(&program.scenario).text;
        let file = folder.write(&format!("seed-{seed}.yaml"), &text);

        let (_, report) = hip.runner(&["run"]).arg(&file).finish_with_report();
        let case = &report["cases"][0];
        let story = format!("seed {seed}:\n{text}the runner: {}", case["message"]);
        let meant: &[&str] = match program.passes {
            Some(true) => &["pass"],
            Some(false) => &["fail"],
            None => &["pass", "fail"],
        };
        assert!(meant.contains(&reported_verdict(case)), "{} for {story}", case["verdict"]);

        let export = hip.run(&Exported::of("hip", &file, &[]));
        let story = format!("{story}\nthe export: {}", export.stderr);
        assert_eq!(verdict(&export), reported_verdict(case), "{story}");
        // How far the other threads get before a thread's failure stops them is up to the scheduler.
        if case["message"].as_str().is_some_and(|message| message.contains(": thread ")) {
            return;
        }
        // It shows the program's values, and how far a failing one got. An export adds why it failed.
        let printed = export.stdout.split("fail: ").next();
        assert_eq!(printed, case["output"].as_str().or(Some("")), "{story}");
    });
}
