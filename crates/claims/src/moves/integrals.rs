//! Moves on integrals without a primitive: quadrature, changes of variable, and Γ.

use num_traits::One;

use super::offers::{Offers, Tactic};
use super::opened::Opened;
use super::survey::Survey;
use super::weight::{
    DECISIVE, DOUBTFUL, FAIR, LAST_RESORT, LIKELY, NEUTRAL, NEXT_VARIANT, PROMISING, REMOTE,
    UNLIKELY,
};
use crate::goals::{self, LEAST_BITS};
use crate::guess::{Approx, Point, Program, collect, roots};
use orthant_checker::certificate::claim::{Side, Step};
use orthant_checker::claim::kernel::{
    Atom, Domain, Exponent, Form, Function, Part, Sort, Term, bit, rational,
};

/// The bits that floats can resolve of a margin with an integral in it.
const VISIBLE_BITS: u32 = 40;
/// The accuracy beyond the margin that the first enclosure aims for.
const SPARE_BITS: u32 = 2;
/// What each further try adds to the accuracy.
const MORE_BITS: u32 = 12;
/// The bits of the working precision that rounding uses up.
const ROUNDING_BITS: u32 = 16;
/// Cells of parameters are tried for so many variables at most, and for a margin of so many bits.
const MAX_PARAMETERS: usize = 2;
const MAX_BITS_ON_CELLS: u32 = 10;
/// The powers of a parameter that are tried as the unit of length, as numerator and denominator.
const UNIT_POWERS: [(i64, i64); 4] = [(1, 1), (-1, 1), (1, 2), (-1, 2)];

/// Offers to enclose the integrals, to as many bits as the margin needs and then to more.
pub fn enclose(goal: &Survey, offers: &mut Offers) {
    let precision = goal.domain().at.bits();
    let most = precision - ROUNDING_BITS;
    // The precision was chosen for the squares of the goal's numbers, so this is about their length.
    let least_fine = LEAST_BITS - ROUNDING_BITS;
    let fine = (precision.saturating_sub(LEAST_BITS) / 2 + ROUNDING_BITS).max(least_fine);
    let tries = match needed_bits(goal) {
        Some(needed) => {
            let bits = needed + SPARE_BITS;
            let last = fine.max(bits + 2 * MORE_BITS);
            [(bits, PROMISING), (bits + MORE_BITS, REMOTE), (last, LAST_RESORT * UNLIKELY)]
        }
        None if fine > least_fine => [
            (fine - ROUNDING_BITS / 2, PROMISING),
            (fine + ROUNDING_BITS, REMOTE),
            (most, LAST_RESORT),
        ],
        None if goal.margins.iter().all(|margin| !margin.is_known()) => {
            [(MORE_BITS, PROMISING), (2 * MORE_BITS, NEUTRAL), (VISIBLE_BITS, UNLIKELY)]
        }
        None => [(VISIBLE_BITS, NEUTRAL), (fine, UNLIKELY), (most, LAST_RESORT)],
    };
    // The width of a parameter's range limits the accuracy, so more bits would not help.
    let has_parameter =
        goal.atoms().iter().any(|atom| matches!(atom, Atom::Binder(_)) && !atom.is_closed());
    if has_parameter
        && goal.variables.len() <= MAX_PARAMETERS
        && goal.margins.iter().all(|margin| margin.is_positive())
        && tries[0].0 <= MAX_BITS_ON_CELLS
    {
        // A change of scale comes first, since it may make one cell do for all large values.
        let weight = if offers.has_weight(PROMISING) { NEUTRAL } else { PROMISING };
        offers.tactic(weight, Tactic::IntegrateOnCells(tries[0].0 + SPARE_BITS));
    }
    for (bits, weight) in tries.into_iter().take(if has_parameter { 1 } else { tries.len() }) {
        offers.tactic(weight, Tactic::Integrate(bits));
    }
}

/// The accuracy of the integrals that keeps the term positive, at the hardest point where it seems so.
fn needed_bits(goal: &Survey) -> Option<u32> {
    let domain = goal.domain();
    let mut integrals = goal.atoms();
    integrals.retain(|atom| goals::as_integral(atom).is_some());
    let names = (domain.dimension()..).map(Term::variable);
    let named: Vec<_> = integrals.iter().cloned().zip(names).collect();
    let program = Program::new(&domain.rewrite(goal.term(), &named, Form::Simplified).ok()?);
    let values: Vec<_> = integrals.iter().map(|atom| goal.values(&atom.term())).collect();
    let needed = |(index, point): (usize, &Point)| {
        (0..=VISIBLE_BITS).find(|bits| {
            let blurred =
                |value: Approx| value.middle().widen(value * Approx::exp2(-f64::from(*bits)));
            let integrals = values.iter().map(|values| blurred(values[index]));
            program
                .at(&point.values.iter().copied().chain(integrals).collect::<Vec<_>>())
                .is_positive()
        })
    };
    goal.points.iter().enumerate().filter_map(needed).max()
}

