// A game that compiles a chart while it runs. It also defines names that the libraries use inside.
#include <stance/compiler.h>
#include <stdio.h>
#include <string.h>

int arena_free, table_decode;

int main(void)
{
    const char *text = "chart mod { state waiting { after 1s -> awake }; state awake }";
    stance_chart *chart = stance_compile_memory(text, strlen(text), NULL, NULL);
    stance_group *group = stance_group_create(chart, NULL, NULL);
    stance_instance instance = stance_spawn(group, NULL);
    stance_tick(group, STANCE_SECOND);
    puts(stance_in(instance, stance_id_of("awake")) ? "awake" : "asleep");
    stance_group_destroy(group);
    stance_chart_destroy(chart);
    return 0;
}
