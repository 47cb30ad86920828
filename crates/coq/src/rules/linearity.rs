//! The rules that turn a sum or an integral of the goal into others.

use num_traits::One;

use orthant_checker::certificate::claim::Side;
use orthant_checker::claim::kernel::{Atom, Binder, Factor, Form, Term};
use orthant_claims::tree::Tree;
use orthant_expr::{Comparison, Expr, Relation};

use super::{binder, hint, hint_on};
use crate::binders::kind;
use crate::proof::{Proof, Written, inequality};
use crate::scope::Scope;
use crate::terms::{self, body_at, put_in, variable};

/// A multiple of a binder.
type Multiple = (Expr, Binder);

/// c₁ · value(binder₁) + c₂ · value(binder₂) + ⋯
fn combination(parts: &[Multiple], value: impl Fn(&Binder) -> Expr) -> Expr {
    let times = |(c, own): &Multiple| Expr::Mul(put_in(c).into(), value(own).into());
    Expr::Add(parts.iter().map(times).collect())
}

/// `a ≤ b` if b is a bound from above, and else `b ≤ a`.
pub(super) fn bounded(a: &Expr, side: Side, b: &Expr) -> Comparison {
    let [left, right] = if side == Side::Above { [a, b] } else { [b, a] }.map(Expr::clone);
    Comparison { left, relation: Relation::Le, right }
}

impl Proof {
    pub(super) fn cut(&mut self, scope: &mut Scope, tree: &Tree, atom: usize, at: &str) -> Written {
        self.add_conditions::<1>(scope, &tree.premises)?;
        let (atom, binder) = binder(tree, atom);
        let at = hint(tree, at)?;
        let mut pieces = [binder.clone(), binder.clone()].map(|own| terms::bound(&own));
        pieces[0].to = terms::expr(&at);
        pieces[1].from = terms::expr(&at);
        if binder.is_sum() {
            pieces[1].from = Expr::Add(vec![terms::expr(&at), 1.into()]);
        }
        let operator = if binder.is_sum() { Expr::Sum } else { Expr::Integral };
        let value = Expr::Add(pieces.map(|piece| operator(piece.into())).into());
        let lemma = format!("rule_cut_{} {}", kind(&binder), scope.argument(&terms::expr(&at)));
        self.put_value(scope, tree, &atom, &value, |proof, scope| {
            proof.convergent(scope, &binder)?;
            proof.say(format!("apply ({lemma}); first [assumption | evident]"));
            Ok(())
        })
    }

    /// Proves Coq's goal that `whole` has the value of the `parts`, or that it converges as they do.
    fn linearly(&mut self, scope: &mut Scope, whole: &Binder, parts: &[Multiple]) -> Written {
        let mut pairs = Vec::new();
        for (c, part) in parts {
            self.convergent(scope, part)?;
            let bound = terms::bound(part);
            let body = scope.function(&bound.name, &bound.name, &bound.body);
            pairs.push(format!("({}, {body})", scope.text(c)));
        }
        let tactic = if whole.is_sum() { "linearly_sum" } else { "linearly" };
        self.say(format!("{tactic} [{}]; [first [assumption | evident]..|]", pairs.join("; ")));
        self.same_inside(scope, whole, |x| {
            let body = |own: &Binder| body_at(&terms::bound(own), x);
            [body(whole), combination(parts, body)]
        })
    }

    pub(super) fn distribute(&mut self, scope: &mut Scope, tree: &Tree, atom: usize) -> Written {
        self.add_conditions::<1>(scope, &tree.premises)?;
        let (atom, binder) = binder(tree, atom);
        let inside = scope.domain().open(&binder);
        let body = inside.domain.expand(&inside.body)?;
        let part = |body| (1.into(), binder.with_body(body).closed(inside.x));
        let parts: Vec<_> = body.parts().iter().map(|own| part(own.term())).collect();
        self.put_value(scope, tree, &atom, &combination(&parts, terms::binder), |proof, scope| {
            proof.linearly(scope, &binder, &parts)
        })
    }

    pub(super) fn merge(&mut self, scope: &mut Scope, tree: &Tree, atom: usize) -> Written {
        let [premise] = self.add_conditions(scope, &tree.premises)?;
        let (_, binder) = binder(tree, atom);
        let x = scope.domain().dimension();
        let if_alike = |(index, factor): (usize, &Factor)| match factor {
            (Atom::Binder(own), q) if q.is_one() && own.has_range_of(&binder) => {
                Some((index, (**own).clone()))
            }
            _ => None,
        };
        let goal = inequality(tree);
        let (mut parts, mut bodies, mut rest) = (Vec::new(), Vec::new(), Vec::new());
        for part in goal.term.parts() {
            let Some((index, own)) = part.factors.iter().enumerate().find_map(if_alike) else {
                rest.push(part.clone());
                continue;
            };
            let multiple = part.without(index);
            bodies.push(multiple.times(&own.body_at(&Term::variable(x)).as_part()));
            parts.push((terms::expr(&multiple.term()), own));
        }
        let merged = binder.with_body(bodies.into_iter().sum()).closed(x);
        if !merged.is_finite_sum() {
            self.assert_converges(scope, &terms::binder(&merged), |proof, scope| {
                proof.linearly(scope, &merged, &parts)
            })?;
        }
        let sides = [terms::binder(&merged), combination(&parts, terms::binder)];
        let [whole, apart] = sides.each_ref().map(|side| scope.text(side));
        let equation = self.assert(scope, format!("{whole} = {apart}"), |proof, scope| {
            proof.linearly(scope, &merged, &parts)
        })?;
        let right = Expr::Add(vec![terms::binder(&merged), terms::expr(&Term::sum(rest))]);
        let current = Comparison { right, ..terms::fact(goal) };
        let name = self.fresh();
        self.say(format!("enough ({name} : {})", scope.comparison(&current)));
        self.close(&format!("rewrite {equation} in {name} at 1; follows {name}"));
        self.reduce(scope, &current, Form::Simplified, premise)
    }

