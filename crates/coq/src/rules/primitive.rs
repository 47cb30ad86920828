//! The fundamental theorem of calculus, and telescoping sums.

use orthant_checker::certificate::claim::Side;
use orthant_checker::claim::kernel::{Atom, Binder, Destination, Form, Sort, Term};
use orthant_claims::tree::{Tree, limit};
use orthant_expr::Expr;

use super::linearity::bounded;
use super::{binder, hint_on};
use crate::NoScript;
use crate::binders::{file, kind};
use crate::proof::{Proof, Written};
use crate::scope::Scope;
use crate::terms::{self, body_at};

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
            Side::Equal => self.add_conditions::<1>(scope, &tree.premises).map(|_| None)?,
            _ => Some(&self.add_conditions::<2>(scope, &tree.premises)?[0]),
        };
        let before = binder.from.as_ref().map(|from| from - binder.spacing());
        let range = scope.domain().between(binder.kind, before.as_ref(), binder.to.as_ref());
        let primitive = hint_on(tree, range, primitive)?;
        let Telescope { slope, change, arguments } = telescope(scope, &binder, &primitive, side)?;
        let body = body_at(&terms::bound(&binder), &terms::variable(scope.domain().dimension()));
        let variant = match side {
            Side::Equal => "",
            Side::Above => "_above",
            Side::Below => "_below",
        };
        let lemma = format!("rule_primitive_{}{variant} {}", kind(&binder), arguments.join(" "));
        let prove = |proof: &mut Self, scope: &mut Scope| {
            proof.imports.insert(file(&binder));
            proof.imports.extend((!binder.is_finite_sum()).then_some("Limits"));
            proof.imports.extend(primitive.has_binder().then_some("Flow"));
            let converges = if comparison.is_some() { "assumption | " } else { "" };
            let premises = match kind(&binder) {
                "sum" => "evident..|".into(),
                "series" => format!("evident | {converges}limit |"),
                _ if comparison.is_some() => "evident | | | limit | limit | assumption |".into(),
                _ => "evident | | | limit | limit".into(),
            };
            proof.say(format!("apply ({lemma}); cbv beta; [{premises}]"));
            if !binder.is_sum() {
                proof.throughout(scope, &binder, "derive")?;
                proof.throughout(scope, &binder, "continuous")?;
            }
            match comparison {
                Some(premise) => {
                    proof.enter(scope, &binder)?;
                    proof.reduce(scope, &bounded(&body, side, &slope), Form::Simplified, premise)
                }
                None if binder.is_sum() => proof.same_inside(scope, &binder, |_| [body, slope]),
                None => Ok(()),
            }
        };
        if side == Side::Equal {
            return self.put_value(scope, tree, &atom, &change, prove);
        }
        self.convergent(scope, &binder)?;
        let bound = bounded(&terms::binder(&binder), side, &change);
        self.assert(scope, scope.comparison(&bound), prove)?;
        self.stand_in_bounded(scope, tree, &atom, side, &change)
    }
}
