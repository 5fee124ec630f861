//! Which member of a union is in use. An enum beside the union, or inside it, says so.

use crate::api::Release;
use crate::api::constants::Enumeration;

/// A constant under any of its names, and the member that it selects.
const MEMBERS: [(&str, &str); 39] = [
    ("hipGraphNodeTypeKernel", "kernel"),
    ("hipGraphNodeTypeMemcpy", "memcpy"),
    ("hipGraphNodeTypeMemset", "memset"),
    ("hipGraphNodeTypeHost", "host"),
    ("hipGraphNodeTypeGraph", "graph"),
    ("hipGraphNodeTypeWaitEvent", "eventWait"),
    ("hipGraphNodeTypeEventRecord", "eventRecord"),
    ("hipGraphNodeTypeMemAlloc", "alloc"),
    ("hipGraphNodeTypeMemFree", "free"),
    ("CU_GRAPH_NODE_TYPE_BATCH_MEM_OP", "memOp"),
    ("hipStreamMemOpWaitValue32", "waitValue"),
    ("hipStreamMemOpWaitValue64", "waitValue"),
    ("hipStreamMemOpWriteValue32", "writeValue"),
    ("hipStreamMemOpWriteValue64", "writeValue"),
    ("hipStreamMemOpBarrier", "memoryBarrier"),
    ("hipStreamMemOpFlushRemoteWrites", "flushRemoteWrites"),
    ("hipMemcpyOperandTypePointer", "ptr"),
    ("hipMemcpyOperandTypeArray", "array"),
    ("hipResourceTypeArray", "array"),
    ("hipResourceTypeMipmappedArray", "mipmap"),
    ("hipResourceTypeLinear", "linear"),
    ("hipResourceTypePitch2D", "pitch2D"),
    ("HIP_RESOURCE_TYPE_ARRAY", "array"),
    ("HIP_RESOURCE_TYPE_MIPMAPPED_ARRAY", "mipmap"),
    ("HIP_RESOURCE_TYPE_LINEAR", "linear"),
    ("HIP_RESOURCE_TYPE_PITCH2D", "pitch2D"),
    ("cudaLaunchAttributeAccessPolicyWindow", "accessPolicyWindow"),
    ("cudaLaunchAttributeCooperative", "cooperative"),
    ("cudaLaunchAttributeSynchronizationPolicy", "syncPolicy"),
    ("cudaLaunchAttributeClusterDimension", "clusterDim"),
    ("cudaLaunchAttributeClusterSchedulingPolicyPreference", "clusterSchedulingPolicyPreference"),
    ("cudaLaunchAttributeProgrammaticStreamSerialization", "programmaticStreamSerializationAllowed"),
    ("cudaLaunchAttributeProgrammaticEvent", "programmaticEvent"),
    ("cudaLaunchAttributePriority", "priority"),
    ("cudaLaunchAttributeMemSyncDomainMap", "memSyncDomainMap"),
    ("cudaLaunchAttributeMemSyncDomain", "memSyncDomain"),
    ("cudaLaunchAttributePreferredClusterDimension", "preferredClusterDim"),
    ("cudaLaunchAttributeLaunchCompletionEvent", "launchCompletionEvent"),
    ("cudaLaunchAttributePreferredSharedMemoryCarveout", "sharedMemCarveout"),
];

/// Each of an enum's values that selects a member, with that member's name.
pub fn choices(
    selector: &'static Enumeration,
    release: Release,
) -> impl Iterator<Item = (i64, &'static str)> {
    let value = move |constant| Some(selector.member_called(constant)?.on(release)?.value);
    MEMBERS.into_iter().filter_map(move |(constant, member)| Some((value(constant)?, member)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::api::{StructKind, constants};

    #[test]
    fn each_constant_and_each_member_is_described() {
        let unions = StructKind::ALL.iter().filter(|kind| kind.is_union());
        let members = Vec::from_iter(unions.flat_map(|kind| kind.fields()).map(|field| field.name));
        for (constant, member) in MEMBERS {
            assert!(constants::find(constant).is_some() && members.contains(&member), "{constant}");
        }
    }
}
