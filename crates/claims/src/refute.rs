//! Looks for a point at which a claim is false or undefined, and for the simplest such point.

use std::collections::BTreeSet;

use num_traits::ToPrimitive;

use crate::derivation::Derivation;
use crate::guess::{Approx, Coordinate, FULL_DIGITS, Point, Program, Sampler, simpler_numbers};
use crate::spell::Writer;
use crate::{goals, precise, work};
use orthant_checker::certificate::claim::{Claim, End, Probe, Statement, Step, Witness};
use orthant_checker::claim::kernel::{Aim, Atom, Fact, Form, Function, Goal, Term};

/// The work allowed for showing that one point refutes the claim.
const WORK_PER_POINT: u64 = 2_000_000;
/// The work allowed for making a witness simpler.
const WORK_TO_SIMPLIFY: u64 = 500_000;
/// The most subterms whose roots are tried, and the most variables in which critical points are.
const MAX_MARKED_TERMS: usize = 20;
const MAX_MARKED_SLOPES: usize = 4;
/// A term above this size is costly to evaluate, like one with a sum or an integral.
const COSTLY_SIZE: usize = 2_000;
/// A costly term gets so many times fewer points and rounds of descent.
const COSTLY_FACTOR: usize = 15;
/// The most points that look false and are tested. If these are mistakes of rounding, so are the rest.
const MAX_SUSPECTS: usize = 12;
/// The points that a descent starts from, and its rounds.
const DESCENTS: usize = 10;
const COSTLY_DESCENTS: usize = 2;
const DESCENT_ROUNDS: usize = 400;
/// A descent's first step, as a share of the coordinate and at least.
const FIRST_STEP: (f64, f64) = (0.3, 0.01);
/// The largest [`extremity`] of a point to descend from, and of a point to examine closely.
const MAX_EXTREMITY_OF_START: f64 = 60.0;
const MAX_EXTREMITY: f64 = 2_000.0;
/// The unclear points that are always examined.
const FIRST_UNCLEAR: usize = 3;
/// The digits of a rounded point, which is tried first since it is quicker to check and to read.
const SHORT_DIGITS: usize = 2;
/// The precision for an unclear point: so many times the goal's, and so many bits for each symbol of a
/// coordinate, up to so many symbols.
const PRECISION_FACTOR: u32 = 4;
const BITS_PER_SYMBOL: u32 = 128;
const MAX_COUNTED_SYMBOLS: usize = 40;
/// log₂ of the radii of the stretches on which an integrand may be undefined.
const STRETCH_RADII: [i64; 4] = [-2, -8, -20, -40];

/// How hard to look.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Effort {
    /// A few points.
    Quick,
    /// Many points, a descent from the best, and a close look at the unclear.
    Thorough,
    /// Also the unclear values of sums and integrals, each of which takes a search.
    Last,
}

/// What an effort may spend. A point is unclear if floats cannot tell the sign there.
struct Allowance {
    points: usize,
    unclear_points: usize,
    work_on_unclear: u64,
    work_per_unclear: u64,
}

impl Effort {
    /// The quick effort precedes every proof, so it must cost a true claim next to nothing.
    fn allowance(self) -> Allowance {
        let thorough = Allowance {
            points: 3_000,
            unclear_points: 100,
            work_on_unclear: 600_000,
            work_per_unclear: WORK_PER_POINT / 10,
        };
        match self {
            Self::Quick => Allowance {
                points: 300,
                unclear_points: FIRST_UNCLEAR,
                work_on_unclear: 12_000,
                work_per_unclear: WORK_PER_POINT / 50,
            },
            Self::Thorough => thorough,
            Self::Last => Allowance { work_per_unclear: WORK_PER_POINT, ..thorough },
        }
    }
}

pub struct Refutation {
    pub values: Vec<Term>,
    pub undefined: bool,
    pub certificate: Claim,
}

/// Refutes the statement through one of the goals of its proof.
pub struct Refuter<'a> {
    statement: &'a Statement,
    goal: &'a Goal,
    fact: Fact,
    program: Program,
    sampler: Sampler<'a>,
    tried: BTreeSet<Vec<Term>>,
    effort: Effort,
}

/// How many powers of two the coordinates are from 1, in all.
fn extremity(point: &Point) -> f64 {
    point.values.iter().filter(|value| !value.is_zero()).map(|value| value.log2().abs()).sum()
}

