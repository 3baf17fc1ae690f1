//! Sorting the tree, and walking over it in order.
//!
//! A run sorts again for every agent, and usually one client has changed in between. So a sort
//! moves only the changed nodes among their siblings, unless something has changed them all.

use std::cmp::Ordering;
use std::{iter, mem};

use smallvec::SmallVec;

use super::{NodeId, ROOT, Sorter};
use crate::model::{SorterKind, TieBreak};
use crate::units::Order;

/// What a node was last sorted by. The fields are compared in this order, and the lowest is first.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
pub(super) struct Rank {
    is_inactive: bool,
    weighted_share: f64,
    count: u64,
}

/// A depth-first walk over the active clients. It does not borrow the sorter between steps, so
/// that resources can be granted along the way.
pub struct Walk {
    /// The levels from the root down to the current one. Few trees are deep enough to spill.
    stack: SmallVec<[WalkLevel; 4]>,
}

#[derive(Clone, Copy)]
struct WalkLevel {
    parent: NodeId,
    /// How many of the parent's children have been visited.
    visited: usize,
}

impl WalkLevel {
    fn under(parent: NodeId) -> Self {
        Self { parent, visited: 0 }
    }
}

impl<Client: Copy> Sorter<Client> {
    /// Brings the order up to date, and starts a walk over it. Follows `DRFSorter::sort`.
    pub fn sort(&mut self) -> Walk {
        if self.kind == SorterKind::Random {
            self.shuffle();
        } else if self.needs_full_sort {
            self.sort_subtree(ROOT);
        } else {
            for index in 0..self.dirty.len() {
                self.reposition(self.dirty[index]);
            }
        }
        for node in self.dirty.drain(..) {
            self.nodes[node].is_dirty = false;
        }
        self.needs_full_sort = false;
        Walk {
            stack: SmallVec::from_slice(&[WalkLevel::under(ROOT)]),
        }
    }

    /// The next active client of a walk.
    pub fn next(&self, walk: &mut Walk) -> Option<Client> {
        while let Some(level) = walk.stack.last_mut() {
            let siblings = if self.kind == SorterKind::Random {
                &self.shuffled
            } else {
                &self.nodes[level.parent].children
            };
            let next = siblings.get(level.visited).copied();
            level.visited += 1;
            // Inactive nodes are sorted last, so the first of them ends the level.
            let Some(node) = next.filter(|&node| self.nodes[node].is_active) else {
                walk.stack.pop();
                continue;
            };
            match self.nodes[node].client {
                Some(client) => return Some(client),
                None => walk.stack.push(WalkLevel::under(node)),
            }
        }
        None
    }

    /// The active clients in the order that the next sort would give. The sorter is left as it is.
    pub fn preview(&self) -> Vec<Client> {
        let mut copy = self.clone();
        let mut walk = copy.sort();
        iter::from_fn(|| copy.next(&mut walk)).collect()
    }

    fn update_rank(&mut self, node: NodeId) {
        let weighted_share = self.share(node) / self.weight(node);
        let node = &mut self.nodes[node];
        let count = match self.tie_break {
            TieBreak::Count => node.count,
            TieBreak::Name => 0,
        };
        node.rank = Rank {
            is_inactive: !node.is_active,
            weighted_share,
            count,
        };
    }

    /// Follows `DRFSorter::Node::compareDRF`.
    fn compare(&self, left: NodeId, right: NodeId) -> Ordering {
        let left = &self.nodes[left];
        let right = &self.nodes[right];
        let by_rank = left.rank.partial_cmp(&right.rank);
        by_rank
            .unwrap_or(Ordering::Equal)
            .then_with(|| left.path.cmp(&right.path))
    }

    fn sort_subtree(&mut self, parent: NodeId) {
        let mut children = mem::take(&mut self.nodes[parent].children);
        for &child in &children {
            self.update_rank(child);
            self.sort_subtree(child);
        }
        children.order_by(|&left, &right| self.compare(left, right));
        self.nodes[parent].children = children;
    }

    /// Moves one node among its siblings. Its old rank finds it, and its new rank places it.
    fn reposition(&mut self, node: NodeId) {
        let parent = self.nodes[node].parent;
        let mut siblings = mem::take(&mut self.nodes[parent].children);
        let removed = siblings.remove(self.position_among(&siblings, node));
        debug_assert_eq!(removed, node, "siblings are out of order");
        self.update_rank(node);
        siblings.insert(self.position_among(&siblings, node), node);
        self.nodes[parent].children = siblings;
    }

    fn position_among(&self, siblings: &[NodeId], node: NodeId) -> usize {
        siblings.partition_point(|&other| self.compare(other, node).is_lt())
    }

    /// Draws a random order. Follows `RandomSorter::sort`.
    ///
    /// An active leaf's chance of coming first is the product, on the way down to it, of each
    /// node's part of its active siblings' weights. Sorting by an exponential draw divided by that
    /// chance gives such an order.
    fn shuffle(&mut self) {
        let mut draws = Vec::new();
        let mut pending = vec![(ROOT, 1.0)];
        while let Some((node, chance)) = pending.pop() {
            if self.nodes[node].client.is_some() {
                draws.push((self.rng.exponential() / chance, node));
            }
            let mut active = self.nodes[node].children.clone();
            active.retain(|&child| self.nodes[child].is_active);
            let total_weight: f64 = active.iter().map(|&child| self.weight(child)).sum();
            for child in active {
                pending.push((child, chance * self.weight(child) / total_weight));
            }
        }
        draws.order_by(|(left, _), (right, _)| left.total_cmp(right));
        self.shuffled = draws.into_iter().map(|(_, node)| node).collect();
    }
}
