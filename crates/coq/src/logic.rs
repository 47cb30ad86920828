//! From a theorem to the statements of its certificates.
//!
//! A certificate has no connective, no `exists` and no derived function. So each one is proved on its
//! own, and Coq finds the way from them to the claim.

use orthant_checker::certificate::claim as format;
use orthant_expr::Claim;

use crate::NoScript;
use crate::definitions::in_own_words;
use crate::opening::{as_claim, case};
use crate::print::Names;
use crate::proof::{Proof, Written};
use crate::statement::Verdict;

impl Proof {
    /// Proves Coq's goal, which is the claim or its negation.
    pub fn theorem(
        &mut self,
        names: &Names,
        claim: &Claim,
        verdict: Verdict,
        functions: &[String],
        certificates: &[&format::Claim],
    ) -> Written {
        let (is_true, witness) = match verdict {
            Verdict::True { witness } => (true, witness),
            Verdict::False => (false, &[][..]),
        };
        let stated = |certificate| {
            let case = in_own_words(claim, witness, certificate)?;
            Ok(names.claim(&as_claim(case)).join(" "))
        };
        let statements = certificates.iter().copied().map(stated).collect::<Written<Vec<_>>>()?;
        if statements == [names.claim(claim).join(" ")] {
            return self.case(names, &statements[0], functions, certificates[0]);
        }
        if !is_true && !claim.unknowns.is_empty() {
            return Err(NoScript::RefutedExists);
        }
        self.imports.insert("Logic");
        let mut cases = Vec::new();
        for (statement, certificate) in statements.iter().zip(certificates) {
            let name = self.fresh();
            let not = if is_true { "" } else { "~ " };
            self.say(format!("assert ({name} : {not}({statement}))"));
            self.braces(|proof| proof.case(names, statement, functions, certificate))?;
            cases.push(name);
        }
        for function in functions.iter().rev() {
            self.say(format!("unfold {function} in *"));
        }
        let mut names = names.clone();
        for (_, value) in witness {
            self.say(format!("exists {}", names.argument(value)));
        }
        let variables: Vec<_> =
            claim.binders.iter().map(|own| names.bind(&own.name, &own.name)).collect();
        let variables = variables.join(" ");
        if !is_true {
            let claim = self.fresh();
            self.say(format!("intros {claim}; apply {}; clear {}", cases[0], cases[0]));
            cases = vec![claim];
        }
        if !variables.is_empty() {
            self.say("repeat (refine (conj _ _); [by_logic|])");
            self.say(format!("intros {variables}"));
        }
        let general = certificates.iter().map(|own| !own.statement.variables.is_empty());
        for (name, _) in cases.iter().zip(general).filter(|(_, is_general)| *is_general) {
            self.say(format!("specialize ({name} {variables})"));
        }
        self.say("by_logic");
        Ok(())
    }

    /// Proves Coq's goal, which is `statement` or its negation. The certificate says the same in primitives.
    fn case(
        &mut self,
        names: &Names,
        statement: &str,
        functions: &[String],
        certificate: &format::Claim,
    ) -> Written {
        let in_primitives = names.claim(&as_claim(case(&certificate.statement)?)).join(" ");
        if in_primitives != statement {
            self.imports.insert("Definitions");
            let name = self.fresh();
            let (not, contradict) = match certificate.witness {
                Some(_) => ("~ ", format!("contradict {name}; ")),
                None => ("", String::new()),
            };
            let unfold: String =
                functions.iter().rev().map(|own| format!("unfold {own}; ")).collect();
            self.say(format!("enough ({name} : {not}({in_primitives}))"));
            self.close(&format!("{unfold}{contradict}by_definitions {name}"));
        }
        self.certificate(names, certificate)
    }
}
