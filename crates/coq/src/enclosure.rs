//! The ranges that the checker's interval arithmetic gives to sums and integrals.

use orthant_checker::claim::kernel::Form;
use orthant_expr::Expr;

use crate::NoScript;
use crate::binders::{Reading, file, kind};
use crate::proof::{GUARD_BITS, Proof, Written};
use crate::scope::Scope;
use crate::terms::{self, binders, body_at};

/// What a lemma needs, beside the same bound on the body.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Needs {
    Nothing,
    Convergence,
    /// Convergence, and a continuous body if this is an integral.
    Continuity,
}

/// Whether the checker encloses a sum more closely than by its length and the range of its body.
fn is_added_up(scope: &Scope, sum: &Reading) -> Written<bool> {
    let domain = scope.domain();
    let Some(count) = sum.range.length().filter(|_| sum.range.is_sum()) else { return Ok(false) };
    let count = domain.range(&count).interval;
    if count.lo() != count.hi() || !count.is_positive() {
        return Ok(false);
    }
    let rough = &domain.open(&sum.range).domain.range(&sum.body(scope)?).interval * &count;
    let own = domain.range(&sum.simplified(scope)?.term()).interval;
    Ok(own.lo() > rough.lo() || own.hi() < rough.hi())
}

impl Proof {
    /// Proves Coq's goal, which is about `exprs` and evident to the checker.
    pub fn evident(&mut self, scope: &mut Scope, exprs: &[&Expr]) -> Written {
        let all = binders(exprs.iter().copied());
        let values = self.simplify_binders(scope, &all, Form::Simplified)?;
        self.enclose(scope, &values)?;
        self.close_by_ranges();
        Ok(())
    }

    /// Adds what interval arithmetic knows of the binders in `exprs`.
    pub fn enclose(&mut self, scope: &mut Scope, exprs: &[Expr]) -> Written {
        for expr in binders(exprs) {
            let binder = Reading::new(scope, expr)?;
            self.imports.insert(file(&binder.range));
            let length = binder.range.length().filter(|_| binder.range.is_sum());
            if length.is_some_and(|length| scope.domain().nonnegative(&-length)) {
                let text = format!("{} = 0", scope.text(expr));
                self.assert_by(scope, text, "apply sum_empty; evident")?;
            } else if !is_added_up(scope, &binder)? {
                self.enclose_by_body(scope, &binder)?;
            } else if binders([&binder.bound.body]).is_empty() {
                self.add_up(scope, &binder)?;
            } else {
                self.write_out(scope, &binder)?;
            }
        }
        Ok(())
    }

    /// Coq adds up the ranges of the terms, as the checker does.
    fn add_up(&mut self, scope: &mut Scope, sum: &Reading) -> Written {
        self.imports.insert("AddUp");
        let range = scope.domain().range(&sum.simplified(scope)?.term());
        let ends = [range.interval.lo(), range.interval.hi()].map(terms::dyadic);
        // An end at 0 leaves open whether the sum can be 0.
        if range.nonzero && ends.contains(&Some(0.into())) {
            self.enclose_by_body(scope, sum)?;
        }
        let [low, high] = ends.map(|end| end.map(|end| scope.text(&end)));
        let chain: Vec<_> = [low, Some(scope.text(sum.expr)), high].into_iter().flatten().collect();
        let tactic = format!("add_up {}", self.bits + GUARD_BITS);
        self.assert_by(scope, chain.join(" <= "), &tactic).map(drop)
    }

    /// Terms that have binders of their own are enclosed one by one.
    fn write_out(&mut self, scope: &mut Scope, sum: &Reading) -> Written {
        let (first, terms) = sum.terms(scope)?.ok_or(NoScript::LongSum)?;
        let tactic = format!("write_out {} {}; reflexivity", scope.argument(&first), terms.len());
        let total = Expr::Add(terms.iter().map(terms::put_in).collect());
        self.assert_by(
            scope,
            format!("{} = {}", scope.text(sum.expr), scope.text(&total)),
            &tactic,
        )?;
        self.enclose(scope, &terms)
    }

