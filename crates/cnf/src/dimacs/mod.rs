//! Reads DIMACS CNF.
//!
//! Only `0` ends a clause, and `%` ends the formula. The header's counts must be right, because
//! they are the only sign of a lost `0` or a truncated file.

mod error;
mod scanner;
#[cfg(test)]
mod tests;

use std::io::Read;
use std::path::Path;
use std::str::FromStr;

pub use error::{Error, Note, Problem};
use scanner::{Scanner, Token};

use super::{Cnf, Lit, MAX_CLAUSES, MAX_VARIABLES, clauses_after_splitting};
use orthant_io::input;
use orthant_numeric::budget::Budget;

/// The word that starts a hard clause in WCNF.
const HARD_CLAUSE: &str = "h";
/// Lines of plain text allowed above the header.
const LONGEST_TITLE: u32 = 20;
/// The formula as read and its 3-CNF form, with room for their vectors to grow.
const BYTES_PER_CLAUSE: usize = 64;
/// The least that any command keeps for each variable, whether or not a clause uses it.
const BYTES_PER_VARIABLE: usize = 64;

/// What to do about a header that disagrees with the clauses, or is missing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Header {
    /// Refuse the file.
    #[default]
    Trust,
    /// Go by the clauses, keeping any unused variables that the header declares.
    Ignore,
}

/// A formula, and what was unusual about its text.
#[derive(Clone, Debug)]
pub struct Parsed {
    /// The clauses as written.
    pub cnf: Cnf,
    /// What was passed over or repaired.
    pub notes: Vec<Note>,
}

/// Reads a formula from text in ASCII, UTF-8 or UTF-16.
pub fn read(source: impl Read, header: Header, budget: &Budget) -> Result<Parsed, Error> {
    let mut reader = Reader::new(source, header, budget);
    let first = reader.preamble()?;
    reader.rest(first)
}

/// Reads a file, which may be compressed, or standard input for `-`.
pub fn read_path(path: &Path, header: Header, budget: &Budget) -> Result<Parsed, Error> {
    let source = input::open(path)?;
    if input::plain_extension(path).as_deref() != Some("wcnf") {
        return read(source, header, budget);
    }
    // WCNF has had no header since 2022, and its weights look like literals. Only the name tells.
    let mut reader = Reader::new(source, header, budget);
    let first = reader.preamble();
    match (first, reader.declared) {
        (Ok(first), Some(_)) => reader.rest(first),
        (Ok(_), None) | (Err(Error::Malformed { problem: Problem::MissingHeader, .. }), _) => {
            Err(reader.here(Problem::Weighted))
        }
        (Err(error), _) => Err(error),
    }
}

/// Reads a file, which may be compressed, with no limit on time or memory.
///
/// ```
/// let cnf = orthant_cnf::dimacs::read_file("../../fixtures/tiny.cnf")?;
/// assert_eq!(cnf.variables(), 3);
/// # Ok::<(), orthant_cnf::dimacs::Error>(())
/// ```
pub fn read_file(path: impl AsRef<Path>) -> Result<Cnf, Error> {
    Ok(read_path(path.as_ref(), Header::Trust, &Budget::unlimited())?.cnf)
}

impl FromStr for Cnf {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        Ok(read(text.as_bytes(), Header::Trust, &Budget::unlimited())?.cnf)
    }
}

#[derive(Clone, Copy)]
struct Declared {
    line: u64,
    variables: usize,
    clauses: u64,
}

struct Reader<'a> {
    scanner: Scanner<'a, Box<dyn Read + 'a>>,
    header: Header,
    budget: &'a Budget,
    declared: Option<Declared>,
    cnf: Cnf,
    /// The literals since the last `0`.
    clause: Vec<Lit>,
    /// An upper bound on m so far.
    split_size: usize,
    /// The first line that ends inside a clause.
    first_open_line: Option<u64>,
    notes: Vec<Note>,
}

impl<'a> Reader<'a> {
    fn new(source: impl Read + 'a, header: Header, budget: &'a Budget) -> Self {
        Self {
            scanner: Scanner::new(Box::new(input::text(source)), budget),
            header,
            budget,
            declared: None,
            cnf: Cnf::new(0),
            clause: Vec::new(),
            split_size: 0,
            first_open_line: None,
            notes: Vec::new(),
        }
    }

