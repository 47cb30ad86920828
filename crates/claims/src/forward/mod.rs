//! Tests the checker from the side that the search never visits.
//!
//! The search drops any goal that looks false, so it never offers the checker a false proof. This test
//! applies random steps with random hints to random statements, and evaluates whatever the checker
//! accepts at a grid of points. It checks that:
//!
//! 1. the first goals say what the statement says;
//! 2. a goal that the replay reaches is defined at each of its points;
//! 3. a goal that is false at a point has a premise that may be false;
//! 4. a goal that the checker closes is true at each point that fits its description.

mod derivations;
mod evaluate;
mod generate;
mod printing;

use std::collections::BTreeMap;

use orthant_checker::certificate::claim::{Comparison, Statement, Step};
use orthant_checker::claim::kernel::{Aim, Atom, Fact, Function, Goal, Term};

use self::evaluate::{Ball, NoValue, Tree, Value};
use self::generate::{Dice, NAMES};
use crate::goals;
use crate::spell::Writer;

/// The statements of an ordinary run. Set `ORTHANT_FORWARD_STATEMENTS` for a longer one.
const STATEMENTS: u64 = 250;
/// The random steps that are tried on a goal, by its depth in the derivation.
const TRIES: [usize; 3] = [14, 3, 1];
/// The most points at which one goal is evaluated.
const MAX_POINTS: usize = 14;
const INTEGERS: [f64; 6] = [-2.0, -1.0, 0.0, 1.0, 2.0, 3.0];
const REALS: [f64; 9] = [-2.0, -1.0, -0.25, 0.0, 0.25, 1.0, 1.5, 2.0, 4.0];
/// The number of rules that [`rule`] names.
const RULES: usize = 26;

/// The match is exhaustive, so a new rule does not compile until it has a place in this test.
fn rule(step: &Step) -> &'static str {
    match step {
        Step::Bound => "bound",
        Step::Taylor(_) => "taylor",
        Step::Converge => "converge",
        Step::Simplify { .. } => "simplify",
        Step::Split(_) => "split",
        Step::Contradict(_) => "contradict",
        Step::Sum(_) => "sum",
        Step::Factor(_) => "factor",
        Step::Compare { .. } => "compare",
        Step::Replace { .. } => "replace",
        Step::Change { .. } => "change",
        Step::Divide { .. } => "divide",
        Step::Monotone { .. } => "monotone",
        Step::Concave { .. } => "concave",
        Step::Induct { .. } => "induct",
        Step::Name(_) => "name",
        Step::Cut { .. } => "cut",
        Step::Distribute(_) => "distribute",
        Step::Merge(_) => "merge",
        Step::Estimate { .. } => "estimate",
        Step::Binomial { .. } => "binomial",
        Step::Exponential { .. } => "exponential",
        Step::Rescale { .. } => "rescale",
        Step::Primitive { .. } => "primitive",
        Step::Gamma { .. } => "gamma",
        Step::Quadrature { .. } => "quadrature",
    }
}

#[derive(Clone, Debug)]
struct Point {
    values: Vec<Ball>,
    /// Whether the rule's argument needs the goal at this point, so that it must be defined here.
    needed: bool,
}

type Truth = Result<bool, NoValue>;

fn value(tree: &Tree, point: &[Ball]) -> Value {
    const VARIABLES: [&str; 8] = ["$0", "$1", "$2", "$3", "$4", "$5", "$6", "$7"];
    let variables = VARIABLES.into_iter().zip(point.iter().copied());
    tree.value(&mut NAMES.into_iter().zip(point.iter().copied()).chain(variables).collect())
}

fn tree(term: &Term) -> Tree {
    Tree::parse(&Writer::default().postfix(term))
}

/// `tree ≥ 0`, or `tree > 0` if `strict`.
struct Test {
    tree: Tree,
    strict: bool,
}

impl Test {
    fn of(fact: &Fact) -> Self {
        Self { tree: tree(&fact.term), strict: fact.strict }
    }

    fn stated(Comparison(left, relation, right): &Comparison) -> Self {
        let sign = if relation.starts_with('<') { " ~" } else { "" };
        Self {
            tree: Tree::parse(&format!("{left} {right} ~ +{sign}")),
            strict: relation.len() == 1,
        }
    }

    fn at(&self, point: &[Ball]) -> Truth {
        let sign = value(&self.tree, point)?.sign()?;
        Ok(if self.strict { sign.is_gt() } else { sign.is_ge() })
    }
}

/// A goal, ready to be evaluated.
struct Meaning<'a> {
    goal: &'a Goal,
    hypotheses: Vec<Test>,
    /// Each term whose range is on record, with its ends and whether it is not zero.
    ranges: Vec<(Tree, [f64; 2], bool)>,
    aim: Option<Test>,
}

