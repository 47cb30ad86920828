//! The clauses in the form that the searches read.

use orthant_cnf::{Lit, Var};

/// Σ 4^width over the clauses that an assignment violates: the value of H at that vertex.
pub type Cost = u64;

/// A clause's place in a [`Problem`].
pub(super) type ClauseId = u32;

/// The cost of violating one clause.
pub const fn cost_of(width: usize) -> Cost {
    1 << (2 * width)
}

/// A clause, as one of its literals sees it.
#[derive(Clone, Copy, Default)]
pub(super) struct Occurrence {
    pub others: [Lit; 2],
    pub clause: ClauseId,
}

/// Clauses of one to three literals. Short ones are padded with a literal that is always false.
pub(super) struct Problem {
    pub variables: usize,
    pub triples: Vec<[Lit; 3]>,
    occurrences: Vec<Occurrence>,
    /// Where each literal's occurrences start.
    starts: Vec<u32>,
}

impl Problem {
    pub fn new(variables: usize, clauses: impl Iterator<Item: AsRef<[Lit]>>) -> Self {
        let padding = Var::new(variables).positive();
        let pad = |clause: &[Lit]| [0, 1, 2].map(|i| clause.get(i).copied().unwrap_or(padding));
        let triples: Vec<_> = clauses.map(|clause| pad(clause.as_ref())).collect();

        let mut starts = vec![0; 2 * variables + 1];
        let literals = triples.iter().flatten().filter(|&&lit| lit != padding);
        literals.for_each(|lit| starts[lit.index()] += 1);
        (1..starts.len()).for_each(|i| starts[i] += starts[i - 1]);
        let mut occurrences = vec![Occurrence::default(); starts[2 * variables] as usize];
        for (clause, &[a, b, c]) in triples.iter().enumerate().rev() {
            for (lit, others) in [(a, [b, c]), (b, [a, c]), (c, [a, b])] {
                if lit != padding {
                    starts[lit.index()] -= 1;
                    let clause = clause as ClauseId;
                    occurrences[starts[lit.index()] as usize] = Occurrence { others, clause };
                }
            }
        }
        Self { variables, triples, occurrences, starts }
    }

    /// About the bytes that a problem of this size takes, with one search on it.
    pub fn bytes(variables: usize, clauses: usize) -> usize {
        64 * (variables + clauses)
    }

    /// The steps that one pass over the problem takes.
    pub fn size(&self) -> u64 {
        (self.variables + self.triples.len()) as u64
    }

    pub fn padding(&self) -> Lit {
        Var::new(self.variables).positive()
    }

    pub fn all_variables(&self) -> impl Iterator<Item = Var> + use<> {
        (0..self.variables).map(Var::new)
    }

    pub fn all_clauses(&self) -> std::ops::Range<ClauseId> {
        0..self.triples.len() as ClauseId
    }

    /// A clause's literals, without the padding.
    pub fn clause(&self, id: ClauseId) -> &[Lit] {
        let triple = &self.triples[id as usize];
        &triple[..triple.iter().filter(|&&lit| lit != self.padding()).count()]
    }

    pub fn cost(&self, id: ClauseId) -> Cost {
        cost_of(self.clause(id).len())
    }

    #[inline(always)]
    pub fn occurrences(&self, lit: Lit) -> &[Occurrence] {
        &self.occurrences[self.starts[lit.index()] as usize..self.starts[lit.index() + 1] as usize]
    }

    /// The number of clauses of each width.
    pub fn widths(&self) -> [usize; 4] {
        let mut widths = [0; 4];
        self.all_clauses().for_each(|id| widths[self.clause(id).len()] += 1);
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

    /// The clauses that `fixed` violates, and a problem whose models extend `fixed` and violate
    /// no others.
    pub fn under(&self, fixed: &[Lit]) -> (Vec<ClauseId>, Self) {
        let mut is_true = vec![false; 2 * self.variables + 2];
        fixed.iter().chain([&!self.padding()]).for_each(|lit| is_true[lit.index()] = true);
        let mut violated = Vec::new();
        let mut clauses: Vec<_> =
            fixed.iter().map(|&lit| [lit, self.padding(), self.padding()]).collect();
        for (id, &[a, b, c]) in (0..).zip(&self.triples) {
            if is_true[a.index()] | is_true[b.index()] | is_true[c.index()] {
                continue;
            }
            let mut free = [a, b, c].into_iter().filter(|&lit| !is_true[(!lit).index()]);
            match [(); 3].map(|()| free.next().unwrap_or(self.padding())) {
                [first, ..] if first == self.padding() => violated.push(id),
                rest => clauses.push(rest),
            }
        }
        (violated, Self::new(self.variables, clauses.iter()))
    }

    /// A problem whose models violate exactly the clauses in `set`.
    pub fn violating(&self, set: &[ClauseId]) -> Self {
        let negated: Vec<_> = set.iter().flat_map(|&id| self.clause(id)).map(|&l| !l).collect();
        let kept = self.all_clauses().filter(|id| !set.contains(id)).map(|id| self.clause(id));
        Self::new(self.variables, kept.chain(negated.chunks(1)))
    }
}
