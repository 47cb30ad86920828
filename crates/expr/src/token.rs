//! Cuts a text into words, numbers and symbols, each in its usual spelling.

use std::borrow::Cow;
use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    /// Letters and digits. In LaTeX, it may be a product of its letters.
    Word,
    /// A word that is never taken apart, from a command such as `\delta` or `\text{for}`.
    Whole,
    /// A word that names a function even where a variable has that name, such as `\sin`.
    Operator,
    Number,
    Symbol,
    End,
}

#[derive(Clone, Debug)]
pub(crate) struct Token<'a> {
    pub kind: Kind,
    pub text: Cow<'a, str>,
    pub place: Range<usize>,
    /// Whether a new line, a `$`, a `&` or a wide space comes before it. No product runs across these.
    pub after_break: bool,
}

impl Token<'_> {
    pub fn is_word(&self) -> bool {
        matches!(self.kind, Kind::Word | Kind::Whole | Kind::Operator)
    }

    /// By how much it changes the depth of brackets. Those of a half-open range need not match.
    pub fn nesting(&self) -> isize {
        match &*self.text {
            "(" | "[" | "{" => 1,
            ")" | "]" | "}" => -1,
            _ => 0,
        }
    }
}

/// Each usual spelling, and the others that stand for it. Of two that start alike, the longer is first.
const SYMBOLS: [(&str, &[&str]); 33] = [
    ("<=>", &["<=>", "⇔", "⟺", "\\iff", "\\Leftrightarrow", "\\Longleftrightarrow"]),
    ("=>", &["==>", "=>", "->", "⇒", "⟹", "→", "\\implies", "\\Rightarrow", "\\Longrightarrow"]),
    ("<=", &["<=", "≤", "⩽", "≦", "\\le", "\\leq", "\\leqslant", "\\leqq"]),
    (">=", &[">=", "≥", "⩾", "≧", "\\ge", "\\geq", "\\geqslant", "\\geqq"]),
    ("==", &["=="]),
    ("!=", &["!=", "≠", "\\ne", "\\neq", "\\not="]),
    ("<", &["\\lt"]),
    (">", &["\\gt"]),
    ("^", &["**"]),
    ("-", &["−", "–"]),
    ("*", &["×", "·", "⋅", "∗", "\\cdot", "\\times", "\\ast"]),
    ("/", &["÷", "⁄", "∕", "\\div"]),
    (":", &["\\colon", "s.t."]),
    ("{", &["\\{", "\\lbrace"]),
    ("}", &["\\}", "\\rbrace"]),
    ("\\lvert", &["\\left|", "\\left\\vert", "\\bigl|", "\\Bigl|", "\\biggl|", "\\Biggl|"]),
    ("\\rvert", &["\\right|", "\\right\\vert", "\\bigr|", "\\Bigr|", "\\biggr|", "\\Biggr|"]),
    ("|", &["\\vert", "∣"]),
    ("⌊", &["\\lfloor"]),
    ("⌋", &["\\rfloor"]),
    ("⌈", &["\\lceil"]),
    ("⌉", &["\\rceil"]),
    ("…", &["...", "\\dots", "\\ldots", "\\cdots"]),
    ("√", &["\\sqrt"]),
    ("∑", &["\\sum"]),
    ("∏", &["\\prod"]),
    ("∫", &["\\int"]),
    ("\\frac", &["\\dfrac", "\\tfrac", "\\nicefrac"]),
    ("\\binom", &["\\dbinom", "\\tbinom"]),
    ("in", &["∈", "\\in"]),
    ("and", &["∧", "&&", "\\land", "\\wedge"]),
    ("or", &["∨", "\\lor", "\\vee"]),
    ("inf", &["∞", "\\infty"]),
];
/// The same for the quantifiers.
const QUANTIFIERS: [(&str, &[&str]); 2] =
    [("forall", &["∀", "\\forall"]), ("exists", &["∃", "\\exists"])];

/// What sets two pieces of mathematics apart.
const BREAKS: [&str; 10] =
    ["\n", "$", "&", "\\(", "\\)", "\\[", "\\]", "\\\\", "\\quad", "\\qquad"];
/// What only changes how LaTeX looks.
const LAYOUT: &str = "\\, \\; \\: \\! \\left \\right \\big \\Big \\bigg \\Bigg \\bigl \\bigr \\Bigl \
    \\Bigr \\biggl \\biggr \\Biggl \\Biggr \\displaystyle \\textstyle \\limits \\nolimits \\nonumber \\notag";
/// Commands whose argument is no part of the claim.
const ANNOTATIONS: [&str; 4] = ["\\begin", "\\end", "\\label", "\\tag"];
/// Commands whose argument is made of whole words.
const FONTS: [&str; 6] = ["\\text", "\\textrm", "\\textit", "\\mbox", "\\mathrm", "\\mathbb"];
const OPERATOR_NAME: &str = "\\operatorname";
const OPERATORS: &str =
    "exp log ln min max sin cos tan arcsin arccos arctan sinh cosh tanh erf erfc";
