//! Steps that run one of the other commands' checks on a list of generated instances.

use std::collections::BTreeMap;

use orthant_checker::certificate::Certificate;
use orthant_cnf::{Cnf, Formula, generate};
use orthant_expr::{ClaimFile, Entry};
use orthant_family::{Family, Fisher, Member, parse_polynomial};
use orthant_numeric::budget::Budget;
use orthant_partition::reduction::Overrides;
use rayon::prelude::*;

use super::fields::{without_comment, words};
use super::words::Standing;
use crate::audit::check::{Check, Options, check};
use crate::audit::family::{self, NormAudit};
use crate::audit::{Claim, Verdict};

/// The seed that `orthant generate` uses by default.
const SEED: u64 = 1;
/// The formulas are generated while the ledger is read, so these limits keep the reading quick.
const MAX_SIZE: usize = 100_000;
const MAX_HOLES: usize = 50;
/// The relative width of the Fisher matrix's enclosures.
const TOLERANCE: f64 = 1e-8;

/// A check, and the instances to run it on.
#[derive(Debug)]
pub struct Grid {
    /// The id of the claim that is read from the check's results.
    pub claim: String,
    instances: Vec<Named>,
}

#[derive(Debug)]
struct Named {
    /// Words that tell the instance from every other, so that its results can be shared.
    name: String,
    instance: Instance,
}

#[derive(Debug)]
enum Instance {
    Formula(Cnf, Overrides),
    Member(Member),
    Norm { vars: u64, degree: u32 },
}

/// A check's answer on one instance.
#[derive(Clone, Debug)]
pub struct Trial {
    /// The instance, in words.
    pub instance: String,
    /// The answer, or why there is none.
    pub answer: Result<Claim, String>,
    /// The certificate of the answer, if it has one.
    pub certificate: Option<Certificate>,
}

impl Grid {
    pub(super) fn read(entry: &Entry, file: &ClaimFile) -> Result<Self, String> {
        let (Some(_), Some(on)) = (entry.field("check"), entry.field("on")) else {
            return Err("expected `:` and a claim, or both @check and @on".into());
        };
        let constant = |key: &str| {
            let parse = |text| file.expression(text, &["n", "m"])?.to_string().parse();
            entry.field(key).map(parse).transpose().map_err(|error| format!("@{key}: {error}"))
        };
        let overrides = Overrides { alpha: constant("alpha")?, beta: constant("beta")? };
        let (claim, instances) = match words(entry, "check")[..] {
            ["formula", id] => (id, each(on, |text| formula(text, &overrides))?),
            _ if overrides != Overrides::default() => {
                return Err("@alpha and @beta go with `@check formula`".into());
            }
            ["family", id] => (id, each(on, member)?),
            ["norm"] => ("4.2", each(on, norm)?),
            _ => return Err("@check takes `formula ID`, `family ID` or `norm`".into()),
        };
        Ok(Self { claim: claim.into(), instances })
    }
}

/// Reads the instances of an `@on` field.
fn each(on: &str, read: impl Fn(&str) -> Result<Named, String>) -> Result<Vec<Named>, String> {
    let texts = without_comment(on).split(';').map(str::trim).filter(|text| !text.is_empty());
    texts.map(|text| read(text).map_err(|reason| format!("@on `{text}`: {reason}"))).collect()
}

fn formula(text: &str, overrides: &Overrides) -> Result<Named, String> {
    let (shape, sizes) = text.split_once(' ').unwrap_or((text, ""));
    let size = |word: &str| word.parse().ok().filter(|size| (1..=MAX_SIZE).contains(size));
    let sizes: Option<Vec<usize>> = sizes.split(' ').map(size).collect();
    let cnf = match (shape, &sizes.unwrap_or_default()[..]) {
        ("random", &[n, m]) => generate::random(n, m, 3, SEED),
        ("planted", &[n, m]) => generate::planted(n, m, SEED),
        ("unique", &[n, m]) => generate::unique(n, m, SEED),
        ("chain", &[n]) => generate::chain(n, SEED),
        ("pigeonhole", &[holes @ ..=MAX_HOLES]) => generate::pigeonhole(holes),
        _ => {
            return Err(format!(
                "expected `random N M`, `planted N M`, `unique N M` or `chain N`, with sizes from 1 \
                 to {MAX_SIZE}, or `pigeonhole H` with up to {MAX_HOLES} holes"
            ));
        }
    };
    let mut name = text.to_string();
    if let Some(alpha) = &overrides.alpha {
        name += &format!(", alpha = {alpha}");
    }
    if let Some(beta) = &overrides.beta {
        name += &format!(", beta = {beta}");
    }
    Ok(Named { name, instance: Instance::Formula(cnf, overrides.clone()) })
}

