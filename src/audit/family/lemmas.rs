//! Each statement as inequalities between certified quantities.

use malachite::base::num::arithmetic::traits::Pow;

use super::inequality::{Inequality, conjunction};
use crate::audit::{Claim, Verdict};
use orthant_family::{Family, Fisher};
use orthant_numeric::number::{Enclosure, Interval, Rational};
use orthant_numeric::poly::{Monomial, Polynomial};

const BITS: u64 = 128;

/// The id of Theorem 2.2 as printed, which is false for some θ.
pub const PRINTED_THEOREM: &str = "2.2";

/// Decides the paper's bounds for one θ, with B = max(1, ⌈‖θ‖∞⌉).
///
/// ```
/// use orthant::audit::{Verdict, family::claims};
/// use orthant::family::{Family, Fisher};
/// use orthant::{budget::Budget, poly::Polynomial};
///
/// let member = Family::new(1, 1)?.member(&Polynomial::zero())?;
/// let claims = claims(&Fisher::new(&member, 1e-8, &Budget::unlimited())?);
/// assert_eq!((claims[0].id, claims[0].verdict), ("2.2", Verdict::Fails));
/// assert!(claims[1..].iter().all(|claim| claim.verdict == Verdict::Holds));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn claims(fisher: &Fisher) -> Vec<Claim> {
    let at = Instance::new(fisher);
    let smoothness = &fisher.smoothness;
    vec![
        at.covariance_bound(PRINTED_THEOREM, &smoothness.laplacian),
        at.covariance_bound("2.2-corrected", &smoothness.corrected_laplacian),
        at.variance_on_a_box(),
        at.least_variance(),
        at.variance_between_eigenvalues(),
        at.least_mean_square(),
        at.poincare_bound(),
        at.moment_bound(),
        at.largest_eigenvalue_bound(),
        at.smoothness_bounds(),
    ]
}

/// The polynomials that Lemmas 4.3 and 5.1 are checked on. Each mixes degrees, since a lone
/// monomial can be too near an eigenvector to be told from it.
pub fn test_polynomials(family: Family) -> Vec<Polynomial> {
    let last = family.vars() - 1;
    let d = family.degree();
    let term = |first: u32, rest: u32, coefficient: i32| {
        (Monomial::from_powers([(0, first), (last, rest)]), Rational::from(coefficient))
    };
    vec![
        Polynomial::from_iter([term(1, 0, 1), term(d, 0, 1)]),
        Polynomial::from_iter([term(0, 1, 1), term(d.div_ceil(2), d / 2, -2)]),
        (0..d).map(|k| term(k, 1, (-1i32).pow(k))).collect(),
    ]
}

fn exact(value: impl Into<Rational>) -> Enclosure {
    Enclosure::exact(value, BITS)
}

fn enclosed(value: Interval) -> Enclosure {
    Enclosure::from_interval(value, BITS)
}

/// A member with the paper's n, d, B, M and R.
struct Instance<'a> {
    fisher: &'a Fisher,
    vars: usize,
    d: u64,
    b: Rational,
    m: Rational,
    r: Rational,
    lambda_min: Enclosure,
    lambda_max: Enclosure,
    /// ‖E T‖².
    mean_norm: Enclosure,
}

impl<'a> Instance<'a> {
    fn new(fisher: &'a Fisher) -> Self {
        let family = fisher.member.family();
        let vars = family.vars();
        let d = u64::from(family.degree());
        let b = Rational::from(fisher.member.bound());
        let m = Rational::from(family.dimension());
        let means = fisher.statistics.iter().map(|monomial| fisher.moments.get(monomial));
        Self {
            r: (Rational::from(vars) * &b * &m) << (d + 3),
            lambda_min: enclosed(fisher.spectrum.lambda_min),
            lambda_max: enclosed(fisher.spectrum.lambda_max),
            mean_norm: means.fold(exact(0), |sum, mean| sum + mean.pow(2)),
            fisher,
            vars,
            d,
            b,
            m,
        }
    }

    /// Var f = wᵀFw.
    fn variance(&self, f: &Polynomial) -> Enclosure {
        let index = |m| self.fisher.statistics.binary_search(m).expect("it is a statistic");
        let pairs = f.terms().flat_map(|a| f.terms().map(move |b| (a, b)));
        pairs.fold(exact(0), |sum, ((a, u), (b, v))| {
            sum + exact(u * v) * self.fisher.matrix.get(index(a), index(b))
        })
    }

    /// 1/(2(d+1)·M·R^d·(n+B)).
    fn epsilon(&self) -> Rational {
        let n_plus_b = Rational::from(self.vars) + &self.b;
        (Rational::from(2 * (self.d + 1)) * &self.m * (&self.r).pow(self.d) * n_plus_b).pow(-1i64)
    }

