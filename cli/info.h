/* The part of `anystream info` that other subcommands repeat. */
#ifndef ANYS_CLI_INFO_H
#define ANYS_CLI_INFO_H

#include <anystream/device.h>

/* The device's backend, plugin and driver, and its own properties. */
void print_device_info(anys_device *device);

#endif
