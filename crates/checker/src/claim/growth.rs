//! How a term behaves as a variable goes to an end of its range. This gives limits and convergence.
//!
//! The variable is written in terms of a y that goes to +∞, with all other variables fixed at a point of
//! the domain. The term must be defined for all large y. Its [`Growth`] is then built up from the growth
//! of its parts. Where leading parts cancel, that tells little, and the certificate's [`Plan`] names a
//! [`Method`] that looks further. Every method is sound on every term, so a plan is only ever a hint.

use std::cmp::Ordering;

use num_traits::{One, Signed, Zero};

use super::domain::{Domain, Form, Sort, limited};
use super::fact::Fact;
use super::term::{
    Atom, Binder, Exponent, Factor, Function, Part, Term, bit, exponent, fitting, rational,
};
use crate::certificate::claim::{Method, Plan};

/// The most hints for one limit. Each can deepen the recursion.
const MAX_HINTS: usize = 200;
/// The deepest t for which log t is compared with t − 1. That goes through t a second time.
const MAX_COMPARED_DEPTH: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Down,
    Up,
}

impl Direction {
    pub const BOTH: [Self; 2] = [Self::Down, Self::Up];

    /// −1 or 1.
    pub fn sign(self) -> Term {
        self.along(Term::int(1))
    }

    /// A change, measured in this direction.
    pub fn along(self, change: Term) -> Term {
        if self == Self::Up { change } else { -change }
    }
}

/// The place that a variable moves to.
#[derive(Clone, Debug)]
pub struct Destination {
    pub direction: Direction,
    /// `None` for infinity.
    pub at: Option<Term>,
}

impl Destination {
    /// The two ends of a range with these limits, the lower one first.
    pub fn ends([from, to]: [Option<Term>; 2]) -> [Self; 2] {
        [Self { direction: Direction::Down, at: from }, Self { direction: Direction::Up, at: to }]
    }

    /// The distance that is left to go from `place`, if it is finite.
    pub fn distance_from(&self, place: &Term) -> Option<Term> {
        Some(self.direction.along(self.at.as_ref()? - place))
    }
}

/// The behaviour of a term as y → +∞.
#[derive(Clone, Debug)]
pub enum Growth {
    /// Smaller in size than every power of y.
    Negligible,
    /// (coefficient + o(1)) · y^power · (log y)^logs. The coefficient may be zero, and it and the power
    /// are defined on the whole domain.
    Like { coefficient: Term, power: Term, logs: Exponent },
    /// Larger in size than every power of y, and of one sign for large y.
    Explosive,
}

use Growth::{Explosive, Like, Negligible};

impl Growth {
    fn tending_to(limit: Term) -> Self {
        Like { coefficient: limit, power: Term::int(0), logs: Zero::zero() }
    }

    /// A bounded term is o(log y).
    fn bounded() -> Self {
        Like { coefficient: Term::int(0), power: Term::int(0), logs: One::one() }
    }
}

/// How the value of a function follows its argument.
pub enum Trend {
    Exponential,
    Logarithmic,
    /// It is the argument's size.
    Size,
    /// It is continuous and bounded on the whole line.
    Bounded {
        /// Whether f(t)/t → 1 as t → 0.
        like_argument_at_zero: bool,
        /// The c with f(t) → ±c as t → ±∞, if there is one.
        at_infinity: Option<Term>,
    },
    Unknown,
}

/// Says which method to use on each term that comes up. It is not trusted.
pub trait Guide {
    fn method(&mut self, approach: &Approach, term: &Term) -> Method;
}

/// Gives the plan for the growth of a term. It is not trusted: in a replay, it reads the certificate.
pub type Planner<'a> = &'a dyn Fn(&Approach, &Term) -> Plan;

/// Follows a plan, which numbers the terms in the order in which they come up.
struct Follower {
    plan: Plan,
    asked: usize,
}

