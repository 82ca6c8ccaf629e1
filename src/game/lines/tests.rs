//! The lines against a plain walk of the game tree, on both boards.

use super::*;
use crate::Player;
use crate::game::rules::random_game;

/// Overheads that force a sparse board, and a dense board.
const BOTH_BOARDS: [f64; 2] = [0.0, f64::INFINITY];

/// Every line that begins with `said` and reaches the target, smaller steps first.
fn walk_the_tree(game: &Game, said: &mut Vec<BigInt>, found: &mut Vec<Vec<BigInt>>) {
    let number = said[said.len() - 1].clone();
    if number == *game.target() {
        found.push(said.clone());
    }
    for next in game.steps().iter().map(|step| &number - step) {
        if next >= *game.target() {
            said.push(next);
            walk_the_tree(game, said, found);
            said.pop();
        }
    }
}

/// Rules with a few runs of steps, times a common factor.
fn game_with_runs(rng: &mut fastrand::Rng) -> Game {
    let (unit, mut steps) = (rng.u32(1..3), Vec::new());
    for _ in 0..rng.usize(1..4) {
        let first = rng.u32(1..25);
        steps.extend((first..first + rng.u32(1..9)).map(|step| step * unit));
    }
    Game::new(-3, steps)
        .unwrap()
        .with_players(rng.usize(2..=26))
        .unwrap()
}

fn random_winner(rng: &mut fastrand::Rng, game: &Game) -> Winner {
    let player = game.players().nth(rng.usize(..=game.players().len()));
    player.map_or(Winner::Any, Winner::from)
}

#[test]
fn the_list_is_the_game_tree_and_the_kth_is_in_its_place() {
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..300 {
        let game = random_game(&mut rng, 9);
        let m = game.target() + rng.u32(..11) * &game.steps()[0] + rng.u32(..2);
        let winner = random_winner(&mut rng, &game);
        let mut expected = Vec::new();
        walk_the_tree(&game, &mut vec![m.clone()], &mut expected);
        let last_to_speak = |line: &[BigInt]| Player::at((line.len() - 1) % game.players().len());
        expected.retain(|line| [Winner::Any, last_to_speak(line).into()].contains(&winner));
        let count = game.wins(winner).unwrap().term(m.clone()).unwrap();
        assert_eq!(count.to_string(), expected.len().to_string());

        for overhead in BOTH_BOARDS {
            let lines = Lines::new(&game, m.clone(), winner, overhead).unwrap();
            let listed: Vec<Vec<BigInt>> =
                lines.iter().map(|line| line.numbers().collect()).collect();
            assert_eq!(listed, expected, "{game:?} {m} {winner}");
            assert_eq!(lines.total().unwrap(), count);
            for (i, line) in lines.iter().enumerate().step_by(expected.len() / 20 + 1) {
                assert_eq!(lines.kth(i + 1).unwrap(), line, "{game:?} {m} {winner}");
                assert_eq!(line.winner(), last_to_speak(&expected[i]));
            }
            assert_eq!(
                lines.kth(expected.len() + 1).unwrap_err().kind(),
                ErrorKind::NoAnswer
            );
        }
    }
}

#[test]
fn a_window_that_slides_back_matches_a_whole_table() {
    let mut rng = fastrand::Rng::with_seed(2);
    for seed in 0..80 {
        let game = game_with_runs(&mut rng);
        let (m, winner) = (BigInt::from(rng.u32(..400)), random_winner(&mut rng, &game));
        let [table, window] =
            BOTH_BOARDS.map(|overhead| Lines::new(&game, m.clone(), winner, overhead).unwrap());
        assert_eq!(
            window.total().unwrap(),
            table.total().unwrap(),
            "{game:?} {m} {winner}"
        );
        assert_eq!(
            window.random(seed).ok(),
            table.random(seed).ok(),
            "{game:?} {m} {winner}"
        );
        assert!(
            window.iter().take(30).eq(table.iter().take(30)),
            "{game:?} {m} {winner}"
        );
        assert_eq!(window.kth(30).ok(), window.iter().nth(29));
    }
}

#[test]
#[cfg_attr(debug_assertions, ignore = "slow in a debug build")]
fn a_jump_lands_on_the_counts_that_additions_reach() {
    for (steps, winner) in [
        (vec![1, 2], Player::B.into()),
        (vec![1, 2, 3, 4], Winner::Any),
    ] {
        let game = Game::new(0, steps).unwrap();
        // The orders are 4 and 5, so one M is short of a jump, and one is not.
        for m in [4 * counts::JUMP_RATIO - 1, 6 * counts::JUMP_RATIO] {
            let [table, window] =
                BOTH_BOARDS.map(|overhead| Lines::new(&game, m.into(), winner, overhead).unwrap());
            let total = window.total().unwrap().to_bigint();
            for k in [&total >> 700u32, total.clone(), &total + 1u8] {
                assert_eq!(window.kth(k.clone()).ok(), table.kth(k).ok());
            }
            assert_eq!(window.random(3).unwrap(), table.random(3).unwrap());
        }
    }
}

#[test]
fn a_total_is_the_same_by_additions_and_by_the_recurrence() {
    for m in [1_000, 150_000] {
        let total = Game::new(14, [2, 4])
            .unwrap()
            .lines(2 * m, Player::B)
            .unwrap()
            .total();
        assert_eq!(total.unwrap(), crate::count(m).unwrap());
    }
}

#[test]
fn huge_steps_make_a_small_game() {
    let step = BigInt::from(10).pow(40);
    let game = Game::new(0, [step.clone(), &step + 1]).unwrap();
    let lines = game.lines(&step * 9 + 4, Player::B).unwrap();
    // Four of the nine moves take the larger step.
    assert_eq!(
        (lines.iter().count(), lines.total().unwrap().to_string()),
        (126, "126".into())
    );
    assert_eq!(lines.kth(126).ok(), lines.iter().last());
}

#[test]
fn a_seed_keeps_its_line() {
    let lines = Game::default().lines(120, Player::B).unwrap();
    assert_eq!(
        lines.random(2024).unwrap(),
        lines.kth(88_887_900_943_605_056_859_350u128).unwrap()
    );
}
