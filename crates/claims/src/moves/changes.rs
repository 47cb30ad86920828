//! Changes of variable.

use std::collections::BTreeSet;

use num_integer::Integer;

use super::offers::Offers;
use super::survey::Survey;
use super::weight::{DECISIVE, DOUBTFUL, FAIR, LIKELY, NEUTRAL, PROMISING, UNLIKELY};
use crate::guess::{Approx, Program, roots};
use crate::spell::Writer;
use orthant_checker::certificate::claim::Step;
use orthant_checker::claim::kernel::{
    Atom, Direction, Exponent, Factor, Form, Function, Part, Sort, Term,
};

/// The highest root of a variable that is made the new variable. Higher ones give high degrees.
const MAX_ROOT: i64 = 12;
/// The most variables that are put in order. The number of orders grows like a factorial.
const MAX_ORDERED: usize = 4;
/// The largest term in which a subterm is made a variable, and the most subterms that are tried.
const MAX_SIZE_FOR_NAMING: usize = 120;
const MAX_NAMED: usize = 3;
/// Unremarkable numbers, at which the term is evaluated on the diagonal.
const DIAGONAL: [f64; 3] = [0.3, 1.0, 2.5];
/// The points that test a symmetry…
const SYMMETRY_POINTS: usize = 12;
/// …of which so many must give a value.
const SYMMETRY_EVIDENCE: usize = 6;
/// log₂ of the least margin at which a ratio of two values is accurate.
const LEAST_CLEAR_MARGIN: f64 = -20.0;

pub fn change(variable: usize, new: &Term, old: &Term) -> Step {
    let writer = Writer::default();
    Step::Change { variable, new: writer.postfix(new), old: writer.postfix(old) }
}

/// Measures x from `origin`.
fn translate(x: usize, origin: &Term) -> Step {
    change(x, &(Term::variable(x) - origin), &(Term::variable(x) + origin))
}

/// Measures x in units of `unit`.
fn rescale(x: usize, unit: &Term) -> Step {
    change(x, &(Term::variable(x) * unit.raised(-1)), &(Term::variable(x) * unit))
}

pub fn suggest(goal: &Survey, offers: &mut Offers) {
    if goal.term().has_binder() {
        return;
    }
    // Shifting is best left until the variables are in order.
    let shift_weight = match order_variables(goal, offers) {
        Some(()) => UNLIKELY,
        None if goal.variables.len() > 1 => PROMISING,
        None => DOUBTFUL,
    };
    shift(goal, offers, shift_weight);
    use_symmetry(goal, offers);
    lower_degree(goal, offers);
    for &x in &goal.variables {
        name_subterm(goal, offers, x);
        let variable = Term::variable(x);
        let mut powers = goal.factors().iter().filter(|(atom, _)| *atom == Atom::Variable(x));
        let root = powers
            .try_fold(1, |root: i64, (_, q)| Some(root.lcm(q.denom())).filter(|r| *r <= MAX_ROOT));
        if let Some(root @ 2..) = root {
            offers.step(
                DOUBTFUL,
                change(x, &variable.raised(Exponent::new(1, root)), &variable.raised(root)),
            );
        }
        // The reciprocal brings infinity within the reach of branch and bound.
        let range = goal.domain().range(&variable).interval;
        if range.is_positive() && !range.is_bounded() && goal.term().derivative(x).is_some() {
            let reciprocal = variable.raised(-1);
            offers
                .step(DOUBTFUL * goal.variables.len() as f64, change(x, &reciprocal, &reciprocal));
        }
    }
}

