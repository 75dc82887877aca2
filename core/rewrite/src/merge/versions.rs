//! Types that hold one value for each side, or for each version, of a merge.

use std::ops::{Index, IndexMut};

/// One of the two versions that have changed the base.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Side {
    Ours,
    Theirs,
}

impl Side {
    pub const BOTH: [Self; 2] = [Self::Ours, Self::Theirs];

    pub fn opposite(self) -> Self {
        match self {
            Self::Ours => Self::Theirs,
            Self::Theirs => Self::Ours,
        }
    }
}

/// A value for each side. It can be indexed by a [`Side`].
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Sides<T> {
    pub ours: T,
    pub theirs: T,
}

impl<T> Sides<T> {
    pub fn from_fn(mut value_for: impl FnMut(Side) -> T) -> Self {
        Self {
            ours: value_for(Side::Ours),
            theirs: value_for(Side::Theirs),
        }
    }

    pub fn map<U>(self, mut convert: impl FnMut(T) -> U) -> Sides<U> {
        Sides {
            ours: convert(self.ours),
            theirs: convert(self.theirs),
        }
    }

    pub fn as_ref(&self) -> Sides<&T> {
        Sides {
            ours: &self.ours,
            theirs: &self.theirs,
        }
    }
}

impl<T> Index<Side> for Sides<T> {
    type Output = T;

    fn index(&self, side: Side) -> &T {
        match side {
            Side::Ours => &self.ours,
            Side::Theirs => &self.theirs,
        }
    }
}

impl<T> IndexMut<Side> for Sides<T> {
    fn index_mut(&mut self, side: Side) -> &mut T {
        match side {
            Side::Ours => &mut self.ours,
            Side::Theirs => &mut self.theirs,
        }
    }
}

/// A value for the base and for each side.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct ThreeWay<T> {
    pub base: T,
    pub ours: T,
    pub theirs: T,
}

impl<T> ThreeWay<T> {
    pub fn map<U>(self, mut convert: impl FnMut(T) -> U) -> ThreeWay<U> {
        ThreeWay {
            base: convert(self.base),
            ours: convert(self.ours),
            theirs: convert(self.theirs),
        }
    }

    pub fn as_ref(&self) -> ThreeWay<&T> {
        ThreeWay {
            base: &self.base,
            ours: &self.ours,
            theirs: &self.theirs,
        }
    }

    pub fn sides(&self) -> Sides<&T> {
        Sides {
            ours: &self.ours,
            theirs: &self.theirs,
        }
    }

    pub fn side_mut(&mut self, side: Side) -> &mut T {
        match side {
            Side::Ours => &mut self.ours,
            Side::Theirs => &mut self.theirs,
        }
    }
}
