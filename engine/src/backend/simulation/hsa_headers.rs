//! Finds the headers of ROCr, whose interface the device implements.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::backend::installation::HIP;
use crate::os::loader;

/// ROCm's own name for where ROCr is installed.
const ROOT_VARIABLE: &str = "HSA_PATH";
const MAIN_HEADER: &str = "hsa_ext_amd.h";
/// The newest of what the device needs from that header.
const NEWEST_NAME: &str = "hsa_amd_vmem_address_reserve_align";

/// The text of each header in a folder named `hsa`, by its name.
#[derive(Clone, Serialize, Deserialize)]
pub struct HsaHeaders(pub(super) BTreeMap<String, String>);

impl HsaHeaders {
    /// Takes the first that are new enough. They need not be of the library's own version.
    pub fn find(library: Option<&Path>) -> Result<Self, String> {
        let (mut tried, mut too_old) = (Vec::new(), Vec::new());
        for folder in roots(library).map(|root| root.join("include/hsa")) {
            if tried.contains(&folder) {
                continue;
            }
            match fs::read_to_string(folder.join(MAIN_HEADER)) {
                Ok(text) if text.contains(NEWEST_NAME) => {
                    return Self::read(&folder).map_err(|error| {
                        format!("cannot read the headers in {}: {error}", folder.display())
                    });
                }
                Ok(_) => too_old.push(format!("; those in {} are too old", folder.display())),
                Err(_) => {}
            }
            tried.push(folder);
        }
        let tried = Vec::from_iter(tried.iter().map(|folder| folder.to_string_lossy())).join(", ");
        Err(format!(
            "the simulated device is built against the HSA headers of ROCm 6.3 or later, which are not in {tried}{}; \
             install hsa-rocr-dev (ROCm), libhsa-runtime-dev (Debian) or rocr-runtime (conda-forge), \
             or set {ROOT_VARIABLE} to the folder that holds include/hsa",
            too_old.concat()
        ))
    }

    fn read(folder: &Path) -> std::io::Result<Self> {
        let mut headers = BTreeMap::new();
        for entry in fs::read_dir(folder)? {
            let (name, path) = entry.map(|entry| (entry.file_name(), entry.path()))?;
            if path.extension() == Some("h".as_ref()) {
                let text = String::from_utf8_lossy(&fs::read(path)?).into_owned();
                headers.insert(name.to_string_lossy().into_owned(), text);
            }
        }
        Ok(Self(headers))
    }
}

/// The folders that may hold `include/hsa`, in order.
fn roots(library: Option<&Path>) -> impl Iterator<Item = PathBuf> {
    let variable = |name| std::env::var_os(name).filter(|root| !root.is_empty()).map(PathBuf::from);
    let files = library.filter(|library| library.exists()).into_iter();
    let files =
        files.flat_map(|library| [std::path::absolute(library), dunce::canonicalize(library)]).flatten();
    let library_folders =
        files.filter_map(|file| Some(file.parent()?.to_owned())).chain(loader::search_folders());
    let beside = library_folders.filter_map(|folder| {
        // Debian's libraries are one folder deeper, as in lib/x86_64-linux-gnu.
        let above = folder.parent()?;
        Some(if above.ends_with("lib") { above.parent()? } else { above }.to_owned())
    });
    let system = ["/usr/local", "/usr"].map(PathBuf::from);
    variable(ROOT_VARIABLE)
        .into_iter()
        .chain(beside)
        .chain(HIP.roots())
        .chain(variable("CONDA_PREFIX"))
        .chain(system)
}
