//! Decides a claim that has no `exists`, through the statements of its cases.

use crate::cases::{Cases, cases};
use crate::decision::{Decision, Open};
use crate::outcome::Outcome;
use crate::write;
use orthant_expr::{Binder, Case, Claim, Comparison, Expr, Extent, Formula, Relation, TooLong};
use orthant_numeric::budget::{Budget, Limit};

/// The steps of a first look, within which most claims are decided. When there are several things to
/// decide, each gets this look before any gets the full effort.
pub const BRIEF_STEPS: u64 = 25_000_000;
/// About the bytes that the statement, its terms and the first goals take for each symbol.
const BYTES_PER_SYMBOL: usize = 400;

pub fn prove(claim: &Claim, budget: &Budget) -> Outcome {
    let symbols: usize = claim.expressions().map(Expr::size).sum();
    if let Err(limit) = budget.check_memory(symbols.saturating_mul(BYTES_PER_SYMBOL)) {
        return Outcome::undecided(format!("a claim of {symbols} symbols"), Some(limit));
    }
    let Cases { main, definedness } = match cases(claim) {
        Ok(cases) => cases,
        Err(error) => return Outcome::undecided(format!("the claim ({error})"), None),
    };
    let all: Vec<_> = main.iter().chain(&definedness).collect();
    let mut decisions: Vec<_> =
        all.iter().map(|_| Decision::not_tried("", Some(Limit::Steps))).collect();
    for effort in if all.len() > 1 { efforts(budget) } else { vec![budget.clone()] } {
        for (index, case) in all.iter().enumerate() {
            if !matches!(
                decisions[index],
                Decision::Undecided(Open { limit: Some(Limit::Steps), .. })
            ) {
                continue;
            }
            decisions[index] = match decide(case, &effort) {
                Decision::Refuted { witness, undefined, certificate } if index < main.len() => {
                    let case = Some(Box::new((*case).clone()));
                    return Outcome::Refuted {
                        witness,
                        undefined,
                        case,
                        certificates: vec![certificate],
                    };
                }
                decision => decision,
            };
        }
    }
    let mut certificates = Vec::new();
    let mut all_vacuous = true;
    for (case, decision) in all.iter().zip(decisions) {
        match decision {
            Decision::Proved { certificate, vacuous } => {
                certificates.push(certificate);
                all_vacuous &= vacuous;
            }
            Decision::Refuted { .. } => {
                let hint =
                    "one of its comparisons is undefined in places: exclude those by a condition";
                return Outcome::undecided(format!("the claim ({hint})"), None);
            }
            Decision::Undecided(open) => return undecided(case, open, all.len()),
        }
    }
    let vacuous = all_vacuous && has_empty_domain(claim, budget);
    Outcome::Proved { witness: Vec::new(), vacuous, certificates }
}

/// Given that each case has an empty domain. That of `x >= 0 or x < 0` has, but the claim's is not empty.
fn has_empty_domain(claim: &Claim, budget: &Budget) -> bool {
    let mut absurd = claim.clone();
    let mut conclusion = &mut absurd.conclusion;
    while let Formula::Implies(_, inner) = conclusion {
        conclusion = inner;
    }
    if matches!(conclusion, Formula::Compare(_)) {
        return true;
    }
    *conclusion = Comparison { left: 0.into(), relation: Relation::Gt, right: 0.into() }.into();
    matches!(prove(&absurd, &budget.with_steps(BRIEF_STEPS)), Outcome::Proved { .. })
}

