//! Moves that follow the slope in one variable, and the cuts that give the slope one sign.

use super::{Move, Site, Tactic};
use crate::cover::middle;
use crate::guess::{Approx, Program, roots};
use orthant_checker::certificate::claim::{End, Step};
use orthant_checker::claim::kernel::{Atom, Term};

/// The largest term whose derivatives are looked at.
const MAX_SIZE: usize = 3_000;

impl Site {
    pub(super) fn calculus(&mut self) {
        let mut monotone = Vec::new();
        let thin = self.domain().hypotheses.iter().any(|h| self.domain().nonnegative(&-&h.term));
        let mut troubled = self.margins.iter().any(|margin| !margin.has_sign());
        for x in self.variables.clone() {
            let bounds = [false, true].map(|upper| self.bounds(x, upper));
            let hard = bounds.each_ref().map(|bounds| {
                bounds.first().is_none_or(|end| {
                    self.values_with(&self.term, x, end).iter().any(|value| !value.has_sign())
                })
            });
            troubled |= hard.contains(&true);
            let Some(slope) =
                self.term.derivative(x).filter(|_| self.term.shape().size <= MAX_SIZE)
            else {
                self.bisect_parameter(x);
                continue;
            };
            let slopes = self.values(&slope);
            match [Approx::is_negative, Approx::is_positive]
                .map(|signed| slopes.iter().copied().any(signed))
            {
                [true, true] => {
                    troubled |= self.cut_at_turns(x, &slope, &slopes);
                    self.concave(x, &slope, &bounds);
                    for upper in [false, true].into_iter().filter(|upper| hard[usize::from(*upper)])
                    {
                        self.cut_off_end(x, upper, bounds[usize::from(upper)].first(), &slopes);
                    }
                }
                [upper, _] => monotone.push((x, upper, slope, bounds[usize::from(upper)].clone())),
            }
            for upper in
                [false, true].into_iter().filter(|upper| bounds[usize::from(*upper)].is_empty())
            {
                self.dominate(x, upper);
            }
        }
        let evident = |site: &Self, upper: bool, slope: &Term| {
            site.domain().nonnegative(&if upper { -slope } else { slope.clone() })
        };
        monotone.sort_by_cached_key(|(x, upper, slope, _)| {
            (!evident(self, *upper, slope), slope.shape().size, usize::MAX - x)
        });
        let mut weight = 0.5;
        for (x, upper, slope, bounds) in monotone.into_iter().take(4) {
            // An end at which the slope is zero was made for this.
            let level = |end: &Term| {
                self.values_with(&slope, x, end)
                    .iter()
                    .all(|value| value.is_known() && !value.has_sign())
            };
            let weight_here = match bounds.first().is_some_and(level) {
                true => 0.2,
                false if evident(self, upper, &slope) => weight / 2.0,
                false => weight,
            };
            self.push_to_end(weight_here, x, upper, &bounds);
            weight *= 2.5;
        }
        if !self.variables.is_empty() && self.term.shape().height == 0 {
            let weight = if troubled {
                4.0
            } else if thin {
                1.0
            } else {
                0.2 * self.variables.len() as f64
            };
            self.moves.push(Move { tactic: Tactic::Cover(None), weight });
        }
    }

    fn push_to_end(&mut self, mut weight: f64, x: usize, upper: bool, bounds: &[Term]) {
        let monotone = |at, open, strictly| Step::Monotone {
            variable: x,
            end: End { upper, at },
            open,
            strictly,
        };
        for end in bounds {
            let values = self.values_with(&self.term, x, end);
            let open = values.iter().filter(|value| !value.is_known()).count() * 2 > values.len();
            let clear = values.iter().all(|value| value.is_positive());
            let at = Some(self.hint(end));
            if self.strict && !clear {
                self.offer(weight, monotone(at.clone(), open, true));
            }
            self.offer(weight, monotone(at, open, false));
            weight *= 2.0;
        }
        match bounds {
            [first, second, ..] => self.split(2.0 * weight, &(first - second)),
            // A bound that is very far away is harder to reach than infinity.
            [only]
                if only.shape().variables == 0
                    && !self.values(only).iter().any(|end| end.log2() > 12.0) => {}
            _ => {
                self.offer(2.0 * weight, monotone(None, true, false));
                if self.strict {
                    self.offer(2.0 * weight, monotone(None, true, true));
                }
            }
        }
    }

