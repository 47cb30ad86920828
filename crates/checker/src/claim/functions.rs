//! The table of functions: all that the checker knows of each.
//!
//! To add a function, add a variant at the end of [`Function`]. Every match below is exhaustive, so the
//! compiler then lists what is missing.

use num_traits::{ToPrimitive, Zero};

use super::domain::{Domain, Form};
use super::growth::Trend;
use super::range::Range;
use super::taylor::{Series, Truncation};
use super::term::Function::{self, Abs, Atan, Cos, Exp, Factorial, Floor, Log, Sin};
use super::term::{Atom, Part, Term};
use crate::arith::{self, Interval};

/// The largest single factorial that is enclosed by multiplying, which takes some milliseconds.
const MAX_FACTORIAL: i64 = 20_000;
/// The same for the ends of a range of factorials, which is asked for far more often.
const MAX_FACTORIAL_OF_RANGE: i64 = 200;
/// The multiplications that are made between two polls of the interrupt.
const FACTORS_PER_POLL: i64 = 128;
/// The deepest argument of a sine that is compared with 0 and π as a term. That encloses it twice more.
const MAX_COMPARED_DEPTH: usize = 2;

/// Gives the Taylor series of f(a) from that of a.
type Composition = fn(Truncation, &Series) -> Result<Series, arith::Fault>;

/// The arguments at which a function is defined.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arguments {
    All,
    Positive,
    /// The integers ≥ 0.
    Natural,
}

impl Function {
    /// The name in the claim language.
    pub fn name(self) -> &'static str {
        match self {
            Exp => "exp",
            Log => "log",
            Abs => "abs",
            Floor => "floor",
            Factorial => "factorial",
            Sin => "sin",
            Cos => "cos",
            Atan => "atan",
        }
    }

    pub(super) fn arguments(self) -> Arguments {
        match self {
            Exp | Abs | Floor | Sin | Cos | Atan => Arguments::All,
            Log => Arguments::Positive,
            Factorial => Arguments::Natural,
        }
    }

    /// The derivative at t, or `None` if the function jumps.
    ///
    /// A function with a derivative is continuous where it is defined. It is also analytic there, except
    /// at a [corner](Self::has_corner).
    pub(super) fn derivative(self, t: &Term) -> Option<Term> {
        match self {
            Exp => Some(Exp.of(t.clone())),
            Log => Some(t.raised(-1)),
            Abs => Some(Abs.of(t.clone()).raised(-1) * t),
            Floor | Factorial => None,
            Sin => Some(Cos.of(t.clone())),
            Cos => Some(-Sin.of(t.clone())),
            Atan => Some((Term::int(1) + t.raised(2)).raised(-1)),
        }
    }

    /// Whether the function is continuous but has no derivative at 0.
    pub(super) fn has_corner(self) -> bool {
        match self {
            Abs => true,
            Exp | Log | Floor | Factorial | Sin | Cos | Atan => false,
        }
    }

    /// Whether the value at t is an integer.
    pub(super) fn is_integer(self, t: &Term, domain: &Domain) -> bool {
        match self {
            Floor | Factorial => true,
            Abs => domain.is_integer(t),
            Exp => t.parts().iter().all(|part| domain.is_log_of_integer(part)),
            Log | Sin | Cos | Atan => false,
        }
    }

    /// Encloses the value at t.
    pub(super) fn range(self, t: &Term, domain: &Domain) -> Range {
        let x = domain.range(t);
        match self {
            Exp => x.exp(),
            Log => x.log(),
            Abs => x.mapped(x.interval.abs()),
            Floor => x.interval.floor().into(),
            Factorial => factorial_range(&x.interval, domain),
            Sin => with_sign_of_sine(x.interval.sin(), t, domain),
            Cos => with_sign_of_sine(x.interval.cos(), &(t + quarter_turns(1)), domain),
            Atan => x.mapped(x.interval.atan()),
        }
    }

    /// Encloses the arguments at which the value lies in `values`. `None` says nothing.
    pub(super) fn preimage(self, values: &Range) -> Option<Range> {
        match self {
            Exp => Some(values.log()),
            Log => Some(values.exp()),
            Abs => Some(values.hull(&-values)),
            Floor | Factorial | Sin | Cos | Atan => None,
        }
    }

    /// How to get the Taylor series of f(a) from that of a. `None` if f is not analytic.
    pub(super) fn series(self) -> Option<Composition> {
        match self {
            Exp => Some(|to, a| to.exp(a)),
            Log => Some(|to, a| to.integrate(a[0].log()?, &to.power(a, (-1).into())?, a)),
            Sin => Some(|to, a| Ok(to.sine_and_cosine(a)?.0)),
            Cos => Some(|to, a| Ok(to.sine_and_cosine(a)?.1)),
            Atan => Some(|to, a| {
                let mut divisor = to.power(a, 2.into())?;
                divisor[0] = &divisor[0] + a[0].precision().int(1);
                to.integrate(a[0].atan(), &to.power(&divisor, (-1).into())?, a)
            }),
            Abs | Floor | Factorial => None,
        }
    }

    /// How the value follows an argument that goes to a limit.
    pub(super) fn trend(self) -> Trend {
        match self {
            Exp => Trend::Exponential,
            Log => Trend::Logarithmic,
            Abs => Trend::Size,
            Floor | Factorial => Trend::Unknown,
            Sin => Trend::Bounded { like_argument_at_zero: true, at_infinity: None },
            Cos => Trend::Bounded { like_argument_at_zero: false, at_infinity: None },
            Atan => {
                Trend::Bounded { like_argument_at_zero: true, at_infinity: Some(quarter_turns(1)) }
            }
        }
    }

    /// Whether the value at a product is simpler than at a sum. Expanding then factors the argument.
    pub(super) fn splits_products(self) -> bool {
        match self {
            Log | Abs => true,
            Exp | Floor | Factorial | Sin | Cos | Atan => false,
        }
    }

    /// A term that equals the value at t, at each point of the domain where that is defined.
    pub(super) fn simplified(self, t: &Term, domain: &Domain, form: Form) -> Term {
        match self {
            Exp => t.exp(),
            Log if form == Form::Expanded => t.content().iter().map(|t| domain.log(t)).sum(),
            Log => domain.log(t),
            Abs => domain.abs(t),
            Floor => domain.floor(t),
            Factorial => domain.factorial(t, form),
            Sin => sine(t),
            Cos => sine(&(t + quarter_turns(1))),
            Atan => arctangent(t),
        }
    }
}

