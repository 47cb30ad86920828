//! Brackets the value of a constant at which a claim turns from true to false.

use malachite::base::num::arithmetic::traits::{Abs, Floor, Pow};

use super::{Outcome, prove};
use orthant_expr::{Claim, Expr};
use orthant_numeric::budget::{Budget, Limit};
use orthant_numeric::number::Rational;

/// The steps allowed for the claim at one value.
const STEPS_PER_VALUE: u64 = 150_000_000;
/// The most values that may be left undecided.
const MAX_UNDECIDED: usize = 8;
/// The most values that are tried between the two ends.
const MAX_BISECTIONS: usize = 1_000;
/// The powers of ten that are tried first, and then their negatives.
const SCAN: [i64; 14] = [0, 1, -1, 2, 3, -3, 6, -6, 12, -12, 30, -30, 100, -100];

/// Two values of a constant. The set of values at which the claim holds has an end between them.
#[derive(Clone, Debug, PartialEq)]
pub struct Best {
    /// The constant.
    pub name: String,
    /// A value at which the claim is proved, if one was found.
    pub holds: Option<(Rational, Outcome)>,
    /// A value at which the claim is refuted, if one was found.
    pub fails: Option<(Rational, Outcome)>,
    /// Whether the two are within the tolerance.
    pub sharp: bool,
    /// The limit that left a value undecided or cut the search short, unless the bracket is sharp.
    pub limit: Option<Limit>,
}

/// Brackets the best value of the free constant `name`, to `tolerance` times its size, or times 1 if
/// the bracket reaches zero.
///
/// ```
/// use orthant_numeric::budget::Budget;
/// use orthant_claims as claim;
/// use orthant_expr::Claim;
/// use orthant_numeric::number::Rational;
///
/// let claim = Claim::parse_with("forall real x: x*(1 - x) <= c", &["c"])?;
/// let best = claim::best(&claim, "c", &Rational::from_signeds(1, 1000), &Budget::unlimited());
/// assert_eq!(best.holds.unwrap().0, Rational::from_signeds(1, 4));
/// # Ok::<(), orthant_expr::SyntaxError>(())
/// ```
pub fn best(claim: &Claim, name: &str, tolerance: &Rational, budget: &Budget) -> Best {
    let mut search =
        Search { claim, name, budget: budget.with_steps(STEPS_PER_VALUE), seen: Vec::new() };
    let powers = SCAN.into_iter().map(|k| Rational::from(10).pow(k));
    for value in
        [Rational::from(0)].into_iter().chain(powers.clone().chain(powers.map(|power| -power)))
    {
        if search.bracket(false).is_some() || !search.try_value(value) {
            break;
        }
    }
    // Where the claim is undefined says little about its best constant, so that is the last resort.
    let undefined_too = search.bracket(false).is_none();
    let mut sharp = false;
    for _ in 0..MAX_BISECTIONS {
        let Some((low, high)) = search.bracket(undefined_too) else { break };
        let value = |i: usize| &search.seen[i].0;
        let size = value(low).abs().min(value(high).abs());
        sharp = value(high) - value(low)
            <= if *value(low) <= 0 && *value(high) >= 0 {
                tolerance.clone()
            } else {
                tolerance * size
            };
        // Between undecided values, the widest gap next to a decided one is halved.
        let gap = |i: &usize| value(i + 1) - value(*i);
        let next =
            [low, high - 1].into_iter().max_by_key(gap).map(|i| between(value(i), value(i + 1)));
        if sharp || !next.is_some_and(|next| search.try_value(next)) {
            break;
        }
    }
    let limit = budget.check_time().err().or(search.seen.iter().find_map(|(_, own)| own.limit()));
    let limit = limit.filter(|_| !sharp);
    let ends = match search.bracket(undefined_too) {
        Some((low, high)) => vec![search.seen[low].clone(), search.seen[high].clone()],
        None => search.seen,
    };
    let with = |verdict| {
        ends.iter()
            .filter(|(_, outcome)| outcome.verdict() == verdict)
            .min_by_key(|(v, _)| v.abs())
            .cloned()
    };
    Best { name: name.into(), holds: with("proved"), fails: with("refuted"), sharp, limit }
}

struct Search<'a> {
    claim: &'a Claim,
    name: &'a str,
    budget: Budget,
    /// In ascending order.
    seen: Vec<(Rational, Outcome)>,
}

impl Search<'_> {
    /// Whether the search may go on.
    fn try_value(&mut self, value: Rational) -> bool {
        let outcome =
            prove(&self.claim.with_constant(self.name, &Expr::Number(value.clone())), &self.budget);
        self.seen.insert(self.seen.partition_point(|(own, _)| *own < value), (value, outcome));
        let undecided = self.seen.iter().filter(|(_, outcome)| outcome.certificates().is_empty());
        undecided.count() < MAX_UNDECIDED && self.budget.check_time().is_ok()
    }

    /// The last two neighbours among the decided values that have different verdicts.
    fn bracket(&self, undefined_too: bool) -> Option<(usize, usize)> {
        let counts = |i: &usize| match self.seen[*i].1 {
            Outcome::Proved { vacuous, .. } => undefined_too || !vacuous,
            Outcome::Refuted { undefined, .. } => undefined_too || !undefined,
            Outcome::Undecided { .. } => false,
        };
        let decided: Vec<usize> = (0..self.seen.len()).filter(counts).collect();
        let differ =
            |pair: &&[usize]| self.seen[pair[0]].1.verdict() != self.seen[pair[1]].1.verdict();
        decided.windows(2).rfind(differ).map(|pair| (pair[0], pair[1]))
    }
}

/// A short decimal near the middle.
fn between(low: &Rational, high: &Rational) -> Rational {
    let (ten, width) = (Rational::from(10), high - low);
    let mut unit = Rational::from(1);
    while unit < width {
        unit *= &ten;
    }
    while &unit * Rational::from(2) > width {
        unit /= &ten;
    }
    Rational::from(((low + high) / Rational::from(2) / &unit).floor()) * unit
}
