//! The rules that give the points new coordinates, or an atom a value.

use orthant_checker::claim::kernel::{Atom, Form, Function, Sort, Term};
use orthant_claims::tree::Tree;
use orthant_expr::Expr;

use super::formulas::filled;
use super::hint;
use super::rewriting::Equation;
use crate::NoScript;
use crate::proof::{Proof, Written};
use crate::scope::Scope;
use crate::terms::{self, variable};

/// Stirling's formula, with the error r.
const STIRLING: &str = "exp(n*log(n) - n + log(2*pi*n)/2 + r)";

impl Proof {
    /// Lets the checker's variable x stand for `value`, and returns the name of `value = x`.
    fn define(&mut self, scope: &mut Scope, x: usize, sort: Sort, value: &Expr) -> Written<String> {
        let value = scope.argument(value);
        let name = scope.introduce(x, sort, "u");
        let equation = self.fresh();
        self.say(format!("destruct (rule_name {value}) as [{name} {equation}]"));
        if sort == Sort::Integer {
            self.assert_by(
                scope,
                format!("integer {name}"),
                &format!("rewrite <- {equation}; evident"),
            )?;
        }
        Ok(equation)
    }

    /// Goes on to the step's last premise, in which a new variable stands in for the atom.
    pub(super) fn stand_in(&mut self, scope: &mut Scope, tree: &Tree, atom: &Atom) -> Written {
        let before = scope.clone();
        let x = scope.domain().dimension();
        let term = atom.term();
        let name = self.define(scope, x, scope.domain().sort_of(&term), &terms::expr(&term))?;
        let equation = Equation { name: &name, atom, value: &variable(x), before: &before };
        self.rewrite(scope, tree, Some(equation), Form::Simplified)
    }

    /// Goes on to the step's last premise, in which the atom has a value. `prove` shows that it has.
    pub(super) fn put_value(
        &mut self,
        scope: &mut Scope,
        tree: &Tree,
        atom: &Atom,
        value: &Expr,
        prove: impl FnOnce(&mut Self, &mut Scope) -> Written,
    ) -> Written {
        let text = format!("{} = {}", scope.text(&terms::expr(&atom.term())), scope.text(value));
        let name = self.assert(scope, text, prove)?;
        let equation = Equation { name: &name, atom, value, before: &scope.clone() };
        self.rewrite(scope, tree, Some(equation), Form::Simplified)
    }

    pub(super) fn replace(
        &mut self,
        scope: &mut Scope,
        tree: &Tree,
        x: usize,
        value: &str,
    ) -> Written {
        self.add_conditions::<1>(scope, &tree.premises)?;
        let value = terms::expr(&hint(tree, value)?);
        self.put_value(scope, tree, &Atom::Variable(x), &value, |proof, scope| {
            proof.evident(scope, &[&value])
        })
    }

    pub(super) fn change(
        &mut self,
        scope: &mut Scope,
        tree: &Tree,
        x: usize,
        new: &str,
        old: &str,
    ) -> Written {
        let [premise] = self.add_conditions(scope, &tree.premises)?;
        let before = scope.clone();
        let new = hint(tree, new)?;
        let definition = self.define(scope, x, scope.domain().sort_of(&new), &terms::expr(&new))?;
        scope.describe(&premise.goal.domain);
        let old = tree.goal.read_on(scope.domain().clone(), old).ok_or(NoScript::TooLarge)?;
        let value = terms::expr(&old);
        let text = format!("{} = {}", before.name(x), scope.text(&value));
        let name = self.assert_by(scope, text, &format!("rewrite <- {definition}; same"))?;
        let equation =
            Equation { name: &name, atom: &Atom::Variable(x), value: &value, before: &before };
        self.rewrite(scope, tree, Some(equation), Form::Expanded)
    }

    pub(super) fn divide(&mut self, scope: &mut Scope, tree: &Tree, x: usize, by: u32) -> Written {
        let before = scope.clone();
        let remainder = scope.domain().dimension();
        let q = scope.introduce(x, Sort::Integer, "q");
        let r = scope.introduce(remainder, Sort::Integer, "r");
        let name = self.fresh();
        let lemma = format!("rule_divide {by} {}", before.name(x));
        self.say(format!(
            "destruct ({lemma}) as ({q} & {r} & ? & ? & ? & ? & {name}); [evident..|]"
        ));
        let multiple = Expr::Mul(Expr::Number(by.into()).into(), variable(x).into());
        let value = Expr::Add(vec![multiple, variable(remainder)]);
        let equation =
            Equation { name: &name, atom: &Atom::Variable(x), value: &value, before: &before };
        self.rewrite(scope, tree, Some(equation), Form::Expanded)
    }

    pub(super) fn name_atom(&mut self, scope: &mut Scope, tree: &Tree, index: usize) -> Written {
        self.add_conditions::<1>(scope, &tree.premises)?;
        let atom = tree.goal.atoms().swap_remove(index);
        match &atom {
            Atom::Call(Function::Factorial, n) => self.stirling(scope, tree, &atom, n),
            _ => {
                let argument = atom.operands().map(terms::expr).next().expect("it is a floor");
                self.say(format!("destruct (rule_name_floor {})", scope.argument(&argument)));
                self.stand_in(scope, tree, &atom)
            }
        }
    }

    fn stirling(&mut self, scope: &mut Scope, tree: &Tree, atom: &Atom, n: &Term) -> Written {
        self.imports.insert("Stirling");
        let before = scope.clone();
        let n = terms::put_in(&terms::expr(n));
        let error = scope.domain().dimension();
        let r = scope.introduce(error, Sort::Real, "r");
        let name = self.fresh();
        let lemma = format!("rule_name_factorial {}", scope.argument(&n));
        self.say(format!("destruct ({lemma}) as ({r} & ? & ? & ? & {name}); [evident..|]"));
        let value = filled(STIRLING, &[("n", n), ("r", variable(error))]);
        let equation = Equation { name: &name, atom, value: &value, before: &before };
        self.rewrite(scope, tree, Some(equation), Form::Simplified)
    }
}
