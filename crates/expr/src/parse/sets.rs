//! The sets that variables range over, in words and in symbols.

use super::{Parsed, Parser};
use crate::claim::{Binder, Comparison, Formula, Limit, Relation};
use crate::function::Function;
use crate::syntax::Expr;

/// What the words or the set of a declaration say of its variables.
#[derive(Clone, Default)]
pub(super) struct Set {
    pub integer: bool,
    pub lower: Option<Limit>,
    pub upper: Option<Limit>,
}

fn zero(strict: bool) -> Option<Limit> {
    Some(Limit { value: 0.into(), strict })
}

impl Set {
    /// The binder of `name`. What does not fit in it, because `other` has that end already, is a condition.
    pub(super) fn binder(&self, name: &str, other: &Set, conditions: &mut Vec<Formula>) -> Binder {
        let mut binder = Binder {
            name: name.into(),
            integer: self.integer || other.integer,
            lower: other.lower.clone(),
            upper: other.upper.clone(),
        };
        let mut extra = Binder { lower: None, upper: None, ..binder.clone() };
        let is_implied = |own: &Limit, theirs: &Limit| {
            let ends = own.value.exact().zip(theirs.value.exact());
            ends.is_some_and(|(a, b)| b > a || (b == a && theirs.strict >= own.strict))
        };
        match (&self.lower, &binder.lower) {
            (own, None) => binder.lower = own.clone(),
            (Some(own), Some(theirs)) if !is_implied(own, theirs) => {
                extra.lower = Some(own.clone())
            }
            _ => {}
        }
        let slot = if binder.upper.is_none() { &mut binder.upper } else { &mut extra.upper };
        slot.clone_from(&self.upper);
        conditions.extend(extra.range(&Expr::Name(name.into())).into_iter().map(Formula::from));
        binder
    }
}

impl Parser<'_> {
    /// `int`, `nat`, `positive reals` and the like.
    pub(super) fn set_in_words(&mut self) -> Option<Set> {
        let mut set = None;
        // All but `int` and `real` may be variables, which a relation or the end of the binder follows.
        while self.at_any(&["int", "real"]) && set.is_none()
            || !self.ends_name(1) && !self.is_declared(&self.next().text)
        {
            let mut own: Set = set.clone().unwrap_or_default();
            match &*self.next().text {
                "real" | "reals" | "number" | "numbers" | "constant" | "constants" => {}
                "int" | "integer" | "integers" => own.integer = true,
                "nat" | "natural" | "naturals" => {
                    own.integer = true;
                    own.lower = own.lower.or(zero(false));
                }
                "positive" => own.lower = zero(true),
                "nonnegative" => own.lower = zero(false),
                _ => break,
            }
            self.advance();
            set = Some(own);
        }
        set
    }

    /// That `value` is in the set that comes next.
    pub(super) fn membership(&mut self, value: &Expr) -> Parsed<Formula> {
        let Set { integer, lower, upper } = self.set()?;
        let mut parts = Binder { name: String::new(), integer, lower, upper }.range(value);
        let floor = Expr::Call(Function::Floor, vec![value.clone()]);
        let itself = if integer { floor } else { value.clone() };
        if integer || parts.is_empty() {
            parts.push(Comparison { left: itself, relation: Relation::Eq, right: value.clone() });
        }
        Ok(Formula::all(parts.into_iter().map(Formula::from)))
    }

    /// `[a, b)`, `[n]`, `{1, …, n}`, or `R`, `Z` or `N` with a subscript such as `_{>0}`.
    pub(super) fn set(&mut self) -> Parsed<Set> {
        let closed = |value| Some(Limit { value, strict: false });
        if self.eat("{") {
            let first = self.expr()?;
            let is_off_grid = !self.is_whole(&first);
            let lower = closed(first);
            self.expect(",")?;
            let second = if self.at("…") { None } else { Some(self.expr()?) };
            let step =
                second.map(|next| lower.clone().and_then(|first| next.minus(first.value).exact()));
            self.eat(",");
            if is_off_grid || step.is_some_and(|step| step != Some(1.into())) || !self.eat("…") {
                return Err(
                    self.error("a set in braces must be a run of integers, as in `{1, …, n}`")
                );
            }
            let upper = if self.eat(",") { closed(self.expr()?) } else { None };
            return self.expect("}").map(|()| Set { integer: true, lower, upper });
        }
        if !self.at_any(&["[", "("]) {
            return self.named_set();
        }
        let start = self.next().place.start;
        let strict = self.advance().text == "(";
        let first = self.end()?;
        if !strict && !first.is_infinite() && self.eat("]") {
            return Ok(Set { integer: true, lower: closed(1.into()), upper: closed(first) });
        }
        self.expect(",")?;
        let last = self.end()?;
        if first == Expr::Infinity || (last.is_infinite() && last != Expr::Infinity) {
            return Err(self.error_since(start, "a range runs upwards, from `-inf` or to `inf`"));
        }
        if !self.at_any(&["]", ")"]) {
            return Err(self.expected("`]` or `)`"));
        }
        let finite =
            |value: Expr, strict| (!value.is_infinite()).then_some(Limit { value, strict });
        let upper = finite(last, self.advance().text == ")");
        Ok(Set { integer: false, lower: finite(first, strict), upper })
    }

    fn named_set(&mut self) -> Parsed<Set> {
        let start = self.next().place.start;
        let mut set = match self.next().text.trim_end_matches('_') {
            "R" | "ℝ" => Set::default(),
            "Z" | "ℤ" => Set { integer: true, ..Set::default() },
            "N" | "ℕ" => Set { integer: true, lower: zero(false), upper: None },
            _ => return Err(self.expected("a range such as `[0, 1)`, or one of `R`, `Z` and `N`")),
        };
        if !(self.advance().text.ends_with('_') || self.eat_any(&["_", "^"])) {
            return Ok(set);
        }
        let is_grouped = self.eat("{");
        if self.eat("+") {
            if !set.integer || self.text[start..self.read_to].contains('_') && set.lower.is_none() {
                return Err(self.ambiguous(start, ["> 0", ">= 0"]));
            }
            set.lower = zero(true);
        } else if self.at_any(&[">", ">="]) {
            let strict = self.advance().text == ">";
            set.lower = Some(Limit { value: self.expr()?, strict });
        } else {
            return Err(self.expected("a bound such as `>0`"));
        }
        if is_grouped {
            self.expect("}")?;
        }
        Ok(set)
    }
}
