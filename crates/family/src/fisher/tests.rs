use super::*;
use crate::linalg::tests::{eigenvalues, largest_ratio};
use crate::linalg::{Factored, symmetric};
use crate::{Family, parse_polynomial};
use orthant_numeric::poly::Polynomial;

fn member(vars: usize, degree: u32, theta: &str) -> Member {
    Family::new(vars, degree).unwrap().member(&parse_polynomial(theta).unwrap()).unwrap()
}

fn fisher(member: &Member) -> Fisher {
    Fisher::new(member, 1e-8, &Budget::unlimited()).unwrap()
}

/// The headlines in floats, from the definitions and a plain grid on the plane.
fn by_definition(member: &Member, statistics: &[Monomial]) -> [f64; 6] {
    let in_floats = |f: &Polynomial| -> Vec<_> {
        let term = |(m, c): (&Monomial, _)| (m.exponent(0), m.exponent(1), Interval::from(c).mid());
        f.terms().map(term).collect()
    };
    let grid: Vec<_> = (-30..=30).map(|k| f64::from(k) / 10.0).collect();
    let points: Vec<_> = grid.iter().flat_map(|&x| grid.iter().map(move |&y| (x, y))).collect();
    let values = |f: Polynomial| -> Vec<f64> {
        let terms = in_floats(&f);
        let at = |&(x, y): &(f64, f64)| {
            terms.iter().map(|&(a, b, c)| c * x.powi(a as i32) * y.powi(b as i32)).sum()
        };
        points.iter().map(at).collect()
    };
    let log_p = member.exponent();
    let weights: Vec<_> = values(log_p.clone()).into_iter().map(f64::exp).collect();
    let total: f64 = weights.iter().sum();
    let mean = |f: &[f64], g: &[f64]| {
        f.iter().zip(g).zip(&weights).map(|((f, g), w)| f * g * w).sum::<f64>() / total
    };
    let gram = |of: &dyn Fn(Polynomial) -> Polynomial, centred: bool| {
        let all: Vec<_> =
            statistics.iter().map(|m| values(of(Polynomial::term(m.clone(), 1)))).collect();
        let centre = |j: usize| if centred { mean(&all[j], &vec![1.0; points.len()]) } else { 0.0 };
        symmetric(all.len(), |j, k| mean(&all[j], &all[k]) - centre(j) * centre(k))
    };
    let score =
        |t: &Polynomial, i| t.derivative(i).derivative(i) + t.derivative(i) * log_p.derivative(i);
    let f = gram(&|t| t, true);
    let a = gram(&|t| t.derivative(0), false) + gram(&|t| t.derivative(1), false);
    let poincare = largest_ratio(f.clone(), a.clone());
    let a = Factored::new(a).unwrap();
    let gamma = a.solve(a.solve(gram(&|t| score(&t, 0) + score(&t, 1), false)).reversed_axes());
    let [of_f, of_gamma] = [f, gamma].map(eigenvalues);
    let last = statistics.len() - 1;
    let inverse_trace = of_f.iter().map(|x| x.recip()).sum();
    [of_f[0], of_f[last], poincare, of_gamma[last], inverse_trace, of_gamma.iter().sum()]
}

#[test]
fn agrees_with_the_definitions_on_a_grid() {
    for member in [member(2, 3, "0"), member(2, 3, "x1^2*x2/2 - x1*x2 + x2"), member(2, 1, "x1/3")]
    {
        let fisher = fisher(&member);
        assert_eq!(fisher.shortfall, None);
        let tolerance = if member.family().degree() == 1 { 1e-2 } else { 1e-9 };
        for (enclosed, plain) in
            fisher.spectrum.headlines().iter().zip(by_definition(&member, &fisher.statistics))
        {
            assert!(enclosed.widen(tolerance * plain).contains(plain), "{enclosed:?} and {plain}");
        }
    }
}

#[test]
fn precision_rises_for_a_narrow_peak_far_from_the_origin() {
    let fisher = fisher(&member(1, 7, "4*x1^7"));
    assert!(fisher.relative_width() < 1e-8);
    assert!(fisher.spectrum.lambda_max.lo() / fisher.spectrum.lambda_min.hi() > 1e25);
}

#[test]
fn starved_budgets_give_wider_enclosures_or_none() {
    let member = member(2, 3, "30*x1^3 + x1*x2");
    let (full, mut some_fell_short) = (fisher(&member), false);
    for steps in (8..30).map(|power| 1 << power) {
        let Ok(starved) = Fisher::new(&member, 1e-8, &Budget::unlimited().with_steps(steps)) else {
            continue;
        };
        some_fell_short |= starved.shortfall.is_some();
        for (wide, narrow) in starved.spectrum.headlines().iter().zip(full.spectrum.headlines()) {
            assert!(wide.intersect(narrow).is_some());
        }
        if starved.shortfall.is_none() {
            break;
        }
    }
    assert!(some_fell_short);
}

#[test]
fn equation_two_as_printed_does_not_converge_to_theta() {
    // At θ = 0 the density is exp(−x⁴), and the limit is (0, −1/(2·E x²), 0).
    let fisher = fisher(&member(1, 3, "0"));
    let square = fisher.moments.get(&Monomial::power(0, 2)).to_interval();
    let limit = fisher.spectrum.equation_two[1];
    assert!(limit.hi() < -1.47 && limit.intersect(Interval::point(-0.5) / square).is_some());
}

#[test]
fn a_logarithm_near_zero_keeps_its_relative_width() {
    let log_z = fisher(&member(1, 3, "-2.7186*x1^2")).moments.log_z.to_interval().abs();
    assert!(log_z.hi() < 1e-4 && relative_width(log_z) < 1e-8, "{log_z:?}");
}
