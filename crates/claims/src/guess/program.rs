//! Terms compiled for quick approximate evaluation.

use std::cell::Cell;
use std::f64::consts::PI;

use super::approx::Approx;
use super::functions;
use crate::work;
use orthant_checker::claim::kernel::{Atom, BinderKind, Term};

/// The most terms of a sum that are added up.
const MAX_TERMS: i64 = 400;
/// The terms that are added up of a longer sum.
const HEAD: u32 = 100;
/// After a first index with more bits, floats do not resolve the steps between the terms.
const MAX_BITS_OF_INDEX: f64 = 40.0;
/// A variable that no goal has.
const SPARE: usize = 126;
/// The most symbols that one evaluation visits.
const MAX_VISITS: usize = 400_000;
/// The visits that count as one operation of the kernel.
const VISITS_PER_OPERATION: usize = 12;
/// The bits that quadrature aims for, and the fewest that make its result worth having.
const WANTED_BITS: f64 = 26.0;
const USABLE_BITS: f64 = 7.0;
/// The most panels of one integral.
const MAX_PANELS: usize = 60;
/// The transformed variable runs from minus this to this, which comes within 10⁻²³ of the ends.
const REACH: f64 = 4.0;
/// Beyond this, an integrand without a value has only been rounded into an end.
const NEAR_END: f64 = 2.5;
/// The centre of the first panel. It is off the grid, so that no node falls on a singularity in the middle.
const FIRST_CENTRE: f64 = -3.487;
/// What lies beyond the reach is taken to be at most so many times the last values.
const TAIL_FACTOR: f64 = 100.0;
/// The relative error of adding up the nodes.
const ROUNDING: f64 = 1e-12;
/// The nodes and weights of Lobatto's rule on [−1, 1]. It has the ends, so it sees a peak next to one.
const LOBATTO: [(f64, f64); 7] = [
    (-1.0, 1.0 / 21.0),
    (-0.830223896278567, 0.276826047361566),
    (-0.468848793470714, 0.431745381209863),
    (0.0, 256.0 / 525.0),
    (0.468848793470714, 0.431745381209863),
    (0.830223896278567, 0.276826047361566),
    (1.0, 1.0 / 21.0),
];

pub struct Program {
    parts: Vec<(Approx, Vec<(Code, f64)>)>,
}

enum Code {
    Variable(usize),
    Index(usize),
    Unary(fn(Approx) -> Approx, Program),
    Binary(fn(Approx, Approx) -> Approx, Program, Program),
    Binder {
        kind: BinderKind,
        smooth: bool,
        limits: [Option<Program>; 2],
        index: usize,
        body: Program,
    },
}

/// The values of the variables and of the indices, the innermost first.
#[derive(Clone, Copy)]
struct Place<'a> {
    values: &'a [Approx],
    index: Option<(usize, Approx, &'a Place<'a>)>,
    visits: &'a Cell<usize>,
}

impl Program {
    pub fn new(term: &Term) -> Self {
        let code = |atom: &Atom| match atom {
            Atom::Variable(x) => Code::Variable(*x),
            Atom::Index(i) => Code::Index(*i),
            Atom::Pi => Code::Unary(|_| Approx::inexact(PI), Self { parts: Vec::new() }),
            Atom::Base(t) => Code::Unary(|x| x, Self::new(t)),
            Atom::Call(function, t) => Code::Unary(functions::in_floats(*function), Self::new(t)),
            Atom::Binom(n, k) => Code::Binary(Approx::binom, Self::new(n), Self::new(k)),
            Atom::Power(a, b) => Code::Binary(Approx::pow, Self::new(a), Self::new(b)),
            Atom::Binder(binder) => Code::Binder {
                kind: binder.kind,
                smooth: binder.body_at(&Term::variable(SPARE)).is_continuous(SPARE),
                limits: [&binder.from, &binder.to].map(|limit| limit.as_ref().map(Self::new)),
                index: binder.body.shape().height,
                body: Self::new(&binder.body),
            },
        };
        let parts = term.parts().iter().map(|part| {
            let factors = part
                .factors
                .iter()
                .map(|(atom, q)| (code(atom), *q.numer() as f64 / *q.denom() as f64));
            (Approx::from(&part.coefficient), factors.collect())
        });
        Self { parts: parts.collect() }
    }

