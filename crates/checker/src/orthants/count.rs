//! Replays a count of the models of the open clauses, all of which are hard.
//!
//! A lemma is true of the whole formula. It is true of one component as well if all the others
//! have models, so a count with lemmas may have no factor that is zero.

use std::collections::{HashMap, HashSet};

use num_bigint::BigUint;
use num_traits::{One, Zero};

use super::form::{Form, Lit, Words};
use super::state::State;
use crate::{Invalid, ensure};

const MAX_DEPTH: usize = 500;
/// The variables and clauses of all components in one count: 1 GiB of them.
const MAX_REMEMBERED: usize = 1 << 27;

/// Free variables that open clauses connect, and those of the clauses that have lost a literal.
/// Any other clause is open just if all its variables are here, so this is all that a count needs.
#[derive(PartialEq, Eq, Hash)]
struct Component {
    variables: Vec<usize>,
    clauses: Vec<usize>,
}

struct Counter<'a, 'clauses, 'text> {
    form: &'a Form,
    state: &'a mut State<'clauses>,
    words: &'a mut Words<'text>,
    lemmas: &'a [Vec<Lit>],
    known: HashMap<Component, BigUint>,
    remembered: usize,
}

/// The number of ways to extend `state` to all n variables without violating another clause.
pub fn count(
    form: &Form,
    state: &mut State,
    words: &mut Words,
    lemmas: &[Vec<Lit>],
) -> Result<BigUint, Invalid> {
    let everything: Vec<_> = (0..form.occurring()).collect();
    let mut counter = Counter { form, state, words, lemmas, known: HashMap::new(), remembered: 0 };
    counter.product(&everything, None, 0)
}

impl Counter<'_, '_, '_> {
    fn product(
        &mut self,
        scope: &[usize],
        decision: Option<Lit>,
        depth: usize,
    ) -> Result<BigUint, Invalid> {
        ensure(depth <= MAX_DEPTH, || format!("components are nested more than {MAX_DEPTH} deep"))?;
        let mark = self.state.mark();
        decision.into_iter().for_each(|lit| self.state.assign(lit));
        while self.words.skip("i") {
            self.imply(scope)?;
        }
        let count = if self.words.skip("x") {
            ensure(self.state.is_closed(), || "there is no conflict".into())?;
            ensure(self.lemmas.is_empty(), || "a count with lemmas has a zero factor".into())?;
            BigUint::zero()
        } else {
            ensure(!self.state.is_closed(), || "the count goes on after a conflict".into())?;
            self.factors(scope, depth)?
        };
        self.state.undo(mark);
        Ok(count)
    }

    fn imply(&mut self, scope: &[usize]) -> Result<(), Invalid> {
        let (lit, number) =
            (self.form.literal(self.words.number()?)?, self.words.number::<usize>()?);
        let lemma = self.lemmas.get(number.wrapping_sub(1));
        let lemma = lemma.ok_or_else(|| Invalid::new(format!("there is no lemma {number}")))?;
        let is_in_scope = self.state.is_free(lit) && scope.binary_search(&(lit / 2)).is_ok();
        ensure(is_in_scope, || "the implied literal is not free in this component".into())?;
        let is_unit = lemma.iter().all(|&other| other == lit || self.state.is_false(other));
        ensure(is_unit, || format!("lemma {number} does not imply the literal"))?;
        self.state.assign(lit);
        Ok(())
    }

    fn factors(&mut self, scope: &[usize], depth: usize) -> Result<BigUint, Invalid> {
        let (mut count, mut covered) = (BigUint::one(), HashSet::new());
        while let rule = self.words.word()?
            && rule != "."
        {
            let lit = self.form.literal(self.words.number()?)?;
            let is_new = self.state.is_free(lit) && !covered.contains(&(lit / 2));
            let is_in_scope = is_new && scope.binary_search(&(lit / 2)).is_ok();
            ensure(is_in_scope, || {
                "the variable is not in a component that is still to count".into()
            })?;
            let component = self.component(lit / 2);
            if rule != "h" {
                self.remembered += component.variables.len() + component.clauses.len();
                ensure(self.remembered <= MAX_REMEMBERED, || "the count is too large".into())?;
            }
            covered.extend(component.variables.iter().copied());
            let mut case = |decision| self.product(&component.variables, decision, depth + 1);
            let factor = match rule {
                "b" => case(Some(lit))? + case(Some(lit ^ 1))?,
                "f" => case(None)?,
                "h" => self
                    .known
                    .get(&component)
                    .cloned()
                    .ok_or_else(|| Invalid::new("this component has not been counted"))?,
                _ => return Err(Invalid::new(format!("unknown rule {rule:.20}"))),
            };
            count *= &factor;
            self.known.insert(component, factor);
        }
        let rest =
            scope.iter().filter(|&var| self.state.is_free(2 * var) && !covered.contains(var));
        let is_loose = rest.clone().all(|&var| self.open_clauses(var).next().is_none());
        ensure(is_loose || count.is_zero(), || "a component is left out".into())?;
        Ok(count << rest.count())
    }

    fn open_clauses(&self, var: usize) -> impl Iterator<Item = usize> {
        let clauses = self.state.occurrences[2 * var..][..2].iter().flatten().copied();
        clauses.filter(|&id| self.state.is_open(id))
    }

    fn component(&self, start: usize) -> Component {
        let (mut variables, mut clauses, mut reached) =
            (vec![start], Vec::new(), HashSet::from([start]));
        let mut next = 0;
        while let Some(&var) = variables.get(next) {
            next += 1;
            for id in self.open_clauses(var) {
                clauses.push(id);
                let free = self.state.clauses[id].iter().filter(|&&lit| self.state.is_free(lit));
                variables.extend(free.map(|lit| lit / 2).filter(|&other| reached.insert(other)));
            }
        }
        variables.sort_unstable();
        clauses.sort_unstable();
        clauses.dedup();
        clauses.retain(|&id| self.state.clauses[id].iter().any(|&lit| self.state.is_false(lit)));
        clauses.shrink_to_fit();
        variables.shrink_to_fit();
        Component { variables, clauses }
    }
}
