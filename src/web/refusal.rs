//! Why a request is not answered.

use std::fmt::Display;

use axum::{
    http::StatusCode,
    response::{IntoResponse, Response},
};

/// A status, and its cause in words for the person at the page.
#[derive(Debug, thiserror::Error)]
#[error("{cause}")]
pub(crate) struct Refusal {
    status: StatusCode,
    cause: String,
}

impl Refusal {
    pub(super) fn new(status: StatusCode, cause: impl Display) -> Self {
        Self { status, cause: cause.to_string() }
    }

    /// The request itself is at fault.
    pub(super) fn bad(cause: impl Display) -> Self {
        Self::new(StatusCode::BAD_REQUEST, cause)
    }

    /// The server is.
    pub(super) fn internal(cause: impl Display) -> Self {
        Self::new(StatusCode::INTERNAL_SERVER_ERROR, cause)
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        (self.status, self.cause + "\n").into_response()
    }
}
