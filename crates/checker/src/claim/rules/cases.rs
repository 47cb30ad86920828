//! The rules of logic. They apply to either kind of goal.

use crate::claim::fact::Fact;
use crate::claim::fault::{Checked, Reason, ensure};
use crate::claim::goal::Aim;
use crate::claim::premises::Premises;

/// **Split** on a term s.
///
/// **Premises.** The goal on the points of S where s ≥ 0, and on those where s < 0.
///
/// **Why.** As s is defined on S, the two sets cover it. The goal is defined on any part of S.
pub fn split(p: &mut Premises, aim: &Aim, s: &str) -> Checked {
    let nonnegative = Fact::weak(p.hint(s)?);
    let negative = nonnegative.negated();
    let whole = p.domain.clone();
    for case in [nonnegative, negative] {
        p.domain = whole.clone();
        p.domain.assume(case);
        p.aim_at(aim.clone());
    }
    Ok(())
}

/// **Contradict** a hypothesis.
///
/// **Premise.** Its negation.
///
/// **Why.** The hypothesis is defined and true on S. If its negation is true on S too, then S is empty.
pub fn contradict(p: &mut Premises, index: usize) -> Checked {
    ensure(index < p.domain.hypotheses.len(), Reason::NoSuchHypothesis)?;
    let hypothesis = p.domain.hypotheses.remove(index);
    p.show(hypothesis.negated());
    Ok(())
}
