"""Each use of the Python API, as every library spells it. python_scopes.py defines the names."""

from dataclasses import dataclass

LIBRARIES = ("anystream", "torch.Event", "torch.cuda", "CuPy", "cuda.core", "cuda.bindings")


@dataclass
class Row:
    name: str
    statements: dict[str, str]  # by library
    needs: str = "anystream"  # a library that our own statement cannot do without
    within: str = "nullcontext()"  # the context manager to time it in


def spelled(
    ours: str, torch: str = "", cupy: str = "", core: str = "", bindings: str = ""
) -> dict[str, str]:
    """SAME stands for our spelling. PyTorch's two interfaces share one."""
    spellings = zip(LIBRARIES, (ours, torch, torch, cupy, core, bindings), strict=True)
    return {library: ours if text == SAME else text for library, text in spellings if text}


SAME = "="
PLAIN = "Event(disable_timing=True)"
DESTROYED = "; cuEventDestroy(new)"
CREATED = "_, new = cuEventCreate(NO_TIMING); cuEventRecord(new, stream)"

SYNCHRONIZE_EVENT = (*["done.synchronize()"] * 2, "done.sync()", "cuEventSynchronize(done)")
SYNCHRONIZE_STREAM = (*["stream.synchronize()"] * 2, "stream.sync()", "cuStreamSynchronize(stream)")
WAIT_FOR_EVENT = ("other.wait_event(done)", "other.wait(done)", "cuStreamWaitEvent(other, done, 0)")
CALLED_BACK = "stream.launch_host_func(wake, None); woken.acquire()"


def wait_for_all(count: int) -> Row:
    loop = f"for each in events_{count}: "
    theirs = (loop + text.replace("done", "each") for text in SYNCHRONIZE_EVENT)
    return Row(f"Wait for all of {count}", spelled(f"wait_all(events_{count})", *theirs))


def getters(receiver: str, names: str) -> Row:
    reads = [f"{receiver}.{name}" for name in names.split()]
    return Row(f"{len(reads)} {receiver} getters", spelled("; ".join(reads)))


