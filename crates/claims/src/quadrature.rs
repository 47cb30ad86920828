//! Chooses the pieces on which the kernel encloses an integral.

use std::collections::BTreeSet;

use super::cover::middle;
use super::guess::{Approx, Point, Program, Sampler, roots};
use super::spell::Writer;
use orthant_checker::arith::{Interval, Rational};
use orthant_checker::certificate::claim::{Panel, Piece, Step};
use orthant_checker::claim::kernel::{
    Aim, Atom, Binder, Domain, Goal, Growth, Stretch, Term, exponent,
};

const MAX_PIECES: usize = 1_500;
/// The most operations that go into one integral.
const MAX_WORK: u64 = 3_000_000;

/// Steps that enclose each integral of the goal to about `bits` bits, one after the other.
pub fn plan(goal: &Goal, bits: u32) -> Option<Vec<Step>> {
    let (mut goal, mut steps) = (goal.clone(), Vec::new());
    while let Aim::Sign(fact) = &goal.aim {
        let mut factors = BTreeSet::new();
        fact.term.collect_factors(&mut factors);
        factors.extend(
            goal.domain.hypotheses.iter().filter(|h| h.term.shape().height > 0).flat_map(|h| {
                let mut own = BTreeSet::new();
                h.term.collect_factors(&mut own);
                own
            }),
        );
        let integral = factors.iter().find_map(|(atom, _)| match atom {
            Atom::Binder(binder) if !binder.discrete => Some((atom, binder)),
            _ => None,
        });
        let Some((atom, binder)) = integral else { break };
        let pieces = Planner::new(&goal.domain, binder, bits).pieces();
        let step = Step::Quadrature { atom: goal.atoms().binary_search(atom).ok()?, pieces };
        goal = goal.apply(&step).ok()?.pop()?;
        steps.push(step);
    }
    Some(steps)
}

struct Planner<'a> {
    domain: &'a Domain,
    binder: &'a Binder,
    opened: (Domain, usize, Term),
    bits: u32,
    /// Values of the parameters.
    points: Vec<Point>,
    /// log₂ of an error that is small enough, by a rough value of the integral.
    negligible: f64,
}

struct Cell {
    ends: [Option<Rational>; 2],
    panel: Panel,
    value: Interval,
}

/// log₂ of the width.
fn width(value: &Interval) -> f64 {
    if value.is_bounded() { Approx::from(value.spread().hi()).log2() } else { f64::INFINITY }
}

impl<'a> Planner<'a> {
    fn new(domain: &'a Domain, binder: &'a Binder, bits: u32) -> Self {
        let whole = Atom::Binder(binder.clone().into()).term();
        let points = Sampler::new(domain)
            .suited_to(&whole)
            .points(if whole.shape().variables == 0 { 1 } else { 10 });
        let program = Program::new(&whole);
        let rough = points
            .first()
            .map(|point| program.at(&point.values, domain))
            .filter(|value| value.has_sign());
        let negligible = rough.map_or(-20.0, Approx::log2) - f64::from(bits) - 10.0;
        Self { domain, binder, opened: domain.open(binder), bits, points, negligible }
    }

    fn pieces(&self) -> Vec<Piece> {
        let cuts: Vec<_> = [None]
            .into_iter()
            .chain(self.first_cuts().into_iter().map(Some))
            .chain([None])
            .collect();
        let mut cells: Vec<Cell> =
            cuts.windows(2).map(|ends| self.cell([ends[0].clone(), ends[1].clone()])).collect();
        let (start, mut earlier) = (self.domain.work(), f64::INFINITY);
        let parametric = Atom::Binder(self.binder.clone().into()).shape().variables != 0
            || self.binder.body.shape().height > 0;
        for round in 1..MAX_PIECES {
            let sizes = cells.iter().map(|cell| Approx::from(cell.value.abs().lo()));
            let widths: Vec<f64> = cells.iter().map(|cell| width(&cell.value)).collect();
            let total = widths
                .iter()
                .filter(|w| **w > f64::MIN)
                .map(|w| Approx::exp2(*w))
                .sum::<Approx>()
                .log2();
            let total = if total.is_nan() { f64::INFINITY } else { total };
            let stalled = round % 24 == 0 && {
                let gain = std::mem::replace(&mut earlier, total) - total;
                (parametric && gain < 0.15)
                    || (gain.is_nan() && round > if parametric { 48 } else { 96 })
            };
            let enough = total <= sizes.sum::<Approx>().log2() - f64::from(self.bits);
            if enough || stalled || self.domain.work() - start > MAX_WORK {
                break;
            }
            let order = |a: &usize, b: &usize| {
                widths[*a].total_cmp(&widths[*b]).then(((a + round) % 2).cmp(&((b + round) % 2)))
            };
            let Some(worst) = (0..cells.len()).max_by(order) else { break };
            let [low, high] = cells[worst].ends.clone();
            let cut = middle(&self.span(&cells[worst].ends), false);
            if low.as_ref().is_some_and(|low| *low >= cut)
                || high.as_ref().is_some_and(|high| *high <= cut)
            {
                break;
            }
            cells.splice(
                worst..=worst,
                [self.cell([low, Some(cut.clone())]), self.cell([Some(cut), high])],
            );
        }
        cells
            .into_iter()
            .map(|Cell { ends: [_, high], panel, .. }| Piece(high.map(|q| q.to_string()), panel))
            .collect()
    }

    fn span(&self, ends: &[Option<Rational>; 2]) -> Interval {
        let (at, whole) = (self.domain.at, self.domain.at.entire());
        let [low, high] =
            ends.each_ref().map(|end| end.as_ref().map_or(whole.clone(), |q| at.rational(q)));
        at.between(low.lo().clone(), high.hi().clone()).unwrap_or(whole)
    }

