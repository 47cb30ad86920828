//! What to write in place of something that the language does not have.

pub(super) const ASYMPTOTIC: &[&str] = &["large", "sufficiently", "some", "small"];
pub(super) const EVENTUALLY: &str =
    "start the claim with `exists int N: forall int n >= N:` or `exists real C:`";

const HINTS: [(&[&str], &str); 14] = [
    (ASYMPTOTIC, EVENTUALLY),
    (
        &["O", "\\mathcal", "\\lesssim", "\\gtrsim", "≲", "≳", "\\ll", "\\gg", "≪", "≫"],
        "name the constant, as in `exists real C: forall …: f <= C*g`",
    ),
    (&["≈", "~", "\\approx", "\\sim", "\\simeq"], "state the error, as in `abs(a - b) <= 0.01`"),
    (&["±", "\\pm", "\\mp"], "state both signs, joined by `and`"),
    (&["…"], "write `sum(k, from, to, term)` or `prod(k, from, to, factor)`"),
    (&["not", "¬", "\\neg", "\\lnot"], "write the opposite comparison"),
    (&["lg"], "write `log2` or `log10`"),
    (&["pow"], "write `a^b`"),
    (&["C", "choose", "comb"], "a binomial coefficient is `binom(n, k)`"),
    (&["%", "mod", "\\bmod", "\\pmod"], "write `a - b*floor(a/b)`"),
    (&["\\sup", "\\inf", "sup"], "bound the expression for all values, with `forall`"),
    (&["\\lim", "lim", "\\to"], "state the limit with `exists int N: forall int n >= N:`"),
    (&["exists"], "`exists` can only come first in a claim"),
    (&["\\over"], "write `\\frac{a}{b}`"),
];

pub(super) fn about(token: &str) -> Option<&'static str> {
    HINTS.iter().find(|(tokens, _)| tokens.contains(&token)).map(|(_, hint)| *hint)
}
