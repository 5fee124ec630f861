//! The runtime's version, and the names and meanings of its statuses.

use std::collections::HashMap;
use std::ffi::{CStr, CString};
use std::sync::LazyLock;

use crate::api::types::Text;
use crate::api::{Backend, Release, Status, Vendor, status};
use crate::cpu::result::Result;
use crate::cpu::state::Runtime;

const UNKNOWN: &CStr = c"unrecognized error code";

/// As CUDA numbers its own: major × 1000 + minor × 10.
pub fn version(_: &Runtime, version: &mut i32) -> Result {
    *version = (Release::CPU.version / 100 * 1000 + Release::CPU.version % 100 * 10) as i32;
    Ok(())
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Wanted {
    RuntimesName,
    DriversName,
    Meaning,
}

/// A caller may keep the address of one for good.
static TEXTS: LazyLock<HashMap<(i32, Wanted), CString>> = LazyLock::new(|| {
    let mut texts = HashMap::new();
    for named in status::all() {
        let status = named.on(Vendor::Cuda);
        let name =
            |prefix| named.names_of(Vendor::Cuda).find(|name| name.starts_with(prefix)).map(str::to_owned);
        let (runtimes, drivers) = (name("cuda"), name("CUDA_"));
        // Programs compare with the first two. The others' meanings are their portable names.
        let meaning = (runtimes.is_some() || drivers.is_some()).then(|| match status {
            Status::SUCCESS => "no error".to_owned(),
            Status::INVALID_VALUE => "invalid argument".to_owned(),
            _ => status.name(Backend::Cpu).replace('_', " "),
        });
        for (wanted, text) in
            [(Wanted::RuntimesName, runtimes), (Wanted::DriversName, drivers), (Wanted::Meaning, meaning)]
        {
            texts
                .extend(text.and_then(|text| CString::new(text).ok()).map(|text| ((status.0, wanted), text)));
        }
    }
    texts
});

fn find(status: i32, wanted: Wanted) -> Option<usize> {
    Some(TEXTS.get(&(status, wanted))?.as_ptr() as usize)
}

pub fn name(_: &Runtime, status: i32) -> Result<usize> {
    Ok(find(status, Wanted::RuntimesName).unwrap_or(UNKNOWN.as_ptr() as usize))
}

pub fn meaning(_: &Runtime, status: i32) -> Result<usize> {
    Ok(find(status, Wanted::Meaning).unwrap_or(UNKNOWN.as_ptr() as usize))
}

pub fn drivers_name(_: &Runtime, status: i32, name: &mut Text) -> Result {
    *name = Text(find(status, Wanted::DriversName).ok_or(Status::INVALID_VALUE)?);
    Ok(())
}

pub fn drivers_meaning(_: &Runtime, status: i32, meaning: &mut Text) -> Result {
    *meaning = Text(
        find(status, Wanted::DriversName).and(find(status, Wanted::Meaning)).ok_or(Status::INVALID_VALUE)?,
    );
    Ok(())
}
