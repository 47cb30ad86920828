use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;

use super::*;
use crate::cubature::density;
use crate::naive::{self, REDUCTIONS, is_near};
use crate::reduction::Parameters;
use crate::search::Keep;
use orthant_cnf::{Assignment, Formula, generate};
use orthant_numeric::number::parse_rational;
use orthant_numeric::poly::Monomial;

fn at(alpha: &str, beta: &str) -> Parameters {
    Parameters::new(parse_rational(alpha).unwrap(), parse_rational(beta).unwrap())
}

fn start(formula: &Formula) -> Search<'_> {
    Search::new(formula, Keep::Proof, &Budget::unlimited()).unwrap()
}

/// log Z and the means, by a method that knows nothing of orthants.
fn by_cubature(formula: &Formula, parameters: &Parameters) -> (Enclosure, Vec<Enclosure>) {
    let monomials: Vec<_> = (0..formula.variables()).map(|i| Monomial::power(i, 1)).collect();
    let density =
        density(formula.variables(), formula.clauses(), &parameters.into(), &Budget::unlimited())
            .unwrap();
    let found = density.integrate(&monomials, 30, &Budget::unlimited()).unwrap();
    (found.log_z, found.moments)
}

fn overlap(a: &Enclosure, b: &Enclosure) -> bool {
    a.intersect(b).is_some()
}

fn tiny(seed: u64) -> Cnf {
    let mut cnf = generate::mixed(3, 1 + seed as usize % 9, 3, seed);
    if seed % 7 == 6 {
        cnf.push(&[]);
    }
    cnf
}

#[test]
fn every_stage_of_the_search_encloses_the_true_values_and_is_certified() {
    let choices =
        [at("8", "24000"), at("1/100", "3000"), at("1", "100"), at("1/50", "2"), at("3", "1/2")];
    for seed in 0..35 {
        let (cnf, parameters) = (tiny(seed), &choices[seed as usize % choices.len()]);
        let formula = Formula::from(&cnf);
        let (log_z, means) = by_cubature(&formula, parameters);
        let mut search = start(&formula);
        for stage in 0..6 {
            let inventory = Inventory::of(&search);
            let terms = Terms::new(&inventory, parameters).unwrap();
            assert!(
                terms.masses.log_z().is_finite() && overlap(&terms.masses.log_z(), &log_z),
                "{cnf}"
            );
            let bounds = Sides::new(&inventory, &terms).means();
            assert!(bounds.iter().zip(&means).all(|(a, b)| overlap(a, b)), "{cnf}");
            if stage < 4 {
                orthant_checker::verify(&certificate(&cnf, &search, parameters).unwrap()).unwrap();
            }
            match stage {
                0 => search.accept(Assignment::from_bits(3, seed)),
                _ => search.deepen(&mut Budget::unlimited().meter()).unwrap(),
            }
        }
    }
}

#[test]
fn the_sum_over_the_models_is_narrow_and_right() {
    for seed in 0..12 {
        let formula = Formula::from(&generate::planted(3, 2 + seed as usize % 5, seed));
        for (parameters, width) in
            [(at("8", "100000"), 1e-6), (at("8", "2000"), 5e-3), (at("2", "30"), 3.0)]
        {
            let zero = Rational::from(0);
            let sum = log_z(&mut start(&formula), &parameters, Some(&zero), &Budget::unlimited())
                .unwrap();
            assert!(sum.is_refined && sum.log_z.width() < width, "{}", sum.log_z);
            assert!(overlap(&sum.log_z, &by_cubature(&formula, &parameters).0));
        }
    }
}

#[test]
fn bounds_for_a_range_hold_inside_it() {
    for seed in 0..12 {
        let formula = Formula::from(&tiny(seed));
        let mut search = start(&formula);
        (0..seed % 4).for_each(|_| search.deepen(&mut Budget::unlimited().meter()).unwrap());
        let inventory = Inventory::of(&search);
        let terms = |parameters: Parameters| Terms::new(&inventory, &parameters).unwrap();
        let (low, high) = (terms(at("1/20", "900")), terms(at("1/18", "950")));
        let sides = Sides::new(&inventory, &low).up_to(&Sides::new(&inventory, &high));
        for inside in [at("1/20", "950"), at("1/19", "920"), at("1/18", "900")] {
            let (log_z, means) = by_cubature(&formula, &inside);
            let total = log_z - terms(inside).masses.log_well * Enclosure::exact(3, 64);
            assert!(overlap(&low.masses.up_to(&high.masses).total, &total));
            assert!(sides.means().iter().zip(&means).all(|(a, b)| overlap(a, b)));
        }
    }
}

