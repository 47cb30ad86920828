//! Moves that rewrite a goal as an equivalent one.

use num_traits::One;

use super::Site;
use crate::guess::{collect, repeated_factor};
use orthant_checker::certificate::claim::{Increasing, Step};
use orthant_checker::claim::kernel::{Atom, Exponent, Factor, Part, Term, is_even};

impl Site {
    pub(super) fn algebra(&mut self) {
        if !self.strict && !self.margins.iter().any(|margin| margin.has_sign()) {
            self.offer(0.1, Step::Sum(Vec::new()));
        }
        let plain = self.term.shape().height == 0;
        self.offer(if plain { 0.8 } else { 2.0 }, Step::Simplify { expand: true });
        self.factor();
        if plain
            || self.atoms().iter().all(|atom| {
                !matches!(atom, Atom::Binder(_))
                    || atom.shape().variables == 0 && self.term.shape().variables != 0
            })
        {
            self.compare();
        }
        for x in self.variables.clone() {
            self.complete_square(x);
            if let Some((repeated, rest)) =
                repeated_factor(&self.term, x).filter(|(h, _)| h.parts().len() > 1)
            {
                self.offer(0.2, Step::Sum(vec![self.hint(&(repeated.raised(2) * rest))]));
            }
        }
    }

    /// The parts that seem never negative, the others that seem never positive, and the rest.
    pub(super) fn parts_by_sign(&self) -> [Vec<Part>; 3] {
        let mut kinds: [Vec<Part>; 3] = Default::default();
        for part in self.term.parts() {
            let values = self.values(&part.term());
            let seen =
                (values.iter().any(|v| v.is_positive()), values.iter().any(|v| v.is_negative()));
            let kind = match seen {
                (true, true) => 2,
                (false, false) => usize::from(part.coefficient < num_traits::zero()),
                (positive, _) => usize::from(!positive),
            };
            kinds[kind].push(part.clone());
        }
        kinds
    }

    /// Takes out the common factor and the denominators, as far as their signs seem fixed.
    fn factor(&mut self) {
        let single = self.term.parts().len() == 1;
        let (mut taken, mut clears) = (Vec::new(), false);
        for (atom, q) in self.term.common_factor().factors {
            let base = atom.term();
            let signed = [base.clone(), -&base]
                .into_iter()
                .find(|signed| !q.is_integer() || self.seems_nonnegative(signed));
            clears |= q < 0.into();
            taken.push(match signed {
                Some(signed) if single && is_even(q) && self.strict && q > 0.into() => {
                    signed.raised(q - 1)
                }
                _ if is_even(q) && !(single && self.strict && q > 0.into()) => base.raised(q),
                Some(signed) if q.is_integer() => signed.raised(q),
                Some(_) => base.raised(q),
                None => {
                    self.split_by_sign(if single { 0.5 } else { 1.0 }, &base);
                    if q.is_one() || is_even(q) {
                        continue;
                    }
                    base.raised(q - 1)
                }
            });
        }
        if taken.len() > 1 && single {
            taken.sort_by_key(|factor| !self.domain().nonnegative(factor));
            taken.pop();
        }
        let factor = taken.into_iter().fold(Term::int(1), |product, factor| product * factor);
        if let ([(Atom::Base(base) | Atom::Abs(base), q)], true) =
            (&self.term.as_part().factors[..], single)
            && q.is_integer()
            && !is_even(*q)
        {
            let even = base.raised(q - 1);
            self.offer(0.5, Step::Factor(self.hint(&even)));
        }
        if factor.as_constant().is_some() {
            return;
        }
        let step = Step::Factor(self.hint(&factor));
        let clears = clears && self.term.shape().height == 0;
        if clears && !single {
            self.offer_all(
                if self.is_rational(false) { 0.25 } else { 0.7 },
                vec![step.clone(), Step::Simplify { expand: true }],
            );
        }
        self.offer(if clears && !single { 2.0 } else { 0.3 }, step);
    }

    fn offer_comparison(&mut self, weight: f64, by: Increasing, left: &Term, right: &Term) {
        let step = Step::Compare { by, left: self.hint(left), right: self.hint(right) };
        self.offer_all(weight, vec![step, Step::Simplify { expand: by != Increasing::Log }]);
    }

