//! The order in which roles, and the frameworks within a role, are served.
//!
//! A [`Sorter`] follows Mesos's `DRFSorter`, or its `RandomSorter`. Its *clients* are the leaves of
//! a tree, which is flat unless roles are nested. Siblings go in order of weighted share, then of
//! how many allocations they have had, and then of name. A walk down the tree gives the clients.
//!
//! This file has what a sorter knows of each client. `order` sorts and walks, and `tree` adds and
//! removes clients.
//!
//! Two things always hold:
//!
//! - What a node holds is the sum of what the clients under it hold.
//! - A change is only noted until the next [`Sorter::sort`], so a walk is never reordered by the
//!   grants that are made during it. Mesos gets the same effect by walking over a copy.

mod order;
#[cfg(test)]
mod tests;
mod tree;

use std::collections::BTreeMap;
use std::rc::Rc;

use crate::model::{AllocatorConfig, SorterKind, TieBreak};
use crate::units::{Quantities, ResourceKind, Rng};
use order::Rank;
pub use order::Walk;

/// A position in [`Sorter::nodes`].
type NodeId = usize;

const ROOT: NodeId = 0;

/// The weight of a role that has been given none, and of every framework.
const DEFAULT_WEIGHT: f64 = 1.0;

/// A handle on one client. It stays valid until that client is removed, however the tree changes.
#[derive(Clone, Copy, Debug)]
pub struct Leaf(NodeId);

/// Whether a grant raises its client's count of allocations, which breaks ties between shares.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Counting {
    NewAllocation,
    /// Some versions count all that one run grants a client as a single allocation.
    SameAllocation,
}

/// What a client is sorted by, for display.
#[derive(Clone, Copy, Debug)]
pub struct ClientShare {
    /// Its share, before that is divided by its weight.
    pub share: f64,
    /// How many allocations it has had.
    pub count: u64,
}

/// Keeps clients in the order in which they should be served.
///
/// [`add`](Self::add) a client, report what it gains and loses with
/// [`allocated`](Self::allocated) and [`unallocated`](Self::unallocated), and then
/// [`sort`](Self::sort) and call [`next`](Self::next) for as many clients as are wanted.
#[derive(Clone, Debug)]
pub struct Sorter<Client> {
    kind: SorterKind,
    tie_break: TieBreak,
    /// Whether each slash in a client's path is a level of the tree.
    is_nested: bool,
    /// The resource that [`SorterKind::SingleResource`] shares out.
    fairness_resource: ResourceKind,
    excluded_from_shares: Vec<ResourceKind>,
    /// What shares are fractions of. If it is unset, that is what the clients hold between them.
    total: Option<Quantities>,
    nodes: Vec<Node<Client>>,
    /// The positions in `nodes` that have been detached, and can be used again.
    vacant: Vec<NodeId>,
    by_path: BTreeMap<Rc<str>, NodeId>,
    /// The weights that have been set, whether or not their paths are in the tree.
    weights: BTreeMap<Rc<str>, f64>,
    /// The nodes whose rank may have changed since the last sort.
    dirty: Vec<NodeId>,
    /// Whether any rank may have changed, so that moving the `dirty` nodes is not enough.
    needs_full_sort: bool,
    rng: Rng,
    /// The random sorter's order of the active leaves, which ignores the order of the tree.
    shuffled: Vec<NodeId>,
}

#[derive(Clone, Debug)]
struct Node<Client> {
    path: Rc<str>,
    parent: NodeId,
    /// In order of `rank` and then of `path`, unless a full sort is due.
    children: Vec<NodeId>,
    /// Only a leaf has a client.
    client: Option<Client>,
    is_active: bool,
    held: Quantities,
    /// How many allocations it has had.
    count: u64,
    /// A copy of its weight, which is read when it is first needed. As in Mesos, it then goes
    /// stale unless [`Sorter::set_weight`] refreshes it.
    weight: Option<f64>,
    rank: Rank,
    /// Whether it is listed in [`Sorter::dirty`].
    is_dirty: bool,
}

impl<Client> Node<Client> {
    fn new(path: Rc<str>, parent: NodeId) -> Self {
        Self {
            path,
            parent,
            children: Vec::new(),
            client: None,
            is_active: true,
            held: Quantities::default(),
            count: 0,
            weight: None,
            rank: Rank::default(),
            is_dirty: false,
        }
    }
}

impl<Client: Copy> Sorter<Client> {
    /// Makes the sorter of all roles.
    pub fn for_roles(config: &AllocatorConfig, rng: Rng) -> Self {
        Self {
            kind: config.role_sorter,
            is_nested: config.nested_roles,
            ..Self::for_frameworks(config, rng)
        }
    }

