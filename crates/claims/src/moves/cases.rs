//! Moves that fix a variable, or take apart what is not smooth.

use num_traits::{One, ToPrimitive};

use super::{Move, Site, Tactic};
use crate::guess::{Approx, Point, Program, roots};
use orthant_checker::certificate::claim::Step;
use orthant_checker::claim::kernel::{Atom, Goal, Term};

/// The most values of an integer that are taken one by one.
const MAX_CASES: f64 = 100_000.0;
/// The most remainders that an integer is taken by.
const MAX_DIVISOR: u32 = 60;

impl Site {
    /// Offers to replace a variable that the domain fixes. Whether nothing else is worth trying.
    pub(super) fn replace_fixed(&mut self) -> bool {
        let domain = self.domain().clone();
        for x in self.variables.clone() {
            let range = domain.range(&Term::variable(x)).interval;
            if let Some(value) = range.lo().to_rational().filter(|_| range.lo() == range.hi()) {
                self.offer(1.0, Step::Replace { variable: x, value: value.to_string() });
                return true;
            }
        }
        let mut options = Vec::new();
        for equation in
            domain.hypotheses.iter().map(|h| &h.term).filter(|h| domain.nonnegative(&-*h))
        {
            for x in self.variables.iter().copied().filter(|x| equation.mentions(*x)) {
                let plain =
                    equation.linear_coefficient(x).is_some_and(|c| c.as_constant().is_some());
                for root in roots(&domain, equation, x) {
                    let loses_integrality = domain.integer[x]
                        && !domain.is_integer(&root)
                        && root.shape().variables != 0;
                    options.push((loses_integrality, !plain, std::cmp::Reverse(x), root));
                }
            }
        }
        options.sort();
        options.dedup();
        for (loses_integrality, curved, std::cmp::Reverse(x), root) in options.into_iter().take(4) {
            let gap = Term::variable(x) - &root;
            if self.values(&gap).iter().any(|value| value.has_sign()) {
                self.split(0.5, &Term::variable(x));
                continue;
            }
            if !curved && !loses_integrality {
                self.moves.clear();
            }
            self.offer(
                if loses_integrality || (curved && !self.margins.iter().any(|m| m.has_sign())) {
                    2.0
                } else {
                    0.3
                },
                Step::Replace { variable: x, value: self.hint(&root) },
            );
            if !curved && !loses_integrality {
                return true;
            }
        }
        false
    }

    /// A domain in which no point was found may be empty.
    pub(super) fn contradict(&mut self) {
        for index in (0..self.domain().hypotheses.len()).rev().take(if self.points.is_empty() {
            6
        } else {
            0
        }) {
            self.offer(0.5, Step::Contradict(index));
        }
    }

    pub(super) fn cases(&mut self) {
        let (domain, mut atoms) = (self.domain().clone(), self.writer.atoms.clone());
        let own = self.atoms();
        atoms.sort_by_key(|atom| (!own.contains(atom), atom.shape().size));
        let enclosed = self.variables.is_empty() && self.term.shape().height > 0;
        let mut weight = if enclosed { 4.0 } else { 0.4 };
        for atom in &atoms {
            let before = self.moves.len();
            match atom {
                Atom::Abs(t) => self.split(weight, t),
                Atom::Floor(t) => {
                    self.divide(weight / 2.0, t);
                    self.offer(weight, Step::Name(self.index(atom)));
                }
                Atom::Power(base, n) if *base == Term::int(-1) => {
                    self.divide(weight, &(n * Term::int(2).raised(-1)))
                }
                Atom::Power(base, power) => {
                    self.split_by_sign(weight, if base.is_zero() { power } else { base })
                }
                Atom::Binom(_, k) if !domain.nonnegative(k) => self.split(weight, k),
                Atom::Binom(n, k) => self.split(weight, &(n - k)),
                Atom::Factorial(n) if !domain.positive(n) => self.split(weight, &-n),
                _ => {}
            }
            if self.moves.len() > before {
                weight *= 6.0;
            }
            if weight > 10.0 {
                break;
            }
        }
        self.apply_stirling();
        for x in self.variables.clone().into_iter().filter(|x| domain.integer[*x]) {
            self.integer_cases(x, &own);
        }
    }

