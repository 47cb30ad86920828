//! Encloses an integral piece by piece, for all values of its parameters at once.

use super::substitution::Target;
use crate::arith::{self, Interval, Rational};
use crate::certificate::claim::{Panel, Piece};
use crate::claim::domain::{Domain, Inside};
use crate::claim::fact::Fact;
use crate::claim::fault::{Checked, Reason, ensure};
use crate::claim::premises::{Premises, Regularity};
use crate::claim::taylor::Expansion;
use crate::claim::term::{Binder, Term};

/// **Quadrature.** The pieces tile the whole line, and each has a way to enclose its share of the integral.
///
/// **Premises.** The condition that the integral runs upwards. For each piece with a majorant M, the
/// conditions for M to be smooth, and M′ ≥ f and M′ ≥ −f, where the piece meets the range. Then the goal,
/// with a stand-in that lies in the sum of the enclosures.
///
/// **Why.** The integral is the sum of its shares. [`Stretch`] has the argument for each enclosure.
pub fn quadrature(p: &mut Premises, goal: &Fact, atom: usize, pieces: &[Piece]) -> Checked {
    let Target { atom, binder } = p.forward_integral(atom)?;
    ensure(matches!(pieces.last(), Some(Piece(None, _))), Reason::PiecesOutOfOrder)?;
    let inside = p.domain.open(&binder);
    let mut total = p.domain.at.int(0);
    let mut low = None;
    for (number, Piece(high, panel)) in (1..).zip(pieces) {
        let high = high.as_deref().map(arith::parse).transpose()?;
        let in_order = match &high {
            Some(high) => low.as_ref().is_none_or(|low| low < high),
            None => number == pieces.len(),
        };
        ensure(in_order, Reason::PiecesOutOfOrder)?;
        let stretch = Stretch::new(&p.domain, &binder, &inside, [low.as_ref(), high.as_ref()])?;
        total = total + enclose(p, &stretch, panel)?;
        low = high;
    }
    let value = p.stand_in(&atom);
    p.domain.narrow(&value, &total.into());
    p.show_with(goal, atom, value)
}

fn enclose<'a>(p: &mut Premises<'a>, stretch: &Stretch<'a>, panel: &Panel) -> Checked<Interval> {
    let Inside { domain, x, body } = &stretch.inside;
    match panel {
        Panel::Range => Ok(stretch.by_range()),
        Panel::Taylor(order) => stretch.by_taylor(*order),
        Panel::Majorant(majorant) => p.within(domain.clone(), |p| {
            let majorant = p.hint(majorant)?;
            p.require_regular(&majorant, *x, domain, Regularity::Smooth)?;
            let slope = majorant.derivative(*x).ok_or(Reason::MayJump)?;
            p.show(Fact::weak(&slope - body));
            p.show(Fact::weak(&slope + body));
            Ok(stretch.by_majorant(&majorant))
        }),
    }
}

/// The share of an integral that lies between two numbers.
///
/// Unless the stretch is covered, the share may be empty at some points of S. Each enclosure then holds 0.
pub struct Stretch<'a> {
    /// The points of the stretch that lie between the limits, and the integrand there.
    pub inside: Inside<'a>,
    /// The ends, if both are finite.
    ends: Option<(Rational, Rational)>,
    /// Whether all of the stretch lies between the limits, at every point of S.
    covered: bool,
}

impl<'a> Stretch<'a> {
    /// `whole` is the inside of `integral` on `outer`. A missing end is infinite.
    pub fn new(
        outer: &Domain,
        integral: &Binder,
        whole: &Inside<'a>,
        [low, high]: [Option<&Rational>; 2],
    ) -> Checked<Self> {
        let number = |q: &Rational| Term::constant(q.clone());
        let x = Term::variable(whole.x);
        let mut domain = whole.domain.clone();
        for gap in [low.map(|low| &x - number(low)), high.map(|high| number(high) - &x)] {
            gap.into_iter().for_each(|gap| domain.assume(Fact::strict(gap)));
        }
        let covered = low.zip(high).is_some_and(|(low, high)| {
            integral.from.iter().all(|from| outer.nonnegative(&(number(low) - from)))
                && integral.to.iter().all(|to| outer.nonnegative(&(to - number(high))))
        });
        let body = if domain.empty { Term::int(0) } else { domain.simplify(&whole.body)? };
        let ends = low.cloned().zip(high.cloned());
        Ok(Self { inside: Inside { domain, x: whole.x, body }, ends, covered })
    }

    fn range(&self, term: &Term) -> Interval {
        self.inside.domain.range(term).interval
    }

    /// The numbers from 0 up to the width of the range of `term`.
    fn variation(&self, term: &Term) -> Interval {
        self.range(term).spread().abs()
    }

    /// The share is its length times a mean of the integrand.
    pub fn by_range(&self) -> Interval {
        let length = match &self.ends {
            Some((low, high)) if self.covered => self.inside.domain.at.rational(&(high - low)),
            _ => self.variation(&Term::variable(self.inside.x)),
        };
        self.range(&self.inside.body) * length
    }

    /// Integrates the Taylor polynomial about the middle, whose last coefficient is enclosed on the whole
    /// stretch. A coefficient may stand for different values at different places, so each half, on which
    /// the power has one sign, is integrated apart.
    ///
    /// If the stretch is not covered, the integrand must have one sign on it. The share then lies between
    /// 0 and the integral over all of the stretch.
    pub fn by_taylor(&self, order: u32) -> Checked<Interval> {
        let (low, high) = self.ends.as_ref().ok_or(Reason::UnboundedPiece)?;
        ensure(order > 0, Reason::OrderZero)?;
        let Inside { domain, x, body } = &self.inside;
        let at = domain.at;
        let series = |about, order| Expansion { domain, moved: &[(*x, about)], order }.of(body);
        let mut on_stretch = series(at.rational(low).hull(&at.rational(high)), order)?;
        ensure(self.covered || on_stretch[0].has_one_sign(), Reason::PiecePassesLimit)?;
        let at_middle = series(at.rational(&(low + high)).scale(-1), order - 1)?;
        let radius = at.rational(&(high - low)).scale(-1);
        let mut integral = at.int(0);
        for (k, coefficient) in (1..).zip(at_middle.into_iter().chain(on_stretch.pop())) {
            // The coefficient of h^(k − 1) gives ±radius^k / k on each half.
            let right = (coefficient * radius.powi(k)).div(&at.int(k as i64))?;
            let left = if k % 2 == 1 { right.clone() } else { -&right };
            integral = integral + right + left;
        }
        Ok(if self.covered { integral } else { integral.hull(&at.int(0)) })
    }

    /// If |f| ≤ M′, then the share is at most the variation of M in size, and has the sign of f.
    pub fn by_majorant(&self, majorant: &Term) -> Interval {
        let size = self.variation(majorant);
        match self.range(&self.inside.body) {
            f if f.is_nonnegative() => size,
            f if f.is_nonpositive() => -size,
            _ => size.hull(&-&size),
        }
    }
}
