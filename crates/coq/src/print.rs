//! Prints expressions in Coq's notation, with the functions of `OrthantLanguage.v`.
//!
//! A theorem is stated through this file and `statement.rs`. A mistake anywhere else can only make Coq
//! reject a proof.

use orthant_expr::{Bound, Comparison, Expr, Function, Relation};
use orthant_numeric::number::Rational;

/// The largest exponent that is written as `a ^ n`. Coq counts it out in unary.
const MAX_NUMERAL_EXPONENT: u32 = 1_000;

/// The words that a variable must not hide: Coq's keywords, and the names that scripts use.
const RESERVED: &str = "as at by cofix else end exists exists2 fix for forall fun if in let match mod \
    return then using where with Prop SProp Set Type Axiom CoFixpoint Definition Fixpoint Hypothesis \
    Parameter Theorem Variable IF R PI Rabs Rmin Rmax Rle Rlt True False Finite above atan below between \
    binom ceil claim conj continuous cos exp factorial filterlim floor integer integrable integral ln \
    locally power product series sin sqrt sum summable within Upto Beyond Range Taylor Majorant";

/// How tightly a printed expression binds. `/ a` and `- a` are `Signed`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Level {
    Sum,
    Product,
    Signed,
    Power,
    Call,
    Atom,
}

/// The variables in scope, each with its name in Coq. The innermost is last.
#[derive(Clone, Default)]
pub struct Names(Vec<(String, String)>);

/// The number, if the expression is only its spelling, such as `-3/4`.
///
/// A sum of one term is no literal: it marks a value that Coq has put for a variable.
pub fn literal(expr: &Expr) -> Option<Rational> {
    match expr {
        Expr::Number(q) => Some(q.clone()),
        Expr::Neg(a) => literal(a).map(|q| -q),
        Expr::Div(a, b) => Some(literal(a)? / literal(b).filter(|q| *q != 0)?),
        _ => None,
    }
}

/// The exponent, if it is an integer that is small enough for Coq's own power.
pub fn numeral_exponent(exponent: &Expr) -> Option<i32> {
    let n = i32::try_from(&literal(exponent)?).ok()?;
    (n.unsigned_abs() <= MAX_NUMERAL_EXPONENT).then_some(n)
}

/// The function's name in Coq. A derived one is defined at the top of the script.
pub fn function_name(function: Function) -> String {
    match function {
        Function::Log => "ln".into(),
        Function::Abs => "Rabs".into(),
        Function::Min => "Rmin".into(),
        Function::Max => "Rmax".into(),
        other => other.name().into(),
    }
}

/// An identifier that is close to `name`, and that hides nothing.
fn identifier(name: &str) -> String {
    let is_plain =
        |c: char| c.is_ascii_alphanumeric() || matches!(c, '_' | '\'' | 'α'..='ω' | 'Α'..='Ω');
    let name: String = name.chars().map(|c| if is_plain(c) { c } else { 'u' }).collect();
    let is_digits = |text: &str| text.chars().all(|c| c.is_ascii_digit());
    // Hypotheses are named h1, h2 and so on, and each of the library's lemmas has a word after a `_`.
    let is_hypothesis =
        name.strip_prefix('h').is_some_and(|rest| !rest.is_empty() && is_digits(rest));
    let is_lemma = name.split('_').skip(1).any(|word| word.len() > 1 && !is_digits(word));
    let is_reserved = RESERVED.split_whitespace().any(|word| word == name);
    if is_hypothesis || is_lemma || is_reserved || name == "_" { name + "'" } else { name }
}

impl Names {
    /// Brings `variable` into scope, under a name like `wish` that no other variable has.
    pub fn bind(&mut self, variable: &str, wish: &str) -> String {
        let mut name = identifier(wish);
        while self.0.iter().any(|(_, taken)| *taken == name) {
            name.push('\'');
        }
        self.0.push((variable.into(), name.clone()));
        name
    }

    /// Keeps variables from taking this name.
    pub fn reserve(&mut self, name: &str) {
        self.0.push((String::new(), name.into()));
    }

    pub fn of(&self, variable: &str) -> &str {
        let binding = self.0.iter().rfind(|(own, _)| own == variable);
        &binding.expect("every variable is bound before it is printed").1
    }

    pub fn text(&self, expr: &Expr) -> String {
        self.at(Level::Sum, expr)
    }

    /// The expression as an argument of a function, a lemma or a tactic.
    pub fn argument(&self, expr: &Expr) -> String {
        self.at(Level::Atom, expr)
    }

