//! Points of a domain: its corners, its landmarks, and points of every size.

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::approx::Approx;
use super::program::Program;
use super::roots::roots;
use crate::{goals, work};
use orthant_checker::claim::kernel::{Domain, Term, bit};

/// Any fixed seed will do. It makes a claim get the same points, and so the same proof, in every run.
const SEED: u64 = 1;
/// The draws for each point that is wanted, since some fall outside the domain.
const DRAWS_PER_POINT: usize = 5;
/// In one of so many draws all the variables are of one size, which is where their parts compete.
const SHARED_SIZE_PERIOD: usize = 6;
/// log₂ of the largest error, relative to its parts, with which a hypothesis counts as zero.
const MAX_BLUR: f64 = -8.0;
/// The largest log₂ of log₂ of a size that is drawn: to guide a proof, and to find a counterexample.
const REACH: f64 = 14.0;
const REACH_FOR_COUNTEREXAMPLES: f64 = 30.0;
/// The reach that stands for drawing no extreme sizes at all.
const NO_REACH: f64 = 0.0;
/// The share of the coordinates that lie at or near a mark, if there is one.
const SHARE_AT_MARKS: f64 = 0.25;
/// The percentage of those that lie exactly at it, since a claim may fail there alone, or only beside it.
const PERCENT_EXACTLY_AT_MARK: u32 = 50;
/// The largest log₂ of the bits that a point near a mark shares with it.
const CLOSENESS: f64 = 8.0;
/// The percentage of the coordinates that lie at an end. Half as many are simple numbers.
const PERCENT_AT_ENDS: u32 = 30;
/// With one variable, the ends have surely been drawn after so many draws.
const DRAWS_FOR_ENDS: usize = 20;
/// The numbers at which equality is common, the commonest twice.
const SIMPLE: [f64; 10] = [0.0, 1.0, -1.0, 2.0, 0.5, 0.0, 1.0, 3.0, -2.0, -0.5];
/// Between two ends, one in so many coordinates crowds towards an end, where bounds are often tight.
/// As many lie at an ordinary distance from it, which a uniform draw from a wide range would miss.
const CROWDING_PERIOD: u32 = 5;
/// Beyond a single end, one in so many offsets is scaled by the end, so that a large end does not swamp it.
const RELATIVE_OFFSET_PERIOD: u32 = 3;

/// The percentiles at which the kinds of size end. Half are ordinary and a quarter moderate. The rest
/// are large, tiny or huge, since a claim often fails only far out.
const ORDINARY_UNTIL: i32 = 50;
const MODERATE_UNTIL: i32 = 75;
const LARGE_UNTIL: i32 = 88;
const TINY_UNTIL: i32 = 92;
/// Within a factor of 11 from 1, like the constants of most claims.
const ORDINARY: Sizes = Sizes { centre: 0.0, radius: 3.5 };
/// From 0.001 to 16,000, where one term starts to outgrow another.
const MODERATE: Sizes = Sizes { centre: 2.0, radius: 12.0 };
/// From 10⁻¹⁵ to 10²¹, where a power outgrows any usual constant.
const LARGE: Sizes = Sizes { centre: 10.0, radius: 60.0 };
/// What stands in for large, tiny and huge sizes under [`NO_REACH`], for the sake of quadrature.
const LARGE_FOR_INTEGRALS: Sizes = Sizes { centre: 8.0, radius: 24.0 };
/// The least log₂ of |log₂| of a tiny or huge size. Ordinary and moderate sizes cover what is nearer to 1.
const LEAST_REACH: f64 = 3.0;
/// The share of the reach that tiny sizes use, since they are soon lost in a sum.
const TINY_SHARE_OF_REACH: f64 = 0.6;

/// The sizes whose log₂ is within `radius` of `centre`.
struct Sizes {
    centre: f64,
    radius: f64,
}

impl Sizes {
    /// log₂ of the size that lies at `spread`, from −1 to 1.
    fn log2_at(&self, spread: f64) -> f64 {
        self.centre + self.radius * spread
    }
}

/// `base` + `offset`, where the base is in the variables before this one.
#[derive(Clone, Debug)]
pub struct Coordinate {
    pub base: Option<Term>,
    pub offset: Approx,
}

