//! The `ledger` part of `audit`.
