//! The order of the passes, and their division among threads.
//!
//! For each prime, one pass transforms the columns of the operands, and one does all the work on
//! rows. A last pass inverts the columns for all primes together, and hands the residues to a
//! [`Sink`]. That is (operands + results)·primes transforms in all.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use super::columns::{self, Strip, strips};
use super::field::{Field, PRIMES};
use super::form::Form;
use super::pointwise::Program;
use super::rows::Products;
use super::shape::{Shape, seconds};
use crate::runtime::error::{Error, Result};
use crate::runtime::memory;
use crate::simd::vector::Vector;

/// The limbs that a sum of coefficients can reach past the last one.
const SPARE_WORDS: usize = 4;

/// Is called after each pass with its estimated seconds. An error ends the job.
pub type Observer<'a> = &'a dyn Fn(f64) -> Result<()>;

/// The first `primes` of the kernel's own fields. `None`, which says that no number of primes meets
/// the exactness bound, gives an error.
pub(super) fn fields(primes: Option<usize>, shape: &Shape) -> Result<Vec<Arc<Field>>> {
    let field = |&prime| Field::get(prime, shape.log_len(), shape.twiddles());
    let fields = primes.and_then(|count| PRIMES[..count].iter().map(field).collect());
    fields.ok_or_else(|| Error::limit("a product is too long for the transform to be exact"))
}

/// Forms to evaluate modulo each of some primes.
pub(super) struct Convolution<'a> {
    pub shape: Shape,
    pub fields: Vec<Arc<Field>>,
    pub forms: &'a [Form],
}

/// The results, with only their columns left to invert.
pub(super) struct Spectra<'a, V> {
    job: &'a Convolution<'a>,
    tables: &'a mut [V],
    /// The vectors from one prime's tables to the next one's.
    stride: usize,
    scratch: &'a mut [V],
}

