//! Replays a search for all the assignments up to a cost.

use std::collections::BTreeMap;

use num_bigint::BigUint;
use num_traits::Zero;

use super::Fault;
use super::count::Counter;
use super::form::{ClauseId, Cost, Form, Lit, cost};
use super::learnt;
use super::simplification;
use super::state::State;
use super::words::Words;
use crate::certificate::orthants::{self as format, Census, Count, Evidence, Orthants};
use crate::invalid::require;
use crate::solver::Satisfiability;
use crate::{Context, Interrupt, Invalid};

/// For a set of clauses, in ascending order, how many assignments of the variables that occur
/// violate exactly those. No entry is zero.
type Groups = BTreeMap<Vec<ClauseId>, BigUint>;

/// What is established about the assignments. Costs and sets leave out the empty clauses.
pub struct Listing {
    /// Every assignment that costs less than `unlisted_cost`, and no other.
    pub groups: Groups,
    /// The least cost that any other assignment can have; `None` if there is no other.
    pub unlisted_cost: Option<Cost>,
    /// Some assignments, listed or not, that are known to exist.
    pub witness: Option<Witness>,
}

/// 2^`free_variables` assignments, each of which violates exactly the clauses in `violated`.
pub struct Witness {
    pub violated: Vec<ClauseId>,
    pub free_variables: u64,
}

impl Listing {
    /// `solver` is what the certificate's checked model or refutation shows.
    pub fn replay(
        form: &Form,
        certificate: &Orthants,
        solver: Option<Satisfiability>,
        interrupt: &Interrupt,
    ) -> Result<Self, Invalid> {
        let witness = certificate.witness.as_ref().map(|witness| settle(form, witness));
        let witness = witness.transpose().at(|| "witness")?;
        let Some(census @ Census { bound, .. }) = &certificate.census else {
            return Ok(Self { groups: Groups::new(), unlisted_cost: Some(0), witness });
        };
        let groups = match &census.simplification {
            None => search(form, &form.clauses, census, solver, interrupt)?,
            Some(given) => {
                require(*bound == 0, Fault::SimplifiedAboveZero)?;
                let simpler = simplification::replay(form, given, interrupt);
                let simpler = simpler.at(|| "simplification")?;
                // At bound zero the models are the only group. Each gate's output has doubled it.
                let mut groups = search(form, &simpler, census, solver, interrupt)?;
                groups.values_mut().for_each(|count| *count >>= given.gates.len());
                groups
            }
        };
        let listed: BigUint = groups.values().sum();
        let lists_everything = listed.bits() > form.occurring() as u64;
        let unlisted_cost = if lists_everything { None } else { form.next_cost(*bound) };
        Ok(Self { groups, unlisted_cost, witness })
    }

    /// The number of models over the variables that occur, if it is established.
    pub fn models(&self, form: &Form) -> Option<BigUint> {
        if form.empty_clauses() > 0 {
            return Some(BigUint::zero());
        }
        let are_listed = self.unlisted_cost != Some(0);
        are_listed.then(|| self.groups.get(&vec![]).cloned().unwrap_or_default())
    }

    /// Whether there is a model, if that is established without the solver's model.
    pub fn satisfiability(&self, form: &Form) -> Option<Satisfiability> {
        match self.models(form) {
            Some(count) if count.is_zero() => Some(Satisfiability::Unsatisfiable),
            Some(_) => Some(Satisfiability::Satisfiable),
            None => {
                self.witness.as_ref()?.violated.is_empty().then_some(Satisfiability::Satisfiable)
            }
        }
    }
}

/// The assignments within the bound, grouped by those of `clauses` that they violate.
fn search(
    form: &Form,
    clauses: &[Vec<Lit>],
    census: &Census,
    solver: Option<Satisfiability>,
    interrupt: &Interrupt,
) -> Result<Groups, Invalid> {
    match &census.evidence {
        Evidence::Tree(text) => {
            let mut words = Words::new(text);
            let groups = by_tree(form, clauses, census.bound, &mut words, interrupt);
            groups.at(|| format!("tree, {}", words.place()))
        }
        Evidence::Sets(counts) => by_sets(form, clauses, census.bound, counts, interrupt),
        Evidence::Solver => Ok(by_refutation(form, census.bound, solver)?),
    }
}

fn add(groups: &mut Groups, violated: &[ClauseId], count: BigUint) {
    if !count.is_zero() {
        let mut violated = violated.to_vec();
        violated.sort_unstable();
        *groups.entry(violated).or_default() += count;
    }
}

