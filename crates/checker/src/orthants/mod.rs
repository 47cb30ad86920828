//! Replays the sum over orthants, and the lemma checks that rest on it.

mod census;
mod conclusions;
mod count;
mod form;
mod lemmas;
mod masses;
mod state;
mod wells;

use num_bigint::BigUint;
use num_traits::{One, Zero};

use super::arith::parse;
use super::{Context, Invalid, ensure, solver};
use crate::certificate::orthants::{Evidence, Orthants};
use census::Listing;
use conclusions::Models;
use form::Form;
use masses::Scale;
use wells::{Wells, int};

/// Accepts if the replay gives log Z within the stated bounds, the count, and each verdict.
pub fn verify(certificate: &Orthants) -> Result<String, Invalid> {
    let Orthants { formula, alpha, beta, log_z, .. } = certificate;
    super::well_formed(formula)?;
    let answer = certificate.solver.as_ref().map(|answer| solver::verdict(formula, answer));
    let answer = answer.transpose().at(|| "the solver's answer")?;
    let form = Form::of(formula);
    let listing = Listing::replay(&form, certificate)?;
    let wells = Wells::integrate(&certificate.wells)?;

    let scale = Scale::new(&form, &wells, alpha, beta)?;
    let replayed = scale.masses(&listing)?.total + &scale.plain.log_mass * int(form.variables);
    replayed.within(log_z).at(|| "log Z")?;
    let mut statement = format!(
        "the formula of {} variables and {} clauses, with n = {} and m = {} in 3-CNF form, has log Z in {log_z} at {}",
        formula.variables,
        formula.clauses.len(),
        form.variables,
        form.widths.iter().sum::<u64>(),
        parameters(alpha, beta)?,
    );

    let (count, unused) =
        (count_of_models(&form, &listing), form.variables - form.occurring() as u64);
    if let Some(stated) = &certificate.models {
        let count = count.as_ref().ok_or_else(|| Invalid::new("the models are not counted"))?;
        // The length is looked at first, since 2^unused may be too large to write down.
        let is_right = (count.is_zero() || unused <= 4 * stated.len() as u64)
            && (count << unused).to_string() == *stated;
        ensure(is_right, || "the replay gives another number of models".into())?;
        statement += &format!("; its number of models is {stated}");
    }
    let has_witness = listing.witness.as_ref().is_some_and(|(violated, _)| violated.is_empty());
    let models = Models {
        exist: count.as_ref().map(|count| !count.is_zero()).or(has_witness.then_some(true)),
        is_unique: unused == 0 && count.is_some_and(|count| count.is_one()),
    };
    for lemma in &certificate.lemmas {
        Scale::new(&form, &wells, &lemma.alpha, &lemma.beta)
            .and_then(|scale| conclusions::check(lemma, &scale, &listing, &models))
            .at(|| format!("Lemma {:.20}", lemma.id))?;
        let verdict = if lemma.holds { "holds" } else { "fails" };
        let at = parameters(&lemma.alpha, &lemma.beta)?;
        statement += &format!("; the conclusion of Lemma {} {verdict} at {at}", lemma.id);
    }
    if let Some(verdict) = answer {
        let is_relied_on =
            certificate.census.as_ref().is_some_and(|c| c.evidence == Evidence::Solver);
        let role = if is_relied_on { ", which the bounds rest on," } else { "" };
        statement += &format!("; the solver's answer{role} shows that it is {verdict}");
    }
    Ok(statement)
}

fn parameters(alpha: &str, beta: &str) -> Result<String, Invalid> {
    Ok(format!("α = {}, β = {}", parse(alpha)?, parse(beta)?))
}

/// Over the variables that occur.
fn count_of_models(form: &Form, listing: &Listing) -> Option<BigUint> {
    if form.widths[0] > 0 {
        return Some(BigUint::zero());
    }
    (listing.unlisted_cost != Some(0))
        .then(|| listing.groups.get(&vec![]).cloned().unwrap_or_default())
}
