//! The fundamental theorem of calculus, and telescoping sums.

use orthant_checker::certificate::claim::Side;
use orthant_checker::claim::kernel::{Atom, Binder, Destination, Form, Sort, Term};
use orthant_claims::tree::{Tree, limit};
use orthant_expr::{Comparison, Expr, Relation};

use super::binder;
use crate::NoScript;
use crate::binders::kind;
use crate::proof::{Proof, Written};
use crate::scope::Scope;
use crate::statement::Condition;
use crate::terms;

/// A primitive of a binder's body, in the next new variable.
struct Telescope {
    /// Its derivative, or its difference.
    slope: Expr,
    /// Its change over the range.
    change: Expr,
    /// The arguments of the rule's lemma.
    arguments: Vec<String>,
}

fn telescope(scope: &Scope, binder: &Binder, primitive: &Term, side: Side) -> Written<Telescope> {
    let x = scope.domain().dimension();
    let sort = if binder.is_sum() { Sort::Integer } else { Sort::Real };
    let [lower, upper] = Destination::ends([binder.from.clone(), binder.to.clone()]);
    let mut arguments = vec![scope.function_of(x, &terms::expr(primitive))];
    let limit_at = |end| {
        limit(scope.domain(), primitive, (x, sort), end)
            .map(|own| terms::expr(&own))
            .ok_or(NoScript::TooLarge)
    };
    let at = |value: Expr| terms::expr_with(primitive, Some((&Atom::Variable(x), &value)));
    if let (true, Some(from)) = (binder.is_sum(), &binder.from) {
        let last =
            binder.to.as_ref().map_or_else(|| limit_at(&upper), |to| Ok(at(terms::expr(to))))?;
        arguments.extend(binder.to.is_none().then(|| scope.argument(&last)));
        let slope = terms::expr(primitive).minus(at(terms::variable(x).minus(1.into())));
        let change = last.minus(at(terms::expr(from).minus(1.into())));
        return Ok(Telescope { slope, change, arguments });
    }
    let slope = terms::expr(&primitive.derivative(x).ok_or(NoScript::Unmatched)?);
    let [first, last] = [limit_at(&lower)?, limit_at(&upper)?];
    arguments.extend((side != Side::Equal).then(|| scope.function_of(x, &slope)));
    arguments.extend([&first, &last].map(|end| scope.argument(end)));
    Ok(Telescope { slope, change: last.minus(first), arguments })
}

impl Proof {
    pub(super) fn primitive(
        &mut self,
        scope: &mut Scope,
        tree: &Tree,
        atom: usize,
        primitive: &str,
        side: Side,
    ) -> Written {
        let (atom, binder) = binder(tree, atom);
        let comparison = match side {
            Side::Equal => self.conditions::<1>(scope, &tree.premises).map(|_| None)?,
            _ => Some(&self.conditions::<2>(scope, &tree.premises)?[0]),
        };
        let inside = scope.domain().open(&binder);
        let before = binder.from.as_ref().map(|from| from - binder.spacing());
        let range = scope.domain().between(binder.kind, before.as_ref(), binder.to.as_ref());
        let primitive = tree.goal.read_on(range, primitive).ok_or(NoScript::TooLarge)?;
        let Telescope { slope, change, arguments } = telescope(scope, &binder, &primitive, side)?;
        let body = terms::expr(&inside.body);
        let value = terms::binder(&binder);
        if side != Side::Equal && !binder.is_finite_sum() {
            let converges = scope.condition(&Condition::Converges(value.clone()));
            self.assert(scope, converges, |proof, scope| proof.converges(scope, &value))?;
        }
        let at_most = |a: &Expr, b: &Expr| {
            let [left, right] = if side == Side::Above { [a, b] } else { [b, a] }.map(Expr::clone);
            Comparison { left, relation: Relation::Le, right }
        };
        let prove = |proof: &mut Self, scope: &mut Scope| {
            let variant = match side {
                Side::Equal => "",
                Side::Above => "_above",
                Side::Below => "_below",
            };
            proof.say(format!(
                "apply (rule_primitive_{}{variant} {}); cbv beta",
                kind(&binder),
                arguments.join(" ")
            ));
            if binder.is_finite_sum() {
                (0..3).for_each(|_| proof.close("evident"));
            } else {
                proof.imports.extend(["Limits", "Converge"]);
                proof.close("evident");
            }
            if !binder.is_sum() {
                for tactic in ["derive", "continuous"] {
                    proof.block(scope, |proof, scope| {
                        proof.enter(scope, &binder).map(|_| proof.say(tactic))
                    })?;
                }
                (0..2).for_each(|_| proof.close("limit"));
                comparison.iter().for_each(|_| proof.close("assumption"));
            } else if binder.to.is_none() {
                comparison.iter().for_each(|_| proof.close("assumption"));
                proof.close("limit");
            }
            match comparison {
                Some(premise) => {
                    proof.enter(scope, &binder)?;
                    proof.reduce(scope, &at_most(&body, &slope), Form::Simplified, premise)
                }
                None if binder.is_sum() => {
                    proof.same_inside(scope, &binder, |_| [body.clone(), slope.clone()])
                }
                None => Ok(()),
            }
        };
        if side == Side::Equal {
            return self.put_value(scope, tree, &atom, &change, prove);
        }
        self.assert(scope, scope.comparison(&at_most(&value, &change)), prove)?;
        self.enclose(scope, &[value])?;
        self.stand_in(scope, tree, &atom)
    }
}
