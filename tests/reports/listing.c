/* A driver that is so much as loaded can spoil a later fork. */
#include "tests/core/fixture.h"

#include <link.h>

static int refuse_vendors(struct dl_phdr_info *library, size_t size, void *unused) {
    static const char *const vendors[] = {"libcuda", "libamdhip", "libhsa", "libze_"};
    for (size_t i = 0; i < ANYS_COUNT(vendors); i++)
        cr_expect_null(strstr(library->dlpi_name, vendors[i]), "%s is loaded", library->dlpi_name);
    return 0;
}

Test(listing, loads_no_vendors_library_and_starts_no_thread) {
    size_t at_rest = threads_at_rest();
    if (anys_backend_count() == 1)
        cr_skip_test("no plugin is built");
    for (uint32_t i = 0; i < anys_backend_count(); i++) {
        anys_backend *backend;
        assert_ok(anys_backend_at(i, &backend));
        cr_expect_str_empty(anys_backend_driver(backend));
    }
    device_named("cpu");
    dl_iterate_phdr(refuse_vendors, NULL);
    cr_expect_leq(thread_count(), at_rest);
}
