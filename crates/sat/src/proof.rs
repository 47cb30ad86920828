//! A checked refutation, in the two standard formats.

use std::fmt::Write;

use rustc_hash::FxHashMap;

use orthant_cnf::Cnf;

/// A refutation that ends with the empty clause. The formula's clauses are numbered from one.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Proof {
    lrat: String,
}

impl Proof {
    /// The proof in textual LRAT.
    pub fn lrat(&self) -> &str {
        &self.lrat
    }

    /// The proof in textual DRAT, given the formula that it refutes.
    pub fn drat(&self, cnf: &Cnf) -> String {
        let spell = |clause: &[_]| clause.iter().map(|lit| format!("{lit} ")).collect::<String>();
        let mut clauses: FxHashMap<u64, String> = (1..).zip(cnf.clauses().map(spell)).collect();
        let mut drat = String::new();
        for line in self.lrat.lines() {
            let mut words = line.split(' ').take_while(|&word| word != "0").skip(1).peekable();
            if words.next_if_eq(&"d").is_some() {
                for clause in words.filter_map(|id| clauses.remove(&id.parse().ok()?)) {
                    drat.extend(["d ", &clause, "0\n"]);
                }
            } else {
                let clause: String = words.flat_map(|word| [word, " "]).collect();
                drat.extend([&clause, "0\n"]);
                clauses.extend(
                    line.split(' ').next().and_then(|id| id.parse().ok()).zip(Some(clause)),
                );
            }
        }
        drat
    }

    pub(super) fn add<H: std::fmt::Display>(
        &mut self,
        id: u64,
        clause: impl IntoIterator<Item = i64>,
        hints: impl IntoIterator<Item = H>,
    ) {
        self.word(id);
        clause.into_iter().for_each(|literal| self.word(literal));
        self.word(0);
        hints.into_iter().for_each(|hint| self.word(hint));
        self.lrat.push_str("0\n");
    }

    /// `last_id` is that of the last clause added, with which the format starts the line.
    pub(super) fn delete(&mut self, last_id: u64, ids: impl IntoIterator<Item = u64>) {
        self.word(last_id);
        self.word('d');
        ids.into_iter().for_each(|id| self.word(id));
        self.lrat.push_str("0\n");
    }

    fn word(&mut self, word: impl std::fmt::Display) {
        write!(self.lrat, "{word} ").expect("a string takes any text");
    }
}
