//! What all printers of expressions share: precedence, parentheses and signed sums.

use crate::syntax::Expr;

/// How tightly a printed expression binds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Precedence {
    Sum,
    Product,
    /// A leading minus, where it may follow `*`.
    Signed,
    Power,
    /// A function whose argument follows without parentheses of its own.
    Application,
    Atom,
}

/// A way to write expressions, such as plain text, Coq or MathML.
pub trait Notation {
    /// Why an expression cannot be written.
    type Error;
    /// What stands before a term that is added.
    const PLUS: &str = " + ";
    /// What stands before a term that is subtracted.
    const MINUS: &str = " - ";
    /// What the first term of a sum must bind like.
    const FIRST_TERM: Precedence = Precedence::Sum;

    /// Writes the outermost operation, with its operands from [`Notation::operand`].
    fn spell(&mut self, expr: &Expr) -> Result<(Precedence, String), Self::Error>;

    /// An operand that needs parentheses.
    fn fenced(text: String) -> String {
        format!("({text})")
    }

    /// An operand that needs none.
    fn bare(text: String) -> String {
        text
    }

    /// An operand, in parentheses if it binds more loosely than its place needs.
    fn operand(&mut self, expr: &Expr, needed: Precedence) -> Result<String, Self::Error> {
        let (own, text) = self.spell(expr)?;
        Ok(if own < needed { Self::fenced(text) } else { Self::bare(text) })
    }

    /// The terms of [`Expr::Add`], with their signs.
    fn terms(&mut self, terms: &[Expr]) -> Result<(Precedence, String), Self::Error> {
        let mut text = String::new();
        for (place, term) in terms.iter().enumerate() {
            let (sign, size, needed) = match term {
                _ if place == 0 => ("", term, Self::FIRST_TERM),
                Expr::Neg(size) => (Self::MINUS, &**size, Precedence::Product),
                _ => (Self::PLUS, term, Precedence::Product),
            };
            text += sign;
            text += &self.operand(size, needed)?;
        }
        Ok((Precedence::Sum, text))
    }
}
