//! Draws from exp(p) on a line, by rejection from a table of boxes of equal area.
//!
//! The boxes are stacked over narrow strips until they cover the graph. Most lie wholly under it, and
//! a point in one of those needs no test.

use rand::{Rng, RngExt};

use super::cover::Cover;
use super::{IntegralError, check_range};
use crate::budget::{Budget, Limit};
use crate::number::{Enclosure, Interval, Rational};
use crate::quadrature::cell::Cell;

const STRIPS: usize = 192;
const BOX_BITS: u32 = 14;
const BOXES: usize = 1 << BOX_BITS;

/// What is left out is about 2^−this of the mass.
const DEPTH_BITS: u64 = 72;

pub struct LineSampler {
    /// The strip of each box. The first `sure` boxes lie under the graph; any past the end are empty.
    boxes: Vec<u8>,
    sure: usize,
    /// The start and the width of each strip.
    spans: [(f64, f64); 256],
    caps: Vec<Cap>,
    total_variation: f64,
}

/// The boxes of a strip that the graph may cross.
struct Cap {
    /// The coefficients of p, less a constant, with the strip as [−1, 1].
    form: Vec<f64>,
    from: f64,
    height: f64,
}

struct Strip {
    cell: Cell,
    form: Vec<Interval>,
    width: Interval,
    /// Encloses the strip's width times the density, everywhere on it.
    mass: Interval,
}

impl LineSampler {
    pub fn new(
        p: &[Rational],
        from: Option<&Rational>,
        to: Option<&Rational>,
        budget: &Budget,
    ) -> Result<Self, IntegralError> {
        check_range(p, from, to)?;
        let cover = Cover::find(p, from, to, 0, DEPTH_BITS, &mut budget.meter())?;
        let unit = cover.cells[0].radius.clone();
        let strip = |cell: Cell| {
            let (form, width) = (cell.form(&cover.top), Interval::from(&(&cell.radius / &unit)));
            let swing: Interval = form[1..].iter().map(|c| c.abs()).sum();
            Strip { mass: form[0].widen(swing.hi()).exp() * width, cell, form, width }
        };
        let mut strips: Vec<_> = cover.cells.iter().cloned().map(strip).collect();
        // The table has room for a few peaks.
        if strips.len() > STRIPS {
            return Err(Limit::Memory.into());
        }
        while strips.len() < STRIPS {
            let doubt = |index: &usize| strips[*index].mass.width();
            let worst = (0..strips.len()).max_by(|a, b| doubt(a).total_cmp(&doubt(b))).unwrap_or(0);
            let halves = strips.swap_remove(worst).cell.halves();
            strips.extend(halves.map(strip));
        }

        let mass: Interval = strips.iter().map(|strip| strip.mass).sum();
        let unit_width = Enclosure::exact(unit << 1u32, 64);
        let left_out = Enclosure::new(cover.left_out(0), cover.left_out(0), 64) / unit_width;
        let area = mass.hi() / (BOXES - STRIPS - 1) as f64;
        let (mut boxes, mut crossed) = (Vec::new(), Vec::new());
        let (mut spans, mut caps) = ([(0.0, 0.0); 256], Vec::new());
        for (index, Strip { cell, form, width, mass }) in (0..).zip(strips) {
            let (under, all) = ((mass.lo() / area).floor(), (mass.hi() / area).ceil());
            boxes.extend(std::iter::repeat_n(index, under as usize));
            crossed.extend(std::iter::repeat_n(index, (all - under) as usize));
            let near = |x| Interval::from(&x).mid();
            spans[usize::from(index)] = (near(cell.start()), 2.0 * near(cell.radius));
            let (form, height) =
                (form.into_iter().map(Interval::mid).collect(), area / width.mid());
            caps.push(Cap { form, from: under * height, height: (all - under) * height });
        }
        let sure = boxes.len();
        boxes.extend(crossed);
        Ok(Self { boxes, sure, spans, caps, total_variation: (left_out.to_interval() / mass).hi() })
    }

    /// A bound on the share of the mass that is never drawn.
    pub fn total_variation(&self) -> f64 {
        self.total_variation
    }

    #[inline]
    pub fn draw(&self, random: &mut impl Rng) -> f64 {
        loop {
            let bits = random.next_u64();
            let chosen = bits as usize % BOXES;
            let along = (bits >> BOX_BITS) as i64 as f64 / (1u64 << (64 - BOX_BITS)) as f64;
            let Some(&strip) = self.boxes.get(chosen) else { continue };
            if chosen < self.sure || self.caps[usize::from(strip)].is_under(along, random.random())
            {
                let (start, width) = self.spans[usize::from(strip)];
                return start + width * along;
            }
        }
    }
}

impl Cap {
    /// Whether the point of the cap at these shares of its width and height is under the graph.
    #[cold]
    fn is_under(&self, along: f64, up: f64) -> bool {
        let s = 2.0 * along - 1.0;
        self.from + up * self.height < self.form.iter().rfold(0.0, |sum, c| sum * s + c).exp()
    }
}
