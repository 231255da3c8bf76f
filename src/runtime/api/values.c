// The interface's plain data: statuses, times and values.
#include "runtime/instance/reports.h"

const char *stance_version(void)
{
    return STANCE_VERSION;
}

const char *stance_status_message(stance_status status)
{
    // Arrays and not pointers, so that a linker can leave all of it out.
    static const char messages[][80] = {
        [STANCE_OK] = "no error",
        [STANCE_ERROR_MEMORY] = "out of memory",
        [STANCE_ERROR_ARGUMENT] = "an argument is NULL, not finite, out of range or of the wrong count",
        [STANCE_ERROR_STALE] = "the instance was despawned, or never existed",
        [STANCE_ERROR_NAME] = "the chart has nothing of that name",
        [STANCE_ERROR_TYPE] = "the value has another type, or is not the game's to set",
        [STANCE_ERROR_BUSY] = "the call is not allowed now, as inside a predicate or some callbacks",
        [STANCE_ERROR_LIMIT] = "past a limit, such as 1 hour for one tick",
        [STANCE_ERROR_BUFFER] = "the buffer is too small",
        [STANCE_ERROR_DAMAGED] = "the bytes are damaged, or of another format",
        [STANCE_ERROR_VERSION] = "the bytes were written by a version of Stance that this one cannot read",
        [STANCE_ERROR_FOREIGN] = "the bytes belong to another chart",
        [STANCE_ERROR_LOOP] = "the chart loops",
        [STANCE_ERROR_NEVER] = NEVER_MESSAGE,
        [STANCE_ERROR_CHART] = "the chart has errors",
    };
    return (uint32_t)status < sizeof messages / sizeof *messages ? messages[status] : "an unknown status";
}

stance_time stance_frames(int32_t count, int32_t fps)
{
    return fps > 0 ? table_scale_time(count, STANCE_SECOND, fps) : -1;
}

// Halves round away from zero.
static int64_t nearest_whole(double number)
{
    const double limit = (double)TABLE_TIME_LIMIT;
    return number >= limit    ? TABLE_TIME_LIMIT
           : number <= -limit ? -TABLE_TIME_LIMIT
                              : (int64_t)(number + (number < 0 ? -0.5 : 0.5));
}

stance_time stance_seconds(double seconds)
{
    static const uint8_t common_rates[] = {60, 50, 24, 90, 100, 120, 144, 240};
    if (!(seconds <= 0 || seconds > 0))
        return -1;
    for (size_t i = 0; i < sizeof common_rates && seconds > 0 && seconds <= 1; i++) {
        double frames = seconds * common_rates[i];
        int64_t whole = nearest_whole(frames);
        double error = frames - (double)whole;
        if (error <= frames * FLT_EPSILON && -error <= frames * FLT_EPSILON)
            return whole * (STANCE_SECOND / common_rates[i]);
    }
    stance_time time = nearest_whole(seconds * (double)STANCE_SECOND);
    return seconds < 0 && time == 0 ? -1 : time;
}

double stance_to_seconds(stance_time time)
{
    return (double)time / (double)STANCE_SECOND;
}

// The whole union is zeroed first, so that equal values have equal bytes.
static stance_value value_of_type(uint32_t type)
{
    return (stance_value){.type = type, .as.duration = 0};
}

stance_value stance_bool(bool value)
{
    stance_value result = value_of_type(STANCE_BOOL);
    result.as.boolean = value;
    return result;
}

stance_value stance_int(int32_t value)
{
    stance_value result = value_of_type(STANCE_INT);
    result.as.integer = value;
    return result;
}

stance_value stance_float(float value)
{
    stance_value result = value_of_type(STANCE_FLOAT);
    result.as.real = value;
    return result;
}

stance_value stance_duration(stance_time value)
{
    return (stance_value){.type = STANCE_DURATION, .as.duration = value};
}

stance_value stance_enum(stance_id member)
{
    return (stance_value){.type = STANCE_ENUM, .as.member = member};
}
