//! Merges the states of an automaton that have the same future.
//!
//! States are equivalent if they agree in `right`, and in the total weight of their edges into each
//! class. Classes are split until that holds. All parts of a class but the largest are tried as
//! splitters, so n states and m edges take O(m·log² n) (Hopcroft 1971; Valmari and Franceschinis,
//! "Simple O(m log n) time Markov chain lumping", 2010).

use std::ops::Range;

use super::automaton::{Automaton, DROPPED};
use super::rows::LARGE;
use crate::runtime::cost::HEAP_OP;
use crate::runtime::error::Result;
use crate::runtime::progress::Ticker;

/// The same sequence with one state for each class. A state with a large weight stays alone.
pub(super) fn lumped(automaton: &Automaton) -> Result<Automaton> {
    let count = automaton.rows.count();
    let (incoming, mut partition) = (automaton.incoming(|i| i), Partition::new(automaton));
    let (mut sums, mut touched) = (vec![0i64; count], Vec::new());
    let mut ticker = Ticker::new(10.0 * HEAP_OP);
    while partition.classes.len() < count
        && let Some(splitter) = partition.waiting.pop()
    {
        ticker.tick()?;
        partition.is_waiting[splitter] = false;
        for &to in &partition.states[partition.classes[splitter].clone()] {
            for (from, weight) in incoming.row(to as usize) {
                if sums[from as usize] == 0 {
                    touched.push(from);
                }
                sums[from as usize] += i64::from(weight);
            }
        }
        let marked = touched.drain(..).filter_map(|state| {
            let (class, sum) = (
                partition.class_of[state as usize],
                &mut sums[state as usize],
            );
            let sum = std::mem::take(sum);
            (sum != 0 && partition.classes[class as usize].len() > 1).then_some((class, sum, state))
        });
        let mut marked: Vec<Mark> = marked.collect();
        marked.sort_unstable();
        for marks in marked.chunk_by(|a, b| a.0 == b.0) {
            partition.split(marks);
        }
    }
    // A class takes the place of its first state, so inner states still lead to lower numbers.
    let (mut kept, mut numbers) = (Vec::new(), vec![DROPPED; partition.classes.len()]);
    let places = (0..).zip(&partition.class_of).map(|(state, &class)| {
        let number = &mut numbers[class as usize];
        if *number == DROPPED {
            *number = kept.len() as u32;
            kept.push(state);
        }
        *number
    });
    let places: Vec<u32> = places.collect();
    Ok(automaton.quotient(&kept, &places))
}

/// A state's class, its weight into the splitter, and the state.
type Mark = (u32, i64, u32);

struct Partition {
    /// Class by class.
    states: Vec<u32>,
    /// Where each state is in `states`.
    places: Vec<u32>,
    class_of: Vec<u32>,
    classes: Vec<Range<usize>>,
    /// The classes that are yet to be tried as splitters.
    waiting: Vec<usize>,
    is_waiting: Vec<bool>,
}

impl Partition {
    fn new(automaton: &Automaton) -> Self {
        let (rows, count) = (&automaton.rows, automaton.rows.count());
        let is_alone = Vec::from_iter((0..count).map(|i| rows.row(i).any(|edge| edge.1 >= LARGE)));
        let key = |&i: &u32| {
            let alone = is_alone[i as usize].then_some(i);
            (alone, automaton.right.get(i as usize))
        };
        let mut states: Vec<u32> = (0..count as u32).collect();
        states.sort_by_key(key);
        let (mut places, mut class_of) = (vec![0; count], vec![0; count]);
        let (mut classes, mut end) = (Vec::new(), 0);
        for class in states.chunk_by(|a, b| key(a) == key(b)) {
            for &state in class {
                (places[state as usize], class_of[state as usize]) = (end, classes.len() as u32);
                end += 1;
            }
            classes.push(end as usize - class.len()..end as usize);
        }
        Self {
            waiting: (0..classes.len()).collect(),
            is_waiting: vec![true; classes.len()],
            states,
            places,
            class_of,
            classes,
        }
    }

    /// Splits one class by the weights in its sorted `marks`. Its other states have weight 0.
    fn split(&mut self, marks: &[Mark]) {
        let (class, first_new) = (marks[0].0 as usize, self.classes.len());
        for part in marks.chunk_by(|a, b| a.1 == b.1) {
            let start = self.classes[class].start;
            if part.len() == self.classes[class].len() {
                break;
            }
            for (place, &(_, _, state)) in (start..).zip(part) {
                let (old, displaced) = (self.places[state as usize], self.states[place]);
                self.states.swap(place, old as usize);
                self.places.swap(state as usize, displaced as usize);
                self.class_of[state as usize] = self.classes.len() as u32;
            }
            self.classes[class].start += part.len();
            self.classes.push(start..start + part.len());
            self.is_waiting.push(false);
        }
        // The weight into one part follows from those into the others, and into the whole.
        let parts = std::iter::once(class).chain(first_new..self.classes.len());
        let spared = match self.is_waiting[class] {
            true => Some(class),
            false => parts.clone().max_by_key(|&part| self.classes[part].len()),
        };
        for part in parts.filter(|&part| Some(part) != spared) {
            self.is_waiting[part] = true;
            self.waiting.push(part);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;

    /// Moore's algorithm: renames each state by its class and its weights, as often as there are states.
    fn classes(edges: &[(u32, u32, i32)], mut class_of: Vec<usize>) -> usize {
        for _ in 0..class_of.len() {
            let mut weights = vec![BTreeMap::new(); class_of.len()];
            for &(from, to, weight) in edges {
                *weights[from as usize]
                    .entry(class_of[to as usize])
                    .or_insert(0) += weight;
            }
            weights
                .iter_mut()
                .for_each(|row| row.retain(|_, sum| *sum != 0));
            let keys = Vec::from_iter(class_of.into_iter().zip(weights));
            class_of = Vec::from_iter(
                keys.iter()
                    .filter_map(|key| keys.iter().position(|k| k == key)),
            );
        }
        (0..class_of.len()).filter(|&i| class_of[i] == i).count()
    }

    #[test]
    fn as_many_states_are_left_as_plain_refinement_leaves() {
        let mut rng = fastrand::Rng::with_seed(19);
        for _ in 0..400 {
            let (size, degree) = (rng.u32(1..14), rng.u32(1..3));
            let edge = |i| {
                (
                    i / degree,
                    rng.u32(..size),
                    if rng.u8(..9) == 0 { -1 } else { 1 },
                )
            };
            let edges = Vec::from_iter((0..size * degree).map(edge));
            let right = Vec::from_iter((0..size).map(|_| usize::from(rng.u8(..4) == 0)));
            let triples = edges.iter().map(|&(i, j, weight)| (i, j, weight.into()));
            let ends = || right.iter().map(|&end| end.into()).collect();
            let automaton = Automaton::from_triples(right.len(), triples, ends(), ends()).unwrap();
            assert_eq!(
                lumped(&automaton).unwrap().size(),
                classes(&edges, right),
                "{edges:?}"
            );
        }
    }
}
