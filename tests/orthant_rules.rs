//! Near misses of each rule.

use orthant::audit::check::{Options, check};
use orthant::certificate::orthants::{Census, Count, Evidence, Lemma, Orthants, Witness};
use orthant::certificate::solver::Answer;
use orthant::certificate::{Certificate, Enclosure};
use orthant_checker::orthants::verify;
use orthant_cnf::Cnf;
use orthant_numeric::budget::Budget;

type Clauses<'a> = &'a [&'a [i32]];

fn genuine(variables: usize, clauses: Clauses) -> Orthants {
    let cnf = Cnf::from_dimacs(variables, clauses);
    let options = Options { certify: true, ..Options::default() };
    match check(&cnf, &(&cnf).into(), &options, &Budget::unlimited()).unwrap().certificate {
        Some(Certificate::Orthants(certificate)) => *certificate,
        _ => unreachable!(),
    }
}

/// A certificate that states next to nothing but the count.
fn counting(base: &Orthants, bound: u64, evidence: Evidence, models: &str) -> Orthants {
    Orthants {
        log_z: Enclosure { lo: "-1e9".into(), hi: "1e9".into() },
        models: Some(models.into()),
        lemmas: Vec::new(),
        census: Some(Census { bound, evidence }),
        ..base.clone()
    }
}

#[track_caller]
fn expect(certificate: &Orthants, reason: &str) {
    match verify(certificate) {
        Ok(_) => assert_eq!(reason, "", "it is accepted"),
        Err(invalid) => {
            assert!(!reason.is_empty() && invalid.to_string().contains(reason), "{invalid}")
        }
    }
}

/// Two copies of x ∨ y, of which the first also has ¬x ∨ y; and a variable in no clause.
const PAIRS: Clauses = &[&[1, 2], &[-1, 2], &[3, 4]];

#[test]
fn trees() {
    let base = genuine(5, PAIRS);
    for (bound, tree, reason) in [
        (0, "s 2 c b 3 . . . x", ""),
        (0, "s 2 s 3 c . c . x", ""),
        (0, "s 2 c b 3 . . .", "ends too soon"),
        (0, "s 2 c b 3 . . . x x", "goes on after its end"),
        (0, "s 2 x x", "word 3: the cost is within the bound"),
        (0, "s 2 s 2 x x x", "not free"),
        (0, "s 5 x x", "5 is in no clause"),
        (0, "s two", "expected a number"),
        (0, "s 2 ? x", "unknown rule ?"),
        (0, "s 2 c b 3 . . . c .", "after a conflict"),
        (16, "s 2 c b 3 . . . x", "may still be violated"),
        (16, "s 2 s 3 c . s 4 c . c . x", "within the bound"),
    ] {
        expect(&counting(&base, bound, Evidence::Tree(tree.into()), "12"), reason);
    }
}

#[test]
fn counts() {
    let base = genuine(5, PAIRS);
    for (steps, reason) in [
        ("b 2 . x b 3 . . .", ""),
        ("f 3 b -4 . . . b 2 . x .", ""),
        ("b 2 . x .", "a component is left out"),
        ("b 2 . x b 1 . . .", "still to count"),
        ("b 2 b 3 . . . x .", "still to count"),
        ("b 2 x x .", "there is no conflict"),
        ("b 2 . x h 3 .", "has not been counted"),
        ("b 2 . x z 3 .", "unknown rule z"),
        ("i 2 1 b 3 . . .", "there is no lemma 1"),
        (&"f 3 ".repeat(600), "nested"),
    ] {
        expect(&counting(&base, 0, Evidence::Tree(format!("c {steps}")), "12"), reason);
    }
}

#[test]
fn a_cache_hit_needs_the_same_clauses() {
    let tree = || Evidence::Tree("c b 1 b 2 . . . h 2 . .".into());
    let same = genuine(4, &[&[2, 3], &[-1, 4], &[1, 4], &[1, 4, 2]]);
    expect(&counting(&same, 0, tree(), "6"), "");
    expect(&counting(&genuine(3, &[&[2, 3], &[1, -2, 3]]), 0, tree(), "6"), "has not been counted");
}

#[test]
fn sets_and_lemmas() {
    let base = genuine(5, PAIRS);
    let sets = |counts: &[(&str, &str)]| {
        let count =
            |&(lemmas, steps): &(&str, &str)| Count { lemmas: lemmas.into(), steps: steps.into() };
        Evidence::Sets(counts.iter().map(count).collect())
    };
    let right = ("2 0", "i 2 1 b 3 . . .");
    for (bound, counts, reason) in [
        (0, &[right][..], ""),
        (15, &[("2 3 0 2 0 d 1", "i 2 2 b 3 . . .")], ""),
        (0, &[("1 0", "")], "lemma 1 does not follow"),
        (0, &[("2 0 0", "")], "lemma 2 does not follow"),
        (0, &[("2 0 d 2", "")], "no lemma 2 to drop"),
        (0, &[("2", "")], "ends too soon"),
        (0, &[("2 0", "")], "ends too soon"),
        (0, &[("2 0", "i 1 1 .")], "does not imply"),
        (0, &[("2 3 0", "i 2 1 .")], "does not imply"),
        (0, &[("2 0", "b 3 i 2 1 . . .")], "not free in this component"),
        (0, &[("2 0", "b 2 . x b 3 . . .")], "zero factor"),
        (0, &[right, right], "more counts than sets"),
        (0, &[], "has no count"),
        (16, &[right], "has no count"),
    ] {
        expect(&counting(&base, bound, sets(counts), "12"), reason);
    }
}

#[test]
fn the_solvers_word() {
    let (sat, unsat) = (genuine(5, PAIRS), genuine(1, &[&[1], &[-1]]));
    expect(&counting(&unsat, 0, Evidence::Solver, "0"), "");
    expect(&counting(&unsat, 4, Evidence::Solver, "0"), "does not cover");
    expect(&counting(&sat, 0, Evidence::Solver, "0"), "does not cover");
    expect(&counting(&genuine(1, &[&[1], &[]]), 0, Evidence::Solver, "0"), "does not cover");
    let forged = Orthants { solver: Some(Answer::Lrat("4 0 1 2 0".into())), ..sat };
    expect(&counting(&forged, 0, Evidence::Solver, "0"), "the solver's answer");
}

#[test]
fn statements() {
    let base = genuine(2, &[&[1], &[-1, 2]]);
    assert_eq!(base.lemmas.len(), 4);
    fn witness(literals: &[i32]) -> Option<Witness> {
        Some(Witness { literals: literals.into() })
    }
    type Edit = fn(&mut Orthants);
    let edits: [(Edit, &str); 17] = [
        (|_| (), ""),
        (|c| c.log_z.lo = c.log_z.hi.clone(), "log Z"),
        (|c| c.log_z.hi = c.log_z.lo.clone(), "log Z"),
        (|c| c.formula.variables = 3, "log Z"),
        (|c| c.formula.clauses.push(vec![]), "solver's answer"),
        (|c| c.alpha = "600".into(), "log Z"),
        (|c| c.alpha = "0".into(), "α is not positive"),
        (|c| c.beta = "7".into(), "no well for this β"),
        (|c| c.models = Some("2".into()), "another number of models"),
        (|c| c.census = None, "log Z"),
        (|c| c.witness = witness(&[1, -1]), "given twice"),
        (|c| c.witness = witness(&[1]), "neither satisfied nor violated"),
        (|c| c.wells[0].panels.right_tail = false, "neither t ≥ 0 nor a ball"),
        (|c| c.wells[0].tilt = "-1".into(), "out of range"),
        (|c| c.wells.retain(|well| well.panels.right_tail), "Lemma A.3: the bounds do not reach"),
        (|c| c.lemmas[0].id = "A.5".into(), "unknown lemma"),
        (|c| c.formula.clauses.push(vec![9]), "not a literal"),
    ];
    for (edit, reason) in edits {
        let mut certificate = base.clone();
        edit(&mut certificate);
        expect(&certificate, reason);
    }
}

#[test]
fn lemma_verdicts() {
    let unique = genuine(2, &[&[1], &[-1, 2]]);
    for (place, lemma) in unique.lemmas.iter().enumerate() {
        let with = |lemma| Orthants { lemmas: vec![lemma], ..unique.clone() };
        expect(&with(Lemma { holds: false, ..lemma.clone() }), "do not reach");
        // A.3 is true at every α, and the others are false at this one.
        let weak = Lemma { alpha: "1e-9".into(), ..lemma.clone() };
        expect(&with(weak.clone()), if place == 0 { "" } else { "do not reach" });
        expect(&with(Lemma { holds: false, ..weak }), if place == 0 { "do not reach" } else { "" });
    }
    for (base, id) in [
        (genuine(5, PAIRS), "A.7"),
        (genuine(3, &[&[1], &[2]]), "A.7"),
        (genuine(1, &[&[1], &[-1]]), "A.4"),
    ] {
        let lemmas = vec![Lemma { id: id.into(), ..base.lemmas[1].clone() }];
        expect(&Orthants { lemmas, ..base }, "is not established");
    }
}