    /// Takes an integer variable of a polynomial by its remainders, which makes the fractions in it constant.
    fn divide(&mut self, weight: f64, term: &Term) {
        let Ok(term) = self.domain().expand(term) else { return };
        for part in term.parts().iter().filter(|part| !part.coefficient.is_integer()) {
            let monomial = Term::product(One::one(), part.factors.clone());
            let by = part
                .coefficient
                .denom()
                .to_u32()
                .filter(|by| *by <= MAX_DIVISOR && self.domain().is_integer(&monomial));
            let wide = |x: &usize| {
                monomial.mentions(*x)
                    && !self.domain().range(&Term::variable(*x)).interval.is_bounded()
            };
            if let (Some(by), Some(variable)) = (by, (0..self.domain().integer.len()).find(wide)) {
                return self.offer(weight, Step::Divide { variable, by });
            }
        }
    }

    /// Names the error of Stirling's formula for each factorial.
    fn apply_stirling(&mut self) {
        let (mut goal, mut steps) = (self.goal.clone(), Vec::new());
        let fit = |goal: &Goal, atom: &Atom| matches!(atom, Atom::Factorial(n) if goal.domain.positive(n));
        while let Some(step) = goal
            .atoms()
            .iter()
            .position(|atom| fit(&goal, atom))
            .filter(|_| steps.len() < 6)
            .map(Step::Name)
        {
            let Some(next) = goal.apply(&step).ok().and_then(|mut premises| premises.pop()) else {
                return;
            };
            goal = next;
            steps.push(step);
        }
        let complete =
            !goal.atoms().iter().any(|atom| matches!(atom, Atom::Factorial(_) | Atom::Binder(_)));
        if !steps.is_empty() {
            self.offer_all(if complete { 0.8 } else { 4.0 }, steps);
        }
    }

    /// Whether the term, or its size relative to its parts, seems to rise with x.
    fn seems_to_rise(&self, x: usize) -> bool {
        let (program, domain) = (Program::new(&self.term), self.domain());
        let identity = !self.margins.iter().any(|margin| margin.has_sign());
        [Program::at, Program::margin].into_iter().any(|measure| {
            let rise = |point: &Point| {
                let mut next = point.values.clone();
                next[x] = next[x] + Approx::ONE;
                measure(&program, &next, domain) - measure(&program, &point.values, domain)
            };
            let rises: Vec<Approx> = self.points.iter().map(rise).collect();
            !rises.iter().any(|rise| rise.is_negative())
                && (identity || rises.iter().any(|rise| rise.is_positive()))
        })
    }

    fn integer_cases(&mut self, x: usize, atoms: &[Atom]) {
        let (variable, smooth) = (Term::variable(x), self.term.derivative(x).is_some());
        let range = self.domain().range(&variable).interval;
        let count = Approx::from(range.spread().hi()).to_f64();
        if count < MAX_CASES {
            let weight = if count < 4.0 || !smooth { 0.2 } else { (count / 16.0).clamp(0.5, 6.0) };
            self.moves.push(Move { tactic: Tactic::Cover(Some(x)), weight });
        }
        if count < 40.0 {
            return;
        }
        let Some(from) =
            self.bounds(x, false).into_iter().find(|from| self.domain().is_integer(from))
        else {
            return self.split(3.0, &variable);
        };
        let recursive = |atom: &Atom| match atom {
            Atom::Binder(binder) => binder.discrete && !binder.body.mentions(x),
            other => matches!(other, Atom::Factorial(_)),
        };
        let inducted =
            self.domain().hypotheses.iter().any(|h| h.term.mentions(x) && h.term.shape().depth > 1);
        let growing = atoms
            .iter()
            .any(|atom| matches!(atom, Atom::Exp(_) | Atom::Power(..)) && atom.mentions(x));
        if !inducted && (growing || !smooth) && self.seems_to_rise(x) {
            let weight = if atoms.iter().any(|atom| atom.mentions(x) && recursive(atom)) {
                0.7
            } else {
                6.0
            };
            self.offer(weight, Step::Induct { variable: x, from: self.hint(&from) });
        }
        // The first few values often behave differently from the rest.
        let first = self.values_with(&self.term, x, &from);
        let tight = first.iter().any(|value| !value.has_sign());
        self.split(if tight { 2.0 } else { 6.0 }, &(&from - &variable));
        self.split(if smooth { 10.0 } else { 3.0 }, &(&from + Term::int(11) - &variable));
    }
}