pub fn suggest(goal: &Survey, offers: &mut Offers, integral: &Opened) {
    let Opened { inside, x, body, binder, index, atom, .. } = integral;
    // A number is best enclosed, unless the goal is an identity.
    let weight = if !atom.is_closed() || goal.seems_identity() { LIKELY } else { REMOTE };
    use_bound_as_primitive(goal, offers, integral);
    let Ok(expanded) = inside.expand(body) else { return };
    if expanded.parts().len() > 1 {
        touch_at_sign_change(goal, offers, integral, &expanded);
        zoom(goal, offers, integral);
        return offers.step(weight * NEXT_VARIANT, Step::Distribute(*index));
    }
    let zero = Term::int(0);
    match (gamma_form(goal.domain(), &expanded, *x), &binder.from, &binder.to) {
        (Some(form), Some(from), None) if from.is_zero() => {
            let [power, rate, degree] = form.map(|term| offers.hint(&term));
            offers.step(weight / NEXT_VARIANT, Step::Gamma { atom: *index, power, rate, degree });
        }
        (Some(_), None, None) => offers.step(weight, integral.cut(offers, &zero)),
        (Some(_), None, Some(_)) => rescale(goal, offers, weight, integral, &zero, &Term::int(-1)),
        (None, None, None) => {
            let peaks =
                exponent_of(&expanded, *x).derivative(*x).map(|slope| roots(inside, &slope, *x));
            if let Some([peak]) = peaks.as_deref().filter(|peaks| !peaks.contains(&zero)) {
                rescale(goal, offers, weight, integral, peak, &Term::int(1));
            }
        }
        _ => {}
    }
    zoom(goal, offers, integral);
    scale_out(goal, offers, integral);
    if !atom.is_closed() {
        use_peak(goal, offers, integral);
    }
}

/// A convex or concave body lies between its tangent at the middle and its chord.
pub fn use_convexity(goal: &Survey, offers: &mut Offers, integral: &Opened) -> Option<()> {
    let Opened { x, body, binder, .. } = integral;
    let (from, to) = binder.from.as_ref().zip(binder.to.as_ref())?;
    if from.is_closed() && to.is_closed() {
        return None;
    }
    let at = |term: &Term, place: &Term| goal.domain().put(term, *x, place).ok();
    let half = Term::ratio(1, 2);
    let middle = (from + to) * &half;
    let offset = Term::variable(*x) - &middle;
    let [first, last] = [at(body, from)?, at(body, to)?];
    let tangent = [at(body, &middle)?, at(&body.derivative(*x)?, &middle)?];
    let chord = [(&first + &last) * &half, (last - first) * (to - from).raised(-1)];
    for [value, slope] in [tangent, chord] {
        let primitive = value * &offset + slope * offset.raised(2) * &half;
        integral.bound_by_primitive(offers, NEUTRAL, &primitive);
    }
    Some(())
}

/// For a body w·g, offers a multiple of w or of x·w as the primitive. Its slope is w·s, and the multiple
/// is such that s touches g where both change sign.
fn touch_at_sign_change(goal: &Survey, offers: &mut Offers, integral: &Opened, body: &Term) {
    let Opened { inside, x, .. } = integral;
    let domain = goal.domain();
    let weight = body.common_factor().term().separate(*x).0;
    let over_weight =
        |term: &Term| inside.expand(&term.times_each(&weight.as_part().inverse())).ok();
    let primitive = |form: Term| {
        let g = over_weight(body)?;
        let s = over_weight(&form.derivative(*x)?)?;
        let is_zero = |at: &Term| {
            domain.put(&g, *x, at).and_then(|g| domain.expand(&g)).is_ok_and(|g| g.is_zero())
        };
        let root = roots(inside, &s, *x).into_iter().find(is_zero)?;
        let slope =
            |term: &Term| domain.expand(&domain.put(&term.derivative(*x)?, *x, &root).ok()?).ok();
        Some(slope(&g)? * slope(&s).filter(|slope| !slope.is_zero())?.raised(-1) * form)
    };
    for primitive in
        [weight.clone(), &weight * Term::variable(*x)].into_iter().filter_map(primitive)
    {
        integral.bound_by_primitive(offers, PROMISING, &primitive);
    }
}