/// The last step of [`Convolution::run`], which drains the results into the buffers.
type Finish<'a, V> = &'a mut dyn FnMut(Spectra<'_, V>, Vec<Vec<u64>>);

/// Where the coefficients of one strip of one result go.
pub(super) trait Sink<V>: Send {
    /// Takes the vectors `tile` of the strip, whose loose `residues` it may overwrite.
    fn take(&mut self, residues: &mut [Strip<'_, V>], tile: Range<usize>);
}

impl Convolution<'_> {
    /// Transforms and multiplies, and lets `finish` collect the results into buffers of a whole
    /// table's words and [`SPARE_WORDS`] zeros. Owned operands become those buffers.
    pub fn run<V: Vector>(
        &self,
        operands: Vec<Cow<'_, [u64]>>,
        observer: Observer<'_>,
        finish: Finish<'_, V>,
    ) -> Result<()> {
        let Self {
            shape,
            fields,
            forms,
        } = self;
        let used = operands.len().max(forms.len()) * shape.table_len();
        let unsplit = shape.unsplit_primes(fields.len());
        // Operands beyond the number of results use the tables of later primes, unless the primes
        // are transformed at the same time.
        let stride = match unsplit {
            0 => forms.len() * shape.table_len(),
            _ => used,
        };
        let all_tables = (fields.len() - 1) * stride + used;
        let per_thread = shape
            .spare_len()
            .max(Products::<V>::scratch_len(shape, forms.len()));
        let len = (shape.rows * shape.columns) as f64;
        let report = |transforms: usize| observer(seconds(len, transforms as f64) / 2.0);
        memory::with_scratch(
            all_tables + shape.threads * per_thread,
            |scratch: &mut [V]| {
                let (tables, scratch) = scratch.split_at_mut(all_tables);
                if unsplit > 0 {
                    let alone = Convolution {
                        shape: shape.alone(),
                        fields: Vec::new(),
                        forms,
                    };
                    let tasks = fields[..unsplit].iter().zip(tables.chunks_exact_mut(used));
                    shape.share(scratch, tasks, |scratch, (field, tables)| {
                        alone.columns(field, &operands, tables, scratch);
                        alone.rows(field, operands.len(), tables, scratch);
                    });
                    report(unsplit * (2 * operands.len() + forms.len()))?;
                }
                for (k, field) in fields.iter().enumerate().skip(unsplit) {
                    let tables = &mut tables[k * stride..][..used];
                    self.columns(field, &operands, tables, scratch);
                    report(operands.len())?;
                    self.rows(field, operands.len(), tables, scratch);
                    report(operands.len() + forms.len())?;
                }
                finish(
                    Spectra {
                        job: self,
                        tables,
                        stride,
                        scratch,
                    },
                    self.buffers(operands),
                );
                report(fields.len() * forms.len())
            },
        )
    }

    fn buffers(&self, operands: Vec<Cow<'_, [u64]>>) -> Vec<Vec<u64>> {
        let owned = |operand| {
            if let Cow::Owned(words) = operand {
                words
            } else {
                Vec::new()
            }
        };
        let mut spent: Vec<Vec<u64>> = operands.into_iter().map(owned).collect();
        spent.resize(self.forms.len(), Vec::new());
        let len = self.shape.rows * self.shape.columns + SPARE_WORDS;
        spent
            .into_iter()
            .enumerate()
            .map(|(index, words)| memory::resized(words, len, index))
            .collect()
    }

    fn columns<V: Vector>(
        &self,
        field: &Field,
        operands: &[Cow<'_, [u64]>],
        tables: &mut [V],
        scratch: &mut [V],
    ) {
        let shape = &self.shape;
        let tables = tables.chunks_exact_mut(shape.table_len()).zip(operands);
        let tasks = tables.flat_map(|(table, words)| {
            let strips = columns::of(shape, table.chunks_exact_mut(shape.stride));
            strips
                .into_iter()
                .enumerate()
                .map(move |strip| (words, strip))
        });
        shape.share(scratch, tasks, |spare, (words, (i, mut strip))| {
            columns::forward(shape, field, words, i, &mut strip, spare);
        });
    }

    fn rows<V: Vector>(&self, field: &Field, operands: usize, tables: &mut [V], scratch: &mut [V]) {
        let (shape, program) = (&self.shape, Program::new(operands, self.forms, field.prime));
        let mut tables: Vec<_> = tables.chunks_exact_mut(shape.table_len()).collect();
        let tasks = shape.runs_of_rows().map(|rows| {
            let len = rows.len() * shape.stride;
            let parts = tables
                .iter_mut()
                .flat_map(|table| table.split_off_mut(..len));
            (rows, parts.collect::<Vec<_>>())
        });
        shape.share(scratch, tasks, |scratch, (rows, mut tables)| {
            for row in rows {
                Products::run((shape, field, &program), row, &mut tables, scratch);
                for table in &mut tables {
                    _ = table.split_off_mut(..shape.stride);
                }
            }
        });
    }
}

impl<V: Vector> Spectra<'_, V> {
    /// Inverts the columns. `sink` makes the receiver for each strip of each buffer, and the
    /// receivers are returned in the same order: by result, then from left to right.
    pub fn drain<'b, S: Sink<V>>(
        self,
        buffers: &'b mut [Vec<u64>],
        sink: impl Fn(Strip<'b, u64>) -> S,
    ) -> Vec<S> {
        let Shape {
            columns,
            strips: count,
            ..
        } = self.job.shape;
        let mut sinks = Vec::with_capacity(buffers.len() * count);
        for words in buffers {
            let strips = strips(words.chunks_exact_mut(columns), columns / count, count);
            sinks.extend(strips.into_iter().map(&sink));
        }
        self.invert(&mut sinks.iter_mut().map(|sink| sink as &mut dyn Sink<V>));
        sinks
    }

    /// This is compiled once for all kinds of sink, which costs a virtual call for each tile.
    fn invert(self, sinks: &mut (dyn Iterator<Item = &mut dyn Sink<V>> + Send)) {
        let Convolution { shape, fields, .. } = self.job;
        let strips_of = |tables| {
            let tables = <[V]>::chunks_exact_mut(tables, shape.table_len());
            tables.flat_map(|table| columns::of(shape, table.chunks_exact_mut(shape.stride)))
        };
        let primes = self
            .tables
            .chunks_mut(self.stride.max(1))
            .take(fields.len());
        let mut primes: Vec<_> = primes.map(strips_of).collect();
        let tasks = sinks.map(|sink| {
            let strips: Vec<_> = primes.iter_mut().flat_map(Iterator::next).collect();
            (sink, strips)
        });
        shape.share(self.scratch, tasks, |spare, (sink, mut strips)| {
            for tile in shape.tiles() {
                for (k, field) in fields.iter().enumerate() {
                    let ahead = match strips.get(k + 1) {
                        Some(next_prime) => columns::addresses(next_prime, tile.start),
                        None => columns::addresses(&strips[0], tile.end),
                    };
                    columns::inverse(field, &mut strips[k], tile.clone(), spare, &ahead);
                }
                sink.take(&mut strips, tile);
            }
        });
    }
}
