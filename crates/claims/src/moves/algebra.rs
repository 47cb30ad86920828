//! Moves that rewrite a goal as an equivalent one.

use num_traits::{One, Signed};

use super::offers::Offers;
use super::survey::{Signs, Survey, is_rational};
use super::weight::{
    CERTAIN, DECISIVE, DOUBTFUL, FAIR, LIKELY, NEUTRAL, PROMISING, REMOTE, UNLIKELY,
};
use crate::goals;
use crate::guess::{collect, repeated_factor};
use orthant_checker::certificate::claim::{Increasing, Step};
use orthant_checker::claim::kernel::{Atom, Exponent, Fact, Factor, Function, Part, Term, is_even};

/// Above this power, a factor is better compared by its logarithm than multiplied out.
const MAX_PLAIN_POWER: i64 = 6;
/// The same for a factor without variables.
const MAX_PLAIN_POWER_OF_NUMBER: i64 = 100;

pub fn suggest(goal: &Survey, offers: &mut Offers) {
    let term = goal.term();
    if !goal.fact.strict && goal.seems_identity() {
        offers.sum(CERTAIN, &[]);
    }
    offers.step(if term.has_binder() { DOUBTFUL } else { FAIR }, Step::Simplify { expand: true });
    factor(goal, offers);
    // A binder is best worked out first, unless it is only a constant beside the variables.
    let is_in_the_way =
        |atom: &Atom| matches!(atom, Atom::Binder(_)) && (!atom.is_closed() || term.is_closed());
    if !goal.atoms().iter().any(is_in_the_way) {
        let signs = goal.signs();
        exponentiate(goal, offers);
        square(goal, offers, &signs);
        take_logarithms(goal, offers, &signs);
    }
    for &x in &goal.variables {
        complete_square(goal, offers, x);
        if let Some((repeated, rest)) =
            repeated_factor(term, x).filter(|(h, _)| h.parts().len() > 1)
        {
            offers.sum(DECISIVE, &[repeated.raised(2) * rest]);
        }
    }
}

/// The part of a common factor that seems never to be negative. Offers to split on the sign of the rest.
fn signed_part(goal: &Survey, offers: &mut Offers, (atom, q): Factor) -> Option<Term> {
    let is_product = goal.term().parts().len() == 1;
    let base = atom.term();
    if !q.is_integer() {
        return Some(base.raised(q));
    }
    // A square that must be positive is easier as two factors of one sign.
    let is_strict_square = is_product && goal.fact.strict && is_even(q) && q.is_positive();
    if is_even(q) && !is_strict_square {
        return Some(base.raised(q));
    }
    match [base.clone(), -&base].into_iter().find(|signed| goal.seems_nonnegative(signed)) {
        Some(signed) => Some(signed.raised(if is_strict_square { q - 1 } else { q })),
        None => {
            offers.split_by_sign(if is_product { LIKELY } else { NEUTRAL }, &base);
            (!q.is_one() && !is_even(q)).then(|| base.raised(q - 1))
        }
    }
}

