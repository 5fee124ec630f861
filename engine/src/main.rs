fn main() -> std::process::ExitCode {
    scenario_runner::main()
}
