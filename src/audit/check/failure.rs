//! Says why a lemma's conclusion fails: its inequality, the two sides, and any unmet hypothesis.

use crate::audit::lemmas::Lemma;
use orthant_cnf::Formula;
use orthant_numeric::number::log_space::{exact, power_of_two};
use orthant_numeric::number::{Enclosure, Rational};
use orthant_partition::reduction::{Chosen, Parameters, Setting};

/// The sides are for reading, and the verdict does not rest on them.
const DIGITS: u64 = 5;

pub struct Failure<'a> {
    pub lemma: Lemma,
    pub formula: &'a Formula,
    pub at: &'a Setting,
    /// The logarithm of the factor by which it would hold. Its upper end is negative.
    pub log_slack: &'a Enclosure,
    pub hypotheses_met: bool,
    pub has_model: bool,
}

impl Failure<'_> {
    pub fn describe(&self) -> String {
        let hypotheses = match self.hypotheses_met {
            true => "The lemma's hypotheses are met.".into(),
            false => format!("The lemma promises nothing here, since it needs {}.", self.unmet()),
        };
        format!("{}. {hypotheses}", self.sides())
    }

    fn sides(&self) -> String {
        let at_most = |value: Enclosure| value.decimals_with(DIGITS).hi;
        let at_least = |value: Enclosure| value.decimals_with(DIGITS).lo;
        // A side far below one is given as e^−700, which keeps the exponential in range.
        let share = || self.log_slack.upper().max(&-exact(700)).exp();
        let alpha = exact(self.at.alpha().clone());
        let logarithms = |inequality: &str, required: Enclosure| {
            let left = at_most(self.log_slack + &required);
            let right = at_least(required);
            format!(
                "{inequality}, but the left side is at most {left} and the right at least {right}"
            )
        };
        // Violating orthants always keep their bound, so A.3 can only fail by a ball.
        match self.lemma {
            Lemma::A3 => {
                let share_of_alpha = Rational::from(self.formula.clauses().len().min(1)) >> 1u8;
                let required = -exact(1) - alpha * exact(share_of_alpha);
                logarithms(
                    "The ball around a model should have log(mass/Iⁿ) ≥ −1 − 81mαr²",
                    required,
                )
            }
            Lemma::A4 => format!(
                "The satisfying orthants should have probability at least 1/2, but have at most {}",
                at_most(share() / exact(2))
            ),
            Lemma::A6 if !self.has_model => {
                let allowed = power_of_two(self.formula.variables()) - alpha;
                format!(
                    "An unsatisfiable formula should have log(Z/Iⁿ) ≤ n log 2 − α, but the left \
                     side is at least {} and the right at most {}",
                    at_least(&allowed - self.log_slack),
                    at_most(allowed)
                )
            }
            Lemma::A6 => {
                let required = exact(self.formula.variables()) - alpha;
                logarithms("A satisfiable formula should have log(Z/Iⁿ) ≥ n − α", required)
            }
            Lemma::A7 => format!(
                "Each E[vᵢxᵢ] should be at least 1/20, but one is at most {}",
                at_most(share() / exact(20))
            ),
        }
    }

    fn unmet(&self) -> String {
        if !self.at.reduction().is_paper() {
            return "the paper's own reduction".into();
        }
        let least = self.lemma.setting(self.formula, self.at.reduction(), &Chosen::default());
        let least = least.parameters();
        let Parameters { alpha, beta } = self.at.parameters();
        let on_alpha = match self.lemma {
            Lemma::A3 => None,
            Lemma::A4 | Lemma::A6 => (*alpha < least.alpha).then_some("≥"),
            Lemma::A7 => (*alpha != least.alpha).then_some("="),
        };
        let on_alpha =
            on_alpha.map(|relation| format!("α {relation} {}, not {alpha}", least.alpha));
        let on_beta = (*beta < least.beta).then(|| format!("β ≥ {}, not {beta}", least.beta));
        on_alpha.into_iter().chain(on_beta).collect::<Vec<_>>().join(", and ")
    }
}