    /// Reads all that follows the header, from its `first` token.
    fn rest(mut self, first: Token) -> Result<Parsed, Error> {
        self.clauses(first)?;
        self.finish()
    }

    fn here(&self, problem: Problem) -> Error {
        Error::Malformed { line: self.scanner.line(), problem }
    }

    fn note(&mut self, note: Note) {
        if !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }

    /// Reads up to the end of the header, and returns the token after it.
    fn preamble(&mut self) -> Result<Token, Error> {
        let mut title = None;
        let mut title_lines = 0;
        let problem = loop {
            match self.scanner.next()? {
                Token::LineEnd => {}
                token @ Token::Number(_) if self.header == Header::Ignore && title.is_none() => {
                    return Ok(token);
                }
                Token::Number(_) => break Problem::MissingHeader,
                Token::End => break Problem::Empty,
                Token::Word if self.scanner.word().eq_ignore_ascii_case("p") => {
                    self.notes.extend(title.map(|(line, _)| Note::Title(line)));
                    return self.header_line();
                }
                Token::Word if self.comment(true)? => {}
                Token::Word => {
                    let word = self.scanner.word();
                    let is_binary = word.contains(char::is_control);
                    title.get_or_insert((self.scanner.line(), word));
                    title_lines += 1;
                    if is_binary || title_lines > LONGEST_TITLE {
                        break Problem::Empty;
                    }
                    self.scanner.rest_of_line()?;
                }
            }
        };
        Err(match title {
            Some((line, word)) if word == HARD_CLAUSE => {
                Error::Malformed { line, problem: Problem::Weighted }
            }
            Some((line, word)) => Error::Malformed { line, problem: Problem::NotDimacs(word) },
            None => self.here(problem),
        })
    }

    fn header_line(&mut self) -> Result<Token, Error> {
        let line = self.scanner.line();
        let fail = |problem| Err(Error::Malformed { line, problem });
        if self.scanner.next()? != Token::Word {
            return fail(Problem::BadHeader);
        } else if self.scanner.word().eq_ignore_ascii_case("wcnf") {
            return fail(Problem::Weighted);
        } else if !self.scanner.word().eq_ignore_ascii_case("cnf") {
            return fail(Problem::OtherFormat(self.scanner.word()));
        }
        let counts = (self.scanner.next()?, self.scanner.next()?);
        let (Token::Number(variables @ 0..), Token::Number(clauses @ 0..)) = counts else {
            return fail(Problem::BadHeader);
        };
        if variables > MAX_VARIABLES as i64 {
            return fail(Problem::TooManyVariables);
        } else if clauses > MAX_CLAUSES as i64 && self.header == Header::Trust {
            return fail(Problem::TooManyClauses);
        }
        let variables = variables as usize;
        self.declared = Some(Declared { line, variables, clauses: clauses as u64 });
        self.cnf = Cnf::new(variables);
        match self.scanner.next()? {
            Token::Number(_) => fail(Problem::BadHeader),
            token => Ok(token),
        }
    }

    /// Passes over a comment or an annotation, if the last word began one.
    fn comment(&mut self, starts_line: bool) -> Result<bool, Error> {
        let word = self.scanner.word().to_ascii_lowercase();
        let is_annotation = starts_line && ["w", "vp"].contains(&word.as_str());
        if !(is_annotation || word == "c" || starts_line && word.starts_with('c')) {
            return Ok(false);
        }
        let rest = self.scanner.rest_of_line()?;
        let words: Vec<_> = rest.split_whitespace().take(2).collect();
        if is_annotation || matches!(words[..], ["p", "show" | "weight"] | ["ind", _]) {
            self.note(Note::Annotations);
        }
        Ok(true)
    }

