//! The text of a proof, and the moves that all rules share.

use std::collections::BTreeSet;

use orthant_checker::claim::kernel::{Aim, Domain, Fact, Form, Sort};
use orthant_claims::tree::Tree;
use orthant_expr::{Comparison, Expr};

use crate::scope::{Lemma, Scope};
use crate::statement::Condition;
use crate::{NoScript, terms};

/// The longest proof, in bytes. Coq takes some minutes for each megabyte.
const MAX_BYTES: usize = 20 << 20;
/// Deeper blocks are indented no further, so that the text stays linear in the proof.
const MAX_INDENT: usize = 30;
/// Coq rounds in other places than the checker, and makes up for that with so many more bits.
pub const GUARD_BITS: u32 = 32;

pub type Written<T = ()> = Result<T, NoScript>;

#[derive(Default)]
pub struct Proof {
    /// Each with the depth of its block.
    lines: Vec<(usize, String)>,
    depth: usize,
    bytes: usize,
    /// The number of hypotheses that have been named.
    hypotheses: usize,
    /// The files of the library that it uses, without `Orthant` before their names.
    pub imports: BTreeSet<&'static str>,
    /// The precision of the certificate at hand.
    pub bits: u32,
}

pub fn sides(comparison: &Comparison) -> [&Expr; 2] {
    [&comparison.left, &comparison.right]
}

/// The inequality that a goal is. The checker has refused every step on any other goal.
pub fn inequality<'a>(tree: &'a Tree) -> &'a Fact {
    match &tree.goal.aim {
        Aim::Sign(fact) => fact,
        Aim::Convergence(_) => unreachable!("this goal is an inequality"),
    }
}

/// The goal of a derivation, as Coq states it.
fn aim(scope: &Scope, tree: &Tree) -> String {
    match &tree.goal.aim {
        Aim::Sign(fact) => scope.comparison(&terms::fact(fact)),
        Aim::Convergence(binder) => scope.condition(&Condition::Converges(terms::binder(binder))),
    }
}

impl Proof {
    pub fn text(&self) -> String {
        let line = |(depth, text): &(usize, String)| {
            format!("{}{text}\n", "  ".repeat(1 + MAX_INDENT.min(*depth)))
        };
        self.lines.iter().map(line).collect()
    }

    /// Writes one sentence.
    pub fn say(&mut self, tactic: impl Into<String>) {
        let sentence = tactic.into() + ".";
        self.bytes += sentence.len();
        self.lines.push((self.depth, sentence));
    }

    /// Proves Coq's first goal, between braces.
    pub fn block(
        &mut self,
        scope: &Scope,
        prove: impl FnOnce(&mut Self, &mut Scope) -> Written,
    ) -> Written {
        self.braces(|proof| prove(proof, &mut scope.clone()))
    }

    /// The same, where there is no scope yet.
    pub fn braces(&mut self, prove: impl FnOnce(&mut Self) -> Written) -> Written {
        let start = self.lines.len();
        self.depth += 1;
        prove(self)?;
        self.depth -= 1;
        let (depth, first) = &mut self.lines[start];
        *depth = self.depth;
        first.insert_str(0, "{ ");
        self.lines.last_mut().expect("the block has a line").1 += " }";
        if self.bytes > MAX_BYTES { Err(NoScript::TooLarge) } else { Ok(()) }
    }

    /// Proves Coq's first goal by one tactic.
    pub fn close(&mut self, tactic: &str) {
        self.lines.push((self.depth, format!("{{ {tactic}. }}")));
    }

    /// A name for a new hypothesis.
    pub fn fresh(&mut self) -> String {
        self.hypotheses += 1;
        format!("h{}", self.hypotheses)
    }

    /// A name for the hypothesis `text`, which the next sentence introduces.
    pub fn name(&mut self, scope: &mut Scope, text: String) -> String {
        let name = self.fresh();
        scope.known.insert(text, name.clone());
        name
    }

    /// Adds `text` to the context unless it is there, and returns its name.
    pub fn assert(
        &mut self,
        scope: &mut Scope,
        text: String,
        prove: impl FnOnce(&mut Self, &mut Scope) -> Written,
    ) -> Written<String> {
        if let Some(name) = scope.known.get(&text) {
            return Ok(name.clone());
        }
        let name = self.fresh();
        self.say(format!("assert ({name} : {text})"));
        let start = self.lines.len();
        self.block(scope, prove)?;
        if self.lines.len() == start + 1 {
            let (_, block) = self.lines.remove(start);
            self.lines[start - 1].1 += &format!(" {block}");
        }
        scope.known.insert(text, name.clone());
        Ok(name)
    }

    /// The same, by one tactic.
    pub fn assert_by(&mut self, scope: &mut Scope, text: String, tactic: &str) -> Written<String> {
        self.assert(scope, text, |proof, _| {
            proof.say(tactic);
            Ok(())
        })
    }

    /// Proves Coq's goal from the hypothesis `source`. The two are one comparison in these two forms.
    pub fn follows(
        &mut self,
        scope: &mut Scope,
        source: &str,
        [old, new]: [&Comparison; 2],
        form: Form,
    ) -> Written {
        self.match_binders(scope, &sides(old), &sides(new), form)?;
        self.say(format!("follows {source}"));
        Ok(())
    }

    /// Adds a fact that is the hypothesis `source`, which says `old`, in another form.
    pub fn restate(
        &mut self,
        scope: &mut Scope,
        source: &str,
        old: &Comparison,
        new: &Fact,
    ) -> Written {
        let new = terms::fact(new);
        self.assert(scope, scope.comparison(&new), |proof, scope| {
            proof.follows(scope, source, [old, &new], Form::Simplified)
        })?;
        Ok(())
    }

