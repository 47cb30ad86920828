//! Expressions, and substitution in them.

use std::convert::Infallible;

use crate::function::Function;
use orthant_numeric::number::Rational;

/// A real-valued expression.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Expr {
    /// An exact number. The parser makes none that is negative.
    Number(Rational),
    /// A variable.
    Name(String),
    /// Euler's number.
    E,
    /// π.
    Pi,
    /// Only as the upper limit of a [`Bound`], or as either limit of an integral, perhaps negated.
    Infinity,
    /// `-a`.
    Neg(Box<Expr>),
    /// Two or more terms: `a - b` is `Add([a, Neg(b)])`.
    Add(Vec<Expr>),
    /// `a * b`.
    Mul(Box<Expr>, Box<Expr>),
    /// `a / b`.
    Div(Box<Expr>, Box<Expr>),
    /// `a ^ b`.
    Pow(Box<Expr>, Box<Expr>),
    /// A function, with as many arguments as its [`Function::arity`].
    Call(Function, Vec<Expr>),
    /// `integral(x, from, to, body)`.
    Integral(Box<Bound>),
    /// `sum(k, from, to, body)`.
    Sum(Box<Bound>),
    /// `prod(k, from, to, body)`.
    Product(Box<Bound>),
}

/// The parts of an integral, a sum or a product. `name` is bound in `body` alone.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Bound {
    pub name: String,
    pub from: Expr,
    pub to: Expr,
    pub body: Expr,
}

impl From<i32> for Expr {
    fn from(value: i32) -> Self {
        Self::Number(value.into())
    }
}

impl Expr {
    /// `self - other`.
    pub fn minus(self, other: Expr) -> Expr {
        Self::Add(vec![self, Self::Neg(other.into())])
    }

    /// The operands, in the order of writing.
    pub fn children(&self) -> Vec<&Expr> {
        match self {
            Self::Number(_) | Self::Name(_) | Self::E | Self::Pi | Self::Infinity => Vec::new(),
            Self::Neg(a) => vec![a],
            Self::Add(all) | Self::Call(_, all) => all.iter().collect(),
            Self::Mul(a, b) | Self::Div(a, b) | Self::Pow(a, b) => vec![a, b],
            Self::Integral(bound) | Self::Sum(bound) | Self::Product(bound) => {
                vec![&bound.from, &bound.to, &bound.body]
            }
        }
    }

    /// The same operation on other operands.
    pub(crate) fn with_children<E>(
        &self,
        mut new: impl FnMut(&Expr) -> Result<Expr, E>,
    ) -> Result<Expr, E> {
        Ok(match self {
            Self::Number(_) | Self::Name(_) | Self::E | Self::Pi | Self::Infinity => self.clone(),
            Self::Neg(a) => Self::Neg(new(a)?.into()),
            Self::Add(terms) => Self::Add(terms.iter().map(new).collect::<Result<_, _>>()?),
            Self::Call(function, arguments) => {
                Self::Call(*function, arguments.iter().map(new).collect::<Result<_, _>>()?)
            }
            Self::Mul(a, b) => Self::Mul(new(a)?.into(), new(b)?.into()),
            Self::Div(a, b) => Self::Div(new(a)?.into(), new(b)?.into()),
            Self::Pow(a, b) => Self::Pow(new(a)?.into(), new(b)?.into()),
            Self::Integral(bound) => Self::Integral(bound.with_children(new)?),
            Self::Sum(bound) => Self::Sum(bound.with_children(new)?),
            Self::Product(bound) => Self::Product(bound.with_children(new)?),
        })
    }

    /// Whether the variable `name` occurs free.
    pub fn mentions(&self, name: &str) -> bool {
        match self {
            Self::Name(own) => own == name,
            Self::Integral(bound) | Self::Sum(bound) | Self::Product(bound)
                if bound.name == name =>
            {
                bound.from.mentions(name) || bound.to.mentions(name)
            }
            _ => self.children().iter().any(|child| child.mentions(name)),
        }
    }

    /// Replaces free variables, all at once. A bound variable that would capture one is renamed.
    pub fn substitute(&self, values: &[(&str, &Expr)]) -> Expr {
        match self {
            Self::Name(name) => match values.iter().find(|(own, _)| own == name) {
                Some((_, value)) => (*value).clone(),
                None => self.clone(),
            },
            Self::Integral(bound) => Self::Integral(bound.substitute(values).into()),
            Self::Sum(bound) => Self::Sum(bound.substitute(values).into()),
            Self::Product(bound) => Self::Product(bound.substitute(values).into()),
            _ => {
                let Ok(expr) = self.with_children::<Infallible>(|a| Ok(a.substitute(values)));
                expr
            }
        }
    }

    /// The number of its symbols.
    pub fn size(&self) -> usize {
        1 + self.children().iter().map(|child| child.size()).sum::<usize>()
    }

    pub(crate) fn depth(&self) -> usize {
        1 + self.children().iter().map(|child| child.depth()).max().unwrap_or(0)
    }

    /// Whether it is `inf` or `-inf`.
    pub(crate) fn is_infinite(&self) -> bool {
        match self {
            Self::Neg(a) => **a == Self::Infinity,
            other => *other == Self::Infinity,
        }
    }

    /// Whether an `inf` stands where none may.
    pub(crate) fn misplaces_infinity(&self) -> bool {
        let mut operands = self.children();
        match self {
            Self::Infinity => return true,
            Self::Integral(bound) => {
                operands = vec![&bound.from, &bound.to];
                operands.retain(|limit| !limit.is_infinite());
                operands.push(&bound.body);
            }
            Self::Sum(bound) | Self::Product(bound) if bound.to == Self::Infinity => {
                operands = vec![&bound.from, &bound.body];
            }
            _ => {}
        }
        operands.into_iter().any(Self::misplaces_infinity)
    }
}

impl Bound {
    fn with_children<E>(
        &self,
        mut new: impl FnMut(&Expr) -> Result<Expr, E>,
    ) -> Result<Box<Bound>, E> {
        let name = self.name.clone();
        Ok(Bound { name, from: new(&self.from)?, to: new(&self.to)?, body: new(&self.body)? }
            .into())
    }

    fn substitute(&self, values: &[(&str, &Expr)]) -> Bound {
        let mut name = self.name.clone();
        while values.iter().any(|(_, value)| value.mentions(&name))
            || (name != self.name && self.body.mentions(&name))
        {
            name.push('_');
        }
        let renamed = Expr::Name(name.clone());
        let inner = [&[(self.name.as_str(), &renamed)], values].concat();
        Bound {
            name,
            from: self.from.substitute(values),
            to: self.to.substitute(values),
            body: self.body.substitute(&inner),
        }
    }

    /// The same with its variable spelled `name`, or as near to that as captures nothing.
    pub(crate) fn respelled(self, name: &str) -> Bound {
        if self.name == name {
            return self;
        }
        let mut name = name.to_string();
        while self.body.mentions(&name) {
            name.push('_');
        }
        let body = self.body.substitute(&[(&self.name, &Expr::Name(name.clone()))]);
        Bound { name, body, ..self }
    }
}
