//! Replays the sum over orthants, and the lemma checks that rest on it.
//!
//! Z = Iⁿ Σ_v W(v), where v runs over the 2ⁿ assignments and W(v) is the mass of v's orthant.
//! `docs/partition.md` defines these and proves each bound on W. The replay has four stages.
//!
//! | Stage | Files |
//! |---|---|
//! | Bring the formula into 3-CNF form | `form` |
//! | Establish how many assignments violate which clauses | `census`, `count`, `learnt`, `state` |
//! | Bound the mass of each kind of orthant, and add up | `reduction`, `wells`, `bounds`, `masses` |
//! | Compare the sums with each lemma's conclusion | `conclusions` |

mod bounds;
mod census;
mod conclusions;
mod count;
mod established;
mod fault;
mod form;
mod learnt;
mod logs;
mod masses;
mod polynomial;
mod reduction;
mod simplification;
mod state;
mod table;
#[cfg(test)]
mod tests;
mod wells;
mod words;

use num_traits::Zero;

pub use established::{Established, LemmaId, LemmaVerdict, Parameters, SolverVerdict};
pub use fault::Fault;
pub use polynomial::Polynomial;
pub use reduction::Reduction;

use crate::certificate::orthants::{Evidence, Lemma, Orthants};
use crate::invalid::require;
use crate::solver::{self, Size};
use crate::{Context, Interrupt, Invalid};
use bounds::Bounds;
use census::Listing;
use form::Form;
use masses::Masses;
use wells::Wells;

pub(crate) fn verify(
    certificate: &Orthants,
    interrupt: &Interrupt,
) -> Result<Established, Invalid> {
    let formula = Size::of_well_formed(&certificate.formula)?;
    let solver = check_solver(certificate, interrupt).at(|| "the solver's answer")?;
    let form = Form::of(&certificate.formula);
    let listing = Listing::replay(&form, certificate, solver.map(|it| it.verdict), interrupt)?;
    let reduction = Reduction::read(certificate.reduction.as_ref()).at(|| "the reduction")?;
    let wells = Wells::integrate(&reduction, certificate, interrupt)?;

    let parameters = Parameters::read(&certificate.alpha, &certificate.beta)?;
    let bounds = Bounds::new(&form, &wells, &parameters)?;
    let log_z = Masses::sum(&bounds, &listing, interrupt)?.total + bounds.log_unit();
    log_z.within(&certificate.log_z).at(|| "log Z")?;

    if let Some(stated) = &certificate.models {
        check_number_of_models(stated, &form, &listing)?;
    }
    let mut lemmas = Vec::new();
    for lemma in &certificate.lemmas {
        let verdict = check_lemma(lemma, &form, &wells, &listing, interrupt);
        lemmas.push(verdict.at(|| format!("Lemma {:.20}", lemma.id))?);
    }
    Ok(Established {
        formula,
        three_cnf: Size { variables: form.variables, clauses: form.clause_count() },
        reduction,
        parameters,
        log_z: certificate.log_z.clone(),
        models: certificate.models.clone(),
        lemmas,
        solver,
    })
}

fn check_solver(
    certificate: &Orthants,
    interrupt: &Interrupt,
) -> Result<Option<SolverVerdict>, Invalid> {
    let Some(answer) = &certificate.solver else { return Ok(None) };
    let census = certificate.census.as_ref();
    Ok(Some(SolverVerdict {
        verdict: solver::check_answer(&certificate.formula, answer, interrupt)?,
        is_relied_on: census.is_some_and(|census| census.evidence == Evidence::Solver),
    }))
}

/// Each variable that is in no clause doubles the number of models.
fn check_number_of_models(stated: &str, form: &Form, listing: &Listing) -> Result<(), Fault> {
    let count = listing.models(form).ok_or(Fault::NotCounted)?;
    // 2^unused may be too large to write down. A decimal digit holds less than four bits.
    let could_fit = count.is_zero() || form.unused() <= 4 * stated.len() as u64;
    require(could_fit && (count << form.unused()).to_string() == stated, Fault::WrongCount)
}

fn check_lemma(
    lemma: &Lemma,
    form: &Form,
    wells: &Wells,
    listing: &Listing,
    interrupt: &Interrupt,
) -> Result<LemmaVerdict, Invalid> {
    let id = LemmaId::read(&lemma.id)?;
    let parameters = Parameters::read(&lemma.alpha, &lemma.beta)?;
    let bounds = Bounds::new(form, wells, &parameters)?;
    let shown = conclusions::decide(id, &bounds, listing, interrupt)?;
    require(shown == Some(lemma.holds), Fault::VerdictNotReached)?;
    Ok(LemmaVerdict { id, parameters, holds: lemma.holds })
}
