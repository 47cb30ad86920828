//! Replaces the 3-CNF form by simpler clauses, for a count of its models.
//!
//! A certificate gives clauses S and a list of gates. The checker writes each gate's clauses itself.
//!
//! | Premise | What it gives |
//! |---|---|
//! | No gate's output is in S, in an earlier gate, or among its own inputs | Evaluating the gates in order extends an assignment of the other variables in exactly one way. |
//! | S and the gates follow from the form by unit propagation | Every model of the form is such an extension of a model of S. |
//! | The form follows from S and the gates likewise | Every such extension is a model of the form. |
//!
//! So the form has as many models as S has on the variables that are not outputs.

use super::Fault;
use super::form::{Form, Lit};
use super::learnt;
use crate::certificate::orthants::{Gate, Simplification};
use crate::invalid::require;
use crate::{Context, Interrupt, Invalid};

/// The clauses S. Over all variables that occur, they have 2^gates models for each of the form's.
pub fn replay(
    form: &Form,
    given: &Simplification,
    interrupt: &Interrupt,
) -> Result<Vec<Vec<Lit>>, Invalid> {
    let simpler = given.clauses.iter().map(|numbers| proper_clause(form, numbers));
    let simpler: Vec<_> = simpler.collect::<Result<_, _>>()?;
    let mut is_mentioned = vec![false; form.occurring()];
    simpler.iter().flatten().for_each(|lit| is_mentioned[lit.var()] = true);

    let mut with_gates = simpler.clone();
    for gate in &given.gates {
        let (number, inputs) = match gate {
            Gate::And(output, inputs) => (*output, literals(form, inputs)?),
            Gate::Ite(output, inputs) => (*output, literals(form, inputs)?),
        };
        let output = form.literal(number.into())?;
        inputs.iter().for_each(|lit| is_mentioned[lit.var()] = true);
        require(!is_mentioned[output.var()], Fault::OutputNotNew(number))?;
        is_mentioned[output.var()] = true;
        with_gates.extend(match gate {
            Gate::And(..) => and(output, &inputs),
            Gate::Ite(..) => if_then_else(output, [inputs[0], inputs[1], inputs[2]]),
        });
    }

    learnt::entail(form, &form.clauses, &given.forward, &with_gates, interrupt).at(|| "forward")?;
    learnt::entail(form, &with_gates, &given.backward, &form.clauses, interrupt)
        .at(|| "backward")?;
    Ok(simpler)
}

fn literals(form: &Form, numbers: &[i32]) -> Result<Vec<Lit>, Fault> {
    numbers.iter().map(|&number| form.literal(number.into())).collect()
}

/// A clause that is not empty and holds no variable twice, as a count needs.
fn proper_clause(form: &Form, numbers: &[i32]) -> Result<Vec<Lit>, Fault> {
    let mut clause = literals(form, numbers)?;
    clause.sort_unstable();
    let is_distinct = clause.windows(2).all(|pair| pair[0].var() != pair[1].var());
    require(is_distinct && !clause.is_empty(), Fault::ImproperClause)?;
    Ok(clause)
}

/// The output implies each input, and all inputs together imply the output.
fn and(output: Lit, inputs: &[Lit]) -> Vec<Vec<Lit>> {
    let mut clauses: Vec<_> = inputs.iter().map(|&input| vec![!output, input]).collect();
    clauses.push(inputs.iter().map(|&input| !input).chain([output]).collect());
    clauses
}

/// Under the condition the output equals `then`, and without it `otherwise`.
fn if_then_else(output: Lit, [condition, then, otherwise]: [Lit; 3]) -> Vec<Vec<Lit>> {
    vec![
        vec![!condition, !output, then],
        vec![!condition, output, !then],
        vec![condition, !output, otherwise],
        vec![condition, output, !otherwise],
    ]
}
