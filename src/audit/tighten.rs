//! How far α and β can be lowered before a lemma's conclusion fails.
//!
//! A conclusion need not be monotone in either. It is certified on whole cells of values, one
//! below the other, from the one thing that is monotone: the density, at every point.

use std::collections::BTreeMap;

use super::Verdict;
use super::lemmas::{self, Lemma, verdict};
use orthant_cnf::Formula;
use orthant_numeric::budget::{Budget, Limit};
use orthant_numeric::number::{Enclosure, Interval, Rational, parse_rational};
use orthant_partition::orthants::{Inventory, Masses, MildCount, Sides, Terms};
use orthant_partition::reduction::{Chosen, Reduction, Setting};
use orthant_partition::search::{Census, Keep, Search};
use orthant_partition::{Tolerance, log_z};

/// The work on listing orthants that violate clauses, which matter at a small α: a quarter of a second.
const SEARCH_STEPS: u64 = 20_000_000;
/// Past this many groups, every value of α or β would take long.
const MAX_GROUPS: usize = 10_000;
/// Up to this many variables, all the orthants can be listed, and cubature may be in reach.
const FEW_VARIABLES: usize = 8;
const CUBATURE_STEPS: u64 = 5_000_000;
/// Ends that are within this factor are not split further.
const RESOLUTION: f64 = 1.004;
/// The same for a bracket on β that ends where mean field does, and not where the conclusion does.
const MEAN_FIELD_RESOLUTION: f64 = 1.1;

/// The work on weighted counts: half a second.
const COUNTING_STEPS: u64 = 40_000_000;
/// Beyond this many variables, one mild count gains more than counts at the true weights.
const MOST_COUNTED_VARIABLES: usize = 70;
/// The work on a mild count, which gains little from more.
const MILD_STEPS: u64 = 20_000_000;
/// Each weighted count lowers α by this factor, and takes about `GROWTH` times as long as the last.
const DESCENT: f64 = 1.2;
const GROWTH: u64 = 3;
/// The counts aim at these multiples of the α that is known to fail, one after the other.
const GOALS: [f64; 3] = [1.085, 1.03, 1.01];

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
    // The listing must leave time for the brackets that use it.
    let half = budget.time_left().map_or(budget.clone(), |left| budget.with_timeout(left / 2));
    let mut meter = half.with_steps(SEARCH_STEPS).meter();
    let mut list = |search: &mut Search, levels: usize| {
        for _ in 0..levels {
            let census = search.census();
            let wants_more = census.model().is_some()
                && census.unlisted_cost.is_some()
                && census.groups.len() < MAX_GROUPS;
            if !wants_more || search.deepen(&mut meter).is_err() {
                break;
            }
        }
    };

    let lines = [Parameter::Alpha, Parameter::Beta]
        .into_iter()
        .flat_map(|parameter| [Lemma::A4, Lemma::A6, Lemma::A7].map(|lemma| (parameter, lemma)));
    let mut lines: Vec<_> = lines
        .map(|(parameter, lemma)| {
            let at = lemma.setting(formula, reduction, chosen);
            (Bracket::unknown(lemma, parameter, &at), at)
        })
        .collect();
    // Only a small α needs more than the models and the orthants next to them. The other brackets
    // go first, while there are few classes of orthants to bound at each value.
    let needs_depth = |bracket: &Bracket| {
        let lowers_far = bracket.parameter == Parameter::Alpha && bracket.lemma != Lemma::A6;
        lowers_far || chosen.alpha.is_some() || formula.variables() <= FEW_VARIABLES
    };
    for (is_deep, levels) in [(false, 2), (true, usize::MAX)] {
        list(&mut search, levels);
        let inventory = Inventory::of(&search);
        for (bracket, at) in lines.iter_mut().filter(|line| needs_depth(&line.0) == is_deep) {
            bracket.applies = applies(bracket.lemma, search.census());
            if bracket.applies == Some(true) {
                let mut line = Line {
                    lemma: bracket.lemma,
                    parameter: bracket.parameter,
                    at,
                    search: &search,
                    inventory: &inventory,
                    budget,
                    mild_count: None,
                    points: BTreeMap::new(),
                };
                stopped = line.narrow(bracket).err().or(stopped);
            }
        }
    }
    let brackets = lines.into_iter().map(|(bracket, _)| bracket).collect();
    Ok(Tightened { brackets, reduction: reduction.clone(), stopped })
}

