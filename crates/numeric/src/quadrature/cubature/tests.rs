use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::*;
use crate::quadrature::integrate;

type Powers = Vec<(usize, u32)>;

/// exp(Σ terms − Σ xᵢ^`leading`), with each term's coefficient in quarters.
fn density(variables: usize, leading: u32, terms: &[(Powers, i32)]) -> Density {
    let terms = terms.iter().map(|(term, c)| (term.clone(), Rational::from(*c) >> 2u32));
    let walls = (0..variables).map(|v| (vec![(v, leading)], Rational::from(-1)));
    Density::new(
        &terms.chain(walls).map(|(term, c)| (Monomial::from_powers(term), c)).collect(),
        variables,
    )
}

fn random_terms(random: &mut Xoshiro256PlusPlus, variables: usize) -> Vec<(Powers, i32)> {
    let term = |_| {
        let first = random.random_range(0..variables);
        let mut near =
            || ((first + random.random_range(0..2)) % variables, random.random_range(0..2));
        (vec![(first, 1), near(), near()], random.random_range(-6..7))
    };
    (0..2 * variables).map(term).collect()
}

#[test]
fn one_variable_agrees_with_the_line_in_every_arithmetic() {
    let budget = Budget::unlimited();
    let p = [0, -2, 0, 1, 0, 0, 0, 8, -4].map(|c| Rational::from(c) >> 2u32);
    let line = integrate(&p, None, None, 14, 220, &budget).unwrap();
    let density = Density::new(&(0..).zip(p).map(|(k, c)| (Monomial::power(0, k), c)).collect(), 1);
    let monomials: Vec<_> = (0..=14).map(|k| Monomial::power(0, k)).collect();
    for bits in [3, 10, 30, 80, 200] {
        let found = density.integrate(&monomials, bits, &budget).unwrap();
        assert!(found.log_z.intersect(&line.log_mass).is_some(), "{bits} bits");
        assert!(found.log_z.width() <= Rational::from(1) >> bits, "{bits} bits: {}", found.log_z);
        assert!(found.moments.iter().zip(&line.moments).all(|(a, b)| a.intersect(b).is_some()));
    }
}

#[test]
fn random_graphs_integrate_by_parts() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(3);
    for (variables, bits) in [(2, 100), (2, 70), (3, 30), (3, 5), (5, 20), (7, 12)] {
        let mut terms = random_terms(&mut random, variables);
        let density = density(variables, 4, &terms);
        // E[x_far · ∂(x₀ exp p)/∂x₀] = 0, and the derivative multiplies each term by its power of x₀.
        terms.extend([(vec![(0, 4)], -4), (vec![], 4)]);
        let far = (variables / 2, 2);
        let monomials: Vec<_> = terms
            .iter()
            .map(|(term, _)| Monomial::from_powers([&term[..], &[far]].concat()))
            .collect();
        let found = density.integrate(&monomials, bits, &Budget::unlimited()).unwrap();
        let mut sum = Enclosure::exact(0, 200);
        for ((term, c), moment) in terms.iter().zip(&found.moments) {
            let power = term.iter().filter(|part| part.0 == 0).map(|part| part.1 as i32).sum();
            sum = sum + Enclosure::exact(c * if term.is_empty() { 1 } else { power }, 200) * moment;
        }
        assert!(sum.contains_zero(), "{variables} variables: {sum}");
        assert!(sum.width() <= Rational::from(1 << 20) >> bits, "{variables} variables: {sum}");
        let coarse = density.integrate(&[], 3, &Budget::unlimited()).unwrap();
        assert!(coarse.log_z.intersect(&found.log_z).is_some());
    }
}

