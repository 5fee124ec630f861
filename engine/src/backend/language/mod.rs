//! What makes one kernel source serve every compiler: declarations that come before it, and headers that it can include.

mod own_names;

pub use own_names::{OWN_PREFIX, declared_names, words};

use crate::api::Backend;
use crate::program::builtin;

/// Declarations that a kernel gets unasked.
pub struct Preamble {
    pub text: &'static str,
    /// Whether a word of a kernel is one of the names that it declares.
    pub declares: fn(&str) -> bool,
}

pub const INTEGERS: Preamble =
    Preamble { text: include_str!("integers.h"), declares: own_names::is_integer_type };
const INDICES: Preamble = Preamble {
    text: include_str!("indices.h"),
    declares: |word| {
        ["hipThreadIdx_", "hipBlockIdx_", "hipBlockDim_", "hipGridDim_"].iter().any(|it| word.starts_with(it))
    },
};
const HIP_WARPS: Preamble = Preamble {
    text: include_str!("hip_warps.h"),
    declares: |word| {
        word.strip_suffix("_sync").is_some_and(is_warp_function)
            || matches!(word, "__syncwarp" | "__activemask")
    },
};
const CUDA_WARPS: Preamble = Preamble {
    text: include_str!("cuda_warps.h"),
    declares: |word| is_warp_function(word) || word == "__lane_id",
};

fn is_warp_function(word: &str) -> bool {
    matches!(word, "__shfl" | "__shfl_up" | "__shfl_down" | "__shfl_xor" | "__ballot" | "__any" | "__all")
}

/// What a back end's compiler lacks. For `cpu`, that is what its prelude lacks.
pub fn preambles(backend: Backend) -> Vec<Preamble> {
    match backend {
        Backend::Hip => vec![INTEGERS, INDICES, HIP_WARPS],
        Backend::Cuda => vec![INTEGERS, INDICES, CUDA_WARPS],
        Backend::Cpu => vec![INDICES],
    }
}

pub fn preamble_text(backend: Backend) -> String {
    ["#line 1 \"<supplied>\"\n"]
        .into_iter()
        .chain(preambles(backend).iter().map(|preamble| preamble.text))
        .collect()
}

/// A header whose contents the compiler declares unasked.
const EMPTY: &str = "\n";

/// Headers of C's. hipRTC can use the system's, if it has the compiler's own headers that those need.
macro_rules! c_headers {
    ($($name:literal),*) => {
        [$(($name, concat!(
            "#ifdef __HIPCC_RTC__\n#if __has_include_next(<stddef.h>) && __has_include_next(<", $name, ">)\n",
            "#define SCENARIO_RUNNER_C_LIBRARY\n#include_next <", $name, ">\n#endif\n#endif\n",
            "#include <scenario_runner/c_library.h>\n",
        ))),*]
    };
}

/// Stands for one that only the toolkit can supply. A compiler's log quotes it.
pub const NEEDS_CUDAS_HEADERS: &str = "#error the headers of CUDA are missing\n";

/// The name and text of every header that is supplied to a back end's compiler.
///
/// Most are stand-ins, which give way if `is_found` says that the kernel's own folder or the toolkit has the real one.
pub fn headers(backend: Backend, is_found: impl Fn(&str) -> bool) -> Vec<(&'static str, &'static str)> {
    let on_hip_or_else = |on_hip, otherwise| if backend == Backend::Hip { on_hip } else { otherwise };
    let groups = if backend == Backend::Cuda { NEEDS_CUDAS_HEADERS } else { include_str!("groups.h") };
    let mut stand_ins = vec![
        ("device_launch_parameters.h", EMPTY),
        (
            "cuda_fp16.h",
            on_hip_or_else("#include <scenario_runner/narrow_extras.h>\n", include_str!("cuda_fp16.h")),
        ),
        ("cuda_bf16.h", on_hip_or_else(include_str!("cuda_bf16_names.h"), include_str!("cuda_bf16.h"))),
        ("cooperative_groups.h", on_hip_or_else(EMPTY, groups)),
        ("hip/hip_fp16.h", "#include <cuda_fp16.h>\n"),
        ("hip/hip_bf16.h", on_hip_or_else(include_str!("hip_bf16.h"), include_str!("hip_bf16_names.h"))),
        ("hip/hip_bfloat16.h", on_hip_or_else(EMPTY, include_str!("hip_bfloat16.h"))),
        ("hip/hip_cooperative_groups.h", "#include <cooperative_groups.h>\n"),
    ];
    if backend != Backend::Cpu {
        stand_ins.extend([("cstdint", include_str!("cstdint.h")), ("stdint.h", include_str!("stdint.h"))]);
        stand_ins.extend(c_headers!["stddef.h", "stdio.h", "stdlib.h", "math.h", "float.h", "limits.h"]);
        stand_ins.extend(c_headers!["cstddef", "cstdio", "cstdlib", "cmath", "cfloat", "climits"]);
    }
    if backend == Backend::Cuda {
        stand_ins.extend([("assert.h", EMPTY), ("cassert", EMPTY)]);
    }
    stand_ins.retain(|(name, _)| !is_found(name));
    let always = [
        ("hip/hip_runtime.h", EMPTY),
        ("cuda_runtime.h", EMPTY),
        ("scenario_runner/c_library.h", include_str!("c_library.h")),
        ("scenario_runner/hip_vectors.h", include_str!("hip_vectors.h")),
        ("scenario_runner/narrow_extras.h", include_str!("narrow_extras.h")),
        ("scenario_runner/narrow_floats.h", include_str!("narrow_floats.h")),
    ];
    [builtin::HEADERS, &always, &stand_ins].concat()
}

/// All that is supplied to a back end's compiler, for the cache's key.
pub fn identity(backend: Backend) -> String {
    let mut identity = preamble_text(backend);
    identity.extend(headers(backend, |_| false).into_iter().flat_map(|(name, text)| [name, text]));
    identity
}

/// Whether a toolkit's header of this name is better than its stand-in. hipRTC declares the rest of HIP's unasked, and a
/// toolkit's folder may hold the system's headers too.
pub fn prefers_the_toolkits(backend: Backend, name: &str) -> bool {
    match backend {
        Backend::Hip => name == "hip/hip_bf16.h",
        Backend::Cuda => matches!(name, "cuda_fp16.h" | "cuda_bf16.h" | "cooperative_groups.h"),
        Backend::Cpu => false,
    }
}