    /// Adds those of the checker's hypotheses that Coq has only in another form.
    pub fn adopt(&mut self, scope: &mut Scope, domain: &Domain) -> Written {
        for hypothesis in &domain.hypotheses {
            let text = scope.comparison(&terms::fact(hypothesis));
            self.assert_by(scope, text, "evident")?;
        }
        scope.describe(domain);
        Ok(())
    }

    /// Proves Coq's goal, which is the derivation's own.
    pub fn derive(&mut self, scope: &mut Scope, tree: &Tree) -> Written {
        self.adopt(scope, &tree.goal.domain)?;
        self.step(scope, tree)
    }

    /// Proves Coq's goal `current`, which is the derivation's before the checker has rewritten it.
    pub fn reduce(
        &mut self,
        scope: &mut Scope,
        current: &Comparison,
        form: Form,
        tree: &Tree,
    ) -> Written {
        self.adopt(scope, &tree.goal.domain)?;
        let target = terms::fact(inequality(tree));
        let text = scope.comparison(&target);
        if !tree.goal.domain.empty && text != scope.comparison(current) {
            let name = self.fresh();
            self.say(format!("enough ({name} : {text})"));
            self.block(scope, |proof, scope| {
                proof.follows(scope, &name, [current, &target], form)
            })?;
        }
        self.step(scope, tree)
    }

    /// Proves Coq's goal `a = b`, which the checker finds by rewriting.
    pub fn same(&mut self, scope: &Scope, a: &Expr, b: &Expr, form: Form) -> Written {
        self.block(scope, |proof, scope| {
            proof.match_binders(scope, &[a], &[b], form)?;
            proof.say("same");
            Ok(())
        })
    }

    /// Adds the conditions among a step's premises to the context, and returns its last `N` premises.
    pub fn add_conditions<'a, const N: usize>(
        &mut self,
        scope: &mut Scope,
        premises: &'a [Tree<'a>],
    ) -> Written<&'a [Tree<'a>; N]> {
        let (conditions, main) =
            premises.split_last_chunk().expect("the rule has so many premises");
        conditions.iter().try_for_each(|condition| self.add_premise(scope, condition))?;
        Ok(main)
    }

    /// Adds a premise about the points here, or about the inside of a binder, to the context.
    pub fn add_premise(&mut self, scope: &mut Scope, tree: &Tree) -> Written {
        if tree.goal.domain.dimension() > scope.domain().dimension() {
            return self.lemma(scope, None, tree);
        }
        self.adopt(scope, &tree.goal.domain)?;
        self.assert(scope, aim(scope, tree), |proof, scope| proof.step(scope, tree))?;
        if let Aim::Convergence(binder) = &tree.goal.aim {
            scope.keep_convergent(&terms::binder(binder));
        }
        Ok(())
    }

    /// Adds a premise about other points, as a statement about all values of the variables that are new.
    /// `moved` is a variable that differs too, with what holds of it beside the premise's hypotheses.
    pub fn lemma(
        &mut self,
        scope: &mut Scope,
        moved: Option<(usize, Option<&str>)>,
        tree: &Tree,
    ) -> Written {
        let domain = &tree.goal.domain;
        let new = scope.domain().dimension()..domain.dimension();
        let variables: Vec<_> = moved.map(|(x, _)| x).into_iter().chain(new).collect();
        let mut there = scope.clone();
        let mut names = Vec::new();
        let mut antecedents = Vec::new();
        for &x in &variables {
            let sort = if domain.integer[x] { Sort::Integer } else { Sort::Real };
            let name = there.introduce(x, sort, "y");
            antecedents.extend(domain.integer[x].then(|| format!("integer {name}")));
            names.push(name);
        }
        if let Some((x, Some(relation))) = moved {
            antecedents.push(format!("{} {relation} {}", scope.name(x), there.name(x)));
        }
        let hypotheses = domain.hypotheses.iter().map(|own| there.comparison(&terms::fact(own)));
        antecedents.extend(hypotheses.filter(|text| !scope.known.contains_key(text)));
        if domain.empty {
            // The hypothesis that emptied the domain is not on record. Where the lemma would be used,
            // Coq finds the contradiction itself.
            return Ok(());
        }
        let implications: String = antecedents.iter().map(|text| format!("{text} -> ")).collect();
        let text = format!("forall {} : R, {implications}{}", names.join(" "), aim(&there, tree));
        let name = self.assert(scope, text, |proof, _| {
            names.extend(antecedents.into_iter().map(|text| proof.name(&mut there, text)));
            proof.say(format!("intros {}", names.join(" ")));
            proof.use_lemmas(
                &there,
                domain.dimension(),
                *variables.last().expect("one is new"),
                None,
            );
            proof.derive(&mut there, tree)
        })?;
        scope.lemmas.push(Lemma { name, variables, dimension: domain.dimension() });
        Ok(())
    }

    /// Applies the lemmas that are about the new variable x, or about `value` in its place. One whose
    /// antecedents are not evident is about other points, and Coq leaves it.
    pub fn use_lemmas(&mut self, scope: &Scope, dimension: usize, x: usize, value: Option<&Expr>) {
        for lemma in &scope.lemmas {
            if lemma.dimension == dimension && lemma.variables.last() == Some(&x) {
                let argument = |own: &usize| match value {
                    Some(value) if *own == x => scope.argument(value),
                    _ => scope.name(*own),
                };
                let arguments: Vec<_> = lemma.variables.iter().map(argument).collect();
                self.say(format!("use ({} {})", lemma.name, arguments.join(" ")));
            }
        }
    }
}
