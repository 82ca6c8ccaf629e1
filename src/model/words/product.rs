//! The deterministic automaton that runs all patterns side by side.
//!
//! Each string has one path, so paths count strings. A state is a tuple of states of lazy DFAs,
//! which `regex-automata` makes by the subset construction (Rabin and Scott 1959) as they are
//! reached. Characters that no pattern tells apart share an edge, whose weight is their number.

use regex_automata::hybrid::LazyStateID;
use regex_automata::hybrid::dfa::{Cache, DFA};
use regex_automata::nfa::thompson::{self, WhichCaptures};
use regex_automata::util::start;
use regex_automata::{Anchored, MatchKind};
use regex_syntax::hir::{Class, ClassUnicode, Hir, HirKind, Look, Repetition};

use super::alphabet::pieces;
use super::pattern::{Pattern, collect_ranges, narrowed, nfa_states};
use crate::model::explorer::{Explored, Explorer, MAX_STATES, outgrown};
use crate::model::fault::printable;
use crate::runtime::cost::{Cost, WORD_OP};
use crate::runtime::error::{Error, Result};
use crate::runtime::format;

/// What compiling takes for each state of an NFA, and the most of them.
const BYTES_PER_NFA_STATE: f64 = 100.0;
const MAX_NFA_STATES: f64 = 8.0 * MAX_STATES as f64;
/// An automaton with this many states, beyond twice those of its NFAs, has begun to explode.
pub(super) const EXPLODING_STATES: usize = 1 << 12;
/// The first characters of the ranges that `^`, `$` and `\b` tell apart.
const ASSERTION_CUTS: &str = "\n\x0b\r\x0e0:A[_`a{";

/// The patterns over one alphabet.
pub(super) struct Language {
    /// Each matches a whole string.
    wanted: Vec<Hir>,
    /// Matches a part of any string that is not counted.
    avoided: Option<Hir>,
    /// Matches any string.
    anything: Hir,
    /// One character for each edge, and how many it stands for.
    letters: Vec<(char, u32)>,
    nfa_states: f64,
}

/// The automaton, and the first way to each of its states.
pub(super) struct Product {
    pub explored: Explored<LazyStateID>,
    /// The state before, and the character from there.
    origins: Vec<(u32, char)>,
    /// Whether strings are read from their end.
    is_reversed: bool,
}

impl Language {
    pub fn new(alphabet: &ClassUnicode, wanted: &[Pattern], avoided: &[Pattern]) -> Self {
        let narrow = |pattern: &Pattern| narrowed(&pattern.hir, alphabet);
        let whole = |hir| Hir::concat(vec![Hir::look(Look::Start), hir, Hir::look(Look::End)]);
        let wanted: Vec<Hir> = wanted.iter().map(narrow).collect();
        let avoided = (!avoided.is_empty()).then(|| any_of(avoided.iter().map(narrow)));
        let (all, mut ranges) = (wanted.iter().chain(&avoided), Vec::new());
        all.clone().for_each(|hir| collect_ranges(hir, &mut ranges));
        let cuts = ranges
            .iter()
            .flat_map(|range| [range.start().into(), u32::from(range.end()) + 1]);
        let asserts = all.clone().any(has_assertions);
        let cuts = cuts.chain(ASSERTION_CUTS.chars().filter(|_| asserts).map(u32::from));
        Self {
            letters: pieces(alphabet, cuts.collect()),
            nfa_states: all.map(nfa_states).sum(),
            wanted: wanted.into_iter().map(whole).collect(),
            avoided,
            anything: Hir::repetition(Repetition {
                min: 0,
                max: None,
                greedy: true,
                sub: Box::new(Hir::class(Class::Unicode(alphabet.clone()))),
            }),
        }
    }

    /// As many strings match from either end, and one way may need exponentially fewer states:
    /// `[ab]*a[ab]{60}` needs 2⁶¹ forwards, and 62 backwards.
    pub fn product(&self, horizon: Option<u64>) -> Result<Product> {
        let states = format::roughly(self.nfa_states);
        if self.nfa_states > MAX_NFA_STATES {
            return Err(Error::limit(format!(
                "the patterns alone have about {states} states, and the limit is {MAX_STATES}"
            )));
        }
        Cost::memory(BYTES_PER_NFA_STATE * self.nfa_states)
            .admit(|| format!("compiling patterns of {states} states"))?;
        let modest = 2 * self.nfa_states as usize + EXPLODING_STATES;
        for (is_reversed, most) in [(false, modest), (true, 8 * modest), (false, usize::MAX)] {
            let most = if is_reversed {
                most.min(MAX_STATES / 2)
            } else {
                most
            };
            if let Some(product) = self.explore(horizon, is_reversed, most)? {
                return Ok(product);
            }
        }
        Err(outgrown(MAX_STATES))
    }