impl<'a> Refuter<'a> {
    pub fn new(statement: &'a Statement, goal: &'a Goal) -> Self {
        let fact = match &goal.aim {
            Aim::Sign(fact) => fact.clone(),
            // An integral may diverge at any point.
            Aim::Convergence(_) => Fact::strict(Term::int(0)),
        };
        let factors = goals::all_factors(&fact.term);
        let subterms = factors.iter().flat_map(|(atom, _)| atom.operands()).take(MAX_MARKED_TERMS);
        let slopes = (0..goal.domain.dimension().min(MAX_MARKED_SLOPES))
            .filter_map(|x| fact.term.derivative(x));
        let marks: Vec<Term> =
            [&fact.term].into_iter().chain(subterms).cloned().chain(slopes).collect();
        Self {
            statement,
            goal,
            program: Program::new(&fact.term),
            sampler: Sampler::new(&goal.domain).with_marks(&marks).suited_to(&fact.term),
            fact,
            tried: BTreeSet::new(),
            effort: Effort::Quick,
        }
    }

    fn is_costly(&self) -> bool {
        self.fact.term.has_binder() || self.fact.term.shape().size > COSTLY_SIZE
    }

    /// Whether the term may jump, so that it can be wrong at a point where its enclosures hold zero.
    fn may_jump(&self) -> bool {
        use Function::{Factorial, Floor};
        let jumps = |a: &Atom| {
            matches!(a, Atom::Call(Floor | Factorial, _) | Atom::Binom(..) | Atom::Power(..))
        };
        self.goal.atoms().iter().any(jumps)
    }

    /// Tries sample points.
    pub fn sample(&mut self, effort: Effort) -> Option<Refutation> {
        self.effort = effort;
        let allowance = effort.allowance();
        let nesting = self.fact.term.shape().height.max(1);
        let cost = if self.is_costly() { COSTLY_FACTOR * nesting.pow(3) } else { 1 };
        let mut points = self.sampler.points(allowance.points / cost + 1);
        points.sort_by(|a, b| extremity(a).total_cmp(&extremity(b)));
        let samples: Vec<(Approx, Point)> =
            points.into_iter().map(|p| (self.program.margin(&p.values), p)).collect();
        let suspects = self.suspects(&samples);

        let start = work::done();
        for point in suspects.iter().take_while(|_| work::done() - start <= 2 * WORK_PER_POINT) {
            let mut roundings = [SHORT_DIGITS + 1, FULL_DIGITS].into_iter();
            if let Some(refutation) = roundings.find_map(|digits| self.test(&point.terms(digits))) {
                return Some(refutation);
            }
        }
        // Every point of an identity is unclear, and none is likely to be a counterexample.
        let is_identity = !samples.iter().any(|(margin, _)| margin.has_sign());
        let count = if is_identity { FIRST_UNCLEAR } else { allowance.unclear_points };
        let is_unclear = |margin: &Approx| !margin.has_sign() && !margin.is_zero();
        let unclear: Vec<_> =
            samples.iter().filter(|(m, p)| is_unclear(m) && extremity(p) < MAX_EXTREMITY).collect();
        let stride = unclear.len() / count + 1;
        let digits = if self.is_costly() { SHORT_DIGITS } else { FULL_DIGITS };
        let chosen =
            unclear.iter().enumerate().filter(|(i, _)| *i < FIRST_UNCLEAR || i % stride == 0);
        chosen
            .take_while(|_| work::done() - start <= allowance.work_on_unclear)
            .find_map(|(_, (_, point))| self.test(&point.terms(digits)))
    }

    /// The samples that look false, and the points that a descent from the others reaches.
    fn suspects(&self, samples: &[(Approx, Point)]) -> Vec<Point> {
        let false_ones = samples.iter().filter(|(margin, _)| margin.violates(&self.fact));
        let mut suspects: Vec<Point> =
            false_ones.map(|(_, point)| point.clone()).take(MAX_SUSPECTS).collect();
        if self.effort > Effort::Quick {
            let is_start = |(m, p): &&(Approx, Point)| {
                m.is_positive() && extremity(p) < MAX_EXTREMITY_OF_START
            };
            let mut starts: Vec<_> = samples.iter().filter(is_start).collect();
            starts.sort_by(|a, b| a.0.order(&b.0));
            let count = if self.is_costly() { COSTLY_DESCENTS } else { DESCENTS };
            // The closest calls tend to share one valley, so the starts spread out over the ranks.
            let starts = (0..count).filter_map(|i| starts.get(i * i * i / 2));
            suspects.extend(starts.filter_map(|(_, point)| self.descend(point.clone())));
        }
        suspects
    }