    /// Makes the sorter of one role's frameworks.
    pub fn for_frameworks(config: &AllocatorConfig, rng: Rng) -> Self {
        Self {
            kind: config.framework_sorter,
            tie_break: config.tie_break,
            is_nested: false,
            fairness_resource: config.fairness_resource,
            excluded_from_shares: config.excluded_from_shares.clone(),
            total: None,
            nodes: vec![Node::new("".into(), ROOT)],
            vacant: Vec::new(),
            by_path: BTreeMap::new(),
            weights: BTreeMap::new(),
            dirty: Vec::new(),
            needs_full_sort: false,
            rng,
            shuffled: Vec::new(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.nodes[ROOT].children.is_empty()
    }

    /// Sets what shares are fractions of.
    pub fn set_total(&mut self, total: &Quantities) {
        self.total = Some(total.clone());
        self.needs_full_sort = true;
    }

    /// Follows `DRFSorter::updateWeight`, which refreshes a node's copy of its weight only if the
    /// path is a client's. A role with subroles but no framework keeps the weight that it first
    /// read.
    pub fn set_weight(&mut self, path: &str, weight: f64) {
        self.weights.insert(path.into(), weight);
        let Some(&node) = self.by_path.get(path) else {
            return;
        };
        if self.nodes[node].client.is_some() || self.has_virtual_leaf(path) {
            self.nodes[node].weight = Some(weight);
            self.needs_full_sort = true;
        }
    }

    /// Includes a client in walks, or leaves it out.
    ///
    /// Follows `DRFSorter::activate` and `deactivate`.
    pub fn set_active(&mut self, leaf: Leaf, is_active: bool) {
        self.nodes[leaf.0].is_active = is_active;
        self.mark_dirty(leaf.0);
    }

    /// Sets a client's count of allocations back to zero.
    pub fn reset_count(&mut self, leaf: Leaf) {
        self.nodes[leaf.0].count = 0;
        self.mark_dirty(leaf.0);
    }

    /// Adds to what a client holds. Follows `DRFSorter::allocated`.
    pub fn allocated(&mut self, leaf: Leaf, amounts: &Quantities, counting: Counting) {
        self.update_with_ancestors(leaf, |node| {
            node.held += amounts;
            if counting == Counting::NewAllocation {
                node.count += 1;
            }
        });
    }

    /// Subtracts from what a client holds. Follows `DRFSorter::unallocated`.
    pub fn unallocated(&mut self, leaf: Leaf, amounts: &Quantities) {
        self.update_with_ancestors(leaf, |node| node.held -= amounts);
    }

    pub fn client_share(&self, leaf: Leaf) -> ClientShare {
        ClientShare {
            share: self.share(leaf.0),
            count: self.nodes[leaf.0].count,
        }
    }

    /// A node's share before weighting. For DRF this follows `DRFSorter::calculateShare`.
    fn share(&self, node: NodeId) -> f64 {
        let total = self.total.as_ref().unwrap_or(&self.nodes[ROOT].held);
        let mut share = 0.0;
        for (resource, fraction) in self.nodes[node].held.shares(total) {
            if self.excluded_from_shares.contains(&resource) {
                continue;
            }
            match self.kind {
                SorterKind::Drf | SorterKind::Random => share = fraction.max(share),
                SorterKind::Asset => share += fraction,
                SorterKind::SingleResource => {
                    if resource == self.fairness_resource {
                        share = fraction;
                    }
                }
            }
        }
        share
    }

    /// A node's weight, of which it keeps a copy from now on. Follows `DRFSorter::getWeight`.
    fn weight(&mut self, node: NodeId) -> f64 {
        let node = &mut self.nodes[node];
        if let Some(weight) = node.weight {
            return weight;
        }
        let configured = self.weights.get(&node.path).copied();
        *node.weight.insert(configured.unwrap_or(DEFAULT_WEIGHT))
    }

    fn update_with_ancestors(&mut self, leaf: Leaf, update: impl Fn(&mut Node<Client>)) {
        let mut node = leaf.0;
        while node != ROOT {
            update(&mut self.nodes[node]);
            self.mark_dirty(node);
            node = self.nodes[node].parent;
        }
        update(&mut self.nodes[ROOT]);
        if self.total.is_none() {
            // Shares are fractions of what the root holds, so every one of them has changed.
            self.needs_full_sort = true;
        }
    }

    fn mark_dirty(&mut self, node: NodeId) {
        if !self.nodes[node].is_dirty {
            self.nodes[node].is_dirty = true;
            self.dirty.push(node);
        }
    }
}
