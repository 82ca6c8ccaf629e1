//! The fast route over the integers. Its cost follows the sequence, not its spelling.

use std::sync::Arc;

use num_bigint::{BigInt, BigUint};

use super::definition::{Definition, Fraction, Start};
use super::engine::Engine;
use super::fibonacci::FibonacciForm;
use super::opening::Opening;
use super::orbit::Orbit;
use super::plan::{Part, Parts};
use super::size::{self, Jump, Landing, Outline};
use super::stream::{Steps, Stream};
use super::{Recurrence, newton};
use crate::integer::norms::height;
use crate::ntt;
use crate::ring::{Exact, Integers, Ring, cost};
use crate::runtime::cost::Cost;
use crate::runtime::error::{ErrorKind, Result};
use crate::runtime::{memory, progress};
use crate::simd::Backend;

/// Finding the shortest recurrence takes about this long for each order. Fewer steps than that
/// are simply taken.
const SECONDS_TO_REDUCE: f64 = 5e-6;

/// Steps that would take an hour are no way around a jump that does not fit.
const HOPELESS_SECONDS: f64 = 3600.0;
/// Steps that take this long, and this many times as long as a jump, are no way around a lack of
/// memory: the caller would rather hear how much is missing.
const DETOUR_SECONDS: f64 = 60.0;
const DETOUR_FACTOR: f64 = 100.0;

#[derive(Debug)]
pub(super) struct ExactEngine<R> {
    ring: R,
    sequence: Recurrence,
}

/// An admitted way to a position.
enum Route<'a> {
    Steps {
        opening: &'a Opening,
        seconds: f64,
    },
    /// `distance` counts from the end of the lead.
    Jump {
        parts: &'a Parts,
        distance: BigUint,
        jump: Jump,
    },
}

impl<R: Exact> ExactEngine<R> {
    pub fn new(ring: R, sequence: Recurrence) -> Self {
        Self { ring, sequence }
    }

