//! Plain tensor quadrature in at most three variables, which the tests compare the bounds with.

use orthant_cnf::Formula;
use orthant_expr::parse_univariate;
use orthant_numeric::number::{Enclosure, Interval, parse_rational};
use orthant_numeric::univariate::{Univariate, horner};

use crate::reduction::{Parameters, Reduction, Setting};

/// The paper's reduction and variants of it, as the literal factor, the well and the base.
pub const REDUCTIONS: [[&str; 3]; 7] = [
    ["(x-1)^2", "(1-x^2)^2", "x^8"],
    ["(x-1)^4/4", "(1-x^2)^2", "x^8"],
    ["(1-x)^2/4", "(1-x^2)^2", "0"],
    ["(x-1)^2*x^2", "(1-x^2)^2*(1+x^2)", "x^2/2"],
    ["(x-1)^2", "(1-x^2)^4", "x^6 - x^2"],
    ["(x-1)^2*((x+1)^2 + 1/10)", "(1-x^2)^2", "x^4"],
    ["(x-1)^2*(x^2 + x + 1)/2", "(1-x^2)^2/3", "x^10/5"],
];

pub fn setting(texts: [&str; 3], alpha: &str, beta: &str) -> Setting {
    let [literal, well, base] = texts.map(|text| Some(parse_univariate(text).unwrap()));
    let [alpha, beta] = [alpha, beta].map(|text| parse_rational(text).unwrap());
    Setting::new(&Reduction::new(literal, well, base).unwrap(), Parameters::new(alpha, beta))
}

/// Whether `value` is within `error` of the enclosure.
pub fn is_near(enclosure: &Enclosure, value: f64, error: f64) -> bool {
    enclosure.to_interval().widen(error).contains(value)
}

/// log ∫ exp(−energy), each E xᵢ and each E xᵢ², for nodes with the logarithms of their weights.
/// `energy` gets the index of each variable's node.
pub fn integrate(
    n: usize,
    nodes: [&[(f64, f64)]; 3],
    energy: impl Fn([usize; 3]) -> f64,
) -> (f64, Vec<f64>) {
    let sizes = [0, 1, 2].map(|i| if i < n { nodes[i].len() } else { 1 });
    let mut top = f64::MIN;
    let mut sums = [0.0; 7];
    for index in 0..sizes.iter().product() {
        let at = [index % sizes[0], index / sizes[0] % sizes[1], index / sizes[0] / sizes[1]];
        let log = (0..n).map(|i| nodes[i][at[i]].1).sum::<f64>() - energy(at);
        if log > top {
            sums = sums.map(|sum| sum * (top - log).exp());
            top = log;
        }
        if log > top - 30.0 {
            let weight = (log - top).exp();
            sums[0] += weight;
            for i in 0..n {
                let x = nodes[i][at[i]].0;
                sums[1 + i] += weight * x;
                sums[1 + n + i] += weight * x * x;
            }
        }
    }
    (top + sums[0].ln(), sums[1..=2 * n].iter().map(|sum| sum / sums[0]).collect())
}

/// [`integrate`] for a formula's density, where each variable has the given nodes.
pub fn of_formula(
    formula: &Formula,
    setting: &Setting,
    nodes: [&[(f64, f64)]; 3],
) -> (f64, Vec<f64>) {
    let reduction = setting.reduction();
    let [literal, well, base] =
        [reduction.literal(), reduction.well(), reduction.base()].map(Univariate::to_floats);
    let [alpha, beta] = [setting.alpha(), setting.beta()].map(|x| Interval::from(x).mid());
    let values = |&(x, _): &(f64, f64)| {
        [horner(&literal, -x), horner(&literal, x), horner(&base, x) + beta * horner(&well, x)]
    };
    let values = nodes.map(|nodes| Vec::from_iter(nodes.iter().map(values)));
    integrate(formula.variables(), nodes, |at| {
        let mut energy: f64 = (0..formula.variables()).map(|i| values[i][at[i]][2]).sum();
        for clause in formula.clauses() {
            let factor = |lit: &orthant_cnf::Lit| {
                values[lit.var().index()][at[lit.var().index()]][usize::from(lit.is_positive())]
            };
            energy += alpha * clause.iter().map(factor).product::<f64>();
        }
        energy
    })
}

/// The midpoint rule on [−`reach`, `reach`].
pub fn line(reach: f64, count: u32) -> Vec<(f64, f64)> {
    let step = 2.0 * reach / f64::from(count);
    (0..count).map(|j| (step * (f64::from(j) + 0.5) - reach, step.ln())).collect()
}

/// The midpoint rule in s for x = `sign`·2s², which is fine near 0, where a violated clause is least.
pub fn half_line(sign: f64, count: u32) -> Vec<(f64, f64)> {
    let node = |s: f64| (sign * 2.0 * s * s, (4.0 * s / f64::from(count)).ln());
    (0..count).map(|j| node((f64::from(j) + 0.5) / f64::from(count))).collect()
}
