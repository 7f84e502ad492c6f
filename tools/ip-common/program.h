#include "common/output.h"
#define print_line output_format
#define print_error message
#define print_empty_line() output_line("")
