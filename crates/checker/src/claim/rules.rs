//! The rules that rewrite a goal or split it.

use num_traits::One;

use super::domain::{Domain, Fact};
use super::goal::{Aim, Goal, Premises};
use super::range::Range;
use super::rebuild::limited;
use super::term::{Atom, Part, Term, rational};
use crate::arith::Rational;
use crate::certificate::claim::{Increasing, Step};
use crate::{Invalid, ensure};

type Checked = Result<(), Invalid>;

/// The most variables of a goal.
const MAX_VARIABLES: usize = 120;

impl Goal {
    /// The premises from which `step` gives this goal.
    pub fn apply(&self, step: &Step) -> Result<Vec<Goal>, Invalid> {
        let (domain, mut p) = (&self.domain, Premises::new(self.domain.clone(), false));
        ensure(domain.integer.len() <= MAX_VARIABLES, || "too many variables".into())?;
        if !matches!(step, Step::Bound | Step::Taylor(_) | Step::Simplify { .. }) {
            p = Premises::of(self);
        }
        match (step, &self.aim) {
            (Step::Bound, _) if domain.empty => {}
            (Step::Split(term), aim) => {
                let case = Fact::weak(p.hint(term)?);
                for case in [case.clone(), case.negated()] {
                    let mut domain = p.domain.clone();
                    domain.assume(case);
                    p.goals.push(Goal { domain, aim: aim.clone() });
                }
            }
            (Step::Contradict(index), _) => {
                ensure(*index < domain.hypotheses.len(), || "no such hypothesis".into())?;
                let hypothesis = p.domain.hypotheses.remove(*index);
                p.show(hypothesis.negated());
            }
            (Step::Converge, Aim::Convergence(binder)) => p.converge(binder)?,
            (_, Aim::Convergence(_)) => {
                return Err(Invalid::new("the goal is that an integral converges"));
            }
            (_, Aim::Sign(fact)) => p.rule(step, fact)?,
        }
        Ok(p.goals)
    }
}

impl Premises {
    fn rule(&mut self, step: &Step, goal: &Fact) -> Checked {
        match step {
            Step::Bound => {
                ensure(self.domain.shows(goal), || "the range does not show the goal".into())
            }
            Step::Taylor(order) => {
                let range = Range::from(self.domain.taylor_range(&goal.term, *order)?);
                ensure(range.shows(goal.strict), || "the Taylor form does not show the goal".into())
            }
            Step::Simplify { expand } => self.substitute(goal, &[], *expand),
            Step::Sum(terms) => self.sum(goal, terms),
            Step::Factor(factor) => self.factor(goal, factor),
            Step::Compare { by, left, right } => self.compare(goal, *by, left, right),
            Step::Replace { variable, value } => self.replace(goal, *variable, value),
            Step::Change { variable, new, old } => self.change(goal, *variable, new, old),
            Step::Monotone { variable, end, open, strictly } => {
                self.monotone(goal, *variable, end, *open, *strictly)
            }
            Step::Concave { variable, low, high } => self.concave(goal, *variable, low, high),
            Step::Divide { variable, by } => self.divide(goal, *variable, *by),
            Step::Distribute(atom) => self.distribute(goal, *atom),
            Step::Estimate { atom, body, upper } => self.estimate(goal, *atom, body, *upper),
            Step::Merge(atom) => self.merge(goal, *atom),
            Step::Binomial { atom, scale, a, b } => self.binomial(goal, *atom, [scale, a, b]),
            Step::Induct { variable, from } => self.induct(goal, *variable, from),
            Step::Name(atom) => self.name(goal, *atom),
            Step::Cut { atom, at } => self.cut(goal, *atom, at),
            Step::Rescale { atom, shift, scale, body } => {
                self.rescale(goal, *atom, shift, scale, body)
            }
            Step::Primitive { atom, primitive, side } => {
                self.primitive(goal, *atom, primitive, *side)
            }
            Step::Gamma { atom, power, rate, degree } => {
                self.gamma(goal, *atom, [power, rate, degree])
            }
            Step::Quadrature { atom, pieces } => self.quadrature(goal, *atom, pieces),
            Step::Split(_) | Step::Contradict(_) | Step::Converge => {
                Err(Invalid::new("the goal is an inequality"))
            }
        }
    }

