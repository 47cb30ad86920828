//! The `variational` part of `partition`.
