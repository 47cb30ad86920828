//! Branch and bound: one step on one cell.

use crate::guess::{Approx, MAX_CUT_MAGNITUDE, Program, middle};
use crate::spell::Writer;
use crate::{goals, precise};
use orthant_checker::arith::{Interval, Rational};
use orthant_checker::certificate::claim::Step;
use orthant_checker::claim::kernel::{Aim, Atom, Fact, Function, Goal, Term};

/// A second-order form is the cheapest that closes cells near a minimum.
const ORDERS: &[u32] = &[2];
/// In one variable higher orders are cheap, and pay once bisection has not been enough.
const ORDERS_ON_A_LINE: &[u32] = &[3, 8];
/// The depth of bisection after which they are used.
const DEPTH_FOR_HIGH_ORDERS: usize = 3;
/// The cuts allowed for each bit of each variable, before a cell counts as stuck.
const CUTS_PER_BIT: usize = 3;
/// A range that is wider than its last so many bits is still worth cutting.
const SPARE_BITS: i64 = 8;
/// The share of its range by which a variable is shaken, to see how much the term feels it.
const SHAKE: f64 = 0.01;
/// Every so many cuts go to the variables in turn, so that none starves where the term is flat in it.
const TURN_PERIOD: usize = 3;
/// The most cuts in one parameter of an integral. Each cell takes a whole quadrature.
const MAX_CUTS_OF_PARAMETER: usize = 9;

/// The variables that are bisected.
#[derive(Clone, Copy)]
pub enum Axes {
    All,
    Only(usize),
}

pub struct Cell {
    pub goal: Goal,
    pub axes: Axes,
    /// The number of steps from the whole.
    pub depth: usize,
}

pub enum Covered {
    /// The step, and its premises.
    By(Step, Vec<Goal>),
    /// The variables that were to be bisected are fixed.
    Point,
    /// The goal may be false at one of these points.
    Stuck(Vec<Vec<Term>>),
}

/// Closes the cell or halves it.
pub fn step(cell: &Cell) -> Covered {
    let goal = &cell.goal;
    let Aim::Sign(fact) = &goal.aim else { return Covered::Point };
    if let Some(done) = by(goal, Step::Bound).or_else(|| without_a_corner(goal)) {
        return done;
    }
    let domain = &goal.domain;
    let sides: Vec<Interval> =
        (0..domain.dimension()).map(|x| domain.range(&Term::variable(x)).interval).collect();
    let is_axis = |x: usize| match cell.axes {
        Axes::All => matters(goal, fact, x),
        Axes::Only(only) => x == only,
    };
    let free: Vec<usize> =
        (0..sides.len()).filter(|x| is_axis(*x) && !sides[*x].is_point()).collect();
    let cut = |(side, integer): (&Interval, &bool)| match integer {
        true => middle::of_integers(side),
        false => middle::of_reals(side),
    };
    let middles: Vec<Rational> = sides.iter().zip(&domain.integer).map(cut).collect();
    let x = match (cell.axes, &free[..]) {
        (_, []) => return Covered::Point,
        (Axes::Only(x), _) => x,
        (Axes::All, _) => match choose_axis(cell, fact, &sides, &middles, &free) {
            Ok(x) => x,
            Err(covered) => return covered,
        },
    };
    let lower_half = Term::constant(middles[x].clone()) - Term::variable(x);
    by(goal, Step::Split(Writer::default().postfix(&lower_half)))
        .unwrap_or(Covered::Stuck(Vec::new()))
}

/// Halves a cell of the parameters of integrals, in each real variable by turns.
pub fn halve_parameter(Cell { goal, axes, depth }: &Cell) -> Option<(Step, Vec<Cell>)> {
    let domain = &goal.domain;
    let is_free = |x: &usize| goals::subject(goal).mentions(*x) && !domain.integer[*x];
    let free: Vec<usize> = (0..domain.dimension()).filter(is_free).collect();
    if *depth >= MAX_CUTS_OF_PARAMETER * free.len() {
        return None;
    }
    let variable = Term::variable(free[depth % free.len()]);
    let middle = Term::constant(middle::of_reals(&domain.range(&variable).interval));
    // The upper half goes first, since an unbounded one is the likeliest to fail.
    let split = Step::Split(Writer::default().postfix(&(variable - middle)));
    let cell = |goal| Cell { goal, axes: *axes, depth: depth + 1 };
    let halves = goals::premises(goal, &split)?.into_iter().map(cell).collect();
    Some((split, halves))
}