/// Decides a case in the checker's primitives.
///
/// The interior formulas come first. They may be undefined where the functions are not, so they can stand
/// in the conclusion of a proof, but neither in a hypothesis nor in a refutation.
fn decide(case: &Case, budget: &Budget) -> Decision {
    let search = |case: &Case, extent, budget: &Budget| match in_primitives(case, extent) {
        Ok(case) => crate::decide::decide(&write::statement(&case), budget),
        Err(error) => Decision::not_tried(error, None),
    };
    if in_primitives(case, Extent::Interior) == in_primitives(case, Extent::Whole) {
        return search(case, Extent::Whole, budget);
    }
    let mut open = None;
    let mut extents = vec![Extent::Interior, Extent::Whole];
    for effort in efforts(budget) {
        for extent in std::mem::take(&mut extents) {
            match search(case, extent, &effort) {
                Decision::Refuted { witness, .. } if extent == Extent::Interior => {
                    let at_witness = search(&at_point(case, &witness), Extent::Whole, budget);
                    if matches!(at_witness, Decision::Refuted { .. }) {
                        return at_witness;
                    }
                }
                Decision::Undecided(left) => {
                    extents.extend((left.limit == Some(Limit::Steps)).then_some(extent));
                    open = Some(left);
                }
                decided => return decided,
            }
        }
    }
    Decision::Undecided(open.unwrap_or_default())
}

/// A brief look and then the full effort, unless that is brief too.
fn efforts(budget: &Budget) -> Vec<Budget> {
    let look = (budget.steps() > BRIEF_STEPS).then(|| budget.with_steps(BRIEF_STEPS));
    look.into_iter().chain([budget.clone()]).collect()
}

/// The case in primitives, with the formulas of this extent in its conclusion.
fn in_primitives(case: &Case, extent: Extent) -> Result<Case, TooLong> {
    let mut failure = Ok(());
    let mut expand = |expr: &Expr, extent| {
        expr.in_primitives(&case.binders, extent).unwrap_or_else(|error| {
            failure = Err(error);
            Expr::E
        })
    };
    let mut whole = |expr: &Expr| expand(expr, Extent::Whole);
    let binders = case.binders.iter().map(|binder| binder.map(&mut whole)).collect();
    let conditions = case.conditions.iter().map(|condition| condition.map(&mut whole)).collect();
    let conclusion = case.conclusion.map(|side| expand(side, extent));
    failure.map(|()| Case { binders, conditions, conclusion })
}

/// What the case says of one point, where products can be written out.
fn at_point(case: &Case, point: &[(String, Expr)]) -> Case {
    let values: Vec<_> = point.iter().map(|(name, value)| (name.as_str(), value)).collect();
    let pin = |(name, value): &(String, Expr)| Comparison {
        left: Expr::Name(name.clone()),
        relation: Relation::Eq,
        right: value.clone(),
    };
    Case {
        binders: case.binders.clone(),
        conditions: point.iter().map(pin).chain(case.conditions.iter().cloned()).collect(),
        conclusion: case.conclusion.map(|side| side.substitute(&values)),
    }
}

/// Says what is open, on the domain as the user gave it.
fn undecided(case: &Case, open: Open, case_count: usize) -> Outcome {
    let mut region = open.goal;
    if case_count > 1 {
        region += &format!(" in `{}`", case.conclusion);
    }
    let conditions: Vec<_> = case.conditions.iter().map(ToString::to_string).collect();
    let ranges: Vec<_> = case.binders.iter().map(range).collect();
    for (start, items, joint) in [
        (", for ", ranges, ", "),
        (" where ", conditions, " and "),
        (", above all at ", open.hardest, ", "),
    ] {
        if !items.is_empty() {
            region += &format!("{start}{}", items.join(joint));
        }
    }
    Outcome::Undecided { region, limit: open.limit, looks_true: open.looks_true }
}

fn range(Binder { name, integer, lower, upper }: &Binder) -> String {
    let from = lower.as_ref().map_or("(-inf".into(), |end| {
        format!("{}{}", if end.strict { '(' } else { '[' }, end.value)
    });
    let to = upper.as_ref().map_or("inf)".into(), |end| {
        format!("{}{}", end.value, if end.strict { ')' } else { ']' })
    });
    format!("{}{name} in {from}, {to}", if *integer { "int " } else { "" })
}
