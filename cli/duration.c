#include "duration.h"

#include <stdio.h>

phrase duration(double us) {
    double unit = us < 1e3 ? 1 : us < 1e6 ? 1e3 : 1e6, value = us / unit;
    phrase made;
    snprintf(made.text, sizeof made.text, "%.*f %s",
             value < 10    ? 3
             : value < 100 ? 2
                           : 1,
             value,
             us < 1e3   ? "us"
             : us < 1e6 ? "ms"
                        : "s");
    return made;
}
