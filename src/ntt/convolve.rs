//! The order of the passes, and their division among threads.
//!
//! For each prime, one pass transforms the columns of the operands, and one does all the work on
//! rows. A last pass inverts the columns for all primes together, and hands Garner's digits to a
//! [`Sink`]. That is (operands + results)·primes transforms in all.

use std::borrow::Cow;
use std::sync::Arc;

use super::field::{Field, PRIMES};
use super::form::Form;
use super::pointwise::Program;
use super::rows::Rows;
use super::shape::{Shape, seconds};
use super::{columns, garner};
use crate::runtime::error::{Error, Result};
use crate::runtime::strip::{Strip, strips};
use crate::runtime::{memory, threads};
use crate::simd::backend::rounding;
use crate::simd::vector::Vector;

/// The limbs that a sum of coefficients can reach past the last one.
const SPARE_WORDS: usize = 4;

/// Is called after each pass with its estimated seconds. An error ends the job.
pub(crate) type Observer<'a> = &'a dyn Fn(f64) -> Result<()>;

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
    tables: &'a [V],
    /// The vectors from one prime's tables to the next one's.
    stride: usize,
    scratch: &'a mut [V],
}

/// The last step of [`Convolution::run`], which drains the results into the buffers.
type Finish<'a, V> = &'a mut dyn FnMut(Spectra<'_, V>, Vec<Vec<u64>>);

/// Where the coefficients of one strip of one result go.
pub(super) trait Sink<V>: Send {
    /// Takes the tile at `column` of the strip, as one tile for each of Garner's digits.
    fn take(&mut self, column: usize, tiles: &[&[V]]);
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
        let per_thread =
            (fields.len() * shape.tile_len()).max(Rows::<V>::scratch_len(shape, forms.len()));
        let len = (shape.rows * shape.columns) as f64;
        let report = |transforms: usize| observer(seconds(len, transforms as f64) / 2.0);
        memory::with_scratch(
            all_tables + shape.threads * per_thread,
            |scratch: &mut [V]| {
                let (tables, scratch) = scratch.split_at_mut(all_tables);
                if unsplit > 0 {
                    let alone = Convolution {
                        shape: Shape {
                            threads: 1,
                            ..*shape
                        },
                        fields: Vec::new(),
                        forms,
                    };
                    let tasks = fields[..unsplit].iter().zip(tables.chunks_exact_mut(used));
                    self.share(scratch, tasks, |scratch, (field, tables)| {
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
        let (shape, span) = (&self.shape, self.shape.strip_columns());
        let tables = tables.chunks_exact_mut(shape.table_len()).zip(operands);
        let tasks = tables.flat_map(|(table, words)| {
            let strips = strips(table, shape.stride, span, shape.columns / span);
            strips
                .into_iter()
                .enumerate()
                .map(move |(i, strip)| (words, i * span, strip))
        });
        self.share(scratch, tasks, |tile, (words, first, mut strip)| {
            columns::forward(shape, field, words, first, &mut strip, tile);
        });
    }

    fn rows<V: Vector>(&self, field: &Field, operands: usize, tables: &mut [V], scratch: &mut [V]) {
        let shape = &self.shape;
        let program = Program::new(operands, self.forms, field.prime);
        let rows = Rows::new(shape, field, &program);
        let tables = tables.chunks_exact_mut(shape.table_len());
        let mut groups: Vec<_> = tables
            .map(|table| table.chunks_exact_mut(shape.stride))
            .collect();
        let tasks = (0..shape.groups).map(|group| {
            (
                group,
                groups
                    .iter_mut()
                    .flat_map(Iterator::next)
                    .collect::<Vec<_>>(),
            )
        });
        self.share(scratch, tasks, |scratch, (group, mut tables)| {
            rows.run(group, &mut tables, scratch)
        });
    }

    /// Runs `work` on each task, with a part of `scratch` for each thread. All of the transform's
    /// floating-point arithmetic happens in here.
    fn share<V: Vector, I: Iterator + Send>(
        &self,
        scratch: &mut [V],
        tasks: I,
        work: impl Fn(&mut [V], I::Item) + Sync,
    ) {
        let shares = scratch.chunks_exact_mut(scratch.len() / self.shape.threads);
        threads::for_each_with(shares, tasks, |scratch, task| {
            rounding::to_nearest(|| work(scratch, task))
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
        let (span, columns) = (self.job.shape.strip_columns(), self.job.shape.columns);
        let mut sinks = Vec::with_capacity(buffers.len() * columns / span);
        for words in buffers {
            for strip in strips(words, columns, span, columns / span) {
                sinks.push(sink(strip));
            }
        }
        self.invert(&mut sinks.iter_mut().map(|sink| sink as &mut dyn Sink<V>));
        sinks
    }

    /// This is compiled once for all kinds of sink, which costs a virtual call for each tile.
    fn invert(self, sinks: &mut (dyn Iterator<Item = &mut dyn Sink<V>> + Send)) {
        let Convolution { shape, fields, .. } = self.job;
        let (span, table_len) = (shape.strip_columns(), shape.table_len());
        let count = shape.columns / span;
        self.job
            .share(self.scratch, sinks.enumerate(), |scratch, (task, sink)| {
                let (result, first) = (task / count, task % count * span);
                for column in (0..span).step_by(shape.tile_columns()) {
                    let mut tiles: [&[V]; PRIMES.len()] = Default::default();
                    for (k, (field, tile)) in fields
                        .iter()
                        .zip(scratch.chunks_exact_mut(shape.tile_len()))
                        .enumerate()
                    {
                        let table =
                            &self.tables[k * self.stride + result * table_len..][..table_len];
                        columns::inverse(shape, field, table, first + column, tile);
                        let digits = &mut tile[..shape.rows * shape.width];
                        garner::next_digit(field.prime, digits, &tiles[..k], k + 1 == fields.len());
                        tiles[k] = digits;
                    }
                    sink.take(column, &tiles[..fields.len()]);
                }
            });
    }
}
