//! A tree of clients, kept in order of share.
//!
//! Changes are only noted until the next `sort`, so a walk in progress is never reordered.

use crate::model::{AllocatorConfig, SorterKind, TieBreak};
use crate::units::Order;
use crate::units::{Quantities, ResourceKind, Rng};
use smallvec::SmallVec;
use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::rc::Rc;

const ROOT: usize = 0;

/// A client's place in its sorter. It stays valid while the tree changes around it.
#[derive(Clone, Copy, Debug)]
pub struct Leaf(usize);

#[derive(Clone, Debug)]
pub struct Sorter<Client> {
    kind: SorterKind,
    tie_break: TieBreak,
    single_resource: ResourceKind,
    /// What shares are fractions of. Unset means what the clients hold between them.
    total: Option<Quantities>,
    excluded: Vec<ResourceKind>,
    nodes: Vec<Node<Client>>,
    vacant: Vec<usize>,
    by_path: BTreeMap<Rc<str>, usize>,
    weights: BTreeMap<Rc<str>, f64>,
    changed: Vec<usize>,
    all_changed: bool,
    rng: Rng,
    /// The random sorter's order, which ignores the tree's.
    shuffled: Vec<usize>,
}

#[derive(Clone, Debug)]
struct Node<Client> {
    path: Rc<str>,
    parent: usize,
    /// Ordered by `rank`.
    children: Vec<usize>,
    /// Inner nodes have none.
    client: Option<Client>,
    active: bool,
    held: Quantities,
    count: u64,
    /// Read when first needed, and then stale until refreshed, as in Mesos.
    weight: Option<f64>,
    rank: Rank,
    is_changed: bool,
}

/// What a node was last sorted by.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
struct Rank {
    inactive: bool,
    share: f64,
    count: u64,
}

/// A depth-first walk that does not borrow the sorter between steps.
pub struct Walk(SmallVec<[(usize, usize); 4]>);

/// Where a client stands, for showing.
#[derive(Clone, Copy, Debug)]
pub struct ClientShare {
    pub share: f64,
    pub count: u64,
}

