//! Claims as MathML, which browsers typeset with no script and no font of ours.
//!
//! A name holds only letters, digits, `_` and primes, so nothing here needs escaping.

use std::convert::Infallible;

use orthant_expr::{
    Binder, Bound, Claim, Comparison, Expr, Formula, Function, Limit, Notation, Precedence,
    Relation,
};

const GREEK: [(&str, char); 12] = [
    ("alpha", 'α'),
    ("beta", 'β'),
    ("gamma", 'γ'),
    ("delta", 'δ'),
    ("epsilon", 'ε'),
    ("theta", 'θ'),
    ("lambda", 'λ'),
    ("mu", 'μ'),
    ("rho", 'ρ'),
    ("sigma", 'σ'),
    ("tau", 'τ'),
    ("phi", 'φ'),
];

/// One `math` element for each part, so that a long claim can break between them.
pub fn claim(claim: &Claim) -> String {
    let ranges = |binders: &[Binder]| binders.iter().map(range).collect::<Vec<_>>().join(", ");
    let mut parts = String::new();
    if !claim.unknowns.is_empty() {
        parts += &format!("For some {}:&ensp; ", ranges(&claim.unknowns));
    }
    if !claim.binders.is_empty() {
        parts += &format!("For every {}", ranges(&claim.binders));
        if !claim.conditions.is_empty() {
            parts += &format!(" with {}", joined(&claim.conditions, " and "));
        }
        parts += ":&ensp; ";
    }
    parts + &formula(&claim.conclusion)
}

fn formula(formula: &Formula) -> String {
    match formula {
        Formula::Compare(own) => comparison(own),
        Formula::And(parts) => joined(parts, " and "),
        Formula::Or(parts) => joined(parts, " or "),
        Formula::Implies(a, b) => joined(&[(**a).clone(), (**b).clone()], " implies "),
    }
}

fn joined(parts: &[Formula], connective: &str) -> String {
    let part = |part: &Formula| match part {
        Formula::Compare(own) => comparison(own),
        _ => format!("({})", formula(part)),
    };
    parts.iter().map(part).collect::<Vec<_>>().join(connective)
}

/// `name = value`.
pub fn assignment(variable: &str, value: &Expr) -> String {
    math(&format!("{}<mo>=</mo>{}", name(variable), at(value, Precedence::Sum)))
}

fn math(content: &str) -> String {
    format!("<math displaystyle=\"true\"><mrow>{content}</mrow></math>")
}

fn comparison(Comparison { left, relation, right }: &Comparison) -> String {
    let right =
        format!("<mo form=\"infix\">{}</mo>{}", symbol(*relation), at(right, Precedence::Sum));
    format!("{}<wbr>{}", math(&at(left, Precedence::Sum)), math(&right))
}

fn symbol(relation: Relation) -> &'static str {
    match relation {
        Relation::Le => "≤",
        Relation::Lt => "&lt;",
        Relation::Ge => "≥",
        Relation::Gt => "&gt;",
        Relation::Eq => "=",
        Relation::Ne => "≠",
    }
}

/// Every variable has its own type in front, or it would seem to share that of the one before it.
fn range(binder: &Binder) -> String {
    let kind = if binder.integer { "integer" } else { "real" };
    let variable = name(&binder.name);
    let value = |end: &Limit| at(&end.value, Precedence::Sum);
    let bounds = match (&binder.lower, &binder.upper) {
        (None, None) => String::new(),
        (Some(from), None) => {
            let relation = if from.strict { Relation::Gt } else { Relation::Ge };
            format!("<mo>{}</mo>{}", symbol(relation), value(from))
        }
        (None, Some(to)) => {
            let relation = if to.strict { Relation::Lt } else { Relation::Le };
            format!("<mo>{}</mo>{}", symbol(relation), value(to))
        }
        (Some(from), Some(to)) => {
            let open = if from.strict { '(' } else { '[' };
            let close = if to.strict { ')' } else { ']' };
            let ends = format!("{}<mo>,</mo>{}", value(from), value(to));
            format!("<mo>∈</mo>{}", fenced(open, &ends, close))
        }
    };
    format!("{kind}&nbsp;{}", math(&format!("{variable}{bounds}")))
}

