// Draws a run as SVG: for each workload, bars that grow from the switch's time, on a logarithmic axis.
#include "bench/results.h"
#include "bench/workload.h"

#include <math.h>

enum {
    WIDTH = 760,
    LEFT = 130,
    RIGHT = 720,
    TOP = 84,
    BOTTOM_MARGIN = 16,
    BAR = 13,
    GAP = 14,
    LABEL_ROOM = 4
};

static const struct {
    const char *contender, *label, *colour;
    int legend_width;
} series[] = {{"stance", "Stance", "#2f81f7", 84},
              {"skipping-switch", "Skipping switch", "#3fa66b", 132},
              {"boost-msm", "Boost.MSM", "#d9a03c", 112},
              {"boost-statechart", "Boost.Statechart", "#c46a4a", 144},
              {"xstate", "XState", "#8c8fa3", 84}};
enum { SERIES = sizeof series / sizeof *series };

// It paints its own ground, since a page's theme need not be the one that the browser reports.
static const char style[] = "<style>\n"
                            "svg { color: #1f2328; font: 13px system-ui, sans-serif }\n"
                            "text { fill: currentColor }\n"
                            ".ground { fill: #fff }\n"
                            ".small { font-size: 11px }\n"
                            "@media (prefers-color-scheme: dark) {\n"
                            "  svg { color: #e6edf3 }\n"
                            "  .ground { fill: #0d1117 }\n"
                            "}\n"
                            "</style>\n";

typedef struct {
    FILE *out;
    const results *all;
    double low, high; // the axis' ends, as powers of ten
    int height;
} plot;

static double x_of(const plot *p, double ratio)
{
    return LEFT + (RIGHT - LEFT) * (log10(ratio) - p->low) / (p->high - p->low);
}

static void fit_to_results(plot *p)
{
    const double room_for_labels = 0.25;
    p->low = -1;
    p->high = 1;
    p->height = TOP + BOTTOM_MARGIN;
    for (size_t i = 0; i < workload_count; i++) {
        p->height += GAP;
        for (size_t k = 0; k < SERIES; k++) {
            const row *r = results_find(p->all, workloads[i].name, series[k].contender);
            if (!r)
                continue;
            p->height += BAR;
            p->low = fmin(p->low, log10(r->ratio) - room_for_labels);
            p->high = fmax(p->high, log10(r->ratio) + room_for_labels);
        }
    }
}

static void draw_line(const plot *p, double x, int top, int bottom, const char *attributes)
{
    fprintf(p->out, "<path d=\"M%.1f %dV%d\" stroke=\"currentColor\" %s/>\n", x, top, bottom, attributes);
}

static void draw_target(const plot *p, double x, int bottom)
{
    fprintf(p->out, "<path d=\"M%.1f %dl-4 -7h8z\" fill=\"currentColor\"/>\n", x, bottom);
}

static void draw_heading(const plot *p)
{
    fputs("<text x=\"16\" y=\"24\" font-weight=\"bold\">"
          "Time as a ratio to a hand-written switch (further left is faster)</text>\n",
          p->out);
    int x = 16;
    for (size_t k = 0; k < SERIES; x += series[k++].legend_width) {
        fprintf(p->out, "<rect x=\"%d\" y=\"38\" width=\"12\" height=\"12\" fill=\"%s\"/>", x,
                series[k].colour);
        fprintf(p->out, "<text x=\"%d\" y=\"49\">%s</text>\n", x + 17, series[k].label);
    }
    draw_target(p, x + 6, 48);
    fprintf(p->out, "<text x=\"%d\" y=\"49\">Stance's target</text>\n", x + 17);
}

static void draw_axis(const plot *p)
{
    for (int power = (int)ceil(p->low); power <= p->high; power++) {
        double ratio = pow(10, power), x = x_of(p, ratio);
        draw_line(p, x, TOP, p->height - BOTTOM_MARGIN, power ? "opacity=\"0.15\"" : "");
        fprintf(p->out, "<text x=\"%.1f\" y=\"%d\" text-anchor=\"middle\">%g×%s</text>\n", x, TOP - 7, ratio,
                power ? "" : " (switch)");
    }
}

static void draw_bar(const plot *p, int y, double ratio, const char *colour)
{
    double start = x_of(p, 1), end = x_of(p, ratio);
    fprintf(p->out, "<rect x=\"%.1f\" y=\"%d\" width=\"%.1f\" height=\"%d\" fill=\"%s\"/>", fmin(start, end),
            y, fabs(end - start), BAR - 1, colour);
    fprintf(p->out, "<text class=\"small\" x=\"%.1f\" y=\"%d\" text-anchor=\"%s\">",
            ratio < 1 ? end - LABEL_ROOM : end + LABEL_ROOM, y + BAR - 3, ratio < 1 ? "end" : "start");
    write_figure(p->out, ratio);
    fputs("×</text>\n", p->out);
}

// Returns where the next one starts.
static int draw_workload(const plot *p, int y, const workload *work)
{
    fprintf(p->out, "<text x=\"16\" y=\"%d\">%s</text>\n", y + BAR - 2, work->name);
    if (work->target > 0)
        draw_target(p, x_of(p, work->target), y);
    for (size_t k = 0; k < SERIES; k++) {
        const row *r = results_find(p->all, work->name, series[k].contender);
        if (r) {
            draw_bar(p, y, r->ratio, series[k].colour);
            y += BAR;
        }
    }
    return y + GAP;
}

void write_plot(FILE *out, const results *all)
{
    plot p = {.out = out, .all = all};
    fit_to_results(&p);
    fprintf(out,
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" viewBox=\"0 0 %d %d\" "
            "role=\"img\">\n<title>Each contender's time as a ratio to a hand-written switch</title>\n%s"
            "<rect class=\"ground\" width=\"100%%\" height=\"100%%\" rx=\"6\"/>\n",
            WIDTH, p.height, WIDTH, p.height, style);
    draw_heading(&p);
    draw_axis(&p);
    int y = TOP + GAP;
    for (size_t i = 0; i < workload_count; i++)
        y = draw_workload(&p, y, &workloads[i]);
    fputs("</svg>\n", out);
}
