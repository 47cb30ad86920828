//! One comparison as a Coq lemma, with the tactic that should prove it.
//!
//! Coq trusts none of the tests made here. They only keep back scripts that would not compile.

use super::NoScript;
use super::term::{Writer, variable};
use orthant_claims::{self as claim, Outcome};
use orthant_expr::{Binder, Case, Comparison, Expr, Limit, Relation, ValueError};
use orthant_numeric::budget::Budget;
use orthant_numeric::number::Truth;

/// The precisions at which a comparison of numbers is tried.
const NUMBER_BITS: [u32; 4] = [64, 256, 1024, 4096];
/// The precision and the depth of bisection at which a box is tried.
const BOX_EFFORTS: [(u32, u32); 2] = [(64, 40), (256, 200)];
/// The precision, the relative width in bits and the degree at which integrals are tried.
const INTEGRAL_EFFORTS: [(u32, u32, u32); 3] = [(64, 12, 10), (96, 50, 16), (256, 130, 30)];

/// A comparison that holds on a box.
pub struct Fact {
    /// Real variables. Their ranges are taken as closed.
    pub binders: Vec<Binder>,
    pub comparison: Comparison,
}

impl Fact {
    /// Coq's symbol, its lemma that moves all to the left, and the strict orders that imply it.
    fn relation(&self) -> (&str, &str, &[Relation]) {
        use Relation::{Eq, Ge, Gt, Le, Lt, Ne};
        match self.comparison.relation {
            Le => ("<=", "Rminus_le", &[Lt]),
            Lt => ("<", "Rminus_lt", &[Lt]),
            Ge => (">=", "Rminus_ge", &[Gt]),
            Gt => (">", "Rminus_gt", &[Gt]),
            Eq => ("=", "Rminus_diag_uniq", &[]),
            Ne => ("<>", "Rminus_not_eq", &[Lt, Gt]),
        }
    }

    pub fn lemma(&self, name: &str, budget: &Budget) -> Result<String, NoScript> {
        let mut writer = Writer::new(&self.binders);
        let left = writer.write(&self.comparison.left)?;
        let right = writer.write(&self.comparison.right)?;
        let (symbol, to_difference, _) = self.relation();
        let names: Vec<_> = self.binders.iter().map(|binder| variable(&binder.name)).collect();
        let mut premises = String::new();
        if !names.is_empty() {
            premises = format!("forall {} : R,\n  ", names.join(" "));
        }
        let is_exact = !writer.is_analytic && names.is_empty();
        let proof = if left == right && names.is_empty() {
            "first [ reflexivity | lra ]".into()
        } else if is_exact && writer.has_cases {
            "unfold Rabs; repeat destruct Rcase_abs; lra".into()
        } else if is_exact {
            "lra".into()
        } else if symbol == "=" && !writer.is_analytic && !writer.has_cases {
            self.require_identity(budget)?;
            "intros; field".into()
        } else {
            for (binder, name) in self.binders.iter().zip(&names) {
                let [from, to] = self.ends(binder)?.map(|end| Writer::default().write(end));
                premises += &format!("{} <= {name} <= {} ->\n  ", from?, to?);
            }
            self.require_margin(&writer, budget)?;
            let attempts = attempts(&names, &writer.integrals).join("\n  | ");
            format!("intros; apply {to_difference}; first\n  [ {attempts} ]")
        };
        Ok(format!(
            "Lemma {name} :\n  {premises}{left}\n  {symbol} {right}.\nProof.\n  {proof}.\nQed.\n"
        ))
    }

