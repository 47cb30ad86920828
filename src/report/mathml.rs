//! Claims as MathML, which browsers typeset with no script and no font of ours.
//!
//! A name holds only letters, digits and `_`, so nothing here needs escaping.

use orthant_expr::{Binder, Bound, Claim, Comparison, Expr, Function, Limit, Relation};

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

/// How tightly an expression binds.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Level {
    Sum,
    Product,
    Factor,
    Atom,
}

/// One `math` element for each part, so that a long claim can break between them.
pub fn claim(claim: &Claim) -> String {
    let binders: Vec<_> = claim.binders.iter().map(range).collect();
    let conditions: Vec<_> = claim.conditions.iter().map(comparison).collect();
    let mut parts = String::new();
    if !binders.is_empty() {
        parts += &format!("For every {}", binders.join(", "));
        if !conditions.is_empty() {
            parts += &format!(" with {}", conditions.join(" and "));
        }
        parts += ":&ensp; ";
    }
    parts + &comparison(&claim.conclusion)
}

/// `name = value`.
pub fn assignment(variable: &str, value: &Expr) -> String {
    math(&format!("{}<mo>=</mo>{}", name(variable), at(value, Level::Sum)))
}

fn math(content: &str) -> String {
    format!("<math displaystyle=\"true\"><mrow>{content}</mrow></math>")
}

fn comparison(Comparison { left, relation, right }: &Comparison) -> String {
    let right = format!("<mo form=\"infix\">{}</mo>{}", symbol(*relation), at(right, Level::Sum));
    format!("{}<wbr>{}", math(&at(left, Level::Sum)), math(&right))
}

fn symbol(relation: Relation) -> &'static str {
    match relation {
        Relation::Le => "≤",
        Relation::Lt => "&lt;",
        Relation::Ge => "≥",
        Relation::Gt => "&gt;",
        Relation::Eq => "=",
    }
}

/// Every variable has its own type in front, or it would seem to share that of the one before it.
fn range(binder: &Binder) -> String {
    let kind = if binder.integer { "integer" } else { "real" };
    let variable = name(&binder.name);
    let value = |end: &Limit| at(&end.value, Level::Sum);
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

/// One element, in parentheses if it binds more loosely than its place needs.
fn at(expr: &Expr, least: Level) -> String {
    let (level, content) = typeset(expr);
    if level < least { fenced('(', &content, ')') } else { format!("<mrow>{content}</mrow>") }
}

fn typeset(expr: &Expr) -> (Level, String) {
    use Level::{Atom, Factor, Product, Sum};
    match expr {
        Expr::Number(q) if *q < 0 => typeset(&Expr::Neg(Expr::Number(-q).into())),
        Expr::Number(_) => number(&expr.to_string()),
        Expr::Name(own) => (Atom, name(own)),
        Expr::E => (Atom, "<mi mathvariant=\"normal\">e</mi>".into()),
        Expr::Pi => (Atom, "<mi>π</mi>".into()),
        Expr::Infinity => (Atom, "<mi>∞</mi>".into()),
        Expr::Neg(a) => (Sum, format!("<mo>−</mo>{}", at(a, Product))),
        Expr::Add(terms) => {
            let signed = |(place, term): (usize, &Expr)| match term {
                _ if place == 0 => at(term, Sum),
                Expr::Neg(a) => format!("<mo>−</mo>{}", at(a, Product)),
                _ => format!("<mo>+</mo>{}", at(term, Product)),
            };
            (Sum, terms.iter().enumerate().map(signed).collect())
        }
        Expr::Mul(a, b) => {
            // Side by side, 2·3 would read as 23, and 2·(1/2) as a mixed number.
            let sign =
                if starts_with_digit(b) { "<mo>⋅</mo>" } else { "<mspace width=\"0.17em\"/>" };
            let first = if matches!(**a, Expr::Neg(_)) { Sum } else { Product };
            (first, format!("{}{sign}{}", at(a, first), at(b, Product)))
        }
        Expr::Div(a, b) => (Factor, format!("<mfrac>{}{}</mfrac>", at(a, Sum), at(b, Sum))),
        Expr::Pow(a, b) => (Factor, format!("<msup>{}{}</msup>", at(a, Atom), at(b, Sum))),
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
        Expr::Sum(bound) => {
            let Bound { name: index, from, to, body } = &**bound;
            let start = format!("<mrow>{}<mo>=</mo>{}</mrow>", name(index), at(from, Sum));
            (
                Sum,
                format!(
                    "<munderover><mo>∑</mo>{start}{}</munderover>{}",
                    at(to, Sum),
                    at(body, Product)
                ),
            )
        }
    }
}

fn number(text: &str) -> (Level, String) {
    if let Some((above, below)) = text.split_once('/') {
        return (Level::Factor, format!("<mfrac><mn>{above}</mn><mn>{below}</mn></mfrac>"));
    }
    let Some((digits, exponent)) = text.split_once('e') else {
        return (Level::Atom, format!("<mn>{text}</mn>"));
    };
    let power = format!("<msup><mn>10</mn><mn>{}</mn></msup>", exponent.replace('-', "−"));
    match digits {
        "1" => (Level::Factor, power),
        _ => (Level::Product, format!("<mn>{digits}</mn><mo>⋅</mo>{power}")),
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

fn call(function: Function, arguments: &[Expr]) -> (Level, String) {
    let each: Vec<_> = arguments.iter().map(|argument| at(argument, Level::Sum)).collect();
    let first = &each[0];
    match function {
        Function::Sqrt => (Level::Factor, format!("<msqrt>{first}</msqrt>")),
        Function::Abs => (Level::Atom, fenced('|', first, '|')),
        Function::Floor => (Level::Atom, fenced('⌊', first, '⌋')),
        Function::Ceil => (Level::Atom, fenced('⌈', first, '⌉')),
        Function::Factorial => {
            (Level::Factor, format!("{}<mo>!</mo>", at(&arguments[0], Level::Atom)))
        }
        Function::Binom => {
            let stacked = format!("<mfrac linethickness=\"0\">{}</mfrac>", each.concat());
            (Level::Atom, fenced('(', &stacked, ')'))
        }
        Function::Exp | Function::Log | Function::Min | Function::Max => {
            let arguments = fenced('(', &each.join("<mo>,</mo>"), ')');
            (Level::Factor, format!("<mi>{}</mi>{arguments}", function.name()))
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
            assert_eq!(visible(&at(&expr, Level::Sum)), expected, "{text}");
        }
    }
}
