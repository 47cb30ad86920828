//! Truth tables of a few variables, 64 rows to a word.

/// The most variables that a table may have. Its clauses are masks of this many bits.
pub const MAX_VARIABLES: usize = 16;
/// The variables that tell the rows of one word apart. The others choose the word.
const IN_WORD: usize = 6;
/// For each of those, the rows of a word in which it is true.
const COLUMNS: [u64; IN_WORD] = [
    0xAAAA_AAAA_AAAA_AAAA,
    0xCCCC_CCCC_CCCC_CCCC,
    0xF0F0_F0F0_F0F0_F0F0,
    0xFF00_FF00_FF00_FF00,
    0xFFFF_0000_FFFF_0000,
    0xFFFF_FFFF_0000_0000,
];

/// A clause's literal on the variable at `place`. A clause is the union of its literals: its
/// variables in the low half, and those that it negates in the high half.
#[inline(always)]
pub fn literal(place: u32, is_negative: bool) -> u32 {
    (1 | u32::from(is_negative) << MAX_VARIABLES) << place
}

/// The rows that satisfy some clauses. In row r, variable i has the value of bit i of r.
#[derive(Default)]
pub struct Table {
    words: Vec<u64>,
}

impl Table {
    /// Starts afresh with these clauses.
    pub fn fill(&mut self, variables: usize, clauses: &[u32]) {
        let rows_in_word = 1 << variables.min(IN_WORD);
        self.words.clear();
        self.words.resize(1 << variables.saturating_sub(IN_WORD), u64::MAX >> (64 - rows_in_word));
        for &clause in clauses {
            let members = usize::from(clause as u16);
            // The one way to violate the clause is to make just its negated variables true.
            let negated = (clause >> MAX_VARIABLES) as usize;
            let mut satisfied = 0;
            for (place, column) in COLUMNS.iter().enumerate() {
                let every_row = |mask: usize| (mask as u64 >> place & 1).wrapping_neg();
                satisfied |= every_row(members) & (column ^ every_row(negated));
            }
            // Visits the words that the clause's other literals do not satisfy, by running
            // through the subsets of the variables that it lacks.
            let lacking = (self.words.len() - 1) & !(members >> IN_WORD);
            let mut subset = lacking;
            loop {
                self.words[subset | negated >> IN_WORD] &= satisfied;
                if subset == 0 {
                    break;
                }
                subset = (subset - 1) & lacking;
            }
        }
    }

    pub fn count(&self) -> u32 {
        self.words.iter().map(|word| word.count_ones()).sum()
    }

    /// The number of rows in which the variable at `place` is true.
    pub fn count_with(&self, place: usize) -> u32 {
        let rows = |(index, word): (usize, &u64)| match COLUMNS.get(place) {
            Some(column) => (word & column).count_ones(),
            None => (index >> (place - IN_WORD) & 1) as u32 * word.count_ones(),
        };
        self.words.iter().enumerate().map(rows).sum()
    }

    /// The row at `rank`, which is below the count.
    pub fn row(&self, mut rank: u32) -> usize {
        for (index, &word) in self.words.iter().enumerate() {
            if rank < word.count_ones() {
                let rest = (0..rank).fold(word, |word, _| word & (word - 1));
                return index << IN_WORD | rest.trailing_zeros() as usize;
            }
            rank -= word.count_ones();
        }
        unreachable!("the rank is below the count")
    }
}
