//! The words of the ledger.

/// An enum whose variants are each spelled as one word, in files and in reports.
macro_rules! words {
    ($(#[$doc:meta])* $name:ident { $($(#[$meaning:meta])* $variant:ident = $word:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
        pub enum $name {
            $($(#[$meaning])* #[serde(rename = $word)] $variant,)*
        }

        impl $name {
            /// Every variant, in order.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            pub(super) fn named(word: &str) -> Option<Self> {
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
        /// True for all parameters: proved inequalities, joined by named textbook facts.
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
        /// One of its steps is refuted.
        Gap = "gap",
        /// None is.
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
        /// An aside, on which no verdict rests.
        Remark = "remark",
    }
}
