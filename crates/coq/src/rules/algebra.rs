//! The rules that rewrite the goal's term.

use orthant_checker::certificate::claim::Increasing;
use orthant_checker::claim::kernel::Form;
use orthant_claims::tree::Tree;
use orthant_expr::{Comparison, Expr, Function};

use super::hint;
use crate::proof::{Proof, Written, inequality};
use crate::scope::Scope;
use crate::terms;

fn term_of(tree: &Tree) -> Expr {
    terms::expr(&inequality(tree).term)
}

impl Proof {
    pub(super) fn simplify(&mut self, scope: &mut Scope, tree: &Tree, form: Form) -> Written {
        self.rewrite(scope, tree, None, form)
    }

    pub(super) fn sum(&mut self, scope: &mut Scope, tree: &Tree, count: usize) -> Written {
        let (conditions, summands) = tree.premises.split_at(tree.premises.len() - count);
        self.add_conditions::<0>(scope, conditions)?;
        let terms: Vec<_> = summands.iter().map(term_of).collect();
        let texts: Vec<_> = terms.iter().map(|term| scope.text(term)).collect();
        match texts.split_first() {
            Some((first, rest)) => self.say(format!("by_sum ({first}) [{}]", rest.join("; "))),
            None => self.say("apply rule_sum_empty"),
        }
        self.same(scope, &term_of(tree), &Expr::Add(terms), Form::Expanded)?;
        let Some((last, others)) = summands.split_last() else { return Ok(()) };
        for summand in others {
            self.block(scope, |proof, scope| proof.derive(scope, summand))?;
        }
        self.derive(scope, last)
    }

    pub(super) fn factor(&mut self, scope: &mut Scope, tree: &Tree) -> Written {
        let [factor, quotient] = self.add_conditions(scope, &tree.premises)?;
        let [a, b] = [factor, quotient].map(term_of);
        self.say(format!("apply (rule_factor {} {})", scope.argument(&a), scope.argument(&b)));
        self.same(scope, &term_of(tree), &Expr::Mul(a.into(), b.into()), Form::Simplified)?;
        self.block(scope, |proof, scope| proof.derive(scope, factor))?;
        self.derive(scope, quotient)
    }

    pub(super) fn compare(
        &mut self,
        scope: &mut Scope,
        tree: &Tree,
        by: Increasing,
        a: &str,
        b: &str,
    ) -> Written {
        let [premise] = self.add_conditions(scope, &tree.premises)?;
        let a = terms::expr(&hint(tree, a)?);
        let b = terms::expr(&hint(tree, b)?);
        let (lemma, conditions): (_, &[&Expr]) = match by {
            Increasing::Exp => ("exp", &[]),
            Increasing::Log => ("log", &[&a, &b]),
            Increasing::Square => ("square", &[&a]),
        };
        self.say(format!(
            "apply (rule_compare_{lemma} {} {})",
            scope.argument(&a),
            scope.argument(&b)
        ));
        self.same(scope, &term_of(tree), &a.clone().minus(b.clone()), Form::Expanded)?;
        for condition in conditions {
            self.block(scope, |proof, scope| proof.evident(scope, &[condition]))?;
        }
        let image = |side: Expr| match by {
            Increasing::Exp => Expr::Call(Function::Exp, vec![side]),
            Increasing::Log => Expr::Call(Function::Log, vec![side]),
            Increasing::Square => Expr::Pow(side.into(), Expr::from(2).into()),
        };
        let current =
            Comparison { right: image(a).minus(image(b)), ..terms::fact(inequality(tree)) };
        self.reduce(scope, &current, Form::Simplified, premise)
    }
}
