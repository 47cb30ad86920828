//! The sums and integrals whose values are known.

use orthant_checker::claim::kernel::Term;
use orthant_claims::tree::Tree;
use orthant_expr::Expr;

use super::{binder, hint};
use crate::proof::{Proof, Written};
use crate::scope::Scope;
use crate::terms::{self, body_at, put_in};

/// A lemma that gives the value of a binder with a certain body, in the variable `t`.
struct Formula {
    file: &'static str,
    lemma: &'static str,
    body: &'static str,
    value: &'static str,
}

const BINOMIAL: Formula = Formula {
    file: "Formulas",
    lemma: "rule_binomial",
    body: "c*binom(n, t)*a^t*b^(n - t)",
    value: "c*(a + b)^n",
};
const EXPONENTIAL: Formula = Formula {
    file: "Formulas",
    lemma: "rule_exponential",
    body: "c*x^t/factorial(t)",
    value: "c*exp(x)",
};
const GAMMA: Formula = Formula {
    file: "Gamma",
    lemma: "rule_gamma",
    body: "t^m*exp(-(a*t^d))",
    value: "factorial(s - 1)/(d*a^s)",
};
/// The same at s + 1/2.
const GAMMA_HALF: Formula = Formula {
    lemma: "rule_gamma_half",
    value: "factorial(2*s)*sqrt(pi)/(4^s*factorial(s))/(d*a^(s + 1/2))",
    ..GAMMA
};

/// One of our own formulas, with values for its names.
pub(super) fn filled(formula: &str, values: &[(&str, Expr)]) -> Expr {
    let names: Vec<_> = values.iter().map(|(name, _)| *name).collect();
    let values: Vec<_> = values.iter().map(|(name, value)| (*name, value)).collect();
    Expr::parse(formula, &names).expect("the formula is well formed").substitute(&values)
}

impl Proof {
    /// Applies the formula's lemma to `arguments`.
    fn formula(
        &mut self,
        scope: &mut Scope,
        tree: &Tree,
        atom: usize,
        formula: &Formula,
        arguments: &[(&str, Term)],
    ) -> Written {
        self.add_conditions::<1>(scope, &tree.premises)?;
        self.imports.insert(formula.file);
        let (atom, binder) = binder(tree, atom);
        let values: Vec<_> =
            arguments.iter().map(|(name, term)| (*name, put_in(&terms::expr(term)))).collect();
        self.put_value(scope, tree, &atom, &filled(formula.value, &values), |proof, scope| {
            let arguments: Vec<_> = values.iter().map(|(_, own)| scope.argument(own)).collect();
            proof.say(format!("apply ({} {}); [evident..|]", formula.lemma, arguments.join(" ")));
            proof.same_inside(scope, &binder, |t| {
                let values = [&values[..], &[("t", t.clone())]].concat();
                [body_at(&terms::bound(&binder), t), filled(formula.body, &values)]
            })
        })
    }

    pub(super) fn binomial(
        &mut self,
        scope: &mut Scope,
        tree: &Tree,
        atom: usize,
        hints: [&String; 3],
    ) -> Written {
        let [c, a, b] = hints.map(|text| hint(tree, text));
        let n = binder(tree, atom).1.to.expect("the sum is finite");
        self.formula(scope, tree, atom, &BINOMIAL, &[("c", c?), ("a", a?), ("b", b?), ("n", n)])
    }

    pub(super) fn exponential(
        &mut self,
        scope: &mut Scope,
        tree: &Tree,
        atom: usize,
        hints: [&String; 2],
    ) -> Written {
        let [c, x] = hints.map(|text| hint(tree, text));
        self.formula(scope, tree, atom, &EXPONENTIAL, &[("c", c?), ("x", x?)])
    }

    pub(super) fn gamma(
        &mut self,
        scope: &mut Scope,
        tree: &Tree,
        atom: usize,
        hints: [&String; 3],
    ) -> Written {
        let [m, a, d] = hints.map(|text| hint(tree, text));
        let [m, a, d] = [m?, a?, d?];
        let s = scope.domain().expand(&((&m + Term::int(1)) * d.raised(-1)))?;
        let (formula, s) = match scope.domain().is_integer(&s) {
            true => (&GAMMA, s),
            false => (&GAMMA_HALF, s - Term::ratio(1, 2)),
        };
        self.formula(scope, tree, atom, formula, &[("m", m), ("a", a), ("d", d), ("s", s)])
    }
}
