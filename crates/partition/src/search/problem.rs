//! The clauses in the form that the searches read.

use std::sync::OnceLock;

use super::lists::Lists;
use orthant_cnf::{Lit, Var};

/// Σ 4^width over the clauses that an assignment violates: the value of H at that vertex.
pub type Cost = u64;

/// A clause's place in a [`Problem`]. The short clauses come first, in the order given.
pub type ClauseId = u32;

/// The cost of violating one clause.
pub const fn cost_of(width: usize) -> Cost {
    1 << (2 * width)
}

/// Clauses that are not empty, each with distinct variables.
pub struct Problem {
    pub variables: usize,
    /// The clauses of one to three literals, padded with a literal that is always false.
    pub triples: Vec<[Lit; 3]>,
    /// The clauses of four or more literals.
    pub wide: Lists<Lit>,
    // A problem needs one index or the other, and seldom both.
    occurrences: OnceLock<Lists<ClauseId>>,
    partners: OnceLock<Partners>,
}

/// For each literal, the rest of each short clause that holds it.
pub struct Partners {
    pub binary: Lists<Lit>,
    pub ternary: Lists<[Lit; 2]>,
}

/// Each literal of a triple, with the other two.
pub fn rotations(&[a, b, c]: &[Lit; 3]) -> [(usize, [Lit; 2]); 3] {
    [(a.index(), [b, c]), (b.index(), [a, c]), (c.index(), [a, b])]
}

impl Problem {
    pub fn new(variables: usize, clauses: impl Iterator<Item: AsRef<[Lit]>>) -> Self {
        let mut problem = Self {
            variables,
            triples: Vec::with_capacity(clauses.size_hint().0),
            wide: Lists::new(),
            occurrences: OnceLock::new(),
            partners: OnceLock::new(),
        };
        let padding = problem.padding();
        for clause in clauses {
            match *clause.as_ref() {
                [] => unreachable!("empty clauses are left out of a problem"),
                [a] => problem.triples.push([a, padding, padding]),
                [a, b] => problem.triples.push([a, b, padding]),
                [a, b, c] => problem.triples.push([a, b, c]),
                _ => problem.wide.push(clause.as_ref()),
            }
        }
        problem
    }

    /// About the bytes that a problem of this size takes, with one search on it.
    pub fn bytes(size: usize) -> usize {
        64 * size
    }

    /// The steps that one pass over the problem takes.
    pub fn size(&self) -> u64 {
        (self.variables + self.triples.len() + self.wide.item_count() / 2) as u64
    }

    #[inline(always)]
    pub fn padding(&self) -> Lit {
        Var::new(self.variables).positive()
    }

    /// The length of a table with an entry for each literal, the padding included.
    pub fn literal_count(&self) -> usize {
        2 * (self.variables + 1)
    }

    pub fn all_variables(&self) -> impl Iterator<Item = Var> + use<> {
        (0..self.variables).map(Var::new)
    }

    pub fn all_clauses(&self) -> std::ops::Range<ClauseId> {
        0..(self.triples.len() + self.wide.len()) as ClauseId
    }

    /// A clause's literals, without the padding.
    #[inline]
    pub fn clause(&self, id: ClauseId) -> &[Lit] {
        match self.triples.get(id as usize) {
            Some(triple) => &triple[..triple.iter().filter(|&&lit| lit != self.padding()).count()],
            None => self.wide.get(id as usize - self.triples.len()),
        }
    }

    /// Violating a wide clause violates one ternary clause of the 3-CNF form.
    pub fn cost(&self, id: ClauseId) -> Cost {
        cost_of(self.clause(id).len().min(3))
    }

    /// For each literal, the clauses that hold it.
    pub fn occurrences(&self) -> &Lists<ClauseId> {
        self.occurrences.get_or_init(|| {
            let entries = |id| self.clause(id).iter().map(move |lit| (lit.index(), id));
            Lists::grouped(self.literal_count(), self.all_clauses().flat_map(entries))
        })
    }

    #[inline]
    pub fn partners(&self) -> &Partners {
        self.partners.get_or_init(|| {
            let padding = self.padding();
            let binary = self.triples.iter().filter(|&&[_, b, c]| b != padding && c == padding);
            let binary = binary.flat_map(|&[a, b, _]| [(a.index(), b), (b.index(), a)]);
            let ternary = self.triples.iter().filter(|&&[_, _, c]| c != padding);
            Partners {
                binary: Lists::grouped(self.literal_count(), binary),
                ternary: Lists::grouped(self.literal_count(), ternary.flat_map(rotations)),
            }
        })
    }

    /// The number of short clauses of each width.
    pub fn widths(&self) -> [usize; 4] {
        let mut widths = [0; 4];
        (0..self.triples.len() as ClauseId).for_each(|id| widths[self.clause(id).len()] += 1);
        widths
    }

    /// The least cost of a set of clauses that is above `bound`.
    pub fn next_cost(&self, bound: Cost) -> Option<Cost> {
        let [_, units, binary, ternary] = self.widths().map(|count| count as Cost);
        let multiples = |count: Cost, width, of: Cost| {
            (0..=count.min(of / cost_of(width) + 1)).map(move |k| k * cost_of(width))
        };
        multiples(ternary, 3, bound)
            .flat_map(|sum| multiples(binary, 2, bound.saturating_sub(sum)).map(move |b| sum + b))
            .filter_map(|sum| {
                let needed = (bound + 1).saturating_sub(sum).div_ceil(cost_of(1));
                (needed <= units).then_some(sum + needed * cost_of(1))
            })
            .min()
    }

    /// A problem whose models violate exactly the clauses in `set`.
    pub fn violating(&self, set: &[ClauseId]) -> Self {
        let negated: Vec<_> = set.iter().flat_map(|&id| self.clause(id)).map(|&l| !l).collect();
        let kept = self.all_clauses().filter(|id| !set.contains(id)).map(|id| self.clause(id));
        Self::new(self.variables, kept.chain(negated.chunks(1)))
    }
}
