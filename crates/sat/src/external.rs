//! Runs a solver that follows the SAT Competition's conventions.

use std::ffi::OsString;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;
use std::process::{Command, ExitStatus, Stdio};
use std::time::Duration;

use wait_timeout::ChildExt;

use super::answer::{Answer, Error};
use super::proof_file;
use orthant_cnf::Cnf;
use orthant_io::cleanup::ScratchFolder;
use orthant_io::output;
use orthant_io::process::Process;
use orthant_numeric::budget::{Budget, Limit, Meter};

/// How often the budget is looked at while the program runs.
const TICK: Duration = Duration::from_millis(10);
/// Another program's steps cannot be counted, so its time stands in for them.
const STEPS_PER_TICK: u64 = 1_000_000;
/// The exit codes by which a solver answers.
const SATISFIABLE: i32 = 10;
const UNSATISFIABLE: i32 = 20;

pub fn solve(
    cnf: &Cnf,
    path: &Path,
    arguments: &[OsString],
    keep_proof: bool,
    budget: &Budget,
) -> Result<Answer, Error> {
    let folder = ScratchFolder::new()?;
    let formula = folder.path().join("formula.cnf");
    let proof = folder.path().join("proof");
    output::write(&formula, |file| write!(file, "{cnf}"))?;
    let attempt =
        |files: &[&Path]| run(Command::new(path).args(arguments).args(files), cnf, budget);

    let (mut reply, mut status) = attempt(&[&formula, &proof])?;
    if reply.status.is_none() && !matches!(status.code(), Some(SATISFIABLE | UNSATISFIABLE)) {
        // A solver that writes no proofs may refuse the second argument.
        (reply, status) = attempt(&[&formula])?;
    }
    match (reply.status.as_deref(), status.code()) {
        (Some("SATISFIABLE"), _) | (None, Some(SATISFIABLE)) => match reply.values {
            Values::Given(values) => Ok(Answer::Sat(values.into())),
            Values::Malformed => Err(Error::FalseModel),
            Values::Absent => {
                let lines = if reply.status.is_some() { "`v`" } else { "`s` and `v`" };
                Err(Error::NoAnswer(format!("it says satisfiable, but printed no {lines} lines")))
            }
        },
        (Some("UNSATISFIABLE"), _) | (None, Some(UNSATISFIABLE)) => {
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
    values: Values,
}

/// What the `v` lines say.
enum Values {
    Absent,
    Malformed,
    /// A variable that is left out is false.
    Given(Vec<bool>),
}

impl Reply {
    fn read(output: impl Read, variables: usize) -> io::Result<Self> {
        let mut reply = Self { status: None, values: Values::Absent };
        let mut output = BufReader::new(output);
        let mut line = Vec::new();
        // Room for a whole model on one line. A longer line is read in pieces.
        let longest_line = 4096 + 16 * variables as u64;
        while output.by_ref().take(longest_line).read_until(b'\n', &mut line)? > 0 {
            let text = String::from_utf8_lossy(&line);
            let mut words = text.split_ascii_whitespace();
            match words.next() {
                Some("s") => reply.status = words.next().map(str::to_uppercase),
                Some("v") => words.for_each(|word| reply.values.assign(word, variables)),
                _ => {}
            }
            line.clear();
        }
        Ok(reply)
    }
}

impl Values {
    fn assign(&mut self, word: &str, variables: usize) {
        if let Self::Absent = self {
            *self = Self::Given(vec![false; variables]);
        }
        let Self::Given(values) = self else { return };
        match word.parse::<isize>() {
            Ok(0) => {}
            Ok(literal) if literal.unsigned_abs() <= variables => {
                values[literal.unsigned_abs() - 1] = literal > 0;
            }
            _ => *self = Self::Malformed,
        }
    }
}

fn run(command: &mut Command, cnf: &Cnf, budget: &Budget) -> Result<(Reply, ExitStatus), Error> {
    command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::null());
    let mut process = Process::start(command).map_err(|error| {
        io::Error::new(error.kind(), format!("{}: {error}", command.get_program().display()))
    })?;
    let output = process.child.stdout.take().expect("it is piped");
    let variables = cnf.variables();
    let (sender, receiver) = std::sync::mpsc::channel();
    std::thread::spawn(move || sender.send(Reply::read(output, variables)));

    // The output ends first, since a script may exit and leave the solver to answer.
    let mut meter = budget.meter();
    let reply = wait(&mut meter, || Ok(receiver.recv_timeout(TICK).ok()))??;
    let status = wait(&mut meter, || process.child.wait_timeout(TICK))?;
    Ok((reply, status))
}

/// Calls `tick`, which takes up to a [`TICK`], until it gives a value or the budget is spent.
fn wait<T>(meter: &mut Meter, mut tick: impl FnMut() -> io::Result<Option<T>>) -> Result<T, Error> {
    loop {
        match tick()? {
            Some(value) => return Ok(value),
            None => meter.spend(STEPS_PER_TICK)?,
        }
    }
}
