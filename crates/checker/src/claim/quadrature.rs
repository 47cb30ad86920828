//! Encloses an integral piece by piece, for all values of its parameters at once.

use super::domain::{Domain, Fact};
use super::goal::Premises;
use super::range::Range;
use super::series::Expansion;
use super::term::{Binder, Term, bit};
use crate::arith::{self, Interval, Rational};
use crate::certificate::claim::{Panel, Piece};
use crate::{Context, Invalid, ensure};

/// The part of an integral between two numbers.
pub struct Stretch {
    /// The points of the stretch that lie between the limits.
    pub domain: Domain,
    pub variable: usize,
    pub integrand: Term,
    /// The ends, if both are finite.
    ends: Option<(Rational, Rational)>,
    /// Whether all of the stretch lies between the limits.
    covered: bool,
}

impl Stretch {
    /// `opened` is what [`Domain::open`] gives for `binder` on `outer`.
    pub fn new(
        outer: &Domain,
        binder: &Binder,
        opened: &(Domain, usize, Term),
        [low, high]: [Option<&Rational>; 2],
    ) -> Result<Self, Invalid> {
        let (mut domain, variable) = (opened.0.clone(), opened.1);
        let (x, number) = (Term::variable(variable), |q: &Rational| Term::constant(q.clone()));
        low.into_iter().for_each(|low| domain.assume(Fact::strict(&x - number(low))));
        high.into_iter().for_each(|high| domain.assume(Fact::strict(number(high) - &x)));
        let covered = low.zip(high).is_some_and(|(low, high)| {
            binder.from.iter().all(|from| outer.nonnegative(&(number(low) - from)))
                && binder.to.iter().all(|to| outer.nonnegative(&(to - number(high))))
        });
        let integrand =
            if domain.empty { Term::int(0) } else { domain.rebuild(&opened.2, &[], false)? };
        Ok(Self {
            domain,
            variable,
            integrand,
            covered,
            ends: low.zip(high).map(|(a, b)| (a.clone(), b.clone())),
        })
    }

    /// The numbers from 0 to the width of the range of `term`.
    fn spread(&self, term: &Term) -> Interval {
        let range = self.domain.range(term).interval;
        range.spread().abs()
    }

    pub fn by_range(&self) -> Interval {
        let length = match self.ends.as_ref().filter(|_| self.covered) {
            Some((low, high)) => self.domain.at.rational(&(high - low)),
            None => self.spread(&Term::variable(self.variable)),
        };
        self.domain.range(&self.integrand).interval * length
    }

    /// Each half is integrated apart, since a coefficient may stand for several values.
    pub fn by_taylor(&self, order: u32) -> Result<Interval, Invalid> {
        let (low, high) = self.ends.as_ref().ok_or(Invalid::new("the piece is unbounded"))?;
        ensure(order > 0, || "an order of 0".into())?;
        let (domain, at) = (&self.domain, self.domain.at);
        let series = |value, order| {
            Expansion { domain, moved: &[(self.variable, value)], order }.of(&self.integrand)
        };
        let mut whole = series(at.rational(low).hull(&at.rational(high)), order)?;
        let signed = whole[0].is_nonnegative() || whole[0].is_nonpositive();
        ensure(self.covered || signed, || "the piece may pass a limit".into())?;
        let coefficients = series(at.rational(&(low + high)).scale(-1), order - 1)?;
        let radius = at.rational(&(high - low)).scale(-1);
        let integral = (1..).zip(coefficients.into_iter().chain(whole.pop())).try_fold(
            at.int(0),
            |sum, (k, c)| {
                let right = (c * radius.powi(k)).div(&at.int(k as i64))?;
                Ok::<_, Invalid>(if k % 2 == 1 {
                    sum + &right + &right
                } else {
                    sum + &right - &right
                })
            },
        )?;
        Ok(if self.covered { integral } else { integral.hull(&at.int(0)) })
    }

    /// What follows if the size of the integrand is at most the derivative of `majorant`.
    pub fn by_majorant(&self, majorant: &Term) -> Interval {
        let (size, sign) = (self.spread(majorant), self.domain.range(&self.integrand).interval);
        match (sign.is_nonnegative(), sign.is_nonpositive()) {
            (true, _) => size,
            (_, true) => -size,
            _ => size.hull(&-&size),
        }
    }
}

impl Premises {
    /// Premises: each majorant's conditions and its two comparisons, and then the goal.
    pub(super) fn quadrature(
        &mut self,
        goal: &Fact,
        atom: usize,
        pieces: &[Piece],
    ) -> Result<(), Invalid> {
        let (atom, binder) = self.integral_at(atom)?;
        let opened = self.domain.open(&binder);
        let (mut total, mut low) = (self.domain.at.int(0), None);
        ensure(!pieces.is_empty(), || "there is no piece".into())?;
        for (number, Piece(high, panel)) in (1..).zip(pieces) {
            let high = high.as_deref().map(arith::parse).transpose()?;
            let rising = low.iter().zip(&high).all(|(low, high)| low < high);
            ensure(rising && high.is_none() == (number == pieces.len()), || {
                "the pieces do not cover the line in order".into()
            })?;
            let stretch =
                Stretch::new(&self.domain, &binder, &opened, [low.as_ref(), high.as_ref()])?;
            total = total + self.panel(&stretch, panel).at(|| format!("piece {number}"))?;
            low = high;
        }
        let value = self.stand_in(&atom);
        self.domain.narrow(&value, &Range::from(total));
        self.substitute(goal, &[(atom, value)], false)
    }

    fn panel(&mut self, stretch: &Stretch, panel: &Panel) -> Result<Interval, Invalid> {
        match panel {
            Panel::Range => Ok(stretch.by_range()),
            Panel::Taylor(order) => stretch.by_taylor(*order),
            Panel::Majorant(text) => self.within(stretch.domain.clone(), |p| {
                let majorant = p.hint(text)?;
                p.require_defined(&majorant, &stretch.domain, bit(stretch.variable), true)?;
                let slope = majorant
                    .derivative(stretch.variable)
                    .ok_or(Invalid::new("the majorant may jump"))?;
                p.show(Fact::weak(&slope - &stretch.integrand));
                p.show(Fact::weak(&slope + &stretch.integrand));
                Ok(stretch.by_majorant(&majorant))
            }),
        }
    }
}
