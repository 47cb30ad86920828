use std::collections::BTreeMap;

use quickcheck::{Gen, QuickCheck, Testable};

use super::level::Engine;
use super::sets::Sets;
use super::tree::Tree;
use super::*;
use crate::orthants::certificate;
use crate::reduction::Parameters;
use orthant_cnf::{Var, generate};
use orthant_numeric::number::Natural;

type Groups = BTreeMap<Vec<Vec<Lit>>, Natural>;

fn for_all(tests: u64, property: impl Testable) {
    QuickCheck::new().rng(Gen::from_size_and_seed(255, 7)).tests(tests).quickcheck(property);
}

fn start(formula: &Formula) -> Search<'_> {
    Search::new(formula, Keep::Proof, &Budget::unlimited()).unwrap()
}

/// One level by one engine, in turns of `steps`. Its certificate must verify.
fn by_engine<'a>(formula: &'a Formula, kind: Kind, bound: Cost, steps: u64) -> Search<'a> {
    let mut search = start(formula);
    if bound > 0 {
        search.keep_all_variables();
    }
    let problem = search.problem();
    let mut engine: Box<dyn Engine> = match kind {
        Kind::Tree => Box::new(Tree::new(problem, bound, Keep::Proof).unwrap()),
        _ => Box::new(Sets::new(problem, bound, search.variables, Keep::Proof)),
    };
    let turn =
        |turn: u64| engine.advance(&mut Budget::unlimited().with_steps(steps * turn).meter()).ok();
    let level = (1..).find_map(turn).unwrap();
    search.complete(bound, level);
    let stated = certificate(&formula.to_cnf(), &search, &Parameters::new(1, 4000)).unwrap();
    orthant_checker::verify(&stated).unwrap();
    search
}

fn groups(search: &Search) -> Groups {
    search.census.groups.iter().map(|group| (group.violated.clone(), group.count.clone())).collect()
}

fn violated(formula: &Formula, assignment: &Assignment) -> Vec<Vec<Lit>> {
    let failing =
        formula.clauses().iter().filter(|c| !c.is_empty() && !c.is_satisfied_by(assignment));
    failing.map(|clause| clause.to_vec()).collect()
}

fn by_enumeration(formula: &Formula, bound: Cost) -> Groups {
    let mut groups = Groups::new();
    for bits in 0..1 << formula.variables() {
        let violated = violated(formula, &Assignment::from_bits(formula.variables(), bits));
        if violated.iter().map(|clause| cost_of(clause.len())).sum::<Cost>() <= bound {
            *groups.entry(violated).or_default() += Natural::from(1u8);
        }
    }
    groups
}

fn small(seed: u8, size: u8) -> Formula {
    let variables = 3 + usize::from(seed % 7);
    Formula::from(&generate::mixed(
        variables,
        usize::from(size % 24),
        3,
        u64::from(seed) * 256 + u64::from(size),
    ))
}

#[test]
fn both_engines_match_enumeration_at_every_bound() {
    for_all(
        150,
        (|seed: u8, size: u8, bound: u8| {
            let formula = small(seed, size);
            [(Kind::Tree, 0), (Kind::Tree, bound), (Kind::Sets, bound % 36)].into_iter().all(
                |(kind, bound)| {
                    groups(&by_engine(&formula, kind, bound.into(), 500))
                        == by_enumeration(&formula, bound.into())
                },
            )
        }) as fn(u8, u8, u8) -> bool,
    );
}

#[test]
fn the_engines_agree_on_larger_formulas() {
    for seed in 0..24 {
        let (variables, bound) = (40 + 2 * seed as usize, if seed % 6 == 5 { 64 } else { 0 });
        let mut cnf =
            generate::random(variables, variables * (30 + 3 * (seed as usize % 6)) / 10, 3, seed);
        if seed % 2 == 0 {
            let pairs = generate::random(variables, 4, 2, seed);
            pairs
                .clauses()
                .for_each(|pair| [pair, &[!pair[0], !pair[1]]].iter().for_each(|c| cnf.push(c)));
        }
        let formula = Formula::from(&cnf);
        let [tree, sets] =
            [Kind::Tree, Kind::Sets].map(|kind| by_engine(&formula, kind, bound, 20_000));
        assert_eq!(groups(&tree), groups(&sets), "seed {seed}");
    }
}