impl<Client: Copy> Sorter<Client> {
    pub fn new(kind: SorterKind, rules: &AllocatorConfig, rng: Rng) -> Self {
        Self {
            kind,
            tie_break: rules.tie_break,
            single_resource: rules.fairness_resource,
            total: None,
            excluded: rules.excluded_from_shares.clone(),
            nodes: vec![Node::new("".into(), ROOT)],
            vacant: Vec::new(),
            by_path: BTreeMap::new(),
            weights: BTreeMap::new(),
            changed: Vec::new(),
            all_changed: false,
            rng,
            shuffled: Vec::new(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.nodes[ROOT].children.is_empty()
    }

    pub fn set_total(&mut self, total: &Quantities) {
        self.total = Some(total.clone());
        self.all_changed = true;
    }

    pub fn set_weight(&mut self, path: &str, weight: f64) {
        self.weights.insert(path.into(), weight);
        if let Some(&node) = self.by_path.get(path)
            && (self.nodes[node].client.is_some()
                || self.by_path.contains_key(&*format!("{path}/.")))
        {
            self.nodes[node].weight = Some(weight);
            self.all_changed = true;
        }
    }

    /// Adds an active client. If `nested`, each slash in the path is a level of the tree.
    pub fn add(&mut self, path: &str, nested: bool, client: Client) -> Leaf {
        let mut parent = ROOT;
        for (end, _) in path.match_indices('/').filter(|_| nested) {
            parent = match self.by_path.get(&path[..end]) {
                Some(&node) if self.nodes[node].client.is_some() => self.push_down(node),
                Some(&node) => node,
                None => self.attach(path[..end].into(), parent),
            };
        }
        let node = match self.by_path.get(path) {
            Some(&inner) => self.attach(format!("{path}/.").into(), inner),
            None => self.attach(path.into(), parent),
        };
        self.nodes[node].client = Some(client);
        Leaf(node)
    }

    pub fn remove(&mut self, leaf: Leaf) {
        let held = self.nodes[leaf.0].held.clone();
        self.release(leaf, &held);
        let mut node = leaf.0;
        while node != ROOT && self.nodes[node].children.is_empty() {
            self.detach(node);
            node = self.nodes[node].parent;
        }
        if let [only] = self.nodes[node].children[..]
            && self.nodes[only].path.ends_with("/.")
        {
            self.pull_up(only);
        }
    }

    pub fn set_active(&mut self, leaf: Leaf, active: bool) {
        self.nodes[leaf.0].active = active;
        self.note_change(leaf.0);
    }

    pub fn reset_count(&mut self, leaf: Leaf) {
        self.nodes[leaf.0].count = 0;
        self.note_change(leaf.0);
    }

    pub fn grant(&mut self, leaf: Leaf, amounts: &Quantities, counts: bool) {
        self.update_upwards(leaf, |node| {
            node.held += amounts;
            node.count += u64::from(counts);
        });
    }

    pub fn release(&mut self, leaf: Leaf, amounts: &Quantities) {
        self.update_upwards(leaf, |node| node.held -= amounts);
    }

    /// Brings the order up to date, and starts a walk over it.
    pub fn sort(&mut self) -> Walk {
        if self.kind == SorterKind::Random {
            self.shuffle();
        } else if self.all_changed {
            self.sort_subtree(ROOT);
        } else {
            for index in 0..self.changed.len() {
                self.reposition(self.changed[index]);
            }
        }
        for node in self.changed.drain(..) {
            self.nodes[node].is_changed = false;
        }
        self.all_changed = false;
        Walk(SmallVec::from_slice(&[(ROOT, 0)]))
    }

    /// The next active client.
    pub fn next(&self, walk: &mut Walk) -> Option<Client> {
        while let Some((parent, position)) = walk.0.last_mut() {
            let siblings = if self.kind == SorterKind::Random {
                &self.shuffled
            } else {
                &self.nodes[*parent].children
            };
            let next = siblings
                .get(*position)
                .copied()
                .filter(|&node| self.nodes[node].active);
            *position += 1;
            match next.map(|node| (node, self.nodes[node].client)) {
                Some((_, Some(client))) => return Some(client),
                Some((inner, None)) => walk.0.push((inner, 0)),
                None => drop(walk.0.pop()),
            }
        }
        None
    }

    /// The active clients in the order the next sort would give, leaving this sorter as it is.
    pub fn preview(&self) -> Vec<Client> {
        let mut copy = self.clone();
        let mut walk = copy.sort();
        std::iter::from_fn(|| copy.next(&mut walk)).collect()
    }

    /// The share is before weighting.
    pub fn standing(&self, leaf: Leaf) -> ClientShare {
        ClientShare {
            share: self.share(leaf.0),
            count: self.nodes[leaf.0].count,
        }
    }

    fn share(&self, node: usize) -> f64 {
        let total = self.total.as_ref().unwrap_or(&self.nodes[ROOT].held);
        let shares = self.nodes[node]
            .held
            .shares(total)
            .filter(|(kind, _)| !self.excluded.contains(kind));
        shares.fold(0.0, |so_far, (kind, share)| match self.kind {
            SorterKind::Drf | SorterKind::Random => share.max(so_far),
            SorterKind::Asset => so_far + share,
            SorterKind::SingleResource if kind == self.single_resource => share,
            SorterKind::SingleResource => so_far,
        })
    }

    fn weight(&mut self, node: usize) -> f64 {
        let Node { weight, path, .. } = &mut self.nodes[node];
        *weight.get_or_insert_with(|| self.weights.get(path).copied().unwrap_or(1.0))
    }

    fn rerank(&mut self, node: usize) {
        let share = self.share(node) / self.weight(node);
        let node = &mut self.nodes[node];
        node.rank = Rank {
            inactive: !node.active,
            share,
            count: if self.tie_break == TieBreak::Count {
                node.count
            } else {
                0
            },
        };
    }

    fn compare(&self, left: usize, right: usize) -> Ordering {
        let (left, right) = (&self.nodes[left], &self.nodes[right]);
        left.rank
            .partial_cmp(&right.rank)
            .unwrap_or(Ordering::Equal)
            .then_with(|| left.path.cmp(&right.path))
    }

    fn sort_subtree(&mut self, parent: usize) {
        let mut children = std::mem::take(&mut self.nodes[parent].children);
        for &child in &children {
            self.rerank(child);
            self.sort_subtree(child);
        }
        children.order_by(|&left, &right| self.compare(left, right));
        self.nodes[parent].children = children;
    }

    fn reposition(&mut self, node: usize) {
        let parent = self.nodes[node].parent;
        let mut siblings = std::mem::take(&mut self.nodes[parent].children);
        siblings.remove(siblings.partition_point(|&other| self.compare(other, node).is_lt()));
        self.rerank(node);
        siblings.insert(
            siblings.partition_point(|&other| self.compare(other, node).is_lt()),
            node,
        );
        self.nodes[parent].children = siblings;
    }

    /// Each active leaf comes first with a chance equal to its part of the weights on its way down.
    fn shuffle(&mut self) {
        let mut tickets = Vec::new();
        let mut pending = vec![(ROOT, 1.0)];
        while let Some((node, chance)) = pending.pop() {
            if self.nodes[node].client.is_some() {
                tickets.push((self.rng.exponential() / chance, node));
            }
            let active: Vec<usize> = self.nodes[node]
                .children
                .iter()
                .copied()
                .filter(|&child| self.nodes[child].active)
                .collect();
            let sum: f64 = active.iter().map(|&child| self.weight(child)).sum();
            pending.extend(
                active
                    .into_iter()
                    .map(|child| (child, chance * self.weight(child) / sum)),
            );
        }
        tickets.order_by(|left, right| left.0.total_cmp(&right.0));
        self.shuffled = tickets.into_iter().map(|(_, node)| node).collect();
    }

    fn update_upwards(&mut self, leaf: Leaf, update: impl Fn(&mut Node<Client>)) {
        let mut node = leaf.0;
        while node != ROOT {
            update(&mut self.nodes[node]);
            self.note_change(node);
            node = self.nodes[node].parent;
        }
        update(&mut self.nodes[ROOT]);
        self.all_changed |= self.total.is_none();
    }

    fn note_change(&mut self, node: usize) {
        if !std::mem::replace(&mut self.nodes[node].is_changed, true) {
            self.changed.push(node);
        }
    }

    fn attach(&mut self, path: Rc<str>, parent: usize) -> usize {
        let fresh = Node::new(path.clone(), parent);
        let node = self.vacant.pop().unwrap_or(self.nodes.len());
        match self.nodes.get_mut(node) {
            Some(slot) => *slot = fresh,
            None => self.nodes.push(fresh),
        }
        self.nodes[parent].children.push(node);
        self.by_path.insert(path, node);
        self.all_changed = true;
        node
    }

    fn detach(&mut self, node: usize) {
        let Node { parent, path, .. } = self.nodes[node].clone();
        self.nodes[parent].children.retain(|&child| child != node);
        self.by_path.remove(&path);
        self.vacant.push(node);
        self.all_changed = true;
    }

    /// Makes room for subroles: leaf `a` becomes `a/.`, under a new inner `a` with the same record.
    fn push_down(&mut self, leaf: usize) -> usize {
        let Node {
            parent,
            path,
            held,
            count,
            ..
        } = self.nodes[leaf].clone();
        self.nodes[parent].children.retain(|&child| child != leaf);
        let inner = self.attach(path.clone(), parent);
        (self.nodes[inner].held, self.nodes[inner].count) = (held, count);
        self.rehome(leaf, format!("{path}/.").into(), inner);
        inner
    }

    /// The reverse. The leaf takes over the inner node's count.
    fn pull_up(&mut self, leaf: usize) {
        let inner = self.nodes[leaf].parent;
        let Node {
            parent,
            path,
            count,
            weight,
            ..
        } = self.nodes[inner].clone();
        self.by_path.remove(&self.nodes[leaf].path);
        self.detach(inner);
        self.rehome(leaf, path, parent);
        (self.nodes[leaf].count, self.nodes[leaf].weight) = (count, weight);
    }

    fn rehome(&mut self, leaf: usize, path: Rc<str>, parent: usize) {
        self.by_path.insert(path.clone(), leaf);
        self.nodes[parent].children.push(leaf);
        let node = &mut self.nodes[leaf];
        (node.path, node.parent, node.weight) = (path, parent, None);
    }
}

impl<Client> Node<Client> {
    fn new(path: Rc<str>, parent: usize) -> Self {
        Self {
            path,
            parent,
            children: Vec::new(),
            client: None,
            active: true,
            held: Quantities::default(),
            count: 0,
            weight: None,
            rank: Rank::default(),
            is_changed: false,
        }
    }
}