fn by(goal: &Goal, step: Step) -> Option<Covered> {
    goals::premises(goal, &step).map(|premises| Covered::By(step, premises))
}

/// Whether x is in the goal's term, or in a hypothesis that shares a variable with it.
fn matters(goal: &Goal, fact: &Fact, x: usize) -> bool {
    let linked = |h: &Fact| h.term.shape().variables & fact.term.shape().variables != 0;
    fact.term.mentions(x) || goal.domain.hypotheses.iter().any(|h| h.term.mentions(x) && linked(h))
}

/// Simplifies, if the cell has become small enough to decide a sign or a floor.
fn without_a_corner(goal: &Goal) -> Option<Covered> {
    let is_corner = |atom: &&Atom| {
        matches!(atom, Atom::Call(Function::Abs | Function::Floor, _) | Atom::Power(..))
    };
    let corners = |goal: &Goal| goal.atoms().iter().filter(is_corner).count();
    let before = Some(corners(goal)).filter(|before| *before > 0)?;
    let step = Step::Simplify { expand: false };
    let simpler = goals::after(goal, &step).filter(|simpler| corners(simpler) < before)?;
    Some(Covered::By(step, vec![simpler]))
}

/// The variable to cut, unless a Taylor form closes the cell or no cut can help.
fn choose_axis(
    Cell { goal, depth, .. }: &Cell,
    fact: &Fact,
    sides: &[Interval],
    middles: &[Rational],
    free: &[usize],
) -> Result<usize, Covered> {
    let high_orders = free.len() == 1 && *depth > DEPTH_FOR_HIGH_ORDERS;
    let orders = if high_orders { ORDERS_ON_A_LINE } else { ORDERS };
    if let Some(closed) = orders.iter().find_map(|order| by(goal, Step::Taylor(*order))) {
        return Err(closed);
    }
    let centre: Vec<Term> = middles.iter().cloned().map(Term::constant).collect();
    let values: Vec<Approx> = middles.iter().map(Approx::from).collect();
    let program = Program::new(&fact.term);
    if fails_at(goal, fact, program.at(&values), &centre) {
        return Err(Covered::Stuck(vec![centre]));
    }
    let cuttable: Vec<usize> = free.iter().copied().filter(|x| !is_exhausted(&sides[*x])).collect();
    if cuttable.is_empty() || *depth > CUTS_PER_BIT * goal.domain.at.bits() as usize * free.len() {
        let simplest = |side: &Interval| Approx::from(side.lo()).simplest_up_to(side.hi().into());
        return Err(Covered::Stuck(vec![sides.iter().map(simplest).collect(), centre]));
    }
    let sensitivity = |x: &usize| {
        let mut shaken = values.clone();
        shaken[*x] = shaken[*x].widen(Approx::from(sides[*x].spread().hi()) * SHAKE.into());
        let change = program.at(&shaken).radius().log2();
        if change.is_nan() { f64::INFINITY } else { change }
    };
    let phase = depth % TURN_PERIOD;
    Ok(match cuttable.iter().copied().max_by(|a, b| sensitivity(a).total_cmp(&sensitivity(b))) {
        Some(x) if phase != TURN_PERIOD - 1 && sides[x].is_bounded() => x,
        _ => cuttable[(depth / TURN_PERIOD + phase) % cuttable.len()],
    })
}

/// Whether the point seems to lie in the domain, and to make the goal false.
fn fails_at(goal: &Goal, fact: &Fact, value: Approx, point: &[Term]) -> bool {
    let sign = |term: &Term| precise::sign(goal.domain.at, term, point, 0).map(|(sign, _)| sign);
    let holds = |h: &Fact| sign(&h.term).is_some_and(|s| s.is_gt() || (s.is_eq() && !h.strict));
    let fails = || value.violates(fact) || sign(&fact.term).is_some_and(|sign| sign.is_lt());
    !value.is_positive() && fails() && goal.domain.hypotheses.iter().all(holds)
}

/// Whether the precision leaves nothing to gain from another cut.
fn is_exhausted(side: &Interval) -> bool {
    if !side.is_bounded() {
        return side.abs().lo().magnitude() > MAX_CUT_MAGNITUDE;
    }
    let bits = i64::from(side.precision().bits());
    // Next to zero the precision never runs out, so there the width is held against 1.
    side.spread().magnitude() < (side.magnitude() - bits + SPARE_BITS).max(-2 * bits)
}