#[test]
fn a_starved_budget_only_widens_the_enclosure() {
    for seed in 0..8 {
        let cnf = generate::random(70, 290 + 5 * seed as usize, 3, seed);
        let (formula, parameters) = (Formula::from(&cnf), Parameters::paper(70, 300));
        let tolerance = parse_rational("0.05").unwrap();
        let run = |steps| {
            let mut search = start(&formula);
            let sum = log_z(
                &mut search,
                &parameters,
                Some(&tolerance),
                &Budget::unlimited().with_steps(steps),
            )
            .unwrap();
            orthant_checker::verify(&certificate(&cnf, &search, &parameters).unwrap()).unwrap();
            sum
        };
        let full = run(u64::MAX);
        assert!(full.log_z.is_within(&tolerance) && full.stopped.is_none());
        for starved in [0, 300, 5000, 60_000].map(run) {
            assert!(starved.log_z.is_finite() && overlap(&starved.log_z, &full.log_z));
            assert!(starved.log_z.is_within(&tolerance) || starved.stopped == Some(Limit::Steps));
        }
    }
}

#[test]
fn orthants_are_drawn_by_their_weights() {
    // With such narrow wells, violating the unit clause costs a factor of very nearly exp(4α).
    let formula = Formula::from_dimacs(70, [[1]]);
    let mut search = start(&formula);
    let sampler =
        Mixture::new(&mut search, &(&at("1/4", "1e6")).into(), 1e-9, &Budget::unlimited()).unwrap();
    assert!(sampler.left_out.hi() < 1e-9 && sampler.acceptance.lo() > 0.999);
    let (mut random, mut signs, mut positive) =
        (Xoshiro256PlusPlus::seed_from_u64(1), [false; 70], [0.0; 70]);
    for _ in 0..20_000 {
        let envelope = sampler.draw(&mut random, &mut signs);
        assert_eq!((envelope.excess, envelope.wells.len()), (0.0, usize::from(!signs[0])));
        positive
            .iter_mut()
            .zip(signs)
            .for_each(|(share, sign)| *share += f64::from(sign) / 20_000.0);
    }
    assert!((positive[0] - 1.0 / (1.0 + (-1f64).exp())).abs() < 0.015);
    assert!(positive[1..].iter().all(|share| (share - 0.5).abs() < 0.015));
}

/// The all-positive orthant of formulas whose clauses are mostly negative, from gentle weights to
/// those where the variables are pushed out of their wells.
#[test]
fn each_bound_on_one_orthant_agrees_with_plain_quadrature() {
    let formulas: [&[&[i32]]; 4] = [
        &[&[-1, -2, -3]],
        &[&[-1, -2], &[-1], &[1, -2]],
        &[&[-1, -2], &[-1, -2]],
        &[&[-1], &[-2], &[1, 2]],
    ];
    let nodes = naive::half_line(1.0, 64);
    for (index, texts) in REDUCTIONS.into_iter().enumerate() {
        for (choice, (alpha, beta)) in
            [("1/10", "20"), ("1", "30"), ("6", "15"), ("12", "2")].into_iter().enumerate()
        {
            let clauses = formulas[(index + choice) % formulas.len()];
            let formula = Formula::from_dimacs(clauses[0].len().max(2), clauses);
            let setting = naive::setting(texts, alpha, beta);
            let (log_mass, moments) = naive::of_formula(&formula, &setting, [&nodes; 3]);
            let mut weights = Weights::new(Shape::of(&formula), &setting).unwrap();
            let log_w =
                log_mass - weights.plain.log_mass().approximate() * formula.variables() as f64;

            let violated =
                formula.clauses().iter().filter(|c| c.iter().all(|lit| lit.is_negative()));
            let violated = Vec::from_iter(violated.map(|clause| clause.to_vec()));
            let cost: u64 = violated.iter().map(|clause| 1 << (2 * clause.len())).sum();
            let own = weights.of(&shape::Signature::of(&violated)).unwrap();
            for weight in [own, weights.costing(cost).unwrap(), weights.costing(cost / 2).unwrap()]
            {
                assert!(is_near(&weight.log, log_w, 0.01), "{setting:?}: {log_w} {}", weight.log);
                let squared_offset = moments[formula.variables()] - 2.0 * moments[0] + 1.0;
                let bound = weight.log.upper().approximate() + 2.0 * weight.spread.hi().ln();
                assert!(log_w + squared_offset.ln() <= bound + 0.01, "{setting:?}");
            }
        }
    }
}

