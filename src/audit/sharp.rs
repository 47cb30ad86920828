//! Whether the Coq theorems with β = 8m cover a formula at the user's α and β.
//!
//! This mirrors `sharp_constants` in `proofs/coq/Definitions.v`. No verdict rests on it: `check`
//! decides each lemma from its own bounds either way.

use orthant_cnf::Formula;
use orthant_numeric::number::Rational;
use orthant_partition::reduction::Parameters;

use super::{Claim, Verdict};

/// The two alternatives of `sharp_constants`. Both have β ≥ 8m.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Regime {
    /// α ≥ 2(n + 1), as in the paper.
    PaperAlpha,
    /// α ≥ (6/5)(n + 6)/4ᵏ and β ≥ 8(n + 6), where every clause has k ≥ 1 literals or more.
    SmallAlpha,
}

/// `n` is the number of variables or, for the theorem `sharper_A4_A7`, its [`reduced_size`].
fn regime(n: usize, formula: &Formula, at: &Parameters) -> Option<Regime> {
    if at.beta < 8 * formula.clauses().len() {
        return None;
    }
    if at.alpha >= 2 * (n + 1) {
        return Some(Regime::PaperAlpha);
    }
    // With no clause, the largest width that the theorems allow will do.
    let k = formula.clauses().iter().map(|clause| clause.len()).min().unwrap_or(3);
    let least_alpha = Rational::from_unsigneds(6 * (n + 6), 5 * 4usize.pow(k as u32));
    (k >= 1 && at.beta >= 8 * (n + 6) && at.alpha >= least_alpha).then_some(Regime::SmallAlpha)
}

/// A whole s with (5/4)·2ⁿ ≤ eˢ, from the two logarithms rounded up to billionths.
fn reduced_size(n: usize) -> usize {
    const LOG_2: u64 = 693_147_181;
    const LOG_5_OVER_4: u64 = 223_143_552;
    (n as u64 * LOG_2 + LOG_5_OVER_4).div_ceil(1_000_000_000) as usize
}

/// Names the theorem that proves the claim's conclusion at these α and β, if there is one.
pub(super) fn cover(mut claim: Claim, formula: &Formula, at: &Parameters) -> Claim {
    // The theorems ask for a model, or for exactly one, just as the lemmas do.
    if claim.verdict == Verdict::NotApplicable {
        return claim;
    }
    let n = formula.variables();
    match (claim.id, regime(n, formula, at)) {
        ("A.4", Some(_)) => claim.covered_by = Some("sharp_A4"),
        ("A.7", Some(_)) => claim.covered_by = Some("sharp_A7"),
        ("A.4" | "A.7", None) => {
            claim.covered_by = regime(reduced_size(n), formula, at).map(|_| "sharper_A4_A7");
        }
        ("A.6", Some(Regime::PaperAlpha)) => claim.covered_by = Some("sharp_A6"),
        // The claim is about the paper's threshold, which no theorem covers at such an α.
        ("A.6", Some(Regime::SmallAlpha)) => {
            claim.detail.get_or_insert_with(|| {
                "this is about the paper's threshold A; the theorem sharp_A6 covers this α and β \
                 with the threshold (2/e)ⁿ exp(−α/2) Iⁿ"
                    .into()
            });
        }
        _ => {}
    }
    claim
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_condition_is_met_exactly_at_its_bound() {
        let wide = Formula::from_dimacs(4, [[1, 2, 3], [-2, 3, 4]]);
        let mixed = Formula::from_dimacs(4, [&[1, 2, 3][..], &[-2]]);
        let empty = Formula::from_dimacs(4, [&[1, 2, 3][..], &[]]);
        for (formula, alpha, beta, expected) in [
            (&wide, "10", "16", Some(Regime::PaperAlpha)),
            (&wide, "10", "159/10", None),
            (&wide, "99/10", "16", None),
            (&wide, "3/16", "80", Some(Regime::SmallAlpha)),
            (&wide, "3/16", "799/10", None),
            (&wide, "18/100", "80", None),
            (&mixed, "3", "80", Some(Regime::SmallAlpha)),
            (&mixed, "29/10", "80", None),
            (&empty, "99/10", "80", None),
            (&empty, "10", "16", Some(Regime::PaperAlpha)),
        ] {
            let exact = |text: &str| text.parse::<Rational>().unwrap();
            let at = Parameters::new(exact(alpha), exact(beta));
            assert_eq!(regime(4, formula, &at), expected, "α = {alpha}, β = {beta}");
        }
    }

    #[test]
    fn the_reduced_size_is_the_least_that_the_theorem_allows() {
        for n in 0..500 {
            let needed = 1.25 * 2f64.powi(n);
            let s = reduced_size(n as usize) as f64;
            assert!((s - 1.0).exp() < needed && needed <= s.exp(), "{n}");
        }
    }

    /// If this fails, the theorems have changed, and `regime` must follow.
    #[test]
    fn the_conditions_are_those_of_the_theorems() {
        let definitions = include_str!("../../proofs/coq/Definitions.v");
        let definitions = definitions.split_whitespace().collect::<Vec<_>>().join(" ");
        assert!(definitions.contains(
            "8 * INR (length C) <= beta /\\ (2 * (INR n + 1) <= alpha \\/ \
             exists k, (1 <= k <= 3)%nat /\\ (forall c, In c C -> (k <= length c)%nat) /\\ \
             8 * (INR n + 6) <= beta /\\ 6 / 5 * (INR n + 6) / 4 ^ k <= alpha)."
        ));
    }
}
