//! The polynomial method, for inequalities between algebraic expressions.
//!
//! It removes absolute values, radicals and denominators, and uses a constraint to make the goal
//! homogeneous. The polynomial that is left is shown to be nonnegative by a subdivision into cones on
//! which it has no negative coefficient, or as a sum of squares. Floats only choose what to try: each
//! result is an exact identity, which the checker's ordinary rules accept.
//!
//! An atom that cannot be removed, such as exp x, counts as one more variable.

mod cones;
mod homogeneous;
mod matrix;
mod radicals;
mod ring;
mod sdp;
mod squares;
#[cfg(test)]
mod tests;

use self::cones::{Cell, Form, Subdivision};
use self::ring::{MAX_GENERATORS, Ring};
use crate::goals;
use crate::guess::{Point, Program, Sampler};
use crate::spell::Writer;
use orthant_checker::certificate::claim::{Increasing, Step};
use orthant_checker::claim::kernel::{Aim, Atom, Fact, Factor, Function, Goal, Part, Term};
use orthant_numeric::budget::{Limit, Meter};

/// The steps that the likelier of two methods gets before the other has a turn.
const STEPS_FOR_A_FIRST_TRY: u64 = 15_000_000;
/// The steps for a proof by contradiction, while a direct one may still be found.
const STEPS_FOR_A_CONTRADICTION: u64 = 60_000_000;
/// The most reductions between the goal and a polynomial.
const MAX_DEPTH: usize = 24;
/// The points at which a reduction is tried in floats before it is made.
const SAMPLES: usize = 150;
/// The steps that a rule takes for each symbol that it writes.
const STEPS_PER_SYMBOL: u64 = 300;

type Proof = Option<Vec<Step>>;

/// Whether the term is an algebraic expression in its variables.
pub fn is_algebraic(term: &Term) -> bool {
    factors(term).iter().all(|(atom, _)| {
        matches!(atom, Atom::Variable(_) | Atom::Base(_)) || absolute(atom).is_some()
    })
}

/// All the steps of a proof of `goal`, if the method finds one.
pub fn prove(goal: &Goal, meter: &mut Meter) -> Proof {
    let mut prover = Prover { meter, depth: 0 };
    if !goal.domain.hypotheses.iter().any(|h| is_harder(h, goals::subject(goal))) {
        return prover.prove(goal);
    }
    let steps = STEPS_FOR_A_FIRST_TRY.min(prover.meter.left() / 3);
    match prover.within(steps, |meter| Prover { meter, depth: 0 }.prove(goal)) {
        Ok(proof) => proof.or_else(|| prover.by_contradiction(goal)),
        Err(_) => {
            let refute = |meter: &mut Meter| Prover { meter, depth: 0 }.by_contradiction(goal);
            let steps = STEPS_FOR_A_CONTRADICTION.min(prover.meter.left() / 2);
            prover.within(steps, refute).ok().flatten().or_else(|| prover.prove(goal))
        }
    }
}

/// Whether the hypothesis is longer than the term, and not linear. It may then be easier to refute than to use.
fn is_harder(hypothesis: &Fact, term: &Term) -> bool {
    let own = &hypothesis.term;
    let is_curved = |part: &Part| match &part.factors[..] {
        [] => false,
        [(Atom::Variable(_), q)] => *q != 1.into(),
        _ => !part.term().is_closed(),
    };
    own.shape().size > term.shape().size && own.parts().iter().any(is_curved) && is_algebraic(own)
}

/// The factors of a term, at every depth.
fn factors(term: &Term) -> Vec<Factor> {
    let mut all = Default::default();
    term.collect_factors(&mut all);
    all.into_iter().collect()
}

fn absolute(atom: &Atom) -> Option<&Term> {
    if let Atom::Call(Function::Abs, argument) = atom { Some(argument) } else { None }
}

fn product(factors: impl IntoIterator<Item = Factor>) -> Term {
    Term::product(num_traits::one(), factors.into_iter().collect())
}

