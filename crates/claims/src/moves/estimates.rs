//! Moves that give something away: they write a goal as a sum of easier ones.

use num_traits::One;

use super::offers::Offers;
use super::survey::{Signs, Survey};
use super::weight::{CERTAIN, DECISIVE, LIKELY, NEUTRAL, NEXT_VARIANT, PROMISING, UNLIKELY};
use crate::goals;
use crate::guess::Approx;
use orthant_checker::claim::kernel::{Atom, Fact, Factor, Function, Part, Term};

/// The most parts of a term that are compared with each other, which takes quadratic time.
const MAX_PARTS: usize = 24;
/// The most multiples of one hypothesis that are tried.
const MAX_MULTIPLES: usize = 4;
/// The rounding error that is allowed a ratio of two samples.
const ROUNDING: f64 = 1e-12;
/// A part counts as overdrawn once more than this much of it is needed.
const WHOLE: f64 = 1.0 + 1e-9;
/// With less than this to spare, the true share is likely a simple fraction that no sample reached.
const LITTLE_TO_SPARE: f64 = 0.05;
/// Otherwise a share takes at least this much of what is spare, as a margin beyond the samples.
const LEAST_OF_SPARE: f64 = 0.7;

pub fn suggest(goal: &Survey, offers: &mut Offers) {
    if goal.term().parts().len() > MAX_PARTS {
        return;
    }
    for hypothesis in &goal.domain().hypotheses {
        subtract(goal, offers, hypothesis);
        recur(goal, offers, hypothesis);
    }
    let Signs { positive, mut negative, mixed } = goal.signs();
    negative.extend(mixed);
    if negative.is_empty() {
        take_apart(goal, offers, &positive);
    } else {
        share(goal, offers, &positive, &negative);
        pair(goal, offers, &positive, &negative);
    }
    for &x in &goal.variables {
        relax(goal, offers, x);
    }
}

/// The multiples of `hypothesis` that cancel one of its parts or atoms in `term`.
fn cancelling_multiples(term: &Term, hypothesis: &Term) -> Vec<Term> {
    let coefficient = |term: &Term, atom: &Atom| {
        let having =
            term.parts().iter().filter(|part| part.factors.iter().any(|(own, _)| own == atom));
        Term::sum(having.cloned()).times_each(&atom.term().as_part().inverse())
    };
    let mut multiples = Vec::new();
    for part in hypothesis.parts() {
        // Exponentials merge, so an exponential can cancel any part.
        let has_exponential =
            part.factors.iter().any(|(a, _)| matches!(a, Atom::Call(Function::Exp, _)));
        let alike =
            term.parts().iter().filter(|other| has_exponential || other.factors == part.factors);
        multiples.extend(alike.map(|other| other.times(&part.inverse())));
        for (atom, _) in part.factors.iter().filter(|(atom, _)| !matches!(atom, Atom::Base(_))) {
            multiples.push(coefficient(term, atom) * coefficient(hypothesis, atom).raised(-1));
        }
    }
    multiples.sort();
    multiples.dedup();
    multiples
}

/// Takes away the multiple of a hypothesis that cancels a part with factorials, as the step of an
/// induction needs. That multiple is a rational function, although its form does not show it.
fn recur(goal: &Survey, offers: &mut Offers, hypothesis: &Fact) {
    let is_factorial = |(atom, _): &Factor| matches!(atom, Atom::Call(Function::Factorial, _));
    let has_factorial = |part: &&Part| part.factors.iter().any(is_factorial);
    for old in hypothesis.term.parts().iter().filter(has_factorial) {
        let parts = goal.term().parts().iter().filter(has_factorial);
        for new in parts.filter(|new| new.factors != old.factors) {
            let Ok(ratio) = goal.domain().expand(&new.times(&old.inverse())) else { continue };
            if ratio.factors().any(is_factorial) || !goal.seems_nonnegative(&ratio) {
                continue;
            }
            let multiple = goals::as_product(&ratio);
            let others = &hypothesis.term - old.term();
            let rest = goal.term() - new.term() - others.times_each(&multiple.as_part());
            if goal.seems_nonnegative(&rest) {
                let taken = multiple * &hypothesis.term;
                offers
                    .sum(DECISIVE, &if hypothesis.strict { [taken, rest] } else { [rest, taken] });
            }
        }
    }
}

/// Takes away a multiple of a hypothesis.
fn subtract(goal: &Survey, offers: &mut Offers, hypothesis: &Fact) {
    let own = &hypothesis.term;
    let variables = own.shape().variables;
    let is_linear = |part: &Part| match &part.factors[..] {
        [] => true,
        [(atom, q)] => atom.shape().depth < 2 && q.is_one(),
        _ => false,
    };
    let linear = own.parts().iter().all(is_linear);
    // A bound on one variable is already in its range.
    if (linear && variables.count_ones() < 2) || variables & !goal.term().shape().variables != 0 {
        return;
    }
    let multiples = cancelling_multiples(goal.term(), own).into_iter();
    let multiples = multiples.filter(|m| !m.is_zero() && goal.domain().nonnegative(m));
    // A linear hypothesis is usually better used by moving a variable to it.
    let mut weight = if linear { UNLIKELY } else { LIKELY };
    for multiple in multiples.take(MAX_MULTIPLES) {
        let plain = goal.term() - own.times_each(&multiple.as_part());
        let expanded = goal.domain().expand(&plain).ok();
        let rest = expanded.into_iter().chain([plain]).min_by_key(|rest| rest.shape().size);
        if let Some(rest) = rest.filter(|rest| goal.seems_nonnegative(rest)) {
            // The first term is the one that must be positive.
            let taken = multiple * own;
            let removes_binder = goal.term().has_binder() && !rest.has_binder();
            let own_weight = if removes_binder { CERTAIN } else { weight };
            offers.sum(own_weight, &if hypothesis.strict { [taken, rest] } else { [rest, taken] });
            weight *= NEXT_VARIANT;
        }
    }
}

