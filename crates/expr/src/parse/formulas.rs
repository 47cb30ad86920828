//! Comparisons, chains and connectives.

use super::{Bars, Parsed, Parser};
use crate::claim::{Comparison, Formula, Relation};
use crate::syntax::Expr;
use crate::token::Token;

/// The most symbols of a side of `<=>`, which is written out twice.
const MAX_EQUIVALENT: usize = 10_000;

pub(super) fn relation(token: &Token) -> Option<Relation> {
    let symbol = if token.text == "=" { "==" } else { &token.text };
    Relation::ALL.into_iter().find(|relation| relation.symbol() == symbol)
}

/// Whether one is `<` or `<=`, and the other is `>` or `>=`.
fn are_opposed(first: Relation, second: Relation) -> bool {
    use Relation::{Ge, Gt, Le, Lt};
    matches!((first, second), (Le | Lt, Ge | Gt) | (Ge | Gt, Le | Lt))
}

/// Whether `a <= b ∨ c <= d`, with these two comparisons, also makes sense as `a <= max(b, c) <= d`.
fn may_be_one_chain(before: &Comparison, after: &Comparison) -> bool {
    let relations = [before.relation, after.relation];
    // `x > 0 ∧ y > 0` and `x = 0 ∨ x = 1`
    let is_parallel = matches!((&before.right, &after.right), (Expr::Number(a), Expr::Number(b))
        if a == b || relations == [Relation::Eq; 2]);
    !is_parallel
        && !are_opposed(before.relation, after.relation)
        && !relations.contains(&Relation::Ne)
        && before.right != after.left
}

/// What `and` and `or` join.
struct Atom {
    formula: Formula,
    /// Whether it is a chain of comparisons with no brackets around it.
    is_bare: bool,
}

