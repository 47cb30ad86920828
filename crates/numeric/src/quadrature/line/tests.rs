use malachite::base::num::arithmetic::traits::Pow;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::*;
use crate::number::parse_rational;
use crate::quadrature::Well;
use crate::univariate::Univariate;

fn number(text: &str) -> Rational {
    parse_rational(text).unwrap()
}

fn whole_line(p: &[Rational], highest_moment: usize, bits: u64) -> Integral {
    integrate(p, None, None, highest_moment, bits, &Budget::unlimited()).unwrap()
}

#[track_caller]
fn assert_tight(found: &Enclosure, truth: &Enclosure, width: &Rational) {
    assert!(found.intersect(truth).is_some(), "{found} misses {truth}");
    assert!(found.width() <= *width, "{found} is too wide");
}

#[test]
fn the_exponential_agrees_with_the_library() {
    for x in ["0", "1", "-1e-30", "-22/7", "-4000.1", "1e5"].map(number) {
        let ratio = series::exp(&x, 140) / Enclosure::rational(&x, 300).exp();
        assert_tight(&ratio, &Enclosure::exact(1, 300), &(Rational::ONE >> 140u32));
    }
}

#[test]
fn gaussians_of_any_width_and_place() {
    let cases = [("1", "0"), ("1e-40", "1/3"), ("1e300", "-22/7"), ("7e9", "1e30"), ("3", "-1e-9")];
    for (steepness, mean) in cases {
        let (a, mean) = (number(steepness), number(mean));
        let p = [-&a * &mean * &mean, (&a * &mean) << 1, -&a];
        let found = whole_line(&p, 2, 100);
        let square = Enclosure::pi(300) / Enclosure::rational(&a, 300);
        assert_tight(&found.log_mass, &square.sqrt().unwrap().ln().unwrap(), &number("1e-30"));
        let second = &mean * &mean + number("1/2") / a;
        assert!(found.moments[1].contains(&mean));
        let width = &second * number("1e-30");
        assert_tight(&found.moments[2], &Enclosure::rational(&second, 300), &width);
    }
}

#[test]
fn exponentials_peak_at_their_limit() {
    for rate in ["1e-20", "-1", "5/3", "-1e50"].map(number) {
        let zero = Some(&Rational::ZERO);
        let (from, to) = if rate > 0 { (zero, None) } else { (None, zero) };
        let found = integrate(&[number("0"), -&rate], from, to, 12, 64, &Budget::unlimited());
        let truth = Enclosure::exact(Rational::from(479_001_600) / rate.pow(12u64), 200);
        let width = Rational::try_from(truth.hi()).unwrap() >> 62u32;
        assert_tight(&found.unwrap().moments[12], &truth, &width);
    }
}

/// Integrating (uʲ exp p)′ gives E[j uʲ⁻¹ + uʲ p′] = 0, and a coarse run must contain a fine one.
#[test]
fn random_polynomials_integrate_by_parts() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    for _ in 0..60 {
        let degree = 2 * random.random_range(1..5);
        let mut coefficient = || {
            Rational::from_signeds(random.random_range(-99..99), 7) << random.random_range(-9..9)
        };
        let mut p: Vec<_> = (0..degree).map(|_| coefficient()).collect();
        p.push(number("-1/3"));
        let (coarse, fine) = (whole_line(&p, degree + 1, 1), whole_line(&p, degree + 1, 80));
        assert_tight(&fine.log_mass, &coarse.log_mass, &number("1e-24"));
        assert!(coarse.moments.iter().zip(&fine.moments).all(|(a, b)| a.intersect(b).is_some()));
        for j in 1..3 {
            let term = |k: usize| Enclosure::exact(&p[k] * Rational::from(k), 200);
            let start = Enclosure::exact(j, 200) * &fine.moments[j - 1];
            let sum = (1..=degree).fold(start, |sum, k| sum + term(k) * &fine.moments[j + k - 1]);
            assert!(sum.contains_zero());
        }
    }
}

/// The energy t⁸ + β(1−t²)² + s(u − u²/2).
fn double_well(beta: &str, tilt: &str) -> Well {
    let base = Univariate::from_integers(&[1, 8, 28, 56, 70, 56, 28, 8, 1]);
    let well = Univariate::from_integers(&[0, 0, 4, 4, 1]).scaled(&number(beta));
    let tilt = Univariate::from_integers(&[0, 2, -1]).scaled(&(number(tilt) >> 1u32));
    Well::new(&(&(&base + &well) + &tilt))
}

