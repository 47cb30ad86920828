//! Chooses the pieces on which the checker encloses an integral.

use std::collections::BTreeSet;

use num_traits::Signed;

use crate::guess::{Approx, Point, Program, Sampler, middle, roots};
use crate::spell::Writer;
use crate::{goals, work};
use orthant_checker::arith::{Interval, Rational};
use orthant_checker::certificate::claim::{Panel, Piece, Step};
use orthant_checker::claim::kernel::{
    Atom, Binder, Destination, Direction, Domain, Exponent, Function, Goal, Growth, Inside, Sort,
    Stretch, Term, exponent,
};

/// The most pieces of one integral, which keeps its certificate readable.
const MAX_PIECES: usize = 1_500;
/// The most work on one integral, which leaves time for the other moves.
const MAX_WORK: u64 = 3_000_000;
/// The values of the parameters at which a majorant is fitted.
const PARAMETER_POINTS: usize = 10;
/// log₂ of the size that an integral is taken to have if floats cannot tell.
const UNKNOWN_SIZE: f64 = -20.0;
/// A piece so many bits below the wanted error needs no care, even if there are a thousand.
const NEGLIGIBLE_BITS: f64 = 10.0;
/// Progress is reviewed after every so many cuts.
const REVIEW_PERIOD: usize = 24;
/// With a parameter, the width has stalled if a period gains fewer bits than this.
const LEAST_GAIN: f64 = 0.15;
/// The periods for which the enclosure may stay unbounded. With a parameter, half as many.
const UNBOUNDED_PERIODS: usize = 4;
/// Each order of a Taylor form gains about so many bits on a piece of suitable width.
const BITS_PER_ORDER: u32 = 3;
const MAX_ORDER: u32 = 60;
/// log₂ of the margin that a majorant keeps above the samples.
const MAJORANT_MARGIN: f64 = 2.0;
/// log₂ of how far out a majorant is compared, beyond the steps of a third up to 8.
const FAR_STEPS: [f64; 5] = [10.0, 12.0, 16.0, 24.0, 40.0];
/// The bounds on log₂ of a majorant's scale: that it be short to write, and fit an exponent.
const MAX_FLOOR: f64 = 1e4;
const MAX_SCALE: f64 = 1e9;

/// Steps that enclose each integral of the goal to about `bits` bits, one after the other.
pub fn plan(goal: &Goal, bits: u32) -> Option<Vec<Step>> {
    enclose_all(goal, bits).map(|(steps, _)| steps)
}

/// The same, if the enclosures show the goal.
pub fn closing_plan(goal: &Goal, bits: u32) -> Option<Vec<Step>> {
    let (steps, rest) = enclose_all(goal, bits)?;
    goals::closing_step(&rest).map(|_| steps)
}

/// The steps, and the goal that they leave.
fn enclose_all(goal: &Goal, bits: u32) -> Option<(Vec<Step>, Goal)> {
    let mut goal = goal.clone();
    let mut steps = Vec::new();
    loop {
        let atoms = goal.atoms();
        let mut integrals =
            atoms.iter().enumerate().filter_map(|(i, a)| Some((i, goals::as_integral(a)?)));
        let Some((atom, integral)) = integrals.next() else { return Some((steps, goal)) };
        let step =
            Step::Quadrature { atom, pieces: Planner::new(&goal.domain, integral, bits).pieces() };
        goal = goals::after(&goal, &step)?;
        steps.push(step);
    }
}

struct Planner<'a> {
    domain: &'a Domain,
    integral: &'a Binder,
    inside: Inside,
    bits: u32,
    /// Values of the parameters.
    points: Vec<Point>,
    /// log₂ of an error that is small enough, by a rough value of the integral.
    negligible: f64,
}

/// The ends of a piece. One that is missing is infinite.
type Ends = [Option<Rational>; 2];

struct Cell {
    ends: Ends,
    panel: Panel,
    value: Interval,
}

/// log₂ of the width.
fn width(value: &Interval) -> f64 {
    if value.is_bounded() { Approx::from(value.spread().hi()).log2() } else { f64::INFINITY }
}

/// log₂ of the sum of widths that are given by their log₂.
fn total(widths: &[f64]) -> f64 {
    let positive = widths.iter().filter(|width| **width > f64::MIN);
    let total = positive.map(|width| Approx::exp2(*width)).sum::<Approx>().log2();
    if total.is_nan() { f64::INFINITY } else { total }
}

