//! Union-find over the vertices of a graph.

/// Which vertices are joined so far, numbered from 0.
pub struct DisjointSets {
    parents: Vec<u32>,
}

impl DisjointSets {
    pub fn new(vertices: usize) -> Self {
        Self { parents: (0..vertices as u32).collect() }
    }

    fn root(&mut self, mut vertex: usize) -> usize {
        while self.parents[vertex] as usize != vertex {
            self.parents[vertex] = self.parents[self.parents[vertex] as usize];
            vertex = self.parents[vertex] as usize;
        }
        vertex
    }

    /// The first vertex that is not connected to vertex 0.
    pub fn first_unreached(&mut self) -> Option<usize> {
        (0..self.parents.len()).find(|&vertex| self.root(vertex) != 0)
    }

    /// Adds an edge, and says whether it joined two components.
    pub fn join(&mut self, u: usize, v: usize) -> bool {
        let (u, v) = (self.root(u), self.root(v));
        self.parents[u.max(v)] = u.min(v) as u32;
        u != v
    }
}