/// k · π/2.
fn quarter_turns(k: i64) -> Term {
    Term::ratio(k, 2) * Atom::Pi.term()
}

/// The factorial does not fall on the natural numbers, so it lies between its values at the ends.
fn factorial_range(n: &Interval, domain: &Domain) -> Range {
    let at = domain.at;
    let limit = if n.is_point() { MAX_FACTORIAL } else { MAX_FACTORIAL_OF_RANGE };
    let factorial = |n: i64| {
        let mut product = at.int(1);
        for k in 2..=n {
            if k % FACTORS_PER_POLL == 0 && domain.poll().is_err() {
                return at.entire();
            }
            product = product * at.int(k);
        }
        product
    };
    let least = factorial(n.lo().to_f64().clamp(0.0, limit as f64) as i64);
    match n.ceil().hi().to_i64().filter(|most| *most <= limit) {
        Some(most) => least.hull(&factorial(most)).into(),
        None => &Range::from(least) + &Range::nonnegatives(at),
    }
}

/// Narrows an enclosure of sin t by its sign on [0, π], which no enclosure of π can show.
fn with_sign_of_sine(enclosure: Interval, t: &Term, domain: &Domain) -> Range {
    let range = Range::from(enclosure);
    if range.nonzero || t.shape().depth > MAX_COMPARED_DEPTH {
        return range;
    }
    // sin t has the sign of t (π − t) on [0, π].
    let gaps = [domain.range(t), domain.range(&(Atom::Pi.term() - t))];
    let sign = match gaps.iter().all(Range::is_nonnegative) {
        true if gaps.iter().all(Range::is_positive) => Range::positives(domain.at),
        true => Range::nonnegatives(domain.at),
        false => return range,
    };
    range.meet(&sign).unwrap_or(range)
}

/// sin t, with whole quarter turns and a leading minus taken out of the argument.
fn sine(t: &Term) -> Term {
    let of_pi = |part: &&Part| part.factors == Atom::Pi.term().as_part().factors;
    let halves = t.parts().iter().find(of_pi).map(|part| &part.coefficient + &part.coefficient);
    let turns = halves.and_then(|halves| halves.floor().to_integer().to_i32()).unwrap_or(0);
    let rest = t - quarter_turns(turns.into());
    // sin(r + π/2) = cos r, and sin(r + π) = −sin r.
    let value = if turns % 2 == 0 { reduced_sine(&rest) } else { reduced_cosine(&rest) };
    if turns.rem_euclid(4) < 2 { value } else { -value }
}

/// The sine at 0, π/6, π/4, π/3 and π/2.
fn known_sine(t: &Term) -> Option<Term> {
    // The square of the sine is 0, 1/4, 2/4, 3/4 and 4/4 there.
    let angles = [(0, 1), (1, 6), (1, 4), (1, 3), (1, 2)];
    let multiple = (t * Atom::Pi.term().raised(-1)).as_constant()?;
    let is_angle =
        |(p, q): &(i64, i64)| Term::ratio(*p, *q).as_constant() == Some(multiple.clone());
    let root = match angles.iter().position(is_angle)? {
        0 => Term::int(0),
        1 => Term::int(1),
        4 => Term::int(2),
        k => Term::int(k as i64).raised((1, 2)),
    };
    Some(root * Term::ratio(1, 2))
}

/// Whether −t is to be preferred as the argument of an odd or even function. A multiple of π is left as
/// [`sine`] has reduced it.
fn is_mirrored(t: &Term) -> bool {
    t.ends_with_minus() && t.factors().all(|(atom, _)| *atom != Atom::Pi)
}

fn reduced_sine(t: &Term) -> Term {
    match known_sine(t) {
        Some(value) => value,
        None if is_mirrored(t) => -Sin.of(-t),
        None => Sin.of(t.clone()),
    }
}

fn reduced_cosine(t: &Term) -> Term {
    match known_sine(&(quarter_turns(1) - t)) {
        Some(value) => value,
        None if is_mirrored(t) => Cos.of(-t),
        None => Cos.of(t.clone()),
    }
}

/// atan t, which is odd, with its values at 0 and 1.
fn arctangent(t: &Term) -> Term {
    match t.as_constant() {
        _ if t.ends_with_minus() => -arctangent(&-t),
        Some(c) if c.is_zero() => Term::int(0),
        _ if *t == Term::int(1) => Term::ratio(1, 4) * Atom::Pi.term(),
        _ => Atan.of(t.clone()),
    }
}
