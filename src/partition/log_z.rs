//! The `log_z` part of `partition`.
