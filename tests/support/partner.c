/* The second process of the conformance cases that need one. */
#include "conformance/conformance.h"

int main(int argc, char **argv) {
    return conformance_partner(argc, argv);
}
