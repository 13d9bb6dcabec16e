#include <anystream/anystream.h>
#include <stdio.h>

int main(void) {
    anys_device *device = NULL;
    anys_stream *stream = NULL;
    anys_event *done = NULL;
    void *text = NULL;
    int failed = anys_device_get(NULL, &device) ||            // a GPU if there is one, else the CPU
                 anys_stream_create(device, NULL, &stream) || // runs its work in order
                 anys_event_create(device, 0, &done) ||
                 anys_memory_allocate(device, ANYS_MEMORY_PINNED, 6, &text) ||
                 anys_stream_copy(stream, text, "hello", 6) || // queues a copy
                 anys_event_record(done, stream) ||            // marks the work so far
                 anys_event_synchronize_for(done, 5000000000); // waits for at most 5 s
    if (failed)
        fprintf(stderr, "%s\n", anys_last_error());
    else
        printf("%s from %s\n", (char *)text, anys_device_name(device));
    anys_event_release(done);
    anys_stream_release(stream);
    anys_memory_free(device, text);
    return failed;
}
