//! How far α and β can be lowered before a lemma's conclusion fails.
//!
//! A conclusion need not be monotone in either. It is certified on whole cells of values, one
//! below the other, from the one thing that is monotone: the density, at every point.

use std::collections::BTreeMap;

use super::Verdict;
use super::lemmas::{self, Lemma, verdict};
use orthant_cnf::Formula;
use orthant_numeric::budget::{Budget, Limit};
use orthant_numeric::number::{Enclosure, Rational, parse_rational};
use orthant_partition::Tolerance;
use orthant_partition::orthants::{Inventory, Masses, Sides, Terms};
use orthant_partition::reduction::{Chosen, Reduction, Setting};
use orthant_partition::search::{Census, Keep, Search};

/// The work on orthants that violate clauses, which matter at a small α: about two seconds.
const SEARCH_STEPS: u64 = 200_000_000;
/// Past this many groups, every value of α or β would take long.
const MAX_GROUPS: usize = 30_000;
const CUBATURE_STEPS: u64 = 5_000_000;
/// Ends that are within this factor are not split further.
const RESOLUTION: f64 = 1.004;

/// The parameter that is lowered, while the other keeps its value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Parameter {
    /// The weight of the clauses.
    Alpha,
    /// The weight of the wells.
    Beta,
}

/// Where one conclusion starts to hold, as one parameter grows.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Bracket {
    /// The lemma.
    pub lemma: Lemma,
    /// The parameter.
    pub parameter: Parameter,
    /// Whether the lemma is about such a formula, if that is known.
    pub applies: Option<bool>,
    /// The top of the range searched: the paper's value, unless the user chose another.
    pub start: Rational,
    /// The bottom of the range searched.
    pub end: Rational,
    /// The conclusion is true at every value from here up to `start`.
    pub holds_from: Option<Rational>,
    /// The conclusion is false here, which is below `holds_from`.
    pub fails_at: Option<Rational>,
}

/// The brackets of one formula.
#[derive(Clone, Debug)]
pub struct Tightened {
    /// For A.4, A.6 and A.7: first on α, then on β.
    pub brackets: Vec<Bracket>,
    /// The reduction that they are for.
    pub reduction: Reduction,
    /// The limit that left them wider, if one did.
    pub stopped: Option<Limit>,
}

/// Brackets the α and the β at which the conclusions of A.4, A.6 and A.7 start to hold.
///
/// ```
/// use orthant::{audit::tighten::tighten, budget::Budget, cnf::Formula};
///
/// let formula = Formula::from_dimacs(2, [[1], [2]]);
/// let half_of_the_mass = &tighten(&formula, &Default::default(), &Budget::unlimited())?.brackets[0];
/// // 1/(1 + exp(−4α))² is 1/2 at α = 0.2203.
/// assert!(half_of_the_mass.fails_at.as_ref().is_some_and(|alpha| *alpha > 0.21));
/// assert!(half_of_the_mass.holds_from.as_ref().is_some_and(|alpha| *alpha < 0.23));
/// # Ok::<(), orthant::budget::Limit>(())
/// ```
pub fn tighten(formula: &Formula, chosen: &Chosen, budget: &Budget) -> Result<Tightened, Limit> {
    tighten_under(&Reduction::paper(), formula, chosen, budget)
}

/// [`tighten`], under any reduction.
pub fn tighten_under(
    reduction: &Reduction,
    formula: &Formula,
    chosen: &Chosen,
    budget: &Budget,
) -> Result<Tightened, Limit> {
    let mut search = Search::new(formula, Keep::Orthants, budget)?;
    let mut stopped = search.settle(&mut budget.meter()).err();
    let mut meter = budget.with_steps(SEARCH_STEPS).meter();
    let wants_more = |census: &Census| {
        census.model().is_some()
            && census.unlisted_cost.is_some()
            && census.groups.len() < MAX_GROUPS
    };
    while wants_more(search.census()) && search.deepen(&mut meter).is_ok() {}

    let (census, inventory) = (search.census(), Inventory::of(&search));
    let mut brackets = Vec::new();
    for parameter in [Parameter::Alpha, Parameter::Beta] {
        for lemma in [Lemma::A4, Lemma::A6, Lemma::A7] {
            let at = lemma.setting(formula, reduction, chosen);
            let (start, end) = match parameter {
                Parameter::Alpha => (at.alpha().clone(), Rational::from_signeds(1, 1_000_000)),
                Parameter::Beta => (at.beta().clone(), Rational::from_signeds(1, 1000)),
            };
            let applies = match lemma {
                Lemma::A4 => census.is_satisfiable(),
                Lemma::A7 => census.has_unique_model(),
                _ => census.is_satisfiable().map(|_| true),
            };
            let (end, (holds_from, fails_at)) = (end.min(start.clone()), Default::default());
            let mut bracket =
                Bracket { lemma, parameter, applies, start, end, holds_from, fails_at };
            if applies == Some(true) {
                let points = BTreeMap::new();
                let mut line = Line {
                    lemma,
                    parameter,
                    at,
                    formula,
                    census,
                    inventory: &inventory,
                    budget,
                    points,
                };
                stopped = line.narrow(&mut bracket).err().or(stopped);
            }
            brackets.push(bracket);
        }
    }
    Ok(Tightened { brackets, reduction: reduction.clone(), stopped })
}

/// One conclusion along one parameter.
struct Line<'a> {
    lemma: Lemma,
    parameter: Parameter,
    at: Setting,
    formula: &'a Formula,
    census: &'a Census,
    inventory: &'a Inventory<'a>,
    budget: &'a Budget,
    points: BTreeMap<Rational, Bounds>,
}

/// What is known at one value, or all over a cell.
struct Bounds {
    masses: Masses,
    sides: Option<Sides>,
}

