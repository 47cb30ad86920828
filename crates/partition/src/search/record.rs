//! Writes a search's evidence in the form of a certificate.

use std::fmt::Write;

use super::circuit::{Circuit, Product};
use super::tree::Step;
use super::{Census, Evidence};
use orthant_checker::certificate::orthants as format;

impl Census {
    /// Why the groups are complete, if the search kept that.
    pub fn to_certificate(&self) -> Option<format::Census> {
        let evidence = match &self.evidence {
            Evidence::None => return None,
            Evidence::NoModel => format::Evidence::Solver,
            Evidence::Tree(steps) => format::Evidence::Tree(self.tree(steps)),
            Evidence::Sets(logs) => {
                let count = |(circuit, lemmas): (&Circuit, &String)| {
                    let mut steps = String::new();
                    if *circuit.count() > 0 {
                        write_circuit(circuit, &mut steps);
                    }
                    format::Count { lemmas: lemmas.clone(), steps }
                };
                format::Evidence::Sets(self.circuits.iter().zip(logs).map(count).collect())
            }
        };
        Some(format::Census { bound: self.bound, evidence })
    }

    fn tree(&self, steps: &[Step]) -> String {
        let (mut text, mut waiting) = (String::new(), vec![0]);
        while let Some(place) = waiting.pop() {
            match steps[place] {
                Step::Closed => text.push_str("x "),
                Step::Split(var, first) => {
                    _ = write!(text, "s {} ", var.to_dimacs());
                    waiting.extend([first + 1, first]);
                }
                Step::Counted(leaf) => {
                    let circuit = &self.circuits[leaf];
                    text.push_str(if is_conflict(circuit, &circuit.root) { "" } else { "c " });
                    write_circuit(circuit, &mut text);
                }
            }
        }
        text
    }
}

fn is_conflict(circuit: &Circuit, product: &Product) -> bool {
    product.count == 0 && circuit.parts(product).is_empty()
}

fn write_circuit(circuit: &Circuit, text: &mut String) {
    write_product(circuit, &circuit.root, &mut vec![false; circuit.components.len()], text);
}

/// Components come in the order of their counting, since a lemma fits only where it was used.
fn write_product(circuit: &Circuit, product: &Product, is_written: &mut [bool], text: &mut String) {
    if is_conflict(circuit, product) {
        return text.push_str("x ");
    }
    product.implied.iter().for_each(|(lit, lemma)| _ = write!(text, "i {lit} {lemma} "));
    for &id in circuit.parts(product) {
        let component = &circuit.components[id as usize];
        let lit = component.lit;
        if std::mem::replace(&mut is_written[id as usize], true) {
            _ = write!(text, "h {lit} ");
        } else {
            _ = write!(text, "{} {lit} ", if component.cases.len() == 2 { 'b' } else { 'f' });
            component.cases.iter().for_each(|case| write_product(circuit, case, is_written, text));
        }
    }
    text.push_str(". ");
}
