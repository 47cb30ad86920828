//! The rules that move a variable x, while the others stay.
//!
//! Their premises are about points **outside** S, on the way from a point of S to an end. Only what is
//! sure to hold there is kept of the hypotheses, and t must first be shown to be defined there.

use crate::arith::Dyadic;
use crate::claim::domain::{Domain, Sort, limited};
use crate::claim::fact::Fact;
use crate::claim::fault::{Checked, Reason, ensure};
use crate::claim::growth::{Destination, Direction};
use crate::claim::premises::{Premises, Regularity};
use crate::claim::range::span;
use crate::claim::term::Term;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Arrival {
    Reached,
    InTheLimit,
}

/// How t falls as a variable moves.
pub struct Descent<'a> {
    pub direction: Direction,
    /// `None` for infinity.
    pub end: Option<&'a str>,
    pub arrival: Arrival,
    /// Whether the slope is never zero.
    pub strict: bool,
}

/// Whether the points that x passes include the one where it starts.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Start {
    Included,
    Excluded,
}

/// The motion of x in one direction, from every point of a domain.
struct Path<'a, 'b> {
    from: &'b Domain<'a>,
    x: usize,
    sort: Sort,
    direction: Direction,
}

impl<'a> Path<'a, '_> {
    /// The hypotheses c·x + d ≥ 0 whose left side does not fall on the way. They hold on all of it, and
    /// they are defined there, since c and d do not move. One that rises is strict past the start.
    fn kept(&self, start: Start) -> Vec<Fact> {
        let kept = |fact: &Fact| {
            let slope = fact.term.linear_coefficient(self.x)?;
            let gain = self.from.range(&self.direction.along(slope));
            let strict = fact.strict || (start == Start::Excluded && gain.nonzero);
            gain.is_nonnegative().then(|| Fact { term: fact.term.clone(), strict })
        };
        self.from.hypotheses.iter().filter(|h| h.term.mentions(self.x)).filter_map(kept).collect()
    }

    /// Describes the points that x passes for as long as `short_of_end` holds.
    fn passage(&self, start: Start, short_of_end: Option<Fact>) -> Domain<'a> {
        let variable = Term::variable(self.x);
        let range = self.from.range(&variable).interval;
        let onwards = match self.direction {
            Direction::Up => span(self.from.at, range.lo(), &Dyadic::PosInf),
            Direction::Down => span(self.from.at, &Dyadic::NegInf, range.hi()),
        };
        let mut passage = self.from.release(self.x, self.sort);
        passage.narrow(&variable, &onwards.into());
        for fact in self.kept(start).into_iter().chain(short_of_end) {
            passage.assume(fact);
        }
        passage
    }

    /// Describes the other variables, with what the kept hypotheses say at the end of the way.
    fn arrival(&self, end: Option<&Term>) -> Checked<Domain<'a>> {
        let mut arrival = self.from.release(self.x, self.from.sort_of(&Term::variable(self.x)));
        let Some(end) = end else { return Ok(arrival) };
        for kept in self.kept(Start::Included) {
            let fact = kept.about(arrival.put(&kept.term, self.x, end)?);
            if !arrival.shows(&fact) {
                arrival.assume(fact);
            }
        }
        Ok(arrival)
    }
}

/// Reads an end for x. It does not move with x, so it stays defined.
fn read_end(p: &mut Premises, x: usize, text: &str) -> Checked<Term> {
    let end = p.hint(text)?;
    ensure(!end.mentions(x), Reason::EndMoves)?;
    Ok(end)
}

/// The premise that the goal holds with `value` for x. The goal must be defined there.
fn show_at(p: &mut Premises, goal: &Fact, x: usize, value: &Term) -> Checked {
    p.show(goal.about(p.domain.put(&goal.term, x, value)?));
    Ok(())
}

