//! The paper's story in small: a formula hides in a density whose partition function is hard to
//! compute, and score matching still learns that density, and so the formula, from samples.
//!
//!     cargo run --release --example learn_clauses

use std::error::Error;

use orthant::budget::Budget;
use orthant::cnf::Formula;
use orthant::family::{Family, FitOptions, fit};
use orthant::io::table::Table;
use orthant::number::{Interval, Rational};
use orthant::poly::Polynomial;
use orthant::reduction::{Expansion, FAMILY_DEGREE, Parameters};
use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;

const VARIABLES: usize = 4;
const CLAUSES: [[i32; 3]; 4] = [[-1, 2, 3], [1, -2, 3], [-2, -3, 4], [2, -3, -4]];
/// At the paper's own α and β the samples would sit on the models, and say nothing of the rest.
const ALPHA: f64 = 0.125;
const BETA: u32 = 1;
const SAMPLES: usize = 1_000_000;

/// Rows drawn from the density proportional to exp(−F_C(x) − Σ xᵢ⁸).
fn draw(formula: &Formula, budget: &Budget) -> Result<Vec<f64>, Box<dyn Error>> {
    let parameters = Parameters::new(Rational::try_from(ALPHA).expect("α is finite"), BETA);
    let theta = Expansion::new(formula, &parameters, budget)?.theta().collect();
    let member = Family::new(VARIABLES, FAMILY_DEGREE)?.member(&theta)?;
    let mut rows = vec![0.0; SAMPLES * VARIABLES];
    member.density().sampler(budget)?.fill(&mut Xoshiro256PlusPlus::seed_from_u64(1), &mut rows);
    Ok(rows)
}

/// How many copies of `clause` there are in θ·T = `theta`.
///
/// A clause adds −α·Π(xᵢ − sᵢ)², where sᵢ are its signs. The difference (f(s) − 4f(0) + 3f(−s))/8
/// takes (x − s)² to 1, and both (x + s)² and constants to 0. So taking it in each of the clause's
/// variables removes every other term.
fn copies(theta: &Polynomial, clause: &[i32], point: &mut [Rational]) -> f64 {
    let Some((literal, rest)) = clause.split_first() else {
        return Interval::from(&theta.evaluate(point)).mid() / -ALPHA;
    };
    let term = |(step, weight): (i32, f64)| {
        point[literal.unsigned_abs() as usize - 1] = (step * literal.signum()).into();
        weight * copies(theta, rest, point)
    };
    [(1, 1.0), (0, -4.0), (-1, 3.0)].map(term).iter().sum::<f64>() / 8.0
}

fn every_clause() -> impl Iterator<Item = [i32; 3]> {
    let above = |literal: i32| (literal.abs() + 1..=VARIABLES as i32).flat_map(|var| [-var, var]);
    above(0).flat_map(move |a| above(a).flat_map(move |b| above(b).map(move |c| [a, b, c])))
}

fn main() -> Result<(), Box<dyn Error>> {
    let budget = Budget::unlimited();
    let rows = draw(&Formula::from_dimacs(VARIABLES, CLAUSES), &budget)?;
    let options = FitOptions { errors: false, ..FitOptions::new(FAMILY_DEGREE) };
    let estimate = fit(&Table::from_rows(&rows, VARIABLES), &options, &budget)?;
    println!("Fitted {} coefficients to {SAMPLES} samples.", estimate.theta.len());

    let member = estimate.member();
    let weight =
        |clause: [i32; 3]| copies(member.theta(), &clause, &mut [0; VARIABLES].map(Into::into));
    let weighed = every_clause().map(|clause| (clause, weight(clause)));
    let (found, others): (Vec<_>, Vec<_>) = weighed.partition(|&(_, copies)| copies > 0.5);
    for (clause, copies) in &found {
        println!("{:14} weight {copies:.2}", format!("{clause:?}"));
    }
    let largest = others.iter().map(|(_, copies)| copies.abs()).fold(0.0, f64::max);
    println!("The other {} clauses have weights within {largest:.2} of 0.", others.len());
    assert!(found.iter().map(|(clause, _)| *clause).eq(CLAUSES), "the formula was not recovered");
    Ok(())
}
