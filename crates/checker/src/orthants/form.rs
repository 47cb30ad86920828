//! The 3-CNF form of a formula, and the words of a proof about it.

use std::collections::{HashMap, HashSet};
use std::str::{FromStr, SplitAsciiWhitespace};

use crate::certificate::Formula;
use crate::{Invalid, ensure};

/// Twice a variable's place among those that occur, plus one if it is negated.
pub type Lit = usize;

pub struct Form {
    /// n, with the variables that do not occur.
    pub variables: u64,
    /// The clauses that are not empty.
    pub clauses: Vec<Vec<Lit>>,
    /// The number of clauses of each width.
    pub widths: [u64; 4],
    places: HashMap<u64, usize>,
}

pub fn cost(clause: &[Lit]) -> u64 {
    4u64.pow(clause.len() as u32)
}

impl Form {
    pub fn of(formula: &Formula) -> Self {
        let variables = formula.variables.into();
        let mut form =
            Self { variables, clauses: Vec::new(), widths: [0; 4], places: HashMap::new() };
        for clause in &formula.clauses {
            let mut seen = HashSet::new();
            let mut set: Vec<_> =
                clause.iter().map(|&l| i64::from(l)).filter(|&l| seen.insert(l)).collect();
            if set.iter().any(|literal| seen.contains(&-literal)) {
                continue;
            }
            let surplus = set.len().saturating_sub(3);
            for i in 0..surplus {
                form.variables += 1;
                let (a, b, y) = (set[i], set[i + 1], form.variables as i64);
                [&[-y, a, b][..], &[y, -a], &[y, -b]]
                    .into_iter()
                    .for_each(|clause| form.push(clause));
                set[i + 1] = y;
            }
            form.push(&set[surplus..]);
        }
        form
    }

    fn push(&mut self, clause: &[i64]) {
        self.widths[clause.len()] += 1;
        let mut place = |literal: &i64| {
            let next = self.places.len();
            2 * *self.places.entry(literal.unsigned_abs()).or_insert(next)
                + usize::from(*literal < 0)
        };
        let clause: Vec<_> = clause.iter().map(&mut place).collect();
        self.clauses.extend((!clause.is_empty()).then_some(clause));
    }

    /// The number of variables that occur.
    pub fn occurring(&self) -> usize {
        self.places.len()
    }

    pub fn literal(&self, number: i64) -> Result<Lit, Invalid> {
        let place = self.places.get(&number.unsigned_abs());
        let place = place.ok_or_else(|| Invalid::new(format!("{number} is in no clause")))?;
        Ok(2 * place + usize::from(number < 0))
    }

    /// The least cost above `bound` that a set of clauses can have.
    pub fn next_cost(&self, bound: u64) -> Option<u64> {
        let [_, units, binary, ternary] = self.widths;
        let ternaries = (0..=ternary.min(bound / 64 + 1)).map(|count| 64 * count);
        let sums =
            ternaries.flat_map(|sum| (0..=binary.min(bound / 16 + 1)).map(move |b| sum + 16 * b));
        let topped_up = sums.filter_map(|sum| {
            let needed = if sum > bound { 0 } else { (bound - sum) / 4 + 1 };
            (needed <= units).then(|| sum + 4 * needed)
        });
        topped_up.min()
    }
}

/// The words of a proof, counted so that a rejection can name its place.
pub struct Words<'a> {
    words: SplitAsciiWhitespace<'a>,
    pub read: usize,
}

impl<'a> Words<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { words: text.split_ascii_whitespace(), read: 0 }
    }

    pub fn peek(&self) -> Option<&'a str> {
        self.words.clone().next()
    }

    pub fn word(&mut self) -> Result<&'a str, Invalid> {
        self.read += 1;
        self.words.next().ok_or_else(|| Invalid::new("the proof ends too soon"))
    }

    /// Reads `word` if it comes next.
    pub fn skip(&mut self, word: &str) -> bool {
        self.peek() == Some(word) && self.word().is_ok()
    }

    pub fn number<T: FromStr>(&mut self) -> Result<T, Invalid> {
        let word = self.word()?;
        word.parse().map_err(|_| Invalid::new(format!("expected a number, not {word:.20}")))
    }

    pub fn finish(&self) -> Result<(), Invalid> {
        ensure(self.peek().is_none(), || "the proof goes on after its end".into())
    }
}