impl Parser<'_> {
    /// `and` binds before `or`, and that before `=>` and `<=>`, which do not chain.
    pub(super) fn formula(&mut self) -> Parsed<Formula> {
        let start = self.next().place.start;
        let is_conditional = !self.is_declared("if") && self.eat("if");
        let first = self.disjunction()?;
        if is_conditional {
            if !(self.eat(",") | self.eat("then")) {
                return Err(self.expected("`then`"));
            }
            return Ok(Formula::Implies(first.into(), self.nested(Self::formula)?.into()));
        }
        let formula = if self.eat_any(&["<=>", "iff"]) {
            self.equivalence(first)?
        } else if self.eat_any(&["=>", "implies"]) {
            Formula::Implies(first.into(), self.disjunction()?.into())
        } else {
            return Ok(first);
        };
        if self.eat_any(&["=>", "implies", "<=>", "iff"]) {
            return Err(self.ambiguous(start, ["(A => B) and (B => C)", "A => (B => C)"]));
        }
        Ok(formula)
    }

    fn equivalence(&mut self, first: Formula) -> Parsed<Formula> {
        let second = self.disjunction()?;
        let comparisons = first.comparisons().into_iter().chain(second.comparisons());
        if comparisons.map(|c| c.left.size() + c.right.size()).sum::<usize>() > MAX_EQUIVALENT {
            return Err(self.error(format!("`<=>` is limited to {MAX_EQUIVALENT} symbols")));
        }
        let forwards = Formula::Implies(first.clone().into(), second.clone().into());
        let backwards = Formula::Implies(second.into(), first.into());
        Ok(Formula::And(vec![forwards, backwards]))
    }

    fn disjunction(&mut self) -> Parsed<Formula> {
        let mut disjuncts = Vec::new();
        let mut conjuncts = Vec::new();
        let mut last = self.atom()?;
        while self.at_any(&["and", "or"]) {
            let connective = self.advance();
            let next = self.atom()?;
            self.require_logical(&last, &connective, &next)?;
            conjuncts.push(std::mem::replace(&mut last, next).formula);
            if connective.text == "or" {
                disjuncts.push(Formula::all(conjuncts.drain(..)));
            }
        }
        conjuncts.push(last.formula);
        disjuncts.push(Formula::all(conjuncts));
        Ok(Formula::any(disjuncts))
    }

    /// Refuses a `∨` or a `∧` that may be a maximum or a minimum.
    fn require_logical(&self, before: &Atom, connective: &Token, after: &Atom) -> Parsed<()> {
        let extremum = match self.typed(connective) {
            "∨" | "\\vee" => "max",
            "∧" | "\\wedge" => "min",
            _ => return Ok(()),
        };
        if let ([.., last], [first, ..]) =
            (&before.formula.comparisons()[..], &after.formula.comparisons()[..])
            && before.is_bare
            && after.is_bare
            && may_be_one_chain(last, first)
        {
            let call = format!("{extremum}({}, {})", last.right, first.left);
            return Err(self.ambiguous(connective.place.start, [&*call, &*connective.text]));
        }
        Ok(())
    }

    fn atom(&mut self) -> Parsed<Atom> {
        if self.at_formula_in_parentheses() {
            let formula = self.nested(|parser| parser.bracketed(Self::formula))?;
            return Ok(Atom { formula, is_bare: false });
        }
        let left = self.side()?;
        if self.eat("in") {
            return Ok(Atom { formula: self.membership(&left)?, is_bare: false });
        }
        Ok(Atom { formula: self.chain(left)?, is_bare: true })
    }

    /// The comparisons whose first side has been read.
    fn chain(&mut self, mut left: Expr) -> Parsed<Formula> {
        let mut links = Vec::<Comparison>::new();
        while let Some(relation) = relation(self.next()) {
            if relation == Relation::Ne && links.iter().any(|link| link.relation == relation) {
                return Err(self.error("`!=` does not chain: compare each pair, joined by `and`"));
            }
            if self.may_start_anew(&links, relation) {
                let hint = "join two comparisons with `and`, or write one chain without the break";
                return Err(self.error(format!("this can be read in two ways: {hint}")));
            }
            self.advance();
            let right = self.side()?;
            let is_last = self::relation(self.next()).is_none();
            let next = if is_last { Expr::E } else { right.clone() };
            links.push(Comparison { left: std::mem::replace(&mut left, next), relation, right });
        }
        if links.is_empty() {
            return Err(self.expected("`<=`, `<`, `>=`, `>`, `==` or `!=`"));
        }
        Ok(Formula::all(links.into_iter().map(Formula::from)))
    }

    /// Whether the `relation` that comes next may belong to a comparison of its own, as the last one
    /// does in `x &< 5 \\ &> 0` and in `x < 5 \\ -x < 0`.
    fn may_start_anew(&self, links: &[Comparison], relation: Relation) -> bool {
        let next = self.next();
        let turns = || links.iter().any(|link| are_opposed(link.relation, relation));
        let since_sign =
            self.sign_after_break.and_then(|sign| self.text.get(sign..next.place.start));
        let shares_line =
            since_sign.is_some_and(|text| !text.contains('\n') && !text.contains("\\\\"));
        (next.after_break && turns()) || (shares_line && !links.is_empty())
    }

    pub(super) fn side(&mut self) -> Parsed<Expr> {
        self.bars = Bars::default();
        self.sign_after_break = None;
        let first = self.next().clone();
        let group_end = self.peek(self.end_of_group()).place.end;
        let side = self.expr()?;
        if first.nesting() > 0 && self.read_to == group_end {
            self.require_plain_brackets(&first, &side)?;
        }
        Ok(side)
    }

    /// Whether a `(` comes next that holds a relation, other than in the script of a sum.
    fn at_formula_in_parentheses(&self) -> bool {
        let mut depth = 0;
        // The depth outside the script that is being passed.
        let mut script = None;
        for token in self.tokens.iter().rev().take_while(|_| self.at("(")) {
            depth += token.nesting();
            match script {
                _ if depth == 0 => break,
                Some(outside) if depth == outside => script = None,
                Some(_) => {}
                None if token.text == "_" => script = Some(depth),
                None if token.text == "in" || relation(token).is_some() => return true,
                None => {}
            }
        }
        false
    }
}
