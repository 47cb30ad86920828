//! Expressions: read from postfix order, and printed in the claim language.
//!
//! What is printed reads back as an expression with the same meaning. For that, a name is accepted only
//! if the claim language cannot take it for anything else.

use std::fmt::{self, Display, Formatter};

use serde::Deserialize;
use serde::de::value::{Error, StrDeserializer};

use super::fault::{Checked, Limit, Reason, ensure};
use super::term::{BinderKind, Function};
use crate::arith::{self, Rational};

/// The deepest expression, which bounds every recursion on it.
const MAX_DEPTH: usize = 250;
/// How deeply sums and integrals nest. The time to enclose them grows exponentially with this.
const MAX_BINDERS: usize = 7;
/// What a binder in a limit counts for, since limits are read several times.
const WEIGHT_IN_LIMIT: usize = 3;
/// The words that never name a variable. A function that is not among them is written `name()` in
/// postfix order, so that a new function takes no name away from older certificates.
const RESERVED: &str = "exp log sqrt abs floor ceil factorial min max binom e pi π inf sum integral \
                        forall where and int real in let";

fn is_reserved(word: &str) -> bool {
    RESERVED.split_whitespace().any(|reserved| reserved == word)
}

/// Accepts only a name that cannot be read as anything else.
pub fn check_name(name: &str) -> Checked {
    let is_letter = |c: char| c.is_alphabetic() || c == '_';
    let is_word = name.starts_with(is_letter)
        && name.chars().all(|c| is_letter(c) || c.is_ascii_digit() || c == '\'');
    ensure(is_word && !is_reserved(name), Reason::BadName(name.into()))
}

impl Function {
    /// The spelling in postfix order.
    pub fn token(self) -> String {
        if is_reserved(self.name()) { self.name().into() } else { format!("{}()", self.name()) }
    }

    fn from_token(token: &str) -> Option<Self> {
        let name = StrDeserializer::<Error>::new(token.strip_suffix("()").unwrap_or(token));
        Self::deserialize(name).ok().filter(|function| function.token() == token)
    }
}

/// What stands at the top of an expression.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Head {
    /// The value, and its spelling in the claim language.
    Number(Rational, String),
    /// A variable. In a step, `$i` is the goal's i-th variable, and `@i` its i-th atom.
    Name(String),
    E,
    Pi,
    Infinity,
    /// The sum of two or more operands.
    Plus,
    Minus,
    Times,
    Over,
    Power,
    Call(Function),
    Sqrt,
    Ceil,
    Min,
    Max,
    Binom,
    /// The name of the bound variable. The operands are the two limits and the body.
    Binder(BinderKind, String),
}

impl Head {
    /// The meaning of a token, and the number of its operands.
    fn parse(token: &str) -> Checked<(Self, usize)> {
        let binder = |kind, name: &str| check_name(name).map(|()| Self::Binder(kind, name.into()));
        Ok(match token {
            "e" => (Self::E, 0),
            "pi" => (Self::Pi, 0),
            "inf" => (Self::Infinity, 0),
            "~" => (Self::Minus, 1),
            "sqrt" => (Self::Sqrt, 1),
            "ceil" => (Self::Ceil, 1),
            "+" => (Self::Plus, 2),
            "*" => (Self::Times, 2),
            "/" => (Self::Over, 2),
            "^" => (Self::Power, 2),
            "min" => (Self::Min, 2),
            "max" => (Self::Max, 2),
            "binom" => (Self::Binom, 2),
            _ if token.starts_with(['$', '@']) => (Self::Name(token.into()), 0),
            _ if token.starts_with(|c: char| c.is_ascii_digit() || c == '-') => {
                let value = arith::parse(token)?;
                // The claim language has no binary exponent: it would read 2p-1 with a variable p.
                let spelling = if token.contains('p') { value.to_string() } else { token.into() };
                (Self::Number(value, spelling), 0)
            }
            _ if let Some(name) = token.strip_prefix("sum:") => (binder(BinderKind::Sum, name)?, 3),
            _ if let Some(name) = token.strip_prefix("integral:") => {
                (binder(BinderKind::Integral, name)?, 3)
            }
            _ if let Some(function) = Function::from_token(token) => (Self::Call(function), 1),
            _ => (check_name(token).map(|()| Self::Name(token.into()))?, 0),
        })
    }
}

