//! Causes of a failure that lie in the machine's setup, and that neither the status nor the scenario shows.

use crate::api::{Backend, Function};
use crate::board::Board;
use crate::os::on_linux_or_windows;
use crate::outcome::{CaseResult, Verdict};
use crate::program::{Case, Code, Machine};

const IPC_MODE: &str = "HSA_ENABLE_IPC_MODE_LEGACY";
const FIRST_HIP_WITHOUT_PRIORITIES: u32 = 717;
const SECONDS_BEFORE_WINDOWS_RESETS: f64 = 2.0;

pub fn for_result(machine: &Machine, case: &Case, board: &Board, result: &CaseResult) -> Vec<String> {
    let (program, backend, mut hints) = (&case.program, machine.runtime.backend, Vec::new());
    if !Verdict::OF_A_BAD_RUN.contains(&result.verdict) || backend == Backend::Cpu {
        return hints;
    }
    let refused = board.failure().filter(|failure| failure.status.is_some());
    let refused = refused.and_then(|failure| program.sites.get(failure.site? as usize)?.callee(program));
    let is_mode_chosen =
        std::env::var_os(IPC_MODE).is_some() || case.env.iter().any(|(name, _)| name == IPC_MODE);
    if refused.is_some_and(|function| function.starts_with("hipIpc"))
        && !is_mode_chosen
        && machine.runtime.has_real_gpus()
        && on_linux_or_windows(true, false)
    {
        hints.push(format!("with a mainline Linux kernel's own AMD driver, IPC needs {IPC_MODE}=0"));
    }

    let priorities = [Function::StreamCreateWithPriority, Function::DeviceGetStreamPriorityRange];
    if backend == Backend::Hip
        && machine.runtime_version >= FIRST_HIP_WITHOUT_PRIORITIES
        && priorities.iter().any(|function| program.functions.contains(function))
    {
        hints.push(
            "this case uses stream priorities, which HIP is reported to turn off from 7.17 on".to_owned(),
        );
    }

    let waits = |code: &Code| matches!(code, Code::Builtin(name) if name == "gate" || name == "delay");
    if on_linux_or_windows(false, true)
        && result.seconds > SECONDS_BEFORE_WINDOWS_RESETS
        && program.images.iter().any(|image| waits(&image.code))
    {
        hints.push(
            "Windows resets a GPU whose kernel runs for more than 2 s, as a `hold` or a `delay` may; \
             hold `via: callback`, or raise TdrDelay"
                .to_owned(),
        );
    }
    hints
}
