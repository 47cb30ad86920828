//! How a command ends.

use std::error::Error;

use serde::{Deserialize, Serialize};

use crate::audit::Verdict;
use orthant_numeric::budget::Limit;
use orthant_partition::PartitionError;
use orthant_sat as sat;

/// How a command or one of its inputs ends. A batch ends with the largest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    Holds,
    Undecided,
    Refuted,
    BadInput,
}

impl Status {
    pub fn undecided_if(is_undecided: bool) -> Self {
        if is_undecided { Self::Undecided } else { Self::Holds }
    }

    /// How an error ends its input.
    pub fn of(error: &anyhow::Error) -> Self {
        let is_false_model = |cause: &(dyn Error + 'static)| {
            matches!(cause.downcast_ref(), Some(sat::Error::FalseModel))
        };
        if limit_of(error).is_some() {
            Self::Undecided
        } else if error.chain().any(is_false_model)
            || matches!(error.downcast_ref(), Some(PartitionError::Disagreement { .. }))
        {
            Self::Refuted
        } else {
            Self::BadInput
        }
    }

    pub fn exit_code(self) -> i32 {
        match self {
            Self::Holds => 0,
            Self::Refuted => 1,
            Self::BadInput => 2,
            Self::Undecided => 3,
        }
    }
}

/// The limit that caused an error, if one did.
pub fn limit_of(error: &anyhow::Error) -> Option<Limit> {
    error.chain().find_map(|cause| {
        cause.downcast_ref().copied().or_else(|| Limit::of_io(cause.downcast_ref()?))
    })
}

impl From<Verdict> for Status {
    fn from(verdict: Verdict) -> Self {
        match verdict {
            Verdict::Holds | Verdict::NotApplicable => Self::Holds,
            Verdict::Undecided => Self::Undecided,
            Verdict::Fails => Self::Refuted,
        }
    }
}