/// A tree of case splits, in prefix order.
///
/// | Rule | Premise | Why no assignment within the bound is missed, or counted twice |
/// |---|---|---|
/// | `s L` tree tree | L is free | Each extension makes exactly one of L and ¬L true. |
/// | `x` | The violated clauses cost more than the bound | Every extension violates them too. |
/// | `c` count | Every open clause is hard | The extensions within the bound are those that satisfy all open clauses. |
fn by_tree(
    form: &Form,
    clauses: &[Vec<Lit>],
    bound: Cost,
    words: &mut Words,
    interrupt: &Interrupt,
) -> Result<Groups, Invalid> {
    let mut groups = Groups::new();
    let mut state = State::new(form.occurring(), clauses, bound);
    let mut counter = Counter::new(form, &[], interrupt);
    let mut second_cases = Vec::new();
    loop {
        match words.word()? {
            "s" => {
                interrupt.poll()?;
                let lit = form.literal(words.number()?)?;
                require(state.is_free(lit), Fault::NotFree)?;
                second_cases.push((state.mark(), !lit));
                state.assign(lit);
                continue;
            }
            "x" => require(state.is_closed(), Fault::WithinBound)?,
            "c" => {
                require(state.is_hard_throughout(), Fault::SoftClause)?;
                let count = counter.count(&mut state, words)?;
                add(&mut groups, state.violated(), count);
            }
            rule => return Err(Fault::UnknownRule(rule.into()).into()),
        }
        let Some((mark, lit)) = second_cases.pop() else { break };
        state.undo(mark);
        state.assign(lit);
    }
    words.finish()?;
    Ok(groups)
}

/// One count for each set of clauses within the bound. Every assignment violates exactly one set,
/// and the checker makes the list of sets itself, so none is missed.
fn by_sets(
    form: &Form,
    clauses: &[Vec<Lit>],
    bound: Cost,
    counts: &[Count],
    interrupt: &Interrupt,
) -> Result<Groups, Invalid> {
    let mut groups = Groups::new();
    let mut next = Some(Vec::new());
    for (number, given) in (1u64..).zip(counts) {
        interrupt.poll()?;
        let set = next.ok_or(Fault::TooManySets)?;
        let count = violating_exactly(form, clauses, &set, given, interrupt)
            .at(|| format!("set {number}"))?;
        add(&mut groups, &set, count);
        next = next_set(clauses, bound, set);
    }
    require(next.is_none(), Fault::SetMissing)?;
    Ok(groups)
}

/// The next set in lexicographic order that costs at most `bound`.
fn next_set(clauses: &[Vec<Lit>], bound: Cost, mut set: Vec<ClauseId>) -> Option<Vec<ClauseId>> {
    let mut first_candidate = set.last().map_or(0, |last| last + 1);
    loop {
        let spent: Cost = set.iter().map(|&id| cost(&clauses[id])).sum();
        let fits = |&id: &ClauseId| spent + cost(&clauses[id]) <= bound;
        if let Some(id) = (first_candidate..clauses.len()).find(fits) {
            set.push(id);
            return Some(set);
        }
        first_candidate = set.pop()? + 1;
    }
}

/// The assignments that violate exactly `set` are the models of the other clauses, together with
/// the negation of each literal in `set`.
fn violating_exactly(
    form: &Form,
    all: &[Vec<Lit>],
    set: &[ClauseId],
    given: &Count,
    interrupt: &Interrupt,
) -> Result<BigUint, Invalid> {
    let others = (0..all.len()).filter(|id| !set.contains(id));
    let mut clauses: Vec<_> = others.map(|id| all[id].clone()).collect();
    clauses.extend(set.iter().flat_map(|&id| &all[id]).map(|&lit| vec![!lit]));

    let learnt = learnt::derive(form, &clauses, &given.lemmas, interrupt)?;
    let mut words = Words::new(&given.steps);
    let count = if learnt.iter().any(Vec::is_empty) {
        BigUint::zero()
    } else {
        let mut state = State::new(form.occurring(), &clauses, 0);
        Counter::new(form, &learnt, interrupt).count(&mut state, &mut words).at(|| words.place())?
    };
    words.finish().at(|| words.place())?;
    Ok(count)
}

/// A refutation shows that nothing has cost zero, unless an empty clause is what it refutes.
fn by_refutation(
    form: &Form,
    bound: Cost,
    solver: Option<Satisfiability>,
) -> Result<Groups, Fault> {
    let is_refuted = solver == Some(Satisfiability::Unsatisfiable);
    require(is_refuted && bound == 0 && form.empty_clauses() == 0, Fault::SolverDoesNotCover)?;
    Ok(Groups::new())
}

/// If some literals satisfy or violate every clause, then all their extensions violate the same ones.
fn settle(form: &Form, witness: &format::Witness) -> Result<Witness, Fault> {
    let mut is_true = vec![false; 2 * form.occurring()];
    for &number in &witness.literals {
        let lit = form.literal(number.into())?;
        require(!is_true[lit.index()] && !is_true[(!lit).index()], Fault::GivenTwice(number))?;
        is_true[lit.index()] = true;
    }
    let is_true = |lit: Lit| is_true[lit.index()];
    let mut violated = Vec::new();
    for (id, clause) in form.clauses.iter().enumerate() {
        if !clause.iter().any(|&lit| is_true(lit)) {
            require(clause.iter().all(|&lit| is_true(!lit)), Fault::Unsettled)?;
            violated.push(id);
        }
    }
    Ok(Witness { violated, free_variables: form.variables - witness.literals.len() as u64 })
}