impl<'a> Planner<'a> {
    fn new(domain: &'a Domain, integral: &'a Binder, bits: u32) -> Self {
        let whole = integral.clone().term();
        let count = if whole.is_closed() { 1 } else { PARAMETER_POINTS };
        let points = Sampler::new(domain).suited_to(&whole).points(count);
        let rough = points.first().map(|point| Program::new(&whole).at(&point.values));
        let size = rough.filter(|value| value.has_sign()).map_or(UNKNOWN_SIZE, Approx::log2);
        let negligible = size - f64::from(bits) - NEGLIGIBLE_BITS;
        Self { domain, integral, inside: domain.open(integral), bits, points, negligible }
    }

    /// Halves the piece with the widest enclosure, until the sum is narrow enough or stops narrowing.
    fn pieces(&self) -> Vec<Piece> {
        let cuts: Vec<_> = [None]
            .into_iter()
            .chain(self.first_cuts().into_iter().map(Some))
            .chain([None])
            .collect();
        let mut cells: Vec<Cell> =
            cuts.windows(2).map(|ends| self.cell([ends[0].clone(), ends[1].clone()])).collect();
        let limit = work::done() + MAX_WORK;
        let mut at_last_review = f64::INFINITY;
        for round in 1..MAX_PIECES {
            let widths: Vec<f64> = cells.iter().map(|cell| width(&cell.value)).collect();
            let size: Approx = cells.iter().map(|cell| Approx::from(cell.value.abs().lo())).sum();
            let total = total(&widths);
            if total <= size.log2() - f64::from(self.bits)
                || work::done() > limit
                || work::is_late()
            {
                break;
            }
            if round % REVIEW_PERIOD == 0 {
                if self.has_stalled(at_last_review - total, round / REVIEW_PERIOD) {
                    break;
                }
                at_last_review = total;
            }
            // Two unbounded pieces take turns.
            let turn = |index: &usize| (index + round) % 2;
            let order = |a: &usize, b: &usize| {
                widths[*a].total_cmp(&widths[*b]).then(turn(a).cmp(&turn(b)))
            };
            let Some(worst) = (0..cells.len()).max_by(order) else { break };
            let Some(halves) = self.halves(&cells[worst].ends) else { break };
            cells.splice(worst..=worst, halves.map(|ends| self.cell(ends)));
        }
        let piece = |Cell { ends: [_, high], panel, .. }| Piece(high.map(|q| q.to_string()), panel);
        cells.into_iter().map(piece).collect()
    }

    /// The gain is not a number for as long as the enclosure is unbounded.
    fn has_stalled(&self, gain: f64, periods: usize) -> bool {
        // An inner binder, like a parameter, leaves a width that no cut removes.
        if !self.integral.clone().term().is_closed() || self.integral.body.has_binder() {
            gain < LEAST_GAIN || (gain.is_nan() && periods > UNBOUNDED_PERIODS / 2)
        } else {
            gain.is_nan() && periods > UNBOUNDED_PERIODS
        }
    }

    /// `None` if the precision allows no cut.
    fn halves(&self, ends @ [low, high]: &Ends) -> Option<[Ends; 2]> {
        let at = self.domain.at;
        let [from, to] =
            ends.each_ref().map(|end| end.as_ref().map_or(at.entire(), |q| at.rational(q)));
        let cut = middle::of_reals(&at.between(from.lo().clone(), to.hi().clone()).ok()?);
        let is_inside = low.iter().all(|low| *low < cut) && high.iter().all(|high| cut < *high);
        is_inside.then(|| [[low.clone(), Some(cut.clone())], [Some(cut), high.clone()]])
    }

    /// The limits, and the places where the integrand may have a peak or a corner.
    fn first_cuts(&self) -> BTreeSet<Rational> {
        let Inside { domain: inside, x, body } = &self.inside;
        let special = goals::all_factors(body).into_iter().filter_map(|(atom, _)| match atom {
            Atom::Base(t) | Atom::Call(Function::Abs, t) => Some(t),
            Atom::Call(Function::Exp, t) => t.derivative(*x),
            _ => None,
        });
        let marks = special.flat_map(|term| roots(inside, &term, *x)).filter(Term::is_closed);
        let mut cuts = BTreeSet::new();
        for mark in self.integral.from.iter().chain(&self.integral.to).cloned().chain(marks) {
            if let Some(exact) = mark.as_constant() {
                cuts.insert(exact);
            } else {
                let range = self.domain.range(&mark).interval;
                cuts.extend(
                    [range.lo(), range.hi()].into_iter().filter_map(|end| end.to_rational()),
                );
            }
        }
        cuts
    }

