//! Replays a search for all the assignments up to a cost.

use std::collections::BTreeMap;

use num_bigint::BigUint;
use num_traits::Zero;

use super::count::count;
use super::form::{Form, Words, cost};
use super::lemmas;
use super::state::State;
use crate::certificate::orthants::{Census, Count, Evidence, Orthants, Witness};
use crate::certificate::solver::Answer;
use crate::{Context, Invalid, ensure};

/// What is established about the assignments. Costs and sets leave out the empty clauses.
#[derive(Default)]
pub struct Listing {
    /// For a set of clauses, how many assignments of the occurring variables violate exactly those.
    pub groups: BTreeMap<Vec<usize>, BigUint>,
    /// The least cost of any other assignment; `None` if there is no other.
    pub unlisted_cost: Option<u64>,
    /// The clauses that the witness violates, and its number of free variables.
    pub witness: Option<(Vec<usize>, u64)>,
}

impl Listing {
    /// The certificate's solver answer must have been checked.
    pub fn replay(form: &Form, certificate: &Orthants) -> Result<Self, Invalid> {
        let mut listing = Self { unlisted_cost: Some(0), ..Self::default() };
        if let Some(Census { bound, evidence }) = &certificate.census {
            match evidence {
                Evidence::Tree(text) => {
                    let mut words = Words::new(text);
                    listing
                        .tree(form, *bound, &mut words)
                        .at(|| format!("tree, word {}", words.read))
                }
                Evidence::Sets(counts) => listing.sets(form, *bound, counts),
                Evidence::Solver => {
                    let is_refuted = matches!(certificate.solver, Some(Answer::Lrat(_)));
                    let covers = is_refuted && *bound == 0 && form.widths[0] == 0;
                    ensure(covers, || "the solver's answer does not cover the bound".into())
                }
            }?;
            let is_whole =
                listing.groups.values().sum::<BigUint>().bits() > form.occurring() as u64;
            listing.unlisted_cost = if is_whole { None } else { form.next_cost(*bound) };
        }
        let witness = certificate.witness.as_ref().map(|witness| settle(form, witness));
        Ok(Self { witness: witness.transpose().at(|| "witness")?, ..listing })
    }

    fn add(&mut self, mut violated: Vec<usize>, count: BigUint) {
        if !count.is_zero() {
            violated.sort_unstable();
            *self.groups.entry(violated).or_default() += count;
        }
    }

    fn tree(&mut self, form: &Form, bound: u64, words: &mut Words) -> Result<(), Invalid> {
        let mut state = State::new(form.occurring(), &form.clauses, bound);
        let mut other_cases = Vec::new();
        loop {
            match words.word()? {
                "x" => ensure(state.is_closed(), || "the cost is within the bound".into())?,
                "s" => {
                    let lit = form.literal(words.number()?)?;
                    ensure(state.is_free(lit), || "the variable of the split is not free".into())?;
                    other_cases.push((state.mark(), lit ^ 1));
                    state.assign(lit);
                    continue;
                }
                "c" => {
                    let is_hard =
                        (0..form.clauses.len()).all(|id| state.is_hard(id) || !state.is_open(id));
                    ensure(is_hard, || "an open clause may still be violated".into())?;
                    let count = count(form, &mut state, words, &[])?;
                    self.add(state.violated.clone(), count);
                }
                rule => return Err(Invalid::new(format!("unknown rule {rule:.20}"))),
            }
            let Some((mark, lit)) = other_cases.pop() else { return words.finish() };
            state.undo(mark);
            state.assign(lit);
        }
    }

    fn sets(&mut self, form: &Form, bound: u64, counts: &[Count]) -> Result<(), Invalid> {
        let mut next = Some(Vec::new());
        for (number, given) in (1u64..).zip(counts) {
            let set = next.ok_or_else(|| Invalid::new("there are more counts than sets"))?;
            self.add(set.clone(), violating(form, &set, given).at(|| format!("set {number}"))?);
            next = after(form, bound, set);
        }
        ensure(next.is_none(), || "a set within the bound has no count".into())
    }
}

/// The next set of clauses that costs at most `bound`.
fn after(form: &Form, bound: u64, mut set: Vec<usize>) -> Option<Vec<usize>> {
    let mut from = set.last().map_or(0, |last| last + 1);
    loop {
        let spent: u64 = set.iter().map(|&id| cost(&form.clauses[id])).sum();
        match (from..form.clauses.len()).find(|&id| spent + cost(&form.clauses[id]) <= bound) {
            Some(id) => return Some([set, vec![id]].concat()),
            None => from = set.pop()? + 1,
        }
    }
}

/// The number of assignments that violate exactly `set`.
fn violating(form: &Form, set: &[usize], given: &Count) -> Result<BigUint, Invalid> {
    let kept =
        (0..form.clauses.len()).filter(|id| !set.contains(id)).map(|id| form.clauses[id].clone());
    let negated = set.iter().flat_map(|&id| &form.clauses[id]).map(|lit| vec![lit ^ 1]);
    let clauses: Vec<_> = kept.chain(negated).collect();
    let mut words = Words::new(&given.steps);
    let found = match lemmas::derive(form, &clauses, &given.lemmas)? {
        None => Ok(BigUint::zero()),
        Some(lemmas) => {
            count(form, &mut State::new(form.occurring(), &clauses, 0), &mut words, &lemmas)
        }
    };
    found.and_then(|count| words.finish().map(|()| count)).at(|| format!("word {}", words.read))
}

fn settle(form: &Form, witness: &Witness) -> Result<(Vec<usize>, u64), Invalid> {
    let mut is_true = vec![false; 2 * form.occurring()];
    for &number in &witness.literals {
        let lit = form.literal(number.into())?;
        ensure(!is_true[lit] && !is_true[lit ^ 1], || {
            format!("the variable of {number} is given twice")
        })?;
        is_true[lit] = true;
    }
    let holds = |id: usize| form.clauses[id].iter().any(|&lit| is_true[lit]);
    let violated: Vec<_> = (0..form.clauses.len()).filter(|&id| !holds(id)).collect();
    let is_settled = violated.iter().flat_map(|&id| &form.clauses[id]).all(|lit| is_true[lit ^ 1]);
    ensure(is_settled, || "a clause is neither satisfied nor violated".into())?;
    Ok((violated, form.variables - witness.literals.len() as u64))
}