    /// B^(2d)·M^(2d+1)·2^(2d(d+1)+1), of which Appendix B's bounds are multiples.
    fn moment_scale(&self) -> Enclosure {
        let d = self.d;
        exact(((&self.b * &self.m).pow(2 * d) * &self.m) << (2 * d * (d + 1) + 1))
    }

    /// Theorem 2.2, with `last_term` as the mean squared length of ΔT or of its correction.
    fn covariance_bound(&self, id: &'static str, last_term: &Enclosure) -> Claim {
        let Fisher { member, spectrum, smoothness, .. } = self.fisher;
        let theta_norm = exact(member.theta().monomial_norm_squared());
        let bound = exact(2)
            * (enclosed(spectrum.poincare) / &self.lambda_min).pow(2)
            * (theta_norm * &smoothness.jacobian_fourth + last_term);
        conjunction(id, &[Inequality::new("‖Γ‖", enclosed(spectrum.gamma_norm), bound)])
    }

    /// Lemma 4.3, on the smallest box that it allows, at the origin.
    fn variance_on_a_box(&self) -> Claim {
        let epsilon = self.epsilon();
        let two_e = exact(2) * exact(1).exp();
        let part = |f: &Polynomial| {
            let shrink =
                |(m, c): (&Monomial, _)| (m.clone(), (&epsilon).pow(u64::from(m.degree())) * c);
            let shrunk: Polynomial = f.terms().map(shrink).collect();
            let mean = shrunk.to_legendre().coefficient(&Monomial::one());
            let on_box = exact(shrunk.l2_norm_squared() - mean.pow(2u64)) / &two_e;
            Inequality::new(
                format!("for {f}, the box's variance over 2e"),
                on_box,
                self.variance(f),
            )
        };
        let parts: Vec<_> =
            test_polynomials(self.fisher.member.family()).iter().map(part).collect();
        let mut claim = conjunction("4.3", &parts);
        if claim.verdict == Verdict::Fails {
            // The lemma promises some box, and another might do.
            claim.verdict = Verdict::Undecided;
        }
        claim
    }

    /// Lemma 4.4, for every f at once.
    fn least_variance(&self) -> Claim {
        let d = self.d;
        // ε^(−2d) = 2^(2d)·(d+1)^(2d)·M^(2d)·R^(2d²)·(n+B)^(2d).
        let rest = exact((&self.m).pow(3u64) * (&self.r).pow(2 * d));
        let floor =
            exact(self.epsilon()).pow(2 * d) / (exact(4) * exact(1).exp()).pow(d + 1) / rest;
        conjunction(
            "4.4",
            &[Inequality::new("the lemma's constant", floor, self.lambda_min.clone())],
        )
    }

    /// Lemma 5.1.
    fn variance_between_eigenvalues(&self) -> Claim {
        let parts = |f: &Polynomial| {
            let norm = exact(f.monomial_norm_squared());
            let variance = self.variance(f);
            [
                Inequality::new(
                    format!("for {f}, ‖w‖²λ_min"),
                    &norm * &self.lambda_min,
                    variance.clone(),
                ),
                Inequality::new(
                    format!("for {f}, the variance"),
                    variance,
                    norm * &self.lambda_max,
                ),
            ]
        };
        let polynomials = test_polynomials(self.fisher.member.family());
        conjunction("5.1", &polynomials.iter().flat_map(parts).collect::<Vec<_>>())
    }

    /// min(1, λ_min)/(4 + 4‖E T‖²).
    fn mean_square_floor(&self) -> Enclosure {
        self.lambda_min.min(&exact(1)) / (exact(4) * (exact(1) + &self.mean_norm))
    }

    /// Lemma 5.2, for every g at once.
    fn least_mean_square(&self) -> Claim {
        let least = enclosed(self.fisher.spectrum.least_mean_square);
        conjunction(
            "5.2",
            &[Inequality::new("the lemma's constant", self.mean_square_floor(), least)],
        )
    }

    /// Lemma 5.3, for every f at once.
    fn poincare_bound(&self) -> Claim {
        let bound = &self.lambda_max / self.mean_square_floor();
        conjunction(
            "5.3",
            &[Inequality::new("C_P", enclosed(self.fisher.spectrum.poincare), bound)],
        )
    }

