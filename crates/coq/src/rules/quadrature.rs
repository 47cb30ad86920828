//! Encloses an integral piece by piece.

use orthant_checker::arith::{self, Rational};
use orthant_checker::certificate::claim::{Panel, Piece};
use orthant_checker::claim::kernel::{Aim, Form, Sort, Stretch, Term};
use orthant_claims::tree::Tree;
use orthant_expr::{Expr, Relation};

use super::binder;
use crate::NoScript;
use crate::proof::{Proof, Written};
use crate::scope::Scope;
use crate::statement::sign;
use crate::terms;

/// A piece with a majorant: its slope, and the premises that are about it.
struct Tail<'a> {
    slope: Expr,
    conditions: &'a [Tree<'a>],
    bounds: &'a [Tree<'a>],
}

impl Proof {
    pub(super) fn quadrature(
        &mut self,
        scope: &mut Scope,
        tree: &Tree,
        atom: usize,
        pieces: &[Piece],
    ) -> Written {
        self.imports.insert("Quadrature");
        let (atom, binder) = binder(tree, atom);
        let (last, premises) = tree.premises.split_last().expect("the rule has a premise");
        let x = scope.domain().dimension();
        let outer = premises.iter().take_while(|own| own.goal.domain.dimension() == x).count();
        self.add_conditions::<0>(scope, &premises[..outer])?;
        let mut premises = &premises[outer..];

        let inside = scope.domain().open(&binder);
        let mut texts = Vec::new();
        let mut tails = Vec::new();
        let mut low: Option<Rational> = None;
        for Piece(high, panel) in pieces {
            let high =
                high.as_deref().map(arith::parse).transpose().or(Err(NoScript::Unmatched))?;
            let panel = match panel {
                Panel::Range => "Range".into(),
                Panel::Taylor(order) => format!("(Taylor {order})"),
                Panel::Majorant(majorant) => {
                    let stretch = Stretch::new(
                        scope.domain(),
                        &binder,
                        &inside,
                        [low.as_ref(), high.as_ref()],
                    )?
                    .inside;
                    let majorant =
                        tree.goal.read_on(stretch.domain, majorant).ok_or(NoScript::TooLarge)?;
                    let slope = majorant.derivative(x).ok_or(NoScript::Unmatched)?;
                    let is_last = |own: &Tree| matches!(&own.goal.aim, Aim::Sign(fact) if fact.term == &slope + &stretch.body);
                    let count = premises
                        .windows(2)
                        .position(|pair| is_last(&pair[1]))
                        .ok_or(NoScript::Unmatched)?;
                    let (own, rest) = premises.split_at(count + 2);
                    premises = rest;
                    tails.push(Tail {
                        slope: terms::expr(&slope),
                        conditions: &own[..count],
                        bounds: &own[count..],
                    });
                    let [majorant, slope] =
                        [majorant, slope].map(|own| scope.function_of(x, &terms::expr(&own)));
                    format!("(Majorant {majorant} {slope})")
                }
            };
            texts.push(match &high {
                Some(high) => format!("Upto ({} # {}) {panel}", high.numer(), high.denom()),
                None => format!("Beyond {panel}"),
            });
            low = high;
        }

        let value = terms::binder(&binder);
        let range = last.goal.domain.range(&Term::variable(x)).interval;
        // An end that the range of the body gives need not follow from the pieces.
        let rough = tree.goal.domain.range(&atom.term()).interval;
        let ends = [(range.lo(), rough.lo()), (range.hi(), rough.hi())];
        let [low, high] = ends.map(|(end, rough)| {
            terms::dyadic(end).filter(|_| end != rough).map(|end| scope.text(&end))
        });
        let chain: Vec<_> = [low, Some(scope.text(&value)), high].into_iter().flatten().collect();
        let body = terms::expr(&inside.body);
        let prove = |proof: &mut Self, scope: &mut Scope| {
            proof.say(format!("quadrature {} [{}]", proof.bits, texts.join("; ")));
            for Tail { slope, conditions, bounds } in tails {
                proof.block(scope, |proof, scope| {
                    let t = scope.introduce(x, Sort::Real, "t");
                    proof.say(format!("intros {t}; intros"));
                    proof.add_conditions::<0>(scope, conditions)?;
                    proof.say("split");
                    let sums =
                        [slope.clone().minus(body.clone()), Expr::Add(vec![slope, body.clone()])];
                    for (sum, premise) in sums.iter().zip(bounds) {
                        proof.block(scope, |proof, scope| {
                            proof.reduce(scope, &sign(Relation::Le, sum), Form::Simplified, premise)
                        })?;
                    }
                    Ok(())
                })?;
            }
            Ok(())
        };
        if chain.len() > 1 {
            self.assert(scope, chain.join(" <= "), prove)?;
        }
        // Two ends say all that the checker knows, unless it knows that a value between them is not 0.
        if chain.len() < 3 || range.contains_zero() {
            self.enclose(scope, &[value])?;
        }
        self.stand_in(scope, tree, &atom)
    }
}