/// The tilt is of no use here, and the paper's bound is exp(−α) for each clause.
#[test]
fn a_floor_is_sharp_where_alpha_is_large() {
    let formula = Formula::from_dimacs(3, [[-1, -2, -3]]);
    let nodes = naive::half_line(1.0, 64);
    for (alpha, beta) in [("2", "100"), ("20", "40")] {
        let setting = naive::setting(REDUCTIONS[0], alpha, beta);
        let mut weights = Weights::new(Shape::of(&formula), &setting).unwrap();
        let truth = naive::of_formula(&formula, &setting, [&nodes; 3]).0
            - 3.0 * weights.plain.log_mass().approximate();
        let bound = weights.costing(64).unwrap().log.upper().approximate();
        assert!(truth <= bound && bound < 0.5 * truth, "{truth} {bound}");
    }
}

#[test]
fn variants_are_certified_at_every_stage() {
    for (seed, texts) in (0..).zip(&REDUCTIONS[1..]) {
        let cnf = tiny(2 * seed + 2);
        let formula = Formula::from(&cnf);
        let setting = naive::setting(*texts, "8", if seed % 2 == 0 { "24000" } else { "50" });
        let mut search = start(&formula);
        for _ in 0..3 {
            orthant_checker::verify(&certificate(&cnf, &search, &setting).unwrap()).unwrap();
            search.deepen(&mut Budget::unlimited().meter()).unwrap();
        }
    }
}

#[test]
fn the_tables_agree_with_the_sum_over_the_models_and_with_cubature() {
    let budget = Budget::unlimited();
    for seed in 0..14 {
        let formula = Formula::from(&generate::mixed(4, 2 + seed % 4, 3, seed as u64));
        let setting = naive::setting(REDUCTIONS[seed % 4], "8", "3000");
        let steps = crate::cubature::buckets(4, formula.clauses(), &budget).unwrap().unwrap();
        let found = by_tables(&formula, &steps, &setting, &budget).unwrap();
        assert_eq!(found.is_some(), formula.models_by_enumeration().next().is_some());
        let Some(sides) = found else { continue };
        let by_models = log_z(&mut start(&formula), &setting, Some(&0.into()), &budget).unwrap();
        assert!(overlap(&sides.log_z(), &by_models.log_z), "{formula:?}");
        assert!(seed % 4 > 0 || sides.log_z().width() < 0.01, "{}", sides.log_z());
        let truth = crate::cubature::log_z(4, formula.clauses(), &setting, 16, &budget).unwrap();
        assert!(overlap(&sides.log_z(), &truth), "{formula:?}");
        let moments =
            crate::cubature::moments(4, formula.clauses(), &setting, 2, 12, &budget).unwrap();
        assert!(sides.moments(2).iter().zip(&moments).all(|(a, b)| overlap(a, b)), "{formula:?}");
    }
}

/// The terms at `setting`, narrowed by a count of `steps` at `counted_at`.
fn with_a_count(
    search: &Search,
    counted_at: &Setting,
    setting: &Setting,
    steps: u64,
) -> Option<Terms> {
    let inventory = Inventory::of(search);
    let mut terms = Terms::new(&inventory, counted_at).unwrap();
    let plan = CountingPlan::new(search.formula(), &inventory, &mut terms, steps).unwrap()?;
    let count = plan.run(&inventory, &mut Budget::unlimited().meter()).unwrap();
    let mut terms = Terms::new(&inventory, setting).unwrap();
    terms.narrow_by_count(&inventory, &count).unwrap();
    Some(terms)
}

#[test]
fn the_weighted_count_bounds_the_violating_orthants() {
    let nodes = naive::line(2.4, 160);
    for (seed, texts) in (0..).zip(REDUCTIONS) {
        let formula = Formula::from_dimacs(2, [&[1, 2][..], &[-1, 2], &[[1], [2]][seed % 2]]);
        for (alpha, beta) in [("1/20", "12"), ("1", "3")] {
            let setting = naive::setting(texts, alpha, beta);
            let mut search = start(&formula);
            search.count(&mut Budget::unlimited().meter()).unwrap();
            let terms = with_a_count(&search, &setting, &setting, 1000).unwrap();
            let truth = naive::of_formula(&formula, &setting, [&nodes; 3]).0;
            assert!(is_near(&terms.masses.log_z(), truth, 1e-6), "{setting:?}");
        }
    }
    // In narrow wells it is all but exact: (1 + exp(−4α))⁹ for nine unit clauses.
    let formula = Formula::from_dimacs(9, (1..=9).map(|variable| [variable]));
    let mut search = start(&formula);
    search.count(&mut Budget::unlimited().meter()).unwrap();
    let setting = Setting::from(&at("1/2", "1e6"));
    let terms = with_a_count(&search, &setting, &setting, 1000).unwrap();
    assert!(is_near(&terms.masses.total.upper(), 9.0 * (-2f64).exp().ln_1p(), 0.01));
}

