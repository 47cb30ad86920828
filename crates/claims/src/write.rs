//! Writes a case as the statement of a certificate, in postfix form.

use orthant_checker::certificate::claim::{Comparison, Postfix, Statement, Variable};
use orthant_expr::{self as expr, Case, Expr, Function};

/// The case, with the bounds of its variables among the hypotheses. The checker rejects a statement
/// that has a product or a derived function left in it.
pub fn statement(case: &Case) -> Statement {
    let compare = |expr::Comparison { left, relation, right }: &expr::Comparison| {
        Comparison(postfix(left), relation.symbol().into(), postfix(right))
    };
    let variables =
        case.binders.iter().map(|b| Variable { name: b.name.clone(), integer: b.integer });
    Statement {
        variables: variables.collect(),
        hypotheses: case.hypotheses().iter().map(compare).collect(),
        conclusion: compare(&case.conclusion),
    }
}

/// The expression in postfix order.
pub fn postfix(expr: &Expr) -> Postfix {
    let mut text = String::new();
    append(expr, &mut text);
    text.pop();
    text
}

/// Appends each word of `expr`, with a space after it.
fn append(expr: &Expr, text: &mut String) {
    let is_sum = matches!(expr, Expr::Add(_));
    for (place, operand) in expr.children().into_iter().enumerate() {
        append(operand, text);
        if is_sum && place > 0 {
            *text += "+ ";
        }
    }
    *text += &match expr {
        Expr::Add(_) => return,
        Expr::Number(_) | Expr::Name(_) | Expr::E | Expr::Pi | Expr::Infinity => expr.to_string(),
        Expr::Neg(_) => "~".into(),
        Expr::Mul(..) => "*".into(),
        Expr::Div(..) => "/".into(),
        Expr::Pow(..) => "^".into(),
        Expr::Call(function, _) => token(*function),
        Expr::Integral(bound) => format!("integral:{}", bound.name),
        Expr::Sum(bound) => format!("sum:{}", bound.name),
        Expr::Product(bound) => format!("prod:{}", bound.name),
    };
    text.push(' ');
}

/// A function whose name is not reserved has parentheses, which keep it apart from a variable.
fn token(function: Function) -> String {
    use Function::*;
    match function {
        Exp | Log | Sqrt | Abs | Min | Max | Floor | Ceil | Binom | Factorial => {
            function.name().into()
        }
        Sin | Cos | Atan | Derived(_) => format!("{}()", function.name()),
    }
}