    /// A pattern search for a point whose margin is not clearly positive.
    fn descend(&self, mut point: Point) -> Option<Point> {
        let first_step =
            |v: &Approx| (v.abs() * FIRST_STEP.0.into() + FIRST_STEP.1.into()).middle();
        let mut steps: Vec<Approx> = point.values.iter().map(first_step).collect();
        let mut best = self.program.margin(&point.values);
        let rounds = DESCENT_ROUNDS / if self.is_costly() { COSTLY_FACTOR } else { 1 };
        for x in (0..steps.len()).filter(|x| self.fact.term.mentions(*x)).cycle().take(rounds) {
            let size = steps[x].abs();
            let size = if self.goal.domain.integer[x] { size.floor() + Approx::ONE } else { size };
            let step = if steps[x].is_negative() { -size } else { size };
            let values = point.with(x, (point.values[x] + step).middle());
            let margin = self.sampler.admits(&values).then(|| self.program.margin(&values));
            // A step that helps is doubled. One that does not is halved and turned round.
            let better = margin.filter(|margin| margin.is_known() && margin.order(&best).is_lt());
            steps[x] = (steps[x] * if better.is_some() { 2.0 } else { -0.5 }.into()).middle();
            if let Some(margin) = better {
                point.coordinates[x] = Coordinate { base: None, offset: values[x] };
                point.values = values;
                best = margin;
            }
        }
        (!best.is_positive()).then_some(point)
    }

    /// Tests a point that the search for a proof has come across.
    pub fn follow_up(&mut self, values: &[Term]) -> Option<Refutation> {
        self.effort = Effort::Last;
        let shorten = |value: &Term| match value.shape().size {
            ..=2 => value.clone(),
            _ => Program::new(value).at(&[]).to_term(SHORT_DIGITS),
        };
        let short: Vec<Term> = values.iter().map(shorten).collect();
        self.test(&short).or_else(|| self.test(values))
    }

    /// Tests a point, whose coordinates may mention those before them, and simplifies it.
    fn test(&mut self, values: &[Term]) -> Option<Refutation> {
        let point = values.get(..self.goal.domain.dimension())?.to_vec();
        let refutation = self.confirm(&point)?;
        let mut best = Best { point, refutation, limit: work::done() + WORK_TO_SIMPLIFY };
        let count = self.statement.variables.len();
        // A simpler later coordinate can make room for a simpler earlier one.
        let passes = if count > 1 { 2 } else { 1 };
        for x in (0..count).cycle().take(passes * count) {
            self.simplify(&mut best, x);
        }
        Some(best.refutation)
    }

    fn simplify(&mut self, best: &mut Best, x: usize) {
        let domain = &self.goal.domain;
        let Some(closed) = precise::closed(domain.at, &best.point) else { return };
        for candidate in simpler_numbers(domain, &closed[x]) {
            let fits = !domain.integer[x] || domain.is_integer(&candidate);
            if fits && (candidate == closed[x] || self.improve(best, x, candidate)) {
                break;
            }
        }
        // An integer moves towards zero for as long as the claim stays false.
        let integer = best.point[x].as_constant().filter(|_| domain.integer[x]);
        let mut fails = integer.and_then(|q| q.numer().to_i32()).map_or(0, i64::from);
        let mut holds = 0i64;
        while (fails - holds).abs() > 1 {
            let middle = holds.midpoint(fails);
            if self.improve(best, x, Term::int(middle)) {
                fails = middle;
            } else {
                holds = middle;
            }
        }
    }

    /// Gives x this value, if the claim is still refuted then.
    fn improve(&mut self, best: &mut Best, x: usize, value: Term) -> bool {
        let mut point = best.point.clone();
        point[x] = value;
        let found = (work::done() < best.limit).then(|| self.confirm(&point)).flatten();
        found.map(|refutation| *best = Best { point, refutation, limit: best.limit }).is_some()
    }

