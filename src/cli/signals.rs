//! Leaves nothing behind when a signal ends the program.

use std::ffi::c_int;
use std::io;

use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};
use signal_hook::iterator::Signals;
use signal_hook::low_level::emulate_default_handler;

use orthant_io::cleanup;

/// From now on, a signal to stop first removes drafts and ends solvers. The program then dies of
/// that signal, so that a shell's loop stops as well.
pub fn clean_up_on_termination() -> io::Result<()> {
    // Under `nohup`, or in a script's background, some are meant to have no effect.
    let fatal =
        [SIGHUP, SIGINT, SIGQUIT, SIGTERM].into_iter().filter(|&signal| !is_ignored(signal));
    let mut signals = Signals::new(fatal)?;
    std::thread::Builder::new().spawn(move || {
        for signal in &mut signals {
            let _ = cleanup::sweep_and(|| emulate_default_handler(signal));
        }
    })?;
    Ok(())
}

#[allow(unsafe_code)]
fn is_ignored(signal: c_int) -> bool {
    // SAFETY: all zeros are a valid `sigaction`, and with no new action the call only fills it in.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action) == 0
            && action.sa_sigaction == libc::SIG_IGN
    }
}
