//! The functions whose effect does not say all that they do, each with its own model.

use super::arguments::Accept;
use super::graphs::{
    capture, dot, executables, node_attributes, node_memory, node_parameters, queries, user_objects,
};
use super::{
    contexts, devices, events, files, ipc, kernel_queries, memory, modules, pitched, placement, pointers,
    pool_sharing, pools, properties, stream_queries, streams, symbols, texts, virtual_memory,
};
use crate::api::types::FatBinary;
use crate::api::{Function, Parameters, Words, parameters};
use crate::cpu::result::Result;
use crate::cpu::state::{Runtime, registered};

/// Each takes the words that its function's description says, and gives the handle or count that it returns.
#[derive(Clone, Copy)]
pub enum Model {
    Call(unsafe fn(&Runtime, &Words) -> Result<u64>),
    /// A compiler's hook, which must not initialize the runtime.
    Hook(unsafe fn(&Words) -> Result<u64>),
}

trait Value {
    fn word(self) -> u64;
}

impl Value for () {
    fn word(self) -> u64 {
        0
    }
}

impl Value for usize {
    fn word(self) -> u64 {
        self as u64
    }
}

impl Value for FatBinary {
    fn word(self) -> u64 {
        self.0 as u64
    }
}

/// A line is `Function => model(a name for each parameter)`. A model takes what it can [`Accept`] for each.
/// After `;` comes the value of a last argument that only another form of the function has.
macro_rules! models {
    (
        calls { $($call:ident => $file:ident::$model:ident$(::<$generic:literal>)?($($argument:ident),* $(; $fixed:literal)?);)* }
        hooks { $($hook:ident => $hook_file:ident::$hook_model:ident($($hook_argument:ident),*);)* }
    ) => {
        pub fn find(function: Function) -> Option<Model> {
            Some(match function {
                // SAFETY: whoever runs a model promises the words, which is all that it assumes.
                $(Function::$call => Model::Call(|runtime, words| unsafe {
                    let ($($argument,)*) = parameters::$call::load(words);
                    $file::$model$(::<$generic>)?(runtime, $(Accept::accept($argument)?,)* $($fixed)?).map(Value::word)
                }),)*
                // SAFETY: the same.
                $(Function::$hook => Model::Hook(|words| unsafe {
                    let ($($hook_argument,)* ..) = parameters::$hook::load(words);
                    $hook_file::$hook_model($(Accept::accept($hook_argument)?),*).map(Value::word)
                }),)*
                _ => return None,
            })
        }
    };
}

