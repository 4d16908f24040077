//! How a judge builds and starts a program, where that differs from one judge to the next.
//!
//! Library Checker's facts are from its own table of languages. Codeforces's and AtCoder's are as
//! contestants and their tools report them.

use super::RemoteProblem;

/// The crates of AtCoder's October 2025 update. `ac-library-rs` is imported as `ac_library`.
const ATCODER_CRATES: &str = "ac_library=0.2.0 alga=0.9.3 amplify=4.9.0 amplify_derive=4.0.1 \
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

#[derive(Clone, Copy)]
pub struct JudgeCompilers {
    /// What it defines in C and C++ besides `ONLINE_JUDGE`, if that is known.
    pub c_macros: Option<&'static [&'static str]>,
    /// Whether `ONLINE_JUDGE` is a `cfg` in Rust.
    pub has_rust_cfg: bool,
    /// Whether `ONLINE_JUDGE` is a property in Java.
    pub has_java_property: bool,
    pub java_class: JavaClass,
    crates: &'static str,
}

/// Which class a judge starts.
#[derive(Clone, Copy, PartialEq)]
pub enum JavaClass {
    /// It saves every file as `Main.java`.
    Main,
    /// The one that the file is named after.
    OfFile,
    Unknown,
}

impl JudgeCompilers {
    pub const UNKNOWN: Self = Self {
        c_macros: None,
        has_rust_cfg: true,
        has_java_property: true,
        java_class: JavaClass::Unknown,
        crates: "",
    };

    pub(super) const ATCODER: Self = Self {
        c_macros: Some(&["ATCODER"]),
        has_rust_cfg: false,
        has_java_property: true,
        java_class: JavaClass::Main,
        crates: ATCODER_CRATES,
    };

    pub fn of(page: &RemoteProblem) -> Self {
        let plain = Self { c_macros: Some(&[]), has_rust_cfg: false, ..Self::UNKNOWN };
        match page.judge() {
            "atcoder" => Self::ATCODER,
            "codeforces" => Self { has_rust_cfg: true, ..plain },
            "cses" => plain,
            // Each contest writes its own commands.
            "domjudge" => Self { c_macros: None, java_class: JavaClass::OfFile, ..plain },
            "kattis" => Self { java_class: JavaClass::OfFile, ..plain },
            "library-checker" => Self {
                c_macros: Some(&["EVAL"]),
                has_java_property: false,
                java_class: JavaClass::Main,
                ..plain
            },
            _ => Self::UNKNOWN,
        }
    }

    /// The name and version of each crate that it is known to provide.
    pub fn crates(&self) -> impl Iterator<Item = (&'static str, &'static str)> + use<> {
        self.crates.split_whitespace().filter_map(|entry| entry.split_once('='))
    }
}
