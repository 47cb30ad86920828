//! Near misses of each rule of the census. Those of the bounds are in `tests/orthant_rules.rs` of
//! the main crate, where a search supplies the wells.

use super::*;
use crate::Reason;
use crate::certificate::orthants::{Census, Count, Gate, Simplification, Witness};
use crate::certificate::{Enclosure, Formula};
use crate::solver::Satisfiability::{self, Satisfiable, Unsatisfiable};

type Clauses<'a> = &'a [&'a [i32]];

/// Two copies of x ∨ y, of which the first also has ¬x ∨ y. Variable 5 is in no clause.
const PAIRS: Clauses = &[&[1, 2], &[-1, 2], &[3, 4]];

fn formula(clauses: Clauses) -> Formula {
    Formula { variables: 5, clauses: clauses.iter().map(|clause| clause.to_vec()).collect() }
}

fn bare(clauses: Clauses) -> Orthants {
    Orthants {
        formula: formula(clauses),
        alpha: "1".into(),
        beta: "1".into(),
        log_z: Enclosure { lo: "0".into(), hi: "0".into() },
        models: None,
        lemmas: Vec::new(),
        solver: None,
        census: None,
        witness: None,
        wells: Vec::new(),
        reduction: None,
        floors: Vec::new(),
    }
}

/// The number of models over the variables that occur.
fn replay(certificate: &Orthants, solver: Option<Satisfiability>) -> Result<Option<u32>, Fault> {
    let form = Form::of(&certificate.formula);
    match crate::on_deep_stack(|| Listing::replay(&form, certificate, solver, &Interrupt::NEVER)) {
        Ok(listing) => Ok(listing.models(&form).map(|count| count.try_into().unwrap())),
        Err(invalid) => match invalid.reason() {
            Reason::Orthants(fault) => Err(fault.clone()),
            other => panic!("{other}"),
        },
    }
}

fn with_census(clauses: Clauses, bound: u64, evidence: Evidence) -> Orthants {
    Orthants { census: Some(Census { bound, simplification: None, evidence }), ..bare(clauses) }
}

fn tree(clauses: Clauses, bound: u64, words: &str) -> Result<u32, Fault> {
    replay(&with_census(clauses, bound, Evidence::Tree(words.into())), None).map(Option::unwrap)
}

#[test]
fn trees() {
    for (bound, words, expected) in [
        (0, "s 2 c b 3 . . . x", Ok(6)),
        (0, "s 2 s 3 c . c . x", Ok(6)),
        (0, "s 2 c b 3 . . .", Err(Fault::EndsTooSoon)),
        (0, "s 2 c b 3 . . . x x", Err(Fault::GoesOn)),
        (0, "s 2 x x", Err(Fault::WithinBound)),
        (0, "s 2 s 2 x x x", Err(Fault::NotFree)),
        (0, "s 5 x x", Err(Fault::InNoClause(5))),
        (0, "s two", Err(Fault::NotANumber("two".into()))),
        (0, "s 2 ? x", Err(Fault::UnknownRule("?".into()))),
        (0, "s 2 c b 3 . . . c .", Err(Fault::AfterConflict)),
        (16, "s 2 c b 3 . . . x", Err(Fault::SoftClause)),
        (16, "s 2 s 3 c . s 4 c . c . x", Err(Fault::WithinBound)),
    ] {
        assert_eq!(tree(PAIRS, bound, words), expected, "{words}");
    }
}

#[test]
fn counts() {
    for (steps, expected) in [
        ("b 2 . x b 3 . . .", Ok(6)),
        ("f 3 b -4 . . . b 2 . x .", Ok(6)),
        ("t 1 t -4 .", Ok(6)),
        ("t 1 t 2 .", Err(Fault::CountedTwice)),
        ("t 1 .", Err(Fault::ComponentLeftOut)),
        ("b 2 . x .", Err(Fault::ComponentLeftOut)),
        ("b 2 . x b 1 . . .", Err(Fault::CountedTwice)),
        ("b 2 b 3 . . . x .", Err(Fault::CountedTwice)),
        ("b 2 x x .", Err(Fault::NoConflict)),
        ("b 2 . x h 3 .", Err(Fault::NotInCache)),
        ("b 2 . x z 3 .", Err(Fault::UnknownRule("z".into()))),
        ("i 2 1 b 3 . . .", Err(Fault::NoSuchLearnt(1))),
        (&"f 3 ".repeat(600), Err(Fault::TooDeep)),
    ] {
        assert_eq!(tree(PAIRS, 0, &format!("c {steps}")), expected, "{steps}");
    }
}

#[test]
fn a_cache_hit_needs_the_same_clauses() {
    let words = "c b 1 b 2 . . . h 2 . .";
    assert_eq!(tree(&[&[2, 3], &[-1, 4], &[1, 4], &[1, 4, 2]], 0, words), Ok(6));
    assert_eq!(tree(&[&[2, 3], &[1, -2, 3]], 0, words), Err(Fault::NotInCache));
}

#[test]
fn sets_and_learnt_clauses() {
    let count =
        |&(lemmas, steps): &(&str, &str)| Count { lemmas: lemmas.into(), steps: steps.into() };
    let right = ("2 0", "i 2 1 b 3 . . .");
    for (bound, counts, expected) in [
        (0, &[right][..], Ok(Some(6))),
        (15, &[("2 3 0 2 0 d 1", "i 2 2 b 3 . . .")], Ok(Some(6))),
        (0, &[("1 0", "")], Err(Fault::NotDerived(1))),
        (0, &[("2 0 0", "")], Err(Fault::NotDerived(2))),
        (0, &[("2 0 d 2", "")], Err(Fault::NoSuchLearnt(2))),
        (0, &[("2", "")], Err(Fault::EndsTooSoon)),
        (0, &[("2 0", "")], Err(Fault::EndsTooSoon)),
        (0, &[("2 0", "i 1 1 .")], Err(Fault::NotImplied(1))),
        (0, &[("2 3 0", "i 2 1 .")], Err(Fault::NotImplied(1))),
        (0, &[("2 0", "b 3 i 2 1 . . .")], Err(Fault::NotInComponent)),
        (0, &[("2 0", "b 2 . x b 3 . . .")], Ok(Some(6))),
        (0, &[right, right], Err(Fault::TooManySets)),
        (0, &[], Err(Fault::SetMissing)),
        (16, &[right], Err(Fault::SetMissing)),
    ] {
        let evidence = Evidence::Sets(counts.iter().map(count).collect());
        assert_eq!(replay(&with_census(PAIRS, bound, evidence), None), expected, "{counts:?}");
    }
}

#[test]
fn the_solvers_refutation() {
    let opposed: Clauses = &[&[1], &[-1]];
    for (clauses, bound, solver, expected) in [
        (opposed, 0, Some(Unsatisfiable), Ok(Some(0))),
        (opposed, 0, None, Err(Fault::SolverDoesNotCover)),
        (opposed, 4, Some(Unsatisfiable), Err(Fault::SolverDoesNotCover)),
        (PAIRS, 0, Some(Satisfiable), Err(Fault::SolverDoesNotCover)),
        (&[&[1], &[]], 0, Some(Unsatisfiable), Err(Fault::SolverDoesNotCover)),
    ] {
        assert_eq!(replay(&with_census(clauses, bound, Evidence::Solver), solver), expected);
    }
}

#[test]
fn witnesses() {
    for (literals, expected) in [
        (&[2, 3][..], Ok(None)),
        (&[2, 3, -2], Err(Fault::GivenTwice(-2))),
        (&[2, 3, 3], Err(Fault::GivenTwice(3))),
        (&[2, -3], Err(Fault::Unsettled)),
    ] {
        let witness = Some(Witness { literals: literals.into() });
        assert_eq!(replay(&Orthants { witness, ..bare(PAIRS) }, None), expected);
    }
}

#[test]
fn the_next_cost_is_the_least_sum_above_the_bound() {
    let clauses: Clauses = &[&[1], &[1, 2], &[1, 2, 3]];
    for shape in 0..6 * 6 * 3 {
        let copies = [shape % 6, shape / 6 % 6, shape / 36];
        let all = clauses.iter().zip(copies).flat_map(|(&clause, n)| vec![clause; n]);
        let form = Form::of(&formula(&all.collect::<Vec<_>>()));
        let mut sums = std::collections::BTreeSet::from([0]);
        for clause in &form.clauses {
            sums.extend(sums.clone().iter().map(|sum| sum + form::cost(clause)));
        }
        for bound in (0..240).chain([u64::MAX - 1, u64::MAX]) {
            assert_eq!(form.next_cost(bound), sums.iter().copied().find(|&sum| sum > bound));
        }
    }
}

#[test]
fn a_lemma_is_of_no_use_beside_a_component_without_models() {
    // Variables 3 and 4 have no model, so anything is a lemma, and 1 is not implied in its component.
    let clauses: Clauses = &[&[1, 2], &[3, 4], &[-3, 4], &[3, -4], &[-3, -4]];
    for (steps, expected) in [
        ("t 1 t 3 .", Ok(Some(0))),
        ("f 1 i 1 2 . t 3 .", Err(Fault::ZeroFactor)),
        ("t 3 f 1 i 1 2 . .", Err(Fault::ZeroFactor)),
        ("f 1 i 1 2 . b 3 x x .", Err(Fault::ZeroFactor)),
    ] {
        let count = Count { lemmas: "3 0 1 0".into(), steps: steps.into() };
        assert_eq!(replay(&with_census(clauses, 0, Evidence::Sets(vec![count])), None), expected);
    }
}

#[test]
fn a_truth_table_counts_up_to_its_limit() {
    // No two neighbours on a path are both true, which gives the Fibonacci numbers.
    for (variables, expected) in [(2, Ok(3)), (6, Ok(21)), (7, Ok(34)), (16, Ok(2584))]
        .into_iter()
        .chain([(17, Err(Fault::TableTooLarge))])
    {
        let clauses = (1..variables).map(|var| vec![-var, -var - 1]).collect();
        let certificate = Orthants {
            formula: Formula { variables: variables as u32, clauses },
            ..with_census(&[], 0, Evidence::Tree("c t 1 .".into()))
        };
        assert_eq!(replay(&certificate, None).map(Option::unwrap), expected);
    }
}

/// The models of `original`, counted as those of `clauses` by one truth table.
fn simplified(
    original: Clauses,
    clauses: Clauses,
    gates: &[Gate],
    backward: &str,
    bound: u64,
) -> Result<u32, Fault> {
    let simplification = Some(Simplification {
        clauses: formula(clauses).clauses,
        gates: gates.into(),
        forward: String::new(),
        backward: backward.into(),
    });
    let census = Census { bound, simplification, evidence: Evidence::Tree("c t 1 .".into()) };
    replay(&Orthants { census: Some(census), ..bare(original) }, None).map(Option::unwrap)
}

#[test]
fn simplifications() {
    use Fault::{ImproperClause, InNoClause, NotEntailed, OutputNotNew, SimplifiedAboveZero};
    // 3 is 1 ∧ 2, and 3 ∨ 4 holds.
    let original: Clauses = &[&[-3, 1], &[-3, 2], &[3, -1, -2], &[3, 4]];
    let resolvents: Clauses = &[&[1, 4], &[2, 4]];
    let and = |output, inputs: &[i32]| Gate::And(output, inputs.into());
    let gate = || and(3, &[1, 2]);
    for (clauses, gates, expected) in [
        (resolvents, &[gate()][..], Ok(5)),
        (resolvents, &[], Err(NotEntailed(1))),
        (&[&[1, 4]], &[gate()], Err(NotEntailed(4))),
        (&[&[1, 4], &[2, 4], &[1, 2]], &[gate()], Err(NotEntailed(3))),
        (resolvents, &[and(3, &[1, -2])], Err(NotEntailed(4))),
        (original, &[gate()], Err(OutputNotNew(3))),
        (resolvents, &[gate(), gate()], Err(OutputNotNew(3))),
        (resolvents, &[and(3, &[1, 2, 3])], Err(OutputNotNew(3))),
        (&[&[1, 4]], &[gate(), and(2, &[3])], Err(OutputNotNew(2))),
        (resolvents, &[gate(), and(5, &[])], Err(InNoClause(5))),
        (&[&[1, 4], &[2, 4, 2]], &[gate()], Err(ImproperClause)),
        (&[&[1, 4], &[2, 4], &[]], &[gate()], Err(ImproperClause)),
    ] {
        assert_eq!(simplified(original, clauses, gates, "", 0), expected, "{clauses:?} {gates:?}");
    }
    assert_eq!(simplified(original, resolvents, &[gate()], "", 16), Err(SimplifiedAboveZero));

    // 3 is 1 ⊕ 2, and 3 ∨ 4 holds. That clause only follows again once 1 is settled.
    let original: Clauses = &[&[-3, 1, 2], &[-3, -1, -2], &[3, -1, 2], &[3, 1, -2], &[3, 4]];
    let resolvents: Clauses = &[&[1, 2, 4], &[-1, -2, 4]];
    for (inputs, backward, expected) in [
        ([1, -2, 2], "3 4 1 0", Ok(6)),
        ([1, -2, 2], "", Err(NotEntailed(5))),
        ([1, -2, 2], "3 0", Err(Fault::NotDerived(1))),
        ([1, 2, -2], "3 4 1 0", Err(NotEntailed(3))),
    ] {
        assert_eq!(
            simplified(original, resolvents, &[Gate::Ite(3, inputs)], backward, 0),
            expected
        );
    }
}
