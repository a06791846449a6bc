//! A bounding volume hierarchy, shaped as a radix tree over the Morton codes of its leaves.
//!
//! A leaf's place follows from its code, so nothing is rebalanced, no order of insertion makes a
//! poor tree, and there is no cell size to choose.

use smallvec::SmallVec;

use super::bounds::Bounds;

pub(super) type NodeId = u32;

const NONE: NodeId = NodeId::MAX;

/// A leaf's id, which parts leaves at one spot, and then its centre in fixed point.
type Code = [u64; 4];

fn code_of(leaf: NodeId, bounds: &Bounds) -> Code {
    const STEPS_PER_UNIT: f32 = (1 << 28) as f32;
    // Keeps 0 off the border of every cell, or the first split would halve a flat world by height.
    const OFFSET: u64 = u64::MAX / 3;
    let fixed = |part: f32| ((part * STEPS_PER_UNIT) as i64).cast_unsigned().wrapping_add(OFFSET);
    let [x, y, z] = bounds.center().map(fixed);
    [leaf.into(), x, y, z]
}

/// One bit of a code. The greater of two is nearer the root.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Split {
    is_spatial: bool,
    bit: u8,
    word: u8,
}

impl Split {
    /// The greatest bit in which two codes differ.
    fn between(a: &Code, b: &Code) -> Option<Self> {
        let [id, x, y, z] = [a[0] ^ b[0], a[1] ^ b[1], a[2] ^ b[2], a[3] ^ b[3]];
        let Some(bit) = (x | y | z).checked_ilog2() else {
            return Some(Self { is_spatial: false, bit: id.checked_ilog2()? as u8, word: 0 });
        };
        let word = 1 + (z >> bit << 1).max(y >> bit);
        Some(Self { is_spatial: true, bit: bit as u8, word: word as u8 })
    }

    fn side(self, code: &Code) -> usize {
        (code[usize::from(self.word)] >> self.bit & 1) as usize
    }
}

/// What a search reads of a node. It is kept apart so that more nodes fit in the cache.
#[derive(Clone, Copy, Debug)]
struct Node {
    bounds: Bounds,
    /// `NONE` in a leaf.
    children: [NodeId; 2],
}

/// What only a change reads of a node.
#[derive(Clone, Copy, Debug)]
struct Link<K> {
    parent: NodeId,
    /// Every leaf under a branch shares its code's bits above its split.
    code: Code,
    /// `None` in a leaf.
    split: Option<Split>,
    /// `None` in a branch.
    key: Option<K>,
}

#[derive(Clone, Debug)]
pub(super) struct Tree<K> {
    nodes: Vec<Node>,
    links: Vec<Link<K>>,
    free: Vec<NodeId>,
    root: NodeId,
}

impl<K> Default for Tree<K> {
    fn default() -> Self {
        Self { nodes: Vec::new(), links: Vec::new(), free: Vec::new(), root: NONE }
    }
}

impl<K: Copy> Tree<K> {
    pub(super) fn bounds(&self, node: NodeId) -> &Bounds {
        &self.nodes[node as usize].bounds
    }

    #[inline(never)]
    pub(super) fn insert(&mut self, key: K, bounds: Bounds) -> NodeId {
        let link = Link { parent: NONE, code: Code::default(), split: None, key: Some(key) };
        let leaf = self.allocate(Node { bounds, children: [NONE; 2] }, link);
        self.attach(leaf);
        leaf
    }

    #[inline(never)]
    pub(super) fn relocate(&mut self, leaf: NodeId, bounds: Bounds) {
        self.detach(leaf);
        self.nodes[leaf as usize].bounds = bounds;
        self.attach(leaf);
    }

    pub(super) fn remove(&mut self, leaf: NodeId) {
        self.detach(leaf);
        self.free.push(leaf);
    }

    pub(super) fn clear(&mut self) {
        self.nodes.clear();
        self.links.clear();
        self.free.clear();
        self.root = NONE;
    }

    /// The keys of the leaves that `touches` accepts, along with every branch above them.
    pub(super) fn search(&self, touches: impl Fn(&Bounds) -> bool) -> impl Iterator<Item = K> {
        let mut pending = SmallVec::<[NodeId; 48]>::new();
        if self.root != NONE && touches(self.bounds(self.root)) {
            pending.push(self.root);
        }
        std::iter::from_fn(move || {
            let mut at = pending.pop()?;
            loop {
                let [left, right] = self.nodes[at as usize].children;
                if left == NONE {
                    return self.links[at as usize].key;
                }
                at = match (touches(self.bounds(left)), touches(self.bounds(right))) {
                    (true, true) => {
                        pending.push(right);
                        left
                    }
                    (true, false) => left,
                    (false, true) => right,
                    (false, false) => pending.pop()?,
                };
            }
        })
    }

    fn allocate(&mut self, node: Node, link: Link<K>) -> NodeId {
        let Some(id) = self.free.pop() else {
            self.nodes.push(node);
            self.links.push(link);
            return (self.nodes.len() - 1) as NodeId;
        };
        (self.nodes[id as usize], self.links[id as usize]) = (node, link);
        id
    }

    fn attach(&mut self, leaf: NodeId) {
        let bounds = *self.bounds(leaf);
        let code = code_of(leaf, &bounds);
        self.links[leaf as usize].code = code;
        if self.root == NONE {
            return self.replace(NONE, NONE, leaf);
        }
        let mut at = self.root;
        let split = loop {
            let (node, link) = (&mut self.nodes[at as usize], &self.links[at as usize]);
            match (Split::between(&code, &link.code), link.split) {
                (Some(split), below) if Some(split) > below => break split,
                (_, Some(split)) => {
                    node.bounds = node.bounds.union(&bounds);
                    at = node.children[split.side(&code)];
                }
                (_, None) => unreachable!("two leaves differ in their ids"),
            }
        };
        let mut children = [at; 2];
        children[split.side(&code)] = leaf;
        let parent = self.links[at as usize].parent;
        let node = Node { bounds: bounds.union(self.bounds(at)), children };
        let branch = self.allocate(node, Link { parent, code, split: Some(split), key: None });
        self.replace(parent, at, branch);
        for child in children {
            self.links[child as usize].parent = branch;
        }
    }

    fn detach(&mut self, leaf: NodeId) {
        let branch = self.links[leaf as usize].parent;
        if branch == NONE {
            self.root = NONE;
            return;
        }
        let [left, right] = self.nodes[branch as usize].children;
        let mut at = self.links[branch as usize].parent;
        self.replace(at, branch, if left == leaf { right } else { left });
        self.free.push(branch);
        while at != NONE {
            let [left, right] = self.nodes[at as usize].children;
            let bounds = self.bounds(left).union(self.bounds(right));
            if std::mem::replace(&mut self.nodes[at as usize].bounds, bounds) == bounds {
                break;
            }
            at = self.links[at as usize].parent;
        }
    }

    /// Hangs `new` under `parent`, or at the root, in place of `old`.
    fn replace(&mut self, parent: NodeId, old: NodeId, new: NodeId) {
        self.links[new as usize].parent = parent;
        if parent == NONE {
            self.root = new;
        } else {
            let children = &mut self.nodes[parent as usize].children;
            children[usize::from(children[1] == old)] = new;
        }
    }
}