/// **Monotone.** t falls as x moves to an end, through real values.
///
/// **Premises.** The condition that x has not passed the end. The conditions for t to be continuous on the
/// way, and smooth strictly between the start and the end. The goal at the end, or for the limit of t
/// there. Last, the sign of the derivative strictly between.
///
/// **Why.** By the mean value theorem, t at the start is at least t at any later point of the way, and so
/// at least its value or limit at the end. If the derivative is never zero and the way is not empty, t is
/// greater, and the weak inequality at the end is enough. The goal at a reached end is defined, since that
/// end is on the way. A limit is defined by the way that it is computed.
pub fn monotone(p: &mut Premises, goal: &Fact, x: usize, descent: Descent) -> Checked {
    let variable = p.variable(x)?;
    let at = descent.end.map(|end| read_end(p, x, end)).transpose()?;
    let end = Destination { direction: descent.direction, at };
    let open = descent.arrival == Arrival::InTheLimit;
    ensure(open || end.at.is_some(), Reason::ClosedAtInfinity)?;
    let slope = goal.term.derivative(x).ok_or(Reason::MayJump)?;
    let distance = end.distance_from(&variable);
    let on_the_way = distance.clone().map(|term| Fact { term, strict: open });
    if let Some(term) = distance.clone() {
        p.require(Fact { term, strict: open || descent.strict });
    }

    let path = Path { from: &p.domain, x, sort: Sort::Real, direction: end.direction };
    let mut way = p.elsewhere(path.passage(Start::Included, on_the_way));
    way.require_regular(&goal.term, x, &p.domain, Regularity::Continuous)?;
    let mut between = p.elsewhere(path.passage(Start::Excluded, distance.map(Fact::strict)));
    between.require_regular(&goal.term, x, &p.domain, Regularity::Smooth)?;

    let mut arrival = p.elsewhere(path.arrival(end.at.as_ref())?);
    let term = match &end.at {
        Some(at) if !open => arrival.domain.put(&goal.term, x, at)?,
        _ => {
            let growth = p.domain.asymptotics(&goal.term, (x, Sort::Real), &end, p.planner);
            growth.and_then(|growth| growth.limit()).ok_or(Reason::NoLimit)?
        }
    };
    arrival.show(Fact { term, strict: goal.strict && !descent.strict });

    p.goals.extend(way.goals);
    p.goals.append(&mut between.goals);
    p.goals.extend(arrival.goals);
    let fall = limited(-end.direction.along(slope))?;
    between.show(Fact { term: fall, strict: descent.strict });
    p.goals.extend(between.goals);
    Ok(())
}

/// **Concave.** t is concave in x between the ends a and b.
///
/// **Premises.** The conditions a ≤ x ≤ b. The conditions for t to be continuous from a to b. The goal at
/// a and at b. The conditions for t to be smooth strictly between them, and last, t″ ≤ 0 there.
///
/// **Why.** A concave function on an interval is least at one of its ends. No hypothesis on x is kept,
/// since x moves both ways.
pub fn concave(p: &mut Premises, goal: &Fact, x: usize, low: &str, high: &str) -> Checked {
    let variable = p.variable(x)?;
    let low = read_end(p, x, low)?;
    let high = read_end(p, x, high)?;
    let curvature = goal.term.derivative(x).and_then(|slope| slope.derivative(x));
    let curvature = limited(curvature.ok_or(Reason::MayJump)?)?;
    let gaps = [&variable - &low, &high - &variable];
    for gap in &gaps {
        p.require(Fact::weak(gap.clone()));
    }

    let mut ends = p.elsewhere(p.domain.release(x, Sort::Real));
    ends.domain.assume(Fact::weak(&high - &low));
    let mut closed = p.elsewhere(ends.domain.clone());
    let mut open = p.elsewhere(ends.domain.clone());
    for gap in gaps {
        closed.domain.assume(Fact::weak(gap.clone()));
        open.domain.assume(Fact::strict(gap));
    }
    closed.require_regular(&goal.term, x, &p.domain, Regularity::Continuous)?;
    show_at(&mut ends, goal, x, &low)?;
    show_at(&mut ends, goal, x, &high)?;
    open.require_regular(&goal.term, x, &p.domain, Regularity::Smooth)?;
    open.show(Fact::weak(-curvature));
    p.goals.extend([closed.goals, ends.goals, open.goals].concat());
    Ok(())
}

/// **Induct** on the integer x, from the integer m.
///
/// **Premises.** The condition x ≥ m. The conditions for t to be defined at each integer from m up to
/// the x of a point of S. The goal at m. Last, the goal at x + 1, given the goal at x, for each integer
/// from m up to one short of there.
///
/// **Why.** Fix a point of S. Induction carries the goal from m up to that point's x. The base, the
/// induction hypothesis and the step are all at integers on the way, where t was shown to be defined.
/// That includes the terms of each sum that was empty at the point of S.
pub fn induct(p: &mut Premises, goal: &Fact, x: usize, first: &str) -> Checked {
    let variable = p.variable(x)?;
    let first = read_end(p, x, first)?;
    ensure(p.domain.integer[x] && p.domain.is_integer(&first), Reason::NotInteger)?;
    let from_first = Fact::weak(&variable - &first);
    p.require(from_first.clone());

    let path = Path { from: &p.domain, x, sort: Sort::Integer, direction: Direction::Down };
    let mut way = p.elsewhere(path.passage(Start::Included, Some(from_first.clone())));
    way.require_regular(&goal.term, x, &p.domain, Regularity::Defined)?;

    let mut base = p.elsewhere(path.arrival(Some(&first))?);
    show_at(&mut base, goal, x, &first)?;

    let mut step = p.elsewhere(path.passage(Start::Excluded, Some(from_first)));
    let next = variable + Term::int(1);
    // x + 1 is on the way too.
    for kept in path.kept(Start::Included) {
        step.domain.assume(kept.about(step.domain.put(&kept.term, x, &next)?));
    }
    let at_next = goal.about(step.domain.put(&goal.term, x, &next)?);
    step.domain.assume(goal.clone());
    step.show(at_next);
    p.goals.extend([way.goals, base.goals, step.goals].concat());
    Ok(())
}
