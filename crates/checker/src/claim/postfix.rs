//! Reads postfix expressions, and writes them in the claim language.

use crate::certificate::claim::{Comparison, Statement};
use crate::{Invalid, ensure};

const MAX_DEPTH: usize = 250;
/// How deeply sums and integrals nest. One in a limit counts three times, since limits are read often.
const MAX_BINDERS: usize = 7;
const UNARY: [&str; 8] = ["~", "exp", "log", "sqrt", "abs", "floor", "ceil", "factorial"];
const BINARY: [&str; 7] = ["+", "*", "/", "^", "min", "max", "binom"];
const RESERVED: [&str; 13] = [
    "e", "pi", "π", "let", "inf", "sum", "integral", "forall", "where", "and", "int", "real", "in",
];

/// An operator and its operands. A run of `+` is one node.
pub struct Node<'a> {
    pub token: &'a str,
    pub operands: Vec<Node<'a>>,
    depth: usize,
    binders: usize,
}

/// Accepts only a name that cannot be read as anything else.
pub fn check_name(name: &str) -> Result<(), Invalid> {
    let letter = |c: char| c.is_alphabetic() || c == '_';
    let word = name.starts_with(letter)
        && name.chars().all(|c| letter(c) || c.is_ascii_digit() || c == '\'');
    let taken = [&UNARY[..], &BINARY, &RESERVED].iter().any(|list| list.contains(&name));
    ensure(word && !taken, || format!("{name:?} cannot name a variable"))
}

impl<'a> Node<'a> {
    pub fn parse(text: &'a str) -> Result<Self, Invalid> {
        let malformed = || Invalid::new("an expression is not in postfix order");
        let mut stack: Vec<Node> = Vec::new();
        for token in text.split(' ') {
            let arity = match token.split_once(':') {
                Some(("sum" | "integral", name)) => check_name(name).map(|()| 3)?,
                _ if BINARY.contains(&token) => 2,
                _ => UNARY.contains(&token).into(),
            };
            let mut operands =
                stack.split_off(stack.len().checked_sub(arity).ok_or_else(malformed)?);
            let inner = operands.iter().map(|node| node.binders).max().unwrap_or(0);
            let mut depth = 1 + operands.iter().map(|node| node.depth).max().unwrap_or(0);
            if token == "+" && operands[0].token == "+" {
                let run = operands.remove(0);
                depth = run.depth.max(operands[0].depth + 1);
                let last = std::mem::replace(&mut operands, run.operands);
                operands.extend(last);
            }
            ensure(depth <= MAX_DEPTH, || "an expression is nested too deeply".into())?;
            let binders = match &operands[..] {
                [from, to, body] if arity == 3 => {
                    let limits = from.binders.max(to.binders);
                    (body.binders + 1).max(if limits > 0 { limits + 3 } else { 0 })
                }
                _ => inner,
            };
            ensure(binders <= MAX_BINDERS, || "sums and integrals are nested too deeply".into())?;
            stack.push(Node { token, operands, depth, binders });
        }
        stack.pop().filter(|_| stack.is_empty()).ok_or_else(malformed)
    }

    /// The text, in parentheses if it binds more loosely than `needed`: sums are 0 and atoms 4.
    pub fn infix(&self, needed: u8) -> String {
        let each = |level| self.operands.iter().map(|o| o.infix(level)).collect::<Vec<_>>();
        let (level, text) = match (self.token, &self.operands[..]) {
            ("+", [first, rest @ ..]) => {
                let signed = |term: &Node| match term.token {
                    "~" => format!(" - {}", term.operands[0].infix(1)),
                    _ => format!(" + {}", term.infix(1)),
                };
                (0, first.infix(1) + &rest.iter().map(signed).collect::<String>())
            }
            (sign @ ("*" | "/"), [a, b]) => (1, format!("{}{sign}{}", a.infix(1), b.infix(2))),
            ("~", [a]) => (2, format!("-{}", a.infix(2))),
            ("^", [a, b]) => (3, format!("{}^{}", a.infix(4), b.infix(2))),
            (leaf, []) => {
                // The claim language has no binary exponents: it reads `2p-1` with a variable p.
                let binary = crate::arith::parse(leaf).ok().filter(|_| leaf.contains('p'));
                let leaf = binary.map_or(leaf.into(), |number| number.to_string());
                (if leaf.contains('/') || leaf.starts_with('-') { 1 } else { 4 }, leaf)
            }
            (function, _) => match function.split_once(':') {
                Some((binder, name)) => (4, format!("{binder}({name}, {})", each(0).join(", "))),
                None => (4, format!("{function}({})", each(0).join(", "))),
            },
        };
        if level < needed { format!("({text})") } else { text }
    }
}

/// The statement as a claim that `orthant prove` reads.
pub fn describe(statement: &Statement) -> Result<String, Invalid> {
    let comparison = |Comparison(left, relation, right): &Comparison| {
        Ok(format!("{} {relation} {}", Node::parse(left)?.infix(0), Node::parse(right)?.infix(0)))
    };
    let Statement { variables, hypotheses, conclusion } = statement;
    let binders =
        variables.iter().map(|v| format!("{} {}", if v.integer { "int" } else { "real" }, v.name));
    let mut domain = binders.collect::<Vec<_>>().join(", ");
    if !hypotheses.is_empty() {
        let all = hypotheses.iter().map(comparison).collect::<Result<Vec<_>, Invalid>>()?;
        if variables.is_empty() {
            return Ok(format!("{} => {}", all.join(" and "), comparison(conclusion)?));
        }
        domain += &format!(" where {}", all.join(" and "));
    }
    let conclusion = comparison(conclusion)?;
    Ok(if domain.is_empty() { conclusion } else { format!("forall {domain}: {conclusion}") })
}