/// A log-concave body lies below each exponential that touches it, and falls away from its peak.
fn use_peak(goal: &Survey, offers: &mut Offers, integral: &Opened) -> Option<()> {
    let Opened { inside, x, body, binder, .. } = integral;
    let domain = goal.domain();
    let from = binder.from.as_ref().filter(|_| binder.to.is_none() && inside.positive(body))?;
    let rate = inside.expand(&inside.log(body).derivative(*x)?).ok()?;
    let peak =
        roots(inside, &rate, *x).into_iter().find(|peak| goal.seems_nonnegative(&(peak - from)));
    if !integral.sides.contains(&Side::Above) {
        offers.step(DOUBTFUL, integral.cut(offers, &peak.filter(|peak| peak != from)?));
        return Some(());
    }
    let place = peak.map_or(from.clone(), |peak| peak + Term::int(1));
    let at_place = |term: &Term| domain.put(term, *x, &place).ok();
    let rate = Some(goals::as_product(&at_place(&rate)?)).filter(|rate| domain.positive(&-rate))?;
    let tangent = at_place(body)? * (&rate * (Term::variable(*x) - &place)).exp();
    let primitive = offers.hint(&(tangent * rate.raised(-1)));
    offers.step(FAIR, Step::Primitive { atom: integral.index, primitive, side: Side::Above });
    Some(())
}

/// The t for which the product has a factor exp t that mentions x, or else 0.
fn exponent_of(product: &Term, x: usize) -> Term {
    let exponent = product.as_part().factors.into_iter().find_map(|(atom, _)| match atom {
        Atom::Call(Function::Exp, t) if t.mentions(x) => Some(t),
        _ => None,
    });
    exponent.unwrap_or(Term::int(0))
}

/// For a bound on an integral up to or from a variable, the bound itself may serve as a primitive.
fn use_bound_as_primitive(goal: &Survey, offers: &mut Offers, integral: &Opened) {
    let coefficient = integral.coefficient_in(goal.term());
    let with_integral = coefficient.times_each(&integral.atom.term().as_part());
    let bound = (with_integral - goal.term()) * coefficient.raised(-1);
    if coefficient.is_zero() || bound.has_binder() {
        return;
    }
    for (limit, sign) in [(&integral.binder.from, -1), (&integral.binder.to, 1)] {
        if let Some(limit @ Atom::Variable(y)) = limit.as_ref().and_then(Term::atom)
            && !integral.binder.body.mentions(*y)
        {
            let primitive = Term::int(sign) * bound.replace(limit, &Term::variable(integral.x));
            integral.bound_by_primitive(offers, LIKELY, &primitive);
        }
    }
}

/// The goal's domain, with the integral's variable free to be anything.
fn with_free_variable(goal: &Survey) -> Domain {
    let mut domain = goal.domain().clone();
    domain.fresh(Sort::Real);
    domain
}

fn rescaling(offers: &Offers, integral: &Opened, [shift, scale, body]: [&Term; 3]) -> Step {
    let [shift, scale, body] = [shift, scale, body].map(|term| offers.hint(term));
    Step::Rescale { atom: integral.index, shift, scale, body }
}

/// Looks for a power of the only parameter that is the unit in which the integrand is written.
fn scale_out(goal: &Survey, offers: &mut Offers, integral: &Opened) {
    let Opened { x, body, atom, .. } = integral;
    let parameters: Vec<usize> =
        goal.variables.iter().copied().filter(|y| atom.mentions(*y)).collect();
    let [parameter] = parameters[..] else { return };
    if !goal.domain().positive(&Term::variable(parameter)) {
        return;
    }
    let domain = with_free_variable(goal);
    for power in UNIT_POWERS {
        let unit = Term::variable(parameter).raised(power);
        let in_units = (Atom::Variable(*x), &unit * Term::variable(*x));
        let Ok(body) = domain.rewrite(body, &[in_units], Form::Expanded) else { return };
        if !body.separate(*x).0.mentions(parameter) {
            return offers
                .step(PROMISING, rescaling(offers, integral, [&Term::int(0), &unit, &body]));
        }
    }
}