/// Points of a goal's domain.
struct Samples<'a> {
    goal: &'a Goal,
    points: Vec<Point>,
}

impl<'a> Samples<'a> {
    fn of(goal: &'a Goal) -> Self {
        Self { goal, points: Sampler::new(&goal.domain).points(SAMPLES) }
    }

    fn seems_positive(&self, term: &Term) -> bool {
        let program = Program::new(term);
        self.points.iter().all(|point| program.at(&point.values).is_positive())
    }

    fn seems_nonnegative(&self, term: &Term) -> bool {
        let program = Program::new(term);
        !self.points.iter().any(|point| program.at(&point.values).is_negative())
    }
}

struct Prover<'a> {
    meter: &'a mut Meter,
    depth: usize,
}

impl Prover<'_> {
    fn prove(&mut self, goal: &Goal) -> Proof {
        if let Some(steps) = self.evident(goal) {
            return Some(steps);
        }
        let Aim::Sign(fact) = &goal.aim else { return None };
        self.meter.spend(STEPS_PER_SYMBOL * (SAMPLES + fact.term.shape().size) as u64).ok()?;
        let variables = fact.term.shape().variables.count_ones() as usize;
        if self.depth == MAX_DEPTH || variables > MAX_GENERATORS || goals::is_bulky(&fact.term) {
            return None;
        }
        self.depth += 1;
        let proof = self.reduce(goal, fact);
        self.depth -= 1;
        proof
    }

    fn evident(&mut self, goal: &Goal) -> Proof {
        goal.apply(&Step::Bound).is_ok().then(|| vec![Step::Bound])
    }

    fn reduce(&mut self, goal: &Goal, fact: &Fact) -> Proof {
        let samples = Samples::of(goal);
        if !samples.seems_nonnegative(&fact.term) {
            return None;
        }
        let all = factors(&fact.term);
        let arguments = all.iter().filter_map(|(atom, _)| absolute(atom));
        if let Some(argument) = arguments.min_by_key(|argument| argument.shape().size) {
            return self.by_sign(goal, argument);
        }
        for mut terms in homogeneous::reductions(&fact.term, &goal.domain) {
            // The first is the one that must be positive, and a strict constraint can see to that.
            if fact.strict && samples.seems_positive(&terms[1]) {
                terms.reverse();
            }
            if terms.iter().all(|term| samples.seems_nonnegative(term))
                && let Some(proof) = self.by(goal, sum(goal, &terms))
            {
                return Some(proof);
            }
        }
        if radicals::has_radical(&fact.term)
            && is_algebraic(&fact.term)
            && let Some(proof) = self.without_radicals(goal, fact, &samples)
        {
            return Some(proof);
        }
        if let Some(factor) = removable_factor(fact, &samples) {
            let by_factors = self.by(goal, Step::Factor(Writer::of(goal).postfix(&factor)));
            // The sign of a product may follow from the hypotheses where those of its factors do not.
            let is_product = fact.term.parts().len() == 1;
            return by_factors.or_else(|| is_product.then(|| self.polynomial(goal, fact))?);
        }
        let expand = Step::Simplify { expand: true };
        let expanded = goal.apply(&expand).ok()?.pop()?;
        if expanded.aim == goal.aim {
            return self.polynomial(goal, fact).or_else(|| {
                let atoms = goal.domain.hypotheses.iter().flat_map(|h| h.term.factors());
                self.by_sign(goal, atoms.filter_map(|(atom, _)| absolute(atom)).next()?)
            });
        }
        Some([vec![expand], self.prove(&expanded)?].concat())
    }

    /// Supposes that the goal is false, and refutes a hypothesis.
    fn by_contradiction(&mut self, goal: &Goal) -> Proof {
        let Aim::Sign(Fact { term, strict }) = &goal.aim else { return None };
        let split = Writer::of(goal).postfix(&if *strict { -term } else { term.clone() });
        self.by_with(goal, Step::Split(split), |prover, _, case| {
            let mut harder =
                case.domain.hypotheses.iter().enumerate().filter(|(_, h)| is_harder(h, term));
            harder.find_map(|(index, _)| prover.by(case, Step::Contradict(index)))
        })
    }

    /// Removes the absolute value of `argument`.
    fn by_sign(&mut self, goal: &Goal, argument: &Term) -> Proof {
        let split = Step::Split(Writer::of(goal).postfix(argument));
        self.by_with(goal, split, |prover, _, case| {
            prover.by(case, Step::Simplify { expand: false })
        })
    }

    /// Takes a step, and proves each premise.
    fn by(&mut self, goal: &Goal, step: Step) -> Proof {
        self.by_with(goal, step, |prover, _, premise| prover.prove(premise))
    }

    /// Takes a step, and has `prove` prove each premise, given how many follow it. Side conditions come
    /// first among the premises, and are the least likely to fail, so the last is tried first.
    fn by_with(
        &mut self,
        goal: &Goal,
        step: Step,
        mut prove: impl FnMut(&mut Self, usize, &Goal) -> Proof,
    ) -> Proof {
        self.meter.spend(STEPS_PER_SYMBOL).ok()?;
        let premises = goal.apply(&step).ok()?;
        let mut proofs = Vec::new();
        for (following, premise) in premises.iter().rev().enumerate() {
            proofs.push(self.evident(premise).or_else(|| prove(self, following, premise))?);
        }
        proofs.push(vec![step]);
        Some(proofs.into_iter().rev().flatten().collect())
    }

    fn without_radicals(&mut self, goal: &Goal, fact: &Fact, samples: &Samples) -> Proof {
        let writer = Writer::of(goal);
        if let Some(with) = radicals::single_root(&fact.term) {
            let rest = &fact.term - &with;
            let [left, right] =
                if samples.seems_nonnegative(&with) { [with, -&rest] } else { [rest, -&with] };
            if samples.seems_nonnegative(&(left.raised(2) - right.raised(2))) {
                let [left, right] = [left, right].map(|side| writer.postfix(&side));
                return self.by(goal, Step::Compare { by: Increasing::Square, left, right });
            }
        }
        for bounds in radicals::rational_bounds(&fact.term, &goal.domain) {
            let gaps: Vec<_> = bounds.iter().map(|bound| bound.gap.clone()).collect();
            let rest = &fact.term - gaps.iter().cloned().sum::<Term>();
            if !samples.seems_nonnegative(&rest) {
                continue;
            }
            // The rest goes first, as the part that is strict if the goal is.
            let step = sum(goal, &[&[rest], &gaps[..]].concat());
            let proof = self.by_with(goal, step, |prover, following, premise| {
                match bounds.iter().rev().nth(following) {
                    Some(bound) => {
                        prover.by_identity(premise, std::slice::from_ref(&bound.factored))
                    }
                    None => prover.prove(premise),
                }
            });
            if proof.is_some() {
                return proof;
            }
        }
        self.by(goal, Step::Factor(writer.postfix(&radicals::lone_radical(&fact.term)?)))
    }

    /// The goal is the sum of these terms, each of which is evidently nonnegative.
    fn by_identity(&mut self, goal: &Goal, terms: &[Term]) -> Proof {
        let mut terms = terms.to_vec();
        if let Some(positive) = terms.iter().position(|term| goal.domain.positive(term)) {
            terms.swap(0, positive);
        }
        let count = terms.len();
        self.by_with(goal, sum(goal, &terms), |prover, following, premise| {
            if following < count { None } else { prover.prove(premise) }
        })
    }

    fn polynomial(&mut self, goal: &Goal, fact: &Fact) -> Proof {
        let ring = Ring::of(&fact.term, &goal.domain)?;
        let target = ring.polynomial(&fact.term)?;
        let known = ring.facts(&goal.domain);
        let by_cones = |prover: &mut Self, steps: u64| {
            let cones = prover.within(steps, |meter| {
                cones::subdivide(&target, fact.strict, &ring, &known, &goal.domain, meter)
            })?;
            Ok(cones.and_then(|cones| prover.by_cones(goal, &cones, &ring)))
        };
        // Cones succeed soon as a rule, and fail slowly where the goal is tight at an irrational point.
        let first = by_cones(self, STEPS_FOR_A_FIRST_TRY.min(self.meter.left() / 2));
        if let Ok(Some(proof)) = first {
            return Some(proof);
        }
        let steps = if first.is_ok() { self.meter.left() } else { self.meter.left() / 2 };
        let squares = self
            .within(steps, |meter| squares::decompose(&target, fact.strict, &ring, &known, meter));
        if let Ok(Some(terms)) = &squares
            && let Some(proof) = self.by_identity(goal, terms)
        {
            return Some(proof);
        }
        let last = first.or_else(|_: Limit| by_cones(self, self.meter.left()));
        if matches!(last, Ok(None)) && squares.is_err() {
            // This tells the caller that more steps may help.
            self.meter.charge(self.meter.left() + 1);
        }
        last.ok()?
    }

    /// Runs a search with some of the steps that are left. Fails if it needed more.
    fn within<T>(
        &mut self,
        steps: u64,
        search: impl FnOnce(&mut Meter) -> Option<T>,
    ) -> Result<Option<T>, Limit> {
        let mut share = self.meter.budget().with_steps(steps).meter();
        let found = search(&mut share);
        self.meter.charge(share.spent());
        if share.spent() > steps { Err(Limit::Steps) } else { Ok(found) }
    }

    fn by_cones(&mut self, goal: &Goal, subdivision: &Subdivision, ring: &Ring) -> Proof {
        match subdivision {
            Subdivision::Split(form, halves) => {
                let split = Step::Split(Writer::of(goal).postfix(&ring.term(form)));
                self.by_with(goal, split, |prover, following, half| {
                    prover.by_cones(half, halves.iter().rev().nth(following)?, ring)
                })
            }
            Subdivision::Inside(cell) => self.by_cell(goal, cell, ring),
            Subdivision::Outside(hypothesis, cell) => {
                let index = goal.domain.hypotheses.iter().position(|own| own == hypothesis)?;
                self.by_with(goal, Step::Contradict(index), |prover, _, negation| {
                    prover.by_cell(negation, cell, ring)
                })
            }
        }
    }

    fn by_cell(&mut self, goal: &Goal, cell: &Cell, ring: &Ring) -> Proof {
        self.meter.spend(STEPS_PER_SYMBOL * cell.cost()).ok()?;
        let forms: Vec<_> = cell.forms.iter().map(|Form { value, .. }| ring.term(value)).collect();
        self.by_identity(goal, &cell.summands(&forms))
    }
}