models! {
    calls {
        Init => devices::init(flags);
        GetDevice => devices::current(device);
        SetDeviceFlags => contexts::set_device_flags(flags);
        GetDeviceFlags => contexts::device_flags(flags);
        SetValidDevices => devices::set_valid(devices, count);
        GetDeviceCount => devices::count(count);
        DeviceGetP2PAttribute => devices::peer_attribute(value, attribute, device, peer);
        MemGetInfo => devices::memory_info(free, total);
        DeviceGetLimit => devices::limit(value, limit);
        DeviceSetLimit => devices::set_limit(limit, value);
        GetLastError => devices::last_error();
        ExtGetLastError => devices::last_error();
        PeekAtLastError => devices::peek_at_last_error();
        DeviceCanAccessPeer => devices::can_access_peer(can, device, peer);
        DeviceEnablePeerAccess => devices::enable_peer(peer, flags);
        DeviceDisablePeerAccess => devices::disable_peer(peer);

        GetDeviceProperties => properties::all(properties, device);
        DeviceGetAttribute => properties::attribute(value, attribute, device);
        DeviceGet => properties::handle(handle, ordinal);
        ChooseDevice => properties::choose(device, wanted);
        DeviceComputeCapability => properties::compute_capability(major, minor, device);
        DeviceGetName => properties::name(name, room, device);
        DeviceGetUuid => properties::uuid(uuid, device);
        DeviceTotalMem => properties::total_memory(bytes, device);
        DeviceGetPCIBusId => properties::bus_id(id, room, device);
        DeviceGetByPCIBusId => properties::by_bus_id(device, id);
        RuntimeGetVersion => texts::version(version);
        DriverGetVersion => texts::version(version);
        GetErrorName => texts::name(status);
        GetErrorString => texts::meaning(status);
        DriverGetErrorName => texts::drivers_name(status, name);
        DriverGetErrorString => texts::drivers_meaning(status, meaning);

        CtxGetCurrent => contexts::current(context);
        CtxGetDevice => devices::current(device);
        CtxGetFlags => contexts::flags(flags);
        CtxGetApiVersion => contexts::api_version(context, version);
        CtxGetCacheConfig => contexts::cache_config(config);
        DeviceGetCacheConfig => contexts::cache_config(config);
        CtxSetCacheConfig => contexts::set_cache_config(config);
        DeviceSetCacheConfig => contexts::set_cache_config(config);
        CtxGetSharedMemConfig => contexts::bank_size(config);
        DeviceGetSharedMemConfig => contexts::bank_size(config);
        CtxSetSharedMemConfig => contexts::set_bank_size(config);
        DeviceSetSharedMemConfig => contexts::set_bank_size(config);
        CtxEnablePeerAccess => contexts::enable_peer(peer, flags);
        CtxDisablePeerAccess => contexts::disable_peer(peer);
        DevicePrimaryCtxGetState => contexts::primary_state(device, flags, active);
        DevicePrimaryCtxSetFlags => contexts::set_primary_flags(device, flags);
        DevicePrimaryCtxRelease => contexts::release_primary(device);
        DevicePrimaryCtxReset => contexts::reset_primary(device);

        StreamGetDevice => stream_queries::device(stream, device);
        GetStreamDeviceId => stream_queries::device_as_result(stream);
        StreamGetId => stream_queries::id(stream, id);
        StreamGetAttribute => stream_queries::attribute(stream, attribute, value);
        StreamSetAttribute => stream_queries::set_attribute(stream, attribute, value);
        StreamCopyAttributes => stream_queries::copy_attributes(to, from);
        StreamAttachMemAsync => stream_queries::attach(stream, address, length, flags);
        StreamGetFlags => streams::flags(stream, flags);
        StreamGetPriority => streams::priority(stream, priority);
        DeviceGetStreamPriorityRange => streams::priority_range(least, greatest);
        EventElapsedTime => events::elapsed(milliseconds, from, to);

        StreamIsCapturing => capture::status(stream, status);
        StreamGetCaptureId => capture::id(stream, status, id);
        StreamGetCaptureInfo => capture::information_without_edges(stream, status, id, graph, nodes, count);
        StreamGetCaptureInfoWithEdges => capture::information(stream, status, id, graph, nodes, edges, count);
        ThreadExchangeStreamCaptureMode => capture::exchange_mode(mode);
        GraphGetNodes => queries::nodes::<false>(graph, nodes, count);
        GraphGetRootNodes => queries::nodes::<true>(graph, nodes, count);
        GraphGetEdgesWithEdges => queries::edges(graph, from, to, edges, count);
        GraphNodeGetDependenciesWithEdges => queries::neighbours::<true>(node, nodes, edges, count);
        GraphNodeGetDependentNodesWithEdges => queries::neighbours::<false>(node, nodes, edges, count);
        GraphNodeFindInClone => queries::find_in_clone(found, original, clone);
        GraphDebugDotPrint => dot::write(graph, path, flags);
        GraphKernelNodeGetParams => node_parameters::kernel(node, parameters);
        GraphMemcpyNodeGetParams => node_parameters::copy(node, parameters);
        DriverGraphMemcpyNodeGetParams => node_parameters::driver_copy(node, parameters);
        GraphMemsetNodeGetParams => node_parameters::fill(node, parameters);
        GraphHostNodeGetParams => node_parameters::host(node, parameters);
        GraphEventRecordNodeGetEvent => node_parameters::recorded_event(node, event);
        GraphEventWaitNodeGetEvent => node_parameters::awaited_event(node, event);
        GraphMemAllocNodeGetParams => node_parameters::allocation(node, parameters);
        GraphMemFreeNodeGetParams => node_parameters::freed(node, address);
        GraphBatchMemOpNodeGetParams => node_parameters::words(node, parameters);
        GraphKernelNodeGetAttribute => node_attributes::get(node, attribute, value);
        GraphKernelNodeSetAttribute => node_attributes::set(node, attribute, value);
        GraphKernelNodeCopyAttributes => node_attributes::copy(to, from);
        GraphExecGetFlags => executables::flags(executable, flags);
        GraphUpload => executables::upload(executable, stream);
        GraphNodeGetEnabled => executables::is_enabled(executable, node, is_enabled);
        GraphExecUpdate => executables::update_with_two_outputs(executable, graph, node, result);
        GraphExecUpdateWithInfo => executables::update(executable, graph, information);
        DeviceGetGraphMemAttribute => node_memory::attribute(device, attribute, value);
        DeviceSetGraphMemAttribute => node_memory::set_attribute(device, attribute, value);
        DeviceGraphMemTrim => node_memory::trim(device);
        UserObjectCreate => user_objects::create(object, data, destructor, count, flags);
        UserObjectRetain => user_objects::retain(object, count);
        UserObjectRelease => user_objects::release(object, count);
        GraphRetainUserObject => user_objects::retain_for_graph(graph, object, count, flags);
        GraphReleaseUserObject => user_objects::release_for_graph(graph, object, count);

        HostGetDevicePointer => memory::device_pointer(pointer, host, flags);
        MallocPitch => pitched::allocate(pointer, pitch, width, height);
        MemAllocPitch => pitched::allocate_for_elements(pointer, pitch, width, height, element);
        Malloc3D => pitched::allocate_in_3d(memory, extent);
        MemGetAllocationGranularity => virtual_memory::granularity(size, properties, option);
        MemGetAllocationPropertiesFromHandle => virtual_memory::properties(properties, handle);
        MemGetAccess => virtual_memory::access(flags, location, pointer);

        PointerGetAttributes => pointers::describe(attributes, pointer);
        PointerGetAttribute => pointers::attribute(value, attribute, pointer);
        DriverPointerGetAttributes => pointers::attributes(count, attributes, values, pointer);
        PointerSetAttribute => pointers::set_attribute(value, attribute, pointer);
        MemGetAddressRange => pointers::address_range(start, size, pointer);
        MemPtrGetInfo => pointers::size(pointer, size);
        HostGetFlags => pointers::host_flags(flags, pointer);
        MemRangeGetAttribute => placement::attribute(value, value_size, attribute, pointer, size);
        MemRangeGetAttributes => placement::attributes(values, value_sizes, attributes, count, pointer, size);
        MemPrefetchAsync => placement::prefetch(pointer, size, device, stream);
        MemPrefetchToLocation => placement::prefetch_to(pointer, size, location, flags, stream);
        MemAdvise => placement::advise(pointer, size, advice, device);
        MemAdviseOnLocation => placement::advise_on(pointer, size, advice, location);

        MemPoolCreate => pools::create(pool, properties);
        DeviceGetDefaultMemPool => pools::default_pool(pool, device);
        DeviceGetMemPool => pools::current_pool(pool, device);
        DeviceSetMemPool => pools::set_pool(device, pool);
        MemPoolGetAttribute => pools::attribute(pool, attribute, value);
        MemPoolSetAttribute => pools::set_attribute(pool, attribute, value);
        MemPoolTrimTo => pools::trim(pool, keep);
        MemPoolSetAccess => pool_sharing::set_access(pool, descriptions, count);
        MemPoolGetAccess => pool_sharing::access(flags, pool, location);
        MemPoolExportToShareableHandle => pool_sharing::export(descriptor, pool, kind, flags);
        MemPoolImportFromShareableHandle => pool_sharing::import(pool, descriptor, kind, flags);
        MemPoolExportPointer => pool_sharing::export_pointer(name, pointer);
        MemPoolImportPointer => pool_sharing::import_pointer(pointer, pool, name);

        IpcGetMemHandle => ipc::export_memory(handle, pointer);
        IpcOpenMemHandle => ipc::open_memory(pointer, handle, flags);
        IpcGetEventHandle => ipc::export_event(handle, event);
        IpcOpenEventHandle => ipc::open_event(event, handle);

        ModuleLoad => modules::load_file(module, path);
        ModuleLoadData => modules::load_data(module, image);
        ModuleLoadDataEx => modules::load_data_with(module, image, count, options, values);
        ModuleGetFunction => modules::function(kernel, module, symbol);
        ModuleGetGlobal => modules::global(pointer, size, module, symbol);
        GetFuncBySymbol => modules::registered_function(kernel, host_stub);
        FuncGetAttribute => modules::attribute(value, attribute, kernel);
        ModuleFuncSetAttribute => modules::set_on_loaded(kernel, attribute, value);
        FuncSetAttribute => modules::set_on_registered(host_stub, attribute, value);
        FuncGetAttributes => kernel_queries::attributes(attributes, kernel);
        FuncSetCacheConfig => kernel_queries::set_cache_config(kernel, config);
        ModuleFuncSetCacheConfig => kernel_queries::set_cache_config_of_loaded(kernel, config);
        FuncSetSharedMemConfig => kernel_queries::set_bank_size(kernel, config);
        OccupancyMaxActiveBlocksPerMultiprocessor => kernel_queries::blocks_of_registered(blocks, kernel, threads, shared; 0);
        OccupancyMaxActiveBlocksPerMultiprocessorWithFlags =>
            kernel_queries::blocks_of_registered(blocks, kernel, threads, shared, flags);
        ModuleOccupancyMaxActiveBlocksPerMultiprocessor => kernel_queries::blocks_of_loaded(blocks, kernel, threads, shared; 0);
        ModuleOccupancyMaxActiveBlocksPerMultiprocessorWithFlags =>
            kernel_queries::blocks_of_loaded(blocks, kernel, threads, shared, flags);
        OccupancyMaxPotentialBlockSize => kernel_queries::block_for_registered(grid, block, kernel, shared, limit; 0);
        ModuleOccupancyMaxPotentialBlockSize => kernel_queries::block_for_loaded(grid, block, kernel, shared, limit; 0);
        ModuleOccupancyMaxPotentialBlockSizeWithFlags =>
            kernel_queries::block_for_loaded(grid, block, kernel, shared, limit, flags);

        GetSymbolAddress => symbols::address(address, symbol);
        GetSymbolSize => symbols::size(size, symbol);

        FileDriverOpen => files::open_driver();
        FileDriverClose => files::close_driver();
        FileHandleRegister => files::register_file(file, description);
        FileBufRegister => files::register_buffer(buffer, size, flags);
        FileBufDeregister => files::deregister_buffer(buffer);
        FileRead => files::read(file, buffer, size, offset, buffer_offset);
        FileWrite => files::write(file, buffer, size, offset, buffer_offset);
        FileReadAsync => files::queue::<false>(file, buffer, size, offset, buffer_offset, count, stream);
        FileWriteAsync => files::queue::<true>(file, buffer, size, offset, buffer_offset, count, stream);
    }
    hooks {
        RegisterFatBinary => modules::register_binary(wrapper);
        RegisterFunction => modules::register_function(binary, host_stub, device_function, symbol);
        RegisterVariable => symbols::register(binary, symbol, device_address, name);
        RegisterFatBinaryEnd => modules::end_registration();
        UnregisterFatBinary => registered::remove_binary(binary);
    }
}
