use super::*;
use orthant_cnf::generate;

const VARIABLES: usize = 8;

/// Small formulas on both sides of the threshold, some with repeated and opposite literals.
fn formula(seed: u64) -> (Cnf, bool) {
    let mut cnf = Cnf::new(VARIABLES);
    let clauses = generate::random(VARIABLES, 20 + seed as usize % 40, 3, seed);
    let extras = generate::mixed(VARIABLES, clauses.len(), 2, seed);
    for (place, (clause, extra)) in clauses.clauses().zip(extras.clauses()).enumerate() {
        cnf.push(&[&clause[place % 7 / 6..], &extra[..place % 5 / 4]].concat());
    }
    let mut all = (0..1 << VARIABLES).map(|bits| Assignment::from_bits(VARIABLES, bits));
    let has_model = all.any(|assignment| cnf.is_satisfied_by(&assignment));
    (cnf, has_model)
}

/// Whether the hint led to an answer, which must be the right one.
fn is_followed(cnf: &Cnf, has_model: bool, hint: &Hint) -> bool {
    let [plain, proved] = [false, true].map(|keep| follow(cnf, hint, keep, &Budget::unlimited()));
    match (&plain, &proved) {
        (Some(Answer::Sat(model)), _) => assert!(cnf.is_satisfied_by(model) && plain == proved),
        (Some(Answer::Unsat(None)), Some(Answer::Unsat(Some(_)))) => assert!(!has_model, "{cnf}"),
        (None, None) => {}
        other => panic!("{other:?} for {hint:?} and\n{cnf}"),
    }
    plain.is_some()
}

#[test]
fn any_tree_leads_to_the_right_answer() {
    for seed in 0..400 {
        let (cnf, has_model) = formula(seed);
        // Repeated variables, missing subtrees and a surplus of nodes all occur.
        let noise = generate::mixed(VARIABLES, seed as usize % 30, 2, seed + 1);
        let nodes = noise.clauses().map(|clause| clause.get(1).copied()).collect();
        assert!(is_followed(&cnf, has_model, &Hint::Tree(nodes)), "{cnf}");
    }
}

#[test]
fn lemmas_refute_only_formulas_without_a_model() {
    // All clauses on the first k variables, for k from n down to zero, refute whatever can be.
    let mut complete = Lemmas::default();
    for length in (0..=VARIABLES).rev() {
        for bits in 0..1 << length {
            complete.add(&Assignment::from_bits(length, bits).literals().collect::<Vec<_>>());
        }
    }
    let complete = Hint::Lemmas(complete);
    for seed in 0..150 {
        let (cnf, has_model) = formula(seed);
        assert_eq!(is_followed(&cnf, has_model, &complete), !has_model, "{cnf}");

        let mut guessed = Lemmas::default();
        generate::mixed(VARIABLES, 6, 4, seed).clauses().for_each(|lemma| _ = guessed.add(lemma));
        guessed.drop(seed as u32 % 9);
        guessed.add(&[]);
        is_followed(&cnf, has_model, &Hint::Lemmas(guessed));
    }
}

#[test]
fn a_hint_about_other_variables_or_a_wrong_model_leads_nowhere() {
    let cnf = Cnf::from_dimacs(2, [[1, 2], [-1, -2]]);
    let stranger = Lit::from_dimacs(3);
    let mut lemmas = Lemmas::default();
    lemmas.add(&[stranger]);
    for hint in [
        Hint::Tree(vec![Some(stranger), None, None]),
        Hint::Lemmas(lemmas),
        Hint::Model(vec![true, true].into()),
        Hint::Model(vec![true].into()),
        Hint::Model(vec![true, false, true].into()),
    ] {
        assert!(!is_followed(&cnf, true, &hint), "{hint:?}");
    }
}

#[test]
fn a_tree_that_leaves_a_hard_leaf_open_is_given_up() {
    assert!(!is_followed(&generate::pigeonhole(14), false, &Hint::Tree(vec![None])));
}
