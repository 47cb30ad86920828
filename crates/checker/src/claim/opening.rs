//! The first goals of a proof and of a refutation.

use super::domain::{Domain, Sort};
use super::fault::Checked;
use super::goal::Goal;
use super::growth::Planner;
use super::premises::{Definedness, Premises, Scope};
use super::statement::{Comparison, Established};
use super::term::Term;
use crate::certificate::claim::Probe;

/// The left side less the right side.
fn excess(p: &mut Premises, comparison: &Comparison, scope: &Scope) -> Checked<Term> {
    Ok(p.read(&comparison.left, scope)? - p.read(&comparison.right, scope)?)
}

/// The goals that establish `claim`. The domain must have no variables yet.
pub fn first_goals<'a>(
    claim: &Established,
    probe: Option<&Probe>,
    domain: Domain<'a>,
    planner: Planner<'a>,
) -> Checked<Vec<Goal<'a>>> {
    let mut p = Premises::new(domain, planner);
    match &claim.counterexample {
        None => prove(&mut p, claim)?,
        Some(_) => refute(&mut p, claim, probe)?,
    }
    p.domain.poll()?;
    Ok(p.goals)
}

/// The claim's points are those where the hypotheses are defined and true.
///
/// **Goals.** The conditions for the conclusion to be defined, and then the conclusion.
fn prove(p: &mut Premises, claim: &Established) -> Checked {
    let mut scope = Scope::default();
    for variable in &claim.variables {
        let x = p.domain.fresh(if variable.integer { Sort::Integer } else { Sort::Real });
        scope.names.push((variable.name.clone(), Term::variable(x)));
    }
    p.definedness = Definedness::Given;
    for hypothesis in &claim.hypotheses {
        for fact in hypothesis.relation.holds(excess(p, hypothesis, &scope)?) {
            p.domain.assume(fact);
        }
    }
    p.definedness = Definedness::Asked;
    for fact in claim.conclusion.relation.holds(excess(p, &claim.conclusion, &scope)?) {
        p.show(fact);
    }
    Ok(())
}

/// A claim fails at a point where its conclusion is undefined or false.
///
/// **Goals.** The conditions for the witness to be one of the claim's points. Then the negation of the
/// conclusion, supposing that it is defined. If it is not, that goal has no point, and holds.
fn refute(p: &mut Premises, claim: &Established, probe: Option<&Probe>) -> Checked {
    let mut scope = Scope::default();
    for (variable, value) in claim.variables.iter().zip(claim.counterexample.iter().flatten()) {
        let value = p.read(value, &Scope::default())?;
        if variable.integer {
            p.require_integer(&value);
        }
        scope.names.push((variable.name.clone(), value));
    }
    for hypothesis in &claim.hypotheses {
        for fact in hypothesis.relation.holds(excess(p, hypothesis, &scope)?) {
            p.require(fact);
        }
    }
    p.definedness = Definedness::Given;
    scope.probe = probe;
    for fact in claim.conclusion.relation.fails(excess(p, &claim.conclusion, &scope)?) {
        p.show(fact);
    }
    Ok(())
}