/// A tree, in which each head has the number of operands that it needs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Expression {
    pub(super) head: Head,
    pub(super) operands: Vec<Expression>,
    depth: usize,
    /// How deeply binders nest, with their weights.
    binders: usize,
}

impl Expression {
    /// Reads an expression in postfix order, with one space between tokens.
    pub fn parse(text: &str) -> Checked<Self> {
        let mut stack: Vec<Self> = Vec::new();
        for token in text.split(' ') {
            let (head, arity) = Head::parse(token)?;
            let operands =
                stack.split_off(stack.len().checked_sub(arity).ok_or(Reason::NotPostfix)?);
            let next = Self::new(head, operands);
            ensure(next.depth <= MAX_DEPTH, Reason::Beyond(Limit::Nesting))?;
            ensure(next.binders <= MAX_BINDERS, Reason::Beyond(Limit::BinderNesting))?;
            stack.push(next);
        }
        stack.pop().filter(|_| stack.is_empty()).ok_or(Reason::NotPostfix)
    }

    fn new(head: Head, mut operands: Vec<Self>) -> Self {
        // A run of `+` is one node, so that a long sum is not deep.
        if head == Head::Plus && operands[0].head == Head::Plus {
            let mut sum = operands.remove(0);
            sum.depth = sum.depth.max(operands[0].depth + 1);
            sum.binders = sum.binders.max(operands[0].binders);
            sum.operands.append(&mut operands);
            return sum;
        }
        let binders = match &operands[..] {
            [from, to, body] => match from.binders.max(to.binders) {
                0 => body.binders + 1,
                in_limits => (body.binders + 1).max(in_limits + WEIGHT_IN_LIMIT),
            },
            _ => operands.iter().map(|operand| operand.binders).max().unwrap_or(0),
        };
        let depth = 1 + operands.iter().map(|operand| operand.depth).max().unwrap_or(0);
        Self { head, operands, depth, binders }
    }

    fn precedence(&self) -> Precedence {
        match &self.head {
            Head::Plus => Precedence::Sum,
            Head::Times | Head::Over => Precedence::Product,
            Head::Number(_, spelling) if spelling.starts_with('-') || spelling.contains('/') => {
                Precedence::Product
            }
            Head::Minus => Precedence::Signed,
            Head::Power => Precedence::Power,
            _ => Precedence::Atom,
        }
    }

    /// The operand, in parentheses if it binds more loosely than its place needs.
    fn operand(&self, index: usize, needed: Precedence) -> String {
        let operand = &self.operands[index];
        if operand.precedence() < needed { format!("({operand})") } else { operand.to_string() }
    }
}

/// How tightly an expression binds.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Precedence {
    Sum,
    Product,
    Signed,
    Power,
    Atom,
}

impl Display for Expression {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        use Precedence::{Atom, Product, Signed};
        let arguments = || self.operands.iter().map(Self::to_string).collect::<Vec<_>>().join(", ");
        match &self.head {
            Head::Number(_, text) | Head::Name(text) => f.write_str(text),
            Head::E => f.write_str("e"),
            Head::Pi => f.write_str("pi"),
            Head::Infinity => f.write_str("inf"),
            Head::Plus => {
                f.write_str(&self.operand(0, Product))?;
                for (index, term) in self.operands.iter().enumerate().skip(1) {
                    match term.head {
                        Head::Minus => write!(f, " - {}", term.operand(0, Product))?,
                        _ => write!(f, " + {}", self.operand(index, Product))?,
                    }
                }
                Ok(())
            }
            Head::Minus => write!(f, "-{}", self.operand(0, Signed)),
            Head::Times => write!(f, "{}*{}", self.operand(0, Product), self.operand(1, Signed)),
            Head::Over => write!(f, "{}/{}", self.operand(0, Product), self.operand(1, Signed)),
            Head::Power => write!(f, "{}^{}", self.operand(0, Atom), self.operand(1, Signed)),
            Head::Call(function) => write!(f, "{}({})", function.name(), arguments()),
            Head::Sqrt => write!(f, "sqrt({})", arguments()),
            Head::Ceil => write!(f, "ceil({})", arguments()),
            Head::Min => write!(f, "min({})", arguments()),
            Head::Max => write!(f, "max({})", arguments()),
            Head::Binom => write!(f, "binom({})", arguments()),
            Head::Binder(BinderKind::Sum, name) => write!(f, "sum({name}, {})", arguments()),
            Head::Binder(BinderKind::Integral, name) => {
                write!(f, "integral({name}, {})", arguments())
            }
        }
    }
}
