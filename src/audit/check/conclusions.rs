//! From what the search has found to the verdict that Z gives, and the lemmas about Z.

use super::failure::Failure;
use super::options::{Options, default_tolerance};
use super::outcome::{Partition, Satisfiability};
use crate::audit::lemmas::{self, Lemma, sharpen, unknown, verdict};
use crate::audit::{Claim, Verdict};
use orthant_checker::certificate::orthants::{self as format, Orthants};
use orthant_cnf::{Cnf, Formula};
use orthant_numeric::budget::{Budget, Limit, Meter};
use orthant_numeric::number::{Enclosure, Rational};
use orthant_partition::orthants::{self, Inventory, Masses, NEGLIGIBLE, Sides, Terms, Weights};
use orthant_partition::reduction::{Chosen, Setting};
use orthant_partition::search::{Census, Persistence, Search};
use orthant_partition::{Method, Tolerance, mean};

/// The work on anything that a count of the models leaves open: about two seconds.
const NARROWING_STEPS: u64 = 200_000_000;
/// Up to here, cubature is quick.
const FEW_VARIABLES: usize = 4;
const LEMMAS: [Lemma; 4] = [Lemma::A3, Lemma::A4, Lemma::A6, Lemma::A7];

/// The width to ask of cubature for a verdict that the orthants leave open.
fn fine() -> Rational {
    Rational::from_signeds(1, 1 << 20)
}

/// What is known beside the search's census.
pub struct Facts {
    pub independent: bool,
    pub has_unique_model: Option<bool>,
    pub stopped: Option<Limit>,
}

