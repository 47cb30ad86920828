//! The midpoint rule on one axis, with its error.
//!
//! On a run with step h, the residue theorem writes the error as an integral around a rectangle of
//! half-height a. If |f(x + iy)| ≤ f(x)·exp G(y), with G convex and G(0) = 0, then the error is at most
//!
//! ```text
//! 2 exp G(a) / (exp(2πa/h) − 1) · ∫f   +   2 (f(start) + f(end)) / (2π/h − G(a)/a).
//! ```
//!
//! G holds wherever the other variables lie in their supports, so the error is a share of the whole.

use std::f64::consts::PI;

use malachite::base::num::arithmetic::traits::{Abs, Floor};
use malachite::base::num::basic::traits::{One, Zero};

use super::CubatureError;
use super::density::Axis;
use super::domain::Support;
use super::factor::Factor;
use crate::number::{Enclosure, Integer, Interval, Rational};
use crate::quadrature::cell::Cell;
use crate::univariate::Univariate;

const MOST_NODES: f64 = 1e6;

/// The nodes of one axis.
pub(super) struct Grid {
    runs: Vec<Run>,
    /// At least 1, and at least the modulus of every complex point that the bound uses.
    pub reach: Rational,
    /// The error in the integral of xᵏ, over reachᵏ times the mass. It includes the support's loss.
    pub error: Interval,
}

struct Run {
    start: Rational,
    step: Rational,
    nodes: usize,
}

impl Grid {
    /// Aims at an error of a few times e^−`depth`, the depth that `support` was cut at.
    pub fn new(axis: &Axis, support: &Support, depth: u32) -> Result<Self, CubatureError> {
        let two = Interval::point(2.0);
        let end_density = Interval::point(-f64::from(depth)).exp() / (Interval::ONE - support.loss);
        let (mut runs, mut reach) = (Vec::new(), Rational::ONE);
        let (mut sides, mut ends) = (Interval::ZERO, Interval::ZERO);
        for (start, end) in &support.runs {
            // The unit of length is half the run.
            let unit = (end - start) >> 1u32;
            let growth = growth(axis, &support.coefficients, start, end);
            let at = |a| growth.iter().rfold(Interval::ZERO, |sum, &c| (sum + c) * a * a);
            let nodes_for =
                |a: f64| (f64::from(depth - 2) + at(Interval::point(a)).hi()) / (PI * a);
            let heights = (-80..8).map(|i| (f64::from(i) / 4.0).exp2());
            let a = heights.min_by(|a, b| nodes_for(*a).total_cmp(&nodes_for(*b))).unwrap_or(1.0);
            let nodes = nodes_for(a).ceil();
            if nodes > MOST_NODES {
                return Err(CubatureError::TooCostly);
            }
            let height = &unit * Rational::try_from(a).expect("a height is finite");
            reach = reach.max(start.abs().max(end.abs()) + height);

            let a = Interval::point(a);
            let decay = Interval::new(PI, PI.next_up()) * Interval::point(nodes) * a;
            sides = sides.max(two * (at(a) - decay).exp() / (Interval::ONE - (-decay).exp()));
            let patches = Interval::from(&(&unit / &support.resolution));
            ends += two * two * end_density * patches * a / (decay - at(a));
            let nodes = nodes as usize;
            runs.push(Run {
                start: start.clone(),
                step: (end - start) / Rational::from(nodes),
                nodes,
            });
        }
        Ok(Self { runs, reach, error: sides + ends + support.loss })
    }

    pub fn len(&self) -> usize {
        self.runs.iter().map(|run| run.nodes).sum()
    }

    /// Each node, with the step there.
    pub fn nodes(&self) -> impl Iterator<Item = (Rational, &Rational)> {
        self.runs.iter().flat_map(|Run { start, step, nodes }| {
            (0..*nodes).map(move |j| (start + ((step * Rational::from(2 * j + 1)) >> 1u32), step))
        })
    }

    /// An integer, and at each node ln step + `own` less that integer, within 2^−`bits`.
    pub fn log_weights(&self, own: &Univariate, bits: u64) -> (Integer, Vec<Rational>) {
        let log_steps = self.runs.iter().flat_map(|run| {
            let log = Enclosure::rational(&run.step, bits + 40).ln().expect("a step is positive");
            std::iter::repeat_n(Rational::try_from(log.lo()).expect("a finite log"), run.nodes)
        });
        let logs: Vec<_> =
            self.nodes().zip(log_steps).map(|((x, _), log)| own.at(&x) + log).collect();
        let top = logs.iter().max().expect("a grid has nodes").floor();
        let offset = Rational::from(&top);
        (top, logs.into_iter().map(|log| log - &offset).collect())
    }

    pub fn values(&self, factor: &Factor) -> Vec<Rational> {
        self.nodes().map(|(x, _)| factor.polynomial().at(&x)).collect()
    }
}

/// The coefficients of y², y⁴, … in G(y) ≥ Re p(x + iy) − p(x) = Σ (−1)ᵏ p⁽²ᵏ⁾(x) y²ᵏ/(2k)!.
fn growth(
    axis: &Axis,
    coefficients: &[Interval],
    start: &Rational,
    end: &Rational,
) -> Vec<Interval> {
    let degree = axis.factors.iter().map(Factor::degree).fold(axis.own.degree(), usize::max);
    let pieces = (degree as u64).max(8);
    let mut growth = vec![Interval::ZERO; degree / 2];
    let radius = (end - start) / Rational::from(2 * pieces);
    for piece in 0..pieces {
        let centre = start + &radius * Rational::from(2 * piece + 1);
        let place = (Interval::from(&centre), Interval::from(&radius));
        let mut form =
            Cell::new(axis.own.coefficients(), centre, radius.clone()).form(&Integer::ZERO);
        form.resize(degree + 1, Interval::ZERO);
        for (&c, factor) in coefficients.iter().zip(&axis.factors) {
            for (sum, term) in form.iter_mut().zip(factor.form(place.0, place.1)) {
                *sum += c * term;
            }
        }
        for order in 1..form.len() {
            let times = |(k, &c): (u64, &Interval)| c * Interval::from(k * pieces);
            form = (1..)
                .zip(&form[1..])
                .map(|term| times(term) / Interval::from(order as u64))
                .collect();
            if order % 2 == 0 {
                let range = form[0].widen(form[1..].iter().map(|c| c.abs()).sum::<Interval>().hi());
                let most = &mut growth[order / 2 - 1];
                *most = most.max(if order % 4 == 0 { range } else { -range });
            }
        }
    }
    growth.into_iter().map(|most| Interval::new(most.hi().min(f64::MAX), most.hi())).collect()
}