impl Guide for Follower {
    fn method(&mut self, _: &Approach, _: &Term) -> Method {
        self.asked += 1;
        let mut hints = self.plan.iter().take(MAX_HINTS);
        let hint = hints.find(|(number, _)| *number == self.asked);
        hint.map_or(Method::Leading, |(_, method)| method.clone())
    }
}

/// A domain with a further variable y that goes to +∞.
pub struct Approach<'a> {
    pub domain: Domain<'a>,
    pub y: usize,
}

/// A term on its way to a destination.
pub struct Asymptotics<'a> {
    approach: Approach<'a>,
    pub growth: Growth,
    /// Whether the destination is a number.
    finite: bool,
}

impl<'a> Domain<'a> {
    /// The growth of `term` with x = ±y, or with x = at ∓ 1/y. The variable x may be a new one. If
    /// `sort` is integer, x goes to infinity through the integers.
    pub fn asymptotics(
        &self,
        term: &Term,
        (x, sort): (usize, Sort),
        to: &Destination,
        planner: Planner,
    ) -> Option<Asymptotics<'a>> {
        let mut domain = self.clone();
        while domain.dimension() <= x {
            domain.fresh(Sort::Real);
        }
        let y = domain.fresh(sort);
        // From here on log y > 0.
        domain.assume(Fact::weak(Term::variable(y) - Term::int(2)));
        let outwards = to.direction.along(Term::variable(y));
        let value = to.at.as_ref().map_or(outwards.clone(), |at| at - outwards.raised(-1));
        let term = domain.rewrite(term, &[(Atom::Variable(x), value)], Form::Expanded).ok()?;
        let approach = Approach { domain, y };
        let mut guide = Follower { plan: planner(&approach, &term), asked: 0 };
        let growth = approach.growth(&term, &mut guide)?;
        Some(Asymptotics { approach, growth, finite: to.at.is_some() })
    }
}

impl Asymptotics<'_> {
    /// The limit, if the growth shows a finite one.
    pub fn limit(&self) -> Option<Term> {
        self.approach.limit(&self.growth)
    }

    /// Whether the term's size has a finite integral or sum near the destination, if the growth tells.
    ///
    /// If it has none, the term has one sign there, so its own integral diverges too.
    pub fn is_integrable(&self) -> Option<bool> {
        self.approach.is_integrable(&self.growth, if self.finite { -2 } else { 0 })
    }
}

