//! Branch and bound: one step on one cell.

use num_traits::{One, Signed, Zero};

use super::guess::{Approx, Program};
use super::precise;
use super::spell::Writer;
use orthant_checker::arith::{Interval, Rational};
use orthant_checker::certificate::claim::Step;
use orthant_checker::claim::kernel::{Aim, Atom, Fact, Goal, Term};

/// log₂ of the largest number at which a range is cut.
const MAX_MAGNITUDE: i64 = 4_000;

pub enum Covered {
    /// The step, and its premises.
    By(Step, Vec<Goal>),
    /// The variables that were to be bisected are fixed.
    Point,
    /// The goal may be false at one of these points.
    Stuck(Vec<Vec<Term>>),
}

/// Closes the cell or halves it. With `only`, no other variable is cut.
pub fn step(goal: &Goal, only: Option<usize>, depth: usize) -> Covered {
    let (Aim::Sign(fact), domain) = (&goal.aim, &goal.domain) else { return Covered::Point };
    let by = |step: Step| goal.apply(&step).ok().map(|premises| Covered::By(step, premises));
    if let Some(closed) = by(Step::Bound) {
        return closed;
    }
    let kinked = goal
        .atoms()
        .iter()
        .any(|atom| matches!(atom, Atom::Abs(_) | Atom::Floor(_) | Atom::Power(..)));
    if let Some(Covered::By(step, simpler)) =
        kinked.then(|| by(Step::Simplify { expand: false })).flatten()
        && simpler.iter().all(|simpler| bulk(simpler) < bulk(goal))
    {
        return Covered::By(step, simpler);
    }
    let ranges: Vec<Interval> =
        (0..domain.integer.len()).map(|x| domain.range(&Term::variable(x)).interval).collect();
    let linked = domain
        .hypotheses
        .iter()
        .map(|h| h.term.shape().variables)
        .filter(|set| set & fact.term.shape().variables != 0);
    let linked = linked.fold(fact.term.shape().variables, |all, set| all | set);
    let wanted = |x: &usize| {
        only.map_or(linked >> x & 1 == 1, |only| only == *x) && ranges[*x].lo() != ranges[*x].hi()
    };
    let free: Vec<usize> = (0..ranges.len()).filter(wanted).collect();
    if free.is_empty() {
        return Covered::Point;
    }
    let middles: Vec<Rational> = ranges
        .iter()
        .zip(&domain.integer)
        .map(|(range, integer)| middle(range, *integer))
        .collect();
    let mut x = free[0];
    if only.is_none() {
        let orders: &[u32] = if free.len() == 1 && depth > 3 { &[3, 8] } else { &[2] };
        if let Some(closed) = orders.iter().find_map(|order| by(Step::Taylor(*order))) {
            return closed;
        }
        let centre: Vec<Term> = middles.iter().cloned().map(Term::constant).collect();
        let values: Vec<Approx> = middles.iter().map(Approx::from).collect();
        let program = Program::new(&fact.term);
        if fails_at(goal, fact, program.at(&values, domain), &centre) {
            return Covered::Stuck(vec![centre]);
        }
        let cuttable: Vec<usize> =
            free.iter().copied().filter(|x| !is_exhausted(&ranges[*x])).collect();
        if cuttable.is_empty() || depth > 3 * domain.at.bits() as usize * free.len() {
            let simplest = |r: &Interval| Approx::from(r.lo()).simplest_up_to(r.hi().into());
            return Covered::Stuck(vec![ranges.iter().map(simplest).collect(), centre]);
        }
        let sway = |x: &usize| {
            let mut values = values.clone();
            values[*x] = values[*x].widen(Approx::from(ranges[*x].spread().hi()) * 0.01.into());
            let sway = program.at(&values, domain).radius().log2();
            if sway.is_nan() { f64::INFINITY } else { sway }
        };
        // Taking turns keeps a variable from starving where the term happens to be flat in it.
        x = match cuttable.iter().copied().max_by(|a, b| sway(a).total_cmp(&sway(b))) {
            Some(x) if depth % 3 != 2 && ranges[x].is_bounded() => x,
            _ => cuttable[(depth / 3 + depth % 3) % cuttable.len()],
        };
    }
    let cut = Term::variable(x) - Term::constant(middles[x].clone());
    by(Step::Split(Writer::default().postfix(&-&cut))).unwrap_or(Covered::Stuck(Vec::new()))
}

fn bulk(goal: &Goal) -> usize {
    goal.atoms()
        .iter()
        .filter(|atom| matches!(atom, Atom::Abs(_) | Atom::Floor(_) | Atom::Power(..)))
        .count()
}

/// Whether the point seems to lie in the domain, and to make the goal false.
fn fails_at(goal: &Goal, fact: &Fact, value: Approx, point: &[Term]) -> bool {
    let sign = |term: &Term| precise::sign(&goal.domain, term, point, 0).map(|(sign, _)| sign);
    let holds =
        |h: &Fact| sign(&h.term).is_some_and(|sign| sign.is_gt() || (sign.is_eq() && !h.strict));
    let fails = || value.violates(fact.strict) || sign(&fact.term).is_some_and(|sign| sign.is_lt());
    !value.is_positive() && fails() && goal.domain.hypotheses.iter().all(holds)
}

/// Whether the precision leaves nothing to gain from another cut.
fn is_exhausted(range: &Interval) -> bool {
    let bits = i64::from(range.precision().bits());
    match range.is_bounded() {
        true => range.spread().magnitude() < (range.magnitude() - bits + 8).max(-2 * bits),
        false => range.abs().lo().magnitude() > MAX_MAGNITUDE,
    }
}

/// A short number that halves the range, on a logarithmic scale if it spans many sizes.
pub fn middle(range: &Interval, integer: bool) -> Rational {
    let power = |k: i64| {
        Rational::from_integer(2.into()).pow(k.clamp(-2 * MAX_MAGNITUDE, 2 * MAX_MAGNITUDE) as i32)
    };
    let (low, high) = (range.lo().magnitude(), range.hi().magnitude());
    let middle = match (range.lo().to_rational(), range.hi().to_rational()) {
        (Some(a), Some(b)) if a == b => return a,
        _ if range.is_nonpositive() => {
            return -middle(&-range, integer) - Rational::from_integer(u8::from(integer).into());
        }
        (Some(a), Some(b))
            if a.is_negative() || high - low.max(0).min(if a.is_zero() { 0 } else { low }) <= 4 =>
        {
            let unit = power(range.spread().magnitude() - 4);
            ((a + b) / &unit * power(-1)).round() * unit
        }
        _ if !range.is_nonnegative() => Rational::zero(),
        (_, Some(_)) if range.is_positive() => power((low + high) / 2),
        (_, Some(_)) => power(high / 2),
        _ if low < 1 => Rational::one(),
        _ => power(low + low / 2 + 1),
    };
    if integer { middle.floor() } else { middle }
}
