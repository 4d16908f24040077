//! The file in which an instrumented program records its coverage. `build/forking/coverage.c` has
//! the same layout. It lists only the sites that were hit, so a small run is quick to read.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};

use super::os;
use crate::model::{ComparedConstant, Coverage};

const SITE: usize = 24;
/// After the length and the sites that take what is not recorded.
const FIRST_SITE: usize = 8 + 64 * SITE;
const MOST_SITES: usize = 1 << 15;
const MOST_COMPARISONS: usize = 400;

pub struct CoverageLog(pub File);

impl CoverageLog {
    pub fn new() -> io::Result<Self> {
        let file = os::anonymous_file()?;
        file.set_len((FIRST_SITE + MOST_SITES * SITE) as u64)?;
        Ok(Self(file))
    }

    pub fn clear(&mut self) -> io::Result<()> {
        self.0.rewind()?;
        self.0.write_all(&[0; 8])
    }

    /// A program with a memory bug may have written anything there.
    pub fn read(&mut self) -> io::Result<Coverage> {
        let mut length = [0; 8];
        self.0.rewind()?;
        self.0.read_exact(&mut length)?;
        let mut sites = vec![0; u64::from_ne_bytes(length).min(MOST_SITES as u64) as usize * SITE];
        self.0.seek(SeekFrom::Start(FIRST_SITE as u64))?;
        self.0.read_exact(&mut sites)?;
        Ok(parse(&sites))
    }
}

fn parse(sites: &[u8]) -> Coverage {
    let mut coverage = Coverage::default();
    for [head, value, constant] in sites.as_chunks::<8>().0.as_chunks::<3>().0 {
        let (id, is_comparison) = ([head[0], head[1], head[2], head[3]], head[4..] != [0; 4]);
        if is_comparison {
            let [constant, closest] = [*constant, *value].map(i64::from_ne_bytes);
            coverage.comparisons.push(ComparedConstant { constant, closest });
        } else {
            let hits = u64::from_ne_bytes(*value);
            coverage.steps = coverage.steps.saturating_add(hits);
            coverage.edges.push((u32::from_ne_bytes(id), hits.try_into().unwrap_or(u32::MAX)));
        }
    }
    coverage.edges.sort_unstable();
    // Two threads can both add a site.
    coverage.edges.dedup_by_key(|(id, _)| *id);
    if coverage.comparisons.len() > MOST_COMPARISONS {
        // Most comparisons with the smallest numbers come from loops and libraries.
        coverage.comparisons.sort_by_key(|compared| compared.constant.unsigned_abs() <= 1);
        coverage.comparisons.truncate(MOST_COMPARISONS);
    }
    coverage
}

#[cfg(test)]
mod tests {
    use super::*;

    fn site(id: u32, is_comparison: bool, value: i64, constant: i64) -> Vec<u8> {
        let head = [id, is_comparison.into()].map(u32::to_ne_bytes).concat();
        [head, [value, constant].map(i64::to_ne_bytes).concat()].concat()
    }

    #[test]
    fn hits_saturate_and_the_least_useful_comparisons_are_dropped() {
        let mut sites = [site(9, false, 1 << 40, 0), site(4, false, 2, 0)].concat();
        sites.extend(site(1, true, 5, 0).repeat(MOST_COMPARISONS));
        sites.extend(site(2, true, 3, -77));
        let Coverage { edges, steps, comparisons } = parse(&sites);
        assert_eq!((edges, steps), (vec![(4, 2), (9, u32::MAX)], (1 << 40) + 2));
        assert_eq!(comparisons.len(), MOST_COMPARISONS);
        assert_eq!(comparisons[0], ComparedConstant { constant: -77, closest: 3 });
    }
}