    pub(super) fn variable(&self, x: usize) -> Result<Term, Invalid> {
        ensure(x < self.domain.integer.len(), || "no such variable".into())
            .map(|()| Term::variable(x))
    }

    pub(super) fn atom(&self, index: usize) -> Result<Atom, Invalid> {
        self.atoms.get(index).cloned().ok_or_else(|| Invalid::new("no such atom"))
    }

    pub(super) fn require_equal(&self, a: &Term, b: &Term, what: &str) -> Checked {
        ensure(self.domain.equal(a, b)?, || format!("{what} is not shown to be equal"))
    }

    /// The last premise: the goal, with values that are equal to their atoms put in.
    pub(super) fn substitute(
        &mut self,
        goal: &Fact,
        values: &[(Atom, Term)],
        expand: bool,
    ) -> Checked {
        let hypotheses = self.domain.hypotheses.clone();
        self.transfer(goal, &hypotheses, values, expand)
    }

    fn transfer(
        &mut self,
        goal: &Fact,
        hypotheses: &[Fact],
        values: &[(Atom, Term)],
        expand: bool,
    ) -> Checked {
        let mut rewritten = Vec::new();
        for old in hypotheses {
            let term = self.domain.rebuild(&old.term, values, expand)?;
            let term =
                if expand && term.parts().len() > 1 { self.domain.reduced(&term)? } else { term };
            rewritten.push((old, Fact { term, strict: old.strict }));
        }
        self.domain
            .hypotheses
            .retain(|own| rewritten.iter().all(|(old, new)| own != *old || own == new));
        for (_, new) in rewritten {
            if !self.domain.hypotheses.contains(&new) {
                self.domain.assume(new);
            }
        }
        let term = self.domain.rebuild(&goal.term, values, expand)?;
        self.show(Fact { term, strict: goal.strict });
        Ok(())
    }

    /// Premises: each term, the first as strictly as the goal.
    fn sum(&mut self, goal: &Fact, terms: &[String]) -> Checked {
        ensure(!goal.strict || !terms.is_empty(), || "an empty sum is not positive".into())?;
        let terms = terms.iter().map(|term| self.hint(term)).collect::<Result<Vec<_>, _>>()?;
        self.require_equal(&terms.iter().cloned().sum(), &goal.term, "the sum")?;
        for (index, term) in terms.into_iter().enumerate() {
            self.show(Fact { term, strict: goal.strict && index == 0 });
        }
        Ok(())
    }

    /// Premises: the factor, and the quotient, in which each part's exponents are lowered.
    fn factor(&mut self, goal: &Fact, factor: &str) -> Checked {
        let factor = self.hint(factor)?;
        let inverse = factor.as_part().inverse();
        for part in goal.term.parts() {
            // The powers that the division leaves must be defined, before any is multiplied out.
            for (atom, q) in &inverse.factors {
                let own =
                    part.factors.iter().find(|(own, _)| own == atom).map_or(0.into(), |f| f.1);
                self.require_power(&atom.term(), &Term::constant(rational(own + q)));
            }
        }
        let quotient = limited(goal.term.times_each(&inverse))?;
        self.show(Fact { term: factor, strict: goal.strict });
        self.show(Fact { term: quotient, strict: goal.strict });
        Ok(())
    }

    fn compare(&mut self, goal: &Fact, by: Increasing, left: &str, right: &str) -> Checked {
        let (left, right) = (self.hint(left)?, self.hint(right)?);
        self.require_equal(&(&left - &right), &goal.term, "the difference")?;
        let term = match by {
            Increasing::Exp => left.exp() - right.exp(),
            Increasing::Log => {
                self.require(Fact::strict(right.clone()));
                self.require(Fact::strict(left.clone()));
                self.domain.log(&left) - self.domain.log(&right)
            }
            Increasing::Square => {
                self.require(Fact::weak(left.clone()));
                left.raised(2) - right.raised(2)
            }
        };
        self.show(Fact { term: limited(term)?, strict: goal.strict });
        Ok(())
    }

