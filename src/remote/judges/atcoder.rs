//! AtCoder, whose login and form are behind a bot check, so a person submits in the browser.

use crate::model::{Bytes, Url, encode_form};
use crate::remote::id::is_name;
use crate::remote::judge::{Judge, JudgeProblem};
use crate::remote::{JavaClass, JudgeCompilers};

pub const JUDGE: Judge = Judge {
    edition: Some(2024),
    size_limit: Some(Bytes(512 << 10)),
    // As contestants and their tools report it.
    compilers: JudgeCompilers {
        c_macros: Some(&["ATCODER"]),
        java_class: JavaClass::Main,
        crates: CRATES,
        ..JudgeCompilers::USUAL
    },
    ..Judge::new("atcoder", |url, _| Some(Box::new(recognise(url)?)))
};

/// The crates of AtCoder's October 2025 update. `ac-library-rs` is imported as `ac_library`.
const CRATES: &str = "ac_library=0.2.0 alga=0.9.3 amplify=4.9.0 amplify_derive=4.0.1 \
    amplify_num=0.5.3 argio=0.2.0 ascii=1.1.0 az=1.2.1 bitset_fixed=0.1.0 bitvec=1.0.1 bstr=1.12.0 \
    btreemultimap=0.1.1 counter=0.7.0 easy_ext=1.0.2 either=1.15.0 fixedbitset=0.5.7 \
    getrandom=0.3.3 glidesort=0.1.2 hashbag=0.1.12 im_rc=15.1.0 indexing=0.4.1 indexmap=2.11.0 \
    itertools=0.14.0 itertools_num=0.1.3 lazy_static=1.5.0 libm=0.2.15 maplit=1.0.2 memoise=0.3.2 \
    multimap=0.10.1 multiversion=0.8.0 nalgebra=0.34.0 ndarray=0.16.1 num=0.4.3 num_bigint=0.4.6 \
    num_complex=0.4.6 num_derive=0.4.2 num_integer=0.1.46 num_iter=0.1.45 num_rational=0.4.2 \
    num_traits=0.2.19 omniswap=0.1.0 once_cell=1.21.3 ordered_float=5.0.0 pathfinding=4.14.0 \
    permutohedron=0.2.4 petgraph=0.8.2 primal=0.3.3 proconio=0.5.0 rand=0.9.2 rand_chacha=0.9.0 \
    rand_core=0.9.3 rand_distr=0.5.1 rand_hc=0.4.0 rand_pcg=0.9.0 rand_xorshift=0.4.0 \
    rand_xoshiro=0.7.0 recur_fn=2.2.0 regex=1.11.2 rpds=1.1.1 rustc_hash=2.1.1 smallvec=1.15.1 \
    static_assertions=1.1.0 statrs=0.18.0 superslice=1.0.0 tap=1.0.1 text_io=0.1.13 \
    thiserror=2.0.16 varisat=0.2.2";

struct AtCoderProblem {
    url: Url,
    contest: String,
    name: String,
}

fn recognise(url: &Url) -> Option<AtCoderProblem> {
    let ["contests", contest, "tasks", name, ..] = url.segments()[..] else {
        return None;
    };
    (url.is_on("atcoder.jp") && is_name(contest) && is_name(name)).then(|| AtCoderProblem {
        url: url.clone(),
        contest: contest.to_owned(),
        name: name.to_owned(),
    })
}

impl JudgeProblem for AtCoderProblem {
    /// A task that came from another contest keeps its whole name, since its letter may be taken.
    fn id(&self) -> String {
        let prefix = format!("{}_", self.contest.replace('-', "_"));
        let letter = self.name.strip_prefix(&prefix).filter(|rest| is_name(rest));
        format!("atcoder/{}/{}", self.contest, letter.unwrap_or(&self.name))
    }

    fn form(&self) -> Option<Url> {
        let form = self.url.with_path(&format!("contests/{}/submit", self.contest));
        Some(form.with_query(&encode_form(&[("taskScreenName", &self.name)])))
    }
}
