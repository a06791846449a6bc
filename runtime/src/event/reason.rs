//! Why an effect or a run ended.

use serde::{Deserialize, Serialize};

/// Why an effect ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum RemovalReason {
    /// Its duration ran out.
    Expired,
    /// Something removed it first.
    Early,
    /// Its actor was despawned. No follow-up effects run.
    Despawned,
}

/// Why a run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum EndReason {
    /// Its script returned `Ok`.
    Finished,
    /// It was cancelled, or its script returned [`Abort::Cancelled`](crate::Abort::Cancelled).
    Cancelled,
    /// Its script returned another error.
    Aborted,
    /// A new run of the same grant replaced it.
    Retriggered,
    /// Its grant was taken back.
    Revoked,
    /// Its actor was despawned.
    Despawned,
    /// It panicked or ran away. A fault event says more.
    Faulted,
    /// On a client: the server never began it, has loaded another state, or has taken its actor from
    /// this client.
    Corrected,
}
