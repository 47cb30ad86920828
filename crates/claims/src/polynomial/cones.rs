//! Cuts the domain into cones on which a polynomial has no negative coefficient.
//!
//! A cone is where some linear forms are all nonnegative, and the polynomial is written in those forms.
//! Comparing two of them cuts the cone in two, and in each half their difference replaces the larger.
//! Repeated, this is the method of successive difference substitutions. Its first cuts run through the
//! points where variables are equal, which is where symmetric inequalities are tight. A polynomial that
//! is not homogeneous gets a constant as one more form.

use malachite::base::num::arithmetic::traits::Parity;

use super::ring::{Ring, constant, is_homogeneous};
use orthant_checker::claim::kernel::{Domain, Fact, Term};
use orthant_numeric::budget::Meter;
use orthant_numeric::number::Rational;
use orthant_numeric::poly::{Monomial, Polynomial};

/// The most cuts on the way to one cone.
const MAX_CUTS: usize = 24;
/// The most that the checker is given to multiply out, over all cones, by [`Cell::cost`].
const MAX_COST: u64 = 600_000;
/// What a cone costs the checker, apart from its polynomial.
const COST_OF_A_CONE: u64 = 1_000;
/// The steps of the budget for one term of a substitution.
const STEPS_PER_TERM: u64 = 50;
/// The constants that are tried as the extra form, as fractions.
const UNITS: [(i32, i32); 7] = [(1, 1), (2, 1), (3, 1), (1, 2), (1, 3), (4, 1), (1, 4)];

pub enum Subdivision {
    /// The half where the form is nonnegative, and the half where it is negative.
    Split(Polynomial, Box<[Subdivision; 2]>),
    /// The goal has no negative coefficient on this cone.
    Inside(Cell),
    /// The negation of the hypothesis has none.
    Outside(Fact, Cell),
}

#[derive(Clone)]
pub struct Form {
    /// In the ring's generators.
    pub value: Polynomial,
    is_positive: bool,
}

/// A cone, and a homogeneous polynomial in its forms.
#[derive(Clone)]
pub struct Cell {
    pub forms: Vec<Form>,
    polynomial: Polynomial,
}

impl Cell {
    /// About the products of terms that multiplying out takes.
    pub fn cost(&self) -> u64 {
        COST_OF_A_CONE + self.polynomial.len() as u64 * u64::from(self.polynomial.degree())
    }

    fn is_positive(&self, monomial: &Monomial) -> bool {
        monomial.powers().all(|(index, _)| self.forms[index].is_positive)
    }

    /// Whether the coefficients show that the polynomial is nonnegative, or positive if `strict`.
    fn is_settled(&self, strict: bool) -> bool {
        self.polynomial.terms().all(|(_, q)| *q > 0)
            && (!strict || self.polynomial.terms().any(|(monomial, _)| self.is_positive(monomial)))
    }

    /// The polynomial as evidently nonnegative terms, given the forms as terms.
    ///
    /// Most of it is one term in Horner's form, which is the cheapest to multiply out. A number times a
    /// single form would merge into the sum around it and hide its sign, so such a monomial stays apart.
    pub fn summands(&self, forms: &[Term]) -> Vec<Term> {
        let term = |monomial: &Monomial, q: &Rational| {
            monomial
                .powers()
                .fold(constant(q), |product, (i, k)| product * forms[i].raised(i64::from(k)))
        };
        let outer = (0..forms.len()).max_by_key(|&i| forms[i].parts().len()).unwrap_or(0);
        let positive = self.polynomial.terms().find(|(monomial, _)| self.is_positive(monomial));
        let mut apart = Vec::new();
        let mut layers = vec![Vec::new(); self.polynomial.degree() as usize + 1];
        for (monomial, q) in self.polynomial.terms() {
            let inner = monomial.with_exponent(outer, 0);
            let varying = inner.powers().filter(|(i, _)| forms[*i].as_constant().is_none());
            if varying.map(|(_, k)| k).sum::<u32>() < 2 || positive == Some((monomial, q)) {
                apart.push(term(monomial, q));
            } else {
                layers[monomial.exponent(outer) as usize].push(term(&inner, q));
            }
        }
        let horner = |higher: Term, layer: Vec<Term>| {
            higher * &forms[outer] + layer.into_iter().sum::<Term>()
        };
        apart.push(layers.into_iter().rev().fold(Term::int(0), horner));
        apart
    }
}

