//! Stopping a replay from outside.

/// Asks the caller whether to give up. The checker itself knows no clock.
#[derive(Clone, Copy)]
pub struct Interrupt<'a>(&'a (dyn Fn() -> bool + Sync));

/// The replay was stopped, and says nothing about the certificate.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the replay was stopped")]
pub struct Interrupted;

impl<'a> Interrupt<'a> {
    /// Lets the replay run to its end.
    pub const NEVER: Interrupt<'static> = Interrupt(&|| false);

    /// Stops the replay once `should_stop` returns true, which it must then go on doing.
    /// It is called very often, so it should cost no more than a look at the clock.
    pub fn when(should_stop: &'a (dyn Fn() -> bool + Sync)) -> Self {
        Self(should_stop)
    }

    /// Fails if the replay should stop.
    pub fn poll(&self) -> Result<(), Interrupted> {
        if (self.0)() { Err(Interrupted) } else { Ok(()) }
    }
}