#[test]
fn the_way_back_gives_the_same_moments() {
    let (mut random, budget) = (Xoshiro256PlusPlus::seed_from_u64(6), Budget::unlimited());
    for (variables, bits) in [(1, 30), (2, 60), (3, 30), (6, 3), (9, 28)] {
        let density = density(variables, 4, &random_terms(&mut random, variables));
        let powers = |k| (0..variables).map(move |v| Monomial::power(v, k));
        let monomials: Vec<_> = powers(1).chain(powers(2)).collect();
        let truth = density.integrate(&monomials, bits.max(32), &budget).unwrap().moments;
        for (mean, truth) in density.moments(2, bits, &budget).unwrap().iter().zip(truth) {
            assert!(mean.intersect(&truth).is_some() && mean.width() < Rational::from(16) >> bits);
        }
    }
}

/// E ∂p/∂x₀ = 0, where the mass is a few specks far from the origin.
#[test]
fn finds_distant_peaks() {
    let terms = [(vec![(0, 3), (1, 4)], 44), (vec![(0, 6), (1, 1)], -9), (vec![(0, 1)], 8)];
    let monomials = [vec![(0, 2), (1, 4)], vec![(0, 5), (1, 1)], vec![], vec![(0, 7)]];
    let monomials = monomials.map(Monomial::from_powers);
    let found = density(2, 8, &terms).integrate(&monomials, 70, &Budget::unlimited()).unwrap();
    let slopes = [3 * 44, 6 * -9, 8, 8 * -4].map(|c| Enclosure::exact(c, 200));
    let sum = slopes.iter().zip(&found.moments).map(|(c, m)| c * m).reduce(|a, b| a + b).unwrap();
    assert!(sum.contains_zero() && sum.width() < 1e-10, "{sum}");
}

#[test]
fn draws_have_the_certified_moments() {
    const DRAWS: usize = 30_000;
    let mut random = Xoshiro256PlusPlus::seed_from_u64(4);
    let density = density(3, 4, &[(vec![(0, 1), (1, 1)], 9), (vec![(1, 2), (2, 1)], -5)]);
    let monomials = [vec![(2, 1)], vec![(0, 1), (1, 1)], vec![(0, 2), (2, 1)], vec![(1, 4)]]
        .map(Monomial::from_powers);
    let truth = density.integrate(&monomials, 24, &Budget::unlimited()).unwrap();
    let sampler = density.sampler(&Budget::unlimited()).unwrap();
    assert!(sampler.total_variation() < 1e-8);
    let mut draws = vec![0.0; 3 * DRAWS];
    sampler.fill(&mut random, &mut draws);
    for (monomial, truth) in monomials.iter().zip(truth.moments) {
        let at = |x: &[f64]| monomial.powers().map(|(v, k)| x[v].powi(k as i32)).product::<f64>();
        let errors = draws.chunks(3).map(|x| at(x) - truth.approximate());
        let (sum, squares) = errors.fold((0.0, 0.0), |(a, b), e| (a + e, b + e * e));
        assert!(sum.abs() < 4.0 * f64::sqrt(squares), "{monomial:?}");
    }
}

/// For p = −Σ xᵢ² + c·Σ xᵢxᵢ₊₁ the mass is √(πⁿ/Dₙ), where Dₙ = Dₙ₋₁ − c²Dₙ₋₂/4.
#[test]
fn gaussian_chains_have_their_closed_form() {
    for (variables, quarters) in [(2, 7), (3, -5), (40, 3)] {
        let links = Vec::from_iter((1..variables).map(|v| (vec![(v - 1, 1), (v, 1)], quarters)));
        let found = density(variables, 2, &links).integrate(&[], 24, &Budget::unlimited()).unwrap();
        let coupling = Rational::from(quarters * quarters) >> 6u32;
        let next = |(a, b): (Rational, Rational), _| (b.clone(), b - &coupling * a);
        let determinant = (1..variables).fold((1.into(), 1.into()), next).1;
        let square = Enclosure::pi(99).pow(variables as u64) / Enclosure::exact(determinant, 99);
        let truth = square.sqrt().unwrap().ln().unwrap();
        assert!(found.log_z.intersect(&truth).is_some() && found.log_z.width() < 1e-6);
    }
}

