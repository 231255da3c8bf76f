// write_save EARLIER CHART: prints a sample save, taken just after a reload from one chart to the other. The
// inputs and events that a chart lacks are left out.
#include <stance/compiler.h>

#include <stdio.h>

#define ID(name) stance_id_of(name)

enum { MOST_BYTES = 16384 };

static void send_hit(stance_instance hero, int32_t damage, const char *weapon)
{
    stance_send(hero, ID("hit"), (stance_value[]){stance_int(damage), stance_enum(ID(weapon))}, 2);
}

// In version2.chart, this leaves fades, a smooth and a locked blend, a history, timers, a held event and a
// true `never`.
static void play(stance_instance hero)
{
    stance_set_seed(hero, 5);
    stance_set_time_scale(hero, 0.7F);
    stance_set_bool(hero, ID("moving"), true);
    stance_set_duration(hero, ID("e"), 90 * STANCE_MILLISECOND);
    stance_tick_instance(hero, 2 * STANCE_SECOND);
    stance_send(hero, ID("pause"), NULL, 0);
    stance_tick_instance(hero, 150 * STANCE_MILLISECOND + 3);
    stance_set_enum(hero, ID("held"), ID("bow"));
    send_hit(hero, 9, "bow");
    stance_send(hero, ID("jump"), (stance_value[]){stance_float(2)}, 1);
    stance_tick_instance(hero, 60 * STANCE_MILLISECOND);
    stance_set_enum(hero, ID("held"), ID("sword"));
}

int main(int count, char **arguments)
{
    static unsigned char bytes[MOST_BYTES];
    if (count != 3)
        return 2;
    stance_chart *earlier = stance_compile_file(arguments[1], NULL, NULL);
    stance_chart *chart = stance_compile_file(arguments[2], NULL, NULL);
    stance_group_options options = {.size = sizeof options, .flags = STANCE_GROUP_CHECK_NEVER};
    stance_group *group = stance_group_create(earlier, &options, NULL);
    stance_instance hero = stance_spawn(group, NULL);
    play(hero);
    stance_status status = stance_group_reload(group, chart);
    stance_send(hero, ID("echo"), NULL, 0);
    send_hit(hero, 1, "sword");
    size_t size = 0;
    if (!status)
        status = stance_save(hero, bytes, sizeof bytes, &size, 0);
    stance_group_destroy(group);
    stance_chart_destroy(chart);
    stance_chart_destroy(earlier);
    if (status)
        fprintf(stderr, "write_save: %s\n", stance_status_message(status));
    return status || fwrite(bytes, 1, size, stdout) != size;
}
