//! Moves on integer variables: cases, induction, and differences as integrals.

use super::chain::Chain;
use super::changes::change;
use super::offers::{Offers, Tactic};
use super::survey::Survey;
use super::weight::{DECISIVE, DOUBTFUL, LAST_RESORT, LIKELY, PROMISING, REMOTE, UNLIKELY};
use crate::cover::Axes;
use crate::guess::{Approx, Point, Program, roots};
use orthant_checker::certificate::claim::{Side, Step};
use orthant_checker::claim::kernel::{
    Atom, Binder, BinderKind, Direction, Factor, Function, Part, Term, bit,
};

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
/// The most parts of a term among which a difference is looked for.
const MAX_PARTS: usize = 8;

pub fn suggest(goal: &Survey, offers: &mut Offers) {
    for &x in goal.variables.iter().filter(|x| goal.domain().integer[**x]) {
        integer_cases(goal, offers, x);
        difference_as_integral(goal, offers, x);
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
    // Such a hypothesis most likely comes from an induction that is under way. Once its sum has left the
    // goal, what remains may need an induction of its own.
    let own = goal.atoms();
    let under_way = goal.domain().hypotheses.iter().any(|h| {
        let is_spent = |(atom, _): &Factor| matches!(atom, Atom::Binder(_)) && !own.contains(atom);
        let is_deep = |(atom, _): &Factor| atom.mentions(x) && atom.shape().depth > 1;
        h.term.factors().any(is_deep)
            && (goal.term().has_binder() || !h.term.factors().any(is_spent))
    });
    let calls_for_it = atoms.iter().any(is_power) || goal.term().derivative(x).is_none();
    if under_way || !calls_for_it {
        return;
    }
    let recursive = atoms.iter().any(is_recursive);
    let weight = if recursive { LIKELY } else { REMOTE };
    if seems_to_rise(goal, x, Direction::Up) {
        offers.step(weight, Step::Induct { variable: x, from: offers.hint(first) });
    } else if recursive && seems_to_rise(goal, x, Direction::Down) {
        let last =
            goal.bounds(x, Direction::Up).into_iter().find(|end| goal.domain().is_integer(end));
        if let Some(reflected) = last.map(|last| last - Term::variable(x)) {
            let induct = Step::Induct { variable: x, from: "0".into() };
            offers.steps(weight, vec![change(x, &reflected, &reflected), induct]);
        }
    } else if recursive {
        cut_at_turn(goal, offers, x);
    }
}

/// Whether the term, or its size relative to its parts, seems to rise as the integer x moves this way.
fn seems_to_rise(goal: &Survey, x: usize, direction: Direction) -> bool {
    let program = Program::new(goal.term());
    let step = if direction == Direction::Up { Approx::ONE } else { -Approx::ONE };
    [Program::at, Program::margin].into_iter().any(|measure| {
        let rise = |point: &Point| {
            let next = point.with(x, point.values[x] + step);
            measure(&program, &next) - measure(&program, &point.values)
        };
        let rises: Vec<Approx> = goal.points.iter().map(rise).collect();
        let falls = rises.iter().any(|rise| rise.is_negative());
        !falls && (goal.seems_identity() || rises.iter().any(|rise| rise.is_positive()))
    })
}

/// If only one part has x in it, cuts where two of its values in a row are equal.
fn cut_at_turn(goal: &Survey, offers: &mut Offers, x: usize) -> Option<()> {
    let domain = goal.domain();
    let variable = Term::variable(x);
    let varying = Some(goal.term().partition(bit(x)).0).filter(|term| term.parts().len() == 1)?;
    let next = domain.put(&varying, x, &(&variable + Term::int(1))).ok()?;
    let ratio = domain.expand(&(next * varying.raised(-1))).ok()?;
    for turn in roots(domain, &(ratio - Term::int(1)), x) {
        offers.split(PROMISING, &(&variable - turn));
    }
    Some(())
}

/// Writes G(x) − G(x − 1) as the integral of G′, which its integrand bounds at the two ends.
fn difference_as_integral(goal: &Survey, offers: &mut Offers, x: usize) -> Option<()> {
    let domain = goal.domain();
    let term = goal.term();
    if goal.is_rational() || term.has_binder() || term.parts().len() > MAX_PARTS {
        return None;
    }
    let before = Term::variable(x) - Term::int(1);
    let earlier = |term: &Term| domain.put(term, x, &before).ok();
    let has_partner = |part: &&Part| {
        let partner = earlier(&-part.term()).filter(|_| part.term().mentions(x));
        partner.is_some_and(|partner| partner.parts().iter().all(|own| term.parts().contains(own)))
    };
    let primitive = Term::sum(term.parts().iter().filter(has_partner).cloned());
    let body = primitive.derivative(x).filter(|slope| !slope.is_zero())?;
    let difference = &primitive - earlier(&primitive)?;
    let [from, to] = [before.clone(), Term::variable(x)].map(Some);
    let integral = Binder { kind: BinderKind::Integral, from, to, body }.closed(x).term();
    let in_new_variable =
        primitive.replace(&Atom::Variable(x), &Term::variable(domain.dimension()));
    let zero = difference - integral;
    let chain = Chain::new(&goal.goal).sum(&[term - &zero, zero])?;
    let chain = chain.on_binder(
        |_| true,
        |atom, writer| {
            // A constant factor has left the integral.
            let constant = primitive.derivative(x).map(|slope| slope.separate(x).1);
            let scaled = &in_new_variable * constant.unwrap_or(Term::int(1)).raised(-1);
            Step::Primitive { atom, primitive: writer.postfix(&scaled), side: Side::Equal }
        },
    )?;
    offers.steps(PROMISING, chain.steps);
    Some(())
}
