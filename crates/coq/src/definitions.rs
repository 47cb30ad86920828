//! A certificate's statement in the words of its claim, with the derived functions and the products.

use orthant_checker::certificate::claim as format;
use orthant_claims::tree::postfix;
use orthant_expr::{Case, Claim, Comparison, Expr, Extent, Function};

use crate::opening::{case, witness_values};
use crate::proof::Written;

/// What the certificate states, with each side that is a formula for one of the claim's as the claim
/// has it. `unknowns` are the values of the variables under `exists`.
pub fn in_own_words(
    claim: &Claim,
    unknowns: &[(String, Expr)],
    certificate: &format::Claim,
) -> Written<Case> {
    let stated = case(&certificate.statement)?;
    // A case that a comparison is defined is about the size of its gap.
    let gap = |own: &Comparison| {
        Expr::Call(Function::Abs, vec![own.left.clone().minus(own.right.clone())])
    };
    let formulas = claim.conditions.iter().chain([&claim.conclusion]);
    let gaps = formulas.flat_map(|formula| formula.comparisons()).map(gap);
    let given: Vec<_> = unknowns.iter().map(|(name, value)| (name.as_str(), value)).collect();
    let sides = claim.expressions().cloned().chain(gaps).map(|side| side.substitute(&given));
    let mut sides: Vec<_> = sides.chain(unknowns.iter().map(|(_, value)| value.clone())).collect();
    // A refutation may have the values of its point put in.
    if let Some(witness) = &certificate.witness {
        let values = witness_values(witness)?;
        let point: Vec<_> =
            stated.binders.iter().map(|own| own.name.as_str()).zip(&values).collect();
        sides.extend(sides.iter().map(|side| side.substitute(&point)).collect::<Vec<_>>());
    }
    let mut table = Vec::new();
    for side in &sides {
        for extent in [Extent::Whole, Extent::Interior] {
            let formula = side.in_primitives(&stated.binders, extent);
            table.extend(formula.map(|formula| (postfix(&formula), side)));
        }
    }
    Ok(stated.map(|side| {
        let text = postfix(side);
        table.iter().find(|(formula, _)| *formula == text).map_or(side, |(_, own)| own).clone()
    }))
}