/// A literal factor that is scaled down makes a unit clause far dearer than a ternary one.
#[test]
fn a_count_is_right_however_much_a_clause_costs() {
    let formula = Formula::from_dimacs(5, [&[1][..], &[1], &[-2], &[-2], &[3, 4, 5]]);
    let mut search = start(&formula);
    search.count(&mut Budget::unlimited().meter()).unwrap();
    for digits in [3, 21, 30] {
        let mut texts = REDUCTIONS[0];
        let literal = format!("(x-1)^2/(4*10^{digits})");
        texts[0] = &literal;
        let [alpha, beta] = [3 * digits, 2 * digits + 12].map(|power| format!("1e{power}"));
        let setting = naive::setting(texts, &alpha, &beta);
        let total = with_a_count(&search, &setting, &setting, 1000).unwrap().masses.total;
        // Beside the seven models, only the orthant that violates the ternary clause has any mass.
        let excess = total.upper().approximate() - (7.0 + (-1f64).exp()).ln();
        assert!((0.0..0.1).contains(&excess), "{digits}: {excess}");
    }
}

/// In such narrow wells an orthant weighs exp(−α·cost) to within a hundredth.
#[test]
fn a_count_at_one_alpha_bounds_the_unlisted_orthants_at_others() {
    let mut narrowed = 0;
    for seed in 0..24 {
        let cnf = [generate::planted(11, 45, seed), generate::mixed(11, 9, 3, seed)];
        let formula = Formula::from(&cnf[seed as usize / 12]);
        let counted_at = Setting::from(&at(["1/12", "1/2"][seed as usize / 12], "1e8"));
        let mut search = start(&formula);
        (0..=seed % 3).for_each(|_| search.deepen(&mut Budget::unlimited().meter()).unwrap());
        for factor in [0.5, 1.0, 1.5] {
            let setting =
                counted_at.with_alpha(counted_at.alpha() * Rational::try_from(factor).unwrap());
            let alpha = orthant_numeric::number::Interval::from(setting.alpha()).mid();
            let weight = |bits| {
                let vertex = Assignment::from_bits(11, bits);
                let violated = formula.clauses().iter().filter(|c| !c.is_satisfied_by(&vertex));
                let cost: i32 = violated.map(|clause| 1 << (2 * clause.len())).sum();
                if cost == 0 { 0.0 } else { (-alpha * f64::from(cost)).exp() }
            };
            let truth = (0..1 << 11).map(weight).sum::<f64>().ln();
            let steps = 10 << (seed % 4 * 4);
            let Some(terms) = with_a_count(&search, &counted_at, &setting, steps) else { continue };
            let before = Terms::new(&Inventory::of(&search), &setting).unwrap().masses.violating;
            let after = terms.masses.violating.unwrap();
            assert!(is_near(&after, truth, 0.01), "{formula:?}");
            narrowed += usize::from(after.hi() < before.unwrap().hi());
        }
    }
    // It cannot gain below its own α, with the fewest steps, or where nearly all the mass is listed.
    assert!(narrowed >= 12, "{narrowed}");
}

#[test]
fn biased_signs_bound_z_from_below_and_are_exact_for_unit_clauses() {
    let nodes = naive::line(2.4, 160);
    let raised = |formula: &Formula, setting: &Setting, bits| {
        let mut terms = Terms::new(&Inventory::of(&start(formula)), setting).unwrap();
        terms.raise_by_biased_signs(formula, &Assignment::from_bits(formula.variables(), bits));
        terms.masses
    };
    for seed in 0..16 {
        let formula = Formula::from(&generate::mixed(2, 1 + seed % 5, 2, seed as u64));
        let (alpha, beta) = [("1/20", "12"), ("1/2", "20"), ("1", "3")][seed % 3];
        let setting = naive::setting(REDUCTIONS[seed % 4], alpha, beta);
        let truth = naive::of_formula(&formula, &setting, [&nodes; 3]).0;
        assert!(is_near(&raised(&formula, &setting, seed as u64 % 4).log_z(), truth, 1e-6));
    }
    let units = Formula::from_dimacs(9, (1..=9).map(|variable| [variable]));
    let total = raised(&units, &(&at("1/2", "1e6")).into(), 0).total;
    assert!(is_near(&total.lower(), 9.0 * (-2f64).exp().ln_1p(), 1e-4));
}
