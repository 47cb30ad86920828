//! The last premise of many rules: the goal and its hypotheses, rewritten, perhaps with a value put in.

use num_traits::Signed;

use orthant_checker::claim::kernel::{Aim, Atom, Fact, Form, Goal};
use orthant_claims::tree::Tree;
use orthant_expr::{Comparison, Expr};

use crate::proof::{Proof, Written, inequality};
use crate::scope::Scope;
use crate::terms;

/// An equation in Coq's context, from an atom to its value.
pub struct Equation<'a> {
    pub name: &'a str,
    pub atom: &'a Atom,
    pub value: &'a Expr,
    /// The scope before the rule brought in its variables.
    pub before: &'a Scope,
}

/// A hypothesis that the rule may have rewritten.
struct Source {
    /// Its name in Coq.
    name: String,
    /// What it says in Coq once the value is put in.
    old: Comparison,
    /// What the checker makes of that.
    new: Fact,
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

/// The hypotheses of the step's goal and its conditions, as far as Coq has them.
fn sources(
    scope: &Scope,
    tree: &Tree,
    equation: Option<&Equation>,
    form: Form,
) -> Written<Vec<Source>> {
    let before = equation.map_or(scope, |own| own.before);
    let mut values = Vec::new();
    if let Some(Equation { atom, value, .. }) = equation {
        values.push(((*atom).clone(), scope.read(value)?));
    }
    let conditions = &tree.premises[..tree.premises.len() - 1];
    let goals = conditions.iter().map(|own| &own.goal).chain([&tree.goal]);
    let goals = goals.filter(|goal| goal.domain.dimension() == tree.goal.domain.dimension());
    let mut sources = Vec::<Source>::new();
    for fact in goals.flat_map(facts) {
        if let Some(name) = before.known.get(&before.comparison(&terms::fact(fact)))
            && sources.iter().all(|source| source.name != *name)
        {
            sources.push(Source {
                name: name.clone(),
                old: terms::fact_with(fact, equation.map(|own| (own.atom, own.value))),
                new: fact.about(scope.domain().rewrite(&fact.term, &values, form)?),
            });
        }
    }
    Ok(sources)
}

impl Proof {
    /// Goes on to the step's last premise.
    pub(super) fn rewrite(
        &mut self,
        scope: &mut Scope,
        tree: &Tree,
        equation: Option<Equation>,
        form: Form,
    ) -> Written {
        let premise = tree.premises.last().expect("the rule has a premise");
        let domain = &premise.goal.domain;
        let put = equation.as_ref().map(|own| format!("try rewrite {}", own.name));
        let sources = sources(scope, tree, equation.as_ref(), form)?;
        // The hypothesis that empties a domain is not on record, so then all of them are needed.
        let emptying = sources.iter().map(|source| &source.new).filter(|_| domain.empty);
        for hypothesis in domain.hypotheses.iter().chain(emptying) {
            let exact = sources.iter().find(|source| source.new == *hypothesis);
            let alike = || sources.iter().find(|source| is_alike(&source.new, hypothesis));
            let new = terms::fact(hypothesis);
            self.assert(scope, scope.comparison(&new), |proof, scope| {
                let Some(Source { name, old, .. }) = exact.or_else(alike) else {
                    let after = |put| format!("first [evident | {put} in *; evident]");
                    proof.say(put.as_ref().map_or("evident".into(), after));
                    return Ok(());
                };
                put.iter().for_each(|put| proof.say(format!("{put} in {name}")));
                proof.follows(scope, name, [old, &new], form)
            })?;
        }
        put.into_iter().for_each(|put| self.say(put));
        let value = equation.map(|own| (own.atom, own.value));
        self.reduce(scope, &terms::fact_with(inequality(tree), value), form, premise)
    }
}
