//! The trees that the parser builds.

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
    /// Only as a limit of integration, perhaps under [`Expr::Neg`].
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
}

/// The parts of an integral or a sum. `name` is bound in `body` alone.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Bound {
    pub name: String,
    pub from: Expr,
    pub to: Expr,
    pub body: Expr,
}

/// A built-in function.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Function {
    Exp,
    Log,
    Sqrt,
    Abs,
    Min,
    Max,
    Floor,
    Ceil,
    Binom,
    Factorial,
}

impl Function {
    pub(super) fn named(name: &str) -> Option<Self> {
        use Function::*;
        let all = [Exp, Log, Sqrt, Abs, Min, Max, Floor, Ceil, Binom, Factorial];
        all.into_iter().find(|function| function.name() == name)
    }

    /// How it is spelled.
    pub fn name(self) -> &'static str {
        match self {
            Self::Exp => "exp",
            Self::Log => "log",
            Self::Sqrt => "sqrt",
            Self::Abs => "abs",
            Self::Min => "min",
            Self::Max => "max",
            Self::Floor => "floor",
            Self::Ceil => "ceil",
            Self::Binom => "binom",
            Self::Factorial => "factorial",
        }
    }

    /// The number of its arguments.
    pub fn arity(self) -> usize {
        if matches!(self, Self::Min | Self::Max | Self::Binom) { 2 } else { 1 }
    }
}

/// `forall binders where conditions: conclusion`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Claim {
    pub binders: Vec<Binder>,
    pub conditions: Vec<Comparison>,
    pub conclusion: Comparison,
}

/// A variable of a claim, and its range.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Binder {
    pub name: String,
    pub integer: bool,
    pub lower: Option<Limit>,
    pub upper: Option<Limit>,
}

/// One end of a variable's range.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Limit {
    pub value: Expr,
    /// Whether the end itself is left out.
    pub strict: bool,
}

/// `left relation right`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Comparison {
    pub left: Expr,
    pub relation: Relation,
    pub right: Expr,
}

/// `<=`, `<`, `>=`, `>` or `==`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relation {
    Le,
    Lt,
    Ge,
    Gt,
    Eq,
}

impl Relation {
    /// How it is spelled.
    pub fn symbol(self) -> &'static str {
        match self {
            Self::Le => "<=",
            Self::Lt => "<",
            Self::Ge => ">=",
            Self::Gt => ">",
            Self::Eq => "==",
        }
    }
}

impl Expr {
    /// The operands, in the order of writing.
    pub fn children(&self) -> Vec<&Expr> {
        match self {
            Self::Number(_) | Self::Name(_) | Self::E | Self::Pi | Self::Infinity => Vec::new(),
            Self::Neg(a) => vec![a],
            Self::Add(all) | Self::Call(_, all) => all.iter().collect(),
            Self::Mul(a, b) | Self::Div(a, b) | Self::Pow(a, b) => vec![a, b],
            Self::Integral(bound) | Self::Sum(bound) => vec![&bound.from, &bound.to, &bound.body],
        }
    }

    /// Whether the variable `name` occurs free.
    pub fn mentions(&self, name: &str) -> bool {
        match self {
            Self::Name(own) => own == name,
            Self::Integral(bound) | Self::Sum(bound) if bound.name == name => {
                bound.from.mentions(name) || bound.to.mentions(name)
            }
            _ => self.children().iter().any(|child| child.mentions(name)),
        }
    }

    /// Replaces free variables, all at once. A bound variable that would capture one is renamed.
    pub fn substitute(&self, values: &[(&str, &Expr)]) -> Expr {
        let one = |e: &Expr| Box::new(e.substitute(values));
        let all = |all: &[Expr]| all.iter().map(|e| e.substitute(values)).collect();
        match self {
            Self::Name(name) => match values.iter().find(|(own, _)| own == name) {
                Some((_, value)) => (*value).clone(),
                None => self.clone(),
            },
            Self::Number(_) | Self::E | Self::Pi | Self::Infinity => self.clone(),
            Self::Neg(a) => Self::Neg(one(a)),
            Self::Add(terms) => Self::Add(all(terms)),
            Self::Call(function, arguments) => Self::Call(*function, all(arguments)),
            Self::Mul(a, b) => Self::Mul(one(a), one(b)),
            Self::Div(a, b) => Self::Div(one(a), one(b)),
            Self::Pow(a, b) => Self::Pow(one(a), one(b)),
            Self::Integral(bound) => Self::Integral(Box::new(bound.substitute(values))),
            Self::Sum(bound) => Self::Sum(Box::new(bound.substitute(values))),
        }
    }

    pub(super) fn depth(&self) -> usize {
        1 + self.children().iter().map(|child| child.depth()).max().unwrap_or(0)
    }

    pub(super) fn size(&self) -> usize {
        1 + self.children().iter().map(|child| child.size()).sum::<usize>()
    }
}

impl Bound {
    /// The same with its variable spelled `name`, or as near to that as captures nothing.
    pub(super) fn respelled(self, name: &str) -> Bound {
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

    fn substitute(&self, values: &[(&str, &Expr)]) -> Bound {
        let mut name = self.name.clone();
        while values.iter().any(|(_, value)| value.mentions(&name))
            || (name != self.name && self.body.mentions(&name))
        {
            name.push('_');
        }
        let renamed = Expr::Name(name.clone());
        let inner = [&[(self.name.as_str(), &renamed)], values].concat();
        let (from, to) = (self.from.substitute(values), self.to.substitute(values));
        Bound { name, from, to, body: self.body.substitute(&inner) }
    }
}

impl Claim {
    /// Whether the claim depends on the free constant `name`.
    pub fn has_constant(&self, name: &str) -> bool {
        self.with_constant(name, &Expr::E) != *self
    }

    /// The claim with `value`, which has no variables, in place of the free constant `name`.
    pub fn with_constant(&self, name: &str, value: &Expr) -> Claim {
        let mut claim = self.clone();
        let limits = claim.binders.iter_mut().flat_map(|b| b.lower.iter_mut().chain(&mut b.upper));
        let comparisons = claim.conditions.iter_mut().chain([&mut claim.conclusion]);
        let sides = comparisons.flat_map(|c| [&mut c.left, &mut c.right]);
        for part in limits.map(|limit| &mut limit.value).chain(sides) {
            *part = part.substitute(&[(name, value)]);
        }
        claim
    }
}
