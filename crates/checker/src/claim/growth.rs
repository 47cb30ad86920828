//! How a term behaves as a variable goes to an end: limits, and the convergence of integrals.

use std::cmp::Ordering;

use num_traits::Signed;

use super::domain::{Domain, Fact};
use super::term::{Atom, Exponent, Factor, Part, Term, bit, exponent, fitting, rational};

/// How far, and in how deep and how large a term, a cancellation is looked into.
const MAX_DERIVATIVES: u32 = 6;
const MAX_REFINED_DEPTH: usize = 4;
const MAX_REFINED_SIZE: usize = 400;

/// The behaviour as y → +∞.
#[derive(Clone, Debug)]
pub enum Growth {
    /// Smaller in size than every power of y.
    Negligible,
    /// (coefficient + o(1)) · y^power · (log y)^logs. The coefficient may be zero.
    Like { coefficient: Term, power: Term, logs: Exponent },
    /// Larger in size than every power of y.
    Explosive,
}

use Growth::{Explosive, Like, Negligible};

fn like(coefficient: Term, power: i64, logs: i64) -> Growth {
    Like { coefficient, power: Term::int(power), logs: logs.into() }
}

impl Domain {
    /// The growth of `term` with x = ±y, or x = `at` ∓ 1/y, where the upper sign is for an `upper` end.
    /// The term must be defined on the way.
    pub fn growth_towards(
        &self,
        term: &Term,
        x: usize,
        upper: bool,
        at: Option<&Term>,
    ) -> Option<Growth> {
        let mut far = self.clone();
        far.integer.resize(far.integer.len().max(x + 1), false);
        let y = far.fresh(false);
        far.assume(Fact::weak(Term::variable(y) - Term::int(2)));
        let outwards = Term::variable(y) * Term::int(if upper { 1 } else { -1 });
        let value = at.map_or_else(|| outwards.clone(), |at| at - outwards.raised(-1));
        far.growth(&far.rebuild(term, &[(Atom::Variable(x), value)], true).ok()?, y)
    }

    /// The limit at that end, if the growth shows a finite one.
    pub fn limit(&self, term: &Term, x: usize, upper: bool, at: Option<&Term>) -> Option<Term> {
        match self.growth_towards(term, x, upper, at)? {
            Negligible => Some(Term::int(0)),
            Explosive => None,
            Like { coefficient, power, logs } => match self.order(&power, logs)? {
                Ordering::Less => Some(Term::int(0)),
                Ordering::Equal => Some(coefficient),
                Ordering::Greater => None,
            },
        }
    }

    /// Whether the size of `term` has a finite integral near that end, if the growth shows it.
    pub fn integrable(
        &self,
        term: &Term,
        x: usize,
        upper: bool,
        at: Option<&Term>,
    ) -> Option<bool> {
        match self.growth_towards(term, x, upper, at)? {
            Negligible => Some(true),
            Explosive => Some(false),
            Like { coefficient, power, logs } => {
                // The line is 1/(y log y), after dx = dy/y² at a finite end.
                let excess = power + Term::int(if at.is_some() { -1 } else { 1 });
                match self.order(&excess, logs + 1)? {
                    Ordering::Less => Some(true),
                    _ => self.range(&coefficient).nonzero.then_some(false),
                }
            }
        }
    }

    /// Compares y^power · (log y)^logs with 1.
    fn order(&self, power: &Term, logs: Exponent) -> Option<Ordering> {
        let power = self.expand(power).ok()?;
        match () {
            () if power.is_zero() => Some(logs.cmp(&0.into())),
            () if self.positive(&power) => Some(Ordering::Greater),
            () => self.positive(&-&power).then_some(Ordering::Less),
        }
    }

    fn growth(&self, term: &Term, y: usize) -> Option<Growth> {
        if term.shape().depth > MAX_REFINED_DEPTH {
            return self.leading(term, y);
        }
        self.refined_growth(term, y, MAX_DERIVATIVES)
    }