    fn replace(&mut self, goal: &Fact, x: usize, value: &str) -> Checked {
        let (variable, value) = (self.variable(x)?, self.hint(value)?);
        self.require(Fact::weak(&variable - &value));
        self.require(Fact::weak(&value - &variable));
        self.domain.narrow(&value, &self.domain.range(&variable));
        self.substitute(goal, &[(Atom::Variable(x), value)], false)
    }

    /// Each point x of the domain goes to the point `new`(x), from which `old` must lead back.
    fn change(&mut self, goal: &Fact, x: usize, new: &str, old: &str) -> Checked {
        let (variable, new) = (self.variable(x)?, self.hint(new)?);
        let mut scope = self.scope();
        scope.names[x].1 = new.clone();
        let back = self.read(old, &scope)?;
        self.require_equal(&back, &variable, "the variable, changed and changed back,")?;
        let mut image = Self::new(self.domain.forget(x), true);
        image.domain.integer[x] = self.domain.is_integer(&new);
        image.domain.narrow(&variable, &self.domain.range(&new));
        if self.domain.positive(&new) {
            image.domain.assume(Fact::strict(variable));
        }
        let old = image.hint(old)?;
        image.transfer(goal, &self.domain.hypotheses, &[(Atom::Variable(x), old)], true)?;
        self.goals.extend(image.goals);
        Ok(())
    }

    fn divide(&mut self, goal: &Fact, x: usize, by: u32) -> Checked {
        let (quotient, divisor) = (self.variable(x)?, Term::int(by.into()));
        ensure(self.domain.integer[x] && by > 0, || {
            "division needs an integer and a positive divisor".into()
        })?;
        let mut image = Self::new(self.domain.forget(x), true);
        let remainder = Term::variable(image.domain.fresh(true));
        image.domain.assume(Fact::weak(remainder.clone()));
        image.domain.assume(Fact::strict(&divisor - &remainder));
        image.transfer(
            goal,
            &self.domain.hypotheses,
            &[(Atom::Variable(x), divisor * quotient + remainder)],
            true,
        )?;
        self.goals.extend(image.goals);
        Ok(())
    }

    /// A new variable that stands for `atom`, and has its range.
    pub(super) fn stand_in(&mut self, atom: &Atom) -> Term {
        let integer = self.domain.is_integer(&atom.term());
        let variable = Term::variable(self.domain.fresh(integer));
        self.domain.narrow(&variable, &self.domain.range(&atom.term()));
        variable
    }

    fn name(&mut self, goal: &Fact, atom: usize) -> Checked {
        let (atom, over) = (self.atom(atom)?, |d: i64| Rational::new(One::one(), d.into()));
        let value = match &atom {
            Atom::Floor(x) => {
                let k = self.stand_in(&atom);
                self.domain.assume(Fact::weak(x - &k));
                self.domain.assume(Fact::strict(&k + Term::int(1) - x));
                k
            }
            // n! = √(2πn) (n/e)ⁿ exp(r), where 1/(12n) − 1/(360n³) < r < 1/(12n).
            Atom::Factorial(n) => {
                self.require(Fact::strict(n.clone()));
                let r = Term::variable(self.domain.fresh(false));
                let most = n.raised(-1).scale(&over(12));
                self.domain.assume(Fact::strict(r.clone()));
                self.domain.assume(Fact::strict(&r - &most + n.raised(-3).scale(&over(360))));
                self.domain.assume(Fact::strict(most - &r));
                let circle = self.domain.log(&(Atom::Pi.term() * Term::int(2) * n));
                (n * self.domain.log(n) - n + circle.scale(&over(2)) + r).exp()
            }
            _ => return Err(Invalid::new("the atom is neither a floor nor a factorial")),
        };
        self.substitute(goal, &[(atom, value)], false)
    }
}

impl Domain {
    /// The term divided by the common factors that are shown to be positive.
    fn reduced(&self, term: &Term) -> Result<Term, Invalid> {
        let Part { mut factors, coefficient } = term.common_factor();
        factors.retain(|(atom, _)| self.positive(&atom.term()));
        limited(term.times_each(&Part { factors, coefficient }.inverse()).distribute())
    }
}