    pub(super) fn estimate(
        &mut self,
        scope: &mut Scope,
        tree: &Tree,
        atom: usize,
        body: &str,
        upper: bool,
    ) -> Written {
        let side = if upper { Side::Above } else { Side::Below };
        let (atom, binder) = binder(tree, atom);
        let comparison = if binder.is_finite_sum() {
            &self.add_conditions::<2>(scope, &tree.premises)?[0]
        } else {
            let [comparison, convergence, _] = self.add_conditions(scope, &tree.premises)?;
            self.add_premise(scope, convergence)?;
            comparison
        };
        let inside = scope.domain().open(&binder);
        let other = binder.with_body(hint_on(tree, inside.domain, body)?).closed(inside.x);
        let [value, bound] = [&binder, &other].map(terms::binder);
        self.convergent(scope, &binder)?;
        self.assert(scope, scope.comparison(&bounded(&value, side, &bound)), |proof, scope| {
            let lemma = format!("rule_estimate_{}", kind(&binder));
            proof.say(format!("apply {lemma}; [first [assumption | evident]..|]"));
            let x = proof.enter(scope, &binder)?;
            let [f, g] = [&binder, &other].map(|own| body_at(&terms::bound(own), &x));
            proof.reduce(scope, &bounded(&f, side, &g), Form::Simplified, comparison)
        })?;
        self.stand_in_bounded(scope, tree, &atom, side, &bound)
    }

    pub(super) fn rescale(
        &mut self,
        scope: &mut Scope,
        tree: &Tree,
        atom: usize,
        [shift, scale, body]: [&String; 3],
    ) -> Written {
        self.add_conditions::<1>(scope, &tree.premises)?;
        let (atom, old) = binder(tree, atom);
        let [shift, scale] = [hint(tree, shift)?, hint(tree, scale)?];
        let is_mirrored = tree.goal.domain.positive(&-&scale);
        let limits = if is_mirrored { [&old.to, &old.from] } else { [&old.from, &old.to] };
        let [from, to] = limits.map(|limit| Some((limit.as_ref()? - &shift) * scale.raised(-1)));
        let u = scope.domain().dimension();
        let inside = scope.domain().between(old.kind, from.as_ref(), to.as_ref());
        let new = Binder { kind: old.kind, from, to, body: hint_on(tree, inside, body)? }.closed(u);

        let [shift, scale] = [shift, scale].map(|own| put_in(&terms::expr(&own)));
        let variant = if is_mirrored { "_mirrored" } else { "" };
        let lemma =
            format!("rescale{variant} {} {}", scope.argument(&shift), scope.argument(&scale));
        let point = Expr::Add(vec![shift, Expr::Mul(scale.clone().into(), variable(u).into())]);
        let same_bodies = |proof: &mut Self, scope: &mut Scope| {
            proof.same_inside(scope, &new, |u| {
                [body_at(&terms::bound(&old), &point), body_at(&terms::bound(&new), u)]
            })
        };
        let sides = "evident | same_limit | same_limit";
        let [before, after] = [&old, &new].map(terms::binder);
        if let Some(name) = self.inherited(scope, &before)? {
            self.assert_converges(scope, &after, |proof, scope| {
                proof.say(format!("revert {name}; apply (integrable_{lemma}); [{sides} |]"));
                same_bodies(proof, scope)
            })?;
        }
        let size = if is_mirrored { Expr::Neg(scale.clone().into()) } else { scale.clone() };
        self.put_value(scope, tree, &atom, &Expr::Mul(size.into(), after.into()), |proof, scope| {
            proof.say(format!("apply (rule_{lemma}); [{sides} |]"));
            same_bodies(proof, scope)
        })
    }

    /// Goes on to the step's last premise, given that `bound` is a bound on the atom on this side.
    pub(super) fn stand_in_bounded(
        &mut self,
        scope: &mut Scope,
        tree: &Tree,
        atom: &Atom,
        side: Side,
        bound: &Expr,
    ) -> Written {
        let value = terms::expr(&atom.term());
        let known = bounded(&value, side, bound);
        let name = scope.known[&scope.comparison(&known)].clone();
        // The checker has the bound in its own form.
        let simplified = terms::expr(&scope.read(bound)?);
        let restated = bounded(&value, side, &simplified);
        self.assert(scope, scope.comparison(&restated), |proof, scope| {
            proof.match_binders(scope, &[bound], &[&simplified], Form::Simplified)?;
            proof.say(format!("follows {name}"));
            Ok(())
        })?;
        self.enclose(scope, &[value])?;
        self.stand_in(scope, tree, atom)
    }
}
