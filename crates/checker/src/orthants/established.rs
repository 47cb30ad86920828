//! What a certificate of the sum over orthants establishes.

use std::fmt;

use num_traits::Signed;

use super::Fault;
use super::reduction::Reduction;
use crate::Invalid;
use crate::arith::{Rational, parse};
use crate::certificate::Enclosure;
use crate::invalid::require;
use crate::solver::{Satisfiability, Size};

/// Facts about the certificate's formula.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Established {
    /// The size of the formula as it was read.
    pub formula: Size,
    /// n and m, the size of its 3-CNF form.
    pub three_cnf: Size,
    /// The polynomials that make the formula a density.
    pub reduction: Reduction,
    /// The α and β of `log_z`.
    pub parameters: Parameters,
    /// Bounds on log Z.
    pub log_z: Enclosure,
    /// The number of models, in decimal.
    pub models: Option<String>,
    /// Verdicts on the conclusions of lemmas.
    pub lemmas: Vec<LemmaVerdict>,
    /// What the solver's model or refutation shows.
    pub solver: Option<SolverVerdict>,
}

/// The weights of the clauses and of the wells in F_C.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Parameters {
    /// α, which is positive.
    pub alpha: Rational,
    /// β.
    pub beta: Rational,
}

/// A lemma of the paper whose conclusion is about one formula.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LemmaId {
    /// The ball around a model is heavy, and any other orthant is light.
    A3,
    /// The orthants of the models hold half of the mass.
    A4,
    /// Z tells whether there is a model.
    A6,
    /// The mean shows the only model.
    A7,
}

/// The conclusion of a lemma is true of the formula, or is false of it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LemmaVerdict {
    /// The lemma.
    pub id: LemmaId,
    /// The values that it is stated at. They need not meet the lemma's hypotheses.
    pub parameters: Parameters,
    /// Whether the conclusion is true.
    pub holds: bool,
}

/// A solver's checked answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SolverVerdict {
    /// The answer.
    pub verdict: Satisfiability,
    /// Whether the bounds on Z rest on it, in which case they are no cross-check of it.
    pub is_relied_on: bool,
}

impl Parameters {
    pub(super) fn read(alpha: &str, beta: &str) -> Result<Self, Invalid> {
        let alpha = parse(alpha)?;
        require(alpha.is_positive(), Fault::AlphaNotPositive)?;
        Ok(Self { alpha, beta: parse(beta)? })
    }
}

impl LemmaId {
    pub(super) fn read(name: &str) -> Result<Self, Fault> {
        let all = [Self::A3, Self::A4, Self::A6, Self::A7];
        all.into_iter().find(|id| id.name() == name).ok_or(Fault::UnknownLemma)
    }

    /// The number in the paper.
    pub fn name(self) -> &'static str {
        match self {
            Self::A3 => "A.3",
            Self::A4 => "A.4",
            Self::A6 => "A.6",
            Self::A7 => "A.7",
        }
    }
}

impl fmt::Display for Parameters {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "α = {}, β = {}", self.alpha, self.beta)
    }
}

impl fmt::Display for Established {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Size { variables: n, clauses: m } = self.three_cnf;
        write!(f, "the formula of {}, with n = {n} and m = {m} in 3-CNF form, ", self.formula)?;
        if !self.reduction.is_paper() {
            write!(f, "under {}, ", self.reduction)?;
        }
        write!(f, "has log Z in {} at {}", self.log_z, self.parameters)?;
        if let Some(models) = &self.models {
            write!(f, "; its number of models is {models}")?;
        }
        for LemmaVerdict { id, parameters, holds } in &self.lemmas {
            let verdict = if *holds { "holds" } else { "fails" };
            write!(f, "; the conclusion of Lemma {} {verdict} at {parameters}", id.name())?;
        }
        if let Some(SolverVerdict { verdict, is_relied_on }) = self.solver {
            let role = if is_relied_on { ", which the bounds rest on," } else { "" };
            write!(f, "; the solver's answer{role} shows that it is {verdict}")?;
        }
        Ok(())
    }
}
