//! States a claim as a proposition of Coq.
//!
//! Coq's functions are total. So each comparison comes with the conditions under which its sides are
//! defined, and these are exact: a theorem says neither more nor less than its claim.

use orthant_expr::{Binder, Bound, Claim, Comparison, Expr, Extent, Formula, Function, Relation};

use crate::NoScript;
use crate::print::{Names, function_name, literal, numeral_exponent};

/// What stands before a theorem that needs no library.
pub const PLAIN_PRELUDE: &str = "From Coq Require Import Reals Lra.
From Interval Require Import Tactic.
Open Scope R_scope.

Definition integer (x : R) : Prop := exists n : Z, x = IZR n.";

/// What a theorem says of its claim.
#[derive(Clone, Copy)]
pub enum Verdict<'a> {
    /// With these values for the variables under `exists`.
    True {
        witness: &'a [(String, Expr)],
    },
    False,
}

/// A part of what it means for an expression to be defined.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Condition {
    Holds(Comparison),
    Integer(Expr),
    /// The base has a power with this exponent.
    HasPower(Expr, Expr),
    /// These hold for each value that this binder's variable takes.
    Throughout(Expr, Vec<Condition>),
    /// This series or integral converges.
    Converges(Expr),
}

/// The variable, the limits and the body of a sum, a product or an integral.
pub fn bound_of(expr: &Expr) -> Option<&Bound> {
    match expr {
        Expr::Integral(bound) | Expr::Sum(bound) | Expr::Product(bound) => Some(bound),
        _ => None,
    }
}

/// `0 relation expr`.
pub fn sign(relation: Relation, expr: &Expr) -> Comparison {
    Comparison { left: 0.into(), relation, right: expr.clone() }
}

/// The conditions for the expressions to be defined, each after those that it needs itself.
pub fn conditions<'a>(exprs: impl IntoIterator<Item = &'a Expr>) -> Vec<Condition> {
    let mut all = Vec::new();
    exprs.into_iter().for_each(|expr| collect(expr, &mut all));
    all
}

fn collect(expr: &Expr, all: &mut Vec<Condition>) {
    let operands = bound_of(expr).map_or_else(|| expr.children(), |b| vec![&b.from, &b.to]);
    operands.into_iter().for_each(|operand| collect(operand, all));
    for condition in own_conditions(expr) {
        if !condition.is_plain() && !all.contains(&condition) {
            all.push(condition);
        }
    }
}

/// The conditions of the outermost operation, given that its operands are defined.
fn own_conditions(expr: &Expr) -> Vec<Condition> {
    use Condition::{Converges, HasPower, Holds, Integer, Throughout};
    let nonzero =
        |a: &Expr| Holds(Comparison { left: a.clone(), relation: Relation::Ne, right: 0.into() });
    let throughout = |bound: &Bound| Throughout(expr.clone(), conditions([&bound.body]));
    match expr {
        Expr::Number(_) | Expr::Name(_) | Expr::E | Expr::Pi | Expr::Infinity => Vec::new(),
        Expr::Neg(_) | Expr::Add(_) | Expr::Mul(..) => Vec::new(),
        Expr::Div(_, by) => vec![nonzero(by)],
        Expr::Pow(base, exponent) => match numeral_exponent(exponent) {
            Some(0..) => Vec::new(),
            Some(_) => vec![nonzero(base)],
            None => vec![HasPower((**base).clone(), (**exponent).clone())],
        },
        Expr::Call(function, arguments) => {
            use Function::*;
            let a = &arguments[0];
            match function {
                Exp | Abs | Min | Max | Floor | Ceil | Sin | Cos | Atan => Vec::new(),
                Log => vec![Holds(sign(Relation::Lt, a))],
                Sqrt => vec![Holds(sign(Relation::Le, a))],
                Factorial => vec![Integer(a.clone()), Holds(sign(Relation::Le, a))],
                Binom => arguments.iter().cloned().map(Integer).collect(),
                Derived(derived) => conditions([&derived.formula_at(Extent::Whole, arguments)]),
            }
        }
        Expr::Integral(bound) => vec![throughout(bound), Converges(expr.clone())],
        Expr::Sum(bound) | Expr::Product(bound) => {
            let last = match bound.to {
                Expr::Infinity => Converges(expr.clone()),
                _ => Integer(bound.to.clone()),
            };
            let mut all = vec![Integer(bound.from.clone()), last];
            all.insert(if bound.to == Expr::Infinity { 1 } else { 2 }, throughout(bound));
            all
        }
    }
}

impl Condition {
    /// Whether it goes without saying, as `2 <> 0` does.
    fn is_plain(&self) -> bool {
        let is_positive =
            |a: &Expr| matches!(a, Expr::E | Expr::Pi) || literal(a).is_some_and(|q| q > 0);
        match self {
            // One side is 0, and the other must be above it or differ from it.
            Self::Holds(Comparison { left, right, .. }) => is_positive(left) || is_positive(right),
            Self::Integer(a) => literal(a).is_some_and(|q| *q.denominator_ref() == 1u32),
            Self::HasPower(base, _) => is_positive(base),
            Self::Throughout(_, inner) => inner.is_empty(),
            Self::Converges(_) => false,
        }
    }
}

