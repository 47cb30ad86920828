//! The proofs of Theorems 3.4, 3.5 and A.5, run as algorithms. Each sees only its oracle.

use super::check::Satisfiability;
use super::lemmas::{self, Lemma};
use orthant_cnf::{Assignment, Formula, Var};
use orthant_numeric::budget::{Budget, Limit};
use orthant_numeric::number::{Enclosure, Interval, Rational, Truth};
use orthant_partition::orthants::{self, Inventory, NEGLIGIBLE, Terms};
use orthant_partition::reduction::{Chosen, Parameters, Reduction, Setting};
use orthant_partition::sample::Sampler;
use orthant_partition::search::{Keep, Search};
use orthant_partition::{Tolerance, mean};

/// The work on one value of Z beyond the question of a model, which only a weak α or β calls for.
const ORACLE_NARROWING_STEPS: u64 = 5_000_000;

/// The oracle that a formula is solved through.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Route {
    /// Theorem 3.4: ratios Z(C ∧ xᵢ)/Z(C ∧ ¬xᵢ).
    Logz,
    /// Theorem 3.5: the signs of the mean.
    Mean,
    /// Theorem A.5: the signs of samples.
    Sample {
        /// How many to try.
        draws: usize,
        /// The seed of the random numbers.
        seed: u64,
    },
}

/// What a route found.
#[derive(Clone, Debug, PartialEq)]
pub enum Outcome {
    /// Values of the original variables, checked against the formula.
    Model(Assignment),
    /// Z is certified below what every satisfiable formula reaches.
    Unsat,
    /// No draw was a model.
    ProbablyUnsat {
        /// At least the chance of that for a satisfiable formula.
        error_probability: f64,
    },
    /// No verdict, and why.
    Unknown(String),
}

impl Outcome {
    /// The verdict, certified or not.
    pub fn verdict(&self) -> Satisfiability {
        match self {
            Self::Model(_) => Satisfiability::Sat,
            Self::Unsat | Self::ProbablyUnsat { .. } => Satisfiability::Unsat,
            Self::Unknown(_) => Satisfiability::Unknown,
        }
    }
}

/// One run of a route.
#[derive(Clone, Debug)]
pub struct Solution {
    /// The reduction, α and β of every question to the oracle.
    pub setting: Setting,
    /// The values of Z, the means or the samples that it asked for.
    pub queries: usize,
    /// What it found.
    pub outcome: Outcome,
}

/// Solves `formula` through an oracle, at the α and β that the route's theorem needs.
///
/// ```
/// use orthant::audit::solve::{Outcome, Route, solve};
/// use orthant::{budget::Budget, cnf::Formula};
///
/// let formula = Formula::from_dimacs(2, [&[1, 2][..], &[-1]]);
/// let found = solve(&formula, Route::Logz, &Default::default(), &Budget::unlimited());
/// assert_eq!(found.outcome, Outcome::Model(vec![false, true].into()));
/// ```
pub fn solve(formula: &Formula, route: Route, chosen: &Chosen, budget: &Budget) -> Solution {
    solve_under(&Reduction::paper(), formula, route, chosen, budget)
}

/// [`solve`], under any reduction.
pub fn solve_under(
    reduction: &Reduction,
    formula: &Formula,
    route: Route,
    chosen: &Chosen,
    budget: &Budget,
) -> Solution {
    let (n, m) = (formula.variables(), formula.clauses().len());
    let setting = match route {
        // Each choice adds a unit clause.
        Route::Logz => Setting::new(
            reduction,
            chosen.or(Parameters::paper(n, m + formula.original_variables())),
        ),
        Route::Mean => Lemma::A7.setting(formula, reduction, chosen),
        Route::Sample { .. } => Lemma::A4.setting(formula, reduction, chosen),
    };
    let mut run = Run { formula, setting: &setting, budget, queries: 0 };
    let outcome = match route {
        Route::Logz => run.by_ratios(),
        Route::Mean => run.by_means(),
        Route::Sample { draws, seed } => run.by_samples(draws, seed),
    };
    let outcome = outcome.unwrap_or_else(|limit| Outcome::Unknown(format!("stopped by {limit}")));
    Solution { queries: run.queries, outcome, setting }
}

struct Run<'a> {
    formula: &'a Formula,
    setting: &'a Setting,
    budget: &'a Budget,
    queries: usize,
}

