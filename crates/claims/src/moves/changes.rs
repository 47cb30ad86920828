//! Changes of variable.

use num_integer::Integer;

use super::Site;
use crate::guess::{Approx, Program};
use crate::spell::Writer;
use orthant_checker::certificate::claim::Step;
use orthant_checker::claim::kernel::{Atom, Exponent, Term};

fn change(variable: usize, new: &Term, old: &Term) -> Step {
    let writer = Writer::default();
    Step::Change { variable, new: writer.postfix(new), old: writer.postfix(old) }
}

impl Site {
    pub(super) fn changes(&mut self) {
        if self.term.shape().height > 0 {
            return;
        }
        let unordered = self.order_variables();
        self.shift(unordered);
        self.use_symmetry();
        for x in self.variables.clone() {
            let (variable, domain) = (Term::variable(x), self.domain().clone());
            let own = self.factors.iter().filter(|(atom, _)| *atom == Atom::Variable(x));
            let degree = own.fold(
                1,
                |degree, (_, q)| if degree > 100 { degree } else { degree.lcm(q.denom()) },
            );
            if (2..=12).contains(&degree) {
                self.offer(
                    2.0,
                    change(x, &variable.raised(Exponent::new(1, degree)), &variable.raised(degree)),
                );
            }
            let range = domain.range(&variable).interval;
            if range.is_positive() && !range.is_bounded() && self.term.derivative(x).is_some() {
                self.offer(
                    2.0 * self.variables.len() as f64,
                    change(x, &variable.raised(-1), &variable.raised(-1)),
                );
            }
        }
    }

    /// Whether the term is a rational function of its variables, without denominators if `whole`.
    pub(super) fn is_rational(&self, whole: bool) -> bool {
        self.factors.iter().all(|(atom, q)| {
            atom.shape().variables == 0
                || (q.is_integer()
                    && (!whole || *q > 0.into())
                    && matches!(atom, Atom::Variable(_) | Atom::Base(_)))
        })
    }

    /// Measures each variable from its bound, after which a polynomial may have no negative part.
    fn shift(&mut self, early: bool) {
        let mut shifts = Vec::new();
        for x in self.variables.clone() {
            let (variable, [low, high]) =
                (Term::variable(x), [false, true].map(|upper| self.bounds(x, upper)));
            let (low, high) = (low.into_iter().next(), high.into_iter().next());
            if let (Some(low), Some(high)) = (&low, &high)
                && low.shape().variables != 0
                && self.domain().positive(&(high - low))
            {
                let width = high - low;
                match width.as_constant() {
                    Some(_) if self.domain().integer[x] && !self.domain().is_integer(low) => {}
                    Some(_) => self.offer(0.6, change(x, &(&variable - low), &(&variable + low))),
                    None => self.offer(
                        3.0,
                        change(
                            x,
                            &((&variable - low) * width.raised(-1)),
                            &(low + &variable * width),
                        ),
                    ),
                }
            }
            match (low, high) {
                (Some(low), _) if !low.is_zero() => shifts.push((
                    x,
                    low.clone(),
                    change(x, &(&variable - &low), &(&variable + low)),
                )),
                (None, Some(high)) => shifts.push((
                    x,
                    high.clone(),
                    change(x, &(&high - &variable), &(high - variable)),
                )),
                _ => {}
            }
        }
        if !self.is_rational(true) {
            return;
        }
        // A variable is shifted before those that its bound mentions.
        let mut steps = Vec::new();
        while let Some(next) =
            shifts.iter().position(|(x, ..)| shifts.iter().all(|(_, bound, _)| !bound.mentions(*x)))
        {
            steps.push(shifts.remove(next).2);
        }
        if !steps.is_empty() {
            self.offer_all(
                if early {
                    4.0
                } else if self.variables.len() > 1 {
                    0.3
                } else {
                    1.5
                },
                steps,
            );
        }
    }

    /// Whether moving the variables by `map` seems to multiply the term by one number.
    fn scales_under(&self, map: impl Fn(usize, Approx) -> Approx) -> bool {
        let program = Program::new(&self.term);
        let clear = self
            .points
            .iter()
            .zip(&self.margins)
            .filter(|(_, margin)| margin.is_positive() && margin.log2() > -20.0);
        let ratios = clear.take(12).map(|(point, _)| {
            let moved: Vec<Approx> =
                point.values.iter().enumerate().map(|(x, value)| map(x, *value)).collect();
            program.at(&moved, self.domain()) / program.at(&point.values, self.domain())
        });
        let ratios: Vec<Approx> = ratios.filter(|ratio| ratio.is_known()).collect();
        ratios.len() > 5 && ratios.iter().all(|ratio| !(*ratio - ratios[0]).has_sign())
    }

    fn use_symmetry(&mut self) {
        let variables = self.variables.clone();
        let (Some((&last, others)), 2..) = (variables.split_last(), variables.len()) else {
            return;
        };
        let each = |others: &[usize], step: &dyn Fn(usize, Term) -> Step| {
            others.iter().map(|x| step(*x, Term::variable(*x))).collect()
        };
        if self.scales_under(|_, value| value + Approx::ONE) {
            let y = Term::variable(last);
            self.offer_all(0.5, each(others, &|x, own| change(x, &(&own - &y), &(own + &y))));
        }
        let mut groups = vec![variables.clone()];
        if variables.len() == 3 {
            groups.extend((0..3).map(|skip| [&variables[..skip], &variables[skip + 1..]].concat()));
        }
        let doubled = |group: &Vec<usize>| {
            self.scales_under(|x, value| if group.contains(&x) { value + value } else { value })
        };
        if let Some(mut group) = groups.into_iter().find(doubled) {
            match group.iter().rposition(|y| self.domain().positive(&Term::variable(*y))) {
                Some(unit) => {
                    let y = Term::variable(group.remove(unit));
                    self.offer_all(
                        if group.len() > 1 && self.is_rational(false) {
                            3.0
                        } else {
                            0.4 * group.len() as f64
                        },
                        each(&group, &|x, own| change(x, &(&own * y.raised(-1)), &(own * &y))),
                    );
                }
                None => self.split_by_sign(1.5, &Term::variable(group[0])),
            }
        }
        let y = Term::variable(last);
        if let [x] = *others
            && self.domain().positive(&y)
            && self.scales_under(|own, value| value * if own == x { 2.0 } else { 0.5 }.into())
        {
            let own = Term::variable(x);
            self.offer(0.5, change(x, &(&own * &y), &(own * y.raised(-1))));
        }
    }

    /// Where the term is zero on the diagonal, it helps to know the order of the variables. Whether that
    /// is still open.
    fn order_variables(&mut self) -> bool {
        let program = Program::new(&self.term);
        let level = [0.3, 1.0, 2.5].map(|value| {
            program.at(&vec![value.into(); self.domain().integer.len()], self.domain())
        });
        let zeros = level.iter().filter(|value| value.is_known() && !value.has_sign()).count();
        let variables = || self.variables.iter().map(|x| Term::variable(*x));
        let mut gaps =
            variables().enumerate().flat_map(|(i, x)| variables().skip(i + 1).map(move |y| &x - y));
        let unordered = |gap: &Term| !self.seems_nonnegative(gap) && !self.seems_nonnegative(&-gap);
        let gap = (zeros > 0 && self.variables.len() <= 4).then(|| gaps.find(unordered)).flatten();
        drop(gaps);
        let weight = if zeros == level.len() && self.is_rational(true) { 0.2 } else { 1.0 };
        gap.map(|gap| self.split(weight, &gap)).is_some()
    }
}
