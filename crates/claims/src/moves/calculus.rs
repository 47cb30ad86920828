//! Moves that follow the slope in one variable, and the cuts that give the slope one sign.

use std::cmp::Reverse;

use num_traits::Signed;

use super::offers::{Offers, Tactic};
use super::survey::Survey;
use super::weight::{
    CERTAIN, DECISIVE, DOUBTFUL, FAIR, LIKELY, NEUTRAL, NEXT_VARIANT, PROMISING, UNLIKELY,
};
use crate::cover::Axes;
use crate::goals;
use crate::guess::{Approx, Program, middle, roots};
use orthant_checker::certificate::claim::{End, Step};
use orthant_checker::claim::kernel::{Atom, Direction, Function, Term};

/// The largest term whose derivatives are looked at. Each is several times as large again.
const MAX_SIZE: usize = 3_000;
/// The most variables that are offered to be moved to an end.
const MAX_MOVED: usize = 4;
/// Any monotone variable will usually do, so each further one is so many times less likely.
const NEXT_VARIABLE: f64 = 2.5;
/// The most candidates for a turning point that are examined.
const MAX_TURNS: usize = 10;
/// The most local minima that are located numerically.
const MAX_MINIMA: usize = 4;
/// The halvings that locate one, which leave about 12 digits.
const HALVINGS: usize = 40;
/// A turning point counts as twice as unlikely at this size, since it makes both cases longer.
const TURN_SIZE: f64 = 10.0;
/// log₂ of a bound so far away that infinity is easier to reach.
const FAR_AWAY: f64 = 12.0;
/// log₂ of the largest cut in several variables. A sample beyond it owes its place to the others.
const MAX_CUT: f64 = 20.0;
/// A cut lies between these shares of the way from an end to the last sample with the same slope.
const CUT_SHARES: [f64; 2] = [0.3, 0.7];
/// Far out the samples are sparse. A cut then goes at the square of the last bad one, and at least here.
const LEAST_FAR_CUT: f64 = 256.0;
/// A part leads if this much of it outweighs all the negative parts.
const LEADING_SHARE: f64 = 0.9;
/// The least run of samples that shows where a part leads.
const LEAST_RUN: usize = 3;

/// A variable in which the term seems to be monotone.
struct Descent {
    x: usize,
    /// The direction in which the term falls.
    direction: Direction,
    slope: Term,
    /// The bounds on that side.
    bounds: Vec<Term>,
}

/// One side of a variable's range.
struct Border {
    direction: Direction,
    bounds: Vec<Term>,
    /// Whether it is infinite, or the term is zero or unknown there. Branch and bound then cannot close it.
    is_hard: bool,
}

pub fn suggest(goal: &Survey, offers: &mut Offers) {
    let term = goal.term();
    let mut descents = Vec::new();
    let mut resists_bisection = goal.margins.iter().any(|margin| !margin.has_sign());
    for &x in &goal.variables {
        let borders = Direction::BOTH.map(|direction| border(goal, x, direction));
        resists_bisection |= borders.iter().any(|border| border.is_hard);
        if term.has_binder() && !goal.domain().integer[x] {
            let range = goal.domain().range(&Term::variable(x)).interval;
            offers.split(DOUBTFUL, &(Term::variable(x) - Term::constant(middle::of_reals(&range))));
        }
        let Some(slope) = term.derivative(x).filter(|_| term.shape().size <= MAX_SIZE) else {
            continue;
        };
        let slopes = goal.values(&slope);
        let falls = slopes.iter().any(|slope| slope.is_negative());
        if falls && slopes.iter().any(|slope| slope.is_positive()) {
            let touches_zero = cut_at_turns(goal, offers, x, &slope, &slopes);
            resists_bisection |= touches_zero;
            if touches_zero && goal.fact.strict && goal.variables.len() == 1 {
                // Such a goal is most likely false, and cutting off stretches would go on without end.
                continue;
            }
            concave(goal, offers, x, &slope, &borders);
            for border in borders.iter().filter(|border| border.is_hard) {
                cut_off(goal, offers, x, border, &slopes);
            }
        } else {
            let Border { direction, bounds, .. } = &borders[usize::from(falls)];
            descents.push(Descent { x, direction: *direction, slope, bounds: bounds.clone() });
        }
        for border in borders.iter().filter(|border| border.bounds.is_empty()) {
            dominate(goal, offers, x, border.direction);
        }
    }
    descend(goal, offers, descents);
    if !goal.variables.is_empty() && !goal.points.is_empty() && !term.has_binder() {
        let has_equation =
            goal.domain().hypotheses.iter().any(|h| goal.domain().nonnegative(&-&h.term));
        let by_dimension =
            if has_equation { NEUTRAL } else { DECISIVE * goal.variables.len() as f64 };
        offers.tactic(
            if resists_bisection { UNLIKELY } else { by_dimension },
            Tactic::Cover(Axes::All),
        );
    }
}

