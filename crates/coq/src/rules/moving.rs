//! The rules that move a variable.
//!
//! Coq's variable stays where it is, and the points on the way are a new variable. A condition on the
//! way becomes a lemma, since Coq needs it at several places.
//!
//! The premises come in the order that the checker's `rules/moving.rs` gives beside each rule.

use orthant_checker::certificate::claim::End;
use orthant_checker::claim::kernel::{Aim, Atom, Direction, Fact, Form, Goal, Sort, Term};
use orthant_claims::tree::Tree;
use orthant_expr::{Comparison, Expr, Relation};

use super::hint;
use crate::NoScript;
use crate::proof::{Proof, Written, inequality};
use crate::scope::Scope;
use crate::statement::sign;
use crate::terms::{self, variable};

/// The fields of a `monotone` step.
pub struct Descent<'a> {
    pub end: &'a End,
    pub open: bool,
    pub strictly: bool,
}

/// A variable on its way from the points of a step's goal.
struct Way<'a> {
    tree: &'a Tree<'a>,
    x: usize,
    /// Its name in Coq at the start.
    start: String,
    /// `None` if it moves both ways.
    direction: Option<Direction>,
}

fn derivative(term: &Term, x: usize) -> Written<Term> {
    term.derivative(x).ok_or(NoScript::Unmatched)
}

fn at_most_zero(relation: Relation, term: &Term) -> Comparison {
    Comparison { left: terms::expr(term), relation, right: 0.into() }
}

impl Way<'_> {
    /// The hypotheses c·x + d ≥ 0 that hold on all of the way, each with its c.
    fn kept(&self) -> Vec<(&Fact, Term)> {
        let domain = &self.tree.goal.domain;
        let slope = |fact: &Fact| {
            let slope = fact.term.linear_coefficient(self.x).filter(|slope| !slope.is_zero())?;
            domain.nonnegative(&self.direction?.along(slope.clone())).then_some(slope)
        };
        domain.hypotheses.iter().filter_map(|fact| Some((fact, slope(fact)?))).collect()
    }
}

