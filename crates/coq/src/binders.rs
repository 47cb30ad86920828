//! What the checker does with sums and integrals without a step: it simplifies them.
//!
//! Coq's tactics do not look into a binder, so each such fact is stated and proved here.

use num_traits::{One, ToPrimitive};

use orthant_checker::claim::kernel::{Atom, Binder, BinderKind, Form, Sort, Term};
use orthant_expr::{Bound, Expr, Function};

use crate::NoScript;
use crate::proof::{Proof, Written};
use crate::scope::Scope;
use crate::statement::bound_of;
use crate::terms::{self, binders, body_at, variable};

/// The most terms of a sum that are written out.
const MAX_WRITTEN_OUT: usize = 2_000;

/// A sum or an integral as Coq has it, with its limits as the checker has them.
pub struct Reading<'a> {
    pub expr: &'a Expr,
    pub bound: &'a Bound,
    /// Its body is not filled in. Its limits are swapped if an infinite one is on the wrong side.
    pub range: Binder,
    pub swapped: bool,
}

/// The word for this kind of binder in the names of the library's lemmas.
pub fn kind(binder: &Binder) -> &'static str {
    match binder.kind {
        BinderKind::Integral => "integral",
        BinderKind::Sum if binder.to.is_some() => "sum",
        BinderKind::Sum => "series",
    }
}

impl<'a> Reading<'a> {
    pub fn new(scope: &Scope, expr: &'a Expr) -> Written<Self> {
        let bound = bound_of(expr).expect("it is a binder");
        let minus_infinity = Expr::Neg(Expr::Infinity.into());
        let swapped = bound.from == Expr::Infinity || bound.to == minus_infinity;
        let limit = |limit: &Expr| {
            let is_finite = *limit != Expr::Infinity && *limit != minus_infinity;
            is_finite.then(|| scope.read(limit)).transpose()
        };
        let [from, to] = if swapped { [&bound.to, &bound.from] } else { [&bound.from, &bound.to] };
        let is_integral = matches!(expr, Expr::Integral(_));
        let kind = if is_integral { BinderKind::Integral } else { BinderKind::Sum };
        let range = Binder { kind, from: limit(from)?, to: limit(to)?, body: Term::int(0) };
        Ok(Self { expr, bound, range, swapped })
    }

    /// The body as the checker has it, in the next new variable.
    pub fn body(&self, scope: &Scope) -> Written<Term> {
        let inside = scope.domain().open(&self.range);
        let mut there = scope.clone();
        there.introduce(inside.x, Sort::Real, "t");
        there.describe(&inside.domain);
        there.read(&body_at(self.bound, &variable(inside.x)))
    }

    /// The binder with that body.
    pub fn simplified(&self, scope: &Scope) -> Written<Binder> {
        Ok(self.range.with_body(self.body(scope)?).closed(scope.domain().dimension()))
    }

    /// The first index and the terms of a sum, if their number is known and small.
    pub fn terms(&self, scope: &Scope) -> Written<Option<(Expr, Vec<Expr>)>> {
        let pinned = |term: &Term| {
            let range = scope.domain().range(term).interval;
            range.lo().to_rational().filter(|_| range.lo() == range.hi())
        };
        let count = self.range.length().filter(|_| self.range.is_sum());
        let (Some(count), Some(from)) = (count.as_ref().and_then(pinned), &self.range.from) else {
            return Ok(None);
        };
        let count = count.to_integer().to_usize().unwrap_or(0);
        if count > MAX_WRITTEN_OUT {
            return Ok(None);
        }
        let index = |offset: usize| match pinned(from) {
            Some(from) => terms::expr(&(Term::constant(from) + Term::int(offset as i64))),
            None if offset == 0 => terms::expr(from),
            None => Expr::Add(vec![terms::expr(from), Expr::Number(offset.into())]),
        };
        let terms = (0..count).map(|offset| body_at(self.bound, &index(offset)));
        Ok((count > 0).then(|| (index(0), terms.collect())))
    }
}