impl Run<'_> {
    fn start<'f>(&self, formula: &'f Formula) -> Result<Search<'f>, Limit> {
        Search::new(formula, Keep::Orthants, self.budget)
    }

    /// The zeroth-order oracle: log Z, as narrow as a verdict needs, and that verdict.
    fn log_z(&mut self, formula: &Formula) -> Result<(Enclosure, Satisfiability), Limit> {
        self.queries += 1;
        let mut search = self.start(formula)?;
        search.decide(&mut self.budget.meter())?;
        let tells = |terms: &Terms| lemmas::verdict_of_z(terms) != Satisfiability::Unknown;
        let mut meter = self.budget.with_steps(ORACLE_NARROWING_STEPS).meter();
        let (terms, _) =
            orthants::narrow(&mut search, self.setting, NEGLIGIBLE, tells, &mut meter)?;
        Ok((terms.masses.log_z(), lemmas::verdict_of_z(&terms)))
    }

    /// Z_θ has the further factor exp(αm + βn), which cancels since both sides have the same m.
    fn by_ratios(&mut self) -> Result<Outcome, Limit> {
        if self.log_z(self.formula)?.1 == Satisfiability::Unsat {
            return Ok(Outcome::Unsat);
        }
        let (mut kept, mut values) = (self.formula.clone(), Vec::new());
        for var in (0..self.formula.original_variables()).map(Var::new) {
            let [positive, negative] =
                [true, false].map(|value| kept.with_clause(&[var.lit(value)]));
            // Where the enclosures overlap, the higher lower end is the safer.
            let value = self.log_z(&positive)?.0.lo() >= self.log_z(&negative)?.0.lo();
            kept = if value { positive } else { negative };
            values.push(value);
        }
        Ok(self.checked(values.into(), "the ratios lead to an assignment that is no model"))
    }

    fn by_means(&mut self) -> Result<Outcome, Limit> {
        // The theorem's promise, which is no part of its algorithm.
        let mut promise = self.start(self.formula)?;
        promise.settle(&mut self.budget.meter())?;
        if promise.census().has_unique_model() != Some(true) {
            let found = if promise.census().model().is_some() { "several" } else { "none" };
            let reason = format!("the mean needs a unique model, and this formula has {found}");
            return Ok(Outcome::Unknown(reason));
        }
        self.queries += 1;
        let tolerance = Tolerance::new(Rational::from_signeds(1, 20));
        Ok(match mean::enclose(self.formula, self.setting, None, &tolerance, self.budget) {
            Ok(found) => {
                let signs = found.means.iter().map(|mean| mean.approximate() > 0.0);
                self.checked(signs.collect(), "the signs of the mean are no model")
            }
            Err(error) => Outcome::Unknown(error.to_string()),
        })
    }

    fn by_samples(&mut self, draws: usize, seed: u64) -> Result<Outcome, Limit> {
        let mut search = self.start(self.formula)?;
        // A.4 for every satisfiable formula of this size, at this α and β.
        let terms = Terms::new(&Inventory::of(&search), self.setting)?;
        let finds_half = terms.most_if_unsatisfiable.at_most(&terms.weights.least_if_satisfiable());
        let sampler = match Sampler::new(&mut search, self.setting, None, self.budget) {
            Ok(sampler) => sampler,
            Err(error) => return Ok(Outcome::Unknown(format!("there are no samples: {error}"))),
        };
        let (points, n) = (sampler.draws(seed, draws, self.budget)?, self.formula.variables());
        for draw in 0..draws {
            self.queries += 1;
            let signs = points[draw * n..][..n].iter().map(|&x| x > 0.0).collect();
            if let model @ Outcome::Model(_) = self.checked(signs, "") {
                return Ok(model);
            }
        }
        if finds_half != Truth::True {
            let reason = "no draw is a model, which at this α and β bounds no error probability";
            return Ok(Outcome::Unknown(reason.into()));
        }
        let miss = Interval::point(0.5) + Interval::point(sampler.total_variation());
        Ok(Outcome::ProbablyUnsat { error_probability: miss.pow(draws as u64).hi().min(1.0) })
    }

    fn checked(&self, signs: Assignment, otherwise: &str) -> Outcome {
        let original = self.formula.restrict(&signs);
        if self.formula.is_satisfied_by(&self.formula.extend(&original)) {
            Outcome::Model(original)
        } else {
            Outcome::Unknown(otherwise.into())
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use orthant_cnf::generate;

    const SAMPLE: Route = Route::Sample { draws: 30, seed: 1 };

    fn outcome(formula: &Formula, route: Route, chosen: &Chosen) -> Outcome {
        solve(formula, route, chosen, &Budget::unlimited()).outcome
    }

    #[test]
    fn every_route_agrees_with_enumeration() {
        for seed in 0..20 {
            let formula = Formula::from(&generate::mixed(6, 6 + seed as usize, 4, seed));
            let extended = (0..64).map(|bits| formula.extend(&Assignment::from_bits(6, bits)));
            let models = extended.filter(|values| formula.is_satisfied_by(values)).count();
            for route in [Route::Logz, Route::Mean, SAMPLE] {
                match outcome(&formula, route, &Chosen::default()) {
                    Outcome::Model(model) => {
                        assert!(formula.is_satisfied_by(&formula.extend(&model)));
                        assert!(route != Route::Mean || models == 1);
                    }
                    Outcome::Unsat => assert_eq!((route, models), (Route::Logz, 0)),
                    Outcome::ProbablyUnsat { error_probability } => {
                        assert!(
                            models == 0 && (0.5f64.powi(30)..1e-9).contains(&error_probability)
                        );
                    }
                    Outcome::Unknown(why) => assert!(route == Route::Mean && models != 1, "{why}"),
                }
            }
        }
    }

    #[test]
    fn a_weak_alpha_never_gives_a_wrong_verdict() {
        let formula = Formula::from(&generate::unique(12, 60, 2));
        let chosen = Chosen { alpha: Some(Rational::from_signeds(1, 10_000)), beta: None };
        for route in [Route::Logz, Route::Mean, SAMPLE] {
            assert_ne!(outcome(&formula, route, &chosen).verdict(), Satisfiability::Unsat);
        }
    }
}