    /// The steps of the recurrence as given, if they take less time than any thought about it.
    fn few_steps(&self, position: &BigUint) -> Result<Option<Route<'_>>> {
        let opening = self.sequence.opening()?;
        let cost = opening.cost(position, opening.crude_bits(position));
        let few = cost.seconds <= (opening.rest.order() + 4) as f64 * SECONDS_TO_REDUCE;
        Ok(
            (few && cost.admit(String::new).is_ok()).then_some(Route::Steps {
                opening,
                seconds: cost.seconds,
            }),
        )
    }

    /// The faster of steps and a jump, among those that fit.
    fn route(&self, position: &BigUint, landing: Landing) -> Result<Route<'_>> {
        let (plan, lead, bits) = (
            self.sequence.plan()?,
            self.sequence.shortest()?.lead(),
            self.bits(position)?,
        );
        let what = || format!("an answer of {} digits", plan.digits(position, bits));
        // Cancelling a factor shortens a recurrence, but can turn a sparse one into a dense one.
        let [given, shortest] = [self.sequence.opening()?, &plan.opening]
            .map(|opening| (opening, opening.cost(position, bits)));
        let (opening, steps) = if shortest.1.seconds < given.1.seconds {
            shortest
        } else {
            given
        };
        if *position >= lead.into() {
            let (parts, distance) = (plan.parts(position)?, position - lead);
            let each = |part: &Part| {
                // A jump also needs terms as far as twice the order.
                let farthest = position.max(&(lead + 2 * part.monic.len()).into()).clone();
                let bits = if part.cycle.is_some() {
                    plan.cycle_bits(&farthest)
                } else {
                    plan.bits(&farthest)
                };
                part_cost::<R>(part, &distance, bits, landing)
            };
            let jump = parts
                .parts
                .iter()
                .map(each)
                .reduce(|a, b| Jump {
                    cost: a.cost + b.cost,
                    ..a
                })
                .unwrap_or_default();
            let steps_are_faster = steps.seconds < jump.cost.seconds && steps.fits();
            let hopeless = steps.seconds > HOPELESS_SECONDS || !steps.fits();
            let is_detour = steps.seconds > DETOUR_SECONDS.max(DETOUR_FACTOR * jump.cost.seconds);
            match jump.cost.admit(what) {
                Ok(()) if !steps_are_faster => {
                    return Ok(Route::Jump {
                        parts,
                        distance,
                        jump,
                    });
                }
                Err(refusal) if is_detour && refusal.kind() == ErrorKind::MemoryLimit => {
                    return Err(refusal);
                }
                // Steps need less memory. If they fit, it is their time that stands in the way.
                Err(refusal)
                    if !steps_are_faster
                        && (refusal.kind() == ErrorKind::TimeLimit || hopeless)
                        && steps.admit(what).is_err() =>
                {
                    return Err(refusal);
                }
                _ => {}
            }
        }
        steps.admit(what)?;
        Ok(Route::Steps {
            opening,
            seconds: steps.seconds,
        })
    }

    /// The sequence of every k-th term, which may use fewer roots, and the place of `position` in it.
    fn section(&self, position: &BigUint) -> Result<Option<(Recurrence, BigUint)>> {
        let section = self.sequence.shortest()?.section(&Integers, position);
        Ok(section.map(
            |(
                Fraction {
                    numerator,
                    denominator,
                },
                place,
            )| {
                let start = Start::Numerator(numerator);
                (
                    self.sequence
                        .derived(Arc::new(Definition { denominator, start })),
                    place,
                )
            },
        ))
    }

    fn part_term(&self, part: &Part, distance: &BigUint) -> Result<R::Element> {
        match &part.cycle {
            Some(cycle) => {
                Ok(self
                    .ring
                    .embed(&newton::term(&orbit(&Integers, part)?, cycle, distance)?))
            }
            None => orbit(&self.ring, part)?.term(distance),
        }
    }

    /// Judges each term of a range as it comes: whenever they have doubled, so must the memory.
    fn growing(
        &self,
        terms: impl Iterator<Item = R::Element> + Send + Sync + 'static,
    ) -> Result<Stream<R::Element>> {
        let (ring, alive) = (
            self.ring.clone(),
            self.sequence.opening()?.rest.denominator.len() as f64 + 2.0,
        );
        let mut admitted = 64;
        Ok(Box::new(terms.map(move |term| {
            let bits = ring.bits(&term);
            if bits > admitted {
                admitted = bits + bits / 4;
                let cost = Cost::memory(alive * cost::bytes(bits as f64) / 4.0);
                cost.admit(|| {
                    format!(
                        "going on with answers of {} digits",
                        size::digits(bits as f64)
                    )
                })?;
            }
            Ok(term)
        })))
    }
}

impl<R: Exact> Engine for ExactEngine<R> {
    type Ring = R;

    fn ring(&self) -> &R {
        &self.ring
    }

    fn sequence(&self) -> &Recurrence {
        &self.sequence
    }

    fn modulus(&self) -> Option<&BigUint> {
        None
    }

    fn on(&self, sequence: Recurrence) -> Self {
        Self::new(self.ring.clone(), sequence)
    }

    fn integer(&self, value: &R::Element) -> BigInt {
        self.ring.to_bigint(value)
    }

    fn bits(&self, position: &BigUint) -> Result<f64> {
        match self.sequence.opening()?.crude_bits(position) {
            crude if crude <= size::CRUDE_BITS => Ok(crude),
            crude => Ok(self.sequence.plan()?.bits(position).min(crude)),
        }
    }

    fn jump(&self, position: &BigUint) -> Result<R::Element> {
        let route = match self.few_steps(position)? {
            Some(steps) => steps,
            None => match self.section(position)? {
                Some((section, place)) => return self.on(section).jump(&place),
                None => self.route(position, Landing::Term)?,
            },
        };
        match route {
            Route::Steps { opening, seconds } => Ok(opening
                .steps(&self.ring, position, seconds)?
                .next()
                .unwrap_or_else(|| self.ring.zero())),
            Route::Jump {
                parts,
                distance,
                jump,
            } => {
                let terms: Result<Vec<_>> = during(jump, || {
                    parts
                        .parts
                        .iter()
                        .map(|part| self.part_term(part, &distance))
                        .collect()
                });
                Ok(combined(&self.ring, terms?.into_iter(), &parts.divisor))
            }
        }
    }