/// For p = −Σ xᵢ² − 2r·Σ xᵢxⱼ over the pairs of three variables, the mass is √(π³/D) with
/// D = (1 − r)²(1 + 2r) if −1/2 < r < 1, and infinite otherwise. No diagonal dominates at r = 3/4.
#[test]
fn a_gaussian_is_integrated_exactly_when_it_is_definite() {
    let cycle = |variables: usize, quarters| {
        let link = |v| (vec![(v, 1), ((v + 1) % variables, 1)], quarters);
        let links = Vec::from_iter((0..variables).map(link));
        density(variables, 2, &links).integrate(&[], 12, &Budget::unlimited())
    };
    let square = Enclosure::pi(99).pow(3) / Enclosure::exact(Rational::from_signeds(5, 32), 99);
    let truth = square.sqrt().unwrap().ln().unwrap();
    assert!(cycle(3, -6).unwrap().log_z.intersect(&truth).is_some());
    // In a longer cycle, only an entry that is filled in shows the flat or rising direction.
    for (variables, quarters) in [(3, -8), (3, -9), (3, 4), (3, 6), (4, -4), (5, -5)] {
        assert_eq!(cycle(variables, quarters).err(), Some(CubatureError::Unconfined));
    }
}

/// Σ E xᵢ·∂p/∂xᵢ = −n, where the shared terms have a higher degree than the own terms.
#[test]
fn terms_of_a_high_degree_are_allowed_where_they_cannot_win() {
    let falling = (2, vec![(vec![(0, 2), (1, 2)], -3), (vec![(0, 1), (1, 1)], 2)]);
    let outweighed = (4, vec![(vec![(0, 3), (1, 1)], 3), (vec![(0, 1), (1, 2)], -9)]);
    for (leading, mut terms) in [falling, outweighed] {
        let density = density(2, leading, &terms);
        terms.extend([0, 1].map(|v| (vec![(v, leading)], -4)));
        let monomials = Vec::from_iter(terms.iter().map(|t| Monomial::from_powers(t.0.clone())));
        let moments = density.integrate(&monomials, 30, &Budget::unlimited()).unwrap().moments;
        let mut sum = Enclosure::exact(2 * 4, 99);
        for ((monomial, (_, c)), moment) in monomials.iter().zip(&terms).zip(moments) {
            sum = sum + Enclosure::exact(c * monomial.degree() as i32, 99) * moment;
        }
        assert!(sum.contains_zero() && sum.width() < 1e-3, "{sum}");
    }
}

#[test]
fn a_steep_wall_is_within_reach() {
    let budget = Budget::unlimited().with_steps(20_000_000);
    let moments = density(1, 42, &[]).integrate(&[Monomial::power(0, 42)], 30, &budget);
    assert!(moments.unwrap().moments[0].contains(&Rational::from_signeds(1, 42)));
}

#[test]
fn refuses_what_it_cannot_bound() {
    let error = |density: Density, budget| density.integrate(&[], 20, &budget).err();
    let open = density(2, 2, &[(vec![(0, 1), (1, 1)], 8)]);
    assert_eq!(error(open, Budget::unlimited()), Some(CubatureError::Unconfined));
    let pairs: Vec<_> = (0..36).map(|k| (vec![(k / 6, 1), (k % 6, 1)], 1)).collect();
    let few_steps = Budget::unlimited().with_steps(10_000_000);
    assert_eq!(error(density(6, 4, &pairs), few_steps), Some(CubatureError::TooCostly));
    let no_time = Budget::unlimited().with_timeout(std::time::Duration::ZERO);
    assert_eq!(error(density(1, 4, &[]), no_time), Some(Limit::Time.into()));
    let nothing = density(0, 4, &[(vec![], 4)]).integrate(&[], 20, &Budget::unlimited());
    assert!(nothing.unwrap().log_z.contains(&Rational::from(1)));
}
