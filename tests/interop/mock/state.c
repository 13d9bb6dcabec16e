#include "mock.h"

mock *mock_state(void) {
    static _Thread_local mock state;
    return &state;
}
