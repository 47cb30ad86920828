//! Draws consequences from a sum or an integral being defined at a witness.
//!
//! A refutation supposes that the conclusion is defined at the witness. Then so is each term of a sum in
//! it, and each integral converges. A probe picks the consequence that leads to a contradiction. One that
//! does not evidently lie in a binder's range is ignored for that binder.

use super::{Premises, Scope};
use crate::certificate::claim::{End, Probe};
use crate::claim::domain::Sort;
use crate::claim::expression::Expression;
use crate::claim::fault::{Checked, Reason, ensure};
use crate::claim::growth::{Destination, Direction};
use crate::claim::term::{Binder, BinderKind, Term};

impl Premises<'_> {
    /// Applies the scope's probe to `binder`, whose variable `name` is bound in `body`.
    pub(super) fn probe(
        &mut self,
        binder: &Binder,
        name: &str,
        body: &Expression,
        scope: &Scope,
    ) -> Checked {
        match (scope.probe, binder.kind) {
            // The term with this index is defined.
            (Some(Probe::Indices(indices)), BinderKind::Sum) => {
                let Some(index) = indices.get(scope.probed) else { return Ok(()) };
                let index = self.probed_number(index)?;
                if self.domain.is_integer(&index) && self.covers(binder, &index, &index) {
                    let inner = scope.with(name, index);
                    self.read(
                        body,
                        &Scope { probe: scope.probe, probed: scope.probed + 1, ..inner },
                    )?;
                }
            }
            // The integrand is defined somewhere on this stretch.
            (Some(Probe::Stretch(low, high)), BinderKind::Integral) => {
                let low = self.probed_number(low)?;
                let high = self.probed_number(high)?;
                if self.domain.positive(&(&high - &low)) && self.covers(binder, &low, &high) {
                    let scope = scope.with(name, Term::variable(self.domain.dimension()));
                    let stretch = self.domain.between(binder.kind, Some(&low), Some(&high));
                    let nowhere =
                        self.within(stretch, |p| p.read(body, &scope).map(|_| p.domain.empty));
                    self.domain.empty |= nowhere?;
                }
            }
            // The binder converges at this place.
            (Some(Probe::Pole(end)), _) => self.domain.empty |= self.diverges(binder, end)?,
            _ => {}
        }
        Ok(())
    }

    /// Reads a number of a probe. Nothing says that it is defined, so that must be evident.
    fn probed_number(&self, text: &str) -> Checked<Term> {
        let mut own = self.elsewhere(self.domain.clone());
        let number = own.read(&Expression::parse(text)?, &Scope::default())?;
        ensure(own.goals.is_empty(), Reason::UndefinedProbe)?;
        Ok(number)
    }

    fn ends(&self, binder: &Binder) -> [Destination; 2] {
        let as_written = || [binder.from.clone(), binder.to.clone()];
        Destination::ends(self.domain.ordered(binder).unwrap_or_else(as_written))
    }

    /// Whether the numbers from `low` to `high` evidently lie between the binder's limits.
    fn covers(&self, binder: &Binder, low: &Term, high: &Term) -> bool {
        let [from, to] = self.ends(binder);
        let gaps = [from.distance_from(low), to.distance_from(high)];
        gaps.iter().flatten().all(|gap| self.domain.nonnegative(gap))
    }

    /// Whether the binder's variable approaches this place, and its body is not integrable there.
    fn diverges(&self, binder: &Binder, end: &End) -> Checked<bool> {
        let direction = if end.upper { Direction::Up } else { Direction::Down };
        let at = end.at.as_deref().map(|at| self.probed_number(at)).transpose()?;
        let [from, to] = self.ends(binder);
        let [behind, ahead] = if end.upper { [from, to] } else { [to, from] };
        let approached = match &at {
            None => ahead.at.is_none(),
            Some(_) if binder.is_sum() => false,
            Some(at) => {
                let has_room =
                    behind.distance_from(at).is_none_or(|gap| self.domain.positive(&gap));
                has_room && self.covers(binder, at, at)
            }
        };
        let inside = self.domain.open(binder);
        let sort = if binder.is_sum() { Sort::Integer } else { Sort::Real };
        let to = Destination { direction, at };
        let growth = || self.domain.asymptotics(&inside.body, (inside.x, sort), &to, self.planner);
        Ok(approached && growth().and_then(|growth| growth.is_integrable()) == Some(false))
    }
}
