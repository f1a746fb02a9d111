#include "mcuboot_config/mcuboot_config.h"