    /// The value of each part.
    pub fn parts_at(&self, values: &[Approx]) -> Vec<Approx> {
        // Past the deadline, there are no visits left, and every compound value is unknown.
        let visits = Cell::new(if work::is_late() { MAX_VISITS } else { 0 });
        let place = Place { values, index: None, visits: &visits };
        let parts = self.each(place).collect();
        work::spend(place.visits.get().div_ceil(VISITS_PER_OPERATION));
        parts
    }

    pub fn at(&self, values: &[Approx]) -> Approx {
        self.parts_at(values).into_iter().sum()
    }

    /// The value, relative to the sizes of the parts.
    pub fn margin(&self, values: &[Approx]) -> Approx {
        let parts = self.parts_at(values);
        let size: Approx = parts.iter().map(|part| part.abs().middle()).sum();
        let value: Approx = parts.into_iter().sum();
        if size.is_zero() { value } else { value / size }
    }

    fn each(&self, place: Place) -> impl Iterator<Item = Approx> {
        self.parts.iter().map(move |(coefficient, factors)| {
            place.visits.set(place.visits.get() + 1 + 2 * factors.len());
            factors
                .iter()
                .fold(*coefficient, |product, (code, q)| product * code.value(place).powf(*q))
        })
    }

    fn value(&self, place: Place) -> Approx {
        if place.visits.get() > MAX_VISITS { Approx::UNKNOWN } else { self.each(place).sum() }
    }
}

impl Code {
    fn value(&self, place: Place) -> Approx {
        match self {
            Self::Variable(x) => place.values.get(*x).copied().unwrap_or(Approx::UNKNOWN),
            Self::Index(wanted) => std::iter::successors(place.index, |(.., outer)| outer.index)
                .find_map(|(index, value, _)| (index == *wanted).then_some(value))
                .unwrap_or(Approx::UNKNOWN),
            Self::Unary(function, a) => function(a.value(place)),
            Self::Binary(function, a, b) => function(a.value(place), b.value(place)),
            Self::Binder { kind, smooth, limits, index, body } => {
                let body = |x| body.value(Place { index: Some((*index, x, &place)), ..place });
                let limits = limits.each_ref().map(|limit| limit.as_ref().map(|l| l.value(place)));
                match (kind, limits) {
                    (BinderKind::Integral, _) => integral(limits, body),
                    (BinderKind::Sum, [Some(from), _]) if from.log2() > MAX_BITS_OF_INDEX => {
                        Approx::UNKNOWN
                    }
                    (BinderKind::Sum, [Some(from), to]) => {
                        let indices = from.to_integer().zip(to.and_then(Approx::to_integer));
                        match indices.filter(|(first, last)| last - first < MAX_TERMS) {
                            Some((first, last)) => {
                                (first..=last).map(|k| body((k as f64).into())).sum()
                            }
                            None if *smooth => long_sum(from, to, body),
                            None if to.is_none() => fast_series(from, body),
                            None => Approx::UNKNOWN,
                        }
                    }
                    (BinderKind::Sum, [None, _]) => Approx::UNKNOWN,
                }
            }
        }
    }
}

fn head(from: Approx, body: impl Fn(Approx) -> Approx) -> Approx {
    (0..HEAD).map(|k| body(from + f64::from(k).into())).sum()
}