#[test]
fn ranks_and_marginals_give_every_assignment_of_a_group() {
    for_all(
        100,
        (|seed: u8, size: u8, is_tree: bool| {
            let formula = small(seed, size);
            let search =
                by_engine(&formula, if is_tree { Kind::Tree } else { Kind::Sets }, 16, 1 << 20);
            for group in &search.census.groups {
                let ranked = |rank: u64| {
                    let mut values = vec![false; formula.variables()];
                    search.census.write_assignment(group, rank.into(), &mut values);
                    Assignment::from(values)
                };
                let all: std::collections::BTreeSet<_> =
                    (0..u64::try_from(&group.count).unwrap()).map(ranked).collect();
                assert_eq!(group.count, all.len());
                assert!(
                    all.iter().all(|assignment| violated(&formula, assignment) == group.violated)
                );
                let mut totals = vec![Natural::default(); formula.variables()];
                search.census.add_marginals(group, &mut totals);
                assert!(
                    totals
                        .iter()
                        .enumerate()
                        .all(|(i, total)| *total == all.iter().filter(|v| v.values()[i]).count())
                );
            }
        }) as fn(u8, u8, bool),
    );
}

#[test]
fn the_next_cost_skips_nothing() {
    for_all(
        200,
        (|seed: u8, size: u8, bound: u8| {
            let formula = small(seed, size % 10);
            let problem = start(&formula).form;
            let sums = (0..1u32 << problem.triples.len()).map(|set| {
                problem
                    .all_clauses()
                    .filter(|id| set >> id & 1 == 1)
                    .map(|id| problem.cost(id))
                    .sum::<Cost>()
            });
            problem.next_cost(bound.into()) == sums.filter(|&sum| sum > Cost::from(bound)).min()
        }) as fn(u8, u8, u8) -> bool,
    );
}

#[test]
fn structured_formulas_are_counted() {
    let models = |cnf: &Cnf| {
        let formula = Formula::from(cnf);
        let mut search = start(&formula);
        search.count(&mut Budget::unlimited().meter()).unwrap();
        orthant_checker::verify(&certificate(cnf, &search, &Parameters::paper(9, 9)).unwrap())
            .unwrap();
        search.census.models().unwrap()
    };
    assert_eq!(models(&generate::pigeonhole(7)), 0);
    assert_eq!(models(&generate::unique(60, 300, 1)), 1);
    assert_eq!(
        models(&Cnf::from_dimacs(700, [(1..=700).collect::<Vec<i32>>()])),
        (Natural::from(1u8) << 700u32) - Natural::from(1u8)
    );
    // No two neighbours on a path are both false: Fibonacci numbers.
    let path = Cnf::from_dimacs(3000, (1..3000).map(|i| [i, i + 1]));
    let fibonacci = (0..3000).fold([1u8, 1].map(Natural::from), |[a, b], _| [b.clone(), a + b]);
    assert_eq!(models(&path), fibonacci[1].clone());
}

#[test]
fn the_result_does_not_depend_on_the_threads() {
    let cnf = generate::random(110, 450, 3, 5);
    let formula = Formula::from(&cnf);
    let run = |threads| {
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| {
            let mut search = start(&formula);
            let mut meter = Budget::unlimited().with_steps(4_000_000).meter();
            while search.deepen(&mut meter).is_ok() {}
            certificate(&cnf, &search, &Parameters::paper(110, 450)).unwrap()
        })
    };
    assert!(run(1) == run(3));
}

#[test]
fn a_formula_too_large_to_count_still_gets_two_models() {
    let formula = Formula::from(&generate::random(5000, 17_000, 3, 1));
    let mut search = start(&formula);
    search.settle(&mut Budget::unlimited().with_steps(50_000_000).meter()).unwrap();
    assert!(formula.is_satisfied_by(search.census.model().unwrap()));
    assert_eq!((search.census.has_unique_model(), search.census.models()), (Some(false), None));
}

/// A circuit of and-gates and if-then-elses over `inputs`, with a few clauses on its wires. Only
/// the inputs are free, so its models can be counted by trying them all.
fn circuit(inputs: usize, gates: usize, seed: u64) -> (Cnf, usize) {
    let mut cnf = generate::mixed(inputs + gates, 2 + seed as usize % 9, 6, seed);
    let constraints = cnf.clone();
    let mut wires: Vec<Vec<bool>> = (0..1 << inputs)
        .map(|bits| Assignment::from_bits(inputs, bits).values().to_vec())
        .collect();
    for gate in 0..gates {
        let output = Var::new(inputs + gate).positive();
        let width = 1 + (gate + seed as usize) % 4;
        let drawn = generate::random(inputs + gate, 1, width, seed * 1000 + gate as u64);
        let read = drawn.clauses().next().unwrap();
        if let [c, t, e] = *read {
            let e = if gate % 8 < 4 { !t } else { e };
            [[!c, !output, t], [!c, output, !t], [c, !output, e], [c, output, !e]]
                .iter()
                .for_each(|clause| cnf.push(clause));
            wires.iter_mut().for_each(|w| w.push(holds(w, if holds(w, c) { t } else { e })));
        } else {
            read.iter().for_each(|&lit| cnf.push(&[!output, lit]));
            cnf.push(&read.iter().map(|&lit| !lit).chain([output]).collect::<Vec<_>>());
            wires.iter_mut().for_each(|w| w.push(read.iter().all(|&lit| holds(w, lit))));
        }
    }
    let models = wires.into_iter().filter(|w| constraints.is_satisfied_by(&w.clone().into()));
    (cnf, models.count())
}