    pub fn comparison(&self, Comparison { left, relation, right }: &Comparison) -> String {
        let symbol = match relation {
            Relation::Eq => "=",
            Relation::Ne => "<>",
            other => other.symbol(),
        };
        format!("{} {symbol} {}", self.text(left), self.text(right))
    }

    /// `(fun x => body)`.
    pub fn function(&self, variable: &str, wish: &str, body: &Expr) -> String {
        let mut inner = self.clone();
        let name = inner.bind(variable, wish);
        format!("(fun {name} => {})", inner.text(body))
    }

    /// The limits and the body of a binder as arguments. A series has no upper limit.
    pub fn operands(&self, binder: &Expr, Bound { name, from, to, body }: &Bound) -> String {
        let is_series = !matches!(binder, Expr::Integral(_)) && *to == Expr::Infinity;
        let to = if is_series { String::new() } else { self.argument(to) + " " };
        format!("{} {to}{}", self.argument(from), self.function(name, name, body))
    }

    fn at(&self, needed: Level, expr: &Expr) -> String {
        let (level, text) = self.print(expr);
        if level < needed { format!("({text})") } else { text }
    }

    fn print(&self, expr: &Expr) -> (Level, String) {
        let call = |name: &str, operands: String| (Level::Call, format!("{name} {operands}"));
        let product = |a, sign, b| {
            let text =
                format!("{} {sign} {}", self.at(Level::Product, a), self.at(Level::Signed, b));
            (Level::Product, text)
        };
        match expr {
            Expr::Number(q) if *q.denominator_ref() != 1u32 => {
                (Level::Product, q.to_string().replace('/', " / "))
            }
            Expr::Number(q) => (if *q < 0 { Level::Signed } else { Level::Atom }, q.to_string()),
            Expr::Name(name) => (Level::Atom, self.of(name).into()),
            Expr::E => call("exp", "1".into()),
            Expr::Pi => (Level::Atom, "PI".into()),
            Expr::Infinity => (Level::Atom, "p_infty".into()),
            Expr::Neg(a) if **a == Expr::Infinity => (Level::Atom, "m_infty".into()),
            Expr::Neg(a) if matches!(&**a, Expr::Number(q) if *q > 0 && *q.denominator_ref() == 1u32) => {
                (Level::Signed, format!("-{}", self.text(a)))
            }
            Expr::Neg(a) => match self.at(Level::Power, a) {
                // Coq reads `- 1` as one numeral, which is not what `- x` becomes when 1 is put for x.
                text if text.bytes().all(|c| c.is_ascii_digit()) => {
                    (Level::Signed, format!("- ({text})"))
                }
                text => (Level::Signed, format!("- {text}")),
            },
            Expr::Add(terms) => self.sum(terms),
            Expr::Mul(a, b) => product(a, '*', b),
            Expr::Div(a, b) => product(a, '/', b),
            Expr::Pow(a, b) => match numeral_exponent(b) {
                Some(-1) => (Level::Signed, format!("/ {}", self.at(Level::Call, a))),
                Some(n @ ..0) => (Level::Signed, format!("/ {} ^ {}", self.at(Level::Call, a), -n)),
                Some(n) => (Level::Power, format!("{} ^ {n}", self.at(Level::Call, a))),
                None => call("power", format!("{} {}", self.argument(a), self.argument(b))),
            },
            Expr::Call(function, arguments) => {
                let arguments: Vec<_> = arguments.iter().map(|a| self.argument(a)).collect();
                call(&function_name(*function), arguments.join(" "))
            }
            Expr::Integral(bound) => call("integral", self.operands(expr, bound)),
            Expr::Sum(bound) if bound.to == Expr::Infinity => {
                call("series", self.operands(expr, bound))
            }
            Expr::Sum(bound) => call("sum", self.operands(expr, bound)),
            Expr::Product(bound) => call("product", self.operands(expr, bound)),
        }
    }

    fn sum(&self, terms: &[Expr]) -> (Level, String) {
        let (first, rest) = match terms {
            [only] => return self.print(only),
            [first, rest @ ..] => (first, rest),
            [] => return self.print(&0.into()),
        };
        let mut text = self.text(first);
        for term in rest {
            text += &match term {
                Expr::Neg(term) => format!(" - {}", self.at(Level::Product, term)),
                _ => format!(" + {}", self.at(Level::Product, term)),
            };
        }
        (Level::Sum, text)
    }
}