pub struct Conclusions {
    pub partition: Partition,
    pub claims: Vec<Claim>,
    /// The certificate, and the results that it does not reach.
    pub statement: Option<(Orthants, Vec<&'static str>)>,
}

impl Conclusions {
    pub fn draw(
        cnf: &Cnf,
        search: &mut Search,
        facts: Facts,
        options: &Options,
        budget: &Budget,
    ) -> Result<Self, Limit> {
        let formula = search.formula();
        let at = LEMMAS.map(|lemma| lemma.setting(formula, &options.reduction, &options.chosen));
        let [_, main, _, for_means] = &at;
        let budget = budget.with_steps(NARROWING_STEPS);
        let mut meter = budget.meter();

        let is_satisfiable = search.census().is_satisfiable();
        let is_settled = |terms: &Terms| is_settled(terms, is_satisfiable);
        let (_, unsettled) = orthants::narrow(search, main, NEGLIGIBLE, is_settled, &mut meter)?;
        let is_unique = facts.has_unique_model == Some(true);
        let by_means = is_unique.then(|| means_slack(search, for_means, &mut meter)).transpose()?;
        let tolerance = options.tolerance.as_ref();
        // Unless the user asks for more digits than usual, no time goes into a level that looks
        // out of reach.
        if tolerance.is_some_and(|width| *width >= default_tolerance()) {
            search.set_persistence(Persistence::WhilePromising);
        }
        let uncounted = tolerance.and_then(|_| search.count(&mut meter).err());
        let mut narrowed = orthants::narrow_to(search, main, tolerance, &mut meter)?;
        // At the paper's values the orthants leave nothing for the other methods.
        if options.chosen != Chosen::default() || formula.variables() <= FEW_VARIABLES {
            let wanted =
                if is_settled(&narrowed.terms) { tolerance.cloned() } else { Some(fine()) };
            let wanted = wanted.map_or(Tolerance::ANY, Tolerance::new);
            sharpen(&mut narrowed.terms.masses, formula, main, &wanted, &budget);
        }
        let (terms, masses) = (&narrowed.terms, &narrowed.terms.masses);

        let census = search.census();
        let is_satisfiable = census.is_satisfiable();
        let may_be_unique = census.has_unique_model().or(facts.has_unique_model) != Some(false);
        let mut for_balls = Weights::new(terms.weights.shape, &at[0])?;
        let [half, separation] = slacks(masses, is_satisfiable);
        let slacks = [
            Some(lemmas::balls_and_orthants(&mut for_balls, is_satisfiable)?),
            half,
            separation,
            by_means.or(may_be_unique.then(unknown)),
        ];
        let judge = |i: usize| claim(LEMMAS[i], formula, &at[i], slacks[i].as_ref(), census);
        let claims: Vec<_> = (0..LEMMAS.len()).map(judge).collect();

        let partition = Partition {
            verdict: lemmas::verdict_of_z(terms),
            independent: facts.independent,
            models: census.models(),
            log_z: masses.log_z(),
            log_well: masses.log_well.clone(),
            log_ratio_sat: &masses.total - lemmas::log_sat_threshold(masses),
            log_ratio_unsat: &masses.total - lemmas::log_unsat_threshold(masses),
            stopped: facts.stopped.or(unsettled).or(uncounted).or(narrowed.stopped),
        };
        let statement = options.certify.then(|| certify(cnf, search, &at, &claims, &partition));
        Ok(Self { statement: statement.transpose()?, partition, claims })
    }
}

/// A lemma's claim, with the reason if it fails.
fn claim(
    lemma: Lemma,
    formula: &Formula,
    at: &Setting,
    slack: Option<&Enclosure>,
    census: &Census,
) -> Claim {
    let claim = lemma.claim(formula, at, slack);
    let Some(log_slack) = slack.filter(|_| claim.verdict == Verdict::Fails) else { return claim };
    let hypotheses_met = claim.hypotheses_met;
    let has_model = census.model().is_some();
    let failure = Failure { lemma, formula, at, log_slack, hypotheses_met, has_model };
    Claim { detail: Some(failure.describe()), ..claim }
}

/// The slacks of A.4 and A.6.
fn slacks(masses: &Masses, is_satisfiable: Option<bool>) -> [Option<Enclosure>; 2] {
    let Some(is_satisfiable) = is_satisfiable else { return [Some(unknown()), Some(unknown())] };
    let half = is_satisfiable.then(|| lemmas::half_of_the_mass(masses));
    [half, Some(lemmas::separation(masses, is_satisfiable))]
}

fn is_settled(terms: &Terms, is_satisfiable: Option<bool>) -> bool {
    let is_decided = |slack| verdict(slack) != Verdict::Undecided;
    lemmas::verdict_of_z(terms) != Satisfiability::Unknown
        && slacks(&terms.masses, is_satisfiable).iter().flatten().all(is_decided)
}

/// The slack of A.7: in closed form if that decides it, or else from each variable's mean.
fn means_slack(search: &mut Search, at: &Setting, meter: &mut Meter) -> Result<Enclosure, Limit> {
    let closed = |terms: &Terms| lemmas::mean_points_to_the_model(&terms.masses);
    let is_decided = |terms: &Terms| verdict(&closed(terms)) != Verdict::Undecided;
    let (terms, _) = orthants::narrow(search, at, NEGLIGIBLE, is_decided, meter)?;
    let Some(model) = search.census().model().filter(|_| !is_decided(&terms)) else {
        return Ok(closed(&terms));
    };
    let slack = lemmas::means_point_to(model, &Sides::new(&Inventory::of(search), &terms).means());
    if verdict(&slack) != Verdict::Undecided {
        return Ok(slack);
    }
    let (method, tolerance) = (Some(Method::Cubature), Tolerance::new(fine()));
    let found = mean::enclose(search.formula(), at, method, &tolerance, meter.budget());
    Ok(found.map_or(slack, |found| lemmas::means_point_to(model, &found.means)))
}

/// States each claim that the checker's own rules reach, and names the rest.
fn certify(
    cnf: &Cnf,
    search: &Search,
    at: &[Setting; 4],
    claims: &[Claim],
    partition: &Partition,
) -> Result<(Orthants, Vec<&'static str>), Limit> {
    let (census, inventory) = (search.census(), Inventory::of(search));
    let mut statement = orthants::statement(cnf, search, &at[1])?;
    let mut for_balls = Weights::new(inventory.shape, &at[0])?;
    let balls = lemmas::balls_and_orthants(&mut for_balls, census.is_satisfiable())?;
    let [half, separation] =
        slacks(&Terms::new(&inventory, &at[1])?.masses, census.is_satisfiable());
    let is_unique = census.models().is_some_and(|models| models == 1);
    let for_means = is_unique.then(|| Terms::new(&inventory, &at[3])).transpose()?;
    let mean = for_means.as_ref().map(|terms| lemmas::mean_points_to_the_model(&terms.masses));

    let mut uncertified = Vec::new();
    for ((claim, slack), at) in claims.iter().zip([Some(balls), half, separation, mean]).zip(at) {
        let (alpha, beta) = (at.alpha().to_string(), at.beta().to_string());
        let holds = claim.verdict == Verdict::Holds;
        match claim.verdict {
            Verdict::Undecided | Verdict::NotApplicable => {}
            decided if slack.as_ref().map(verdict) == Some(decided) => {
                statement.lemmas.push(format::Lemma { id: claim.id.into(), alpha, beta, holds });
            }
            _ => uncertified.push(claim.id),
        }
    }
    for weights in [&for_balls].into_iter().chain(for_means.as_ref().map(|terms| &terms.weights)) {
        weights.add_evidence(&mut statement);
    }
    let printed = partition.log_z.decimals();
    if (&printed.lo, &printed.hi) != (&statement.log_z.lo, &statement.log_z.hi) {
        uncertified.push("the narrower log Z");
    }
    Ok((statement, uncertified))
}
