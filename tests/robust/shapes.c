// Inputs that grow in one direction each. The scenario sets `go` and sends `e`, so each chart has both.
#include "robust/shapes.h"

#define HEAD "input go: bool\nevent e\n"
#define TEN(text) text text text text text text text text text text
#define SIXTY(text) TEN(text text text text text text)
#define PLAY_ART HEAD "clips from \"art\"\nclip \"k*\" loop\nchart c { entry play k1 }\n"

const shape shapes[] = {
    {"wide", .chart = HEAD "chart c {\n`state s@ { on e -> s#; after 1s -> s0 }\n`state s#\n}\n"},
    {"one-line", .chart = HEAD "chart c { `state s@ { on e -> s# }; `state s# }"},
    {"deep", HEAD "chart c {\n`state s@ { on e -> s#\n" SIXTY("state d {\n") SIXTY("}\n") "}\n`state s#\n}\n",
     .weight = 60},
    {"regions",
     .chart = HEAD "parallel chart c {\n`region r# { state a { on e -> b }; state b { when go -> a } }\n`}\n",
     .weight = 3},
    {"finals",
     .chart = HEAD
     "chart c { parallel p { on done -> q\n`region r# { state a { on e -> b }; final b }\n`}\nstate q }\n",
     .weight = 3},
    {"histories", .chart = HEAD "chart c { state p { on e -> q\n`state s#; deep history h# -> s#\n`}\nstate "
                                "q {\n`on e if go -> h#\n`} }\n"},
    {"targets",
     .chart = HEAD
     "chart c { state q { on e -> `r#.b, `z }\nparallel p {\n`region r# { state a; state b }\n`state z } }\n",
     .weight = 3},
    {"guards", .chart = HEAD "input v: int\nchart c {\n`when v == # -> s#\n`state s0\n`state s#\n`}\n"},
    {"layers", .chart = HEAD
               "clip k 1s loop\nparallel chart c {\n`layer l# { entry play k; on e { stop fade 1s } }\n`}\n"},
    {"one-layer", .chart = HEAD "clip k 1s loop\nparallel chart c {\n`region r# { entry play k }\n`}\n"},
    {"values", HEAD "`input i#: float; var v#: float\n`chart c { on e {\n`v# = i# + 1\n`} }\n",
     .scenario = "`set i# 2\n`send e\ntick 1s\n`show v#\n`"},
    {"lets", .chart = HEAD "`const k# = #; let l# = go and k# > 1\n`chart c {\n`on e if l# {}\n`}\n",
     .weight = 2},
    {"unused", .chart = HEAD "`input i#: bool; signal g#; clip k# 1s\n`chart c {}\n"},
    {"members", HEAD "enum w {\n`m#\n`}\ninput i: w\nchart c {\n`on e if i == m# {}\n`}\n",
     .scenario = "`set i m#\nshow i\n`"},
    {"events", HEAD "`event e#; signal g#\n`chart c {\n`state s@ { on e# -> s# { emit g# } }\n`state s#\n}\n",
     .scenario = "`send e#\n`tick 1s\n"},
    {"buffers", HEAD "`event e# buffer 1s\n`chart c {\n`on e# if go {}\n`}\n",
     .scenario = "`send e#\n`tick 2s\n"},
    {"playlist", .chart = HEAD
                 "`clip k# 1s\n`chart c {\n`state s@ { entry play k#; when finished -> s# }\n`state s#\n}\n"},
    {"markers", .chart = HEAD
                "clip k #ms loop {\n`marker m# at @ms\n`}\nchart c { entry play k\n`on marker m# {}\n`}\n"},
    {"windows",
     .chart = HEAD
     "clip k #ms loop {\n`window w# @ms .. 100%\n`}\nchart c { entry play k\n`on e if during(w#) {}\n`}\n"},
    {"timers", .chart = HEAD "signal g\nchart c {\n`after #ms { emit g }\n`}\n"},
    {"thresholds", .chart = HEAD "chart c { state a {\n`when go and elapsed > #s -> b\n`}\nstate b }\n"},
    {"blends", .chart = HEAD
               "input v: float\nclip a, b 1s loop\n`blend b# by v { a at 0, b at 1 }\n`chart c {\n`state "
               "s@ { entry play b#; on e -> s# }\n`state s#\n}\n"},
    {"nodes",
     .chart = HEAD
     "input v: float\n`clip k# 1s loop\n`blend b by v smooth {\n`k# at #\n`}\nchart c { entry play b }\n"},
    {"nodes-2d", .chart = HEAD "input v: float\n`clip k# 1s loop\n`blend b by (v, v) smooth {\n`k# at (#, "
                               "1)\n`}\nchart c { entry play b }\n"},
    {"facings",
     .chart = HEAD "input v: float\n`facing f# by (v, 1) sectors 2\n`chart c {\n`on e if f# == 1 {}\n`}\n"},
    {"nevers",
     .chart = HEAD "`never in(s@) and in(s#)\n`chart c {\n`state s@ { on e -> s# }\n`state s#\n}\n"},
    {"templates",
     .chart = HEAD "`template t#(to) { on e -> to }\n`chart c {\n`state s@ { use t#(s#) }\n`state s#\n}\n"},
    {"comments", .chart = HEAD "chart c {\n`state s# // stance: allow unreachable-state\n/* # */\n`}\n"},
    {"imports", HEAD "`import \"#.chart\"\n`chart c {}\n", .import = "import \"1.chart\"\ninput i#: bool\n",
     .weight = 10},
    {"name-errors", .is_faulty = true, .chart = HEAD "chart c {\n`state state# { on e -> stat# }\n`}\n"},
    {"syntax-errors", .is_faulty = true, .chart = HEAD "chart c {\n`state s# { on e => ( }\n`}\n"},
    {"long-scenario", HEAD "chart c { state a { on e -> b }; state b { on e -> a } }\n",
     .scenario = "`send e\ntick 1ms\nsave\nexpect saw enter\nexpect in(a) or in(b)\nrestore\n`"},
    {"scenarios", HEAD "chart c {}\n", .scenario = "`scenario \"#\"\ntick 1ms\nexpect not go\n`"},
    {"failed-expects", HEAD "chart c {}\n", .is_faulty = true, .scenario = "`tick 1ms\nexpect go\n`"},
    {"manifest", PLAY_ART, .art = "clips:\n`  k#: &a# {length: 1s, markers: {m#: 50%}}\n`"},
    {"aseprite", PLAY_ART,
     .art = "{\"frames\": [`{\"duration\": 9},`{\"duration\": 9}], \"meta\": {\"frameTags\": [`{\"name\": "
            "\"k#\", "
            "\"from\": @, \"to\": #},`{\"name\": \"k0\", \"from\": 0, \"to\": 0}], \"layers\": [{\"cels\": "
            "[`{\"frame\": #, \"data\": \"m#\"},`{\"frame\": 0}]}]}}"},
    {"gltf", PLAY_ART,
     .art = "{\"asset\": {}, \"accessors\": [`{\"max\": [#]},`{\"max\": [1]}], \"animations\": [`{\"name\": "
            "\"k#\", "
            "\"samplers\": [{\"input\": #}]},`{\"samplers\": [{\"input\": 0}]}]}"},
    {"spine", PLAY_ART,
     .art = "{\"skeleton\": {}, \"animations\": {`\"k#\": {\"events\": [{\"time\": 1, \"name\": "
            "\"m#\"}]},`\"z\": {}}}"},
    {"godot", PLAY_ART,
     .art = "[gd_scene]\n`[sub_resource type=\"Animation\" id=#]\n`[node name=\"n\"]\n`anims/k# = "
            "SubResource(#)\n`"},
    {"sprites", PLAY_ART,
     .art = "{\"frames\": {`\"s# 0.ase\": {\"duration\": 9}, \"s# 1.ase\": {\"duration\": 9},`\"z.ase\": "
            "{\"duration\": 9}},"
            "\"meta\": {\"frameTags\": [`{\"name\": \"k#\", \"from\": 0, \"to\": 1},`{\"name\": \"k0\", "
            "\"from\": 0, \"to\": 0}]}}"},
    {"unity", PLAY_ART,
     .art = "`--- !u!74 &#\nAnimationClip:\n  m_Name: k#\n  m_AnimationClipSettings:\n    m_StopTime: 1\n"
            "  m_Events:\n  - time: 1\n    functionName: m#\n`"},
    {0},
};
