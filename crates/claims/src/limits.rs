//! Finds the plan that the checker follows to take a limit.

use std::collections::BTreeMap;

use num_traits::{Signed, Zero};

use orthant_checker::certificate::claim::{Method, Plan};
use orthant_checker::claim::kernel::{Approach, Atom, Function, Growth, Guide, Term};

/// How many times in a row a cancellation is looked past. Each gains one order of a Taylor series.
const MAX_REFINEMENTS: u32 = 6;
/// The deepest term that is refined. A refinement goes through the term again, so the time grows
/// exponentially with the depth.
const MAX_DEPTH: usize = 4;
/// The largest derivative that l'Hôpital's rule is used on.
const MAX_DERIVATIVE_SIZE: usize = 400;
/// The most terms of one limit that are examined, in case rewriting goes on and on.
const MAX_TERMS: usize = 2_000;

/// The methods that give the finest growth of `term` that is within reach.
pub fn plan(approach: &Approach, term: &Term) -> Plan {
    let mut explorer = Explorer { chosen: BTreeMap::new(), refinements_left: MAX_REFINEMENTS };
    approach.growth(term, &mut explorer);
    if explorer.chosen.values().all(|method| *method == Method::Leading) {
        return Plan::new();
    }
    let mut recorder = Recorder { chosen: explorer.chosen, asked: 0, plan: Plan::new() };
    approach.growth(term, &mut recorder);
    recorder.plan
}

/// Chooses a method for each term by trying them.
struct Explorer {
    chosen: BTreeMap<Term, Method>,
    refinements_left: u32,
}

/// Repeats the choices, and numbers them as the checker will.
struct Recorder {
    chosen: BTreeMap<Term, Method>,
    asked: usize,
    plan: Plan,
}

impl Guide for Recorder {
    fn method(&mut self, _: &Approach, term: &Term) -> Method {
        self.asked += 1;
        let method = self.chosen.get(term).filter(|_| self.plan.len() < MAX_TERMS);
        let method = method.cloned().unwrap_or(Method::Leading);
        if method != Method::Leading {
            self.plan.push((self.asked, method.clone()));
        }
        method
    }
}

impl Guide for Explorer {
    fn method(&mut self, approach: &Approach, term: &Term) -> Method {
        if let Some(method) = self.chosen.get(term) {
            return method.clone();
        }
        if self.chosen.len() >= MAX_TERMS || term.shape().depth <= 1 && term.parts().len() <= 1 {
            return Method::Leading;
        }
        // A rewriting that comes back to this term must not start again.
        self.chosen.insert(term.clone(), Method::Leading);
        let method = self.split_logarithm(approach, term).or_else(|| self.refine(approach, term));
        let method = method.unwrap_or(Method::Leading);
        self.chosen.insert(term.clone(), method.clone());
        method
    }
}

impl Explorer {
    /// Takes the power of y out of the logarithm of a sum, so that the multiples of log y can cancel.
    fn split_logarithm(&mut self, approach: &Approach, term: &Term) -> Option<Method> {
        for (part, own) in term.parts().iter().enumerate() {
            for (factor, (atom, q)) in own.factors.iter().enumerate() {
                if let Atom::Call(Function::Log, t) = atom
                    && q.is_integer()
                    && q.is_positive()
                    && t.parts().len() > 1
                    && t.shape().depth <= MAX_DEPTH
                    && let Some(Growth::Like { power, .. }) = approach.by(&Method::Leading, t, self)
                    && let Some(power) = power.as_constant().filter(|power| !power.is_zero())
                {
                    return Some(Method::Logarithm { part, factor, power: power.to_string() });
                }
            }
        }
        None
    }

    /// A method that looks further, if the leading parts say nothing or cancel.
    fn refine(&mut self, approach: &Approach, term: &Term) -> Option<Method> {
        if term.shape().depth > MAX_DEPTH {
            return None;
        }
        let Some(rough) = approach.by(&Method::Leading, term, self) else {
            return self.take_out_exponential(approach, term);
        };
        let Growth::Like { coefficient, logs, .. } = rough else { return None };
        let cancels = coefficient.is_zero() && logs.is_zero() && term.parts().len() > 1;
        if !cancels || self.refinements_left == 0 {
            return None;
        }
        let common = term.common_factor().factors;
        let method = if common.iter().any(|(a, q)| matches!(a, Atom::Base(_)) && q.is_negative()) {
            Method::CommonFactor
        } else if term.derivative(approach.y)?.shape().size <= MAX_DERIVATIVE_SIZE {
            Method::LHopital
        } else {
            return None;
        };
        self.refinements_left -= 1;
        let finer = approach.by(&method, term, self);
        self.refinements_left += 1;
        finer.map(|_| method)
    }

    /// Takes a growing exponential out of a sum in a product, so that it can cancel against another factor.
    fn take_out_exponential(&mut self, approach: &Approach, product: &Term) -> Option<Method> {
        let [product] = product.parts() else { return None };
        for (factor, (atom, _)) in product.factors.iter().enumerate() {
            let Atom::Base(sum) = atom else { continue };
            for (part, own) in sum.parts().iter().enumerate() {
                let mut explodes = |atom: &Atom| {
                    matches!(atom, Atom::Call(Function::Exp, _))
                        && matches!(approach.growth(&atom.term(), self), Some(Growth::Explosive))
                };
                if own.factors.iter().any(|(atom, _)| explodes(atom)) {
                    return Some(Method::Exponential { factor, part });
                }
            }
        }
        None
    }
}