/// Makes a root, an exponential or an argument the new variable, if that leaves a smaller term.
fn name_subterm(goal: &Survey, offers: &mut Offers, x: usize) {
    let term = goal.term();
    if term.shape().size > MAX_SIZE_FOR_NAMING || goal.is_rational() || term.derivative(x).is_none()
    {
        return;
    }
    let mut subterms = BTreeSet::new();
    for (atom, q) in goal.factors().iter().filter(|(atom, _)| atom.mentions(x)) {
        match atom {
            Atom::Base(t) if !q.is_integer() => {
                subterms.insert(t.raised(Exponent::new(1, *q.denom())))
            }
            Atom::Call(Function::Exp, _) => subterms.insert(atom.term().separate(x).0),
            Atom::Call(Function::Sin | Function::Cos | Function::Atan | Function::Log, t) => {
                subterms.insert(t.clone())
            }
            _ => false,
        };
    }
    subterms.retain(|subterm| subterm.linear_coefficient(x).is_none_or(|slope| !slope.is_closed()));
    let renamed = |new: &Term| {
        let mut image = goal.domain().clone();
        let y = image.fresh(Sort::Real);
        image.narrow(&Term::variable(y), &goal.domain().range(new));
        let old = roots(&image, &(new - Term::variable(y)), x).into_iter().next()?;
        let size = image
            .rewrite(term, &[(Atom::Variable(x), old.clone())], Form::Simplified)
            .ok()?
            .shape()
            .size;
        Some((size, change(x, new, &old.replace(&Atom::Variable(y), &Term::variable(x)))))
    };
    let smallest =
        subterms.iter().take(MAX_NAMED).filter_map(renamed).min_by_key(|(size, _)| *size);
    if let Some((_, step)) = smallest.filter(|(size, _)| *size < term.shape().size) {
        offers.step(FAIR, step);
    }
}

/// Makes a range that moves with other variables stand still.
fn fix_range(goal: &Survey, offers: &mut Offers, x: usize, low: &Term, high: &Term) {
    let domain = goal.domain();
    let width = high - low;
    if low.is_closed() || !domain.positive(&width) {
        return;
    }
    if width.as_constant().is_none() {
        let variable = Term::variable(x);
        let share = (&variable - low) * width.raised(-1);
        offers.step(UNLIKELY, change(x, &share, &(low + variable * width)));
    } else if !domain.integer[x] || domain.is_integer(low) {
        offers.step(LIKELY, translate(x, low));
    }
}

/// Measures each variable from its bound, after which a polynomial may have no negative part.
fn shift(goal: &Survey, offers: &mut Offers, weight: f64) {
    struct Shift {
        x: usize,
        bound: Term,
        step: Step,
    }
    let mut shifts = Vec::new();
    for &x in &goal.variables {
        let [low, high] = Direction::BOTH.map(|side| goal.bounds(x, side).into_iter().next());
        if let (Some(low), Some(high)) = (&low, &high) {
            fix_range(goal, offers, x, low, high);
        }
        match (low, high) {
            (Some(bound), _) if !bound.is_zero() => {
                shifts.push(Shift { x, step: translate(x, &bound), bound })
            }
            (None, Some(bound)) => {
                let reflected = &bound - Term::variable(x);
                shifts.push(Shift { x, step: change(x, &reflected, &reflected), bound });
            }
            _ => {}
        }
    }
    // A variable is shifted before those that its bound mentions.
    let mut steps = Vec::new();
    while let Some(next) =
        shifts.iter().position(|own| shifts.iter().all(|s| !s.bound.mentions(own.x)))
    {
        steps.push(shifts.remove(next).step);
    }
    if goal.is_polynomial() && !steps.is_empty() {
        offers.steps(weight, steps);
    }
}

/// Makes the product of two variables a new one, if that lowers the degree of a polynomial.
fn lower_degree(goal: &Survey, offers: &mut Offers) {
    let term = goal.term();
    let is_plain = |(atom, q): &Factor| matches!(atom, Atom::Variable(_)) && q.is_integer();
    let [x, y] = goal.variables[..] else { return };
    if !term.factors().all(is_plain) {
        return;
    }
    // The total degree, once the common factor is gone.
    let degree = |term: &Term| {
        let total = |part: &Part| part.factors.iter().map(|(_, q)| q).sum::<Exponent>();
        Some(term.parts().iter().map(total).max()? - total(&term.common_factor()))
    };
    for (x, y) in [(x, Term::variable(y)), (y, Term::variable(x))] {
        let lowered = term.replace(&Atom::Variable(x), &(Term::variable(x) * y.raised(-1)));
        if goal.domain().positive(&y) && degree(&lowered) < degree(term) {
            offers.step(PROMISING, rescale(x, &y.raised(-1)));
        }
    }
}

