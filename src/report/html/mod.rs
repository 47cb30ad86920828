//! The frame of every HTML report: one page with its own style and script, which needs no network.
//!
//! A report is a [minijinja] template for the page's body. Whatever it prints is escaped, except
//! through `|safe`, which is for markup that was built from escaped text.

use minijinja::{AutoEscape, Environment, UndefinedBehavior, Value, context};
use serde::Serialize;

/// The whole page, with `template` filled from `data` under the heading `title`.
///
/// # Panics
/// If the template is faulty, or names a field that `data` lacks.
pub fn page(title: &str, template: &str, data: &impl Serialize) -> String {
    let mut environment = Environment::new();
    environment.set_auto_escape_callback(|_| AutoEscape::Html);
    environment.set_undefined_behavior(UndefinedBehavior::SemiStrict);
    let render = |template, data: Value| {
        environment.render_str(template, data).unwrap_or_else(|error| panic!("{error:#}"))
    };
    let body = render(template, Value::from(minijinja::value::Serde(data)));
    let frame = context! {
        title,
        body,
        style => include_str!("style.css"),
        script => include_str!("sort.js"),
        version => env!("CARGO_PKG_VERSION"),
    };
    render(include_str!("frame.html"), frame)
}

#[cfg(test)]
mod tests {
    #[test]
    fn titles_and_data_stay_text() {
        let data = serde_json::json!({"name": "\"><img src=x>{{ 7 * 7 }}"});
        let page = super::page("<b>", r#"<p title="{{ name }}">{{ name }}</p>"#, &data);
        assert!(!page.contains("<b>") && !page.contains("<img") && !page.contains("\"\">"));
        assert!(page.contains("&lt;img src=x&gt;{{ 7 * 7 }}</p>"));
    }
}