impl Line<'_> {
    fn narrow(&mut self, bracket: &mut Bracket) -> Result<(), Limit> {
        // The next cell ends at the last of these, and is halved where it is too long.
        let mut goals = vec![bracket.end.clone(), bracket.start.clone()];
        while let Some(goal) = goals.last() {
            let top = bracket.holds_from.as_ref().unwrap_or(&bracket.start);
            if self.verdict(goal, top)? == Verdict::Holds {
                bracket.holds_from = goals.pop();
            } else if let Some(middle) = middle(goal, top) {
                goals.push(middle);
            } else {
                break;
            }
        }

        // The goals that were not reached are the first values to try for a failure.
        let (mut below, mut above) =
            (None, bracket.holds_from.clone().unwrap_or(bracket.start.clone()));
        for value in goals.into_iter().rev() {
            if self.verdict(&value, &value)? == Verdict::Fails {
                below = Some(value);
                break;
            }
            above = value;
        }
        bracket.fails_at = below;
        while let Some(middle) = bracket.fails_at.as_ref().and_then(|below| middle(below, &above)) {
            match self.verdict(&middle, &middle)? {
                Verdict::Fails => bracket.fails_at = Some(middle),
                _ => above = middle,
            }
        }
        Ok(())
    }

    /// Whether the conclusion holds at every value from `low` to `high`, or fails at every one.
    fn verdict(&mut self, low: &Rational, high: &Rational) -> Result<Verdict, Limit> {
        for value in [low, high] {
            if !self.points.contains_key(value) {
                self.budget.check_time()?;
                self.points.insert(value.clone(), self.bounds_at(value)?);
            }
        }
        let (low, high) = (&self.points[low], &self.points[high]);
        let sides = low.sides.as_ref().zip(high.sides.as_ref()).map(|(low, high)| low.up_to(high));
        Ok(self.decide(&Bounds { masses: low.masses.up_to(&high.masses), sides }))
    }

    fn bounds_at(&self, value: &Rational) -> Result<Bounds, Limit> {
        let at = match self.parameter {
            Parameter::Alpha => self.at.with_alpha(value.clone()),
            Parameter::Beta => self.at.with_beta(value.clone()),
        };
        let terms = Terms::new(self.inventory, &at)?;
        let sides = (self.lemma == Lemma::A7).then(|| Sides::new(self.inventory, &terms));
        let mut bounds = Bounds { masses: terms.masses, sides };
        // Cubature is for wide wells, which a low α alone does not bring.
        if self.parameter == Parameter::Beta && self.census.model().is_some() {
            let tolerance = Tolerance::new(Rational::from_signeds(1, 20));
            let budget = self.budget.with_steps(CUBATURE_STEPS);
            lemmas::sharpen(&mut bounds.masses, self.formula, &at, &tolerance, &budget);
        }
        Ok(bounds)
    }

    fn decide(&self, Bounds { masses, sides }: &Bounds) -> Verdict {
        let model = self.census.model();
        let closed = verdict(&match self.lemma {
            Lemma::A4 => lemmas::half_of_the_mass(masses),
            Lemma::A7 => lemmas::mean_points_to_the_model(masses),
            _ => lemmas::separation(masses, model.is_some()),
        });
        match sides.as_ref().zip(model).filter(|_| closed == Verdict::Undecided) {
            Some((sides, model)) => verdict(&lemmas::means_point_to(model, &sides.means())),
            None => closed,
        }
    }
}

/// A short decimal near the geometric mean, unless the ends are close enough.
fn middle(low: &Rational, high: &Rational) -> Option<Rational> {
    let mean = Enclosure::rational(&(low * high), 64).sqrt()?;
    let middle = parse_rational(&mean.decimals_with(4).hi).ok()?;
    (high / low > RESOLUTION).then_some(middle)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::audit::check::{Options, check};
    use orthant_cnf::{Cnf, generate};

    #[test]
    fn the_ends_of_each_bracket_agree_with_the_audit_there() {
        let formulas =
            [Cnf::from_dimacs(2, [[1], [-2]]), generate::unique(3, 8, 1), generate::pigeonhole(1)];
        for cnf in formulas {
            let (formula, budget) = (Formula::from(&cnf), Budget::unlimited());
            for bracket in tighten(&formula, &Chosen::default(), &budget).unwrap().brackets {
                assert_eq!(bracket.applies, Some(bracket.holds_from.is_some()), "{bracket:?}");
                for (value, wrong) in
                    [(&bracket.holds_from, Verdict::Fails), (&bracket.fails_at, Verdict::Holds)]
                {
                    let chosen = match bracket.parameter {
                        _ if value.is_none() => continue,
                        Parameter::Alpha => Chosen { alpha: value.clone(), beta: None },
                        Parameter::Beta => Chosen { alpha: None, beta: value.clone() },
                    };
                    let options =
                        Options { chosen, solver: None, tolerance: None, ..Options::default() };
                    let claims = check(&cnf, &formula, &options, &budget).unwrap().claims;
                    let claim = claims.iter().find(|claim| claim.id == bracket.lemma.id()).unwrap();
                    assert_ne!(claim.verdict, wrong, "{bracket:?}");
                }
            }
        }
    }

    #[test]
    fn a_conclusion_that_never_fails_holds_to_the_end() {
        let formula = Formula::from(&generate::pigeonhole(2));
        let found = tighten(&formula, &Chosen::default(), &Budget::unlimited()).unwrap();
        let separation = found.brackets.iter().filter(|bracket| bracket.lemma == Lemma::A6);
        assert!(
            separation
                .into_iter()
                .all(|b| b.holds_from.as_ref() == Some(&b.end) && b.fails_at.is_none())
        );
    }
}
