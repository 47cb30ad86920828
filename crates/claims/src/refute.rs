//! Looks for a point at which a claim is false or undefined, and for the simplest such point.

use std::collections::BTreeSet;

use num_traits::{Signed, ToPrimitive};

use super::derivation::Derivation;
use super::guess::{Approx, Coordinate, Point, Program, Sampler};
use super::spell::Writer;
use super::{precise, work_allowed};
use orthant_checker::certificate::claim::{self, End, Probe, Statement, Step, Witness};
use orthant_checker::claim::kernel::{Aim, Atom, Fact, Goal, Term};
use orthant_numeric::budget::Budget;

/// The operations allowed for showing that one point refutes the claim.
const WORK_PER_POINT: u64 = 2_000_000;
/// The operations allowed for making a witness simpler.
const WORK_TO_SIMPLIFY: u64 = 500_000;
/// The operations allowed for the points that plain floats cannot judge.
const WORK_ON_UNCLEAR: u64 = 600_000;

/// How hard to look.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Effort {
    /// A few points.
    Quick,
    /// Many points, a descent from the best, and a close look at the unclear.
    Thorough,
    /// Also the unclear values of sums and integrals, each of which takes a search.
    Last,
}

pub struct Refutation {
    pub values: Vec<Term>,
    pub undefined: bool,
    pub certificate: claim::Claim,
}

/// Refutes the statement through one of the goals of its proof.
pub struct Refuter<'a> {
    statement: &'a Statement,
    goal: &'a Goal,
    budget: &'a Budget,
    fact: Fact,
    program: Program,
    sampler: Sampler<'a>,
    tried: BTreeSet<Vec<Term>>,
    effort: Effort,
}

impl<'a> Refuter<'a> {
    pub fn new(statement: &'a Statement, goal: &'a Goal, budget: &'a Budget) -> Self {
        // An integral may diverge at any point.
        let fact =
            if let Aim::Sign(fact) = &goal.aim { fact.clone() } else { Fact::strict(Term::int(0)) };
        let mut factors = BTreeSet::new();
        fact.term.collect_factors(&mut factors);
        let mut marks = vec![fact.term.clone()];
        marks.extend(factors.iter().flat_map(|(atom, _)| atom.operands()).take(20).cloned());
        marks.extend((0..goal.domain.integer.len().min(4)).filter_map(|x| fact.term.derivative(x)));
        let sampler = Sampler::new(&goal.domain).with_marks(&marks).suited_to(&fact.term);
        Self {
            statement,
            goal,
            budget,
            program: Program::new(&fact.term),
            fact,
            sampler,
            tried: BTreeSet::new(),
            effort: Effort::Quick,
        }
    }

    fn is_smooth(&self) -> bool {
        !self.goal.atoms().iter().any(|atom| {
            matches!(atom, Atom::Floor(_) | Atom::Factorial(_) | Atom::Binom(..) | Atom::Power(..))
        })
    }

    fn margin(&self, values: &[Approx]) -> Approx {
        self.program.margin(values, &self.goal.domain)
    }

    /// Tries sample points.
    pub fn sample(&mut self, effort: Effort) -> Option<Refutation> {
        self.effort = effort;
        let thorough = effort > Effort::Quick;
        let costly = self.fact.term.shape().height > 0 || self.fact.term.shape().size > 2_000;
        let count = if thorough { 3_000 } else { 300 }
            / if costly { 15 * self.fact.term.shape().height.max(1).pow(3) } else { 1 }
            + 1;
        let points = self.sampler.points(count).into_iter();
        let mut points: Vec<_> = points.map(|point| (self.margin(&point.values), point)).collect();
        let size = |point: &Point| {
            point.values.iter().map(|v| if v.is_zero() { 0.0 } else { v.log2().abs() }).sum::<f64>()
        };
        points.sort_by(|a, b| size(&a.1).total_cmp(&size(&b.1)));
        let strict = self.fact.strict;
        let mut suspects: Vec<Point> = points
            .iter()
            .filter(|(m, _)| m.violates(strict))
            .map(|p| p.1.clone())
            .take(12)
            .collect();
        if thorough {
            let mut clear: Vec<_> =
                points.iter().filter(|(m, point)| m.is_positive() && size(point) < 60.0).collect();
            clear.sort_by(|a, b| a.0.order(&b.0));
            let starts = (0..if costly { 2 } else { 10 }).filter_map(|i| clear.get(i * i * i / 2));
            suspects.extend(starts.filter_map(|(_, point)| {
                self.descend(point.clone(), if costly { 30 } else { 400 })
            }));
        }
        let start = self.goal.domain.work();
        let identity = !points.iter().any(|(margin, _)| margin.has_sign());
        let unclear = points
            .into_iter()
            .filter(|(m, point)| !m.has_sign() && !m.is_zero() && size(point) < 2_000.0);
        let mut unclear: Vec<Point> = unclear.map(|(_, point)| point).collect();
        let stride = unclear.len() / if thorough && !identity { 100 } else { 3 } + 1;
        unclear = unclear
            .into_iter()
            .enumerate()
            .filter(|(i, _)| *i < 3 || i % stride == 0)
            .map(|p| p.1)
            .collect();
        let (sure, allowed) = (suspects.len(), WORK_ON_UNCLEAR / if thorough { 1 } else { 50 });
        for (index, point) in suspects.into_iter().chain(unclear).enumerate() {
            if self.goal.domain.work() - start
                > if index < sure { 2 * WORK_PER_POINT } else { allowed }
            {
                break;
            }
            let roundings: &[usize] = if index < sure {
                &[3, 17]
            } else if costly {
                &[2]
            } else {
                &[17]
            };
            if let Some(refutation) =
                roundings.iter().find_map(|digits| self.test(&point.terms(*digits)))
            {
                return Some(refutation);
            }
        }
        None
    }

