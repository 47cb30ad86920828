//! The steps worth trying on a goal, judged by its form and by its values at sample points.
//!
//! A weight says how unlikely a move is to help: 1 is usual, and a move of weight 2 gets a quarter of
//! the work that such a one gets.

mod algebra;
mod binders;
mod cases;
mod changes;
mod estimates;
mod integrals;
mod monotone;

use std::collections::BTreeSet;

use super::guess::{Approx, Point, Program, Sampler, roots};
use super::spell::Writer;
use orthant_checker::certificate::claim::{Postfix, Step};
use orthant_checker::claim::kernel::{Aim, Atom, Domain, Fact, Factor, Goal, Term};

pub enum Tactic {
    /// Each step applies to the last premise of the one before.
    Steps(Vec<Step>),
    /// Branch and bound, on all variables or only on one.
    Cover(Option<usize>),
    /// Encloses the integrals to so many bits.
    Integrate(u32),
}

pub struct Move {
    pub tactic: Tactic,
    pub weight: f64,
}

/// A goal, with what sampling tells of it.
pub struct Site {
    goal: Goal,
    term: Term,
    strict: bool,
    points: Vec<Point>,
    /// The term's value at each point, relative to the sizes of its parts.
    margins: Vec<Approx>,
    variables: Vec<usize>,
    /// The term's factors, at every depth.
    factors: BTreeSet<Factor>,
    writer: Writer,
    moves: Vec<Move>,
}

impl Site {
    pub fn new(goal: &Goal) -> Self {
        let Fact { term, strict } =
            if let Aim::Sign(fact) = &goal.aim { fact.clone() } else { Fact::weak(Term::int(1)) };
        let variables: Vec<usize> =
            (0..goal.domain.integer.len()).filter(|x| term.mentions(*x)).collect();
        let count = match variables.len() {
            0 if term.shape().height > 0 => 1,
            0 => 4,
            _ if term.shape().height > 0 => 20 / term.shape().height.pow(2).min(10),
            several => 60 + 20 * several.min(5),
        };
        let (points, program) =
            (Sampler::new(&goal.domain).suited_to(&term).points(count), Program::new(&term));
        let mut margins = Vec::new();
        for point in &points {
            margins.push(program.margin(&point.values, &goal.domain));
            if margins.last().is_some_and(|margin| margin.violates(strict)) {
                break;
            }
        }
        let (goal, factors, writer, moves) =
            (goal.clone(), BTreeSet::new(), Writer::default(), Vec::new());
        Self { goal, term, strict, points, margins, variables, factors, writer, moves }
    }

    pub fn counterexample(&self) -> Option<&Point> {
        self.points.get(self.margins.iter().position(|margin| margin.violates(self.strict))?)
    }

    pub fn any_point(&self) -> Option<&Point> {
        self.points.first()
    }

    pub fn moves(&mut self) -> Vec<Move> {
        self.writer = Writer::of(&self.goal);
        self.term.collect_factors(&mut self.factors);
        self.domain().spend(10 * self.term.shape().size);
        if let Aim::Convergence(binder) = &self.goal.aim {
            if let (Some(from), Some(to)) = (&binder.from, &binder.to) {
                self.split_by_sign(1.0, &(to - from));
            }
        } else if !self.replace_fixed() {
            self.contradict();
            self.cases();
            self.binders();
            self.algebra();
            self.estimates();
            self.calculus();
            self.changes();
        }
        std::mem::take(&mut self.moves)
    }

    fn domain(&self) -> &Domain {
        &self.goal.domain
    }

    fn hint(&self, term: &Term) -> Postfix {
        self.writer.postfix(term)
    }

    fn index(&self, atom: &Atom) -> usize {
        self.writer.atoms.partition_point(|own| own < atom)
    }

    /// The term's atoms, at every depth.
    fn atoms(&self) -> Vec<Atom> {
        let mut atoms: Vec<Atom> = self.factors.iter().map(|(atom, _)| atom.clone()).collect();
        atoms.dedup();
        atoms
    }

    fn offer(&mut self, weight: f64, step: Step) {
        self.offer_all(weight, vec![step]);
    }

    fn offer_all(&mut self, weight: f64, steps: Vec<Step>) {
        match self
            .moves
            .iter_mut()
            .find(|old| matches!(&old.tactic, Tactic::Steps(own) if *own == steps))
        {
            Some(old) => old.weight = old.weight.min(weight),
            None => self.moves.push(Move { tactic: Tactic::Steps(steps), weight }),
        }
    }

    /// Offers the cases `term` ≥ 0 and `term` < 0, unless one is evidently empty.
    fn split(&mut self, weight: f64, term: &Term) {
        if !self.domain().nonnegative(term) && !self.domain().positive(&-term) {
            self.offer(weight, Step::Split(self.hint(term)));
        }
    }

    /// Offers a step towards the three cases of the sign of `term`.
    fn split_by_sign(&mut self, weight: f64, term: &Term) {
        self.split(weight, &if self.domain().nonnegative(term) { -term } else { term.clone() });
    }

    fn values(&self, term: &Term) -> Vec<Approx> {
        let program = Program::new(term);
        self.domain().spend(term.shape().size);
        self.points.iter().map(|point| program.at(&point.values, self.domain())).collect()
    }

    /// The values of `term` once x is moved to `place`.
    fn values_with(&self, term: &Term, x: usize, place: &Term) -> Vec<Approx> {
        let program = Program::new(term);
        let moved = |(point, value): (&Point, Approx)| {
            let mut values = point.values.clone();
            values[x] = value;
            program.at(&values, self.domain())
        };
        self.points
            .iter()
            .zip(self.values(place))
            .take(if self.variables.len() > 1 { 40 } else { 1 })
            .map(moved)
            .collect()
    }

    fn seems_nonnegative(&self, term: &Term) -> bool {
        let program = Program::new(term);
        !self.points.iter().any(|point| program.at(&point.values, self.domain()).is_negative())
    }

    /// Closed forms that seem to bound x on one side, the tightest first.
    fn bounds(&self, x: usize, upper: bool) -> Vec<Term> {
        let (domain, variable) = (self.domain(), Term::variable(x));
        let beyond =
            |a: &Term, b: &Term| self.seems_nonnegative(&if upper { a - b } else { b - a });
        let mut bounds: Vec<Term> = Vec::new();
        for root in domain.hypotheses.iter().flat_map(|h| roots(domain, &h.term, x)) {
            let defined = || {
                root.shape().variables == 0
                    || self.values(&root).iter().filter(|v| !v.is_known()).count() * 4
                        <= self.points.len()
            };
            if !bounds.contains(&root) && beyond(&root, &variable) && defined() {
                bounds.insert(
                    bounds.iter().position(|old| beyond(old, &root)).unwrap_or(bounds.len()),
                    root,
                );
            }
        }
        let range = domain.range(&variable).interval;
        let end = if upper { range.hi() } else { range.lo() }.to_rational();
        let end = end.filter(|q| bounds.is_empty() || q.denom().bits() < 20).map(Term::constant);
        if let Some(end) = end
            .filter(|end| !bounds.iter().any(|old| old.shape().variables == 0 && beyond(end, old)))
        {
            bounds.insert(
                bounds
                    .iter()
                    .position(|old| beyond(old, &end) && !beyond(&end, old))
                    .unwrap_or(bounds.len()),
                end,
            );
        }
        bounds.truncate(3);
        bounds
    }
}
