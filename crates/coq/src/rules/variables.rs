//! The rules that give the points new coordinates, and how a value is put for an atom.

use num_traits::Signed;

use orthant_checker::claim::kernel::{Aim, Atom, Fact, Form, Function, Goal, Sort, Term};
use orthant_claims::tree::Tree;
use orthant_expr::Expr;

use super::hint;
use crate::NoScript;
use crate::proof::{Proof, Written, inequality, sides};
use crate::scope::Scope;
use crate::terms::{self, variable};

/// Stirling's formula, with the error r.
const STIRLING: &str = "exp(n*log(n) - n + log(2*pi*n)/2 + r)";

/// An equation in Coq's context, from an atom to its value.
pub struct Equation<'a> {
    pub name: &'a str,
    pub atom: &'a Atom,
    pub value: &'a Expr,
    /// The scope before the rule brought in its variables.
    pub before: &'a Scope,
}

/// Whether `b` may be the new form of `a`: they differ at most by a positive factor and by a number.
fn is_alike(a: &Fact, b: &Fact) -> bool {
    let core = |fact: &Fact| {
        fact.about(fact.term.times_each(&fact.term.common_factor().inverse()).distribute())
    };
    let is_multiple =
        |a: &Fact, b: &Fact| a.relate(&b.term).is_some_and(|(ratio, _)| ratio.is_positive());
    (a.strict || !b.strict) && (is_multiple(a, b) || is_multiple(&core(a), &core(b)))
}

/// The hypotheses of a goal, and its inequality.
fn facts(goal: &Goal) -> impl Iterator<Item = &Fact> {
    let own = if let Aim::Sign(fact) = &goal.aim { Some(fact) } else { None };
    goal.domain.hypotheses.iter().chain(own)
}

impl Proof {
    /// Goes on to the step's last premise, which is its goal and its hypotheses rewritten.
    pub(super) fn rewrite(
        &mut self,
        scope: &mut Scope,
        tree: &Tree,
        equation: Option<Equation>,
        form: Form,
    ) -> Written {
        let (premise, conditions) = tree.premises.split_last().expect("the rule has a premise");
        let domain = &premise.goal.domain;
        let before = equation.as_ref().map_or_else(|| scope.clone(), |own| own.before.clone());
        let value = equation.as_ref().map(|own| (own.atom, own.value));
        let put =
            |place: &str| equation.as_ref().map(|own| format!("try rewrite {}{place}", own.name));
        let mut values = Vec::new();
        if let Some((atom, value)) = value {
            values.push((atom.clone(), scope.read(value)?));
        }

        // Each hypothesis that the rule may have rewritten, with its name in Coq and its new form.
        let mut sources = Vec::new();
        let goals = conditions.iter().map(|own| &own.goal).chain([&tree.goal]);
        let goals = goals.filter(|goal| goal.domain.dimension() == tree.goal.domain.dimension());
        for old in goals.flat_map(facts) {
            if let Some(name) = before.known.get(&before.comparison(&terms::fact(old)))
                && sources.iter().all(|(own, _, _)| own != name)
            {
                let new = old.about(scope.domain().rewrite(&old.term, &values, form)?);
                sources.push((name.clone(), old, new));
            }
        }
        // The hypothesis that empties a domain is not on record, so then all of them are needed.
        let emptying = sources.iter().map(|(_, _, new)| new).filter(|_| domain.empty);
        for hypothesis in domain.hypotheses.iter().chain(emptying) {
            let new = terms::fact(hypothesis);
            let exact = sources.iter().find(|(_, _, own)| own == hypothesis);
            self.assert(scope, scope.comparison(&new), |proof, scope| {
                match exact.or_else(|| sources.iter().find(|(_, _, own)| is_alike(own, hypothesis)))
                {
                    Some((name, old, _)) => {
                        put(&format!(" in {name}")).into_iter().for_each(|own| proof.say(own));
                        let old = terms::fact_with(old, value);
                        proof.match_binders(scope, &sides(&old), &sides(&new), form)?;
                        proof.say(format!("follows {name}"));
                    }
                    None => proof.say(put(" in *").map_or("evident".into(), |put| {
                        format!("first [evident | {put}; evident]")
                    })),
                }
                Ok(())
            })?;
        }
        put("").into_iter().for_each(|own| self.say(own));
        self.reduce(scope, &terms::fact_with(inequality(tree), value), form, premise)
    }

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
        self.conditions::<1>(scope, &tree.premises)?;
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
        let [premise] = self.conditions(scope, &tree.premises)?;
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
        self.conditions::<1>(scope, &tree.premises)?;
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
        let formula = Expr::parse(STIRLING, &["n", "r"]).expect("the formula is well formed");
        let value = formula.substitute(&[("n", &n), ("r", &variable(error))]);
        let equation = Equation { name: &name, atom, value: &value, before: &before };
        self.rewrite(scope, tree, Some(equation), Form::Simplified)
    }
}
