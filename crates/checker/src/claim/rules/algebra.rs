//! The rules that rewrite t. No point moves, so each premise is defined once its hints are.

use num_traits::Zero;

use crate::certificate::claim::Increasing;
use crate::claim::domain::{Form, limited};
use crate::claim::fact::Fact;
use crate::claim::fault::{Checked, Identity, Reason, ensure};
use crate::claim::premises::Premises;
use crate::claim::term::{Exponent, fitting};

/// **Simplify.**
///
/// **Premise.** The goal and its hypotheses, rewritten with the signs that are evident.
///
/// **Why.** Rewriting keeps the value of a term wherever it is defined.
pub fn simplify(p: &mut Premises, goal: &Fact, form: Form) -> Checked {
    let hypotheses = p.domain.hypotheses.clone();
    p.show_rewritten(goal, &hypotheses, &[], form)
}

/// **Sum.** The terms s₁, …, sₙ add up to t.
///
/// **Premises.** sᵢ ≥ 0 for each i, and s₁ > 0 if the goal is strict.
///
/// **Why.** A sum of terms ≥ 0 is at least its first. With no terms, t is 0.
pub fn sum(p: &mut Premises, goal: &Fact, terms: &[String]) -> Checked {
    ensure(!goal.strict || !terms.is_empty(), Reason::EmptySum)?;
    let terms = terms.iter().map(|term| p.hint(term)).collect::<Checked<Vec<_>>>()?;
    p.require_equal(&terms.iter().cloned().sum(), &goal.term, Identity::Sum)?;
    for (index, term) in terms.into_iter().enumerate() {
        p.show(if index == 0 { goal.about(term) } else { Fact::weak(term) });
    }
    Ok(())
}

/// **Factor** out f. The quotient is t with the exponents of f subtracted in each part.
///
/// **Premises.** The conditions for each power that this leaves. Then f, and the quotient, each compared
/// as the goal is.
///
/// **Why.** aᵖ⁻ᵠ · aᵠ = aᵖ wherever both powers on the left are defined, also at a = 0. So t is the
/// product. The conditions are asked of each part before parts can cancel.
pub fn factor(p: &mut Premises, goal: &Fact, f: &str) -> Checked {
    let f = p.hint(f)?;
    let inverse = f.as_part().inverse();
    for part in goal.term.parts() {
        for (atom, q) in &inverse.factors {
            let own = part.factors.iter().filter(|(own, _)| own == atom).map(|(_, own)| *own);
            let least = own.min().unwrap_or(Exponent::zero());
            // Exponents that are too large to add stay apart, and the divisor must be defined alone.
            p.require_constant_power(&atom.term(), fitting(least + q).unwrap_or(*q));
        }
    }
    let quotient = limited(goal.term.times_each(&inverse))?;
    p.show(goal.about(f));
    p.show(goal.about(quotient));
    Ok(())
}

/// **Compare** a and b, where t = a − b, after an increasing function.
///
/// **Premises.** The goal for exp a − exp b. Or the conditions b > 0 and a > 0, and the goal for
/// log a − log b. Or the condition a ≥ 0, and the goal for a² − b².
///
/// **Why.** exp and log are strictly increasing. From a² ≥ b² and a ≥ 0, a ≥ |b| ≥ b, and likewise with >.
pub fn compare(p: &mut Premises, goal: &Fact, by: Increasing, a: &str, b: &str) -> Checked {
    let a = p.hint(a)?;
    let b = p.hint(b)?;
    p.require_equal(&(&a - &b), &goal.term, Identity::Difference)?;
    let difference = match by {
        Increasing::Exp => a.exp() - b.exp(),
        Increasing::Log => {
            p.require(Fact::strict(b.clone()));
            p.require(Fact::strict(a.clone()));
            p.domain.log(&a) - p.domain.log(&b)
        }
        Increasing::Square => {
            p.require(Fact::weak(a.clone()));
            a.raised(2) - b.raised(2)
        }
    };
    p.show(goal.about(limited(difference)?));
    Ok(())
}
