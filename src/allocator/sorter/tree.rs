//! Adding clients to the tree, and removing them.
//!
//! Only a leaf can be a client. When both `eng` and `eng/web` are clients, `eng` is an inner node,
//! and its own client is a *virtual leaf* under it with the path `eng/.`, as in Mesos.

use std::rc::Rc;

use super::{Leaf, Node, NodeId, ROOT, Sorter};

const VIRTUAL_LEAF_SUFFIX: &str = "/.";

fn virtual_leaf_path(path: &str) -> Rc<str> {
    format!("{path}{VIRTUAL_LEAF_SUFFIX}").into()
}

impl<Client: Copy> Sorter<Client> {
    /// Adds an active client that holds nothing. Follows `DRFSorter::add`.
    pub fn add(&mut self, path: &str, client: Client) -> Leaf {
        let mut parent = ROOT;
        if self.is_nested {
            for (slash, _) in path.match_indices('/') {
                parent = self.inner_node(&path[..slash], parent);
            }
        }
        let node = match self.by_path.get(path) {
            Some(&inner) => self.attach(virtual_leaf_path(path), inner),
            None => self.attach(path.into(), parent),
        };
        self.nodes[node].client = Some(client);
        Leaf(node)
    }

    /// Removes a client, and the inner nodes that only it needed. Follows `DRFSorter::remove`.
    pub fn remove(&mut self, leaf: Leaf) {
        let held = self.nodes[leaf.0].held.clone();
        self.unallocated(leaf, &held);
        let mut node = leaf.0;
        while node != ROOT && self.nodes[node].children.is_empty() {
            self.detach(node);
            node = self.nodes[node].parent;
        }
        if let [only_child] = self.nodes[node].children[..]
            && self.nodes[only_child].path.ends_with(VIRTUAL_LEAF_SUFFIX)
        {
            self.pull_up(only_child);
        }
    }

    pub(super) fn has_virtual_leaf(&self, path: &str) -> bool {
        self.by_path.contains_key(&virtual_leaf_path(path))
    }

    /// Finds or makes the inner node with this path.
    fn inner_node(&mut self, path: &str, parent: NodeId) -> NodeId {
        match self.by_path.get(path) {
            Some(&node) if self.nodes[node].client.is_some() => self.push_down(node),
            Some(&node) => node,
            None => self.attach(path.into(), parent),
        }
    }

    /// Makes a new node under `parent`.
    fn attach(&mut self, path: Rc<str>, parent: NodeId) -> NodeId {
        let fresh = Node::new(path.clone(), parent);
        let node = match self.vacant.pop() {
            Some(vacant) => {
                self.nodes[vacant] = fresh;
                vacant
            }
            None => {
                self.nodes.push(fresh);
                self.nodes.len() - 1
            }
        };
        self.nodes[parent].children.push(node);
        self.by_path.insert(path, node);
        self.needs_full_sort = true;
        node
    }

    /// Takes a node out of the tree. Its fields can be read until the next `attach`.
    fn detach(&mut self, node: NodeId) {
        self.unlink_from_parent(node);
        self.by_path.remove(&self.nodes[node].path);
        self.vacant.push(node);
        self.needs_full_sort = true;
    }

    fn unlink_from_parent(&mut self, node: NodeId) {
        let parent = self.nodes[node].parent;
        self.nodes[parent].children.retain(|&child| child != node);
    }

    /// Makes room for subroles. The leaf `a` becomes `a/.`, under a new inner node `a` that starts
    /// with the same holdings and count. Returns the inner node.
    fn push_down(&mut self, leaf: NodeId) -> NodeId {
        let path = self.nodes[leaf].path.clone();
        self.unlink_from_parent(leaf);
        let inner = self.attach(path.clone(), self.nodes[leaf].parent);
        self.nodes[inner].held = self.nodes[leaf].held.clone();
        self.nodes[inner].count = self.nodes[leaf].count;
        self.move_leaf(leaf, virtual_leaf_path(&path), inner);
        inner
    }

    /// Undoes [`push_down`](Self::push_down). The leaf takes the inner node's count and weight.
    fn pull_up(&mut self, leaf: NodeId) {
        let inner = self.nodes[leaf].parent;
        self.by_path.remove(&self.nodes[leaf].path);
        self.detach(inner);
        let path = self.nodes[inner].path.clone();
        self.move_leaf(leaf, path, self.nodes[inner].parent);
        self.nodes[leaf].count = self.nodes[inner].count;
        self.nodes[leaf].weight = self.nodes[inner].weight;
    }

    /// Gives a leaf a new path and parent. It keeps its position in `nodes`, and so its [`Leaf`].
    fn move_leaf(&mut self, leaf: NodeId, path: Rc<str>, parent: NodeId) {
        self.by_path.insert(path.clone(), leaf);
        self.nodes[parent].children.push(leaf);
        let node = &mut self.nodes[leaf];
        node.path = path;
        node.parent = parent;
        node.weight = None;
    }
}
