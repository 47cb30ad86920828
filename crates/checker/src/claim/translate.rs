//! From expressions to terms, with the conditions under which they are defined.

use super::domain::Fact;
use super::goal::{Aim, Goal, Premises};
use super::postfix::Node;
use super::rebuild::limited;
use super::term::{Atom, Binder, Term};
use crate::Invalid;
use crate::arith::{self, Rational};
use crate::certificate::claim::{Comparison, End, Probe};

/// The meanings of names, the innermost last, and the witness's probe.
#[derive(Clone, Default)]
pub struct Scope<'a> {
    pub names: Vec<(String, Term)>,
    pub probe: Option<&'a Probe>,
    /// The sums whose index the probe has fixed.
    pub probed: usize,
}

impl Scope<'_> {
    fn with(&self, name: &str, value: Term) -> Self {
        Self { names: [&self.names[..], &[(name.into(), value)]].concat(), ..Self::default() }
    }
}

impl Premises {
    /// The scope of a step's expressions.
    pub fn scope(&self) -> Scope<'static> {
        let variables =
            (0..self.domain.integer.len()).map(|i| (format!("${i}"), Term::variable(i)));
        Scope { names: variables.collect(), ..Scope::default() }
    }

    /// Reads an expression of a step.
    pub fn hint(&mut self, text: &str) -> Result<Term, Invalid> {
        self.read(text, &self.scope())
    }

    pub fn read(&mut self, text: &str, scope: &Scope) -> Result<Term, Invalid> {
        self.term(&Node::parse(text)?, scope)
    }

    /// The facts that together say what the comparison says.
    pub fn facts(&mut self, comparison: &Comparison, scope: &Scope) -> Result<Vec<Fact>, Invalid> {
        let Comparison(left, relation, right) = comparison;
        let excess = self.read(left, scope)? - self.read(right, scope)?;
        Ok(match relation.as_str() {
            ">=" | ">" => vec![Fact { term: excess, strict: relation == ">" }],
            "<=" | "<" => vec![Fact { term: -&excess, strict: relation == "<" }],
            "==" => vec![Fact::weak(-&excess), Fact::weak(excess)],
            _ => return Err(Invalid::new(format!("{relation:?} is not a relation"))),
        })
    }

    fn term(&mut self, node: &Node, scope: &Scope) -> Result<Term, Invalid> {
        if let Some((kind @ ("sum" | "integral"), name)) = node.token.split_once(':') {
            return self.binder(kind == "sum", name, &node.operands, scope);
        }
        let operands = node.operands.iter().map(|operand| self.term(operand, scope));
        let operands = operands.collect::<Result<Vec<_>, _>>()?;
        let half = Rational::new(1.into(), 2.into());
        limited(match (node.token, &operands[..]) {
            ("+", _) => operands.into_iter().sum(),
            ("~", [a]) => -a,
            ("*", [a, b]) => a * b,
            ("/", [a, b]) => a * self.power(b, &Term::int(-1)),
            ("^", [a, b]) => self.power(a, b),
            ("sqrt", [a]) => self.power(a, &Term::constant(half)),
            ("exp", [a]) => a.exp(),
            ("log", [a]) => {
                self.require(Fact::strict(a.clone()));
                self.domain.log(a)
            }
            ("abs", [a]) => self.domain.abs(a),
            ("min", [a, b]) => (a + b - self.domain.abs(&(a - b))).scale(&half),
            ("max", [a, b]) => (a + b + self.domain.abs(&(a - b))).scale(&half),
            ("floor", [a]) => self.domain.floor(a),
            ("ceil", [a]) => -&self.domain.floor(&-a),
            ("factorial", [n]) => {
                self.require_integer(n);
                self.require(Fact::weak(n.clone()));
                self.domain.factorial(n, false)
            }
            ("binom", [n, k]) => {
                self.require_integer(n);
                self.require_integer(k);
                self.domain.binom(n, k, false)
            }
            ("e", _) => Term::int(1).exp(),
            ("pi", _) => Atom::Pi.term(),
            (leaf, _) => self.leaf(leaf, scope)?,
        })
    }

    fn leaf(&self, leaf: &str, scope: &Scope) -> Result<Term, Invalid> {
        if let Some((_, value)) = scope.names.iter().rfind(|(name, _)| name == leaf) {
            return Ok(value.clone());
        }
        match leaf.strip_prefix('@').and_then(|index| self.atoms.get(index.parse::<usize>().ok()?))
        {
            Some(atom) => Ok(atom.term()),
            None => Ok(arith::parse(leaf).map(Term::constant)?),
        }
    }

    fn power(&mut self, base: &Term, power: &Term) -> Term {
        self.require_power(base, power);
        self.domain.power(base, power)
    }

    fn binder(
        &mut self,
        discrete: bool,
        name: &str,
        operands: &[Node],
        scope: &Scope,
    ) -> Result<Term, Invalid> {
        let infinity = |node: &Node| match (node.token, &node.operands[..]) {
            ("inf", _) if !discrete => 1,
            ("~", [inner]) if !discrete && inner.token == "inf" => -1,
            _ => 0,
        };
        let (mut ends, body) = ([&operands[0], &operands[1]], &operands[2]);
        let reversed = infinity(ends[0]) > infinity(ends[1]);
        if reversed {
            ends.reverse();
        }
        let mut limit = |i: usize, open| {
            (infinity(ends[i]) != open).then(|| self.term(ends[i], scope)).transpose()
        };
        let (from, to) = (limit(0, -1)?, limit(1, 1)?);
        if discrete {
            from.iter().chain(&to).for_each(|limit| self.require_integer(limit));
        }
        let (inside, x) = self.domain.between(discrete, from.as_ref(), to.as_ref());
        let open = self.within(inside, |p| p.term(body, &scope.with(name, Term::variable(x))))?;
        let binder = Binder { discrete, from, to, body: open.clone() }.closed(x);
        if !discrete && !self.trusting {
            self.goals
                .push(Goal { domain: self.domain.clone(), aim: Aim::Convergence(binder.clone()) });
        }
        self.probe(&binder, name, body, scope)?;
        let value = self.domain.bind(Binder { body: open, ..binder }, false)?;
        Ok(if reversed { -&value } else { value })
    }

    /// Assumes that the body is defined where the probe points, if that lies in the binder's range.
    fn probe(
        &mut self,
        binder: &Binder,
        name: &str,
        body: &Node,
        scope: &Scope,
    ) -> Result<(), Invalid> {
        let Some(probe) = scope.probe else { return Ok(()) };
        let closed = |p: &Self, text: &str| {
            let mut own = Self::new(p.domain.clone(), false);
            let term = own.read(text, &Scope::default())?;
            own.goals.is_empty().then_some(term).ok_or(Invalid::new("a probe may be undefined"))
        };
        let [from, to] =
            self.domain.ordered(binder).unwrap_or([binder.from.clone(), binder.to.clone()]);
        let holds = |p: &Self, low: &Term, high: &Term, strict: [bool; 2]| {
            from.iter().all(|a| p.domain.shows(&Fact { term: low - a, strict: strict[0] }))
                && to.iter().all(|b| p.domain.shows(&Fact { term: b - high, strict: strict[1] }))
        };
        match (probe, binder.discrete) {
            (Probe::Indices(indices), true) if let Some(index) = indices.get(scope.probed) => {
                let index = closed(self, index)?;
                if self.domain.is_integer(&index) && holds(self, &index, &index, [false; 2]) {
                    let (probe, probed) = (scope.probe, scope.probed + 1);
                    self.term(body, &Scope { probe, probed, ..scope.with(name, index) })?;
                }
            }
            (Probe::Stretch(low, high), false) => {
                let (low, high) = (closed(self, low)?, closed(self, high)?);
                if self.domain.positive(&(&high - &low)) && holds(self, &low, &high, [false; 2]) {
                    let (inside, x) = self.domain.between(false, Some(&low), Some(&high));
                    let scope = scope.with(name, Term::variable(x));
                    let nowhere =
                        self.within(inside, |p| p.term(body, &scope).map(|_| p.domain.empty))?;
                    self.domain.empty |= nowhere;
                }
            }
            (Probe::Pole(End { upper, at }), false) => {
                let at = at.as_deref().map(|at| closed(self, at)).transpose()?;
                let reached = match &at {
                    Some(at) => holds(self, at, at, [*upper, !*upper]),
                    None => if *upper { &to } else { &from }.is_none(),
                };
                let (_, x, integrand) = self.domain.open(binder);
                if reached
                    && self.domain.integrable(&integrand, x, *upper, at.as_ref()) == Some(false)
                {
                    self.domain.empty = true;
                }
            }
            _ => {}
        }
        Ok(())
    }
}
