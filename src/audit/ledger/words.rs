//! The words of the ledger.

/// An enum whose variants are each spelled as one word, in files and in reports.
macro_rules! words {
    ($(#[$doc:meta])* $name:ident { $($(#[$meaning:meta])* $variant:ident = $word:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
        pub enum $name {
            $($(#[$meaning])* #[serde(rename = $word)] $variant,)*
        }

        impl $name {
            /// Every variant, in order.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// The variant that is spelled so, in any letter case.
            pub fn named(word: &str) -> Option<Self> {
                Self::ALL.iter().copied().find(|own| own.to_string().eq_ignore_ascii_case(word))
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
                f.pad(match self { $(Self::$variant => $word,)* })
            }
        }
    };
}

words! {
    /// The verdict on a statement or a step.
    Standing {
        /// True for all parameters, with every step checked by the machine.
        Proved = "proved",
        /// Its inequalities are proved or repaired. The reasoning that joins them is unchecked.
        Derived = "derived",
        /// Certified on the listed instances, and no more.
        Checked = "checked",
        /// False as printed, with a certified witness.
        Refuted = "refuted",
        /// Cited, or about complexity classes or limits.
        Assumed = "assumed",
        /// None of these.
        Undecided = "undecided",
    }
}

words! {
    /// The verdict on a statement's printed proof.
    Proof {
        /// The statement is refuted, or a step is, by more than a typo or a quibble.
        Gap = "gap",
        /// Neither is.
        NoGapFound = "no-gap-found",
    }
}

words! {
    /// What a step is to its statement.
    Role {
        /// The statement itself, where the claim language can say it.
        Statement = "statement",
        /// A line of the proof.
        Step = "step",
        /// A condition of a lemma that the proof uses.
        Hypothesis = "hypothesis",
        /// A special case of the statement.
        Instance = "instance",
        /// What stands in for a refuted step.
        Repair = "repair",
        /// The correction of a refuted step, shown on one case. No verdict rests on it.
        Example = "example",
        /// An aside, on which no verdict rests.
        Remark = "remark",
    }
}

words! {
    /// What a statement is to the paper.
    Kind {
        /// A theorem, a lemma or an equation.
        Statement = "statement",
        /// A definition, with the facts that the paper notes beside it.
        Definition = "definition",
        /// A result that is not in the paper.
        Addition = "addition",
    }
}

words! {
    /// How much a refuted step matters, from most to least.
    Severity {
        /// It changes what a reader would compute or cite.
        Result = "result",
        /// The statement is true, but its printed proof needs a further argument.
        Proof = "proof",
        /// A slip whose correction is evident, and changes nothing else.
        Typo = "typo",
        /// False only on a literal reading that nobody intends.
        Quibble = "quibble",
    }
}

impl Role {
    /// Whether the statement's verdicts are the same without such a step.
    pub fn is_aside(self) -> bool {
        matches!(self, Self::Example | Self::Remark)
    }
}
