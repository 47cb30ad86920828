//! Runs the library's work without the GIL, and brings its results back.

use std::fmt::Display;
use std::io;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use orthant::budget::Budget;
use orthant::limits::{self, supervise, thread_pool};
use pyo3::prelude::*;
use rayon::ThreadPool;
use serde::Serialize;

use crate::error::{OrthantError, exception};

/// What one call may take: seconds, bytes, and threads or else 0 for all cores.
#[derive(FromPyObject)]
pub struct Limits(f64, usize, usize);

impl Limits {
    /// Does `work` on other threads, while this one listens for Ctrl-C.
    pub fn run<T: Send + 'static>(
        self,
        py: Python,
        work: impl FnOnce(&Budget) -> anyhow::Result<T> + Send + 'static,
    ) -> PyResult<T> {
        let Self(seconds, memory, threads) = self;
        let timeout = Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX);
        let limits = limits::Limits { timeout, memory };
        let listen = || Python::try_attach(|py| py.check_signals()).unwrap_or(Ok(()));
        match py.detach(|| supervise(limits, threads, work, listen))? {
            Ok(result) => result.map_err(exception),
            Err(error) if orthant::budget::Limit::of_io(&error).is_some() => {
                Err(exception(anyhow::Error::new(error).context("given up")))
            }
            Err(error) => Err(OrthantError::new_err(error.to_string())),
        }
    }
}

/// The threads for calls that are too short to start their own.
///
/// A forked process inherits a pool but not its threads, so each process makes one.
pub fn shared_pool() -> io::Result<&'static ThreadPool> {
    static POOL: Mutex<Option<(u32, &ThreadPool)>> = Mutex::new(None);
    let process = std::process::id();
    let mut slot = POOL.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some((_, pool)) = slot.filter(|&(owner, _)| owner == process) {
        return Ok(pool);
    }
    let pool = Box::leak(Box::new(thread_pool(0).build().map_err(io::Error::other)?));
    Ok(slot.insert((process, pool)).1)
}

/// A result as the command prints it with `--json`, and without.
#[derive(IntoPyObject)]
pub struct Printed(String, String);

impl Printed {
    pub fn new(report: &(impl Serialize + Display), notes: &[String]) -> anyhow::Result<Self> {
        let mut json = serde_json::to_value(report)?;
        json["notes"] = notes.into();
        Ok(Self(json.to_string(), report.to_string()))
    }
}