/// Whether the lemma is about such a formula, if that is known.
fn applies(lemma: Lemma, census: &Census) -> Option<bool> {
    match lemma {
        Lemma::A4 => census.is_satisfiable(),
        Lemma::A7 => census.has_unique_model(),
        Lemma::A3 | Lemma::A6 => census.is_satisfiable().map(|_| true),
    }
}

impl Bracket {
    fn unknown(lemma: Lemma, parameter: Parameter, at: &Setting) -> Self {
        let (start, end) = match parameter {
            Parameter::Alpha => (at.alpha().clone(), Rational::from_signeds(1, 1_000_000)),
            Parameter::Beta => (at.beta().clone(), Rational::from_signeds(1, 1000)),
        };
        let end = end.min(start.clone());
        Self { lemma, parameter, applies: None, start, end, holds_from: None, fails_at: None }
    }
}

/// One conclusion along one parameter.
struct Line<'a> {
    lemma: Lemma,
    parameter: Parameter,
    at: &'a Setting,
    search: &'a Search<'a>,
    inventory: &'a Inventory<'a>,
    budget: &'a Budget,
    mild_count: Option<MildCount>,
    points: BTreeMap<Rational, Bounds>,
}

/// What is known at one value, or all over a cell.
struct Bounds {
    masses: Masses,
    sides: Option<Sides>,
}

