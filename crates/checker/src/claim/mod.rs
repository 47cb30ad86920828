//! Replays the proof or the refutation of a claim.
//!
//! The statement opens a stack of goals. Each step replaces the top goal by its premises, and the
//! certificate is valid when the steps and the goals end together. The prover calls the same rules to
//! learn a step's premises; nothing here calls the prover or shares its arithmetic.

mod assume;
mod binders;
mod domain;
mod expand;
mod fraction;
mod goal;
mod growth;
mod monotone;
mod postfix;
mod quadrature;
mod range;
mod rebuild;
mod rules;
mod series;
mod simplify;
mod term;
mod translate;

use std::collections::BTreeSet;

use self::domain::{Domain, Fact};
use self::goal::{Goal, Premises};
use self::postfix::Node;
use self::term::Term;
use self::translate::Scope;
use super::arith::Precision;
use super::{Context, Invalid, ensure};
use crate::certificate::claim::{Claim, Statement, Witness};

/// The highest precision of a derivation.
pub const MAX_BITS: u32 = 8192;

/// What a search needs in order to look at goals and to try steps on them.
pub mod kernel {
    pub use super::domain::{Domain, Fact};
    pub use super::goal::{Aim, Goal};
    pub use super::growth::Growth;
    pub use super::postfix::Node;
    pub use super::quadrature::Stretch;
    pub use super::term::{
        Atom, Binder, Exponent, Factor, Part, Term, bit, exponent, is_even, rational,
    };
}

/// Replays the steps, and returns what they establish.
pub fn verify(claim: &Claim) -> Result<String, Invalid> {
    let Claim { statement, witness, bits, steps } = claim;
    let mut goals = open(statement, witness.as_ref(), *bits).at(|| "the statement")?;
    goals.reverse();
    for (number, step) in (1u64..).zip(steps) {
        let goal = goals.pop().ok_or(Invalid::new("no goal is left"));
        let premises = goal.and_then(|goal| goal.apply(step)).at(|| format!("step {number}"))?;
        goals.extend(premises.into_iter().rev());
    }
    ensure(goals.is_empty(), || format!("the steps leave {} of the goals open", goals.len()))?;
    let text = postfix::describe(statement)?;
    let Some(witness) = witness else { return Ok(text) };
    let mut point = Vec::new();
    for (variable, value) in statement.variables.iter().zip(&witness.values) {
        point.push(format!("{} = {}", variable.name, Node::parse(value)?.infix(0)));
    }
    let place = if point.is_empty() { String::new() } else { format!(" at {}", point.join(", ")) };
    Ok(format!("false{place}: {text}"))
}

/// The goals that prove the statement, or with a witness, that refute it.
pub fn open(
    statement: &Statement,
    witness: Option<&Witness>,
    bits: u32,
) -> Result<Vec<Goal>, Invalid> {
    ensure(bits <= MAX_BITS, || format!("a precision above {MAX_BITS} bits"))?;
    let (at, mut names) = (Precision::new(bits)?, BTreeSet::new());
    for variable in &statement.variables {
        postfix::check_name(&variable.name)?;
        ensure(names.insert(&variable.name), || format!("`{}` is declared twice", variable.name))?;
    }
    match witness {
        None => open_proof(statement, at),
        Some(witness) => open_refutation(statement, witness, at),
    }
}

/// The domain is where the hypotheses are defined and true. The conclusion must be both, on all of it.
fn open_proof(statement: &Statement, at: Precision) -> Result<Vec<Goal>, Invalid> {
    let integer = statement.variables.iter().map(|variable| variable.integer).collect();
    let names =
        statement.variables.iter().enumerate().map(|(i, v)| (v.name.clone(), Term::variable(i)));
    let scope = Scope { names: names.collect(), ..Scope::default() };
    let mut p = Premises::new(Domain::new(integer, at), true);
    for hypothesis in &statement.hypotheses {
        p.facts(hypothesis, &scope)?.into_iter().for_each(|fact| p.domain.assume(fact));
    }
    p.trusting = false;
    p.facts(&statement.conclusion, &scope)?.into_iter().for_each(|fact| p.show(fact));
    Ok(p.goals)
}

/// The witness must be in the domain. The conclusion must be false there, supposing that it is defined.
fn open_refutation(
    statement: &Statement,
    witness: &Witness,
    at: Precision,
) -> Result<Vec<Goal>, Invalid> {
    ensure(witness.values.len() == statement.variables.len(), || {
        "the witness needs one value for each variable".into()
    })?;
    let (mut p, mut scope) = (Premises::new(Domain::new(Vec::new(), at), false), Scope::default());
    for (variable, value) in statement.variables.iter().zip(&witness.values) {
        let value = p.read(value, &Scope::default())?;
        if variable.integer {
            p.require_integer(&value);
        }
        scope.names.push((variable.name.clone(), value));
    }
    for hypothesis in &statement.hypotheses {
        p.facts(hypothesis, &scope)?.into_iter().for_each(|fact| p.require(fact));
    }
    (p.trusting, scope.probe) = (true, witness.probe.as_ref());
    let failure = match &p.facts(&statement.conclusion, &scope)?[..] {
        [inequality] => inequality.negated(),
        equality => Fact::strict(equality[0].term.raised(2)),
    };
    p.show(failure);
    Ok(p.goals)
}
