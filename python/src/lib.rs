//! The extension module `grab7._native`: the library's calls, with Python's numbers.
//!
//! The public interface is in `../package`. It checks the arguments, so only `int`, `Fraction`, `str`
//! and lists of those arrive here. `_native.pyi` gives the types.
//!
//! Nothing here calls code that is written in Python. Such code may give up the GIL, and at exit
//! CPython then ends a daemon thread by unwinding its stack, which Rust's frames do not survive.

mod formula;
mod game;
mod graph;
mod guess;
mod number;
mod power;
mod sequence;
mod sources;
mod stones;
mod stream;
mod text;
mod warm_up;
mod work;

#[pyo3::pymodule(module = "grab7")]
mod _native {
    #[pymodule_export]
    use crate::{
        game::{Game, Lines},
        graph::Graph,
        guess::{guess, guess_holonomic},
        power::{integer_power, power},
        sequence::Sequence,
        sources::{
            from_equations, from_gf, from_gf_text, from_matrix, from_polynomials, from_signature,
            tilings, words,
        },
        stones::Stones,
        text::{read_matrix, read_terms, text},
        warm_up::warm_up,
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
