//! The variables that a quantifier declares, and their ranges.

use super::formulas::relation;
use super::names::MISPLACED_INFINITY;
use super::sets::Set;
use super::terms::CONNECTING_WORDS;
use super::{Domain, Parsed, Parser, RESERVED, Variable};
use crate::claim::{Binder, Comparison, Formula, Limit, Relation};
use crate::syntax::Expr;
use crate::token::Kind;

/// The most variables of one claim.
const MAX_VARIABLES: usize = 100;
/// A link of a chain such as `0 < x <= y < 1`.
enum Link {
    New(Vec<String>),
    Value(Expr),
}

/// Whether a comparison that declares no variable may stand among binders, as a condition.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Conditions {
    Allowed,
    /// Only a comma ends the binders, so it might as well be a conclusion.
    Refused,
}

impl Link {
    fn values(&self) -> Vec<Expr> {
        match self {
            Self::New(names) => names.iter().cloned().map(Expr::Name).collect(),
            Self::Value(value) => vec![value.clone()],
        }
    }
}

impl Parser<'_> {
    pub(super) fn binders(&mut self, domain: &mut Domain, conditions: Conditions) -> Parsed<()> {
        // The set of words such as "integers" or "positive", which might reach on to the next group.
        let mut plural = Set::default();
        loop {
            let start = self.next().place.start;
            let declared = domain.binders.len();
            let set = self.set_in_words();
            let is_plural = ["s", "positive", "nonnegative"]
                .iter()
                .any(|end| self.text[..self.read_to].ends_with(end));
            self.group(domain, set.as_ref())?;
            match domain.binders.get(declared) {
                None if conditions == Conditions::Refused => {
                    let hint = "put `where` before a condition, or join conclusions with `and`";
                    return Err(
                        self.error_since(start, format!("this declares no variable: {hint}"))
                    );
                }
                Some(Binder { name, integer: false, .. }) if plural.integer && set.is_none() => {
                    return Err(
                        self.ambiguous(start, [format!("int {name}"), format!("real {name}")])
                    );
                }
                Some(Binder { name, lower: None, .. })
                    if plural.lower.is_some() && set.is_none() =>
                {
                    return Err(
                        self.ambiguous(start, [format!("0 < {name}"), format!("real {name}")])
                    );
                }
                _ => {}
            }
            if let Some(set) = set {
                plural = if is_plural { set } else { Set::default() };
            }
            if self.peek(1).kind == Kind::End || !(self.eat(",") | self.eat("and")) {
                return Ok(());
            }
        }
    }

    /// Whether the token at `offset` can follow the name in a binder.
    pub(super) fn ends_name(&self, offset: usize) -> bool {
        let token = self.peek(offset);
        let is_type = ["int", "real"].contains(&&*token.text);
        token.kind == Kind::End
            || relation(token).is_some()
            || [",", ":", "."].contains(&&*token.text)
            || (CONNECTING_WORDS.contains(&&*token.text) && !is_type && !self.is_named_by(offset))
    }

    /// Whether the connecting word at `offset` is itself the name that is being declared.
    fn is_named_by(&self, offset: usize) -> bool {
        let after = self.peek(offset + 1);
        relation(after).is_some() || [",", ":", "in"].contains(&&*after.text)
    }

    /// Whether the token at `offset` is a word that stands alone and has no meaning yet.
    fn is_new(&self, offset: usize) -> bool {
        let token = self.peek(offset);
        let is_product = self.is_latex && self.letters(&token.text).is_some();
        token.is_word()
            && !RESERVED.contains(&&*token.text)
            && !self.is_declared(&token.text)
            && !is_product
            && (self.ends_name(offset + 1) || self.peek(offset + 1).after_break)
    }

    /// `a, b > 0`, `x in [0, 1]`, `0 < x <= y`, or a condition on earlier variables.
    fn group(&mut self, domain: &mut Domain, in_words: Option<&Set>) -> Parsed<()> {
        let start = self.next().place.start;
        // A variable hides a `let`, unless that is the lower end of a chain.
        let starts_chain = relation(self.peek(1)).is_some() && self.is_new(2);
        let hides = self.definitions.contains_key(&*self.next().text) || in_words.is_some();
        let is_name = self.next().is_word() && self.ends_name(1);
        let first = if self.is_new(0) || (hides && is_name && !starts_chain) {
            self.new_names()?
        } else {
            Link::Value(self.end()?)
        };
        let mut links = vec![first];
        let mut relations = Vec::new();
        while let Some(relation) = relation(self.next()) {
            self.advance();
            relations.push(relation);
            links.push(self.link(&links, relation, start)?);
        }
        // `1 <= i != j <= n`
        let parts_names = |(pair, relation): (&[Link], &Relation)| {
            matches!((pair, relation), ([Link::New(_), Link::New(_)], Relation::Ne))
        };
        if relations.len() > 1 && links.windows(2).zip(&relations).any(parts_names) {
            let hint = "write `i, j in [1, n] where i != j`";
            return Err(self.error_since(start, format!("no bound reaches across `!=`: {hint}")));
        }
        let mut set = in_words.cloned().unwrap_or_default();
        let mut member_of = None;
        if self.eat("in") {
            match links.last() {
                Some(Link::Value(value)) if relations.is_empty() => {
                    domain.conditions.extend(self.membership(value)?.conjuncts());
                    return Ok(());
                }
                _ => member_of = Some(self.set()?),
            }
        }
        if let [Link::Value(_)] = links[..] {
            return Err(self.error_since(start, "expected a new variable, or a comparison"));
        }
        set.integer |= member_of.as_ref().is_some_and(|own| own.integer);
        self.declare(domain, &links, &relations, &set, member_of.as_ref(), start)
    }

    fn new_names(&mut self) -> Parsed<Link> {
        self.require_unused()?;
        let mut names = vec![self.name()?];
        let is_let = |parser: &Self| parser.definitions.contains_key(&*parser.peek(1).text);
        while self.at_any(&[",", "and"])
            && (self.is_new(1) || (is_let(self) && self.ends_name(2)))
            && !names.iter().any(|name| *name == self.peek(1).text)
        {
            self.advance();
            names.push(self.name()?);
        }
        Ok(Link::New(names))
    }

    /// The link after `relation`.
    fn link(&mut self, links: &[Link], relation: Relation, start: usize) -> Parsed<Link> {
        let is_repeated = |link: &Link| matches!(link, Link::New(names) if names.iter().any(|name| self.at(name)));
        if links.iter().any(is_repeated) && self.peek(1).text != "(" {
            let name = &self.next().text;
            return Err(self.error(format!("`{name}` cannot bound itself: declare it on its own, as in `real {name}, real y > {name}`")));
        }
        if !self.is_new(0) {
            return self.end().map(Link::Value);
        }
        let name = self.name()?;
        if ["Pi", "PI", "E"].contains(&&*name) && self::relation(self.next()).is_none() {
            return Err(self.ambiguous(start, [name.to_lowercase(), format!("real {name}")]));
        }
        let rises = |relation| matches!(relation, Relation::Le | Relation::Lt);
        let continues = match self::relation(self.peek(2)) {
            Some(next) => rises(next) == rises(relation),
            None => self.peek(2).text != "in",
        };
        if self.at(",") && self.is_new(1) && continues {
            let other = self.peek(1).text.clone();
            let shared = format!("{name}, {other} in (…, …)");
            let apart = format!("… {} {name}, real {other} …", relation.symbol());
            return Err(self.ambiguous(start, [shared, apart]));
        }
        Ok(Link::New(vec![name]))
    }

    /// The end of a range in a chain, which may be infinite.
    pub(super) fn end(&mut self) -> Parsed<Expr> {
        self.bars = super::Bars::default();
        self.limit()
    }

    /// Declares the new names of a chain. Each is bounded by the link before it, and by the one after it
    /// if that is a value. Every other comparison of neighbours becomes a condition.
    fn declare(
        &mut self,
        domain: &mut Domain,
        links: &[Link],
        relations: &[Relation],
        in_words: &Set,
        member_of: Option<&Set>,
        start: usize,
    ) -> Parsed<()> {
        let mut ranges = vec![member_of.cloned().unwrap_or_default(); links.len()];
        for (place, &relation) in relations.iter().enumerate() {
            let pair = [&links[place], &links[place + 1]];
            let rises = matches!(relation, Relation::Le | Relation::Lt);
            let is_order = !matches!(relation, Relation::Eq | Relation::Ne);
            // The link that gets the bound, whether that is an upper one, and the link that gives it.
            let (owner, is_upper, bound) = match pair {
                [bound, Link::New(_)] => (place + 1, !rises, bound.values()),
                [_, bound] => (place, rises, bound.values()),
            };
            let range = &mut ranges[owner];
            let slot = if is_upper { &mut range.upper } else { &mut range.lower };
            let is_free = is_order && slot.is_none() && matches!(links[owner], Link::New(_));
            match &bound[..] {
                [end] if is_free && end.is_infinite() && is_upper == (*end == Expr::Infinity) => {}
                _ if pair.iter().flat_map(|link| link.values()).any(|end| end.is_infinite()) => {
                    return Err(self.error_since(start, MISPLACED_INFINITY));
                }
                [end] if is_free => {
                    let strict = matches!(relation, Relation::Lt | Relation::Gt);
                    *slot = Some(Limit { value: end.clone(), strict });
                }
                _ => {
                    for left in pair[0].values() {
                        let compare =
                            |right| Comparison { left: left.clone(), relation, right }.into();
                        domain.conditions.extend(
                            pair[1].values().into_iter().map(compare).collect::<Vec<Formula>>(),
                        );
                    }
                }
            }
        }
        for (link, range) in links.iter().zip(&ranges) {
            let Link::New(names) = link else { continue };
            for name in names {
                if self.scope.len() + self.assumed.binders.len() >= MAX_VARIABLES {
                    let message = format!("more than the limit of {MAX_VARIABLES} variables");
                    return Err(self.error_since(start, message));
                }
                let binder = in_words.binder(name, range, &mut domain.conditions);
                self.scope.push(Variable { name: name.clone(), integer: binder.integer });
                domain.binders.push(binder);
            }
        }
        Ok(())
    }
}