fn border(goal: &Survey, x: usize, direction: Direction) -> Border {
    let bounds = goal.bounds(x, direction);
    let is_tight =
        |end| goal.values_with(goal.term(), x, end).iter().any(|value| !value.has_sign());
    Border { direction, is_hard: bounds.first().is_none_or(is_tight), bounds }
}

/// Offers the descents, first those whose slope has an evident sign, and then those with a small slope.
fn descend(goal: &Survey, offers: &mut Offers, mut descents: Vec<Descent>) {
    let is_evident = |d: &Descent| goal.domain().nonnegative(&-d.direction.along(d.slope.clone()));
    descents.sort_by_cached_key(|d| (!is_evident(d), d.slope.shape().size, Reverse(d.x)));
    let mut weight = LIKELY;
    for descent in descents.iter().take(MAX_MOVED) {
        // An end at which the slope is zero comes from a cut that was made for this.
        let is_level = |end: &Term| {
            let slopes = goal.values_with(&descent.slope, descent.x, end);
            slopes.iter().all(|slope| slope.is_known() && !slope.has_sign())
        };
        // A variable that stands in for an atom has only the bound that came with it.
        let is_stand_in = |end: &Term| {
            let walls = goal.domain().hypotheses.iter().filter(|h| h.term.mentions(descent.x));
            let is_only_bound = walls.count() == 1 && end.shape().depth > 1;
            (is_only_bound || end.has_binder()) && !descent.slope.mentions(descent.x)
        };
        let own_weight = match descent.bounds.first() {
            Some(end) if is_stand_in(end) => CERTAIN,
            Some(end) if is_level(end) => DECISIVE,
            _ if is_evident(descent) => weight / NEXT_VARIANT,
            _ => weight,
        };
        move_to_end(goal, offers, descent, own_weight);
        weight *= NEXT_VARIABLE;
    }
}

fn move_to_end(goal: &Survey, offers: &mut Offers, descent: &Descent, mut weight: f64) {
    let Descent { x, direction, bounds, .. } = descent;
    let end = |at| End { upper: *direction == Direction::Up, at };
    for bound in bounds {
        let values = goal.values_with(goal.term(), *x, bound);
        let open = values.iter().filter(|value| !value.is_known()).count() * 2 > values.len();
        let end = end(Some(offers.hint(bound)));
        if goal.fact.strict && !values.iter().all(|value| value.is_positive()) {
            offers.step(
                weight,
                Step::Monotone { variable: *x, end: end.clone(), open, strictly: true },
            );
        }
        offers.step(weight, Step::Monotone { variable: *x, end, open, strictly: false });
        weight *= NEXT_VARIANT;
    }
    weight *= NEXT_VARIANT;
    match &bounds[..] {
        [first, second, ..] => offers.split(weight, &(first - second)),
        [only] if only.is_closed() && !goal.values(only).iter().any(|v| v.log2() > FAR_AWAY) => {}
        _ => {
            for strictly in [false, goal.fact.strict] {
                offers.step(
                    weight,
                    Step::Monotone { variable: *x, end: end(None), open: true, strictly },
                );
            }
        }
    }
}

/// A value of the variable, and the slope there.
#[derive(Clone, Copy)]
struct Sample {
    place: Approx,
    slope: Approx,
}

