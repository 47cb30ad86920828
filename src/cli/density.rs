//! The options that give a density by its energy, in place of a formula.

use std::path::{Path, PathBuf};

use anyhow::Context as _;

use super::formulas::{FormulaOptions, Loaded};
use crate::report::subject::{Described, Energy, Subject};
use orthant_expr::{memory_to_read, parse_polynomial};
use orthant_io::input;
use orthant_numeric::budget::Budget;
use orthant_partition::Target;

/// About a million terms, whose tables would already take gigabytes.
const MOST_BYTES: usize = 1 << 25;

#[derive(clap::Args)]
#[group(id = "any_energy", multiple = false, conflicts_with_all = FormulaOptions::IDS)]
pub struct EnergyOptions {
    /// Instead of a formula, the density exp(−POLY) in x1, x2, …
    #[arg(long, value_name = "POLY", allow_hyphen_values = true)]
    energy: Option<String>,
    /// The same, from a file, or - for standard input
    #[arg(long, value_name = "FILE")]
    energy_file: Option<PathBuf>,
}

impl EnergyOptions {
    pub fn is_given(&self) -> bool {
        self.energy.is_some() || self.energy_file.is_some()
    }

    /// The density of the energy, if one was given.
    pub fn target(&self, budget: &Budget) -> anyhow::Result<Option<(Target, Energy)>> {
        let parse = |text: &str| {
            budget.check_memory(memory_to_read(text))?;
            anyhow::Ok(Target::from_energy(parse_polynomial(text)?)?)
        };
        let target = match (&self.energy, &self.energy_file) {
            (Some(text), _) => parse(text).context("--energy")?,
            (_, Some(path)) => {
                let text = input::read_text(path, MOST_BYTES, budget).map_err(anyhow::Error::from);
                text.and_then(|text| parse(&text)).with_context(|| input::name(path))?
            }
            (None, None) => return Ok(None),
        };
        let energy = Energy {
            energy: self.energy.clone(),
            file: self.energy_file.as_deref().map(input::name),
            n: target.dim(),
        };
        Ok(Some((target, energy)))
    }

    /// The density of the energy, or else of the formula in `file`.
    pub fn or_formula(
        &self,
        file: Option<&Path>,
        formulas: &FormulaOptions,
        budget: &Budget,
    ) -> anyhow::Result<(Target, Described)> {
        if let Some((target, energy)) = self.target(budget)? {
            return Ok((target, Described::Energy(energy)));
        }
        let Loaded { file, formula, .. } =
            formulas.load(file.context("give a formula, or --energy")?, budget)?;
        let setting = formulas.setting(&formula)?;
        let subject = Subject::new(&file, &formula, &setting);
        Ok((Target::from_formula(formula, &setting), Described::Formula(subject)))
    }
}