/// Takes out the common factor and the denominators, as far as their signs seem fixed.
fn factor(goal: &Survey, offers: &mut Offers) {
    let term = goal.term();
    let is_product = term.parts().len() == 1;
    let common = term.common_factor().factors;
    let has_denominator = common.iter().any(|(_, q)| q.is_negative());
    let mut taken: Vec<Term> =
        common.into_iter().filter_map(|f| signed_part(goal, offers, f)).collect();
    if is_product && taken.len() > 1 {
        // The hardest factor stays behind as the quotient.
        taken.sort_by_key(|factor| !goal.domain().nonnegative(factor));
        taken.pop();
    }
    if is_product
        && let [(Atom::Base(base) | Atom::Call(Function::Abs, base), q)] =
            &term.parts()[0].factors[..]
        && q.is_integer()
        && !is_even(*q)
    {
        offers.step(LIKELY, Step::Factor(offers.hint(&base.raised(q - 1))));
    }
    let factor = taken.into_iter().fold(Term::int(1), |product, factor| product * factor);
    if factor.as_constant().is_some() {
        return;
    }
    let step = Step::Factor(offers.hint(&factor));
    let quotient = term.times_each(&factor.as_part().inverse());
    if has_denominator && !is_product && !term.has_binder() {
        let weight = if is_rational(&goals::all_factors(&quotient)) { DECISIVE } else { FAIR };
        offers.steps(weight, vec![step.clone(), Step::Simplify { expand: true }]);
        offers.step(DOUBTFUL, step);
    } else {
        // The moves on a binder work as well with a denominator beside it.
        let is_shared = quotient.shape().size + term.parts().len() <= term.shape().size;
        let weight = match (term.has_binder() && !factor.has_binder(), is_shared) {
            (true, true) => DECISIVE,
            (true, false) => UNLIKELY,
            (false, _) => PROMISING,
        };
        offers.step(weight, step);
    }
}

fn compare(offers: &mut Offers, weight: f64, by: Increasing, left: &Term, right: &Term) {
    let step = Step::Compare { by, left: offers.hint(left), right: offers.hint(right) };
    // Multiplying out would take apart an exponential whose logarithm is the next thing to try.
    let expand = match by {
        Increasing::Log => false,
        Increasing::Exp => true,
        Increasing::Square => !goals::all_factors(&(left - right)).iter().any(is_tower),
    };
    offers.steps(weight, vec![step, Step::Simplify { expand }]);
}

/// Turns a sum of logarithms into a product.
fn exponentiate(goal: &Survey, offers: &mut Offers) {
    let is_log = |part: &Part| matches!(&part.factors[..], [(Atom::Call(Function::Log, _), q)] if q.is_one());
    let parts = goal.term().parts();
    if parts.iter().any(is_log) {
        let only_logs = parts.iter().all(|part| is_log(part) || part.term().is_closed());
        compare(
            offers,
            if only_logs { FAIR } else { REMOTE },
            Increasing::Exp,
            goal.term(),
            &Term::int(0),
        );
    }
}

/// Puts the largest square root on a side of its own, and squares.
fn square(goal: &Survey, offers: &mut Offers, signs: &Signs) {
    let roots = goal.term().factors().filter(|(_, q)| q.denom() % 2 == 0);
    let Some((root, _)) = roots.max_by_key(|(atom, _)| atom.shape().size) else { return };
    let has_root =
        |part: &&Part| part.factors.iter().any(|(atom, q)| atom == root && !q.is_integer());
    let with = Term::sum(goal.term().parts().iter().filter(has_root).cloned());
    let rest = goal.term() - &with;
    // A root of a variable is better removed by a change of variable.
    let weight = if matches!(root, Atom::Variable(_)) { DOUBTFUL } else { NEUTRAL };
    if goal.seems_nonnegative(&with) {
        if goal.seems_nonnegative(&(with.raised(2) - rest.raised(2))) {
            compare(offers, weight, Increasing::Square, &with, &-rest);
        } else {
            offers.split(weight, &rest);
        }
    } else if goal.seems_nonnegative(&-&with) {
        compare(offers, weight, Increasing::Square, &rest, &-with);
    } else {
        offers.split(DOUBTFUL, &with);
    }
    if signs.mixed.is_empty() {
        let left = Term::sum(signs.positive.clone());
        compare(offers, DOUBTFUL, Increasing::Square, &left, &-Term::sum(signs.negative.clone()));
    }
}

/// Whether the factor is the exponential of more than a linear term.
fn is_tower((atom, _): &Factor) -> bool {
    let is_curved =
        |(atom, q): &Factor| !atom.is_closed() && (atom.shape().depth > 1 || !q.is_one());
    matches!(atom, Atom::Call(Function::Exp, t) if t.factors().any(is_curved))
}

