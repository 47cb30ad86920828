//! Replays a count of the models of a state's open clauses, all of which are hard.
//!
//! Open clauses connect the free variables into *components*. Components share no variable, so the
//! number of models is the product of theirs. In a proof, a product is any number of `i`, and then
//! either `x`, or a factor for each component followed by `.`.
//!
//! | Rule | Premise | Why the number is right |
//! |---|---|---|
//! | `x` | A clause is violated | There is no model. |
//! | `b L` product product | L's component is not yet a factor | Each model makes exactly one of L and ¬L true. |
//! | `f L` product | The same | The product is about the same component. |
//! | `t L` | The same, and it has at most 16 variables | The checker tries every assignment. |
//! | `h L` | The same, and an equal component was counted | Equal components have the same models. |
//! | `i L K` | L is free here, and the rest of learnt clause K is false | See below. |
//!
//! A learnt clause is true in every model of the whole formula, but perhaps not in a model of one
//! component, if another component has none. So no product with an `i` in it, however deep, may be
//! zero. An `i` only cuts assignments, so a factor that is not zero shows a real model. Hence at an
//! `i` all the other components, of every enclosing product, have models. Each model of this
//! component then extends to the whole formula, and `i` cuts none.

use num_bigint::BigUint;
use num_traits::{One, Zero};

use super::Fault;
use super::form::{ClauseId, Form, Lit, Var};
use super::state::State;
use super::table;
use super::words::Words;
use crate::hash::IntegerMap;
use crate::invalid::require;
use crate::{Interrupt, Invalid};

/// The replay is recursive, and this depth fits the stack with room to spare.
const MAX_DEPTH: usize = 500;
/// The variables and clauses of all components in one count: 1 GiB of them.
const MAX_REMEMBERED: usize = 1 << 27;

/// Identifies the open clauses of a component. A clause that has lost no literal is one of them just
/// if all its variables are here, so only the others need to be listed. Both lists are ascending.
#[derive(PartialEq, Eq, Hash)]
struct Component {
    variables: Box<[Var]>,
    shortened_clauses: Box<[ClauseId]>,
}

pub struct Counter<'a> {
    form: &'a Form,
    learnt: &'a [Vec<Lit>],
    interrupt: &'a Interrupt<'a>,
    cache: IntegerMap<Component, BigUint>,
    remembered: usize,
    /// How often `i` has been used.
    implications: u64,
    /// By variable. It is all false, except while one component is being collected.
    is_reached: Vec<bool>,
}

/// The variables that one product is about, in ascending order, and how deeply it is nested.
#[derive(Clone, Copy)]
struct Scope<'a> {
    variables: &'a [Var],
    depth: usize,
}

impl Scope<'_> {
    /// The place of a literal's variable, if it is here and is free.
    fn place_of_free(&self, lit: Lit, state: &State) -> Option<usize> {
        self.variables.binary_search(&lit.var()).ok().filter(|_| state.is_free(lit))
    }
}

impl<'a> Counter<'a> {
    /// The clauses in `learnt` must follow from those of every state that is counted.
    pub fn new(form: &'a Form, learnt: &'a [Vec<Lit>], interrupt: &'a Interrupt<'a>) -> Self {
        let is_reached = vec![false; form.occurring()];
        Self {
            form,
            learnt,
            interrupt,
            cache: IntegerMap::default(),
            remembered: 0,
            implications: 0,
            is_reached,
        }
    }

    /// The number of ways to extend `state` to the variables that occur without violating another
    /// clause. The state is left as it was.
    pub fn count(&mut self, state: &mut State, words: &mut Words) -> Result<BigUint, Invalid> {
        self.cache = IntegerMap::default();
        self.remembered = 0;
        let everything: Vec<_> = (0..self.form.occurring()).collect();
        self.product(Scope { variables: &everything, depth: 0 }, None, state, words)
    }

    /// The models on `scope` in which `decision` is true. No open clause leaves the scope, so
    /// propagation stays inside it.
    fn product(
        &mut self,
        scope: Scope,
        decision: Option<Lit>,
        state: &mut State,
        words: &mut Words,
    ) -> Result<BigUint, Invalid> {
        require(scope.depth <= MAX_DEPTH, Fault::TooDeep)?;
        let mark = state.mark();
        if let Some(lit) = decision {
            state.assign(lit);
        }
        let implications_before = self.implications;
        while words.skip("i") {
            self.implications += 1;
            self.imply(scope, state, words)?;
        }
        let count = if words.skip("x") {
            require(state.is_closed(), Fault::NoConflict)?;
            BigUint::zero()
        } else {
            require(!state.is_closed(), Fault::AfterConflict)?;
            self.factors(scope, state, words)?
        };
        require(self.implications == implications_before || !count.is_zero(), Fault::ZeroFactor)?;
        state.undo(mark);
        Ok(count)
    }

