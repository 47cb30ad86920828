//! Writes claims in the certificate's postfix form.

use orthant_checker::certificate::claim::{Comparison, Postfix, Statement, Variable};
use orthant_expr::{self as expr, Claim, Expr, Relation};

/// The claim, with the bounds of its variables among the hypotheses.
pub fn statement(claim: &Claim) -> Statement {
    let compare = |left, relation: Relation, right| {
        Comparison(postfix(left), relation.symbol().into(), postfix(right))
    };
    let convert = |c: &expr::Comparison| {
        Comparison(postfix(&c.left), c.relation.symbol().into(), postfix(&c.right))
    };
    let names: Vec<Expr> =
        claim.binders.iter().map(|binder| Expr::Name(binder.name.clone())).collect();
    let mut hypotheses = Vec::new();
    for (binder, name) in claim.binders.iter().zip(&names) {
        for (limit, relations) in [
            (&binder.lower, [Relation::Ge, Relation::Gt]),
            (&binder.upper, [Relation::Le, Relation::Lt]),
        ] {
            hypotheses.extend(
                limit
                    .iter()
                    .map(|limit| compare(name, relations[usize::from(limit.strict)], &limit.value)),
            );
        }
    }
    hypotheses.extend(claim.conditions.iter().map(convert));
    let variables =
        claim.binders.iter().map(|b| Variable { name: b.name.clone(), integer: b.integer });
    Statement { variables: variables.collect(), hypotheses, conclusion: convert(&claim.conclusion) }
}

fn postfix(expr: &Expr) -> Postfix {
    let mut words: Vec<String> = expr.children().into_iter().map(postfix).collect();
    words.push(match expr {
        Expr::Add(_) => {
            return words
                .into_iter()
                .reduce(|sum, term| sum + " " + &term + " +")
                .unwrap_or("0".into());
        }
        Expr::Number(_) | Expr::Name(_) | Expr::E | Expr::Pi | Expr::Infinity => expr.to_string(),
        Expr::Neg(_) => "~".into(),
        Expr::Mul(..) => "*".into(),
        Expr::Div(..) => "/".into(),
        Expr::Pow(..) => "^".into(),
        Expr::Call(function, _) => function.name().into(),
        Expr::Integral(bound) => format!("integral:{}", bound.name),
        Expr::Sum(bound) => format!("sum:{}", bound.name),
    });
    words.join(" ")
}
