//! F_C or θ as text, JSON or an expression for SymPy, written term by term.

use std::io::{self, Write};

use serde::Serialize;

use super::variant::Variant;
use orthant_cnf::{Changes, Formula};
use orthant_numeric::number::Rational;
use orthant_numeric::poly::{Monomial, write_sum};
use orthant_partition::reduction::{Expansion, POLYNOMIAL_FORMAT, Setting};

/// Python's compiler recurses once for each term of a sum, so SymPy cannot read a long one.
const LONGEST_SUM: usize = 100;

/// The sizes of an expansion.
#[derive(Clone, Debug, Serialize)]
pub struct Statistics {
    format: u32,
    n: usize,
    m: usize,
    alpha: String,
    beta: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    reduction: Option<Variant>,
    terms: u64,
    degree: u32,
    theta_max: String,
    changes: Changes,
}

impl Statistics {
    /// Measures the expansion of `formula`.
    pub fn new(formula: &Formula, setting: &Setting, expansion: &Expansion) -> Self {
        Self {
            format: POLYNOMIAL_FORMAT,
            n: formula.variables(),
            m: formula.clauses().len(),
            alpha: setting.alpha().to_string(),
            beta: setting.beta().to_string(),
            reduction: Variant::of(setting.reduction()),
            terms: expansion.term_count(),
            degree: expansion.degree(),
            theta_max: expansion.theta_max().to_string(),
            changes: formula.changes(),
        }
    }
}

impl std::fmt::Display for Statistics {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let Self { n, m, alpha, beta, terms, degree, theta_max, changes, .. } = self;
        writeln!(f, "formula     n = {n}, m = {m}{}", describe_changes(changes))?;
        writeln!(f, "weights     α = {alpha}, β = {beta}")?;
        self.reduction.iter().try_for_each(|variant| writeln!(f, "reduction   {variant}"))?;
        writeln!(f, "polynomial  {terms} terms, degree {degree}, ‖θ‖∞ = {theta_max}")
    }
}

/// What made a formula 3-CNF, in parentheses; nothing if it was.
pub(crate) fn describe_changes(changes: &Changes) -> String {
    let counts = [
        (changes.merged_literals, "repeated literals merged"),
        (changes.dropped_tautologies, "tautologies dropped"),
        (changes.split_clauses, "wide clauses split"),
        (changes.added_variables, "variables added"),
    ];
    let made = counts.iter().filter(|(count, _)| *count > 0);
    let parts: Vec<_> = made.map(|(count, what)| format!("{what}: {count}")).collect();
    if parts.is_empty() { String::new() } else { format!(" ({})", parts.join(", ")) }
}

type Term = (Monomial, Rational);

/// One term a line. The lines together are an expression.
pub fn text(terms: impl Iterator<Item = Term>, sink: &mut dyn Write) -> io::Result<()> {
    let mut terms = terms.peekable();
    if terms.peek().is_none() {
        return writeln!(sink, "0");
    }
    terms.enumerate().try_for_each(|(place, term)| {
        let plus = if place > 0 && term.1 > 0 { "+" } else { "" };
        writeln!(sink, "{plus}{}", sum(&[term]))
    })
}

/// An expression that `sympy.sympify` reads.
pub fn sympy(mut terms: impl Iterator<Item = Term>, sink: &mut dyn Write) -> io::Result<()> {
    let mut next_part = || terms.by_ref().take(LONGEST_SUM).collect::<Vec<_>>();
    let first = next_part();
    let mut part = next_part();
    if part.is_empty() {
        return writeln!(sink, "{:#}", sum(&first));
    }
    write!(sink, "Add({:#}", sum(&first))?;
    while !part.is_empty() {
        write!(sink, ",\n{:#}", sum(&part))?;
        part = next_part();
    }
    writeln!(sink, ")")
}

/// The statistics, with the terms as an object under `field`.
pub fn json(
    statistics: &impl Serialize,
    field: &str,
    terms: impl Iterator<Item = Term>,
    sink: &mut dyn Write,
) -> io::Result<()> {
    let head = serde_json::to_string(statistics)?;
    write!(sink, r#"{},"{field}":{{"#, &head[..head.len() - 1])?;
    for (place, (monomial, coefficient)) in terms.enumerate() {
        write!(sink, r#"{}"{monomial}":"{coefficient}""#, if place == 0 { "" } else { "," })?;
    }
    writeln!(sink, "}}}}")
}

fn sum(terms: &[Term]) -> impl std::fmt::Display {
    std::fmt::from_fn(move |f| write_sum(f, terms.iter().map(|(monomial, c)| (monomial, c))))
}