EVENTS = (
    Row(
        "Query, complete",
        spelled("done.query()", SAME, "done.done", "done.is_done", "cuEventQuery(done)"),
    ),
    Row("Synchronize, complete", spelled("done.synchronize()", *SYNCHRONIZE_EVENT)),
    Row("Complete, with timeout", spelled("done.synchronize(60)", *SYNCHRONIZE_EVENT)),
    Row("Stream wait, complete", spelled("other.wait_event(done)", SAME, *WAIT_FOR_EVENT)),
    Row("Event.wait, complete", spelled("done.wait(other)", SAME, *WAIT_FOR_EVENT)),
    Row(
        "Record",
        spelled(
            "event.record(stream)",
            SAME,
            SAME,
            "stream.record(event)",
            "cuEventRecord(event, stream)",
        ),
    ),
    Row("Record on the current", spelled("event.record()", SAME, SAME), within="stream"),
    Row(
        "New event and record",
        spelled(
            "Event().record(stream)",
            SAME,
            f"{PLAIN}.record(stream)",
            "stream.record()",
            CREATED + DESTROYED,
        ),
    ),
    Row(
        "record_event",
        spelled("stream.record_event()", SAME, f"stream.record({PLAIN})", "stream.record()"),
    ),
    Row(
        "Elapsed time",
        spelled(
            "start.elapsed_time(end)",
            SAME,
            "elapsed(start, end)",
            "end - start",
            "cuEventElapsedTime(start, end)",
        ),
    ),
    Row("New manual event, signal", spelled("event = Event.manual(60); event.signal()")),
    Row(
        "New IPC event, handle",
        spelled("event = Event(interprocess=True); event.ipc_handle()")
        | {"torch.cuda": "Event(interprocess=True).ipc_handle()"},
    ),
    Row("Open an IPC handle", spelled("Event.from_ipc_handle(device, ipc_handle)")),
    getters("event", "device event_id"),
)
WAITS = (
    wait_for_all(2),
    wait_for_all(1000),
    Row("Wait for any of 2", spelled("wait_any(events_2)")),
    Row("Wait for any of 1000", spelled("wait_any(events_1000)")),
    Row(
        "Notify, until run",
        spelled("event.record(stream); event.notify(wake); woken.acquire()", cupy=CALLED_BACK),
    ),
    Row("CPU call, until run", spelled("host.call(woken.release); woken.acquire()")),
    Row("Await 10 events", spelled("loop.run_until_complete(await_ten(event, stream))")),
)
STREAMS = (
    Row(
        "New stream",
        spelled(
            "Stream()",
            SAME,
            "Stream(non_blocking=True)",
            SAME,
            "cuStreamDestroy(cuStreamCreate(NON_BLOCKING)[1])",
        ),
    ),
    Row(
        "Query an idle stream",
        spelled("stream.query()", SAME, "stream.done", "", "cuStreamQuery(stream)"),
    ),
    Row("Synchronize an idle stream", spelled("stream.synchronize()", *SYNCHRONIZE_STREAM)),
    Row("Idle stream, with timeout", spelled("stream.synchronize(60)", *SYNCHRONIZE_STREAM)),
    Row(
        "Synchronize an idle device",
        spelled("synchronize()", SAME, SAME, SAME, "cuCtxSynchronize()"),
    ),
    Row(
        "Stream waits for stream",
        spelled(
            "other.wait_stream(stream)",
            SAME,
            "other.wait_event(stream.record(event))",
            "other.wait(stream)",
            "cuEventRecord(event, stream); cuStreamWaitEvent(other, event, 0)",
        ),
    ),
    Row(
        "Is it capturing",
        spelled("stream.is_capturing()", "", SAME, "", "cuStreamIsCapturing(stream)"),
    ),
    Row("Clear a stream's error", spelled("stream.clear_error()")),
    Row(
        "Current stream, side",
        spelled("current_stream()", SAME, SAME),
        "torch.cuda",
        "on_side_stream()",
    ),
    Row("Current stream, default", spelled("current_stream()", SAME, SAME)),
    Row("Enter and leave", spelled("with stream: pass", SAME, SAME)),
    Row(
        "Set the current stream",
        spelled("set_stream(stream)", SAME, "stream.use()"),
        within="stream",
    ),
    Row("Compare, hash", spelled("stream == other; hash(stream)", SAME, SAME, SAME)),
    Row("A stream's device", spelled("stream.device", SAME, "stream.device_id", SAME)),
    Row("List the devices", spelled("devices()")),
    Row("A device's parts", spelled("device.type; device.index; device.capabilities")),
    getters("stream", "device_index device_type stream_id native_handle priority label"),
)
CONVERSIONS = (
    Row(
        "From a handle",
        spelled("Stream.from_handle(handle)", core="from_handle(handle)")
        | {"torch.cuda": "ExternalStream(handle)"},
    ),
    Row("__cuda_stream__", spelled("stream.__cuda_stream__()", "", SAME, SAME), "cuda.bindings"),
    Row("From PyTorch", spelled("as_stream(theirs['torch.cuda'])"), "torch.cuda"),
    Row("From CuPy", spelled("as_stream(theirs['CuPy'])"), "CuPy"),
    Row("From cuda.core", spelled("as_stream(theirs['cuda.core'])"), "cuda.core"),
    Row("To PyTorch", spelled("to_torch(stream)"), "torch.cuda"),
    Row("To CuPy", spelled("to_cupy(stream)"), "CuPy"),
    Row("To cuda.core", spelled("to_cuda_core(stream)"), "cuda.core"),
    Row("To DLPack and back", spelled("from_dlpack_stream(dlpack_stream(stream))")),
    Row(
        "Array interface and back",
        spelled("from_array_interface_stream(array_interface_stream(stream))"),
        "cuda.bindings",
    ),
)
TIMER = (
    Row("Measure, 12 samples", spelled("measure(work, max_samples=12)"), within="stream"),
    Row("Compare 10 candidates", spelled("compare([work] * 10, max_samples=12)"), within="stream"),
    Row("do_bench for 1 ms", spelled("do_bench(work, rep=1)"), within="stream"),
    Row("Quantile, samples", spelled("measurement.quantile(0.9); measurement.samples_us")),
    getters(
        "measurement",
        "median_us median_low_us median_high_us confidence mean_us min_us max_us host_us offset_us "
        "tick_us drift gigabytes_per_second operations_per_second ratio ratio_low ratio_high "
        "method stop cold_cache",
    ),
)
TRACING = (
    Row("Range", spelled("stream.range_begin('range'); stream.range_end()")),
    Row("Range as a block", spelled("with stream.range('range'): pass")),
    Row("Dump", spelled("unfinished()")),
)
ROWS = {row.name: row for row in EVENTS + WAITS + STREAMS + CONVERSIONS + TIMER + TRACING}