fn name(name: &str) -> String {
    match GREEK.iter().find(|(spelled, _)| *spelled == name) {
        Some((_, letter)) => format!("<mi>{letter}</mi>"),
        None => format!("<mi>{name}</mi>"),
    }
}

fn fenced(open: char, content: &str, close: char) -> String {
    format!("<mrow><mo>{open}</mo>{content}<mo>{close}</mo></mrow>")
}

struct MathMl;

impl Notation for MathMl {
    type Error = Infallible;
    const PLUS: &str = "<mo>+</mo>";
    const MINUS: &str = "<mo>−</mo>";

    fn spell(&mut self, expr: &Expr) -> Result<(Precedence, String), Infallible> {
        Ok(typeset(expr))
    }

    fn fenced(content: String) -> String {
        fenced('(', &content, ')')
    }

    fn bare(content: String) -> String {
        format!("<mrow>{content}</mrow>")
    }
}

/// One element, in parentheses if it binds more loosely than its place needs.
fn at(expr: &Expr, least: Precedence) -> String {
    let Ok(element) = MathMl.operand(expr, least);
    element
}

fn typeset(expr: &Expr) -> (Precedence, String) {
    use Precedence::{Atom, Power, Product, Sum};
    match expr {
        Expr::Number(q) if *q < 0 => typeset(&Expr::Neg(Expr::Number(-q).into())),
        Expr::Number(_) => number(&expr.to_string()),
        Expr::Name(own) => (Atom, name(own)),
        Expr::E => (Atom, "<mi mathvariant=\"normal\">e</mi>".into()),
        Expr::Pi => (Atom, "<mi>π</mi>".into()),
        Expr::Infinity => (Atom, "<mi>∞</mi>".into()),
        Expr::Neg(a) => (Sum, format!("<mo>−</mo>{}", at(a, Product))),
        Expr::Add(terms) => {
            let Ok(sum) = MathMl.terms(terms);
            sum
        }
        Expr::Mul(a, b) => {
            // Side by side, 2·3 would read as 23, and 2·(1/2) as a mixed number.
            let sign =
                if starts_with_digit(b) { "<mo>⋅</mo>" } else { "<mspace width=\"0.17em\"/>" };
            let first = if matches!(**a, Expr::Neg(_)) { Sum } else { Product };
            (first, format!("{}{sign}{}", at(a, first), at(b, Product)))
        }
        Expr::Div(a, b) => (Power, format!("<mfrac>{}{}</mfrac>", at(a, Sum), at(b, Sum))),
        Expr::Pow(a, b) => (Power, format!("<msup>{}{}</msup>", at(a, Atom), at(b, Sum))),
        Expr::Call(function, arguments) => call(*function, arguments),
        Expr::Integral(bound) => {
            let differential = "<mspace width=\"0.17em\"/><mi mathvariant=\"normal\">d</mi>";
            let sign = format!(
                "<msubsup><mo>∫</mo>{}{}</msubsup>",
                at(&bound.from, Sum),
                at(&bound.to, Sum)
            );
            (
                Product,
                format!("{sign}{}{differential}{}", at(&bound.body, Product), name(&bound.name)),
            )
        }
        Expr::Sum(bound) | Expr::Product(bound) => {
            let sign = if matches!(expr, Expr::Sum(_)) { '∑' } else { '∏' };
            let Bound { name: index, from, to, body } = &**bound;
            let start = format!("<mrow>{}<mo>=</mo>{}</mrow>", name(index), at(from, Sum));
            (
                Sum,
                format!(
                    "<munderover><mo>{sign}</mo>{start}{}</munderover>{}",
                    at(to, Sum),
                    at(body, Product)
                ),
            )
        }
    }
}

