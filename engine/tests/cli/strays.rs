//! Kernels that stray on `cpu`. Each file in `strays` is beside a `.out` file with each case's message and `stray`.
//!
//! Where the scenario's threads were at the crash is up to timing, so the terminal's whole report is not compared.

use crate::golden::assert_golden;
use crate::support::{Finish, for_each, runner, scenarios_in};

#[test]
fn each_crash_names_the_launch_and_the_buffer() {
    for_each(&scenarios_in("strays"), |scenario| {
        if cfg!(windows) && std::fs::read_to_string(scenario).unwrap().contains("# Not on Windows: ") {
            return;
        }
        let mut command = runner(["run", "--backend", "cpu"]);
        command.arg(scenario.file_name().unwrap()).current_dir(scenario.parent().unwrap());
        let (finished, report) = command.finish_with_report();
        let mut said = String::new();
        for case in report["cases"].as_array().unwrap() {
            assert_eq!(case["verdict"], "crash", "{}", finished.stdout);
            let [id, message] = ["id", "message"].map(|field| case[field].as_str().unwrap());
            said += &format!("{id}\n  {message}\n  {}\n", case["stray"]);
        }
        assert_golden(said, scenario);
    });
}
