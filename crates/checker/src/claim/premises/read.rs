//! From expressions to terms, with the conditions under which they are defined.
//!
//! This is the only way for a term to enter a goal. Each condition is collected after those of the
//! operands, so it is itself defined, and before the term is simplified, so x/x still needs x ≠ 0.

use super::Premises;
use crate::certificate::claim::Probe;
use crate::claim::domain::{Form, limited};
use crate::claim::expression::{Expression, Head};
use crate::claim::fault::{Checked, Reason, ensure};
use crate::claim::term::{Atom, Binder, BinderKind, Term};

/// The meanings of names, and the witness's probe.
#[derive(Clone, Default)]
pub struct Scope<'a> {
    /// The innermost is last.
    pub names: Vec<(String, Term)>,
    pub probe: Option<&'a Probe>,
    /// The number of enclosing sums whose index the probe has fixed.
    pub probed: usize,
}

impl Scope<'_> {
    /// The scope of a binder's body. It has no probe, since the body need not be evaluated at all.
    pub(super) fn with(&self, name: &str, value: Term) -> Self {
        Self { names: [&self.names[..], &[(name.into(), value)]].concat(), ..Self::default() }
    }

    fn get(&self, name: &str) -> Option<&Term> {
        self.names.iter().rfind(|(own, _)| own == name).map(|(_, value)| value)
    }
}

/// Where a limit of a binder lies on the line.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Place {
    MinusInfinity,
    Finite,
    PlusInfinity,
}

fn place(limit: &Expression) -> Place {
    match (&limit.head, &limit.operands[..]) {
        (Head::Infinity, _) => Place::PlusInfinity,
        (Head::Minus, [inner]) if inner.head == Head::Infinity => Place::MinusInfinity,
        _ => Place::Finite,
    }
}

impl Premises<'_> {
    /// The scope of a step's expressions, in which the i-th variable is `$i`.
    pub fn scope(&self) -> Scope<'static> {
        let variables = (0..self.domain.dimension()).map(|i| (format!("${i}"), Term::variable(i)));
        Scope { names: variables.collect(), ..Scope::default() }
    }

    /// Reads an expression of a step.
    pub fn hint(&mut self, text: &str) -> Checked<Term> {
        self.read(&Expression::parse(text)?, &self.scope())
    }

    pub fn read(&mut self, expression: &Expression, scope: &Scope) -> Checked<Term> {
        self.domain.poll()?;
        if let Head::Binder(kind, name) = &expression.head {
            return self.read_binder(*kind, name, &expression.operands, scope);
        }
        let operands = expression.operands.iter().map(|operand| self.read(operand, scope));
        let operands = operands.collect::<Checked<Vec<_>>>()?;
        let half = || Term::ratio(1, 2);
        limited(match (&expression.head, &operands[..]) {
            (Head::Number(value, _), []) => Term::constant(value.clone()),
            (Head::Name(name), []) => self.meaning(name, scope)?,
            (Head::E, []) => Term::int(1).exp(),
            (Head::Pi, []) => Atom::Pi.term(),
            (Head::Infinity, []) => return Err(Reason::MisplacedInfinity),
            (Head::Plus, _) => operands.into_iter().sum(),
            (Head::Minus, [a]) => -a,
            (Head::Times, [a, b]) => a * b,
            (Head::Over, [a, b]) => a * self.read_power(b, &Term::int(-1)),
            (Head::Power, [a, b]) => self.read_power(a, b),
            (Head::Sqrt, [a]) => self.read_power(a, &half()),
            (Head::Ceil, [a]) => -self.domain.floor(&-a),
            (Head::Min, [a, b]) => (a + b - self.domain.abs(&(a - b))) * half(),
            (Head::Max, [a, b]) => (a + b + self.domain.abs(&(a - b))) * half(),
            (Head::Call(function), [a]) => {
                // In print, the function's name would be taken for the variable.
                let name = function.name();
                ensure(scope.get(name).is_none(), Reason::BadName(name.into()))?;
                self.require_argument(*function, a);
                function.simplified(a, &self.domain, Form::Simplified)
            }
            (Head::Binom, [n, k]) => {
                self.require_integer(n);
                self.require_integer(k);
                self.domain.binom(n, k, Form::Simplified)
            }
            _ => return Err(Reason::NotPostfix),
        })
    }

    fn meaning(&self, name: &str, scope: &Scope) -> Checked<Term> {
        match name.strip_prefix('@').and_then(|index| index.parse().ok()) {
            Some(index) => Ok(self.atom(index)?.term()),
            None => scope.get(name).cloned().ok_or_else(|| Reason::UnknownName(name.into())),
        }
    }

    fn read_power(&mut self, base: &Term, exponent: &Term) -> Term {
        self.require_power(base, exponent);
        self.domain.power(base, exponent)
    }

    /// A binder is defined if its limits are, if its body is between them, and if it converges.
    fn read_binder(
        &mut self,
        kind: BinderKind,
        name: &str,
        operands: &[Expression],
        scope: &Scope,
    ) -> Checked<Term> {
        let [from, to, body] = operands else { return Err(Reason::NotPostfix) };
        let reversed = kind == BinderKind::Integral && place(from) > place(to);
        let [from, to] = if reversed { [to, from] } else { [from, to] };
        let from = match place(from) {
            Place::MinusInfinity if kind == BinderKind::Integral => None,
            _ => Some(self.read(from, scope)?),
        };
        let to = match place(to) {
            Place::PlusInfinity => None,
            _ => Some(self.read(to, scope)?),
        };
        if kind == BinderKind::Sum {
            from.iter().chain(&to).for_each(|limit| self.require_integer(limit));
        }
        let x = self.domain.dimension();
        let inside = self.domain.between(kind, from.as_ref(), to.as_ref());
        let open = self.within(inside, |p| p.read(body, &scope.with(name, Term::variable(x))))?;
        let open = Binder { kind, from, to, body: open };
        let binder = open.clone().closed(x);
        self.require_convergent(&binder);
        self.probe(&binder, name, body, scope)?;
        let value = self.domain.bind(open, Form::Simplified)?;
        Ok(if reversed { -value } else { value })
    }
}