/// The first terms, and the midpoint rule for the others. Its error is a small share of the slopes.
fn long_sum(from: Approx, to: Option<Approx>, body: impl Fn(Approx) -> Approx) -> Approx {
    const SHARE_OF_SLOPES: f64 = 0.1;
    let count = Approx::from(f64::from(HEAD));
    let half = Approx::from(0.5);
    let limits = [Some((count - half).ln()), to.map(|to| (to - from + half).ln())];
    let tail = integral(limits, |log| body(from + log.exp()) * log.exp());
    let ends = [from + count].into_iter().chain(to);
    let slopes: Approx = ends.map(|k| (body(k) - body(k - Approx::ONE)).abs()).sum();
    (head(from, &body) + tail).widen(slopes * SHARE_OF_SLOPES.into())
}

/// The first terms of a series, if the next have become negligible.
fn fast_series(from: Approx, body: impl Fn(Approx) -> Approx) -> Approx {
    const NEGLIGIBLE_BITS: f64 = 40.0;
    let head = head(from, &body);
    let next: Approx =
        [HEAD, HEAD + 1].map(|k| body(from + f64::from(k).into()).abs()).into_iter().sum();
    let has_settled = next.is_zero() || next.log2() < head.log2() - NEGLIGIBLE_BITS;
    if has_settled { head.widen(next * f64::from(HEAD).into()) } else { Approx::UNKNOWN }
}

/// Adaptive quadrature, after a change of variable that crowds the nodes towards the ends.
fn integral(limits: [Option<Approx>; 2], body: impl Fn(Approx) -> Approx) -> Approx {
    let weighted = |u: f64| {
        let grown = Approx::from((2.0 * u.sinh()).exp());
        let rate = Approx::from(2.0 * u.cosh());
        let (x, slope) = match limits {
            [Some(a), Some(b)] => {
                let share = (Approx::ONE + grown).recip();
                let x = if u < 0.0 { a + (b - a) * grown * share } else { b - (b - a) * share };
                (x, (b - a) * grown * share * share)
            }
            [Some(a), None] => (a + grown, grown),
            [None, Some(b)] => (b - grown, grown),
            [None, None] => (grown - grown.recip(), grown + grown.recip()),
        };
        let value = body(x) * slope * rate;
        if value.is_known() || u.abs() < NEAR_END { value } else { Approx::ZERO }
    };
    let rule = |centre: f64, radius: f64| {
        LOBATTO
            .iter()
            .map(|(node, weight)| weighted(centre + radius * node) * (radius * weight).into())
            .sum()
    };
    // A panel has its centre, its radius, the values on its halves, and its error.
    let panel = |centre: f64, radius: f64, rough: Approx| {
        let halves: [Approx; 2] =
            [-0.5, 0.5].map(|side| rule(centre + side * radius, radius / 2.0));
        (centre, radius, halves, (halves[0] + halves[1] - rough).abs().middle())
    };
    let centres = (0..8).map(|i| f64::from(i) + FIRST_CENTRE);
    let mut panels: Vec<_> = centres.map(|centre| panel(centre, 0.5, rule(centre, 0.5))).collect();
    loop {
        let total: Approx = panels.iter().flat_map(|panel| panel.2).sum();
        let error: Approx = panels.iter().map(|panel| panel.3).sum();
        let size: Approx = panels.iter().flat_map(|panel| panel.2).map(Approx::abs).sum();
        if !total.is_known()
            || error.log2() < size.log2() - WANTED_BITS
            || error.is_zero()
            || panels.len() > MAX_PANELS
        {
            // The nodes stop short of the ends, which matters if the integrand is still large there.
            let ends = weighted(-REACH).abs() + weighted(REACH).abs();

            let error = error + ends * TAIL_FACTOR.into() + size * ROUNDING.into();
            let resolved = size.is_zero() || error.log2() < size.log2() - USABLE_BITS;
            return if resolved { total.widen(error) } else { Approx::UNKNOWN };
        }
        panels.sort_by(|a, b| a.3.order(&b.3));
        if let Some((centre, radius, halves, _)) = panels.pop() {
            let sides = [-0.5, 0.5].into_iter().zip(halves);
            panels.extend(
                sides.map(|(side, rough)| panel(centre + side * radius, radius / 2.0, rough)),
            );
        }
    }
}
