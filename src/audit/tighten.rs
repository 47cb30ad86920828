//! The `tighten` part of `audit`.
