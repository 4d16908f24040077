//! `breadth_first` against Floyd and Warshall's table of all distances.

use algo::search::breadth_first;

use crate::random::Random;

fn random_graph(random: &mut Random, directed: bool) -> Vec<Vec<usize>> {
    let nodes = 1 + random.below(12);
    let mut edges = vec![Vec::new(); nodes];
    for _ in 0..random.below(2 * nodes) {
        let (from, to) = (random.below(nodes), random.below(nodes));
        edges[from].push(to);
        if !directed {
            edges[to].push(from);
        }
    }
    edges
}

fn all_distances(edges: &[Vec<usize>]) -> Vec<Vec<Option<u32>>> {
    let nodes = edges.len();
    let mut table = vec![vec![None; nodes]; nodes];
    for (from, targets) in edges.iter().enumerate() {
        for &to in targets {
            table[from][to] = Some(1);
        }
        table[from][from] = Some(0);
    }
    for via in 0..nodes {
        let onward = table[via].clone();
        for row in &mut table {
            for to in 0..nodes {
                let detour = row[via].zip(onward[to]).map(|(first, rest)| first + rest);
                row[to] = row[to].into_iter().chain(detour).min();
            }
        }
    }
    table
}

#[test]
fn finds_the_distance_from_the_nearest_source() {
    let mut random = Random(3);
    for _ in 0..500 {
        let edges = random_graph(&mut random, true);
        let sources: Vec<usize> = (0..random.below(4)).map(|_| random.below(edges.len())).collect();
        let mut distances = vec![None; edges.len()];
        let reached = breadth_first(&mut distances, sources.clone(), |node| edges[node].clone());

        let table = all_distances(&edges);
        for (node, &distance) in distances.iter().enumerate() {
            let nearest = sources.iter().filter_map(|&from| table[from][node]).min();
            assert_eq!(distance, nearest, "{edges:?} from {sources:?}");
            let visits = reached.iter().filter(|&&other| other == node).count();
            assert_eq!(visits, usize::from(nearest.is_some()));
        }
        assert!(reached.is_sorted_by_key(|&node| distances[node]));
    }
}

#[test]
fn repeated_searches_return_each_component_once() {
    let mut random = Random(4);
    for _ in 0..500 {
        let edges = random_graph(&mut random, false);
        let mut distances = vec![None; edges.len()];
        for (start, row) in all_distances(&edges).iter().enumerate() {
            let mut reached = breadth_first(&mut distances, [start], |node| edges[node].clone());
            reached.sort();
            let mut component: Vec<usize> =
                (0..row.len()).filter(|&to| row[to].is_some()).collect();
            if component[0] < start {
                component.clear();
            }
            assert_eq!(reached, component, "{edges:?} from {start}");
        }
    }
}
