//! A goal, with what sampling tells of it.

use std::cell::OnceCell;
use std::collections::BTreeSet;

use num_traits::Signed;

use crate::guess::{Approx, Point, Program, Sampler, roots};
use crate::{goals, work};
use orthant_checker::claim::kernel::{
    Aim, Atom, Direction, Domain, Fact, Factor, Goal, Part, Term,
};

/// The points for a term without variables. They only show whether the domain has any.
const POINTS_FOR_A_NUMBER: usize = 4;
/// The points for a term with a sum or an integral, each of which takes hundreds of evaluations.
const POINTS_WITH_BINDER: usize = 20;
/// The points for any other term, before those for its variables.
const BASE_POINTS: usize = 60;
const POINTS_PER_VARIABLE: usize = 20;
/// Past so many variables, no affordable number of points covers the domain.
const MAX_SAMPLED_VARIABLES: usize = 5;
/// The points that are moved to a place, to see the term there.
const MOVED_POINTS: usize = 40;
/// The largest term whose roots are looked for in the domain.
const MAX_SIZE_FOR_ROOTS: usize = 24;
/// The most bounds on one side of a variable that are considered.
const MAX_BOUNDS: usize = 3;
/// An end of a range with more bits than this is a rounded form of some other bound.
const MAX_BITS_OF_EXACT_END: u64 = 20;
/// A bound may lack a value at one in so many points, which rounding can explain.
const TOLERATED_GAPS: usize = 4;

pub struct Survey {
    pub goal: Goal,
    /// The inequality, or 1 ≥ 0 for a goal of convergence.
    pub fact: Fact,
    pub points: Vec<Point>,
    /// The term's value at each point, relative to the sizes of its parts.
    pub margins: Vec<Approx>,
    /// The variables that the term mentions.
    pub variables: Vec<usize>,
    factors: OnceCell<BTreeSet<Factor>>,
}

/// The parts of a term, by the signs that they seem to take.
#[derive(Default)]
pub struct Signs {
    pub positive: Vec<Part>,
    pub negative: Vec<Part>,
    pub mixed: Vec<Part>,
}

/// Whether a term with these factors is a rational function of its variables.
pub fn is_rational(factors: &BTreeSet<Factor>) -> bool {
    factors.iter().all(|(atom, q)| {
        atom.is_closed() || (q.is_integer() && matches!(atom, Atom::Variable(_) | Atom::Base(_)))
    })
}

impl Survey {
    /// Samples the goal, up to the first point at which it looks false.
    pub fn new(goal: &Goal) -> Self {
        let fact = match &goal.aim {
            Aim::Sign(fact) => fact.clone(),
            Aim::Convergence(_) => Fact::weak(Term::int(1)),
        };
        let term = &fact.term;
        let variables: Vec<usize> =
            (0..goal.domain.dimension()).filter(|x| term.mentions(*x)).collect();
        let count = match (variables.len(), term.shape().height) {
            (0, 0) => POINTS_FOR_A_NUMBER,
            (0, _) => 1,
            (variables, 0) => {
                BASE_POINTS + POINTS_PER_VARIABLE * variables.min(MAX_SAMPLED_VARIABLES)
            }
            (_, nesting) => (POINTS_WITH_BINDER / nesting.pow(2)).max(2),
        };
        let has_slow_hypothesis = goal.domain.hypotheses.iter().any(|h| h.term.has_binder());
        let count = if has_slow_hypothesis { count.min(2 * POINTS_WITH_BINDER) } else { count };
        let points = Sampler::new(&goal.domain).suited_to(term).points(count);
        let program = Program::new(term);
        let mut margins = Vec::new();
        for point in &points {
            let margin = program.margin(&point.values);
            margins.push(margin);
            if margin.violates(&fact) {
                break;
            }
        }
        Self { goal: goal.clone(), fact, points, margins, variables, factors: OnceCell::new() }
    }

    pub fn counterexample(&self) -> Option<&Point> {
        self.points.get(self.margins.iter().position(|margin| margin.violates(&self.fact))?)
    }

    /// Whether a strict goal fails at a root of its term, which random points would miss.
    pub fn has_root(&self) -> bool {
        let domain = self.domain();
        if !self.fact.strict || self.term().shape().size > MAX_SIZE_FOR_ROOTS {
            return false;
        }
        let program = Program::new(self.term());
        let hypotheses: Vec<_> = domain.hypotheses.iter().map(|h| Program::new(&h.term)).collect();
        let is_inside = |values: &[Approx]| {
            let in_range = |x: usize| {
                let range = domain.range(&Term::variable(x)).interval;
                let gaps = [values[x] - range.lo().into(), Approx::from(range.hi()) - values[x]];
                gaps.iter().all(|gap| gap.is_positive() || !gap.is_known())
            };
            hypotheses.iter().all(|h| h.at(values).is_positive()) && (0..values.len()).all(in_range)
        };
        self.variables.iter().any(|&x| {
            let mut roots = roots(domain, self.term(), x);
            roots.retain(|root| !domain.integer[x] || domain.is_integer(root));
            roots.iter().any(|root| {
                let moved = self.points.iter().zip(self.values(root)).take(MOVED_POINTS);
                moved.map(|(point, value)| point.with(x, value)).any(|values| {
                    let value = program.at(&values);
                    value.is_known() && !value.has_sign() && is_inside(&values)
                })
            })
        })
    }

