//! Moves that take apart what is not smooth: corners, floors and factorials.

use num_traits::{One, ToPrimitive};

use super::binders;
use super::chain::Chain;
use super::offers::Offers;
use super::survey::Survey;
use super::weight::{CERTAIN, DECISIVE, FAIR, LAST_RESORT, LIKELY, PROMISING, UNLIKELY};
use orthant_checker::certificate::claim::Step;
use orthant_checker::claim::kernel::{Atom, Function, Goal, Term};

/// The latest hypotheses that are tried as the false one, where the domain may be empty.
const MAX_CONTRADICTED: usize = 6;
/// The order of the cases hardly matters, so each further atom to split on is so many times less likely.
const NEXT_ATOM: f64 = 6.0;
/// The most remainders that an integer is taken by.
const MAX_DIVISOR: u32 = 60;
/// The most factorials that Stirling's formula is used on at once. Each adds a variable.
const MAX_FACTORIALS: usize = 6;

/// A domain in which no point was found may be empty.
pub fn contradict(goal: &Survey, offers: &mut Offers) {
    if goal.points.is_empty() {
        let indices = (0..goal.domain().hypotheses.len()).rev().take(MAX_CONTRADICTED);
        // The latest is the one that took the last points away.
        for (index, weight) in
            indices.zip(std::iter::once(PROMISING).chain(std::iter::repeat(LIKELY)))
        {
            offers.step(weight, Step::Contradict(index));
        }
    }
}

pub fn suggest(goal: &Survey, offers: &mut Offers) {
    contradict(goal, offers);
    open_up(goal, offers);
    split_atoms(goal, offers);
    leave_boundary(goal, offers);
    if is_about_factorials(goal) {
        apply_stirling(goal, offers);
    }
}

fn is_factorial(atom: &Atom) -> bool {
    matches!(atom, Atom::Call(Function::Factorial, _))
}

/// Whether the factorials matter. Those of the hypotheses are usually left over from an induction.
fn is_about_factorials(goal: &Survey) -> bool {
    goal.points.is_empty() || goal.is_rational() || goal.atoms().iter().any(is_factorial)
}

/// A term that is evidently not negative may be evidently positive wherever no variable is zero.
fn leave_boundary(goal: &Survey, offers: &mut Offers) {
    let domain = goal.domain();
    if !goal.fact.strict || !domain.nonnegative(goal.term()) {
        return;
    }
    let mut variables = goal.variables.iter().map(|x| Term::variable(*x));
    if let Some(x) = variables.find(|x| domain.nonnegative(x) && !domain.positive(x)) {
        offers.split(DECISIVE, &-x);
    }
}

/// No other move can look into a power or a binomial coefficient until its case is known. The order of
/// the cases does not matter, so only the first is offered.
fn open_up(goal: &Survey, offers: &mut Offers) {
    let mut atoms = goal.atoms();
    let is_opaque = |atom: &Atom| match atom {
        Atom::Power(base, _) => *base != Term::int(-1) || !goal.term().has_binder(),
        other => matches!(other, Atom::Binom(..)),
    };
    let bases = atoms.iter().flat_map(|atom| match atom {
        Atom::Binder(binder) => binders::bases(goal.domain(), binder),
        _ => Vec::new(),
    });
    let before = offers.count();
    for base in bases {
        offers.split_by_sign(CERTAIN, &base);
        if offers.count() > before {
            return;
        }
    }
    atoms.retain(is_opaque);
    atoms.sort_by_key(|atom| atom.shape().size);
    for atom in &atoms {
        split_atom(goal, offers, atom, CERTAIN);
        if offers.count() > before {
            return;
        }
    }
}

/// Splits on the smallest atoms that are not smooth, those of the goal before those of the hypotheses.
fn split_atoms(goal: &Survey, offers: &mut Offers) {
    let own = goal.atoms();
    let mut atoms = offers.atoms();
    atoms.retain(|atom| own.contains(atom) || !is_factorial(atom) || is_about_factorials(goal));
    atoms.sort_by_key(|atom| (!own.contains(atom), atom.shape().size));
    // The sign of a number with an integral in it is better found by enclosing the integral.
    let is_number = goal.variables.is_empty() && goal.term().has_binder();
    let has_corner = own.iter().any(|atom| matches!(atom, Atom::Call(Function::Abs, _)));
    let mut weight = match (is_number, has_corner) {
        (true, _) => UNLIKELY,
        (false, true) => DECISIVE,
        (false, false) => LIKELY,
    };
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
        // If one case is empty, it had better be the strict one.
        Atom::Call(Function::Abs, t) if goal.seems_nonnegative(&-t) => offers.split(weight, &-t),
        Atom::Call(Function::Abs, t) => offers.split(weight, t),
        Atom::Call(Function::Floor, t) => {
            divide(goal, offers, weight / 2.0, t);
            offers.step(weight, Step::Name(offers.index(atom)));
        }
        Atom::Call(Function::Factorial, n) if !domain.positive(n) => {
            offers.split(weight.max(FAIR), &-n);
        }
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
    let mut chain = Chain::new(&goal.goal);
    while let Some(step) = next_step(&chain.goal).filter(|_| chain.steps.len() < MAX_FACTORIALS) {
        let Some(longer) = chain.then(|_| Some(step)) else { return };
        chain = longer;
    }
    let Chain { goal, steps } = chain;
    if !steps.is_empty() {
        let is_left = |atom: &Atom| is_factorial(atom) || matches!(atom, Atom::Binder(_));
        offers.steps(if goal.atoms().iter().any(is_left) { UNLIKELY } else { FAIR }, steps);
    }
}