impl Proof {
    /// Adds the conditions that come first among the premises. Those about the start are facts, and
    /// those about the way are lemmas.
    fn prepare<'a>(
        &mut self,
        scope: &mut Scope,
        tree: &'a Tree<'a>,
        x: usize,
        direction: Option<Direction>,
        gaps: &[Fact],
        conditions: &[Tree],
    ) -> Written<Way<'a>> {
        self.imports.insert("Motion");
        self.imports.extend(inequality(tree).term.has_binder().then_some("Flow"));
        // A condition at the start has all the hypotheses of the step's goal, or stronger ones.
        let is_at_start = |condition: &&Tree| {
            let Goal { domain, aim, .. } = &condition.goal;
            let is_gap = matches!(aim, Aim::Sign(fact) if gaps.contains(fact));
            let mut old = tree.goal.domain.hypotheses.iter();
            let has = |old: &Fact| domain.hypotheses.iter().any(|own| own.implies(old));
            domain.empty || is_gap || (is_about_end(aim, x) && old.all(has))
        };
        let count = conditions.iter().take_while(is_at_start).count();
        self.add_conditions::<0>(scope, &conditions[..count])?;
        let relation =
            direction.map(|direction| if direction == Direction::Up { "<=" } else { ">=" });
        for condition in &conditions[count..] {
            self.lemma(scope, Some((x, relation)), condition)?;
        }
        Ok(Way { tree, x, start: scope.name(x), direction })
    }

    /// Adds what holds where the variable has `value`.
    fn arrive(&mut self, scope: &mut Scope, way: &Way, value: &Expr) -> Written {
        let x = Atom::Variable(way.x);
        for (fact, slope) in way.kept() {
            let gain = format!(
                "{} ({} - {})",
                scope.argument(&terms::expr(&slope)),
                scope.text(value),
                way.start
            );
            let there = terms::fact_with(fact, Some((&x, value)));
            if slope.as_constant().is_none() {
                self.say(format!("gains {gain}"));
            }
            self.assert_by(scope, scope.comparison(&there), "kept")?;
        }
        self.use_lemmas(scope, scope.domain().dimension(), way.x, Some(value));
        Ok(())
    }

    /// Introduces the point of Coq's goal `forall y, y on the way -> …`, which has so many antecedents.
    fn walk(&mut self, scope: &mut Scope, way: &Way, sort: Sort, antecedents: usize) -> Written {
        let y = scope.introduce(way.x, sort, "y");
        let names: Vec<_> = (0..antecedents).map(|_| self.fresh()).collect();
        self.say(format!("intros {y} {}; on_the_way", names.join(" ")));
        self.arrive(scope, way, &variable(way.x))
    }

    /// Proves Coq's goal that the step's term is continuous on the way.
    fn continuity(&mut self, scope: &Scope, way: &Way) -> Written {
        self.block(scope, |proof, scope| {
            proof.walk(scope, way, Sort::Real, 1)?;
            proof.say("continuous");
            Ok(())
        })
    }

    /// Proves Coq's goal, which is `fact` with `end` for the variable.
    fn at_end(
        &mut self,
        scope: &mut Scope,
        way: &Way,
        fact: &Fact,
        end: &Term,
        premise: &Tree,
    ) -> Written {
        let end = terms::expr(end);
        self.arrive(scope, way, &end)?;
        forget_way(scope, way);
        let current = terms::fact_with(fact, Some((&Atom::Variable(way.x), &end)));
        self.reduce(scope, &current, Form::Simplified, premise)
    }

    pub(super) fn monotone(
        &mut self,
        scope: &mut Scope,
        tree: &Tree,
        x: usize,
        descent: Descent,
    ) -> Written {
        let Descent { end, open, strictly } = descent;
        let goal = inequality(tree);
        let direction = if end.upper { Direction::Up } else { Direction::Down };
        let at = end.at.as_deref().map(|at| hint(tree, at)).transpose()?;
        let distance = at.iter().map(|at| Fact {
            term: direction.along(at - Term::variable(x)),
            strict: open || strictly,
        });
        let (conditions, [arrival, fall]) = tree.premises.split_last_chunk().expect("it has two");
        let way = self.prepare(
            scope,
            tree,
            x,
            Some(direction),
            &distance.collect::<Vec<_>>(),
            conditions,
        )?;

        let slope = derivative(&goal.term, x)?;
        let infinity = if end.upper { "p_infty" } else { "m_infty" };
        let mut arguments = vec![
            scope.function_of(x, &terms::expr(&goal.term)),
            scope.function_of(x, &terms::expr(&slope)),
            way.start.clone(),
            at.as_ref().map_or(infinity.into(), |at| scope.argument(&terms::expr(at))),
        ];
        arguments.extend(open.then(|| scope.argument(&terms::expr(&inequality(arrival).term))));
        let variant =
            [(end.upper, "_up"), (!end.upper, "_down"), (open, "_limit"), (strictly, "_strictly")];
        let variant: String =
            variant.iter().filter(|(holds, _)| *holds).map(|(_, word)| *word).collect();
        self.say(format!("apply (rule_monotone{variant} {}); cbv beta", arguments.join(" ")));
        self.close("evident");
        self.continuity(scope, &way)?;
        self.block(scope, |proof, scope| {
            proof.walk(scope, &way, Sort::Real, 1)?;
            forget_way(scope, &way);
            proof.adopt(scope, &fall.goal.domain)?;
            proof.say("split; [derive|]");
            let relation = if strictly { Relation::Lt } else { Relation::Le };
            let current = if end.upper {
                at_most_zero(relation, &slope)
            } else {
                sign(relation, &terms::expr(&slope))
            };
            proof.reduce(scope, &current, Form::Simplified, fall)
        })?;
        let at_end = Fact { term: goal.term.clone(), strict: goal.strict && !strictly };
        match at {
            Some(at) if !open => self.at_end(scope, &way, &at_end, &at, arrival),
            _ => {
                self.imports.insert("Limits");
                self.close("limit");
                forget_way(scope, &way);
                at.iter().try_for_each(|at| self.arrive(scope, &way, &terms::expr(at)))?;
                self.derive(scope, arrival)
            }
        }
    }

    pub(super) fn concave(
        &mut self,
        scope: &mut Scope,
        tree: &Tree,
        x: usize,
        low: &str,
        high: &str,
    ) -> Written {
        let goal = inequality(tree);
        let ends = [hint(tree, low)?, hint(tree, high)?];
        let gaps = [Term::variable(x) - &ends[0], &ends[1] - Term::variable(x)].map(Fact::weak);
        // The conditions for smoothness stand between the goals at the ends and the last premise.
        let (bend, premises) = tree.premises.split_last().expect("it has three");
        let is_at_end = |premise: &Tree| {
            let domain = &premise.goal.domain;
            domain.dimension() == tree.goal.domain.dimension()
                && !domain.hypotheses.iter().any(|hypothesis| hypothesis.term.mentions(x))
        };
        let second = premises.iter().rposition(is_at_end).ok_or(NoScript::Unmatched)?;
        let way = self.prepare(scope, tree, x, None, &gaps, &premises[..second - 1])?;
        self.prepare(scope, tree, x, None, &[], &premises[second + 1..])?;

        let slope = derivative(&goal.term, x)?;
        let curvature = derivative(&slope, x)?;
        let functions =
            [&goal.term, &slope, &curvature].map(|term| scope.function_of(x, &terms::expr(term)));
        let [low, high] = ends.each_ref().map(|end| scope.argument(&terms::expr(end)));
        self.assert_by(scope, format!("{low} <= {} <= {high}", way.start), "evident")?;
        self.say(format!(
            "apply (rule_concave {} {} {low} {high}); cbv beta",
            functions.join(" "),
            way.start
        ));
        self.close("assumption");
        self.continuity(scope, &way)?;
        for (end, premise) in ends.iter().zip(&premises[second - 1..]) {
            self.block(scope, |proof, scope| proof.at_end(scope, &way, goal, end, premise))?;
        }
        self.walk(scope, &way, Sort::Real, 1)?;
        forget_way(scope, &way);
        self.adopt(scope, &bend.goal.domain)?;
        self.say("split; [derive|]; split; [derive|]");
        self.reduce(scope, &at_most_zero(Relation::Le, &curvature), Form::Simplified, bend)
    }

    pub(super) fn induct(
        &mut self,
        scope: &mut Scope,
        tree: &Tree,
        x: usize,
        first: &str,
    ) -> Written {
        let goal = inequality(tree);
        let first = hint(tree, first)?;
        let (conditions, [base, step]) = tree.premises.split_last_chunk().expect("it has two");
        let from_first = Fact::weak(Term::variable(x) - &first);
        let way = self.prepare(scope, tree, x, Some(Direction::Down), &[from_first], conditions)?;

        let mut there = scope.clone();
        let n = there.introduce(x, Sort::Integer, "n");
        let property = format!("(fun {n} => {})", there.comparison(&terms::fact(goal)));
        let from = scope.argument(&terms::expr(&first));
        self.say(format!(
            "apply (rule_induct {property} {} {from}); [evident..| |]; cbv beta",
            way.start
        ));
        self.block(scope, |proof, scope| proof.at_end(scope, &way, goal, &first, base))?;

        self.walk(scope, &way, Sort::Integer, 3)?;
        let hypothesis = self.name(scope, scope.comparison(&terms::fact(goal)));
        self.say(format!("intros {hypothesis}"));
        self.at_end(scope, &way, goal, &(Term::variable(x) + Term::int(1)), step)
    }
}

/// Whether a condition may be one for an end to be defined. An end does not mention x.
fn is_about_end(aim: &Aim, x: usize) -> bool {
    matches!(aim, Aim::Sign(fact) if !fact.term.mentions(x))
}

/// Drops the lemmas about the way itself. Those about the insides of binders stay.
fn forget_way(scope: &mut Scope, way: &Way) {
    scope.lemmas.retain(|lemma| lemma.variables != [way.x]);
}
