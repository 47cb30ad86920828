use super::*;
use orthant_cnf::{Hint, Lemmas, generate};
use orthant_numeric::number::parse_rational;
use orthant_partition::reduction::Chosen;
use orthant_sat::Solver;

fn audit(cnf: &Cnf, alpha: Option<&str>, beta: Option<&str>, budget: &Budget) -> Check {
    let [alpha, beta] = [alpha, beta].map(|text| text.map(|text| parse_rational(text).unwrap()));
    let options = Options { chosen: Chosen { alpha, beta }, certify: true, ..Options::default() };
    let found = check(cnf, &cnf.into(), &options, budget).unwrap();
    orthant_checker::verify(found.certificate.as_ref().unwrap()).unwrap();
    assert!(!found.disagrees());
    found
}

/// The verdicts on A.3, A.4, A.6 and A.7.
fn lemmas(found: &Check) -> Vec<Verdict> {
    found.claims[3..].iter().map(|claim| claim.verdict).collect()
}

#[test]
fn at_the_papers_values_every_lemma_holds_and_z_agrees_with_enumeration() {
    let odd = [
        Cnf::new(0),
        Cnf::new(3),
        Cnf::from_dimacs(0, [[0; 0]]),
        Cnf::from_dimacs(2, [&[1][..], &[]]),
    ];
    let random =
        (0..16).map(|seed| generate::mixed(5, 3 + seed as usize, 3 + seed as usize / 14, seed));
    for cnf in odd.into_iter().chain(random).chain([generate::unique(8, 40, 1)]) {
        let models = Formula::from(&cnf).models_by_enumeration().count();
        let found = audit(&cnf, None, None, &Budget::unlimited());
        let applies = |applies| if applies { Verdict::Holds } else { Verdict::NotApplicable };
        assert_eq!(lemmas(&found), [true, models > 0, true, models == 1].map(applies), "{cnf}");
        assert!(found.claims.iter().all(|claim| claim.hypotheses_met));
        let partition = found.partition.as_ref().unwrap();
        assert_eq!((partition.verdict, partition.independent), (found.solver_verdict(), true));
        assert_eq!(partition.models, Some(models.into()));
        assert!(partition.log_z.width() < 0.05);
    }
}

#[test]
fn a_small_alpha_refutes_the_conclusions_that_need_it() {
    let found = audit(&generate::unique(8, 40, 1), Some("1e-6"), None, &Budget::unlimited());
    assert_eq!(lemmas(&found), [Verdict::Holds, Verdict::Fails, Verdict::Fails, Verdict::Fails]);
    assert!(found.claims[4..].iter().all(|claim| !claim.hypotheses_met));
    assert_eq!(found.partition.unwrap().verdict, Satisfiability::Unknown);
}

#[test]
fn a_small_beta_refutes_the_lemma_on_balls() {
    let found = audit(&Cnf::from_dimacs(3, [[1, 2, -3]]), None, Some("1"), &Budget::unlimited());
    assert_eq!(lemmas(&found)[..3], [Verdict::Fails, Verdict::Holds, Verdict::Holds]);
}

#[test]
fn certificates_verify_at_extreme_sizes_and_weights() {
    audit(&Cnf::new(0), None, Some("1"), &Budget::unlimited());
    for (alpha, beta) in [("1e20", "1e22"), ("1e-60", "1e60"), ("1e30", "1e-30")] {
        audit(&Cnf::from_dimacs(1, [[1], [-1]]), Some(alpha), Some(beta), &Budget::unlimited());
    }
}

