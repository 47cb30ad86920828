//! The rules that move a variable: monotonicity and induction.
//!
//! Their premises are about points outside the goal's domain, on the way from one of its points to an
//! end. Only what still holds there is kept, and the term must be shown to be defined there.

use super::domain::{Domain, Fact};
use super::goal::Premises;
use super::rebuild::limited;
use super::term::{Atom, Term, bit};
use crate::certificate::claim::End;
use crate::{Invalid, ensure};

impl Term {
    /// The coefficient of x, if x occurs only as a plain factor.
    pub fn linear_coefficient(&self, x: usize) -> Option<Term> {
        let mut factors = self.parts().iter().flat_map(|part| &part.factors);
        let plain = (Atom::Variable(x), 1.into());
        factors
            .all(|f| *f == plain || !f.0.mentions(x))
            .then(|| self.derivative(x))?
            .filter(|c| !c.mentions(x))
    }
}

impl Domain {
    /// The hypotheses on x that moving it keeps true, each with whether any move makes it strict.
    fn kept(&self, x: usize, upwards: bool) -> Vec<(Fact, bool)> {
        let kept = |fact: &Fact| {
            let slope = fact.term.linear_coefficient(x)?;
            let gain = self.range(&if upwards { slope } else { -&slope });
            gain.shows(false).then(|| (fact.clone(), gain.nonzero))
        };
        self.hypotheses.iter().filter(|fact| fact.term.mentions(x)).filter_map(kept).collect()
    }

    /// Premises on the points that x passes. `gap` is the distance left to go.
    fn passage(
        &self,
        x: usize,
        upwards: bool,
        integer: bool,
        moved: bool,
        gap: Option<Fact>,
    ) -> Premises {
        let mut domain = self.forget(x);
        let variable = Term::variable(x);
        domain.integer[x] = integer;
        domain.narrow(&variable, &self.beyond(&self.range(&variable), upwards));
        for (Fact { term, strict }, gains) in self.kept(x, upwards) {
            domain.assume(Fact { term, strict: strict || (moved && gains) });
        }
        gap.into_iter().for_each(|gap| domain.assume(gap));
        Premises::new(domain, false)
    }

    /// Premises on the point that x reaches.
    fn arrival(&self, x: usize, upwards: bool, end: Option<&Term>) -> Result<Premises, Invalid> {
        let mut domain = self.forget(x);
        if let Some(end) = end {
            for (Fact { term, strict }, _) in self.kept(x, upwards) {
                let fact = Fact { term: domain.put(&term, x, end)?, strict };
                if !domain.shows(&fact) {
                    domain.assume(fact);
                }
            }
        }
        Ok(Premises::new(domain, false))
    }
}

impl Premises {
    fn end(&mut self, x: usize, text: &str) -> Result<Term, Invalid> {
        let end = self.hint(text)?;
        ensure(!end.mentions(x), || "the end depends on the variable".into()).map(|()| end)
    }

    /// Premises, after the conditions: the goal at the end, and the sign of the derivative.
    pub(super) fn monotone(
        &mut self,
        goal: &Fact,
        x: usize,
        end: &End,
        open: bool,
        strictly: bool,
    ) -> Result<(), Invalid> {
        let (variable, upwards) = (self.variable(x)?, end.upper);
        let at = end.at.as_deref().map(|at| self.end(x, at)).transpose()?;
        ensure(open || at.is_some(), || "infinity is an open end".into())?;
        let slope = goal.term.derivative(x).ok_or(Invalid::new("the term may jump"))?;
        let gap = |strict| {
            at.as_ref().map(|at| Fact {
                term: if upwards { at - &variable } else { &variable - at },
                strict,
            })
        };
        gap(open || strictly).into_iter().for_each(|gap| self.require(gap));

        let mut whole = self.domain.passage(x, upwards, false, false, gap(open));
        whole.require_defined(&goal.term, &self.domain, bit(x), false)?;
        let mut inside = self.domain.passage(x, upwards, false, true, gap(true));
        inside.require_defined(&goal.term, &self.domain, bit(x), true)?;
        let mut last = self.domain.arrival(x, upwards, at.as_ref())?;
        let term = match &at {
            Some(at) if !open => last.domain.put(&goal.term, x, at)?,
            _ => self
                .domain
                .limit(&goal.term, x, upwards, at.as_ref())
                .ok_or(Invalid::new("no limit is shown"))?,
        };
        last.show(Fact { term, strict: goal.strict && !strictly });
        let slope = limited(if upwards { -&slope } else { slope })?;
        self.goals.extend([whole.goals, std::mem::take(&mut inside.goals), last.goals].concat());
        inside.show(Fact { term: slope, strict: strictly });
        self.goals.extend(inside.goals);
        Ok(())
    }

    /// Premises, after the conditions: the goal at each end, and the sign of the second derivative.
    pub(super) fn concave(
        &mut self,
        goal: &Fact,
        x: usize,
        low: &str,
        high: &str,
    ) -> Result<(), Invalid> {
        let (variable, low, high) = (self.variable(x)?, self.end(x, low)?, self.end(x, high)?);
        let bend = goal.term.derivative(x).and_then(|slope| slope.derivative(x));
        let bend = limited(bend.ok_or(Invalid::new("the term may jump"))?)?;
        let gaps = [&variable - &low, &high - &variable];
        gaps.iter().for_each(|gap| self.require(Fact::weak(gap.clone())));

        let mut ends = Premises::new(self.domain.forget(x), false);
        ends.domain.integer[x] = false;
        ends.domain.assume(Fact::weak(&high - &low));
        let [mut whole, mut inside] = [false, true].map(|strict| {
            let mut between = Premises::new(ends.domain.clone(), false);
            gaps.iter().for_each(|gap| between.domain.assume(Fact { term: gap.clone(), strict }));
            between
        });
        whole.require_defined(&goal.term, &self.domain, bit(x), false)?;
        inside.require_defined(&goal.term, &self.domain, bit(x), true)?;
        inside.show(Fact::weak(-&bend));
        for end in [low, high] {
            ends.show(Fact { term: ends.domain.put(&goal.term, x, &end)?, strict: goal.strict });
        }
        self.goals.extend([whole.goals, ends.goals, inside.goals].concat());
        Ok(())
    }

    /// Premises, after the conditions: the goal at `from`, and at x + 1 given the goal at x.
    pub(super) fn induct(&mut self, goal: &Fact, x: usize, from: &str) -> Result<(), Invalid> {
        let (variable, from) = (self.variable(x)?, self.end(x, from)?);
        ensure(self.domain.integer[x] && self.domain.is_integer(&from), || {
            "induction needs integers".into()
        })?;
        let gap = Fact::weak(&variable - &from);
        self.require(gap.clone());

        let mut whole = self.domain.passage(x, false, true, false, Some(gap.clone()));
        whole.require_defined(&goal.term, &self.domain, bit(x), false)?;
        let mut first = self.domain.arrival(x, false, Some(&from))?;
        first.show(Fact { term: first.domain.put(&goal.term, x, &from)?, strict: goal.strict });
        let mut step = self.domain.passage(x, false, true, true, Some(gap));
        let next = variable + Term::int(1);
        for (Fact { term, strict }, _) in self.domain.kept(x, false) {
            step.domain.assume(Fact { term: step.domain.put(&term, x, &next)?, strict });
        }
        let term = step.domain.put(&goal.term, x, &next)?;
        step.domain.assume(goal.clone());
        step.show(Fact { term, strict: goal.strict });
        self.goals.extend([whole.goals, first.goals, step.goals].concat());
        Ok(())
    }
}
