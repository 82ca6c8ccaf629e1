//! The automaton of a strip, by broken profiles.
//!
//! Cells are numbered down each column in turn, from the current one. A *profile* is the set of
//! those that are covered, and an edge puts a tile on the first that is not, so each tiling has one
//! path. A profile is a state of the matrix when a column has just been completed, and an inner
//! state on the way. It has an edge for each tile at most, where a whole column has exponentially
//! many fillings (Klarner and Pollack 1980).

use super::shape::Tile;
use crate::model::explorer::{Explored, Explorer};
use crate::runtime::cost::{Cost, WORD_OP};
use crate::runtime::error::{Error, Result};

/// A key is one of these, and then the first cell of each covered run and the cell after its last.
/// Runs keep it short on a wide board.
const OUTER: u32 = 0;
const INNER: u32 = 1;

/// A tile on a board of one width, with its top in row 0.
struct Placed {
    runs: Vec<[u32; 2]>,
    rows: u32,
}

/// The automaton as far as the `horizon`, unless it has more than `most` states. All `tiles` fit
/// the `width`.
pub(super) fn explore(
    width: u32,
    tiles: &[Tile],
    horizon: Option<u64>,
    most: usize,
) -> Result<Option<Explored<u32>>> {
    let tiles = tiles.iter().map(|tile| {
        let cell = |column: u32, row| column * width + row;
        let runs =
            (tile.0.iter()).map(|&[column, top, end]| [cell(column, top), cell(column, end)]);
        let mut joined = vec![OUTER];
        width.checked_mul(tile.columns()).ok_or_else(too_wide)?;
        runs.for_each(|run| _ = cover(&mut joined, run));
        Ok(Placed {
            runs: runs_of(&joined).to_vec(),
            rows: tile.rows(),
        })
    });
    let tiles = tiles.collect::<Result<Vec<_>>>()?;
    let (mut explorer, mut next) = (Explorer::new(&[OUTER], horizon), Vec::new());
    let mut tries = Cost::default();
    while let Some((_, key)) = explorer.visit(tries)? {
        if explorer.count() > most {
            return Ok(None);
        }
        tries.seconds += (tiles.len() * (key.len() + 8)) as f64 * WORD_OP;
        let gap = first_gap(&key);
        if gap >= width {
            next.splice(.., key.iter().copied());
            add_edge(&mut explorer, &mut next, width);
            continue;
        }
        for tile in &tiles {
            let top = gap.checked_sub(tile.runs[0][0]);
            if top.is_some_and(|top| top <= width - tile.rows && place(&key, tile, top, &mut next))
            {
                add_edge(&mut explorer, &mut next, width);
            }
        }
    }
    explorer.finish(|key| Ok(**key == [OUTER])).map(Some)
}

pub(super) fn too_wide() -> Error {
    Error::limit("the width times the length of a tile is past the limit of 2^32 - 1 cells")
}

fn runs_of(key: &[u32]) -> &[[u32; 2]] {
    key[1..].as_chunks().0
}

/// The first cell that is not covered.
fn first_gap(key: &[u32]) -> u32 {
    match runs_of(key) {
        [[0, end], ..] => *end,
        _ => 0,
    }
}

/// Appends a run that starts no sooner than the others, and says whether its cells were free.
fn cover(key: &mut Vec<u32>, [start, end]: [u32; 2]) -> bool {
    match key[1..].last_mut() {
        Some(last) if start < *last => return false,
        Some(last) if start == *last => *last = end,
        _ => key.extend([start, end]),
    }
    true
}

/// Makes `next` the profile with the `tile` added from row `top` down, and says whether it fits.
fn place(key: &[u32], tile: &Placed, top: u32, next: &mut Vec<u32>) -> bool {
    next.splice(.., [INNER]);
    let mut old = runs_of(key).iter().copied().peekable();
    for run in tile.runs.iter().map(|run| run.map(|cell| cell + top)) {
        let mut earlier = std::iter::from_fn(|| old.next_if(|old| old[0] <= run[0]));
        if !(earlier.all(|old| cover(next, old)) && cover(next, run)) {
            return false;
        }
    }
    old.all(|old| cover(next, old))
}

/// Adds the edge to a profile, and moves on to the next column if this one is complete.
fn add_edge(explorer: &mut Explorer<u32>, key: &mut Vec<u32>, width: u32) {
    let uncovered = width.saturating_sub(first_gap(key));
    if uncovered == 0 {
        key.iter_mut()
            .for_each(|cell| *cell = cell.saturating_sub(width));
        if key[2] == 0 {
            key.drain(1..3);
        }
        key[0] = OUTER;
    }
    explorer.edge(key, uncovered, 1);
}

/// The cells that a profile covers, as a picture with `/` between its rows.
pub(super) fn picture(key: &[u32], width: u32) -> String {
    /// A larger one is given by the number of its cells.
    const MOST_CELLS: u32 = 64;
    let runs = runs_of(key);
    let columns = runs.last().map_or(1, |run| run[1].div_ceil(width));
    if columns * width > MOST_CELLS {
        let covered: u32 = runs.iter().map(|[start, end]| end - start).sum();
        return format!("{covered} cells");
    }
    let is_covered = |cell| {
        runs.iter()
            .any(|&[start, end]| (start..end).contains(&cell))
    };
    let mark = |cell| if is_covered(cell) { '#' } else { '.' };
    let row = |row| String::from_iter((0..columns).map(|column| mark(column * width + row)));
    Vec::from_iter((0..width).map(row)).join("/")
}