/// Shows each part on its own. The one that is least often zero goes first.
fn take_apart(goal: &Survey, offers: &mut Offers, parts: &[Part]) {
    if parts.len() > 1 {
        let mut terms: Vec<Term> = parts.iter().map(Part::term).collect();
        terms.sort_by_cached_key(|term| {
            goal.values(term).iter().filter(|v| !v.is_positive()).count()
        });
        offers.sum(PROMISING, &terms);
    }
}

/// A negative part, and the largest share of a positive part that it seems to need.
struct Debt {
    part: Term,
    need: f64,
}

fn total_need(debts: &[Debt]) -> f64 {
    debts.iter().map(|debt| debt.need).sum()
}

/// For each positive part, the negative parts that it is to outweigh. `None` if one is overdrawn.
fn assign(goal: &Survey, positive: &[Part], negative: &[Part]) -> Option<Vec<Vec<Debt>>> {
    let sizes: Vec<Vec<Approx>> = positive.iter().map(|part| goal.values(&part.term())).collect();
    let mut debts: Vec<Vec<Debt>> = positive.iter().map(|_| Vec::new()).collect();
    for part in negative.iter().rev().map(Part::term) {
        let values = goal.values(&-&part);
        let ratio = |(value, size): (&Approx, &Approx)| match size.is_zero() && value.is_positive()
        {
            true => f64::INFINITY,
            false => (*value / *size).to_f64(),
        };
        let needs = sizes.iter().map(|size| values.iter().zip(size).map(ratio).fold(0.0, f64::max));
        let load = |(index, need): &(usize, f64)| need + total_need(&debts[*index]);
        let lightest = needs.enumerate().min_by(|a, b| load(a).total_cmp(&load(b)));
        let (index, need) = lightest.filter(|choice| load(choice) <= WHOLE)?;
        debts[index].push(Debt { part, need });
    }
    Some(debts)
}

/// Sets each negative part against a share of a positive one.
fn share(goal: &Survey, offers: &mut Offers, positive: &[Part], negative: &[Part]) {
    if goal.term().parts().len() < 3 || goal.variables.is_empty() {
        return;
    }
    let Some(debts) = assign(goal, positive, negative) else { return };
    let mut terms = Vec::new();
    for (part, debts) in positive.iter().map(Part::term).zip(debts) {
        let count = debts.len() as f64;
        let spare = (1.0 - total_need(&debts)).max(0.0) / count;
        let (least, most) =
            if spare < LITTLE_TO_SPARE { (0.0, count) } else { (LEAST_OF_SPARE, 1.0) };
        // The first debt gets what the others leave.
        let mut left = Term::int(1);
        for debt in debts.iter().skip(1) {
            let low = Approx::from(debt.need + least * spare - ROUNDING);
            let share = low.simplest_up_to((debt.need + most * spare + ROUNDING).into());
            left = left - &share;
            terms.push(share * &part + &debt.part);
        }
        terms.push(debts.iter().take(1).fold(left * part, |sum, debt| sum + &debt.part));
    }
    if goal.fact.strict {
        terms.sort_by_cached_key(|term| goal.values(term).iter().any(|value| !value.is_positive()));
    }
    offers.sum(NEUTRAL, &terms);
}

/// Sets each part that may be negative against two whose geometric mean it is.
fn pair(goal: &Survey, offers: &mut Offers, positive: &[Part], negative: &[Part]) {
    let monomial = |a: &Part, b: &Part| a.times(b).as_part().factors;
    let mut chosen = Vec::new();
    let mut uses = vec![0; positive.len()];
    for part in negative {
        let square = monomial(part, part);
        let pairs = (0..positive.len()).flat_map(|i| (0..i).map(move |j| [i, j]));
        let fitting = pairs.filter(|[i, j]| monomial(&positive[*i], &positive[*j]) == square);
        let Some(pair) = fitting.min_by_key(|[i, j]| uses[*i] + uses[*j]) else { return };
        pair.iter().for_each(|i| uses[*i] += 1);
        chosen.push((part, pair));
    }
    let share = |i: usize| positive[i].term() * Term::ratio(1, uses[i]);
    let unused = (0..positive.len()).filter(|i| uses[*i] == 0).map(|i| positive[i].term());
    let means = chosen.iter().map(|(part, [i, j])| share(*i) + share(*j) + part.term());
    let terms: Vec<Term> = unused.chain(means).collect();
    if terms.len() > 1 && terms.iter().all(|term| goal.seems_nonnegative(term)) {
        offers.sum(DECISIVE, &terms);
    }
}

/// Puts for the factors that mention x the worst value that their product takes.
fn relax(goal: &Survey, offers: &mut Offers, x: usize) {
    if goal.variables.len() < 2 {
        return;
    }
    let domain = goal.domain();
    let mut rest = Term::int(0);
    let mut given_away = Vec::new();
    for part in goal.term().parts().iter().map(Part::term) {
        let (varying, fixed) = part.separate(x);
        let range = domain.range(&varying).interval;
        let worst = if !varying.mentions(x) || domain.nonnegative(&fixed) {
            range.lo()
        } else if domain.nonnegative(&-&fixed) {
            range.hi()
        } else {
            return;
        };
        let Some(worst) = worst.to_rational().map(Term::constant) else { return };
        given_away.extend(varying.mentions(x).then(|| &fixed * (varying - &worst)));
        rest = rest + fixed * worst;
    }
    if goal.seems_nonnegative(&rest) {
        offers.sum(LIKELY, &[&[rest], &given_away[..]].concat());
    }
}