fn holds(values: &[bool], lit: Lit) -> bool {
    values[lit.var().index()] == lit.is_positive()
}

#[test]
fn eliminating_gates_keeps_the_models_and_their_marginals() {
    let mut eliminated = 0;
    for seed in 0..60 {
        let (cnf, models) = circuit(7, 40 + 2 * seed as usize, seed);
        let formula = Formula::from(&cnf);
        let mut search = by_engine(&formula, Kind::Sets, 0, 700);
        assert_eq!(search.census.models().unwrap(), models, "{cnf}");
        eliminated += search.census.simplification.as_ref().map_or(0, |s| s.gates.len());
        let marginals = |search: &Search| {
            let mut totals = vec![Natural::default(); formula.variables()];
            search.census.groups.iter().for_each(|g| search.census.add_marginals(g, &mut totals));
            totals
        };
        let by_visits = marginals(&search);
        search.keep_all_variables();
        search.count(&mut Budget::unlimited().meter()).unwrap();
        assert_eq!(marginals(&search), by_visits, "{cnf}");
    }
    assert!(eliminated > 3000, "{eliminated}");
}

#[test]
fn both_engines_count_wide_clauses_as_read() {
    for seed in 0..40 {
        let cnf = generate::mixed(11, 10 + 2 * seed as usize, 4 + seed as usize % 6, seed);
        let formula = Formula::from(&cnf);
        let all = (0..1 << 11).map(|bits| Assignment::from_bits(11, bits));
        let models = all.filter(|assignment| cnf.is_satisfied_by(assignment)).count();
        for kind in [Kind::Tree, Kind::Sets] {
            let census = by_engine(&formula, kind, 0, 500).census;
            assert_eq!(census.models().unwrap(), models, "{cnf}");
            assert!(census.model().is_none_or(|model| formula.is_satisfied_by(model)));
        }
    }
    for (variables, clauses, width) in [(30, 270, 4), (24, 480, 5), (60, 585, 4)] {
        let formula = Formula::from(&generate::random(variables, clauses, width, 1));
        let [tree, sets] =
            [Kind::Tree, Kind::Sets].map(|kind| by_engine(&formula, kind, 0, 50_000));
        assert_eq!(groups(&tree), groups(&sets));
    }
}

#[test]
fn clauses_on_added_variables_are_counted_on_the_form() {
    let formula = Formula::from_dimacs(5, [[1, 2, 3, 4, 5]]);
    for clause in generate::mixed(7, 60, 4, 1).clauses() {
        let formula = formula.with_clause(clause);
        let census = by_engine(&formula, Kind::Sets, 0, 500).census;
        assert_eq!(census.models().unwrap(), formula.models_by_enumeration().count(), "{clause:?}");
    }
}

#[test]
fn only_a_checked_refutation_of_this_formula_is_accepted() {
    let budget = Budget::unlimited();
    let (refutable, other) = (Cnf::from_dimacs(1, [[1], [-1]]), Cnf::from_dimacs(1, [[1], [1]]));
    let formulas = [&refutable, &other].map(Formula::from);
    let verdict = |formula, cnf, proof| {
        let mut search = start(formula);
        let outcome = search.accept_refutation(cnf, proof, &budget);
        (outcome, search.census.is_satisfiable())
    };
    assert_eq!(verdict(&formulas[0], &refutable, "3 0 1 2 0"), (Ok(()), Some(false)));
    assert_eq!(verdict(&formulas[0], &refutable, "3 0 1 0"), (Err(NoRefutation), None));
    assert_eq!(verdict(&formulas[1], &refutable, "3 0 1 2 0"), (Err(NoRefutation), None));
    assert_eq!(verdict(&formulas[1], &other, "3 0 1 2 0"), (Err(NoRefutation), None));
}

#[test]
fn a_hopeless_count_is_given_up_early() {
    let formula = Formula::from(&generate::random(600, 2100, 3, 1));
    let mut search = start(&formula);
    search.set_persistence(Persistence::WhilePromising);
    let mut meter = Budget::unlimited().meter();
    assert_eq!(search.count(&mut meter), Err(Limit::Steps));
    assert!(meter.spent() < 2 * FAIR_START_STEPS && search.census.model().is_some());
}

#[test]
fn a_trimmed_refutation_still_verifies() {
    // These take several reductions of the lemmas, and simplifying in between.
    for cnf in [generate::pigeonhole(7), generate::random(150, 680, 3, 2)] {
        let formula = Formula::from(&cnf);
        let mut search = by_engine(&formula, Kind::Sets, 0, 100_000);
        assert!(
            matches!(search.take_hint(), Some(Hint::Lemmas { lemmas, .. }) if lemmas.count() > 1000)
        );
    }
}
