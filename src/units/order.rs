//! Sorting, for all but the hottest paths. The standard sorts are compiled anew for each use, at several kilobytes
//! of download each; these share one.

use std::cmp::Ordering;

/// All three are stable.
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
        if !self.is_sorted_by(|left, right| compare(left, right).is_le()) {
            swaps(self.len(), &|left, right| {
                compare(&self[left], &self[right])
            })
            .into_iter()
            .for_each(|(left, right)| self.swap(left, right));
        }
    }
}

/// In order, and each once.
pub fn distinct<Item: Ord>(items: impl IntoIterator<Item = Item>) -> Vec<Item> {
    let mut items = Vec::from_iter(items);
    items.order();
    items.dedup();
    items
}

#[inline(never)]
fn swaps(count: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<(usize, usize)> {
    let (mut sources, mut swaps) = (Vec::from_iter(0..count), Vec::new());
    sources.sort_by(|&left, &right| compare(left, right));
    for start in 0..count {
        let mut place = start;
        loop {
            let source = std::mem::replace(&mut sources[place], place);
            if source == start {
                break;
            }
            swaps.push((place, source));
            place = source;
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
        let mut theirs = ours.clone();
        ours.order_by_key(|(key, _)| *key);
        theirs.sort_by_key(|(key, _)| *key);
        assert_eq!(ours, theirs);
    }
}
