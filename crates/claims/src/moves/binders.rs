//! Moves on sums and integrals.

use std::collections::BTreeSet;

use super::integrals::gamma_form;
use super::{Move, Site, Tactic};
use crate::guess::primitive;
use orthant_checker::certificate::claim::{Side, Step};
use orthant_checker::claim::kernel::{Atom, Binder, Domain, Term, bit, rational};

/// A sum or an integral of the goal, with its body in the variable `x` on the domain `inside`.
pub(super) struct Opened<'a> {
    pub atom: &'a Atom,
    pub index: usize,
    pub binder: &'a Binder,
    pub inside: Domain,
    pub x: usize,
    pub body: Term,
}

impl Site {
    pub(super) fn binders(&mut self) {
        let (atoms, mut own) = (self.writer.atoms.clone(), self.atoms());
        // A sum that interval arithmetic adds up is just a number, unless the goal is that tight.
        let tight =
            self.variables.is_empty() && self.margins.iter().all(|margin| !margin.has_sign());
        let sharp =
            |atom: &Atom| self.domain().range(&atom.term()).interval.spread().magnitude() < -40;
        own.retain(|atom| {
            matches!(atom, Atom::Binder(_))
                && (atom.shape().variables != 0
                    || !sharp(atom)
                    || (tight && self.term.shape().size < 30))
        });
        let binders = atoms
            .iter()
            .filter_map(|atom| if let Atom::Binder(b) = atom { Some((atom, &**b)) } else { None });
        let binders: Vec<(&Atom, &Binder)> = binders.collect();
        for &(atom, binder) in binders.iter().filter(|(atom, _)| own.contains(atom)).take(3) {
            if let (Some(from), Some(to)) = (&binder.from, &binder.to) {
                let length = to - from + Term::int(binder.discrete.into());
                if !self.domain().nonnegative(&length) && !self.seems_nonnegative(&length) {
                    return self.split(0.2, &length);
                }
                self.split(if binder.discrete { 8.0 } else { 0.6 }, &-&length);
            }
            let (inside, x, body) = self.domain().open(binder);
            let opened = Opened { atom, index: self.index(atom), binder, inside, x, body };
            self.estimate_body(&opened);
            for (factor, _) in opened.body.parts().iter().flat_map(|part| &part.factors) {
                if let Atom::Power(base, _) = factor
                    && !base.mentions(x)
                {
                    self.split_by_sign(0.3, base);
                }
            }
            if opened.body.parts().len() > 1 {
                self.sides(atom)
                    .into_iter()
                    .for_each(|side| self.offer_primitive(0.4, &opened, &Term::int(0), side));
            }
            for (_, other) in binders.iter().filter(|(other, _)| *other != atom) {
                self.align(&opened, other);
            }
            let exact = primitive(&opened.inside, &opened.body, x, binder.discrete);
            match exact {
                Some(exact) => self.offer_primitive(0.2, &opened, &exact, Side::Equal),
                None if binder.discrete => self.bound_sum(&opened),
                None => self.transform_integral(&opened),
            }
        }
        if binders.iter().any(|(_, binder)| !binder.discrete) {
            self.integrate();
        }
    }

    fn offer_primitive(&mut self, weight: f64, opened: &Opened, primitive: &Term, side: Side) {
        self.offer(
            weight,
            Step::Primitive { atom: opened.index, primitive: self.hint(primitive), side },
        );
    }

    fn integrate(&mut self) {
        let least = self
            .margins
            .iter()
            .filter(|m| m.has_sign())
            .map(|m| -m.log2())
            .fold(f64::NAN, f64::max);
        let finest = (self.domain().at.bits().saturating_sub(64) / 2 + 16).max(48);
        let levels = match least.is_nan() {
            true if finest > 48 => {
                [(finest - 8, 0.3), (finest + 16, 6.0), (self.domain().at.bits() - 16, 10.0)]
            }
            true => [(40, 1.0), (finest, 3.0), (self.domain().at.bits() - 16, 10.0)],
            false => {
                let bits = least.clamp(0.0, 40.0) as u32 + 4;
                [(bits, 0.3), (bits + 12, 6.0), (finest.max(bits + 24), 40.0)]
            }
        };
        let parameters = self
            .atoms()
            .iter()
            .any(|atom| matches!(atom, Atom::Binder(_)) && atom.shape().variables != 0);
        for (bits, weight) in levels.into_iter().take(if parameters { 1 } else { 3 }) {
            self.moves.push(Move { tactic: Tactic::Integrate(bits), weight });
        }
    }