fn number(text: &str) -> (Precedence, String) {
    if let Some((above, below)) = text.split_once('/') {
        return (Precedence::Power, format!("<mfrac><mn>{above}</mn><mn>{below}</mn></mfrac>"));
    }
    let Some((digits, exponent)) = text.split_once('e') else {
        return (Precedence::Atom, format!("<mn>{text}</mn>"));
    };
    let power = format!("<msup><mn>10</mn><mn>{}</mn></msup>", exponent.replace('-', "−"));
    match digits {
        "1" => (Precedence::Power, power),
        _ => (Precedence::Product, format!("<mn>{digits}</mn><mo>⋅</mo>{power}")),
    }
}

fn starts_with_digit(expr: &Expr) -> bool {
    match expr {
        Expr::Number(_) | Expr::Div(..) => true,
        Expr::Mul(first, _) | Expr::Pow(first, _) => starts_with_digit(first),
        Expr::Call(Function::Factorial, arguments) => starts_with_digit(&arguments[0]),
        _ => false,
    }
}

fn call(function: Function, arguments: &[Expr]) -> (Precedence, String) {
    let each: Vec<_> = arguments.iter().map(|argument| at(argument, Precedence::Sum)).collect();
    let first = &each[0];
    match function {
        Function::Sqrt => (Precedence::Power, format!("<msqrt>{first}</msqrt>")),
        Function::Abs => (Precedence::Atom, fenced('|', first, '|')),
        Function::Floor => (Precedence::Atom, fenced('⌊', first, '⌋')),
        Function::Ceil => (Precedence::Atom, fenced('⌈', first, '⌉')),
        Function::Factorial => {
            (Precedence::Power, format!("{}<mo>!</mo>", at(&arguments[0], Precedence::Atom)))
        }
        Function::Binom => {
            let stacked = format!("<mfrac linethickness=\"0\">{}</mfrac>", each.concat());
            (Precedence::Atom, fenced('(', &stacked, ')'))
        }
        Function::Exp
        | Function::Log
        | Function::Min
        | Function::Max
        | Function::Sin
        | Function::Cos
        | Function::Atan
        | Function::Derived(_) => {
            let arguments = fenced('(', &each.join("<mo>,</mo>"), ')');
            (Precedence::Power, format!("<mi>{}</mi>{arguments}", function.name()))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// What a reader sees, in the order of writing.
    fn visible(markup: &str) -> String {
        let pieces =
            markup.split('<').map(|piece| piece.split_once('>').map_or(piece, |cut| cut.1));
        pieces.collect::<String>().replace("&nbsp;", " ").replace("&gt;", ">").replace("&lt;", "<")
    }

    #[test]
    fn keeps_the_type_of_every_binder() {
        let text = "forall int m >= 1, real alpha > 0, int k in [0, m), real x, int j < 3: x >= x";
        let shown = visible(&claim(&Claim::parse(text).unwrap()));
        let binders = "integer m≥1, real α>0, integer k∈[0,m), real x, integer j<3:";
        assert!(shown.starts_with(&format!("For every {binders}")), "{shown}");
    }

    #[test]
    fn keeps_the_parentheses_that_carry_meaning() {
        for (text, expected) in [
            ("(-x)^2", "(−x)2"),
            ("-x^2", "−x2"),
            ("x - (beta - 1)", "x−(β−1)"),
            ("x*(-2)", "x(−2)"),
            ("2*3^x", "2⋅3x"),
            ("(x/2)^3", "(x2)3"),
            ("sum(k, 1, 3, k + x)*2", "(∑k=13(k+x))⋅2"),
            ("factorial(x + 1)", "(x+1)!"),
        ] {
            let expr = Expr::parse(text, &["x", "beta"]).unwrap();
            assert_eq!(visible(&at(&expr, Precedence::Sum)), expected, "{text}");
        }
    }
}