/// The factor of `value` that is a binder like `old`, and the others.
fn scaled(value: &Term, old: &Binder) -> Option<(Binder, Term)> {
    let [part] = value.parts() else { return None };
    let alike = part.factors.iter().enumerate().filter_map(|(index, (atom, q))| match atom {
        Atom::Binder(new) if q.is_one() && kind(new) == kind(old) => Some((index, new)),
        _ => None,
    });
    let has_range =
        |new: &Binder| new.has_range_of(old) || (new.from == old.to && new.to == old.from);
    let mut alike = alike.filter(|(_, new)| has_range(new));
    alike.next_back().map(|(index, new)| ((**new).clone(), part.without(index).term()))
}

/// The outermost calls and powers that the checker rewrites by the signs of what is in them, as in
/// log(a/b) = log a − log b.
fn sign_sensitive<'a>(exprs: impl IntoIterator<Item = &'a Expr>) -> Vec<&'a Expr> {
    use Function::{Abs, Log, Max, Min, Sqrt};
    let is_integer = |n: &Expr| matches!(n, Expr::Number(n) if *n.denominator_ref() == 1u32);
    let find = |expr: &'a Expr| match expr {
        Expr::Call(Log | Sqrt | Abs | Min | Max, _) => vec![expr],
        Expr::Pow(_, exponent) if !is_integer(exponent) => vec![expr],
        _ if bound_of(expr).is_some() => Vec::new(),
        _ => sign_sensitive(expr.children()),
    };
    exprs.into_iter().flat_map(find).collect()
}

impl Proof {
    /// Introduces the variable of Coq's goal `forall x, x in the range -> …`, and returns it.
    pub fn enter(&mut self, scope: &mut Scope, range: &Binder) -> Written<Expr> {
        self.imports.insert(file(range));
        let inside = scope.domain().open(range);
        let place = self.fresh();
        if range.is_sum() {
            let k = scope.introduce(inside.x, Sort::Integer, "k");
            let integer = self.fresh();
            let place = if range.to.is_some() { "[? ?]".into() } else { place };
            self.say(format!("intros {k} {integer} {place}"));
        } else {
            let t = scope.introduce(inside.x, Sort::Real, "t");
            self.say(format!("intros {t} {place}; inside {place}"));
        }
        self.adopt(scope, &inside.domain)?;
        self.use_lemmas(scope, inside.x + 1, inside.x, None);
        Ok(variable(inside.x))
    }

    /// Proves Coq's goal that two functions are equal on a binder's range.
    pub fn same_inside(
        &mut self,
        scope: &Scope,
        range: &Binder,
        sides: impl FnOnce(&Expr) -> [Expr; 2],
    ) -> Written {
        self.block(scope, |proof, scope| {
            let [a, b] = sides(&proof.enter(scope, range)?);
            proof.match_binders(scope, &[&a], &[&b], Form::Expanded)?;
            proof.say("same");
            Ok(())
        })
    }

    /// Rewrites the binders of both lists to the checker's form, everywhere, unless they are alike already.
    pub fn match_binders(
        &mut self,
        scope: &mut Scope,
        old: &[&Expr],
        new: &[&Expr],
        form: Form,
    ) -> Written {
        let [old_calls, new_calls] = [old, new].map(|exprs| sign_sensitive(exprs.iter().copied()));
        let [old, new] = [old, new].map(|exprs| binders(exprs.iter().copied()));
        let texts = |all: &[&Expr]| -> std::collections::BTreeSet<_> {
            all.iter().map(|binder| scope.text(binder)).collect()
        };
        let kept = texts(&new_calls);
        let is_alike = texts(&old) == texts(&new);
        let rewritten = old_calls.into_iter().filter(|call| !kept.contains(&scope.text(call)));
        let signed = binders(rewritten);
        if !is_alike {
            self.simplify_binders(scope, &[old, new].concat(), form)?;
        }
        let values = self.simplify_binders(scope, &signed, form)?;
        self.enclose(scope, &values)
    }