impl Approach<'_> {
    /// The growth of a term, by the methods that `guide` names.
    pub fn growth(&self, term: &Term, guide: &mut dyn Guide) -> Option<Growth> {
        self.domain.poll().ok()?;
        let method = guide.method(self, term);
        self.by(&method, term, guide)
    }

    /// The growth of a term, by this method.
    pub fn by(&self, method: &Method, term: &Term, guide: &mut dyn Guide) -> Option<Growth> {
        match method {
            Method::Leading => self.leading(term, guide),
            Method::Logarithm { part, factor, power } => {
                self.growth(&self.with_logarithm_split(term, *part, *factor, power)?, guide)
            }
            Method::Exponential { factor, part } => {
                self.growth(&with_exponential_out(term, *factor, *part)?, guide)
            }
            Method::CommonFactor => {
                let common = term.common_factor();
                let quotient = limited(term.times_each(&common.inverse()).distribute()).ok()?;
                let quotient = self.growth(&quotient, guide)?;
                self.product(quotient, self.of_part(&common, guide)?)
            }
            Method::LHopital => self.by_derivative(term, guide),
        }
    }

    fn limit(&self, growth: &Growth) -> Option<Term> {
        match growth {
            Negligible => Some(Term::int(0)),
            Explosive => None,
            Like { coefficient, power, logs } => match self.order(power, *logs)? {
                Ordering::Less => Some(Term::int(0)),
                Ordering::Equal => Some(coefficient.clone()),
                Ordering::Greater => None,
            },
        }
    }

    /// The side on which a term goes to infinity, if its growth shows that it does.
    fn escape(&self, growth: &Growth) -> Option<Direction> {
        let Like { coefficient, power, logs } = growth else { return None };
        let escapes = |side: &Direction| self.domain.positive(&side.along(coefficient.clone()));
        let grows = self.order(power, *logs)?.is_gt();
        Direction::BOTH.into_iter().find(|side| grows && escapes(side))
    }

    /// Compares y^weight times the term with 1/(y log y). Of all yᵖ (log y)ˡ, that is the least that has
    /// no finite integral. The weight is −2 at a finite end, where dx = ±dy/y².
    fn is_integrable(&self, growth: &Growth, weight: i64) -> Option<bool> {
        match growth {
            Negligible => Some(true),
            Explosive => Some(false),
            Like { coefficient, power, logs } => {
                match self.order(&(power + Term::int(weight + 1)), logs + 1)? {
                    Ordering::Less => Some(true),
                    _ => self.is_nonzero(coefficient).then_some(false),
                }
            }
        }
    }

    /// Whether y^power · (log y)^logs goes to 0, is 1, or goes to infinity.
    fn order(&self, power: &Term, logs: Exponent) -> Option<Ordering> {
        let power = self.domain.expand(power).ok()?;
        if power.is_zero() {
            Some(logs.cmp(&Zero::zero()))
        } else if self.domain.positive(&power) {
            Some(Ordering::Greater)
        } else {
            self.domain.positive(&-power).then_some(Ordering::Less)
        }
    }

    fn is_nonzero(&self, term: &Term) -> bool {
        self.domain.range(term).nonzero
    }

    /// A sum grows like its fastest parts.
    fn leading(&self, term: &Term, guide: &mut dyn Guide) -> Option<Growth> {
        if let [part] = term.parts() {
            return self.of_part(part, guide);
        }
        let parts = term.parts().iter().map(|part| self.growth(&part.term(), guide));
        let parts = parts.collect::<Option<Vec<_>>>()?;
        // Two explosive parts could cancel, unless all parts have one sign.
        let has_sign = |side: Direction| {
            term.parts().iter().all(|part| self.domain.nonnegative(&side.along(part.term())))
        };
        match parts.iter().filter(|part| matches!(part, Explosive)).count() {
            0 => parts.into_iter().try_fold(Negligible, |total, part| self.sum(total, part)),
            1 => Some(Explosive),
            _ => Direction::BOTH.into_iter().any(has_sign).then_some(Explosive),
        }
    }

    /// The growth of a sum of two terms that are not explosive.
    fn sum(&self, a: Growth, b: Growth) -> Option<Growth> {
        let (Like { coefficient: c, power: p, logs: l }, Like { coefficient, power, logs }) =
            (&a, &b)
        else {
            return Some(if matches!(a, Negligible) { b } else { a });
        };
        Some(match self.order(&(p - power), l - logs)? {
            Ordering::Greater => a,
            Ordering::Less => b,
            Ordering::Equal => Like { coefficient: c + coefficient, power: p.clone(), logs: *l },
        })
    }

    fn product(&self, a: Growth, b: Growth) -> Option<Growth> {
        match (a, b) {
            (Negligible, Explosive) | (Explosive, Negligible) => None,
            (Negligible, _) | (_, Negligible) => Some(Negligible),
            (Explosive, Explosive) => Some(Explosive),
            (Explosive, Like { coefficient, .. }) | (Like { coefficient, .. }, Explosive) => {
                self.is_nonzero(&coefficient).then_some(Explosive)
            }
            (Like { coefficient: c, power: p, logs: l }, Like { coefficient, power, logs }) => {
                let logs = fitting(l + logs)?;
                Some(Like { coefficient: c * coefficient, power: p + power, logs })
            }
        }
    }

    fn of_part(&self, part: &Part, guide: &mut dyn Guide) -> Option<Growth> {
        let mut total = Growth::tending_to(Term::constant(part.coefficient.clone()));
        for factor in &part.factors {
            total = self.product(total, self.of_factor(factor, guide)?)?;
        }
        Some(total)
    }

    /// The base of a root is ≥ 0 for large y, so its coefficient is too, and has that root.
    fn of_factor(&self, (atom, q): &Factor, guide: &mut dyn Guide) -> Option<Growth> {
        if !atom.mentions(self.y) {
            return Some(Growth::tending_to(atom.term().raised(*q)));
        }
        match self.of_atom(atom, guide)? {
            Like { coefficient, .. } if q.is_negative() && !self.is_nonzero(&coefficient) => None,
            Like { coefficient, power, logs } => Some(Like {
                coefficient: self.domain.power(&coefficient, &Term::constant(rational(*q))),
                power: power.scale(&rational(*q)),
                logs: fitting(logs * q)?,
            }),
            // A negligible term may change its sign so fast that its reciprocal has a finite integral.
            Negligible if q.is_negative() => {
                let values = self.domain.range(&atom.term()).power(*q);
                values.interval.has_one_sign().then_some(Explosive)
            }
            Explosive if q.is_negative() => Some(Negligible),
            extreme => Some(extreme),
        }
    }

    fn of_atom(&self, atom: &Atom, guide: &mut dyn Guide) -> Option<Growth> {
        match atom {
            Atom::Variable(own) if *own == self.y => {
                Some(Like { coefficient: Term::int(1), power: Term::int(1), logs: Zero::zero() })
            }
            Atom::Base(t) => self.growth(t, guide),
            Atom::Call(function, t) => self.of_call(*function, t, guide),
            Atom::Power(base, _) if *base == Term::int(-1) => Some(Growth::bounded()),
            Atom::Binder(binder) => self.of_integral(binder, guide),
            _ => None,
        }
    }

    fn of_call(&self, function: Function, t: &Term, guide: &mut dyn Guide) -> Option<Growth> {
        match function.trend() {
            Trend::Exponential => self.of_exponential(t, guide),
            Trend::Logarithmic => self.of_logarithm(t, guide),
            Trend::Size => Some(match self.growth(t, guide)? {
                Like { coefficient, power, logs } => {
                    Like { coefficient: self.domain.abs(&coefficient), power, logs }
                }
                extreme => extreme,
            }),
            Trend::Bounded { like_argument_at_zero, at_infinity } => {
                let Some(argument) = self.growth(t, guide) else { return Some(Growth::bounded()) };
                Some(match (self.limit(&argument), self.escape(&argument).zip(at_infinity)) {
                    (Some(limit), _) if limit.is_zero() && like_argument_at_zero => argument,
                    (Some(limit), _) => {
                        let value = function.simplified(&limit, &self.domain, Form::Simplified);
                        Growth::tending_to(value)
                    }
                    (None, Some((side, value))) => Growth::tending_to(side.along(value)),
                    (None, None) => Growth::bounded(),
                })
            }
            Trend::Unknown => None,
        }
    }

    /// log(c yᵖ logˡ y) = p log y + l log log y + log c.
    fn of_logarithm(&self, t: &Term, guide: &mut dyn Guide) -> Option<Growth> {
        let Like { coefficient, power, logs } = self.growth(t, guide)? else { return None };
        if !self.is_nonzero(&coefficient) {
            return None;
        }
        if self.order(&power, logs) != Some(Ordering::Equal) {
            return Some(Like { coefficient: power, power: Term::int(0), logs: One::one() });
        }
        if coefficient == Term::int(1) && t.shape().depth <= MAX_COMPARED_DEPTH {
            // log(1 + u) / u → 1 as u → 0.
            return self.growth(&(t - coefficient), guide);
        }
        Some(Growth::tending_to(self.domain.log(&coefficient)))
    }

    /// exp(p log y + r) = yᵖ exp r. If r has a limit, that gives the coefficient. If r outgrows log y, its
    /// sign decides.
    fn of_exponential(&self, t: &Term, guide: &mut dyn Guide) -> Option<Growth> {
        let mut t = t.clone();
        while let Method::Logarithm { part, factor, power } = guide.method(self, &t) {
            t = self.with_logarithm_split(&t, part, factor, &power)?;
        }
        let log = Function::Log.of(Term::variable(self.y)).as_part();
        let (rest, power) = t.times_each(&log.inverse()).partition(bit(self.y));
        let rest = self.growth(&rest.times_each(&log), guide)?;
        if let Some(limit) = self.limit(&rest) {
            return Some(Like { coefficient: limit.exp(), power, logs: Zero::zero() });
        }
        let side = match &rest {
            Like { power, logs, .. } if self.order(power, logs - 1)?.is_gt() => {
                self.escape(&rest)?
            }
            Explosive if power.is_zero() && self.domain.positive(&-t) => Direction::Down,
            _ => return None,
        };
        Some(if side == Direction::Up { Explosive } else { Negligible })
    }

    /// An integral whose integrand does not mention y, and whose limits stay or go to infinity, tends to
    /// the integral between the limits of its limits, if the integrand is integrable out there.
    fn of_integral(&self, integral: &Binder, guide: &mut dyn Guide) -> Option<Growth> {
        if integral.is_sum() || integral.body.mentions(self.y) || integral.body.has_binder() {
            return None;
        }
        let mut ends = Destination::ends([integral.from.clone(), integral.to.clone()]);
        for end in &mut ends {
            let Some(limit) = end.at.as_ref().filter(|limit| limit.mentions(self.y)) else {
                continue;
            };
            *end = Destination { direction: self.escape(&self.growth(limit, guide)?)?, at: None };
            if !self.has_integrable_tail(integral, end.direction, guide)? {
                return None;
            }
        }
        let [from, to] = ends;
        let is_reversed = |end: &Destination, side| end.at.is_none() && end.direction != side;
        let between = |from: Destination, to: Destination| {
            Binder { from: from.at, to: to.at, ..integral.clone() }.term()
        };
        Some(Growth::tending_to(
            if from.at.is_none() && to.at.is_none() && from.direction == to.direction {
                Term::int(0)
            } else if is_reversed(&from, Direction::Down) || is_reversed(&to, Direction::Up) {
                -between(to, from)
            } else {
                between(from, to)
            },
        ))
    }

    /// Whether the integrand is defined, continuous and integrable far out on one side.
    fn has_integrable_tail(
        &self,
        integral: &Binder,
        side: Direction,
        guide: &mut dyn Guide,
    ) -> Option<bool> {
        // The other limit must not follow, so that the ranges come to cover the whole tail.
        let other_stays = [&integral.from, &integral.to].into_iter().any(|limit| match limit {
            Some(limit) => !limit.mentions(self.y),
            None => true,
        });
        let mirrored = integral.from.as_ref().zip(integral.to.as_ref());
        let mirrored = mirrored.is_some_and(|(from, to)| (from + to).is_zero());
        let tail = integral.body_at(&side.along(Term::variable(self.y)));
        if !(other_stays || mirrored) || self.domain.integer[self.y] || !tail.is_continuous(self.y)
        {
            return None;
        }
        self.is_integrable(&self.growth(&self.domain.expand(&tail).ok()?, guide)?, 0)
    }

    /// Writes log t, in one factor of one part, as p · log y + log(t / yᵖ). The two are equal for all y > 0.
    fn with_logarithm_split(
        &self,
        term: &Term,
        part: usize,
        factor: usize,
        p: &str,
    ) -> Option<Term> {
        let part = term.parts().get(part)?;
        let (Atom::Call(Function::Log, t), q) = part.factors.get(factor)? else { return None };
        let p = exponent(&crate::arith::parse(p).ok()?)
            .filter(|_| q.is_integer() && q.is_positive())?;
        let y = Term::variable(self.y);
        let rest = Function::Log.of(t.times_each(&y.raised(-p).as_part()));
        let logarithm = Function::Log.of(y).scale(&rational(p)) + rest;
        let power = logarithm.raised(*q).distribute();
        limited(term - part.term() + power.times_each(&part.without(factor))).ok()
    }

    /// L'Hôpital's rule, for a term that is o(yᵖ).
    ///
    /// Then F = term / yᵖ goes to 0, so F(y) is minus the integral of F′ from y to infinity. That holds as
    /// F is smooth for large y, which also makes its formal derivative defined there. If F′ is like c yʳ logˡ y with r < −1,
    /// then F is like c yʳ⁺¹ logˡ y / (r + 1).
    fn by_derivative(&self, term: &Term, guide: &mut dyn Guide) -> Option<Growth> {
        // A term that is only defined at the integers has no derivative.
        if self.domain.integer[self.y] || !term.is_continuous(self.y) || !self.is_smooth(term) {
            return None;
        }
        let Like { coefficient, power, logs } = self.leading(term, guide)? else { return None };
        let p =
            exponent(&power.as_constant()?).filter(|_| coefficient.is_zero() && logs.is_zero())?;
        let vanishing = term.times_each(&Term::variable(self.y).raised(-p).as_part());
        let slope = limited(vanishing.derivative(self.y)?.distribute()).ok()?;
        let Like { coefficient, power, logs } = self.growth(&slope, guide)? else { return None };
        let raised = (power + Term::int(1)).as_constant().filter(Signed::is_negative)?;
        Some(Like {
            coefficient: coefficient.scale(&raised.recip()),
            power: Term::constant(raised + rational(p)),
            logs,
        })
    }

    /// Whether a continuous term is smooth for large y. Its only corners are where a root or an
    /// absolute value is taken of zero.
    fn is_smooth(&self, term: &Term) -> bool {
        term.factors().filter(|(atom, _)| atom.mentions(self.y)).all(|(atom, q)| {
            let inside_is_smooth = match atom {
                Atom::Call(Function::Abs, t) => self.is_smooth(t) && self.stays_off_zero(t),
                Atom::Base(t) | Atom::Call(_, t) => self.is_smooth(t),
                _ => true,
            };
            // A negative power is defined, so its base is not zero.
            let is_root = q.is_positive() && !q.is_integer();
            inside_is_smooth && (!is_root || self.stays_off_zero(&atom.term()))
        })
    }

    /// Whether the term's range or its leading parts show that it is not zero for large y.
    fn stays_off_zero(&self, term: &Term) -> bool {
        self.is_nonzero(term)
            || match self.growth(term, &mut Follower { plan: Plan::new(), asked: 0 }) {
                Some(Like { coefficient, .. }) => self.is_nonzero(&coefficient),
                Some(Explosive) => true,
                Some(Negligible) | None => false,
            }
    }
}

/// Writes the factor s^q of a product as E^q (s/E)^q, where E > 0 is the exponential in one part of s.
fn with_exponential_out(product: &Term, factor: usize, part: usize) -> Option<Term> {
    let [product] = product.parts() else { return None };
    let (Atom::Base(sum), q) = product.factors.get(factor)? else { return None };
    let varies = |atom: &&Atom| matches!(atom, Atom::Call(Function::Exp, _)) && !atom.is_closed();
    let exponential =
        sum.parts().get(part)?.factors.iter().map(|(atom, _)| atom).find(varies)?.term();
    let quotient = sum.times_each(&exponential.as_part().inverse());
    limited(
        product.without(factor).times(&(exponential.raised(*q) * quotient.raised(*q)).as_part()),
    )
    .ok()
}