    /// The refutation at this point, if the checker accepts one.
    fn confirm(&mut self, values: &[Term]) -> Option<Refutation> {
        let domain = &self.goal.domain;
        let left = work::allowed().checked_sub(work::done()).filter(|_| !work::is_late())?;
        let values = precise::closed(domain.at, values)?;
        let floats: Vec<Approx> = values.iter().map(|value| Program::new(value).at(&[])).collect();
        let margin = self.program.margin(&floats);
        let is_clear = margin.violates(&self.fact);
        let is_postponed = !is_clear && self.effort < Effort::Last && self.fact.term.has_binder();
        let is_outside =
            || domain.hypotheses.iter().any(|h| Program::new(&h.term).at(&floats).violates(h));
        if margin.is_positive()
            || is_postponed
            || is_outside()
            || !self.tried.insert(values.clone())
        {
            return None;
        }
        let bits = match is_clear || self.fact.term.has_binder() {
            true => domain.at.bits(),
            false => self.precision_that_refutes(&values)?,
        };
        let allowed =
            if is_clear { WORK_PER_POINT } else { self.effort.allowance().work_per_unclear };
        let (own, inner) = values.split_at(self.statement.variables.len());
        let mut probes = self.probes(own, inner).into_iter();
        probes.find_map(|probe| self.derive(own, probe, bits, allowed.min(left)))
    }

    /// For a point that floats cannot judge. `None` if the goal seems to hold there.
    fn precision_that_refutes(&self, values: &[Term]) -> Option<u32> {
        let at = self.goal.domain.at;
        let symbols = values.iter().map(|value| value.shape().size.min(MAX_COUNTED_SYMBOLS)).max();
        let most = PRECISION_FACTOR * at.bits() + BITS_PER_SYMBOL * symbols.unwrap_or(0) as u32;
        match precise::sign(at, &self.fact.term, values, most) {
            Some((sign, bits)) => {
                (sign.is_lt() || (sign.is_eq() && self.fact.strict)).then_some(bits)
            }
            // The term may be exactly zero, which only algebra can show.
            None => (self.fact.strict || self.may_jump()).then_some(at.bits()),
        }
    }

    fn derive(
        &self,
        values: &[Term],
        probe: Option<Probe>,
        bits: u32,
        allowed: u64,
    ) -> Option<Refutation> {
        let must_be_undefined = matches!(probe, Some(Probe::Pole(_) | Probe::Stretch(..)));
        let witness = Witness { values: values.iter().map(spell).collect(), probe };
        let mut derivation = Derivation::new(self.statement, Some(witness), bits).ok()?;
        let undefined = derivation.goals.last().is_some_and(|goal| goal.domain.empty);
        if must_be_undefined && !undefined {
            return None;
        }
        let certificate = derivation.complete(allowed)?;
        let undefined = undefined || matches!(certificate.steps.first(), Some(Step::Contradict(_)));
        Some(Refutation { values: values.to_vec(), undefined, certificate })
    }

    /// Where a sum or an integral may be undefined, given the values of the variables inside it.
    fn probes(&self, own: &[Term], inner: &[Term]) -> Vec<Option<Probe>> {
        let domain = &self.goal.domain;
        let poles = |low: Option<&Term>, high: Option<&Term>| {
            let ends = [
                End { upper: false, at: low.map(spell) },
                End { upper: true, at: high.map(spell) },
            ];
            ends.map(|end| Some(Probe::Pole(end)))
        };
        match (&self.goal.aim, inner) {
            (Aim::Convergence(binder), _) => {
                let values: Vec<_> = (0..).map(Atom::Variable).zip(own.iter().cloned()).collect();
                let limits =
                    domain.ordered(binder).unwrap_or([binder.from.clone(), binder.to.clone()]);
                let [from, to] =
                    limits.map(|limit| domain.rewrite(&limit?, &values, Form::Simplified).ok());
                poles(from.as_ref(), to.as_ref()).into()
            }
            (_, []) => vec![None],
            (_, [x, ..]) if !domain.integer[own.len()] => {
                let radii = STRETCH_RADII.map(|k| Term::int(2).raised(k));
                let stretches =
                    radii.map(|r| Some(Probe::Stretch(spell(&(x - &r)), spell(&(x + r)))));
                stretches.into_iter().chain(poles(Some(x), Some(x))).collect()
            }
            _ => vec![Some(Probe::Indices(inner.iter().map(spell).collect()))],
        }
    }
}

/// The simplest counterexample so far.
struct Best {
    point: Vec<Term>,
    refutation: Refutation,
    /// The work at which simplifying stops.
    limit: u64,
}

fn spell(term: &Term) -> String {
    Writer::default().postfix(term)
}