    /// The rule `i L K`.
    fn imply(&self, scope: Scope, state: &mut State, words: &mut Words) -> Result<(), Fault> {
        let lit = self.form.literal(words.number()?)?;
        let number: usize = words.number()?;
        let clause = self.learnt.get(number.wrapping_sub(1)).ok_or(Fault::NoSuchLearnt(number))?;
        scope.place_of_free(lit, state).ok_or(Fault::NotInComponent)?;
        let is_unit = clause.iter().all(|&other| other == lit || state.is_false(other));
        require(is_unit, Fault::NotImplied(number))?;
        state.assign(lit);
        Ok(())
    }

    /// Multiplies the components, each once. A free variable in no open clause doubles the count.
    fn factors(
        &mut self,
        scope: Scope,
        state: &mut State,
        words: &mut Words,
    ) -> Result<BigUint, Invalid> {
        let mut count = BigUint::one();
        let mut is_counted = vec![false; scope.variables.len()];
        while let rule = words.word()?
            && rule != "."
        {
            self.interrupt.poll()?;
            let lit = self.form.literal(words.number()?)?;
            let place = scope.place_of_free(lit, state);
            require(place.is_some_and(|place| !is_counted[place]), Fault::CountedTwice)?;
            let component = self.component(lit.var(), state);
            for var in &component.variables {
                let place = scope.variables.binary_search(var);
                is_counted[place.expect("no open clause leaves the scope")] = true;
            }
            count *= self.factor(rule, lit, component, scope.depth + 1, state, words)?;
        }

        let mut doublings = 0usize;
        for (&var, is_counted) in scope.variables.iter().zip(is_counted) {
            if !is_counted && state.is_free(Lit::positive(var)) {
                // After a factor of zero, the other factors do not matter.
                let is_loose = state.open_clauses(var).next().is_none();
                require(is_loose || count.is_zero(), Fault::ComponentLeftOut)?;
                doublings += 1;
            }
        }
        Ok(count << doublings)
    }

    /// The rules `b L`, `f L`, `t L` and `h L`.
    fn factor(
        &mut self,
        rule: &str,
        lit: Lit,
        component: Component,
        depth: usize,
        state: &mut State,
        words: &mut Words,
    ) -> Result<BigUint, Invalid> {
        if rule == "h" {
            return Ok(self.cache.get(&component).ok_or(Fault::NotInCache)?.clone());
        }
        self.remembered += component.variables.len() + component.shortened_clauses.len();
        require(self.remembered <= MAX_REMEMBERED, Fault::TooLarge)?;
        let scope = Scope { variables: &component.variables, depth };
        let mut case = |decision| self.product(scope, decision, state, words);
        let count = match rule {
            "b" => case(Some(lit))? + case(Some(!lit))?,
            "f" => case(None)?,
            "t" => tabulate(&component.variables, state)?.into(),
            _ => return Err(Fault::UnknownRule(rule.into()).into()),
        };
        self.cache.insert(component, count.clone());
        Ok(count)
    }

    /// The component of a free variable, by breadth-first search along the open clauses.
    fn component(&mut self, start: Var, state: &State) -> Component {
        let mut variables = vec![start];
        let mut shortened_clauses = Vec::new();
        self.is_reached[start] = true;
        let mut next = 0;
        while let Some(&var) = variables.get(next) {
            next += 1;
            for id in state.open_clauses(var) {
                for &lit in state.clause(id) {
                    if state.is_false(lit) {
                        shortened_clauses.push(id);
                    } else if !self.is_reached[lit.var()] {
                        self.is_reached[lit.var()] = true;
                        variables.push(lit.var());
                    }
                }
            }
        }
        variables.iter().for_each(|&var| self.is_reached[var] = false);
        variables.sort_unstable();
        shortened_clauses.sort_unstable();
        shortened_clauses.dedup();
        Component { variables: variables.into(), shortened_clauses: shortened_clauses.into() }
    }
}

/// The rule `t L`. Outside its component, an open clause has only false literals.
fn tabulate(variables: &[Var], state: &State) -> Result<u32, Fault> {
    require(variables.len() <= table::MAX_VARIABLES, Fault::TableTooLarge)?;
    let mut open: Vec<_> = variables.iter().flat_map(|&var| state.open_clauses(var)).collect();
    open.sort_unstable();
    open.dedup();
    Ok(table::count(variables, open.into_iter().map(|id| state.clause(id))))
}
