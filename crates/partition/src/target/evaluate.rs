//! The energy and its gradient in plain floats, with one point in each lane of a vector.

use std::array::from_fn;
use std::collections::BTreeMap;

use rayon::prelude::*;

use crate::field::padded_clauses;
use crate::reduction::Setting;
use orthant_cnf::{Formula, Var};
use orthant_numeric::number::{Interval, vectorized};
use orthant_numeric::poly::Polynomial;
use orthant_numeric::univariate::{Univariate, horner_lanes};

/// The points that go through the terms together.
const LANES: usize = 8;
/// A thread takes at least this many visits of a vector to a term or a variable: about 0.1 ms.
const VISITS_PER_TASK: usize = 1 << 15;

pub(super) struct Evaluator {
    variables: usize,
    form: Form,
}

enum Form {
    Clauses(Clauses),
    Monomials(Monomials),
}

/// A formula's energy, in the distances from ±1, so that narrow wells lose no digits.
struct Clauses {
    /// b + βg at |x| = 1 + u.
    own: WithSlope,
    /// φ(1 + u).
    literal: WithSlope,
    alpha: f64,
    clauses: Vec<[u32; 3]>,
}

/// The coefficients of a polynomial and of its derivative.
struct WithSlope {
    value: Vec<f64>,
    slope: Vec<f64>,
}

/// Any polynomial, as products of the entries of a table of powers.
struct Monomials {
    /// Each distinct power: a variable and a positive exponent.
    powers: Vec<(usize, u32)>,
    /// Each coefficient, with places in `powers`.
    terms: Vec<(f64, Vec<usize>)>,
}

/// The space for one vector of points.
#[derive(Default)]
struct Scratch<const N: usize> {
    point: Vec<[f64; N]>,
    /// Of the energy.
    gradient: Vec<[f64; N]>,
    /// The value of each literal or power, and the derivative of the energy by it.
    factors: Vec<[f64; N]>,
    pulls: Vec<[f64; N]>,
    partial_products: Vec<[f64; N]>,
}

impl WithSlope {
    fn of(polynomial: &Univariate) -> Self {
        Self { value: polynomial.to_floats(), slope: polynomial.derivative().to_floats() }
    }
}

impl Evaluator {
    pub fn of_formula(formula: &Formula, setting: &Setting) -> Self {
        let form = Form::Clauses(Clauses {
            own: WithSlope::of(&setting.centred_energy()),
            literal: WithSlope::of(&setting.reduction().centred().near),
            alpha: Interval::from(setting.alpha()).mid(),
            clauses: padded_clauses(formula),
        });
        Self { variables: formula.variables(), form }
    }

    pub fn of_energy(energy: &Polynomial) -> Self {
        let mut places = BTreeMap::new();
        let mut powers = Vec::new();
        let mut place = |power| {
            *places.entry(power).or_insert_with(|| {
                powers.push(power);
                powers.len() - 1
            })
        };
        let terms = energy.terms().map(|(monomial, c)| {
            (Interval::from(c).mid(), monomial.powers().map(&mut place).collect())
        });
        let terms = terms.collect();
        Self { variables: energy.variables(), form: Form::Monomials(Monomials { powers, terms }) }
    }

    /// Writes minus the energy of each point, and its gradient if there is a place for it.
    pub fn run(&self, points: &[f64], logs: &mut [f64], gradients: Option<&mut [f64]>) {
        let terms = match &self.form {
            Form::Clauses(form) => form.clauses.len(),
            Form::Monomials(form) => form.terms.len(),
        };
        let task = LANES * VISITS_PER_TASK.div_ceil(1 + self.variables + terms);
        let run = |((points, logs), gradients)| {
            vectorized(
                #[inline(always)]
                || self.run_in_lanes::<LANES>(points, logs, gradients),
            );
        };
        match logs.len() {
            0 => {}
            1 => self.run_in_lanes::<1>(points, logs, gradients),
            count if count <= task => run(((points, logs), gradients)),
            _ => {
                let values = task * self.variables;
                let mut gradients = gradients.map(|all| all.chunks_mut(values));
                let gradients = std::iter::repeat_with(|| gradients.as_mut()?.next());
                let tasks = points.chunks(values).zip(logs.chunks_mut(task)).zip(gradients);
                Vec::from_iter(tasks).into_par_iter().for_each(run);
            }
        }
    }

    #[inline(always)]
    fn run_in_lanes<const N: usize>(
        &self,
        points: &[f64],
        logs: &mut [f64],
        mut gradients: Option<&mut [f64]>,
    ) {
        let n = self.variables;
        let mut scratch = Scratch::<N> { point: vec![[0.0; N]; n], ..Scratch::default() };
        for (block, logs) in logs.chunks_mut(N).enumerate() {
            let start = block * N * n;
            for (lane, point) in points[start..].chunks_exact(n).take(N).enumerate() {
                scratch.point.iter_mut().zip(point).for_each(|(lanes, &x)| lanes[lane] = x);
            }
            let energy = match (&self.form, &gradients) {
                (Form::Clauses(form), None) => form.energy::<N, false>(&mut scratch),
                (Form::Clauses(form), Some(_)) => form.energy::<N, true>(&mut scratch),
                (Form::Monomials(form), None) => form.energy::<N, false>(&mut scratch),
                (Form::Monomials(form), Some(_)) => form.energy::<N, true>(&mut scratch),
            };
            logs.iter_mut().zip(energy).for_each(|(log, energy)| *log = -energy);
            if let Some(gradients) = &mut gradients {
                for (lane, gradient) in gradients[start..].chunks_exact_mut(n).take(N).enumerate() {
                    gradient
                        .iter_mut()
                        .zip(&scratch.gradient)
                        .for_each(|(slope, lanes)| *slope = -lanes[lane]);
                }
            }
        }
    }
}

