//! Changes of variable in integrals, and those that Γ gives.

use std::collections::BTreeSet;

use super::Site;
use super::binders::Opened;
use crate::guess::{collect, roots};
use orthant_checker::certificate::claim::Step;
use orthant_checker::claim::kernel::{Atom, Domain, Exponent, Part, Term, bit, rational};

impl Site {
    pub(super) fn transform_integral(&mut self, opened: &Opened) {
        let Opened { inside, x, body, binder, index, atom } = opened;
        let parameters = atom.shape().variables != 0;
        let weight = if parameters || self.margins.iter().all(|margin| !margin.has_sign()) {
            0.4
        } else {
            8.0
        };
        self.use_bound_as_primitive(opened);
        let Ok(expanded) = inside.expand(body) else { return };
        if expanded.parts().len() > 1 {
            return self.offer(2.0 * weight, Step::Distribute(*index));
        }
        let exponent = |term: &Term| match term
            .as_part()
            .factors
            .into_iter()
            .find(|(a, _)| matches!(a, Atom::Exp(_)) && a.mentions(*x))
        {
            Some((Atom::Exp(t), _)) => t,
            _ => Term::int(0),
        };
        let (zero, one) = (Term::int(0), Term::int(1));
        match (gamma_form(self.domain(), &expanded, *x), &binder.from, &binder.to) {
            (Some([power, rate, degree]), Some(from), None) if from.is_zero() => {
                let [power, rate, degree] = [power, rate, degree].map(|term| self.hint(&term));
                self.offer(weight / 2.0, Step::Gamma { atom: *index, power, rate, degree });
            }
            (Some(_), None, None) => self.offer(weight, Step::Cut { atom: *index, at: "0".into() }),
            (Some(_), None, Some(_)) => self.rescale(weight, opened, &zero, &-&one),
            (None, None, None) => {
                let peaks =
                    exponent(&expanded).derivative(*x).map(|slope| roots(inside, &slope, *x));
                if let Some([peak]) = peaks.as_deref().filter(|peaks| !peaks.contains(&zero)) {
                    self.rescale(weight, opened, peak, &one);
                }
            }
            _ => {}
        }
        self.zoom(opened, &exponent(body));
        self.scale_out(opened);
    }

    /// For a bound on an integral up to or from a variable, the bound itself may serve as a primitive.
    fn use_bound_as_primitive(&mut self, Opened { x, binder, atom, index, .. }: &Opened) {
        let having = |part: &&Part| part.factors.contains(&((*atom).clone(), 1.into()));
        let with = Term::sum(self.term.parts().iter().filter(having).cloned());
        let multiple = with.times_each(&atom.term().as_part().inverse());
        let bound = (&with - &self.term) * multiple.raised(-1);
        for (limit, sign) in [(&binder.from, -1), (&binder.to, 1)] {
            let own = self
                .variables
                .iter()
                .copied()
                .find(|y| limit.as_ref() == Some(&Term::variable(*y)));
            if let Some(y) = own.filter(|y| {
                !with.is_zero() && !binder.body.mentions(*y) && bound.shape().height == 0
            }) {
                let primitive = self.hint(
                    &(Term::int(sign) * bound.rename(&Atom::Variable(y), &Atom::Variable(*x))),
                );
                for side in self.sides(atom) {
                    self.offer(
                        0.4,
                        Step::Primitive { atom: *index, primitive: primitive.clone(), side },
                    );
                }
            }
        }
    }

    /// Looks for a power of the only parameter that is the unit in which the integrand is written.
    fn scale_out(&mut self, Opened { x, body, index, atom, .. }: &Opened) {
        let own = self.variables.iter().copied().filter(|y| atom.mentions(*y));
        let [parameter] = own.collect::<Vec<_>>()[..] else { return };
        let mut domain = self.domain().clone();
        domain.fresh(false);
        for (p, q) in [(1, 1), (-1, 1), (1, 2), (-1, 2)]
            .into_iter()
            .filter(|_| domain.positive(&Term::variable(parameter)))
        {
            let scale = Term::variable(parameter).raised(Exponent::new(p, q));
            let Ok(body) =
                domain.rebuild(body, &[(Atom::Variable(*x), &scale * Term::variable(*x))], true)
            else {
                return;
            };
            if !body.separate(*x).0.mentions(parameter) {
                return self.offer(
                    0.3,
                    Step::Rescale {
                        atom: *index,
                        shift: "0".into(),
                        scale: self.hint(&scale),
                        body: self.hint(&body),
                    },
                );
            }
        }
    }