/// A subdivision that shows `target` ≥ 0, or > 0 if `strict`, by the linear ones among the hypotheses.
pub fn subdivide(
    target: &Polynomial,
    strict: bool,
    ring: &Ring,
    hypotheses: &[(Fact, Polynomial)],
    domain: &Domain,
    meter: &mut Meter,
) -> Option<Subdivision> {
    let dimension = ring.dimension();
    let on_diagonal = |unit: &Rational| target.evaluate(&vec![unit.clone(); dimension]) == 0;
    let units = UNITS.map(|(p, q)| Rational::from_signeds(p, q));
    let unit = units.iter().find(|unit| on_diagonal(unit)).unwrap_or(&units[0]);
    // With the unit as the last variable.
    let homogenised = |polynomial: &Polynomial| -> Polynomial {
        let lift = |(monomial, q): (&Monomial, &Rational)| {
            let missing = polynomial.degree() - monomial.degree();
            let scale = (0..missing).fold(q.clone(), |q, _| q / unit);
            (monomial.with_exponent(dimension, missing), scale)
        };
        polynomial.terms().map(lift).collect()
    };
    let form = |value: Polynomial| Form { is_positive: domain.positive(&ring.term(&value)), value };
    let generators = (0..dimension).map(Polynomial::variable);
    let forms: Vec<_> = generators.chain([Polynomial::constant(unit.clone())]).map(form).collect();
    let is_signed = |&i: &usize| domain.nonnegative(&ring.term(&forms[i].value));
    let unsigned: Vec<_> = (0..dimension).filter(|i| !is_signed(i)).collect();
    let linear = hypotheses.iter().filter(|(fact, h)| {
        h.degree() == 1 && domain.hypotheses.contains(fact) && !domain.nonnegative(&-&fact.term)
    });
    let all: Vec<_> = linear.collect();
    let mut homogeneous = all.clone();
    homogeneous.retain(|(_, h)| is_homogeneous(h));
    // Without the other hypotheses, a homogeneous goal has one dimension less.
    let is_worth_trying = is_homogeneous(target) && homogeneous.len() < all.len();
    is_worth_trying.then_some(homogeneous).into_iter().chain([all]).find_map(|walls| {
        let cone = Cone {
            cell: Cell { forms: forms.clone(), polynomial: homogenised(target) },
            walls: walls.into_iter().map(|(fact, h)| (fact, homogenised(h))).collect(),
            unsigned: unsigned.clone(),
            unordered: Vec::new(),
            least: None,
            cuts: 0,
        };
        Search { strict, room: MAX_COST, meter }.settle(cone)
    })
}

#[derive(Clone)]
struct Cone<'a> {
    cell: Cell,
    /// The linear hypotheses that may still cut through the cone, in its forms.
    walls: Vec<(&'a Fact, Polynomial)>,
    /// The forms whose sign is not fixed yet.
    unsigned: Vec<usize>,
    /// The forms that are being put in order, by finding the least of them again and again.
    unordered: Vec<usize>,
    /// The place in `unordered` of the least so far, and of the next to be compared with it.
    least: Option<(usize, usize)>,
    cuts: usize,
}

impl Cone<'_> {
    fn map(&mut self, change: impl Fn(&Polynomial) -> Polynomial) {
        self.cell.polynomial = change(&self.cell.polynomial);
        self.walls.iter_mut().for_each(|(_, wall)| *wall = change(wall));
    }

    /// The half where form i exceeds `ratio` times form j. Their difference replaces form i.
    fn half(&self, i: usize, j: usize, ratio: &Rational, is_positive: bool) -> Self {
        let mut half = Self { cuts: self.cuts + 1, ..self.clone() };
        let value = &self.cell.forms[i].value - self.cell.forms[j].value.scale(ratio);
        half.cell.forms[i] = Form { value, is_positive };
        half.map(|polynomial| shifted(polynomial, i, j, ratio));
        half
    }

    /// The forms in the monomials with a negative coefficient.
    fn troubled(&self) -> Vec<usize> {
        let negative = || self.cell.polynomial.terms().filter(|(_, q)| **q < 0);
        let is_troubled = |&i: &usize| negative().any(|(monomial, _)| monomial.exponent(i) > 0);
        (0..self.cell.forms.len()).filter(is_troubled).collect()
    }
}

/// The polynomial with yᵢ + `ratio`·yⱼ for yᵢ.
fn shifted(polynomial: &Polynomial, i: usize, j: usize, ratio: &Rational) -> Polynomial {
    let mut result = Polynomial::zero();
    for (monomial, q) in polynomial.terms() {
        let n = monomial.exponent(i);
        let mut coefficient = q.clone();
        for k in 0..=n {
            let moved = monomial.with_exponent(i, n - k).with_exponent(j, monomial.exponent(j) + k);
            result.add_term(moved, coefficient.clone());
            coefficient *= ratio * Rational::from_unsigneds(n - k, k + 1);
        }
    }
    result
}