#[inline(always)]
fn product<const N: usize>(a: &[f64; N], b: &[f64; N]) -> [f64; N] {
    from_fn(|lane| a[lane] * b[lane])
}

#[inline(always)]
fn add<const N: usize>(sum: &mut [f64; N], term: &[f64; N]) {
    *sum = from_fn(|lane| sum[lane] + term[lane]);
}

impl<const N: usize> Scratch<N> {
    /// Makes room for `factors`, and sets the derivatives to zero.
    #[inline(always)]
    fn reset<const GRADIENT: bool>(&mut self, factors: usize) {
        self.factors.resize(factors, [1.0; N]);
        if GRADIENT {
            for (sums, len) in [(&mut self.pulls, factors), (&mut self.gradient, self.point.len())]
            {
                sums.clear();
                sums.resize(len, [0.0; N]);
            }
        }
    }
}

impl Clauses {
    #[inline(always)]
    fn energy<const N: usize, const GRADIENT: bool>(&self, scratch: &mut Scratch<N>) -> [f64; N] {
        // The last factor pads short clauses, and stays 1.
        scratch.reset::<GRADIENT>(2 * scratch.point.len() + 1);
        let Scratch { point, gradient, factors, pulls, .. } = scratch;
        let literals = |variable| {
            [(true, 1.0), (false, -1.0)]
                .map(|(value, sign)| (Var::new(variable).lit(value).index(), sign))
        };
        let mut own = [0.0; N];
        for (variable, x) in point.iter().enumerate() {
            add(&mut own, &horner_lanes(&self.own.value, &from_fn(|l| x[l].abs() - 1.0)));
            for (index, sign) in literals(variable) {
                factors[index] = horner_lanes(&self.literal.value, &from_fn(|l| sign * x[l] - 1.0));
            }
        }
        let mut clauses = [0.0; N];
        for &[a, b, c] in &self.clauses {
            let [a, b, c] = [a as usize, b as usize, c as usize];
            let (first, second, third) = (factors[a], factors[b], factors[c]);
            let first_two = product(&first, &second);
            add(&mut clauses, &product(&first_two, &third));
            if GRADIENT {
                add(&mut pulls[a], &product(&second, &third));
                add(&mut pulls[b], &product(&first, &third));
                add(&mut pulls[c], &first_two);
            }
        }
        if GRADIENT {
            for (variable, (x, sum)) in point.iter().zip(gradient).enumerate() {
                let outward: [f64; N] =
                    horner_lanes(&self.own.slope, &from_fn(|l| x[l].abs() - 1.0));
                *sum = from_fn(|l| if x[l] < 0.0 { -outward[l] } else { outward[l] });
                for (index, sign) in literals(variable) {
                    let slope: [f64; N] =
                        horner_lanes(&self.literal.slope, &from_fn(|l| sign * x[l] - 1.0));
                    add(sum, &from_fn(|l| sign * self.alpha * pulls[index][l] * slope[l]));
                }
            }
        }
        from_fn(|lane| own[lane] + self.alpha * clauses[lane])
    }
}

impl Monomials {
    #[inline(always)]
    fn energy<const N: usize, const GRADIENT: bool>(&self, scratch: &mut Scratch<N>) -> [f64; N] {
        scratch.reset::<GRADIENT>(self.powers.len());
        let Scratch { point, gradient, factors, pulls, partial_products } = scratch;
        for (factor, &(variable, exponent)) in factors.iter_mut().zip(&self.powers) {
            *factor = power(&point[variable], exponent);
        }
        let mut energy = [0.0; N];
        for (coefficient, places) in &self.terms {
            let mut before = [*coefficient; N];
            partial_products.clear();
            for &place in places {
                if GRADIENT {
                    partial_products.push(before);
                }
                before = product(&before, &factors[place]);
            }
            add(&mut energy, &before);
            // Each power is pulled by the product of those before it and those after it.
            let mut after = [1.0; N];
            for (&place, before) in places.iter().zip(&*partial_products).rev() {
                add(&mut pulls[place], &product(before, &after));
                after = product(&after, &factors[place]);
            }
        }
        for (pull, &(variable, exponent)) in pulls.iter().zip(&self.powers) {
            let lower = power(&point[variable], exponent - 1);
            add(&mut gradient[variable], &from_fn(|l| f64::from(exponent) * lower[l] * pull[l]));
        }
        energy
    }
}

#[inline(always)]
fn power<const N: usize>(x: &[f64; N], exponent: u32) -> [f64; N] {
    let mut power = [1.0; N];
    for _ in 0..exponent {
        power = product(&power, x);
    }
    power
}
