//! The one convolution kernel.

mod form;

pub(crate) use form::{Form, Term};