/// Whether moving the variables by `map` seems to multiply the term by one number.
fn scales_under(goal: &Survey, map: impl Fn(usize, Approx) -> Approx) -> bool {
    let program = Program::new(goal.term());
    let is_clear = |margin: &Approx| margin.is_positive() && margin.log2() > LEAST_CLEAR_MARGIN;
    let clear = goal.points.iter().zip(&goal.margins).filter(|(_, margin)| is_clear(margin));
    let ratios = clear.take(SYMMETRY_POINTS).map(|(point, _)| {
        let moved: Vec<Approx> = point.values.iter().enumerate().map(|(x, v)| map(x, *v)).collect();
        program.at(&moved) / program.at(&point.values)
    });
    let ratios: Vec<Approx> = ratios.filter(|ratio| ratio.is_known()).collect();
    ratios.len() >= SYMMETRY_EVIDENCE && ratios.iter().all(|ratio| !(*ratio - ratios[0]).has_sign())
}

/// A symmetry of the term lets one variable drop out.
fn use_symmetry(goal: &Survey, offers: &mut Offers) {
    let [others @ .., last] = &goal.variables[..] else { return };
    if others.is_empty() || goal.term().parts().len() < 2 {
        return;
    }
    let y = Term::variable(*last);
    if scales_under(goal, |_, value| value + Approx::ONE) {
        offers.steps(LIKELY, others.iter().map(|x| translate(*x, &y)).collect());
    }
    use_homogeneity(goal, offers);
    // The term may depend on two variables only through their product.
    if let [x] = *others
        && goal.domain().positive(&y)
        && scales_under(goal, |own, value| value * if own == x { 2.0 } else { 0.5 }.into())
    {
        offers.step(LIKELY, rescale(x, &y.raised(-1)));
    }
}

/// If the term is homogeneous in all of its variables, or in all but one, one of them becomes the unit.
fn use_homogeneity(goal: &Survey, offers: &mut Offers) {
    let all = &goal.variables;
    let mut groups = vec![all.clone()];
    if all.len() > 2 {
        groups.extend((0..all.len()).map(|skip| [&all[..skip], &all[skip + 1..]].concat()));
    }
    let is_homogeneous = |group: &Vec<usize>| {
        scales_under(goal, |x, value| if group.contains(&x) { value + value } else { value })
    };
    let Some(mut group) = groups.into_iter().take(1 + MAX_ORDERED).find(is_homogeneous) else {
        return;
    };
    let Some(unit) = group.iter().rposition(|y| goal.domain().positive(&Term::variable(*y))) else {
        return offers.split_by_sign(DOUBTFUL, &Term::variable(group[0]));
    };
    let unit = Term::variable(group.remove(unit));
    // A rational function of several variables is better left symmetric, for the algebraic moves.
    let weight =
        if group.len() > 1 && goal.is_rational() { UNLIKELY } else { LIKELY * group.len() as f64 };
    offers.steps(weight, group.iter().map(|x| rescale(*x, &unit)).collect());
}

/// Where the term is zero on the diagonal, it helps to know the order of the variables. `None` if there
/// is no order to find.
fn order_variables(goal: &Survey, offers: &mut Offers) -> Option<()> {
    let program = Program::new(goal.term());
    let values = DIAGONAL.map(|value| program.at(&vec![value.into(); goal.domain().dimension()]));
    let zeros = values.iter().filter(|value| value.is_known() && !value.has_sign()).count();
    if zeros == 0 || goal.variables.len() > MAX_ORDERED {
        return None;
    }
    let variables = || goal.variables.iter().map(|x| Term::variable(*x));
    let mut gaps =
        variables().enumerate().flat_map(|(i, x)| variables().skip(i + 1).map(move |y| &x - y));
    let gap = gaps.find(|gap| !goal.seems_nonnegative(gap) && !goal.seems_nonnegative(&-gap))?;
    offers.split(
        if zeros == DIAGONAL.len() && goal.is_polynomial() { DECISIVE } else { NEUTRAL },
        &gap,
    );
    Some(())
}
