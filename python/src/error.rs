//! Which exception each of the library's errors becomes.

use std::error::Error;
use std::io;

use orthant::budget::Limit;
use orthant::cnf::dimacs;
use orthant::family::{FitError, ModelError};
use orthant::partition::PartitionError;
use orthant::partition::sample::SampleError;
use orthant::sat;
use pyo3::exceptions::PyOSError;
use pyo3::{PyErr, import_exception};

import_exception!(orthant.errors, OrthantError);
import_exception!(orthant.errors, InputError);
import_exception!(orthant.errors, UndecidedError);

type Cause = dyn Error + 'static;

/// The exception whose message is the whole chain of causes.
pub fn exception(error: anyhow::Error) -> PyErr {
    // The reader of formulas advises the command's option.
    let message = format!("{error:#}").replace("--ignore-header", "ignore_header=True");
    if error.chain().any(is_out_of_reach) {
        UndecidedError::new_err(message)
    } else if error.chain().any(is_contradiction) {
        OrthantError::new_err(message)
    } else if let Some(number) = error.chain().find_map(|cause| as_io(cause)?.raw_os_error()) {
        // Python picks the subclass, such as `FileNotFoundError`, by the number.
        PyOSError::new_err((number, message))
    } else {
        InputError::new_err(message)
    }
}

fn as_io(cause: &Cause) -> Option<&io::Error> {
    match cause.downcast_ref() {
        Some(dimacs::Error::Io(error)) => Some(error),
        _ => cause.downcast_ref(),
    }
}

/// Whether the input is good, and only the means are lacking.
fn is_out_of_reach(cause: &Cause) -> bool {
    cause.is::<Limit>()
        || cause.is::<SampleError>()
        || as_io(cause).and_then(Limit::of_io).is_some()
        || matches!(cause.downcast_ref(), Some(dimacs::Error::Limit(_)))
        || matches!(cause.downcast_ref(), Some(PartitionError::Cubature(_)))
        || matches!(cause.downcast_ref(), Some(ModelError::OutOfReach))
        || matches!(cause.downcast_ref(), Some(FitError::Cubature(_) | FitError::Unsettled))
}

fn is_contradiction(cause: &Cause) -> bool {
    matches!(cause.downcast_ref(), Some(PartitionError::Disagreement { .. }))
        || matches!(cause.downcast_ref(), Some(sat::Error::FalseModel))
}