impl Line<'_> {
    fn narrow(&mut self, bracket: &mut Bracket) -> Result<(), Limit> {
        let formula = self.search.formula();
        let wants_counts = (self.lemma, self.parameter) == (Lemma::A4, Parameter::Alpha)
            && self.search.census().is_counted();
        let is_large = formula.variables() > MOST_COUNTED_VARIABLES;
        if wants_counts && is_large {
            self.mild_count =
                MildCount::new(formula, &mut self.budget.with_steps(MILD_STEPS).meter());
        }
        let unreached = self.lower_the_top(bracket)?;
        self.find_a_failure(bracket, unreached)?;
        if wants_counts && !is_large {
            self.lower_by_weighted_counts(bracket)?;
        }
        Ok(())
    }

    /// Certifies one cell after another, and returns the lower ends that it did not reach, ascending.
    fn lower_the_top(&mut self, bracket: &mut Bracket) -> Result<Vec<Rational>, Limit> {
        // The next cell ends at the last of these, and is halved where it is too long.
        let mut goals = vec![bracket.end.clone(), bracket.start.clone()];
        let mut resolution = RESOLUTION;
        let mut is_top_raised = false;
        while let Some(goal) = goals.last() {
            let top = bracket.holds_from.as_ref().unwrap_or(&bracket.start);
            if self.verdict(goal, top)? == Verdict::Holds {
                bracket.holds_from = goals.pop();
                is_top_raised = false;
            } else if !is_top_raised && self.raise_by_mean_field(top)? {
                is_top_raised = true;
                resolution = MEAN_FIELD_RESOLUTION;
            } else if let Some(middle) = middle(goal, top, resolution) {
                goals.push(middle);
            } else {
                break;
            }
        }
        Ok(goals)
    }

    /// Raises the lower bounds at a value of β where the wells are wide, and says whether it tried.
    fn raise_by_mean_field(&mut self, beta: &Rational) -> Result<bool, Limit> {
        let formula = self.search.formula();
        let is_wanted = self.parameter == Parameter::Beta && formula.variables() > FEW_VARIABLES;
        let Some(model) = self.search.census().model().filter(|_| is_wanted) else {
            return Ok(false);
        };
        let at = self.setting(beta);
        let masses = &mut self.points.get_mut(beta).expect("its cell was tried").masses;
        // One orthant cannot beat the count of the models by much while each is nearly whole.
        if masses.total.width() < 1 {
            return Ok(false);
        }
        masses.narrow_log_z(&log_z::at_least(formula, model, &at, self.budget)?);
        Ok(true)
    }

    /// The goals that were not reached are the first values to try.
    fn find_a_failure(&mut self, bracket: &mut Bracket, goals: Vec<Rational>) -> Result<(), Limit> {
        let mut above = bracket.holds_from.clone().unwrap_or(bracket.start.clone());
        for value in goals.into_iter().rev() {
            if self.verdict(&value, &value)? == Verdict::Fails {
                bracket.fails_at = Some(value);
                break;
            }
            above = value;
        }
        while let Some(middle) =
            bracket.fails_at.as_ref().and_then(|below| middle(below, &above, RESOLUTION))
        {
            match self.verdict(&middle, &middle)? {
                Verdict::Fails => bracket.fails_at = Some(middle),
                _ => above = middle,
            }
        }
        Ok(())
    }

    /// Lowers α step by step toward the value that fails, for as long as the next count looks affordable.
    fn lower_by_weighted_counts(&mut self, bracket: &mut Bracket) -> Result<(), Limit> {
        let float = |value: &Rational| Interval::from(value).mid();
        let (Some(failing), Some(top)) =
            (bracket.fails_at.as_ref().map(float), &mut bracket.holds_from)
        else {
            return Ok(());
        };
        let mut meter = self.budget.with_steps(COUNTING_STEPS).meter();
        let steps_per_case = 2 * self.search.formula().variables() as u64;
        let mut expected_steps = COUNTING_STEPS / GROWTH.pow(4);
        while expected_steps <= meter.left() {
            let Some(goal) = GOALS
                .map(|goal| goal * failing)
                .into_iter()
                .find(|goal| goal * RESOLUTION < float(top))
            else {
                break;
            };
            // A step that would end just above the goal goes all the way.
            let step = float(top) / DESCENT;
            let next = if step < goal * GOALS[0] { goal } else { step };
            let Some(alpha) = short_decimal(&Enclosure::from_interval(Interval::point(next), 64))
            else {
                break;
            };
            // The cases that are cut off add up to about a sixth of their threshold each. Together they
            // may take what the violating orthants leave of the models' mass, which is little near the goal.
            let room = (6.0 * (next / failing - 1.0)).min(1.0);
            let share = 3.0 * room * steps_per_case as f64 / expected_steps as f64;

            let before = meter.spent();
            let mut terms = Terms::new(self.inventory, self.setting(&alpha))?;
            match terms.narrow_by_weighted_count(self.search, share, &mut meter) {
                Err(Limit::Steps) => break,
                other => other?,
            }
            self.points.insert(alpha.clone(), Bounds { masses: terms.masses, sides: None });
            let steps = meter.spent() - before;
            if self.verdict(&alpha, top)? == Verdict::Holds {
                *top = alpha;
                expected_steps = expected_steps.max(GROWTH * steps);
            } else {
                expected_steps = GROWTH * expected_steps.max(steps);
            }
        }
        Ok(())
    }

    fn setting(&self, value: &Rational) -> Setting {
        match self.parameter {
            Parameter::Alpha => self.at.with_alpha(value.clone()),
            Parameter::Beta => self.at.with_beta(value.clone()),
        }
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
        let at = self.setting(value);
        let formula = self.search.formula();
        let mut terms = Terms::new(self.inventory, &at)?;
        if let Some(count) = &self.mild_count {
            terms.narrow_by_mild_count(self.inventory, count)?;
        }
        let sides = (self.lemma == Lemma::A7).then(|| Sides::new(self.inventory, &terms));
        let mut bounds = Bounds { masses: terms.masses, sides };
        // Cubature is for wide wells, which a low α alone does not bring.
        if self.parameter == Parameter::Beta
            && self.search.census().model().is_some()
            && formula.variables() <= FEW_VARIABLES
        {
            let tolerance = Tolerance::new(Rational::from_signeds(1, 20));
            let budget = self.budget.with_steps(CUBATURE_STEPS);
            lemmas::sharpen(&mut bounds.masses, formula, &at, &tolerance, &budget);
        }
        Ok(bounds)
    }

    fn decide(&self, Bounds { masses, sides }: &Bounds) -> Verdict {
        let model = self.search.census().model();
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

/// A short decimal near the geometric mean, unless the ends are within the factor `resolution`.
fn middle(low: &Rational, high: &Rational, resolution: f64) -> Option<Rational> {
    let mean = Enclosure::rational(&(low * high), 64).sqrt()?;
    short_decimal(&mean).filter(|_| high / low > resolution)
}

fn short_decimal(value: &Enclosure) -> Option<Rational> {
    parse_rational(&value.decimals_with(4).hi).ok()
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
