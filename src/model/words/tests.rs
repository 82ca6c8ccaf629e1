use std::collections::BTreeSet;
use std::sync::Arc;

use fastrand::Rng;
use num_bigint::BigInt;

use super::Words;
use crate::ring::tests::test_size;
use crate::{ErrorKind, Reason};

const LETTERS: [char; 4] = ['a', 'b', 'é', '\n'];

/// A pattern that can be written out, and matched without any automaton.
enum Tree {
    /// Its text, and the [`LETTERS`] that it matches.
    Class(&'static str, &'static str),
    /// Its text, and whether it holds between two characters.
    Assertion(&'static str, fn(Option<char>, Option<char>) -> bool),
    Then(Box<[Tree; 2]>),
    Or(Box<[Tree; 2]>),
    Repeat(Box<Tree>, usize, Option<usize>),
}

impl Tree {
    fn random(rng: &mut Rng, depth: u32) -> Self {
        fn is_word(c: Option<char>) -> bool {
            matches!(c, Some('a' | 'b'))
        }
        let pair = |rng: &mut Rng| Box::new([(); 2].map(|()| Self::random(rng, depth - 1)));
        match rng.u8(if depth == 0 { 0..16 } else { 10..40 }) {
            0 => Self::Assertion("^", |before, _| before.is_none()),
            1 => Self::Assertion("(?m:$)", |_, after| after.is_none_or(|c| c == '\n')),
            2 => Self::Assertion(r"\b", |a, b| is_word(a) != is_word(b)),
            3 => Self::Assertion(r"\B", |a, b| is_word(a) == is_word(b)),
            4 => Self::Assertion("", |_, _| true),
            5 => Self::Class(".", "abé"),
            6 => Self::Class("[^a]", "bé\n"),
            7 => Self::Class(r"\W", "é\n"),
            8 => Self::Class("(?i:É)", "é"),
            9 => Self::Class(r"[\w\s--b]", "a\n"),
            10 => Self::Class("(?s:.)", "abé\n"),
            11..14 => Self::Class("a", "a"),
            14..16 => Self::Class("b", "b"),
            16..26 => Self::Then(pair(rng)),
            26..33 => Self::Or(pair(rng)),
            _ => {
                let least = rng.usize(..3);
                let most = rng.bool().then(|| least + rng.usize(..3));
                Self::Repeat(Box::new(Self::random(rng, depth - 1)), least, most)
            }
        }
    }

    fn text(&self) -> String {
        match self {
            Self::Class(text, _) | Self::Assertion(text, _) => text.to_string(),
            Self::Then(parts) => parts[0].text() + &parts[1].text(),
            Self::Or(parts) => format!("({}|{})", parts[0].text(), parts[1].text()),
            Self::Repeat(tree, least, most) => {
                let most = most.map_or(String::new(), |most| most.to_string());
                format!("({}){{{least},{most}}}", tree.text())
            }
        }
    }

