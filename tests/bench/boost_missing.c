// Takes the place of the Boost contenders where they cannot be built.
#include "bench/workload.h"

static const char *missing(void)
{
    return "Boost or a C++ compiler is not installed";
}

const contender character_msm = {.name = "boost-msm", .missing = missing};
const contender character_statechart = {.name = "boost-statechart", .missing = missing};