#[test]
fn wells_of_any_depth_and_tilt_are_tight() {
    for beta in ["1e-6", "1", "151", "4609005", "1e40", "1e300"] {
        for tilt in ["0", "5376", "1e9", "1e310"] {
            let well = double_well(beta, tilt);
            let found = well.integrate(12, 64, &Budget::unlimited()).unwrap();
            assert!(found.log_mass.width() <= number("1e-19"), "β = {beta}, s = {tilt}");
            let last = &found.moments[12];
            assert!((last / last).width() <= number("1e-18"), "β = {beta}, s = {tilt}");
        }
    }
}

#[test]
fn a_cut_well_and_its_two_sides_make_the_whole() {
    let (well, radius, budget) = (double_well("30", "0"), number("1/7"), Budget::unlimited());
    let mass = |from: &Rational, to| {
        integrate(well.exponent(), Some(from), to, 0, 90, &budget).unwrap().log_mass
    };
    let left = -&radius;
    let sides = mass(&number("-1"), Some(&left)).ln_add_exp(&mass(&radius, None));
    let middle = well.clone().cut(&radius).integrate(0, 90, &budget).unwrap().log_mass;
    assert_tight(&sides.ln_add_exp(&middle), &mass(&number("-1"), None), &number("1e-26"));
}

#[test]
fn draws_follow_the_certified_distribution() {
    const DRAWS: usize = 200_000;
    let (mut random, budget) = (Xoshiro256PlusPlus::seed_from_u64(5), Budget::unlimited());
    for (beta, tilt) in [("1/2", "0"), ("1e7", "1e5"), ("3", "40"), ("1e200", "0")] {
        let well = double_well(beta, tilt);
        let sampler = well.sampler(&budget).unwrap();
        assert!(sampler.total_variation() < 1e-15);
        let mut draws: Vec<_> = (0..DRAWS).map(|_| sampler.draw(&mut random)).collect();
        draws.sort_by(f64::total_cmp);
        let mass =
            |to| integrate(well.exponent(), Some(&number("-1")), to, 0, 30, &budget).unwrap();
        let cuts = [20, 1_000, 30_000, 100_000, 150_000, 199_000, 199_980]
            .map(|rank| (rank as f64, Rational::try_from(draws[rank]).unwrap()));
        for (rank, cut) in &cuts {
            let share = (mass(Some(cut)).log_mass - mass(None).log_mass).exp().approximate();
            let expected = share * DRAWS as f64;
            assert!(
                (expected - rank).abs() < 4.0 * (expected * (1.0 - share)).sqrt(),
                "β = {beta}"
            );
        }
    }
}

#[test]
fn the_checker_replays_the_panels() {
    for (beta, tilt) in [("1/3", "0"), ("1e7", "0"), ("1e7", "5376"), ("1e30", "0")] {
        let well = double_well(beta, tilt);
        let certificate = well.integrate(4, 64, &Budget::unlimited()).unwrap().certificate();
        let certificate = orthant_checker::certificate::Certificate::Integral(certificate.unwrap());
        orthant_checker::verify(&certificate).unwrap();
    }
}

#[test]
fn refuses_what_has_no_logarithm() {
    let (zero, one, budget) = (Some(&Rational::ZERO), Some(&Rational::ONE), Budget::unlimited());
    let error = |p: &[i32], from, to, budget| {
        let p: Vec<_> = p.iter().map(|&c| Rational::from(c)).collect();
        integrate(&p, from, to, 0, 64, budget).err()
    };
    assert_eq!(error(&[-1, 0], one, None, &budget), Some(IntegralError::Divergent));
    assert_eq!(error(&[0, 0, 0, -1], None, one, &budget), Some(IntegralError::Divergent));
    assert_eq!(error(&[0, 0, 0, 1], None, one, &budget), None);
    assert_eq!(error(&[], zero, one, &budget), None);
    assert_eq!(error(&[0, 1], one, one, &budget), Some(IntegralError::EmptyRange));
    let starved = budget.with_steps(50);
    assert_eq!(error(&[0, 0, -1], None, None, &starved), Some(Limit::Steps.into()));
}