    /// A pattern search for a point whose margin is not clearly positive.
    fn descend(&self, mut point: Point, rounds: usize) -> Option<Point> {
        let mut steps: Vec<Approx> =
            point.values.iter().map(|v| (v.abs() * 0.3.into() + 0.01.into()).middle()).collect();
        let (mut best, free) =
            (self.margin(&point.values), (0..steps.len()).filter(|x| self.fact.term.mentions(*x)));
        for x in free.cycle().take(rounds) {
            let mut values = point.values.clone();
            let integer = self.goal.domain.integer[x];
            let step = if integer { steps[x].abs().floor() + Approx::ONE } else { steps[x].abs() };
            values[x] = (values[x] + if steps[x].is_negative() { -step } else { step }).middle();
            let margin =
                if self.sampler.admits(&values) { self.margin(&values) } else { Approx::UNKNOWN };
            let better = margin.is_known() && margin.order(&best).is_lt();
            steps[x] = (steps[x] * if better { 2.0 } else { -0.5 }.into()).middle();
            if better {
                point.coordinates[x] = Coordinate { base: None, offset: values[x] };
                (best, point.values) = (margin, values);
            }
        }
        (!best.is_positive()).then_some(point)
    }

    /// Tests a point that the search for a proof has come across.
    pub fn follow_up(&mut self, values: &[Term]) -> Option<Refutation> {
        self.effort = Effort::Last;
        let round = |value: &Term| Program::new(value).at(&[], &self.goal.domain).to_term(2);
        let short: Vec<Term> = values
            .iter()
            .map(|value| if value.shape().size > 2 { round(value) } else { value.clone() })
            .collect();
        self.test(&short).or_else(|| self.test(values))
    }

    /// Tests a point, whose coordinates may mention those before them, and simplifies it.
    fn test(&mut self, values: &[Term]) -> Option<Refutation> {
        let mut values = values.get(..self.goal.domain.integer.len())?.to_vec();
        let mut best = self.confirm(&values)?;
        let limit = self.goal.domain.work() + WORK_TO_SIMPLIFY;
        let count = self.statement.variables.len();
        for x in (0..count).chain(0..if count > 1 { count } else { 0 }) {
            let Some(closed) = precise::closed(&self.goal.domain, &values) else { break };
            let candidates = self.simpler(&closed[x], x);
            let mut replace = |own: &mut Self, values: &mut Vec<Term>, value: Term| {
                let mut other = values.clone();
                other[x] = value;
                let found = (own.goal.domain.work() < limit).then(|| own.confirm(&other)).flatten();
                found.map(|found| (best, *values) = (found, other)).is_some()
            };
            for candidate in candidates {
                if candidate == closed[x] || replace(self, &mut values, candidate) {
                    break;
                }
            }
            // An integer moves towards zero for as long as the claim stays false.
            let whole = values[x].as_constant().filter(|_| self.goal.domain.integer[x]);
            let (mut holds, mut fails) =
                (0, whole.and_then(|q| q.numer().to_i32()).map_or(0, i64::from));
            while (fails - holds).abs() > 1 {
                let middle = holds.midpoint(fails);
                *(if replace(self, &mut values, Term::int(middle)) {
                    &mut fails
                } else {
                    &mut holds
                }) = middle;
            }
        }
        Some(best)
    }

    /// Numbers to try in place of `value`, the simplest first.
    fn simpler(&self, value: &Term, x: usize) -> Vec<Term> {
        let approx = Program::new(value).at(&[], &self.goal.domain);
        let fine = || Approx::from(self.goal.domain.range(value).interval.lo());
        let approx = if approx.has_sign() { approx } else { fine() }.middle();
        let mut all: Vec<Term> = (0..=10).flat_map(|k| [Term::int(k), Term::int(-k)]).collect();
        let sign = Term::int(if approx.is_negative() { -1 } else { 1 });
        all.extend([2, 3, 4, 10].map(|q| &sign * Term::int(q).raised(-1)));
        all.extend(
            approx
                .floor()
                .to_integer()
                .map(|whole| Term::int(2 * whole + 1) * Term::int(2).raised(-1)),
        );
        let decades = (approx.log2() * std::f64::consts::LOG10_2).clamp(-1e9, 1e9);
        let ladder = (1..=9)
            .flat_map(|k| [1, 2, 3, 5].map(|m| m * 10i64.pow(k - 1)))
            .chain([4, 6, 7, 8, 9, 12, 15, 101]);
        let powers: BTreeSet<i64> = ladder.filter(|k| (*k as f64) <= decades.abs() + 1.0).collect();
        all.extend(
            powers
                .into_iter()
                .map(|k| &sign * Term::int(10).raised(if decades < 0.0 { -k } else { k })),
        );
        let long =
            value.as_constant().is_none_or(|q| q.numer().abs().max(q.denom().clone()).bits() > 10);
        let plain = value.as_constant().is_some() || value.shape().size > 3;
        for digits in (1..=16).filter(|digits| long && approx.has_sign() && (plain || *digits < 4))
        {
            let unit = approx.abs() * 10f64.powi(1 - digits).into() * 0.3.into();
            all.extend(
                [approx, approx + unit, approx - unit].map(|near| near.to_term(digits as usize)),
            );
        }
        all.dedup();
        all.retain(|term| !self.goal.domain.integer[x] || self.goal.domain.is_integer(term));
        all
    }

