//! Stable sorts that share one copy of the standard sort.
//!
//! The standard sorts are compiled anew for each type and comparison. These sort a list of indices
//! through a trait object instead, which makes the page's download smaller: `docs/performance.md`
//! has the saving. They are a little slower, so the hottest paths use the standard sorts.

use std::cmp::Ordering;
use std::mem;

/// The counterparts of `sort_by`, `sort_by_key` and `sort`. All three are stable.
pub trait Order<Item> {
    fn order_by(&mut self, compare: impl Fn(&Item, &Item) -> Ordering);

    fn order_by_key<Key: Ord>(&mut self, key: impl Fn(&Item) -> Key) {
        self.order_by(|left, right| key(left).cmp(&key(right)));
    }

    fn order(&mut self)
    where
        Item: Ord,
    {
        self.order_by(Item::cmp);
    }
}

impl<Item> Order<Item> for [Item] {
    fn order_by(&mut self, compare: impl Fn(&Item, &Item) -> Ordering) {
        if self.is_sorted_by(|left, right| compare(left, right).is_le()) {
            return;
        }
        let compare_at = |left: usize, right: usize| compare(&self[left], &self[right]);
        for (left, right) in swaps_that_sort(self.len(), &compare_at) {
            self.swap(left, right);
        }
    }
}

/// Returns the items in order, without repeats.
pub fn distinct<Item: Ord>(items: impl IntoIterator<Item = Item>) -> Vec<Item> {
    let mut items = Vec::from_iter(items);
    items.order();
    items.dedup();
    items
}

/// Returns the pairs of positions to swap, one after another, to put a list in order.
#[inline(never)]
fn swaps_that_sort(
    length: usize,
    compare_at: &dyn Fn(usize, usize) -> Ordering,
) -> Vec<(usize, usize)> {
    // For each position, where the item that belongs there is now.
    let mut sources = Vec::from_iter(0..length);
    sources.sort_by(|&left, &right| compare_at(left, right));

    // Each cycle of that permutation is followed once. A position that is done becomes its own
    // source, and so is a cycle with nothing to swap.
    let mut swaps = Vec::new();
    for start in 0..length {
        let mut position = start;
        loop {
            let source = mem::replace(&mut sources[position], position);
            if source == start {
                break;
            }
            swaps.push((position, source));
            position = source;
        }
    }
    swaps
}

#[cfg(test)]
mod tests {
    use super::Order;

    #[test]
    fn it_agrees_with_the_standard_stable_sort() {
        let mut ours = Vec::from_iter((0..500u32).map(|index| (index * 7919 % 31, index)));
        let mut standard = ours.clone();
        ours.order_by_key(|(key, _)| *key);
        standard.sort_by_key(|(key, _)| *key);
        assert_eq!(ours, standard);
    }
}