#[derive(Clone, Debug, Default)]
pub struct Point {
    pub values: Vec<Approx>,
    pub coordinates: Vec<Coordinate>,
}

impl Point {
    /// The values, with another for x.
    pub fn with(&self, x: usize, value: Approx) -> Vec<Approx> {
        let mut values = self.values.clone();
        values[x] = value;
        values
    }

    /// The coordinates as terms, each in the variables before it.
    pub fn terms(&self, digits: usize) -> Vec<Term> {
        let term =
            |c: &Coordinate| c.base.iter().fold(c.offset.to_term(digits), |sum, base| sum + base);
        self.coordinates.iter().map(term).collect()
    }
}

/// A closed form, and its value at the point being drawn.
type Anchor = (Option<Term>, Approx);

/// A root of a hypothesis.
struct Wall {
    root: Term,
    value: Program,
    /// The slope of the hypothesis, which tells on which side it holds.
    slope: Program,
    strict: bool,
}

/// What limits one variable, given those before it.
struct Axis {
    ends: [Option<Approx>; 2],
    nonzero: bool,
    walls: Vec<Wall>,
    marks: Vec<(Term, Program)>,
}

impl Axis {
    /// Whether `value` is known, and does not seem to be out of the variable's range.
    fn admits(&self, value: Approx) -> bool {
        let [low, high] = self.ends;
        let outside = low.is_some_and(|low| (value - low).is_negative())
            || high.is_some_and(|high| (high - value).is_negative());
        !outside && value.is_known() && (!self.nonzero || value.has_sign())
    }
}

/// The random choices that every coordinate starts with.
#[derive(Clone, Copy)]
struct Dice {
    /// A positive number that sets the scale of the offset.
    size: Approx,
    /// A percentile, which picks the kind of coordinate.
    kind: u32,
    /// Whether the upper end, or the positive direction, is preferred.
    upper: bool,
}

impl Dice {
    fn directed(self, distance: Approx) -> Approx {
        if self.upper { distance } else { -distance }
    }
}

pub struct Sampler<'a> {
    domain: &'a Domain,
    hypotheses: Vec<Program>,
    axes: Vec<Axis>,
    random: Xoshiro256PlusPlus,
    /// The largest log₂ of log₂ of a size that is drawn.
    reach: f64,
}

impl<'a> Sampler<'a> {
    pub fn new(domain: &'a Domain) -> Self {
        let axis = |x: usize| {
            let range = domain.range(&Term::variable(x));
            let nonzero = range.nonzero;
            let range = range.interval;
            let last = domain.hypotheses.iter().filter(|h| h.term.shape().variables >> x == 1);
            let mut walls = Vec::new();
            for (fact, slope) in last.filter_map(|h| Some((h, h.term.derivative(x)?))) {
                for root in roots(domain, &fact.term, x) {
                    let value = Program::new(&root);
                    walls.push(Wall {
                        root,
                        value,
                        slope: Program::new(&slope),
                        strict: fact.strict,
                    });
                }
            }
            let ends = [range.lo(), range.hi()].map(|end| end.is_finite().then(|| end.into()));
            Axis { ends, nonzero, walls, marks: Vec::new() }
        };
        Self {
            domain,
            hypotheses: domain.hypotheses.iter().map(|h| Program::new(&h.term)).collect(),
            axes: (0..domain.integer.len()).map(axis).collect(),
            random: Xoshiro256PlusPlus::seed_from_u64(SEED),
            reach: REACH,
        }
    }

    /// Also draws the roots of these terms, points close to them, and far larger numbers.
    pub fn with_marks(mut self, terms: &[Term]) -> Self {
        for (x, axis) in self.axes.iter_mut().enumerate() {
            for root in terms.iter().flat_map(|term| roots(self.domain, term, x)) {
                if root.shape().variables < bit(x) && axis.marks.iter().all(|(own, _)| *own != root)
                {
                    axis.marks.push((root.clone(), Program::new(&root)));
                }
            }
        }
        Self { reach: REACH_FOR_COUNTEREXAMPLES, ..self }
    }