impl Names {
    pub fn condition(&self, condition: &Condition) -> String {
        match condition {
            Condition::Holds(comparison) => self.comparison(comparison),
            Condition::Integer(a) => format!("integer {}", self.argument(a)),
            Condition::HasPower(a, b) => {
                format!("has_power {} {}", self.argument(a), self.argument(b))
            }
            Condition::Throughout(binder, inner) => {
                let Bound { name, from, to, .. } = bound_of(binder).expect("it is a binder");
                let mut inside = self.clone();
                let x = inside.bind(name, name);
                let range = match binder {
                    Expr::Integral(_) => {
                        format!("between {} {} {x}", self.argument(from), self.argument(to))
                    }
                    _ if *to == Expr::Infinity => {
                        format!("integer {x} -> {} <= {x}", self.text(from))
                    }
                    _ => format!("integer {x} -> {} <= {x} <= {}", self.text(from), self.text(to)),
                };
                let inner: Vec<_> = inner.iter().map(|own| inside.condition(own)).collect();
                format!("(forall {x}, {range} -> {})", inner.join(" /\\ "))
            }
            Condition::Converges(binder) => {
                let word =
                    if matches!(binder, Expr::Integral(_)) { "integrable" } else { "summable" };
                format!(
                    "{word} {}",
                    self.operands(binder, bound_of(binder).expect("it is a binder"))
                )
            }
        }
    }

    /// The conditions of a comparison, and then the comparison.
    fn conjuncts(&self, comparison: &Comparison) -> Vec<String> {
        let conditions = conditions([&comparison.left, &comparison.right]);
        let conditions = conditions.iter().map(|condition| self.condition(condition));
        conditions.chain([self.comparison(comparison)]).collect()
    }

    fn formula(&self, formula: &Formula) -> String {
        let operand = |part: &Formula| format!("({})", self.formula(part));
        let joined = |parts: &[Formula], by| parts.iter().map(operand).collect::<Vec<_>>().join(by);
        match formula {
            Formula::Compare(comparison) => self.conjuncts(comparison).join(" /\\ "),
            Formula::And(parts) => joined(parts, " /\\ "),
            Formula::Or(parts) => joined(parts, " \\/ "),
            Formula::Implies(a, b) => format!("{} -> {}", operand(a), operand(b)),
        }
    }

    /// Brings the variables into scope, and gives their names and what is said of them.
    fn declare(&mut self, binders: &[Binder]) -> (String, Vec<String>) {
        let names: Vec<_> = binders.iter().map(|own| self.bind(&own.name, &own.name)).collect();
        let integers = binders.iter().filter(|binder| binder.integer);
        let mut facts: Vec<_> =
            integers.map(|own| format!("integer {}", self.of(&own.name))).collect();
        for binder in binders {
            let range = binder.range(&Expr::Name(binder.name.clone()));
            facts.extend(range.iter().flat_map(|end| self.conjuncts(end)));
        }
        (names.join(" "), facts)
    }

    /// The claim as a proposition, with a line each for its variables, its hypotheses, the conditions
    /// of its conclusion, and its conclusion.
    pub fn claim(&self, claim: &Claim) -> Vec<String> {
        let mut names = self.clone();
        let mut lines = Vec::new();
        if !claim.unknowns.is_empty() {
            let (unknowns, ranges) = names.declare(&claim.unknowns);
            let ranges: String = ranges.iter().map(|range| format!(" {range} /\\")).collect();
            lines.push(format!("exists {unknowns} : R,{ranges}"));
        }
        let (variables, mut hypotheses) = names.declare(&claim.binders);
        for condition in &claim.conditions {
            match condition {
                Formula::Compare(comparison) => hypotheses.extend(names.conjuncts(comparison)),
                other => hypotheses.push(format!("({})", names.formula(other))),
            }
        }
        if !variables.is_empty() {
            lines.push(format!("forall {variables} : R,"));
        }
        if !hypotheses.is_empty() {
            lines.push(format!("{} ->", hypotheses.join(" -> ")));
        }
        match &claim.conclusion {
            Formula::Compare(comparison) => {
                let mut conjuncts = names.conjuncts(comparison);
                let last = conjuncts.pop();
                lines.extend(conjuncts.into_iter().map(|condition| condition + " /\\").chain(last));
            }
            other => lines.push(format!("({})", names.formula(other))),
        }
        lines
    }
}

/// The name and the `Definition` of each derived function of the claim, after those that it uses.
pub fn definitions(claim: &Claim) -> Result<Vec<(String, String)>, NoScript> {
    let mut all = Vec::new();
    claim.expressions().try_for_each(|expr| define(expr, &mut all))?;
    Ok(all)
}

fn define(expr: &Expr, all: &mut Vec<(String, String)>) -> Result<(), NoScript> {
    expr.children().into_iter().try_for_each(|child| define(child, all))?;
    match expr {
        Expr::Product(bound) if bound.to == Expr::Infinity => Err(NoScript::InfiniteProduct),
        Expr::Call(function @ Function::Derived(derived), _) => {
            let formula = derived.formula(Extent::Whole);
            define(formula, all)?;
            let name = function_name(*function);
            let mut names = Names::default();
            let parameters: Vec<_> =
                derived.parameters().iter().map(|p| names.bind(p, p)).collect();
            let formula = names.text(formula);
            let text =
                format!("Definition {name} ({} : R) : R := {formula}.", parameters.join(" "));
            if all.iter().all(|(own, _)| *own != name) {
                all.push((name, text));
            }
            Ok(())
        }
        _ => Ok(()),
    }
}

/// The whole script.
pub fn file(claim: &Claim, verdict: Verdict, prelude: &str, names: &Names, proof: &str) -> String {
    let lines = names.claim(claim).join("\n  ");
    let (word, theorem) = match verdict {
        Verdict::True { .. } => ("true", lines),
        Verdict::False => ("false", format!("~ ({lines})")),
    };
    // A printed claim has no quote and no `*` beside a parenthesis's inner side, so it stays a comment.
    format!(
        "(* This claim is {word}: {claim} *)\n\n{prelude}\n\nTheorem claim :\n  {theorem}.\nProof.\n{proof}Qed.\n"
    )
}