#[test]
fn a_search_that_runs_out_leans_on_the_solver_and_says_so() {
    for (cnf, verdict) in [
        (generate::pigeonhole(4), Satisfiability::Unsat),
        (generate::unique(30, 150, 1), Satisfiability::Sat),
    ] {
        let (formula, options) =
            (Formula::from(&cnf), Options { certify: true, ..Options::default() });
        let (starved, unlimited) = (Budget::unlimited().with_steps(0), Budget::unlimited());
        let mut inquiry = Inquiry::new(&cnf, &options, &starved);
        inquiry.ask_solver(&unlimited).unwrap();
        let conclusions = inquiry.conclude(&formula).unwrap();
        assert_eq!(
            (conclusions.partition.verdict, conclusions.partition.independent),
            (verdict, false)
        );

        let mut statement = conclusions.statement.unwrap().0;
        statement.solver = inquiry.answer.as_ref().and_then(evidence);
        let fact = orthant_checker::verify(&Certificate::Orthants(Box::new(statement))).unwrap();
        assert_eq!(
            fact.to_string().contains("which the bounds rest on"),
            verdict == Satisfiability::Unsat
        );
    }
}

/// Formulas that the solver does not settle in its short try: one with models, and two without.
fn beyond_a_short_try() -> [(Cnf, Satisfiability); 3] {
    [
        (generate::random(400, 1560, 3, 1), Satisfiability::Sat),
        (generate::random(120, 560, 3, 1), Satisfiability::Unsat),
        (generate::pigeonhole(7), Satisfiability::Unsat),
    ]
}

#[test]
fn only_the_default_solver_is_guided() {
    for (cnf, verdict) in beyond_a_short_try() {
        let run = |solver| {
            let solver = Some(solver);
            let options =
                Options { solver, tolerance: None, keep_proof: true, ..Options::default() };
            check(&cnf, &(&cnf).into(), &options, &Budget::unlimited()).unwrap()
        };
        let guided = run(Solver::Guided);
        assert!(guided.solver_guided && guided.partition.as_ref().unwrap().independent);
        assert_eq!(guided.solver_verdict(), verdict);
        if let Some(Answer::Unsat(proof)) = guided.solver {
            orthant_checker::lrat::check(&cnf.to_dimacs(), proof.unwrap().lrat().as_bytes())
                .unwrap();
            assert!(!run(Solver::Varisat).solver_guided);
        }
    }
}

#[test]
fn a_faulty_search_does_not_mislead_the_solver() {
    use orthant_partition::search::{Keep, Search};
    let options = Options::default();
    let budget = Budget::unlimited();
    let verdict_after = |cnf: &Cnf, hint: &Hint| {
        let mut inquiry = Inquiry::new(cnf, &options, &budget);
        inquiry.guide_solver(hint).unwrap();
        inquiry.ask_solver(&budget).unwrap();
        Satisfiability::from(&inquiry.answer.unwrap())
    };
    for (cnf, _) in &beyond_a_short_try()[1..] {
        let no_model = Hint::Model(vec![true; cnf.variables()].into());
        assert_eq!(verdict_after(cnf, &no_model), Satisfiability::Unsat);
    }
    // A search that saw one clause too many refutes a formula whose one model that clause excludes.
    let cnf = generate::unique(150, 640, 1);
    let Ok(Answer::Sat(model)) = orthant_sat::solve(&cnf, &Solver::Varisat, false, &budget) else {
        panic!("the formula has a model")
    };
    let misread = Formula::from(&cnf).with_clause(&[!model.literals().next().unwrap()]);
    let mut search = Search::new(&misread, Keep::Refutation, &budget).unwrap();
    search.decide(&mut budget.meter()).unwrap();
    let mut bare_claim = Lemmas::default();
    bare_claim.add(&[]);
    for hint in [
        search.take_hint().unwrap(),
        Hint::Tree(vec![None]),
        Hint::Lemmas { definitions: Vec::new(), lemmas: bare_claim },
    ] {
        assert!(!matches!(
            orthant_sat::follow(&cnf, &hint, false, &budget),
            Some(Answer::Unsat(_))
        ));
        assert_eq!(verdict_after(&cnf, &hint), Satisfiability::Sat);
    }
}
