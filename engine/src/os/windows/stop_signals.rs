//! Ctrl-C, which asks the runner to stop. Ctrl-Break and a closed console end it at once, with its workers.

use std::io;
use std::sync::{Mutex, OnceLock, PoisonError};

use windows_sys::Win32::System::Console::{CTRL_C_EVENT, SetConsoleCtrlHandler};

use super::signals::INTERRUPT;
use super::win32::checked;
use crate::os::Signal;

type Handler = Mutex<Box<dyn FnMut(Signal) + Send>>;

static HANDLER: OnceLock<Handler> = OnceLock::new();

pub fn on_stop_signals(handle: impl FnMut(Signal) + Send + 'static) -> io::Result<()> {
    unsafe extern "system" fn on_event(event: u32) -> i32 {
        let handler = HANDLER.get().filter(|_| event == CTRL_C_EVENT);
        handler.inspect(|it| it.lock().unwrap_or_else(PoisonError::into_inner)(INTERRUPT)).is_some().into()
    }

    HANDLER.get_or_init(|| Mutex::new(Box::new(handle)));
    // SAFETY: the handler has the signature that the call implies.
    checked(unsafe { SetConsoleCtrlHandler(Some(on_event), 1) })
}
