//! What a search can tell a solver about a formula. It is plain data, and vouches for nothing.

use crate::assignment::Assignment;
use crate::clauses::Cnf;
use crate::literal::Lit;

/// A suggested way to decide a formula.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Hint {
    /// An assignment that is said to be a model.
    Model(Assignment),
    /// Case splits that are said to leave no model, in preorder. A literal is followed by the tree
    /// in which it is true, and then by the one in which it is false. `None` is a leaf.
    Tree(Vec<Option<Lit>>),
    /// Clauses that are said to lead to the empty one.
    Lemmas {
        /// Further variables, numbered after the formula's. Each is the disjunction of two
        /// literals of earlier ones.
        definitions: Vec<[Lit; 2]>,
        /// They may use those variables.
        lemmas: Lemmas,
    },
}

/// A lemma's number, from one.
pub type LemmaId = u32;

/// Clauses that each follow by unit propagation from a formula and the lemmas before.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Lemmas {
    clauses: Cnf,
    /// Each dropped lemma, after the number of lemmas that there were then.
    drops: Vec<(usize, LemmaId)>,
}

/// One line in a list of [`Lemmas`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LemmaStep<'a> {
    /// The next lemma.
    Add(&'a [Lit]),
    /// No later lemma needs this one.
    Drop(LemmaId),
}

impl Default for Lemmas {
    fn default() -> Self {
        Self { clauses: Cnf::new(0), drops: Vec::new() }
    }
}

impl Lemmas {
    /// Appends a lemma, and returns its number.
    pub fn add(&mut self, lemma: &[Lit]) -> LemmaId {
        self.clauses.push(lemma);
        self.clauses.len() as LemmaId
    }

    /// Appends the steps of another list, under new numbers.
    pub fn append(&mut self, later: &Self) {
        let before = self.count() as LemmaId;
        later.steps().for_each(|step| match step {
            LemmaStep::Add(lemma) => _ = self.add(lemma),
            LemmaStep::Drop(lemma) => self.drop(before + lemma),
        });
    }

    /// The number of lemmas, dropped or not.
    pub fn count(&self) -> usize {
        self.clauses.len()
    }

    /// Notes that no later lemma needs this one.
    pub fn drop(&mut self, lemma: LemmaId) {
        self.drops.push((self.clauses.len(), lemma));
    }

    /// The additions and drops in order, up to the last addition.
    pub fn steps(&self) -> impl Iterator<Item = LemmaStep<'_>> {
        let mut drops = &self.drops[..];
        self.clauses.clauses().enumerate().flat_map(move |(before, lemma)| {
            let due = drops.iter().take_while(|&&(after, _)| after <= before).count();
            let now = drops.split_off(..due).unwrap_or_default();
            now.iter().map(|&(_, id)| LemmaStep::Drop(id)).chain([LemmaStep::Add(lemma)])
        })
    }

    /// About the memory that they take.
    pub fn bytes(&self) -> usize {
        let literals = self.clauses.literal_count() * size_of::<Lit>();
        literals + self.clauses.len() * size_of::<usize>() + size_of_val(&*self.drops)
    }
}
