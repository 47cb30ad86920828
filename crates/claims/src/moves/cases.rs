//! Moves that take apart what is not smooth: corners, floors, factorials and integers.

use num_traits::{One, ToPrimitive};

use super::offers::{Offers, Tactic};
use super::survey::Survey;
use super::weight::{DECISIVE, DOUBTFUL, FAIR, LAST_RESORT, LIKELY, REMOTE, UNLIKELY};
use crate::cover::Axes;
use crate::goals;
use crate::guess::{Approx, Point, Program};
use orthant_checker::certificate::claim::Step;
use orthant_checker::claim::kernel::{Atom, Direction, Function, Goal, Term};

/// The latest hypotheses that are tried as the false one, where the domain may be empty.
const MAX_CONTRADICTED: usize = 6;
/// The order of the cases hardly matters, so each further atom to split on is so many times less likely.
const NEXT_ATOM: f64 = 6.0;
/// The most values of an integer that are taken one by one.
const MAX_CASES: f64 = 100_000.0;
/// So few values are always best taken one by one.
const FEW_CASES: f64 = 4.0;
/// Taking so many values one by one is about as much work as an ordinary move.
const ORDINARY_CASES: f64 = 16.0;
/// Below so many values, nothing cleverer is tried.
const MANY_CASES: f64 = 40.0;
/// So many first values of an integer are split off, after which asymptotic bounds tend to hold.
const FIRST_VALUES: i64 = 12;
/// The most remainders that an integer is taken by.
const MAX_DIVISOR: u32 = 60;
/// The most factorials that Stirling's formula is used on at once. Each adds a variable.
const MAX_FACTORIALS: usize = 6;

/// A domain in which no point was found may be empty.
pub fn contradict(goal: &Survey, offers: &mut Offers) {
    if goal.points.is_empty() {
        for index in (0..goal.domain().hypotheses.len()).rev().take(MAX_CONTRADICTED) {
            offers.step(LIKELY, Step::Contradict(index));
        }
    }
}

pub fn suggest(goal: &Survey, offers: &mut Offers) {
    contradict(goal, offers);
    split_atoms(goal, offers);
    apply_stirling(goal, offers);
    for &x in goal.variables.iter().filter(|x| goal.domain().integer[**x]) {
        integer_cases(goal, offers, x);
    }
}

/// Splits on the smallest atoms that are not smooth, those of the goal before those of the hypotheses.
fn split_atoms(goal: &Survey, offers: &mut Offers) {
    let own = goal.atoms();
    let mut atoms = offers.atoms();
    atoms.sort_by_key(|atom| (!own.contains(atom), atom.shape().size));
    // The sign of a number with an integral in it is better found by enclosing the integral.
    let is_number = goal.variables.is_empty() && goal.term().has_binder();
    let mut weight = if is_number { UNLIKELY } else { LIKELY };
    for atom in &atoms {
        let before = offers.count();
        split_atom(goal, offers, atom, weight);
        if offers.count() > before {
            weight *= NEXT_ATOM;
        }
        if weight > LAST_RESORT {
            break;
        }
    }
}

fn split_atom(goal: &Survey, offers: &mut Offers, atom: &Atom, weight: f64) {
    let domain = goal.domain();
    match atom {
        Atom::Call(Function::Abs, t) => offers.split(weight, t),
        Atom::Call(Function::Floor, t) => {
            divide(goal, offers, weight / 2.0, t);
            offers.step(weight, Step::Name(offers.index(atom)));
        }
        Atom::Call(Function::Factorial, n) if !domain.positive(n) => offers.split(weight, &-n),
        Atom::Power(base, n) if *base == Term::int(-1) => {
            divide(goal, offers, weight, &(n * Term::ratio(1, 2)));
        }
        Atom::Power(base, exponent) if base.is_zero() => offers.split_by_sign(weight, exponent),
        Atom::Power(base, _) => offers.split_by_sign(weight, base),
        Atom::Binom(_, k) if !domain.nonnegative(k) => offers.split(weight, k),
        Atom::Binom(n, k) => offers.split(weight, &(n - k)),
        _ => {}
    }
}