    /// Where the leading parts cancel, l'Hôpital's rule looks past them.
    fn refined_growth(&self, term: &Term, y: usize, derivatives: u32) -> Option<Growth> {
        let term = self.with_logs_apart(term, y);
        let rough = self.leading(&term, y)?;
        let finer = || {
            let Like { coefficient, power, logs } = &rough else { return None };
            let cancelled = coefficient.is_zero() && *logs == 0.into() && term.parts().len() > 1;
            let common = term.common_factor();
            if cancelled
                && derivatives > 0
                && common
                    .factors
                    .iter()
                    .any(|(atom, q)| matches!(atom, Atom::Base(_)) && q.is_negative())
            {
                let numerator = self.refined_growth(
                    &term.times_each(&common.inverse()).distribute(),
                    y,
                    derivatives - 1,
                )?;
                return self.product_growth(numerator, self.part_growth(&common, y)?);
            }
            let p = exponent(&power.as_constant().filter(|_| cancelled && derivatives > 0)?)?;
            let vanishing = term.times_each(&Term::variable(y).raised(-p).as_part());
            let slope = vanishing.derivative(y).filter(|t| t.shape().size <= MAX_REFINED_SIZE)?;
            let Like { coefficient, power, logs } =
                self.refined_growth(&slope.distribute(), y, derivatives - 1)?
            else {
                return None;
            };
            let raised = (power + Term::int(1)).as_constant().filter(Signed::is_negative)?;
            Some(Like {
                coefficient: coefficient.scale(&raised.recip()),
                power: Term::constant(raised + rational(p)),
                logs,
            })
        };
        finer().or(Some(rough))
    }

    /// Writes log t as p · log y + log(t / yᵖ), so that the multiples of log y can cancel.
    fn with_logs_apart(&self, term: &Term, y: usize) -> Term {
        let (variable, mut parts) = (Term::variable(y), Vec::new());
        let apart = |(atom, q): &Factor| match atom {
            Atom::Log(t)
                if *q == 1.into()
                    && t.parts().len() > 1
                    && t.shape().depth <= MAX_REFINED_DEPTH =>
            {
                let Like { power, .. } = self.leading(t, y)? else { return None };
                let p = exponent(&power.as_constant()?)?;
                let rest = Atom::Log(t.times_each(&variable.raised(-p).as_part())).term();
                Some(Atom::Log(variable.clone()).term().scale(&rational(p)) + rest)
            }
            _ => None,
        };
        for part in term.parts() {
            let mut others = part.clone();
            match part.factors.iter().enumerate().find_map(|(i, factor)| Some((i, apart(factor)?)))
            {
                Some((index, sum)) => {
                    others.factors.remove(index);
                    parts.push(sum.times_each(&others));
                }
                None => parts.push(others.term()),
            }
        }
        parts.into_iter().sum()
    }

    fn leading(&self, term: &Term, y: usize) -> Option<Growth> {
        self.spend(term.shape().size);
        let parts = term.parts().iter().map(|part| {
            self.part_growth(part, y)
                .or_else(|| self.part_growth(&self.with_exponentials_out(part, y)?, y))
        });
        let parts = parts.collect::<Option<Vec<_>>>()?;
        let explosive = parts.iter().filter(|part| matches!(part, Explosive)).count();
        if explosive > 0 {
            // Two could cancel, unless all have one sign.
            let signed = |t: &Term| t.parts().iter().all(|part| self.nonnegative(&part.term()));
            return (explosive == 1 || signed(term) || signed(&-term)).then_some(Explosive);
        }
        parts.into_iter().try_fold(Negligible, |total, part| match (&total, &part) {
            (Like { coefficient: c, power: p, logs: l }, Like { coefficient, power, logs }) => {
                Some(match self.order(&(p - power), l - logs)? {
                    Ordering::Greater => total,
                    Ordering::Less => part,
                    Ordering::Equal => {
                        Like { coefficient: c + coefficient, power: p.clone(), logs: *l }
                    }
                })
            }
            (Negligible, _) => Some(part),
            _ => Some(total),
        })
    }

    /// Takes the fastest growing exponential out of each sum, so that exponentials can cancel.
    fn with_exponentials_out(&self, part: &Part, y: usize) -> Option<Part> {
        let mut product = Term::constant(part.coefficient.clone());
        if part.term().shape().depth > MAX_REFINED_DEPTH {
            return None;
        }
        for (atom, q) in &part.factors {
            let mut base = atom.term();
            let inner = if let Atom::Base(sum) = atom { sum.parts().len() } else { 0 };
            for _ in 0..inner.min(4) {
                let growing = |factor: &&Factor| {
                    matches!(factor.0, Atom::Exp(_))
                        && matches!(self.factor_growth(factor, y), Some(Explosive))
                };
                let Some(leader) = base.parts().iter().flat_map(|part| &part.factors).find(growing)
                else {
                    break;
                };
                let leader = leader.0.term();
                base = base.times_each(&leader.as_part().inverse());
                product = product * leader.raised(*q);
            }
            product = product * base.raised(*q);
        }
        Some(product.as_part()).filter(|other| other != part && product.parts().len() == 1)
    }

