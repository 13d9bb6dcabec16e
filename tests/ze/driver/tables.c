/* What the real loader calls: a getter for each table of functions. */
#include "tests/ze/driver/state.h"

#include <level_zero/ze_ddi.h>

#define GETTER(Name, name) \
    ze_result_t zeGet##Name##ProcAddrTable(ze_api_version_t version, ze_##name##_dditable_t *table)

/* A slot that the oldest header lacks goes by its place. An older loader's table ends before it,
 * and the old generation has nothing past specification 1.12. */
static void add_later(void *table, ze_api_version_t version, int since, size_t place,
                      void (*function)(void)) {
    read_settings();
    if (ZE_MINOR_VERSION((int)version) >= since && (state.generation == NEW || since <= 12))
        memcpy((char *)table + place * sizeof function, &function, sizeof function);
}

#define LATER(since, place, function) \
    add_later(table, version, since, place, (void (*)(void))(function))

GETTER(Global, global) {
    table->pfnInit = zeInit;
    return ZE_RESULT_SUCCESS;
}

GETTER(Driver, driver) {
    table->pfnGet = zeDriverGet;
    table->pfnGetApiVersion = zeDriverGetApiVersion;
    table->pfnGetProperties = zeDriverGetProperties;
    table->pfnGetExtensionProperties = zeDriverGetExtensionProperties;
    table->pfnGetExtensionFunctionAddress = zeDriverGetExtensionFunctionAddress;
    LATER(14, 8, zeDriverGetDefaultContext);
    return ZE_RESULT_SUCCESS;
}

GETTER(Device, device) {
    table->pfnGet = zeDeviceGet;
    table->pfnGetStatus = zeDeviceGetStatus;
    table->pfnGetProperties = zeDeviceGetProperties;
    table->pfnGetComputeProperties = zeDeviceGetComputeProperties;
    table->pfnGetMemoryProperties = zeDeviceGetMemoryProperties;
    table->pfnGetCacheProperties = zeDeviceGetCacheProperties;
    table->pfnGetCommandQueueGroupProperties = zeDeviceGetCommandQueueGroupProperties;
    table->pfnPciGetPropertiesExt = zeDevicePciGetPropertiesExt;
    LATER(14, 22, zeDeviceSynchronize);
    return ZE_RESULT_SUCCESS;
}

GETTER(Context, context) {
    table->pfnCreate = zeContextCreate;
    return ZE_RESULT_SUCCESS;
}

GETTER(CommandQueue, command_queue) {
    table->pfnCreate = zeCommandQueueCreate;
    table->pfnDestroy = zeCommandQueueDestroy;
    return ZE_RESULT_SUCCESS;
}

GETTER(CommandList, command_list) {
    table->pfnAppendMemoryCopy = zeCommandListAppendMemoryCopy;
    table->pfnAppendMemoryFill = zeCommandListAppendMemoryFill;
    table->pfnAppendLaunchKernel = zeCommandListAppendLaunchKernel;
    table->pfnCreate = zeCommandListCreate;
    table->pfnCreateImmediate = zeCommandListCreateImmediate;
    table->pfnDestroy = zeCommandListDestroy;
    table->pfnAppendBarrier = zeCommandListAppendBarrier;
    table->pfnAppendSignalEvent = zeCommandListAppendSignalEvent;
    table->pfnAppendWaitOnEvents = zeCommandListAppendWaitOnEvents;
    table->pfnAppendWriteGlobalTimestamp = zeCommandListAppendWriteGlobalTimestamp;
    LATER(6, 28, zeCommandListHostSynchronize);
    LATER(9, 29, zeCommandListGetDeviceHandle);
    LATER(9, 30, zeCommandListGetContextHandle);
    LATER(9, 33, zeCommandListIsImmediate);
    LATER(17, 42, zeCommandListImmediateGetFlags);
    LATER(17, 43, zeCommandListImmediateGetMode);
    LATER(17, 44, zeCommandListImmediateGetPriority);
    return ZE_RESULT_SUCCESS;
}

