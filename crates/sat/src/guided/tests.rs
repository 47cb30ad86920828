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

fn plain(lemmas: Lemmas) -> Hint {
    Hint::Lemmas { definitions: Vec::new(), lemmas }
}

/// Whether the hint led to an answer, which must be the right one.
fn is_followed(cnf: &Cnf, has_model: bool, hint: &Hint) -> bool {
    let [bare, proved] = [false, true].map(|keep| follow(cnf, hint, keep, &Budget::unlimited()));
    match (&bare, &proved) {
        (Some(Answer::Sat(model)), _) => assert!(cnf.is_satisfied_by(model) && bare == proved),
        (Some(Answer::Unsat(None)), Some(Answer::Unsat(Some(_)))) => assert!(!has_model, "{cnf}"),
        (None, None) => {}
        other => panic!("{other:?} for {hint:?} and\n{cnf}"),
    }
    bare.is_some()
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
    let complete = plain(complete);
    for seed in 0..150 {
        let (cnf, has_model) = formula(seed);
        assert_eq!(is_followed(&cnf, has_model, &complete), !has_model, "{cnf}");

        let mut guessed = Lemmas::default();
        generate::mixed(VARIABLES, 6, 4, seed).clauses().for_each(|lemma| _ = guessed.add(lemma));
        guessed.drop(seed as u32 % 9);
        guessed.add(&[]);
        is_followed(&cnf, has_model, &plain(guessed));
    }
}

#[test]
fn a_hint_about_other_variables_or_a_wrong_model_leads_nowhere() {
    let cnf = Cnf::from_dimacs(2, [[1, 2], [-1, -2]]);
    let stranger = Lit::from_dimacs(3);
    let mut lemmas = Lemmas::default();
    lemmas.add(&[stranger]);
    let mut circular = lemmas.clone();
    circular.add(&[]);
    for hint in [
        Hint::Tree(vec![Some(stranger), None, None]),
        // The third variable may not be defined by its own negation.
        Hint::Lemmas { definitions: vec![[!stranger; 2]], lemmas: circular },
        plain(lemmas),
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

#[test]
fn the_lanes_miss_no_leaf() {
    // All 2¹¹ cubes fill four batches. Each formula has one model, which lies in one of them.
    fn complete(from: usize, nodes: &mut Vec<Option<Lit>>) {
        nodes.push((from < 11).then(|| Var::new(from).positive()));
        (0..2).filter(|_| from < 11).for_each(|_| complete(from + 1, nodes));
    }
    let mut nodes = Vec::new();
    complete(0, &mut nodes);
    let refutes = |cnf: &Cnf| refutes_every_leaf(cnf, &nodes, &mut Budget::unlimited().meter());
    for bits in (0..1 << 11).step_by(89).chain([1, 2, 2045, 2046]) {
        let mut cnf = Cnf::new(11);
        let model: Vec<_> = Assignment::from_bits(11, bits).literals().collect();
        model.iter().for_each(|&lit| cnf.push(&[lit]));
        assert_eq!(refutes(&cnf), Ok(false), "{bits}");
        cnf.push(&[!model[0], !model[5], !model[10]]);
        assert_eq!(refutes(&cnf), Ok(true), "{bits}");
    }
}