    fn compare(&mut self) {
        let has = |part: &Part, wanted: &dyn Fn(&Factor) -> bool| part.factors.iter().any(wanted);
        let parts = self.term.parts().to_vec();
        let is_log = |part: &Part| matches!(&part.factors[..], [(Atom::Log(_), q)] if q.is_one());
        if parts.iter().any(is_log) {
            let only = parts.iter().all(|part| is_log(part) || part.term().shape().variables == 0);
            self.offer_comparison(
                if only { 0.7 } else { 8.0 },
                Increasing::Exp,
                &self.term.clone(),
                &Term::int(0),
            );
        }
        let root = parts
            .iter()
            .flat_map(|part| &part.factors)
            .filter(|(_, q)| *q.denom() % 2 == 0)
            .max_by_key(|f| f.0.shape().size);
        if let Some((root, _)) = root {
            let with =
                parts.iter().filter(|part| has(part, &|(atom, q)| atom == root && !q.is_integer()));
            let with = Term::sum(with.cloned());
            let rest = &self.term - &with;
            let weight = if matches!(root, Atom::Variable(_)) { 2.0 } else { 1.0 };
            match (self.seems_nonnegative(&with), self.seems_nonnegative(&-&with)) {
                (true, _) if !self.seems_nonnegative(&(with.raised(2) - rest.raised(2))) => {
                    self.split(weight, &rest)
                }
                (true, _) => self.offer_comparison(weight, Increasing::Square, &with, &-&rest),
                (_, true) => self.offer_comparison(weight, Increasing::Square, &rest, &-&with),
                _ => self.split(2.0, &with),
            }
        }
        let [positive, negative, mixed] = self.parts_by_sign();
        let steep = |(atom, q): &Factor| {
            let power = !q.is_integer() || *q.numer() > 6 || *q.numer() < -6;
            atom.shape().variables != 0
                && (power || matches!(atom, Atom::Exp(_) | Atom::Factorial(_)))
                || matches!(atom, Atom::Base(_)) && q.numer().abs() > 100
        };
        let alone = |side: &[Part]| matches!(side, [part] if has(part, &steep));
        let (left, right) = match (alone(&positive), alone(&negative)) {
            (true, _) => (positive[0].term(), positive[0].term() - &self.term),
            (_, true) => (&self.term - negative[0].term(), -&negative[0].term()),
            _ => (Term::sum(positive.clone()), -&Term::sum(negative.clone())),
        };
        if root.is_some() && mixed.is_empty() {
            self.offer_comparison(
                1.5,
                Increasing::Square,
                &Term::sum(positive.clone()),
                &-&Term::sum(negative.clone()),
            );
        }
        if parts.len() < 2
            || !(alone(&positive) || alone(&negative) || (parts.len() == 2 && mixed.is_empty()))
        {
            return;
        }
        let weight =
            if parts.len() == 2 && (alone(&positive) || alone(&negative)) { 0.5 } else { 2.0 };
        if !self.values(&right).iter().any(|value| value.violates(true)) {
            self.offer_comparison(weight, Increasing::Log, &left, &right);
        }
        let vanishing = right
            .as_part()
            .factors
            .into_iter()
            .find(|(atom, _)| !self.domain().range(&atom.term()).nonzero);
        if let Some((atom, _)) = vanishing {
            self.split_by_sign(2.0 * weight, &atom.term());
        }
    }

    /// a x² + b x + c is a (x + b/2a)² plus something without x.
    fn complete_square(&mut self, x: usize) {
        let (variable, mut groups) = (Term::variable(x), collect(&self.term, x));
        let mut take = |k: i64| groups.remove(&variable.raised(Exponent::from(k)));
        let (Some(a), Some(b), c) = (take(2), take(1), take(0).unwrap_or(Term::int(0))) else {
            return;
        };
        if !groups.is_empty() || !self.seems_nonnegative(&a) {
            return;
        }
        let centre = b * (Term::int(2) * &a).raised(-1);
        let rest = c - &a * centre.raised(2);
        if !self.seems_nonnegative(&rest) {
            return;
        }
        // If a is the square of a product, nothing need be divided.
        let Part { factors, coefficient } = a.as_part();
        let root = Term::product(
            One::one(),
            factors.iter().map(|(atom, q)| (atom.clone(), q / 2)).collect(),
        );
        let base = (&variable + &centre).distribute().times_each(&root.as_part());
        if factors.iter().all(|(_, q)| is_even(*q))
            && base.common_factor().factors.iter().all(|(_, q)| *q > 0.into())
        {
            let square = base.raised(2).scale(&coefficient);
            let Ok(rest) = self.domain().expand(&(&self.term - &square)) else { return };
            return self.offer(0.2, Step::Sum(vec![self.hint(&rest), self.hint(&square)]));
        }
        if self.values(&a).iter().any(|value| value.is_zero()) {
            return self.split(1.0, &-&a);
        }
        let square = a * (variable + centre).raised(2);
        self.offer(0.3, Step::Sum(vec![self.hint(&rest), self.hint(&square)]));
    }
}
