//! Scripts for Coq and its Interval library, so that a verdict need not rest on this program at all.

mod lemma;
mod term;

use malachite::base::num::arithmetic::traits::{Ceiling, Floor};

use lemma::Fact;
use orthant_claims::{self as claim, Outcome};
use orthant_expr::{Case, Claim, Comparison, Expr, Formula};
use orthant_numeric::budget::Budget;
use orthant_numeric::number::{Integer, Rational};

/// The most values of the integer variables that get a lemma each.
const MAX_CASES: u32 = 200;

/// The name of the last lemma of a refutation.
const FAILURE: &str = "conclusion_fails";

const IMPORTS: &str = "From Coq Require Import Reals Lra.
From Flocq Require Import Raux.
From Interval Require Import Tactic.
";
const INTEGRAL_IMPORTS: &str = "Set Warnings \"-ambiguous-paths\".
From Coquelicot Require Import Coquelicot.
";

/// Why a verdict has no script.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NoScript {
    /// There is no verdict.
    #[error("it is undecided")]
    Undecided,
    /// The witness is a point where a side has no value.
    #[error("a side is undefined at the witness, and Coq's functions are total")]
    Undefined,
    /// There is nothing to prove.
    #[error("its domain is empty")]
    Empty,
    /// The two sides touch.
    #[error("Interval needs the two sides to stay apart on a closed box")]
    Tight,
    /// It has this, which Interval does not take.
    #[error("it has {0}")]
    Beyond(&'static str),
    /// Its sums or its numbers are too long to write out.
    #[error("it is too long to write out")]
    TooLarge,
}

/// A script that proves `claim`, or the failure of its conclusion at the witness.
pub fn script(claim: &Claim, outcome: &Outcome, budget: &Budget) -> Result<String, NoScript> {
    let (summary, facts) = match outcome {
        Outcome::Proved { vacuous: true, .. } => return Err(NoScript::Empty),
        Outcome::Proved { .. } => {
            let facts =
                conjuncts(claim)?.into_iter().flat_map(|case| cases(case, MAX_CASES, budget));
            ("The lemmas below imply it.".into(), facts.collect())
        }
        Outcome::Refuted { undefined: true, .. } => return Err(NoScript::Undefined),
        Outcome::Refuted { case: None, .. } => return Err(NoScript::Beyond("`exists`")),
        Outcome::Refuted { witness, case: Some(case), .. } => {
            let values: String =
                witness.iter().map(|(name, x)| format!(", {name} = {x}")).collect();
            let place = values.replacen(',', " at", 1);
            (format!("The lemmas below show that it is false{place}."), at_witness(case, witness))
        }
        Outcome::Undecided { .. } => return Err(NoScript::Undecided),
    };
    if facts.is_empty() {
        return Err(NoScript::Empty);
    }
    let lemma = |(number, (kind, fact)): (u32, &(&str, Fact))| {
        let name = if *kind == FAILURE { kind.to_string() } else { format!("{kind}_{number}") };
        fact.lemma(&name, budget)
    };
    let lemmas = (1..).zip(&facts).map(lemma).collect::<Result<Vec<_>, _>>()?.join("\n");
    let integrals = if lemmas.contains("RInt ") { INTEGRAL_IMPORTS } else { "" };
    // A printed claim has no quote and no `*` beside a parenthesis's inner side, so it stays a comment.
    Ok(format!(
        "(* The claim: {claim}\n   {summary} *)\n\n{IMPORTS}{integrals}Open Scope R_scope.\n\n{lemmas}"
    ))
}

/// The claim as cases, if its only connective is `and`.
fn conjuncts(claim: &Claim) -> Result<Vec<Case>, NoScript> {
    let parts = match &claim.conclusion {
        Formula::And(parts) => parts,
        other => std::slice::from_ref(other),
    };
    let case = |part: &Formula| Claim { conclusion: part.clone(), ..claim.clone() }.as_case();
    parts.iter().map(case).collect::<Option<_>>().ok_or(NoScript::Beyond("`or`, `=>` or `exists`"))
}

/// That the witness is in the domain, and that the conclusion fails there.
fn at_witness(case: &Case, witness: &[(String, Expr)]) -> Vec<(&'static str, Fact)> {
    let values: Vec<_> = witness.iter().map(|(name, value)| (name.as_str(), value)).collect();
    let fact = |comparison: &Comparison| Fact {
        binders: Vec::new(),
        comparison: comparison.map(|side| side.substitute(&values)),
    };
    let mut facts: Vec<_> = case.hypotheses().iter().map(|own| ("in_domain", fact(own))).collect();
    facts.push((FAILURE, fact(&case.conclusion.negated())));
    facts
}

/// A fact for each value of the integers with short ranges. The other variables become real, and the
/// conditions on them are left out, which only makes the facts stronger. For a value that a condition
/// excludes, the fact is that the condition fails.
fn cases(mut claim: Case, room: u32, budget: &Budget) -> Vec<(&'static str, Fact)> {
    let short = claim.binders.iter().enumerate().find_map(|(place, binder)| {
        let (lower, upper) = binder.lower.as_ref().zip(binder.upper.as_ref())?;
        let (from, to) = (lower.value.exact()?, upper.value.exact()?);
        let first = if lower.strict { from.floor() + Integer::from(1) } else { from.ceiling() };
        let end = if upper.strict { to.ceiling() } else { to.floor() + Integer::from(1) };
        let count = u32::try_from(&(end - &first).max(0.into())).ok()?;
        (binder.integer && count <= room).then_some((place, first, count))
    });
    if let Some((place, first, count)) = short {
        let name = claim.binders.remove(place).name;
        let case = |offset| {
            let value = Expr::Number(Rational::from(&first + Integer::from(offset)));
            cases(claim.map(|expr| expr.substitute(&[(&name, &value)])), room / count, budget)
        };
        return (0..count).flat_map(case).collect();
    }
    let Case { binders, conditions, conclusion } = claim;
    let is_false = |condition: &Comparison| {
        if binders.iter().any(|binder| condition.mentions(&binder.name)) {
            return false;
        }
        let alone =
            Case { binders: Vec::new(), conditions: Vec::new(), conclusion: condition.clone() };
        // Coq's functions are total, so it cannot check that a condition is undefined.
        matches!(claim::prove(&alone.into(), budget), Outcome::Refuted { undefined: false, .. })
    };
    vec![match conditions.into_iter().find(is_false) {
        Some(condition) => {
            ("excluded", Fact { binders: Vec::new(), comparison: condition.negated() })
        }
        None => ("case", Fact { binders, comparison: conclusion }),
    }]
}
