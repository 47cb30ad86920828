//! Checks that each lemma of a count follows by unit propagation.

use super::form::{Form, Lit, Words};
use crate::{Context, Invalid, ensure};

/// The lemmas in order, or `None` if they reach the empty clause.
pub fn derive(
    form: &Form,
    clauses: &[Vec<Lit>],
    text: &str,
) -> Result<Option<Vec<Vec<Lit>>>, Invalid> {
    let literals = 2 * form.occurring();
    let mut known = Known {
        watches: vec![Vec::new(); literals],
        is_true: vec![false; literals],
        ..Known::default()
    };
    clauses.iter().for_each(|clause| known.add(clause.clone()));
    let (mut words, mut lemmas) = (Words::new(text), Vec::new());
    while words.peek().is_some() {
        let number = lemmas.len() + 1;
        if words.skip("d") {
            let dropped: usize = words.number()?;
            ensure((1..number).contains(&dropped), || {
                format!("there is no lemma {dropped} to drop")
            })?;
            known.clauses[clauses.len() + dropped - 1].clear();
            continue;
        }
        let mut lemma = Vec::new();
        while !words.skip("0") {
            lemma.push(
                words
                    .number()
                    .and_then(|lit| form.literal(lit))
                    .at(|| format!("lemma {number}"))?,
            );
        }
        ensure(known.implies(&lemma), || {
            format!("lemma {number} does not follow by unit propagation")
        })?;
        known.add(lemma.clone());
        lemmas.push(lemma);
    }
    Ok(lemmas.iter().all(|lemma| !lemma.is_empty()).then_some(lemmas))
}

/// Clauses with their first two literals watched. A dropped clause is left empty.
#[derive(Default)]
struct Known {
    clauses: Vec<Vec<Lit>>,
    watches: Vec<Vec<usize>>,
    is_true: Vec<bool>,
    trail: Vec<Lit>,
    is_refuted: bool,
}

impl Known {
    fn add(&mut self, mut clause: Vec<Lit>) {
        clause.sort_unstable();
        clause.dedup();
        clause.retain(|&lit| !self.is_true[lit ^ 1]);
        if let [first, second, ..] = clause[..] {
            [first, second].into_iter().for_each(|lit| self.watches[lit].push(self.clauses.len()));
        } else {
            self.is_refuted =
                self.is_refuted || !clause.first().is_some_and(|&unit| self.assign(unit));
        }
        self.clauses.push(clause);
    }

    fn implies(&mut self, lemma: &[Lit]) -> bool {
        let mark = self.trail.len();
        let follows = self.is_refuted || !lemma.iter().all(|&lit| self.assign(lit ^ 1));
        self.trail.drain(mark..).for_each(|lit| self.is_true[lit] = false);
        follows
    }

    /// Makes `lit` true, with all that follows. Returns false at a conflict.
    fn assign(&mut self, lit: Lit) -> bool {
        let mut next = self.trail.len();
        let mut is_consistent = self.push(lit);
        while is_consistent && next < self.trail.len() {
            let falsified = self.trail[next] ^ 1;
            next += 1;
            let mut watching = std::mem::take(&mut self.watches[falsified]);
            watching.retain(|&id| {
                let clause = &mut self.clauses[id];
                if clause.is_empty() || !is_consistent {
                    return !clause.is_empty();
                }
                let other = clause[0] ^ clause[1] ^ falsified;
                if self.is_true[other] {
                    return true;
                }
                let Some(place) = (2..clause.len()).find(|&i| !self.is_true[clause[i] ^ 1]) else {
                    is_consistent = self.push(other);
                    return true;
                };
                (clause[0], clause[1], clause[place]) = (other, clause[place], falsified);
                self.watches[clause[1]].push(id);
                false
            });
            self.watches[falsified] = watching;
        }
        is_consistent
    }

    fn push(&mut self, lit: Lit) -> bool {
        if !self.is_true[lit] && !self.is_true[lit ^ 1] {
            self.is_true[lit] = true;
            self.trail.push(lit);
        }
        self.is_true[lit]
    }
}