    fn stream(&self, first: &BigUint) -> Result<Stream<R::Element>> {
        match self
            .few_steps(first)?
            .map_or_else(|| self.route(first, Landing::Window), Ok)?
        {
            Route::Steps { opening, seconds } => {
                self.growing(opening.steps(&self.ring, first, seconds)?)
            }
            Route::Jump {
                parts,
                distance,
                jump,
            } => {
                let (ring, divisor) = (self.ring.clone(), parts.divisor.clone());
                let land = |part| Ok(Steps::new(&ring, orbit(&ring, part)?.from(&distance)?));
                let mut steps = during(jump, || {
                    parts.parts.iter().map(land).collect::<Result<Vec<_>>>()
                })?;
                self.growing(std::iter::repeat_with(move || {
                    combined(&ring, steps.iter_mut().flat_map(Steps::next), &divisor)
                }))
            }
        }
    }

    fn closed_form(&self, form: FibonacciForm, position: &BigUint) -> Result<R::Element> {
        let terms = [
            self.on(form.fibonacci()?).jump(position)?,
            self.ring.small(form.periodic_at(position)),
        ];
        Ok(combined(
            &self.ring,
            terms.into_iter(),
            &form.divisor.into(),
        ))
    }
}

fn orbit<R: Ring>(ring: &R, part: &Part) -> Result<Orbit<R>> {
    Orbit::new(
        ring,
        &ring.embed_all(&part.monic),
        ring.embed_all(&part.state),
    )
}

/// The sum of `terms` over `divisor`, in the memory of the first.
fn combined<R: Exact>(
    ring: &R,
    terms: impl Iterator<Item = R::Element>,
    divisor: &BigInt,
) -> R::Element {
    let add = |mut sum: R::Element, term: R::Element| {
        ring.add_assign(&mut sum, &term);
        sum
    };
    ring.divide(terms.reduce(add).unwrap_or_else(|| ring.zero()), divisor)
}

/// Runs the work of `jump` with its progress tracked and its scratch laid out once.
fn during<T>(jump: Jump, work: impl FnOnce() -> T) -> T {
    ntt::expect(Backend::chosen(), jump.cost.seconds);
    progress::track(jump.cost.seconds, || memory::reusing(jump.expected, work))
}

fn part_cost<R: Exact>(part: &Part, distance: &BigUint, bits: f64, landing: Landing) -> Jump {
    let (order, outline) = (part.monic.len() - 1, Outline::new(part, distance, bits));
    let jump = |bits, squarings| Jump::new(R::RADIX, outline, bits, squarings, landing);
    let Some(cycle) = &part.cycle else {
        return jump(bits, distance.bits());
    };
    // Polynomial sizes do not double, so every squaring costs about half of the last.
    let slow = |bits, squarings: u64| {
        let Jump { cost, expected } = jump(bits, 1);
        Jump {
            cost: Cost {
                seconds: cost.seconds * (1.0 + squarings as f64 / 4.0),
                ..cost
            },
            expected,
        }
    };
    if landing == Landing::Window {
        return slow(bits, distance.bits());
    }
    // Newton's formula: short jumps to the samples, their differences, and one long sum.
    let (count, squarings) = (
        cycle.multiplicity as f64,
        (&cycle.period * cycle.multiplicity).bits(),
    );
    let sample_bits = bits.min(count * squarings as f64 + height(&part.state) as f64);
    let samples = slow(sample_bits, squarings).cost;
    let jumps = if cycle.period <= (newton::SERIES_PERIOD * order).into() {
        1.0
    } else {
        count
    };
    let sum = count
        * (count * cost::product(sample_bits, 0.0)
            + 2.0 * cost::product(bits, distance.bits().max(sample_bits as u64) as f64));
    let conversion = cost::transforms(3.0 * libm::log2(cost::limbs(bits)), bits);
    let cost = Cost {
        bytes: samples.bytes + 12.0 * cost::bytes(bits),
        seconds: jumps * samples.seconds + sum + conversion,
    };
    Jump {
        cost,
        ..Jump::default()
    }
}
