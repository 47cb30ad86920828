//! Rational bounds for the radicals of a goal, which are exact where all variables are equal.
//!
//! Let U be a product of radicals whose n-th power is rational, let L > 0 be a rational function near U,
//! and put u = U/L. The inequality of the means gives Newton's bound u ≤ (n − 1 + uⁿ)/n, and the same for
//! 1/u. Each bound differs from u by (u − 1)² times a sum of powers of u, which shows its sign.

use num_integer::Integer;
use num_traits::Signed;

use super::homogeneous::degree;
use super::product;
use super::ring::{constant, simplest_near};
use crate::guess::{Approx, Program, Sampler};
use orthant_checker::claim::kernel::{Atom, Domain, Exponent, Factor, Part, Term};

/// The highest root that is bounded.
const MAX_ROOT: i64 = 4;
/// The common values of the variables at which a goal is likely to be tight.
const CENTRES: [f64; 9] = [1.0, 1.0 / 3.0, 2.0, 3.0, 0.5, 0.25, 4.0, 2.0 / 3.0, 1.0 / 9.0];
/// A float this close to a short fraction, relative to its size, is taken to be that fraction.
const EXACT: f64 = 1e-9;
/// An irrational value is rounded to this relative accuracy.
const ROUGH: f64 = 1e-3;

/// What one part of the goal exceeds its rational bound by, in two forms.
pub struct Bound {
    pub gap: Term,
    /// A product of factors that are evidently nonnegative.
    pub factored: Term,
}

/// How L is chosen.
#[derive(Clone, Copy)]
enum Guess {
    /// A multiple of a power of the sum of the variables.
    Level,
    /// So that the whole part is constant.
    Constant,
    /// With the slopes of U too.
    Tangent,
}

/// A root of a variable alone needs no bound, since it can be a generator of the polynomials.
pub fn has_radical(term: &Term) -> bool {
    let is_radical = |(atom, q): &Factor| !q.is_integer() && !matches!(atom, Atom::Variable(_));
    super::factors(term).iter().any(is_radical)
}

/// The product of a part's radicals, and the least power of it that is rational.
fn radical(part: &Part) -> (Term, i64) {
    let factors = part.factors.iter().filter(|(_, q)| !q.is_integer());
    let root = factors.clone().fold(1, |root: i64, (_, q)| root.min(MAX_ROOT + 1).lcm(q.denom()));
    (product(factors.cloned()), root)
}

/// The parts with radicals, if they all have the same square root.
pub fn single_root(term: &Term) -> Option<Term> {
    let parts: Vec<_> = term.parts().iter().filter(|part| radical(part).1 > 1).collect();
    let radicands = |part: &Part| -> Vec<Atom> {
        part.factors.iter().filter(|(_, q)| !q.is_integer()).map(|(atom, _)| atom.clone()).collect()
    };
    let first = radicands(parts.first()?);
    let is_single = parts.iter().all(|part| radical(part).1 == 2 && radicands(part) == first);
    is_single.then(|| Term::sum(parts.into_iter().cloned()))
}

/// The radical of a part that stands alone on its side. Dividing by it may make the others tight at
/// rational values.
pub fn lone_radical(term: &Term) -> Option<Term> {
    [true, false].into_iter().find_map(|negative| {
        let side: Vec<_> =
            term.parts().iter().filter(|part| part.coefficient.is_negative() == negative).collect();
        let [part] = side[..] else { return None };
        Some(radical(part))
            .filter(|(_, root)| *root > 1 && term.parts().len() > 2)
            .map(|(radical, _)| radical)
    })
}

/// Lists of bounds, with one for each part that has a radical. The lists of lower degree come first.
pub fn rational_bounds(term: &Term, domain: &Domain) -> Vec<Vec<Bound>> {
    let Some(centre) = Centre::of(term, domain) else { return Vec::new() };
    let guesses = [Guess::Level, Guess::Constant, Guess::Tangent];
    let plans =
        [0, 1].into_iter().flat_map(|refinements| guesses.map(|guess| (guess, refinements)));
    let bounds = |(guess, refinements)| {
        let parts = term.parts().iter().filter(|part| radical(part).1 > 1);
        parts.map(|part| centre.bound(part, guess, refinements)).collect::<Option<Vec<_>>>()
    };
    plans.filter_map(bounds).filter(|bounds| !bounds.is_empty()).collect()
}