    /// Merges two binders with the same range, or cuts one so that a piece of it is the other.
    fn align(&mut self, opened: &Opened, other: &Binder) {
        let (own, step) = (opened.binder, Term::int(opened.binder.discrete.into()));
        if own.has_range_of(other) {
            self.offer(if own.discrete { 0.5 } else { 1.0 }, Step::Merge(opened.index));
        } else if own.discrete == other.discrete && own.body == other.body {
            let inner = |a: &Option<Term>, b: &Option<Term>, upper: bool| {
                let end = b.as_ref().filter(|_| a != b)?;
                a.as_ref()
                    .is_none_or(|a| self.seems_nonnegative(&if upper { a - end } else { end - a }))
                    .then(|| end.clone())
            };
            let at = inner(&own.to, &other.to, true)
                .or_else(|| Some(inner(&own.from, &other.from, false)? - step));
            if let Some(at) = at {
                self.offer(0.2, Step::Cut { atom: opened.index, at: self.hint(&at) });
            }
        }
    }

    /// The sides from which a bound on the atom can help.
    pub(super) fn sides(&self, atom: &Atom) -> Vec<Side> {
        let x = self.domain().integer.len();
        let named =
            self.domain().rebuild(&self.term, &[(atom.clone(), Term::variable(x))], false).ok();
        match named.and_then(|term| self.domain().put(&term.derivative(x)?, x, &atom.term()).ok()) {
            Some(slope) if self.seems_nonnegative(&slope) => vec![Side::Below],
            Some(slope) if self.seems_nonnegative(&-&slope) => vec![Side::Above],
            _ => vec![Side::Above, Side::Below],
        }
    }

    /// Compares a sum with an integral, or with a geometric series.
    fn bound_sum(&mut self, opened: &Opened) {
        let Opened { inside, x, body, binder, index, .. } = opened;
        let (Some(from), Some(to), k) = (&binder.from, &binder.to, Term::variable(*x)) else {
            return;
        };
        let (shifted, half) = (
            |term: &Term, by: &Term| inside.put(term, *x, &(&k + by)).ok(),
            Term::int(2).raised(-1),
        );
        self.binomial(opened);
        let mut candidates = Vec::new();
        if let Some(integral) = primitive(inside, body, *x, false) {
            candidates.extend(shifted(&integral, &half));
            candidates.push(&integral + body * &half);
            candidates.extend(shifted(&integral, &Term::int(1)));
            candidates.push(integral);
        } else {
            candidates.extend([-body, -&(body * &k), Term::int(-3) * body]);
        }

        for side in self.sides(opened.atom) {
            candidates
                .iter()
                .for_each(|candidate| self.offer_primitive(1.0, opened, candidate, side));
        }
        if body.parts().len() > 1 {
            self.offer(2.0, Step::Distribute(*index));
        }
        // The first terms are added up, and only the rest is estimated.
        if from.as_constant().is_some_and(|start| start < rational(3.into()))
            && body.shape().variables == bit(*x)
        {
            for (at, weight) in [(4, 1.5), (20, 1.0), (200, 3.0), (3000, 8.0)]
                .into_iter()
                .take(if body.derivative(*x).is_some() { 4 } else { 2 })
            {
                let mut steps = vec![Step::Cut { atom: *index, at: at.to_string() }];
                let short = Term::int(at - 1) - to;
                if !self.domain().positive(&-&short) {
                    steps.insert(0, Step::Split(self.hint(&short)));
                }
                if !self.domain().nonnegative(&short) {
                    self.offer_all(weight, steps);
                }
            }
        }
    }