    fn part_growth(&self, part: &Part, y: usize) -> Option<Growth> {
        let start = like(Term::constant(part.coefficient.clone()), 0, 0);
        part.factors.iter().try_fold(start, |total, factor| {
            self.product_growth(total, self.factor_growth(factor, y)?)
        })
    }

    fn product_growth(&self, a: Growth, b: Growth) -> Option<Growth> {
        match (a, b) {
            (Negligible, Explosive) | (Explosive, Negligible) => None,
            (Negligible, _) | (_, Negligible) => Some(Negligible),
            (Explosive, Explosive) => Some(Explosive),
            (Explosive, Like { coefficient, .. }) | (Like { coefficient, .. }, Explosive) => {
                self.range(&coefficient).nonzero.then_some(Explosive)
            }
            (Like { coefficient: c, power: p, logs: l }, Like { coefficient, power, logs }) => {
                Some(Like {
                    coefficient: c * coefficient,
                    power: p + power,
                    logs: fitting(l + logs)?,
                })
            }
        }
    }

    fn factor_growth(&self, (atom, q): &Factor, y: usize) -> Option<Growth> {
        let base = match atom {
            _ if !atom.mentions(y) => return Some(like(atom.term().raised(*q), 0, 0)),
            Atom::Variable(own) if *own == y => like(Term::int(1), 1, 0),
            Atom::Base(t) => self.growth(t, y)?,
            Atom::Abs(t) => match self.growth(t, y)? {
                Like { coefficient, power, logs } => {
                    Like { coefficient: self.abs(&coefficient), power, logs }
                }
                other => other,
            },
            Atom::Log(t) => match self.growth(t, y)? {
                Like { coefficient, power, logs } if self.range(&coefficient).nonzero => {
                    match self.order(&power, logs) {
                        // log(1 + u) is like u.
                        Some(Ordering::Equal)
                            if coefficient == Term::int(1)
                                && t.shape().depth <= MAX_REFINED_DEPTH =>
                        {
                            self.growth(&(t - &coefficient), y)?
                        }
                        Some(Ordering::Equal) => like(self.log(&coefficient), 0, 0),
                        _ => like(power, 0, 1),
                    }
                }
                _ => return None,
            },
            Atom::Exp(t) => self.exponential_growth(t, y)?,
            _ => return None,
        };
        match base {
            Like { coefficient, .. } if q.is_negative() && !self.range(&coefficient).nonzero => {
                None
            }
            Like { coefficient, power, logs } => Some(Like {
                coefficient: self.power(&coefficient, &Term::constant(rational(*q))),
                power: power.scale(&rational(*q)),
                logs: fitting(logs * q)?,
            }),
            Negligible if q.is_negative() => Some(Explosive),
            Explosive if q.is_negative() => Some(Negligible),
            other => Some(other),
        }
    }

    fn exponential_growth(&self, exponent: &Term, y: usize) -> Option<Growth> {
        let log = Atom::Log(Term::variable(y)).term().as_part();
        let (others, power) =
            self.with_logs_apart(exponent, y).times_each(&log.inverse()).partition(bit(y));
        let coefficient = match self.growth(&others.times_each(&log), y)? {
            Negligible => Term::int(1),
            Explosive => {
                return self.positive(&-exponent).then_some(Negligible).filter(|_| power.is_zero());
            }
            Like { coefficient, power: p, logs } => match self.order(&p, logs)? {
                Ordering::Less => Term::int(1),
                Ordering::Equal => coefficient.exp(),
                _ if self.order(&p, logs - 1)? != Ordering::Greater => return None,
                _ if self.positive(&coefficient) => return Some(Explosive),
                _ => return self.positive(&-&coefficient).then_some(Negligible),
            },
        };
        Some(Like { coefficient, power, logs: 0.into() })
    }
}
