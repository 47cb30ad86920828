//! Runs a solver that follows the SAT Competition's conventions.

use std::ffi::OsString;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::Duration;

use wait_timeout::ChildExt;

use super::{Answer, Error, proof_file};
use orthant_cnf::Cnf;
use orthant_io::output;
use orthant_numeric::budget::{Budget, Limit, Meter};

/// How often the budget is looked at while the program runs.
const TICK: Duration = Duration::from_millis(10);
/// Another program's steps cannot be counted, so its time stands in for them.
const STEPS_PER_TICK: u64 = 1_000_000;

pub fn solve(
    cnf: &Cnf,
    path: &Path,
    arguments: &[OsString],
    keep_proof: bool,
    budget: &Budget,
) -> Result<Answer, Error> {
    let folder = tempfile::Builder::new().prefix("orthant-").tempdir()?;
    let (formula, proof) = (folder.path().join("formula.cnf"), folder.path().join("proof"));
    output::write(&formula, |file| write!(file, "{cnf}"))?;
    let attempt =
        |files: &[&Path]| run(Command::new(path).args(arguments).args(files), cnf, budget);

    let (mut reply, mut status) = attempt(&[&formula, &proof])?;
    if reply.status.is_none() && !matches!(status.code(), Some(10 | 20)) {
        // A solver that writes no proofs may refuse the second argument.
        (reply, status) = attempt(&[&formula])?;
    }
    match (reply.status.as_deref(), status.code()) {
        (Some("SATISFIABLE"), _) | (None, Some(10)) => {
            Ok(Answer::Sat(reply.values.ok_or(Error::FalseModel)?.into()))
        }
        (Some("UNSATISFIABLE"), _) | (None, Some(20)) => {
            Ok(match proof_file::check(cnf, &proof, budget) {
                Ok(proof) => Answer::Unsat(keep_proof.then_some(proof)),
                Err(reason) => Answer::UncheckedUnsat(reason),
            })
        }
        (Some(_), _) => Ok(Answer::Unknown(Limit::Steps)),
        (None, _) => Err(Error::NoAnswer(format!("it printed no `s` line ({status})"))),
    }
}

/// The `s` and `v` lines of a solver's output.
struct Reply {
    status: Option<String>,
    /// A variable that is left out is false. `None` if a value is malformed.
    values: Option<Vec<bool>>,
}

impl Reply {
    fn read(output: impl Read, variables: usize) -> io::Result<Self> {
        let mut reply = Self { status: None, values: Some(vec![false; variables]) };
        let (mut output, mut line) = (BufReader::new(output), Vec::new());
        let longest_line = 4096 + 16 * variables as u64;
        while output.by_ref().take(longest_line).read_until(b'\n', &mut line)? > 0 {
            let text = String::from_utf8_lossy(&line);
            let mut words = text.split_ascii_whitespace();
            match words.next() {
                Some("s") => reply.status = words.next().map(str::to_uppercase),
                Some("v") if words.try_for_each(|word| reply.assign(word)).is_none() => {
                    reply.values = None;
                }
                _ => {}
            }
            line.clear();
        }
        Ok(reply)
    }

    fn assign(&mut self, word: &str) -> Option<()> {
        let literal: i32 = word.parse().ok()?;
        if literal != 0 {
            *self.values.as_mut()?.get_mut(literal.unsigned_abs() as usize - 1)? = literal > 0;
        }
        Some(())
    }
}

fn run(command: &mut Command, cnf: &Cnf, budget: &Budget) -> Result<(Reply, ExitStatus), Error> {
    let started = command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn();
    let mut child = Running(started.map_err(|error| {
        io::Error::new(error.kind(), format!("{}: {error}", command.get_program().display()))
    })?);
    let (output, variables) = (child.0.stdout.take().expect("it is piped"), cnf.variables());
    let (sender, receiver) = std::sync::mpsc::channel();
    std::thread::spawn(move || sender.send(Reply::read(output, variables)));

    let mut meter = budget.meter();
    let reply = wait(&mut meter, || Ok(receiver.recv_timeout(TICK).ok()))??;
    let status = wait(&mut meter, || child.0.wait_timeout(TICK))?;
    Ok((reply, status))
}

fn wait<T>(meter: &mut Meter, mut tick: impl FnMut() -> io::Result<Option<T>>) -> Result<T, Error> {
    loop {
        match tick()? {
            Some(value) => return Ok(value),
            None => meter.spend(STEPS_PER_TICK)?,
        }
    }
}

/// Kills the program when dropped, and on Linux whatever it started, since solvers often come
/// wrapped in a script. It stays in our process group, so that Ctrl-C reaches it.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        if let Ok(None) = self.0.try_wait() {
            let descendants = descendants(&self.0.id().to_string());
            let _ = self.0.kill();
            if !descendants.is_empty() {
                let _ = Command::new("kill").arg("-KILL").args(descendants).output();
            }
            let _ = self.0.wait();
        }
    }
}

fn descendants(process: &str) -> Vec<String> {
    let threads =
        std::fs::read_dir(format!("/proc/{process}/task")).into_iter().flatten().flatten();
    let lists =
        threads.filter_map(|thread| std::fs::read_to_string(thread.path().join("children")).ok());
    let children: String = lists.collect();
    let family = |child: &str| std::iter::once(child.to_owned()).chain(descendants(child));
    children.split_whitespace().flat_map(family).collect()
}
