//! The page that draws a fitted density over its data.

use serde_json::json;

use super::FitReport;
use super::figures::{self, Figure};
use crate::report::family::significant;
use crate::report::html;
use orthant_family::{Coverage, some_rows};
use orthant_io::table::{Table, TableError};
use orthant_numeric::budget::Budget;

/// Enough rows for a smooth histogram.
const MOST_ROWS: usize = 20_000;
/// These fix each point of a curve to a few percent.
const DRAWS: usize = 50_000;
/// The columns that are drawn alone, and in pairs.
const MOST_COLUMNS: usize = 12;
const MOST_PAIRED_COLUMNS: usize = 4;

/// The HTML report of an estimate from `table`.
pub fn page(report: &FitReport, table: &Table, budget: &Budget) -> Result<String, TableError> {
    let fit = &report.fit;
    let n = fit.family.vars();
    let columns = n.min(MOST_COLUMNS);
    let name = |var: usize| {
        report.columns[var]
            .name
            .clone()
            .unwrap_or_else(|| format!("column {}", report.columns[var].number))
    };
    let rows = some_rows(table, MOST_ROWS, 1, budget)?.concat();
    let data = |var| figures::column(&rows, n, var);
    let draws = fit.model.sample(DRAWS, 1, budget);
    let mut figures: Vec<Figure> = Vec::new();
    if let Ok(draws) = &draws {
        let drawn = |var| figures::column(draws, n, var);
        for second in 1..n.min(MOST_PAIRED_COLUMNS) {
            for first in 0..second {
                let pair = [first, second];
                figures.push(figures::pair(pair.map(name), pair.map(data), pair.map(drawn)));
            }
        }
        figures
            .extend((0..columns).map(|var| figures::marginal(name(var), &data(var), &drawn(var))));
    } else {
        let means: Vec<_> =
            (0..n).map(|var| data(var).iter().sum::<f64>() / (rows.len() / n) as f64).collect();
        for var in 0..columns {
            let log_density = |x| {
                fit.model
                    .unnormalized_log_density(&[&means[..var], &[x], &means[var + 1..]].concat())
            };
            figures.push(figures::slice(name(var), &data(var), log_density));
        }
    }
    let (class, text) = match &fit.coverage {
        Coverage::Fits => ("good", "The fitted density lies where the data is.".into()),
        Coverage::Misses(miss) => {
            ("bad", format!("Do not use this fit, since {miss}. Try --degree auto."))
        }
        Coverage::Unknown => {
            ("open", "It is not known whether the fitted density lies where the data is.".into())
        }
    };
    let row = |j: usize| {
        let error = fit.std_error.as_ref().map(|errors| significant(errors[j], 3));
        [fit.statistics[j].to_string(), significant(fit.theta[j], 8), error.unwrap_or_default()]
    };
    let data = json!({
        "verdict": { "class": class, "text": text },
        "summary": report.summary(),
        "choices": report.choices(),
        "notes": table.notes(),
        "dropped": fit.dropped,
        "variables": report.variables(),
        "obstacle": draws.err().map(|error| error.to_string()),
        "draws": DRAWS,
        "figures": figures,
        "shown_rows": rows.len() / n,
        "samples": fit.samples,
        "columns": columns,
        "n": n,
        "degree": fit.family.degree(),
        "rows": (0..fit.theta.len()).map(row).collect::<Vec<_>>(),
    });
    Ok(html::page("A fitted density", include_str!("page.html"), &data))
}