fn sum(goal: &Goal, terms: &[Term]) -> Step {
    let writer = Writer::of(goal);
    Step::Sum(terms.iter().map(|term| writer.postfix(term)).collect())
}

/// A factor of the term that seems to have the sign that the goal asks for: all that evidently have it,
/// or else one denominator, or one factor of a product.
fn removable_factor(fact: &Fact, samples: &Samples) -> Option<Term> {
    let common = fact.term.common_factor().factors;
    let is_evident = |factor: &&Factor| {
        samples.goal.domain.shows(&Fact { term: product([(*factor).clone()]), strict: fact.strict })
    };
    let evident: Vec<_> = common.iter().filter(is_evident).cloned().collect();
    if !evident.is_empty() {
        return Some(product(evident));
    }
    let is_product = fact.term.parts().len() == 1;
    let (atom, q) = common.iter().find(|(_, q)| is_product || *q < 0.into())?;
    let base =
        [atom.term(), -&atom.term()].into_iter().find(|base| samples.seems_nonnegative(base));
    let is_all = is_product && common.len() == 1;
    match base {
        Some(base) if !is_all => Some(base.raised(*q)),
        Some(_) if !q.is_integer() || *q == 1.into() => None,
        Some(base) => Some(base.raised(q - 1)),
        // An even power has no sign to find.
        None => (q.is_integer() && *q < 0.into() && !is_all).then(|| atom.term().raised(q - 1)),
    }
}
