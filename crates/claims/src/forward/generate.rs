//! Random statements, steps and hints. Nothing here asks whether a goal looks true.

use orthant_checker::certificate::claim::{
    Comparison, End, Increasing, Panel, Piece, Side, Statement, Step, Variable,
};
use orthant_checker::claim::kernel::{Aim, Atom, Function, Goal, Term};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::spell::Writer;

/// The variables of every statement. Only the first is an integer.
pub const NAMES: [&str; 2] = ["n", "a"];
const NUMBERS: [&str; 8] = ["0", "0", "1", "1", "2", "3", "-1", "1/2"];

pub struct Dice(Xoshiro256PlusPlus);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    pub fn below(&mut self, count: usize) -> usize {
        self.0.random_range(0..count)
    }

    fn coin(&mut self) -> bool {
        self.0.random()
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices.choose(&mut self.0).expect("there is a choice").clone()
    }

    fn word(&mut self, choices: &[&str]) -> String {
        self.pick(choices).into()
    }

    pub fn statement(&mut self) -> Statement {
        let mut hypotheses = Vec::new();
        for name in NAMES {
            for (relations, ends) in
                [([">=", ">"], ["0", "1", "-1"]), (["<=", "<"], ["1", "2", "3"])]
            {
                // Induction needs a first integer.
                if self.coin() || (name == "n" && relations[0] == ">=" && self.coin()) {
                    hypotheses.push(Comparison(
                        name.into(),
                        self.word(&relations),
                        self.word(&ends),
                    ));
                }
            }
        }
        // A rule that moves one variable must cope with hypotheses that tie it to the other.
        match self.below(4) {
            0 => {}
            1 => hypotheses.push(self.comparison(1)),
            _ => hypotheses.push(Comparison(
                "a".into(),
                self.word(&[">=", ">"]),
                self.word(&["n", "n ~", "1 n ~ +"]),
            )),
        }
        let variables = NAMES.map(|name| Variable { name: name.into(), integer: name == "n" });
        Statement { variables: variables.into(), hypotheses, conclusion: self.comparison(2) }
    }

    fn comparison(&mut self, depth: u32) -> Comparison {
        let left =
            if self.coin() { self.binder(&NAMES, depth) } else { self.expression(&NAMES, depth) };
        Comparison(left, self.word(&[">=", ">", "<=", "<"]), self.expression(&NAMES, 1))
    }

    fn expression(&mut self, names: &[&str], depth: u32) -> String {
        if depth == 0 {
            return if self.below(3) == 0 { self.word(&NUMBERS) } else { self.word(names) };
        }
        let operand = self.expression(names, depth - 1);
        match self.below(10) {
            0 => operand,
            1..=4 => {
                let other = self.expression(names, depth - 1);
                let operators =
                    ["+", "+", "+", "~ +", "~ +", "*", "*", "/", "/", "^", "min", "binom"];
                format!("{operand} {other} {}", self.word(&operators))
            }
            5 if depth > 1 => self.binder(names, depth - 1),
            _ => {
                let functions = [
                    "sqrt",
                    "sqrt",
                    "log",
                    "-1 ^",
                    "2 ^",
                    "exp",
                    "abs",
                    "floor",
                    "factorial",
                    "~",
                    "sin()",
                    "cos()",
                    "atan()",
                ];
                format!("{operand} {}", self.word(&functions))
            }
        }
    }

    /// A sum that is often empty, an integral that is often singular, or nearly a known formula.
    fn binder(&mut self, names: &[&str], depth: u32) -> String {
        let index = format!("k{}", names.len());
        let body = if self.coin() {
            self.expression(&[names, &[&index]].concat(), depth)
        } else {
            let singular = format!("{} {}", self.word(names), self.word(&["sqrt", "log", "-1 ^"]));
            format!("{index} {singular} {}", self.word(&["+", "*"]))
        };
        let whole = names[0];
        match self.below(10) {
            0..=3 => {
                let moving =
                    self.word(&[whole, whole, &format!("{whole} ~"), &format!("{whole} 1 +")]);
                let other = self.word(&["0", "1", "2", whole]);
                let [from, to] = if self.coin() { [moving, other] } else { [other, moving] };
                format!("{from} {to} {body} sum:{index}")
            }
            4 | 5 => {
                let from = self.word(&["0", "0", "1", "-1", names[1]]);
                let to = self.word(&["1", "2", "inf", names[1], whole]);
                let body = if self.coin() {
                    body
                } else {
                    format!("{index} {} ^", self.word(&["1", "-2", "-1/2"]))
                };
                format!("{from} {to} {body} integral:{index}")
            }
            8 if self.coin() => {
                let base = self.word(&["2", names[1]]);
                format!("{} inf {base} k ^ k factorial / sum:k", self.word(&["0", "0", "0", "1"]))
            }
            8 => {
                let bodies = [
                    "k -2 ^",
                    "k -1 ^",
                    "-1 k ^",
                    "1/2 k ^",
                    "a k ^",
                    "2 k ^ k factorial /",
                    &body.replace(&index, "k"),
                ];
                format!("{} inf {} sum:k", self.word(&["0", "0", "1", whole]), self.word(&bodies))
            }
            9 => {
                let bodies = ["t 2 ^ ~ exp", "t -1 ^", "t -2 ^", "t sqrt", "t abs"];
                let limits = ["0 a", "a inf", "a 2 a *", "a ~ a", "1 n"];
                format!("{} {} integral:t", self.word(&limits), self.word(&bodies))
            }
            6 => {
                let from = self.word(&["0", "0", "0", "1"]);
                let base = self.word(&["2", names[1]]);
                format!("{from} {whole} {whole} k binom {base} k ^ * sum:k")
            }
            _ => {
                let from = self.word(&["0", "0", "0", "1"]);
                let power = self.word(&["1", "-1/2"]);
                format!(
                    "{from} inf t {power} ^ t {} * ~ exp * integral:t",
                    self.word(&["2", names[1]])
                )
            }
        }
    }

    /// A number, an atom of the goal, or a small expression in the first `variables` variables.
    fn hint(&mut self, variables: usize, atoms: usize) -> String {
        let names: Vec<String> = (0..variables).map(|x| format!("${x}")).collect();
        let names: Vec<&str> = names.iter().map(String::as_str).collect();
        match self.below(4) {
            0 => self.word(&NUMBERS),
            1 if atoms > 0 => format!("@{}", self.below(atoms)),
            _ => self.expression(&names, 1),
        }
    }

    /// The goal's term as a sum of two.
    fn halves(&mut self, goal: &Goal) -> [Term; 2] {
        let Aim::Sign(fact) = &goal.aim else { return [Term::int(0), Term::int(0)] };
        let first = Term::sum(fact.term.parts().iter().filter(|_| self.coin()).cloned());
        let first = first + Term::int(self.pick(&[0, 0, 1, -1]));
        [&fact.term - &first, first]
    }

    /// A step that fits the goal's form often enough to be accepted.
    pub fn step(&mut self, goal: &Goal) -> Step {
        let writer = Writer::of(goal);
        let count = goal.domain.integer.len();
        let atoms = goal.atoms();
        let named = |atom: &Atom| {
            matches!(atom, Atom::Binder(_) | Atom::Call(Function::Floor | Function::Factorial, _))
        };
        let targets: Vec<usize> = (0..atoms.len()).filter(|atom| named(&atoms[*atom])).collect();
        if !targets.is_empty() && self.coin() {
            let atom = self.pick(&targets);
            return self.step_on_atom(goal, atom);
        }
        let variable = self.below(count);
        let hint = self.hint(count, atoms.len());
        let end = if self.below(4) == 0 { hint.clone() } else { self.word(&NUMBERS) };
        match self.below(18) {
            0 => Step::Taylor(self.pick(&[1, 2, 4])),
            1 => Step::Simplify { expand: self.coin() },
            2 => Step::Split(hint),
            3 => Step::Contradict(self.below(3)),
            4 => Step::Sum(self.halves(goal).map(|half| writer.postfix(&half)).into()),
            5 => Step::Factor(hint),
            6 => {
                let [left, right] = self.halves(goal);
                let by = self.pick(&[Increasing::Log, Increasing::Exp, Increasing::Square]);
                Step::Compare { by, left: writer.postfix(&left), right: writer.postfix(&-&right) }
            }
            7 => Step::Replace { variable, value: end },
            8 => {
                let maps = [
                    ("1 +", "-1 +"),
                    ("sqrt", "2 ^"),
                    ("2 ^", "sqrt"),
                    ("log", "exp"),
                    ("-1 ^", "-1 ^"),
                    ("~", "~"),
                ];
                let (new, old) = self.pick(&maps);
                Step::Change {
                    variable,
                    new: format!("${variable} {new}"),
                    old: format!("${variable} {old}"),
                }
            }
            9 => Step::Divide { variable, by: self.pick(&[0, 2, 3]) },
            10..=12 => {
                let end = End { upper: self.coin(), at: (self.below(4) > 0).then_some(end) };
                Step::Monotone { variable, end, open: self.coin(), strictly: self.coin() }
            }
            13 => Step::Concave { variable, low: end, high: self.word(&["1", "2", "3"]) },
            _ => Step::Induct { variable: 0, from: self.word(&["-1", "0", "0", "1", &end]) },
        }
    }

    fn step_on_atom(&mut self, goal: &Goal, atom: usize) -> Step {
        let atoms = goal.atoms();
        let Atom::Binder(binder) = &atoms[atom] else { return Step::Name(atom) };
        let count = goal.domain.integer.len();
        let index = format!("${count}");
        let inside = if self.coin() {
            self.hint(count + 1, atoms.len())
        } else {
            format!("{index} {}", self.word(&["2 ^ 2 /", "-1 ^ ~", "sqrt 2 *", "log", "3 *"]))
        };
        if binder.is_sum() && binder.to.is_none() && self.coin() {
            return Step::Exponential { atom, scale: "1".into(), x: self.word(&["2", "$1"]) };
        }
        match self.below(9) {
            0 => Step::Cut { atom, at: self.hint(count, atoms.len()) },
            1 => Step::Distribute(atom),
            2 => Step::Merge(atom),
            3 => Step::Estimate { atom, body: inside, upper: self.coin() },
            4 => Step::Binomial {
                atom,
                scale: self.word(&["1", "$0 factorial -1 ^"]),
                a: self.word(&["2", "$1"]),
                b: "1".into(),
            },
            5 => {
                let shift = self.word(&NUMBERS);
                let scale = self.word(&["2", "-1", "$1"]);
                let old_index = format!("i_{}", binder.body.shape().height);
                let new_index = format!("{shift} {scale} {index} * +");
                let body = Writer::default().postfix(&binder.body).replace(&old_index, &new_index);
                Step::Rescale { atom, shift, scale, body }
            }
            6 => {
                let side = self.pick(&[Side::Above, Side::Below, Side::Equal]);
                Step::Primitive { atom, primitive: inside, side }
            }
            7 => {
                let power = self.word(&["1", "-1/2"]);
                Step::Gamma { atom, power, rate: self.word(&["2", "$1"]), degree: "1".into() }
            }
            _ => {
                let panels =
                    [Panel::Range, Panel::Range, Panel::Taylor(2), Panel::Majorant(inside)];
                let ends = [Some("0"), Some("1/2"), Some("1"), Some("2"), None];
                let pieces = ends.map(|end| Piece(end.map(Into::into), self.pick(&panels)));
                Step::Quadrature { atom, pieces: pieces.into() }
            }
        }
    }
}