/// The samples at which the slope has a sign, from the lowest x up.
fn along(goal: &Survey, x: usize, slopes: &[Approx]) -> Vec<Sample> {
    let samples = goal
        .points
        .iter()
        .zip(slopes)
        .map(|(point, &slope)| Sample { place: point.values[x], slope });
    let mut samples: Vec<Sample> = samples.filter(|sample| sample.slope.has_sign()).collect();
    samples.sort_by(|a, b| a.place.order(&b.place));
    samples
}

/// Cuts where the slope is zero. Tells whether the term seems to be zero at such a place.
fn cut_at_turns(
    goal: &Survey,
    offers: &mut Offers,
    x: usize,
    slope: &Term,
    slopes: &[Approx],
) -> bool {
    if !slope.mentions(x) {
        offers.split(FAIR, slope);
        return false;
    }
    let mut turns = roots(goal.domain(), slope, x);
    let solved = turns.len();
    if goal.variables.len() == 1 {
        turns.extend(minima(goal, x, slope, slopes));
    } else {
        // Equality is often on a diagonal, or at 0 or 1.
        turns.extend(goal.variables.iter().filter(|y| **y < x).map(|y| Term::variable(*y)));
        turns.extend([0, 1].map(Term::int));
    }
    let mut touches_zero = false;
    for (index, turn) in turns.iter().enumerate().take(MAX_TURNS) {
        let gap = Term::variable(x) - turn;
        let gaps = goal.values(&gap);
        if !gaps.iter().any(|gap| gap.is_positive()) || !gaps.iter().any(|gap| gap.is_negative()) {
            continue;
        }
        let is_zero = goal.values_with(goal.term(), x, turn).iter().all(|value| !value.has_sign());
        touches_zero |= is_zero;
        // A guessed place only helps where the goal is tight, which a strict goal on a line cannot be.
        let may_be_tight = !goal.fact.strict || goal.variables.len() > 1;
        if index >= solved && !(is_zero && may_be_tight) {
            continue;
        }
        let is_valley = gaps.iter().zip(slopes).all(|(gap, slope)| !(*gap * *slope).is_negative());
        let length = turn.shape().size as f64 / TURN_SIZE;
        let weight = match (is_valley, is_zero) {
            (true, _) => DECISIVE * (1.0 + length),
            (false, true) => PROMISING,
            (false, false) if goal.variables.len() == 1 => NEUTRAL,
            (false, false) => NEUTRAL + DOUBTFUL * length,
        };
        if gaps.iter().all(|gap| gap.is_known()) {
            offers.split(weight, &gap);
        } else if let Some(base) = doubtful_base(goal, turn) {
            offers.split_by_sign(weight * NEXT_VARIANT, &base);
        } else {
            offers.split(weight * NEXT_VARIANT, &gap);
        }
    }
    touches_zero
}

/// A term whose sign decides whether `term` is defined, and is not evident.
fn doubtful_base(goal: &Survey, term: &Term) -> Option<Term> {
    let domain = goal.domain();
    goals::all_factors(term).into_iter().find_map(|(atom, q)| match &atom {
        Atom::Call(Function::Log, t) if !domain.positive(t) => Some(t.clone()),
        _ if q.is_negative() && !domain.range(&atom.term()).nonzero => Some(atom.term()),
        _ => (!q.is_integer() && !domain.nonnegative(&atom.term())).then(|| atom.term()),
    })
}

/// Simple fractions close to the local minima of a term in one variable.
fn minima(goal: &Survey, x: usize, slope: &Term, slopes: &[Approx]) -> Vec<Term> {
    let Some(point) = goal.points.first() else { return Vec::new() };
    let program = Program::new(slope);
    // The last place from `signed` towards `other` at which the slope clearly has its sign.
    let edge = |mut signed: Approx, mut other: Approx, has_sign: fn(Approx) -> bool| {
        for _ in 0..HALVINGS {
            let middle = ((signed + other) * 0.5.into()).middle();
            if has_sign(program.at(&point.with(x, middle))) {
                signed = middle;
            } else {
                other = middle;
            }
        }
        signed
    };
    let samples = along(goal, x, slopes);
    let valleys = samples
        .windows(2)
        .filter(|pair| pair[0].slope.is_negative() && pair[1].slope.is_positive());
    let simplest = |pair: &[Sample]| {
        let low = edge(pair[0].place, pair[1].place, Approx::is_negative);
        low.simplest_up_to(edge(pair[1].place, pair[0].place, Approx::is_positive))
    };
    valleys.take(MAX_MINIMA).map(simplest).collect()
}

