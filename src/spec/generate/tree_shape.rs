//! The shapes of a tree, each as a rule for the parent of a vertex.

use super::rng::Rng;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TreeShape {
    /// The parent is any earlier vertex, which makes the tree shallow.
    Bushy,
    /// The parent is one of the last few vertices.
    Deep,
    Path,
    Star,
    Caterpillar,
    Binary,
    /// A path that ends in a star.
    Broom,
}

impl TreeShape {
    pub const NAMED: [(&str, Self); 6] = [
        ("path", Self::Path),
        ("star", Self::Star),
        ("caterpillar", Self::Caterpillar),
        ("binary", Self::Binary),
        ("broom", Self::Broom),
        ("deep", Self::Deep),
    ];

    pub fn parent(self, vertex: usize, vertices: usize, rng: &mut Rng) -> usize {
        let spine = vertices.div_ceil(2);
        match self {
            Self::Bushy => rng.below(vertex),
            Self::Deep => vertex - 1 - rng.below(vertex.min(4)),
            Self::Star => 0,
            Self::Binary => (vertex - 1) / 2,
            Self::Caterpillar if vertex >= spine => vertex - spine,
            Self::Broom if vertex >= spine => spine - 1,
            Self::Path | Self::Caterpillar | Self::Broom => vertex - 1,
        }
    }
}