    pub fn domain(&self) -> &Domain {
        &self.goal.domain
    }

    pub fn term(&self) -> &Term {
        &self.fact.term
    }

    /// The term's factors, at every depth.
    pub fn factors(&self) -> &BTreeSet<Factor> {
        self.factors.get_or_init(|| goals::all_factors(self.term()))
    }

    /// The term's atoms, at every depth.
    pub fn atoms(&self) -> Vec<Atom> {
        let mut atoms: Vec<Atom> = self.factors().iter().map(|(atom, _)| atom.clone()).collect();
        atoms.dedup();
        atoms
    }

    /// Whether the term cannot be told from zero at any point.
    pub fn seems_identity(&self) -> bool {
        !self.margins.iter().any(|margin| margin.has_sign())
    }

    /// Whether the term is a rational function of its variables.
    pub fn is_rational(&self) -> bool {
        is_rational(self.factors())
    }

    pub fn is_polynomial(&self) -> bool {
        self.is_rational()
            && self.factors().iter().all(|(atom, q)| atom.is_closed() || q.is_positive())
    }

    /// The value of a term at each point.
    pub fn values(&self, term: &Term) -> Vec<Approx> {
        let program = Program::new(term);
        work::spend(term.shape().size);
        self.points.iter().map(|point| program.at(&point.values)).collect()
    }

    /// The values of `term` once x is moved to `place`.
    pub fn values_with(&self, term: &Term, x: usize, place: &Term) -> Vec<Approx> {
        let program = Program::new(term);
        let count = if self.variables.len() > 1 { MOVED_POINTS } else { 1 };
        let moved = |(point, value): (&Point, Approx)| program.at(&point.with(x, value));
        self.points.iter().zip(self.values(place)).take(count).map(moved).collect()
    }

    pub fn seems_nonnegative(&self, term: &Term) -> bool {
        let program = Program::new(term);
        !self.points.iter().any(|point| program.at(&point.values).is_negative())
    }

    pub fn signs(&self) -> Signs {
        let mut signs = Signs::default();
        for part in self.term().parts() {
            let values = self.values(&part.term());
            let seen_positive = values.iter().any(|value| value.is_positive());
            let seen_negative = values.iter().any(|value| value.is_negative());
            let kind = match (seen_positive, seen_negative) {
                (true, true) => &mut signs.mixed,
                (true, false) => &mut signs.positive,
                (false, false) if part.coefficient.is_positive() => &mut signs.positive,
                (false, _) => &mut signs.negative,
            };
            kind.push(part.clone());
        }
        signs
    }

    /// Closed forms that seem to bound x on one side, the tightest first.
    pub fn bounds(&self, x: usize, side: Direction) -> Vec<Term> {
        let domain = self.domain();
        let variable = Term::variable(x);
        let beyond = |a: &Term, b: &Term| self.seems_nonnegative(&side.along(a - b));
        let seems_defined = |root: &Term| {
            let gaps = || self.values(root).iter().filter(|value| !value.is_known()).count();
            root.is_closed() || gaps() * TOLERATED_GAPS <= self.points.len()
        };
        let mut bounds: Vec<Term> = Vec::new();
        for root in domain.hypotheses.iter().flat_map(|h| roots(domain, &h.term, x)) {
            if !bounds.contains(&root) && beyond(&root, &variable) && seems_defined(&root) {
                let place = bounds.iter().position(|old| beyond(old, &root));
                bounds.insert(place.unwrap_or(bounds.len()), root);
            }
        }
        let range = domain.range(&variable).interval;
        if let Some(end) = if side == Direction::Up { range.hi() } else { range.lo() }.to_rational()
            && (bounds.is_empty() || end.denom().bits() < MAX_BITS_OF_EXACT_END)
            && let end = Term::constant(end)
            && !bounds.iter().any(|old| old.is_closed() && beyond(&end, old))
        {
            let place = bounds.iter().position(|old| beyond(old, &end) && !beyond(&end, old));
            bounds.insert(place.unwrap_or(bounds.len()), end);
        }
        bounds.truncate(MAX_BOUNDS);
        bounds
    }
}