fn member(text: &str) -> Result<Named, String> {
    let parts = || {
        let (vars, rest) = text.split_once(' ')?;
        let (degree, theta) = rest.split_once(' ')?;
        Some((vars.parse().ok()?, degree.parse().ok()?, theta))
    };
    let (vars, degree, theta) = parts().ok_or("expected `N D THETA`")?;
    let polynomial = parse_polynomial(theta).map_err(|error| error.to_string())?;
    let member = Family::new(vars, degree).and_then(|family| family.member(&polynomial));
    Ok(Named {
        name: format!("n = {vars}, d = {degree}, theta = {theta}"),
        instance: Instance::Member(member.map_err(|error| error.to_string())?),
    })
}

fn norm(text: &str) -> Result<Named, String> {
    let sizes = text.split_once(' ').and_then(|(n, d)| n.parse().ok().zip(d.parse().ok()));
    let (vars, degree) = sizes.ok_or("expected `N D`")?;
    Ok(Named {
        name: format!("n = {vars}, d = {degree}"),
        instance: Instance::Norm { vars, degree },
    })
}

/// All the claims that a check decides for one instance, each with its certificate.
type Answers = Vec<(Claim, Option<Certificate>)>;

impl Instance {
    fn check(&self, budget: &Budget) -> Result<Answers, Box<dyn std::error::Error>> {
        Ok(match self {
            Self::Formula(cnf, overrides) => {
                let formula = Formula::from(cnf);
                let chosen = overrides.resolve(formula.variables(), formula.clauses().len())?;
                let options =
                    Options { chosen, tolerance: None, certify: true, ..Options::default() };
                let Check { claims, certificate, .. } = check(cnf, &formula, &options, budget)?;
                let with_certificate = |claim: Claim| {
                    let own = certificate.as_ref().filter(|all| states(all, &claim)).cloned();
                    (claim, own)
                };
                claims.into_iter().map(with_certificate).collect()
            }
            Self::Member(member) => {
                let claims = family::claims(&Fisher::new(member, TOLERANCE, budget)?);
                claims.into_iter().map(|claim| (claim, None)).collect()
            }
            &Self::Norm { vars, degree } => {
                let NormAudit { claims, sharp, .. } = NormAudit::new(vars, degree, None, budget)?;
                claims.into_iter().map(|claim| (claim, Some(sharp.certificate()))).collect()
            }
        })
    }
}

/// Whether a formula's certificate reaches this claim.
fn states(certificate: &Certificate, claim: &Claim) -> bool {
    let Certificate::Orthants(sum) = certificate else { return false };
    sum.lemmas.iter().any(|lemma| lemma.id == claim.id)
}

/// The answers on every instance, by its name. One that several steps share is checked once.
pub(super) struct Results<'a>(BTreeMap<&'a str, Result<Answers, String>>);

impl<'a> Results<'a> {
    pub fn of(
        grids: impl Iterator<Item = &'a Grid>,
        budget: &(impl Fn() -> Budget + Sync),
    ) -> Self {
        let distinct: BTreeMap<_, _> = grids
            .flat_map(|grid| &grid.instances)
            .map(|named| (named.name.as_str(), &named.instance))
            .collect();
        let check = |(name, instance): (_, &Instance)| {
            (name, instance.check(&budget()).map_err(|error| error.to_string()))
        };
        Self(distinct.into_par_iter().map(check).collect())
    }

    pub fn trials(&self, grid: &Grid) -> Vec<Trial> {
        let trial = |Named { name, .. }: &Named| {
            let (answer, certificate) = match self.answer(name, &grid.claim) {
                Ok((claim, certificate)) => (Ok(claim.clone()), certificate.clone()),
                Err(reason) => (Err(reason), None),
            };
            Trial { instance: name.clone(), answer, certificate }
        };
        grid.instances.iter().map(trial).collect()
    }

    fn answer(&self, instance: &str, id: &str) -> Result<&(Claim, Option<Certificate>), String> {
        let answers = self.0[instance].as_ref().map_err(String::clone)?;
        let own = answers.iter().find(|(claim, _)| claim.id == id);
        own.ok_or_else(|| format!("the check reports no claim named `{id}`"))
    }
}

impl Trial {
    /// The check's verdict.
    pub fn verdict(&self) -> Verdict {
        self.answer.as_ref().map_or(Verdict::Undecided, |claim| claim.verdict)
    }

    /// One failure refutes a step. It is checked if it holds somewhere and is nowhere undecided.
    pub(super) fn standing(trials: &[Self]) -> Standing {
        let any = |verdict| trials.iter().any(|trial| trial.verdict() == verdict);
        if any(Verdict::Fails) {
            Standing::Refuted
        } else if any(Verdict::Holds) && !any(Verdict::Undecided) {
            Standing::Checked
        } else {
            Standing::Undecided
        }
    }
}