    /// Rescales about a peak whose width depends on the parameters, so that the width becomes 1.
    fn zoom(&mut self, opened: &Opened, exponent: &Term) {
        let Opened { inside, x, binder, index, .. } = opened;
        let steep = collect(exponent, *x).into_iter().find(|(shape, rate)| {
            shape.shape().variables == bit(*x)
                && rate.shape().variables != 0
                && !matches!(shape.atom(), Some(Atom::Log(_)))
        });
        let Some((shape, rate)) = steep else { return };
        let within = |peak: &Term| {
            binder.from.iter().all(|from| self.domain().nonnegative(&(peak - from)))
                && binder.to.iter().all(|to| self.domain().nonnegative(&(to - peak)))
        };
        let mut peaks = roots(inside, &shape, *x);
        peaks.retain(|peak| within(peak));
        match &peaks[..] {
            [peak] => {
                let order =
                    shape.as_part().factors.iter().map(|(_, q)| *q).max().unwrap_or(1.into());
                let size =
                    Term::product(num_traits::one(), self.domain().abs(&rate).as_part().factors);
                let scale = self.domain().power(&size, &Term::constant(rational(-order.recip())));
                self.rescale(0.3, opened, peak, &scale);
            }
            [first, second, ..] => {
                let between = (first + second) * Term::int(2).raised(-1);
                self.offer(0.3, Step::Cut { atom: *index, at: self.hint(&between) });
            }
            [] => {}
        }
    }

    /// Puts shift + scale · u for x. A sum that is zero at the shift is written as its lowest term times the rest.
    fn rescale(
        &mut self,
        weight: f64,
        Opened { x, body, index, .. }: &Opened,
        shift: &Term,
        scale: &Term,
    ) {
        let mut domain = self.domain().clone();
        domain.fresh(false);
        let mut values = vec![(Atom::Variable(*x), shift + scale * Term::variable(*x))];
        let mut factors = BTreeSet::new();
        body.collect_factors(&mut factors);
        for (atom, _) in factors
            .into_iter()
            .filter(|(atom, _)| matches!(atom, Atom::Base(_)) && atom.mentions(*x))
        {
            let Ok(moved) = domain.rebuild(&atom.term(), &values[..1], true) else { return };
            let degree = |part: &&Part| {
                part.factors.iter().find(|(own, _)| *own == Atom::Variable(*x)).map(|f| f.1)
            };
            if let Some(lowest) =
                moved.parts().iter().min_by_key(degree).filter(|lowest| degree(lowest).is_some())
            {
                values.push((atom, lowest.term() * moved.times_each(&lowest.inverse())));
            }
        }
        let Ok(body) = domain.rebuild(body, &values, scale.as_constant().is_some()) else { return };
        self.offer(
            weight,
            Step::Rescale {
                atom: *index,
                shift: self.hint(shift),
                scale: self.hint(scale),
                body: self.hint(&body),
            },
        );
    }
}

/// The power, the rate and the degree, if the body is x^power · exp(−rate · x^degree), and Γ is known there.
pub(super) fn gamma_form(domain: &Domain, body: &Term, x: usize) -> Option<[Term; 3]> {
    let (variable, mut power, mut decay) = (Term::variable(x), Term::int(0), None);
    let degree = |shape: &Term| match shape.as_part().factors[..] {
        [(Atom::Variable(_), q)] => Some::<Exponent>(q),
        _ => None,
    };
    for (atom, q) in
        body.as_part().factors.into_iter().filter(|(atom, _)| atom.shape().variables & bit(x) != 0)
    {
        match atom {
            Atom::Variable(_) => power = power + Term::constant(rational(q)),
            Atom::Power(base, n) if base == variable => power = power + n,
            Atom::Exp(t) => {
                for (shape, multiple) in
                    collect(&t, x).into_iter().filter(|(shape, _)| shape.mentions(x))
                {
                    if shape == Atom::Log(variable.clone()).term() {
                        power = power + multiple;
                    } else if decay.replace((-&multiple, degree(&shape)?)).is_some() {
                        return None;
                    }
                }
            }
            _ => return None,
        }
    }
    let (rate, degree) = decay?;
    let doubled = (&power + Term::int(1)).scale(&rational(degree.recip() * 2));
    domain.is_integer(&doubled).then(|| [power, rate, Term::constant(rational(degree))])
}
