//! What the search finds out about one statement.

use crate::derivation::Derivation;
use crate::guess::{Program, Sampler};
use crate::refute::Refutation;
use crate::spell::Writer;
use orthant_checker::certificate::Certificate;
use orthant_checker::certificate::claim::Statement;
use orthant_checker::claim::kernel::{Aim, Fact, Goal, Term};
use orthant_expr::Expr;
use orthant_numeric::budget::Limit;

/// The points at which an undecided statement is tried in floats.
const SAMPLES: usize = 100;
/// The most characters of a goal that are quoted.
const MAX_QUOTED: usize = 200;

pub enum Decision {
    Proved { certificate: Certificate, vacuous: bool },
    Refuted { witness: Vec<(String, Expr)>, undefined: bool, certificate: Certificate },
    Undecided(Open),
}

/// What is left of a statement that is neither proved nor refuted.
#[derive(Default)]
pub struct Open {
    /// The goal that is left, in words.
    pub goal: String,
    /// The ranges to which the search had narrowed variables where it was held up.
    pub hardest: Vec<String>,
    pub limit: Option<Limit>,
    pub looks_true: Option<bool>,
}

impl Decision {
    /// No search was made, for this reason.
    pub fn not_tried(reason: impl std::fmt::Display, limit: Option<Limit>) -> Self {
        Self::Undecided(Open { goal: format!("the claim ({reason})"), limit, ..Open::default() })
    }

    pub fn refuted(statement: &Statement, refutation: Refutation) -> Self {
        let value = |term: &Term| {
            let text = Writer::default().text(term);
            let expr = Expr::parse(&text, &[]).unwrap_or(Expr::Name(text));
            term.as_constant().and_then(|_| expr.exact()).map_or(expr, Expr::Number)
        };
        let names = statement.variables.iter().map(|variable| variable.name.clone());
        Self::Refuted {
            witness: names.zip(refutation.values.iter().map(value)).collect(),
            undefined: refutation.undefined,
            certificate: Certificate::Claim(refutation.certificate),
        }
    }

    pub fn undecided(statement: &Statement, derivation: &Derivation, limit: Option<Limit>) -> Self {
        let goals = &derivation.goals;
        let Some((index, hardest)) = derivation.hardest() else {
            return Self::not_tried("the checker rejects the derivation", limit);
        };
        let names = names(statement, goals[index].domain.dimension());
        let conclusions = if statement.conclusion.1 == "==" { 2 } else { 1 };
        let first_conclusion = goals.len().saturating_sub(conclusions);
        let goal = match &goals[index].aim {
            Aim::Convergence(_) => "the convergence of a series or an integral".into(),
            Aim::Sign(_) if index >= first_conclusion => "the comparison".into(),
            Aim::Sign(Fact { term, strict }) => {
                let text = Writer { names: names.clone(), ..Writer::default() }.text(term);
                let relation = if *strict { ">" } else { ">=" };
                format!(
                    "{text:.MAX_QUOTED$} {relation} 0, which a side needs in order to be defined"
                )
            }
        };
        let narrowed = |(x, name): (usize, &String)| {
            let [whole, part] =
                [&goals[index], hardest].map(|goal| goal.domain.range(&Term::variable(x)));
            let range =
                format!("{:.9}", part.interval).replace("[-inf", "(-inf").replace("inf]", "inf)");
            (whole != part).then(|| format!("{name} in {range}"))
        };
        let looks: Option<Vec<_>> = goals[first_conclusion..].iter().map(looks_true).collect();
        Self::Undecided(Open {
            goal,
            hardest: names.iter().enumerate().filter_map(narrowed).collect(),
            limit,
            looks_true: looks.map(|looks| looks.into_iter().all(|looks| looks)),
        })
    }
}

/// Names for the `count` variables of a goal: the statement's own, and then those of sums and integrals.
fn names(statement: &Statement, count: usize) -> Vec<String> {
    let words = [&statement.conclusion.0, &statement.conclusion.2].map(|side| side.split(' '));
    let mut indices: Vec<_> =
        words.into_iter().flatten().filter_map(|w| w.split_once(':')).collect();
    indices.dedup_by_key(|(_, name)| *name);
    let inner = (1..).map(|number| match indices[..] {
        [(_, name)] if number == 1 => name.to_string(),
        _ => format!("index_{number}"),
    });
    statement
        .variables
        .iter()
        .map(|variable| variable.name.clone())
        .chain(inner)
        .take(count)
        .collect()
}

/// Whether the goal holds at sample points, if floats can evaluate it at any.
fn looks_true(goal: &Goal) -> Option<bool> {
    let Aim::Sign(fact @ Fact { term, .. }) = &goal.aim else { return None };
    // Each level of sums and integrals makes an evaluation far dearer.
    let count = (SAMPLES >> (3 * term.shape().height).min(8)).max(1);
    let program = Program::new(term);
    let points = Sampler::new(&goal.domain).suited_to(term).points(count);
    let values = points.iter().map(|point| program.at(&point.values));
    let known: Vec<_> = values.filter(|value| value.is_known()).collect();
    (!known.is_empty()).then(|| !known.iter().any(|value| value.violates(fact)))
}
