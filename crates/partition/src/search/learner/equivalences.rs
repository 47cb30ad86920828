//! Literals that binary clauses make equivalent.

use crate::search::problem::Problem;
use orthant_cnf::Lit;

/// For each literal, the least one in its strongly connected component of implications. A literal
/// that is equivalent to its own negation stands for itself, and propagation finds the conflict.
pub fn representatives(problem: &Problem) -> Vec<Lit> {
    let implied = |lit: Lit| {
        let clauses = problem.occurrences(!lit).iter().map(|occurrence| occurrence.others);
        clauses.filter(|&[b, c]| b != problem.padding() && c == problem.padding()).map(|[b, _]| b)
    };
    let mut representatives: Vec<_> = (0..2 * problem.variables).map(Lit::from_index).collect();

    // Kosaraju's two passes. The reversed graph is the same one on the negated literals.
    let (mut finished, mut is_waiting) = (Vec::new(), vec![false; representatives.len()]);
    let mut path = Vec::new();
    for &start in &representatives {
        let mut next = Some(start);
        loop {
            if let Some(lit) = next.filter(|lit| !is_waiting[lit.index()]) {
                is_waiting[lit.index()] = true;
                path.push((lit, implied(lit)));
            }
            let Some((lit, successors)) = path.last_mut() else { break };
            next = successors.next();
            if next.is_none() {
                finished.push(*lit);
                path.pop();
            }
        }
    }
    let mut members = Vec::new();
    for &start in finished.iter().rev() {
        let mut claim = |lit: &Lit| std::mem::take(&mut is_waiting[lit.index()]);
        members.clear();
        members.extend(Some(start).filter(&mut claim));
        let mut next = 0;
        while let Some(&lit) = members.get(next) {
            next += 1;
            members.extend(implied(!lit).map(|other| !other).filter(&mut claim));
        }
        if let Some(&least) = members.iter().min().filter(|&&least| !members.contains(&!least)) {
            members.iter().for_each(|lit| representatives[lit.index()] = least);
        }
    }
    representatives
}
