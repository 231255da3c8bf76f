// `charts/character.chart` on Boost.Statechart. A transition uses its event up, so each region gets its own.
#define BOOST_DISABLE_THREADS
#include "bench/character_body.hpp"

#include <boost/mpl/list.hpp>
#include <boost/statechart/custom_reaction.hpp>
#include <boost/statechart/event.hpp>
#include <boost/statechart/simple_state.hpp>
#include <boost/statechart/state_machine.hpp>

namespace
{

namespace sc = boost::statechart;

struct legs_tick : sc::event<legs_tick> {
};
struct arms_tick : sc::event<arms_tick> {
};

struct alive;
struct spawned;
struct idle;
struct running;
struct jumping;
struct attack_idle;
struct attack_start;
struct attack_end;

struct machine : sc::state_machine<machine, alive>, character_body {
    void begin();
    void update()
    {
        process_event(legs_tick());
        process_event(arms_tick());
    }
};

struct alive : sc::simple_state<alive, machine, boost::mpl::list<spawned, attack_idle>> {
};

template <class State> struct legs_state : sc::simple_state<State, alive::orthogonal<0>> {
    using reactions = sc::custom_reaction<legs_tick>;

    sc::result stand()
    {
        this->outermost_context().play_legs(CHARACTER_CLIP_IDLE, IDLE_LENGTH, true);
        return this->template transit<idle>();
    }
    sc::result run()
    {
        this->outermost_context().play_legs(CHARACTER_CLIP_RUN, RUN_LENGTH, true);
        return this->template transit<running>();
    }
    sc::result jump()
    {
        this->outermost_context().play_legs(CHARACTER_CLIP_JUMP, JUMP_LENGTH, false);
        return this->template transit<jumping>();
    }
};

template <class State> struct arms_state : sc::simple_state<State, alive::orthogonal<1>> {
    using reactions = sc::custom_reaction<arms_tick>;

    sc::result swing()
    {
        this->outermost_context().play_attack();
        return this->template transit<attack_start>();
    }
};

struct spawned : legs_state<spawned> {
    sc::result react(const legs_tick &)
    {
        return outermost_context().airborne() ? jump() : outermost_context().moving() ? run() : stand();
    }
};

struct idle : legs_state<idle> {
    sc::result react(const legs_tick &)
    {
        return outermost_context().airborne() ? jump()
               : outermost_context().moving() ? run()
                                              : discard_event();
    }
};

struct running : legs_state<running> {
    sc::result react(const legs_tick &)
    {
        return outermost_context().airborne() ? jump()
               : outermost_context().moving() ? discard_event()
                                              : stand();
    }
};

struct jumping : legs_state<jumping> {
    sc::result react(const legs_tick &)
    {
        return outermost_context().airborne() ? discard_event()
               : outermost_context().moving() ? run()
                                              : stand();
    }
};

struct attack_idle : arms_state<attack_idle> {
    sc::result react(const arms_tick &)
    {
        return outermost_context().attacking() ? swing() : discard_event();
    }
};

struct attack_start : arms_state<attack_start> {
    sc::result react(const arms_tick &)
    {
        if (!outermost_context().hit_is_due())
            return discard_event();
        outermost_context().emit_hit();
        return transit<attack_end>();
    }
};

struct attack_end : arms_state<attack_end> {
    sc::result react(const arms_tick &)
    {
        if (!outermost_context().attack_finished())
            return discard_event();
        if (outermost_context().attacking())
            return swing();
        outermost_context().stop_attack();
        return transit<attack_idle>();
    }
};

void machine::begin()
{
    initiate();
}

} // namespace

const contender character_statechart = boost_contender<machine>("boost-statechart");