/// Whether the factor is simpler in a logarithm.
fn is_steep((atom, q): &Factor) -> bool {
    let size = q.numer().abs();
    if atom.is_closed() {
        return matches!(atom, Atom::Base(_)) && size > MAX_PLAIN_POWER_OF_NUMBER;
    }
    !q.is_integer()
        || size > MAX_PLAIN_POWER
        || matches!(atom, Atom::Call(Function::Exp | Function::Factorial, _))
}

/// Compares logarithms, if a steep product stands alone on one side, or each side is a product.
fn take_logarithms(goal: &Survey, offers: &mut Offers, signs: &Signs) {
    let term = goal.term();
    let steep_product = |side: &[Part]| match side {
        [part] if part.factors.iter().any(is_steep) => Some(part.term()),
        _ => None,
    };
    let two_products = term.parts().len() == 2;
    let is_exponential = |part: &Part| {
        part.factors
            .iter()
            .any(|(atom, _)| matches!(atom, Atom::Call(Function::Exp, _)) && !atom.is_closed())
    };
    let is_smooth = goal.variables.iter().all(|x| term.derivative(*x).is_some());
    let steep_weight = match two_products {
        true if is_smooth && term.parts().iter().all(is_exponential) => CERTAIN,
        true if is_smooth => PROMISING,
        true => NEUTRAL,
        false if term.factors().filter(|factor| is_tower(factor)).count() == 1 => LIKELY,
        false => DOUBTFUL,
    };
    let (left, weight) = match (steep_product(&signs.positive), steep_product(&signs.negative)) {
        _ if term.parts().len() < 2 => return,
        (Some(positive), _) => (positive, steep_weight),
        (None, Some(negative)) => (term - negative, steep_weight),
        _ if two_products && signs.mixed.is_empty() => {
            (Term::sum(signs.positive.clone()), DOUBTFUL)
        }
        _ => return,
    };
    let right = &left - term;
    let positive = Fact::strict(right.clone());
    if !goal.values(&right).iter().any(|value| value.violates(&positive)) {
        compare(offers, weight, Increasing::Log, &left, &right);
    }
    let bases = right.as_part().factors.into_iter().map(|(atom, _)| atom.term());
    if let Some(vanishing) = bases.into_iter().find(|base| !goal.domain().range(base).nonzero) {
        offers.split_by_sign(2.0 * weight, &vanishing);
    }
}

/// a x² + b x + c is a (x + b/2a)² plus something without x.
fn complete_square(goal: &Survey, offers: &mut Offers, x: usize) {
    let variable = Term::variable(x);
    let mut groups = collect(goal.term(), x);
    let coefficients = [2, 1, 0].map(|k| groups.remove(&variable.raised(Exponent::from(k))));
    let [Some(a), Some(b), c] = coefficients else { return };
    if !groups.is_empty() || !goal.seems_nonnegative(&a) {
        return;
    }
    let offset = b * (Term::int(2) * &a).raised(-1);
    let rest = c.unwrap_or(Term::int(0)) - &a * offset.raised(2);
    if !goal.seems_nonnegative(&rest) {
        return;
    }
    // If a is the square of a product, nothing need be divided.
    let Part { factors, coefficient } = a.as_part();
    let root =
        Term::product(One::one(), factors.iter().map(|(atom, q)| (atom.clone(), q / 2)).collect());
    let base = (&variable + &offset).distribute().times_each(&root.as_part());
    let is_square = factors.iter().all(|(_, q)| is_even(*q));
    if is_square && base.common_factor().factors.iter().all(|(_, q)| q.is_positive()) {
        let square = base.raised(2).scale(&coefficient);
        if let Ok(rest) = goal.domain().expand(&(goal.term() - &square)) {
            offers.sum(DECISIVE, &[rest, square]);
        }
    } else if goal.values(&a).iter().any(|value| value.is_zero()) {
        offers.split(NEUTRAL, &-a);
    } else {
        offers.sum(PROMISING, &[rest, a * (variable + offset).raised(2)]);
    }
}
