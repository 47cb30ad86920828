//! Reads the proof that another solver wrote: LRAT or DRAT, as text or in binary.
//!
//! Nothing here is trusted. Every format becomes textual LRAT, which the certificate checker judges.

use std::path::Path;

use super::drat::Elaborator;
use super::fault::Fault;
use super::proof::Proof;
use orthant_checker::{Interrupt, lrat};
use orthant_cnf::Cnf;
use orthant_numeric::budget::Budget;

/// The memory for each byte of a proof: itself, and the longer LRAT that it becomes.
const BYTES_PER_PROOF_BYTE: usize = 4;

/// The checked proof, or why there is none.
pub fn check(cnf: &Cnf, path: &Path, budget: &Budget) -> Result<Proof, String> {
    let size =
        std::fs::metadata(path).ok().filter(|file| file.is_file()).map_or(0, |file| file.len());
    if size == 0 {
        return Err("it wrote no proof".into());
    }
    let attempt = || {
        budget.check_memory((size as usize).saturating_mul(BYTES_PER_PROOF_BYTE))?;
        let bytes = std::fs::read(path).map_err(|error| Fault::Invalid(error.to_string()))?;
        let proof = to_lrat(cnf, &bytes, budget)?;
        let is_spent = || budget.check_time().is_err();
        let text = proof.lrat().as_bytes();
        if let Err(invalid) = lrat::check_until(&cnf.to_dimacs(), text, &Interrupt::when(&is_spent))
        {
            budget.check_time()?;
            return Err(Fault::Invalid(invalid.to_string()));
        }
        Ok(proof)
    };
    attempt().map_err(|fault| fault.to_string())
}

/// One line of a proof, in either format.
#[derive(Default)]
struct Step {
    deletes: bool,
    /// Its numbers, without the last zero. An LRAT addition has another zero, before its hints.
    numbers: Vec<i64>,
}

/// The proof in `bytes`, whatever its format, as LRAT that is yet to be checked.
pub fn to_lrat(cnf: &Cnf, bytes: &[u8], budget: &Budget) -> Result<Proof, Fault> {
    let is_binary = bytes.contains(&0);
    let steps = || -> Box<dyn Iterator<Item = Option<Step>>> {
        if is_binary { Box::new(binary_steps(bytes)) } else { Box::new(text_steps(bytes)) }
    };
    let has_hints = steps()
        .map_while(|step| step)
        .find(|step| !step.deletes)
        .is_some_and(|step| step.numbers.contains(&0));
    let mut elaborator = (!has_hints).then(|| Elaborator::new(cnf));
    let mut proof = Proof::default();
    let mut last_id = cnf.len() as u64;
    let mut meter = budget.meter();
    for (place, step) in (1u64..).zip(steps()) {
        let malformed = || Fault::Invalid(format!("step {place} is neither LRAT nor DRAT"));
        let Step { deletes, numbers } = step.ok_or_else(malformed)?;
        meter.spend(numbers.len() as u64)?;
        budget.check_memory(bytes.len() + 2 * proof.lrat().len())?;
        let is_last = match (&mut elaborator, deletes) {
            (Some(elaborator), true) => {
                elaborator.delete(&numbers, &mut proof);
                false
            }
            (Some(elaborator), false) => elaborator.add(&numbers, &mut proof, &mut meter)?,
            (None, true) => {
                proof.delete(last_id, numbers.iter().map(|id| id.unsigned_abs()));
                false
            }
            (None, false) => {
                let parts: Vec<_> = numbers.split(|&number| number == 0).collect();
                let [[id, clause @ ..], hints] = parts[..] else { return Err(malformed()) };
                last_id = id.unsigned_abs();
                proof.add(last_id, clause.iter().copied(), hints);
                clause.is_empty()
            }
        };
        if is_last {
            return Ok(proof);
        }
    }
    // DRAT may leave the empty clause to the checker.
    if let Some(elaborator) = &mut elaborator {
        elaborator.add(&[], &mut proof, &mut meter)?;
    }
    Ok(proof)
}

fn text_steps(bytes: &[u8]) -> impl Iterator<Item = Option<Step>> {
    let lines = bytes.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii);
    lines.filter(|line| !matches!(line.first(), None | Some(b'c'))).map(|line| {
        let line = str::from_utf8(line).ok()?;
        let (deletes, rest) = line.split_once('d').map_or((false, line), |(_, rest)| (true, rest));
        let mut numbers: Vec<i64> =
            rest.split_ascii_whitespace().map(|word| word.parse().ok()).collect::<Option<_>>()?;
        (numbers.pop()? == 0).then_some(Step { deletes, numbers })
    })
}

/// A step is `a` or `d`, then lists that end with a zero byte. Numbers are in base 128, with the
/// sign in the lowest bit.
fn binary_steps(bytes: &[u8]) -> impl Iterator<Item = Option<Step>> {
    let lists = || bytes.strip_suffix(&[0]).unwrap_or(bytes).split(|&byte| byte == 0);
    // A list of hints has no mark, though one may start like a mark by chance.
    let has_hints = lists().any(|list| !matches!(list.first(), Some(b'a' | b'd')));
    let mut lists = lists();
    std::iter::from_fn(move || {
        let (&mark, list) = lists.next()?.split_first().unwrap_or((&0, &[]));
        let mut step = Step { deletes: mark == b'd', ..Step::default() };
        let mut is_well_formed = matches!(mark, b'a' | b'd') && decode(list, &mut step.numbers);
        if has_hints && !step.deletes {
            step.numbers.push(0);
            is_well_formed &= lists.next().is_some_and(|hints| decode(hints, &mut step.numbers));
        }
        Some(is_well_formed.then_some(step))
    })
}

fn decode(list: &[u8], numbers: &mut Vec<i64>) -> bool {
    list.split_inclusive(|&byte| byte < 128).all(|digits| {
        let code =
            digits.iter().take(9).rev().fold(0, |code, &digit| code << 7 | i64::from(digit & 127));
        numbers.push(if code & 1 == 1 { -(code >> 1) } else { code >> 1 });
        digits.len() <= 9 && code > 1
    })
}
