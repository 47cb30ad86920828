//! The options that name a member of the family.

use std::path::{Path, PathBuf};

use anyhow::{Context as _, bail, ensure};
use serde::Deserialize;
use serde_json::Value;

use super::whole::whole;
use super::{Context, Status, console};
use crate::audit::Claim;
use orthant_family::{FIT_FORMAT, Family, Frame, Member, Model, parse_polynomial};
use orthant_io::input;
use orthant_numeric::poly::{Monomial, Polynomial};
use orthant_partition::reduction::{FAMILY_DEGREE, POLYNOMIAL_FORMAT};

#[derive(clap::Args)]
pub struct MemberArgs {
    /// The number of variables, n [default with --theta-file: the file's]
    #[arg(long, value_name = "N", value_parser = whole::<usize>)]
    vars: Option<usize>,
    /// The odd degree, d [default with --theta-file: the file's, or 7 for a formula]
    #[arg(long, value_name = "D", value_parser = whole::<u32>)]
    degree: Option<u32>,
    /// θ as a polynomial, such as 'x1*x2 - x1/2 + x2^3/4' [default: 0]
    #[arg(long, value_name = "POLYNOMIAL", allow_hyphen_values = true)]
    theta: Option<String>,
    /// θ from the JSON of `fit` or `poly`, or from a polynomial as text
    #[arg(long, value_name = "FILE", conflicts_with = "theta")]
    theta_file: Option<PathBuf>,
}

/// What `fit` and `poly` write.
#[derive(Deserialize)]
struct Stored {
    /// The version of an estimate.
    version: Option<u32>,
    /// The version of a formula's polynomial.
    format: Option<u32>,
    n: Option<usize>,
    degree: Option<u32>,
    theta: Option<Value>,
    /// F_C, from `poly`.
    coefficients: Option<Value>,
    /// Present only for a formula.
    m: Option<u64>,
    /// Present only for standardised data.
    transform: Option<Frame>,
    /// Present only for raw data far from 0.
    centred: Option<Model>,
}

impl MemberArgs {
    /// Whether any of these options was given.
    pub fn is_given(&self) -> bool {
        let has_theta = self.theta.is_some() || self.theta_file.is_some();
        has_theta || self.vars.is_some() || self.degree.is_some()
    }

    pub fn member(&self, context: &Context) -> anyhow::Result<Member> {
        let given = self.given(context)?;
        if let (Some(path), Some(_)) = (&self.theta_file, &given.units) {
            console::note(format!("{}: θ is about the standardised columns", path.display()));
        }
        self.member_of(&given)
    }

    /// What to draw from.
    pub fn law(&self, context: &Context) -> anyhow::Result<Law> {
        let given = self.given(context)?;
        let member = self.member_of(&given)?;
        if let Some(model) = given.fitted.filter(|model| model.family() == member.family()) {
            return Ok(Law::Fitted(Box::new(model)));
        }
        let vars = member.family().vars();
        ensure!(
            given.units.as_ref().is_none_or(|units| units.is_valid_for(vars)),
            "`transform` needs a centre and a positive scale for each of {vars} variables"
        );
        Ok(Law::Member(member, given.units))
    }

    fn given(&self, context: &Context) -> anyhow::Result<Given> {
        match (&self.theta, &self.theta_file) {
            (Some(text), _) => Ok(Given::only(parse_polynomial(text).context("--theta")?)),
            (_, Some(path)) => read(path, context).with_context(|| path.display().to_string()),
            _ => Ok(Given::only(Polynomial::zero())),
        }
    }

    fn member_of(&self, given: &Given) -> anyhow::Result<Member> {
        let vars = self.vars.or(given.vars).context("--vars is required")?;
        let degree = self.degree.or(given.degree).context("--degree is required")?;
        Ok(Family::new(vars, degree)?.member(&given.theta)?)
    }
}

/// A density of the family, as its options give it.
pub enum Law {
    /// What `fit` printed.
    Fitted(Box<Model>),
    /// Any other, with the map to its variables from some data.
    Member(Member, Option<Frame>),
}

/// θ, and whatever else its source says.
struct Given {
    theta: Polynomial,
    vars: Option<usize>,
    degree: Option<u32>,
    units: Option<Frame>,
    fitted: Option<Model>,
}

impl Given {
    fn only(theta: Polynomial) -> Self {
        Self { theta, vars: None, degree: None, units: None, fitted: None }
    }
}

fn read(path: &Path, context: &Context) -> anyhow::Result<Given> {
    let text = input::read_text(path, input::MAX_POLYNOMIAL_BYTES, &context.budget())?;
    if !text.trim_start().starts_with('{') {
        let hint = "expected a polynomial, or what `fit --json` or `poly --format json` wrote";
        let theta = parse_polynomial(&text).context(hint)?;
        ensure!(
            theta.coefficient(&Monomial::one()) == 0,
            "it has a constant term, so it may be a formula's F_C, of which θ is the negative; \
             use `poly --format json`, or leave the constant out"
        );
        return Ok(Given::only(theta));
    }
    let stored: Stored = serde_json::from_str(&text)?;
    for (found, known) in [(stored.version, FIT_FORMAT), (stored.format, POLYNOMIAL_FORMAT)] {
        let found = found.unwrap_or(known);
        ensure!(found <= known, "format version {found} needs a later release");
    }
    let theta = match (stored.theta, stored.coefficients) {
        (Some(theta), _) => polynomial(theta)?,
        (_, Some(formula)) => -polynomial(formula)?,
        _ => bail!("it has neither `theta` nor `coefficients`"),
    };
    // A formula's density has the base measure exp(−Σ xᵢ⁸), whatever the degree of F_C.
    let degree = stored.m.map(|_| FAMILY_DEGREE).or(stored.degree);
    let fitted = stored.centred.or_else(|| serde_json::from_str(&text).ok());
    Ok(Given { theta, vars: stored.n, degree, units: stored.transform, fitted })
}

/// An estimate's coefficients are floats, which are read as the decimals that were printed.
fn polynomial(mut terms: Value) -> serde_json::Result<Polynomial> {
    let values = terms.as_object_mut().into_iter().flat_map(|terms| terms.values_mut());
    values.filter(|value| value.is_number()).for_each(|value| *value = value.to_string().into());
    serde_json::from_value(terms)
}

/// Says why there is no result.
pub fn undecided(reason: impl std::fmt::Display) -> Status {
    console::note(format!("undecided: {reason}"));
    Status::Undecided
}

/// The worst of the claims' verdicts.
pub fn status<'a>(claims: impl IntoIterator<Item = &'a Claim>) -> Status {
    claims.into_iter().map(|claim| claim.verdict.into()).max().unwrap_or(Status::Holds)
}