    /// The automaton, unless it has more than `most` states.
    pub fn explore(
        &self,
        horizon: Option<u64>,
        is_reversed: bool,
        most: usize,
    ) -> Result<Option<Product>> {
        let wanted = self
            .wanted
            .iter()
            .map(|hir| Matcher::new(hir, is_reversed, false));
        let avoided = self.avoided.iter().map(|hir| {
            let mut parts = vec![self.anything.clone(), hir.clone()];
            parts.rotate_left(is_reversed.into());
            Matcher::new(&Hir::concat(parts), is_reversed, true)
        });
        let (mut matchers, mut key): (Vec<Matcher>, Vec<_>) =
            wanted.chain(avoided).collect::<Result<_>>()?;
        let (mut explorer, mut origins) = (Explorer::new(&key, horizon), vec![(0, ' ')]);
        let held = |matchers: &[Matcher]| {
            let bytes = matchers
                .iter()
                .map(|m| m.cache.memory_usage())
                .sum::<usize>() as f64;
            let seconds = 10.0 * WORD_OP * bytes;
            Cost { bytes, seconds }
        };
        while let Some((number, states)) = explorer.visit(held(&matchers))? {
            if explorer.count() > most {
                return Ok(None);
            }
            'letters: for &(letter, weight) in &self.letters {
                let mut buffer = [0; 4];
                let len = letter.encode_utf8(&mut buffer).len();
                if is_reversed {
                    buffer[..len].reverse();
                }
                key.clear();
                for (matcher, &state) in matchers.iter_mut().zip(&*states) {
                    match matcher.after(state, &buffer[..len]) {
                        Ok(Some(next)) => key.push(next),
                        Ok(None) => continue 'letters,
                        Err(Full) => return Err(too_large(explorer.count())),
                    }
                }
                if explorer.edge(&key, 0, weight) as usize == origins.len() {
                    origins.push((number, letter));
                }
            }
        }
        let count = explorer.count();
        let explored = explorer.finish(|states| {
            let mut pairs = matchers.iter_mut().zip(&**states);
            pairs.try_fold(true, |all, (matcher, &state)| {
                let matches = matcher.matches(state).map_err(|Full| too_large(count))?;
                Ok(all && matches != matcher.is_avoided)
            })
        })?;
        Ok(Some(Product {
            explored,
            origins,
            is_reversed,
        }))
    }
}

impl Product {
    /// A shortest string that leads to a state.
    pub fn name(&self, state: usize) -> String {
        let before = |&state: &usize| Some(self.origins[state].0 as usize);
        let path = std::iter::successors(Some(state), before).take_while(|&state| state > 0);
        let letters: Vec<char> = path.map(|state| self.origins[state].1).collect();
        match self.is_reversed {
            _ if letters.is_empty() => "ε".into(),
            true => format!("…{}", printable(letters)),
            false => printable(letters.into_iter().rev()),
        }
    }
}

fn has_assertions(hir: &Hir) -> bool {
    !hir.properties().look_set().is_empty()
}

/// An alternation in which the plain words stand together, so that they are compiled as a trie.
fn any_of(patterns: impl Iterator<Item = Hir>) -> Hir {
    let alternatives = patterns.flat_map(|hir| match hir.kind() {
        HirKind::Alternation(subs) => subs.clone(),
        _ => vec![hir],
    });
    let (words, mut others): (Vec<_>, Vec<_>) =
        alternatives.partition(|hir| matches!(hir.kind(), HirKind::Literal(_)));
    // The group keeps the two alternations from being joined.
    others.push(Hir::capture(regex_syntax::hir::Capture {
        index: 1,
        name: None,
        sub: Box::new(Hir::alternation(words)),
    }));
    Hir::alternation(others)
}

/// A lazy DFA has no room for another state.
struct Full;

fn too_large(count: usize) -> Error {
    Error::limit(format!(
        "the automaton had reached {count} states, which is the limit for patterns of so many different characters"
    ))
}

struct Matcher {
    dfa: DFA,
    cache: Cache,
    is_avoided: bool,
    /// Whether a match stands whatever follows it, as it does without assertions.
    is_final: bool,
}

impl Matcher {
    /// The matcher, and its start state.
    fn new(hir: &Hir, is_reversed: bool, is_avoided: bool) -> Result<(Self, LazyStateID)> {
        let refuse = |cause: &dyn std::fmt::Display| {
            Error::limit(format!("the patterns cannot be compiled: {cause}"))
        };
        let config = thompson::Config::new().which_captures(WhichCaptures::None);
        let nfa = thompson::Compiler::new()
            .configure(config.reverse(is_reversed))
            .build_from_hir(hir);
        // The cache is never cleared, so that a state keeps its number.
        let config = DFA::config()
            .match_kind(MatchKind::All)
            .cache_capacity(usize::MAX)
            .minimum_cache_clear_count(Some(0));
        let dfa = DFA::builder()
            .configure(config)
            .build_from_nfa(nfa.map_err(|cause| refuse(&cause))?);
        let dfa = dfa.map_err(|cause| refuse(&cause))?;
        let mut cache = dfa.create_cache();
        let start = dfa.start_state(&mut cache, &start::Config::new().anchored(Anchored::Yes));
        let matcher = Self {
            dfa,
            cache,
            is_avoided,
            is_final: is_avoided && !has_assertions(hir),
        };
        Ok((matcher, start.map_err(|cause| refuse(&cause))?))
    }

    /// Whether a match ends here, if the string does.
    fn matches(&mut self, state: LazyStateID) -> Result<bool, Full> {
        let end = self.dfa.next_eoi_state(&mut self.cache, state);
        end.map(|end| end.is_match()).map_err(|_| Full)
    }

    /// The state after a character's `bytes`, unless no string that starts so is counted.
    fn after(&mut self, mut state: LazyStateID, bytes: &[u8]) -> Result<Option<LazyStateID>, Full> {
        for &byte in bytes {
            state = (self.dfa.next_state(&mut self.cache, state, byte)).map_err(|_| Full)?;
            // A DFA reports a match one byte late.
            let is_excluded = match self.is_avoided {
                true => state.is_match(),
                false => state.is_dead(),
            };
            if is_excluded {
                return Ok(None);
            }
        }
        Ok((!(self.is_final && self.matches(state)?)).then_some(state))
    }
}
