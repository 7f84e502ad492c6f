#include "ip_helper.h"
