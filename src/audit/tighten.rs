//! How far α and β can be lowered before a lemma's conclusion fails.
//!
//! A conclusion need not be monotone in either. It is certified on whole cells of values, one
//! below the other, from the one thing that is monotone: the density, at every point.

use std::collections::BTreeMap;

use super::Verdict;
use super::lemmas::{self, Lemma, verdict};
use orthant_cnf::{Assignment, Formula};
use orthant_numeric::budget::{Budget, Limit};
use orthant_numeric::number::{Enclosure, Rational, parse_rational};
use orthant_partition::orthants::{CountingPlan, Inventory, Masses, Sides, Terms, WeightedCount};
use orthant_partition::reduction::{Chosen, Reduction, Setting};
use orthant_partition::search::{Census, Keep, Persistence, Search};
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
const MEAN_FIELD_RESOLUTION: f64 = 1.02;

/// The work on a first weighted count, which is enough for a small formula.
const QUICK_COUNTING_STEPS: u64 = 2_000_000;
/// The work on the second: a quarter of a second. It also gets the steps that the listing has left.
const COUNTING_STEPS: u64 = 19_000_000;
/// Up to this many clauses, biased signs at every value of α cost next to nothing.
const MOST_CLAUSES_FOR_BIASED_SIGNS: usize = 10_000;
/// A count is given up once it has taken this many times the steps that were forecast.
const OVERRUN: u64 = 2;
/// The α of a count is chosen to within this factor, and no count is made for a bracket within it.
const COUNTING_RESOLUTION: f64 = 1.03;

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
            if census.is_counted() {
                search.set_persistence(Persistence::WhilePromising);
            }
            if !wants_more || search.deepen(&mut meter).is_err() {
                break;
            }
        }
        meter.left()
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
        let spare_steps = list(&mut search, levels);
        let inventory = Inventory::of(&search);
        let model = log_z::promising_model(&search);
        for (bracket, at) in lines.iter_mut().filter(|line| needs_depth(&line.0) == is_deep) {
            bracket.applies = applies(bracket.lemma, search.census());
            if bracket.applies == Some(true) {
                let mut line = Line {
                    lemma: bracket.lemma,
                    parameter: bracket.parameter,
                    at,
                    search: &search,
                    inventory: &inventory,
                    model: model.as_ref(),
                    budget,
                    spare_steps,
                    counts: Vec::new(),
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
    /// The model that mean field starts from.
    model: Option<&'a Assignment>,
    budget: &'a Budget,
    spare_steps: u64,
    counts: Vec<WeightedCount>,
    points: BTreeMap<Rational, Bounds>,
}

/// What is known at one value, or all over a cell.
struct Bounds {
    masses: Masses,
    sides: Option<Sides>,
}

impl Line<'_> {
    fn narrow(&mut self, bracket: &mut Bracket) -> Result<(), Limit> {
        let unreached = self.lower_the_top(bracket)?;
        self.find_a_failure(bracket, unreached)?;
        if self.weighs_all_orthants() {
            for steps in [QUICK_COUNTING_STEPS, COUNTING_STEPS + self.spare_steps] {
                self.lower_by_a_count(bracket, steps)?;
            }
        }
        Ok(())
    }

    /// Whether the conclusion ends where orthants with many violated clauses matter.
    fn weighs_all_orthants(&self) -> bool {
        (self.lemma, self.parameter) == (Lemma::A4, Parameter::Alpha)
    }

    /// Certifies one cell after another, and returns the lower ends that it did not reach, ascending.
    fn lower_the_top(&mut self, bracket: &mut Bracket) -> Result<Vec<Rational>, Limit> {
        // The next cell ends at the last of these, and is halved where it is too long.
        let bottom = bracket.fails_at.as_ref().unwrap_or(&bracket.end);
        let top = bracket.holds_from.as_ref().unwrap_or(&bracket.start);
        let mut goals = vec![bottom.clone(), top.clone()];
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
        let Some(model) = self.model.filter(|_| is_wanted) else {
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

    /// Bounds the unlisted orthants by a weighted count, at the least α for which `steps` look enough.
    fn lower_by_a_count(&mut self, bracket: &mut Bracket, steps: u64) -> Result<(), Limit> {
        let Some(mut high) = bracket.holds_from.clone() else { return Ok(()) };
        let mut low = bracket.fails_at.clone().unwrap_or(bracket.end.clone());
        let mut chosen = None;
        while let Some(alpha) = middle(&low, &high, COUNTING_RESOLUTION) {
            let mut terms = Terms::new(self.inventory, self.setting(&alpha))?;
            match CountingPlan::new(self.search.formula(), self.inventory, &mut terms, steps)? {
                Some(plan) if plan.is_affordable(&mut self.budget.meter())? => {
                    chosen = Some(plan);
                    high = alpha;
                }
                _ => low = alpha,
            }
        }
        let Some(plan) = chosen else { return Ok(()) };
        match plan.run(self.inventory, &mut self.budget.with_steps(OVERRUN * steps).meter()) {
            Err(Limit::Steps) => return Ok(()),
            count => self.counts.push(count?),
        }
        self.points.clear();
        self.lower_the_top(bracket).map(drop)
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
        for count in &self.counts {
            terms.narrow_by_count(self.inventory, count)?;
        }
        let is_small = formula.clauses().len() <= MOST_CLAUSES_FOR_BIASED_SIGNS;
        if let Some(model) = self.model.filter(|_| self.weighs_all_orthants() && is_small) {
            terms.raise_by_biased_signs(formula, model);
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
