//! That a series or an integral converges.
//!
//! The checker keeps no record of this, since every term of a goal is defined. Coq needs it for each form
//! that a binder takes, and gets it from an earlier form where it can.

use orthant_checker::claim::kernel::{Binder, Domain, Term};
use orthant_expr::Expr;

use crate::binders::{Reading, limits_tactic};
use crate::proof::{Proof, Written};
use crate::scope::Scope;
use crate::statement::{Condition, bound_of};
use crate::terms::{self, binders, body_at};

fn statement(scope: &Scope, binder: &Expr) -> String {
    scope.condition(&Condition::Converges(binder.clone()))
}

/// The start of the names of the library's lemmas about this binder's convergence.
fn word(binder: &Binder) -> &'static str {
    if binder.is_sum() { "summable" } else { "integrable" }
}

/// The c for which `body` is c times `other`, both in the next new variable, if their forms show one.
fn ratio(domain: &Domain, body: &Term, other: &Term) -> Option<Term> {
    let [(varying, fixed), (other_varying, divisor)] =
        [body, other].map(|own| own.separate(domain.dimension()));
    if body == other {
        return Some(Term::int(1));
    }
    (varying == other_varying && domain.range(&divisor).nonzero).then(|| fixed * divisor.raised(-1))
}

/// Whether the range of `inner` evidently lies in that of `outer`, or differs by finitely many terms.
fn is_within(domain: &Domain, inner: &Binder, outer: &Binder) -> bool {
    let at_most = |a: &Term, b: &Term| domain.nonnegative(&(b - a));
    let starts_later = |from| inner.from.as_ref().is_some_and(|own| at_most(from, own));
    let ends_sooner = |to| inner.to.as_ref().is_some_and(|own| at_most(own, to));
    inner.is_sum()
        || (outer.from.as_ref().is_none_or(starts_later)
            && outer.to.as_ref().is_none_or(ends_sooner)
            && inner.length().is_none_or(|length| domain.nonnegative(&length)))
}

impl Proof {
    /// Adds to the context that the binder converges, and keeps that for its later forms.
    pub fn assert_converges(
        &mut self,
        scope: &mut Scope,
        binder: &Expr,
        prove: impl FnOnce(&mut Self, &mut Scope) -> Written,
    ) -> Written<String> {
        let name = self.assert(scope, statement(scope, binder), prove)?;
        scope.keep_convergent(binder);
        Ok(name)
    }

    /// The same for a binder of the checker's goal, unless it is a finite sum.
    pub fn convergent(&mut self, scope: &mut Scope, binder: &Binder) -> Written {
        self.imports.insert(crate::binders::file(binder));
        if !binder.is_finite_sum() {
            self.converges(scope, &terms::binder(binder))?;
        }
        Ok(())
    }

    /// The same for any series or integral that the checker knows to converge.
    pub fn converges(&mut self, scope: &mut Scope, binder: &Expr) -> Written<String> {
        let is_nested = bound_of(binder).is_some_and(|own| !binders([&own.body]).is_empty());
        self.imports.extend(is_nested.then_some("Flow"));
        if let Some(name) = self.inherited(scope, binder)? {
            return Ok(name);
        }
        let own = terms::binder(&Reading::new(scope, binder)?.simplified(scope)?);
        let name = self.assert_converges(scope, &own, |proof, _| {
            proof.imports.insert("Converge");
            proof.say("converges");
            Ok(())
        })?;
        Ok(self.inherited(scope, binder)?.unwrap_or(name))
    }

    /// The same, if it follows from the convergence of a multiple over as wide a range.
    pub fn inherited(&mut self, scope: &mut Scope, binder: &Expr) -> Written<Option<String>> {
        if let Some(name) = scope.known.get(&statement(scope, binder)) {
            return Ok(Some(name.clone()));
        }
        let reading = Reading::new(scope, binder)?;
        let range = &reading.range;
        let body = reading.body(scope)?;
        for earlier in scope.convergent.clone().iter().rev() {
            // It is not there if one of its variables has moved since.
            let Some(name) = scope.known.get(&statement(scope, earlier)).cloned() else { continue };
            let source = Reading::new(scope, earlier)?;
            let is_same = source.range.has_range_of(range);
            let is_reversed = source.range.from == range.to && source.range.to == range.from;
            let is_reversed = !is_same && is_reversed && range.length().is_some();
            if source.range.kind != range.kind
                || !(is_same || is_reversed || is_within(scope.domain(), range, &source.range))
            {
                continue;
            }
            let there = Reading { range: range.clone(), ..source };
            let Some(factor) = ratio(scope.domain(), &body, &there.body(scope)?) else { continue };
            let factor = terms::expr(&factor);
            let prove = |proof: &mut Self, scope: &mut Scope| {
                let mut between = terms::bound(range);
                between.name.clone_from(&there.bound.name);
                between.body = there.bound.body.clone();
                let operands = scope.operands(earlier, &between);
                let [word, limits] = [word(range), limits_tactic(range)];
                let swap = |is_needed| if is_needed { "apply integrable_swap; " } else { "" };
                let lemma = format!("{word}_scaled {} {operands}", scope.argument(&factor));
                proof.say(format!("{}apply ({lemma}); [{limits}..| |]", swap(reading.swapped)));
                let bounds = [binder, earlier].map(|own| bound_of(own).expect("it is a binder"));
                proof.same_inside(scope, range, |x| {
                    let [own, other] = bounds.map(|bound| body_at(bound, x));
                    [own, Expr::Mul(terms::put_in(&factor).into(), other.into())]
                })?;
                let swap = swap(there.swapped != is_reversed);
                proof.say(format!("{swap}{word}_as {name}"));
                Ok(())
            };
            return self.assert_converges(scope, binder, prove).map(Some);
        }
        Ok(None)
    }
}