    /// Rewrites these binders to the checker's form, everywhere, and returns their values.
    pub fn simplify_binders(
        &mut self,
        scope: &mut Scope,
        binders: &[&Expr],
        form: Form,
    ) -> Written<Vec<Expr>> {
        let mut values = Vec::new();
        let mut equations = Vec::new();
        for binder in binders {
            let value = scope.domain().rewrite(&scope.read(binder)?, &[], form)?;
            let [old, new] = [scope.text(binder), scope.text(&terms::expr(&value))];
            if old != new {
                let reading = Reading::new(scope, binder)?;
                let prove = |proof: &mut Self, scope: &mut Scope| {
                    proof.evaluate(scope, &reading, &value, form)
                };
                equations.push(self.assert(scope, format!("{old} = {new}"), prove)?);
            }
            values.push(terms::expr(&value));
        }
        equations.dedup();
        for equation in equations {
            self.say(format!("try rewrite {equation} in *"));
        }
        Ok(values)
    }

    /// Proves Coq's goal that a binder has the value that the checker gives it.
    fn evaluate(
        &mut self,
        scope: &mut Scope,
        binder: &Reading,
        value: &Term,
        form: Form,
    ) -> Written {
        let Reading { bound, range, .. } = binder;
        let kind = kind(range);
        self.imports.insert(file(range));
        if let Some((new, factor)) = scaled(value, range) {
            let factor = terms::expr(&factor);
            let new_expr = terms::binder(&new);
            let swapped = binder.swapped != (new.from != range.from);
            let (lemma, multiple) = match swapped {
                true => ("swapped", Expr::Neg(factor.clone().into())),
                false => ("scaled", factor.clone()),
            };
            let factor = scope.argument(&factor);
            self.say(format!("transitivity ({factor} * {}); [|same]", scope.text(&new_expr)));
            self.say(format!("apply ({kind}_{lemma} {factor}); [{}..|]", limits_tactic(range)));
            return self.same_inside(scope, &new, |x| {
                let body = body_at(&terms::bound(&new), x);
                [body_at(bound, x), Expr::Mul(multiple.into(), body.into())]
            });
        }
        if let Some((first, terms)) = binder.terms(scope)? {
            self.say(format!("write_out {} {}", scope.argument(&first), terms.len()));
            return self.same(scope, &Expr::Add(terms), &terms::expr(value), form);
        }
        if !value.is_zero() {
            return Err(NoScript::Unmatched);
        }
        let is_empty = |length: Term| match range.kind {
            BinderKind::Sum => scope.domain().nonnegative(&-length),
            BinderKind::Integral => length.is_zero(),
        };
        if range.length().is_some_and(is_empty) {
            self.say(format!("apply {kind}_empty; {}", limits_tactic(range)));
            return Ok(());
        }
        self.say(format!("apply {kind}_zero; [evident..|]"));
        self.same_inside(scope, range, |x| [body_at(bound, x), 0.into()])
    }

    /// Proves Coq's goal `forall x, x in the range -> …` by a tactic about derivatives or continuity.
    pub fn throughout(&mut self, scope: &Scope, range: &Binder, tactic: &str) -> Written {
        self.imports.insert("Derive");
        self.block(scope, |proof, scope| proof.enter(scope, range).map(|_| proof.say(tactic)))
    }
}

/// The file of the library that has the theory of this binder.
pub fn file(binder: &Binder) -> &'static str {
    if binder.is_sum() { "Sums" } else { "Integrals" }
}

/// The tactic for the premises about a binder's limits.
pub fn limits_tactic(range: &Binder) -> &'static str {
    if range.is_sum() { "evident" } else { "same_limit" }
}