/// Cuts off a stretch at a hard border, on which the slope seems to have one sign.
fn cut_off(goal: &Survey, offers: &mut Offers, x: usize, border: &Border, slopes: &[Approx]) {
    let mut inwards = along(goal, x, slopes);
    if border.direction == Direction::Up {
        inwards.reverse();
    }
    let turns = |pair: &&[Sample]| pair[0].slope.is_positive() != pair[1].slope.is_positive();
    let Some([good, bad]) = inwards.windows(2).find(turns) else { return };
    let weight = if goal.variables.len() == 1 { FAIR } else { UNLIKELY };
    match border.bounds.first() {
        None => cut_beyond(goal, offers, weight, (x, border.direction), good.place, bad.place),
        Some(end) if end.is_closed() => {
            let end = goal.values(end)[0];
            let mut places = CUT_SHARES.map(|share| end + (good.place - end) * share.into());
            places.sort_by(Approx::order);
            offers.split(weight, &(Term::variable(x) - places[0].simplest_up_to(places[1])));
        }
        Some(_) => {}
    }
}

/// Cuts a little further out than `good`, the sample next to the outermost that stands in the way.
fn cut_beyond(
    goal: &Survey,
    offers: &mut Offers,
    weight: f64,
    (x, direction): (usize, Direction),
    good: Approx,
    bad: Approx,
) {
    let [good, bad] =
        [good, bad].map(|place| if direction == Direction::Up { place } else { -place });
    let is_sparse = good.log2() > 2.0 * bad.log2().max(LEAST_FAR_CUT.log2());
    let start = if is_sparse { bad * bad + LEAST_FAR_CUT.into() } else { good };
    if goal.variables.len() > 1 && start.log2() > MAX_CUT {
        return;
    }
    let room = start.abs() + Approx::ONE;
    let cut = (start + room * 0.25.into()).simplest_up_to(start + room);
    offers.split(weight, &(Term::variable(x) - direction.along(cut)));
}

/// Divides by the part that is the largest far out, or cuts where it starts to outweigh the rest.
fn dominate(goal: &Survey, offers: &mut Offers, x: usize, direction: Direction) {
    let parts = goal.term().parts();
    if parts.len() < 2 || goal.variables.len() > 2 {
        return;
    }
    let program = Program::new(goal.term());
    let rows = goal.points.iter().map(|point| (point.values[x], program.parts_at(&point.values)));
    let mut inwards: Vec<_> =
        rows.filter(|(_, row)| row.iter().all(|part| part.has_sign())).collect();
    inwards
        .sort_by(|a, b| if direction == Direction::Up { b.0.order(&a.0) } else { a.0.order(&b.0) });
    let Some((_, farthest)) = inwards.first() else { return };
    let Some(leader) = (0..parts.len()).max_by(|a, b| farthest[*a].order(&farthest[*b])) else {
        return;
    };
    let leads = |row: &[Approx]| {
        let against: Approx = row.iter().copied().filter(|part| part.is_negative()).sum();
        (row[leader] * LEADING_SHARE.into() + against).is_positive()
    };
    match inwards.iter().position(|(_, row)| !leads(row)) {
        None => offers.step(DOUBTFUL, Step::Factor(offers.hint(&parts[leader].term()))),
        Some(run @ LEAST_RUN..) => {
            let weight = DOUBTFUL * goal.variables.len() as f64;
            cut_beyond(goal, offers, weight, (x, direction), inwards[run - 1].0, inwards[run].0);
        }
        Some(_) => {}
    }
}

fn concave(goal: &Survey, offers: &mut Offers, x: usize, slope: &Term, borders: &[Border; 2]) {
    if let [Some(low), Some(high)] = borders.each_ref().map(|border| border.bounds.first())
        && let Some(curvature) = slope.derivative(x)
        && goal.seems_nonnegative(&-curvature)
    {
        offers.step(
            LIKELY,
            Step::Concave { variable: x, low: offers.hint(low), high: offers.hint(high) },
        );
    }
}
