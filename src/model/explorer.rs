//! Builds an automaton from its start, by a breadth-first search over states that are known by keys.

use std::collections::{HashMap, VecDeque};
use std::hash::Hash;
use std::rc::Rc;

use num_bigint::BigInt;

use crate::matrix::automaton::Automaton;
use crate::runtime::cost::{Cost, HEAP_OP, WORD_OP};
use crate::runtime::error::{Error, Result};
use crate::runtime::progress;

/// The most states of an automaton, the inner ones included.
pub(super) const MAX_STATES: usize = 1_000_000;
/// The memory of a state, beside its key, and of an edge.
const STATE_BYTES: usize = 96;
const EDGE_BYTES: usize = 16;
/// The budget is asked again after so much work.
const SECONDS_PER_CHECK: f64 = 2e-3;

pub(super) struct Explorer<T> {
    numbers: HashMap<Rc<[T]>, u32>,
    /// Each state's key and rank.
    states: Vec<(Rc<[T]>, u32)>,
    edges: Vec<(u32, u32, u32)>,
    /// The state whose edges are being given, and the first of them.
    current: (u32, usize),
    /// The states that are yet to be visited in this step, and in the next.
    queues: [VecDeque<u32>; 2],
    steps_left: u64,
    key_bytes: usize,
    seconds: f64,
    next_check: f64,
}

/// An automaton with the key of each state of its matrix.
pub(super) struct Explored<T> {
    pub automaton: Automaton,
    pub keys: Vec<Rc<[T]>>,
    /// If not, it is right only up to the horizon.
    pub is_complete: bool,
}

impl<T: Copy + Eq + Hash> Explorer<T> {
    /// The search ends after `horizon` steps, if there is one.
    pub fn new(start: &[T], horizon: Option<u64>) -> Self {
        let mut explorer = Self {
            numbers: HashMap::new(),
            states: Vec::new(),
            edges: Vec::new(),
            current: (0, 0),
            queues: Default::default(),
            steps_left: horizon.unwrap_or(u64::MAX),
            key_bytes: 0,
            seconds: 0.0,
            next_check: 0.0,
        };
        explorer.number(start, 0);
        explorer
    }

    /// The states that have been reached.
    pub fn count(&self) -> usize {
        self.states.len()
    }

    fn number(&mut self, key: &[T], rank: u32) -> u32 {
        self.seconds += 4.0 * HEAP_OP + size_of_val(key) as f64 * WORD_OP;
        if let Some(&known) = self.numbers.get(key) {
            return known;
        }
        let (number, key) = (self.count() as u32, Rc::<[T]>::from(key));
        self.key_bytes += size_of_val(&*key);
        self.numbers.insert(Rc::clone(&key), number);
        self.states.push((key, rank));
        self.queues[usize::from(rank == 0)].push_back(number);
        number
    }

    /// Adds an edge from the current state, and returns the number of its target. A state of the
    /// matrix has `rank` 0. Any other is an inner state, and leads only to lower ranks.
    pub fn edge(&mut self, key: &[T], rank: u32, weight: u32) -> u32 {
        let target = self.number(key, rank);
        match self.edges[self.current.1..].last_mut() {
            Some(last) if last.1 == target => last.2 += weight,
            _ => self.edges.push((self.current.0, target, weight)),
        }
        target
    }

    /// The number and key of the next state to give edges to. `other` is what the caller has
    /// spent on the search so far, which counts against the budget too.
    pub fn visit(&mut self, other: Cost) -> Result<Option<(u32, Rc<[T]>)>> {
        let count = self.count();
        if count > MAX_STATES {
            return Err(outgrown(count));
        }
        let seconds = self.seconds + other.seconds;
        if seconds >= self.next_check {
            self.next_check = (seconds + SECONDS_PER_CHECK).max(1.02 * seconds);
            // The tables grow by doubling.
            let held = STATE_BYTES * count + EDGE_BYTES * self.edges.len() + self.key_bytes;
            let bytes = held as f64 + other.bytes;
            let subject = || format!("going on with an automaton that has reached {count} states");
            Cost { bytes, seconds }.admit(subject)?;
            progress::checkpoint()?;
        }
        if self.queues[0].is_empty() && self.steps_left > 0 {
            self.steps_left -= 1;
            self.queues.swap(0, 1);
        }
        Ok(self.queues[0].pop_front().map(|number| {
            self.current = (number, self.edges.len());
            (number, Rc::clone(&self.states[number as usize].0))
        }))
    }

    /// The automaton that counts the paths from the start to the states that it `accepts`.
    pub fn finish(self, accepts: impl FnMut(&Rc<[T]>) -> Result<bool>) -> Result<Explored<T>> {
        drop(self.numbers);
        let places = places(&mut self.states.iter().map(|state| state.1));
        let outer = self.states.into_iter().filter(|state| state.1 == 0);
        let keys: Vec<Rc<[T]>> = outer.map(|state| state.0).collect();
        let right = keys.iter().map(accepts).map(|ends| ends.map(BigInt::from));
        let right = right.collect::<Result<_>>()?;
        let left = (0..keys.len()).map(|i| BigInt::from(i == 0)).collect();
        let triples = (self.edges.into_iter())
            .map(|(from, to, weight)| (places[from as usize], places[to as usize], weight.into()));
        Ok(Explored {
            automaton: Automaton::from_triples(places.len(), triples, left, right)?,
            keys,
            is_complete: self.queues[1].is_empty(),
        })
    }
}

/// The place of each state, when they are sorted by their `ranks` and then by their numbers.
fn places(ranks: &mut dyn Iterator<Item = u32>) -> Vec<u32> {
    let mut order = Vec::from_iter((0..).zip(ranks).map(|(i, rank)| u64::from(rank) << 32 | i));
    order.sort_unstable();
    let mut places = vec![0; order.len()];
    for (place, key) in (0..).zip(order) {
        places[key as u32 as usize] = place;
    }
    places
}

/// The refusal of an automaton that is past a fixed limit at `count` states.
pub(super) fn outgrown(count: usize) -> Error {
    Error::limit(format!(
        "the automaton had reached {count} states and was still growing; the limit is {MAX_STATES}"
    ))
}
