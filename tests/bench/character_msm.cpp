// `charts/character.chart` on Boost.MSM: two flat regions, one event a tick, and no queue or exceptions.
#define BOOST_ALLOW_DEPRECATED_HEADERS
#define BOOST_BIND_GLOBAL_PLACEHOLDERS
#include "bench/character_body.hpp"

#include <boost/msm/back/state_machine.hpp>
#include <boost/msm/front/functor_row.hpp>
#include <boost/msm/front/state_machine_def.hpp>

namespace
{

using boost::msm::front::none;
using boost::msm::front::Row;
using state = boost::msm::front::state<>;

struct tick {
};

template <bool (character_body::*Question)() const, bool Answer = true> struct when {
    template <class Source, class Target>
    bool operator()(const tick &, character_body &body, Source &, Target &) const
    {
        return (body.*Question)() == Answer;
    }
};

template <class First, class Second> struct both {
    template <class Source, class Target>
    bool operator()(const tick &event, character_body &body, Source &source, Target &target) const
    {
        return First()(event, body, source, target) && Second()(event, body, source, target);
    }
};

template <void (character_body::*Action)()> struct run {
    template <class Source, class Target>
    void operator()(const tick &, character_body &body, Source &, Target &) const
    {
        (body.*Action)();
    }
};

template <stance_id Clip, int32_t Length, bool Loops> struct legs_state : state {
    template <class Event> void on_entry(const Event &, character_body &body)
    {
        body.play_legs(Clip, Length, Loops);
    }
};

struct definition : boost::msm::front::state_machine_def<definition>, character_body {
    using no_exception_thrown = int;
    using no_message_queue = int;

    struct spawned : state {
    };
    using idle = legs_state<CHARACTER_CLIP_IDLE, IDLE_LENGTH, true>;
    using running = legs_state<CHARACTER_CLIP_RUN, RUN_LENGTH, true>;
    using jumping = legs_state<CHARACTER_CLIP_JUMP, JUMP_LENGTH, false>;
    struct attack_idle : state {
    };
    struct attack_start : state {
    };
    struct attack_end : state {
    };
    using initial_state = boost::mpl::vector<spawned, attack_idle>;

    using in_air = when<&character_body::airborne>;
    using on_ground = when<&character_body::airborne, false>;
    using moves = when<&character_body::moving>;
    using stands = when<&character_body::moving, false>;
    using attacks = when<&character_body::attacking>;
    using finished = when<&character_body::attack_finished>;
    using swing = run<&character_body::play_attack>;

    // MSM tries a state's rows from the last to the first.
    using transition_table =
        boost::mpl::vector<Row<spawned, tick, idle, none, none>, Row<spawned, tick, running, none, moves>,
                           Row<spawned, tick, jumping, none, in_air>,

                           Row<idle, tick, running, none, moves>, Row<idle, tick, jumping, none, in_air>,

                           Row<running, tick, idle, none, stands>, Row<running, tick, jumping, none, in_air>,

                           Row<jumping, tick, idle, none, both<on_ground, stands>>,
                           Row<jumping, tick, running, none, both<on_ground, moves>>,

                           Row<attack_idle, tick, attack_start, swing, attacks>,
                           Row<attack_start, tick, attack_end, run<&character_body::emit_hit>,
                               when<&character_body::hit_is_due>>,
                           Row<attack_end, tick, attack_idle, run<&character_body::stop_attack>, finished>,
                           Row<attack_end, tick, attack_start, swing, both<finished, attacks>>>;
};

struct machine : boost::msm::back::state_machine<definition> {
    void begin()
    {
        start();
    }
    void update()
    {
        process_event(tick());
    }
};

} // namespace

const contender character_msm = boost_contender<machine>("boost-msm");