    fn ends<'a>(&self, binder: &'a Binder) -> Result<[&'a Expr; 2], NoScript> {
        let (Some(from), Some(to)) = (&binder.lower, &binder.upper) else {
            return Err(NoScript::Beyond("an unbounded range"));
        };
        let ends = [&from.value, &to.value];
        if ends.iter().any(|end| self.binders.iter().any(|other| end.mentions(&other.name))) {
            return Err(NoScript::Beyond("a range that depends on another variable"));
        }
        Ok(ends)
    }

    fn require_identity(&self, budget: &Budget) -> Result<(), NoScript> {
        let free = |binder: &Binder| Binder { lower: None, upper: None, ..binder.clone() };
        let binders: Vec<_> = self.binders.iter().map(free).collect();
        is_proved(&binders, self.comparison.clone(), budget).then_some(()).ok_or(NoScript::Tight)
    }

    /// Interval arithmetic needs the two sides to stay apart.
    fn require_margin(&self, writer: &Writer, budget: &Budget) -> Result<(), NoScript> {
        for (binders, base) in &writer.bases {
            let (left, right) = (base.clone(), Expr::Number(0.into()));
            if !is_proved(binders, Comparison { left, relation: Relation::Gt, right }, budget) {
                return Err(NoScript::Beyond("a real power of a base that may not be positive"));
            }
        }
        let apart = |&relation: &Relation| {
            let strict = Comparison { relation, ..self.comparison.clone() };
            if self.binders.is_empty() && writer.integrals.is_empty() {
                are_apart(&strict).unwrap_or(false)
            } else {
                is_proved(&self.binders, strict, budget)
            }
        };
        self.relation().2.iter().any(apart).then_some(()).ok_or(NoScript::Tight)
    }
}

/// Whether enclosures tell two numbers apart, with bits to spare for Coq's own rounding.
fn are_apart(comparison: &Comparison) -> Result<bool, ValueError> {
    let bits = u64::from(NUMBER_BITS[NUMBER_BITS.len() - 1] / 2);
    let left = comparison.left.evaluate(&[], bits)?.enclosure(bits);
    let right = comparison.right.evaluate(&[], bits)?.enclosure(bits);
    Ok(left.at_most(&right) == Truth::False || right.at_most(&left) == Truth::False)
}

/// Whether the prover shows `conclusion` for all real values in the closed ranges.
fn is_proved(binders: &[Binder], conclusion: Comparison, budget: &Budget) -> bool {
    let closed = |end: &Option<Limit>| end.clone().map(|end| Limit { strict: false, ..end });
    let widen = |binder: &Binder| Binder {
        name: binder.name.clone(),
        integer: false,
        lower: closed(&binder.lower),
        upper: closed(&binder.upper),
    };
    let binders = binders.iter().map(widen).collect();
    let claim = Case { binders, conditions: Vec::new(), conclusion }.into();
    matches!(claim::prove(&claim, budget), Outcome::Proved { .. })
}

/// Calls of Interval's tactics, in the order to try them.
fn attempts(names: &[String], integrals: &[String]) -> Vec<String> {
    let bisect: String = names.iter().map(|name| format!("i_bisect {name}, ")).collect();
    // A weak form can take very long to fail, so each form gets its full effort before the next.
    let interval = |efforts: &[(u32, u32)]| -> Vec<String> {
        let Some(first) = names.first() else {
            return efforts
                .iter()
                .map(|(bits, _)| format!("interval with (i_prec {bits})"))
                .collect();
        };
        let forms = [format!("i_taylor {first}, "), format!("i_autodiff {first}, "), String::new()];
        let pairs = forms.iter().flat_map(|form| efforts.iter().map(move |effort| (form, effort)));
        let call = |(form, &(bits, depth))| {
            format!("interval with ({bisect}{form}i_depth {depth}, i_prec {bits})")
        };
        pairs.map(call).collect()
    };
    let with_integrals = |(bits, width, degree)| {
        let options = format!("i_prec {bits}, i_relwidth {width}, i_degree {degree}, i_fuel 2000");
        let enclose =
            |integral| format!("integral_intro ({integral})\n      with ({options}) as ?;\n    ");
        let enclosures: String = integrals.iter().map(enclose).collect();
        format!("{enclosures}first [ {} ]", interval(&[(bits, width + 20)]).join(" | "))
    };
    match (names, integrals) {
        ([], []) => interval(&NUMBER_BITS.map(|bits| (bits, 0))),
        (_, []) => interval(&BOX_EFFORTS),
        _ => INTEGRAL_EFFORTS.map(with_integrals).into(),
    }
}
