//! Builds the source of an AMD code object a second time, for the host, so that the simulated device can run it.

use std::collections::BTreeMap;

use super::Kernels;
use crate::backend::code_object;
use crate::program::{BuildError, BuiltEntry, Code, Compiler, HostCode, Image, Runtime, Twin};

/// Builds each twin once, as the `cpu` back end would build that source.
pub struct Twins {
    /// By warp size.
    compilers: BTreeMap<u32, Kernels>,
}

impl Twins {
    pub fn new() -> Self {
        let compiler =
            |warp_size| (warp_size, Kernels::new(&super::cpu_machine(&Runtime::cpu(1, warp_size))));
        Self { compilers: [32, 64].map(compiler).into() }
    }

    /// `for_amd` are the image's entries in the code object. An error is the machine's fault.
    pub fn of(&self, image: &Image, for_amd: &[BuiltEntry], code_object: &[u8]) -> Result<Twin, BuildError> {
        let host_code = match self.host_code(image, for_amd, code_object) {
            Ok(host_code) => host_code,
            Err(BuildError::Rejected { message, position, .. }) => {
                let line = position.map(|(line, _)| format!("line {line} of ")).unwrap_or_default();
                Err(format!("the host's compiler refuses {line}its source: {message}"))
            }
            Err(BuildError::NoSuchEntry(entry)) => Err(format!("its source has no `{entry}` for the host")),
            Err(error @ BuildError::Unavailable(_)) => return Err(error),
        };
        Ok(Twin { code_object: Twin::hash_of(code_object), host_code })
    }

    fn host_code(
        &self,
        image: &Image,
        for_amd: &[BuiltEntry],
        code_object: &[u8],
    ) -> Result<Result<HostCode, String>, BuildError> {
        // HIP moves such a variable to memory of its own choosing, and the host's code could not follow.
        if let Some(variable) = code_object::symbols_marked(code_object, ".managed").first() {
            return Ok(Err(format!("its source has the `__managed__` variable `{variable}`")));
        }
        let warp_size = code_object::warp_size(code_object).and_then(|size| self.compilers.get(&size));
        let compiler = warp_size.unwrap_or(&self.compilers[&64]);
        // A call can ask HIP for any kernel of a code object, and not only for the entries.
        let others = code_object::symbols_marked(code_object, ".kd").into_iter();
        let mut entries: BTreeMap<_, _> =
            others.filter_map(|symbol| Some((symbol.clone(), code_object::name_of(&symbol)?))).collect();
        entries.extend(for_amd.iter().map(|entry| entry.symbol.clone()).zip(image.entries.iter().cloned()));
        let code = with_what_hiprtc_declares(&image.code);
        loop {
            match compiler.build(&Image { code: code.clone(), entries: entries.values().cloned().collect() })
            {
                Ok(built) => {
                    let for_host: BTreeMap<_, _> = entries.keys().zip(&built.entries).collect();
                    let mut differing =
                        for_amd.iter().filter(|it| !take_the_same_bytes(it, for_host[&it.symbol]));
                    return Ok(match differing.next() {
                        Some(entry) => Err(format!(
                            "the host's compiler lays out a parameter of `{}` otherwise",
                            entries[&entry.symbol]
                        )),
                        None => Ok(HostCode { path: built.path.clone(), entries }),
                    });
                }
                // It is overloaded, or only AMD's compiler sees it.
                Err(BuildError::NoSuchEntry(name))
                    if !image.entries.contains(&name) && entries.values().any(|entry| *entry == name) =>
                {
                    entries.retain(|_, entry| *entry != name);
                }
                Err(error) => return Err(error),
            }
        }
    }
}

/// A struct with a `double4` in it may not, since the host has CUDA's alignment for that.
fn take_the_same_bytes(first: &BuiltEntry, second: &BuiltEntry) -> bool {
    let mut pairs = first.parameters.iter().flatten().zip(second.parameters.iter().flatten());
    pairs.all(|(first, second)| first.is_laid_out_like(second))
}

/// hipRTC declares these unasked, so a source that it has accepted need not include them.
fn with_what_hiprtc_declares(code: &Code) -> Code {
    let mut code = code.clone();
    if let Code::Source { settings, .. } = &mut code {
        settings.headers = [
            "hip/hip_fp16.h",
            "hip/hip_bfloat16.h",
            "hip/hip_cooperative_groups.h",
            "scenario_runner/hip_vectors.h",
        ]
        .map(String::from)
        .into();
    }
    code
}
