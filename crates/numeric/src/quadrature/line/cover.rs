//! Cuts a range into cells that are flat enough for a series and pieces too light to matter.
//!
//! The piece with the highest bound on p goes first, so the peak is known before anything is left out.

use std::collections::{BTreeMap, BTreeSet};
use std::f64::consts::LOG2_E;

use malachite::base::num::arithmetic::traits::{Abs, Ceiling, CeilingLogBase2, Reciprocal};
use malachite::base::num::basic::traits::{One, Zero};
use malachite::base::num::conversion::traits::SaturatingFrom;
use malachite::base::num::logic::traits::SignificantBits;

use crate::budget::{Limit, Meter};
use crate::number::{Float, Integer, Interval, Rational};
use crate::quadrature::cell::Cell;

/// Masses are relative to exp(`top`).
pub(super) struct Cover {
    /// An upper bound on p that is close to its maximum.
    pub top: Integer,
    /// The cells to integrate by series.
    pub cells: Vec<Cell>,
    /// For each j, the binary logarithm of a bound on ∫ |u|ʲ exp(p) over any one of the other pieces.
    left_out: Vec<i64>,
    /// The ends of all the pieces. There are at least as many as pieces left out.
    pub cuts: BTreeSet<Rational>,
    /// For each j, a guess at the binary logarithm of the whole of ∫ |u|ʲ exp(p).
    masses: Vec<f64>,
}

enum Piece {
    Finite(Cell),
    /// From the centre of the cell to infinity, on the side of its radius. It falls for good.
    Tail(Cell),
}

/// Pieces by their bound on p. The serial number keeps equal bounds apart.
struct Queue<'a> {
    p: &'a [Rational],
    pieces: BTreeMap<(Integer, u64), Piece>,
    serial: u64,
}

impl Queue<'_> {
    fn push(&mut self, piece: Piece, known: Option<&Integer>) {
        let own = match &piece {
            Piece::Finite(cell) => cell.ceiling(),
            Piece::Tail(cell) => cell.coefficient(0).ceiling(),
        };
        let ceiling = known.filter(|known| **known < own).cloned().unwrap_or(own);
        self.serial += 1;
        self.pieces.insert((ceiling, self.serial), piece);
    }

    /// Pushes the part of a half-line next to `start`, and returns where the rest begins.
    fn push_head(
        &mut self,
        start: &Rational,
        side: &Rational,
        known: Option<&Integer>,
    ) -> Rational {
        let end = start + side * start.abs().max(Rational::ONE);
        self.push(Piece::Finite(Cell::between(self.p, start, &end)), known);
        end
    }

    fn push_half_line(
        &mut self,
        mut start: Rational,
        side: Rational,
        known: Option<&Integer>,
        meter: &mut Meter,
    ) -> Result<(), Limit> {
        loop {
            let tail = Cell::new(self.p, start, side.clone());
            meter.spend(4 * cost(&tail))?;
            if tail.falls_for_good() {
                self.push(Piece::Tail(tail), known);
                return Ok(());
            }
            start = self.push_head(&tail.centre, &side, known);
        }
    }
}

/// The steps that one change of centre takes.
fn cost(cell: &Cell) -> u64 {
    let degree = cell.degree() as u64 + 1;
    degree * degree * (2 + degree * cell.centre.significant_bits() / 1024)
}

impl Cover {
    /// Leaves out only what is below 2^−`bits` of every absolute moment up to `highest_moment`.
    pub fn find(
        p: &[Rational],
        from: Option<&Rational>,
        to: Option<&Rational>,
        highest_moment: usize,
        bits: u64,
        meter: &mut Meter,
    ) -> Result<Self, Limit> {
        let mut queue = Queue { p, pieces: BTreeMap::new(), serial: 0 };
        if let Some((from, to)) = from.zip(to) {
            queue.push(Piece::Finite(Cell::between(p, from, to)), None);
        }
        for (limit, side) in [(from, -1), (to, 1)] {
            if limit.is_none() {
                let start = from.or(to).cloned().unwrap_or(Rational::ZERO);
                queue.push_half_line(start, side.into(), None, meter)?;
            }
        }
        let mut cover = Self {
            top: Integer::ZERO,
            cells: Vec::new(),
            left_out: vec![i64::MIN; highest_moment + 1],
            cuts: BTreeSet::new(),
            masses: vec![f64::NEG_INFINITY; highest_moment + 1],
        };
        while let Some(((ceiling, _), piece)) = queue.pieces.pop_last() {
            if cover.cells.is_empty() {
                cover.top.clone_from(&ceiling);
            } else if cover.leave_out(&piece, &ceiling, bits) {
                continue;
            }
            match piece {
                Piece::Finite(cell) if cell.variation() <= 16 + bits / 4 => cover.keep(cell),
                Piece::Finite(cell) => {
                    meter.spend(2 * cost(&cell))?;
                    for half in cell.halves() {
                        queue.push(Piece::Finite(half), Some(&ceiling));
                    }
                }
                Piece::Tail(Cell { centre, radius: side, .. }) => {
                    let rest = queue.push_head(&centre, &side, Some(&ceiling));
                    queue.push_half_line(rest, side, Some(&ceiling), meter)?;
                }
            }
        }

        Ok(cover)
    }