    /// Lemma B.1, for every variable and ℓ ≤ 4d.
    fn moment_bound(&self) -> Claim {
        let reach = exact((&self.b * &self.m) << (self.d + 1));
        let parts = (1..=4 * self.d).flat_map(|l| {
            let bound = exact(2) * reach.max(&exact(l)).pow(l);
            (0..self.vars).map(move |var| {
                let power = Monomial::power(var, l as u32);
                let moment = self.fisher.moments.get(&power).clone();
                Inequality::new(format!("E {power}"), moment, bound.clone())
            })
        });
        conjunction("B.1", &parts.collect::<Vec<_>>())
    }

    /// Corollary B.2 with its parts (a) to (c). The probability is bounded by Markov's inequality.
    fn largest_eigenvalue_bound(&self) -> Claim {
        let scale = self.moment_scale();
        let power = 2 * self.d;
        let moments =
            (0..self.vars).map(|var| self.fisher.moments.get(&Monomial::power(var, power as u32)));
        let markov =
            moments.fold(exact(0), |sum, moment| sum + moment) / exact(self.r.clone()).pow(power);
        let largest = enclosed(self.fisher.spectrum.largest_mean_square);
        let parts = [
            Inequality::new("λ_max(E TTᵀ)", largest, scale.clone()),
            Inequality::new("‖E T‖²", self.mean_norm.clone(), &scale * exact(self.m.clone())),
            Inequality::new("λ_max", self.lambda_max.clone(), scale),
            Inequality::new("Pr[‖x‖∞ > R]", markov.hull(&exact(0)), exact(1) / exact(2)),
        ];
        conjunction("B.2", &parts)
    }

    /// Lemma B.3.
    fn smoothness_bounds(&self) -> Claim {
        let scale = self.moment_scale();
        let smoothness = self.fisher.smoothness.clone();
        let first = 2 * self.d.pow(4);
        let second = self.vars as u64 * self.d.pow(2);
        let parts = [
            Inequality::new("E‖ΔT‖²", smoothness.laplacian, exact(first) * &scale),
            Inequality::new("E‖J‖²", smoothness.jacobian_second, exact(second) * scale),
        ];
        conjunction("B.3", &parts)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use orthant_family::parse_polynomial;
    use orthant_numeric::budget::Budget;

    fn fisher(vars: usize, degree: u32, theta: &str) -> Fisher {
        let member = Family::new(vars, degree).unwrap().member(&parse_polynomial(theta).unwrap());
        Fisher::new(&member.unwrap(), 1e-8, &Budget::unlimited()).unwrap()
    }

    fn not_holding(fisher: &Fisher) -> Vec<(&'static str, Verdict)> {
        let others = claims(fisher).into_iter().filter(|claim| claim.verdict != Verdict::Holds);
        others.map(|claim| (claim.id, claim.verdict)).collect()
    }

    #[test]
    fn only_the_printed_theorem_fails_and_exactly_when_theta_is_short() {
        for (vars, theta) in [(1, "0"), (1, "0.999*x1"), (2, "x1/2 + x2/2")] {
            assert_eq!(not_holding(&fisher(vars, 1, theta)), [("2.2", Verdict::Fails)]);
        }
        for (vars, degree, theta) in [
            (1, 1, "-x1"),
            (1, 1, "1e9*x1"),
            (2, 1, "0.6*x1 + 0.8*x2"),
            (2, 3, "x1*x2"),
            (1, 7, "0"),
        ] {
            assert_eq!(not_holding(&fisher(vars, degree, theta)), []);
        }
    }

    #[test]
    fn each_claim_fails_on_a_falsified_quantity() {
        type Falsify = fn(&mut Fisher);
        const HUGE: Interval = Interval::point(1e200);
        let cases: [(&str, Falsify); 7] = [
            ("2.2-corrected", |fisher| fisher.spectrum.gamma_norm = HUGE),
            ("4.4", |fisher| fisher.spectrum.lambda_min = Interval::point(1e-300)),
            ("5.1", |fisher| fisher.spectrum.lambda_max = Interval::point(0.05)),
            ("5.2", |fisher| fisher.spectrum.least_mean_square = Interval::point(1e-3)),
            ("5.3", |fisher| fisher.spectrum.poincare = Interval::point(58.1)),
            ("B.2", |fisher| fisher.spectrum.largest_mean_square = HUGE),
            ("B.3", |fisher| fisher.smoothness.laplacian = enclosed(HUGE)),
        ];
        let sound = fisher(1, 3, "0");
        for (id, falsify) in cases {
            let mut fisher = sound.clone();
            falsify(&mut fisher);
            assert!(not_holding(&fisher).contains(&(id, Verdict::Fails)), "{id}");
        }
        let mut other_theta = fisher(1, 3, "100*x1^3");
        other_theta.member = sound.member;
        assert!(not_holding(&other_theta).contains(&("B.1", Verdict::Fails)));
    }
}