    /// Bounds the body by a simpler one: by its value at an end, with a factor at its extreme, or an inner binder worked out.
    fn estimate_body(&mut self, opened: &Opened) {
        let Opened { inside, x, body, binder, index, atom } = opened;
        let mut pieces = Vec::new();
        for (factor, q) in body.as_part().factors {
            match factor {
                Atom::Exp(t) => pieces.extend(t.parts().iter().map(|part| part.term().exp())),
                _ => pieces.push(factor.term().raised(q)),
            }
        }
        if let (Some(from), Some(to), 1..) = (&binder.from, &binder.to, atom.shape().variables) {
            for value in
                [from, to].map(|end| self.domain().put(body, *x, end)).into_iter().flatten()
            {
                for side in self.sides(atom) {
                    self.offer_primitive(0.8, opened, &(&value * Term::variable(*x)), side);
                }
            }
        }
        let worked_out = (body.shape().height > 0).then(|| work_out(inside, body)).flatten();
        for side in
            if pieces.len() > 1 || worked_out.is_some() { self.sides(atom) } else { Vec::new() }
        {
            let upper = side == Side::Above;
            if let Some(body) = &worked_out {
                self.offer(0.2, Step::Estimate { atom: *index, body: self.hint(body), upper });
            }
            for piece in pieces.iter().take(if atom.shape().variables == 0 { 0 } else { 6 }) {
                let rest = body * piece.raised(-1);
                let known = primitive(inside, &rest, *x, binder.discrete).is_some()
                    || gamma_form(inside, &rest, *x).is_some();
                let ends = binder
                    .from
                    .iter()
                    .chain(&binder.to)
                    .filter_map(|end| self.domain().put(piece, *x, end).ok());
                let range = inside.range(piece).interval;
                let extreme =
                    if upper { range.hi() } else { range.lo() }.to_rational().map(Term::constant);
                let bounds: BTreeSet<Term> = ends
                    .chain(extreme.filter(|q| q.shape().size < 3))
                    .filter(|bound| known && !bound.is_zero())
                    .collect();
                for bound in bounds {
                    self.offer(
                        1.0,
                        Step::Estimate { atom: *index, body: self.hint(&(bound * &rest)), upper },
                    );
                }
            }
        }
    }

    fn binomial(&mut self, Opened { inside, x, body, binder, index, .. }: &Opened) {
        let (Some(n), k) =
            (binder.to.as_ref().filter(|_| binder.from == Some(Term::int(0))), Term::variable(*x))
        else {
            return;
        };
        let Ok(rest) = inside.expand(&(body * inside.binom(n, &k, false).raised(-1))) else {
            return;
        };
        let (varying, mut scale) = rest.separate(*x);
        let (mut a, mut b) = (Term::int(1), Term::int(1));
        for (atom, _) in varying.as_part().factors {
            match atom {
                Atom::Power(base, power) if power == k => a = a * base,
                Atom::Power(base, power) if power == n - &k => b = b * base,
                Atom::Exp(t) if let Some(rate) = t.linear_coefficient(*x) => a = a * rate.exp(),
                _ => return,
            }
        }
        if scale.is_zero() {
            scale = Term::int(1);
        }
        self.offer(
            0.2,
            Step::Binomial {
                atom: *index,
                scale: self.hint(&scale),
                a: self.hint(&a),
                b: self.hint(&b),
            },
        );
    }
}

/// The term with closed forms for the sums and integrals in it, if they all have one.
fn work_out(domain: &Domain, term: &Term) -> Option<Term> {
    let (mut factors, mut values) = (BTreeSet::new(), Vec::new());
    term.collect_factors(&mut factors);
    for (atom, _) in factors {
        if let Atom::Binder(binder) = &atom {
            let (inside, x, body) = domain.open(binder);
            let exact = primitive(&inside, &work_out(&inside, &body)?, x, binder.discrete)?;
            let at = |upper, end: Option<Term>| match end {
                Some(end) => domain.put(&exact, x, &end).ok(),
                None => domain.limit(&exact, x, upper, None),
            };
            let before = binder.from.as_ref().map(|from| from - Term::int(binder.discrete.into()));
            values.push((atom.clone(), at(true, binder.to.clone())? - at(false, before)?));
        }
    }
    domain.rebuild(term, &values, false).ok()
}