/// A point of the domain at which all variables are equal.
struct Centre<'a> {
    domain: &'a Domain,
    variables: Vec<usize>,
    values: Vec<Approx>,
}

impl<'a> Centre<'a> {
    /// The one with the least margin.
    fn of(term: &Term, domain: &'a Domain) -> Option<Self> {
        let count = domain.dimension();
        let sampler = Sampler::new(domain);
        let program = Program::new(term);
        let points =
            CENTRES.iter().map(|&x| vec![Approx::from(x).widen((x * f64::EPSILON).into()); count]);
        let margin = |point: &Vec<Approx>| (program.margin(point).to_f64() / EXACT).round();
        let values = points
            .filter(|point| sampler.admits(point))
            .min_by(|a, b| margin(a).abs().total_cmp(&margin(b).abs()))?;
        Some(Self { domain, variables: (0..count).filter(|x| term.mentions(*x)).collect(), values })
    }

    fn value(&self, term: &Term) -> Option<Term> {
        let value = Program::new(term).at(&self.values).to_f64();
        let exact = simplest_near(value, EXACT * value.abs().max(1.0))?;
        let is_short = *exact.denominator_ref() < 1_000u32;
        Some(constant(&if is_short { exact } else { simplest_near(value, ROUGH * value.abs())? }))
    }

    /// A rational function near `radical`, of the same degree if that is an integer.
    fn guess(&self, radical: &Term, cofactor: &Term, guess: Guess) -> Option<Term> {
        let total: Term = self.variables.iter().map(|&x| Term::variable(x)).sum();
        let degree = degree(radical).filter(Exponent::is_integer);
        match guess {
            Guess::Level => {
                let shape = total.raised(degree.unwrap_or(0.into()));
                Some(self.value(&(radical * shape.raised(-1)))? * shape)
            }
            Guess::Constant => Some(self.value(&(radical * cofactor))? * cofactor.raised(-1)),
            Guess::Tangent if radical.as_part().factors.iter().all(|(_, q)| *q < 0.into()) => {
                Some(self.guess(&radical.raised(-1), cofactor, guess)?.raised(-1))
            }
            Guess::Tangent => {
                let shape = total.raised(degree.map_or(0.into(), |degree| degree - 1));
                let linear = radical * shape.raised(-1);
                let mut slopes = Term::int(0);
                for &x in &self.variables {
                    slopes = slopes + self.value(&linear.derivative(x)?)? * Term::variable(x);
                }
                let offset =
                    if degree.is_some() { Term::int(0) } else { self.value(&(linear - &slopes))? };
                Some((slopes + offset) * shape)
            }
        }
    }

    /// The bound for a part, after so many of Newton's steps from the guess.
    fn bound(&self, part: &Part, guess: Guess, refinements: usize) -> Option<Bound> {
        let (radical, n) = radical(part);
        let signed = part.term() * radical.raised(-1);
        let is_added = self.domain.nonnegative(&signed);
        let cofactor = if is_added { signed.clone() } else { -&signed };
        let mut guess = self.guess(&radical, &cofactor, guess)?;
        if n > MAX_ROOT || !self.domain.nonnegative(&cofactor) || !self.domain.positive(&guess) {
            return None;
        }
        let over_n = Term::int(n).raised(-1);
        let newton = |guess: &Term| {
            (Term::int(n - 1) * guess + radical.raised(n) * guess.raised(1 - n)) * &over_n
        };
        for _ in 0..refinements {
            guess = newton(&guess);
        }
        let u = &radical * guess.raised(-1);
        let square = (&u - Term::int(1)).raised(2);
        let series = |weight: fn(i64, i64) -> i64| -> Term {
            (0..n - 1).map(|i| Term::int(weight(n, i)) * u.raised(i)).sum()
        };
        let (bound, excess) = if is_added {
            let divisor = (Term::int(n - 1) * u.raised(n) + Term::int(1)).raised(-1);
            let lower = &guess * Term::int(n) * u.raised(n) * &divisor;
            (lower, &radical * square * series(|_, i| i + 1) * divisor)
        } else {
            (newton(&guess), &guess * square * series(|n, i| n - 1 - i) * over_n)
        };
        Some(Bound { gap: part.term() - signed * bound, factored: cofactor * excess })
    }
}