    /// The pairs of a value of x and the slope there, from the lowest x up.
    fn along(&self, x: usize, slopes: &[Approx]) -> Vec<(Approx, Approx)> {
        let pairs = self.points.iter().map(|point| point.values[x]).zip(slopes.iter().copied());
        let mut pairs: Vec<_> = pairs.filter(|(_, slope)| slope.has_sign()).collect();
        pairs.sort_by(|a, b| a.0.order(&b.0));
        pairs
    }

    /// Cuts where the slope is zero. Whether the term seems to be zero at such a place.
    fn cut_at_turns(&mut self, x: usize, slope: &Term, slopes: &[Approx]) -> bool {
        if !slope.mentions(x) {
            self.split(0.8, slope);
            return false;
        }
        let (variable, mut turns) = (Term::variable(x), roots(self.domain(), slope, x));
        let guessed = turns.len();
        if self.variables.len() == 1 {
            turns.extend(self.minima(x, slope, slopes));
        } else {
            turns.extend(self.variables.iter().filter(|y| **y < x).map(|y| Term::variable(*y)));
            turns.extend([0, 1].map(Term::int));
        }
        let mut tight = false;
        for (index, turn) in turns.into_iter().enumerate().take(10) {
            let gaps = self.values(&(&variable - &turn));
            let inside = gaps.iter().any(|gap| gap.is_positive())
                && gaps.iter().any(|gap| gap.is_negative());
            let zero = inside
                && self.values_with(&self.term, x, &turn).iter().all(|value| !value.has_sign());
            tight |= zero;
            if !(zero || inside && index < guessed) {
                continue;
            }
            let valley = gaps.iter().zip(slopes).all(|(gap, slope)| !(*gap * *slope).is_negative());
            let weight = match (valley, zero) {
                (true, _) => 0.2 + 0.02 * turn.shape().size as f64,
                (_, true) => 0.3,
                _ if self.variables.len() == 1 => 1.0,
                _ => 1.0 + 0.2 * turn.shape().size as f64,
            };
            match gaps.iter().filter(|gap| !gap.is_known()).count() {
                0 => self.split(weight, &(&variable - &turn)),
                _ => self.define(2.0 * weight, &turn, &(&variable - &turn)),
            }
        }
        tight
    }

    /// Splits on the sign of a base or a denominator of `turn`, or if there is none, on `gap`.
    fn define(&mut self, weight: f64, turn: &Term, gap: &Term) {
        let mut factors = Default::default();
        turn.collect_factors(&mut factors);
        let doubtful = factors.iter().find_map(|(atom, q)| match atom {
            Atom::Log(t) if !self.domain().positive(t) => Some(t.clone()),
            _ if *q < 0.into() && !self.domain().range(&atom.term()).nonzero => Some(atom.term()),
            _ => (!q.is_integer() && !self.domain().nonnegative(&atom.term())).then(|| atom.term()),
        });
        match doubtful {
            Some(base) => self.split_by_sign(weight, &base),
            None => self.split(weight, gap),
        }
    }

    /// Simple fractions close to the local minima of a term in one variable.
    fn minima(&self, x: usize, slope: &Term, slopes: &[Approx]) -> Vec<Term> {
        let (program, along) = (Program::new(slope), self.along(x, slopes));
        let Some(mut values) = self.points.first().map(|point| point.values.clone()) else {
            return Vec::new();
        };
        let mut edge = |mut signed: Approx, mut other: Approx, sign: fn(Approx) -> bool| {
            for _ in 0..40 {
                values[x] = ((signed + other) * 0.5.into()).middle();
                *(if sign(program.at(&values, self.domain())) {
                    &mut signed
                } else {
                    &mut other
                }) = values[x];
            }
            signed
        };
        let turns =
            along.windows(2).filter(|pair| pair[0].1.is_negative() && pair[1].1.is_positive());
        let simplest = |pair: &[(Approx, Approx)]| {
            edge(pair[0].0, pair[1].0, Approx::is_negative).simplest_up_to(edge(
                pair[1].0,
                pair[0].0,
                Approx::is_positive,
            ))
        };
        turns.take(4).map(simplest).collect()
    }