/// Takes an integer variable of a polynomial by its remainders, which makes the fractions in it constant.
fn divide(goal: &Survey, offers: &mut Offers, weight: f64, polynomial: &Term) {
    let domain = goal.domain();
    let Ok(polynomial) = domain.expand(polynomial) else { return };
    for part in polynomial.parts().iter().filter(|part| !part.coefficient.is_integer()) {
        let monomial = Term::product(One::one(), part.factors.clone());
        let is_unbounded = |x: &usize| !domain.range(&Term::variable(*x)).interval.is_bounded();
        if let Some(by @ ..=MAX_DIVISOR) = part.coefficient.denom().to_u32()
            && domain.is_integer(&monomial)
            && let Some(variable) =
                (0..domain.dimension()).filter(|x| monomial.mentions(*x)).find(is_unbounded)
        {
            return offers.step(weight, Step::Divide { variable, by });
        }
    }
}

/// Names the error of Stirling's formula for each factorial of a positive number.
fn apply_stirling(goal: &Survey, offers: &mut Offers) {
    let next_step = |goal: &Goal| {
        let fits = |atom: &Atom| matches!(atom, Atom::Call(Function::Factorial, n) if goal.domain.positive(n));
        goal.atoms().iter().position(fits).map(Step::Name)
    };
    let mut goal = goal.goal.clone();
    let mut steps = Vec::new();
    while let Some(step) = next_step(&goal).filter(|_| steps.len() < MAX_FACTORIALS) {
        let Some(next) = goals::after(&goal, &step) else { return };
        goal = next;
        steps.push(step);
    }
    if !steps.is_empty() {
        let is_left =
            |atom: &Atom| matches!(atom, Atom::Call(Function::Factorial, _) | Atom::Binder(_));
        offers.steps(if goal.atoms().iter().any(is_left) { UNLIKELY } else { FAIR }, steps);
    }
}

fn integer_cases(goal: &Survey, offers: &mut Offers, x: usize) {
    let variable = Term::variable(x);
    let smooth = goal.term().derivative(x).is_some();
    let count = Approx::from(goal.domain().range(&variable).interval.spread().hi()).to_f64();
    if count < MAX_CASES {
        let by_count = (count / ORDINARY_CASES).clamp(LIKELY, REMOTE);
        let weight = if count < FEW_CASES || !smooth { DECISIVE } else { by_count };
        offers.tactic(weight, Tactic::Cover(Axes::Only(x)));
    }
    if count < MANY_CASES {
        return;
    }
    let lower_bounds = goal.bounds(x, Direction::Down);
    let Some(first) = lower_bounds.iter().find(|bound| goal.domain().is_integer(bound)) else {
        return offers.split(UNLIKELY, &variable);
    };
    induct(goal, offers, x, first);
    // The first few values often behave differently from the rest.
    let tight = goal.values_with(goal.term(), x, first).iter().any(|value| !value.has_sign());
    offers.split(if tight { DOUBTFUL } else { REMOTE }, &(first - &variable));
    let last_of_first = first + Term::int(FIRST_VALUES - 1);
    offers.split(if smooth { LAST_RESORT } else { UNLIKELY }, &(last_of_first - variable));
}

fn induct(goal: &Survey, offers: &mut Offers, x: usize, first: &Term) {
    let atoms: Vec<Atom> = goal.atoms().into_iter().filter(|atom| atom.mentions(x)).collect();
    let is_power = |atom: &Atom| matches!(atom, Atom::Call(Function::Exp, _) | Atom::Power(..));
    let is_recursive = |atom: &Atom| match atom {
        Atom::Binder(binder) => binder.is_sum() && !binder.body.mentions(x),
        other => matches!(other, Atom::Call(Function::Factorial, _)),
    };
    // Such a hypothesis most likely comes from an induction that is under way.
    let under_way =
        goal.domain().hypotheses.iter().any(|h| h.term.mentions(x) && h.term.shape().depth > 1);
    let calls_for_it = atoms.iter().any(is_power) || goal.term().derivative(x).is_none();
    if !under_way && calls_for_it && seems_to_rise(goal, x) {
        let weight = if atoms.iter().any(is_recursive) { FAIR } else { REMOTE };
        offers.step(weight, Step::Induct { variable: x, from: offers.hint(first) });
    }
}

/// Whether the term, or its size relative to its parts, seems to rise with the integer x.
fn seems_to_rise(goal: &Survey, x: usize) -> bool {
    let program = Program::new(goal.term());
    [Program::at, Program::margin].into_iter().any(|measure| {
        let rise = |point: &Point| {
            let next = point.with(x, point.values[x] + Approx::ONE);
            measure(&program, &next) - measure(&program, &point.values)
        };
        let rises: Vec<Approx> = goal.points.iter().map(rise).collect();
        let falls = rises.iter().any(|rise| rise.is_negative());
        !falls && (goal.seems_identity() || rises.iter().any(|rise| rise.is_positive()))
    })
}