    fn confirm(&mut self, values: &[Term]) -> Option<Refutation> {
        let domain = &self.goal.domain;
        self.budget.check_time().ok()?;
        let left = work_allowed(self.budget).checked_sub(domain.work())?;
        let values = precise::closed(domain, values)?;
        let approx: Vec<Approx> =
            values.iter().map(|value| Program::new(value).at(&[], domain)).collect();
        let violated = |h: &Fact| Program::new(&h.term).at(&approx, domain).violates(h.strict);
        let margin = self.margin(&approx);
        let clear = margin.violates(self.fact.strict);
        let postponed = !clear && self.effort < Effort::Last && self.fact.term.shape().height > 0;
        if margin.is_positive()
            || postponed
            || domain.hypotheses.iter().any(violated)
            || !self.tried.insert(values.clone())
        {
            return None;
        }
        let size = values.iter().map(|value| value.shape().size.min(40) as u32).max().unwrap_or(0);
        let mut bits = domain.at.bits();
        if !clear && self.fact.term.shape().height == 0 {
            match precise::sign(domain, &self.fact.term, &values, 4 * bits + 128 * size) {
                Some((sign, needed)) if sign.is_lt() || (sign.is_eq() && self.fact.strict) => {
                    bits = needed
                }
                None if self.fact.strict || !self.is_smooth() => {}
                _ => return None,
            }
        }
        let (own, inner) = values.split_at(self.statement.variables.len());
        self.probes(own, inner).into_iter().find_map(|probe| {
            let direct = matches!(probe, Some(Probe::Pole(_) | Probe::Stretch(..)));
            let witness = Witness {
                values: own.iter().map(|value| Writer::default().postfix(value)).collect(),
                probe,
            };
            let mut derivation = Derivation::new(self.statement, Some(witness), bits).ok()?;
            let undefined = derivation.goals.last().is_some_and(|goal| goal.domain.empty);
            if direct && !undefined {
                domain.spend(derivation.work() as usize);
                return None;
            }
            let allowed = match self.effort {
                Effort::Quick if !clear => WORK_PER_POINT / 50,
                Effort::Thorough if !clear => WORK_PER_POINT / 10,
                _ => WORK_PER_POINT,
            };
            let certificate = derivation.complete(allowed.min(left), self.budget);
            domain.spend(derivation.work() as usize);
            let certificate = certificate?;
            let undefined =
                undefined || matches!(certificate.steps.first(), Some(Step::Contradict(_)));
            Some(Refutation { values: own.to_vec(), undefined, certificate })
        })
    }

    /// Where a sum or an integral may be undefined, given the values of the variables inside it.
    fn probes(&self, own: &[Term], inner: &[Term]) -> Vec<Option<Probe>> {
        let (domain, write) = (&self.goal.domain, |term: &Term| Writer::default().postfix(term));
        let poles = |ends: [Option<&Term>; 2]| {
            [false, true].map(|upper| {
                Some(Probe::Pole(End { upper, at: ends[usize::from(upper)].map(write) }))
            })
        };
        match (&self.goal.aim, inner) {
            (Aim::Convergence(binder), _) => {
                let values: Vec<_> = own
                    .iter()
                    .cloned()
                    .enumerate()
                    .map(|(x, value)| (Atom::Variable(x), value))
                    .collect();
                let limits =
                    domain.ordered(binder).unwrap_or([binder.from.clone(), binder.to.clone()]);
                let [from, to] = limits.map(|limit| domain.rebuild(&limit?, &values, false).ok());
                poles([from.as_ref(), to.as_ref()]).into()
            }
            (_, []) => vec![None],
            (_, [x, ..]) if !domain.integer[own.len()] => {
                let around = [2, 8, 20, 40]
                    .map(|k| Term::int(2).raised(-k))
                    .map(|r| Some(Probe::Stretch(write(&(x - &r)), write(&(x + r)))));
                around.into_iter().chain(poles([Some(x), Some(x)])).collect()
            }
            _ => vec![Some(Probe::Indices(inner.iter().map(write).collect()))],
        }
    }
}