const GREEK: &str = "alpha beta gamma delta epsilon varepsilon eps zeta eta theta vartheta iota kappa \
    lambda mu nu xi pi rho varrho sigma tau upsilon phi varphi chi psi omega ell Gamma Delta Theta Lambda \
    Xi Pi Sigma Upsilon Phi Psi Omega";
const SUPERSCRIPTS: [char; 10] = ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'];

fn lists(list: &str, word: &str) -> bool {
    list.split(' ').any(|own| own == word)
}

/// The tokens of a part of a text, past spaces and comments.
pub(crate) struct Lexer<'a> {
    text: &'a str,
    unread: Range<usize>,
    /// The kind of words inside the braces of a font's command.
    font: Option<Kind>,
    /// Whether `_` starts a script here, and not a name.
    takes_script: bool,
    /// Whether the last token was the `^` that stands for raised digits.
    raised: bool,
    /// Whether the text has shown itself to be LaTeX.
    pub is_latex: bool,
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a str, part: Range<usize>) -> Self {
        Self { text, unread: part, font: None, takes_script: false, raised: false, is_latex: false }
    }

    /// The next token, which is of the kind `End` from the end on.
    pub fn token(&mut self) -> Token<'a> {
        let last_end = self.unread.start;
        let after_break = self.skip();
        let start = self.unread.start;
        let Some(head) = self.rest().chars().next() else {
            self.unread = last_end..last_end;
            return Token {
                kind: Kind::End,
                text: "".into(),
                place: last_end..last_end,
                after_break,
            };
        };
        let (kind, text) = self.read(head);
        self.takes_script = kind == Kind::Operator
            || ["∑", "∏", "∫"].contains(&&*text)
            || (self.font.is_some() && kind == Kind::Whole);
        Token { kind, text, place: start..self.unread.start, after_break }
    }

    fn rest(&self) -> &'a str {
        &self.text[self.unread.clone()]
    }

    fn take(&mut self, length: usize) -> &'a str {
        let taken = &self.rest()[..length];
        self.unread.start += length;
        self.is_latex |= taken.starts_with(['\\', '$']) && !taken.starts_with(OPERATOR_NAME);
        taken
    }

    /// The next command, or else the next character.
    fn unit(&self) -> &'a str {
        let rest = self.rest();
        let first = |text: &str| text.chars().next().map_or(0, char::len_utf8);
        let Some(name) = rest.strip_prefix('\\') else { return &rest[..first(rest)] };
        &rest[..1 + span(name, |c| c.is_ascii_alphabetic()).max(first(name))]
    }

    /// The usual spelling of the symbol that comes next, and the length of the one typed.
    fn symbol(&self) -> Option<(&'static str, usize)> {
        let rest = self.rest();
        let is_next = |typed: &&&str| {
            let is_letter = |c: char| c.is_ascii_alphabetic();
            rest.strip_prefix(**typed)
                .is_some_and(|after| !(typed.ends_with(is_letter) && after.starts_with(is_letter)))
        };
        let mut table = SYMBOLS.iter().chain(&QUANTIFIERS);
        table.find_map(|(usual, typed)| Some((*usual, typed.iter().find(is_next)?.len())))
    }

    /// Passes what means nothing, and tells whether there was a break in it.
    fn skip(&mut self) -> bool {
        let mut has_break = false;
        loop {
            let unit = self.unit();
            let after = &self.rest()[unit.len()..];
            let opens = after.starts_with('{');
            let length = match unit {
                "" => return has_break,
                "#" => span(self.rest(), |c| c != '\n'),
                "&" if self.symbol().is_some() => return has_break,
                "~" if self.is_tie(after) => 1,
                _ if BREAKS.contains(&unit) => {
                    has_break = true;
                    unit.len()
                }
                _ if unit.trim_start_matches('\\').chars().all(is_blank) && unit != "\\" => {
                    unit.len()
                }
                "}" if self.font.take().is_some() => 1,
                _ if !unit.starts_with('\\') || self.symbol().is_some() => {
                    return has_break;
                }
                _ if lists(LAYOUT, unit) => unit.len(),
                _ if opens && ANNOTATIONS.contains(&unit) => {
                    unit.len() + after.find('}').map_or(0, |place| place + 1)
                }
                _ if opens && (FONTS.contains(&unit) || unit == OPERATOR_NAME) => {
                    let is_operator = unit == OPERATOR_NAME;
                    self.font = Some(if is_operator { Kind::Operator } else { Kind::Whole });
                    unit.len() + 1
                }
                _ => return has_break,
            };
            self.take(length);
        }
    }

    /// Whether a `~` before `after` is LaTeX's space, and does not mean "about" as in `~=`.
    fn is_tie(&self, after: &str) -> bool {
        let is_about = after.starts_with('=') && !after.starts_with("=~");
        (self.is_latex || after.starts_with('\\')) && !is_about
    }

    fn read(&mut self, head: char) -> (Kind, Cow<'a, str>) {
        let rest = self.rest();
        if SUPERSCRIPTS.contains(&head) || head == '⁻' {
            return self.superscript(head);
        }
        if let Some((usual, length)) = self.symbol() {
            self.take(length);
            let is_word = usual.starts_with(char::is_alphabetic);
            return (if is_word { Kind::Whole } else { Kind::Symbol }, usual.into());
        }
        if rest.strip_prefix('.').unwrap_or(rest).starts_with(|c: char| c.is_ascii_digit()) {
            return (Kind::Number, self.take(number_length(rest)).into());
        }
        if head.is_alphabetic() || (head == '_' && !self.takes_script) {
            let word =
                self.take(span(rest, |c| c.is_alphabetic() || c.is_ascii_digit() || c == '_'));
            let name = self.decorated(if word == "π" { "pi" } else { word });
            return (self.font.unwrap_or(Kind::Word), name);
        }
        let unit = self.take(self.unit().len());
        match unit.strip_prefix('\\') {
            Some(name) if lists(OPERATORS, name) => (Kind::Operator, name.into()),
            Some(name) if lists(GREEK, name) => (Kind::Whole, self.decorated(name)),
            _ => (Kind::Symbol, unit.into()),
        }
    }

    /// Raised digits are a `^` of no length, and then a number.
    fn superscript(&mut self, head: char) -> (Kind, Cow<'a, str>) {
        if !std::mem::replace(&mut self.raised, true) {
            return (Kind::Symbol, "^".into());
        }
        if head == '⁻' {
            self.take(head.len_utf8());
            return (Kind::Symbol, "-".into());
        }
        self.raised = false;
        let digit = |c| SUPERSCRIPTS.iter().position(|own| *own == c).map(|k| k.to_string());
        let digits = self.take(span(self.rest(), |c| SUPERSCRIPTS.contains(&c)));
        (Kind::Number, digits.chars().filter_map(digit).collect::<String>().into())
    }

    /// `name` with the subscript and the primes that follow: `x_{12}` is the name `x_12`.
    fn decorated(&mut self, name: &'a str) -> Cow<'a, str> {
        let mut name = Cow::from(name);
        let is_plain = |c: char| c.is_alphabetic() || c.is_ascii_digit();
        if let Some(script) = self.rest().strip_prefix('_') {
            let letter = script.chars().next().filter(|c| is_plain(*c));
            *name.to_mut() += self.take(1 + letter.map_or(0, char::len_utf8));
        }
        if name.ends_with('_')
            && let Some(inside) = self.rest().strip_prefix('{')
            && let length @ 1.. = span(inside, is_plain)
            && inside[length..].starts_with('}')
        {
            self.take(length + 2);
            *name.to_mut() += &inside[..length];
        }
        while let prime @ ("'" | "′" | "’") = self.unit() {
            self.take(prime.len());
            name.to_mut().push('\'');
        }
        name
    }
}