impl<'a> Meaning<'a> {
    fn of(goal: &'a Goal) -> Self {
        let ranges = goal.domain.recorded_ranges().map(|(term, range)| {
            let ends = [range.interval.lo().to_f64(), range.interval.hi().to_f64()];
            (tree(&term), ends, range.nonzero)
        });
        Self {
            goal,
            hypotheses: goal.domain.hypotheses.iter().map(Test::of).collect(),
            ranges: ranges.collect(),
            aim: match &goal.aim {
                Aim::Sign(fact) => Some(Test::of(fact)),
                Aim::Convergence(_) => None,
            },
        }
    }

    /// Whether the point fits all that the goal knows of its domain.
    fn contains(&self, point: &[Ball]) -> Truth {
        let domain = &self.goal.domain;
        let whole = |(x, integer): (&Ball, &bool)| !integer || x.middle.fract() == 0.0;
        if domain.empty || !point.iter().zip(&domain.integer).all(whole) {
            return Ok(false);
        }
        for hypothesis in &self.hypotheses {
            if !hypothesis.at(point)? {
                return Ok(false);
            }
        }
        for (term, [low, high], nonzero) in &self.ranges {
            let x = value(term, point)?;
            if x.middle + x.radius < *low
                || x.middle - x.radius > *high
                || (*nonzero && x.sign()?.is_eq())
            {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn aim(&self, point: &[Ball]) -> Truth {
        self.aim.as_ref().ok_or(NoValue::Unknown)?.at(point)
    }

    /// Whether the goal is certainly no reason for a claim to fail at the point.
    fn is_harmless(&self, point: &[Ball]) -> bool {
        match self.contains(point) {
            Ok(true) => matches!(self.aim(point), Ok(true) | Err(NoValue::Undefined)),
            Ok(false) | Err(NoValue::Undefined) => true,
            Err(NoValue::Unknown) => false,
        }
    }
}

/// The point with each value of the grid for the variable x, which may be a new one.
fn moved(point: &Point, x: usize, goal: &Goal) -> Vec<Point> {
    let grid = if goal.domain.integer[x] { &INTEGERS[..] } else { &REALS };
    let at = |value: &f64| {
        let mut point = point.clone();
        point.values.resize(point.values.len().max(x + 1), Ball::exact(0.0));
        point.values[x] = Ball::exact(*value);
        point
    };
    grid.iter().map(at).collect()
}

/// The one point of the last premise that stands for `point`, unless the step moves a variable.
fn image(goal: &Goal, step: &Step, last: &Goal, point: &[Ball]) -> Option<Vec<Ball>> {
    let mut image = point.to_vec();
    match step {
        Step::Monotone { .. } | Step::Concave { .. } | Step::Induct { .. } => return None,
        Step::Change { variable, new, .. } => {
            image[*variable] = value(&Tree::parse(new), point).ok()?
        }
        Step::Divide { variable, by } => {
            image[*variable].middle = point[*variable].middle.div_euclid(f64::from(*by));
            image.push(Ball::exact(point[*variable].middle.rem_euclid(f64::from(*by))));
        }
        _ if last.domain.integer.len() == point.len() => {}
        Step::Name(atom)
        | Step::Estimate { atom, .. }
        | Step::Primitive { atom, .. }
        | Step::Quadrature { atom, .. } => {
            let named = match &goal.atoms()[*atom] {
                // The error of Stirling's formula.
                Atom::Call(Function::Factorial, n) => {
                    let text = "N factorial log N N log * ~ + N + 2 pi * N * log 2 / ~ +";
                    Tree::parse(&text.replace('N', &Writer::default().postfix(n)))
                }
                other => tree(&other.term()),
            };
            image.push(value(&named, point).ok()?);
        }
        _ => unreachable!("{step:?} adds no variable"),
    }
    Some(image)
}

struct Walk {
    dice: Dice,
    /// How often each rule was accepted.
    accepted: BTreeMap<&'static str, usize>,
    /// The statement, and the steps on the way to the present goal.
    trail: Vec<String>,
}

impl Walk {
    fn fail(&self, what: &str, point: &[Ball]) -> ! {
        let point: Vec<f64> = point.iter().map(|x| x.middle).collect();
        panic!("{what} at {point:?}, after\n{}", self.trail.join("\n"));
    }

    fn statement(&mut self, statement: &Statement) {
        let Ok(goals) = goals::open(&goals::blank(statement, None, goals::LEAST_BITS)) else {
            return;
        };
        let hypotheses: Vec<Test> = statement.hypotheses.iter().map(Test::stated).collect();
        let conclusion = Test::stated(&statement.conclusion);
        let mut points = Vec::new();
        for (n, a) in INTEGERS.into_iter().flat_map(|n| REALS.map(|a| (n, a))) {
            let values = vec![Ball::exact(n), Ball::exact(a)];
            if hypotheses.iter().all(|hypothesis| hypothesis.at(&values) == Ok(true)) {
                points.push(Point { values, needed: true });
            }
        }
        self.thin(&mut points);
        let (closed, _) = self.premises(&goals, 0, |_, _| points.clone());
        let open: Vec<Meaning> = goals[closed..].iter().map(Meaning::of).collect();
        // A rule may rely only on the goal being defined at its own points, however few they are.
        if let [_, .., comparison] = &goals[closed..] {
            let defined = |point: &&Point| conclusion.at(&point.values).is_ok();
            self.goal(comparison, points.iter().filter(defined).cloned().collect(), 0);
        }
        for Point { values, .. } in &points {
            let fails = matches!(conclusion.at(values), Ok(false) | Err(NoValue::Undefined));
            let harmless =
                |goal: &Meaning| goal.goal.domain.integer.len() == 2 && goal.is_harmless(values);
            if fails && open.iter().all(harmless) {
                self.fail("the first goals hold and the statement does not", values);
            }
        }
    }

    fn thin(&mut self, points: &mut Vec<Point>) {
        while points.len() > MAX_POINTS {
            points.swap_remove(self.dice.below(points.len()));
        }
    }

    /// Works through goals in the replay's order. Gives the number closed, and whether that is all.
    fn premises(
        &mut self,
        goals: &[Goal],
        depth: usize,
        points: impl Fn(usize, &Goal) -> Vec<Point>,
    ) -> (usize, bool) {
        for (index, goal) in goals.iter().enumerate() {
            let mut points = points(index, goal);
            for x in points.first().map_or(0, |point| point.values.len())..goal.domain.integer.len()
            {
                points = points.iter().flat_map(|point| moved(point, x, goal)).collect();
            }
            if !self.goal(goal, points, depth) {
                return (index, false);
            }
        }
        (goals.len(), true)
    }

    /// Tries random steps on the goal, and tells whether the checker accepts a whole derivation.
    fn goal(&mut self, goal: &Goal, mut points: Vec<Point>, depth: usize) -> bool {
        let meaning = Meaning::of(goal);
        points.retain(|point| meaning.contains(&point.values) == Ok(true));
        self.thin(&mut points);
        let mut counterexamples = Vec::new();
        for point in &points {
            match meaning.aim(&point.values) {
                Err(NoValue::Undefined) if point.needed => {
                    self.fail("a goal is undefined", &point.values)
                }
                Ok(false) => counterexamples.push(point.values.clone()),
                _ => {}
            }
        }
        let mut steps = vec![Step::Bound, Step::Converge];
        steps.extend((0..TRIES.get(depth).copied().unwrap_or(0)).map(|_| self.dice.step(goal)));
        let mut closed = false;
        for step in &steps {
            let Ok(premises) = goal.apply(step) else { continue };
            *self.accepted.entry(rule(step)).or_default() += 1;
            self.trail.push(format!("{step:?}"));
            closed |= self.step(goal, step, &premises, &points, &counterexamples, depth);
            self.trail.pop();
            if closed && depth > 0 {
                break;
            }
        }
        closed
    }

    fn step(
        &mut self,
        goal: &Goal,
        step: &Step,
        premises: &[Goal],
        points: &[Point],
        counterexamples: &[Vec<Ball>],
        depth: usize,
    ) -> bool {
        let carried = |index: usize, premise: &Goal| match step {
            Step::Monotone { variable, .. }
            | Step::Concave { variable, .. }
            | Step::Induct { variable, .. } => {
                // The grid goes past the points that the variable passes on its way to the end.
                let needed = !matches!(step, Step::Induct { .. }) || index + 1 < premises.len();
                let grid = points.iter().flat_map(|point| moved(point, *variable, premise));
                grid.map(|point| Point { needed: point.needed && needed, ..point }).collect()
            }
            _ if index + 1 < premises.len() => points.to_vec(),
            _ => {
                let image = |point: &Point| {
                    Some(Point { values: image(goal, step, premise, &point.values)?, ..*point })
                };
                points.iter().filter_map(image).collect()
            }
        };
        let (closed, all_closed) = self.premises(premises, depth + 1, carried);
        let open: Vec<Meaning> = premises[closed..].iter().map(Meaning::of).collect();
        for point in counterexamples {
            let Some((last, others)) = open.split_last() else {
                self.fail("the checker closes a false goal", point);
            };
            let harmless = |other: &Meaning| {
                other.goal.domain.integer.len() == point.len() && other.is_harmless(point)
            };
            let image = image(goal, step, last.goal, point);
            if image.is_some_and(|image| last.is_harmless(&image)) && others.iter().all(harmless) {
                self.fail("the premises hold and the goal does not", point);
            }
        }
        all_closed
    }
}

#[test]
fn whatever_the_checker_accepts_is_true() {
    let count =
        std::env::var("ORTHANT_FORWARD_STATEMENTS").map_or(STATEMENTS, |n| n.parse().unwrap());
    let mut accepted = BTreeMap::new();
    for seed in 0..count {
        let mut dice = Dice::new(seed);
        let statement = dice.statement();
        let trail = vec![format!("seed {seed}: {}", serde_json::to_string(&statement).unwrap())];
        let mut walk = Walk { dice, accepted, trail };
        walk.statement(&statement);
        accepted = walk.accepted;
    }
    println!("{accepted:?}");
    assert_eq!(accepted.len(), RULES, "a rule was never accepted: {accepted:?}");
}