    /// Where matches end that start at one of `starts`.
    fn ends(&self, word: &[char], starts: &BTreeSet<usize>) -> BTreeSet<usize> {
        let each = starts.iter().copied();
        match self {
            Self::Class(_, letters) => each
                .filter(|&i| word.get(i).is_some_and(|&c| letters.contains(c)))
                .map(|i| i + 1)
                .collect(),
            Self::Assertion(_, holds) => each
                .filter(|&i| holds(word[..i].last().copied(), word.get(i).copied()))
                .collect(),
            Self::Then(parts) => parts[1].ends(word, &parts[0].ends(word, starts)),
            Self::Or(parts) => &parts[0].ends(word, starts) | &parts[1].ends(word, starts),
            Self::Repeat(tree, least, most) => {
                let rounds =
                    std::iter::successors(Some(starts.clone()), |at| Some(tree.ends(word, at)));
                let rounds = rounds.take(most.unwrap_or(least + word.len()) + 1);
                rounds.skip(*least).flatten().collect()
            }
        }
    }
}

fn brute_force(wanted: &[Tree], avoided: &[Tree], len: usize) -> usize {
    let word = |code: usize| Vec::from_iter((0..len).map(|i| LETTERS[code >> (2 * i) & 3]));
    let counts = |word: &Vec<char>| {
        (wanted.iter()).all(|tree| tree.ends(word, &[0].into()).contains(&len))
            && (avoided.iter()).all(|tree| tree.ends(word, &(0..=len).collect()).is_empty())
    };
    (0..1 << (2 * len)).map(word).filter(counts).count()
}

fn count(words: crate::Result<Words>, len: u64) -> String {
    words
        .unwrap()
        .counts()
        .unwrap()
        .term(len)
        .unwrap()
        .to_string()
}

#[test]
fn counts_from_either_end_agree_with_brute_force() {
    let (mut rng, mut nontrivial) = (Rng::with_seed(14), 0);
    for _ in 0..test_size(200) {
        let mut trees =
            |most| Vec::from_iter((0..rng.u8(..most)).map(|_| Tree::random(&mut rng, 3)));
        let (wanted, avoided) = (trees(2), trees(3));
        let mut words = Words::over("abé\n").unwrap();
        for tree in &wanted {
            words = words.matching(&tree.text()).unwrap();
        }
        for tree in &avoided {
            words = words.avoiding(&tree.text()).unwrap();
        }
        let expected = [0, 1, 2, 3, 4].map(|len| BigInt::from(brute_force(&wanted, &avoided, len)));
        let counts = words.counts().unwrap();
        let found = [0, 1, 2, 3, 4].map(|len| counts.term_bigint(len).unwrap());
        assert_eq!(found, expected, "{words:?}");
        let backwards = words.language().unwrap().explore(None, true, usize::MAX);
        let terms = Arc::new(backwards.unwrap().unwrap().explored.automaton).step_naively(None);
        assert_eq!(Vec::from_iter(terms.take(5)), expected, "{words:?}");
        nontrivial += usize::from(expected[4] != BigInt::ZERO && expected[4] != 256.into());
    }
    assert!(nontrivial > test_size(40), "{nontrivial}");
}

#[test]
fn the_patterns_to_match_name_the_alphabet_and_must_all_match() {
    let both = Words::new()
        .matching("[ab]*")
        .and_then(|w| w.matching("[bc]*"));
    assert_eq!(count(both, 5), "1");
    assert_eq!(count(Words::new().matching(r"\d\w"), 2), "630");
    assert_eq!(count(Words::new().matching("(?i)ab"), 2), "4");
    assert_eq!(count(Words::new().matching(""), 0), "1");
    for open in ["a.*", "[^a]", r"\D", r"[a\P{Greek}]", "(?i)[a-z]"] {
        let refusal = Words::new().matching(open).unwrap_err();
        assert_eq!(refusal.reason(), Some(Reason::NoAlphabet), "{open}");
    }
    assert!(Words::new().avoiding("a").unwrap().counts().is_err());
    let outside = Words::new().avoiding("c").and_then(|w| w.matching("[ab]*"));
    assert!(outside.unwrap().counts().is_err());
}

#[test]
fn an_alphabet_is_characters_and_ranges() {
    for (alphabet, size) in [
        ("0-9a-f", 16),
        ("aab", 2),
        ("-a-c", 4),
        ("a-c-", 4),
        ("a-z ,-", 29),
        (" -~", 95),
        ("[]", 2),
        ("a.b–", 4),
        ("\0-\u{10ffff}", 1_112_064),
    ] {
        assert_eq!(
            count(Words::over(alphabet), 1),
            size.to_string(),
            "{alphabet}"
        );
    }
    for (alphabet, column) in [
        ("0,1", 2),
        ("a b", 2),
        ("0，1", 2),
        ("0..9", 2),
        ("0-9a–f", 5),
        ("0z-a", 2),
        ("[a-z]", 1),
        (r"a\d", 2),
    ] {
        let refusal = Words::over(alphabet).unwrap_err();
        assert_eq!(refusal.position().unwrap().column, column, "{alphabet}");
    }
    assert!(Words::over("").is_err());
}

#[test]
fn a_bad_pattern_is_refused_at_its_place() {
    for (pattern, column) in [
        ("é(ab", 2),
        ("aab,bba", 4),
        ("a[bx]", 4),
        ("a(?=b)", 2),
        (r"(a)\1", 4),
    ] {
        let refusal = Words::over("abé").unwrap().avoiding(pattern).unwrap_err();
        assert_eq!(refusal.kind(), ErrorKind::BadInput);
        assert_eq!(refusal.position().unwrap().column, column, "{refusal}");
    }
}

#[test]
fn an_automaton_that_explodes_is_read_backwards_or_only_as_far_as_needed() {
    let words = Words::new().matching("[ab]*a[ab]{60}").unwrap();
    assert_eq!(
        words.counts().unwrap().term_mod(10u64.pow(18), 7).unwrap(),
        1u8.into()
    );
    assert_eq!(
        count(Words::new().matching("[ab]*a[ab]{60}a[ab]*|a*"), 8),
        "1"
    );
    let huge = Words::new().matching("(a{9999}){9999}").unwrap().counts();
    assert_eq!(huge.unwrap().term(1).unwrap_err().kind(), ErrorKind::Limit);
}
