//! Counted keys with a running total, which depends on what is there and not on how it came.
//!
//! The keys are the leaves of a radix tree, whose shape follows from them alone. So even a total
//! that rounds has the same bits whenever the keys are the same.

type NodeId = u32;

const NONE: NodeId = NodeId::MAX;

/// What some keys come to.
pub(crate) trait Total: Copy {
    /// Together with the total of greater keys.
    fn then(self, greater: Self) -> Self;
}

#[derive(Clone, Copy)]
enum Shape {
    Leaf {
        count: u64,
    },
    /// Its keys first differ in this bit.
    Branch {
        bit: u8,
        children: [NodeId; 2],
    },
    Free {
        next: NodeId,
    },
}

#[derive(Clone, Copy)]
struct Node<T> {
    /// In a branch, only the bits above its own count.
    key: u128,
    shape: Shape,
    total: T,
}

pub(crate) struct Multiset<T> {
    nodes: Vec<Node<T>>,
    root: NodeId,
    free: NodeId,
}

clone_in_place!(Multiset<T> { nodes, root, free });

impl<T> Default for Multiset<T> {
    fn default() -> Self {
        Self { nodes: Vec::new(), root: NONE, free: NONE }
    }
}

impl<T: Total> Multiset<T> {
    /// `None` if it is empty.
    #[inline]
    pub(crate) fn total(&self) -> Option<T> {
        self.nodes.get(self.root as usize).map(|root| root.total)
    }

    /// Counts `key` so many times more, or fewer. `total` gives what a count of it comes to.
    pub(crate) fn add(&mut self, key: u128, more: i64, total: impl Fn(u64) -> T) {
        self.root = self.add_under(self.root, key, more, &total);
    }

    /// Returns the node that takes the place of `at`.
    fn add_under(&mut self, at: NodeId, key: u128, more: i64, total: &impl Fn(u64) -> T) -> NodeId {
        let leaf = |count| Node { key, shape: Shape::Leaf { count }, total: total(count) };
        let Some(node) = self.nodes.get(at as usize) else {
            return if more > 0 { self.insert(leaf(more.unsigned_abs())) } else { NONE };
        };
        let side = |bit: u8| (key >> bit & 1) as usize;
        match (node.shape, (node.key ^ key).checked_ilog2().map(|bit| bit as u8)) {
            (Shape::Leaf { count }, None) => match count.saturating_add_signed(more) {
                0 => self.replace(at, NONE),
                count => self.set(at, leaf(count)),
            },
            (Shape::Branch { bit, mut children }, differs) if differs <= Some(bit) => {
                children[side(bit)] = self.add_under(children[side(bit)], key, more, total);
                match children {
                    [NONE, only] | [only, NONE] => self.replace(at, only),
                    _ => self.set(at, self.branch(key, bit, children)),
                }
            }
            (_, Some(bit)) if more > 0 => {
                let mut children = [at; 2];
                children[side(bit)] = self.insert(leaf(more.unsigned_abs()));
                self.insert(self.branch(key, bit, children))
            }
            _ => at,
        }
    }

    fn branch(&self, key: u128, bit: u8, children: [NodeId; 2]) -> Node<T> {
        let [lesser, greater] = children.map(|child| self.nodes[child as usize].total);
        Node { key, shape: Shape::Branch { bit, children }, total: lesser.then(greater) }
    }

    fn set(&mut self, at: NodeId, node: Node<T>) -> NodeId {
        self.nodes[at as usize] = node;
        at
    }

    fn insert(&mut self, node: Node<T>) -> NodeId {
        if let Some(&Node { shape: Shape::Free { next }, .. }) = self.nodes.get(self.free as usize)
        {
            let at = std::mem::replace(&mut self.free, next);
            return self.set(at, node);
        }
        self.nodes.push(node);
        (self.nodes.len() - 1) as NodeId
    }

    /// Frees `old`, and returns `new`.
    fn replace(&mut self, old: NodeId, new: NodeId) -> NodeId {
        let next = std::mem::replace(&mut self.free, old);
        self.nodes[old as usize].shape = Shape::Free { next };
        new
    }
}
