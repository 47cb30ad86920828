//! What `audit` shows: text, JSON, the errata and the HTML page.

mod errata;
mod evidence;
mod graph;
mod json;
mod page;
mod tally;
mod text;
mod wording;

pub use errata::errata;
pub use json::Entry;
pub use page::page;
pub use text::{Explanation, Summary};
