//! The rules without premises, and those of logic.

use orthant_checker::claim::kernel::{Fact, Form};
use orthant_claims::tree::Tree;
use orthant_expr::{Expr, Relation};

use super::hint;
use crate::proof::{GUARD_BITS, Proof, Written, inequality};
use crate::scope::Scope;
use crate::statement::sign;
use crate::terms;

/// The precision of the library's tactics, unless they are given one.
const USUAL_BITS: u32 = 128;

/// The terms of the hypotheses that have a binder in them.
fn hypotheses_with_binders(tree: &Tree) -> impl Iterator<Item = Expr> {
    let terms = tree.goal.domain.hypotheses.iter().map(|hypothesis| &hypothesis.term);
    terms.filter(|term| term.has_binder()).map(terms::expr)
}

impl Proof {
    pub(crate) fn close_by_ranges(&mut self) {
        match self.bits + GUARD_BITS {
            ..=USUAL_BITS => self.say("bound"),
            bits => self.say(format!("bound_at {bits}")),
        }
    }

    pub(super) fn vacuous(&mut self, scope: &mut Scope, tree: &Tree) -> Written {
        self.enclose(scope, &hypotheses_with_binders(tree).collect::<Vec<_>>())?;
        self.say("exfalso");
        self.close_by_ranges();
        Ok(())
    }

    pub(super) fn bound(&mut self, scope: &mut Scope, tree: &Tree) -> Written {
        let goal = terms::expr(&inequality(tree).term);
        self.enclose(scope, &hypotheses_with_binders(tree).chain([goal]).collect::<Vec<_>>())?;
        self.close_by_ranges();
        Ok(())
    }

    pub(super) fn taylor(&mut self, scope: &mut Scope, tree: &Tree, order: u32) -> Written {
        self.imports.insert("Taylor");
        self.enclose(scope, &[terms::expr(&inequality(tree).term)])?;
        self.say(format!("taylor {order} {}", self.bits));
        Ok(())
    }

    pub(super) fn converge(&mut self) -> Written {
        self.imports.insert("Converge");
        self.say("converges");
        Ok(())
    }

    pub(super) fn split(&mut self, scope: &mut Scope, tree: &Tree, term: &str) -> Written {
        let [first, second] = self.add_conditions(scope, &tree.premises)?;
        let nonnegative = Fact::weak(hint(tree, term)?);
        let term = terms::expr(&nonnegative.term);
        let name = self.fresh();
        self.say(format!("destruct (rule_split {}) as [{name}|{name}]", scope.argument(&term)));
        self.block(scope, |proof, scope| {
            scope.known.insert(scope.comparison(&terms::fact(&nonnegative)), name.clone());
            proof.derive(scope, first)
        })?;
        let negative = sign(Relation::Lt, &Expr::Neg(term.into()));
        self.restate(scope, &name, &negative, &nonnegative.negated())?;
        self.derive(scope, second)
    }

    pub(super) fn contradict(&mut self, scope: &mut Scope, tree: &Tree, index: usize) -> Written {
        let hypothesis = &tree.goal.domain.hypotheses[index];
        let name = &scope.known[&scope.comparison(&terms::fact(hypothesis))];
        let lemma = if hypothesis.strict { "rule_contradict_strict" } else { "rule_contradict" };
        self.say(format!("apply ({lemma} {name})"));
        let mut negation = terms::fact(&hypothesis.negated());
        negation.right = Expr::Neg(terms::expr(&hypothesis.term).into());
        self.reduce(scope, &negation, Form::Simplified, &tree.premises[0])
    }
}
