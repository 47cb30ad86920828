//! The three ways in which the program ends: with its results, at a limit, or on a signal. Each
//! first removes drafts and ends solvers.

use std::io;

use super::console::{self, WATCHDOG};
use super::status::Status;
use orthant_io::cleanup;
use orthant_numeric::budget::Limit;

/// Ends the program with the exit code of `outcome`, whatever its other threads are doing.
pub fn with(outcome: anyhow::Result<Status>) -> ! {
    let status = outcome.unwrap_or_else(|error| {
        console::error(format!("{error:#}"));
        Status::of(&error)
    });
    cleanup::sweep_and(|| std::process::exit(status.exit_code()))
}

/// From now on, a command that runs on past its limits is ended as undecided.
pub fn on_overrun() -> io::Result<()> {
    let watch = || {
        let limit = WATCHDOG.wait_for_overrun();
        let option = if limit == Limit::Memory { "--memory" } else { "--timeout" };
        cleanup::sweep_and(|| {
            console::note(format!("undecided: stopped at {limit}; {option} raises it"));
            std::process::exit(Status::Undecided.exit_code())
        })
    };
    std::thread::Builder::new().spawn(watch).map(drop)
}

/// From now on, the program dies of a signal to stop only once it has cleaned up. It does not
/// just exit, since a shell's loop would then go on.
#[cfg(unix)]
pub fn on_signal() -> io::Result<()> {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};

    // Under `nohup`, or in a script's background, some are meant to have no effect.
    let fatal =
        [SIGHUP, SIGINT, SIGQUIT, SIGTERM].into_iter().filter(|&signal| !is_ignored(signal));
    let mut signals = signal_hook::iterator::Signals::new(fatal)?;
    let wait = move || {
        for signal in &mut signals {
            let _ = cleanup::sweep_and(|| signal_hook::low_level::emulate_default_handler(signal));
        }
    };
    std::thread::Builder::new().spawn(wait).map(drop)
}

#[cfg(unix)]
#[allow(unsafe_code)]
fn is_ignored(signal: std::ffi::c_int) -> bool {
    // SAFETY: all zeros are a valid `sigaction`, and with no new action the call only fills it in.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action) == 0
            && action.sa_sigaction == libc::SIG_IGN
    }
}