GETTER(EventPool, event_pool) {
    table->pfnCreate = zeEventPoolCreate;
    table->pfnDestroy = zeEventPoolDestroy;
    return ZE_RESULT_SUCCESS;
}

GETTER(Event, event) {
    table->pfnCreate = zeEventCreate;
    table->pfnDestroy = zeEventDestroy;
    table->pfnQueryStatus = zeEventQueryStatus;
    table->pfnHostSignal = zeEventHostSignal;
    table->pfnHostReset = zeEventHostReset;
    LATER(9, 9, zeEventGetSignalScope);
    LATER(15, 11, zeEventCounterBasedCreate);
    LATER(17, 16, zeEventGetCounterBasedFlags);
    return ZE_RESULT_SUCCESS;
}

GETTER(Mem, mem) {
    table->pfnAllocDevice = zeMemAllocDevice;
    table->pfnAllocHost = zeMemAllocHost;
    table->pfnFreeExt = zeMemFreeExt;
    table->pfnGetAllocProperties = zeMemGetAllocProperties;
    return ZE_RESULT_SUCCESS;
}

GETTER(ModuleBuildLog, module_build_log) {
    table->pfnGetString = zeModuleBuildLogGetString;
    table->pfnDestroy = zeModuleBuildLogDestroy;
    return ZE_RESULT_SUCCESS;
}

GETTER(Module, module) {
    table->pfnCreate = zeModuleCreate;
    table->pfnDestroy = zeModuleDestroy;
    return ZE_RESULT_SUCCESS;
}

GETTER(Kernel, kernel) {
    table->pfnCreate = zeKernelCreate;
    table->pfnDestroy = zeKernelDestroy;
    table->pfnGetProperties = zeKernelGetProperties;
    table->pfnSetIndirectAccess = zeKernelSetIndirectAccess;
    table->pfnSetGroupSize = zeKernelSetGroupSize;
    table->pfnSetArgumentValue = zeKernelSetArgumentValue;
    return ZE_RESULT_SUCCESS;
}

/* Loaders before 1.29 refuse a driver that lacks any getter. */
#define EMPTY(Name)                                                                       \
    ZE_DLLEXPORT ze_result_t Name##ProcAddrTable(ze_api_version_t version, void *table) { \
        return ZE_RESULT_SUCCESS;                                                         \
    }
/* clang-format off */
EMPTY(zesGetDevice) EMPTY(zesGetDiagnostics) EMPTY(zesGetDriver) EMPTY(zesGetEngine)
EMPTY(zesGetFabricPort) EMPTY(zesGetFan) EMPTY(zesGetFirmware) EMPTY(zesGetFrequency)
EMPTY(zesGetLed) EMPTY(zesGetMemory) EMPTY(zesGetPerformanceFactor) EMPTY(zesGetPower)
EMPTY(zesGetPsu) EMPTY(zesGetRas) EMPTY(zesGetScheduler) EMPTY(zesGetStandby)
EMPTY(zesGetTemperature) EMPTY(zetGetCommandList) EMPTY(zetGetContext) EMPTY(zetGetDebug)
EMPTY(zetGetDevice) EMPTY(zetGetKernel) EMPTY(zetGetMetric) EMPTY(zetGetMetricGroup)
EMPTY(zetGetMetricQuery) EMPTY(zetGetMetricQueryPool) EMPTY(zetGetMetricStreamer)
EMPTY(zetGetModule) EMPTY(zetGetTracerExp)

GETTER(Fence, fence) { return ZE_RESULT_SUCCESS; }
GETTER(Image, image) { return ZE_RESULT_SUCCESS; }
GETTER(PhysicalMem, physical_mem) { return ZE_RESULT_SUCCESS; }
GETTER(Sampler, sampler) { return ZE_RESULT_SUCCESS; }
GETTER(VirtualMem, virtual_mem) { return ZE_RESULT_SUCCESS; }
/* clang-format on */