    /// Draws only moderate numbers, if `term` has an integral, which plain quadrature could miss.
    pub fn suited_to(self, term: &Term) -> Self {
        if goals::all_factors(term).iter().any(|(atom, _)| goals::as_integral(atom).is_some()) {
            Self { reach: NO_REACH, ..self }
        } else {
            self
        }
    }

    /// Up to `count` points, and only one if there are no variables.
    pub fn points(&mut self, count: usize) -> Vec<Point> {
        let count = if self.axes.is_empty() { 1 } else { count };
        (0..DRAWS_PER_POINT * count).filter_map(|number| self.draw(number)).take(count).collect()
    }

    /// Whether no hypothesis seems to fail.
    pub fn admits(&self, values: &[Approx]) -> bool {
        self.hypotheses.iter().zip(&self.domain.hypotheses).all(|(program, fact)| {
            let value = program.at(values);
            let is_near_zero = || program.margin(values).radius().log2() < MAX_BLUR;
            value.is_positive() || (!fact.strict && !value.is_negative() && is_near_zero())
        })
    }

    fn draw(&mut self, number: usize) -> Option<Point> {
        let mut point = Point::default();
        work::spend(self.axes.len());
        let shared = (number + 1).is_multiple_of(SHARED_SIZE_PERIOD).then(|| self.size());
        for x in 0..self.axes.len() {
            let ends = self.ends(x, &mut point.values);
            let dice = self.roll(shared);
            let (anchor, offset) = match self.near_mark(x, dice, &point.values) {
                Some(choice) => choice,
                None => self.within_ends(x, number, dice, &ends),
            };
            let (coordinate, value) = self.settle(x, anchor, offset, ends[0].as_ref());
            if !self.axes[x].admits(value) {
                return None;
            }
            point.values.push(value);
            point.coordinates.push(coordinate);
        }
        self.admits(&point.values).then_some(point)
    }

    /// The coordinate at `offset` from an anchor, and its value. Both are rounded if x is an integer.
    fn settle(
        &self,
        x: usize,
        (base, start): Anchor,
        offset: Approx,
        low: Option<&Anchor>,
    ) -> (Coordinate, Approx) {
        let plain = |value: Approx| (Coordinate { base: None, offset: value }, value);
        let value = start + offset;
        if !self.domain.integer[x] {
            return if base.is_some() {
                (Coordinate { base, offset }, value)
            } else {
                plain(value)
            };
        }
        if base.as_ref().is_some_and(|base| self.domain.is_integer(base)) {
            let offset = offset.middle().floor();
            return (Coordinate { base, offset }, start + offset);
        }
        let below = value.middle().floor().middle();
        let short = low.is_some_and(|(_, low)| (below - *low).is_negative());
        plain(if short { below + Approx::ONE } else { below })
    }

    /// The lower and upper ends of x, narrowed by its walls at the `values` of the variables before it.
    fn ends(&mut self, x: usize, values: &mut Vec<Approx>) -> [Option<Anchor>; 2] {
        let axis = &self.axes[x];
        let mut ends = axis.ends.map(|end| end.map(|value| (None, value)));
        let first = self.random.random_range(0..axis.walls.len().max(1));
        for wall in axis.walls[first..].iter().chain(&axis.walls[..first]) {
            let value = wall.value.at(values);
            values.push(value);
            let slope = wall.slope.at(values);
            values.pop();
            // A hypothesis such as x ≠ y holds on both sides.
            if wall.strict && !slope.has_sign() {
                continue;
            }
            let outside = |side: usize, end: &Option<Anchor>| {
                end.as_ref().is_some_and(|(_, end)| {
                    if side == 0 { value - *end } else { *end - value }.is_negative()
                })
            };
            if value.is_known() && !outside(0, &ends[0]) && !outside(1, &ends[1]) {
                ends[usize::from(slope.is_negative())] = Some((Some(wall.root.clone()), value));
            }
        }
        ends
    }

    fn roll(&mut self, shared_size: Option<Approx>) -> Dice {
        let size = shared_size.unwrap_or_else(|| self.size());
        let kind = self.random.random_range(0..100i32) as u32;
        let upper = self.random.random_bool(0.5);
        Dice { size, kind, upper }
    }