    /// The piece, with the panel that encloses it best.
    fn cell(&self, ends: Ends) -> Cell {
        let Ok(stretch) = Stretch::new(
            self.domain,
            self.integral,
            &self.inside,
            ends.each_ref().map(Option::as_ref),
        ) else {
            return Cell { ends, panel: Panel::Range, value: self.domain.at.entire() };
        };
        let mut best = Cell { ends, panel: Panel::Range, value: stretch.by_range() };
        if width(&best.value) <= self.negligible {
            return best;
        }
        let order = (self.bits / BITS_PER_ORDER + 2).min(MAX_ORDER);
        let mut others =
            Vec::from_iter(stretch.by_taylor(order).map(|value| (Panel::Taylor(order), value)));
        if !best.value.is_bounded()
            && let Some(majorant) = self.majorant(&stretch, &best.ends)
        {
            others.push((
                Panel::Majorant(Writer::default().postfix(&majorant)),
                stretch.by_majorant(&majorant),
            ));
        }
        for (panel, value) in others {
            if width(&value) < width(&best.value) {
                best = Cell { panel, value, ..best };
            }
        }
        best
    }

    /// A power whose derivative seems to exceed the integrand, on a piece that runs to infinity or to
    /// a limit where the integrand is unbounded.
    fn majorant(&self, stretch: &Stretch, ends: &Ends) -> Option<Term> {
        let Inside { x, body, .. } = &stretch.inside;
        let [low, high] = Destination::ends(ends.clone().map(|end| end.map(Term::constant)));
        let (start, end) = match (low.at.clone(), high.at.clone()) {
            (Some(start), None) if self.domain.positive(&start) => (start, high),
            (None, Some(start)) if self.domain.positive(&-&start) => (start, low),
            (Some(_), Some(start)) if low.at == self.integral.from => (start, low),
            (Some(start), Some(_)) if high.at == self.integral.to => (start, high),
            _ => return None,
        };
        let decay = self.decay(body, *x, &end)?;
        let variable = Term::variable(*x);
        let vanishing = match end.distance_from(&variable) {
            Some(distance) => distance.raised(decay),
            None => end.direction.along(variable).raised(-decay),
        };
        let shape = -end.direction.along(vanishing);
        let ratio = body * shape.derivative(*x)?.raised(-1);
        Some(Term::int(2).raised(self.scale(&ratio, &start, &end)?) * shape)
    }

    /// With y growing towards the end, the integrand is at most a multiple of the slope of y^−decay.
    fn decay(&self, integrand: &Term, x: usize, end: &Destination) -> Option<Exponent> {
        let Some(Growth::Like { power, logs, .. }) = goals::growth(self.domain, integrand, x, end)
        else {
            return Some(1.into());
        };
        // The power at which the integral would just diverge, less the integrand's own.
        let room = Term::int(if end.at.is_some() { 1 } else { -1 }) - power;
        let least =
            room.as_constant().or_else(|| self.domain.range(&room).interval.lo().to_rational())?;
        let decay = exponent(&least).filter(Signed::is_positive)?;
        Some(if logs.is_positive() || room.as_constant().is_none() { decay / 2 } else { decay })
    }

    /// log₂ of a number that seems to exceed `ratio` all the way from `start` to the end.
    fn scale(&self, ratio: &Term, start: &Term, end: &Destination) -> Option<i64> {
        // In terms of the offset from a finite end, which floats would lose in the sum.
        let x = self.inside.x;
        let origin = end.at.clone().unwrap_or(Term::int(0));
        let mut shifted = self.domain.clone();
        shifted.fresh(Sort::Real);
        let ratio = Program::new(&shifted.put(ratio, x, &(Term::variable(x) + &origin)).ok()?);
        let limits = Destination::ends([self.integral.from.clone(), self.integral.to.clone()]);
        let mut at_start = f64::MIN;
        let mut most = f64::MIN;
        for point in &self.points {
            let value = |term: &Term| Program::new(term).at(&point.values);
            let offset = |term: &Term| value(&(term - &origin));
            let limits =
                limits.each_ref().map(|limit| (limit.direction, limit.at.as_ref().map(offset)));
            for step in (0..24).map(|thirds| f64::from(thirds) / 3.0).chain(FAR_STEPS) {
                let place =
                    offset(start) * Approx::exp2(if end.at.is_some() { -step } else { step });
                let is_inside = limits.iter().all(|(side, limit)| match (side, limit) {
                    (_, None) => true,
                    (Direction::Down, Some(from)) => (place - *from).is_positive(),
                    (Direction::Up, Some(to)) => (*to - place).is_positive(),
                });
                if is_inside {
                    most = most.max(ratio.at(&[&point.values[..], &[place]].concat()).log2());
                    at_start = if step == 0.0 { most } else { at_start };
                }
            }
        }
        let floor = self.negligible.min(MAX_FLOOR) - 2.0 * MAJORANT_MARGIN;
        // A ratio that still grows may grow further than was seen.
        let is_settled = most <= at_start.max(floor) + MAJORANT_MARGIN;
        is_settled
            .then(|| (most + MAJORANT_MARGIN).max(floor).clamp(-MAX_SCALE, MAX_SCALE).ceil() as i64)
    }
}
