//! The joints that carrying needs by name, as a small tree of their own.

use crate::rig::Tree;

/// An index into a rig's [`Links`].
pub type Link = u8;

/// Some of a rig's links.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct LinkSet(u32);

impl LinkSet {
    #[inline]
    pub fn has(self, link: Link) -> bool {
        self.0 >> link & 1 == 1
    }

    #[inline]
    pub fn add(&mut self, link: Link) {
        self.0 |= 1 << link;
    }

    #[inline]
    pub fn remove(&mut self, link: Link) {
        self.0 &= !(1 << link);
    }

    #[inline]
    pub fn with(self, others: Self) -> Self {
        Self(self.0 | others.0)
    }

    #[inline]
    pub fn without(self, others: Self) -> Self {
        Self(self.0 & !others.0)
    }

    /// How many of them come before a link.
    #[inline]
    pub fn rank(self, link: Link) -> usize {
        (self.0 & ((1 << link) - 1)).count_ones() as usize
    }

    /// Parents first.
    #[inline]
    pub fn iter(mut self) -> impl Iterator<Item = Link> {
        std::iter::from_fn(move || {
            let first = (self.0 != 0).then(|| self.0.trailing_zeros() as Link)?;
            self.0 &= self.0 - 1;
            Some(first)
        })
    }
}

#[derive(Clone, Debug)]
pub struct Node {
    pub joint: usize,
    /// The nearest link above it.
    pub parent: Option<Link>,
    /// The joints between those two, from the top down. They are read but never turned.
    pub between: Vec<usize>,
    /// Itself, and all that hang from it.
    pub subtree: LinkSet,
}

/// Parents first.
#[derive(Clone, Debug, Default)]
pub struct Links(Vec<Node>);

impl Links {
    /// The hips, three of the spine and the chest, the neck and the head, five for each arm and three for each leg.
    pub const MOST: usize = 23;

    pub fn new(tree: &Tree, mut joints: Vec<usize>) -> Self {
        joints.sort_by_key(|&joint| (tree.lineage(joint).count(), joint));
        joints.dedup();
        let link_of = |joint: usize| joints.iter().position(|&it| it == joint).map(|link| link as Link);
        let node = |&joint: &usize| {
            let above = tree.lineage(joint).skip(1);
            let mut between: Vec<_> = above.clone().take_while(|&it| link_of(it).is_none()).collect();
            between.reverse();
            let mut subtree = LinkSet::default();
            let below = joints.iter().filter(|&&it| tree.is_within(it, joint));
            below.filter_map(|&it| link_of(it)).for_each(|link| subtree.add(link));
            Node { joint, parent: above.into_iter().find_map(link_of), between, subtree }
        };
        Self(joints.iter().map(node).collect())
    }

    #[inline]
    pub fn joints(&self) -> impl Iterator<Item = usize> {
        self.0.iter().map(|node| node.joint)
    }

    #[inline]
    pub fn all(&self) -> LinkSet {
        LinkSet((1 << self.0.len()) - 1)
    }

    /// The link of a joint that was given to [`Links::new`].
    pub fn of(&self, joint: usize) -> Link {
        self.joints().position(|it| it == joint).expect("every joint of the anatomy is a link") as Link
    }
}

impl std::ops::Index<Link> for Links {
    type Output = Node;

    #[inline]
    fn index(&self, link: Link) -> &Node {
        &self.0[usize::from(link)]
    }
}
