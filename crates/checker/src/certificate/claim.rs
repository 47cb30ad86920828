//! A claim with its proof or its refutation, as a list of steps over a closed list of rules.
//!
//! The checker keeps a stack of goals, each "t ≥ 0" or "t > 0" on a domain. A step takes the top goal
//! and leaves its premises. `docs/prover.md` gives each rule's premises in their order.

use serde::{Deserialize, Serialize};

/// An expression in postfix order, such as `n 1 + log`.
///
/// The operators are `+ * / ^`, `~` for a leading minus, `exp log sqrt abs floor ceil factorial min max
/// binom`, `sin() cos() atan()`, `sum:NAME` and `integral:NAME`.
/// In a step, `$i` is the goal's i-th variable and `@i` its i-th atom.
pub type Postfix = String;

/// A claim, and the steps that prove or refute it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Claim {
    pub statement: Statement,
    /// Present in a refutation.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub witness: Option<Witness>,
    /// The precision of every enclosure.
    pub bits: u32,
    pub steps: Vec<Step>,
    /// A plan for each limit that the replay takes, in its order. Those that are missing are empty.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub limits: Vec<Plan>,
}

/// The hints for one limit. The terms whose growth is asked for are counted from 1, in the order in
/// which they come up. Those that are not listed take [`Method::Leading`].
pub type Plan = Vec<(usize, Method)>;

/// A way to find the growth of a term as y goes to infinity. Parts and factors are given by their index.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Method {
    /// From the growth of its parts and factors.
    Leading,
    /// After writing this factor log t as `power` · log y + log(t / y^`power`).
    Logarithm { part: usize, factor: usize, power: String },
    /// After taking the exponential of one part out of the sum that is this factor of a product.
    Exponential { factor: usize, part: usize },
    /// From the growth of its common factor and of the quotient.
    CommonFactor,
    /// From the growth of its derivative.
    LHopital,
}

/// For all values of the variables that meet the hypotheses, the conclusion is defined and holds.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Statement {
    pub variables: Vec<Variable>,
    pub hypotheses: Vec<Comparison>,
    pub conclusion: Comparison,
}

/// A real or an integer variable.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Variable {
    pub name: String,
    pub integer: bool,
}

/// The left side, one of `<= < >= > == !=`, and the right side.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Comparison(pub Postfix, pub String, pub Postfix);

/// A point of the domain at which the conclusion is false or undefined.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Witness {
    /// One closed expression for each variable.
    pub values: Vec<Postfix>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub probe: Option<Probe>,
}

/// Where to look for the reason that a sum or an integral is undefined.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Probe {
    /// At these indices of nested sums, the outermost first.
    Indices(Vec<Postfix>),
    /// On the whole of this stretch of an integral's range.
    Stretch(Postfix, Postfix),
    /// At this end, where a series or an integral diverges.
    Pole(End),
}

/// The place that a variable moves towards.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct End {
    /// Whether it lies above the variable.
    pub upper: bool,
    /// `None` for infinity.
    pub at: Option<Postfix>,
}

/// One use of a rule on the goal t ≥ 0 or t > 0. Variables and atoms are given by their index.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Step {
    /// Interval arithmetic shows the goal, or shows that the domain is empty.
    Bound,
    /// A Taylor form of this order shows the goal.
    Taylor(u32),
    /// Rewrites with the signs that the domain shows, and multiplies out if `expand`.
    Simplify { expand: bool },
    /// The cases s ≥ 0 and s < 0.
    Split(Postfix),
    /// The hypothesis with this index is false on the domain.
    Contradict(usize),
    /// t is the sum of these terms, and none is negative.
    Sum(Vec<Postfix>),
    /// Neither this factor of t nor the quotient is negative.
    Factor(Postfix),
    /// t = left − right, and the two compare after an increasing function.
    Compare { by: Increasing, left: Postfix, right: Postfix },
    /// The variable equals `value` on the domain.
    Replace { variable: usize, value: Postfix },
    /// A change of variable: `new` in terms of the old one, and `old` in terms of the new one.
    Change { variable: usize, new: Postfix, old: Postfix },
    /// Puts `by` · x + r for the integer variable x, with a new variable r from 0 to `by` − 1.
    Divide { variable: usize, by: u32 },
    /// t falls as the variable moves to `end`. If `open`, the end is not reached, and a limit is taken.
    /// If `strictly`, t falls strictly.
    Monotone { variable: usize, end: End, open: bool, strictly: bool },
    /// t is concave in the variable, so it is least at one of these two ends.
    Concave { variable: usize, low: Postfix, high: Postfix },
    /// Induction on an integer variable.
    Induct { variable: usize, from: Postfix },
    /// Names a floor, or the error of Stirling's formula for a factorial, with its bounds.
    Name(usize),
    /// Cuts a sum or an integral in two.
    Cut { atom: usize, at: Postfix },
    /// Multiplies out the body of a sum or an integral, and takes each part on its own.
    Distribute(usize),
    /// Joins the multiples of all sums or integrals that have this one's limits.
    Merge(usize),
    /// Bounds a sum or an integral by that of another body, from above if `upper`.
    Estimate { atom: usize, body: Postfix, upper: bool },
    /// The summand is scale · binom(n, k) · aᵏ · bⁿ⁻ᵏ, for k from 0 to n.
    Binomial { atom: usize, scale: Postfix, a: Postfix, b: Postfix },
    /// The summand is scale · xᵏ / k!, for all k from 0.
    Exponential { atom: usize, scale: Postfix, x: Postfix },
    /// Puts x = shift + scale · u in an integral, whose integrand becomes `body`.
    Rescale { atom: usize, shift: Postfix, scale: Postfix, body: Postfix },
    /// Compares an integrand with the derivative of `primitive`, or a summand with its differences.
    Primitive { atom: usize, primitive: Postfix, side: Side },
    /// Puts in the value of ∫₀^∞ x^power · exp(−rate · x^degree) dx.
    Gamma { atom: usize, power: Postfix, rate: Postfix, degree: Postfix },
    /// Encloses an integral on pieces that cover the line, from left to right.
    Quadrature { atom: usize, pieces: Vec<Piece> },
    /// A series or an integral converges, by the growth of its body at the ends.
    Converge,
}

/// The functions that [`Step::Compare`] applies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Increasing {
    Log,
    Exp,
    Square,
}

/// Where a primitive's slope lies, relative to the integrand or summand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Side {
    Above,
    Below,
    Equal,
}

/// The upper end of a piece (`None` for the last), and how the integral over it is bounded.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Piece(pub Option<String>, pub Panel);

/// A way to bound the integral over one piece.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Panel {
    /// The length times the range of the integrand.
    Range,
    /// A Taylor form of this order.
    Taylor(u32),
    /// The integrand's size is at most the derivative of this function.
    Majorant(Postfix),
}