    /// Now and then, a mark of x and a small offset from it.
    fn near_mark(&mut self, x: usize, dice: Dice, values: &[Approx]) -> Option<(Anchor, Approx)> {
        let marks = &self.axes[x].marks;
        if marks.is_empty() || !self.random.random_bool(SHARE_AT_MARKS) {
            return None;
        }
        let (term, program) = &marks[self.random.random_range(0..marks.len())];
        let near = Approx::exp2(-self.random.random_range(0.0..CLOSENESS).exp2()) * dice.size;
        let offset =
            if dice.kind < PERCENT_EXACTLY_AT_MARK { Approx::ZERO } else { dice.directed(near) };
        Some(((Some(term.clone()), program.at(values)), offset))
    }

    /// An end of x or the origin, and an offset from it, for the draw with this `number`.
    fn within_ends(
        &mut self,
        x: usize,
        number: usize,
        dice: Dice,
        ends: &[Option<Anchor>; 2],
    ) -> (Anchor, Approx) {
        let Dice { size, kind, upper } = dice;
        let origin = (None, Approx::ZERO);
        let inside = |value: Approx| {
            ends[0].iter().all(|end| (value - end.1).is_positive())
                && ends[1].iter().all(|end| (end.1 - value).is_positive())
        };
        let simple = Approx::from(SIMPLE[self.random.random_range(0..SIMPLE.len())]);
        let side = usize::from(ends[0].is_none() || (upper && number > 0 && ends[1].is_some()));
        let inwards = |offset: Approx| if side == 0 { offset } else { -offset };
        let corners =
            if self.axes.len() == 1 && number > DRAWS_FOR_ENDS { 0 } else { PERCENT_AT_ENDS };
        match (&ends[side], ends) {
            (_, [Some(low), Some(high)]) if !(high.1 - low.1).is_positive() => {
                (if low.0.is_some() { low } else { high }.clone(), Approx::ZERO)
            }
            (Some(end), _) if kind < corners || number == 0 => (end.clone(), Approx::ZERO),
            _ if kind < corners + corners / 2 && inside(simple) => (origin, simple),
            // Every other draw of a lone integer counts inwards from an end.
            (Some(end), _) if self.domain.integer[x] && self.axes.len() == 1 && number % 2 == 1 => {
                (end.clone(), inwards(((number / 2) as f64).into()))
            }
            (Some(end), [Some(low), Some(high)]) => {
                let width = (high.1 - low.1).middle();
                (end.clone(), inwards(self.distance_within(width, dice)))
            }
            (Some(end), _) if kind.is_multiple_of(RELATIVE_OFFSET_PERIOD) && end.1.has_sign() => {
                (end.clone(), inwards((size * end.1.abs()).middle()))
            }
            (Some(end), _) => (end.clone(), inwards(size)),
            (None, _) => (origin, dice.directed(size)),
        }
    }

    /// A distance from one end of a range of this `width`.
    fn distance_within(&mut self, width: Approx, Dice { size, kind, .. }: Dice) -> Approx {
        let share: f64 = self.random.random_range(0.0..1.0);
        let distance = match kind % CROWDING_PERIOD {
            0 => width * (Approx::ONE + size + size.recip()).recip(),
            1 if (width - size).is_positive() => size,
            _ => width * share.into(),
        };
        distance.middle()
    }

    /// A positive number, of any kind of size.
    fn size(&mut self) -> Approx {
        let spread = self.random.random_range(-1.0..1.0f64);
        let span = self.reach - LEAST_REACH;
        Approx::exp2(match self.random.random_range(0..100) {
            0..ORDINARY_UNTIL => ORDINARY.log2_at(spread),
            ORDINARY_UNTIL..MODERATE_UNTIL => MODERATE.log2_at(spread),
            _ if self.reach == NO_REACH => LARGE_FOR_INTEGRALS.log2_at(spread),
            MODERATE_UNTIL..LARGE_UNTIL => LARGE.log2_at(spread),
            LARGE_UNTIL..TINY_UNTIL => {
                -(LEAST_REACH + spread.abs() * span * TINY_SHARE_OF_REACH).exp2()
            }
            _ => (LEAST_REACH + spread * spread * span).exp2(),
        })
    }
}
