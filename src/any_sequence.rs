//! A sequence of any kind, as text or terms may turn out to give it.
