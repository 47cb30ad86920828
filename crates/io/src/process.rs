//! Another program, which does not outlive its use.

use std::io;
use std::process::{Child, Command};

use crate::cleanup::Guard;

/// A running program. Dropping it ends the program and whatever that started, since solvers often
/// come wrapped in a script.
pub struct Process {
    /// The program itself.
    pub child: Child,
    family: Option<Guard>,
}

impl Process {
    /// Starts `command` as the leader of a process group.
    pub fn start(command: &mut Command) -> io::Result<Self> {
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(command, 0);
        let (child, family) = Guard::new(|| {
            let child = command.spawn()?;
            let leader = child.id();
            Ok((child, move || kill_family(leader)))
        })?;
        Ok(Self { child, family: Some(family) })
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // The family goes first: until the child is waited for, its number stays its own.
        drop(self.family.take());
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// Kills the process group of `leader`, and on Linux also the descendants that have left it, as
/// `timeout` and its command do.
#[cfg(unix)]
#[allow(unsafe_code)]
fn kill_family(leader: u32) {
    let leader = leader as libc::pid_t;
    for target in descendants(leader).into_iter().chain([-leader]) {
        // SAFETY: the call takes two numbers, and touches no memory.
        unsafe { libc::kill(target, libc::SIGKILL) };
    }
}

#[cfg(not(unix))]
fn kill_family(_: u32) {}

#[cfg(unix)]
fn descendants(process: libc::pid_t) -> Vec<libc::pid_t> {
    let mut found = Vec::new();
    for thread in std::fs::read_dir(format!("/proc/{process}/task")).into_iter().flatten().flatten()
    {
        let children = std::fs::read_to_string(thread.path().join("children")).unwrap_or_default();
        for child in children.split_whitespace().filter_map(|child| child.parse().ok()) {
            found.push(child);
            found.extend(descendants(child));
        }
    }
    found
}
