/* Every conformance case, on every device. */
#include "tests/support/suite.h"

const conformance_case *suite_case_at(size_t index) {
    return conformance_case_at(index);
}
