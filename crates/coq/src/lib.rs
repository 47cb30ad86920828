//! Turns the certificates of claims into scripts for Coq, so that a verdict need not rest on orthant.
//!
//! A script has one theorem, which is the claim or its negation. Its proof follows the certificate step
//! by step, with a lemma of the library in `library/` for each rule.
//!
//! | Module | Subject |
//! |---|---|
//! | `print`, `statement` | The theorem. A reader trusts these two, or reads what they print. |
//! | `terms`, `scope`, `proof` | The checker's goals in Coq, Coq's context, and the text of a proof |
//! | `logic`, `opening` | From the theorem to its certificates, and from each to its first goals |
//! | `rules`, `binders` | Each step, and what the checker does with sums and integrals between steps |
//! | `folder`, `run` | The files beside the scripts, and running Coq |

mod binders;
mod folder;
mod logic;
mod opening;
mod print;
mod proof;
mod rules;
mod run;
mod scope;
mod statement;
mod terms;

use orthant_checker::certificate::Certificate;
use orthant_checker::claim::Reason;
use orthant_claims::{Outcome, tree};
use orthant_expr::Claim;
use orthant_numeric::budget::Budget;

use self::folder::PREFIX;
pub use self::folder::{Folder, module};
use self::print::Names;
use self::proof::Proof;
pub use self::run::{CoqError, run};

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
    /// The derivation has a step that is not translated.
    #[error("its proof uses the rule `{0}` in a way that is not translated")]
    Rule(&'static str),
    /// The library does not define it.
    #[error("it has an infinite product")]
    InfiniteProduct,
    /// Each term would be written out.
    #[error("the rule `bound` adds up a sum that is too long to write out")]
    LongSum,
    /// The checker's result is not of the form that the translation expects.
    #[error("the rule `simplify` rewrites a sum or an integral in a way that is not translated")]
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
    tree::on_own_thread(budget, || write(claim, outcome)).or(Err(NoScript::TooLarge))?
}

fn write(claim: &Claim, outcome: &Outcome) -> Result<Script, NoScript> {
    let witness = match outcome {
        Outcome::Proved { witness, .. } => Some(&witness[..]),
        Outcome::Refuted { .. } => None,
        Outcome::Undecided { .. } => return Err(NoScript::Undecided),
    };
    let certificates = outcome.certificates().iter().filter_map(|certificate| match certificate {
        Certificate::Claim(claim) => Some(claim),
        _ => None,
    });
    let (functions, definitions): (Vec<_>, Vec<_>) =
        statement::definitions(claim)?.into_iter().unzip();
    let mut names = Names::default();
    functions.iter().for_each(|function| names.reserve(function));
    let mut proof = Proof::default();
    proof.theorem(&names, claim, witness, &functions, &certificates.collect::<Vec<_>>())?;

    let lines = names.claim(claim).join("\n  ");
    let (verdict, theorem) = match witness {
        Some(_) => ("is true", lines),
        None => ("is false", format!("~ ({lines})")),
    };
    let imports: Vec<_> =
        ["Rules"].iter().chain(&proof.imports).map(|file| format!("{PREFIX}{file}")).collect();
    let definitions: String = definitions.iter().map(|text| format!("{text}\n\n")).collect();
    // A printed claim has no quote and no `*` beside a parenthesis's inner side, so it stays a comment.
    let text = format!(
        "(* This claim {verdict}: {claim} *)\n\n\
         Require Import {}.\n\n\
         {definitions}Theorem claim :\n  {theorem}.\nProof.\n{}Qed.\n",
        imports.join(" "),
        proof.text()
    );
    Ok(Script { text, imports })
}