    /// A binder is the length of its range times a mean of its body.
    fn enclose_by_body(&mut self, scope: &mut Scope, binder: &Reading) -> Written {
        let Reading { expr, bound, range, .. } = binder;
        let body = scope.domain().open(range).domain.range(&binder.body(scope)?);
        let ends = [body.interval.lo(), body.interval.hi()].map(terms::dyadic);
        let [low, high] = ends.map(|end| end.map(|end| scope.argument(&end)));
        let [kind, value] = [kind(range).into(), scope.text(expr)];
        let length = range.length();
        let span = || scope.text(&terms::put_in(&bound.to).minus(bound.from.clone()));

        if !range.is_sum() && length.as_ref().is_some_and(|own| !scope.domain().nonnegative(own)) {
            let (Some(low), Some(high)) = (low, high) else { return Ok(()) };
            let text = format!("exists m', {low} <= m' <= {high} /\\ {value} = ({}) * m'", span());
            let lemma = format!("integral_mean {low} {high}");
            let name = self.bound_binder(scope, binder, text, &lemma, Needs::Convergence)?;
            self.say(format!("pose proof {name} as (? & [? ?] & ?)"));
            return Ok(());
        }
        let mut facts = Vec::new();
        let is_strict =
            body.nonzero && length.as_ref().is_none_or(|own| scope.domain().positive(own));
        let (sign, prefix, needs) =
            if is_strict { ("<", "", Needs::Continuity) } else { ("<=", "non", Needs::Nothing) };
        let [above, below] =
            if is_strict { ["positive", "negative"] } else { ["negative", "positive"] };
        let is_zero = |end: &Option<String>| end.as_deref() == Some("0");
        // A bound that is not 0 says more than the sign.
        let has_bound = |end: &Option<String>| length.is_some() && end.is_some() && !is_zero(end);
        if body.is_nonnegative() && !has_bound(&low) {
            facts.push((format!("0 {sign} {value}"), format!("{kind}_{prefix}{above}"), needs));
        }
        if body.is_nonpositive() && !has_bound(&high) {
            facts.push((format!("{value} {sign} 0"), format!("{kind}_{prefix}{below}"), needs));
        }
        let length = || match range.is_sum() {
            true => format!("Rmax 0 ({} + 1)", span()),
            false => format!("({})", span()),
        };
        if let (true, Some(low)) = (has_bound(&low), &low) {
            let text = format!("{} * {low} <= {value}", length());
            facts.push((text, format!("{kind}_at_least {low}"), Needs::Convergence));
        }
        if let (true, Some(high)) = (has_bound(&high), &high) {
            let text = format!("{value} <= {} * {high}", length());
            facts.push((text, format!("{kind}_at_most {high}"), Needs::Convergence));
        }
        for (text, lemma, needs) in facts {
            self.bound_binder(scope, binder, text, &lemma, needs)?;
        }
        Ok(())
    }

    /// Adds a bound on a binder, by a lemma whose last premise is the same bound on its body.
    fn bound_binder(
        &mut self,
        scope: &mut Scope,
        binder: &Reading,
        text: String,
        lemma: &str,
        needs: Needs,
    ) -> Written<String> {
        let Reading { expr, bound, range, .. } = binder;
        if needs != Needs::Nothing && !range.is_finite_sum() {
            self.converges(scope, expr)?;
        }
        self.assert(scope, text, |proof, scope| {
            if needs == Needs::Continuity && !range.is_sum() {
                proof.say(format!("apply ({lemma}); [evident | assumption | |]"));
                proof.throughout(scope, range, "continuous")?;
            } else {
                proof.say(format!("apply ({lemma}); [first [assumption | evident]..|]"));
            }
            let x = proof.enter(scope, range)?;
            proof.evident(scope, &[&body_at(bound, &x)])
        })
    }
}
