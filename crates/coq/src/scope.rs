//! What Coq has in its context at one place of a proof.
//!
//! Coq forgets nothing. When a rule moves a variable, the old one stays with its hypotheses, and the
//! checker's variable stands for a new one.

use std::collections::BTreeMap;
use std::ops::Deref;

use orthant_checker::claim::kernel::{Domain, Goal, Sort, Term};
use orthant_claims::tree::postfix;
use orthant_expr::Expr;

use crate::NoScript;
use crate::print::Names;
use crate::terms::variable_name;

/// A premise about other points, such as those inside a binder. It says "for all values of `variables`".
#[derive(Clone)]
pub struct Lemma {
    pub name: String,
    /// The checker's indices of those variables, in ascending order.
    pub variables: Vec<usize>,
    /// The number of variables at those points.
    pub dimension: usize,
}

#[derive(Clone)]
pub struct Scope {
    names: Names,
    /// A goal on the latest domain that is not known to be empty. It serves to read and simplify.
    reader: Goal,
    /// The name of each hypothesis, by its text.
    pub known: BTreeMap<String, String>,
    pub lemmas: Vec<Lemma>,
    /// The series and integrals whose convergence has been a hypothesis.
    pub convergent: Vec<Expr>,
}

impl Deref for Scope {
    type Target = Names;
    fn deref(&self) -> &Names {
        &self.names
    }
}

impl Scope {
    pub fn new(names: Names, reader: Goal) -> Self {
        Self { names, reader, known: BTreeMap::new(), lemmas: Vec::new(), convergent: Vec::new() }
    }

    pub fn keep_convergent(&mut self, binder: &Expr) {
        if !self.convergent.contains(binder) {
            self.convergent.push(binder.clone());
        }
    }

    pub fn domain(&self) -> &Domain {
        &self.reader.domain
    }

    /// Takes `domain` as the description of the points here. An empty one would show anything.
    pub fn describe(&mut self, domain: &Domain) {
        if !domain.empty {
            self.reader.domain = domain.clone();
        }
    }

    /// Lets the checker's variable x, which may be its next new one, stand for a new variable of Coq.
    pub fn introduce(&mut self, x: usize, sort: Sort, wish: &str) -> String {
        if x == self.domain().dimension() {
            self.reader.domain.fresh(sort);
        } else {
            self.reader.domain = self.domain().release(x, sort);
        }
        self.names.bind(&variable_name(x), wish)
    }

    /// Coq's name for the checker's variable x.
    pub fn name(&self, x: usize) -> String {
        self.of(&variable_name(x)).into()
    }

    /// `(fun x => body)`, for a variable of the checker or its next new one.
    pub fn function_of(&self, x: usize, body: &Expr) -> String {
        self.function(&variable_name(x), "z", body)
    }

    /// The term that the checker makes of an expression that is defined here.
    pub fn read(&self, expr: &Expr) -> Result<Term, NoScript> {
        self.reader.read_given(&postfix(expr)).ok_or(NoScript::TooLarge)
    }
}
