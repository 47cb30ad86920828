//! Turns the certificates of claims into scripts for Coq, so that a verdict need not rest on orthant.
//!
//! A script has one theorem, which is the claim or its negation. Its proof follows the certificate step
//! by step, with a lemma of the library in `library/` for each rule.
//!
//! | Module | Subject |
//! |---|---|
//! | `print`, `statement` | The theorem. A reader trusts these two, or reads what they print. |
//! | `terms`, `scope`, `proof` | The checker's goals in Coq, Coq's context, and the text of a proof |
//! | `logic`, `definitions`, `opening` | From the theorem to its certificates, and from each to its first goals |
//! | `rules` | Each step |
//! | `binders`, `enclosure`, `convergence` | What the checker does with sums and integrals between steps |
//! | `plain` | The simplest proofs, which need no library |
//! | `folder`, `run` | The files beside the scripts, and running Coq |

mod binders;
mod convergence;
mod definitions;
mod enclosure;
mod folder;
mod logic;
mod opening;
mod plain;
mod print;
mod proof;
mod rules;
mod run;
mod scope;
mod statement;
mod terms;

use orthant_checker::certificate::{Certificate, claim as format};
use orthant_checker::claim::Reason;
use orthant_claims::{Outcome, tree};
use orthant_expr::Claim;
use orthant_numeric::budget::Budget;

use self::folder::PREFIX;
pub use self::folder::{Folder, module};
use self::print::Names;
use self::proof::Proof;
pub use self::run::{CoqError, run};
use self::statement::{PLAIN_PRELUDE, Verdict, file};

/// A file for Coq.
pub struct Script {
    /// Its content.
    pub text: String,
    /// The files of the library that it needs.
    imports: Vec<String>,
}

/// Why a verdict has no script.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NoScript {
    /// There is no verdict.
    #[error("it is undecided")]
    Undecided,
    /// The certificate is of another kind.
    #[error("it is no certificate of a claim")]
    NoClaim,
    /// The points that break it are not kept with the outcome.
    #[error("the refutation of `exists` is not translated")]
    RefutedExists,
    /// The library does not define it.
    #[error("it has an infinite product")]
    InfiniteProduct,
    /// Each term would be written out.
    #[error("the rule `bound` adds up a sum that is too long to write out")]
    LongSum,
    /// The checker's result is not of the form that the translation expects.
    #[error("the checker rewrites one of its terms in a way that is not translated")]
    Unmatched,
    /// It is past a limit of size, or the time ran out.
    #[error("it is too large to translate within the limits")]
    TooLarge,
}

impl From<Reason> for NoScript {
    fn from(_: Reason) -> Self {
        Self::TooLarge
    }
}

/// A script whose theorem is `claim` if it is proved, and its negation if it is refuted.
pub fn script(claim: &Claim, outcome: &Outcome, budget: &Budget) -> Result<Script, NoScript> {
    let verdict = match outcome {
        Outcome::Proved { witness, .. } => Verdict::True { witness },
        Outcome::Refuted { .. } => Verdict::False,
        Outcome::Undecided { .. } => return Err(NoScript::Undecided),
    };
    let certificates: Vec<_> = outcome.certificates().iter().filter_map(of_claim).collect();
    let write = || {
        let plain = claim.as_case().and_then(|case| match outcome {
            Outcome::Refuted { undefined: true, .. } => None,
            Outcome::Refuted { witness, .. } => plain::refutation(&case, witness),
            _ => plain::proof(&case, budget),
        });
        let Some(proof) = plain else { return derived(claim, verdict, &certificates) };
        let text = file(claim, verdict, PLAIN_PRELUDE, &Names::default(), &proof);
        Ok(Script { text, imports: Vec::new() })
    };
    tree::on_own_thread(budget, write).or(Err(NoScript::TooLarge))?
}

/// A script whose theorem is what a valid certificate establishes, and whose proof is its derivation.
pub fn script_of(certificate: &Certificate, budget: &Budget) -> Result<Script, NoScript> {
    let certificate = of_claim(certificate).ok_or(NoScript::NoClaim)?;
    let verdict =
        if certificate.witness.is_some() { Verdict::False } else { Verdict::True { witness: &[] } };
    let write = || {
        derived(&opening::as_claim(opening::case(&certificate.statement)?), verdict, &[certificate])
    };
    tree::on_own_thread(budget, write).or(Err(NoScript::TooLarge))?
}

fn of_claim(certificate: &Certificate) -> Option<&format::Claim> {
    if let Certificate::Claim(claim) = certificate { Some(claim) } else { None }
}

/// The script that follows the certificates.
fn derived(
    claim: &Claim,
    verdict: Verdict,
    certificates: &[&format::Claim],
) -> Result<Script, NoScript> {
    let (functions, definitions): (Vec<_>, Vec<_>) =
        statement::definitions(claim)?.into_iter().unzip();
    let mut names = Names::default();
    functions.iter().for_each(|function| names.reserve(function));
    let mut proof = Proof::default();
    proof.theorem(&names, claim, verdict, &functions, certificates)?;

    let imports: Vec<_> =
        ["Rules"].iter().chain(&proof.imports).map(|file| format!("{PREFIX}{file}")).collect();
    let prelude = [vec![format!("Require Import {}.", imports.join(" "))], definitions].concat();
    Ok(Script { text: file(claim, verdict, &prelude.join("\n\n"), &names, &proof.text()), imports })
}