    /// The limits, and the places where the integrand may have a peak or a corner.
    fn first_cuts(&self) -> BTreeSet<Rational> {
        let (inside, x, body) = &self.opened;
        let mut factors = BTreeSet::new();
        body.collect_factors(&mut factors);
        let special = factors.iter().filter_map(|(atom, _)| match atom {
            Atom::Base(t) | Atom::Abs(t) => Some(t.clone()),
            Atom::Exp(t) => t.derivative(*x),
            _ => None,
        });
        let marks = special
            .flat_map(|term| roots(inside, &term, *x))
            .filter(|root| root.shape().variables == 0);
        let mut cuts = BTreeSet::new();
        for mark in self.binder.from.iter().chain(&self.binder.to).cloned().chain(marks) {
            let range = self.domain.range(&mark).interval;
            match mark.as_constant() {
                Some(exact) => drop(cuts.insert(exact)),
                None => cuts.extend(
                    [range.lo(), range.hi()].into_iter().filter_map(|end| end.to_rational()),
                ),
            }
        }
        cuts
    }

    fn cell(&self, ends: [Option<Rational>; 2]) -> Cell {
        let Ok(stretch) = Stretch::new(
            self.domain,
            self.binder,
            &self.opened,
            [ends[0].as_ref(), ends[1].as_ref()],
        ) else {
            return Cell { ends, panel: Panel::Range, value: self.domain.at.entire() };
        };
        let mut best = (Panel::Range, stretch.by_range());
        if width(&best.1) > self.negligible {
            let order = (self.bits / 3 + 2).min(60);
            let by_taylor =
                stretch.by_taylor(order).ok().map(|value| (Panel::Taylor(order), value));
            let by_majorant = (!best.1.is_bounded())
                .then(|| self.majorant(&stretch, &ends))
                .flatten()
                .map(|majorant| {
                    (
                        Panel::Majorant(Writer::default().postfix(&majorant)),
                        stretch.by_majorant(&majorant),
                    )
                });
            for other in by_taylor.into_iter().chain(by_majorant) {
                if width(&other.1) < width(&best.1) {
                    best = other;
                }
            }
        }
        Cell { ends, panel: best.0, value: best.1 }
    }

    /// A power whose derivative seems to exceed the integrand, on a piece that runs to infinity or to
    /// a limit where the integrand is unbounded.
    fn majorant(&self, stretch: &Stretch, ends: &[Option<Rational>; 2]) -> Option<Term> {
        let (x, limits) = (stretch.variable, [&self.binder.from, &self.binder.to]);
        let [low, high] = ends.each_ref().map(|end| end.clone().map(Term::constant));
        let (upper, at, start) = match (&low, &high) {
            (Some(start), None) if self.domain.positive(start) => (true, None, start),
            (None, Some(start)) if self.domain.positive(&-start) => (false, None, start),
            (Some(_), Some(start)) if low == *limits[0] => (false, low.as_ref(), start),
            (Some(start), Some(_)) if high == *limits[1] => (true, high.as_ref(), start),
            _ => return None,
        };
        // With y growing towards the end, the integrand is at most a multiple of the slope of y^−decay.
        let decay = match self.domain.growth_towards(&stretch.integrand, x, upper, at) {
            Some(Growth::Like { power, logs, .. }) => {
                let line = self
                    .domain
                    .range(&(Term::int(if at.is_some() { 1 } else { -1 }) - &power))
                    .interval;
                let line = power.as_constant().map_or(line.lo().to_rational(), |p| {
                    Some(Rational::from_integer(if at.is_some() { 1 } else { -1 }.into()) - p)
                })?;
                let decay = exponent(&line).filter(|decay| *decay > 0.into())?;
                if logs > 0.into() || power.as_constant().is_none() { decay / 2 } else { decay }
            }
            _ => 1.into(),
        };
        let outwards = Term::int(if upper { 1 } else { -1 });
        let (variable, distance) =
            (Term::variable(x), |to: &Term| at.map_or(&outwards * to, |at| &outwards * (at - to)));
        let shape =
            -&outwards * distance(&variable).raised(if at.is_some() { decay } else { -decay });
        let ratio = Program::new(&(&stretch.integrand * shape.derivative(x)?.raised(-1)));
        let number = |term: &Term, point: &Point| Program::new(term).at(&point.values, self.domain);
        let (mut first, mut most) = (f64::MIN, f64::MIN);
        for point in &self.points {
            let (origin, start) =
                (at.map_or(Approx::ZERO, |at| number(at, point)), number(start, point));
            let [from, to] = limits.map(|limit| limit.as_ref().map(|limit| number(limit, point)));
            for step in (0..24).map(|j| f64::from(j) / 3.0).chain([10.0, 12.0, 16.0, 24.0, 40.0]) {
                let place = origin
                    + (start - origin) * Approx::exp2(if at.is_some() { -step } else { step });
                if from.is_none_or(|from| (place - from).is_positive())
                    && to.is_none_or(|to| (to - place).is_positive())
                {
                    most = most
                        .max(ratio.at(&[&point.values[..], &[place]].concat(), self.domain).log2());
                    first = if step == 0.0 { most } else { first };
                }
            }
        }
        // A ratio that still grows may grow further than was seen.
        let floor = self.negligible.min(1e4) - 4.0;
        let size = (most <= first.max(floor) + 2.0)
            .then(|| (most + 2.0).max(floor).clamp(-1e9, 1e9).ceil())?;
        Some(Term::int(2).raised(size as i64) * shape)
    }
}