    /// Cuts off a stretch at a hard end, on which the slope seems to have one sign.
    fn cut_off_end(&mut self, x: usize, upper: bool, end: Option<&Term>, slopes: &[Approx]) {
        let mut along = self.along(x, slopes);
        if upper {
            along.reverse();
        }
        let run = along
            .iter()
            .take_while(|(_, slope)| slope.is_positive() == along[0].1.is_positive())
            .count();
        let weight = if self.variables.len() == 1 { 0.8 } else { 4.0 };
        match end.map(|end| (end, self.values(end))) {
            None => self.cut_beyond(weight, x, upper, along[run - 1].0, along[run].0),
            Some((end, values)) if end.shape().variables == 0 => {
                let reach = along[run - 1].0 - values[0];
                let [near, far] = [0.3, 0.7].map(|share| values[0] + reach * share.into());
                let cut = if upper { far.simplest_up_to(near) } else { near.simplest_up_to(far) };
                self.split(weight, &(Term::variable(x) - cut));
            }
            Some(_) => {}
        }
    }

    /// Cuts a little further out than `bad`, the outermost sample that stands in the way.
    fn cut_beyond(&mut self, weight: f64, x: usize, upper: bool, good: Approx, bad: Approx) {
        let sign = Approx::from(if upper { 1.0 } else { -1.0 });
        let (good, bad) = (good * sign, bad * sign);
        let start =
            if good.log2() > 2.0 * bad.log2().max(8.0) { bad * bad + 256.0.into() } else { good };
        if self.variables.len() > 1 && start.log2() > 20.0 {
            return;
        }
        let room = start.abs() * 0.5.into() + 0.5.into();
        let cut = (start + room * 0.5.into()).simplest_up_to(start + room * 2.0.into());
        self.split(weight, &(Term::variable(x) - if upper { cut } else { -&cut }));
    }

    /// Divides by the part that is the largest far out, or cuts where it starts to outweigh the rest.
    fn dominate(&mut self, x: usize, upper: bool) {
        let program = Program::new(&self.term);
        let rows = self
            .points
            .iter()
            .map(|point| (point.values[x], program.parts_at(&point.values, self.domain())));
        let mut rows: Vec<_> =
            rows.filter(|(_, parts)| parts.iter().all(|part| part.has_sign())).collect();
        rows.sort_by(|a, b| if upper { b.0.order(&a.0) } else { a.0.order(&b.0) });
        let Some((_, far)) =
            rows.first().filter(|(_, far)| far.len() > 1 && self.variables.len() < 3)
        else {
            return;
        };
        let Some(leader) = (0..far.len()).max_by(|a, b| far[*a].order(&far[*b])) else { return };
        let leads = |parts: &[Approx]| {
            let against: Approx = parts.iter().copied().filter(|part| part.is_negative()).sum();
            (parts[leader] * 0.9.into() + against).is_positive()
        };
        match rows.iter().take_while(|(_, parts)| leads(parts)).count() {
            run if run == rows.len() => {
                self.offer(2.0, Step::Factor(self.hint(&self.term.parts()[leader].term())))
            }
            0..3 => {}
            run => self.cut_beyond(
                2.0 * self.variables.len() as f64,
                x,
                upper,
                rows[run - 1].0,
                rows[run].0,
            ),
        }
    }

    fn concave(&mut self, x: usize, slope: &Term, [low, high]: &[Vec<Term>; 2]) {
        if let (Some(low), Some(high), Some(bend)) =
            (low.first(), high.first(), slope.derivative(x))
            && self.seems_nonnegative(&-&bend)
        {
            self.offer(
                0.5,
                Step::Concave { variable: x, low: self.hint(low), high: self.hint(high) },
            );
        }
    }

    /// Halves the range of a real parameter of an integral or a sum.
    fn bisect_parameter(&mut self, x: usize) {
        if self.term.shape().height > 0 && !self.domain().integer[x] {
            let cut = middle(&self.domain().range(&Term::variable(x)).interval, false);
            self.split(2.0, &(Term::variable(x) - Term::constant(cut)));
        }
    }
}