struct Search<'a> {
    strict: bool,
    /// What is left of [`MAX_COST`].
    room: u64,
    meter: &'a mut Meter,
}

impl Search<'_> {
    fn settle(&mut self, mut cone: Cone) -> Option<Subdivision> {
        self.meter.spend(STEPS_PER_TERM * cone.cell.cost()).ok()?;
        if let Some(i) = cone.unsigned.pop() {
            return self.by_sign(cone, i);
        }
        if cone.cell.is_settled(self.strict) {
            self.room = self.room.checked_sub(cone.cell.cost())?;
            return Some(Subdivision::Inside(cone.cell));
        }
        cone.walls.retain(|(_, wall)| wall.terms().any(|(_, q)| *q < 0));
        if cone.cuts == MAX_CUTS {
            return None;
        }
        if cone.walls.is_empty() { self.by_order(cone) } else { self.by_wall(cone) }
    }

    fn split(&mut self, form: Polynomial, [above, below]: [Cone; 2]) -> Option<Subdivision> {
        let halves = [self.settle(above)?, self.settle(below)?];
        Some(Subdivision::Split(form, halves.into()))
    }

    fn by_sign(&mut self, cone: Cone, i: usize) -> Option<Subdivision> {
        let form = cone.cell.forms[i].value.clone();
        let mut mirrored = cone.clone();
        mirrored.cell.forms[i] = Form { value: -&form, is_positive: true };
        let mirror = |(monomial, q): (&Monomial, &Rational)| {
            (monomial.clone(), if monomial.exponent(i).odd() { -q } else { q.clone() })
        };
        mirrored.map(|polynomial| polynomial.terms().map(mirror).collect());
        self.split(form, [cone, mirrored])
    }

    /// Cuts where form i is `ratio` times form j.
    fn halves<'a>(cone: &Cone<'a>, i: usize, j: usize, ratio: &Rational) -> [Cone<'a>; 2] {
        [cone.half(i, j, ratio, false), cone.half(j, i, &(Rational::from(1) / ratio), true)]
    }

    /// Each cut takes one form out of the first wall, until its coefficients have one sign.
    fn by_wall(&mut self, mut cone: Cone) -> Option<Subdivision> {
        let (fact, wall) = cone.walls[0].clone();
        let with_sign = |sign: i32| {
            let (monomial, q) = wall.terms().find(|(_, q)| (**q > 0) == (sign > 0))?;
            Some((monomial.powers().next()?.0, q.clone()))
        };
        let (Some((i, up)), Some((j, down))) = (with_sign(1), with_sign(-1)) else {
            let negation = Cell { forms: cone.cell.forms.clone(), polynomial: -wall };
            if negation.is_settled(!fact.strict) {
                self.room = self.room.checked_sub(negation.cost())?;
                return Some(Subdivision::Outside(fact.clone(), negation));
            }
            cone.walls.remove(0);
            return self.settle(cone);
        };
        let halves = Self::halves(&cone, i, j, &(-down / up));
        self.split(halves[0].cell.forms[i].value.clone(), halves)
    }

    /// Compares the least form so far with the next.
    fn by_order(&mut self, mut cone: Cone) -> Option<Subdivision> {
        // The coefficient of a pure power is the value on an edge of the cone.
        let is_negative_edge =
            |(monomial, q): (&Monomial, &Rational)| *q < 0 && monomial.powers().len() < 2;
        if cone.cell.polynomial.terms().any(is_negative_edge) {
            return None;
        }
        if let Some((least, _)) = cone.least.take_if(|(_, next)| *next == cone.unordered.len()) {
            cone.unordered.remove(least);
        }
        if cone.least.is_none() {
            let troubled = cone.troubled();
            cone.unordered.retain(|i| troubled.contains(i));
            if cone.unordered.len() < 2 {
                cone.unordered = troubled;
            }
        }
        let (least, next) = cone.least.unwrap_or((0, 1));
        let [i, j] = [*cone.unordered.get(least)?, *cone.unordered.get(next)?];
        let mut halves = Self::halves(&cone, i, j, &1.into());
        halves[0].least = Some((next, next + 1));
        halves[1].least = Some((least, next + 1));
        self.split(halves[0].cell.forms[i].value.clone(), halves)
    }
}
