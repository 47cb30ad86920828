//! Writes a search's evidence in the form of a certificate.

use std::fmt::Write;

use super::census::Census;
use super::circuit::{Body, Circuit, Product};
use super::gates::{Gate, Simplification};
use super::level::{Evidence, Step, preorder};
use orthant_checker::certificate::orthants as format;
use orthant_cnf::{LemmaStep, Lemmas, Lit};

impl Census {
    /// Why the groups are complete, if the search kept that.
    pub fn to_certificate(&self) -> Option<format::Census> {
        let evidence = match &self.evidence {
            Evidence::None => return None,
            Evidence::Solver => format::Evidence::Solver,
            Evidence::Tree(steps) => format::Evidence::Tree(self.tree(steps)),
            Evidence::Sets(logs) => {
                format::Evidence::Sets(self.circuits.iter().zip(logs).map(count).collect())
            }
        };
        let simplification = self.simplification.as_ref().map(simplification);
        Some(format::Census { bound: self.bound, simplification, evidence })
    }

    fn tree(&self, steps: &[Step]) -> String {
        let mut text = String::new();
        for step in preorder(steps) {
            match step {
                Step::Closed => text.push_str("x "),
                Step::Split(var, _) => _ = write!(text, "s {} ", var.to_dimacs()),
                Step::Counted(leaf) => {
                    text.push_str("c ");
                    write_circuit(&self.circuits[leaf as usize], &mut text);
                }
            }
        }
        text
    }
}

fn count((circuit, lemmas): (&Circuit, &Lemmas)) -> format::Count {
    let mut steps = String::new();
    if !lemmas.steps().any(|step| step == LemmaStep::Add(&[])) {
        write_circuit(circuit, &mut steps);
    }
    format::Count { lemmas: lemma_text(lemmas.steps()), steps }
}

fn simplification(simplification: &Simplification) -> format::Simplification {
    let Simplification { problem, gates, forward, removed } = simplification;
    let numbers = |literals: &[Lit]| literals.iter().map(|lit| lit.to_dimacs()).collect();
    let gate = |gate: &Gate| match *gate {
        Gate::And { output, ref inputs } => format::Gate::And(output.to_dimacs(), numbers(inputs)),
        Gate::Ite { output, condition, then, otherwise } => {
            format::Gate::Ite(output.to_dimacs(), [condition, then, otherwise].map(Lit::to_dimacs))
        }
    };
    format::Simplification {
        clauses: problem.all_clauses().map(|id| numbers(problem.clause(id))).collect(),
        gates: gates.iter().rev().map(gate).collect(),
        forward: lemma_text(forward.iter().flat_map(Lemmas::steps)),
        backward: lemma_text(removed.iter().rev().map(LemmaStep::Add)),
    }
}

fn lemma_text<'a>(steps: impl Iterator<Item = LemmaStep<'a>>) -> String {
    let mut text = String::new();
    for step in steps {
        match step {
            LemmaStep::Add(lemma) => {
                lemma.iter().for_each(|lit| _ = write!(text, "{lit} "));
                text.push_str("0\n");
            }
            LemmaStep::Drop(lemma) => _ = writeln!(text, "d {lemma}"),
        }
    }
    text
}

fn write_circuit(circuit: &Circuit, text: &mut String) {
    write_product(circuit, &circuit.root, &mut vec![false; circuit.components.len()], text);
}

/// Components come in the order of their counting, since a lemma fits only where it was used.
fn write_product(circuit: &Circuit, product: &Product, is_written: &mut [bool], text: &mut String) {
    if product.count == 0 && circuit.parts(product).is_empty() {
        return text.push_str("x ");
    }
    product.implied.iter().for_each(|(lit, lemma)| _ = write!(text, "i {lit} {lemma} "));
    for &id in circuit.parts(product) {
        let component = &circuit.components[id as usize];
        let lit = component.lit;
        match &component.body {
            _ if std::mem::replace(&mut is_written[id as usize], true) => {
                _ = write!(text, "h {lit} ");
            }
            Body::Table { .. } => _ = write!(text, "t {lit} "),
            Body::Cases(cases) => {
                _ = write!(text, "{} {lit} ", if cases.len() == 2 { 'b' } else { 'f' });
                cases.iter().for_each(|case| write_product(circuit, case, is_written, text));
            }
        }
    }
    text.push_str(". ");
}
