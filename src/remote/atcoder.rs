//! AtCoder, whose login and form are behind a bot check, so a person submits in the browser.

use url::Url;

use super::Rules;
use super::page::{self, Site, is_name};
use crate::model::Bytes;

/// The crates of the October 2025 language update. `ac-library-rs` is imported as `ac_library`.
const CRATES: &str = "ac_library alga amplify amplify_derive amplify_num argio ascii az \
    bitset_fixed bitvec bstr btreemultimap counter easy_ext either fixedbitset getrandom glidesort \
    hashbag im_rc indexing indexmap itertools itertools_num lazy_static libm maplit memoise \
    multimap multiversion nalgebra ndarray num num_bigint num_complex num_derive num_integer \
    num_iter num_rational num_traits omniswap once_cell ordered_float pathfinding permutohedron \
    petgraph primal proconio rand rand_chacha rand_core rand_distr rand_hc rand_pcg rand_xorshift \
    rand_xoshiro recur_fn regex rpds rustc_hash smallvec static_assertions statrs superslice tap \
    text_io thiserror varisat";

pub(super) struct Task {
    url: Url,
    contest: String,
    name: String,
}

pub(super) fn recognise(url: &Url) -> Option<Task> {
    let ["contests", contest, "tasks", name, ..] = page::segments(url)[..] else {
        return None;
    };
    (page::is_on(url, "atcoder.jp") && is_name(contest) && is_name(name)).then(|| Task {
        url: url.clone(),
        contest: contest.to_owned(),
        name: name.to_owned(),
    })
}

impl Site for Task {
    fn judge(&self) -> &str {
        "atcoder"
    }

    /// A task that came from another contest keeps its whole name, since its letter may be taken.
    fn id(&self) -> String {
        let prefix = format!("{}_", self.contest.replace('-', "_"));
        let letter = self.name.strip_prefix(&prefix).filter(|rest| is_name(rest));
        format!("atcoder/{}/{}", self.contest, letter.unwrap_or(&self.name))
    }

    fn rules(&self) -> Rules {
        Rules {
            crates: CRATES.split_whitespace().map(str::to_owned).collect(),
            ..Rules::new(2024, Bytes(512 << 10))
        }
    }

    fn form(&self) -> Option<Url> {
        let mut form = page::with_path(&self.url, &format!("contests/{}/submit", self.contest));
        form.query_pairs_mut().append_pair("taskScreenName", &self.name);
        Some(form)
    }
}