/// A space, or one of the invisible marks that come with pasted text.
fn is_blank(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{200b}' | '\u{2060}' | '\u{2061}' | '\u{feff}')
}

/// The first token of `text[part]`.
pub(crate) fn first(text: &str, part: Range<usize>) -> Token<'_> {
    Lexer::new(text, part).token()
}

/// The length of the longest prefix whose characters are all `wanted`.
pub(crate) fn span(text: &str, wanted: impl Fn(char) -> bool) -> usize {
    text.len() - text.trim_start_matches(wanted).len()
}

fn number_length(text: &str) -> usize {
    let mantissa = span(text, |c| c.is_ascii_digit() || c == '.');
    let Some(signed) = text[mantissa..].strip_prefix(['e', 'E']) else { return mantissa };
    let exponent = signed.strip_prefix(['+', '-']).unwrap_or(signed);
    match span(exponent, |c| c.is_ascii_digit()) {
        0 => mantissa,
        digits => text.len() - exponent.len() + digits,
    }
}

/// About how many bytes it takes to read `text` as claims, before definitions are expanded.
pub fn memory_to_read(text: &str) -> usize {
    // A token while its claim is read, and the node of the tree that it becomes.
    const BYTES_PER_TOKEN: usize = size_of::<Token>() + size_of::<crate::syntax::Expr>();
    let mut lexer = Lexer::new(text, 0..text.len());
    let tokens =
        std::iter::repeat_with(|| lexer.token()).take_while(|token| token.kind != Kind::End);
    text.len() + tokens.count() * BYTES_PER_TOKEN
}