    /// A bound on ∫ |u|ʲ exp(p) outside the cells.
    pub fn left_out(&self, j: usize) -> Float {
        let pieces = i64::from(self.cuts.len().next_power_of_two().ilog2());
        Float::ONE << (self.left_out[j].max(-(1 << 29)) + pieces)
    }

    /// The bits of exp(p − p(centre)) that matter on a cell where p(centre) − `top` is `height`.
    pub fn bits_needed(&self, cell: &Cell, height: &Rational, bits: u64) -> u64 {
        let mass = Interval::from(height).mid() * LOG2_E + log2(&cell.radius) + 1.0;
        let reach = log2(&cell.reach());
        let shares = (0..).zip(&self.masses).map(|(j, all)| mass + f64::from(j) * reach - all);
        (bits as f64 + shares.fold(f64::MIN, f64::max)).ceil() as u64
    }

    /// Adds a cell, and guesses its masses from a few points.
    fn keep(&mut self, cell: Cell) {
        let near = |x: Rational| Interval::from(&x).mid();
        let mut form: Vec<_> = (0..=cell.degree()).map(|k| near(cell.coefficient(k))).collect();
        form[0] = near(cell.coefficient(0) - Rational::from(&self.top));
        let steepness: f64 = form[1..].iter().map(|c| c.abs()).sum();
        let width = log2(&cell.radius) - (1.0 + steepness).log2();
        let reach = cell.reach();
        let (centre, radius) = (near(&cell.centre / &reach), near(&cell.radius / &reach));
        for s in (-8..=8).map(|i| f64::from(i) / 8.0) {
            let mut mass = form.iter().rfold(0.0, |sum, c| sum * s + c) * LOG2_E + width;
            let distance = (centre + radius * s).abs().log2() + log2(&reach);
            for all in &mut self.masses {
                *all = all.max(mass);
                mass += distance;
            }
        }
        self.cuts.extend([cell.start(), cell.end()]);
        self.cells.push(cell);
    }

    /// Settles a piece by the bound exp(`ceiling`)·width·reachʲ, if that is small enough.
    ///
    /// A tail from T with slope −g has ∫ (|T| + s)ʲ e^(−gs) ds ≤ (|T| + j/g)ʲ/g.
    fn leave_out(&mut self, piece: &Piece, ceiling: &Integer, bits: u64) -> bool {
        let (width, reach) = match piece {
            Piece::Finite(cell) => (&cell.radius << 1u32, cell.reach()),
            Piece::Tail(cell) => {
                let width = -cell.coefficient(1).reciprocal();
                let reach = (&cell.centre).abs() + &width * Rational::from(self.masses.len());
                (width, reach)
            }
        };
        // The depth is not negative, as ceilings only fall, and 1.44 < log₂ e.
        let depth = i64::from(i32::saturating_from(&(&self.top - ceiling))) * 144 / 100;
        let (mass, reach) = (width.ceiling_log_base_2() - depth, reach.ceiling_log_base_2());
        let bounds = (0..).map(|j| mass + j * reach);
        if bounds.clone().zip(&self.masses).any(|(bound, all)| bound as f64 > all - bits as f64) {
            return false;
        }
        for (most, bound) in self.left_out.iter_mut().zip(bounds) {
            *most = bound.max(*most);
        }
        if let Piece::Finite(cell) = piece {
            self.cuts.extend([cell.start(), cell.end()]);
        }
        true
    }
}

fn log2(x: &Rational) -> f64 {
    x.approx_log() * LOG2_E
}
