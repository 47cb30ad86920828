//! The table of functions.

/// A built-in function. All but [`Function::Derived`] are primitives of the certificate checker.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Function {
    Exp,
    Log,
    Sqrt,
    Abs,
    Min,
    Max,
    Floor,
    Ceil,
    Binom,
    Factorial,
    Sin,
    Cos,
    Atan,
    /// A function that is defined by a formula in the others.
    Derived(Derived),
}

/// What defines a [`Derived`] function.
pub(crate) struct Row {
    pub name: &'static str,
    pub parameters: &'static [&'static str],
    /// It has the function's value, and is defined exactly where the function is.
    pub formula: &'static str,
    /// A formula that is often easier to reason with, and has the function's value wherever it is defined itself.
    pub interior: Option<&'static str>,
}

/// Makes the enum, the list of its members and their rows from one table, so that none can be left out.
macro_rules! derived {
    ($($(#[$note:meta])* $variant:ident: $name:ident($($parameter:ident),+) = $formula:literal
        $(, inside $interior:literal)?;)+) => {
        /// A function that is defined by a formula.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Derived {
            $($(#[$note])* $variant,)+
        }

        impl Derived {
            /// In the order of the discriminants.
            pub(crate) const ALL: &[Self] = &[$(Self::$variant),+];

            pub(crate) fn row(self) -> Row {
                match self {
                    $(Self::$variant => Row {
                        name: stringify!($name),
                        parameters: &[$(stringify!($parameter)),+],
                        formula: $formula,
                        interior: [$($interior)?].first().copied(),
                    },)+
                }
            }
        }
    };
}

derived! {
    LogBase: log(x, base) = "log(x)/log(base)";
    Log2: log2(x) = "log(x)/log(2)";
    Log10: log10(x) = "log(x)/log(10)";
    Tan: tan(x) = "sin(x)/cos(x)";
    /// By the tangent of half the angle, which is finite at ±1 too.
    Asin: asin(x) = "2*atan(x/(1 + sqrt(1 - x^2)))", inside "atan(x/sqrt(1 - x^2))";
    Acos: acos(x) = "pi/2 - asin(x)";
    Sinh: sinh(x) = "(exp(x) - exp(-x))/2";
    Cosh: cosh(x) = "(exp(x) + exp(-x))/2";
    Tanh: tanh(x) = "1 - 2/(exp(2*x) + 1)";
    Sigmoid: sigmoid(x) = "1/(1 + exp(-x))";
    Erf: erf(x) = "2/sqrt(pi)*integral(t, 0, x, exp(-t^2))", inside "1 - erfc(x)";
    /// Measuring t from x takes the Gaussian factor out of the tail, as its usual bounds do.
    Erfc: erfc(x) = "2/sqrt(pi)*integral(t, x, inf, exp(-t^2))",
        inside "2/sqrt(pi)*exp(-x^2)*integral(t, 0, inf, exp(-2*x*t - t^2))";
    /// The distribution function of the standard normal law.
    Phi: Phi(x) = "1 - integral(t, x, inf, exp(-t^2/2))/sqrt(2*pi)",
        inside "1 - exp(-x^2/2)*integral(t, 0, inf, exp(-x*t - t^2/2))/sqrt(2*pi)";
    /// Γ(x) = Γ(x + n)/(x (x + 1) ⋯ (x + n − 1)), for the least n ≥ 0 with x + n ≥ 1. The product is
    /// zero exactly at the poles.
    Gamma: gamma(x) = "integral(t, 0, inf, t^(x + max(0, ceil(1 - x)) - 1)*exp(-t))
            /prod(k, 0, ceil(-x), x + k)",
        inside "integral(t, 0, inf, t^(x - 1)*exp(-t))";
    /// 0^0 = 1 gives 0·log 0 = 0. The root keeps out y < 0, where an integer power is still defined.
    XLogY: xlogy(x, y) = "log(y^x) + 0*sqrt(y)", inside "x*log(y)";
    XLogX: xlogx(x) = "xlogy(x, x)";
    /// The entropy of a Bernoulli law, in nats.
    Entropy: entropy(p) = "-xlogx(p) - xlogx(1 - p)";
    /// The Kullback–Leibler divergence of two Bernoulli laws, in nats.
    Kl: kl(p, q) = "xlogx(p) - xlogy(p, q) + xlogx(1 - p) - xlogy(1 - p, 1 - q)";
}

/// Other names, and the usual ones that they stand for.
const ALIASES: [(&str, &str); 8] = [
    ("ln", "log"),
    ("arcsin", "asin"),
    ("arccos", "acos"),
    ("arctan", "atan"),
    ("Gamma", "gamma"),
    ("Γ", "gamma"),
    ("Φ", "Phi"),
    ("KL", "kl"),
];

impl Function {
    const PRIMITIVES: [Self; 13] = {
        use Function::*;
        [Exp, Log, Sqrt, Abs, Min, Max, Floor, Ceil, Binom, Factorial, Sin, Cos, Atan]
    };

    pub(crate) fn all() -> impl Iterator<Item = Self> {
        Self::PRIMITIVES.into_iter().chain(Derived::ALL.iter().copied().map(Self::Derived))
    }

    /// The functions of this name, which differ in their arity.
    pub(crate) fn named(name: &str) -> impl Iterator<Item = Self> {
        let alias = ALIASES.iter().find(|(alias, _)| *alias == name);
        let name = alias.map_or(name, |(_, usual)| usual);
        Self::all().filter(move |function| function.name() == name)
    }

    /// How it is spelled.
    pub fn name(self) -> &'static str {
        self.signature().0
    }

    /// The number of its arguments.
    pub fn arity(self) -> usize {
        self.signature().1
    }

    fn signature(self) -> (&'static str, usize) {
        match self {
            Self::Exp => ("exp", 1),
            Self::Log => ("log", 1),
            Self::Sqrt => ("sqrt", 1),
            Self::Abs => ("abs", 1),
            Self::Min => ("min", 2),
            Self::Max => ("max", 2),
            Self::Floor => ("floor", 1),
            Self::Ceil => ("ceil", 1),
            Self::Binom => ("binom", 2),
            Self::Factorial => ("factorial", 1),
            Self::Sin => ("sin", 1),
            Self::Cos => ("cos", 1),
            Self::Atan => ("atan", 1),
            Self::Derived(derived) => (derived.row().name, derived.row().parameters.len()),
        }
    }
}