    fn clauses(&mut self, mut token: Token) -> Result<(), Error> {
        let mut starts_line = false;
        loop {
            match token {
                Token::Number(0) => self.end_clause()?,
                Token::Number(number) => self.literal(number)?,
                Token::LineEnd if !self.clause.is_empty() => {
                    self.first_open_line.get_or_insert(self.scanner.line() - 1);
                }
                Token::LineEnd => {}
                Token::End if !starts_line && !self.clause.is_empty() => {
                    let is_refused = self.header == Header::Trust;
                    return if is_refused { Err(self.here(Problem::CutShort)) } else { Ok(()) };
                }
                Token::End => return Ok(()),
                Token::Word if self.comment(starts_line)? => {}
                Token::Word => match self.scanner.word().as_str() {
                    "%" => return self.trailer(),
                    HARD_CLAUSE if starts_line => return Err(self.here(Problem::Weighted)),
                    "p" | "P" => return Err(self.here(Problem::LateHeader)),
                    word => return Err(self.here(Problem::NotALiteral(word.into()))),
                },
            }
            starts_line = token == Token::LineEnd;
            token = self.scanner.next()?;
        }
    }

    fn literal(&mut self, number: i64) -> Result<(), Error> {
        let variable = number.unsigned_abs();
        if variable > self.cnf.variables() as u64 {
            if variable > MAX_VARIABLES as u64 {
                return Err(self.here(Problem::TooManyVariables));
            } else if self.header == Header::Trust {
                let declared = self.cnf.variables();
                return Err(self.here(Problem::UndeclaredVariable { variable, declared }));
            }
        }
        self.clause.push(Lit::from_dimacs(number as i32));
        self.check_size()
    }

    fn end_clause(&mut self) -> Result<(), Error> {
        self.check_size()?;
        self.split_size += clauses_after_splitting(self.clause.len());
        self.cnf.push(&self.clause);
        self.clause.clear();
        Ok(())
    }

    fn check_size(&self) -> Result<(), Error> {
        let size = self.split_size + clauses_after_splitting(self.clause.len());
        if size > MAX_CLAUSES {
            return Err(self.here(Problem::TooManyClauses));
        }
        Ok(self.budget.check_memory(size.saturating_mul(BYTES_PER_CLAUSE))?)
    }

    /// Reads to the end, so that a damaged archive is still noticed.
    fn trailer(&mut self) -> Result<(), Error> {
        let mut first_text = None;
        loop {
            match self.scanner.next()? {
                Token::End => break,
                Token::LineEnd | Token::Number(0) => {}
                _ => drop(first_text.get_or_insert(self.scanner.line())),
            }
        }
        self.notes.extend(first_text.map(Note::AfterTrailer));
        Ok(())
    }

    fn finish(mut self) -> Result<Parsed, Error> {
        if !self.clause.is_empty() {
            self.end_clause()?;
            self.note(Note::UnendedClause);
        }
        let declared_clauses = self.declared.map(|declared| declared.clauses);
        let found = self.cnf.len() as u64;
        let ends_with_zero = self.cnf.clauses().next_back().is_some_and(<[Lit]>::is_empty);
        let is_stray = match self.header {
            Header::Trust => declared_clauses == found.checked_sub(1),
            Header::Ignore => declared_clauses != Some(found),
        };
        if ends_with_zero && is_stray {
            self.cnf.pop();
            self.note(Note::StrayZero);
        }
        let may_be_weight = |clause: &[Lit]| clause.len() > 1 && clause[0].to_dimacs() > 0;
        match self.declared {
            Some(declared) => self.compare_with(declared)?,
            None if self.cnf.clauses().all(may_be_weight) => self.note(Note::MayBeWeighted),
            None => {}
        }
        self.budget.check_memory(self.cnf.variables().saturating_mul(BYTES_PER_VARIABLE))?;
        Ok(Parsed { cnf: self.cnf, notes: self.notes })
    }

    fn compare_with(&mut self, declared: Declared) -> Result<(), Error> {
        let found = self.cnf.len();
        let open_line = self.first_open_line.filter(|_| (found as u64) < declared.clauses);
        if declared.clauses == found as u64 && declared.variables == self.cnf.variables() {
            return Ok(());
        } else if self.header == Header::Ignore {
            self.note(Note::HeaderIgnored);
            self.notes.extend(open_line.map(Note::OpenLine));
            return Ok(());
        }
        let line_is_open = open_line.is_some();
        let problem = Problem::ClauseCount { declared: declared.clauses, found, line_is_open };
        Err(Error::Malformed { line: open_line.unwrap_or(declared.line), problem })
    }
}