/// Rescales about a peak whose width depends on the parameters, so that the width becomes 1.
fn zoom(goal: &Survey, offers: &mut Offers, integral: &Opened) {
    let Opened { inside, x, binder, body, .. } = integral;
    let domain = goal.domain();
    let is_well = |(shape, rate): &(Term, Term)| {
        let is_power = matches!(shape.atom(), Some(Atom::Call(Function::Log, _)));
        shape.shape().variables == bit(*x) && !rate.is_closed() && !is_power
    };
    let Some((well, rate)) = collect(&exponent_of(body, *x), *x).into_iter().find(is_well) else {
        return;
    };
    let mut peaks = roots(inside, &well, *x);
    peaks.retain(|peak| {
        binder.from.iter().all(|from| domain.nonnegative(&(peak - from)))
            && binder.to.iter().all(|to| domain.nonnegative(&(to - peak)))
    });
    match &peaks[..] {
        [] => {}
        [peak] => {
            // exp(−rate · h^order) has a width of about rate^(−1/order).
            let order = well.as_part().factors.iter().map(|(_, q)| *q).max().unwrap_or(One::one());
            let size = Term::product(One::one(), domain.abs(&rate).as_part().factors);
            let width = domain.power(&size, &Term::constant(rational(-order.recip())));
            // The order in which the integrals are rescaled does not matter.
            let is_first =
                |atom: &Atom| goals::as_integral(atom).is_none() || atom >= integral.atom;
            let weight = if goal.atoms().iter().all(is_first) { DECISIVE } else { LIKELY };
            rescale(goal, offers, weight, integral, peak, &width);
        }
        [first, second, ..] => {
            offers.step(PROMISING, integral.cut(offers, &((first + second) * Term::ratio(1, 2))));
        }
    }
}

/// Puts shift + scale · u for x. A sum that is zero at the shift is written as its lowest part times the
/// rest, so that its size near the shift is evident.
fn rescale(
    goal: &Survey,
    offers: &mut Offers,
    weight: f64,
    integral: &Opened,
    shift: &Term,
    scale: &Term,
) {
    let x = Atom::Variable(integral.x);
    let domain = with_free_variable(goal);
    let mut values = vec![(x.clone(), shift + scale * x.term())];
    let degree = |part: &&Part| part.factors.iter().find(|(own, _)| *own == x).map(|(_, q)| *q);
    for (atom, _) in goals::all_factors(&integral.body) {
        if !matches!(atom, Atom::Base(_)) || !atom.mentions(integral.x) {
            continue;
        }
        let Ok(moved) = domain.rewrite(&atom.term(), &values[..1], Form::Expanded) else { return };
        if let Some(lowest) =
            moved.parts().iter().min_by_key(degree).filter(|part| degree(part).is_some())
        {
            values.push((atom, lowest.term() * moved.times_each(&lowest.inverse())));
        }
    }
    let form = if scale.as_constant().is_some() { Form::Expanded } else { Form::Simplified };
    if let Ok(body) = domain.rewrite(&integral.body, &values, form) {
        offers.step(weight, rescaling(offers, integral, [shift, scale, &body]));
    }
}

/// The power, the rate and the degree, if the body is x^power · exp(−rate · x^degree), and Γ is known there.
pub fn gamma_form(domain: &Domain, body: &Term, x: usize) -> Option<[Term; 3]> {
    let variable = Term::variable(x);
    let mut power = Term::int(0);
    let mut decays: Vec<(Term, Exponent)> = Vec::new();
    for (atom, q) in body.as_part().factors.into_iter().filter(|(atom, _)| atom.mentions(x)) {
        match atom {
            Atom::Variable(_) => power = power + Term::constant(rational(q)),
            Atom::Power(base, n) if base == variable => power = power + n,
            Atom::Call(Function::Exp, t) => {
                for (shape, multiple) in
                    collect(&t, x).into_iter().filter(|(shape, _)| shape.mentions(x))
                {
                    match shape.as_part().factors[..] {
                        [(Atom::Variable(_), degree)] => decays.push((-multiple, degree)),
                        _ if shape == Function::Log.of(variable.clone()) => {
                            power = power + multiple
                        }
                        _ => return None,
                    }
                }
            }
            _ => return None,
        }
    }
    let [(rate, degree)] = &decays[..] else { return None };
    let twice_argument = (&power + Term::int(1)).scale(&rational(degree.recip() * 2));
    domain
        .is_integer(&twice_argument)
        .then(|| [power, rate.clone(), Term::constant(rational(*degree))])
}
