//! A recurrence from its terms.
