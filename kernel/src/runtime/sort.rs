//! A stable sort that is compiled once, for lists whose sorting is a small part of the work.
//!
//! The standard sort adds about 8 kB of code for each type and closure. This one sorts the places
//! of the items, and then moves the items by swaps.

use std::cmp::Ordering;

pub fn by<T>(items: &mut [T], compare: impl Fn(&T, &T) -> Ordering) {
    let swaps = swaps(items.len(), &|i, j| compare(&items[i], &items[j]));
    apply(items, &swaps);
}

/// Each key is computed once.
pub fn by_key<T, K: Ord>(items: &mut [T], key: impl Fn(&T) -> K) {
    let keys = Vec::from_iter(items.iter().map(key));
    apply(items, &swaps(keys.len(), &|i, j| keys[i].cmp(&keys[j])));
}

fn apply<T>(items: &mut [T], swaps: &[usize]) {
    for (i, &j) in swaps.iter().enumerate() {
        items.swap(i, j);
    }
}

/// For each place in turn, the place to swap it with; nothing if the items are in order.
fn swaps(len: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    if (1..len).all(|i| compare(i - 1, i).is_le()) {
        return Vec::new();
    }
    let mut places = Vec::from_iter(0..len);
    places.sort_by(|&i, &j| compare(i, j));
    for i in 0..len {
        // An item that stood at an earlier place has been swapped away from there.
        while places[i] < i {
            places[i] = places[places[i]];
        }
    }
    places
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_order_is_that_of_the_standard_stable_sort() {
        let mut rng = fastrand::Rng::with_seed(1);
        for len in (0..8).cycle().take(200).chain([100, 1000]) {
            let mut items = Vec::from_iter((0..len).map(|place| (rng.u8(..5), place)));
            let mut expected = items.clone();
            expected.sort_by_key(|item| item.0);
            super::by_key(&mut items, |item| item.0);
            assert_eq!(items, expected);
        }
    }
}
