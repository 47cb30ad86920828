//! Makes a goal homogeneous by a constraint.
//!
//! A constraint A = B, with A and B homogeneous of different degrees, says that ρ = A/B is 1. So each
//! part of the goal may be multiplied by the power of ρ that brings it to a common degree. What that
//! changes is a multiple of A − B, which has a sign too if the constraint is only A ≥ B.

use std::collections::BTreeMap;

use num_integer::Integer;

use orthant_checker::claim::kernel::{Atom, Domain, Exponent, Part, Term};

/// The highest root of ρ that is taken, and the highest power of that root.
const MAX_ROOT: i64 = 6;
const MAX_POWER: i64 = 40;

/// The degree, if the term is homogeneous in all variables together.
pub fn degree(term: &Term) -> Option<Exponent> {
    let components = components(term)?;
    components.keys().next().copied().filter(|_| components.len() == 1)
}

/// The sum of the parts of each degree, if every part is homogeneous.
fn components(term: &Term) -> Option<BTreeMap<Exponent, Term>> {
    let mut parts = BTreeMap::<_, Vec<Part>>::new();
    for part in term.parts() {
        let mut total = Exponent::from(0);
        for (atom, q) in &part.factors {
            let own = match atom {
                _ if atom.shape().variables == 0 => continue,
                Atom::Variable(_) => *q,
                Atom::Base(inner) => degree(inner)? * q,
                _ => return None,
            };
            total =
                Some(total + own).filter(|k| k.numer().abs() < 1_000 && *k.denom() <= MAX_ROOT)?;
        }
        parts.entry(total).or_default().push(part.clone());
    }
    Some(parts.into_iter().map(|(degree, parts)| (degree, Term::sum(parts))).collect())
}

/// Ways to write `term` as a homogeneous term plus a multiple of a hypothesis, equalities first.
pub fn reductions(term: &Term, domain: &Domain) -> Vec<[Term; 2]> {
    let Some(goal) = components(term).filter(|goal| goal.len() > 1) else { return Vec::new() };
    let mut constraints: Vec<_> = domain.hypotheses.iter().map(|fact| &fact.term).collect();
    constraints.retain(|constraint| constraint.shape().variables.count_ones() > 1);
    let is_equality = |constraint: &Term| domain.nonnegative(&-constraint);
    // An equality is two hypotheses, and any common degree does as well as another.
    if let Some((&top, _)) = goal.last_key_value() {
        let mut equalities = constraints.iter().filter(|constraint| is_equality(constraint));
        if let Some(reduction) =
            equalities.find_map(|constraint| reduce(&goal, constraint, top, domain))
        {
            return vec![reduction];
        }
    }
    let degrees = || goal.keys().rev();
    let pairs =
        constraints.iter().flat_map(|constraint| degrees().map(move |degree| (constraint, degree)));
    pairs.filter_map(|(constraint, degree)| reduce(&goal, constraint, *degree, domain)).collect()
}

fn reduce(
    goal: &BTreeMap<Exponent, Term>,
    constraint: &Term,
    wanted: Exponent,
    domain: &Domain,
) -> Option<[Term; 2]> {
    let [(low_degree, low), (high_degree, high)] =
        <[_; 2]>::try_from(components(constraint)?.into_iter().collect::<Vec<_>>()).ok()?;
    let (top, bottom) = if domain.positive(&-&low) { (high, -&low) } else { (-&high, low.clone()) };
    if !domain.positive(&bottom) {
        return None;
    }
    let ratio = &top * bottom.raised(-1);
    let exponent = |degree: &Exponent| (wanted - degree) / (high_degree - low_degree);
    let root = goal.keys().fold(1, |root, degree| root.lcm(exponent(degree).denom()));
    if root > MAX_ROOT
        || goal.keys().any(|degree| (exponent(degree) * root).numer().abs() > MAX_POWER)
    {
        return None;
    }
    // With r = ρ^(1/root), 1 − rʲ is (1 − r)(1 + ⋯ + rʲ⁻¹), and 1 − ρ is the constraint over `low`.
    let power = |j: i64| domain.power(&ratio, &(Term::int(j) * Term::int(root).raised(-1)));
    let geometric = |j: i64| -> Term {
        if j >= 0 { (0..j).map(power).sum() } else { -&(j..0).map(power).sum::<Term>() }
    };
    let mut homogeneous = Term::int(0);
    let mut multiplier = Term::int(0);
    for (degree, component) in goal {
        let j = (exponent(degree) * root).to_integer();
        homogeneous = homogeneous + component.times_each(&power(j).as_part());
        multiplier = multiplier + component * geometric(j);
    }
    let divisor = low * geometric(root);
    Some([homogeneous, constraint * divisor.raised(-1) * multiplier])
}
